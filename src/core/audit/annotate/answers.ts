// What a tool's answers mean where one response does not tell: by the user's word, or by other runs.

import { groupBy } from "../../base/group-by.ts";

/** How a call ended whenever this tool gives an answer with this signature. */
export interface AnswerMeaning {
  tool: string;
  signature: string;
  ending: "accepted" | "refused" | "unclear" | "lost";
  /** Other runs speak only for a response that is unclear by itself. */
  by: "user" | "other-runs";
  /** The user said so by confirming a model's reading. */
  isFromReading?: true;
  /** The start of the answer that the user pointed at. It may be of another run, so no report holds it. */
  example?: string;
}

/** One kind of answer that a run got from a tool. Without a signature, it was clearly accepted. */
export interface SeenAnswer {
  tool: string;
  signature?: string;
}

/** Fewer runs than this show no habit. */
const LEAST_RUNS = 3;
const USUAL_SHARE = 2 / 3;

/**
 * What unclear answers mean, going by all the runs. A tool's usual answer is taken for acceptance,
 * and a rare one from a tool that otherwise clearly accepts is doubtful.
 */
export function inferMeanings(runs: Iterable<readonly SeenAnswer[] | undefined>): AnswerMeaning[] {
  const seen: SeenAnswer[] = [];
  for (const answers of runs) for (const answer of answers ?? []) seen.push(answer);
  const meanings = [...groupBy(seen, ({ tool }) => tool)].flatMap(([tool, answers]) => {
    const kinds = groupBy(answers, ({ signature }) => signature);
    const isUsual = (signature?: string) => {
      const count = kinds.get(signature)?.length ?? 0;
      return count >= LEAST_RUNS && count >= USUAL_SHARE * answers.length;
    };
    return [...kinds.keys()].flatMap((signature): AnswerMeaning | [] => {
      if (signature === undefined || !(isUsual(signature) || isUsual())) return [];
      return { tool, signature, ending: isUsual() ? "lost" : "accepted", by: "other-runs" };
    });
  });
  return meanings.sort((a, b) => (answerKey(a) < answerKey(b) ? -1 : 1));
}

export function answerKey({ tool, signature }: SeenAnswer): string {
  return `${signature} ${tool}`;
}

/** Those of the meanings that bear on these runs. */
export function meaningsFor(
  meanings: readonly AnswerMeaning[],
  runs: readonly (readonly SeenAnswer[] | undefined)[],
): AnswerMeaning[] {
  if (meanings.length === 0) return [];
  const seen = new Set(runs.flatMap((answers) => answers?.map(answerKey) ?? []));
  return meanings.filter((meaning) => seen.has(answerKey(meaning)));
}
