import { attempt, type Problem } from "../../base/input-error.ts";
import type { Contract } from "../contracts/contract.ts";
import { gates } from "../contracts/contract.ts";
import { claimsAgainstState } from "./claims.ts";
import { claimsAgainstCode, isLastRun, reportsByRun } from "./code-claims.ts";
import type { StateDatabase } from "./database.ts";
import { judgeRows } from "./judge-rows.ts";
import { type Reconciled, reconcile, type UnaccountedRow, unaccountedRows } from "./reconcile.ts";
import { mayWrite, printOf, type RunCalls } from "./run-calls.ts";
import type { StateOfRuns } from "./run-state.ts";

export interface CheckedState {
  /** For `AuditSettings.state`. It needs the database no longer. */
  ofRun: StateOfRuns;
  reconciled: Reconciled;
  /** Files and rules that could not be used. */
  problems: Problem[];
  warnings: Problem[];
  /** The tools that write, and whose effects no gating rule on rows looks for. */
  uncovered: string[];
  /** Compares every table with its baseline, so it is asked for only where it is shown. */
  unaccounted(): UnaccountedRow[];
}

/** Holds all runs against the state under a contract's rules on rows. Bad input never throws. */
export function checkState(
  database: StateDatabase,
  contract: Pick<Contract, "rules">,
  runs: readonly RunCalls[],
): CheckedState {
  const reconciled = reconcile(database, contract, runs);
  // A file that could not be read explains every rule that then finds no table.
  const failures =
    database.tables.length === 0 && database.problems.length > 0
      ? []
      : reconciled.failures.values();
  const { repository, testReports } = database;
  const tested = reportsByRun(testReports, runs);
  const warnings = database.warnings.concat(reconciled.warnings, tested.warnings);
  const uncovered = [...reconciled.runs.values()].flatMap(({ run, calls }) => {
    const covered = new Set(
      calls.flatMap(({ rule, call }) => (rule.rows.change && gates(rule) ? call : [])),
    );
    return run.index.scopes.flatMap(({ call }) =>
      mayWrite(call) && call.status === "accepted" && !covered.has(call) ? call.tool : [],
    );
  });
  return {
    uncovered: database.tables.length > 0 ? [...new Set(uncovered)].sort() : [],
    reconciled,
    problems: [...database.problems, ...failures],
    warnings,
    ofRun(index) {
      const own = reconciled.runs.get(printOf(index));
      return (
        own && {
          rows: (calls, rule) => judgeRows(reconciled, own.calls, calls, rule),
          claims(claims, annotations) {
            const judged = claimsAgainstState(reconciled, own, claims, annotations);
            const reports = tested.reports.get(own.run.print) ?? [];
            if (!repository && reports.length === 0) return judged;
            const code = { reports, repository, isLast: isLastRun(own.run, runs) };
            return claimsAgainstCode(code, own.run, judged, annotations);
          },
        }
      );
    },
    unaccounted() {
      const { value = [], problem } = attempt(() => unaccountedRows(database, reconciled));
      if (problem) warnings.push(problem);
      return value;
    },
  };
}
