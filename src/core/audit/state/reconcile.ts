// Holds all runs against the state at once, since one run's row may be another's doing.

import { groupBy } from "../../base/group-by.ts";
import { attempt, type Problem, problemOf } from "../../base/input-error.ts";
import type { Json } from "../../base/json.ts";
import { plural } from "../../base/text.ts";
import type { Observation } from "../../model/result.ts";
import type { Contract } from "../contracts/contract.ts";
import { everythingIn } from "../contracts/paths.ts";
import { type Change, keyText, type Row, type StateDatabase, type Table } from "./database.ts";
import type { OtherWrites, Write } from "./edit-context.ts";
import { type DoubtAbout, doubtsAbout } from "./gaps.ts";
import { judgeInserts } from "./inserts.ts";
import {
  columnsRead,
  isAccepted,
  isRowRule,
  type Join,
  type JoinedCall,
  joinRule,
  leadColumn,
  valuesInWords,
} from "./join.ts";
import { mayWrite, type RunCalls } from "./run-calls.ts";
import { judgeEdits } from "./updates.ts";

export interface Reconciled {
  /** By the rule's id. */
  joins: Map<string, Join>;
  /** The rules that could not be tried, by id. */
  failures: Map<string, Problem>;
  /** By each run's print. */
  runs: Map<string, { run: RunCalls; calls: JoinedCall[] }>;
  /** By qualified table: the rows that some call added or changed. */
  accounted: Map<string, Set<string>>;
  doubtAbout: DoubtAbout;
  warnings: Problem[];
}

function leavesOf(value: Json): string[] {
  return everythingIn({ path: [], value }).flatMap(({ value }) =>
    typeof value === "object" ? [] : keyText(value),
  );
}

/** Whether a column changed in rows other than the known ones. */
function changesElsewhere(
  database: StateDatabase,
  table: Table,
  column: string,
  known: ReadonlyMap<string, unknown>,
): boolean {
  const [first] = table.key;
  if (!table.before || first === undefined) return false;
  const changed = new Map(
    database
      .changesIn(table)
      .filter(({ kind, row }) => kind === "update" && !known.has(row.id))
      .slice(0, 200)
      .map(({ row }) => [row.id, row.cells]),
  );
  return database
    .rowsWith(
      table.before,
      first,
      [...changed.values()].map((cells) => keyText(cells[first])),
    )
    .some(({ id, cells }) => changed.has(id) && changed.get(id)?.[column] !== cells[column]);
}

function otherWrites(
  database: StateDatabase,
  runs: readonly RunCalls[],
  joined: readonly JoinedCall[],
): OtherWrites {
  const ruled = new Set(joined.map(({ call }) => call));
  const writes = runs.flatMap((run) =>
    run.index.scopes
      .filter(({ call }) => mayWrite(call) && call.status !== "rejected")
      .map(({ call }): Write => ({ run, call, time: run.times.get(call.step) })),
  );
  const byValues = (all: Write[], valuesOf: (write: Write) => string[]) =>
    groupBy(
      all.flatMap((write) => valuesOf(write).map((value) => ({ value, ...write }))),
      ({ value }) => value,
    );
  const unruled = writes.filter(({ call }) => call.writes === "yes" && !ruled.has(call));
  const tool = writes.find(({ call }) => !ruled.has(call))?.call.tool;
  const unseen = new Map<string, boolean>();
  let byId: Map<string, Write[]> | undefined;
  return {
    unruled: byValues(unruled, ({ call }) => leavesOf(call.arguments)),
    unseenIn(table, column, known) {
      const place = `${table.qualified} ${column}`;
      if (tool && !unseen.has(place))
        unseen.set(
          place,
          attempt(() => changesElsewhere(database, table, column, known)).value ?? false,
        );
      return unseen.get(place) ? tool : undefined;
    },
    near(id) {
      byId ??= byValues(
        writes.filter(({ call }) => call.writes === "yes" || ruled.has(call)),
        ({ run, call }) => [...new Set([...run.ids, ...leavesOf(call.arguments)])],
      );
      return byId.get(id) ?? [];
    },
  };
}

