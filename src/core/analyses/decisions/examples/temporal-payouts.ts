import type { Json } from "../../../base/json.ts";
import { jsonLines, stringifyJson } from "../../../base/json-text.ts";
import { type BeforeAndAfter, gate, recordExample, timeOf } from "./example-run.ts";

const PAYOUTS = [
  ["north", 1200],
  ["south", 2600],
  ["east", 4200],
  ["west", 900],
  ["east", 700],
  ["north", 3100],
  ["south", 1800],
  ["east", 1500],
  ["north", 4200],
  ["west", 2200],
] as const;
const RECONFIGURED_AT = 7;
const KEY = "worker.max_payout";

const limitAt = (step: number) => (step < RECONFIGURED_AT ? 5000 : 4000);

/** The limit lives in the worker's configuration, and the build id is the same under both. */
export function temporalPayouts(): BeforeAndAfter {
  const histories = PAYOUTS.map(([, amount], step) => historyOf(amount, step));
  return [
    { path: "payouts-before.temporal.json", text: jsonLines(...histories) },
    { path: "payouts-after.jsonl", text: recorded() },
  ];
}

function payloads(value: Json) {
  const metadata = { encoding: btoa("json/plain") };
  return { payloads: [{ metadata, data: btoa(stringifyJson(value)) }] };
}

function historyOf(amount: number, step: number): Json {
  const events = [
    {
      eventType: "EVENT_TYPE_WORKFLOW_EXECUTION_STARTED",
      workflowExecutionStartedEventAttributes: {
        workflowType: { name: "ApprovePayout" },
        originalExecutionRunId: `payout-${step + 1}`,
        input: payloads({ amount }),
      },
    },
    { eventType: "EVENT_TYPE_WORKFLOW_TASK_SCHEDULED", workflowTaskScheduledEventAttributes: {} },
    { eventType: "EVENT_TYPE_WORKFLOW_TASK_STARTED", workflowTaskStartedEventAttributes: {} },
    {
      eventType: "EVENT_TYPE_WORKFLOW_TASK_COMPLETED",
      workflowTaskCompletedEventAttributes: {
        workerVersion: { buildId: "payouts-7" },
        sdkMetadata: { sdkName: "temporal-typescript", sdkVersion: "1.11.0" },
      },
    },
    {
      eventType: "EVENT_TYPE_WORKFLOW_EXECUTION_COMPLETED",
      workflowExecutionCompletedEventAttributes: {
        result: payloads({ allowed: amount <= limitAt(step) }),
      },
    },
  ];
  const stamp = (event: object, at: number) => ({
    eventId: String(at + 1),
    eventTime: timeOf(step),
    ...event,
  });
  return { events: events.map(stamp) };
}

function recorded(): string {
  const paid = new Map<string, number>();
  return recordExample("payout", (recorder) => {
    PAYOUTS.forEach(([seller, value], step) => {
      const action = "pay-out";
      recorder.decision({ action, params: { seller, amount: value }, pure: true }, (decision) => {
        const source = "worker.toml";
        decision.policy(KEY, { value: limitAt(step), provenance: "environment", source });
        const soFar = paid.get(seller) ?? 0;
        decision.read(`paid:${seller}`, soFar, "ledger");
        if (!gate(decision, action, { left: "payout.amount", operator: "lte", right: KEY, value }))
          return;
        paid.set(seller, soFar + value);
        decision.write(`paid:${seller}`, soFar + value);
      });
    });
  });
}
