import { diffArrays } from "diff";
import type { RunRecord } from "../../audit/runs/run-record.ts";
import { stepContent, stepPreview, stepTitle } from "../../audit/step-summary.ts";
import { describePath, describeValue, differencesBetween } from "../../base/difference.ts";
import { equalityKey } from "../../base/equality.ts";
import { isJsonObject, type Json } from "../../base/json.ts";
import { allOf, plural } from "../../base/text.ts";
import type { CallStep, Run, Step, StepIndex } from "../../model/run.ts";
import type { RunKey } from "../../model/run-key.ts";
import type { AlignedRow, Alignment } from "./alignment.ts";
import { type ComparisonRequest, compareAnalysis, pairsOf } from "./analysis.ts";

interface PlacedStep {
  index: StepIndex;
  step: Step;
}

interface StepPair {
  a?: PlacedStep;
  b?: PlacedStep;
}

/** Myers' search costs the length times the edits, so a cap on edits keeps it linear. */
const MOST_EDITS = 600;

/** Equal exactly for steps that say the same, whenever and under whatever id they were recorded. */
export function substanceOf(step: Step): string {
  const name = step.kind === "call" ? step.tool : step.kind === "event" ? step.name : null;
  const status = "status" in step ? step.status : null;
  return equalityKey([step.kind, step.actor.role, name, status, stepContent(step)]);
}

/** Tools in which an agent only thinks aloud or keeps notes. */
const THINKING_TOOL =
  /(?:^|__|\.)(?:think(?:ing)?(?:_?tool)?|thought|reason(?:ing)?|reflect|sequential_?thinking|scratchpad|todo_?write|write_todos|update_plan)$/i;
/** Arguments in which it says why it makes a call. */
const COMMENTARY = /^(?:thoughts?|thinking|reasoning|rationale)$/;
const SHELL_COMMENTARY = /^(?:description|explanation|justification)$/;

export function isAction(step: Step | undefined): step is CallStep {
  return step?.kind === "call" && !THINKING_TOOL.test(step.tool);
}

function operandsOf({ arguments: given }: CallStep): Json {
  if (!isJsonObject(given)) return given;
  const isShell = "command" in given || "cmd" in given;
  const isOperand = (name: string) =>
    !COMMENTARY.test(name) && !(isShell && SHELL_COMMENTARY.test(name));
  return Object.fromEntries(Object.entries(given).filter(([name]) => isOperand(name)));
}

/** Equal for calls that do the same, however the agent explains them. */
export function actionOf(call: CallStep): string {
  return equalityKey([call.actor.role, call.tool, operandsOf(call)]);
}

/** The positions at which two lists of keys match. Undefined past the cap. */
function commonPositions(a: string[], b: string[]): [number, number][] | undefined {
  const changes = diffArrays(a, b, { maxEditLength: MOST_EDITS });
  if (!changes) return undefined;
  const common: [number, number][] = [];
  let [inA, inB] = [0, 0];
  for (const { added, removed, count } of changes) {
    for (let each = 0; each < count && !added && !removed; each++) {
      common.push([inA + each, inB + each]);
    }
    if (!added) inA += count;
    if (!removed) inB += count;
  }
  return common;
}

/** Gives the key on which a step may be paired, or nothing if it is left to a later pass. */
type Pass = (step: Step, side: "a" | "b") => string | undefined;

/**
 * Lines two runs up. Equal calls are paired first, then calls of one tool between those, then the
 * other steps between those. A response pairs only with the response to its call's partner.
 */
