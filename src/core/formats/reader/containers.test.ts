import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { packTar } from "modern-tar";
import papa from "papaparse";
import { expect, test } from "vitest";
import { fixturePath } from "../../../testing/corpus.ts";
import { readFixture, readText } from "../../../testing/read.ts";
import { fixtureText, stepLines } from "../../../testing/transcripts.ts";
import { zipOf } from "../../../testing/zip.ts";
import { audit } from "../../audit/audit-content.ts";
import { memoryBytes } from "../../io/byte-source.ts";
import { gatherSources } from "../gather-sources.ts";
import { readVoteTable } from "../tables/read-table.ts";

const bytesOf = (path) => readFileSync(fixturePath(path));
const rollout = bytesOf("codex/rollout.jsonl.zst");
const tarOf = (files) =>
  packTar(
    Object.entries(files).map(([name, body]) => ({
      header: { name, size: Buffer.byteLength(body) },
      body,
    })),
  );

test("Zstandard changes nothing, also after a frame to skip", async () => {
  const skippable = Buffer.from([0x50, 0x2a, 0x4d, 0x18, 2, 0, 0, 0, 7, 7]);
  const { runs, reading } = await readText(rollout);
  expect(reading).toMatchObject({ format: "codex", runCount: 1, problems: [] });
  expect((await readText(Buffer.concat([skippable, rollout]))).runs).toEqual(runs);
});

test("no damaged or missing byte of Zstandard data passes for another clean read", async () => {
  const { runs } = await readText(rollout);
  for (let at = 4; at < rollout.length; at += 7) {
    const flipped = await readText(
      rollout.map((byte, offset) => (offset === at ? byte ^ 1 : byte)),
    );
    if (flipped.reading.problems.length === 0) expect(flipped.runs).toEqual(runs);
    expect((await readText(rollout.subarray(0, at))).reading.problems).not.toEqual([]);
  }
});

test("a tar.gz is read as its folder, and a cut one gives its whole files", async () => {
  const long = `${"deep/".repeat(60)}b.json`;
  const tar = await tarOf({
    "./a.json": fixtureText("amp/thread.json"),
    [long]: fixtureText("mlflow/trace.json"),
    "._a.json": "x",
  });
  const whole = await audit(gzipSync(tar));
  expect(whole.problems).toEqual([]);
  expect(whole.files.map(({ path, format }) => [path, format])).toEqual([
    ["input/a.json", "amp"],
    [`input/${long}`, "mlflow"],
  ]);
  for (const end of [2048, 5000]) {
    const cut = await audit(gzipSync(tar.subarray(0, end)));
    expect(cut.problems).toMatchObject([{ problem: expect.stringContaining("cut off") }]);
    expect(cut.files.map(({ format }) => format)).toEqual(["amp"]);
  }
});

test("an exported investigation is not unpacked as a folder", async () => {
  const file = { path: "kept", bytes: memoryBytes(bytesOf("stored/archive-1.inquest")) };
  expect((await gatherSources([file])).toRead).toEqual([file]);
});

test("a data set's Parquet holds a run in one column, without the nulls of other rows", async () => {
  const { runs, reading } = await readFixture("tables/data-set.parquet");
  expect(reading).toMatchObject({ format: "openai-chat", repairs: [], problems: [] });
  expect(runs.map(({ steps }) => steps[1].arguments)).toEqual([{ order: "A1" }, { user: "u1" }]);
});

const csvOf = (rows, delimiter) =>
  papa.unparse(
    rows.map((row) =>
      Object.fromEntries(
        Object.entries(row).map(([name, cell]) => [
          name,
          cell && typeof cell === "object" ? JSON.stringify(cell) : cell,
        ]),
      ),
    ),
    { delimiter, columns: [...new Set(rows.flatMap(Object.keys))] },
  );

test.each([",", ";", "\t"])(
  "spans in a table with %j read as they do in JSON",
  async (delimiter) => {
    const text = fixtureText("braintrust/page.json");
    const csv = csvOf(JSON.parse(text).events, delimiter);
    const { runs, reading } = await readText(csv);
    expect(reading).toMatchObject({ format: "braintrust", problems: [] });
    expect(runs.map(stepLines)).toEqual((await readText(text)).runs.map(stepLines));
    const padded = csv
      .replace(/^.*/, (header) => header.toUpperCase())
      .replaceAll(`${delimiter}01a2`, `${delimiter} 01a2`);
    expect((await readText(padded)).runs).toEqual(runs);
    expect((await readText(csv.slice(0, -150))).reading.problems).toMatchObject([
      { place: "row 5" },
    ]);
  },
);

