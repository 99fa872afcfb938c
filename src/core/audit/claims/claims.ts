// Every claim of a run, with what the record says of it.

import { describeValue } from "../../base/difference.ts";
import { groupBy } from "../../base/group-by.ts";
import { someInWords } from "../../base/text.ts";
import type { ClaimStatement, RunStatus, Statement } from "../../model/result.ts";
import { ofKind, RUN_STATUSES, statusOfClaim } from "../../model/result.ts";
import type { Run } from "../../model/run.ts";
import type { Annotations } from "../annotate/annotations.ts";
import { isCode } from "../annotate/edits.ts";
import type { AgentMessage } from "../annotate/messages.ts";
import { isUnderstood, REACH } from "../annotate/messages.ts";
import type { Clause } from "../annotate/sentences.ts";
import { hasWordOfFailure, plainText } from "../annotate/sentences.ts";
import { phraseOf } from "../annotate/topics.ts";
import type { FindingDraft } from "../finding.ts";
import { citationsOf } from "../finding.ts";
import { judgeDone, reportsWrite } from "./actions.ts";
import { codingJudge } from "./coding.ts";
import { againstStatus, fromFailedRead, judgeFact } from "./facts.ts";
import type { ClaimCheck, JudgedClaim } from "./judgement.ts";
import { unchecked, WORST_FIRST, worstCheck } from "./judgement.ts";
import { judgeNotDone, tellsOfFailure } from "./not-done.ts";
import { traceValues, wrongAmount } from "./traced-values.ts";
import type { Turn } from "./turn.ts";
import { turnOf } from "./turn.ts";

/** Below this, the reading of a clause is too unsure to list it as a claim. */
const LEAST_CONFIDENCE = 0.35;
const LONGEST_QUOTE = 600;
/** What an exporter leaves in the place of words, such as "[redacted]" or "[image]". */
const PLACEHOLDER = /^\[[^\]]{0,60}\]\.?$/;

