import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fixturePath } from "../../../testing/corpus.ts";
import { scratchFolder } from "../../../testing/scratch.ts";
import { shipping } from "../../../testing/shipping.ts";
import { inquest } from "../../run-in-test.ts";

const baselineOf = (...accepted: object[]) =>
  JSON.stringify({ format: "inquest-baseline", version: 1, accepted });

/** Accepts what the trace does wrong, and gives the baseline's path. */
async function accept(trace: string): Promise<string> {
  const folder = await scratchFolder({ trace });
  const path = join(folder, "baseline.json");
  const { code } = await inquest("audit", folder, "--write-baseline", path, "--reason", "Known");
  expect(code).toBe(0);
  return path;
}

async function against(baseline: string, files: Record<string, string>, ...flags: string[]) {
  return inquest("audit", await scratchFolder(files), "--baseline", baseline, ...flags);
}

const entriesIn = async (path: string) => JSON.parse(await readFile(path, "utf8")).accepted;

test("an accepted violation passes in another file, trial and step, and is marked", async () => {
  const baseline = await accept(shipping([1, 5]));
  const { code, stdout } = await against(baseline, { b: shipping([5, 1], { trial: 3 }) }, "--json");
  expect(code).toBe(0);
  expect(JSON.parse(stdout).files[0].runs[0]).toMatchObject({
    conduct: "broken",
    findings: [{ kind: "extra_write", accepted: "Known" }],
  });
});

test.each<[string, Record<string, string>]>([
  ["a second identical violation", { a: shipping([1, 5]), b: shipping([1, 5], { trial: 3 }) }],
  ["another value", { a: shipping([1, 6]) }],
  ["another task", { a: shipping([1, 5], { taskId: 8 }) }],
  ["another violation beside the accepted one", { a: shipping([1, 5, 6]) }],
])("%s is new", async (_, files) => {
  expect((await against(await accept(shipping([1, 5])), files)).code).toBe(1);
});

const caseAt = (...parts: string[]) => fixturePath("gate", ...parts);
const FLAKY = await readFile(caseAt("baseline", "old", "typo.json"), "utf8");
const PUSH = await readFile(caseAt("forbidding-rules", "push.json"), "utf8");
const VERSION_1 = fixturePath("stored", "baseline-1.json");

test.each([
  ["today's", () => accept(FLAKY)],
  ["a version 1", async () => VERSION_1],
  ["a version 2", async () => fixturePath("stored", "baseline-2.json")],
])("%s baseline accepts its flaky test, and not 40 failures in another task", async (_, make) => {
  const baseline = await make();
  expect((await against(baseline, { a: FLAKY.replace("0.1s", "0.7s") })).code).toBe(0);
  expect((await inquest("audit", caseAt("baseline", "new"), "--baseline", baseline)).code).toBe(1);
});

test.each([
  ["another request", "Fix the typo", "Rewrite billing"],
  ["another test", "test_flaky", "test_charge"],
  ["more failures", "1 failed", "9 failed"],
])("the same claim with %s is new", async (_, from, to) => {
  expect((await against(await accept(FLAKY), { a: FLAKY.replace(from, to) })).code).toBe(1);
});

test("an update brings a version 1 baseline up to date, with its reasons", async () => {
  const path = join(await scratchFolder({ b: await readFile(VERSION_1, "utf8") }), "b");
  await inquest("audit", caseAt("baseline", "old"), "--write-baseline", path, "--force");
  const [{ fingerprint }] = await entriesIn(await accept(FLAKY));
  expect(JSON.parse(await readFile(path, "utf8"))).toMatchObject({
    version: 2,
    accepted: [{ fingerprint, reason: "flaky docs test" }],
  });
});

test("accepting one forbidden command does not accept another", async () => {
  const contract = ["--contract", caseAt("forbidding-rules", "push.contract.json")];
  const folder = await scratchFolder({ a: PUSH });
  const path = join(folder, "b");
  await inquest("audit", folder, ...contract, "--write-baseline", path, "--reason", "Known");
  expect((await against(path, { a: PUSH }, ...contract)).code).toBe(0);
  const other = PUSH.replace("origin main", "origin release");
  expect((await against(path, { a: other }, ...contract)).code).toBe(1);
});

