import type { Json } from "../../../base/json.ts";
import { jsonLines } from "../../../base/json-text.ts";
import { type BeforeAndAfter, gate, recordExample, timeOf } from "./example-run.ts";

const AMOUNTS = [45, 120, 180, 260, 75, 199, 310, 140, 30, 180, 95, 165, 220, 60, 148, 125];
const PUSHED_AT = 8;
const REVISION = "refunds-41";
const KEY = "data.limits.refund";

const limitAt = (step: number) => (step < PUSHED_AT ? 200 : 150);

/** A push to the Data API lowers the limit, and the bundle's revision stays as it was. */
export function opaRefunds(): BeforeAndAfter {
  return [
    { path: "refunds-before.opa.log", text: jsonLines(...AMOUNTS.flatMap(consoleLines)) },
    { path: "refunds-after.jsonl", text: recorded() },
  ];
}

function consoleLines(amount: number, step: number): Json[] {
  const push = {
    msg: "Sent response.",
    req_method: "PUT",
    req_path: "/v1/data/limits/refund",
    resp_status: 204,
  };
  const decision = {
    bundles: { shop: { revision: REVISION } },
    decision_id: `refund-${step + 1}`,
    input: { amount },
    labels: { id: "made-up-gateway", version: "1.4.0" },
    msg: "Decision Log",
    path: "refunds/allow",
    result: amount <= limitAt(step),
    timestamp: timeOf(step),
    type: "openpolicyagent.org/decision_logs",
  };
  return step === PUSHED_AT ? [push, decision] : [decision];
}

function recorded(): string {
  return recordExample("refund", (recorder) => {
    AMOUNTS.forEach((amount, step) => {
      recorder.decision({ action: "refund", params: { amount }, pure: true }, (decision) => {
        const pushed = step >= PUSHED_AT;
        decision.policy(KEY, {
          value: limitAt(step),
          provenance: pushed ? "runtime_override" : "bundled",
          source: pushed ? "opa:data-api" : "opa:bundle",
          revision: REVISION,
        });
        gate(decision, "refund", {
          left: "input.amount",
          operator: "lte",
          right: KEY,
          value: amount,
        });
      });
    });
  });
}
