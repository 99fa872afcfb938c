import { atOnce, type Sliced, visitEach } from "../../base/sliced.ts";
import { plural } from "../../base/text.ts";
import type { FindingLevel } from "../../model/result.ts";
import { findingKind, findingTitle } from "../finding-kinds.ts";
import { byGravity } from "./overview.ts";
import { passed, type RowFinding, type RunRow } from "./run-row.ts";

/** One kind of finding, at one tool and one field. */
export interface Pattern {
  key: string;
  kind: string;
  level: FindingLevel;
  tool?: string;
  /** An argument's name, or the id of a broken rule. */
  field?: string;
  runs: number;
  tasks: number;
  /** Of `runs`, those known to fail and to pass. */
  failing: number;
  passing: number;
}

export interface Patterns {
  /** The most telling first. */
  patterns: Pattern[];
  /** The whole runs that the patterns were counted in. */
  runs: number;
  failing: number;
  passing: number;
  /** Left out: they would make every missing step look like a habit. */
  cutOff: number;
}

export function patternKeys({ kind, tool, fields }: RowFinding): [key: string, field?: string][] {
  return (fields ?? [undefined]).map((field) => [[kind, tool, field].join("|"), field]);
}

export function* countPatterns(
  rows: readonly RunRow[],
  { withNotes = false } = {},
): Sliced<Patterns> {
  const whole = rows.filter((row) => row.conduct && !row.cutOff);
  const found = new Map<string, { pattern: Pattern; tasks: Set<string>; lastRow?: RunRow }>();
  const totals = { failing: 0, passing: 0 };
  yield* visitEach(whole, (row) => {
    const verdict = passed(row);
    const side = verdict === undefined ? undefined : verdict ? "passing" : "failing";
    if (side) totals[side] += 1;
    for (const finding of row.findings) {
      const { kind, level, tool } = finding;
      if (level === "note" && !withNotes) continue;
      for (const [key, field] of patternKeys(finding)) {
        const tally = found.get(key) ?? {
          pattern: { key, kind, level, tool, field, runs: 0, tasks: 0, failing: 0, passing: 0 },
          tasks: new Set(),
        };
        found.set(key, tally);
        const { pattern } = tally;
        if (byGravity(finding, pattern) < 0) pattern.level = level;
        if (tally.lastRow === row) continue;
        tally.lastRow = row;
        pattern.runs += 1;
        pattern.tasks = tally.tasks.add(row.task?.key ?? row.key).size;
        if (side) pattern[side] += 1;
      }
    }
  });
  // The runs that show it beyond what its rate in passing runs would put there.
  const excess = ({ runs, passing }: Pattern) =>
    runs - (totals.passing > 0 ? (passing / totals.passing) * whole.length : 0);
  const patterns = Array.from(found.values(), ({ pattern }) => pattern).sort(
    (a, b) => excess(b) - excess(a) || b.tasks - a.tasks || byGravity(a, b),
  );
  const cutOff = rows.filter((row) => row.cutOff).length;
  return { patterns, runs: whole.length, ...totals, cutOff };
}

export const patternsOf = atOnce(countPatterns);

export function patternOfKey(key: string): Pick<Pattern, "kind" | "tool" | "field"> {
  const [kind = "", tool, field] = key.split("|");
  return { kind, tool, field };
}

/** "Wrong argument: payment_id in update_flights". */
export function patternName({
  kind,
  tool,
  field,
}: Pick<Pattern, "kind" | "tool" | "field">): string {
  const place = [field, tool].filter(Boolean).join(" in ");
  return place === "" ? findingTitle(kind) : `${findingTitle(kind)}: ${place}`;
}

export function patternsSentence({ patterns: [first], runs, passing }: Patterns): string {
  if (!first) return `Nothing was flagged in ${plural(runs, "finished run")}.`;
  if (first.runs === 1)
    return `Nothing stands out. The top finding is “${patternName(first)}”, in 1 run.`;
  const inPassing =
    passing > 0 ? `, and in ${first.passing} of the ${plural(passing, "run")} that passed` : "";
  return `“${patternName(first)}” stands out most: it is in ${plural(first.runs, "run")} of ${plural(first.tasks, "task")}${inPassing}.`;
}

export function canTryFix({ kind, runs, passing }: Pattern): boolean {
  return findingKind(kind).badAction !== "none" && runs > passing;
}
