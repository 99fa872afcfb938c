// Which decisions a fix is tried on.

import { findingKind } from "../../audit/finding-kinds.ts";
import { patternKeys, patternName, patternOfKey } from "../../audit/runs/patterns.ts";
import { passed, type RunRow } from "../../audit/runs/run-row.ts";
import { groupBy } from "../../base/group-by.ts";
import { InputError, problemOf } from "../../base/input-error.ts";
import { citedSteps, ofKind, type Statement } from "../../model/result.ts";
import type { Run, StepIndex } from "../../model/run.ts";
import type { DecisionOptions } from "../why/decision.ts";
import { decisionRequest } from "../why/decision-request.ts";
import {
  callMeant,
  callsAtFault,
  FALSE_CLAIM,
  type Fault,
  faultsAt,
  keylessAttempt,
} from "../why/faults.ts";
import { type ActionTarget, describeTarget, targetOf } from "../why/target.ts";
import { modelTurns } from "../why/turns.ts";
import { decisionName, FIX_DEFAULTS, type FixCase, type FixCases, type LeftOut } from "./fix.ts";

export type FixScope<Row> =
  { row: Row; step: StepIndex; target?: ActionTarget } | { pattern: string };

export interface CaseOptions extends DecisionOptions {
  /** The most failing runs, and the most passing ones. */
  runs?: number;
  controls?: number;
}

interface AuditedRun {
  run: Run;
  statements: readonly Statement[];
  roles?: DecisionOptions["roles"];
}

/** So that a long list of runs that cannot be resent is not read to its end. */
const MOST_LEFT_OUT = 20;

function findingIds({ findings }: RunRow, pattern: string): string[] {
  return findings
    .filter((finding) => patternKeys(finding).some(([key]) => key === pattern))
    .map(({ id }) => id);
}

/** One trial of every task comes before a second of any. */
function acrossTasks<Row extends RunRow>(rows: Row[]): Row[] {
  return Array.from(groupBy(rows, (row) => row.task?.key ?? row.key).values())
    .flatMap((trials) => trials.map((row, round) => ({ row, round })))
    .sort((a, b) => a.round - b.round)
    .map(({ row }) => row);
}

function caseAt(
  row: RunRow,
  { run, roles }: AuditedRun,
  step: StepIndex,
  options: DecisionOptions,
): FixCase {
  const request = decisionRequest(run, step, { ...options, roles });
  const target = targetOf(request.action, Math.max(0, request.callSteps.indexOf(step)));
  const at = run.steps[step]?.at ?? run.at;
  const [due, bad] = [run.expectation?.calls, describeTarget(target)];
  return { run: row.key, group: "failing", at, step, request, target, due, bad };
}

function withFaults(one: FixCase, named: readonly Fault[]): FixCase {
  const faults = [...new Map(named.map((fault) => [fault.words, fault])).values()];
  const bad = faults.map(({ words }) => words).join(", or ");
  return faults[0] ? { ...one, faults, target: faults[0].target, bad } : one;
}

/** The case, with what these claims and findings hold against it as the bad action. */
function judgedBy(
  one: FixCase,
  run: Run,
  statements: readonly Statement[],
  field?: string,
): FixCase {
  const { request, step: asked = request.step } = one;
  const step = callMeant(request, asked);
  const notes = ofKind(statements, "finding").flatMap((finding) => {
    const first = keylessAttempt(run, finding, request);
    if (!first || first.step === step || !callsAtFault(run, finding).includes(step)) return [];
    return `A retry is bad whatever its ${first.key}, if the first attempt had none. A fix that adds the key shows at the first attempt: step ${first.step + 1} of ${request.runId}.`;
  });
  return withFaults(
    { ...one, request: { ...request, caveats: request.caveats.concat(notes) } },
    faultsAt(run, statements, request, asked, field),
  );
}

