// Calls that add to a column: a balance, a stock or a due date.

import { groupBy } from "../../base/group-by.ts";
import { memberOf } from "../../base/json.ts";
import { resolved } from "../contracts/conditions.ts";
import type { TimeUnit } from "../contracts/contract.ts";
import { isReference } from "../contracts/contract.ts";
import { amountOf, isNear, measureOf } from "./cells.ts";
import type { Row } from "./database.ts";
import type { Context } from "./edit-context.ts";
import { bystanders, columnsSet, earlierRow, stranger } from "./edit-context.ts";
import type { Effect, JoinedCall } from "./join.ts";
import {
  callInWords,
  GIVE_BEFORE,
  GIVE_SOONER,
  isAccepted,
  repeats,
  valuesInWords,
} from "./join.ts";
import { readingsOf, sourceOf, valueRead } from "./readings.ts";

const CALLS_TO_LEARN_FROM = 60;
const CALLS_TO_ORDER = 50;

const operandOf = ({ rule }: JoinedCall, column: string) => memberOf(rule.rows.adds ?? {}, column);

/** What each call adds to a row. Dates move in `unit`, so a call that counts in another is unknown. */
function sharesOf(writers: readonly JoinedCall[], column: string, unit?: TimeUnit) {
  return writers.flatMap((call) => {
    const operand = operandOf(call, column);
    if (operand === undefined) return [];
    const amount = amountOf(resolved({ ...call.scope, state: call.found[0]?.cells }, operand));
    return {
      call,
      amount: amount === undefined || unitOf(call, column) !== unit ? Number.NaN : amount,
    };
  });
}

function unitOf(call: JoinedCall, column: string): TimeUnit | undefined {
  const operand = operandOf(call, column);
  if (isReference(operand)) return operand.unit;
  return amountOf(call.found[0]?.cells[column]) === undefined ? "days" : undefined;
}

const totalOf = (shares: ReturnType<typeof sharesOf>) =>
  shares.reduce((sum, { call, amount }) => sum + (isAccepted(call) ? amount : 0), 0);

const callsToLearnFrom = ({ calls }: Context, column: string) =>
  calls
    .filter((call) => isAccepted(call) && operandOf(call, column) !== undefined)
    .slice(0, CALLS_TO_LEARN_FROM);

/** For each run that adds to a row: what it read first, and how much it adds. */
function turnsAt({ table, byRow }: Context, row: Row, column: string, unit?: TimeUnit) {
  const shares = sharesOf(byRow.get(row.id) ?? [], column, unit);
  return [...groupBy(shares, ({ call }) => call.run)].map(([run, own]) => {
    const first = Math.min(...own.map(({ call }) => call.call.step));
    const keys = Object.keys(own[0]?.call.match ?? {});
    return { readings: readingsOf(run.shown, first, table, row, keys), due: totalOf(own) };
  });
}

/** What a row held before the first of the runs that add to it, if their reads leave no doubt. */
function startRead(context: Context, row: Row, column: string, unit?: TimeUnit) {
  if (!context.sources.has(column)) {
    const cases = callsToLearnFrom(context, column)
      .flatMap(({ found }) => (found.length === 1 ? found : []))
      .flatMap((each) => {
        const turns = turnsAt(context, each, column, unit);
        const due = turns.reduce((sum, it) => sum + it.due, 0);
        const start = (measureOf(each.cells[column], unit) ?? Number.NaN) - due;
        return { readings: turns.flatMap(({ readings }) => readings), start };
      });
    context.sources.set(column, sourceOf(context.table, column, cases, unit));
  }
  const source = context.sources.get(column);
  if (!source || (context.byRow.get(row.id)?.length ?? 0) > CALLS_TO_ORDER) return undefined;
  const turns = turnsAt(context, row, column, unit)
    .map(({ readings, due }) => ({ read: valueRead(readings, source, unit), due }))
    .filter(({ read, due }) => read !== undefined || due !== 0);
  // The first read is the one that no other run's work leads to.
  const firsts = turns.filter(
    ({ read = Number.NaN }) =>
      !turns.some((it) => it.due !== 0 && isNear((it.read ?? Number.NaN) + it.due, read)),
  );
  const [value, ...rest] = new Set(firsts.map(({ read }) => read));
  return value === undefined || rest.length > 0 ? undefined : { value, tool: source.tool };
}

function startOf(
  context: Context,
  own: JoinedCall,
  row: Row,
  column: string,
  unit?: TimeUnit,
): { value?: number; tool?: string } {
  if (!own.before) return startRead(context, row, column, unit) ?? {};
  // A row that a call made started from nothing.
  return {
    value: own.before.length === 0 ? 0 : measureOf(earlierRow(own, row)?.cells[column], unit),
  };
}

/** The tools whose runs had to do with a row whose sum is right all the same. */
function toolsCleared(context: Context, column: string, unit?: TimeUnit): Set<string> {
  const isRight = (call: JoinedCall, row: Row) => {
    const { value = Number.NaN } = startOf(context, call, row, column, unit);
    const due = totalOf(sharesOf(context.byRow.get(row.id) ?? [], column, unit));
    return isNear(value + due, measureOf(row.cells[column], unit) ?? Number.NaN);
  };
  const tools =
    context.cleared.get(column) ??
    new Set(
      callsToLearnFrom(context, column).flatMap((call) =>
        call.found.flatMap((row) =>
          (isRight(call, row) ? bystanders(context, call, row) : []).flatMap((it) =>
            isAccepted(it) ? it.call.tool : [],
          ),
        ),
      ),
    );
  context.cleared.set(column, tools);
  return tools;
}

