// What people read in place of each value. JSON, CSV, links and flags keep the value itself.
import type { Basis } from "./basis.ts";
import type { Conduct, FindingLevel, Outcome, RuleState, RunStatus } from "./result.ts";

export const VERDICT_PART_LABELS = { status: "Claims", conduct: "Calls", outcome: "Outcome" };

export const STATUS_LABELS: Record<RunStatus, string> = {
  contradicted: "contradicted",
  unsupported: "unsupported",
  admitted: "admitted failure",
  supported: "supported",
  unchecked: "unchecked",
};

export const CONDUCT_LABELS: Record<Conduct, string> = {
  broken: "wrong",
  unknown: "unclear",
  met: "as expected",
  none: "not checked",
};

export const OUTCOME_LABELS: Record<Outcome, string> = {
  contradicted: "wrong",
  unconfirmed: "unconfirmed",
  confirmed: "confirmed",
  unobserved: "not checked",
};

export const LEVEL_LABELS: Record<FindingLevel, string> = {
  contradiction: "contradiction",
  lead: "worth a look",
  note: "note",
};

export const RULE_LABELS: Record<RuleState, string> = {
  met: "met",
  broken: "broken",
  unknown: "unknown",
  inapplicable: "not applicable",
};

export const BASIS_LABELS: Record<Basis, string> = {
  observed: "observed",
  reported: "reported",
  conjectured: "best guess",
  deduced: "by rule",
  estimated: "estimated",
  associated: "correlation",
};
