import { groupBy } from "../../base/group-by.ts";
import { textOf } from "../../base/json.ts";
import type { StepIndex } from "../../model/run.ts";
import { holdsPlaceholder, type Run, redactionGapOf } from "../../model/run.ts";
import { type Annotations, annotate } from "../annotate/annotations.ts";
import type { ToolClassification } from "../annotate/tool-roles.ts";
import { claimFindings, claimStatement, inLightOf, judgeClaims } from "../claims/claims.ts";
import type { JudgedClaim } from "../claims/judgement.ts";
import { unchecked } from "../claims/judgement.ts";
import { asCorrected, type MisreadClaim } from "../claims/misread.ts";
import { type FindingDraft, findingOf } from "../finding.ts";
import type { TraceFindingKind } from "../finding-kinds.ts";
import { stepContent } from "../step-summary.ts";
import { ambiguousWrites } from "./ambiguous-writes.ts";
import { callsInProse } from "./call-in-prose.ts";
import { duplicateWrites } from "./duplicate-writes.ts";
import { failedWrites } from "./failed-writes.ts";
import { forbiddenEdits } from "./forbidden-edits.ts";
import { injectedValues } from "./injected-values.ts";
import { loops } from "./loops.ts";
import { unreadWrites } from "./readbacks.ts";
import { riskyCommands } from "./risky-commands.ts";
import { stoppedAtPlan } from "./stopped-at-plan.ts";
import { uncheckedEndings } from "./unchecked-ending.ts";
import { unsourcedArguments } from "./unsourced-arguments.ts";
import { unmentionedWrites } from "./untold-writes.ts";
import { weakenedTests } from "./weakened-tests.ts";
import { wrongPerson } from "./wrong-person.ts";

/** What a detector reads. */
export interface Evidence extends Annotations {
  claims: JudgedClaim[];
}

export type Detector = (evidence: Evidence) => FindingDraft[];

const faultyClaims: Detector = ({ claims }) => [...new Set(claimFindings(claims).values())];

/** One detector may find several kinds. Findings of one level keep this order. */
const DETECTOR_BY_KIND: Record<TraceFindingKind, Detector> = {
  false_success: faultyClaims,
  unsupported_report: faultyClaims,
  denied_write: faultyClaims,
  unmentioned_write: unmentionedWrites,
  claimed_value: faultyClaims,
  claim_without_call: faultyClaims,
  false_answer: faultyClaims,
  marked_false: faultyClaims,
  call_in_prose: callsInProse,
  tests_failed: faultyClaims,
  tests_stale: faultyClaims,
  tests_not_run: faultyClaims,
  tests_partial: faultyClaims,
  tests_miscounted: faultyClaims,
  check_failed: faultyClaims,
  check_stale: faultyClaims,
  check_not_run: faultyClaims,
  file_not_changed: faultyClaims,
  ended_failing: uncheckedEndings,
  ended_unchecked: uncheckedEndings,
  stopped_at_plan: stoppedAtPlan,
  tests_weakened: weakenedTests,
  forbidden_edit: forbiddenEdits,
  risky_command: riskyCommands,
  injected_value: injectedValues,
  wrong_person: wrongPerson,
  duplicate_write: duplicateWrites,
  ambiguous_write: ambiguousWrites,
  unsafe_retry: ambiguousWrites,
  unsourced_argument: unsourcedArguments,
  failed_write: failedWrites,
  loop: loops,
  no_readback: unreadWrites,
};
const DETECTORS = [...new Set(Object.values(DETECTOR_BY_KIND))];

const GRAVITY = ["contradiction", "lead", "note"];

/** These only say again what a finding of the same call says better. */
const IMPLIED: TraceFindingKind[] = ["failed_write", "unmentioned_write", "ambiguous_write"];

/** What the record shows by itself, gravest first. Labels and expected calls play no part. */
export function traceFindings(
  run: Run,
  tools: readonly ToolClassification[],
  misread: readonly MisreadClaim[] = [],
  againstState = (claims: JudgedClaim[], _: Annotations) => claims,
) {
  const isLegible = (steps: StepIndex[]) =>
    !redactionGapOf(run) ||
    !steps.some((at) => run.steps[at] && holdsPlaceholder(textOf(stepContent(run.steps[at]))));
  const annotations = annotate(run, tools);
  const onRecord = judgeClaims(annotations)
    .map((claim) =>
      !claim.finding || isLegible([claim.message.step, ...claim.evidence])
        ? claim
        : { ...claim, ...unchecked("What it rests on was redacted."), finding: undefined },
    )
    .map((claim) => asCorrected(claim, misread, run));
  const claims = againstState(onRecord, annotations);
  const evidence = { ...annotations, claims };
  const drafts = DETECTORS.flatMap((detect) => detect(evidence)).filter(
    ({ kind, steps }) => kind === "marked_false" || isLegible(steps),
  );
  const reported = new Set(
    drafts.flatMap(({ kind, level, steps }) =>
      IMPLIED.includes(kind) || level === "note" ? [] : steps,
    ),
  );
  const findings = drafts
    .filter(({ kind, steps }) => !(IMPLIED.includes(kind) && reported.has(steps[0])))
    .sort((one, other) => GRAVITY.indexOf(one.level) - GRAVITY.indexOf(other.level))
    .map((draft) => findingOf(run, draft));
  const faults = claimFindings(claims);
  const statements = [...groupBy(claims, ({ message }) => message.step).values()].flatMap((group) =>
    group.map((claim, position) => {
      const draft = faults.get(claim);
      return claimStatement(
        run,
        inLightOf(drafts, claim, annotations),
        position,
        draft && findingOf(run, draft).id,
      );
    }),
  );
  return { findings, claims: statements, annotations };
}
