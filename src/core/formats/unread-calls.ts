import { isJsonObject } from "../base/json.ts";
import type { Locator } from "../base/locator.ts";
import type { RecordGap, Step } from "../model/run.ts";
import { asText } from "./fields.ts";

// A file may only resemble the format that it was read as. Its calls are then missing from the
// run, and nothing may be concluded from that.

/** The type of a record that holds a call or its result, in any producer's spelling. */
export const CALL_OR_RESULT =
  /(?:tool|function|command)[\w.-]{0,12}?(?:use|call|result|response|invocation|execution|output|request)|^tool$/i;
const FEWEST_CALLS = 3;

export function unreadCallsGap(at: Locator): RecordGap {
  return {
    kind: "steps",
    message: "Some records look like tool calls or results, and are of a kind that is not read.",
    remedy:
      "Export the run in one of the formats that Inquest reads, such as OpenTelemetry or ATIF.",
    at,
  };
}

/** A record of an unknown kind tells by its type, its role or, with neither, its keys. */
function isUnreadCall(step: Step): boolean {
  if (step.kind !== "event" || !isJsonObject(step.content)) return false;
  const { type, role, part_kind: kind } = step.content;
  const keys = step.name.startsWith("unknown ") ? Object.keys(step.content) : [];
  return [type, role, kind, ...keys].some((name) => CALL_OR_RESULT.test(asText(name) ?? ""));
}

/** A call without a tool's name, or in a message of an unknown role, is kept as an event before its result. */
function precedesLoneResponse(step: Step, at: number, steps: readonly Step[]): boolean {
  const next = steps[at + 1];
  const isRecord = step.kind === "event" && isJsonObject(step.content);
  return isRecord && next?.kind === "response" && next.call === undefined;
}

/** What the steps themselves show to be missing. */
export function gapInCalls(steps: readonly Step[]): RecordGap | undefined {
  const unread = steps.find(isUnreadCall) ?? steps.find(precedesLoneResponse);
  if (unread) return unreadCallsGap(unread.at);
  // Calls after the agent's last words may simply not have been answered yet.
  const end = steps.findLastIndex(
    ({ kind, actor }) => kind === "message" && actor.role === "agent",
  );
  const answered = new Set(steps.map((step) => (step.kind === "response" ? step.call : undefined)));
  const calls = steps.flatMap(({ kind }, step) => (kind === "call" && step < end ? step : []));
  const open = calls.filter((step) => !answered.has(step));
  const first = steps[open[0] ?? -1];
  if (!first || open.length < FEWEST_CALLS || open.length * 2 <= calls.length) return undefined;
  return {
    kind: "content",
    message: "Most calls have no result in the record.",
    remedy: "Record each tool's result with the id of its call.",
    at: first.at,
  };
}
