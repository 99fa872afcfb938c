// Values that a tool works out: a total from a quantity and a price, a due date from a date and a term.

import { groupBy } from "../../../base/group-by.ts";
import type { Json } from "../../../base/json.ts";
import { type Reference, TIME_UNITS } from "../../contracts/contract.ts";
import { writePath } from "../../contracts/paths.ts";
import { evaluate } from "../../contracts/reference.ts";
import { amountOf, holds, isRounded, measureOf } from "../cells.ts";
import { keyText } from "../database.ts";
import { isIdName } from "../names.ts";
import { type Candidate, shareOf, type Written } from "./candidate.ts";
import type { Pairing } from "./pairings.ts";

const CALLS_TRIED = 40;
const MOST_TERMS = 8;
const MONEY_SCALES = [1, -1, 100, -100, 0.01, -0.01];

type WrittenRow = Written["rows"][number];

/** One call with the one row that it most likely wrote, and all values of both by path. */
interface Case {
  values: Map<string, Json>;
  row: WrittenRow;
}

const tidy = (value: number, digits: number) => Number(value.toPrecision(digits));

/** The numbers that recur most, as a rate or a fee would. */
function commonest(numbers: number[]): number[] {
  return [
    ...groupBy(
      numbers.filter((it) => Number.isFinite(it) && it !== 0),
      (it) => it,
    ),
  ]
    .filter(([, { length }]) => length >= 2)
    .sort((a, b) => b[1].length - a[1].length)
    .slice(0, 2)
    .map(([value]) => value);
}

/**
 * Whether the calls that break a formula differ from the rest in some other way too, such as a
 * coupon or a country. The formula is then only part of the truth, and would accuse honest calls.
 */
function isExplained(
  agreeing: Case[],
  others: Case[],
  paths: readonly string[],
  term: string,
): boolean {
  const differs = paths.some((path) => {
    const seen = new Set(agreeing.map(({ values }) => keyText(values.get(path))));
    const isNew = ({ values }: Case) => !seen.has(keyText(values.get(path)));
    return seen.size === 1
      ? others.some(isNew)
      : seen.size * 3 <= agreeing.length && others.length > 0 && others.every(isNew);
  });
  const sizes = (cases: Case[]) =>
    cases.map(({ values }) => amountOf(values.get(term)) ?? Number.NaN);
  const [inside, outside] = [sizes(agreeing), sizes(others)];
  // A bulk discount, or a least fee.
  const isTiered =
    outside.every((it) => it > Math.max(...inside)) ||
    outside.every((it) => it < Math.min(...inside));
  return differs || (others.length >= 2 && isTiered);
}

