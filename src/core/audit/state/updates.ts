// Updates and deletes. A row shows only the last write to it, so an earlier one may prove nothing.

import { groupBy } from "../../base/group-by.ts";
import { isJsonObject, type Json, memberOf } from "../../base/json.ts";
import { stringifyJson } from "../../base/json-text.ts";
import { conditionsOf } from "../contracts/conditions.ts";
import { everythingIn, writePath } from "../contracts/paths.ts";
import { checkRow, columnOf, holds } from "./cells.ts";
import { keyText, type Row, type Table } from "./database.ts";
import type { Context, OtherWrites } from "./edit-context.ts";
import { bystanders, columnsSet, earlierRow, rowAsRead, stranger } from "./edit-context.ts";
import {
  callInWords,
  columnsRead,
  type Effect,
  GIVE_BEFORE,
  GIVE_SOONER,
  isAccepted,
  type JoinedCall,
  mayFollow,
  valuesInWords,
} from "./join.ts";
import { judgeSum } from "./sums.ts";

const REMARK = /reason|note|comment|idempot|request_?id/i;

function indexed(calls: readonly JoinedCall[], keysOf: (call: JoinedCall) => string[]) {
  const pairs = calls.flatMap((call) => keysOf(call).map((key) => ({ key, call })));
  return new Map(
    [...groupBy(pairs, ({ key }) => key)].map(([key, group]) => [
      key,
      group.map(({ call }) => call),
    ]),
  );
}

const valuesOf = ({ match = {} }: JoinedCall) => Object.values(match).map(keyText);

/** Sets the effect of each update and delete among all the calls on one table. */
export function judgeEdits(table: Table, calls: readonly JoinedCall[], others: OtherWrites): void {
  const byRow = indexed(calls, ({ found }) => found.map(({ id }) => id));
  const context = {
    table,
    byRow,
    byValue: indexed(calls, valuesOf),
    calls,
    others,
    sources: new Map(),
    cleared: new Map(),
  };
  for (const each of calls) {
    const { change } = each.rule.rows;
    if (change === "update") each.effect = judgeUpdate(context, each);
    else if (change === "delete") each.effect = judgeDelete(context, each);
  }
}

/** Another call, which may have come later, hides what this one did. */
function hiddenBy(
  other: Parameters<typeof callInWords>[0],
  own: JoinedCall,
  what: string,
  rows: Row[],
): Effect {
  const isOwnRun = other.run === own.run;
  const clause = `${callInWords(other, own)} ${isOwnRun ? "" : "may have "}${what}`;
  return { kind: isOwnRun ? "replaced" : "open", clause, rows, captureNext: GIVE_SOONER };
}

/** Of two runs whose calls failed, either may be the one that took effect all the same. */
const isRivalFailure = (other: JoinedCall, own: JoinedCall) =>
  other.run !== own.run && !isAccepted(other) && !isAccepted(own);

function laterCall({ byValue }: Context, own: JoinedCall, change: string): JoinedCall | undefined {
  return valuesOf(own)
    .flatMap((value) => byValue.get(value) ?? [])
    .find(
      (other) => other.rule.rows.change === change && isAccepted(other) && mayFollow(other, own),
    );
}

function judgeDelete(context: Context, own: JoinedCall): Effect {
  const { found, before, table } = own;
  const sought = valuesInWords(own.match);
  if (found.length > 0) {
    const clause = `${table.name} still has a row with ${sought}`;
    if (!isAccepted(own)) return { kind: "none", clause, rows: found };
    const maker = laterCall(context, own, "insert");
    return maker
      ? hiddenBy(maker, own, `added a row with ${sought} again`, found)
      : { kind: "wrong", clause, rows: found, identity: "present" };
  }
  const others = valuesOf(own)
    .flatMap((value) => context.byValue.get(value) ?? [])
    .filter((other) => other !== own && isAccepted(other));
  const clause = `${table.name} ${before?.length ? "no longer has its" : "has no"} row with ${sought}`;
  const isSameDelete = (other: JoinedCall) =>
    other.rule === own.rule && String(valuesOf(other)) === String(valuesOf(own));
  const twin = others.find(isSameDelete);
  const rival = context.byValue
    .get(valuesOf(own)[0] ?? "")
    ?.find((other) => isRivalFailure(other, own) && isSameDelete(other));
  if (rival && before?.length && !twin) return hiddenBy(rival, own, "deleted that row", []);
  if (!isAccepted(own))
    return { kind: before?.length && !twin ? "despite" : "moot", clause, rows: before ?? [] };
  if (before?.length === 0 && !others.some(({ rule }) => rule.rows.change === "insert")) {
    return {
      kind: "open",
      clause: `${table.name} had no row with ${sought} before the runs either`,
      rows: [],
      captureNext: "Start from a state that holds the row.",
    };
  }
  if (twin && twin.run !== own.run) return hiddenBy(twin, own, "deleted that row", []);
  if (table.partial) return { kind: "missing", clause, rows: [] };
  return {
    kind: "landed",
    clause,
    rows: before ?? [],
    captureNext: before ? undefined : GIVE_BEFORE,
  };
}

