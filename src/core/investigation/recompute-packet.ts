import {
  citedRows,
  type ReportedPacket,
  type RequirementRow,
} from "../analyses/packet/packet-record.ts";
import { requirementRows } from "../analyses/packet/requirement-rows.ts";
import { checkPacket } from "../audit/packets/check-packet.ts";
import { readPacket } from "../audit/packets/read-packet.ts";
import { groupBy } from "../base/group-by.ts";
import { plural } from "../base/text.ts";
import type { Discrepancy } from "./restoration.ts";

/** The pointers of the rows that failed against a key. With no key to fail against, they would count. */
function refusedRows({ summary, requirements }: ReportedPacket): Set<string> {
  if (summary.keyFiles.length === 0) return new Set();
  return new Set(
    requirements.flatMap(({ result, signature, baselineSignature }) =>
      citedRows(result).filter(
        (pointer) =>
          (signature === "invalid" && pointer.startsWith("/observations/")) ||
          (baselineSignature === "invalid" && pointer.startsWith("/baselines/")),
      ),
    ),
  );
}

/** Each row stays as it was written, so its signature still holds. */
function packetText({ summary, pieces }: ReportedPacket, leftOut: ReadonlySet<string>): string {
  const { schemaVersion, asOf, requiresSignatures } = summary;
  const inOrder = pieces
    .filter(({ at }) => !leftOut.has(at.pointer))
    .sort((a, b) => Number(a.at.pointer.split("/")[2]) - Number(b.at.pointer.split("/")[2]));
  const rows = groupBy(inOrder, ({ at }) => at.pointer.split("/")[1]);
  const lists = [
    "requirements",
    "actions",
    "observations",
    ...(schemaVersion > 1 ? ["baselines"] : []),
  ];
  const members = [
    `"schema_version": ${schemaVersion}`,
    `"as_of": ${JSON.stringify(asOf)}`,
    ...(requiresSignatures ? ['"require_signatures": true'] : []),
    ...lists.map((list) => {
      const written = rows.get(list)?.map(({ text }) => `\n    ${text}`) ?? [];
      return `"${list}": [${written.join(",")}\n  ]`;
    }),
  ];
  return `{\n  ${members.join(",\n  ")}\n}\n`;
}

/** Makes a packet of the rows that a report cites, and checks it anew. Throws `InputError`. */
export async function recomputePacket(claimed: ReportedPacket) {
  const refused = refusedRows(claimed);
  const text = packetText(claimed, refused);
  const rows = requirementRows(await checkPacket(readPacket(text)));
  const sidesOf = (listed: RequirementRow[]) =>
    new Map(listed.map(({ id, status, reason }) => [id, `${status}: ${reason}`]));
  const [theirs, ours] = [sidesOf(claimed.requirements), sidesOf(rows)];
  const discrepancies = [...new Set([...theirs.keys(), ...ours.keys()])]
    .map((subject): Discrepancy => {
      const sides = { reported: theirs.get(subject), recomputed: ours.get(subject) };
      return { packet: claimed.id, subject, about: "requirement", ...sides };
    })
    .filter(({ reported, recomputed }) => reported !== recomputed);
  const missing = claimed.summary.requirements - rows.length;
  const caveats = [
    missing > 0 && `The report leaves out ${plural(missing, "requirement")} of ${claimed.path}.`,
    refused.size > 0 &&
      `${plural(refused.size, "row")} of ${claimed.path} had an invalid signature, and can be read only in the report.`,
    rows.some(({ signature }) => signature === "unverified") &&
      "A report holds no public keys, so no signature is verified until you add them.",
  ].filter((caveat) => caveat !== false);
  return { text, requirements: rows.length, discrepancies, caveats };
}