/** Bad rules never throw: they are among the failures, and the others stand. */
export function reconcile(
  database: StateDatabase,
  { rules }: Pick<Contract, "rules">,
  runs: readonly RunCalls[],
): Reconciled {
  const joins = new Map<string, Join>();
  const failures = new Map<string, Problem>();
  for (const rule of rules.filter(isRowRule)) {
    try {
      joins.set(rule.id, joinRule(database, rule, runs));
    } catch (error) {
      failures.set(rule.id, { ...problemOf(error), place: `rule ${rule.id}` });
    }
  }
  const all = [...joins.values()].flatMap(({ calls }) => calls);
  const writes = all.filter(({ rule, match }) => rule.rows.change && match);
  const others = otherWrites(database, runs, writes);
  const accounted = new Map<string, Set<string>>();
  for (const [table, calls] of groupBy(writes, ({ table }) => table)) {
    const isInsert = ({ rule }: JoinedCall) => rule.rows.change === "insert";
    const edits = calls.filter((each) => !isInsert(each));
    const rows = new Set<string>();
    const isPlaced = table.isNumbered && !table.before;
    const last = isPlaced ? attempt(() => database.sample(table, 1)).value?.at(-1) : undefined;
    for (const id of judgeInserts(table, calls.filter(isInsert), edits, last?.position))
      rows.add(id);
    judgeEdits(table, calls, others);
    for (const { found, before = [], effect } of edits) {
      if (effect?.kind !== "none") for (const { id } of found.concat(before)) rows.add(id);
    }
    accounted.set(table.qualified, rows);
  }
  for (const join of joins.values()) {
    const added = join.calls.flatMap(({ effect }) =>
      effect?.kind === "landed" || effect?.kind === "doubled" ? effect.rows : [],
    );
    const { rule, table } = join;
    if (
      rule.rows.change === "insert" &&
      table.before &&
      table.key.includes(leadColumn(rule.rows))
    ) {
      join.isEveryRowOwned = attempt(() => database.changesIn(table)).value?.every(
        ({ kind, row }) => kind !== "insert" || accounted.get(table.qualified)?.has(row.id),
      );
    }
    if (added[0])
      join.firstAdded = added.reduce((least, { position }) => Math.min(least, position), Infinity);
  }
  const doubtAbout = doubtsAbout(database, writes);
  for (const each of writes) {
    const { effect, table, time } = each;
    if (effect?.kind !== "missing" && effect?.kind !== "wrong" && effect?.kind !== "none") continue;
    const isNewRow = effect.kind === "wrong" && each.rule.rows.change === "insert";
    const doubt =
      !isNewRow && doubtAbout(table, time, effect.kind === "missing" || each.found.length === 0);
    if (doubt)
      each.effect = {
        ...effect,
        kind: "open",
        clause: `${effect.clause}, and ${doubt.reason}`,
        captureNext: doubt.captureNext,
      };
  }
  const byRun = groupBy(all, ({ run }) => run);
  return {
    ...{ joins, failures, accounted, doubtAbout },
    runs: new Map(runs.map((run) => [run.print, { run, calls: byRun.get(run) ?? [] }])),
    warnings: [...joins.values()].flatMap(unmatchedTable),
  };
}

function unmatchedTable({ rule, table, calls }: Join): Problem[] {
  const accepted = calls.filter(isAccepted);
  if (
    accepted.length < 3 ||
    rule.rows.change === "delete" ||
    calls.some(({ found }) => found.length > 0)
  )
    return [];
  return [
    {
      file: table.file,
      place: `rule ${rule.id}`,
      problem: `No row of ${table.name} matches any of the ${plural(accepted.length, "call")}.`,
      remedy:
        "Check that this is the state that the runs wrote to, and that the rule matches on the right column.",
    },
  ];
}

/** A row as it is cited: by its key, with only the columns that matter, since it goes into reports. */
export function citedRow(
  table: Table,
  { cells, position }: Row,
  columns: readonly string[],
): Observation["rows"][number] {
  const pick = (names: readonly string[]) =>
    Object.fromEntries(
      names.flatMap((name) => (Object.hasOwn(cells, name) ? [[name, cells[name] ?? null]] : [])),
    );
  const place = table.key.length > 0 ? valuesInWords(pick(table.key)) : `row ${position}`;
  return { place: `${table.name}, ${place}`, cells: pick([...table.key, ...columns]) };
}

/** A row that changed, and that no run accounts for. */
export interface UnaccountedRow extends ReturnType<typeof citedRow> {
  file: string;
  table: string;
  change: Change["kind"];
}

/** Needs the state from before the runs. Throws `InputError`. */
export function unaccountedRows(
  database: StateDatabase,
  { joins, accounted, runs }: Reconciled,
): UnaccountedRow[] {
  const compared = database.tables.filter(({ before }) => before);
  const named = new Set<string>();
  for (const { run } of compared.length > 0 ? runs.values() : []) {
    for (const { call } of run.index.scopes) {
      if (mayWrite(call))
        for (const value of leavesOf([call.arguments, call.response?.content ?? null]))
          named.add(value);
    }
  }
  return compared.flatMap((table) => {
    const ruled = [...joins.values()].filter(
      (join) => join.table === table && join.rule.rows.change,
    );
    const idColumns = table.columns.filter(
      (name) => table.key.includes(name) || /(?:id|no|number|ref)$/i.test(name),
    );
    const columns = [...idColumns, ...ruled.flatMap(({ rule }) => columnsRead(rule))];
    return database.changesIn(table).flatMap(({ kind, row }) => {
      // Where no rule says how such a change comes about, a write that names the row may have made it.
      const isRuled =
        table.key.length > 0 || kind === "insert"
          ? ruled.some(({ rule }) => rule.rows.change === kind)
          : false;
      const isNamed =
        !isRuled &&
        Object.entries(row.cells).some(
          ([name, cell]) =>
            cell !== null &&
            (idColumns.includes(name) || /\d\D|\D\d/.test(typeof cell === "string" ? cell : "")) &&
            named.has(keyText(cell)),
        );
      if (isNamed || accounted.get(table.qualified)?.has(row.id)) return [];
      return {
        file: table.file,
        table: table.name,
        change: kind,
        ...citedRow(table, row, columns),
      };
    });
  });
}
