// What a test can tell apart. The authors' confidence plays no part: each survivor is taken to be
// as likely as another, and each result that it allows as likely as another.
import { groupBy } from "../../base/group-by.ts";
import { type BoardTest, type Hypothesis, predictionOf } from "./board.ts";
import type { NextTest, WeighedRival, WeighedTest } from "./weighing.ts";

export function allowedResults(hypothesis: Hypothesis, test: BoardTest): BoardTest["results"] {
  const prediction = predictionOf(hypothesis, test.id);
  return test.results.filter(({ id }) => !prediction || prediction.allows.includes(id));
}

/**
 * A check or a replay that could not tell would only say the same again. Any other test
 * still waits: for a file, for more rollouts, or for somebody to look.
 */
export function isStillToRun({ state, test }: WeighedTest): boolean {
  if (test.blocked !== undefined && !test.effect) return false;
  if (state !== "inconclusive") return state !== "settled";
  if (test.ablation && !test.effect) return false;
  return test.kind === "readback" || (test.kind !== "check" && test.procedure === undefined);
}

/** The number of survivors that the test is expected to rule out, were one of them true. */
export function splitOf(test: BoardTest, survivors: readonly Hypothesis[]): number {
  const allowed = survivors.map((survivor) => allowedResults(survivor, test));
  const spared = groupBy(allowed.flat(), ({ id }) => id);
  let split = 0;
  for (const results of allowed) {
    for (const { id } of results) {
      const ruledOut = survivors.length - (spared.get(id)?.length ?? 0);
      split += ruledOut / results.length / survivors.length;
    }
  }
  return split;
}

export function inseparableGroups(
  survivors: readonly Hypothesis[],
  tests: readonly WeighedTest[],
): Hypothesis[][] {
  const left = tests.filter(isStillToRun).map(({ test }) => test);
  const alike = groupBy(survivors, (survivor) =>
    JSON.stringify(left.map((test) => allowedResults(survivor, test).map(({ id }) => id))),
  );
  return [...alike.values()].filter((group) => group.length > 1);
}

/** A test that was tried and still waits comes after every useful one that was not. */
export function nextTest(
  survivors: readonly WeighedRival[],
  tests: readonly WeighedTest[],
): NextTest | undefined {
  const left = tests.filter(isStillToRun).toSorted((a, b) => a.test.cost - b.test.cost);
  const untried = left.filter(({ state }) => state !== "inconclusive");
  return bestOf(survivors, untried) ?? bestOf(survivors, left);
}

/** The best split for its cost. Where nothing splits, the first test that could settle one. */
function bestOf(
  survivors: readonly WeighedRival[],
  left: readonly WeighedTest[],
): NextTest | undefined {
  const worth = ({ split, test }: WeighedTest) => split / test.cost;
  const [best] = left.filter(({ split }) => split > 0).sort((a, b) => worth(b) - worth(a));
  if (best) {
    const expected = best.split < 0.05 ? "under 0.1" : `about ${Number(best.split.toFixed(1))}`;
    const sentence = `It narrows the field most for its cost: it should rule out ${expected} of ${survivors.length}.`;
    return { test: best.test, sentence };
  }
  const unverified = survivors.filter(({ standing }) => standing !== "verified");
  const cheapest = (verb: string, could: (hypothesis: Hypothesis, test: BoardTest) => boolean) => {
    for (const { test } of left) {
      const title = unverified.find(({ hypothesis }) => could(hypothesis, test))?.hypothesis.title;
      if (title === undefined) continue;
      return { test, sentence: `It is the cheapest test that could ${verb} “${title}”.` };
    }
    return undefined;
  };
  return cheapest("verify", couldVerify) ?? cheapest("refute", couldRefute);
}

function couldVerify(hypothesis: Hypothesis, test: BoardTest): boolean {
  return Boolean(predictionOf(hypothesis, test.id)?.verifiedBy?.length);
}

function couldRefute(hypothesis: Hypothesis, test: BoardTest): boolean {
  return allowedResults(hypothesis, test).length < test.results.length;
}
