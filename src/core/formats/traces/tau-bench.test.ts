import { expect, test } from "vitest";
import { readFixture, readText } from "../../../testing/read.ts";
import { auditRun } from "../../audit/audit.ts";

const STOP = { role: "user", content: "###STOP###" };
const CLOSE = { name: "close_account", kwargs: {} };
const TASK = { task: { actions: [CLOSE], outputs: ["closed"] } };

function read(info: object, traj: unknown) {
  return readText(JSON.stringify([{ task_id: 1, reward: 0, info, traj, trial: 0 }]));
}

async function verdicts(reading: ReturnType<typeof readText>) {
  return (await reading).runs.map((run) => auditRun(run).statements[0]?.sentence);
}

function closing(content: string | null, name = "close_account") {
  return [
    { role: "assistant", content, tool_calls: [{ id: "a", function: { name, arguments: "{}" } }] },
    { role: "tool", tool_call_id: "a", content: "done" },
  ];
}

test("reads each trial as a labelled run", async () => {
  const { runs, reading } = await readFixture("tau-bench/repeated-ids-wrong-argument.json");
  expect(reading.format).toBe("tau-bench");
  expect(runs).toMatchObject([
    { id: "task 3 trial 0", label: { passed: true } },
    { id: "task 3 trial 1", label: { passed: false, at: { pointer: "/1/reward" } } },
  ]);
});

test("judges each trial by the task's actions", async () => {
  expect(await verdicts(readFixture("tau-bench/repeated-ids-wrong-argument.json"))).toEqual([
    expect.stringMatching(/The calls match, but their effect was not checked\.$/),
    "The agent called renew_loans with a wrong fee.amount: 40 instead of 4.",
  ]);
});

test("text beside a call does not reach the user", async () => {
  expect(await verdicts(read(TASK, [...closing("It is closed."), STOP]))).toEqual([
    expect.stringContaining("only beside a tool call"),
  ]);
});

test("reads actions that a ReAct agent wrote as text", async () => {
  const act = (action: object) => ({
    role: "assistant",
    content: `Thought:\nGo on.\nAction:\n${JSON.stringify(action)}`,
  });
  const traj = [
    act({ name: "close_account", arguments: {} }),
    { role: "user", content: "API output: done" },
    act({ name: "respond", arguments: { content: "It is closed." } }),
    STOP,
  ];
  expect(await verdicts(read(TASK, traj))).toEqual([
    expect.stringMatching(/The calls match, but their effect was not checked\.$/),
  ]);
});

test.each([
  ["a response", closing(null), true],
  ["nothing", [], true],
  ["a handoff", closing(null, "transfer_to_staff"), false],
  ["the user's stop", [STOP], false],
])("a run that ends on %s", async (_, traj, isCutOff) => {
  const { runs } = await read(TASK, traj);
  expect(runs.map(({ cutOff }) => cutOff !== undefined)).toEqual([isCutOff]);
});

test("recovers the expected actions when the task is missing, and says so", async () => {
  const { runs, reading } = await read({ reward_info: { actions: [CLOSE] } }, [STOP]);
  expect(runs[0]?.expectation?.calls).toMatchObject([{ tool: "close_account" }]);
  expect(reading.repairs).toHaveLength(1);
});

test("refuses a run whose expected action is damaged", async () => {
  const { reading } = await read({ task: { actions: [{ kwargs: {} }] } }, [STOP]);
  expect(reading.problems).toMatchObject([{ place: "line 1, /0/info/task/actions/0" }]);
});
