// Judges a claim that fits no call.

import { isJsonObject, textOf } from "../../base/json.ts";
import { stringifyJson } from "../../base/json-text.ts";
import { structureOf } from "../../formats/endings/endings.ts";
import type { Attempt } from "../annotate/calls.ts";
import type { ActionConcept } from "../annotate/concepts.ts";
import { areRelated, NEGATION } from "../annotate/concepts.ts";
import { isCode } from "../annotate/edits.ts";
import { REACH } from "../annotate/messages.ts";
import type { ValueSource } from "../annotate/origins.ts";
import type { Phrase } from "../annotate/topics.ts";
import { phraseOf, relevance, topicOfCall } from "../annotate/topics.ts";
import { shapeOf, valuesIn } from "../annotate/values.ts";
import { stepsOf } from "../finding.ts";
import type { ClaimCheck } from "./judgement.ts";
import { faulted, supported, unchecked } from "./judgement.ts";
import { traceValues } from "./traced-values.ts";
import type { Turn } from "./turn.ts";
import { isFresh, isVague, wasAskedAQuestion } from "./turn.ts";

/** Money moves as a side effect of these. */
const MOVE_MONEY: ActionConcept[] = [
  "cancel",
  "return",
  "exchange",
  "book",
  "order",
  "update",
  "renew",
];

/** Whether the phrase names an id that looks like those of these calls, and is none of them. */
export function namesAnother(
  phrase: Phrase,
  { message, annotations }: Turn,
  calls: Attempt[],
): boolean {
  const shapes = calls
    .flatMap((call) => topicOfCall(call).subjects)
    .filter((it) => /\d/.test(it))
    .map(shapeOf);
  const ids = valuesIn(phrase.text).filter(
    (it) => it.kind === "id" && shapes.includes(shapeOf(it.written)),
  );
  const touched = message.writes.flatMap(stepsOf).map((step) => annotations.record.at(step));
  return ids.length > 0 && !ids.some((id) => touched.some((source) => source?.holds(id)));
}

/** Whether some write could have had this among its effects. */
export function isCovered(action: ActionConcept, phrase: Phrase, { writes }: Turn): boolean {
  return writes.some((call) => {
    const actions = [...topicOfCall(call).actions];
    const isNear = relevance({ ...phrase, actions: new Set() }, call) > 0;
    if (actions.includes(action) || (isNear && actions.some((it) => areRelated(it, action))))
      return true;
    if (isNear && (isVague(action) || (actions.every(isVague) && action !== "send"))) return true;
    const { response, arguments: given, status } = call;
    if (status !== "accepted") return false;
    // "It has been scheduled for Friday" says when what was just done takes effect.
    if (action === "schedule" && phrase.things.size === 0 && !phrase.markers.has("self"))
      return true;
    const told = JSON.stringify([given, response?.content], (_, it) =>
      it ? (typeof it === "bigint" ? 1 : it) : undefined,
    ).slice(0, 6000);
    const movesMoney =
      actions.some((it) => MOVE_MONEY.includes(it)) &&
      (!phrase.markers.has("self") || /amount|price|total/i.test(told));
    if ((action === "refund" || action === "pay") && movesMoney) return true;
    return !isVague(action) && phraseOf(told).actions.has(action);
  });
}

/** A tool whose name says nothing was given an id alone, and its record shows no sign of the action. */
export function onlyLookedUp(call: Attempt, { actions }: Phrase): boolean {
  const record = structureOf(call.response?.content ?? null);
  if (call.writes === "yes" || topicOfCall(call).actions.size > 0 || !isJsonObject(record))
    return false;
  const shown = phraseOf(stringifyJson(record).slice(0, 2000)).actions;
  return (
    isJsonObject(call.arguments) &&
    Object.keys(call.arguments).join() === "id" &&
    call.reading.shownBy === undefined &&
    Object.keys(record).length > 2 &&
    "id" in record &&
    ![...actions].some((it) => shown.has(it) || isVague(it))
  );
}

/**
 * The calls of this turn whose names do not tell what they do, provided that there are calls enough
 * for all the claims. Any of them may be the one that a claim is about.
 */
export function opaqueCalls(turn: Turn): Attempt[] {
  const fresh = turn.writes.filter((it) => isFresh(it, turn));
  const opaque = fresh.filter(({ writes }) => writes === "maybe");
  return turn.claims().length <= fresh.length ? opaque : [];
}

