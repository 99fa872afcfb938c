import { expect, test } from "vitest";
import { readText } from "../../../../testing/read.ts";
import { fixtureText, onlyRun, stepLines } from "../../../../testing/transcripts.ts";
import { jsonLines } from "../../../base/json-text.ts";

const events = fixtureText("openhands/parallel-calls.json");

test("actions pair with their observations, without the changes of state", async () => {
  const run = await onlyRun(events);
  expect(stepLines(run)).toEqual([
    "user: Check the shop.",
    "agent: Checking.",
    "agent calls execute_bash",
    "error for 2",
    "agent calls execute_bash",
    "timeout for 4",
    "agent calls finish",
    "agent: One test fails.",
  ]);
  expect(run.steps[3]).toMatchObject({ content: "Exit code 1\n1 failed" });
});

test("a reply that parallel calls each repeat is counted once", async () => {
  expect((await onlyRun(events)).usage).toEqual({ inputTokens: 100, outputTokens: 10 });
});

test("each line of evaluation output is a run", async () => {
  const history = JSON.parse(events);
  const { runs } = await readText(
    jsonLines(
      { instance_id: "a", history, report: { resolved: true }, metrics: { accumulated_cost: 2 } },
      { instance_id: "b", history, error: "Agent reached maximum iteration." },
    ),
  );
  expect(runs).toMatchObject([
    { id: "a", label: { passed: true }, usage: { costUsd: 2 }, cutOff: undefined },
    { id: "b", cutOff: { reason: expect.stringContaining("maximum iteration") } },
  ]);
});

test("a delegate's steps are nested", async () => {
  const run = await onlyRun(
    jsonLines(
      { id: 0, source: "agent", action: "delegate", args: { agent: "Browser" } },
      { id: 1, source: "agent", action: "browse", args: {} },
      { id: 2, source: "agent", observation: "delegate", cause: 0, content: "Seen." },
    ),
  );
  expect(stepLines(run)).toEqual([
    "agent calls delegate",
    "in 0: Browser calls browse",
    "ok for 0",
  ]);
});

test("a command that the SDK refused has no exit code", async () => {
  const text = fixtureText("openhands/sdk-events.jsonl").replace(
    'false,"exit_code":1',
    'true,"exit_code":-1',
  );
  expect((await onlyRun(text)).steps.at(-1)).toMatchObject({
    status: "error",
    content: "1 failed",
  });
});

test("the SDK's events are read, and these stop mid-run", async () => {
  const run = await onlyRun(fixtureText("openhands/sdk-events.jsonl"));
  expect(stepLines(run).slice(1)).toEqual([
    "user: Run the tests.",
    "agent calls terminal",
    "error for 2",
  ]);
  expect(run.cutOff).toBeDefined();
});
