import type { ReactNode } from "react";
import { byGravity } from "../../../core/audit/runs/overview.ts";
import type { RunRecord } from "../../../core/audit/runs/run-record.ts";
import { groupBy } from "../../../core/base/group-by.ts";
import type { ClaimStatement, Statement } from "../../../core/model/result.ts";
import { citedSteps, isUnfed, ofKind, RUN_STATUSES } from "../../../core/model/result.ts";
import type { StepIndex } from "../../../core/model/run.ts";
import type { Selection } from "../../../core/model/selection.ts";

/** What every part of the run view is given. */
export interface RunFocus {
  record: RunRecord;
  selection?: Selection;
  onSelect(selection: Selection | undefined): void;
  /** Leads from a finding or a claim to its cause. A report has none. */
  askWhy?(result: Statement): ReactNode;
}

export function selectedStep(selection: Selection | undefined): StepIndex | undefined {
  return selection && "step" in selection ? selection.step : undefined;
}

export function selectedResult({ record, selection }: Omit<RunFocus, "onSelect">) {
  if (!selection || !("result" in selection)) return undefined;
  return record.results.find(({ id }) => id === selection.result);
}

/** The claim that is selected, or that stands for the selected finding. */
export function selectedClaim(focus: Omit<RunFocus, "onSelect">) {
  const result = selectedResult(focus);
  if (result?.kind !== "finding") return result?.kind === "claim" ? result : undefined;
  return claimFor(focus.record, result.id);
}

/** A long run has thousands of faults, and each would take a pass over all the results. */
const claimsByFinding = new WeakMap<RunRecord, Map<string | undefined, ClaimStatement[]>>();

/** The claims that one fault makes wrong. */
export function claimsBehind(record: RunRecord, finding: string): readonly ClaimStatement[] {
  const groups =
    claimsByFinding.get(record) ??
    groupBy(ofKind(record.results, "claim"), ({ data }) => data.finding);
  claimsByFinding.set(record, groups);
  return groups.get(finding) ?? [];
}

/** The worst of those, and then the fullest. */
export function claimFor(record: RunRecord, finding: string): ClaimStatement | undefined {
  return claimsBehind(record, finding).toSorted(
    (a, b) =>
      RUN_STATUSES.indexOf(a.data.status) - RUN_STATUSES.indexOf(b.data.status) ||
      b.data.quote.length - a.data.quote.length,
  )[0];
}

/** What can be done about a claim's finding can be done from the claim. */
export function findingSelection(record: RunRecord, selection: Selection): Selection {
  const finding = selectedClaim({ record, selection })?.data.finding;
  return finding ? { result: finding } : selection;
}

/** Those that no claim stands for. */
export function unclaimedFindings(record: RunRecord) {
  const claimed = new Set(ofKind(record.results, "claim").map(({ data }) => data.finding));
  return findingsByGravity(record).filter(({ id }) => !claimed.has(id));
}

export function stepsBehindSelection(focus: RunFocus): Set<StepIndex> {
  const result = selectedResult(focus);
  return new Set(result && citedSteps(result));
}

/** Calls and outcome, where something feeds them. */
export function fedHalves({ results }: RunRecord) {
  const halves = [...ofKind(results, "conduct"), ...ofKind(results, "outcome")];
  return halves.filter((half) => !isUnfed(half, results));
}

export function findingsByGravity({ results }: RunRecord) {
  return ofKind(results, "finding").sort((a, b) => byGravity(a.data, b.data));
}

/** For a `ValueView` of this step's content. */
export function pointingAt(step: StepIndex, { selection, onSelect }: RunFocus) {
  const here = selection && "step" in selection && selection.step === step;
  return {
    at: here ? selection.field : undefined,
    onPoint: (field: string) => onSelect({ step, field }),
  };
}