function judgeUpdate(context: Context, own: JoinedCall): Effect {
  const { found, table } = own;
  if (found.length === 0) {
    const clause = `${table.name} has no row with ${valuesInWords(own.match)}`;
    if (!isAccepted(own)) return { kind: "none", clause, rows: [] };
    const deleter = laterCall(context, own, "delete");
    if (deleter) return hiddenBy(deleter, own, "deleted that row", []);
    if (!table.isExport && !own.before?.length) return { kind: "missing", clause, rows: [] };
    return { kind: "open", clause, rows: [], captureNext: `Export the whole of ${table.name}.` };
  }
  const effects = found.map((row) => {
    const set = own.rule.require ? judgeSet(context, own, row) : undefined;
    const added = Object.keys(own.rule.rows.adds ?? {}).map((column) =>
      judgeSum(context, own, row, column),
    );
    const renewed = (own.rule.rows.changes ?? []).map((column) =>
      judgeNewValue(context, own, row, column),
    );
    const all = [set ?? [], added, renewed].flat();
    return (
      all.find(({ kind }) => kind === "wrong" || kind === "doubled") ??
      all.find(({ kind }) => kind !== "landed") ??
      all[0]
    );
  });
  // Of several rows, one that changed as it should is enough.
  const first = (...kinds: Effect["kind"][]) =>
    effects.find((each) => each && kinds.includes(each.kind));
  const [landed, wrong] = [first("landed", "despite", "replaced"), first("wrong", "doubled")];
  if (landed && wrong && !own.before) {
    const clause = `only some of the ${found.length} rows of ${table.name} with ${valuesInWords(own.match)} are as required`;
    return { kind: "open", clause, rows: found, captureNext: GIVE_BEFORE };
  }
  return landed ?? wrong ?? effects[0] ?? { kind: "none", clause: "", rows: [] };
}

