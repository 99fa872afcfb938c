import { ruleStateOf } from "../../audit/runs/rule-matrix.ts";
import type { RunRow } from "../../audit/runs/run-row.ts";
import { memberOf } from "../../base/json.ts";

export const PLAIN_MEASURES = ["label", "outcome", "conduct"] as const;

/** What counts as passing. `yes:` and `no:` name the answer to a question that does. */
export type Measure =
  (typeof PLAIN_MEASURES)[number] | "mark" | `${"rule" | "yes" | "no"}:${string}`;

export const isModelAnswer = (measure: string) => /^(?:yes|no):/.test(measure);
const questionOf = (measure: string) => measure.slice(measure.indexOf(":") + 1);

export function parseMeasure(text: string | null | undefined): Measure | undefined {
  if (text?.startsWith("rule:")) return `rule:${ruleIdOf(text)}`;
  if (text === "mark" || (text && isModelAnswer(text))) return text as Measure;
  return PLAIN_MEASURES.find((measure) => measure === text);
}

export function ruleIdOf(measure: string): string {
  return measure.slice("rule:".length);
}

const PASSES: Partial<Record<string, boolean>> = {
  met: true,
  confirmed: true,
  broken: false,
  contradicted: false,
};

/** Undefined where the record does not say, which is never a failure. */
export function passesOn(measure: Measure, row: RunRow): boolean | undefined {
  if (measure === "label") return row.label?.passed;
  if (measure === "mark") return row.mark && row.mark === "pass";
  if (isModelAnswer(measure)) {
    const answer = memberOf(row.modelAnswers ?? {}, questionOf(measure));
    return answer && answer !== "unsure" ? measure.startsWith(answer) : undefined;
  }
  const isVerdict = measure === "conduct" || measure === "outcome";
  const state = isVerdict ? row[measure] : ruleStateOf(row, ruleIdOf(measure));
  return state && PASSES[state];
}

export function measureInWords(measure: Measure): string {
  if (measure === "label") return "the files' own labels";
  if (measure === "mark") return "your marks";
  if (isModelAnswer(measure))
    return `a model's ${measure.split(":")[0]} to “${questionOf(measure)}”`;
  if (measure === "conduct") return "the expected calls";
  return measure.startsWith("rule:") ? `the rule ${ruleIdOf(measure)}` : measure;
}

/** Whichever settles most. Under a contract, its verdicts go before the labels. */
export function suitedMeasure(
  rows: readonly RunRow[],
  settledOn: (on: Measure) => number,
): Measure {
  const ranked = PLAIN_MEASURES.map((on) => ({ on, settled: settledOn(on) })).sort(
    (first, second) => second.settled - first.settled,
  );
  const underContract = rows.some(({ rules }) => rules);
  const best = ranked.find(({ on, settled }) => settled > 0 && !(underContract && on === "label"));
  return (best ?? ranked[0])?.on ?? "label";
}
