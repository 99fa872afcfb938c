/** How a fact is known, strongest first. */
export type FactBasis = "observed" | "reported" | "conjectured";

/** How a cause is known, strongest first. */
export type CauseBasis = "deduced" | "estimated" | "associated" | "conjectured";

export type Basis = FactBasis | CauseBasis;

export const BASIS_MEANINGS: Record<Basis, string> = {
  observed: "Evidence that is independent of the agent shows it.",
  reported: "A tool, the agent or the file says so. Nothing independent confirms it.",
  conjectured: "It comes from a heuristic or from somebody's opinion, and may be wrong.",
  deduced: "It follows from the record by rule.",
  estimated: "Replays measured it, within an interval.",
  associated: "It correlates with the result across runs, which does not make it a cause.",
};

const FACT_STRENGTH: readonly FactBasis[] = ["conjectured", "reported", "observed"];

/** A statement is no stronger than its weakest premise. */
export function weakestBasis(first: FactBasis, ...others: FactBasis[]): FactBasis {
  return FACT_STRENGTH.find((basis) => basis === first || others.includes(basis)) ?? first;
}

const WEAKEST_FIRST: Basis[] = [
  "conjectured",
  "associated",
  "reported",
  "estimated",
  "deduced",
  "observed",
];
/** A count of statements is no stronger than the weakest of them. */
export function basisOfAll(statements: readonly { basis: Basis }[]): Basis {
  return WEAKEST_FIRST.find((it) => statements.some(({ basis }) => basis === it)) ?? "deduced";
}
