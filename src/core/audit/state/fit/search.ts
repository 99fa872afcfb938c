// Looks for each tool's ids in the tables.

import { groupBy } from "../../../base/group-by.ts";
import type { Link } from "../database.ts";
import { keyText, type StateDatabase, type Table } from "../database.ts";
import { fillColumns, jsonFieldsIn, rowsByValue } from "../links.ts";
import { affinity, isIdName, isOwnId, isSmallNumber, namesTable } from "../names.ts";
import type { Candidate, Field, Sample } from "./candidate.ts";
import { MOST, shareOf } from "./candidate.ts";
import type { ToolSamples } from "./samples.ts";

/** A value that more rows than this hold, on average, does not tell which rows a call is about. */
const ROWS_A_KEY = 200;
const MOST_JSON_FIELDS = 40;

const keysOf = (samples: Sample[], { path }: Field) =>
  samples.flatMap((sample) => (sample.has(path) ? keyText(sample.get(path)) : []));

/** Whether a field could say which rows a call is about. */
function mayBeKey({ samples }: ToolSamples, field: Field): boolean {
  const keys = keysOf(samples, field);
  if (field.reference || keys.length < samples.length * 0.8) return false;
  if (samples.some((sample) => typeof sample.get(field.path) === "object")) return false;
  if (isIdName(field.name)) return true;
  const isText = samples.every((sample) => typeof (sample.get(field.path) ?? "") === "string");
  const isNumbered =
    keys.every((key) => /^\d+$/.test(key)) &&
    !/amount|price|total|cents|count|quantity|qty/i.test(field.name);
  return (isText || isNumbered) && (field.isArgument || field.name === "");
}

type Lead = Omit<Candidate, "table" | "column" | "linked" | "sightings"> & { samples: Sample[] };

/** Finds the rows for several leads in one pass. */
function sighted(
  database: StateDatabase,
  table: Table,
  column: string,
  leads: readonly Lead[],
): Candidate[] {
  const keys = leads.flatMap(({ samples, key }) => keysOf(samples, key));
  const search = (side: Table) => rowsByValue(database, side, column, keys);
  const [after, before] = [search(table), table.before && search(table.before)];
  return leads.map((lead) => ({
    ...{ ...lead, table, column, linked: [] },
    sightings: lead.samples
      .filter((sample) => sample.has(lead.key.path))
      .map((sample) => {
        const key = keyText(sample.get(lead.key.path));
        return { sample, found: after.get(key) ?? [], before: before && (before.get(key) ?? []) };
      }),
  }));
}

/** Whether reads gave the id together with something else that its row holds, such as a name. */
const isIdentified = ({ sightings, key, column }: Candidate) =>
  shareOf(sightings, ({ sample, found, before = found }) => {
    const id = keyText(sample.get(key.path));
    const cells = before.flatMap(({ cells }) =>
      Object.entries(cells).flatMap(([name, cell]) => (name === column ? [] : keyText(cell))),
    );
    return sample.shown?.some(({ fields }) => {
      const values = Object.values(fields).map(keyText);
      return (
        values.includes(id) &&
        values.some((it) => /[a-z][ @.]+[a-z]/.test(it) && cells.includes(it))
      );
    });
  }) >= MOST;

/** A small id is no chance in a table that reads show it to be of, or in a column that refers to that table. */
export function withIdentities(candidates: readonly Candidate[]): Candidate[] {
  const known = candidates.filter((each) => each.mayBeChance && isIdentified(each));
  return candidates.map((each) => {
    const isKnown = known.some(
      ({ key, table, column }) =>
        key === each.key &&
        (table === each.table
          ? column === each.column
          : each.table.links?.some(
              (it) => it.table === table && it.own === each.column && it.theirs === column,
            )),
    );
    return isKnown ? { ...each, mayBeChance: false } : each;
  });
}

