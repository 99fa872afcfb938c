import type { MisreadClaim } from "../audit/claims/misread.ts";
import type { RowFinding, RunRow } from "../audit/runs/run-row.ts";
import type { RunKey } from "../model/run-key.ts";
import { accepting, type Baseline, EMPTY_BASELINE } from "./gate/baseline.ts";
import type { Fingerprinted } from "./gate/concerns.ts";

/** The user's word that a finding, or every one of a kind, needs no more attention, or that a claim was misread or is false. */
export type Dismissal = { id: string; reason: string } & (
  | { run: RunKey; runId: string; finding: string; concern: Fingerprinted }
  | { run: RunKey; runId: string; misread: Omit<MisreadClaim, "run"> }
  | { kind: string; tool?: string; rule?: string }
);

export function misreading(
  id: string,
  run: RunKey,
  runId: string,
  { step, quote, falseBy }: Omit<MisreadClaim, "run">,
): Dismissal {
  const misread = { step, quote, ...(falseBy && { falseBy }) };
  return { id, reason: falseBy ? "Marked as false" : "Misread", run, runId, misread };
}

type Dismissible = Pick<RowFinding, "id" | "kind" | "tool" | "rule">;

/** Finds the dismissal, if any, that covers a finding of a run. */
export function dismissalFinder(dismissals: readonly Dismissal[]) {
  const singles = new Map(
    dismissals.flatMap((each) =>
      "finding" in each ? [[`${each.run} ${each.finding}`, each]] : [],
    ),
  );
  const kinds = dismissals.filter((each) => "kind" in each);
  return (run: RunKey, { id, kind, tool, rule }: Dismissible): Dismissal | undefined =>
    singles.get(`${run} ${id}`) ??
    kinds.find(
      (each) => each.kind === kind && (each.tool ?? tool) === tool && (each.rule ?? rule) === rule,
    );
}

/** Only findings go: conduct, outcome and the verdict stay as the evidence has them. */
export function withoutDismissed<Row extends RunRow>(
  rows: Row[],
  dismissals: readonly Dismissal[],
): Row[] {
  if (dismissals.length === 0) return rows;
  const find = dismissalFinder(dismissals);
  return rows.map((row) => {
    const findings = row.findings.filter((finding) => !find(row.key, finding));
    return findings.length === row.findings.length ? row : { ...row, findings };
  });
}

/** The file that makes `inquest audit --baseline` accept the same findings. */
export function baselineOf(dismissals: readonly Dismissal[]): Baseline {
  const accepted = dismissals.flatMap(({ id: _, ...each }) => ("kind" in each ? [each] : []));
  return dismissals.reduce<Baseline>(
    (baseline, each) =>
      "concern" in each ? accepting(baseline, [each.concern], each.reason) : baseline,
    { ...EMPTY_BASELINE, accepted },
  );
}
