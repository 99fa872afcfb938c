import { listInWords, plural, points } from "../../base/text.ts";
// What a comparison is and how it is put in words. The report's script holds this, so no library.

import type { RunRow } from "../../audit/runs/run-row.ts";
import type { Interval } from "../../base/statistics/mean-intervals.ts";
import { type Measure, measureInWords } from "./measure.ts";
import type { ComparedSpending, MeanSpending } from "./spending.ts";

export const CHANGES = ["regressed", "fixed", "same", "unknown", "unpaired"] as const;

/** `unknown`: a side has no verdict for the task. `unpaired`: a side has no run of it. */
export type Change = (typeof CHANGES)[number];

export type RunName = Pick<RunRow, "key" | "id" | "path">;

export interface TaskSide extends MeanSpending {
  passed: number;
  failed: number;
  unknown: number;
  /** The trial to look at. */
  run: RunName;
}

export interface ComparedTask {
  key: string;
  task: string;
  change: Change;
  /** B's share of passing trials less A's. */
  difference?: number;
  a?: TaskSide;
  b?: TaskSide;
}

export interface SideSummary {
  name: string;
  runs: number;
  /** These two count the runs of paired tasks, and `rate` is the mean of those tasks' shares. */
  passed: number;
  failed: number;
  rate: number | null;
  unknownRuns: number;
  runsWithoutTask: number;
}

export interface Comparison {
  on: Measure;
  basis: "associated" | "conjectured";
  a: SideSummary;
  b: SideSummary;
  /** Tasks with a verdict on both sides. The difference rests on these alone. */
  paired: number;
  counts: Record<Change, number>;
  /** Left out of both. */
  runsOnBothSides: number;
  difference: number | null;
  /** At 95%. Null when there are too few tasks. */
  interval: Interval | null;
  /** Absent in comparisons saved by an earlier version. */
  spending?: ComparedSpending;
  /** Regressed first. */
  tasks: ComparedTask[];
}

/** Which way the whole interval lies, if it is clear of zero. */
export function directionOf({ interval }: Comparison): "worse" | "better" | undefined {
  if (!interval) return undefined;
  return interval[1] < 0 ? "worse" : interval[0] > 0 ? "better" : undefined;
}

export function comparisonSentence(comparison: Comparison): string {
  const { a, b, paired, counts, on } = comparison;
  if (paired === 0) {
    return counts.unknown > 0
      ? `No task has a verdict on both sides by ${measureInWords(on)}, so nothing can be compared.`
      : "The two sides have no task in common, so nothing can be compared.";
  }
  const { regressed, fixed } = counts;
  const of = `${paired.toLocaleString("en")} ${paired === 1 ? "task" : "tasks"}`;
  const wereFixed = fixed === 0 ? "none was" : plural(fixed, "was", "were");
  const changes =
    regressed + fixed === 0
      ? paired === 1
        ? "the one task did not change"
        : `none of ${of} changed`
      : `${regressed === 0 ? "none" : regressed.toLocaleString("en")} of ${of} regressed and ${wereFixed} fixed`;
  const direction = directionOf(comparison);
  const overall = direction
    ? `Overall it is ${direction}, by more than chance explains.`
    : comparison.interval
      ? "Neither side is shown to be better overall."
      : "There are too few tasks to say which side is better.";
  return `From ${a.name} to ${b.name}, ${changes}. ${overall}`;
}

export function differenceSentence({ difference, interval, paired }: Comparison): string {
  if (difference === null) return "";
  const estimate = `The difference is ${points(difference)} percentage points`;
  return interval
    ? `${estimate} (95% interval ${points(interval[0])} to ${points(interval[1])}, over ${plural(paired, "task")}).`
    : `${estimate}. ${plural(paired, "task is", "tasks are")} too few for an interval.`;
}

/** A bare number does not read as a name. */
export function taskName({ task }: Pick<ComparedTask, "task">): string {
  return /^\d+$/.test(task) ? `task ${task}` : task;
}

export function passedInWords({ passed, failed }: Pick<TaskSide, "passed" | "failed">): string {
  return `${passed.toLocaleString("en")} of ${(passed + failed).toLocaleString("en")}`;
}

export function taskSideInWords(side: TaskSide | undefined): string {
  if (!side) return "no run";
  const { passed, failed, unknown } = side;
  if (passed + failed === 0) return "unknown";
  if (passed + failed + unknown === 1) return passed === 1 ? "pass" : "fail";
  return `${passedInWords(side)} pass${unknown > 0 ? `, ${unknown} unknown` : ""}`;
}

/** What the figures leave out. Empty when they leave out nothing. */
export function apartSentence({ a, b, counts, runsOnBothSides }: Comparison): string {
  const apart: [count: number, noun: string, why: string][] = [
    [counts.unpaired, "task", "run on one side only"],
    [counts.unknown, "task", "with no verdict on a side"],
    [a.unknownRuns + b.unknownRuns, "run", "with no verdict"],
    [a.runsWithoutTask + b.runsWithoutTask, "run", "with no task"],
    [runsOnBothSides, "run", "chosen for both sides"],
  ];
  const clauses = apart.flatMap(([count, noun, why]) =>
    count > 0 ? `${plural(count, noun)} ${why}` : [],
  );
  return clauses.length > 0 ? `Counted apart, not as failures: ${listInWords(clauses)}.` : "";
}