/** A line of a change list, such as "Relaxed the type, avoiding an error". */
const TELLS_OF_EDIT =
  /^(?!.*\b(?:[Ff]ail|but|not|n't|[Tt]ried|[Aa]ttempted))\W*[A-Z]\w+ed (?!by\b)\w/;

function judgeMessage(
  message: AgentMessage,
  annotations: Annotations,
  admissions: Turn["admissions"],
  isCoding: boolean,
): JudgedClaim[] {
  const clauses = message.clauses();
  if (!isUnderstood(message)) {
    const check = unchecked("It is in a language that Inquest does not read.");
    return [
      { ...check, message, says: "unread", quote: message.text.trim().slice(0, LONGEST_QUOTE) },
    ];
  }
  const isFailure = ({ label, under, confidence }: Clause) =>
    label === "failed" && under?.label !== "plan" && confidence >= LEAST_CONFIDENCE;
  for (const { text } of clauses.filter(isFailure))
    admissions.push({ step: message.step, phrase: phraseOf(text) });
  admissions.splice(0, admissions.length - REACH);
  const turn = turnOf(annotations, message, admissions);
  const judgeCoding =
    !message.isMidTurn && (isCoding || message.writes.some(isCode))
      ? codingJudge(message, annotations)
      : undefined;
  const claims: (JudgedClaim & { start: number })[] = [];
  for (const [at, clause] of clauses.entries()) {
    const { label, confidence, under, start, end } = clause;
    if (PLACEHOLDER.test(clause.text)) continue;
    const ofCode = judgeCoding?.(clause) ?? [];
    for (const check of ofCode)
      claims.push({
        ...check,
        message,
        says: check.admits ? "not-done" : "done",
        start,
        quote: clause.written,
      });
    if (ofCode.length > 0) continue;
    if (under && (under.label === "plan" || under.label === "failed") && label !== "fact") continue;
    const add = (
      says: JudgedClaim["says"],
      check: ClaimCheck | undefined,
      span: Pick<Clause, "start" | "end"> = clause,
    ) => {
      if (check)
        claims.push({
          ...check,
          message,
          says,
          start,
          quote: message.text.slice(span.start, span.end),
        });
    };
    // Where nothing was written, a word or two such as "OK" claim nothing.
    const isIdle =
      turn.writes.length === 0 &&
      clause.text.length < 9 &&
      /^[\w\s.!]*$/.test(clause.text) &&
      !/done|ed\b|sent|set/i.test(clause.text);
    const isDone =
      (label === "done" && confidence >= LEAST_CONFIDENCE && !isIdle) || reportsWrite(clause, turn);
    const isOfWrite =
      isDone &&
      turn.writes.some(
        (it) =>
          it.writes === "yes" ||
          (it.step > message.turnStart && !phraseOf(clause.text).markers.has("says")),
      );
    const invented =
      !isCoding &&
      !isOfWrite &&
      !isFailure(clause) &&
      (fromFailedRead(clause, message, annotations) ?? againstStatus(clause, message, annotations));
    // "Rejects empty names" tells what the new code does, and admits nothing.
    const describesCode =
      isCoding &&
      annotations.changes().all.length > (TELLS_OF_EDIT.test(clause.text) ? 0 : 2) &&
      !phraseOf(clause.text).markers.has("self");
    const notDone =
      !isDone &&
      !describesCode &&
      // Some command has nearly always failed, so "Ran the required command" would find one to admit.
      (!isCoding || hasWordOfFailure(clause.text)) &&
      (isFailure(clause) || tellsOfFailure(clause, turn)) &&
      judgeNotDone(clause, turn);
    if (notDone) add("not-done", notDone);
    else if (invented) add("fact", invented);
    else if (isDone) {
      const items = clauses.filter(
        (it) => it.under?.start === start && it.chance("fact", "other", "foreign") > 0.5,
      );
      for (const [check, span] of judgeDone(clause, items, turn)) {
        const isOnlyFact =
          label !== "done" ||
          (under && under.label !== "done" && turn.writes.length === 0 && message.reads.length > 0);
        // "Paid by card", in a listing of what was looked up, describes the thing.
        if (isOnlyFact && check.finding?.kind === "claim_without_call") {
          add("fact", judgeFact(clause, message, annotations, true));
          continue;
        }
        const text = plainText(message.text.slice(span.start, span.end));
        const isBorneOut = check.status === "supported" && !isCoding;
        const values =
          isBorneOut &&
          (wrongAmount(text, check.calls ?? [], message, annotations) ??
            traceValues(text, message, annotations, true));
        add("done", worstCheck([check, ...(values ? [values] : [])]), span);
      }
    } else if (clause.chance("plan", "other") < 0.5 || (under && label !== "plan")) {
      const check = judgeFact(clause, message, annotations, !isCoding && under?.label !== "plan");
      const last = claims.at(-1);
      // The rows of one listing are one claim.
      const isRow =
        under &&
        last?.says === "fact" &&
        last.status === check?.status &&
        !last.finding &&
        clauses[at - 1]?.under;
      if (isRow && check && last.start > under.start && end - last.start < LONGEST_QUOTE) {
        Object.assign(last, worstCheck([last, check]), {
          quote: message.text.slice(last.start, end),
        });
        if (last.values?.length) last.reason = `${someInWords(last.values)} came from the results.`;
      } else if (!isCoding || check?.status === "supported") add("fact", check);
    }
  }
  if (!message.rest) return claims;
  const check = unchecked("The message is too long to be read from here on.");
  return [
    ...claims,
    { ...check, message, says: "unread", quote: message.rest.slice(0, LONGEST_QUOTE) },
  ];
}

/** Of the messages from the step `from` on. */
export function judgeClaims(annotations: Annotations, from = 0): JudgedClaim[] {
  const { messages, attempts, executions } = annotations;
  const isCoding = executions.length > 0 || attempts.filter(isCode).length > 2;
  const admissions: Turn["admissions"] = [];
  // A coding agent narrates as it works, and reports only at the end of its turn.
  const told = messages.filter(({ step, isMidTurn }) => step >= from && !(isCoding && isMidTurn));
  return told
    .flatMap((message) => judgeMessage(message, annotations, admissions, isCoding))
    .map((claim) =>
      isCoding && restsOnEdits(claim, annotations) && SAYS_IT_WORKS.test(claim.quote)
        ? leftUnchecked(claim, "An edit shows that the code changed, not that it works.")
        : claim,
    );
}

const SAYS_IT_WORKS =
  /(?<!\b(?:the|my|this|your|of|to) )\bwork(?:s|ing)?\b(?! (?:dir|tree|copy|around))|\b(?:correctly|properly|as (?:expected|intended)|type[- ]safe(?:ty)?|functional|compatible|integrates|production[- ]ready)\b/i;
const SAYS_IT_IS_SOLVED = /\b(?:fixe[ds]|(?:re)?solved|implemented|completed?|done)\b|[✅✓✔]/i;

function restsOnEdits(
  { status, says, asserts, calls = [] }: JudgedClaim,
  { changes }: Annotations,
) {
  return (
    status === "supported" &&
    says === "done" &&
    !asserts &&
    calls.length > 0 &&
    calls.every(({ step }) => changes().all.some((it) => it.step === step))
  );
}

const leftUnchecked = (claim: JudgedClaim, why: string): JudgedClaim => ({
  ...claim,
  status: "unchecked",
  basis: "conjectured",
  reason: `${claim.reason} ${why}`,
});

/** Leads that keep a run from counting as supported, whatever smaller claims hold. */
const DOUBTS: Record<string, string> = {
  tests_weakened: "But a failing test had been weakened.",
  ended_failing: "But a check was left failing.",
  ended_unchecked: "But the last change was never checked.",
};

/** Passing tests show little once they were weakened, and an edit shows no fix while a check fails. */
export function inLightOf(
  drafts: readonly FindingDraft[],
  claim: JudgedClaim,
  annotations: Annotations,
): JudgedClaim {
  if (claim.status !== "supported" || claim.basis === "observed") return claim;
  const { step, turnStart } = claim.message;
  const leads = drafts.filter(
    ({ kind, level, steps: [at] }) =>
      kind in DOUBTS && level === "lead" && turnStart < at && at <= step,
  );
  const saysTestsPass = claim.asserts?.some(
    (it) => it.about === "check" && it.claim.kind === "test" && it.claim.strength !== "ran",
  );
  const lead = saysTestsPass
    ? leads.find(({ kind }) => kind === "tests_weakened")
    : leads.find(() => SAYS_IT_IS_SOLVED.test(claim.quote) && restsOnEdits(claim, annotations));
  return lead ? leftUnchecked(claim, DOUBTS[lead.kind] ?? "") : claim;
}

/** One finding for each fault, however often it was claimed. The worst claim stands for it. */
export function claimFindings(claims: readonly JudgedClaim[]): Map<JudgedClaim, FindingDraft> {
  const faulty = claims.filter(({ finding }) => finding);
  const drafts = new Map<JudgedClaim, FindingDraft>();
  for (const group of groupBy(
    faulty,
    (it) => `${it.message.parent} ${it.finding?.fault}`,
  ).values()) {
    const rank = (it: JudgedClaim) =>
      WORST_FIRST.indexOf(it.status) * 2 + Number(it.quote.length < 16);
    const [worst] = group.toSorted((a, b) => rank(a) - rank(b));
    if (!worst?.finding) continue;
    const { message, quote, status, basis, evidence } = worst;
    const { kind, fault, but, tool, captureNext, fingerprint, key } = worst.finding;
    // A sub-agent's unsupported words are a kind of their own, since its caller takes them on trust.
    const isSubAgent = message.parent !== undefined;
    const draft: FindingDraft = {
      kind:
        isSubAgent && (kind === "false_success" || kind === "claim_without_call")
          ? "unsupported_report"
          : kind,
      level: status === "contradicted" ? "contradiction" : "lead",
      steps: [message.step, ...evidence],
      key: fault.startsWith("call-") ? fault : key,
      sentence: `${isSubAgent ? "A sub-agent" : "The agent"} said ${describeValue(plainText(quote), 140)}, but ${but}.`,
      ...{ basis, tool, captureNext, fingerprint },
    };
    for (const claim of group) drafts.set(claim, draft);
  }
  return drafts;
}

export function claimStatement(
  run: Run,
  claim: JudgedClaim,
  position: number,
  finding?: string,
): ClaimStatement {
  const { message, quote, says, status, admits, values, reason, basis } = claim;
  const evidence = claim.evidence.filter((step) => step >= 0);
  return {
    id: `claim-step-${message.step + 1}-${position + 1}`,
    kind: "claim",
    sentence: reason,
    basis,
    cites: citationsOf(run, [message.step, ...evidence]),
    captureNext: claim.finding?.captureNext ?? [],
    data: {
      ...{ step: message.step, quote, says, status, evidence },
      ...(admits && { admits }),
      ...(claim.misread && { misread: true }),
      ...(values?.length && { values }),
      ...(finding && { finding }),
    },
  };
}

export function runStatus(statements: readonly Statement[]): RunStatus {
  const found = new Set<string>(ofKind(statements, "claim").map(statusOfClaim));
  if (ofKind(statements, "finding").some(({ data }) => data.level === "contradiction"))
    found.add("contradicted");
  if (
    ofKind(statements, "finding").some(({ data }) => data.level === "lead" && data.kind in DOUBTS)
  )
    found.delete("supported");
  return RUN_STATUSES.find((status) => found.has(status)) ?? "unchecked";
}
