// Without a baseline, what a run read before it wrote shows what a row held.

import { groupBy } from "../../base/group-by.ts";
import { isJsonObject, type Json, type JsonObject } from "../../base/json.ts";
import type { StepIndex } from "../../model/run.ts";
import { wordsOf } from "../../model/tool-names.ts";
import type { Attempt } from "../annotate/calls.ts";
import type { TimeUnit } from "../contracts/contract.ts";
import { holds, isNear, measureOf } from "./cells.ts";
import { keyText, type Row, type Table } from "./database.ts";
import { affinity, isIdName, isSmallNumber } from "./names.ts";

/** One record in the answer to a read. */
export interface Shown {
  step: StepIndex;
  tool: string;
  fields: JsonObject;
}

const MOST_RECORDS = 24;
/** A tool may show dollars where the table holds cents. */
export const READ_SCALES = [1, 100, 0.01, 1000];

function plainFields(value: Json): JsonObject {
  const fields: JsonObject = Object.create(null);
  for (const [name, it] of Object.entries(isJsonObject(value) ? value : {})) {
    if (typeof it !== "object" && (typeof it !== "string" || it.length <= 80)) fields[name] = it;
  }
  return fields;
}

/** A record is also about what its call asked for, since `get_balance` may answer with an amount alone. */
export function collectShown(call: Attempt, content: Json, shown: Shown[]): void {
  const { step, tool } = call;
  const visit = (value: Json, around: JsonObject, depth: number): void => {
    if (shown.length >= MOST_RECORDS || depth > 3 || value === null || typeof value !== "object")
      return;
    const fields = { ...around, ...plainFields(value) };
    if (!Array.isArray(value)) shown.push({ step, tool, fields });
    for (const inner of Object.values(value)) visit(inner, fields, depth + 1);
  };
  visit(typeof content === "object" ? content : { value: content }, plainFields(call.arguments), 0);
}

/** The records about a row, which a run was shown before some step. `keys` are the columns that find it. */
export function readingsOf(
  shown: readonly Shown[],
  before: StepIndex,
  table: Table,
  { cells }: Row,
  keys: readonly string[],
): Shown[] {
  // The call gave the values of `keys`. Any record may happen to hold the row's own number.
  const isIdOf = (name: string, column: string) =>
    name === column ||
    (isIdName(name) && (keys.includes(column) || affinity(name, table, column, "") === 2));
  const names = (fields: JsonObject) => (column: string) => {
    const key = keyText(cells[column]);
    return Object.entries(fields).some(
      ([name, value]) => keyText(value) === key && (!isSmallNumber(key) || isIdOf(name, column)),
    );
  };
  return shown.filter(
    ({ step, fields }) =>
      step < before && [keys, table.key].some((all) => all.length > 0 && all.every(names(fields))),
  );
}

/** Where the reads of some runs show a column, and in what unit. */
export interface Source {
  tool: string;
  field: string;
  times: number;
}

/** What the latest read showed. Undefined if that one gives several values, as a list may. */
export function valueRead(
  readings: readonly Shown[],
  { tool, field, times }: Source,
  unit?: TimeUnit,
) {
  const own = readings.filter((it) => it.tool === tool && Object.hasOwn(it.fields, field));
  const values = own
    .filter(({ step }) => step === own.at(-1)?.step)
    .map(({ fields }) => fields[field]);
  const value = values.every((it) => holds(it, values[0] ?? null))
    ? measureOf(values[0], unit)
    : undefined;
  return value === undefined ? undefined : Number((value * times).toPrecision(14));
}

/** The field that most often shows what a column must have held, if two rows or more bear it out. */
export function sourceOf(
  table: Table,
  column: string,
  cases: readonly { readings: readonly Shown[]; start: number }[],
  unit?: TimeUnit,
): Source | undefined {
  const plain = (name: string) => wordsOf(name).join("");
  const others = new Set(table.columns.filter((name) => name !== column).map(plain));
  const hits = cases.flatMap(({ readings, start }) => {
    const found = readings.flatMap(({ tool, fields }) =>
      Object.entries(fields).flatMap(([field, shown]) => {
        const value =
          isIdName(field) || others.has(plain(field)) ? undefined : measureOf(shown, unit);
        const times = value && READ_SCALES.find((it) => isNear(value * it, start));
        return times ? [[`${tool} ${field} ${times}`, { tool, field, times }] as const] : [];
      }),
    );
    return [...new Map(found)];
  });
  const [best = []] = [...groupBy(hits, ([name]) => name).values()].sort(
    (a, b) => b.length - a.length,
  );
  const source = best[0]?.[1];
  const read = source
    ? cases.filter(({ readings }) => valueRead(readings, source, unit) !== undefined)
    : [];
  // Dates lie close together, so that chance fits one to another.
  const least = source && affinity(source.field, table, column, source.tool) > 0 ? 2 : unit ? 5 : 3;
  return best.length >= Math.max(least, read.length * 0.4) ? source : undefined;
}

/** What the readings of a row show in a column, if a field is named for it and they agree. */
export function cellRead(
  readings: readonly Shown[],
  table: Table,
  column: string,
): Json | undefined {
  const values = readings.flatMap(({ tool, fields }) =>
    Object.keys(fields)
      .filter(
        (name) => name === column || (!isIdName(name) && affinity(name, table, column, tool) === 2),
      )
      .map((name) => fields[name] ?? null),
  );
  return values.every((it) => holds(it, values[0] ?? null)) ? values[0] : undefined;
}
