import { commonest, plural, someInWords } from "../../base/text.ts";
import { basisOfAll } from "../../model/basis.ts";
import { citing, defineAnalysis } from "../analysis.ts";
import type { ReportedPacket } from "./packet-record.ts";

export const packetAnalysis = defineAnalysis({
  kind: "packet",
  name: "Packet",
  shape: (z) =>
    z.object({
      id: z.string().regex(/^[^:]+$/),
      path: z.string(),
      edited: z.boolean().optional(),
      summary: z.object({
        requirements: z.int(),
        schemaVersion: z.int(),
        asOf: z.string(),
        requiresSignatures: z.boolean(),
        keyFiles: z.array(z.object({})),
      }),
      requirements: z.array(
        z.object({
          id: z.string(),
          status: z.enum(["confirmed", "contradicted", "unconfirmed", "unobserved"]),
          reason: z.string(),
          result: z.object({ cites: z.array(z.object({ at: z.object({ pointer: z.string() }) })) }),
        }),
      ),
      pieces: z.array(
        z.object({ at: z.object({ pointer: z.string() }), text: z.string(), startLine: z.int() }),
      ),
    }),
  describe: (packet: ReportedPacket) => ({
    id: `packet:${packet.id}`,
    title: `Requirements of ${packet.path}`,
    sentence: packet.summary.sentence,
    basis: basisOfAll(packet.requirements.map(({ result }) => result)),
    cites: citing([], packet.id),
    data: packet,
  }),
  unknowns({ path, summary, requirements }) {
    const count = summary.status.unobserved + summary.status.unconfirmed;
    const open = requirements.filter(({ status }) =>
      ["unobserved", "unconfirmed"].includes(status),
    );
    if (count === 0) return [];
    const names = open.length === count ? `: ${someInWords(open.map(({ id }) => id))}` : "";
    return [
      {
        sentence: `Whether ${plural(count, "requirement")} of ${path} ${count === 1 ? "holds" : "hold"}${names}.`,
        captureNext: commonest(open.flatMap(({ result }) => result.captureNext)),
      },
    ];
  },
});
