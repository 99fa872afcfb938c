// Without a baseline, a row's place in its table and its creation time tell whether it is new.

import { wordsOf } from "../../model/tool-names.ts";
import { instantOf, TIME_ZONES_MS } from "./cells.ts";
import type { Row, Table } from "./database.ts";

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
/** What a row of no call takes from a stretch, to which each row of a call adds 1. */
const GAP_COST = 0.5;
/** Rows this near to each other were stored in one go. */
const ADJACENT = 2;

export function creationColumn({ columns }: Table): string | undefined {
  return columns.find((name) =>
    /^(?:(?:date )?(?:created|inserted|creation|logged|posted)(?: (?:at|on|date|time|utc))*|ts|timestamp|at|time)$/.test(
      wordsOf(name).join(" "),
    ),
  );
}

/** The positions that lie closest together, by Kadane's algorithm. Of equal stretches, the later. */
export function densestStretch(rows: readonly Row[]): number[] {
  const positions = [...new Set(rows.map(({ position }) => position))].sort((a, b) => a - b);
  let best = { from: 0, to: 0, score: 0 };
  let [from, score] = [0, 0];
  for (const [at, position] of positions.entries()) {
    score -= (position - (positions[at - 1] ?? position - 1) - 1) * GAP_COST;
    if (score < 0) [from, score] = [at, 0];
    score += 1;
    if (score >= best.score) best = { from, to: at + 1, score };
  }
  return positions.slice(best.from, best.to);
}

export function creationTimes(table: Table): (row: Row) => number | undefined {
  const column = creationColumn(table);
  return ({ cells }) => (column ? instantOf(cells[column]) : undefined);
}

/** A row, with the time of the call that it is taken for. */
interface Dated {
  row: Row;
  time?: number;
}

/** Each call comes with the rows that hold its values, and the one of them that it has taken. */
export function rowAges(
  table: Table,
  calls: readonly { own?: Row; fitting: Row[]; time?: number }[],
  lastPosition: number | undefined,
) {
  const owned = calls.flatMap(({ own, time }) => (own ? { row: own, time } : []));
  const isApart = (row: Row, own = row) => Math.abs(row.position - own.position) > ADJACENT;
  // Where most calls have an equal row further off, as a monthly order has, such rows are old.
  const isRecurring =
    calls.filter(({ own, fitting }) => fitting.some((row) => isApart(row, own))).length * 2 >
    owned.length;
  const mayBeNew = (row: Row, own?: Row) => !isRecurring || !isApart(row, own);
  const fitting = calls.flatMap((it) => it.fitting.filter((row) => mayBeNew(row, it.own)));
  const createdAt = creationTimes(table);
  const predates = ({ row, time }: Dated) =>
    (createdAt(row) ?? Infinity) < (time ?? -Infinity) - TIME_ZONES_MS;
  // Fixtures often have made-up times.
  const clocksAgree = owned.filter(predates).length * 2 <= Math.max(2, owned.length);
  const times = owned.flatMap(({ row }) => createdAt(row) ?? []).sort((a, b) => a - b);
  const usualTime = times.length >= 3 ? times[times.length >> 1] : undefined;

  const stretch = table.isNumbered
    ? densestStretch([...fitting, ...owned.map(({ row }) => row)])
    : [];
  const [start = Infinity, end = -Infinity] = [stretch[0], stretch.at(-1)];
  // An export may be in any order, so a row beyond the stretch may be as old as one before it.
  const limit = table.isExport ? end : Infinity;
  const positions = owned
    .map(({ row }) => row.position)
    .filter((position) => position >= start && position <= limit)
    .sort((a, b) => a - b);
  const isDense = positions.length > owned.length * (table.isExport ? 0.7 : 0.4);
  const isAppended = table.isNumbered && owned.length > 0 && (isDense || !table.isExport);
  const frontier =
    positions.find((position, at) => (positions[at + 1] ?? position) - position <= 3) ?? Infinity;
  const isAmongNew = (row: Row, twin?: Row) =>
    isAppended &&
    row.position >= frontier - Number(twin?.position === row.position + 1) &&
    row.position <= limit;
  const isBatch = isDense && (stretch.length >= 3 || end === lastPosition);

  return {
    isOlderThanRun: (dated: Dated) => clocksAgree && predates(dated),

    /** Whether anything shows that a call's row was not there all along. */
    isNew({ row, time }: Dated): boolean {
      const created = createdAt(row);
      const reference = clocksAgree && time !== undefined ? time : usualTime;
      const age = Math.abs((created ?? Number.NaN) - (reference ?? Number.NaN));
      if (!isBatch) return age <= DAY + TIME_ZONES_MS;
      const isInBatch = row.position >= start && row.position <= limit;
      return isInBatch || (reference === time && age <= 5 * MINUTE);
    },

    /** Whether a row that no call has taken dates from this call, and not from last month's. */
    isOfItsTime({ row, time }: Dated, twin?: Row): boolean {
      const [created, reference] = [createdAt(row), twin ? createdAt(twin) : time];
      if (created === undefined || reference === undefined)
        return isDense && isAmongNew(row, twin) && mayBeNew(row, twin);
      const isDayOnly = created % DAY === 0;
      return (
        Math.abs(created - reference) <= 5 * MINUTE &&
        (isAmongNew(row, twin) || !(isDayOnly || isAppended))
      );
    },

    /** Whether an equal row lies so near a call's own that it may be a second copy. */
    mayBeTwin: (row: Row, own: Row) =>
      isAmongNew(row, own) && (createdAt(row) ?? 0) === (createdAt(own) ?? 0),
  };
}
