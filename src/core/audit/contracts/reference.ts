// The value that a reference stands for, and how it reads.

import { describeValue } from "../../base/difference.ts";
import { numberOf } from "../../base/equality.ts";
import { type Json, memberOf } from "../../base/json.ts";
import { typed } from "./compare-value.ts";
import type { Reference, TimeUnit } from "./contract.ts";

export const SECONDS_IN = { minutes: 60, hours: 3600, days: 86_400, weeks: 604_800 };
const ISO_DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?)(.*))?$/;

/** On the date's own clock, so that its zone stays as written. */
function shifted(date: Json, count: number, unit: TimeUnit): string | undefined {
  const [, day, time, zone = ""] = ISO_DATE.exec(String(date)) ?? [];
  const moment = new Date(`${day}T${time ?? "00:00"}Z`);
  if (unit === "months" || unit === "years") {
    // Libraries disagree on what is a month after January 31.
    if (moment.getUTCDate() > 28) return undefined;
    moment.setUTCMonth(moment.getUTCMonth() + count * (unit === "years" ? 12 : 1));
  } else moment.setTime(moment.getTime() + count * SECONDS_IN[unit] * 1000);
  if (Number.isNaN(moment.getTime())) return undefined;
  return time ? moment.toISOString().slice(0, 19) + zone : moment.toISOString().slice(0, 10);
}

/** Every path that a reference reads. */
export const pathsOf = ({ value_of, at, by, plus }: Reference) =>
  [value_of, at, by, plus].filter((it) => typeof it === "string");

/** Undefined where a value that it needs is lacking, or of the wrong type. */
export function evaluate(
  { value_of, as, at, by, plus, times, unit }: Reference,
  valueAt: (path: string) => Json | undefined,
): Json | undefined {
  const value = valueAt(value_of);
  if (as) return typeof value === "object" ? undefined : memberOf(as, String(value));
  if (at !== undefined) {
    const time = valueAt(at);
    return typeof value === "string" && typeof time === "string" ? `${value} ${time}` : undefined;
  }
  if (value === undefined || (times ?? by ?? plus) === undefined) return value;
  const numberAt = (term: string | number) =>
    typeof term === "number" ? term : Number(numberOf(typed(valueAt(term) ?? null)));
  if (unit && plus !== undefined) return shifted(value, numberAt(plus), unit);
  const result = (numberAt(value_of) * numberAt(by ?? 1) + numberAt(plus ?? 0)) * (times ?? 1);
  // 19.99 times 100 is not quite 1999 in binary.
  return Number.isNaN(result) ? undefined : Number(result.toPrecision(14));
}

/** "arguments.quantity × state.price × 100". */
export function describeReference({ value_of, as, at, by, plus, times, unit }: Reference): string {
  if (as) {
    const codes = Object.entries(as).map(
      ([value, code]) => `${describeValue(code)} for ${describeValue(value)}`,
    );
    return `${value_of} (${codes.join(", ")})`;
  }
  if (at !== undefined) return `${value_of} at ${at}`;
  const product = by === undefined ? value_of : `${value_of} × ${by}`;
  const sum = plus === undefined ? product : `${product} + ${plus}`;
  const scaled = times === undefined ? sum : `${plus === undefined ? sum : `(${sum})`} × ${times}`;
  const text = unit ? `${scaled} in ${unit}` : scaled;
  return text.replace(/state\["([^"]*)"\]/g, "$1");
}