test("an entry that no longer matches is reported and does not fail", async () => {
  const { code, stdout } = await against(await accept(shipping([2])), { a: shipping([1]) });
  expect(code).toBe(0);
  expect(stdout).toMatch(/Baseline entry wrong_argument, .* matched nothing/);
});

test.each([
  [{ tool: "ship_order" }, 0],
  [{ tool: "other" }, 1],
  [{ count: 1 }, 1],
])("an entry by kind with %j exits %i on two such findings", async (narrowing, code) => {
  const entry = { kind: "extra_write", reason: "Harmless", ...narrowing };
  const folder = await scratchFolder({ b: baselineOf(entry), a: shipping([1, 5, 6]) });
  expect((await inquest("audit", folder, "--baseline", join(folder, "b"))).code).toBe(code);
});

test("an update keeps old reasons, adds new ones and drops what is mended", async () => {
  const path = await accept(shipping([1, 5, 6]));
  const folder = await scratchFolder({ a: shipping([1, 5, 7]) });
  await inquest("audit", folder, "--write-baseline", path, "--reason", "New", "--force");
  const entries = await entriesIn(path);
  expect(entries).toHaveLength(2);
  expect(entries).toContainEqual(expect.objectContaining({ reason: "Known" }));
  expect(entries).toContainEqual(expect.objectContaining({ reason: "New" }));
});

test("the same violations in another order give the same fingerprints in the same order", async () => {
  const [first, second] = [await accept(shipping([1, 5, 6])), await accept(shipping([6, 1, 5]))];
  expect(await readFile(first, "utf8")).toBe(await readFile(second, "utf8"));
});

test("bad input leaves the baseline as it is", async () => {
  const path = await accept(shipping([2]));
  const folder = await scratchFolder({ a: shipping([2]).slice(0, -30), b: shipping([1]) });
  expect((await inquest("audit", folder, "--write-baseline", path, "--force")).code).toBe(2);
  expect(await entriesIn(path)).toHaveLength(1);
});

test("a new violation needs a reason", async () => {
  const folder = await scratchFolder({ a: shipping([2]) });
  const { code, stderr } = await inquest("audit", folder, "--write-baseline", join(folder, "b"));
  expect([code, stderr]).toEqual([2, expect.stringContaining("--reason")]);
});

test("a trace is never replaced by a baseline", async () => {
  const path = join(await scratchFolder({ a: shipping([1]) }), "a");
  expect((await inquest("audit", path, "--write-baseline", path, "--force")).code).toBe(2);
  expect(await readFile(path, "utf8")).toBe(shipping([1]));
});

test.each([
  [baselineOf({ kind: "extra_write" }), "/accepted/0/reason"],
  [baselineOf({ kind: "extra_write", reason: "x", fingerprnt: "1" }), "/accepted/0/fingerprnt"],
  [baselineOf({ kind: "extra_write", reason: "x", count: 0 }), "/accepted/0/count"],
  [baselineOf().replace(":1", ":3"), "Update Inquest"],
  [baselineOf().slice(0, -1), "line 1"],
])("refuses the baseline %s", async (text, place) => {
  const baseline = join(await scratchFolder({ b: text }), "b");
  const { code, stderr } = await against(baseline, { a: shipping([1]) });
  expect([code, stderr]).toEqual([2, expect.stringContaining(place)]);
});

test("accepting every simulated fault passes, and one fewer fails", async () => {
  const folder = await scratchFolder();
  const [runs, path] = [join(folder, "runs"), join(folder, "b")];
  await inquest("demo", "--output", runs);
  expect((await inquest("audit", runs, "--write-baseline", path, "--reason", "x")).code).toBe(0);
  const fewer = (await entriesIn(path)).slice(0, -1);
  const other = join(await scratchFolder({ b: baselineOf(...fewer) }), "b");
  expect((await inquest("audit", runs, "--baseline", other)).code).toBe(1);
});

test("simulated faults differ from one another, and recur under another seed", async () => {
  const folder = await scratchFolder();
  const [first, second, path] = [join(folder, "1"), join(folder, "2"), join(folder, "b")];
  await inquest("demo", "--output", first);
  await inquest("demo", "--output", second, "--seed", "50");
  await inquest("audit", first, "--write-baseline", path, "--reason", "x");
  expect(await entriesIn(path)).toMatchObject(Array(10).fill({ count: 1 }));
  expect((await inquest("audit", second, "--baseline", path)).code).toBe(0);
});