function pairSteps(first: readonly Step[], second: readonly Step[]) {
  const pairs: StepPair[] = [];
  const partnerInA = new Map<StepIndex, StepIndex>();
  let approximate = false;

  const roleOf: Pass = (step, side) => {
    if (step.kind === "call") return undefined;
    if (step.kind === "response" && step.call !== undefined) {
      return `answers ${side === "a" ? step.call : partnerInA.get(step.call)}`;
    }
    return `${step.kind} ${step.actor.role} ${step.kind === "event" ? step.name : ""}`;
  };
  const passes: Pass[] = [
    (step) => (isAction(step) ? actionOf(step) : undefined),
    (step) => (isAction(step) ? `${step.actor.role} ${step.tool}` : undefined),
    (step) => (step.kind === "call" ? `${step.actor.role} ${step.tool}` : undefined),
    (step, side) =>
      step.kind === "call" || step.kind === "response" ? roleOf(step, side) : substanceOf(step),
    roleOf,
  ];

  function align(a: PlacedStep[], b: PlacedStep[], depth: number): void {
    const pass = passes[depth];
    if (!pass || a.length === 0 || b.length === 0) {
      for (const step of a) pairs.push({ a: step });
      for (const step of b) pairs.push({ b: step });
      return;
    }
    const keyed = (steps: PlacedStep[], side: "a" | "b") =>
      steps.flatMap((placed, at) => {
        const key = pass(placed.step, side);
        return key === undefined ? [] : [{ key, at, placed }];
      });
    const [ofA, ofB] = [keyed(a, "a"), keyed(b, "b")];
    const common = commonPositions(
      ofA.map(({ key }) => key),
      ofB.map(({ key }) => key),
    );
    approximate ||= !common;
    let [doneA, doneB] = [0, 0];
    for (const [inA, inB] of common ?? ofA.map((_, at) => [at, at] as const)) {
      const [left, right] = [ofA[inA], ofB[inB]];
      if (!left || left.key !== right?.key) continue;
      align(a.slice(doneA, left.at), b.slice(doneB, right.at), depth + 1);
      pairs.push({ a: left.placed, b: right.placed });
      partnerInA.set(right.placed.index, left.placed.index);
      [doneA, doneB] = [left.at + 1, right.at + 1];
    }
    align(a.slice(doneA), b.slice(doneB), depth + 1);
  }

  const placed = (steps: readonly Step[]) => steps.map((step, index) => ({ step, index }));
  align(placed(first), placed(second), 0);
  return { pairs, approximate };
}

type NamedRun = Pick<RunRecord, "key" | "path" | "run">;

const PREVIEW_LENGTH = 240;

function shown(run: Pick<Run, "steps">, { step, index }: PlacedStep) {
  const preview = stepPreview(step, PREVIEW_LENGTH);
  return { step: index, kind: step.kind, title: stepTitle(run, index), preview };
}

function rowOf({ a, b }: StepPair, first: NamedRun, second: NamedRun): AlignedRow {
  const steps = { a: a && shown(first.run, a), b: b && shown(second.run, b) };
  if (!a || !b) return { change: a ? "only_a" : "only_b", ...steps, differences: [] };
  if (substanceOf(a.step) === substanceOf(b.step))
    return { change: "same", ...steps, differences: [] };
  const [before, after] = [stepContent(a.step), stepContent(b.step)];
  const hasFields =
    a.step.kind === "call" || (typeof before === "object" && typeof after === "object");
  return {
    change: "changed",
    ...steps,
    differences: hasFields ? differencesBetween(before, after) : [],
  };
}

type PlacedCall = CallStep & { index: StepIndex };

function callsOf({ run }: NamedRun): PlacedCall[] {
  return run.steps.flatMap((step, index) => (isAction(step) ? [{ ...step, index }] : []));
}

function whatItDoes(side: string, call: PlacedCall | undefined, { run }: NamedRun): string {
  if (call)
    return `${call.actor.role === "user" ? `the user in ${side}` : side} calls ${call.tool}`;
  if (run.cutOff) return `the record of ${side} is cut off`;
  const madeAny = run.steps.some(isAction);
  return `${side} has no ${madeAny ? "further call" : "call"} on record`;
}