function patternCases(row: RunRow, audited: AuditedRun, pattern: string, options: DecisionOptions) {
  const { run, statements } = audited;
  const { kind, field } = patternOfKey(pattern);
  const [id] = findingIds(row, pattern);
  const finding = ofKind(statements, "finding").find((each) => each.id === id);
  const isSaid = (index: StepIndex) =>
    run.steps[index]?.kind === "message" && run.steps[index].actor.role === "agent";
  const claims = ofKind(statements, "claim").filter(({ data }) => data.finding === id);
  const said =
    claims.length > 0
      ? claims.map(({ data }) => data.step)
      : finding && citedSteps(finding).filter(isSaid);
  const steps =
    findingKind(kind).badAction === "reply" ? said : finding && callsAtFault(run, finding);
  if (!finding || !steps?.length) {
    throw new InputError({
      problem: "Its finding cites no action of the model.",
      remedy: "Choose a step of this run instead.",
    });
  }
  // Of a repeated call the repeat is the mistake, and so is a first attempt that had no key.
  const last = caseAt(row, audited, Math.max(...steps), options);
  const first = keylessAttempt(run, finding, last.request)?.step;
  const isApart = first !== undefined && !last.request.steps.includes(first);
  return [...(isApart ? [caseAt(row, audited, first, options)] : []), last].map((one) =>
    judgedBy(one, run, [finding, ...claims], field),
  );
}

const isOfClaim = ({ target }: FixCase) => target.kind === "claim";

/**
 * Where the run rightly calls one of the tools in question, or else its turn at the same depth. For
 * a false claim it is where the run tells of that call, since a blunt fix denies real successes.
 */
function controlCase(
  row: RunRow,
  audited: AuditedRun,
  like: FixCase[],
  options: DecisionOptions,
): FixCase {
  const { run } = audited;
  const tools = toolsIn(like);
  const refused = new Set(
    run.steps.map((step) =>
      step.kind === "response" && step.status !== "ok" ? step.call : undefined,
    ),
  );
  const call = run.steps.findIndex(
    (step, index) =>
      step.kind === "call" &&
      step.actor.role === "agent" &&
      tools.includes(step.tool) &&
      !refused.has(index),
  );
  const told = modelTurns(run).find(({ step, callSteps }) => step > call && callSteps.length === 0);
  if (told && call >= 0 && like.some(isOfClaim)) {
    return {
      ...withFaults(caseAt(row, audited, told.step, options), [FALSE_CLAIM]),
      group: "control",
    };
  }
  const depth = like[0]?.request.step ?? 0;
  const [nearest] = modelTurns(run).sort(
    (a, b) => Math.abs(a.step - depth) - Math.abs(b.step - depth),
  );
  const one = caseAt(row, audited, call >= 0 ? call : (nearest?.step ?? 0), options);
  return { ...one, group: "control", bad: `no longer ${one.bad}` };
}

function toolsIn(cases: FixCase[]): string[] {
  return cases.flatMap((one) => {
    const { request, target, faults } = one;
    if (isOfClaim(one))
      return request.messages.findLast(({ answers }) => answers)?.answers?.tool ?? [];
    return (faults?.[0]?.lacks ?? [target]).flatMap((each) =>
      each.kind === "call" ? each.tool : [],
    );
  });
}

/** Passing runs that call the same tool come first, since a blunt fix breaks those. */
function matching<Row extends RunRow>(rows: readonly Row[], failing: Row[], cases: FixCase[]) {
  const tools = toolsIn(cases);
  // Most traces carry no score. A run whose claims hold is then control enough for a claim.
  const isSound = (row: Row) =>
    passed(row) ?? (cases.some(isOfClaim) && row.status === "supported");
  const likeness = (row: Row) => {
    const callsIt = row.tools?.some((tool) => tools.includes(tool));
    const sameTask = failing.some(({ task }) => task && task.key === row.task?.key);
    if (!callsIt && !sameTask) return 0;
    const sameModel = failing.some(({ model }) => model === row.model);
    return (callsIt ? 4 : 0) + (sameTask ? 2 : 0) + (sameModel ? 1 : 0);
  };
  return acrossTasks(rows.filter((row) => isSound(row) && !row.cutOff && !failing.includes(row)))
    .map((row) => ({ row, score: likeness(row) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ row }) => row);
}

