import { sha256Hex } from "../../base/digest.ts";
import { plural } from "../../base/text.ts";
import type { Result } from "../../model/result.ts";
import type { RunKey } from "../../model/run-key.ts";
import { citing, defineAnalysis } from "../analysis.ts";
import { ANSWERS, type AskFindings, confirmedCorrection, readingOf } from "./ask.ts";
import { askSentence, countAnswers } from "./count.ts";

const READ_AS = { claims: "a claim here as false", calls: "a call here as failed" };

const TO_CORRECT = {
  claims: "Select the false claim, and mark it as false.",
  calls: "Select the failed call, and say what its answer means.",
};

/** A reading is only a lead. Once confirmed, it gives way to the user's own correction. */
function leadsOf({ question, model, runs }: AskFindings): Record<RunKey, Result[]> {
  const reading = readingOf(question);
  if (!reading) return {};
  const leads = runs
    .filter((run) => run.answer === "yes" && run.check !== "no" && !confirmedCorrection(run))
    .map(({ key, quotes, cites = [], check }): [RunKey, Result[]] => {
      const confirmed = check ? " You confirmed that." : "";
      const sentence = `${model} reads ${READ_AS[reading]}, from “${quotes[0]?.quote}”.${confirmed}`;
      const lead: Result = {
        ...{ id: `model_reading-${reading}`, kind: "finding", sentence, cites },
        basis: check ? "reported" : "conjectured",
        captureNext: [
          check
            ? TO_CORRECT[reading]
            : "Open the run from its answer under Review, and give your own.",
        ],
        data: { kind: "model_reading", level: "lead", differences: [] },
        inputsDigest: sha256Hex(sentence),
      };
      return [key, [lead]];
    });
  return Object.fromEntries(leads);
}

export const askAnalysis = defineAnalysis({
  kind: "ask",
  name: "A question asked of many runs",
  shape: (z) =>
    z.object({
      question: z.string(),
      model: z.string(),
      sampleSize: z.int().min(1),
      runs: z.array(
        z.object({
          key: z.string(),
          id: z.string(),
          answer: z.enum(ANSWERS).optional(),
          quotes: z.array(z.object({ step: z.int().min(0), quote: z.string() })),
          correction: z
            .object({
              claim: z
                .object({
                  step: z.int().min(0),
                  quote: z.string(),
                  falseBy: z.array(z.int().min(0)),
                })
                .optional(),
              answer: z.object({ tool: z.string(), signature: z.string() }).optional(),
            })
            .optional(),
        }),
      ),
    }),
  describe: (findings: AskFindings) => ({
    title: findings.question,
    sentence: askSentence(findings),
    basis: "conjectured",
    cites: citing(findings.runs.map(({ key }) => key)),
    parts: leadsOf(findings),
    data: findings,
  }),
  unknowns(findings, title) {
    const { unchecked } = countAnswers(findings).sample;
    if (unchecked === 0) return [];
    const captureNext = [`Check ${plural(unchecked, "more run")} of the random sample.`];
    return [{ sentence: `How often the true answer to “${title}” is yes.`, captureNext }];
  },
});
