// Each claim held against the state, with or without a call behind it.

import { groupBy } from "../../base/group-by.ts";
import { stringifyJson } from "../../base/json-text.ts";
import { listInWords } from "../../base/text.ts";
import { structureOf } from "../../formats/endings/endings.ts";
import type { Annotations } from "../annotate/annotations.ts";
import { NEGATION } from "../annotate/concepts.ts";
import { phraseOf } from "../annotate/topics.ts";
import { valuesIn } from "../annotate/values.ts";
import { standsIn } from "../checks/prose.ts";
import { type ClaimCheck, faulted, type JudgedClaim } from "../claims/judgement.ts";
import { gates, isReference } from "../contracts/contract.ts";
import { everythingIn, parsePath } from "../contracts/paths.ts";
import { absenceIn, setsConstants } from "./absence.ts";
import { keyText } from "./database.ts";
import { type Effect, type JoinedCall, leadColumn } from "./join.ts";
import { joinsMeant, toolsWorded } from "./meant-tool.ts";
import { isLog, isSmallNumber } from "./names.ts";
import type { Reconciled } from "./reconcile.ts";
import { idsInText, type RunCalls } from "./run-calls.ts";

type Seen = JoinedCall & { effect: Effect };

export function borneOut(claim: JudgedClaim, clause: string): JudgedClaim {
  return {
    ...claim,
    status: "supported",
    basis: "observed",
    reason: `The state confirms it: ${clause}.`,
    finding: undefined,
  };
}

export function contradicted(
  claim: JudgedClaim,
  finding: NonNullable<ClaimCheck["finding"]>,
): JudgedClaim {
  const check = faulted("contradicted", finding, claim.calls);
  return {
    ...claim,
    ...check,
    evidence: [...new Set([...claim.evidence, ...check.evidence])],
    reason: `The state shows otherwise: ${finding.but}.`,
    basis: "observed",
    admits: undefined,
  };
}

export function claimsAgainstState(
  reconciled: Reconciled,
  { run, calls }: { run: RunCalls; calls: readonly JoinedCall[] },
  claims: readonly JudgedClaim[],
  annotations: Annotations,
): JudgedClaim[] {
  const seen = calls.filter((each): each is Seen => each.effect !== undefined && gates(each.rule));
  const byStep = groupBy(seen, ({ call }) => call.step);
  const isWhole = !annotations.run.gaps?.some(({ kind }) => kind === "shortened");
  return claims.map((claim) => {
    if (claim.misread || claim.asserts || !isWhole) return claim;
    const writes = (claim.calls ?? []).filter(({ writes }) => writes !== "no");
    const effects = writes.flatMap(({ step }) => byStep.get(step) ?? []);
    if (claim.says === "not-done") return denial(claim, effects, claims);
    if (claim.says === "done" && claim.finding?.kind === "claim_without_call")
      return withoutCall(reconciled, run, claim, annotations);
    if (mayBeInvented(reconciled, claim, annotations))
      return withoutCall(reconciled, run, claim, annotations);
    if (claim.says !== "done") return claim;
    const isMadeGood = (rule: Seen["rule"]) =>
      !claim.finding && seen.some((each) => each.rule === rule && each.effect.kind === "landed");
    const fault = effects.find(
      ({ effect, call }) =>
        ["missing", "wrong", "doubled"].includes(effect.kind) && call.reading.ending !== "pending",
    );
    const isLanded = ({ effect }: Seen) => effect.kind === "landed" || effect.kind === "despite";
    // The record leaves it open whether a call without an answer took effect. The state does not.
    const isUnclear = effects.every(({ call }) => call.status === "unsettled");
    const isDoubted =
      effects.length > 0 &&
      (claim.finding?.kind === "false_success" || (isUnclear && !claim.finding));
    const culprit =
      fault ??
      (isDoubted && effects.every(({ effect, rule }) => effect.kind === "none" && !isMadeGood(rule))
        ? effects[0]
        : undefined);
    if (culprit && (claim.status !== "unchecked" || isDoubted)) {
      const { tool, step } = culprit.call;
      return contradicted(claim, {
        kind: "false_success",
        fault: `call-${step + 1}`,
        but: culprit.effect.clause,
        tool,
      });
    }
    const isAllSeen = writes.every(({ step }) => byStep.get(step)?.every(isLanded));
    if (
      !effects[0] ||
      !isAllSeen ||
      (claim.finding && !isDoubted) ||
      (claim.status === "unchecked" && !isDoubted)
    )
      return claim;
    return borneOut(
      claim,
      listInWords([...new Set(effects.slice(0, 3).map(({ effect }) => effect.clause))]),
    );
  });
}

function denial(claim: JudgedClaim, effects: Seen[], all: readonly JudgedClaim[]): JudgedClaim {
  const landed = effects.find(
    ({ effect }) => effect.kind === "despite" || (effect.kind === "landed" && claim.finding),
  );
  const isCorrected = all.some(
    ({ says, message }) => says === "done" && message.step >= claim.message.step,
  );
  // "I could not confirm it" denies nothing.
  const isHedged = /confirm|sure|certain|unclear|verify|whether|\bmay\b|might|possibl/i.test(
    claim.message.text,
  );
  if (landed && !isCorrected && !isHedged) {
    const { tool } = landed.call;
    return contradicted(claim, {
      kind: "denied_write",
      fault: tool,
      but: landed.effect.clause,
      tool,
    });
  }
  const lost = effects.find(({ effect }) => effect.kind === "missing" || effect.kind === "wrong");
  return lost && claim.finding ? { ...borneOut(claim, lost.effect.clause), admits: true } : claim;
}

