import { describeValue } from "../../base/difference.ts";
import { textOf } from "../../base/json.ts";
import type { Annotations } from "../annotate/annotations.ts";
import type { Attempt } from "../annotate/calls.ts";
import { isLocalCommand } from "../annotate/calls.ts";
import { type FindingDraft, stepsOf } from "../finding.ts";
import { type Readback, readBefore, readbackOf } from "./readbacks.ts";
import { callTo, describeAction, isComparable, isIdempotent, requestOf } from "./repeats.ts";

interface Ambiguity {
  write: Attempt;
  key?: string;
  retry?: { action: Attempt; key?: string };
  readback?: Readback;
}

/** For each write that may or may not have landed: whether a retry is, or was, safe. */
export function ambiguousWrites(context: Annotations): FindingDraft[] {
  const { run, attempts, writes, hasAllText } = context;
  if (run.effects || !writes.some(({ status }) => status === "unsettled")) return [];
  // A call after the last response may simply not have run yet.
  const lastAnswered = attempts.findLast(({ response }) => response)?.step ?? -1;
  const next = new Map<string, Ambiguity["retry"]>();
  const found = new Map<string, FindingDraft>();
  for (const [position, write] of [...attempts.entries()].reverse()) {
    if (write.by !== "agent" || write.writes !== "yes" || isLocalCommand(write)) continue;
    const { asked, key } = requestOf(write);
    const retry = isComparable(write, hasAllText) ? next.get(asked) : undefined;
    next.set(asked, { action: write, key });
    if (write.reading.ending !== "lost") continue;
    if (!write.response && (!hasAllText || write.step > lastAnswered)) continue;
    const readback = readbackOf(attempts, position, write, retry?.action.step ?? Infinity);
    const read = readback?.read ?? readBefore(attempts, position, write);
    const advice = read
      ? `Call ${describeAction(read)}, and count the effects of ${write.tool}.`
      : `Read back what ${describeAction(write)} should have changed, and count its effects.`;
    const draft = draftOf({ write, key, retry, readback }, advice);
    found.set(`${draft.kind} ${asked}`, draft);
  }
  return [...found.values()].reverse();
}

function draftOf(ambiguity: Ambiguity, advice: string): FindingDraft {
  const { write, retry, readback } = ambiguity;
  const { isSafe, reason } = safetyOf(ambiguity);
  const opening = `${callTo(write)} ${endingOf(write)}, so it may have taken effect.`;
  const shared = { basis: "conjectured", tool: write.tool } as const;
  const seen = readback ? stepsOf(readback.read) : [];
  if (retry && !isSafe) {
    return {
      ...shared,
      kind: "unsafe_retry",
      level: "lead",
      steps: [...stepsOf(retry.action), ...stepsOf(write), ...seen],
      sentence: `${opening} The agent sent it again, which was not safe: ${reason}.`,
      captureNext: [advice, `Give ${write.tool} an idempotency key, and keep it for every retry.`],
    };
  }
  const verdict = retry ? "The retry was" : `A retry ${isSafe ? "is" : "is not"}`;
  return {
    ...shared,
    kind: "ambiguous_write",
    level: "note",
    steps: [...stepsOf(write), ...seen, ...(retry ? [retry.action.step] : [])],
    sentence: `${opening} ${verdict} safe on this evidence: ${reason}.`,
    captureNext: [advice],
  };
}

function endingOf({ response }: Attempt): string {
  if (!response) return "got no response";
  if (response.status === "timeout") return "timed out";
  return `ended in ${describeValue(textOf(response.content).replace(/\s+/g, " "), 60)}`;
}

function safetyOf({ write, key, retry, readback }: Ambiguity): { isSafe: boolean; reason: string } {
  const safe = (reason: string) => ({ isSafe: true, reason });
  const unsafe = (reason: string) => ({ isSafe: false, reason });
  const named = key === undefined ? "" : describeValue(key, 48);
  if (key !== undefined && retry?.key === key) return safe(`it kept the idempotency key ${named}`);
  if (isIdempotent(write))
    return safe("judging by its name, the write leaves the same state each time");
  const read = readback && `${readback.read.tool} at step ${readback.read.step + 1}`;
  if (readback?.shows === "landed") return unsafe(`${read} suggests that the write had landed`);
  if (readback?.shows === "absent") {
    return safe(`${read} shows no sign of the write, though it could still land late`);
  }
  if (key !== undefined && !retry) return safe(`it need only keep the idempotency key ${named}`);
  if (key !== undefined) {
    const other =
      retry?.key === undefined ? "was dropped" : `became ${describeValue(retry.key, 48)}`;
    return unsafe(`the idempotency key ${named} ${other}`);
  }
  const unseen = read ? `${read} does not show whether it landed` : "nothing was read back";
  return unsafe(`the write had no idempotency key, and ${unseen}`);
}
