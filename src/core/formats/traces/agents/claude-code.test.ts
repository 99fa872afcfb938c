import { expect, test } from "vitest";
import { readText } from "../../../../testing/read.ts";
import { fixtureText, onlyRun, stepLines } from "../../../../testing/transcripts.ts";
import { jsonLines } from "../../../base/json-text.ts";
import { memoryBytes } from "../../../io/byte-source.ts";
import type { Run } from "../../../model/run.ts";
import { gatherSources } from "../../gather-sources.ts";
import { readSource } from "../../read-source.ts";

const session = fixtureText("claude-code/split-reply.jsonl");
const subagent = fixtureText("claude-code/agent-a41f.jsonl");
const stream = fixtureText("claude-code/stream-out-of-turns.jsonl");
const NESTED = [
  "user: Fix the rounding test.",
  "(reasoning)",
  "agent calls Bash",
  "error for 2",
  "agent calls Task",
  "in 4: Explore calls Grep",
  "in 4: ok for 5",
  "in 4: Explore: It is in money.js.",
  "ok for 4",
  "agent: The fault is in money.js.",
];

function line(role: string, content: unknown, rest = {}) {
  return { parentUuid: null, sessionId: "s", type: role, message: { role, content }, ...rest };
}
const use = (id: string | undefined, name = "Read", input = {}) => [
  { type: "tool_use", id, name, input },
];
const result = (id: string | undefined, content: unknown, rest = {}) => [
  { type: "tool_result", tool_use_id: id, content, ...rest },
];

test("a reply split across lines is counted once, with its cached input", async () => {
  expect((await onlyRun(session)).usage).toEqual({
    inputTokens: 30,
    cacheReadTokens: 270,
    outputTokens: 35,
  });
});

test("a subagent's file joins its session, under the call that started it", async () => {
  const files = Object.entries({ "s.jsonl": session, "s/subagents/agent-a41f.jsonl": subagent });
  const { toRead } = await gatherSources(
    files.map(([path, text]) => ({ path, bytes: memoryBytes(new TextEncoder().encode(text)) })),
  );
  const runs: Run[] = [];
  for (const file of toRead) await readSource(file, { onRun: (run) => runs.push(run) });
  expect(runs.map(stepLines)).toEqual([NESTED]);
  expect(runs[0]).toMatchObject({ usage: { inputTokens: 50 }, gaps: undefined });
  expect(runs[0]?.steps[5]?.at).toMatchObject({ entry: "agent-a41f.jsonl", line: 2 });
});

test("an agent id outranks the prompt", async () => {
  const run = await onlyRun(session + subagent.replace("Find round().", "Reworded."));
  expect(stepLines(run)).toContain("in 4: Explore calls Grep");
});

test("an inline sidechain with no agent id is nested by its prompt", async () => {
  const run = await onlyRun((session + subagent).replaceAll('"agentId"', '"other"'));
  expect(stepLines(run)).toEqual(NESTED);
});

test("interleaved sidechains each keep their own call", async () => {
  const side = (uuid: string, parentUuid: string | null) => ({
    isSidechain: true,
    uuid,
    parentUuid,
  });
  const run = await onlyRun(
    jsonLines(
      line("assistant", [
        ...use("a", "Task", { prompt: "A" }),
        ...use("b", "Task", { prompt: "B" }),
      ]),
      line("user", "B", side("b1", null)),
      line("user", "A", side("a1", null)),
      line("assistant", "Did B.", side("b2", "b1")),
      line("assistant", "Did A.", side("a2", "a1")),
    ),
  );
  expect(stepLines(run).slice(2)).toEqual(["in 0: subagent: Did A.", "in 1: subagent: Did B."]);
});

test("a missing subagent is a gap", async () => {
  expect((await onlyRun(session)).gaps).toMatchObject([{ kind: "steps", at: { line: 6 } }]);
});

test("a subagent's file alone is a run", async () => {
  const run = await onlyRun(subagent);
  expect(run.id).toBe("agent-a41f");
  expect(stepLines(run)).toContain("user: Find round().");
  expect(stepLines(run)).toContain("agent calls Grep");
});

test("a stream nests by the parent call, and takes its totals and ending from the result", async () => {
  const run = await onlyRun(stream);
  expect(stepLines(run)).toEqual([
    "agent calls Task",
    "in 0: Explore calls Grep",
    "in 0: ok for 1",
    "ok for 0",
  ]);
  expect(run.usage).toEqual({
    inputTokens: 20,
    cacheReadTokens: 180,
    outputTokens: 55,
    costUsd: 0.02,
  });
  expect(run.cutOff?.reason).toContain("error_max_turns");
});

