import { sortFn_alphanumeric, sortFn_basic } from "@tanstack/react-table";
import type { ReactNode } from "react";
import { bySlice, type Sliced, sortSliced } from "../../core/base/sliced.ts";
import { useSliced } from "./use-sliced.ts";

export interface Column<Row> {
  id: string;
  header: string;
  /** Where the CSV, which programs read, names it otherwise. */
  csvHeader?: string;
  /** A CSS grid track. A column without one appears only in the CSV. */
  width?: string;
  /** What is exported, and what is shown and sorted unless `cell` or `rank` says otherwise. */
  value(row: Row): string | number | undefined;
  cell?(row: Row): ReactNode;
  rank?(row: Row): number | string | undefined;
  numeric?: true;
  /** Left out of a virtual table that would otherwise scroll sideways, the last first. */
  spare?: true;
}

/** `sort` is a column's id, after `-` for descending. */
export function parseSort(sort: string | undefined): { id: string; desc: boolean }[] {
  return sort ? [{ id: sort.replace(/^-/, ""), desc: sort.startsWith("-") }] : [];
}

/** Rows without a value come last in either direction. */
function* sortRows<Row>(rows: readonly Row[], column: Column<Row>, desc: boolean): Sliced<Row[]> {
  const isNumeric =
    column.numeric || (column.rank && typeof (rows[0] && column.rank(rows[0])) !== "string");
  const { sort, resolveDataValue = (value: unknown) => value } = isNumeric
    ? sortFn_basic
    : sortFn_alphanumeric;
  // These two look at the values alone, and never at the table's rows.
  const compare = sort as (first: unknown, second: unknown) => number;
  const keyed = yield* bySlice(rows, (slice) =>
    slice.map((row) => {
      const value = (column.rank ?? column.value)(row);
      return { row, key: value === undefined ? undefined : resolveDataValue(value) };
    }),
  );
  const sorted = yield* sortSliced(keyed, ({ key: first }, { key: second }) =>
    first === undefined || second === undefined
      ? Number(first === undefined) - Number(second === undefined)
      : compare(first, second) * (desc ? -1 : 1),
  );
  return sorted.map(({ row }) => row);
}

/** A long list is sorted between frames. */
export function useSortedRows<Row>(
  rows: readonly Row[],
  columns: readonly Column<Row>[],
  sort: string | undefined,
): readonly Row[] {
  const [order] = parseSort(sort);
  const column = columns.find(({ id }) => id === order?.id);
  const sorted = useSliced(
    function* () {
      return order && column ? yield* sortRows(rows, column, order.desc) : rows;
    },
    [rows, column, sort],
  );
  // An earlier order stands for a moment, but an earlier empty list would read as an answer.
  return sorted?.length ? sorted : rows;
}
