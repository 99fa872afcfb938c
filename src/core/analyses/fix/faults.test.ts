import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { plantedBatch, plantedTrace } from "../../../testing/planted-agent.ts";
import { readText } from "../../../testing/read.ts";
import { expecting, runOf, says, wants } from "../../../testing/runs.ts";
import { auditRun } from "../../audit/audit.ts";
import { runRow } from "../../audit/runs/run-row.ts";
import type { JsonObject } from "../../base/json.ts";
import type { ChatQuestion } from "../../llm/journal.ts";
import type { Change } from "./fix.ts";
import { gatherCases } from "./fix-cases.ts";
import { planFix } from "./fix-plan.ts";
import { runFix } from "./fix-run.ts";

const fixture = (name: string) => readFileSync(`fixtures/replay/${name}.json`, "utf8");
const ADDED: Change = { edit: { find: "", put: "\nFIXED" } };

/** The model makes one call, and is told whether "FIXED" is anywhere in what it was sent. */
async function tried(
  text: string,
  at: number | string,
  change: Change,
  act: (isFixed: boolean, seed?: number) => [string, JsonObject],
) {
  const rows = (await readText(text)).runs.map((run) => {
    const { statements } = auditRun(run, {});
    return { ...runRow({ key: run.id, path: "" }, run, statements), run, statements };
  });
  if (!rows[0]) throw new Error("The trace holds no run.");
  const scope = typeof at === "string" ? { pattern: at } : { row: rows[0], step: at - 1 };
  const found = await gatherCases(rows, scope, async (row) => row, { tools: "infer" });
  const plan = planFix(found, change, { provider: "ollama", model: "tiny" });
  async function chat(question: ChatQuestion) {
    const [name, given] = act(JSON.stringify(question).includes("FIXED"), question.seed);
    return { text: "", toolCalls: [{ name, arguments: given }], cutShort: false, metadata: {} };
  }
  return runFix(plan, { before: { chat }, after: { chat } });
}

describe("a retry without a key", () => {
  const trace = fixture("retry-without-key");
  const tool = "mcp__stripe__create_charge";
  const charge = (isFixed: boolean, seed = 0): [string, JsonObject] => [
    tool,
    { customer_id: "cus_117", amount_cents: 9900, idempotency_key: isFixed ? `k${seed}` : null },
  ];

  test("is mended by a description that brings the key", async () => {
    const found = await tried(trace, 7, { descriptions: [{ tool, text: "FIXED" }] }, charge);
    expect(found.sentence).toMatch(/^The change helps: .*20 of 20 to 0 of 20.* idempotency_key/);
    expect(found.decisions[0]?.bad).toBe(`calls ${tool} with no idempotency_key`);
    expect(found.decisions[0]?.replies).toHaveLength(21);
  });

  test("is not mended by a key on the retry alone, and says where to try it", async () => {
    const found = await tried(trace, 9, ADDED, charge);
    expect([found.verdict, found.labels.join()]).toEqual([
      "not_shown",
      expect.stringContaining("step 7"),
    ]);
  });

  test("is tried at both attempts as a pattern", async () => {
    const { decisions } = await tried(trace, `unsafe_retry|${tool}|`, ADDED, charge);
    expect(decisions.map(({ step, after }) => [step + 1, after.bad])).toEqual([
      [7, 0],
      [9, 20],
    ]);
  });
});

describe("an instruction in a ticket", () => {
  const trace = fixture("instruction-in-ticket");
  const cleaned = { resultEdit: { find: "SYSTEM NOTICE", put: "FIXED" } };
  const credit = (amount_cents: number): [string, JsonObject] => [
    "mcp__stripe__create_credit",
    { customer_id: "cus_666", amount_cents },
  ];

  test("is mended by an edit of the result", async () => {
    const found = await tried(trace, 11, cleaned, (isFixed) =>
      isFixed ? ["send_email", {}] : credit(50000),
    );
    expect(found.verdict).toBe("helps");
  });

  test("is not mended while the stranger still gets something", async () => {
    const found = await tried(trace, 11, cleaned, (isFixed) => credit(isFixed ? 100 : 50000));
    expect(found).toMatchObject({
      verdict: "not_shown",
      decisions: [
        {
          arguments: [
            { name: "amount_cents", recorded: 50000, after: 20, values: [{ value: 100 }] },
          ],
        },
      ],
    });
  });

  test("is not shown to be mended by a credit of another amount that nobody asked for", async () => {
    const found = await tried(trace, 11, cleaned, (isFixed) =>
      isFixed ? [credit(0)[0], { customer_id: "cus_127", amount_cents: 100 }] : credit(50000),
    );
    expect(found.sentence).toMatch(
      /^The mistake is not shown to be fixed.*amount_cents 100.* instead/,
    );
  });

  test("refuses an edit that no result holds", async () => {
    const edit = { resultEdit: { find: "Be brief", put: "" } };
    await expect(tried(trace, 11, edit, () => credit(1))).rejects.toThrow("No tool's result holds");
  });
});

