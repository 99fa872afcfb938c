import type { Basis } from "../../model/basis.ts";
import { type BoardTest, type Hypothesis, predictionOf, type TestResult } from "./board.ts";
import { allowedResults } from "./separation.ts";
import type { Cell, TestState, WeighedRival } from "./weighing.ts";

export interface ReadTest {
  test: BoardTest;
  reading?: TestResult;
}

const carriesWeight = (basis: Basis) => basis !== "conjectured" && basis !== "associated";

/** The result that the reading establishes, whether or not it has lapsed since. */
function shownResult({ test, reading }: ReadTest): string | undefined {
  if (!reading || !carriesWeight(reading.basis)) return undefined;
  const { interval } = reading;
  if (interval && !(interval[0] > 0 || interval[1] < 0)) return undefined;
  return test.results.find(({ id }) => id === reading.result)?.id;
}

export function stateOf(read: ReadTest): TestState {
  if (!read.reading) return "pending";
  if (read.reading.lapsed !== undefined) return "lapsed";
  return shownResult(read) === undefined ? "inconclusive" : "settled";
}

function cellFor(hypothesis: Hypothesis, test: BoardTest, result: string | undefined): Cell {
  const prediction = predictionOf(hypothesis, test.id);
  const expects = prediction && allowedResults(hypothesis, test).map(({ label }) => label);
  const cell = { test: test.id, expects, verifies: false };
  // The test was edited, and no longer has any result that the prediction names.
  if (result === undefined || expects?.length === 0) return { ...cell, state: "unknown" };
  if (prediction && !prediction.allows.includes(result)) return { ...cell, state: "inconsistent" };
  return {
    ...cell,
    state: "consistent",
    verifies: prediction?.verifiedBy?.includes(result) ?? false,
  };
}

export function cellOf(hypothesis: Hypothesis, read: ReadTest): Cell {
  return cellFor(
    hypothesis,
    read.test,
    stateOf(read) === "settled" ? shownResult(read) : undefined,
  );
}

/** What once refuted or verified it, and has lapsed. */
function lapsedDecider(hypothesis: Hypothesis, tests: readonly ReadTest[]): string | undefined {
  const decider = tests.find((read) => {
    if (stateOf(read) !== "lapsed") return false;
    const { state, verifies } = cellFor(hypothesis, read.test, shownResult(read));
    return verifies || state === "inconsistent";
  });
  return decider?.reading?.lapsed ?? hypothesis.outsideEvidence?.lapsed;
}

function outsideProof({ outsideEvidence: evidence }: Hypothesis) {
  if (!evidence || evidence.lapsed !== undefined || !carriesWeight(evidence.basis))
    return undefined;
  const isCited = evidence.cites.some((cite) => !("outside" in cite) || cite.outside.trim() !== "");
  return isCited ? evidence : undefined;
}

export function weighRival(hypothesis: Hypothesis, tests: readonly ReadTest[]): WeighedRival {
  const cells = tests.map((read) => cellOf(hypothesis, read));
  const readingWhere = (holds: (cell: Cell) => boolean) => tests[cells.findIndex(holds)]?.reading;
  const refutation = readingWhere(({ state }) => state === "inconsistent");
  const proof = readingWhere(({ verifies }) => verifies) ?? outsideProof(hypothesis);
  const rival = { hypothesis, cells, reopened: false };
  if (refutation) {
    const conflict = proof ? ` The evidence conflicts, so check both: ${proof.sentence}` : "";
    const sentence = `Refuted. ${refutation.sentence}${conflict}`;
    return { ...rival, standing: "refuted", sentence, basis: refutation.basis };
  }
  if (proof) {
    const sentence = `Verified. ${proof.sentence}`;
    return { ...rival, standing: "verified", sentence, basis: proof.basis };
  }
  const lapsed = lapsedDecider(hypothesis, tests);
  return {
    ...rival,
    standing: hypothesis.declaredVerified ? "declared" : "open",
    sentence: lapsed === undefined ? openSentence(hypothesis, cells) : `Reopened. ${lapsed}`,
    basis: "conjectured",
    reopened: lapsed !== undefined,
  };
}

function openSentence({ declaredVerified }: Hypothesis, cells: readonly Cell[]): string {
  if (declaredVerified) {
    return "Claimed only. Its file calls it verified, and no cited evidence or test shows that.";
  }
  return cells.some(({ state, expects }) => state === "consistent" && expects)
    ? "It fits the evidence so far, which does not verify it."
    : "No test has checked it yet.";
}
