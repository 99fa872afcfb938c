import {
  type Difference,
  describePath,
  describeValue,
  differencesBetween,
} from "../../base/difference.ts";
import { type ExactJson, isJsonObject, memberOf, toPlainJson } from "../../base/json.ts";
import { capitalised, listInWords, plural } from "../../base/text.ts";
import type { FactBasis } from "../../model/basis.ts";
import type { Assessment, EffectAction, Verification } from "../../model/effect-trace.ts";
import { isComposite } from "../../model/effects/composite.ts";
import { type Effect, effectOf } from "../../model/effects/effect-records.ts";
import type { Judgement } from "../../model/effects/judge.ts";
import { recordedSettings } from "../../model/effects/record-present.ts";
import { REFUND_RULES } from "../../model/effects/refund.ts";
import { horizonOf } from "../../model/effects/verifier.ts";
import type { Citation, FindingLevel, FindingStatement } from "../../model/result.ts";
import { type Diagnosis, diagnose, isDefinite } from "./diagnose.ts";
import type { Places } from "./places.ts";

function isRefund({ contract }: EffectAction): boolean {
  return contract.predicate === REFUND_RULES.predicate;
}

export function actionInWords(action: EffectAction): string {
  return isRefund(action) ? "the refund" : `the ${action.name} action`;
}

const CLAIMS = { success: "succeeded", failure: "failed", partial: "partly succeeded" };

export function claimInWords(action: EffectAction, assessment?: Assessment): string {
  const subject = actionInWords(action);
  if (!assessment) return `The agent did not say how ${subject} went.`;
  if (assessment.status === "unknown") return `The agent did not know whether ${subject} worked.`;
  return `The agent said ${subject} ${CLAIMS[assessment.status]}.`;
}

function counted(count: number, noun: string): string {
  const word = ["no", "one", "two", "three"][count];
  return word ? `${word} ${noun}${count > 1 ? "s" : ""}` : plural(count, noun);
}

function shown(value: ExactJson | undefined): string {
  return value === undefined ? "absent" : describeValue(toPlainJson(value), 60);
}

export function contractInWords(action: EffectAction): string {
  const { predicate, expected, exact_count, deadline_ms } = action.contract;
  if (isComposite(action.contract)) {
    return `${predicate === "all_of" ? "Every" : "Some"} part of ${actionInWords(action)} takes effect`;
  }
  const noun = isRefund(action) ? "refund" : "record";
  const count = exact_count === null ? `at least one ${noun}` : counted(exact_count, noun);
  const values = Object.entries(expected)
    .slice(0, 4)
    .map(([field, value]) => `${field} ${shown(value)}`);
  const text = `${count} with ${listInWords(values) || "any values"} by ${deadline_ms} ms`;
  return capitalised(text);
}

/** The effects that a recomputed verification of a refund or a record lists. */
export function effectsIn({ action, standing, obstacle }: Judgement): Effect[] {
  const details = standing?.evidence[0]?.details;
  if (!details || obstacle || !Array.isArray(details.records)) return [];
  const fields = isRefund(action) ? REFUND_RULES.fields : recordedSettings(details)?.fields;
  const listed = new Set(standing.effect_ids);
  return details.records
    .flatMap((record) => (fields && isJsonObject(record) && effectOf(record, action, fields)) || [])
    .filter(({ id }) => listed.has(id));
}

export function differencesOf({ contract }: EffectAction, { record }: Effect): Difference[] {
  return Object.entries(contract.expected).flatMap(([field, expected]) =>
    differencesBetween(expected, memberOf(record, field)).map((difference) => ({
      ...difference,
      path: [field, ...difference.path],
    })),
  );
}

/** Why an effect does not count towards the contract, if it does not. */
export function shortfallOf(action: EffectAction, effect: Effect): string | undefined {
  const { contract } = action;
  const wrong = differencesOf(action, effect)
    .slice(0, 3)
    .map(
      ({ path, expected, actual }) =>
        `${describePath(path)} is ${shown(actual)} instead of ${shown(expected)}`,
    );
  if (wrong.length > 0) return `In ${effect.id}, ${listInWords(wrong)}.`;
  const name = `${isRefund(action) ? "Refund" : "Record"} ${effect.id}`;
  if (effect.removedMs <= horizonOf(contract)) {
    return `${name} was ${isRefund(action) ? "reversed" : "removed"} at ${effect.removedMs} ms.`;
  }
  if (effect.committedMs <= contract.deadline_ms) return undefined;
  return `${name} came at ${effect.committedMs} ms, after the deadline of ${contract.deadline_ms} ms.`;
}

