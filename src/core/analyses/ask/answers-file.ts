// What `inquest ask --json` printed, read again.
import * as z from "zod/mini";
import { stepsDigest } from "../../audit/contracts/judge-asked-rule.ts";
import { CHECKS } from "../../audit/runs/marks.ts";
import { InputError } from "../../base/input-error.ts";
import { decodeJsonText } from "../../base/json-text.ts";
import type { RunToRead } from "../analysis.ts";
import { ANSWERS, ASK_DEFAULTS, type AskedRun, type AskFindings } from "./ask.ts";
import { inRandomOrder } from "./ask-runs.ts";

const OUTPUT = z.object({
  question: z.string(),
  model: z._default(z.string(), "A model"),
  sample: z.optional(z.object({ size: z.int() })),
  runs: z.array(
    z.object({
      digest: z.string(),
      answer: z.enum(ANSWERS),
      quotes: z.array(z.object({ step: z.int().check(z.nonnegative()), quote: z.string() })),
      reason: z.optional(z.string()),
      failure: z.optional(z.string()),
      check: z.optional(z.enum(CHECKS)),
    }),
  ),
});

/** Throws `InputError`. */
export function readAnswers(text: string) {
  const { data } = OUTPUT.safeParse(decodeJsonText(text.trim()));
  if (data) return data;
  throw new InputError({
    problem: "This file does not hold a model's answers.",
    remedy: 'Give what "inquest ask --json" printed.',
  });
}

/** The answers that are about these runs, wherever their files now are. Undefined if none is. */
export async function answersAbout(
  { question, model, sample, runs: answers }: ReturnType<typeof readAnswers>,
  given: readonly RunToRead[],
): Promise<AskFindings | undefined> {
  const byDigest = new Map(answers.map((answer) => [answer.digest, answer]));
  const runs: AskedRun[] = [];
  for (const { key, path, open } of given) {
    const { run } = await open();
    runs.push({ key, path, id: run.id, quotes: [], ...byDigest.get(stepsDigest(run)) });
  }
  if (!runs.some(({ answer }) => answer)) return undefined;
  const sampleSize = sample?.size || ASK_DEFAULTS.sample;
  return { question, model, sampleSize, runs: inRandomOrder(runs, question) };
}
