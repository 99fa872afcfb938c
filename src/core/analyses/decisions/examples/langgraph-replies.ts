import { jsonLines } from "../../../base/json-text.ts";
import { valueDigest } from "../capture/recordable.ts";
import { type BeforeAndAfter, gate, recordExample, timeOf } from "./example-run.ts";

const CONFIDENCES = [0.91, 0.64, 0.78, 0.85, 0.72, 0.97, 0.78, 0.55, 0.88, 0.69, 0.81, 0.93];
const REDEPLOYED_AT = 6;
const KEY = "MIN_CONFIDENCE";

const thresholdAt = (step: number) => (step < REDEPLOYED_AT ? 0.7 : 0.8);

/** The threshold is an environment variable, so no checkpoint of the graph's state holds it. */
export function langGraphReplies(): BeforeAndAfter {
  return [
    { path: "replies-before.jsonl", text: jsonLines(...CONFIDENCES.map(fromCheckpoint)) },
    { path: "replies-after.jsonl", text: recorded() },
  ];
}

/** All that the checkpointed state can fill in. */
function fromCheckpoint(confidence: number, step: number) {
  return {
    rcdr_version: "0.1",
    decision_id: `reply-${step + 1}`,
    run_id: "reply",
    sequence: step,
    ts: timeOf(step),
    outcome: confidence >= thresholdAt(step) ? "admit" : "reject",
    action: { id: "send-reply", params_digest: valueDigest({ confidence }, "state") },
    compared: { value: confidence, type: "float" },
    policy: { resolution: { provenance: "unknown" } },
    capture: { emitter: "langgraph-checkpoint" },
  };
}

function recorded(): string {
  return recordExample("reply", (recorder) => {
    CONFIDENCES.forEach((value, step) => {
      const action = "send-reply";
      recorder.decision({ action, params: { confidence: value }, pure: true }, (decision) => {
        decision.policy(KEY, {
          value: thresholdAt(step),
          provenance: "environment",
          source: "env",
        });
        gate(decision, action, { left: "state.confidence", operator: "gte", right: KEY, value });
      });
    });
  });
}