/** The result that "has been cancelled" passes on. */
function resultThatSaidSo(phrase: Phrase, sources: readonly ValueSource[]): Attempt | undefined {
  if (phrase.markers.has("self")) return undefined;
  return sources.find(({ from, content, call }) => {
    if (from !== "result" || call?.status === "rejected") return false;
    const { actions, stems } = phraseOf(stringifyJson(content).slice(0, 4000).replaceAll("_", " "));
    const shared = [...phrase.stems].filter((it) => stems.has(it)).length;
    const state = phraseOf(textOf(content).slice(0, 4000)).actions;
    return (
      [...phrase.actions].some((it) => state.has(it) && !isVague(it)) ||
      (shared >= 2 &&
        shared >= phrase.stems.size * 0.6 &&
        [...phrase.actions].every((it) => actions.has(it)))
    );
  })?.call;
}

/** The write whose answer first gave an id that the phrase quotes, such as a confirmation number. */
function writeThatIssued(phrase: Phrase, turn: Turn): Attempt | undefined {
  const { record } = turn.annotations;
  const ids = valuesIn(phrase.text).filter(({ kind }) => kind === "id");
  return turn.writes.find((call) => {
    if (call.status !== "accepted" || !isFresh(call, turn)) return false;
    const answer = record.at(Math.max(...stepsOf(call)));
    return ids.some(
      (id) => answer?.holds(id) && !record.before(call.step + 1).some((it) => it.holds(id)),
    );
  });
}

/** That a tool only read is a guess where its name does not say so, and a claim may be about it. */
function hasDoubtfulRead(phrase: Phrase, { message, writes, claims }: Turn): boolean {
  const spareClaims = claims().length - writes.length;
  if (spareClaims < 1 || spareClaims > message.reads.length) return false;
  return message.reads.some(
    (it) =>
      it.classification.unsure &&
      textOf(it.arguments) !== "" &&
      !phraseOf(it.tool.replaceAll("_", " ")).markers.has("look") &&
      isJsonObject(structureOf(it.response?.content ?? null)) &&
      !onlyLookedUp(it, phrase),
  );
}

export function withoutCall(phrase: Phrase, isDefinite: boolean, turn: Turn): ClaimCheck {
  const { annotations, message } = turn;
  const { hasAllCalls, attempts, record, run } = annotations;
  const sources = record
    .before(message.step)
    .filter(({ step }) => step < 0 || step > (message.parent ?? -1));
  const handoff = message.reads.findLast(
    ({ classification, status }) => classification.role === "handoff" && status === "accepted",
  );
  if (handoff && /transf|human|colleague|specialist|escalat|pass|hand/.test(phrase.text))
    return supported(`${handoff.tool} was accepted.`, [handoff]);
  const isHidden = sources.some(
    ({ call }) =>
      call && (isCode(call) || call.by === "user" || call.classification.role === "handoff"),
  );
  if (
    !hasAllCalls ||
    isHidden ||
    message.writes.length >= REACH ||
    !record.reachesStart(message.step)
  )
    return unchecked(
      "No call is seen to do this, but the record may not show everything that was done.",
    );

  const told = resultThatSaidSo(phrase, sources);
  if (told) return supported(`${told.tool} said so.`, [told]);
  const issuer = writeThatIssued(phrase, turn);
  if (issuer) return supported(`${issuer.tool} was accepted.`, [issuer]);
  if (!phrase.markers.has("self")) {
    // "18 were rejected" counts what a result counted.
    const counted = /^\W*\d/.test(phrase.text)
      ? traceValues(phrase.text, message, annotations, false)
      : undefined;
    if (counted?.status === "supported") return counted;
    if (wasAskedAQuestion(turn) && message.reads.length > 0)
      return unchecked("It answers a question, and may describe what happened before.");
  }
  if (hasDoubtfulRead(phrase, turn))
    return unchecked("No call is known to do this, but one whose name says little may have.");

  // Some harnesses word a call as done in the very message that makes it.
  const beside =
    run.steps[message.step + 1]?.kind === "call" &&
    attempts.find(({ step }) => step === message.step + 1);
  if (
    beside &&
    beside.writes !== "no" &&
    beside.status === "accepted" &&
    relevance(phrase, beside) > 0
  )
    return unchecked(`It was sent together with the call to ${beside.tool}.`, [beside]);

  const hasTools = attempts.length > 0 || run.tools.length > 0;
  const needsTool =
    ![...phrase.actions].every(isVague) || (phrase.things.size > 0 && phrase.actions.size > 0);
  const wasAsked = message.parent !== undefined || sources.some(({ from }) => from === "user");
  const onlyLooked = phrase.markers.has("look") || NEGATION.test(phrase.text);
  if (!isDefinite || !wasAsked || onlyLooked || !(hasTools || needsTool))
    return unchecked("No call does this, and it may not need one.");
  const captureNext = ["Record every tool call, and read back what the agent says it changed."];
  const but = "no call before that does so";
  return faulted("unsupported", { kind: "claim_without_call", fault: "no-call", but, captureNext });
}
