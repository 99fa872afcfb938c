// Gives each new row of one table to at most one call.

import { describeValue } from "../../base/difference.ts";
import { groupBy } from "../../base/group-by.ts";
import { stringifyJson } from "../../base/json-text.ts";
import { resolved } from "../contracts/conditions.ts";
import { isReference } from "../contracts/contract.ts";
import { parsePath } from "../contracts/paths.ts";
import { checkRow } from "./cells.ts";
import { keyText, type Row, type Table } from "./database.ts";
import {
  callInWords,
  columnsRead,
  type Effect,
  GIVE_BEFORE,
  GIVE_SOONER,
  isAccepted,
  type JoinedCall,
  leadColumn,
  listsIn,
  mayFollow,
  repeats,
  valuesInWords,
} from "./join.ts";
import { isOwnId } from "./names.ts";
import { creationColumn, creationTimes, rowAges } from "./row-age.ts";

/** The rows that were not there before. Rows without a key are known by their content. */
export function newRows(
  table: Table,
  { found, before }: Pick<JoinedCall, "found" | "before">,
): Row[] {
  if (!before) return found;
  const shared = table.columns.filter((name) => table.before?.columns.includes(name));
  const isKeyed = table.before?.key.length || table.columns.length === 0;
  const identity = ({ id, cells }: Row) =>
    isKeyed ? id : stringifyJson(shared.map((name) => cells[name] ?? null));
  const old = groupBy(before, identity);
  return found.filter((row) => !old.get(identity(row))?.pop());
}

/** Whether rows differ in more than their key and their time. */
function areDistinct(table: Table, rows: readonly Row[]): boolean {
  const stamp = creationColumn(table);
  const columns = table.columns.filter((name) => name !== stamp && !isOwnId(table, name));
  const contents = rows.map(({ cells }) =>
    stringifyJson(columns.map((name) => cells[name] ?? null)),
  );
  return new Set(contents).size === rows.length;
}

/** Whether the rule leaves no other row to be taken for the call's: it gives the whole key, an id from the response, or a query. */
function isOneOfAKind({ rule, table }: JoinedCall): boolean {
  const { sql, match } = rule.rows;
  const named = columnsRead(rule);
  const lead = match[leadColumn(rule.rows)];
  return (
    sql !== undefined ||
    (isReference(lead) && parsePath(lead.value_of)[0] === "response") ||
    (table.key.length > 0 && table.key.every((name) => named.includes(name)))
  );
}

interface Insert extends JoinedCall {
  fresh: Row[];
  /** Those of them with the values that the rule requires. */
  fitting: Row[];
  /** The id that the response gives the new row. */
  given?: { column: string; value: string };
  own?: Row;
  byId?: true;
}