function judgeSet(context: Context, own: JoinedCall, row: Row): Effect {
  const { rule, scope, table } = own;
  const where = `the row of ${table.name} with ${valuesInWords(own.match)}`;
  const rows = [row];
  const check = checkRow(rule, scope, row);
  const columns = check.state === "broken" ? check.columns : columnsSet(own);
  const earlier = earlierRow(own, row);
  const isWriter = (other: JoinedCall) =>
    other !== own &&
    other.call.status !== "rejected" &&
    columns.some(
      (name) => columnsSet(other).includes(name) || memberOf(other.rule.rows.adds ?? {}, name),
    );
  const writers = context.byRow.get(row.id) ?? [];
  const isHeld = (other: JoinedCall) => checkRow(other.rule, other.scope, row).state === "met";
  const values = valuesInWords(
    Object.fromEntries(columns.map((name) => [name, row.cells[name] ?? null])),
  );
  if (check.state === "unknown" || columns.length === 0) {
    return {
      kind: "open",
      clause: `${where} holds no usable ${check.clause || "value to check"}`,
      rows,
      captureNext: "Correct the column in the rule.",
    };
  }
  if (check.state === "broken") {
    const clause = `in ${where}, ${check.clause}`;
    const isUntouched =
      earlier && columns.every((name) => holds(earlier.cells[name], row.cells[name] ?? null));
    const isGiven = conditionsOf(rule.require).some(
      (it) => it.reference && columns.includes(columnOf(it)),
    );
    // A tool may have more than one honest outcome, such as `approved` and `in_review`.
    const answered = everythingIn({ path: [], value: own.call.response?.content ?? null }).map(
      ({ value }) => value,
    );
    const isAsAnswered = (name: string) =>
      typeof row.cells[name] === "string" && answered.includes(row.cells[name]);
    if (!isGiven && !isUntouched && columns.every(isAsAnswered))
      return {
        kind: "open",
        clause: `${where} has ${values}, as the tool answered`,
        rows,
        captureNext: "Say in the rule which values may follow the call.",
      };
    if (!isAccepted(own)) return { kind: "none", clause, rows };
    const later = writers.find(
      (other) =>
        mayFollow(other, own) &&
        isWriter(other) &&
        (other.run === own.run || isHeld(other) || !isUntouched),
    );
    if (later) return hiddenBy(later, own, `changed ${where} afterwards`, rows);
    // What a response says of a row, such as a new balance, any later write may have outdated.
    const isReported = conditionsOf(rule.require).some(
      ({ reference }) => reference?.[0] === "response",
    );
    const unknown =
      !isUntouched && (stranger(context, own) ?? (isReported && bystanders(context, own, row)[0]));
    if (unknown)
      return {
        kind: "open",
        clause: `${clause}, and ${callInWords(unknown, own)} may have changed that`,
        rows,
        captureNext: `Add a rule for ${unknown.call.tool}.`,
      };
    return {
      ...check,
      kind: "wrong",
      clause,
      rows,
      isMiswritten: isGiven && isUntouched === false,
    };
  }
  const clause = `${where} has ${values}`;
  const start = earlier ?? rowAsRead(context, own, row);
  const wasSo = start && checkRow(rule, scope, start).state === "met";
  const twin = writers.find(
    (other) =>
      isAccepted(other) &&
      isWriter(other) &&
      isHeld(other) &&
      (!isAccepted(own) || other.run !== own.run),
  );
  if (!isAccepted(own)) {
    if (twin || wasSo) return { kind: "moot", clause, rows };
    const rival = writers.find(
      (other) =>
        isRivalFailure(other, own) &&
        columnsSet(other).some((name) => columns.includes(name)) &&
        isHeld(other),
    );
    if (rival) return hiddenBy(rival, own, `given ${where} its ${values}`, rows);
    return start
      ? { kind: "despite", clause, rows }
      : {
          kind: "open",
          clause: `${clause}, as it may have had before`,
          rows,
          captureNext: GIVE_BEFORE,
        };
  }
  if (wasSo)
    return {
      kind: "open",
      clause: `${where} had ${values} before the ${earlier ? "runs" : "call"}`,
      rows,
      captureNext: "Start from a state in which the call has something to change.",
    };
  if (twin) return hiddenBy(twin, own, `given ${where} its ${values}`, rows);
  return { kind: "landed", clause, rows, captureNext: own.before ? undefined : GIVE_BEFORE };
}

/** Whether a call gives a value that its rule never looks at, and that a new value may depend on. */
function hasUncheckedValue({ rule, call }: JoinedCall): boolean {
  const body = stringifyJson([rule.rows.match, rule.rows.adds ?? {}, rule.require ?? {}] as Json);
  return Object.keys(isJsonObject(call.arguments) ? call.arguments : {}).some(
    (name) => !REMARK.test(name) && !body.includes(writePath(["arguments", name])),
  );
}

/** Of a column whose new value no call states. */
function judgeNewValue(context: Context, own: JoinedCall, row: Row, column: string): Effect {
  const where = `${column} in the row of ${own.table.name} with ${valuesInWords(own.match)}`;
  const rows = [row];
  const earlier = earlierRow(own, row);
  if (!earlier)
    return {
      kind: "open",
      clause: `nothing shows what ${where} was before`,
      rows,
      captureNext: GIVE_BEFORE,
    };
  const isSame = keyText(earlier.cells[column]) === keyText(row.cells[column]);
  const clause = `${where} ${isSame ? "is as it was before the runs" : "has a new value"}`;
  const other =
    context.byRow
      .get(row.id)
      ?.find(
        (it) =>
          it.call !== own.call &&
          (isAccepted(it) || isRivalFailure(it, own)) &&
          columnsRead(it.rule).includes(column),
      ) ?? stranger(context, own);
  if (!isAccepted(own)) return { kind: isSame ? "none" : other ? "moot" : "despite", clause, rows };
  if (other) return hiddenBy(other, own, `changed ${where} too`, rows);
  if (!isSame && hasUncheckedValue(own))
    return {
      kind: "open",
      isLikely: true,
      clause: `${clause}, but the rule does not say which it should have`,
      rows,
      captureNext: `Say in the rule how ${column} follows from the call.`,
    };
  return { kind: isSame ? "wrong" : "landed", clause, rows, identity: column };
}
