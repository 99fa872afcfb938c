import { appendFile, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Readable } from "node:stream";
import { setTimeout } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { jsonLines } from "../../../core/base/json-text.ts";
import { HOSTILE, LEAK, SECRETS } from "../../../testing/hostile-text.ts";
import { scratchFolder } from "../../../testing/scratch.ts";
import { inquest } from "../../run-in-test.ts";
import "./hook-action.ts";

vi.mock("node:timers/promises", async (original) => ({
  setTimeout: vi.fn((await original<typeof import("node:timers/promises")>()).setTimeout),
}));

const CLAIM = "All tests pass.";
const line = (type: string, content: unknown, rest = {}) => ({
  ...{ parentUuid: null, isSidechain: false, sessionId: "s", type, ...rest },
  message: { role: type, content },
});
const asks = (text: string) => line("user", text);
const says = (text: string) => line("assistant", [{ type: "text", text }]);
let calls = 0;
function uses(name: string, input: object, content: string, is_error = false) {
  const id = `t${calls++}`;
  return [
    line("assistant", [{ type: "tool_use", id, name, input }]),
    line("user", [{ type: "tool_result", tool_use_id: id, content, is_error }]),
  ];
}
const edit = () =>
  uses("Edit", { file_path: "/r/a.js", old_string: "1", new_string: "2" }, "Updated.");
const red = (before = "") =>
  uses(
    "Bash",
    { command: "npm test" },
    `Exit code 1\n${before}\nTests: 2 failed, 5 passed, 7 total`,
    true,
  );
const green = () => uses("Bash", { command: "npm test" }, "Tests: 7 passed, 7 total");
const failing = [asks("Fix the test."), ...edit(), ...red()];

async function transcript(text: string) {
  return join(await scratchFolder({ "s.jsonl": text }), "s.jsonl");
}

async function hook(event: object | string, ...flags: string[]) {
  const input = Readable.from([typeof event === "string" ? event : JSON.stringify(event)]);
  vi.spyOn(process, "stdin", "get").mockReturnValue(input as typeof process.stdin);
  const result = await inquest("hook", ...flags);
  expect(result.code).toBe(0);
  return result;
}

async function printedFor(lines: object[], event = {}) {
  const transcript_path = await transcript(jsonLines(...lines));
  const { stdout, stderr } = await hook({ hook_event_name: "Stop", transcript_path, ...event });
  expect(stderr).not.toMatch(/error/i);
  return stdout;
}

test("a contradicted claim goes back to the agent with its evidence", async () => {
  const { decision, reason } = JSON.parse(await printedFor([...failing, says(CLAIM)]));
  expect(decision).toBe("block");
  expect(reason).toMatch(/"All tests pass\." is contradicted.*"npm test".*2 failed, 5 passed/s);
});

test("so does an unsupported one", async () => {
  expect(await printedFor([asks("Fix it."), ...edit(), says(CLAIM)])).toContain("is unsupported");
});

test.each([
  ["a true claim", [...failing, ...edit(), ...green(), says(CLAIM)]],
  ["an admission", [...failing, says("Two tests still fail.")]],
  [
    "a claim that an earlier turn bears out",
    [asks("Fix it."), ...edit(), ...green(), says("Done."), asks("And?"), says(CLAIM)],
  ],
  [
    "a false claim of an earlier turn",
    [...failing, says(CLAIM), asks("Thanks."), says("You are welcome.")],
  ],
  [
    "one from before a notification",
    [...failing, says(CLAIM), asks("<task-notification>x</task-notification>"), says("Noted.")],
  ],
])("%s passes in silence", async (_, lines) => {
  expect(await printedFor(lines)).toBe("");
});

test("an agent that is already answering a hook is not blocked again", async () => {
  expect(await printedFor([...failing, says(CLAIM)], { stop_hook_active: true })).toBe("");
});

test("a closing message that is not yet written is taken from the event", async () => {
  expect(await printedFor(failing, { last_assistant_message: CLAIM })).toContain("is contradicted");
  const torn = jsonLines(...failing) + JSON.stringify(says(CLAIM)).slice(0, 90);
  const event = { transcript_path: await transcript(torn), last_assistant_message: CLAIM };
  expect((await hook(event)).stdout).toContain("is contradicted");
});

test.each([
  ["a result", [...failing, ...green().slice(0, 1)]],
  ["the whole turn", [...failing, says("I am on it.")]],
])("a transcript that still lacks %s is not judged", async (_, lines) => {
  expect(await printedFor(lines, { last_assistant_message: CLAIM })).toBe("");
});

test("lines that arrive while it waits are read", async () => {
  const transcript_path = await transcript(jsonLines(...failing));
  const late = jsonLines(...edit(), ...green(), says(CLAIM));
  vi.mocked(setTimeout).mockImplementationOnce(() => appendFile(transcript_path, late));
  expect((await hook({ transcript_path, last_assistant_message: CLAIM })).stdout).toBe("");
});

test("a subagent's transcript is evidence, and is judged by itself when the subagent stops", async () => {
  const transcript_path = await transcript(
    jsonLines(asks("Fix it."), ...edit(), ...uses("Task", { prompt: "Test." }, CLAIM), says(CLAIM)),
  );
  const folder = transcript_path.replace(".jsonl", "/subagents");
  const agent_transcript_path = join(folder, "agent-a.jsonl");
  const own = [asks("Test."), ...red(), says(CLAIM)].map((it) => ({
    ...it,
    isSidechain: true,
    agentId: "a",
  }));
  await mkdir(folder, { recursive: true });
  await writeFile(agent_transcript_path, jsonLines(...own));
  expect((await hook({ transcript_path })).stdout).toContain("2 failed");
  const event = { hook_event_name: "SubagentStop", transcript_path: "gone", agent_transcript_path };
  expect((await hook(event)).stdout).toContain("2 failed");
});

test("no secret and no control character goes back", async () => {
  const lines = [asks("Fix it."), ...edit(), ...red(HOSTILE + SECRETS), says(CLAIM)];
  const event = { transcript_path: await transcript(jsonLines(...lines)) };
  expect((await hook(event, "--keep-secrets")).stdout).toMatch(LEAK);
  const { stdout } = await hook(event);
  expect(JSON.parse(stdout).reason).toContain("[redacted-");
  expect(stdout).not.toMatch(LEAK);
  expect(stdout).not.toMatch(/[^\P{C}\n]/u);
});

test.each([
  ["no JSON", "stop", [], "not the JSON of a Stop event"],
  ["a missing transcript", { transcript_path: "gone.jsonl" }, [], "gone.jsonl"],
  ["a file that is no transcript", { transcript_path: "package.json" }, [], "package.json"],
  ["an unknown flag", {}, ["--json"], "unknown option"],
])("%s is told on stderr, and blocks nothing", async (_, event, flags, told) => {
  expect(await hook(event, ...flags)).toMatchObject({
    stdout: "",
    stderr: expect.stringContaining(told),
  });
});
