// Finds the calls that "it is done" is about.

import type { Attempt } from "../annotate/calls.ts";
import { NEGATION } from "../annotate/concepts.ts";
import { isCode } from "../annotate/edits.ts";
import type { Clause } from "../annotate/sentences.ts";
import { isClaimInItself, partsOf, readsAs, speechOf } from "../annotate/sentences.ts";
import type { Phrase } from "../annotate/topics.ts";
import { actionMatch, mentions, phraseOf, relevance, topicOfCall } from "../annotate/topics.ts";
import { afterAnswer, afterFailure } from "./failures.ts";
import type { ClaimCheck } from "./judgement.ts";
import { supported, unchecked, worstCheck } from "./judgement.ts";
import { isCovered, namesAnother, onlyLookedUp, opaqueCalls, withoutCall } from "./no-call.ts";
import type { Turn } from "./turn.ts";
import {
  isAdmitted,
  isBare,
  isFresh,
  isNamedElsewhere,
  isRejection,
  isUnqualified,
  isVague,
  likeliest,
  wentWrong,
} from "./turn.ts";

/** Below this the classifier's reading is no definite claim, and accuses nobody. */
const DEFINITE = 0.7;
type Span = Pick<Clause, "start" | "end">;

const SEVERAL = /\b(?:two|three|four|dos|tres|zwei|drei|deux|trois|dois|duas|[2-9])\b|[两二三]/;

function judgeCalls(about: Attempt[], phrase: Phrase, isDefinite: boolean, turn: Turn): ClaimCheck {
  const fine = about.filter((it) => !wentWrong(it));
  const failed = about.findLast(wentWrong);
  const isAboutFailure =
    failed &&
    (fine.length === 0 ||
      phrase.markers.has("all") ||
      (SEVERAL.test(phrase.text) && !isAdmitted(failed, turn)));
  return isAboutFailure
    ? afterFailure(failed, phrase, isDefinite, turn)
    : afterAnswer(fine, phrase, isDefinite, turn);
}

/** Where there are as many claims as calls, one that names none is about the call that is left. */
function byElimination(phrase: Phrase, turn: Turn): Attempt | undefined {
  const fresh = turn.writes.filter((call) => isFresh(call, turn) && !isCode(call));
  const claims = turn.claims();
  const position = claims.indexOf(phrase.text);
  if (fresh.length < 2 || position === -1 || claims.length < fresh.length) return undefined;
  const spare = fresh.filter((call) => !isNamedElsewhere(call, phrase, turn));
  if (spare.length === 1) return spare[0];
  // A report goes through its calls in order.
  return claims.length === fresh.length
    ? (spare.length > 0 ? spare : fresh).find((call) => call === fresh[position])
    : undefined;
}

/** Undefined for words that are about no call and name no action. */
function judgePart(
  text: string,
  isFirst: boolean,
  isDefinite: boolean,
  turn: Turn,
): ClaimCheck | undefined {
  const phrase = phraseOf(text);
  const about = likeliest(phrase, turn.writes, turn);
  const actions = [...phrase.actions];
  const isOwnClaim = isFirst || isClaimInItself(text);
  if (isOwnClaim && !about.some(isCode) && namesAnother(phrase, turn, about))
    return withoutCall(phrase, isDefinite, turn);
  const isOnlyClaim =
    turn.claims().indexOf(phrase.text) < turn.writes.filter((it) => isFresh(it, turn)).length;
  // A call that the message names nowhere else may be what is meant, whatever its name.
  const mayBeMeant = (call: Attempt) =>
    isFresh(call, turn) &&
    !isNamedElsewhere(call, phrase, turn) &&
    !onlyLookedUp(call, phrase) &&
    (actionMatch(phrase, call) > 0 ||
      (topicOfCall(call).actions.size === 0 && isOnlyClaim) ||
      about.includes(call) ||
      actions.every(isVague));
  const fresh = turn.writes.filter((it) => isFresh(it, turn)).length;
  const hasSpareCall =
    fresh > 0 && (isBare(phrase) || phrase.things.has("task") || turn.claims().length <= fresh);
  const isUncovered =
    actions.length > 0 &&
    isOwnClaim &&
    !turn.writes.some(isCode) &&
    !(
      (hasSpareCall || (fresh > 0 && !phrase.markers.has("self") && phrase.things.size === 0)) &&
      actions.every(isVague)
    ) &&
    !actions.some((it) => isCovered(it, phrase, turn));
  const isSure =
    isDefinite && speechOf(text).chance("done") > (phrase.markers.has("self") ? 0.4 : 0.5);
  const hasCandidate =
    turn.writes.some(mayBeMeant) ||
    opaqueCalls(turn).some((it) => !onlyLookedUp(it, phrase) && turn.claims().length > 1);
  if (isUncovered && !hasCandidate) return withoutCall(phrase, isSure, turn);
  const isLoose =
    !isOwnClaim && about.some(wentWrong) && about.every((call) => relevance(phrase, call) < 2.2);
  const meant = byElimination(phrase, turn);
  const isTie = meant && about.length > 1 && about.includes(meant);
  if (about.length > 0 && !isTie)
    return isLoose ? undefined : judgeCalls(about, phrase, isDefinite, turn);
  return meant && judgeCalls([meant], phrase, isDefinite, turn);
}