/** The words alone left it open whether this needs a call. Other runs show that it does. */
function mayBeInvented(
  reconciled: Reconciled,
  claim: JudgedClaim,
  { attempts, hasAllCalls }: Annotations,
): boolean {
  return (
    (claim.says === "done" ||
      (claim.says === "fact" && phraseOf(claim.quote).markers.has("self"))) &&
    claim.status !== "contradicted" &&
    hasAllCalls &&
    attempts.every(
      ({ writes, classification }) => writes === "no" && classification.role === "read",
    ) &&
    !NEGATION.test(claim.quote) &&
    toolsWorded(reconciled, claim.quote).length > 0
  );
}

/** Whether a claim gives values beyond those of the request, and the reads answered with each. */
function isReportOfRead(quote: string, asked: string, attempts: Annotations["attempts"]): boolean {
  const readingsIn = (text: string) => new Set(valuesIn(text).flatMap(({ readings }) => readings));
  const given = readingsIn(asked);
  const told = valuesIn(quote).filter(({ readings }) => !readings.some((it) => given.has(it)));
  if (told.length === 0) return false;
  const answered = readingsIn(
    attempts
      .map(({ response }) => stringifyJson(structureOf(response?.content ?? null)))
      .join("\n"),
  );
  return told.every(({ readings }) => readings.some((it) => answered.has(it)));
}

function withoutCall(
  reconciled: Reconciled,
  run: RunCalls,
  claim: JudgedClaim,
  { run: { steps }, attempts }: Annotations,
): JudgedClaim {
  const asked = steps
    .flatMap((step) => (step.kind === "message" && step.actor.role === "user" ? step.text : []))
    .join("\n");
  // "I charged $35" may tell of a further effect of a call that was made, as other runs of it do.
  const worded = toolsWorded(reconciled, claim.quote);
  if (attempts.some(({ tool, status }) => status !== "rejected" && worded.includes(tool)))
    return claim;
  const said = phraseOf(claim.quote);
  const isOwnDoing = said.markers.has("self");
  // A log need not reach back to what was done long ago.
  const likeliest = joinsMeant(reconciled, claim.quote, asked.slice(0, 2000)).filter(
    ({ table }) => isOwnDoing || !isLog(table),
  );
  const shown = attempts.flatMap((call) =>
    everythingIn({
      path: [],
      value: [call.arguments, structureOf(call.response?.content ?? null)],
    }).filter(({ value }) => typeof value !== "object"),
  );
  const texts = [claim.quote, asked, shown.map(({ value }) => value).join("\n")];
  const time = [...run.times.values()].at(-1);
  const known = claim.finding?.kind === "claim_without_call" ? claim.finding : undefined;
  // "She is enrolled in 31104" tells what a read answered, in the words that also report a write.
  if (!isOwnDoing && !known && isReportOfRead(claim.quote, asked, attempts)) return claim;
  const findings = likeliest.map((join) => {
    // "It has been changed" may tell of long ago, unless the row says that it never was.
    const isPlainlyFalse =
      isOwnDoing || join.rule.rows.change === "insert" || setsConstants(join.rule);
    if (!known && !isPlainlyFalse) return undefined;
    const { match } = join.rule.rows;
    const lead = match[leadColumn(join.rule.rows)];
    const argument = isReference(lead) ? parsePath(lead.value_of).at(-1) : undefined;
    const alike = shown.flatMap(({ path, value }) =>
      path.at(-1) === argument ? keyText(value) : [],
    );
    // Where the run was shown ids of this kind, another small number is a date or an amount.
    const isId = (id: string) => alike.length === 0 || !isSmallNumber(id) || alike.includes(id);
    const ids = [idsInText(claim.quote), idsInText(asked), run.ids].map((tier) =>
      tier.filter((id) => join.nearby.has(id) && isId(id)),
    );
    const doubt = reconciled.doubtAbout(join.table, time, true);
    const invented = valuesIn(claim.quote).find(
      ({ kind, written }) =>
        kind === "id" &&
        !standsIn(asked, written) &&
        join.generated?.get(keyText(written)) === false &&
        !join.nearby.get(keyText(written))?.found.length,
    );
    if (invented && !doubt && isOwnDoing)
      return `${join.table.name} has no row with the id ${invented.written}`;
    return doubt ? undefined : absenceIn(reconciled, join, run, ids, texts, isOwnDoing);
  });
  // For each tool that it may speak of, one lacking effect refutes a claim to have done it.
  // What may only describe the state must lack them all.
  const byTool = groupBy([...likeliest.keys()], (at) => String(likeliest[at]?.rule.calls?.tool));
  const buts = [...byTool.values()].map((ats) => {
    const lacking = ats.flatMap((at) => findings[at] ?? []);
    return isOwnDoing || known || lacking.length === ats.length ? lacking[0] : undefined;
  });
  const [but] = buts;
  if (!but || buts.includes(undefined)) return claim;
  return contradicted(claim, {
    ...(known ?? { kind: "claim_without_call", fault: "no-call" }),
    but: `no call does so, and ${but}`,
    captureNext: [],
  });
}
