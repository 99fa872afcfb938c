// What `inquest ask --json` printed, read again.
import * as z from "zod/mini";
import type { AuditSettings } from "../../audit/audit.ts";
import { stepsDigest } from "../../audit/contracts/judge-asked-rule.ts";
import { citationsOf } from "../../audit/finding.ts";
import { CHECKS } from "../../audit/runs/marks.ts";
import { InputError } from "../../base/input-error.ts";
import { decodeJsonText } from "../../base/json-text.ts";
import type { RunToRead } from "../analysis.ts";
import { ANSWERS, ASK_DEFAULTS, type AskedRun, type AskFindings, readingOf } from "./ask.ts";
import { inRandomOrder } from "./ask-runs.ts";
import { correctionFrom, leftOpen } from "./readings.ts";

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
  settings: AuditSettings,
): Promise<AskFindings | undefined> {
  const byDigest = new Map(answers.map((answer) => [answer.digest, answer]));
  const reading = readingOf(question);
  const runs: AskedRun[] = [];
  for (const { key, path, open } of given) {
    const { run } = await open();
    const asked: AskedRun = {
      key,
      path,
      id: run.id,
      quotes: [],
      ...byDigest.get(stepsDigest(run)),
    };
    runs.push(asked);
    if (!reading || asked.answer !== "yes") continue;
    const steps = asked.quotes.flatMap(({ step }) => (step < run.steps.length ? step : []));
    asked.cites = citationsOf(run, steps);
    // A check that came with the file changes no verdict: only the user in the page does that.
    if (asked.check) continue;
    asked.correction = correctionFrom(
      leftOpen(run, reading, { ...settings, key, path }),
      asked.quotes,
    );
  }
  if (!runs.some(({ answer }) => answer)) return undefined;
  const sampleSize = sample?.size || ASK_DEFAULTS.sample;
  return { question, model, sampleSize, runs: inRandomOrder(runs, question) };
}