test("a table with a message in each row is not taken for one conversation", async () => {
  const rows = ["a", "b"].map((chat) => ({ chat, role: "user", content: "Go.", extra: { a: 1 } }));
  expect((await readText(csvOf(rows, ","))).runs).toEqual([]);
});

test("a prompt and its completion are one run, and a choice of runs is refused", async () => {
  const [asked, said] = ["user", "assistant"].map((role) => [{ role, content: "Yes." }]);
  const split = await readText(csvOf([{ completion: said, prompt: asked }], ","));
  expect(split.runs.map(stepLines)).toEqual([["user: Yes.", "agent: Yes."]]);
  const { reading } = await readText(csvOf([{ chosen: said, rejected: said }], ","));
  expect(reading.problems).toMatchObject([
    { problem: "Several columns hold a run: chosen and rejected." },
  ]);
});

test("a table of votes that quotes its runs is still one", async () => {
  const messages = [{ role: "user", content: "Go." }];
  const rows = ["pass", "fail", "pass"].map((truth, id) => ({
    id,
    truth,
    a: truth,
    b: "fail",
    messages,
  }));
  expect((await readText(csvOf(rows, ","))).reading.document).toBe("votes");
});

test("a Parquet file that lost bytes is refused before its pages are read", async () => {
  const whole = bytesOf("tables/data-set.parquet");
  const { reading } = await readText(Buffer.concat([whole.subarray(0, 100), whole.subarray(200)]));
  expect(reading.problems[0].problem).toContain("shorter than its own index");
  expect(reading.foreign).toBe(false);
});

test.each([
  ["an unknown role", { role: "assistant." }, { name: "refund" }],
  ["no name", { role: "assistant" }, {}],
])("a call with %s is a gap, so nobody is accused of making none", async (_, message, named) => {
  const call = { id: "1", type: "function", function: { ...named, arguments: "{}" } };
  const messages = [
    { role: "user", content: "Refund order A1." },
    { ...message, tool_calls: [call] },
    { role: "tool", tool_call_id: "1", content: '{"status":"ok"}' },
    { role: "assistant", content: "I have refunded order A1." },
  ];
  const { runs } = await readText(JSON.stringify({ messages }));
  expect(runs[0].gaps).toMatchObject([{ kind: "steps" }]);
});

test("a workbook of votes is recognised and read", async () => {
  expect((await readFixture("tables/votes.xlsx")).reading.document).toBe("votes");
  const table = await readVoteTable(memoryBytes(bytesOf("tables/votes.xlsx")));
  expect(table.columns).toContain("truth");
  expect(table.rows.length).toBeGreaterThan(1);
});

test("a bare list of tau2-bench's simulations is read", async () => {
  const text = fixtureText(`tau2-bench/${readdirSync(fixturePath("tau2-bench"))[0]}`);
  const { runs, reading } = await readText(JSON.stringify(JSON.parse(text).simulations));
  expect(reading).toMatchObject({ format: "tau2-bench", problems: [] });
  expect(runs.map(stepLines)).toEqual((await readText(text)).runs.map(stepLines));
});

test("each trial of a Harbor job is one run, with its task and reward", async () => {
  const steps = [
    { step_id: 1, source: "user", message: "Fix it." },
    { step_id: 2, source: "agent", message: "Fixed." },
  ];
  const trial = (name, result) => ({
    [`job/${name}/agent/trajectory.json`]: JSON.stringify({
      schema_version: "ATIF-v1.6",
      session_id: name,
      agent: { name: "a" },
      steps,
    }),
    [`job/${name}/agent/sessions/native.jsonl`]: fixtureText("claude-code/iflow.jsonl"),
    [`job/${name}/result.json`]: JSON.stringify({ task_name: "slug", trial_name: name, ...result }),
  });
  const job = zipOf({
    "job/result.json": '{"id":"j","n_total_trials":4}',
    "job/crashed/result.json": '{"id":"t"}',
    ...trial("a", { verifier_result: { rewards: { reward: 1 } } }),
    ...trial("b", { verifier_result: { rewards: { reward: 0, style: 1 } } }),
    ...trial("c", {
      verifier_result: null,
      exception_info: { exception_type: "AgentTimeoutError" },
    }),
  });
  const { toRead, setAside } = await gatherSources([{ path: "job.zip", bytes: memoryBytes(job) }]);
  const read = await Promise.all(
    toRead.map(async ({ bytes }) => readText(await bytes.read(0, bytes.size))),
  );
  expect(read.flatMap(({ runs }) => runs)).toMatchObject([
    { id: "a", task: { id: "slug", text: "Fix it." }, label: { passed: true }, cutOff: undefined },
    { id: "b", label: { passed: false } },
    { id: "c", label: undefined, cutOff: { reason: "The agent ran out of time." } },
  ]);
  expect(setAside).toHaveLength(5);
});
