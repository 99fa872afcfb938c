// What an alignment is, apart from how it is found. The report's script holds this, so no library.
import type { Difference } from "../../base/difference.ts";
import type { Step, StepIndex } from "../../model/run.ts";
import type { RunName } from "./comparison.ts";

export interface AlignedStep {
  step: StepIndex;
  kind: Step["kind"];
  title: string;
  preview: string;
}

/** A step of each run, or of one alone. */
export interface AlignedRow {
  change: "same" | "changed" | "only_a" | "only_b";
  a?: AlignedStep;
  b?: AlignedStep;
  /** Of arguments or a structured response. `expected` is A's value and `actual` is B's. */
  differences: Difference[];
}

export interface Alignment {
  a: RunName & { model?: string };
  b: RunName & { model?: string };
  sentence: string;
  /** Where actions first differ: a position in `rows`, and each run's call or response there. */
  divergence: { row: number; a?: StepIndex; b?: StepIndex; basis: "associated" } | null;
  /** Rows in which a call is changed or stands alone. */
  differingCalls: number;
  /** The runs differ too much for a full search, so some steps are paired by position. */
  approximate: boolean;
  rows: AlignedRow[];
}

export const NOT_A_CAUSE =
  "A divergence is where the runs first differ. It is not shown to be the cause of how either ended.";

export const APPROXIMATE = "These runs differ so much that some steps are paired by position.";

export interface Stretch {
  /** The position of its first row. */
  start: number;
  folded: boolean;
  rows: AlignedRow[];
}

const FEWEST_FOLDED = 2;

/** Equal rows in a row are folded into one stretch. Any other row is a stretch of its own. */
export function stretchesOf(rows: readonly AlignedRow[]): Stretch[] {
  const stretches: Stretch[] = [];
  for (const [start, row] of rows.entries()) {
    const last = stretches.at(-1);
    if (row.change === "same" && last?.rows[0]?.change === "same") {
      last.folded = last.rows.push(row) >= FEWEST_FOLDED;
    } else stretches.push({ start, folded: false, rows: [row] });
  }
  return stretches;
}
