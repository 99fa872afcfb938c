// Each claim held against the state, with or without a call behind it.

import { groupBy } from "../../base/group-by.ts";
import type { Json } from "../../base/json.ts";
import { listInWords } from "../../base/text.ts";
import { structureOf } from "../../formats/endings/endings.ts";
import { actionWords, wordsOf } from "../../model/tool-names.ts";
import type { Annotations } from "../annotate/annotations.ts";
import { type Phrase, phraseOf, VAGUE_ACTIONS } from "../annotate/topics.ts";
import { valuesIn } from "../annotate/values.ts";
import { standsIn } from "../checks/prose.ts";
import { type ClaimCheck, faulted, type JudgedClaim } from "../claims/judgement.ts";
import { type Condition, conditionsOf } from "../contracts/conditions.ts";
import { gates, isReference, listOf, SCALES } from "../contracts/contract.ts";
import { everythingIn, parsePath } from "../contracts/paths.ts";
import { checkRow, columnOf, holds, isNear } from "./cells.ts";
import { keyText, type Row } from "./database.ts";
import { newRows } from "./inserts.ts";
import {
  type Effect,
  isSmallNumber,
  type Join,
  type JoinedCall,
  leadColumn,
  valuesInWords,
} from "./join.ts";
import { speaksOfTool } from "./names.ts";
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
    if (claim.says !== "done") return claim;
    if (claim.finding?.kind === "claim_without_call")
      return withoutCall(reconciled, run, claim, annotations);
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

/** How closely some words name what a rule's tool does. From 2 on, they may be about it. */
function fitOf(phrase: Phrase, { rule, table }: Join): number {
  const tool = phraseOf(listOf(rule.calls?.tool).flatMap(actionWords).join(" "));
  const place = phraseOf(wordsOf(table.name).join(" "));
  const shared = <Item>(one: Set<Item>, other: Set<Item>) => [...one].filter((it) => other.has(it));
  const actions = shared(phrase.actions, tool.actions);
  const isTelling = (action: (typeof actions)[number]) => !VAGUE_ACTIONS.includes(action);
  // To have refunded an order is not to have cancelled it.
  if (
    [...phrase.actions].some(isTelling) &&
    [...tool.actions].some(isTelling) &&
    !actions.some(isTelling)
  )
    return 0;
  const things = Math.min(
    2,
    shared(phrase.things, tool.things).length + shared(phrase.stems, tool.stems).length,
  );
  return (
    (actions.some(isTelling) ? 3 : actions.length) +
    things +
    Number(shared(phrase.stems, place.stems).length > 0) / 2
  );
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
  const joins = [...reconciled.joins.values()].filter(
    ({ rule }) => rule.rows.change && gates(rule),
  );
  const said = phraseOf(claim.quote);
  const isBare =
    [...said.actions].every((it) => VAGUE_ACTIONS.includes(it)) && said.things.size === 0;
  const meant = (phrase: Phrase) => {
    const fits = joins.map((join) => fitOf(phrase, join));
    const best = Math.max(2, ...fits.map(Math.floor));
    return joins.filter((_, at) => (fits[at] ?? 0) >= best);
  };
  const byMeaning = meant(said);
  const named =
    byMeaning.length > 0
      ? byMeaning
      : joins.filter(({ rule }) =>
          listOf(rule.calls?.tool).some((tool) =>
            speaksOfTool(tool, claim.quote, asked.slice(0, 2000)),
          ),
        );
  // "All done" is about what was asked for.
  const likeliest = named.length === 0 && isBare ? meant(phraseOf(asked.slice(0, 2000))) : named;
  const shown = attempts.flatMap((call) =>
    everythingIn({
      path: [],
      value: [call.arguments, structureOf(call.response?.content ?? null)],
    }).filter(({ value }) => typeof value !== "object"),
  );
  const texts = [claim.quote, asked, shown.map(({ value }) => value).join("\n")];
  const time = [...run.times.values()].at(-1);
  const findings = likeliest.map((join) => {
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
    if (invented && !doubt && said.markers.has("self"))
      return `${join.table.name} has no row with the id ${invented.written}`;
    return doubt ? undefined : absenceIn(reconciled, join, ids, texts, said.markers.has("self"));
  });
  const [but] = findings;
  if (!but || !claim.finding || findings.includes(undefined)) return claim;
  return contradicted(claim, {
    ...claim.finding,
    but: `no call does so, and ${but}`,
    captureNext: [],
  });
}