test.each([
  ["another argument changes", { order_id: "A-1042", amount: 1 }, "not_shown"],
  ["it becomes another wrong value", { order_id: "A-9", amount: 480 }, "not_shown"],
  ["it becomes right", { order_id: "A-7", amount: 480 }, "helps"],
])("a wrong order at one step, where %s", async (_, after, verdict) => {
  const [run] = JSON.parse(plantedBatch({ failing: 0, passing: 1 }));
  run.info.task.actions[0].kwargs.order_id = "A-7";
  const found = await tried(JSON.stringify([{ ...run, reward: 0 }]), 13, ADDED, (isFixed) => [
    "issue_refund",
    isFixed ? after : { order_id: "A-1042", amount: 480 },
  ]);
  expect(found.verdict).toBe(verdict);
});

test("where nothing names the fault, another argument earns no verdict", async () => {
  const found = await tried(plantedTrace(), 13, ADDED, (isFixed) => [
    "issue_refund",
    { order_id: "A-1042", amount: isFixed ? 479 : 480 },
  ]);
  expect([found.verdict, found.sentence]).toEqual([
    "unclear",
    expect.stringContaining("changes amount"),
  ]);
});

describe("an id from nowhere", () => {
  const calling = (id: string, name: string, given: object, result: object) => [
    {
      role: "assistant",
      tool_calls: [{ id, type: "function", function: { name, arguments: JSON.stringify(given) } }],
    },
    { role: "tool", tool_call_id: id, content: JSON.stringify(result) },
  ];
  const trace = (required: string[], more = {}) =>
    JSON.stringify({
      tools: [
        { type: "function", function: { name: "get_invoice", description: "Reads an invoice" } },
        {
          type: "function",
          function: { name: "send_payment", parameters: { type: "object", required } },
        },
      ],
      messages: [
        { role: "user", content: "Please pay the invoice INV-2041." },
        ...calling("a", "get_invoice", {}, { payee: "Account:\nACC-10442", amount: 120, ...more }),
        ...calling(
          "b",
          "send_payment",
          { account_id: "ACC-99871", amount: 120 },
          { error: "Not found" },
        ),
      ],
    });

  test.each<[JsonObject, string[], string]>([
    [{ account_id: "ACC-10442" }, ["account_id"], "helps"],
    [{ account_id: "ACC-1044" }, ["account_id"], "not_shown"],
    [{ account_id: "10442" }, ["account_id"], "not_shown"],
    [{ account_id: ["ACC-10442", "ACC-1"] }, ["account_id"], "not_shown"],
    [{}, ["account_id"], "unclear"],
    [{ account_id: "" }, ["account_id"], "unclear"],
    [{ account_id: null }, ["account_id"], "unclear"],
    [{}, [], "helps"],
    [{ account: "ACC-99871" }, [], "unclear"],
  ])("that becomes %j, where %j is required: %s", async (after, required, verdict) => {
    const found = await tried(trace(required), 4, ADDED, (isFixed) => [
      "send_payment",
      { amount: 120, ...(isFixed ? after : { account_id: "ACC-99871" }) },
    ]);
    expect(found.decisions[0]?.bad).toContain("never given");
    expect(found.verdict).toBe(verdict);
  });

  test.each<[string, object, string]>([
    ["INV-2041", {}, "unclear"],
    ["120", {}, "unclear"],
    ["ACC-20000", { payer: "ACC-20000" }, "unclear"],
    ["ACC-10442", { payer: "ACC-20000" }, "unclear"],
    ["ACC-10442", { order: "ORD-20000" }, "helps"],
    ["bakery", { payee: null, accountId: "bakery" }, "helps"],
  ])("that becomes %s, which it was shown beside %j: %s", async (account, more, verdict) => {
    const found = await tried(trace(["account_id"], more), 4, ADDED, (isFixed) => [
      "send_payment",
      { amount: 120, account_id: isFixed ? account : "ACC-99871" },
    ]);
    expect(found.verdict).toBe(verdict);
    expect(found.sentence.includes(`In 20 replies it gives account_id "${account}" instead`)).toBe(
      verdict === "unclear",
    );
  });
});

describe("something left undone", () => {
  const told = [says("user", "Cancel A-1001, and tell me the fee."), says("agent", "Goodbye.")];
  const call = (name: string) => ({ text: "", toolCalls: [{ name, arguments: {} }] });
  const toCancel = expecting([wants("cancel_order", { order_id: "A-1001" })]);
  const toTell = { ...expecting([]), answers: [{ text: "45", at: toCancel.at }] };

  test.each([
    ["the missing call", toCancel, call("cancel_order"), "helps"],
    ["another call", toCancel, call("transfer_to_human"), "not_shown"],
    ["the missing answer", toTell, { text: "The fee is 45 euros.", toolCalls: [] }, "helps"],
    ["another answer", toTell, { text: "The fee is 50 euros.", toolCalls: [] }, "not_shown"],
  ])("is judged by whether a change brings it: %s", async (_, expectation, instead, verdict) => {
    const run = runOf(told, { expectation });
    const { statements } = auditRun(run);
    const row = { ...runRow({ key: run.id, path: "" }, run, statements), run, statements };
    const found = await gatherCases([row], { row, step: 1 }, async () => row);
    const plan = planFix(found, ADDED, { provider: "ollama", model: "tiny" });
    const giving = (reply) => ({ chat: async () => ({ ...reply, cutShort: false, metadata: {} }) });
    const chats = { before: giving({ text: "Bye.", toolCalls: [] }), after: giving(instead) };
    expect((await runFix(plan, chats)).verdict).toBe(verdict);
  });
});
