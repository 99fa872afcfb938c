import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fixturePath } from "../../../testing/corpus.ts";
import { scratchFolder } from "../../../testing/scratch.ts";
import { shipping } from "../../../testing/shipping.ts";
import { inquest } from "../../run-in-test.ts";

/** Audits each shard, and gives the paths of their results. */
async function sharded(count: number, ...args: string[]): Promise<string[]> {
  const folder = await scratchFolder();
  const paths = Array.from({ length: count }, (_, at) => join(folder, `${at + 1}.json`));
  for (const [at, path] of paths.entries()) {
    const { stdout } = await inquest("audit", ...args, "--json", "--shard", `${at + 1}/${count}`);
    await writeFile(path, stdout);
  }
  return paths;
}

async function outputsOf(...args: string[]) {
  const folder = await scratchFolder();
  const [junit, markdown] = [join(folder, "junit.xml"), join(folder, "summary.md")];
  const text = await inquest("audit", ...args, "--junit", junit, "--markdown", markdown);
  const json = await inquest("audit", ...args, "--json");
  const reports = await Promise.all([junit, markdown].map((path) => readFile(path, "utf8")));
  return { code: text.code, text: text.stdout, json: json.stdout, reports };
}

const idsIn = async (path: string) =>
  JSON.parse(await readFile(path, "utf8")).files.flatMap(({ runs }) => runs.map(({ id }) => id));

const trials = (count: number) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, trial) => [`${trial}.json`, shipping([1, 5], { trial })]),
  );

const gate = (path: string) => fixturePath(`gate/${path}`);

test.each<[string, string[], string[]]>([
  [
    "claims and effect traces",
    [fixturePath("claims"), fixturePath("consequa")],
    ["--allow-partial"],
  ],
  [
    "a split trace",
    [gate("split-trace/rotated"), "--contract", gate("split-trace/contract.json")],
    [],
  ],
  [
    "snapshots",
    [gate("snapshots/cancelled-out"), "--contract", gate("snapshots/contract.json")],
    ["--fail-on", "default,never-applied"],
  ],
  ["unreadable input", [fixturePath("unread"), fixturePath("tau-bench")], []],
])("with %s, the merged shards equal the whole audit", async (_, args, flags) => {
  const whole = await outputsOf(...args, ...flags);
  expect(JSON.parse(whole.json).files.flatMap(({ runs }) => runs)).not.toEqual([]);
  const shards = await sharded(3, ...args);
  expect(await outputsOf("--merge", ...shards.toReversed(), ...flags)).toEqual(whole);
});

test("one baseline is spent over all the shards, and can be written from them", async () => {
  const folder = await scratchFolder();
  const [known, ofWhole, ofShards] = ["known", "whole", "shards"].map((it) => join(folder, it));
  const accept = (path: string, ...args: string[]) =>
    inquest("audit", ...args, "--write-baseline", path, "--reason", "Known");
  await accept(known, await scratchFolder(trials(7)));
  const traces = await scratchFolder(trials(8));
  const shards = await sharded(2, traces, "--baseline", known);
  const alone = await inquest("audit", traces, "--shard", "1/2", "--baseline", known);
  expect(alone).toMatchObject({ code: 0, stdout: expect.stringContaining("shard 1/2") });

  const merged = await outputsOf("--merge", ...shards, "--baseline", known);
  expect(merged.code).toBe(1);
  expect(merged).toEqual(await outputsOf(traces, "--baseline", known));
  expect(await outputsOf("--merge", ...shards)).toEqual(await outputsOf(traces));
  await accept(ofWhole, traces);
  await accept(ofShards, "--merge", ...shards);
  expect(await readFile(ofShards, "utf8")).toBe(await readFile(ofWhole, "utf8"));
});

test("a run stays in its shard when it moves and others are added", async () => {
  const [few] = await sharded(2, await scratchFolder(trials(8)));
  const renamed = Object.entries(trials(16)).map(([name, trace]) => [`other/${name}`, trace]);
  const [many] = await sharded(2, await scratchFolder(Object.fromEntries(renamed)));
  const [before, after] = [await idsIn(few), await idsIn(many)];
  expect(before.length).toBeGreaterThan(0);
  expect(after.length).toBeLessThan(16);
  expect(after).toEqual(expect.arrayContaining(before));
});

test("a shard that is missing, doubled, changed or of another audit is bad input", async () => {
  const traces = await scratchFolder(trials(4));
  const [first, second] = await sharded(2, traces);
  const [, ofThree] = await sharded(3, traces);
  const [, otherRoles] = await sharded(2, traces, "--tool-role", "ship=read");
  const whole = (await inquest("audit", traces, "--json")).stdout;
  await writeFile(join(traces, "0.json"), shipping([1, 6], { trial: 0 }));
  const [, otherTraces] = await sharded(2, traces);
  const text = await readFile(second, "utf8");
  const folder = await scratchFolder({
    ...{ copy: text, whole, cut: text.slice(0, -40), empty: "" },
    edited: text.replaceAll('"broken"', '"met"'),
    pretty: `\ufeff${JSON.stringify(JSON.parse(text), null, 2).replaceAll("\n", "\r\n")}`,
  });
  const merge = (...paths: string[]) =>
    inquest("audit", "--merge", "--allow-partial", "--fail-on", "none", ...paths);
  const cases: [string[], RegExp][] = [
    [[first], /missing: 2\/2/],
    [[await scratchFolder()], /No shard's result/],
    [[first, second, join(folder, "copy")], /Shard 2\/2 is also in/],
    [[first, ofThree], /shard of 3/],
    [[first, otherRoles], /other traces or settings/],
    [[first, otherTraces], /other traces or settings/],
    [[first, join(folder, "edited")], /changed after/],
    ...["whole", "cut", "empty"].map((name): [string[], RegExp] => [
      [first, join(folder, name)],
      /not the whole result of a shard/,
    ]),
  ];
  for (const [paths, problem] of cases) {
    expect(await merge(...paths)).toEqual({
      code: 2,
      stdout: "",
      stderr: expect.stringMatching(problem),
    });
  }
  expect((await merge(first, join(folder, "pretty"))).code).toBe(0);
});

test.each([["0/2"], ["3/2"], ["1"], ["1/2", "--write-baseline", "b"], ["1/2", "--merge"]])(
  "--shard %s %s is refused",
  async (...args) => {
    expect((await inquest("audit", fixturePath("tau-bench"), "--shard", ...args)).code).toBe(2);
  },
);
