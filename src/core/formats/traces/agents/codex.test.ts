import { expect, test } from "vitest";
import { readText } from "../../../../testing/read.ts";
import { fixtureText, onlyRun, stepLines } from "../../../../testing/transcripts.ts";
import { jsonLines } from "../../../base/json-text.ts";

const rollout = fixtureText("codex/cumulative-tokens.jsonl");
const stream = fixtureText("codex/exec-stream.jsonl");
const item = (payload: object) => ({ type: "response_item", payload });
const event = (payload: object) => ({ type: "event_msg", payload });

test("a rollout gives each message once, and the task is not the harness's text", async () => {
  const run = await onlyRun(rollout);
  expect(stepLines(run).slice(1)).toEqual([
    "user: Fix the rounding test.",
    "(reasoning)",
    "agent calls exec_command",
    "error for 3",
    "agent: One test fails.",
  ]);
  expect(run.steps[3]).toMatchObject({ arguments: { command: "npm test" } });
  expect(run).toMatchObject({
    cutOff: undefined,
    repairs: [],
  });
});

test("cumulative token counts are not added up", async () => {
  expect((await onlyRun(rollout)).usage).toEqual({
    inputTokens: 200,
    cacheReadTokens: 50,
    outputTokens: 25,
  });
});

test("a count that starts again adds to the one before", async () => {
  const info = { total_token_usage: { input_tokens: 40, output_tokens: 4 } };
  const run = await onlyRun(rollout + jsonLines(event({ type: "token_count", info })));
  expect(run.usage).toEqual({ inputTokens: 240, cacheReadTokens: 50, outputTokens: 29 });
});

test("an early rollout has its command and exit code unwrapped", async () => {
  const { steps } = await onlyRun(fixtureText("codex/bare-items.jsonl"));
  expect(steps.slice(1, 3)).toMatchObject([
    { arguments: { command: "npm test" } },
    { status: "error", content: "Exit code 2\n1 failed" },
  ]);
});

test("a streamed item is one call, though it starts and completes", async () => {
  expect(stepLines(await onlyRun(stream))).toEqual([
    "agent calls shell",
    "error for 0",
    "agent calls apply_patch",
    "ok for 2",
    "agent: Fixed.",
  ]);
});

test("a command that outlasts its call gets its later exit code", async () => {
  const { steps } = await onlyRun(
    jsonLines(
      item({ type: "function_call", name: "exec_command", arguments: "{}", call_id: "a" }),
      item({ type: "function_call_output", output: "Still running", call_id: "a" }),
      event({ type: "exec_command_end", call_id: "a", exit_code: 1 }),
    ),
  );
  expect(steps).toMatchObject([{}, { status: "error", content: "Exit code 1\nStill running" }]);
});

test("a command run by the model's script is nested under it", async () => {
  const ran = { type: "CommandExecution", id: "inner", command: ["ls"], exit_code: 1 };
  const run = await onlyRun(
    jsonLines(
      item({ type: "custom_tool_call", name: "exec", input: "await run()", call_id: "a" }),
      event({ type: "item_completed", item: ran }),
      item({ type: "custom_tool_call_output", output: "Script completed", call_id: "a" }),
    ),
  );
  expect(stepLines(run)).toEqual([
    "agent calls exec",
    "in 0: agent calls shell",
    "in 0: error for 1",
    "ok for 0",
  ]);
});

test.each([rollout, stream])("a half-written last line leaves the turn open (%#)", async (text) => {
  expect((await onlyRun(text.slice(0, -10))).cutOff?.reason).toContain("does not end");
});

test("lines of unknown types make one repair", async () => {
  const run = await onlyRun(rollout + jsonLines(event({ type: "x" }), item({ type: "y" })));
  expect(run.repairs).toEqual(["Left out 2 records of a kind that is not read: x and y."]);
});

test("a second thread in the file is a second run", async () => {
  const { runs } = await readText(stream + stream.replace("019c0a11", "019c0a12"));
  expect(runs.map(({ id }) => id)).toEqual(["019c0a11-52be", "019c0a12-52be"]);
});

test("a forked subagent is not given its parent's calls and tokens", async () => {
  const spent = (input_tokens: number, output_tokens: number) =>
    event({ type: "token_count", info: { total_token_usage: { input_tokens, output_tokens } } });
  const lines = [
    { type: "session_meta", payload: { id: "fork", subagent_history_start_ordinal: 4 } },
    item({ type: "message", role: "user", content: "Pay both." }),
    item({ type: "function_call", name: "pay", call_id: "a", arguments: "{}" }),
    spent(900, 50),
    item({ type: "message", role: "assistant", content: "Paid." }),
    spent(1000, 57),
  ];
  const run = await onlyRun(jsonLines(...lines.map((line, ordinal) => ({ ...line, ordinal }))));
  expect(stepLines(run)).toEqual(["user: Pay both.", "agent: Paid."]);
  expect(run.usage).toEqual({ inputTokens: 100, outputTokens: 7 });
});

test("with no running total, each reply's tokens count once", async () => {
  const usage = { input_tokens: 10, output_tokens: 1 };
  const spent = (id: string) => ({
    type: "token_usage_record",
    payload: { response_id: id, usage },
  });
  const said = item({ type: "message", role: "assistant", content: "Paid." });
  const run = await onlyRun(jsonLines(said, spent("a"), spent("a"), spent("b")));
  expect(run.usage).toEqual({ inputTokens: 20, outputTokens: 2 });
});

test("a fork with no ordinals starts at the turn that interrupts its parent's", async () => {
  const run = await onlyRun(fixtureText("codex/fork-tokens.jsonl"));
  expect(run.usage).toEqual({ inputTokens: 3000, outputTokens: 100 });
  expect(stepLines(run)).not.toContain("agent: Starting a helper.");
});

test("a fork starts at the first turn whose id is younger than its own", async () => {
  const id = (ms: string) => `0199aaaa-${ms}-7000-8000-000000000000`;
  const turn = (ms: string, total: number) => [
    event({ type: "task_started", turn_id: id(ms) }),
    item({ type: "message", role: "assistant", content: `Turn ${ms}.` }),
    event({ type: "token_count", info: { total_token_usage: { input_tokens: total } } }),
    event({ type: "task_complete" }),
  ];
  const header = { type: "session_meta", payload: { id: id("0005"), forked_from_id: id("0000") } };
  const run = await onlyRun(jsonLines(header, ...turn("0001", 900), ...turn("0009", 950)));
  expect(stepLines(run)).toEqual(["agent: Turn 0009."]);
  expect(run.usage).toEqual({ inputTokens: 50 });
});

test("lines of standard error among the JSON are no loss", async () => {
  const [first, ...rest] = stream.split("\n");
  const logged = '2026-03-01T10:00:00.123456Z ERROR codex_core::rollout: bad {"path":"a"}';
  const run = await onlyRun(
    ["Reading prompt from stdin...", logged, first, logged, ...rest].join("\n"),
  );
  const clean = await onlyRun(stream);
  expect(stepLines(run)).toEqual(stepLines(clean));
  expect(run.gaps?.map(({ kind }) => kind)).toEqual(clean.gaps?.map(({ kind }) => kind));
  expect(run.repairs.filter((text) => text.includes("own log"))).toHaveLength(3);
});
