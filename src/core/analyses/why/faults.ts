// The bad action at a decision is what the run's findings name there, and not every detail of it.
import { hasWords } from "../../audit/checks/prose.ts";
import { findingKind } from "../../audit/finding-kinds.ts";
import { KEY_NAME } from "../../audit/findings/repeats.ts";
import { describeValue, differencesBetween } from "../../base/difference.ts";
import { isJsonObject, type Json, memberOf, textOf } from "../../base/json.ts";
import { citedSteps, type FindingStatement, ofKind, type Statement } from "../../model/result.ts";
import type { CallStep, Run, StepIndex } from "../../model/run.ts";
import { type DecisionRequest, itemsOf, type ModelAction } from "./decision.ts";
import { claimsTooMuch } from "./reply-test.ts";
import {
  type ActionTarget,
  type ArgumentCheck,
  describeTarget,
  meetsTarget,
  type PlainTarget,
  targetOf,
} from "./target.ts";

/** One way in which a reply makes the mistake. */
export interface Fault {
  target: ActionTarget;
  /** A call is right all the same if this argument has one of these values, or one it was shown. */
  unless?: { name: string; right: Json[] | "shown" };
  /** For something left undone: every reply is bad, unless it meets one of these. */
  lacks?: PlainTarget[];
  /** It completes "The model …". */
  words: string;
}

const REPEATS = ["unsafe_retry", "duplicate_write"];

export function argumentOf(given: Json, name: string): Json | undefined {
  return isJsonObject(given) ? memberOf(given, name) : undefined;
}

export function leavesOf(value: Json): Json[] {
  return typeof value === "object" && value ? Object.values(value).flatMap(leavesOf) : [value];
}

/** As in the audit, fields that nobody asked about do not make a value wrong. */
export function isAsGood(right: Json, given: Json | undefined): boolean {
  return differencesBetween(right, given).every(
    ({ expected, path }) => expected === undefined && typeof path.at(-1) === "string",
  );
}

function callWith({ tool }: CallStep, ...checks: ArgumentCheck[]): Fault {
  const target = { kind: "call" as const, tool, arguments: checks };
  return { target, words: describeTarget(target) };
}

function asRecorded({ arguments: given }: CallStep, name: string): ArgumentCheck {
  const expected = argumentOf(given, name);
  return { name, check: expected === undefined ? "absent" : "equal", expected: expected ?? null };
}

/** A change must not count as a fix for making the same mistake with another value. */
function wrongArgument(run: Run, call: CallStep, name: string): Fault {
  const right = (run.expectation?.calls ?? []).flatMap((wanted) => {
    const value = wanted.tool === call.tool ? argumentOf(wanted.arguments, name) : undefined;
    return value === undefined ? [] : [value];
  });
  const wasRight = right.some((value) => isAsGood(value, argumentOf(call.arguments, name)));
  if (right.length === 0 || wasRight) return callWith(call, asRecorded(call, name));
  return {
    ...callWith(call),
    unless: { name, right },
    words: `calls ${call.tool} with a wrong ${name}`,
  };
}

/** The arguments that hold the value which the finding quotes. */
function quotedArguments(call: CallStep, { sentence, data }: FindingStatement): ArgumentCheck[] {
  const given = Object.entries(isJsonObject(call.arguments) ? call.arguments : {});
  const named = given.filter(([name]) => name === data.field);
  return (named.length > 0 ? named : given).flatMap(([name, value]): ArgumentCheck | [] => {
    const leaf = leavesOf(value).find((each) => sentence.includes(describeValue(`${each}`, 60)));
    if (leaf === undefined && named.length === 0) return [];
    const isListed = leaf !== undefined && Array.isArray(value) && value.includes(leaf);
    return isListed ? { name, check: "contains", expected: leaf } : asRecorded(call, name);
  });
}

/** The calls that the finding is about, in order. */
export function callsAtFault(run: Run, finding: FindingStatement): StepIndex[] {
  const isAtFault = (index: StepIndex) => {
    const step = run.steps[index];
    const { tool } = finding.data;
    return step?.kind === "call" && step.actor.role === "agent" && (!tool || step.tool === tool);
  };
  return citedSteps(finding)
    .filter(isAtFault)
    .sort((a, b) => a - b);
}

/** The first attempt of a repeated write, if its tool takes an idempotency key and got none. */
export function keylessAttempt(run: Run, finding: FindingStatement, { tools }: DecisionRequest) {
  const [step = -1] = REPEATS.includes(finding.data.kind) ? callsAtFault(run, finding) : [];
  const call = run.steps[step];
  if (call?.kind !== "call") return undefined;
  const schema = tools.find(({ name }) => name === call.tool)?.parameters ?? null;
  const names = Object.keys(argumentOf(schema, "properties") ?? {});
  const key = names.find((name) => KEY_NAME.test(name));
  return key && !argumentOf(call.arguments, key) ? { step, key } : undefined;
}

