// When the absence of an effect proves nothing: the state is partial, or older than the run.

import { groupBy } from "../../base/group-by.ts";
import { plural } from "../../base/text.ts";
import type { Doubt } from "../contracts/gaps.ts";
import { instantOf } from "./cells.ts";
import { quoted, type StateDatabase, type Table } from "./database.ts";
import { isAccepted, type JoinedCall } from "./join.ts";
import { creationColumn } from "./row-age.ts";

const HOUR = 3_600_000;
/** So many lost writes in a row, and none after them, are likelier a copy taken too early. */
const LONG_TAIL = 6;
const TAKE_AGAIN = "Take the state again, after the last run has ended.";

/** Why a table may not show what happened at some time. */
export type DoubtAbout = (
  table: Table,
  time: number | undefined,
  isAbsent: boolean,
) => Doubt | undefined;

export function doubtsAbout(database: StateDatabase, calls: readonly JoinedCall[]): DoubtAbout {
  const isSeen = ({ effect }: JoinedCall) =>
    effect?.kind === "landed" || effect?.kind === "doubled" || effect?.kind === "despite";
  const isLost = (each: JoinedCall) =>
    isAccepted(each) && (each.effect?.kind === "missing" || each.effect?.kind === "wrong");
  const files = new Map(
    [...groupBy(calls, ({ table }) => table.file)].map(([file, own]) => {
      const lastSeen = own
        .filter(isSeen)
        .reduce((latest, { time = -Infinity }) => Math.max(latest, time), -Infinity);
      const lost = own.filter(isLost);
      const tail = new Set(
        lost.flatMap(({ time = -Infinity, run }) => (time > lastSeen ? run : [])),
      ).size;
      return [file, { lastSeen, tail, isMostlyLost: lost.length >= own.filter(isSeen).length }];
    }),
  );
  const newest = new Map<string, number>();
  const newestIn = (file: string) => {
    const times = () =>
      database.tables.flatMap((table) => {
        const column = table.file === file && creationColumn(table);
        return (column && instantOf(database.aggregate(table, `max(${quoted(column)})`))) || [];
      });
    if (!newest.has(file)) newest.set(file, Math.max(-Infinity, ...times()));
    return newest.get(file) ?? -Infinity;
  };

  return ({ name, file, partial, behind, isOlder, before }, time, isAbsent) => {
    if (partial && isAbsent) {
      return {
        reason: `the export is partial: ${partial}`,
        captureNext: `Export the whole of ${name}.`,
      };
    }
    const { lastSeen = -Infinity, tail = 0, isMostlyLost = true } = files.get(file) ?? {};
    // A later call that shows proves that the state is recent enough.
    if (time !== undefined && time <= lastSeen) return undefined;
    if (isOlder) {
      return { reason: "a run has gone on since the state was exported", captureNext: TAKE_AGAIN };
    }
    if (behind && (isMostlyLost || (time !== undefined && tail > 1))) {
      return {
        reason: `the database may lack its latest changes, since ${behind}`,
        captureNext: 'Copy it with its -wal file, or with sqlite3\'s ".backup".',
      };
    }
    if (time === undefined) return undefined;
    if (tail >= LONG_TAIL && lastSeen > -Infinity) {
      return {
        reason: `the state seems older than the run: it shows none of the last ${plural(tail, "run")} that wrote`,
        captureNext: TAKE_AGAIN,
      };
    }
    // Whoever took a baseline took the state on purpose, and a fixture's times are made up.
    const latest = before ? -Infinity : Math.max(lastSeen, newestIn(file));
    if (latest === -Infinity || time - latest <= HOUR) return undefined;
    const when = new Date(latest).toISOString().slice(0, 16).replace("T", " ");
    return {
      reason: `the state may be older than the run: nothing in it is later than ${when} UTC`,
      captureNext: TAKE_AGAIN,
    };
  };
}
