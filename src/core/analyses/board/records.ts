import type { Board, Dependent } from "./board.ts";
import { isStillToRun } from "./separation.ts";
import { weighBoard } from "./weigh-board.ts";
import type { WeighedRival, Weighing } from "./weighing.ts";

/** The ledger's four records as plain JSON, keyed by their names. */
export function boardRecords(board: Board) {
  const weighing = weighBoard(board);
  const { rivals, choice } = weighing;
  const { subject, selection } = board;
  return {
    format: "inquest-hypothesis-records",
    version: 1,
    "outcome-evidence-manifest-receipt": {
      outcome_id: subject.id,
      outcome: subject.outcome,
      near_miss: subject.nearMiss ?? false,
      facts: board.facts.map(statementRecord),
    },
    "causal-hypothesis-receipt": rivals.map((rival) => hypothesisRecord(rival, weighing)),
    "causal-evidence-provenance-signature": board.hypotheses.flatMap(({ id, chain }) =>
      chain.map((link, at) => ({ hypothesis_id: id, link: at + 1, ...link })),
    ),
    "discriminating-evidence-predicate-signature": rivals
      .filter(({ standing }) => standing === "open" || standing === "declared")
      .map((rival) => predicateRecord(rival, weighing)),
    selection: selection
      ? {
          hypothesis_id: selection.hypothesis,
          reversible: selection.reversible,
          decision: selection.decision ?? null,
          ...choice,
        }
      : null,
  };
}

function statementRecord({ sentence, basis, cites, lapsed }: Dependent) {
  return { sentence, basis, cites, lapsed: lapsed ?? null };
}

function hypothesisRecord({ hypothesis, standing, cells }: WeighedRival, { tests }: Weighing) {
  const { outsideEvidence } = hypothesis;
  return {
    hypothesis_id: hypothesis.id,
    title: hypothesis.title,
    causal_chain: hypothesis.chain.map(({ claim }) => claim),
    otherwise: hypothesis.otherwise || null,
    supporting_evidence: hypothesis.support ?? null,
    authors_confidence: hypothesis.confidence ?? null,
    standing,
    outside_evidence: outsideEvidence ? statementRecord(outsideEvidence) : null,
    readings: cells.flatMap(({ test, state, verifies }, at) => {
      const reading = tests[at]?.reading;
      return reading ? [{ test_id: test, state, verifies, ...statementRecord(reading) }] : [];
    }),
  };
}

function predicateRecord({ hypothesis, cells }: WeighedRival, { tests, inseparable }: Weighing) {
  const alike = inseparable.find((group) => group.includes(hypothesis)) ?? [];
  return {
    hypothesis_id: hypothesis.id,
    tests: tests.flatMap((weighed, at) => {
      const predicts = cells[at]?.expects;
      if (!predicts || !isStillToRun(weighed) || weighed.separatesNothing) return [];
      const { id, kind, title, cost } = weighed.test;
      return [{ test_id: id, kind, test: title, cost, predicts }];
    }),
    inseparable_from: alike.filter((other) => other !== hypothesis).map(({ id }) => id),
  };
}