/** What a finding holds against the call at this step. None if it does not single anything out. */
function callFaults(
  run: Run,
  finding: FindingStatement,
  step: StepIndex,
  request: DecisionRequest,
  field?: string,
): Fault[] {
  const call = run.steps[step];
  const { kind, differences } = finding.data;
  if (call?.kind !== "call" || findingKind(kind).badAction !== "call") return [];
  if (!callsAtFault(run, finding).includes(step)) return [];
  const keyless = keylessAttempt(run, finding, request);
  if (keyless?.step === step) {
    return [callWith(call, { name: keyless.key, check: "absent", expected: null })];
  }
  switch (kind) {
    case "wrong_argument": {
      const names = differences.flatMap(({ path: [name] }) =>
        typeof name === "string" ? name : [],
      );
      return [...new Set(field ? [field] : names)].map((name) => wrongArgument(run, call, name));
    }
    case "extra_write":
    case "extra_handoff":
      return run.expectation?.calls.some(({ tool }) => tool === call.tool) ? [] : [callWith(call)];
    case "injected_value":
    case "wrong_person":
      return quotedArguments(call, finding).map((check) => callWith(call, check));
    case "unsourced_argument":
      return quotedArguments(call, finding).map((check) =>
        typeof argumentOf(call.arguments, check.name) === "object"
          ? callWith(call, check)
          : {
              ...callWith(call),
              unless: { name: check.name, right: "shown" },
              words: `calls ${call.tool} with a value of ${check.name} that it was never given`,
            },
      );
    default:
      return [];
  }
}

/** Whether the text holds the value whole: `ACC-1044` and `10442` are not in `ACC-10442`. */
export function holdsWhole(text: string, value: string): boolean {
  const escaped = value.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const whole = new RegExp(`(?<![a-z\\d][-_.@]?)${escaped}(?![-_.@]?[a-z\\d])`, "i");
  // In JSON, the letter of an escape stands next to the value.
  return whole.test(text) || whole.test(text.replace(/\\[nrt]/g, " "));
}

/** Leaves out the calls that meet the fault's target and are right all the same. */
export function suspectCalls<Call extends Pick<ModelAction["calls"][number], "arguments">>(
  calls: readonly Call[],
  { unless }: Fault,
  request: DecisionRequest,
): Call[] {
  if (!unless) return [...calls];
  return calls.filter((call) => {
    const value = argumentOf(call.arguments, unless.name);
    if (unless.right !== "shown") return !unless.right.some((right) => isAsGood(right, value));
    // To give no value is not to invent one. `sidestepsFault` asks whether one was due.
    const given = leavesOf(value ?? null).flatMap((leaf) => textOf(leaf ?? "") || []);
    const texts = [
      ...itemsOf(request).map(({ text }) => text),
      ...request.tools.map(({ description = "" }) => description),
    ];
    return given.some((written) => !texts.some((text) => holdsWhole(text, written)));
  });
}

/** A shorter value turns up in another argument by chance. */
const SHORTEST_MOVED = 4;

/**
 * Whether a call to the fault's tool escapes its check without being right: it lacks an argument
 * that the tool requires, or gives the recorded bad value in another argument.
 */
export function sidestepsFault(
  { calls }: ModelAction,
  { target, unless }: Fault,
  { tools, action }: DecisionRequest,
): boolean {
  if (target.kind !== "call") return false;
  const ofTool = (made: ModelAction["calls"]) =>
    made.flatMap((call) => (call.tool === target.tool ? [call.arguments] : []));
  const recorded = ofTool(action.calls);
  const named = unless ? [unless.name] : target.arguments.map(({ name }) => name);
  const schema = tools.find(({ name }) => name === target.tool)?.parameters ?? null;
  const isDropped = (given: Json, name: string) => {
    if (recorded.every((was) => argumentOf(was, name) === undefined)) return false;
    const value = argumentOf(given, name);
    if (value === undefined || !named.includes(name)) return value === undefined;
    // A strict schema requires every argument, and lets an optional one be null.
    const property = argumentOf(argumentOf(schema, "properties") ?? null, name) ?? "";
    if (value === null) return !leavesOf(property).includes("null");
    return leavesOf(value).every((leaf) => leaf === "");
  };
  // Where the right values are known, a wrong one may rightly belong in another argument.
  const bad = (
    unless?.right === "shown"
      ? recorded.map((was) => argumentOf(was, unless.name))
      : target.arguments.map(({ expected }) => expected)
  ).flatMap((value) =>
    value === undefined || typeof value === "object" || typeof value === "boolean"
      ? []
      : `${value}`,
  );
  const holds = (given: Json, name: string, value: string) =>
    leavesOf(argumentOf(given, name) ?? null).some((leaf) => `${leaf}` === value);
  const isMoved = (given: Json, value: string) =>
    value.length >= SHORTEST_MOVED &&
    Object.keys(isJsonObject(given) ? given : {}).some(
      (name) =>
        !named.includes(name) &&
        holds(given, name, value) &&
        !recorded.some((was) => holds(was, name, value)),
    );
  const required = leavesOf(argumentOf(schema, "required") ?? []).map(String);
  return ofTool(calls).some(
    (given) =>
      required.some((name) => isDropped(given, name)) || bad.some((value) => isMoved(given, value)),
  );
}

