// A row held against a rule. Storing a value may change how it is written, but not what it is.

import type { Difference } from "../../base/difference.ts";
import { numberOf } from "../../base/equality.ts";
import { isJsonObject, type Json, memberOf } from "../../base/json.ts";
import { unnested } from "../../base/json-text.ts";
import { typed, typedKey } from "../contracts/compare-value.ts";
import { type Condition, conditionsOf, judgeCondition, resolved } from "../contracts/conditions.ts";
import type { Reference, TimeUnit } from "../contracts/contract.ts";
import { isReference, type Rule } from "../contracts/contract.ts";
import { SECONDS_IN } from "../contracts/reference.ts";
import type { Scope } from "../contracts/scope.ts";
import type { Row } from "./database.ts";
import { holdsMoment, isSamePhone, momentOf, plainAmount, spreadsheetMoment } from "./notations.ts";

const INSTANT =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?)?$/;

/** A time without a zone may be this far from UTC. */
export const TIME_ZONES_MS = 15 * 3_600_000;

/** In milliseconds. A time without a zone is taken for UTC. */
export function instantOf(value: Json | undefined): number | undefined {
  if (typeof value === "number") {
    const milliseconds = value < 1e11 ? value * 1000 : value;
    return milliseconds > 1e12 && milliseconds < 4e12 ? milliseconds : undefined;
  }
  const [, day, time = "00:00", zone = "Z"] =
    (typeof value === "string" && INSTANT.exec(value)) || [];
  const offset = zone
    .replace("UTC", "Z")
    .replace(/^([+-]\d\d):?(\d\d)?$/, (_, hours, minutes = "00") => `${hours}:${minutes}`);
  return (day && Date.parse(`${day}T${time}${offset}`)) || undefined;
}

export function amountOf(value: Json | undefined): number | undefined {
  const plain = typeof value === "string" ? plainAmount(value) : value;
  const number = plain === undefined ? undefined : numberOf(typed(plain));
  return typeof number === "number" ? number : undefined;
}

export const isNear = (one: number, other: number) =>
  Math.abs(one - other) < 1e-6 + 1e-13 * Math.abs(one);

const TRUTHS = { true: /^(?:1|t|true|y|yes)$/i, false: /^(?:0|f|false|n|no)$/i };
const folded = (value: Json) =>
  String(value).normalize("NFKC").trim().replace(/\s+/g, " ").toLowerCase();

/** `GOLD_PLUS` is `gold plus`. */
const isSameWords = (one: string, other: string) =>
  /^[a-z _-]{3,40}$/.test(one) && one.replace(/[ _-]/g, "") === other.replace(/[ _-]/g, "");

/** Whole cents or minutes cannot hold every fraction of a dollar or an hour. */
export function isRounded(
  cell: Json | undefined,
  exact: Json | undefined,
  { times = 1, by }: Reference,
): boolean {
  const stored = amountOf(cell);
  if (stored === undefined || typeof exact !== "number") return false;
  const isWhole =
    Number.isInteger(stored) &&
    (Math.abs(times) > 1 || (Math.abs(times) > 0.01 && Math.abs(stored) >= 100));
  const step = isWhole ? 1 : 0.01;
  return (times !== 1 || by !== undefined) && Math.abs(stored - exact) < step - 1e-9;
}

/** An amount as it is, or a date as a count of some unit, so that two can be subtracted. */
export function measureOf(cell: Json | undefined, unit?: TimeUnit): number | undefined {
  if (!unit) return amountOf(cell);
  const { days = [], clock = 0 } = momentOf(cell) ?? {};
  if (new Set(days).size !== 1) return undefined;
  const [year = 0, month = 0, day = 0] = days[0]?.split("-").map(Number) ?? [];
  if (unit === "months" || unit === "years")
    return day > 28 ? undefined : (year * 12 + month) / (unit === "years" ? 12 : 1);
  return (Date.UTC(year, month - 1, day) / 1000 + clock) / SECONDS_IN[unit];
}

/** Whether a cell holds this value, whatever its case, type or notation. */
export function holds(cell: Json | undefined, value: Json): boolean {
  if (cell === value) return true;
  if (cell === undefined) return false;
  if (cell === null || value === null) return cell === "" || value === "";
  if (typeof value === "boolean") return TRUTHS[`${value}`].test(String(cell));
  if (typeof value === "object") return typedKey(unnested(cell)) === typedKey(value);
  if (typeof cell === "number" && typeof value === "number") return isNear(cell, value);
  if (folded(cell) === folded(value)) return true;
  if (isSameWords(folded(cell), folded(value))) return true;
  if (isSamePhone(folded(cell), folded(value))) return true;
  const given = momentOf(value);
  const stored = given && (momentOf(cell) ?? spreadsheetMoment(cell));
  // Where both name their zone, the clocks may differ and the instants may not.
  const isZoned = [cell, value].every((it) => INSTANT.exec(String(it))?.[3]);
  if (stored && given && !isZoned && holdsMoment(stored, given)) return true;
  const [amount, wanted] = [amountOf(cell), amountOf(value)];
  if (amount !== undefined && wanted !== undefined) return isNear(amount, wanted);
  const instant = instantOf(cell);
  return instant !== undefined && instant === instantOf(value);
}

/** A list that is stored as JSON. */
export function listIn(cell: Json | undefined): Json[] | undefined {
  const value = typeof cell === "string" && cell.startsWith("[") ? unnested(cell) : undefined;
  return Array.isArray(value) ? value : undefined;
}

export const columnOf = ({ path }: Condition) => String(path[1]);

const withoutRoot = (text: string) => text.replace(/^state(?:\.|\["([^"]*)"\])/, "$1");

export interface RowCheck {
  state: "met" | "broken" | "unknown";
  /** What is wrong, or what is lacking. */
  clause: string;
  identity: string;
  differences: Difference[];
  /** The columns at fault. */
  columns: string[];
}

export function checkRow(rule: Rule, scope: Scope, { cells }: Row): RowCheck {
  const check: RowCheck = { state: "met", clause: "", identity: "", differences: [], columns: [] };
  const withRow = { ...scope, state: cells };
  for (const condition of conditionsOf(rule.require)) {
    const { name, operand, reference, path } = condition;
    const expected = resolved(withRow, operand);
    // A call that leaves an optional argument out asks nothing of its column.
    const isLeftOut =
      rule.rows?.change &&
      reference &&
      (expected ?? null) === null &&
      isJsonObject(scope.call?.arguments);
    if (isLeftOut) continue;
    const column = columnOf(condition);
    const cell = memberOf(cells, column);
    const isAlike =
      name === "equals" &&
      path.length === 2 &&
      expected !== undefined &&
      (holds(cell, expected) || (isReference(operand) && isRounded(cell, expected, operand)));
    if (isAlike && !condition.negated) continue;
    const list = name === "contains" && path.length === 2 ? listIn(cell) : undefined;
    const finding = judgeCondition(
      condition,
      isAlike || list
        ? { ...scope, state: { ...cells, [column]: list ?? expected ?? null } }
        : withRow,
    );
    if (finding.state === "unknown" && check.state === "met") {
      Object.assign(check, { state: "unknown", clause: withoutRoot(finding.lacking) });
    } else if (finding.state === "broken") {
      if (check.state !== "broken")
        Object.assign(check, { state: "broken", clause: withoutRoot(finding.clause) });
      check.identity += finding.identity;
      check.differences.push(...finding.differences);
      check.columns.push(column);
    }
  }
  return check;
}
