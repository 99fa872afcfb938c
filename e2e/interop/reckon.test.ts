import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { inquest } from "../../src/cli/run-in-test.ts";
import type { Json } from "../../src/core/base/json.ts";
import { jsonLines } from "../../src/core/base/json-text.ts";
import { REPLAY_CLASSES } from "../../src/core/formats/decisions/classes.ts";
import { holds, OPERATORS } from "../../src/core/formats/decisions/operators.ts";
import { jsonlSink, Recorder } from "../../src/library.ts";
import { transferRecord } from "../../src/testing/recorded-transfers.ts";
import { scratchFolder } from "../../src/testing/scratch.ts";
import { Dice } from "./dice.ts";
import { pythonEnvironment } from "./python.ts";

const RUNS = 200;

function reckon(request: { commands: string[][]; record?: unknown }) {
  return pythonEnvironment(["reckon-rcdr==0.1.1"]).driver<{ code: number; stdout: string }[]>(
    new URL("reckon_driver.py", import.meta.url),
    request,
  );
}

const FIELDS = [
  "execution",
  "execution.runtime",
  "execution.deps_digest",
  "execution.path_digest",
  "execution.seed",
  "execution.pure",
  "predicate",
  "predicate.id",
  "compared",
  "compared.value",
  "policy",
  "policy.resolved_value",
  "policy.resolution",
  "policy.resolution.provenance",
  "candidates.completeness",
  "candidates.items.0.compared_value",
  "outcome",
] as const;
const ODD_VALUES = [undefined, null, "", 0, 1, false, true, [], {}, "unknown", "partial"] as const;

function generatedRun(seed: number) {
  const dice = new Dice(seed);
  const state = () => dice.times([0, 1, 1, 2], () => ({ key: dice.pick("a", "b", "c", "é😀") }));
  return dice.times([0, 1, 2, 5, 12], (index) => {
    const record = transferRecord(dice.below(9000), {
      decision_id: dice.chance(10) ? "d-é" : `d-${index}`,
      sequence: dice.pick(index, index, undefined, dice.below(5), -1.5),
      reads: state(),
      writes: state(),
    });
    for (const field of dice.times([0, 0, 1, 1, 3], () => dice.pick(...FIELDS))) {
      const path = field.split(".");
      const name = path.pop() ?? "";
      const holder = path.reduce((within, key) => Object(Reflect.get(within, key)), record);
      Reflect.set(holder, name, structuredClone(dice.pick(...ODD_VALUES)));
    }
    if (dice.chance(10))
      record.candidates = dice.pick(undefined, { ...record.candidates, items: [] });
    return record;
  });
}

test("prints what Reckon prints, with its exit code, on generated runs", async () => {
  const runs = Array.from({ length: RUNS }, (_, seed) => generatedRun(seed));
  const folder = await scratchFolder(
    Object.fromEntries(runs.map((run, seed) => [`${seed}.jsonl`, jsonLines(...run)])),
  );
  const commands = runs
    .flatMap((run, seed) => {
      const path = join(folder, `${seed}.jsonl`);
      return [
        ["verify", path],
        ...REPLAY_CLASSES.map((name) => ["verify", path, "--class", name]),
        ...run.slice(0, 3).map(({ decision_id }) => ["boundary", path, "--decision", decision_id]),
      ];
    })
    .flatMap((args) => [args, [...args, "--json"]]);
  const expected = reckon({ commands });
  expect(new Set(expected.map(({ code }) => code))).toEqual(new Set([0, 1]));
  for (const [index, args] of commands.entries()) {
    const { code, stdout } = await inquest(...args);
    expect({ args, code, stdout }).toEqual({ args, ...expected[index] });
  }
});

function generatedChecks() {
  const text = fc.oneof(fc.constantFrom("a", "ab", "\uffff", "😀"), fc.string({ unit: "binary" }));
  const number = fc.oneof(
    fc.integer({ min: 0, max: 3 }),
    fc.boolean(),
    fc.double({ min: -1e15, max: 1e15, noNaN: true }).map((value) => value + 0),
  );
  const scalar = fc.oneof(text, number);
  const operand = fc.oneof(
    scalar,
    scalar,
    fc.array(scalar, { maxLength: 3 }),
    fc.dictionary(text, number),
  );
  const name = fc.string({ unit: "grapheme", minLength: 1 });
  const check = fc.record({
    operator: fc.constantFrom(...OPERATORS),
    value: operand,
    limit: operand,
    left: name,
    right: name,
  });
  return fc
    .sample(check, { seed: 9, numRuns: 2000 })
    .filter(({ operator, value, limit }) => holds(operator, value, limit) !== undefined);
}

/** All but what depends on the moment and the runtime. */
function lastingFields(path: string): Json[] {
  const lines = readFileSync(path, "utf8").trimEnd().split("\n");
  return lines.map((line) => {
    const { decision_id, ts, execution, capture, ...lasting } = JSON.parse(line);
    return { ...lasting, execution: Object.keys(execution), capture: Object.keys(capture) };
  });
}

test("Reckon verifies our records at C2, and its emitter writes the same ids and digests", async () => {
  const folder = await scratchFolder();
  const [ours, theirs] = [join(folder, "ours.jsonl"), join(folder, "theirs.jsonl")];
  const checks = generatedChecks();
  const recorder = new Recorder({ sink: jsonlSink(ours), runId: "run", emitter: "twin" });
  for (const { operator, value, limit, left, right } of checks) {
    recorder.decision({ action: "act", params: { value }, pure: true }, (decision) => {
      decision.policy(right, {
        value: limit,
        provenance: "bundled",
        source: "file",
        revision: "1",
      });
      decision.read(left, value, "store");
      decision.write(right, limit);
      const outcome = decision.check(operator, { left, value, right }) ? "admit" : "reject";
      decision.candidate("act", { comparedValue: value, outcome, predicate: "p" });
      decision.candidatesExhaustive();
      decision[outcome]();
    });
  }
  const [verified] = reckon({
    record: { path: theirs, checks },
    commands: [["verify", ours, "--class", "C2"]],
  });
  expect(checks.length).toBeGreaterThan(500);
  expect(verified).toEqual({ code: 0, stdout: expect.stringContaining(`C2 x${checks.length}\n`) });
  expect(lastingFields(ours)).toEqual(lastingFields(theirs));
  expect(await inquest("verify", theirs, "--class", "C2")).toEqual({ ...verified, stderr: "" });
});
