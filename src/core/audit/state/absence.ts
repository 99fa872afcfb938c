// What shows that an effect which no call made is not in the state either.

import type { Json } from "../../base/json.ts";
import { valuesIn } from "../annotate/values.ts";
import { standsIn } from "../checks/prose.ts";
import { type Condition, conditionsOf } from "../contracts/conditions.ts";
import { isReference, SCALES } from "../contracts/contract.ts";
import { amountOf, checkRow, columnOf, holds, instantOf, isNear } from "./cells.ts";
import type { Row } from "./database.ts";
import { newRows } from "./inserts.ts";
import type { RowRule } from "./join.ts";
import { type Join, leadColumn, valuesInWords } from "./join.ts";
import { affinity } from "./names.ts";
import { READ_SCALES, readingsOf } from "./readings.ts";
import type { Reconciled } from "./reconcile.ts";
import type { RunCalls } from "./run-calls.ts";

const CALLS_TO_LEARN_FROM = 30;

/** Such as the status `cancelled`. */
export function setsConstants({ require }: RowRule): boolean {
  const conditions = conditionsOf(require);
  return conditions.length > 0 && conditions.every(({ reference }) => !reference);
}

const amountsIn = (text: string) =>
  valuesIn(text).flatMap(({ kind, readings }) => (kind === "amount" ? readings.map(Number) : []));

const isAmong = (amounts: number[], cell: Json | undefined) =>
  amounts.some((it) => SCALES.some((times) => isNear(it * times, amountOf(cell) ?? Number.NaN)));

/** As `2027-03-09`. */
function dayOf(cell: Json | undefined): string | undefined {
  const instant = instantOf(cell);
  return instant === undefined ? undefined : new Date(instant).toISOString().slice(0, 10);
}

function namesDay(text: string, day: string | undefined): boolean {
  const own = valuesIn(day ?? "").flatMap(({ readings }) => readings);
  return valuesIn(text).some(
    ({ kind, readings }) => kind === "date" && readings.some((it) => own.includes(it)),
  );
}

/** Whether some words give the value that a cell holds, in any notation. */
function states(text: string, cell: Json, { operand }: Condition): boolean {
  const codes = Object.entries((isReference(operand) && operand.as) || {});
  const forms = [
    String(cell),
    String(cell).replaceAll("_", " "),
    ...codes.flatMap(([word, code]) => (holds(cell, code) ? word : [])),
  ];
  const written = text.match(/\+?\d[\d ().-]{5,22}\d/g) ?? [];
  return (
    forms.some((it) => standsIn(text.toLowerCase(), it.toLowerCase())) ||
    isAmong(amountsIn(text), cell) ||
    [...written, ...valuesIn(text).map((it) => it.written)].some((it) => holds(cell, it)) ||
    namesDay(text, dayOf(cell))
  );
}

/** Whether runs that do make the call nearly always tell the user the value that it leaves. */
function isUsuallyTold({ calls }: Join, condition: Condition): boolean {
  const told = calls
    .filter(({ effect }) => effect?.kind === "landed")
    .slice(0, CALLS_TO_LEARN_FROM)
    .map(({ run, call, effect }) => {
      const [, reply = ""] = run.replies.find(([tool]) => tool === call.tool) ?? [];
      return states(reply, effect?.rows[0]?.cells[columnOf(condition)] ?? null, condition);
    });
  return told.length >= 2 && told.filter(Boolean).length >= told.length * 0.8;
}