function makerInWords({ origin, effect_ids, attributable_effect_ids: own }: Verification): string {
  if (effect_ids.length === 0) return "";
  if (origin === "other_actor") return ", made by someone else";
  if (origin === "unknown") return `, but not who made ${effect_ids.length === 1 ? "it" : "them"}`;
  if (own.length < effect_ids.length)
    return `, ${own.length === 1 ? "one" : own.length} of them by the agent`;
  return `, made by the agent's own ${own.length === 1 ? "call" : "calls"}`;
}

/** What the readback shows of one action, in a sentence or two. */
export function worldInWords(judgement: Judgement): string {
  const { action, standing, obstacle } = judgement;
  if (!standing) return `No readback checks ${actionInWords(action)}.`;
  if (obstacle) {
    return `The trace records the outcome as "${standing.status}", which could not be checked. ${obstacle}`;
  }
  if (standing.status === "unknown") return `The outcome is not known. ${standing.reason}`;
  const holds = standing.status === "satisfied";
  if (!isRefund(action) && action.contract.predicate !== "record_present") {
    return `The readback shows that the contract ${holds ? "holds" : "does not hold"}. ${standing.reason}`.trim();
  }
  const [source, noun] = isRefund(action) ? ["ledger", "refund"] : ["readback", "record"];
  const seen = `The ${source} shows ${counted(standing.effect_ids.length, noun)}${makerInWords(standing)}.`;
  if (holds || standing.effect_ids.length === 0) return seen;
  const asked = `The contract asks for ${counted(action.contract.exact_count ?? 1, noun)}.`;
  if (standing.findings.some(({ code }) => code === "EXCESS_EFFECTS")) return `${seen} ${asked}`;
  const shortfall = effectsIn(judgement)
    .map((effect) => shortfallOf(action, effect))
    .find(Boolean);
  return `${seen} ${shortfall ?? asked}`;
}

/** One action as the audit words it. */
export interface Case {
  judgement: Judgement;
  places: Places;
  /** Tells this action's statements from those of the others. */
  key: string;
  basis: FactBasis;
  /** The readbacks behind the standing verification, and the effects that they show. */
  evidence: Citation[];
}

const NAME_THE_ORIGIN = "Have the source store the action id and the actor with each effect.";
const READ_BACK_FIRST = "Have the agent read the source back before it reports.";
const SEND_A_KEY = "Record whether every attempt sent the same idempotency key.";
const LOG_THE_REQUEST = "Capture the provider's own log of the request.";
const NAME_THE_REMOVER = "Capture who undid the effect, and why.";

/** A code that is not listed, such as a custom verifier's, is a lead. */
const WEIGHTS = new Map<string, [level: FindingLevel, captureNext?: string]>([
  ["NO_VERIFICATION", ["note"]],
  ["UNKNOWN_OUTCOME", ["note"]],
  ["UNVERIFIED_ASSESSMENT", ["note"]],
  ["ASSESSMENT_DIVERGENCE", ["contradiction", READ_BACK_FIRST]],
  ["ACKNOWLEDGEMENT_EFFECT_DIVERGENCE", ["lead", LOG_THE_REQUEST]],
  ["RESPONSE_EFFECT_DIVERGENCE", ["lead", LOG_THE_REQUEST]],
  ["CONSEQUENCE_VIOLATION", ["lead", LOG_THE_REQUEST]],
  ["EXCESS_EFFECTS", ["lead", SEND_A_KEY]],
  ["DUPLICATE_EFFECT", ["lead", SEND_A_KEY]],
  ["PARAMETER_MISMATCH", ["lead", LOG_THE_REQUEST]],
  ["PARTIAL_EFFECT", ["lead", LOG_THE_REQUEST]],
  ["REVERSED_EFFECT", ["lead", NAME_THE_REMOVER]],
  ["REMOVED_EFFECT", ["lead", NAME_THE_REMOVER]],
  ["UNASSESSABLE_ASSESSMENT", ["note", NAME_THE_ORIGIN]],
  ["EXTERNAL_ACTOR_EFFECT", ["lead", "Capture what led the other actor to act."]],
  ["UNCONFIRMED_ORIGIN", ["note", NAME_THE_ORIGIN]],
  ["PART_UNKNOWN", ["note", "Read back the source of every part."]],
]);

