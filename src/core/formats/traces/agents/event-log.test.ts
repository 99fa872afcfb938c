import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { corpusPath, hasCorpus, onCorpus } from "../../../../testing/corpus.ts";
import { readFixture, readText } from "../../../../testing/read.ts";
import { fixtureText, onlyRun, stepLines } from "../../../../testing/transcripts.ts";
import { jsonLines } from "../../../base/json-text.ts";

test.each([
  ["gemini-cli", "session.jsonl", "run_shell_command"],
  ["gemini-cli", "stream.jsonl", "run_shell_command"],
  ["qwen-code", "session.jsonl", "run_shell_command"],
  ["opencode", "export.json", "bash"],
  ["copilot-cli", "events.jsonl", "bash"],
])("%s/%s has its failed command and its tokens, each once", async (format, file, tool) => {
  const { runs, reading } = await readFixture(`${format}/${file}`);
  expect(reading).toMatchObject({ format, repairs: [], problems: [] });
  expect(runs.map(stepLines)).toEqual([
    ["user: Fix the slug helper.", `agent calls ${tool}`, "error for 1", "agent: All tests pass."],
  ]);
  const usage = { inputTokens: 600, cacheReadTokens: 400, outputTokens: 50 };
  expect(runs).toMatchObject([{ usage, cutOff: undefined, gaps: undefined }]);
});

test("two sessions in one file are two runs", async () => {
  const text = fixtureText("copilot-cli/events.jsonl");
  const { runs } = await readText(text + text.replace('"p1"', '"p2"'));
  expect(runs.map(({ id, steps }) => [id, steps.length])).toEqual([
    ["p1", 4],
    ["p2", 4],
  ]);
});

test("a subagent of Copilot is nested under its call", async () => {
  const event = (type: string, data: object, rest = {}) => ({
    type,
    data,
    parentId: null,
    ...rest,
  });
  const run = await onlyRun(
    jsonLines(
      event("assistant.message", { toolRequests: [{ toolCallId: "t", name: "task" }] }),
      event("subagent.started", { toolCallId: "t", agentName: "explore" }, { agentId: "a" }),
      event("assistant.message", { content: "One.", parentToolCallId: "t" }),
      event("assistant.message", { content: "Two." }, { agentId: "a" }),
    ),
  );
  expect(stepLines(run)).toEqual([
    "agent calls task",
    "in 0: explore: One.",
    "in 0: explore: Two.",
  ]);
});

const stream = fixtureText("cursor/stream.jsonl");
const CURSOR = [
  "user: Fix the slug helper.",
  "agent calls write",
  "ok for 1",
  "agent calls shell",
  "error for 3",
  "agent: All tests pass.",
];

test("Cursor's stream is not taken for Claude Code's", async () => {
  const { runs, reading } = await readText(stream);
  expect(reading.format).toBe("cursor");
  expect(runs.map(stepLines)).toEqual([CURSOR]);
});

test.each([6, 7])("Cursor's partial output is one message, with lines from %i on", async (from) => {
  const lines = stream.split("\n");
  const deltas = ["All tests", " pass."].map((text) =>
    JSON.stringify({
      type: "assistant",
      timestamp_ms: 1,
      message: { content: [{ type: "text", text }] },
    }),
  );
  const text = [...lines.slice(0, 6), ...deltas, ...lines.slice(from)].join("\n");
  expect(stepLines(await onlyRun(text))).toEqual(CURSOR);
});

test("Cursor's transcript says that it lacks results", async () => {
  const line = (role: string, block: object) => ({ role, message: { content: [block] } });
  const run = await onlyRun(
    jsonLines(
      line("user", { type: "text", text: "<user_query>\nFix it.\n</user_query>" }),
      line("assistant", { type: "tool_use", name: "Shell", input: { command: "npm test" } }),
    ),
  );
  expect(stepLines(run)).toEqual(["user: Fix it.", "agent calls Shell"]);
  expect(run.gaps).toMatchObject([{ kind: "content" }]);
});

test("calls that a reader passes over leave a gap", async () => {
  const { runs, reading } = await readText(
    stream.replace('"apiKeySource": "login"', '"tools": []'),
  );
  expect(reading.format).toBe("claude-code");
  expect(runs[0]?.gaps).toMatchObject([{ kind: "steps", at: { line: 3 } }]);
});

test.each([
  ["steps", [{ type: "toolCall", tool: "bash" }]],
  ["content", ["a", "b", "c"].map((id) => ({ type: "tool_use", id, name: "Read", input: {} }))],
])("messages with unread or unanswered calls have a gap in %s", async (kind, content) => {
  const messages = [
    { role: "user", content: "Go." },
    { role: "assistant", content },
    { role: "assistant", content: "Done." },
  ];
  expect((await onlyRun(JSON.stringify(messages))).gaps).toMatchObject([{ kind }]);
});

test.skipIf(!hasCorpus).each([
  ["cursor", "cursor-cli-stream.jsonl", 2],
  ["opencode", "opencode-run.jsonl", 1],
  ["gemini-cli", "gemini-cli.json", 2],
  ["copilot-cli", "copilot-cli.jsonl", 2],
  ["qwen-code", "qwen-code.jsonl", 1],
])(onCorpus("a real log of %s has its calls"), async (format, file, calls) => {
  const { runs, reading } = await readText(readFileSync(corpusPath("more-producers", file)));
  expect(reading).toMatchObject({ format, runCount: 1, problems: [] });
  expect(runs[0]?.steps.filter(({ kind }) => kind === "call")).toHaveLength(calls);
});
