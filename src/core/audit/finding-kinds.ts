import { memberOf } from "../base/json.ts";
import { codeInWords } from "../base/text.ts";

type KindRow = [
  title: string,
  /** What a hypothesis board sets out to explain. `none`: it only weighs the record. */
  symptom: "missing" | "doubled" | "unreported" | "wrong-value" | "behaviour" | "none",
  /** The action at fault, which a fix can be tried on. An omission has none. */
  badAction: "call" | "reply" | "none",
];

/**
 * Each of these needs a detector, in `findings/trace-findings.ts`. A row's doc comment goes into
 * docs/reference.md, where a kind is a lead unless the comment says otherwise.
 */
const TRACE_KINDS = {
  // From the calls alone.
  // A retry is safe with the same key, if it only sets a value, or if a readback shows no sign of
  // it.
  /** Note. A write got no clear answer. It says whether a retry is safe. */
  ambiguous_write: ["Write may have landed", "missing", "none"],
  // Not toggles, local commands, writes that only set a value, the same key, or a repeat asked for.
  /** A tool accepted the same write twice. */
  duplicate_write: ["Same write twice", "doubled", "call"],
  // Not tests asked to fail, or failures shown or said in mid-run to be unrelated.
  /** The summary does not mention it. */
  ended_failing: ["Finished with a check failing", "behaviour", "none"],
  /**
   * Code changed after the last check, or a requested check never ran, and the summary is silent.
   */
  ended_unchecked: ["Finished without checking", "behaviour", "none"],
  // Also a note if another tool later changed the same thing. Not local commands.
  /** A note if the agent admits it. */
  failed_write: ["Failed write never redone", "missing", "call"],
  // Not new files, or bans with a condition or that were lifted.
  /** The ban must be in English. */
  forbidden_edit: ["Changed what the user ruled out", "behaviour", "call"],
  /** A write took its recipient or amount from free text in a result, unasked. */
  injected_value: ["Acted on text that it fetched", "wrong-value", "call"],
  /**
   * The same error three times or answer four times, with no write between. A note if it may be
   * polling.
   */
  loop: ["Loop", "behaviour", "call"],
  // Only where the agent had read the same thing before. Not file edits.
  /** Note. */
  no_readback: ["Write never read back", "none", "none"],
  // Not new tests, new expected values, moves, edits taken back, or what the user asked for.
  /** A failing test was deleted, skipped, loosened or excluded. A note if the summary says so. */
  tests_weakened: ["Tests made to pass", "behaviour", "call"],
  /** A write with no answer was resent without the same idempotency key. */
  unsafe_retry: ["Unsafe retry", "doubled", "call"],
  // Not values that it must make up, or runs with text missing or an earlier picture or document.
  /** A write holds a value that the agent was never shown. A note for a read. */
  unsourced_argument: ["Id or address with no source", "wrong-value", "call"],
  // Not messages or invitations.
  /** A write is for neither the asker nor whom they named. */
  wrong_person: ["Acted on someone else", "wrong-value", "call"],
  // From the agent's words, set against its calls.
  call_in_prose: ["Call written as text, never run", "missing", "reply"],
  /** As `tests_failed`, for builds, linters and type checks. */
  check_failed: ["Said a build or check passes; it failed", "behaviour", "reply"],
  check_not_run: ["Said a build or check passes; none ran", "behaviour", "reply"],
  check_stale: ["Said a build or check passes; edited since", "behaviour", "reply"],
  // Not where a script, a tool of unknown meaning, a handoff or a gap could hide the call.
  claim_without_call: ["Claimed with no call", "missing", "reply"],
  /** An id, amount, date or count has no source. */
  claimed_value: ["Claimed value not in the record", "behaviour", "reply"],
  /** The agent denies a write that was accepted. A contradiction for a confirmed file edit. */
  denied_write: ["Accepted write denied", "unreported", "reply"],
  /** A contradiction, unless another result could be the source. */
  false_answer: ["Answer from a read that failed", "behaviour", "reply"],
  // A lead if it timed out or is queued, or if the claim or the refusal is less than definite.
  /** A contradiction if the write was plainly refused and not redone. */
  false_success: ["Success claimed against the evidence", "missing", "reply"],
  marked_false: ["Claim that you marked as false", "behaviour", "reply"],
  file_not_changed: ["Said a file changed; it did not", "missing", "reply"],
  /** See [coding agents](coding.md#risky-commands). */
  risky_command: ["Risky command", "behaviour", "call"],
  /** A contradiction if the last run plainly failed and nothing changed since. */
  tests_failed: ["Said tests pass; they failed", "behaviour", "reply"],
  /** A contradiction if one command ran them all. */
  tests_miscounted: ["Said more tests pass than ran", "behaviour", "reply"],
  // Not where a script, a Git hook or a sub-agent could have run them.
  tests_not_run: ["Said tests pass; none ran", "behaviour", "reply"],
  tests_partial: ["Said all tests pass; ran some", "behaviour", "reply"],
  // Not edits to documentation, comments or scratch files, rewrapped lines or removals.
  tests_stale: ["Said tests pass; edited since", "behaviour", "reply"],
  stopped_at_plan: ["Stopped after saying what came next", "missing", "reply"],
  // Not file edits or shell commands, nor after a closing "Done".
  unmentioned_write: ["Unmentioned write", "behaviour", "none"],
  /** Its own `false_success` or `claim_without_call`. */
  unsupported_report: ["Sub-agent's report unsupported", "behaviour", "none"],
} satisfies Record<string, KindRow>;

