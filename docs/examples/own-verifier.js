// A verifier for a predicate of your own. Pass it to `auditTrace(trace, { inbox_empty: inboxEmpty })`.
import { unknownVerification } from "inquest";

export function inboxEmpty(action, readbacks) {
  const { deadline_ms, stability_ms } = action.contract;
  const unknown = unknownVerification(action, readbacks, "No full readback covers the horizon.");
  const read = readbacks.find(
    (each) => each.available && each.complete && each.as_of_ms >= deadline_ms + stability_ms,
  );
  if (!read) return unknown;
  // To have the agent's claim judged too, list the action's own effects in `target_effect_ids`.
  const status = read.records.length === 0 ? "satisfied" : "violated";
  return { ...unknown, status, reason: `Messages left: ${read.records.length}.` };
}
