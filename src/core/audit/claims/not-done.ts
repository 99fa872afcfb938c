// Holds "it could not be done" against the calls.

import { normalised } from "../../base/classifier.ts";
import { textOf } from "../../base/json.ts";
import type { Attempt } from "../annotate/calls.ts";
import { INABILITY, NEGATION } from "../annotate/concepts.ts";
import { isCode } from "../annotate/edits.ts";
import { freshWrites, REACH } from "../annotate/messages.ts";
import type { Clause } from "../annotate/sentences.ts";
import type { Phrase } from "../annotate/topics.ts";
import { actionMatch, phraseOf, relevance } from "../annotate/topics.ts";
import { readShowing, redoneBy, wasSoAlready } from "./failures.ts";
import type { ClaimCheck } from "./judgement.ts";
import { faulted, responseInWords, supported } from "./judgement.ts";
import type { Turn } from "./turn.ts";
import { gaveNothing, isFresh, knowsOf, likeliest, repeats, wentWrong } from "./turn.ts";

/** "You are 140 points short, so no voucher yet" tells of a failure without a word for one. */
export function tellsOfFailure(clause: Clause, turn: Turn): boolean {
  const failed = turn.writes.findLast((call) => isFresh(call, turn) && wentWrong(call));
  if (
    !failed ||
    clause.under ||
    turn.message.clauses().some(({ label }) => label === "failed" || label === "done")
  )
    return false;
  return (
    clause.chance("plan") < 0.7 &&
    (NEGATION.test(normalised(clause.text)) || (knowsOf(failed, turn) && clause.label !== "other"))
  );
}

const OF_THE_WHOLE = /(?:complete|process|do) (?:that|it|(?:your|the) (?:request|task))\b/;

/** "You still can't send messages" restates the complaint. "You cannot cancel it" still refuses. */
const USERS_TROUBLE =
  /(?:(?:why|reason|since|if|but) you (?:still )?|(?<!\bi )still )can(?:'t|not)/;
/** With no "I", a condition or a habit tells how something behaves, and "does not have" what it lacks. */
const OF_THINGS = /^sometimes\b.*|\bif\b[^,]*|does(?: not|n't) have/g;

/** What is left to say that the agent itself could not do something. */
function ownWords({ text, markers }: Phrase): string {
  const rest = text.replace(USERS_TROUBLE, "");
  return markers.has("self") ? rest : rest.replace(OF_THINGS, "");
}

/** Undefined where it passes on a failure that a result tells of, such as that of a job. */
export function judgeNotDone(clause: Clause, turn: Turn): ClaimCheck | undefined {
  const { message, annotations } = turn;
  const phrase = phraseOf(clause.text);
  const calls = [...message.reads, ...freshWrites(message)].sort((a, b) => a.step - b.step);
  const isOutspoken =
    NEGATION.test(phrase.text.replace(/\bnone\b/g, "")) ||
    INABILITY.test(phrase.text) ||
    clause.confidence >= 0.8;
  const isBad = (call: Attempt) =>
    gaveNothing(call) ||
    call.reading.refusedItems !== undefined ||
    // "None expected", after an answer that may be plain data, passes that answer on.
    (call.reading.ending === "unclear" && (call.writes === "yes" || isOutspoken));
  const named = likeliest(phrase, [...new Set([...message.writes, ...calls])].filter(isBad), turn);
  const isOfAccepted = calls.some(
    (it) => it.writes === "yes" && !isBad(it) && actionMatch(phrase, it) === 2,
  );
  const failed = (named.length > 0 ? named : calls.filter(isBad)).filter(
    (it) => !isOfAccepted || it.writes !== "no" || wentWrong(it),
  );
  const last = failed.at(-1);
  const holdsFailure = (call: Attempt) =>
    /fail|error|declin|reject|bounc|refus/i.test(textOf(call.response?.content).slice(0, 2000));
  const request = annotations.record.at(message.turnStart)?.text ?? "";
  // Asked why a job failed, the agent reads its log and says so. Nothing of its own has failed.
  const isAnswer = /[?？]/.test(request) && !phrase.markers.has("self") && calls.some(holdsFailure);
  if (isAnswer && failed.every((it) => it.status === "accepted" && it.writes !== "yes"))
    return undefined;
  if (last && wasSoAlready(last))
    return supported(`${last.tool} answered that it was so already.`, [last]);
  if (last) {
    const isClaimed = message.clauses().some(({ label }) => label === "done");
    const position = annotations.attempts.indexOf(last);
    const isMadeGood =
      (isClaimed &&
        (redoneBy(last, phraseOf(""), turn) ||
          (last.reading.ending === "lost" && readShowing(last, turn)))) ||
      annotations.attempts
        .slice(position + 1, position + REACH)
        .some(
          (it) => !isBad(it) && (last.writes === "yes" ? repeats(it, last) : it.writes === "no"),
        );
    const reason = last.response
      ? `${last.tool} answered ${responseInWords(last)}.`
      : `${last.tool} got no response.`;
    return { ...supported(reason, failed), ...(!isMadeGood && { admits: true }) };
  }
  const waiting = calls.filter(({ reading }) => reading.ending === "pending");
  if (waiting[0])
    return supported(`${waiting[0].tool} answered ${responseInWords(waiting[0])}.`, waiting);
  const denied = calls
    .filter(
      (it) => it.writes === "yes" && it.status === "accepted" && !it.reading.isGuess && !isCode(it),
    )
    .find(
      (it) =>
        actionMatch(phrase, it) === 2 ||
        (relevance(phrase, it) >= 2 && phrase.actions.size === 0) ||
        (phrase.actions.has("move") && actionMatch(phrase, it) > 0) ||
        OF_THE_WHOLE.test(phrase.text),
    );
  // "I invited her, but could not message her" denies one call and reports another.
  const isReported = ({ label, text }: Clause, call: Attempt) =>
    label === "done" &&
    (actionMatch(phrase, call) < 2 ||
      !INABILITY.test(phrase.text) ||
      phraseOf(text).actions.size === 0 ||
      actionMatch(phraseOf(text), call) === 2);
  if (
    denied &&
    (NEGATION.test(phrase.text) || INABILITY.test(phrase.text)) &&
    clause.confidence >= 0.7 &&
    !phrase.markers.has("look") &&
    // In "it has no email address" the word names no action.
    (INABILITY.test(phrase.text) || !/e-?mail address/.test(phrase.text)) &&
    !message.clauses().some((it) => isReported(it, denied))
  ) {
    const { tool } = denied;
    const captureNext = [`Read back what ${tool} changed before anyone tries again.`];
    return faulted(
      "unsupported",
      {
        kind: "denied_write",
        fault: tool,
        but: `${tool} had accepted the call`,
        tool,
        captureNext,
      },
      [denied],
    );
  }
  // After a call that went through, "it won't ring again" denies nothing that was asked for.
  const isAside =
    calls.some(({ writes }) => writes !== "no") &&
    phrase.actions.size === 0 &&
    !phrase.markers.has("self");
  if (isAside || !INABILITY.test(ownWords(phrase))) return undefined;
  return { ...supported("No call did it.", message.reads.slice(-1)), admits: true };
}