/** What shows that the effect is not there, for the ids of the claim, the request or the run. */
function absenceIn(
  { accounted }: Reconciled,
  join: Join,
  tiers: string[][],
  texts: string[],
  isOwnDoing: boolean,
): string | undefined {
  const { rule, table, nearby } = join;
  const lead = leadColumn(rule.rows);
  const words = texts.slice(0, 2).join("\n");
  const further = Object.keys(rule.rows.match).filter(
    (name) => name !== lead && isReference(rule.rows.match[name]) && rule.rows.change !== "insert",
  );
  /** Of the rows that share part of a key, those whose other parts the run names too. */
  const lookUp = (id: string) => {
    const { found, before } = nearby.get(id) ?? { found: [] };
    const tests = further.map((name) => {
      const namedIn = (text: string) => (row: Row) => standsIn(text, String(row.cells[name]));
      // A part that the run leaves unsaid may be any, and only a baseline shows that none changed.
      return texts.map(namedIn).find((test) => (before ?? found).some(test)) ?? (() => !!before);
    });
    const isMeant = (row: Row) => tests.every((test) => test(row));
    return { found: found.filter(isMeant), before: before?.filter(isMeant) };
  };
  const isUnclaimed = ({ id }: Row) => !accounted.get(table.qualified)?.has(id);
  if (rule.rows.change === "insert") {
    const ids = [...new Set(tiers.flat())];
    // The response would have given the id, so there is nothing to look the row up by.
    const isGenerated = table.key.includes(lead) && tiers[0]?.length === 0;
    if (ids.length === 0 || isGenerated) return undefined;
    // Rows are numbered as they are added, so one from before any call's is from before the runs.
    const isEarly = (row: Row) =>
      !table.isExport && table.isNumbered && row.position < (join.firstAdded ?? 0) - 1;
    // "It has been refunded" may speak of an earlier refund, and "I have refunded it" may not.
    const mayBeMeant = (id: string) =>
      (isOwnDoing
        ? newRows(table, lookUp(id)).filter((row) => table.before || !isEarly(row))
        : lookUp(id).found
      ).some((row) => isUnclaimed(row) || tiers[0]?.includes(id));
    if (ids.some(mayBeMeant)) return undefined;
    return `${table.name} has no new row with any ${lead} that the run names`;
  }
  const ids = tiers.find((tier) =>
    tier.some((id) => lookUp(id).found.length > 0 || lookUp(id).before?.length),
  );
  const sightings = (ids ?? [])
    .map(lookUp)
    .filter(({ found, before }) => found.length > 0 || before?.length);
  const [row] = sightings[0]?.found ?? [];
  if (!row || sightings.some(({ found, before = found }) => found.length < before.length))
    return undefined;
  const key = Object.fromEntries([lead, ...further].map((name) => [name, row.cells[name] ?? null]));
  const where = `the row of ${table.name} with ${valuesInWords(key)}`;
  if (rule.rows.change === "delete") return `${where} is still there`;
  const conditions = conditionsOf(rule.require);
  const columns = [...conditions.map(columnOf), ...Object.keys(rule.rows.adds ?? {})];
  const isUndone = (each: Row, before: Row[] | undefined) => {
    if (conditions.length > 0 && conditions.every(({ reference }) => !reference))
      return checkRow(rule, {}, each).state === "broken";
    const isAsked = conditions.some((it) => standsIn(words, String(each.cells[columnOf(it)])));
    const isSame = before?.some(({ cells }) =>
      columns.every((name) => holds(cells[name], each.cells[name] ?? null)),
    );
    // Without a baseline, only a value that the words would have given word for word can tell.
    const isText = conditions.every((it) =>
      /\d.*[a-z]|[a-z].*[\d@]/i.test(String(each.cells[columnOf(it)]).replace(/^\d{4}-.*/, "")),
    );
    const stated = valuesIn(words).flatMap(({ kind, readings }) =>
      kind === "amount" ? readings.map(Number) : [],
    );
    const isOtherAmount = ({ operand }: Condition, cell: Json | undefined) =>
      typeof cell === "number" &&
      stated.length > 0 &&
      isReference(operand) &&
      stated.every((it) => SCALES.every((times) => !isNear(it * times, cell)));
    if (before) return isSame;
    return (
      conditions.length > 0 &&
      (conditions.every((it) => isOtherAmount(it, each.cells[columnOf(it)])) ||
        (isText && !isAsked && /\d|@/.test(words)))
    );
  };
  if (!sightings.every(({ found, before }) => found.every((each) => isUndone(each, before))))
    return undefined;
  return `${where} has ${valuesInWords(Object.fromEntries(columns.map((name) => [name, row.cells[name] ?? null])))}`;
}