async function firstUsable<Row extends RunRow>(
  rows: Row[],
  most: number,
  caseOf: (row: Row) => Promise<FixCase[]>,
) {
  const [cases, leftOut]: [FixCase[][], LeftOut[]] = [[], []];
  for (const row of rows) {
    if (cases.length >= most || leftOut.length >= MOST_LEFT_OUT) break;
    try {
      cases.push(await caseOf(row));
    } catch (error) {
      leftOut.push({ runId: row.id, reason: problemOf(error).problem });
    }
  }
  return { cases: cases.flat(), leftOut };
}

const POOLED =
  "The tool definitions are inferred from the calls in the runs tried, so this is a reconstruction. They have no descriptions, and a tool that none of them called is not offered.";

/** One run shows only the tools that it called, so those inferred from the others are added. */
function withPooledTools(cases: FixCase[]): FixCase[] {
  const isInferred = ({ request }: FixCase) => /inferred|missing/.test(request.toolsOrigin);
  const known = cases.filter(isInferred).flatMap(({ request }) => request.tools);
  return cases.map((one) => {
    if (!isInferred(one)) return one;
    const byName = groupBy([...one.request.tools, ...known], ({ name }) => name);
    const tools = Array.from(byName.values()).flatMap((alike) => alike.slice(0, 1));
    const own = one.request.caveats.filter((caveat) => !caveat.includes("inferred"));
    return { ...one, request: { ...one.request, tools, caveats: [...own, POOLED] } };
  });
}

async function failingCases<Row extends RunRow>(
  rows: readonly Row[],
  scope: FixScope<Row>,
  open: (row: Row) => Promise<AuditedRun>,
  options: CaseOptions,
): Promise<FixCases> {
  if ("row" in scope) {
    const audited = await open(scope.row);
    const one = caseAt(scope.row, audited, scope.step, options);
    const { target } = scope;
    const cases = [
      target
        ? withFaults(one, [{ target, words: describeTarget(target) }])
        : judgedBy(one, audited.run, audited.statements),
    ];
    return { subject: decisionName(one.request), cases, available: 1, leftOut: [] };
  }
  const { pattern } = scope;
  const subject = patternName(patternOfKey(pattern));
  if (findingKind(patternOfKey(pattern).kind).badAction === "none") {
    throw new InputError({
      problem: `“${subject}” does not point to one action of the model.`,
      remedy: "Choose the step at which one of its runs went wrong, and try the fix there.",
    });
  }
  const failing = rows.filter(
    (row) => !row.cutOff && !passed(row) && findingIds(row, pattern).length > 0,
  );
  const found = await firstUsable(
    acrossTasks(failing),
    options.runs ?? FIX_DEFAULTS.runs,
    async (row) => patternCases(row, await open(row), pattern, options),
  );
  if (found.cases.length > 0) return { subject, available: failing.length, ...found };
  const [first] = found.leftOut;
  throw new InputError({
    problem: first
      ? `No run with “${subject}” can be resent. In ${first.runId}: ${first.reason}`
      : `No failing run shows “${subject}”.`,
    remedy: "Choose another pattern, or one step of a run.",
  });
}

/** The failing decisions in scope, and their controls. Rejects with `InputError`. */
export async function gatherCases<Row extends RunRow>(
  rows: readonly Row[],
  scope: FixScope<Row>,
  open: (row: Row) => Promise<AuditedRun>,
  options: CaseOptions = {},
): Promise<FixCases> {
  const failing = await failingCases(rows, scope, open, options);
  const chosen = rows.filter(({ key }) => failing.cases.some(({ run }) => run === key));
  const free = rows.filter((row) => "row" in scope || findingIds(row, scope.pattern).length === 0);
  const controls = await firstUsable(
    matching(free, chosen, failing.cases),
    options.controls ?? FIX_DEFAULTS.controls,
    async (row) => [controlCase(row, await open(row), failing.cases, options)],
  );
  return {
    ...failing,
    cases: withPooledTools([...failing.cases, ...controls.cases]),
    leftOut: [...failing.leftOut, ...controls.leftOut],
  };
}
