import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fixturePath } from "../../../testing/corpus.ts";
import { scratchFolder } from "../../../testing/scratch.ts";
import { inquest } from "../../run-in-test.ts";
import "./hypotheses-action.ts";

const PATH = fixturePath("hypotheses/two-parcels.json");
const TEXT = readFileSync(PATH, "utf8");

async function guard(text: string, ...args: string[]) {
  return inquest("hypotheses", join(await scratchFolder({ "h.json": text }), "h.json"), ...args);
}

test("prints the action, the directive and the warnings", async () => {
  const { code, stdout } = await guard(TEXT);
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /^ACTION: DISCRIMINATION_READY\nA test can tell the explanations apart\. Run a test.*\nWarning: “resend”/,
  );
});

test("exits 1 on a lone, unverified choice", async () => {
  const input = JSON.parse(TEXT);
  input.hypotheses.pop();
  const { code, stdout } = await guard(JSON.stringify(input), "--json");
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({ verdict: "PREMATURE_COMMITMENT", action: "HALT" });
});

test("--records marks an imported chain as narrative", async () => {
  const { records } = JSON.parse((await guard(TEXT, "--records")).stdout);
  expect(records["causal-evidence-provenance-signature"][0].provenance).toBe("narrative");
  expect(records.selection.state).toBe("halted");
});

test.each([
  ["selected_hypothesis_id", "selected_hypothesis", 'Did you mean "selected_hypothesis_id"?'],
  ["0.7", '"high"', "/hypotheses/0/confidence"],
  ["false", '"false"', "Write true or false here."],
])("refuses %s written as %s", async (right, wrong, message) => {
  const { code, stdout, stderr } = await guard(TEXT.replace(right, wrong));
  expect([code, stdout]).toEqual([2, ""]);
  expect(stderr).toContain(message);
});

test("audit names the command for such a file", async () => {
  expect((await inquest("audit", PATH)).stderr).toContain('"inquest hypotheses"');
});