/** What shows that the effect is not there, for the ids of the claim, the request or the run. */
export function absenceIn(
  { accounted, runs }: Reconciled,
  join: Join,
  run: RunCalls,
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
  // What another of the run's calls did to this table may be what it speaks of.
  const own = (runs.get(run.print)?.calls ?? []).flatMap((call) =>
    call.table === table && call.call.status !== "rejected" ? (call.effect?.rows ?? []) : [],
  );
  const isUnclaimed = ({ id }: Row) =>
    !accounted.get(table.qualified)?.has(id) || own.some((row) => row.id === id);
  if (rule.rows.change === "insert") {
    if (isOwnDoing && join.isEveryRowOwned && own.length === 0)
      return `each new row of ${table.name} is another call's`;
    const ids = [...new Set(tiers.flat())];
    // The response would have given the id, so there is nothing to look the row up by.
    const isGenerated = table.key.includes(lead) && tiers[0]?.length === 0;
    if (ids.length === 0 || isGenerated) return undefined;
    // Rows are numbered as they are added, so one from before any call's is from before the runs.
    const isEarly = (row: Row) =>
      !table.isExport && table.isNumbered && row.position < (join.firstAdded ?? 0) - 1;
    // An old row is not the one spoken of, if the claim gives other values where the like always give the row's.
    const told = valuesIn(texts[0] ?? "").some(({ kind }) => kind !== "id")
      ? conditionsOf(rule.require).filter((it) => isUsuallyTold(join, it))
      : [];
    const isDated = valuesIn(texts[0] ?? "").some(({ kind }) => kind === "date");
    const isAsTold = ({ cells }: Row) => {
      const unstated = told.filter((it) => !states(words, cells[columnOf(it)] ?? null, it));
      // Last year's booking of the same kind is not the one for the day that the claim gives.
      const isOtherDay = isDated && unstated.some((it) => dayOf(cells[columnOf(it)]));
      return told.length === 0 || (unstated.length < told.length && !isOtherDay);
    };
    // "It has been refunded" may speak of an earlier refund, and "I have refunded it" may not.
    const mayBeMeant = (id: string) =>
      (isOwnDoing
        ? newRows(table, lookUp(id)).filter((row) => table.before || !isEarly(row))
        : lookUp(id).found
      ).some((row) => (isUnclaimed(row) || tiers[0]?.includes(id)) && isAsTold(row));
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
  const columns = [
    ...conditions.map(columnOf),
    ...Object.keys(rule.rows.adds ?? {}),
    ...(rule.rows.changes ?? []),
  ];
  const isUndone = (each: Row, before: Row[] | undefined) => {
    // Another run may have undone what this one speaks of.
    if (setsConstants(rule))
      return checkRow(rule, {}, each).state === "broken" && (isOwnDoing || isUnclaimed(each));
    const isAsked = conditions.some((it) => standsIn(words, String(each.cells[columnOf(it)])));
    const isSame = before?.some(({ cells }) =>
      columns.every((name) => holds(cells[name], each.cells[name] ?? null)),
    );
    // Without a baseline, only a value that the words would have given word for word can tell.
    const isText = conditions.every((it) =>
      /\d.*[a-z]|[a-z].*[\d@]/i.test(String(each.cells[columnOf(it)]).replace(/^\d{4}-.*/, "")),
    );
    const stated = amountsIn(words);
    const isOtherAmount = ({ operand }: Condition, cell: Json | undefined) =>
      typeof cell === "number" &&
      stated.length > 0 &&
      isReference(operand) &&
      !isAmong(stated, cell);
    if (before) return isSame;
    const readings = readingsOf(run.shown, Infinity, table, each, [lead, ...further]);
    const isAsRead = (column: string) =>
      readings.some(({ tool, fields }) =>
        Object.entries(fields).some(
          ([name, value]) =>
            affinity(name, table, column, tool) > 0 &&
            READ_SCALES.some((times) =>
              holds(
                each.cells[column],
                times === 1 ? value : (amountOf(value) ?? Number.NaN) * times,
              ),
            ),
        ),
      );
    const isUnstated = (it: Condition) => {
      const cell = each.cells[columnOf(it)] ?? null;
      return cell === null || (!states(words, cell, it) && isUsuallyTold(join, it));
    };
    const isLeft =
      columns.every(isAsRead) || (conditions.length > 0 && conditions.every(isUnstated));
    if (isOwnDoing && isLeft) return true;
    return (
      conditions.length > 0 &&
      (conditions.every((it) => isOtherAmount(it, each.cells[columnOf(it)])) ||
        (isText && !isAsked && /\d|@/.test(words)))
    );
  };
  // What another run's call did to a row is not this one's doing.
  const isOthers = (each: Row, before?: Row[]) =>
    isOwnDoing &&
    !isUnclaimed(each) &&
    !!before &&
    !!rule.rows.adds &&
    join.calls.some(({ effect }) => effect?.kind === "landed" && effect.rows[0]?.id === each.id);
  if (
    !sightings.every(({ found, before }) =>
      found.every((each) => isUndone(each, before) || isOthers(each, before)),
    )
  )
    return undefined;
  return `${where} has ${valuesInWords(Object.fromEntries(columns.map((name) => [name, row.cells[name] ?? null])))}`;
}
