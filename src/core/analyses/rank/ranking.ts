import type { Interval } from "../../base/statistics/mean-intervals.ts";
import { plural } from "../../base/text.ts";
import type { RunKey } from "../../model/run-key.ts";

export interface RankedRun {
  key: RunKey;
  id: string;
  path: string;
  /** From 0 to 1. It orders the runs, and is not a calibrated chance. */
  score: number;
  /** What raises it, the weightiest first. */
  reasons: string[];
}

export interface Ranking {
  /** The unmarked runs, likeliest to have failed first. */
  runs: RankedRun[];
  marks: { pass: number; fail: number };
  /** On the marked runs, each scored without the marks of its task. Absent with too few marks. */
  quality?: { auroc: number; interval: Interval; tasks: number };
}

export const FEWEST_MARKS = { ofEach: 3, tasks: 4 };

function qualitySentence({ marks, quality }: Ranking): string {
  if (!quality) {
    return `To measure how good the order is, mark ${FEWEST_MARKS.ofEach} passes and ${FEWEST_MARKS.ofEach} failures, in ${FEWEST_MARKS.tasks} tasks or more.`;
  }
  const [low, high] = quality.interval;
  const figure = `AUROC ${quality.auroc.toFixed(2)} (95% interval ${low.toFixed(2)} to ${high.toFixed(2)}), cross-validated by task`;
  const on = `On your ${plural(marks.pass + marks.fail, "mark")}`;
  return low > 0.5
    ? `${on} it has ${figure}.`
    : `${on} it is no better than chance so far: ${figure}.`;
}

export function rankingSentence(ranking: Ranking): string {
  const { length } = ranking.runs;
  if (length === 0)
    return `Every run is marked: ${ranking.marks.fail} as failed and ${ranking.marks.pass} as passed.`;
  return `${plural(length, "unmarked run")}, likeliest to have failed first. ${qualitySentence(ranking)}`;
}