/** For each column, the simplest formula that most calls bear out. With `growthOf`, it is for how much the column grew. */
export function formulas(
  { table, fields, linked, key }: Candidate,
  written: readonly Written[],
  columns: readonly string[],
  growthOf?: (row: WrittenRow, column: string) => number,
): Pairing[] {
  const pathOf = (column: string) => writePath(["state", column]);
  const stored = [...table.columns, ...linked];
  const cases = written.slice(0, CALLS_TRIED).flatMap(({ sample, rows }): Case[] => {
    const row = rows.at(-1);
    // Among several calls' rows, any may be this one's.
    const isShared = written.some((it) => it.sample !== sample && it.rows.at(-1)?.id === row?.id);
    const cells = stored.map((name) => [pathOf(name), row?.cells[name] ?? null] as const);
    return row && !isShared ? [{ row, values: new Map([...sample, ...cells]) }] : [];
  });
  if (cases.length < 3) return [];
  const given = fields.filter((it) => it.isArgument && !it.reference && it !== key);
  const termsAmong = (paths: string[], unit?: "days") =>
    paths
      .filter(
        (path) =>
          shareOf(cases, ({ values }) => measureOf(values.get(path), unit) !== undefined) >= 0.8,
      )
      .slice(0, MOST_TERMS);
  const plain = (names: readonly string[]) => names.filter((name) => !isIdName(name)).map(pathOf);
  const ofCall = given.filter(({ name }) => !isIdName(name)).map(({ path }) => path);
  const [amounts, dates, linkedAmounts] = [
    termsAmong(ofCall),
    termsAmong(ofCall, "days"),
    termsAmong(plain(linked)),
  ];
  const circumstances = [...given.map(({ path }) => path), ...linked.map(pathOf)];

  return columns
    .filter((name) => !isIdName(name))
    .flatMap((column): Pairing[] => {
      const actual = ({ row }: Case) => (growthOf ? growthOf(row, column) : row.cells[column]);
      const beside = plain(table.columns.filter((name) => name !== column));
      const learnt = (from: (value: number, cell: number) => number, path: string, unit?: "days") =>
        commonest(
          cases.map((it) =>
            from(
              measureOf(it.values.get(path), unit) ?? Number.NaN,
              measureOf(actual(it), unit) ?? Number.NaN,
            ),
          ),
        );
      const scaled = (reference: Reference) =>
        MONEY_SCALES.map((times): Reference => (times === 1 ? reference : { ...reference, times }));
      const ofAmounts = (): Reference[] => [
        ...amounts.flatMap((value_of, at) =>
          [...amounts.slice(at + 1), ...termsAmong(beside), ...linkedAmounts].flatMap((by) =>
            scaled({ value_of, by }),
          ),
        ),
        ...amounts.flatMap((value_of, at) =>
          amounts.slice(at + 1).flatMap((plus) => scaled({ value_of, plus })),
        ),
        ...(amounts.length === 0 ? linkedAmounts.flatMap((value_of) => scaled({ value_of })) : []),
        ...amounts.flatMap((value_of) => [
          ...[3, 4, 5]
            .flatMap((digits) => learnt((value, cell) => tidy(cell / value, digits), value_of))
            .map((times) => ({ value_of, times })),
          ...MONEY_SCALES.flatMap((times) =>
            learnt((value, cell) => Number((cell / times - value).toFixed(2)), value_of).map(
              (plus) => ({ value_of, plus, ...(times !== 1 && { times }) }),
            ),
          ),
        ]),
      ];
      const ofDates = (): Reference[] => [
        ...[...dates, ...termsAmong(beside, "days")].flatMap((value_of) =>
          amounts.flatMap((plus) => TIME_UNITS.map((unit) => ({ value_of, plus, unit }))),
        ),
        ...dates.flatMap((value_of) =>
          learnt((value, cell) => Math.round((cell - value) * 1440), value_of, "days").map(
            (minutes): Reference =>
              minutes % 1440 === 0
                ? { value_of, plus: minutes / 1440, unit: "days" }
                : { value_of, plus: minutes, unit: "minutes" },
          ),
        ),
      ];
      const isOf = (unit?: "days") =>
        shareOf(cases, (it) => !Number.isNaN(measureOf(actual(it), unit) ?? Number.NaN)) >= 0.8;
      const tried = (isOf() ? ofAmounts() : !growthOf && isOf("days") ? ofDates() : []).flatMap(
        (reference) => {
          const judged = cases.flatMap((each) => {
            const value = evaluate(reference, (path) => each.values.get(path));
            const cell = actual(each);
            return value === undefined
              ? []
              : { each, value, agrees: holds(cell, value) || isRounded(cell, value, reference) };
          });
          const agreeing = judged.filter(({ agrees }) => agrees);
          const isLearnt =
            typeof reference.plus === "number" || !MONEY_SCALES.includes(reference.times ?? 1);
          const isVaried =
            new Set(agreeing.map(({ each }) => actual(each))).size >= (isLearnt ? 3 : 2);
          if (!isVaried || agreeing.length < Math.max(3, judged.length * 0.65)) return [];
          const others = judged.filter(({ agrees }) => !agrees).map(({ each }) => each);
          const isPartial = isExplained(
            agreeing.map(({ each }) => each),
            others,
            circumstances,
            reference.value_of,
          );
          return isPartial ? [] : { reference, count: agreeing.length };
        },
      );
      const reference = tried.sort((a, b) => b.count - a.count)[0]?.reference;
      if (!reference) return [];
      return [
        {
          field: { path: reference.value_of, name: column, isArgument: true, reference },
          column,
          times: 1,
          weight: 1,
        },
      ];
    });
}