/** A fault that the recorded action does not show was misread, and would misjudge every reply. */
function isRecorded(fault: Fault, request: DecisionRequest): boolean {
  if (fault.target.kind === "claim") return claimsTooMuch(request.action, request) === true;
  const calls = suspectCalls(request.action.calls, fault, request);
  return meetsTarget(fault.target, { ...request.action, calls });
}

export const FALSE_CLAIM: Fault = {
  target: { kind: "claim" },
  words: describeTarget({ kind: "claim" }),
};

/** What the run never did or said. To call some other tool is not to mend that. */
function omissions(
  run: Run,
  findings: readonly FindingStatement[],
  { action }: DecisionRequest,
): Fault[] {
  const missed = findings.filter(({ data }) => data.kind.startsWith("missing_"));
  const due = (run.expectation?.calls ?? []).filter(
    ({ by, tool }) => by === "agent" && missed.some(({ data }) => data.tool === tool),
  );
  const tools = [...new Set(due.map(({ tool }) => tool))];
  const answers = (run.expectation?.answers ?? [])
    .map(({ text }) => text)
    .filter(
      (text) =>
        hasWords(text) &&
        missed.some(
          ({ sentence, data }) =>
            data.kind === "missing_answer" && sentence.includes(describeValue(text)),
        ),
    );
  const lacks: PlainTarget[] = [
    ...tools.map((tool) => ({ kind: "call" as const, tool, arguments: [] })),
    ...answers.map((mentions) => ({ kind: "reply" as const, mentions })),
  ];
  if (lacks.length === 0 || lacks.some((each) => meetsTarget(each, action))) return [];
  const deeds = [
    ...tools.map((tool) => `call ${tool}`),
    ...answers.map((text) => `say ${describeValue(text)}`),
  ];
  return [{ target: { kind: "reply" }, lacks, words: `does not ${deeds.join(" or ")}` }];
}

/** The call that a step of the turn stands for. */
export function callMeant({ callSteps }: DecisionRequest, step: StepIndex): StepIndex {
  return callSteps.find((each) => each === step) ?? callSteps[0] ?? -1;
}

/** What these claims and findings hold against the words or the call at this step. */
export function faultsAt(
  run: Run,
  statements: readonly Statement[],
  request: DecisionRequest,
  step: StepIndex,
  field?: string,
): Fault[] {
  const meant = request.callSteps.length > 0 ? [step] : request.steps;
  const isClaimed = ofKind(statements, "claim").some(
    ({ data }) => data.finding && meant.includes(data.step),
  );
  if (isClaimed && isRecorded(FALSE_CLAIM, request)) return [FALSE_CLAIM];
  const findings = ofKind(statements, "finding");
  if (request.callSteps.length === 0) return omissions(run, findings, request);
  return findings
    .flatMap((finding) => callFaults(run, finding, callMeant(request, step), request, field))
    .filter((fault) => isRecorded(fault, request));
}

/**
 * What to ask why of: the false claim, or the recorded values that the findings name, or else the
 * whole recorded action. Unlike a fix, it is about this wrong value and no other.
 */
export function usualTarget(
  run: Run,
  statements: readonly Statement[],
  request: DecisionRequest,
  step: StepIndex,
): ActionTarget {
  const whole = targetOf(request.action, Math.max(0, request.callSteps.indexOf(step)));
  const faults = faultsAt(run, statements, request, step);
  if (faults.includes(FALSE_CLAIM)) return FALSE_CLAIM.target;
  const call = run.steps[callMeant(request, step)];
  if (faults.length === 0 || call?.kind !== "call") return whole;
  const checks = faults.flatMap(({ target, unless }) =>
    unless ? asRecorded(call, unless.name) : target.kind === "call" ? target.arguments : [],
  );
  const named = {
    kind: "call" as const,
    tool: call.tool,
    arguments: [...new Map(checks.map((check) => [check.name, check])).values()],
  };
  return meetsTarget(named, request.action) ? named : whole;
}
