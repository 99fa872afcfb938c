// Columns that a table does not store as such: a field of its JSON, or a column of a linked table.

import { groupBy } from "../../base/group-by.ts";
import { isJsonObject, type JsonObject, memberOf } from "../../base/json.ts";
import { unnested } from "../../base/json-text.ts";
import { keyText, type Link, type Row, type StateDatabase, type Table } from "./database.ts";
import { refersTo } from "./names.ts";

/** A foreign key as a database declares it. Without `to`, it refers to the primary key. */
export interface ForeignKey {
  from: string;
  table: string;
  to?: string;
}

/** Exports declare no foreign keys, and many databases neither, so names count too. */
export function linkTables(
  tables: readonly Table[],
  declared: (table: Table) => ForeignKey[],
): void {
  for (const child of tables) {
    const keys = declared(child);
    const found = child.columns.flatMap((own) => {
      const key = keys.find(({ from }) => from === own);
      return tables.flatMap((parent) => {
        const theirs =
          key?.to ?? (parent.key.length > 1 ? undefined : (parent.key[0] ?? parent.columns[0]));
        if (parent === child || theirs === undefined) return [];
        const isLinked = key
          ? key.table.toLowerCase() === parent.name.toLowerCase()
          : refersTo(child, own, parent, theirs);
        return isLinked ? { parent, own, theirs } : [];
      });
    });
    for (const { parent, own, theirs } of found) {
      // Of two keys into one table, each goes by its column.
      const isOnly = found.filter((it) => it.parent === parent).length === 1;
      const name = isOnly ? parent.name : own;
      child.links = [
        ...(child.links ?? []),
        { name, table: parent, own, theirs, isToParent: true },
      ];
      const back = { name: child.name, table: child, own: theirs, theirs: own, isToParent: false };
      if (isOnly) parent.links = [...(parent.links ?? []), back];
    }
  }
}

/** The link that a column such as `customers.email` goes through. */
export function linkOf({ columns, links = [] }: Table, column: string): Link | undefined {
  if (columns.includes(column)) return undefined;
  return links.find(({ name, table }) => table.columns.some((it) => `${name}.${it}` === column));
}

const jsonColumnOf = ({ columns }: Table, column: string) =>
  columns.find((name) => column.startsWith(`${name}.`));

export const hasColumn = (table: Table, column: string) =>
  table.columns.includes(column) || !!linkOf(table, column) || !!jsonColumnOf(table, column);

const cellsThrough = ({ name }: Link, { cells }: Row): JsonObject =>
  Object.fromEntries(Object.entries(cells).map(([column, cell]) => [`${name}.${column}`, cell]));

/** By value, the rows with it in a column. Rows found through a link hold their partner's cells too. */
export function rowsByValue(
  database: StateDatabase,
  table: Table,
  column: string,
  values: readonly string[],
): Map<string, Row[]> {
  const byValue = (rows: Row[], name: string) => groupBy(rows, ({ cells }) => keyText(cells[name]));
  const link = linkOf(table, column);
  if (!link) return byValue(database.rowsWith(table, column, values), column);
  const name = column.slice(link.name.length + 1);
  // A run may have changed the address that an earlier one went by.
  const both = [link.table.before, link.table].flatMap((side) =>
    side ? database.rowsWith(side, name, values) : [],
  );
  const pair = ({ cells }: Row) => `${keyText(cells[name])}\n${keyText(cells[link.theirs])}`;
  const partners = byValue([...new Map(both.map((row) => [pair(row), row])).values()], link.theirs);
  const rows = database.rowsWith(table, link.own, partners.keys()).flatMap((row) =>
    (partners.get(keyText(row.cells[link.own])) ?? []).map((partner) => ({
      ...row,
      cells: { ...cellsThrough(link, partner), ...row.cells },
    })),
  );
  return byValue(rows, column);
}

function objectIn({ cells }: Row, column: string): JsonObject | undefined {
  const cell = cells[column];
  const value = typeof cell === "string" && cell.startsWith("{") ? unnested(cell) : undefined;
  return isJsonObject(value) ? value : undefined;
}

/** Such as `settings.theme`. */
export function jsonFieldsIn({ columns }: Table, rows: readonly Row[]): string[] {
  const fields = rows.flatMap((row) =>
    columns.flatMap((column) =>
      Object.keys(objectIn(row, column) ?? {}).map((it) => `${column}.${it}`),
    ),
  );
  return [...new Set(fields)].filter((name) => !columns.includes(name));
}

/** Gives rows their cells for any of these columns that the table does not store. */
export function fillColumns(
  database: StateDatabase,
  table: Table,
  rows: readonly Row[],
  columns: readonly string[],
): void {
  const derived = columns.filter((name) => !table.columns.includes(name));
  for (const [link, names] of groupBy(derived, (name) => linkOf(table, name))) {
    if (link) {
      const lacking = rows.filter(({ cells }) => names.some((name) => !Object.hasOwn(cells, name)));
      const keys = link.isToParent ? lacking.map(({ cells }) => keyText(cells[link.own])) : [];
      const parents = rowsByValue(database, link.table, link.theirs, keys);
      for (const row of lacking) {
        const [parent] = parents.get(keyText(row.cells[link.own])) ?? [];
        if (parent) row.cells = { ...cellsThrough(link, parent), ...row.cells };
      }
      continue;
    }
    for (const name of names) {
      const column = jsonColumnOf(table, name) ?? "";
      for (const row of rows)
        row.cells[name] =
          memberOf(objectIn(row, column) ?? {}, name.slice(column.length + 1)) ?? null;
    }
  }
}
