import { join } from "node:path";
import { expect, test } from "vitest";
import { corpusPath, hasCorpus, onCorpus } from "../../../testing/corpus.ts";
import { scratchFolder } from "../../../testing/scratch.ts";
import { shipping } from "../../../testing/shipping.ts";
import "./compare-action.ts";
import { inquest } from "../../run-in-test.ts";

/** Two folders with a file for each task. Shipping order 1 is right. */
async function sides(before: number[], after: number[]): Promise<[string, string]> {
  const folder = (orders: number[]) =>
    scratchFolder(
      Object.fromEntries(orders.map((order, taskId) => [taskId, shipping([order], { taskId })])),
    );
  return [await folder(before), await folder(after)];
}

test("lists a regressed task, and exits 0 while chance could explain it", async () => {
  const { code, stdout } = await inquest(
    "compare",
    ...(await sides([1, 1], [1, 2])),
    "--on",
    "conduct",
  );
  expect(code).toBe(0);
  expect(stdout).toContain("Regressed\n  task 1: pass → fail");
  expect(stdout).toContain("2 tasks are too few for an interval.");
});

test("--fail-on regressed exits 1 on one task", async () => {
  const paths = await sides([1, 1], [1, 2]);
  expect(
    (await inquest("compare", ...paths, "--on", "conduct", "--fail-on", "regressed")).code,
  ).toBe(1);
});

test("exits 1 when B is shown to be worse, and 0 the other way round", async () => {
  const [a, b] = await sides(Array(8).fill(1), Array(8).fill(2));
  expect((await inquest("compare", a, b, "--on", "conduct")).code).toBe(1);
  expect((await inquest("compare", b, a, "--on", "conduct")).code).toBe(0);
});

test("states the measure that it chose", async () => {
  const { stdout } = await inquest("compare", ...(await sides([1, 1], [1, 1])));
  expect(stdout).toContain("Compared on the files' own labels. Choose another measure with --on.");
});

test("two single runs are compared step by step", async () => {
  const { stdout } = await inquest("compare", ...(await sides([1], [2])));
  expect(stdout).toMatch(/> First divergence in calls\n~ +2 +2 {2}ship_order\n +order: 1 → 2/);
  expect(stdout).toContain("Basis: correlation.");
});

test("--json gives the differing arguments", async () => {
  const { stdout } = await inquest("compare", ...(await sides([1], [2])), "--json");
  const { rows, divergence } = JSON.parse(stdout).steps;
  expect(rows[divergence.row].differences).toEqual([{ path: ["order"], a: 1, b: 2 }]);
});

test("a gate on two runs that have no verdict exits 2", async () => {
  const flags = ["--on", "outcome", "--fail-on", "regressed"];
  expect((await inquest("compare", ...(await sides([1], [2])), ...flags)).code).toBe(2);
});

test("--output never replaces an input", async () => {
  const [a, b] = await sides([1], [2]);
  expect((await inquest("compare", a, b, "--output", join(b, "0"), "--force")).code).toBe(2);
});

test.each([
  [["--on", "outcome"], "No task could be compared."],
  [["--on", "speed"], "Write conduct, outcome, label or rule:ID."],
  [["--on", "rule:tidy"], 'There is no rule "tidy".'],
  [["--a", "trial:3"], "No run matches trial:3. Choose among 0."],
  [["--b", "gpt"], "Write FIELD:VALUE"],
])("%j exits 2 with a remedy", async (flags, message) => {
  const result = await inquest("compare", ...(await sides([1, 1], [1, 2])), ...flags);
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test.skipIf(!hasCorpus)(
  onCorpus("Gemini 1.5 and 2.0 tie in AgentDojo, and hide three regressions"),
  async () => {
    const models = ["--a", "model:gemini-1.5-flash-002", "--b", "model:gemini-2.0-flash-001"];
    const { code, stdout } = await inquest("compare", corpusPath("agentdojo"), ...models, "--json");
    expect(code).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({
      on: "label",
      a: { passed: 4, failed: 11 },
      b: { passed: 4, failed: 11 },
      counts: { regressed: 3, fixed: 3, unpaired: 0 },
      difference: 0,
    });
  },
);