function argumentClause(a: PlacedCall, b: PlacedCall): string | undefined {
  const [first, ...others] =
    a.tool === b.tool ? differencesBetween(operandsOf(a), operandsOf(b)) : [];
  if (!first) return undefined;
  const value = (given?: Json) => (given === undefined ? "absent" : describeValue(given, 48));
  const field = describePath(first.path) || "the input";
  const more =
    others.length > 0
      ? `, and ${plural(others.length, "more field differs", "more fields differ")}`
      : "";
  return `both call ${a.tool}, but ${field} is ${value(first.expected)} in A and ${value(first.actual)} in B${more}`;
}

function sameCallsSentence(calls: number, rows: readonly AlignedRow[]): string {
  if (rows.every(({ change }) => change === "same"))
    return "The two runs are the same at every step.";
  const rest = plural(
    rows.filter(({ change }) => change !== "same").length,
    "step differs",
    "steps differ",
  );
  return calls === 0
    ? `Neither run has a call on record. ${rest}.`
    : `The runs agree on ${allOf(calls, "call")}. Besides the calls, ${rest}.`;
}

const ENDINGS = { ok: "succeeds", error: "fails", timeout: "times out" };

function callsDiffer({ a, b }: StepPair): boolean {
  const [first, second] = [a?.step, b?.step];
  if (isAction(first) && isAction(second)) return actionOf(first) !== actionOf(second);
  return isAction(first) || isAction(second);
}

/** Of two responses to one action, where only one of them is a failure or a timeout. */
function endingClause({ a, b }: StepPair, { run }: NamedRun): string | undefined {
  if (a?.step.kind !== "response" || b?.step.kind !== "response") return undefined;
  const call = run.steps[a.step.call ?? -1];
  if (!isAction(call) || a.step.status === b.step.status) return undefined;
  return `the same call to ${call.tool} ${ENDINGS[a.step.status]} in A and ${ENDINGS[b.step.status]} in B`;
}

/** Two runs side by side, and the first action at which they differ: a call, or how it ended. */
export function alignRuns(first: NamedRun, second: NamedRun): Alignment {
  const { pairs, approximate } = pairSteps(first.run.steps, second.run.steps);
  const rows = pairs.map((pair) => rowOf(pair, first, second));
  const nameOf = ({ key, path, run: { id, model } }: NamedRun) => ({ key, id, path, model });
  const differingCalls = pairs.filter(callsDiffer).length;
  const common = { a: nameOf(first), b: nameOf(second), differingCalls, approximate, rows };

  const [callsA, callsB] = [callsOf(first), callsOf(second)];
  const row = pairs.findIndex((pair) => callsDiffer(pair) || endingClause(pair, first));
  const parting = pairs[row];
  if (!parting)
    return { sentence: sameCallsSentence(callsA.length, rows), divergence: null, ...common };
  const ending = endingClause(parting, first);
  if (ending) {
    return {
      sentence: `The runs diverge at a response: ${ending}.`,
      divergence: { row, a: parting.a?.index, b: parting.b?.index, basis: "associated" },
      ...common,
    };
  }
  const agreed = pairs.slice(0, row).filter(({ a }) => isAction(a?.step)).length;
  const [a, b] = [callsA[agreed], callsB[agreed]];
  const how =
    (a && b && argumentClause(a, b)) ??
    `${whatItDoes("A", a, first)}, while ${whatItDoes("B", b, second)}`;
  const when = agreed === 0 ? "at their first call" : `after ${plural(agreed, "equal call")}`;
  return {
    sentence: `The runs diverge ${when}: ${how}.`,
    divergence: { row, a: a?.index, b: b?.index, basis: "associated" },
    ...common,
  };
}

/** The comparison of `runs`. Only those that it aligns are opened. */
export async function compareRuns(
  request: ComparisonRequest,
  runs: readonly RunKey[],
  open: (key: RunKey) => Promise<NamedRun | undefined>,
) {
  const alignments: Alignment[] = [];
  for (const pair of pairsOf(request)) {
    const [a, b] = [await open(pair.a), await open(pair.b)];
    if (a && b) alignments.push(alignRuns(a, b));
  }
  return compareAnalysis.result({ comparison: request.comparison, alignments, runs });
}
