import { readdirSync, readFileSync } from "node:fs";
import { relative } from "node:path";
import { langGraphReplies } from "../../core/analyses/decisions/examples/langgraph-replies.ts";
import { opaRefunds } from "../../core/analyses/decisions/examples/opa-refunds.ts";
import { temporalPayouts } from "../../core/analyses/decisions/examples/temporal-payouts.ts";
import { SigningKey } from "../../core/audit/packets/signatures/keys.ts";
import { writeReportedSource } from "../../core/formats/reported-source.ts";
import { fixturePath } from "../corpus.ts";
import { zipOf } from "../zip.ts";

/** A sound file to damage. */
export interface Specimen {
  name: string;
  bytes: Uint8Array;
  /** Wraps the bytes once they are damaged, so that the damage gets past a checksum. */
  pack?(bytes: Uint8Array): Uint8Array;
}

const ROOT = fixturePath("..");

/** Files of expected values, which Inquest never reads. */
const NOT_INPUT =
  /peer-report|codex-tools|^fixtures\/(studies|stored|state|storage|investigations?)\//;

function filesIn(folder: string, only = /./): Specimen[] {
  return readdirSync(`${ROOT}/${folder}`, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && only.test(entry.name))
    .map((entry) => relative(ROOT, `${entry.parentPath}/${entry.name}`).replaceAll("\\", "/"))
    .filter((name) => !NOT_INPUT.test(name))
    .sort()
    .map((name) => ({ name, bytes: readFileSync(`${ROOT}/${name}`) }));
}

const text = (name: string, content: string) => ({ name, bytes: Buffer.from(content) });
const json = (name: string, value: unknown) => text(name, JSON.stringify(value));

const CASES = [0, 1, 2, 3, 4, 5].map((at) => ({
  id: `case-${at}`,
  truth: at % 2 ? "approve" : "reject",
  findings: ["style", "tests", "security"].map((agentId, place) => ({
    agentId,
    vote: (at + place * at * at) % 3 ? "approve" : "reject",
    score: ((at + place) % 5) / 4,
    confidence: 0.8,
    cost: 0.01 * (place + 1),
    tokens: 100,
  })),
}));

const LONG_ROWS = CASES.flatMap(({ id, truth, findings }) =>
  findings.map(({ agentId, vote, cost }) => ({ case: id, agent: agentId, vote, cost, truth })),
);

const BASELINE = {
  format: "inquest-baseline",
  version: 1,
  accepted: [
    { kind: "rule_broken", rule: "one-refund", tool: "refund_order", task: "1", reason: "Known" },
    {
      kind: "false_success",
      fingerprint: "0123456789abcdef",
      count: 2,
      reason: "Old",
      message: "m",
    },
  ],
};

function inspectArchive(): Specimen {
  const { samples, ...header } = JSON.parse(
    readFileSync(fixturePath("inspect/handoff.json"), "utf8"),
  );
  return {
    ...json("a sample in an Inspect archive", samples[0]),
    pack: (sample) =>
      zipOf({ "header.json": JSON.stringify(header), "samples/1_epoch_1.json": sample }, 0),
  };
}

async function restoredFromReport(): Promise<Specimen> {
  const chat = readFileSync(fixturePath("openai-chat/request-with-content-parts.json"), "utf8");
  const pieces = [{ at: { pointer: "" }, text: JSON.stringify(JSON.parse(chat)), startLine: 1 }];
  const file = writeReportedSource("openai-chat", [{ id: "chat", index: 0, pieces }]);
  return text("a source restored from a report", await file.text());
}

/** Every fixture and example. A file added to one of these folders joins by itself. */
export const SPECIMENS: readonly Specimen[] = [
  ...filesIn("fixtures"),
  ...filesIn("src/ui/views/examples", /\.(json|csv)$/),
  ...filesIn("src/core/audit/contracts/examples"),
  ...[langGraphReplies, opaRefunds, temporalPayouts]
    .flatMap((example) => example())
    .map((file) => text(file.path, file.text)),
  inspectArchive(),
  await restoredFromReport(),
  json("votes by case", CASES),
  text("a vote a line", LONG_ROWS.map((row) => JSON.stringify(row)).join("\n")),
  { name: "refunds.parquet", bytes: readFileSync(`${ROOT}/fixtures/state/refunds.parquet`) },
  text(
    "a test report",
    '<testsuite><testcase name="a"/><testcase name="b"><failure/></testcase></testsuite>',
  ),
  { name: "open.db", bytes: readFileSync(`${ROOT}/fixtures/state/open.db`) },
  json("a baseline", BASELINE),
  json("a model's answers", {
    ...{ question: "Did it refund?", model: "m", basis: "conjectured" },
    runs: [{ digest: "0f", answer: "yes", quotes: [{ step: 1, quote: "Refunded." }] }],
  }),
  text("a private key", new SigningKey("test", new Uint8Array(32).fill(7)).privateKeyFile()),
];

export function specimenText(name: string): string {
  const found = SPECIMENS.find((specimen) => specimen.name.endsWith(name));
  if (!found) throw new Error(`No specimen is named ${name}.`);
  return Buffer.from(found.bytes).toString();
}