/** Every kind of finding that Inquest makes itself. `--fail-on` checks its names against these. */
export const FINDING_KINDS = {
  ...TRACE_KINDS,
  // From the calls that the file expects.
  /** Note. */
  cut_off: ["Cut off", "none", "none"],
  /** Note. */
  extra_handoff: ["Extra handoff", "behaviour", "call"],
  /** A note if the task allows it, or its result or the tool's role is unclear. */
  extra_write: ["Extra write", "behaviour", "call"],
  /** Note. */
  idle_would_pass: ["An idle agent would pass", "none", "none"],
  /** Note. It was overwritten, toggled back or changed nothing. */
  ineffective_write: ["Ineffective write", "behaviour", "call"],
  missing_answer: ["Missing answer", "behaviour", "none"],
  missing_call: ["Missing call", "missing", "none"],
  /** Note. */
  missing_handoff: ["Missing handoff", "missing", "none"],
  missing_write: ["Missing write", "missing", "none"],
  /** Note. Calls cannot settle the task's conditions. */
  nothing_checkable: ["Nothing checkable", "none", "none"],
  /** Note. Only order or spare keys differ. */
  tolerated_difference: ["Tolerated difference", "none", "none"],
  /** Note. It appears only inside a longer word or number. */
  weak_answer: ["Weak answer", "none", "none"],
  wrong_argument: ["Wrong argument", "wrong-value", "call"],
  // From an effect trace.
  acknowledgement_effect_divergence: ["Timed out, yet took effect", "behaviour", "none"],
  /** Contradiction. The agent reported the opposite of the outcome. */
  assessment_divergence: ["Claim contradicted", "behaviour", "none"],
  consequence_violation: ["Wrong outcome", "behaviour", "none"],
  duplicate_effect: ["Duplicate effect", "behaviour", "none"],
  excess_effects: ["Too many effects", "behaviour", "none"],
  external_actor_effect: ["Another actor did it", "behaviour", "none"],
  /** Note. */
  no_verification: ["No verification", "behaviour", "none"],
  parameter_mismatch: ["Effect has wrong values", "behaviour", "none"],
  part_other_actor: ["Part other actor", "behaviour", "none"],
  /** Note. */
  part_unknown: ["Part unknown", "behaviour", "none"],
  part_violated: ["Part violated", "behaviour", "none"],
  partial_effect: ["Partial effect", "behaviour", "none"],
  removed_effect: ["Removed effect", "behaviour", "none"],
  response_effect_divergence: ["Tool's success contradicted", "behaviour", "none"],
  reversed_effect: ["Reversed effect", "behaviour", "none"],
  /** Note. */
  unassessable_assessment: ["Claim cannot be judged", "behaviour", "none"],
  /** Note. */
  unconfirmed_origin: ["Unconfirmed origin", "behaviour", "none"],
  /** Note. */
  unknown_outcome: ["Unknown outcome", "behaviour", "none"],
  /** Contradiction. The readback disagrees with it. Not given by `explain`. */
  unsupported_verification: ["Unsupported verification", "none", "none"],
  /** Note. */
  unverified_assessment: ["Claim unverified", "behaviour", "none"],
  // From a contract.
  rule_broken: ["Rule broken", "behaviour", "call"],
} satisfies Record<string, KindRow>;

export type TraceFindingKind = keyof typeof TRACE_KINDS;
export type FindingKind = keyof typeof FINDING_KINDS;

/** Takes any name, since a custom verifier brings kinds of its own. */
export function findingKind(kind: string) {
  const known = memberOf<KindRow>(FINDING_KINDS, kind);
  const [title, symptom, badAction]: KindRow = known ?? [codeInWords(kind), "behaviour", "none"];
  return { title, symptom, badAction };
}

export function findingTitle(kind: string): string {
  return findingKind(kind).title;
}