test("a finished session is not cut off, whatever the harness writes after it", async () => {
  const exit = line("user", "<command-name>/exit</command-name>");
  const { sessionId } = JSON.parse(session.split("\n")[1] ?? "");
  expect((await onlyRun(session + jsonLines({ ...exit, sessionId }))).cutOff).toBeUndefined();
});

test("a half-written last line is left out, and the run stops early", async () => {
  const run = await onlyRun(session.slice(0, -40));
  expect(run.repairs).toEqual([expect.stringContaining("Left out")]);
  expect(run.cutOff?.reason).toBe("The record ends before the agent's answer.");
});

test("an interruption stops the run early", async () => {
  const text = jsonLines(
    line("assistant", "First I will"),
    line("user", "[Request interrupted by user]"),
  );
  expect((await onlyRun(text)).cutOff?.reason).toBe("The agent was interrupted.");
});

test("lines of unknown types make one repair", async () => {
  const run = await onlyRun(session + jsonLines({ type: "x" }, { type: "y" }, { type: "x" }));
  expect(run.repairs).toEqual(["Left out 3 records of a kind that is not read: x and y."]);
});

test("lines written twice count once", async () => {
  expect(stepLines(await onlyRun(session + session))).toEqual(stepLines(await onlyRun(session)));
});

test.each(["same", undefined])("calls with the id %s pair in order", async (id) => {
  const turn = [line("assistant", use(id)), line("user", result(id, "text"))];
  const run = await onlyRun(jsonLines(...turn, ...turn));
  expect(stepLines(run)).toEqual(["agent calls Read", "ok for 0", "agent calls Read", "ok for 2"]);
});

test("a raw U+2028 does not end a line", async () => {
  const run = await onlyRun(jsonLines(line("user", "a\u2028b"), line("assistant", "c")));
  expect(stepLines(run)).toEqual(["user: a\u2028b", "agent: c"]);
});

test("an image of several megabytes becomes a placeholder", async () => {
  const image = { type: "image", source: { type: "base64", data: "A".repeat(4_000_000) } };
  const run = await onlyRun(
    jsonLines(
      line("user", [image]),
      line("assistant", use("a")),
      line("user", result("a", [image])),
    ),
  );
  const placeholder = "[image, 3,000,000 bytes]";
  expect(run.steps).toMatchObject([{ text: placeholder }, {}, { content: placeholder }]);
});

test("a command that timed out is not a plain failure", async () => {
  const answer = result("a", "Exit code 143\nCommand timed out after 2m", { is_error: true });
  const run = await onlyRun(jsonLines(line("assistant", use("a", "Bash")), line("user", answer)));
  expect(stepLines(run)).toContain("timeout for 0");
});

test("sessions in one file are separate runs, unless one resumes another", async () => {
  const { runs } = await readText(
    jsonLines(
      line("user", "One.", { sessionId: "a", uuid: "1" }),
      line("user", "More.", { sessionId: "b", uuid: "2", parentUuid: "1" }),
      line("user", "Two.", { sessionId: "c", uuid: "3" }),
    ),
  );
  expect(runs.map(stepLines)).toEqual([["user: One.", "user: More."], ["user: Two."]]);
});

test("parallel subagents each sit under the call that started them", async () => {
  const lines = stepLines(await onlyRun(fixtureText("claude-code/parallel-subagents.jsonl")));
  const under = (call: number) => lines.filter((text) => text.startsWith(`in ${call}:`)).join();
  expect(under(1)).toMatch(/calls Bash.*First is fine\.$/);
  expect(under(2)).toMatch(/calls Read.*Second is fine\.$/);
});

const queued = fixtureText("claude-code/queue-operation-only.jsonl");
const QUEUED = "Count their lines as well.";
const attached = jsonLines({
  type: "attachment",
  attachment: { type: "queued_command", prompt: QUEUED },
});

test.each([
  ["only in the queue", queued, 1],
  ["removed without its text", queued.replace(`"remove", "content": "${QUEUED}"`, '"remove"'), 1],
  ["also attached", queued + attached, 1],
  ["taken back to be edited", queued.replace('"remove"', '"popAll"'), 0],
])("a message typed in mid-turn, %s", async (_, text, times) => {
  const lines = stepLines(await onlyRun(text));
  expect(lines.filter((each) => each === `user: ${QUEUED}`)).toHaveLength(times);
});
