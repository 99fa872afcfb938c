import { expect, test } from "vitest";
import { onlyRun } from "../../../testing/transcripts.ts";
import { jsonLines } from "../../base/json-text.ts";
import { auditedCost } from "./audited-cost.ts";

// At $3 and $15 a million tokens, and at $1 and $5.
const [SONNET, HAIKU] = ["claude-sonnet-4-5-20250929", "claude-haiku-4-5-20251001"];

function reply(model: string, input: number, block: object, parent?: string) {
  const usage = { input_tokens: input, output_tokens: 100 };
  const message = { id: `m${input}`, role: "assistant", model, content: [block], usage };
  return { type: "assistant", session_id: "s", parent_tool_use_id: parent, message };
}
function answer(id: string, content: string) {
  const message = { role: "user", content: [{ type: "tool_result", tool_use_id: id, content }] };
  return { type: "user", session_id: "s", message };
}
const use = (id: string, name: string, input = {}) => ({ type: "tool_use", id, name, input });

async function costOf(subagentModel: string, result?: object) {
  const run = await onlyRun(
    jsonLines(
      reply(SONNET, 1000, use("a", "Read")),
      reply(SONNET, 1000, use("b", "Task", { description: "Look", subagent_type: "Explore" })),
      reply(subagentModel, 500, { type: "text", text: "Seen." }, "b"),
      answer("a", "x".repeat(299)),
      answer("b", "x".repeat(99)),
      reply(SONNET, 1500, { type: "text", text: "Done." }),
      ...(result ? [{ type: "result", subtype: "success", session_id: "s", ...result }] : []),
    ),
  );
  return auditedCost(run);
}

test("an estimate is broken down by model, agent and tool", async () => {
  expect(await costOf(HAIKU)).toMatchObject({
    usage: { inputTokens: 3000, outputTokens: 300, cacheReadTokens: 0, costUsd: 0.0115 },
    cost: {
      estimated: true,
      byModel: [
        { name: SONNET, calls: 2, costUsd: 0.0105 },
        { name: HAIKU, calls: 1, costUsd: 0.001 },
      ],
      byAgent: [
        { name: "Main agent", costUsd: 0.0105 },
        { name: "Explore: Look", step: 1, costUsd: 0.001 },
      ],
      byTool: [
        { tool: null, calls: 2, costUsd: 0.007 },
        { tool: "Read", calls: 1, addedTokens: 300, costUsd: 0.00225 },
        { tool: "Task", calls: 1, addedTokens: 100, costUsd: 0.00225 },
      ],
    },
  });
});

test("a recorded cost wins, and the parts add up to it", async () => {
  expect(await costOf(HAIKU, { total_cost_usd: 0.023 })).toMatchObject({
    usage: { costUsd: 0.023 },
    cost: { estimated: false, byModel: [{ costUsd: 0.021 }, { costUsd: 0.002 }] },
  });
});

test("one unknown model leaves the run without a cost", async () => {
  expect(await costOf("our-own-model")).toMatchObject({
    usage: { inputTokens: 3000, costUsd: null },
    cost: { byModel: [{ costUsd: 0.0105 }, { costUsd: null }] },
  });
});

test("a total adds only what no call accounts for, however it spells the model", async () => {
  const modelUsage = {
    [`us.anthropic.${SONNET}-v1:0`]: { inputTokens: 2500, outputTokens: 200 },
    [HAIKU]: { inputTokens: 700, outputTokens: 100 },
  };
  const { usage, cost } = await costOf(HAIKU, { modelUsage });
  expect(usage).toMatchObject({ inputTokens: 3200, outputTokens: 300, costUsd: 0.0117 });
  expect(cost?.byAgent.at(-1)).toMatchObject({ calls: 0, inputTokens: 200 });
});

test("a record without tokens has nulls, not zeros", async () => {
  const run = await onlyRun(
    JSON.stringify([
      { role: "user", content: "Hi" },
      { role: "assistant", content: "Hello" },
    ]),
  );
  expect(Object.values(auditedCost(run).usage)).toEqual(Array(5).fill(null));
});
