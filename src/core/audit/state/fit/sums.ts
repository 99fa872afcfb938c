// How much a tool's calls add to a column: a balance, a stock or a due date.

import { groupBy } from "../../../base/group-by.ts";
import { SCALES, TIME_UNITS, type TimeUnit } from "../../contracts/contract.ts";
import { amountOf, isNear, measureOf } from "../cells.ts";
import { isIdName } from "../names.ts";
import { sourceOf } from "../readings.ts";
import {
  type Candidate,
  type Field,
  MOST,
  readingsBefore,
  shareOf,
  type Written,
} from "./candidate.ts";
import { formulas } from "./formulas.ts";
import { type Pairing, pairings } from "./pairings.ts";

const ROWS_TRIED = 30;

const growthIn =
  (unit?: TimeUnit) =>
  ({ cells, was }: Written["rows"][number], name: string) =>
    (measureOf(cells[name], unit) ?? Number.NaN) -
    (measureOf(was?.cells[name], unit) ?? Number.NaN);

const byRow = (written: readonly Written[]) => [
  ...groupBy(written, ({ rows }) => rows[0]?.id).values(),
];
const alone = (written: readonly Written[]) =>
  byRow(written).flatMap((calls) => (calls.length === 1 ? calls : []));

const inUnit = (field: Field, unit?: TimeUnit): Field =>
  unit ? { ...field, reference: { value_of: field.path, unit } } : field;

export function sums(
  candidate: Candidate,
  written: readonly Written[],
  columns: readonly string[],
): Pairing[] {
  const { table, fields, key } = candidate;
  const amounts = fields.filter(
    (field) =>
      field.isArgument &&
      field !== key &&
      !isIdName(field.name) &&
      written.every(({ sample }) => amountOf(sample.get(field.path)) !== undefined),
  );
  // A row that several calls wrote to shows only their sum.
  const totals = byRow(written).map((calls): Written => {
    const totalOf = ({ path }: Field) =>
      calls.reduce((sum, { sample }) => sum + (amountOf(sample.get(path)) ?? 0), 0);
    const shown = calls.flatMap(({ sample }) => sample.shown ?? []);
    const sample = Object.assign(new Map(amounts.map((field) => [field.path, totalOf(field)])), {
      shown,
    });
    return { rows: calls[0]?.rows ?? [], sample };
  });
  const unitsOf = (column: string) =>
    totals.some(({ rows }) => measureOf(rows[0]?.cells[column], "days") !== undefined)
      ? TIME_UNITS
      : [undefined];

  const byBaseline = (column: string): Pairing[] => {
    const plain = unitsOf(column).flatMap((unit) =>
      pairings(candidate, totals, amounts, [column], growthIn(unit))
        .filter(({ times }) => !unit || Math.abs(times) === 1)
        .map((it) => ({ ...it, field: inUnit(it.field, unit) })),
    );
    if (plain.length > 0) return plain;
    const computed = formulas(candidate, alone(written), [column], growthIn());
    if (computed.length > 0) return computed;
    // Where other tools add to the same rows, few sums are right. Two different ones are no chance.
    // Small ones may be, unless the column is the only one that changed.
    const least = columns.length === 1 ? 0 : 3;
    return unitsOf(column).flatMap((unit) =>
      amounts.flatMap((field) =>
        (unit ? [1, -1] : SCALES).flatMap((times) => {
          const hits = (count: number) =>
            totals.flatMap(({ sample, rows: [row] }) => {
              const amount = (amountOf(sample.get(field.path)) ?? 0) * times;
              const isHit = row && isNear(growthIn(unit)(row, column), amount * count);
              return isHit && Math.abs(amount) > least ? amount : [];
            });
          // A doubled write bears the amount out too.
          const all = [...hits(1), ...hits(2)];
          return hits(1).length > 0 && new Set(all).size >= 2 && all.length >= totals.length / 4
            ? { field: inUnit(field, unit), column, times, weight: 1 }
            : [];
        }),
      ),
    );
  };
  const read = totals.slice(0, ROWS_TRIED).flatMap(({ sample, rows: [row, other] }) => {
    const readings = row && !other ? readingsBefore(candidate, sample, row) : [];
    return row && readings.length > 0 ? { sample, row, readings } : [];
  });
  const byReads = (column: string): Pairing[] =>
    unitsOf(column).flatMap((unit) =>
      amounts.flatMap((field) =>
        (unit ? [1, -1] : SCALES).flatMap((times) => {
          const cases = read.flatMap(({ sample, row, readings }) => {
            const [end, amount] = [
              measureOf(row.cells[column], unit),
              amountOf(sample.get(field.path)),
            ];
            return end !== undefined && amount ? { readings, start: end - amount * times } : [];
          });
          return sourceOf(table, column, cases, unit)
            ? { field: inUnit(field, unit), column, times, weight: 1.5 }
            : [];
        }),
      ),
    );
  return columns
    .filter((name) => !isIdName(name))
    .flatMap((column) => (table.before ? byBaseline : byReads)(column).slice(0, 1));
}

/** A count that each call moves by one, or a date that each moves by the same number of days. */
export function fixedSteps(written: readonly Written[], columns: readonly string[]) {
  const rows = alone(written).flatMap((each) => each.rows.slice(0, 1));
  return columns.flatMap((name) => {
    const days = rows.map((row) => growthIn("days")(row, name)).filter(Number.isInteger);
    const step = [1, -1, ...days].find(
      (by, at) =>
        shareOf(rows, (row) => isNear(growthIn(at < 2 ? undefined : "days")(row, name), by)) >=
        (at < 2 ? MOST : 0.8),
    );
    return step && new Set(written.map((each) => each.rows[0]?.cells[name])).size > 2
      ? [[name, step] as const]
      : [];
  });
}
