import type { MisreadClaim } from "../../core/audit/claims/misread.ts";
import type { RunRecord } from "../../core/audit/runs/run-record.ts";
import type { RowFinding } from "../../core/audit/runs/run-row.ts";
import { type Dismissal, misreading } from "../../core/investigation/dismissals.ts";
import type { RunKey } from "../../core/model/run-key.ts";
import { viewWorker } from "../../workers/pools.ts";
import { reportProblems, showToast, unexpectedProblem } from "./activity.ts";
import { removeWithUndo } from "./editing.ts";
import { refreshListings } from "./listing-runs.ts";
import { removeRecords, saveRecords } from "./persistence.ts";
import { storedRuns } from "./selectors.ts";
import { currentSettings } from "./settings.ts";
import { newId } from "./workspace.ts";

function dismiss(dismissal: Dismissal): void {
  const records = { dismissals: [dismissal] };
  void saveRecords(records);
  showToast({ message: "Dismissed.", undo: () => void removeRecords(records) });
}

export function dismissKind(
  kind: Pick<RowFinding, "kind" | "tool" | "rule">,
  reason: string,
): void {
  dismiss({ id: newId(), ...kind, reason });
}

export async function dismissFinding(
  { key, run, path }: RunRecord,
  finding: string,
  reason: string,
) {
  const [stored] = storedRuns([key]);
  try {
    const concern =
      stored &&
      (await viewWorker.run(async (worker) => worker.concern(stored, currentSettings(), finding)));
    if (concern) dismiss({ id: newId(), run: key, runId: run.id, finding, concern, reason });
  } catch (error) {
    reportProblems([unexpectedProblem(error, path)]);
  }
}

export function restore(dismissal: Dismissal): void {
  removeWithUndo("Restored.", { dismissals: [dismissal] });
  if ("misread" in dismissal) void refreshListings();
}

export function marksOn(run: RunKey, { step, quote }: Pick<MisreadClaim, "step" | "quote">) {
  return (each: Dismissal) =>
    "misread" in each &&
    each.run === run &&
    each.misread.step === step &&
    each.misread.quote === quote;
}

/** Unlike a dismissed finding, a corrected claim changes the verdict, so its source is checked again. */
export function correctClaim({ key, run }: RunRecord, claim: Omit<MisreadClaim, "run">): void {
  const records = { dismissals: [misreading(newId(), key, run.id, claim)] };
  void saveRecords(records);
  void refreshListings();
  const undo = () => {
    void removeRecords(records);
    void refreshListings();
  };
  showToast({ message: `Marked as ${claim.falseBy ? "false" : "misread"}.`, undo });
}