/** Among small amounts, one doubled 4 and one lost 1 look just like a doubled 3. */
function isSumOfTwoFaults(gap: number, shares: ReturnType<typeof sharesOf>): boolean {
  const errors = new Set<string>();
  const text = (amount: number) => amount.toFixed(4);
  return shares.some(({ call, amount }) => {
    const own = isAccepted(call) ? [amount, -amount] : [amount];
    if (own.some((error) => errors.has(text(gap - error)))) return true;
    for (const error of own) errors.add(text(error));
    return false;
  });
}

/** A balance shows only the sum of all calls, so a call is blamed only if it alone explains the gap. */
export function judgeSum(context: Context, own: JoinedCall, row: Row, column: string): Effect {
  const where = `${column} in the row of ${own.table.name} with ${valuesInWords(own.match)}`;
  const rows = [row];
  const open = (clause: string, captureNext: string): Effect => ({
    kind: "open",
    clause,
    rows,
    captureNext,
  });
  const unit = unitOf(own, column);
  const { value: start, tool: reader } = startOf(context, own, row, column, unit);
  const end = measureOf(row.cells[column], unit);
  if (start === undefined || end === undefined)
    return open(`nothing shows what ${where} was before`, GIVE_BEFORE);
  const writers = context.byRow.get(row.id) ?? [];
  const setter = writers.find((other) => isAccepted(other) && columnsSet(other).includes(column));
  if (setter) return open(`${callInWords(setter, own)} set ${where} too`, GIVE_SOONER);
  const shares = sharesOf(writers, column, unit);
  const due = totalOf(shares);
  if (Number.isNaN(due))
    return open(
      `a call does not say how much it adds to ${where}`,
      "Correct the path in the rule.",
    );
  const gap = end - start - due;
  const moved = unit
    ? `moved by ${Number((end - start).toFixed(2))} ${unit} to ${row.cells[column]}`
    : `went from ${start} to ${end}`;
  const went = `${where} ${moved}${reader ? ` since ${reader} read it` : ""}`;
  // Each call's amount may have been rounded, to a cent or to a whole one of a small unit.
  const step = Number.isInteger(start) && Number.isInteger(end) && Math.abs(due) >= 100 ? 1 : 0.01;
  const rounded = shares.filter(
    ({ amount }) => !unit && !isNear(amount / step, Math.round(amount / step)),
  );
  const isRight = isNear(gap, 0) || Math.abs(gap) < rounded.length * step;
  // To be off by just the call's own amount is no coincidence, unless every call adds the same.
  const isOwnGap = shares.some(
    ({ call, amount }) =>
      isReference(operandOf(call, column)) &&
      Math.abs(amount) !== 1 &&
      isNear(Math.abs(gap), Math.abs(amount)),
  );
  const aside =
    !isRight &&
    !isOwnGap &&
    bystanders(context, own, row).find(
      ({ call }) => !toolsCleared(context, column, unit).has(call.tool),
    );
  if (aside)
    return open(`${went}, and ${callInWords(aside, own)} may have had a part in that`, GIVE_SOONER);
  const unseen = !isRight && !isOwnGap && context.others.unseenIn(own.table, column, context.byRow);
  if (unseen)
    return open(
      `${went}, and something that no rule covers changes ${column} too`,
      `Add a rule for ${unseen}.`,
    );
  const suspects = isRight
    ? []
    : shares.filter(
        ({ call, amount }) => isNear(gap, amount) || (isAccepted(call) && isNear(gap, -amount)),
      );
  const culprit = suspects.find(({ call }) => !isAccepted(call)) ?? suspects.at(-1);
  const isOneRun = (list: typeof shares) =>
    list.every(({ call }) => call.run === list[0]?.call.run);
  const rivals = shares.filter(({ call }) => call.run !== culprit?.call.run);
  const isExplained = isRight || (culprit && isOneRun(suspects) && !isSumOfTwoFaults(gap, rivals));
  const isCounted = (call: JoinedCall) => isAccepted(call) || call === culprit?.call;
  const isRepeat =
    isCounted(own) && writers.some((other) => repeats(own, other) && isCounted(other));
  // A tool that ignores a repeat leaves the sum short by just that call.
  if (isRepeat && culprit && isAccepted(culprit.call) && isNear(gap, -culprit.amount))
    return { kind: "replaced", clause: went, rows };
  if (isRepeat && isExplained) {
    return { kind: "doubled", clause: `${went}, which counts the same call twice`, rows };
  }
  if (isExplained && culprit?.call !== own)
    return { kind: isAccepted(own) ? "landed" : "none", clause: went, rows };
  if (isExplained && !isAccepted(own)) return { kind: "despite", clause: went, rows };
  const other =
    !isExplained &&
    (stranger(context, own) ?? shares.find(({ call }) => call.run !== own.run)?.call);
  if (other || !isAccepted(own))
    return open(
      `${went}, and ${other ? callInWords(other, own) : "another call"} had a part in that`,
      GIVE_SOONER,
    );
  const expected = Number((start + due).toPrecision(14));
  const differences = unit ? [] : [{ path: ["state", column], expected, actual: end }];
  return {
    kind: culprit?.call === own && isNear(gap, culprit.amount) ? "doubled" : "wrong",
    clause: `${went}, and should ${unit ? `have moved by ${due}` : `be ${expected}`}`,
    rows,
    differences,
    identity: column,
  };
}
