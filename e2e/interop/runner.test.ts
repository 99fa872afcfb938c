import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { runInquest } from "../support/inquest.ts";
import { pythonEnvironment } from "./python.ts";

const EXAMPLE = "docs/examples/langgraph";
const GUIDE = readFileSync("docs/why.md", "utf8");

/** Never bad without the timeout. With it, always given the rule, and otherwise one time in five. */
const TRUTH = { retry_rule: (1 - 0.2) / 2, timeout: (1 + 0.2) / 2, urgency: 0 };

const cwd = mkdtempSync(join(tmpdir(), "inquest-runner-"));
afterAll(() => rmSync(cwd, { recursive: true }));

test("the guide's command attributes a LangGraph agent's double refund", () => {
  const python = pythonEnvironment(["langgraph==1.3.6"]);
  cpSync(EXAMPLE, cwd, { recursive: true });
  const recording = python.command("python", ["agent.py"], { cwd });
  writeFileSync(join(cwd, "double-refund.json"), recording.stdout);
  const audit = JSON.parse(runInquest(["audit", "double-refund.json", "--json"], { cwd }).stdout);
  expect(audit.files[0].runs).toMatchObject([{ toolCalls: 2 }]);

  const [, flags = ""] =
    /^inquest attribute --runner "python runner.py"((?:.*\\\n)*.*)/m.exec(GUIDE) ?? [];
  const runner = `"${python.program("python")}" runner.py`;
  const args = ["attribute", "--runner", runner, ...flags.trim().split(/[\s\\]+/)];
  const { status, stdout, stderr } = runInquest(args, { cwd });
  expect([status, stderr]).toEqual([0, ""]);
  expect(GUIDE).toContain(stdout);

  const saved = JSON.parse(readFileSync(join(cwd, "double-refund.attribution.json"), "utf8"));
  expect(saved.rollouts[0]).toMatchObject({ held: Object.keys(TRUTH), bad: true });
  for (const [at, truth] of Object.values(TRUTH).entries()) {
    const { interval, verdict } = saved.result.players[at];
    expect(verdict).toBe(truth > 0 ? "cause" : "negligible");
    expect(interval[0]).toBeLessThanOrEqual(truth);
    expect(interval[1]).toBeGreaterThanOrEqual(truth);
  }
});
