import {
  Check,
  CircleCheck,
  CircleDashed,
  CircleHelp,
  CircleX,
  Flag,
  Info,
  type LucideIcon,
  Minus,
  OctagonAlert,
  Shield,
  X,
  Zap,
} from "lucide-react";
import {
  CONDUCT_LABELS,
  LEVEL_LABELS,
  OUTCOME_LABELS,
  RULE_LABELS,
  STATUS_LABELS,
} from "../../core/model/labels.ts";
import type {
  CapabilityStatement,
  EstimateVerdict,
  Statement,
  VerdictStatement,
} from "../../core/model/result.ts";

export type Tone = "good" | "bad" | "caution" | "neutral";

/** How a verdict looks everywhere: a word and a shape, and only then a colour. */
export interface Mark {
  word: string;
  icon: LucideIcon;
  tone: Tone;
  meaning: string;
}

export function mark(word: string, icon: LucideIcon, tone: Tone, meaning: string): Mark {
  return { word, icon, tone, meaning };
}

/** The marks of an enum that has a table of labels. */
export function labelledMarks<Value extends string>(
  labels: Record<Value, string>,
  looks: Record<Value, [icon: LucideIcon, tone: Tone, meaning: string]>,
) {
  const marks = (Object.keys(looks) as Value[]).map((value) => {
    const [icon, tone, meaning] = looks[value];
    return [value, mark(labels[value], icon, tone, meaning)];
  });
  return Object.fromEntries(marks) as Record<Value, Mark>;
}

export const CONDUCT_MARKS = labelledMarks(CONDUCT_LABELS, {
  broken: [X, "bad", "The run did not do what was expected of it."],
  unknown: [CircleHelp, "caution", "The record cannot tell whether it did what was expected."],
  met: [Check, "good", "The run did what was expected of it."],
  none: [Minus, "neutral", "Nothing says which calls this run should have made."],
});

export const OUTCOME_MARKS = labelledMarks(OUTCOME_LABELS, {
  contradicted: [CircleX, "bad", "Independent evidence shows that it went wrong."],
  unconfirmed: [CircleHelp, "caution", "There is independent evidence, but it is inconclusive."],
  confirmed: [CircleCheck, "good", "Independent evidence shows the intended effect."],
  unobserved: [CircleDashed, "neutral", "There is no independent evidence of the effect."],
});

export const LABEL_MARKS: Record<"fail" | "pass", Mark> = {
  fail: mark("fail", X, "bad", "The file scores the run as failed."),
  pass: mark("pass", Check, "good", "The file scores the run as passed."),
};

export const RULE_MARKS = labelledMarks(RULE_LABELS, {
  broken: [X, "bad", "The run breaks it."],
  unknown: [CircleHelp, "caution", "The record cannot tell."],
  met: [Check, "good", "The run meets it."],
  inapplicable: [Minus, "neutral", "The rule never applied to this run."],
});

const SUPPORT_MARKS: Record<CapabilityStatement["data"]["support"], Mark> = {
  yes: mark("yes", Check, "good", "The record can show it."),
  partly: mark("partly", CircleHelp, "caution", "The record shows part of it."),
  no: mark("no", CircleDashed, "neutral", "The record cannot show it."),
};

export const LEVEL_MARKS = labelledMarks(LEVEL_LABELS, {
  contradiction: [OctagonAlert, "bad", "The record shows that a claim is false."],
  lead: [Flag, "caution", "Something may be wrong, but the record does not prove it."],
  note: [Info, "neutral", "Says how strong the evidence is."],
});

export const ESTIMATE_MARKS: Record<EstimateVerdict, Mark> = {
  cause: mark("cause", Zap, "bad", "It makes the outcome likelier, across its whole interval."),
  protective: mark("protective", Shield, "good", "It makes the outcome less likely."),
  negligible: mark("negligible", Minus, "neutral", "Its whole interval lies close to zero."),
  undecided: mark("undecided", CircleHelp, "caution", "The interval is too wide to tell."),
};

const LINK_MARK = mark("hypothesis", CircleDashed, "caution", "A link in a hypothesis's chain.");

/** A headline takes the mark of its worst part. Conduct alone never makes it look confirmed. */
function verdictMark({ conduct, outcome, contradictions }: VerdictStatement["data"]): Mark {
  if (contradictions > 0) return LEVEL_MARKS.contradiction;
  const conductDecides =
    conduct === "broken" || (conduct === "unknown" && outcome === "unobserved");
  return conductDecides && outcome !== "contradicted"
    ? CONDUCT_MARKS[conduct]
    : OUTCOME_MARKS[outcome];
}

/** Of a claim, and of a run by its worst claim. */
export const CLAIM_MARKS = labelledMarks(STATUS_LABELS, {
  contradicted: [OctagonAlert, "bad", "The record shows that it is false."],
  unsupported: [Flag, "caution", "If it were true the record would show it, and it does not."],
  admitted: [Info, "neutral", "The agent said that it could not do it."],
  supported: [Check, "good", "The record backs it. That alone does not confirm the outcome."],
  unchecked: [Minus, "neutral", "Inquest cannot judge it."],
});

export function markOf({ kind, data }: Statement): Mark {
  switch (kind) {
    case "verdict":
      return verdictMark(data);
    case "conduct":
      return CONDUCT_MARKS[data.conduct];
    case "outcome":
      return OUTCOME_MARKS[data.outcome];
    case "requirement":
      return RULE_MARKS[data.state];
    case "rule":
      return RULE_MARKS[data.state];
    case "capability":
      return SUPPORT_MARKS[data.support];
    case "estimate":
      return ESTIMATE_MARKS[data.verdict];
    case "claim":
      return CLAIM_MARKS[data.admits ? "admitted" : data.status];
    case "link":
      return LINK_MARK;
    case "finding":
      return LEVEL_MARKS[data.level];
  }
}

export const UNDER_WAY: Mark = {
  word: "in progress",
  icon: CircleDashed,
  tone: "neutral",
  meaning: "Its file is still being written, so nothing is concluded from what it lacks.",
};
