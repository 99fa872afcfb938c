import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { jsonLines } from "../../../core/base/json-text.ts";
import { corpusPath, hasCorpus, onCorpus } from "../../../testing/corpus.ts";
import { transferRecord } from "../../../testing/recorded-transfers.ts";
import { scratchFolder } from "../../../testing/scratch.ts";
import { inquest } from "../../run-in-test.ts";
import "./actions.ts";

async function runFile(text: string): Promise<string> {
  return join(await scratchFolder({ "run.jsonl": text }), "run.jsonl");
}

const DEMOS = ["opa", "langgraph", "temporal"].flatMap((name) => [
  `${name}-before`,
  `${name}-after`,
]);

test.skipIf(!hasCorpus).each(["boundary", ...DEMOS])(
  onCorpus("prints what Reckon printed for %s"),
  async (name) => {
    const transcript = readFileSync(corpusPath("rcdr", `${name}.expected.txt`), "utf8");
    const blocks = [...transcript.matchAll(/^\$ reckon (.*)\n([^$]*?)\[exit (\d)\]$/gm)];
    expect(blocks).toHaveLength(transcript.split("$ reckon").length - 1);
    for (const [, line = "", stdout, code] of blocks) {
      const [command = "", file = "", ...flags] = line.split(" ");
      const ours = await inquest(command, corpusPath("rcdr", file), ...flags);
      expect(ours).toMatchObject({ stdout, code: Number(code) });
    }
  },
);

test("gives a run the class of its weakest record, in the order of sequence", async () => {
  const path = await runFile(
    jsonLines(
      transferRecord(1, { decision_id: "late", sequence: 9, candidates: undefined }),
      transferRecord(2, { decision_id: "early", sequence: 1, compared: null }),
      transferRecord(3, { sequence: 2 }),
    ),
  );
  expect(await inquest("verify", path, "--class", "C0")).toMatchObject({ code: 0 });
  expect(await inquest("verify", path, "--class", "C2")).toMatchObject({
    code: 1,
    stdout: `Requested: Loosening Replay (C2)
Available: C0
Decisions: C0 x1, C1 x1, C2 x1
Short:
  early  available C0
    missing compared.value
  late  available C1
    missing candidates.completeness = exhaustive
    missing candidates.items[].compared_value
`,
  });
});

test("never certifies C3, nor an empty run", async () => {
  const full = await inquest(
    "verify",
    await runFile(jsonLines(transferRecord(1))),
    "--class",
    "C3",
    "--json",
  );
  expect(JSON.parse(full.stdout)).toMatchObject({ available: "C2", satisfied: false });
  expect(await inquest("verify", await runFile("\n"), "--class", "C0")).toMatchObject({ code: 1 });
});

test("warns on stderr without changing the result, and sums up a flood", async () => {
  const record = transferRecord(1, { decision_id: "d\u001b[2J" });
  const { code, stdout, stderr } = await inquest(
    "verify",
    await runFile(jsonLines(...Array(26).fill(record))),
  );
  expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringContaining("C2 x26") });
  expect(stderr).toContain("run.jsonl: line 2: d\\u001b[2J: Duplicate decision id. Line 1 has");
  expect(stderr).toMatch(/Duplicate decision id: 5 more records\.\n$/);
});

test.each([
  ['{"decision_id": "b", "outc', "remove this line"],
  ["[\n{}]", "goes on over several lines"],
  ["[1]", "not a JSON object"],
  ["{}", "no decision_id"],
  ['{"decision_id": "b", "sequence": "2"}', "sequence is not a number"],
  ['{"decision_id": "b", "reads": [{}]}', "reads is not a list of objects with a key"],
])("exits 2 with the file and line of %s", async (line, problem) => {
  const path = await runFile(`${jsonLines(transferRecord(1))}\n${line}`);
  const result = await inquest("verify", path);
  expect(result).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining(problem) });
  expect(result.stderr).toContain("run.jsonl: line 3");
});

test("follows a taint past a clean overwrite, and refuses an unknown id", async () => {
  const uses = (id: string, reads: string[], writes: string[]) => ({
    decision_id: id,
    reads: reads.map((key) => ({ key })),
    writes: writes.map((key) => ({ key })),
  });
  const path = await runFile(
    jsonLines(
      uses("before", ["x"], []),
      uses("flip", [], ["x"]),
      uses("clean", [], ["x"]),
      uses("near", ["x"], ["y"]),
      uses("far", ["y"], []),
    ),
  );
  const { stdout } = await inquest("boundary", path, "--decision", "flip", "--json");
  expect(JSON.parse(stdout)).toEqual({
    origin: "flip",
    evidence: ["flip"],
    hypothesis: ["near", "far"],
    edges: [
      { writer: "flip", key: "x", reader: "near" },
      { writer: "near", key: "y", reader: "far" },
    ],
  });
  expect(await inquest("boundary", path, "--decision", "nobody")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('No decision has the id "nobody"'),
  });
});
