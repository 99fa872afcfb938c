// A field of a tool, the column that holds its values, and the rows that it leads to.

import type { Json } from "../../../base/json.ts";
import { actionWords } from "../../../model/tool-names.ts";
import type { Conditions, Reference, Rows } from "../../contracts/contract.ts";
import type { Link, Row, Table } from "../database.ts";
import { linkOf } from "../links.ts";
import { affinity } from "../names.ts";
import { readingsOf, type Shown } from "../readings.ts";

/** A value among a call's arguments or in its response. */
export interface Field {
  path: string;
  name: string;
  isArgument: boolean;
  /** Of a field that is made of two. */
  reference?: Reference;
}

/** One call's values by path. */
export type Sample = Map<string, Json> & {
  /** What its run had read by then. */
  shown?: Shown[];
};

export interface Candidate {
  tool: string;
  /** The list whose items the samples are. */
  each?: string;
  isSureToWrite: boolean;
  fields: Field[];
  table: Table;
  /** The field whose value is found in `column`. */
  key: Field;
  column: string;
  /** The columns that pick one of the key's rows. */
  furtherColumns?: string[];
  /** The key is a small number and its name says nothing, so it would find rows in any table. */
  mayBeChance: boolean;
  /** The columns of linked tables that its rows hold too. */
  linked: string[];
  /** What it goes through, if `column` is another table's. */
  link?: Link;
  sightings: { sample: Sample; found: Row[]; before?: Row[] }[];
}

/** The rows that one call may have written, each with what it was before if that is known. */
export interface Written {
  sample: Sample;
  rows: (Row & { was?: Row })[];
}

/** Faulty calls are the exceptions, so a pairing needs only most calls behind it. */
export const MOST = 0.55;

export const shareOf = <Item>(items: readonly Item[], test: (item: Item) => unknown) =>
  items.length === 0 ? 0 : items.filter(test).length / items.length;

export const referenceTo = ({ path, reference }: Field, times = 1): Reference => ({
  value_of: path,
  ...reference,
  ...(times !== 1 && { times }),
});

export type Shape = {
  rows: Omit<Rows, "table" | "match">;
  match?: Rows["match"];
  require?: Conditions;
  evidence: number;
  isEvident?: boolean;
  /** The runs' own reads show the change. */
  isRead?: boolean;
  /** It says only that something changes. */
  isVague?: boolean;
  /** How many of the call's values, besides the key, are found in the rows. */
  echoes?: number;
};

export const verbOnly = (tool: string) => actionWords(tool)[0] ?? "";

/** Whether a field is named for a column of a row that the table refers to, such as `students.student_no`. */
export function namesLinked({ table, tool }: Candidate, { name }: Field, column: string): boolean {
  const link = linkOf(table, column);
  const theirs = column.slice((link?.name.length ?? 0) + 1);
  if (!link?.isToParent || theirs === link.theirs) return false;
  return affinity(name, link.table, theirs, tool) + affinity(name, table, link.own, tool) > 0;
}

/** The records about a row that its call's run had read. */
export const readingsBefore = (
  { table, column, furtherColumns = [] }: Candidate,
  { shown = [] }: Sample,
  row: Row,
) => readingsOf(shown, Infinity, table, row, [column, ...furtherColumns]);
