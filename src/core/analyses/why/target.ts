import {
  type AnyCheck,
  CHECK_KINDS,
  describeCheck,
  matchesCheck,
  readCheck,
} from "../../audit/checks/check.ts";
import { hasWords } from "../../audit/checks/prose.ts";
import { InputError } from "../../base/input-error.ts";
import { isJsonObject, type Json, memberOf } from "../../base/json.ts";
import { stringifyJson } from "../../base/json-text.ts";
import { listInWords } from "../../base/text.ts";
import type { ModelAction } from "./decision.ts";

export const ARGUMENT_CHECKS = [...CHECK_KINDS, "mentions", "absent"] as const;
export type ArgumentCheckKind = (typeof ARGUMENT_CHECKS)[number];

export interface ArgumentCheck {
  /** A top-level argument. */
  name: string;
  /** `absent`: it is left out, null or empty, and `expected` plays no part. */
  check: ArgumentCheckKind;
  expected: Json;
}

/** A check on the next action, as plain data. */
export type PlainTarget =
  /** Some call is to this tool and passes every check. */
  | { kind: "call"; tool: string; arguments: ArgumentCheck[] }
  /** The model calls nothing, and its text holds these words if any are given. */
  | { kind: "reply"; mentions?: string };

/** `claim`: the reply says something that the record contradicts or does not support. */
export type ActionTarget = PlainTarget | { kind: "claim" };

/** Longer text is free prose, which no model repeats word for word. */
const LONGEST_REPEATED = 40;

function isRepeatable(value: Json): boolean {
  if (typeof value === "string") return value.length <= LONGEST_REPEATED && !/\s.*\s/s.test(value);
  if (Array.isArray(value)) return value.every(isRepeatable);
  return !isJsonObject(value) || Object.values(value).every(isRepeatable);
}

/** The recorded action as a target: one of its calls, with the arguments that are not prose. */
export function targetOf({ calls }: ModelAction, callIndex = 0): PlainTarget {
  const call = calls[callIndex];
  if (!call) return { kind: "reply" };
  const given = isJsonObject(call.arguments) ? Object.entries(call.arguments) : [];
  return {
    kind: "call",
    tool: call.tool,
    arguments: given
      .filter(([, value]) => isRepeatable(value))
      .map(([name, expected]) => ({ name, check: "equal", expected })),
  };
}

function checkAt(
  place: string,
  kind: Exclude<ArgumentCheckKind, "absent">,
  expected: Json,
): AnyCheck {
  if (kind === "mentions") {
    if (typeof expected === "string" && hasWords(expected)) return { kind, expected: [expected] };
    throw new InputError({ place, problem: "There is no word to look for.", remedy: "Give one." });
  }
  try {
    return readCheck(kind, expected);
  } catch (error) {
    throw error instanceof InputError ? new InputError({ ...error.details, place }) : error;
  }
}

/** Reads the target's checks once. Throws `InputError` for a bad range or pattern. */
export function targetTest(target: PlainTarget): (action: ModelAction) => boolean {
  if (target.kind === "reply") {
    const check = target.mentions ? checkAt("the reply", "mentions", target.mentions) : undefined;
    return ({ calls, text }) => calls.length === 0 && (!check || matchesCheck(check, text));
  }
  if (target.tool === "") {
    throw new InputError({ problem: "The target names no tool.", remedy: "Name one." });
  }
  const tests = target.arguments.map(({ name, check, expected }) => {
    const read = check === "absent" ? undefined : checkAt(`argument ${name}`, check, expected);
    return (given: Json) => {
      const value = isJsonObject(given) ? memberOf(given, name) : undefined;
      if (!read) return (value ?? "") === "";
      return value !== undefined && matchesCheck(read, value);
    };
  });
  return ({ calls }) =>
    calls.some((call) => call.tool === target.tool && tests.every((test) => test(call.arguments)));
}

/** Throws as `targetTest` does. */
export function checkTarget(target: ActionTarget): void {
  if (target.kind !== "claim") targetTest(target);
}

export function meetsTarget(target: PlainTarget, action: ModelAction): boolean {
  return targetTest(target)(action);
}

/** More checked arguments than this would drown a headline. */
export const IN_A_HEADLINE = 3;

/** What completes "The model …". Throws as `targetTest` does. */
export function describeTarget(
  target: ActionTarget,
  mostArguments = Number.POSITIVE_INFINITY,
): string {
  if (target.kind === "claim") return "replies with a claim that the record does not support";
  if (target.kind === "reply") {
    if (!target.mentions) return "replies without calling a tool";
    return `replies with the words ${JSON.stringify(target.mentions)}`;
  }
  const isBrief = Number.isFinite(mostArguments);
  const demands = target.arguments.map(({ name, check, expected }) => {
    if (check === "absent") return `no ${name}`;
    if (check === "mentions") return `${name} mentioning ${stringifyJson(expected)}`;
    const isBulky =
      check === "equal" &&
      typeof expected === "object" &&
      stringifyJson(expected).length > LONGEST_REPEATED;
    if (isBrief && isBulky) return `this value of ${name}`;
    return `${name} ${describeCheck(checkAt(`argument ${name}`, check, expected))}`;
  });
  if (demands.length > mostArguments) {
    return `calls ${target.tool} with ${demands.length} arguments as the target asks`;
  }
  return `calls ${target.tool}${demands.length > 0 ? ` with ${listInWords(demands)}` : ""}`;
}