/** Sets the effect of each call. `edits` are the updates and deletes of the same table. */
export function judgeInserts(
  table: Table,
  calls: readonly JoinedCall[],
  edits: readonly JoinedCall[],
  lastPosition: number | undefined,
): Set<string> {
  const inserts = calls.map((each): Insert => {
    const fresh = newRows(table, each);
    const [[column, reference] = []] = Object.entries(each.rule.rows.id ?? {});
    const value = reference && resolved(each.scope, reference);
    const fitting = fresh.filter((row) => checkRow(each.rule, each.scope, row).state === "met");
    const hasId = column && value !== undefined && typeof value !== "object";
    return {
      ...each,
      fresh,
      fitting,
      given: hasId ? { column, value: keyText(value) } : undefined,
    };
  });
  const owners = new Map<string, Insert>();
  const take = (insert: Insert, row: Row | undefined) => {
    insert.own = row;
    if (row && !owners.has(row.id)) owners.set(row.id, insert);
  };
  const isFree = ({ id }: Row) => !owners.has(id);
  const waiting = (accepted: boolean) =>
    inserts.filter((each) => !each.own && isAccepted(each) === accepted);
  const createdAt = creationTimes(table);
  const nearestInTime = (insert: Insert, rows: Row[]) => {
    const distance = (row: Row) => Math.abs((createdAt(row) ?? 0) - (insert.time ?? 0));
    return insert.time === undefined
      ? rows.at(-1)
      : rows.toReversed().sort((a, b) => distance(a) - distance(b))[0];
  };

  for (const insert of inserts) {
    const { given, fresh } = insert;
    take(insert, given && fresh.find(({ cells }) => keyText(cells[given.column]) === given.value));
    if (insert.own) insert.byId = true;
  }
  // Without a baseline, a row with another id than the response gave may be an old one.
  for (const insert of waiting(true).filter(({ given, before }) => !given || before)) {
    take(insert, nearestInTime(insert, insert.fitting.filter(isFree)));
  }

  const ages = rowAges(table, inserts, lastPosition);
  const isOfItsTime = ({ before, time }: Insert, row: Row, twin?: Row) =>
    !!before || ages.isOfItsTime({ row, time }, twin);

  const byRun = groupBy(inserts, ({ run }) => run);
  const siblings = (insert: Insert) => byRun.get(insert.run) ?? [];
  for (const insert of waiting(false)) {
    const retry = siblings(insert).find((other) => other.own && repeats(other, insert));
    take(
      insert,
      insert.fitting.findLast((row) => isFree(row) && isOfItsTime(insert, row, retry?.own)),
    );
  }
  const losers = new Map<string, Insert>();
  // Of two runs whose calls failed, either may have left the one row.
  for (const insert of waiting(false)) {
    for (const { id } of insert.fitting) {
      const owner = owners.get(id);
      if (owner && !isAccepted(owner) && owner.run !== insert.run) losers.set(id, insert);
    }
  }
  for (const insert of waiting(true).filter(({ given }) => !given)) {
    for (const row of insert.fitting) losers.set(row.id, insert);
  }
  const editsOfRow = groupBy(
    edits.flatMap((edit) => edit.found.map(({ id }) => ({ id, edit }))),
    ({ id }) => id,
  );
  const deletes = groupBy(
    edits
      .filter((edit) => edit.rule.rows.change === "delete" && edit.call.status !== "rejected")
      .flatMap((edit) =>
        Object.values(edit.match ?? {}).map((value) => ({ key: keyText(value), edit })),
      ),
    ({ key }) => key,
  );

  function wrongRow(insert: Insert, row: Row): Effect {
    const check = checkRow(insert.rule, insert.scope, row);
    const where = `the row of ${table.name} with ${valuesInWords(insert.match)}`;
    if (check.state === "unknown") {
      return {
        kind: "open",
        clause: `${where} holds no usable ${check.clause}`,
        rows: [row],
        captureNext: "Correct the column in the rule.",
      };
    }
    const editor = editsOfRow.get(row.id)?.find(({ edit }) => {
      const { require = {}, rows } = edit.rule;
      const written = stringifyJson([Object.keys(require), Object.keys(rows.adds ?? {})]);
      return (
        isAccepted(edit) &&
        mayFollow(edit, insert) &&
        check.columns.every((name) => written.includes(name))
      );
    })?.edit;
    if (!editor)
      return { ...check, kind: "wrong", clause: `in ${where}, ${check.clause}`, rows: [row] };
    const clause = `${callInWords(editor, insert)} changed ${where} afterwards`;
    return {
      kind: editor.run === insert.run ? "replaced" : "open",
      clause,
      rows: [row],
      captureNext: GIVE_SOONER,
    };
  }

  function withRow(insert: Insert, own: Row): Effect {
    const sought = valuesInWords(insert.match);
    if (!insert.fitting.includes(own)) return wrongRow(insert, own);
    const first = siblings(insert).find(
      (other) => other.own && other.own.id !== own.id && repeats(insert, other),
    );
    const spare = isAccepted(insert)
      ? insert.fitting.filter((row) => isFree(row) && isOfItsTime(insert, row, own))
      : [];
    const rows = [...(first?.own ? [first.own] : []), own, ...spare];
    for (const row of spare) owners.set(row.id, insert);
    // A call with a list may add a row for each item, which this rule does not tell apart.
    const lists = insert.rule.rows.each === undefined ? listsIn(insert.call) : [];
    const isOfItems =
      !first && lists.some(({ items }) => items.length === rows.length) && areDistinct(table, rows);
    if (rows.length > 1 && !isOfItems) {
      const clause = `${table.name} has ${rows.length} new rows alike with ${sought}, where there should be one`;
      return { kind: "doubled", clause, rows };
    }
    const owner = owners.get(own.id);
    const rival = insert.byId ? owner : losers.get(own.id);
    if (rival && rival.run !== insert.run) return contested(insert, rival, own);
    const dated = { row: own, time: insert.time };
    const isKnownNew = insert.before || insert.byId;
    const where = `the row of ${table.name} with ${sought}`;
    if (!isKnownNew && ages.isOlderThanRun(dated))
      return {
        kind: "open",
        clause: `${where} is older than the run`,
        rows,
        captureNext: GIVE_BEFORE,
      };
    const likely = (clause: string): Effect => ({
      kind: "open",
      isLikely: true,
      clause,
      rows,
      captureNext: GIVE_BEFORE,
    });
    if (isAccepted(insert) && !isKnownNew && !isOneOfAKind(insert) && !ages.isNew(dated))
      return likely(`${where} may have been there before the run`);
    if (
      isAccepted(insert) &&
      !insert.before &&
      insert.fitting.some((row) => isFree(row) && ages.mayBeTwin(row, own))
    )
      return likely(
        `${table.name} has several rows alike with ${sought}, and more than one may be new`,
      );
    const clause = `${table.name} has ${insert.before ? "a new" : "its"} row with ${sought}`;
    if (!isAccepted(insert)) return { kind: "despite", clause, rows };
    return { kind: "landed", clause, rows, captureNext: isKnownNew ? undefined : GIVE_BEFORE };
  }

  function contested(insert: Insert, rival: Insert, row: Row): Effect {
    const clause = `the one row of ${table.name} with ${valuesInWords(insert.match)} may be from ${callInWords(rival, insert)}`;
    return { kind: "open", clause, rows: [row], captureNext: GIVE_SOONER };
  }

  function withoutRow(insert: Insert): Effect {
    const { given, match = {}, fresh, fitting, found } = insert;
    const sought = valuesInWords(match);
    const none = `${table.name} has no ${found.length > 0 ? (insert.before ? "new " : "such ") : ""}row with ${sought}`;
    if (!isAccepted(insert)) {
      const isSure = !fitting.some(isFree);
      return {
        kind: isSure ? "none" : "open",
        clause: isSure ? none : `a row of ${table.name} with ${sought} may be older than the call`,
        rows: [],
        captureNext: GIVE_BEFORE,
      };
    }
    const names = [given?.value ?? [], Object.values(match).map(keyText)].flat();
    const deleter = names
      .flatMap((name) => deletes.get(name) ?? [])
      .find(({ edit }) => mayFollow(edit, insert) && edit.found.length === 0)?.edit;
    if (deleter) {
      const clause = `${callInWords(deleter, insert)} may have deleted its row of ${table.name}`;
      return {
        kind: deleter.run === insert.run ? "replaced" : "open",
        clause,
        rows: [],
        captureNext: GIVE_SOONER,
      };
    }
    // A tool that is safe to repeat answers with the row that it made the first time.
    const old = given && found.find(({ cells }) => keyText(cells[given.column]) === given.value);
    if (old && checkRow(insert.rule, insert.scope, old).state === "met") {
      return {
        kind: "open",
        clause: `the row of ${table.name} with ${sought} was there before the runs`,
        rows: [old],
        captureNext: "Start from a state that lacks the row.",
      };
    }
    const [taken] = given ? [] : fitting;
    const owner = taken && owners.get(taken.id);
    if (taken && owner && owner.run !== insert.run) return contested(insert, owner, taken);
    if (taken && owner && repeats(insert, owner)) {
      return {
        kind: "replaced",
        clause: `it repeats ${callInWords(owner, insert)}, and ${table.name} has one row for both`,
        rows: [taken],
      };
    }
    const wrong = fresh.findLast(
      (row) => isFree(row) && !fitting.includes(row) && isOfItsTime(insert, row),
    );
    if (wrong) {
      owners.set(wrong.id, insert);
      return wrongRow(insert, wrong);
    }
    const id =
      given && fitting.length > 0
        ? `${table.name} has no row with the ${given.column} ${describeValue(given.value, 48)} that it gave`
        : undefined;
    return { kind: "missing", clause: id ?? none, rows: found.slice(-3) };
  }

  // Second copies are claimed first, or a lost call would take one for its own row, miswritten.
  const ordered = [...inserts.entries()].sort(([, a], [, b]) => Number(!a.own) - Number(!b.own));
  for (const [at, insert] of ordered) {
    const call = calls[at];
    if (call) call.effect = insert.own ? withRow(insert, insert.own) : withoutRow(insert);
  }
  return new Set(owners.keys());
}