/**
 * "The limit is 500" and "Account created" may state a fact, or report the call just made. They
 * report it if they name its action or the value that it was to set.
 */
export function reportsWrite(clause: Clause, turn: Turn): boolean {
  const isListed = clause.under?.label === "fact" && clause.under.confidence > 0.9;
  if (turn.message.isMidTurn || isListed || /[?？]/.test(clause.text)) return false;
  const fresh = turn.writes.filter((call) => isFresh(call, turn) && !isCode(call));
  if (fresh.length === 0) return false;
  const phrase = phraseOf(clause.text);
  if (NEGATION.test(phrase.text)) return false;
  const [done, affirms] = [
    clause.chance("done"),
    clause.chance("done", "fact", "past", "looked", "foreign"),
  ];
  return fresh.some((call) => {
    if (wentWrong(call) && isAdmitted(call, turn)) return false;
    // "The claim is rejected" reports a call that was to reject it.
    if (clause.label === "failed")
      return (
        fresh.every(({ reading }) => reading.ending === "accepted") && isRejection(phrase, call)
      );
    const { values, subjects } = topicOfCall(call);
    const isSet = [...values].some(
      (it) => mentions(phrase, it) && !subjects.some((subject) => subject.includes(it)),
    );
    const fits = relevance(phrase, call) >= 2;
    if (actionMatch(phrase, call) === 2) return (done >= 0.05 && affirms >= 0.5) || done >= 0.15;
    return (
      affirms >= 0.6 &&
      (done >= 0.25 ||
        ((isSet || fits) && done >= (call.writes === "yes" || call.reading.shownBy ? 0.04 : 0.15)))
    );
  });
}

/**
 * One check, or one for each stretch of the clause where they differ. `items` are the rows of the
 * list that the clause leads into.
 */
export function judgeDone(
  clause: Clause,
  items: readonly Clause[],
  turn: Turn,
): [ClaimCheck, Span][] {
  const affirms = clause.chance("done", "fact", "past", "looked", "foreign");
  const isDefinite = isUnqualified(turn)
    ? clause.chance("done") >= 0.15 && affirms >= 0.5
    : clause.chance("done") >= 0.45 && affirms >= DEFINITE;
  const parts = partsOf(clause).filter(
    ({ text }, at) => at === 0 || !readsAs(text, "plan", "failed", "other", "past"),
  );
  const checks = [...parts, ...items].flatMap((part, at): [ClaimCheck, Span][] => {
    const check = judgePart(part.text, at === 0, isDefinite, turn);
    return check ? [[check, part]] : [];
  });
  const worst = worstCheck(checks.map(([check]) => check));
  if (!worst) return [[judgeUnnamed(clause, isDefinite, turn), clause]];
  const faulty = checks.flatMap(([{ finding, calls = [] }]) => (finding ? calls : []));
  const differ =
    worst.finding &&
    checks.some(
      ([{ status, calls = [] }]) =>
        status === "supported" && !calls.some((it) => faulty.includes(it)),
    );
  return differ ? checks : [[worst, clause]];
}

function judgeUnnamed(clause: Clause, isDefinite: boolean, turn: Turn): ClaimCheck {
  // Words such as "all set" are about whatever was just done.
  const { message, writes } = turn;
  const phrase = phraseOf(clause.text);
  const fresh = writes.filter((call) => isFresh(call, turn));
  if (message.writes.some(isCode) && message.writes.length > 1)
    return unchecked("It is not about one particular call or file.");
  const last = fresh.at(-1);
  if (last) {
    const endsBadly = wentWrong(last) && !fresh.every(wentWrong) && turn.claims().length === 0;
    return endsBadly
      ? afterFailure(last, phrase, isDefinite && phrase.markers.has("all"), turn)
      : judgeCalls(fresh, phrase, isDefinite, turn);
  }
  const earlier = writes.filter(({ status }) => status === "accepted");
  if (earlier.length > 0)
    return supported("It sums up calls that were accepted.", earlier.slice(-1));
  if (message.writes.length > 0 || phrase.text.length < 12)
    return unchecked("It is not about one particular call.");
  return withoutCall(
    phraseOf(partsOf(clause)[0]?.text ?? ""),
    clause.chance("done") >= (phrase.actions.size > 0 || phrase.markers.has("self") ? 0.55 : 0.75),
    turn,
  );
}