/** A call that names a customer by address may add a row that names her by id, and one that names a charge may change her balance. */
export function linkedCandidates(
  database: StateDatabase,
  table: Table,
  direct: readonly Candidate[],
): Candidate[] {
  return (table.links ?? []).flatMap((link) => {
    const leading = direct.filter(
      ({ table: other, column, key, mayBeChance, sightings }) =>
        other === link.table &&
        column !== link.theirs &&
        key.isArgument &&
        !mayBeChance &&
        shareOf(sightings, ({ found, before = found }) => before.length === 1) >= 0.8,
    );
    return [...groupBy(leading, ({ column }) => column)].flatMap(([column, group]) =>
      sighted(
        database,
        table,
        `${link.name}.${column}`,
        group.map((each) => ({
          ...each,
          link,
          samples: each.sightings.map(({ sample }) => sample),
        })),
      ),
    );
  });
}

/** Gives the rows of one table's candidates the fields of their JSON, and the cells of the rows that they refer to. */
export function widened(
  database: StateDatabase,
  table: Table,
  candidates: readonly Candidate[],
): Candidate[] {
  const sightings = candidates.flatMap((each) => each.sightings);
  const rows = [...new Set(sightings.flatMap(({ found, before = [] }) => found.concat(before)))];
  const through = ({ name, table }: Link) => table.columns.map((it) => `${name}.${it}`);
  const parents = (table.links ?? []).filter(({ isToParent }) => isToParent).flatMap(through);
  const fields = jsonFieldsIn(table, rows).slice(0, MOST_JSON_FIELDS);
  fillColumns(database, table, rows, [...fields, ...parents]);
  const wide =
    fields.length > 0
      ? { ...table, columns: [...table.columns, ...fields], jsonFields: fields }
      : table;
  return candidates.map((each) => ({
    ...each,
    table: wide,
    linked: [...new Set([...parents, ...(each.link ? through(each.link) : [])])],
  }));
}

export function candidatesIn(
  database: StateDatabase,
  table: Table,
  tools: readonly ToolSamples[],
): Candidate[] {
  const keyed = tools.flatMap((tool) =>
    tool.fields
      .filter((field) => mayBeKey(tool, field))
      .map((field) => ({ tool, field, keys: keysOf(tool.samples, field) })),
  );
  // Where no key is declared, it usually comes first.
  const leading = table.key.length === 0 ? table.columns.slice(0, 3) : [];
  return table.columns.flatMap((column) => {
    // Small numbers turn up in every table, so they are tried only as one id against another.
    const holdsIds =
      isIdName(column) ||
      table.key.includes(column) ||
      leading.includes(column) ||
      table.links?.some(({ own }) => own === column);
    const plausible = keyed.flatMap((each) => {
      const { field, keys, tool } = each;
      const mayBeChance =
        affinity(field.name, table, column, tool.tool) === 0 && keys.some(isSmallNumber);
      // A few values that recur are a kind or a status, unless a column of ids or names holds them.
      const isRecurring = !isIdName(field.name) && new Set(keys).size * 2 < keys.length;
      if (
        isRecurring &&
        !(isIdName(column) || isOwnId(table, column) || /name$|title$/i.test(column))
      )
        return [];
      const isTried = !mayBeChance || (holdsIds && field.isArgument && isIdName(field.name));
      return isTried ? { ...each, mayBeChance } : [];
    });
    if (plausible.length === 0) return [];
    const wanted = plausible.flatMap(({ keys }) => keys);
    const counts = [table, table.before].map((side) =>
      side?.columns.includes(column) ? database.countsOf(side, column, wanted) : undefined,
    );
    const rowsOf = (key: string) => Math.max(...counts.map((each) => each?.get(key) ?? 0));
    const kept = plausible.filter(({ keys, field, tool }) => {
      const isNamed =
        affinity(field.name, table, column, tool.tool) >= 2 && namesTable(tool.tool, table) > 0;
      return (
        (isNamed || keys.some(rowsOf)) &&
        keys.reduce((sum, key) => sum + rowsOf(key), 0) <= keys.length * ROWS_A_KEY
      );
    });
    return sighted(
      database,
      table,
      column,
      kept.map(({ tool, field, mayBeChance }) => ({ ...tool, key: field, mayBeChance })),
    );
  });
}
