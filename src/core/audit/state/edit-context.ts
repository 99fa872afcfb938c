// What else may have changed the row that an update or a delete is about.

import { conditionsOf, resolved } from "../contracts/conditions.ts";
import { isReference } from "../contracts/contract.ts";
import { columnOf, holds } from "./cells.ts";
import { keyText, type Row, type Table } from "./database.ts";
import { type JoinedCall, leadColumn, mayFollow } from "./join.ts";
import { isSmallNumber } from "./names.ts";
import { cellRead, readingsOf, type Source } from "./readings.ts";
import { mayWrite } from "./run-calls.ts";

const CALLS_TO_COMPARE = 200;

export type Write = Pick<JoinedCall, "run" | "call" | "time">;

export interface OtherWrites {
  /** The writes that no rule explains, by each value among their arguments. */
  unruled: ReadonlyMap<string, Write[]>;
  /** The writes of every run that names this id or was shown it. */
  near(id: string): Write[];
  /** A tool without a rule, if the baseline shows that something besides these rows' calls changes a column. */
  unseenIn(table: Table, column: string, known: ReadonlyMap<string, unknown>): string | undefined;
}

export interface Context {
  table: Table;
  /** Every call under a rule on this table. */
  calls: readonly JoinedCall[];
  /** The same by the id of each row that it finds. */
  byRow: Map<string, JoinedCall[]>;
  /** The same by each value that it finds rows by. */
  byValue: Map<string, JoinedCall[]>;
  others: OtherWrites;
  /** By column, the tools that are seen to leave it alone. Found when first needed. */
  cleared: Map<string, Set<string>>;
  /** By column, where reads show it. Found when first needed. */
  sources: Map<string, Source | undefined>;
}

/** The columns that a call sets. It leaves alone those of arguments that it leaves out. */
export function columnsSet({ rule, scope, found }: JoinedCall): string[] {
  if (rule.rows.change !== "update") return [];
  return conditionsOf(rule.require)
    .filter(
      ({ reference, operand }) =>
        !reference || (resolved({ ...scope, state: found[0]?.cells }, operand) ?? null) !== null,
    )
    .map(columnOf);
}

export function earlierRow({ before, found, table }: JoinedCall, row: Row): Row | undefined {
  if (table.before?.key.length) return before?.find(({ id }) => id === row.id);
  return before?.length === found.length ? before[found.indexOf(row)] : undefined;
}

/** Without a baseline, the row as the run read it before it wrote, if that shows each column that the call sets. */
export function rowAsRead({ calls }: Context, own: JoinedCall, row: Row): Row | undefined {
  const { run, table, rule, match = {} } = own;
  if (own.before) return undefined;
  const firstWrite = run.index.scopes.find(({ call }) => mayWrite(call))?.call.step ?? 0;
  const readings = readingsOf(run.shown, firstWrite, table, row, Object.keys(match));
  const set = columnsSet(own);
  const cells = { ...row.cells };
  for (const condition of conditionsOf(rule.require)) {
    const column = columnOf(condition);
    if (!set.includes(column)) continue;
    const value = cellRead(readings, table, column);
    const { operand } = condition;
    // A read words values as the arguments do, but it may show `Canceled` where the table holds 3.
    const isComparable =
      value !== undefined &&
      (isReference(operand)
        ? Object.keys(operand).length === 1
        : typeof value === "boolean" ||
          calls
            .slice(0, CALLS_TO_COMPARE)
            .some(({ found }) => found.some((it) => holds(it.cells[column], value))));
    if (!isComparable) return undefined;
    cells[column] =
      typeof value === "boolean" && typeof cells[column] === "number" ? Number(value) : value;
  }
  return { ...row, cells };
}

// The rest of a key, such as a site, is shared by many rows.
const leadOf = ({ match, rule }: JoinedCall) => keyText(match?.[leadColumn(rule.rows)]);

/** A write that names the row, and that no rule explains. */
export const stranger = ({ others }: Context, own: JoinedCall) =>
  others.unruled.get(leadOf(own))?.find((other) => mayFollow(other, own));

/** The writes whose runs had to do with the row. Any may have changed it on the side, as a return restocks a shelf. */
export function bystanders({ table, byRow, others }: Context, own: JoinedCall, row: Row) {
  const known = new Set(byRow.get(row.id)?.map(({ call }) => call));
  const ids = [leadOf(own), ...table.key.slice(0, 1).map((name) => keyText(row.cells[name]))];
  return ids
    .filter((id, at) => at === 0 || !isSmallNumber(id))
    .flatMap(others.near)
    .filter(({ call }) => !known.has(call));
}
