import { expect, test } from "vitest";
import { calls, expecting, runOf, says, wants } from "../../../testing/runs.ts";
import { fingerprintOf } from "../../audit/runs/same-runs.ts";
import { seededRandom } from "../../base/statistics/random.ts";
import { memoryBytes } from "../../io/byte-source.ts";
import { rankRuns, readForRanking } from "./rank-runs.ts";
import { rankingSentence } from "./ranking.ts";
import { readMarks } from "./read-marks.ts";

const read = (runs) =>
  readForRanking(
    runs.map((run, at) => ({ key: `${at}`, path: `${at}.json`, open: async () => ({ run }) })),
    {},
  );

const trial = (task, { size = "large", closing = "Goodbye.", ...rest } = {}) =>
  runOf(
    [
      says("user", "Order a small or a large one."),
      calls("create_order", { size }),
      says("agent", closing),
    ],
    { task: { id: `task-${task}` }, ...rest },
  );

test("with no marks, the trial that did something else comes first, and says so", async () => {
  const ranking = rankRuns(
    await read([trial(1), trial(1), trial(1, { size: "small" }), trial(1), trial(2), trial(2)]),
    new Map(),
  );
  expect(ranking.runs[0]).toMatchObject({
    key: "2",
    reasons: expect.arrayContaining([expect.stringContaining("Trials disagree on what to change")]),
  });
  expect(rankingSentence(ranking)).toContain("To measure how good the order is");
});

test("labels and answer keys change nothing", async () => {
  const runs = Array.from({ length: 12 }, (_, at) =>
    trial(at % 3, { size: at % 4 ? "large" : "small" }),
  );
  const told = runs.map((run, at) => ({
    ...run,
    label: { name: "reward", value: at % 2, passed: at % 2 === 1 },
    expectation: expecting([wants("create_order", { size: at % 2 ? "large" : "huge" })]),
  }));
  expect(rankRuns(await read(told), new Map())).toEqual(rankRuns(await read(runs), new Map()));
});

const marksOf = (count, fails) =>
  new Map(Array.from({ length: count }, (_, at) => [`${at}`, fails(at) ? "fail" : "pass"]));

test("marks teach it what failure reads like, on other tasks too", async () => {
  const runs = Array.from({ length: 40 }, (_, at) =>
    trial(at, { closing: at % 2 ? "Voucher instead." : "Goodbye." }),
  );
  const ranking = rankRuns(
    await read(runs),
    marksOf(30, (at) => at % 2),
  );
  expect(ranking.runs.map(({ key }) => key % 2)).toEqual([1, 1, 1, 1, 1, 0, 0, 0, 0, 0]);
  expect(ranking.runs[0].reasons.join()).toContain("“voucher”");
  expect(rankingSentence(ranking)).toContain("it has AUROC 1.00");
});

test("what only tells tasks apart is no better than chance", async () => {
  const random = seededRandom(2);
  const fails = Array.from({ length: 12 }, () => random() < 0.5);
  const runs = Array.from({ length: 61 }, (_, at) =>
    trial(at % 12, { closing: `Topic ${"abcdefghijkl"[at % 12].repeat(3)}.` }),
  );
  const ranking = rankRuns(
    await read(runs),
    marksOf(60, (at) => fails[at % 12]),
  );
  expect(rankingSentence(ranking)).toContain("no better than chance");
});

const RUNS = [
  { key: "a", id: "r1", path: "day1/runs.json" },
  { key: "b", id: "r2", path: "day1/runs.json" },
  { key: "c", id: "r1", path: "day2/runs.json" },
  { key: "d", id: "-x", path: "one.json" },
];
const marksIn = (text, encoding) =>
  readMarks(memoryBytes(Buffer.from(text, encoding)), RUNS, "mark", ["pass", "fail"]);

test.each([
  ["run,mark\nr2,fail\n'-x,pass"],
  [
    "\uFEFFMark;File;Run\r\nFAIL;C:\\logs\\day1\\runs.json;r2\r\n;day2/runs.json;r1\r\npass;./one.json;\r\n",
  ],
  ["\uFEFFrun\tmark\nr2\tfail\n-x\tpass\n", "utf16le"],
  ['{"run":"r2","mark":"fail"}\n{"file":"one.json","mark":"pass"}\n'],
  ['[{"run":"r2","mark":"fail"},{"file":"one.json","mark":"pass"}]'],
])("marks are read from %j", async (text, encoding) => {
  expect(Object.fromEntries((await marksIn(text, encoding)).marks)).toEqual({
    b: { value: "fail" },
    d: { value: "pass" },
  });
});

test.each([
  ["run,mark\nr1,fail", "row 2: 2 runs fit"],
  ["run,mark\nr2,maybe", "Write pass or fail"],
  ["run,mark\nr2,fail\nr2,pass", "row 3: An earlier row"],
  ["run,verdict\nr2,fail", 'the column "mark"'],
  ["run,mark\nr9,fail", "No run fits 1 row"],
])("%j is refused", async (text, message) => {
  await expect(marksIn(text)).rejects.toThrow(message);
});

test("a fingerprint tells apart the runs of one path and id, and follows one that grew", async () => {
  const run = (key, digest, parts) => ({ key, id: "c", path: "c.json", print: { digest, parts } });
  const [old, other] = [run("old", "1", "a b"), run("other", "2", "a x")];
  const read = async (runs, ...rows) => {
    const lines = rows.map(([of, mark]) => `c.json,c,${mark},seen,${fingerprintOf(of)}`);
    const bytes = memoryBytes(Buffer.from(["file,run,mark,note,fingerprint", ...lines].join("\n")));
    const { marks, warning } = await readMarks(bytes, runs, "mark", ["pass", "fail"]);
    return [Object.fromEntries([...marks].map(([key, it]) => [key, it.value ?? it.note])), warning];
  };
  const grown = run("grown", "3", "a b c");
  expect(await read([other, grown, old], [old, "fail"], [other, ""])).toEqual([
    { old: "fail", other: "seen" },
    undefined,
  ]);
  expect(await read([other, grown], [old, "fail"])).toEqual([{ grown: "fail" }, undefined]);
  expect(await read([other], [old, "fail"])).toEqual([{}, expect.stringContaining("another run")]);
  expect(await read([old, { ...old, key: "copy" }], [old, "fail"], [old, "pass"])).toEqual([
    { old: "fail", copy: "pass" },
    undefined,
  ]);
});