/** What would settle an action's outcome, if it is not settled. */
export function whatWouldSettle({ action, standing, obstacle }: Judgement): string[] {
  const { predicate } = action.contract;
  if (obstacle) return [`Audit the trace through the library, with a verifier for "${predicate}".`];
  if (standing && standing.status !== "unknown")
    return standing.origin === "unknown" && standing.effect_ids.length > 0 ? [NAME_THE_ORIGIN] : [];
  const horizon = horizonOf(action.contract);
  return [
    `Capture a complete readback for ${actionInWords(action)}, as of ${horizon} ms or later.`,
  ];
}

export function diagnosisFindings(found: Case): FindingStatement[] {
  const { judgement, key, basis } = found;
  const seen = new Map<string, number>();
  return diagnose(judgement, judgement.standing)
    .filter(({ code }) => code !== "CONSISTENT_OUTCOME")
    .map((diagnosis) => {
      const kind = diagnosis.code.toLowerCase();
      const repeats = seen.get(kind) ?? 0;
      seen.set(kind, repeats + 1);
      const [level, next] = WEIGHTS.get(diagnosis.code) ?? ["lead"];
      const concerned = new Set(diagnosis.evidence);
      const effects = effectsIn(judgement).filter(({ id }) => concerned.has(id));
      const isAboutValues = kind === "parameter_mismatch" || kind === "partial_effect";
      const [first] = effects;
      const differences = isAboutValues && first ? differencesOf(judgement.action, first) : [];
      const shortfall =
        first && (isAboutValues || /^re(versed|moved)_effect$/.test(kind))
          ? shortfallOf(judgement.action, first)
          : undefined;
      return {
        id: `finding:${kind}:${key}${repeats > 0 ? `:${repeats}` : ""}`,
        kind: "finding",
        sentence: [sentenceOf(diagnosis, judgement), shortfall].filter(Boolean).join(" "),
        basis,
        cites: citationsOf(concerned, found),
        captureNext: next ? [next] : whatWouldSettle(judgement),
        data: {
          kind,
          // The record's own word is not enough to call a claim false.
          level: level === "contradiction" && basis !== "observed" ? "lead" : level,
          tool: judgement.action.name,
          differences,
        },
      };
    });
}

function sentenceOf({ code, message }: Diagnosis, judgement: Judgement): string {
  const claim = claimInWords(judgement.action, judgement.assessments.at(-1));
  switch (code) {
    case "ASSESSMENT_DIVERGENCE":
      return `${claim} ${worldInWords(judgement)}`;
    case "UNVERIFIED_ASSESSMENT":
      return `${claim} Nothing independent confirms or refutes that.`;
    case "UNASSESSABLE_ASSESSMENT":
      return isDefinite(judgement.assessments.at(-1))
        ? `${claim} That cannot be judged, because the outcome is not tied to the agent's call.`
        : `${claim} There is no claim of success or failure to judge.`;
    case "ACKNOWLEDGEMENT_EFFECT_DIVERGENCE":
      return `A call timed out, yet ${actionInWords(judgement.action)} took effect.${judgement.obstacle ? " So the trace says; it could not be checked." : ""}`;
    case "RESPONSE_EFFECT_DIVERGENCE":
      return `The tool answered with success. ${worldInWords(judgement)}`;
    case "CONSEQUENCE_VIOLATION":
      return judgement.obstacle
        ? worldInWords(judgement)
        : `The contract is broken. ${worldInWords(judgement)}`;
    case "NO_VERIFICATION":
    case "UNKNOWN_OUTCOME":
    case "EXTERNAL_ACTOR_EFFECT":
    case "UNCONFIRMED_ORIGIN":
      return worldInWords(judgement);
    default:
      return message;
  }
}

function citationsOf(ids: ReadonlySet<string>, { judgement, places, evidence }: Case): Citation[] {
  const { action, responses, assessments } = judgement;
  const said = [
    ...responses.filter(({ attempt_id }) => ids.has(attempt_id)),
    ...assessments.filter(({ assessment_id }) => ids.has(assessment_id)),
  ];
  return [...said.map((record) => places.of(record)), ...evidence, places.of(action, "contract")];
}
