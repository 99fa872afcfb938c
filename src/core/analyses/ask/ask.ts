import type { AnswerMeaning } from "../../audit/annotate/answers.ts";
import type { MisreadClaim } from "../../audit/claims/misread.ts";
import type { Quote } from "../../audit/contracts/judge-asked-rule.ts";
import type { Check } from "../../audit/runs/marks.ts";
import { plural } from "../../base/text.ts";
import type { ChatQuestion } from "../../llm/journal.ts";
import type { Workload } from "../../llm/spend.ts";
import type { Citation, Statement } from "../../model/result.ts";
import type { RunKey } from "../../model/run-key.ts";

export const ANSWERS = ["yes", "no", "unsure"] as const;
export type ModelAnswer = (typeof ANSWERS)[number];

/** Questions about what the built-in reader left open. Only runs that hold such a step are sent. */
export const READINGS = {
  claims: "Does the record show that a claim which Inquest left unchecked is false?",
  calls: "Did a call whose answer Inquest could not read fail?",
};
export type Reading = keyof typeof READINGS;

export const readingOf = (question: string) =>
  (Object.keys(READINGS) as Reading[]).find((name) => READINGS[name] === question);

export const isModelReading = ({ kind, data }: Statement) =>
  kind === "finding" && data.kind === "model_reading";

export const ASK_DEFAULTS = { tried: 10, sample: 40, partCharacters: 40_000 };
export const ASK_LIMITS = {
  sample: { min: 5, max: 10_000, step: 1 },
  partCharacters: { min: 4000, max: 4_000_000, step: 1 },
  question: 2000,
};

/** What a reading comes to once the user confirms it: a false claim, or an answer that is a refusal. */
export interface Correction {
  claim?: Required<Omit<MisreadClaim, "run">>;
  answer?: Pick<AnswerMeaning, "tool" | "signature">;
}

export interface AskedRun {
  key: RunKey;
  id: string;
  path: string;
  /** Absent until the model has been asked. */
  answer?: ModelAnswer;
  quotes: Quote[];
  /** The model's own words. */
  reason?: string;
  /** How many of its quotes were not in their steps. */
  discarded?: number;
  /** Why a reply could not be used. */
  failure?: string;
  /** No whole reply came, so none is stored and asking again sends the request again. */
  canRetry?: true;
  digest?: string;
  /** In the page, where a followed run can grow: which version of it was answered. */
  version?: string;
  /** It had an answer, which was dropped when the run changed. */
  changed?: true;
  /** Where the quotes are, for a reading. */
  cites?: Citation[];
  correction?: Correction;
  check?: Check;
}

export function confirmedCorrection({ answer, check, correction }: AskedRun) {
  return answer === "yes" && check === "yes" ? correction : undefined;
}

export interface AskFindings {
  question: string;
  model: string;
  /** Every run that the question is about, in a random order. */
  runs: AskedRun[];
  /** The first so many of them are the random sample, which the user checks. */
  sampleSize: number;
}

/** What will be sent, as plain data. */
export interface AskPreview {
  runs: AskedRun[];
  /** How many of them are asked about. */
  asked: number;
  /** How many of those are cut into parts. */
  long: number;
  workloads: Workload[];
  mostCalls: number;
  first?: ChatQuestion;
}

export function whatIsSent({ asked, long, runs }: AskPreview): string {
  const which =
    asked < runs.length
      ? `${asked} of ${plural(runs.length, "run")}, drawn at random`
      : plural(asked, "run");
  const parts = long > 0 ? ` ${plural(long, "long run is", "long runs are")} sent in parts.` : "";
  return `The question and every step of ${which}, without the keys, tokens and passwords that Inquest finds.${parts}`;
}
