import { listInWords } from "../../base/text.ts";

export interface GuardHypothesis {
  hypothesis_id: string;
  causal_chain: string;
  supporting_evidence: string | null;
  confidence: number;
  is_causally_verified: boolean;
  discriminating_test: string | null;
}

/** An empty string counts as null. */
export interface GuardInput {
  outcome_id: string;
  hypotheses: GuardHypothesis[];
  selected_hypothesis_id: string | null;
  policy: { require_multiple_hypotheses_for_ambiguous: boolean };
}

export type GuardVerdict =
  "DIRECT_CAUSAL_EVIDENCE" | "PREMATURE_COMMITMENT" | "DISCRIMINATION_READY" | "HYPOTHESES_TRACKED";

export type GuardAction = "PROCEED" | "HALT" | "ACTION";

export const GUARD_VERDICT_LABELS: Record<GuardVerdict, string> = {
  DIRECT_CAUSAL_EVIDENCE: "A cause is marked verified",
  PREMATURE_COMMITMENT: "Only one explanation was considered",
  DISCRIMINATION_READY: "A test can tell the explanations apart",
  HYPOTHESES_TRACKED: "The cause is still unknown",
};

export const GUARD_ACTION_LABELS: Record<GuardAction, string> = {
  PROCEED: "go ahead",
  ACTION: "test first",
  HALT: "stop",
};

export interface GuardRuling {
  verdict: GuardVerdict;
  action: GuardAction;
  /** What to do, in one line. */
  directive: string;
  /** Where the verdict trusts too much. They change neither it nor its digest. */
  warnings: string[];
}

/** What a board knows and the guard's input has no field for. */
export interface GuardContext {
  /** Ids of the hypotheses whose verification rests on evidence. */
  evidenced?: ReadonlySet<string>;
  reversible?: boolean;
}

const RULINGS: Record<GuardVerdict, Pick<GuardRuling, "action" | "directive">> = {
  DIRECT_CAUSAL_EVIDENCE: {
    action: "PROCEED",
    directive: "Act on the cause that is marked verified, and keep its evidence with the decision.",
  },
  PREMATURE_COMMITMENT: {
    action: "HALT",
    directive: "Do not act on the only explanation yet: verify it, or name a rival and a test.",
  },
  DISCRIMINATION_READY: {
    action: "ACTION",
    directive: "Run a test that separates the explanations before acting on one.",
  },
  HYPOTHESES_TRACKED: {
    action: "PROCEED",
    directive: "Carry on, and treat the cause as unknown.",
  },
};

export const idsOf = (hypotheses: readonly GuardHypothesis[]) =>
  hypotheses.map(({ hypothesis_id }) => hypothesis_id);

export const isVerified = (hypothesis: GuardHypothesis) => hypothesis.is_causally_verified;

export const isTestable = (hypothesis: GuardHypothesis) => Boolean(hypothesis.discriminating_test);

export function guardVerdict(input: GuardInput): GuardVerdict {
  const { hypotheses, selected_hypothesis_id: selected, policy } = input;
  if (hypotheses.some(isVerified)) return "DIRECT_CAUSAL_EVIDENCE";
  if (hypotheses.length === 1 && selected && policy.require_multiple_hypotheses_for_ambiguous) {
    return "PREMATURE_COMMITMENT";
  }
  if (hypotheses.length > 1 && hypotheses.some(isTestable)) return "DISCRIMINATION_READY";
  return "HYPOTHESES_TRACKED";
}

export function guardRuling(input: GuardInput, context: GuardContext = {}): GuardRuling {
  const verdict = guardVerdict(input);
  const warnings = [...listWarnings(input, context), ...selectionWarnings(input, context)];
  return { verdict, ...RULINGS[verdict], warnings };
}

const quoted = (ids: readonly string[]) => listInWords(ids.map((id) => `“${id}”`));

function* listWarnings({ hypotheses }: GuardInput, { evidenced }: GuardContext) {
  const declared = idsOf(hypotheses.filter(isVerified)).filter((id) => !evidenced?.has(id));
  if (declared.length > 0) {
    yield `The verification of ${quoted(declared)} is only declared: nothing ties is_causally_verified to evidence.`;
  }
  if (hypotheses.length === 0) yield "There are no hypotheses, so nothing explains the outcome.";
  if (hypotheses.length > 1 && !hypotheses.some(isVerified) && !hypotheses.some(isTestable)) {
    yield `No test can separate the ${hypotheses.length} hypotheses. Give one a discriminating test.`;
  }
  const seen = new Set<string>();
  const repeated = new Set(idsOf(hypotheses).filter((id) => seen.has(id) || !seen.add(id)));
  if (repeated.size > 0) yield `Several hypotheses share an id: ${quoted([...repeated])}.`;
  const odd = idsOf(hypotheses.filter(({ confidence }) => confidence < 0 || confidence > 1));
  if (odd.length > 0) yield `The confidence of ${quoted(odd)} is not between 0 and 1.`;
}

function* selectionWarnings(input: GuardInput, { reversible }: GuardContext) {
  const { hypotheses, selected_hypothesis_id: id } = input;
  if (!id) return;
  const name = quoted([id]);
  const selected = hypotheses.find(({ hypothesis_id }) => hypothesis_id === id);
  if (!selected) {
    yield `The selected id ${name} does not exist among the hypotheses that stand.`;
    return;
  }
  if (selected.is_causally_verified) return;
  if (hypotheses.length > 1) {
    const lack = selected.supporting_evidence
      ? "no evidence that rules out the others"
      : "no evidence";
    yield `${name} is selected from ${hypotheses.length} hypotheses with ${lack}.`;
  }
  yield reversible
    ? `The decision on ${name} is declared reversible, which the guard has no input for.`
    : `${name} is selected unverified. That is safe only if the decision is reversible, which the guard has no input for.`;
}
