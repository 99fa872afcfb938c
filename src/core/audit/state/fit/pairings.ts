// Which of a call's values a row holds, and in which column.

import { groupBy } from "../../../base/group-by.ts";
import type { Json } from "../../../base/json.ts";
import { type Conditions, SCALES } from "../../contracts/contract.ts";
import { writePath } from "../../contracts/paths.ts";
import { amountOf, holds } from "../cells.ts";
import { linkOf } from "../links.ts";
import { affinity, isIdName } from "../names.ts";
import { momentOf } from "../notations.ts";
import type { Candidate, Field, Written } from "./candidate.ts";
import { MOST, namesLinked, referenceTo, shareOf } from "./candidate.ts";

export interface Pairing {
  field: Field;
  column: string;
  times: number;
  weight: number;
}

/** Pairs fields with columns, where most calls agree and chance is unlikely. */
export function pairings(
  { table, tool, key }: Candidate,
  written: readonly Written[],
  fields: readonly Field[],
  columns: readonly string[],
  cellOf: (row: Written["rows"][number], column: string) => Json | undefined = (
    { cells },
    column,
  ) => cells[column],
): Pairing[] {
  const all = fields.flatMap((field) => {
    const given = written.filter(({ sample }) => sample.has(field.path));
    const values = given.map(({ sample }) => sample.get(field.path) ?? null);
    if (field === key || given.length === 0) return [];
    const isTelling =
      new Set(values).size >= (table.before ? 2 : 3) ||
      values.every((it) => String(it).length >= 3 && typeof it !== "boolean");
    const isAmount = !isIdName(field.name) && values.every((it) => amountOf(it) !== undefined);
    return columns.flatMap((column) => {
      const named = affinity(field.name, table, column, tool);
      if (!isTelling && named === 0) return [];
      return (isAmount ? SCALES : [1]).flatMap((times): Pairing[] => {
        const share = shareOf(given, ({ sample, rows }) => {
          const value = sample.get(field.path) ?? null;
          const expected = times === 1 ? value : (amountOf(value) ?? 0) * times;
          return rows.some((row) => holds(cellOf(row, column), expected));
        });
        return share >= (named > 0 ? 0.5 : MOST)
          ? [
              {
                field,
                column,
                times,
                weight: share + named / 4 + Number(field.isArgument) - (field.reference ? 0.6 : 0),
              },
            ]
          : [];
      });
    });
  });
  const kept: Pairing[] = [];
  for (const pairing of all.sort((a, b) => b.weight - a.weight)) {
    // A date with its time may be stored in two columns.
    const { days = [], clock } = momentOf(written[0]?.sample.get(pairing.field.path)) ?? {};
    const isDivisible = days.length > 0 && clock !== undefined;
    const isTaken = ({ field, column }: Pairing) =>
      (field === pairing.field && !isDivisible) || column === pairing.column;
    if (!kept.some(isTaken)) kept.push(pairing);
  }
  return kept;
}

/** A call may name a driver by her badge, where the row holds her id in one of `columns`. */
export function pairingsThroughLinks(
  candidate: Candidate,
  written: readonly Written[],
  paired: readonly Pairing[],
  columns: readonly string[],
): Pairing[] {
  const { table, linked, fields } = candidate;
  const kept: Pairing[] = [];
  for (const name of linked) {
    const link = linkOf(table, name);
    const taken = [...paired, ...kept];
    if (!link || link === candidate.link || !columns.includes(link.own)) continue;
    if (taken.some(({ column }) => column === link.own || linkOf(table, column) === link)) continue;
    const naming = fields.filter(
      (field) =>
        field.isArgument &&
        !taken.some((it) => it.field === field) &&
        namesLinked(candidate, field, name),
    );
    kept.push(...pairings(candidate, written, naming, [name]).filter(({ times }) => times === 1));
  }
  return kept;
}

/**
 * An argument with a few values, each of which is stored as a code of its own.
 * The commonest code would otherwise pass for a constant, and the others for faults.
 */
export function codings(
  { table, tool, key, fields }: Candidate,
  written: readonly Written[],
  paired: readonly Pairing[],
  columns: readonly string[],
): Pairing[] {
  const kept: Pairing[] = [];
  for (const field of fields) {
    if (!field.isArgument || field === key || field.reference || isIdName(field.name)) continue;
    const given = written.filter(({ sample }) => sample.has(field.path));
    const groups = [...groupBy(given, ({ sample }) => sample.get(field.path))];
    if (
      groups.length < 2 ||
      groups.length > 8 ||
      groups.some(([it]) => typeof it === "number" || typeof it === "object")
    )
      continue;
    for (const column of columns) {
      if ([...paired, ...kept].some((it) => it.field === field || it.column === column)) continue;
      const isSet = written.some(({ rows }) => rows.some(({ was }) => was));
      if (table.columns.some((name) => name.startsWith(`${column}.`))) continue;
      if (!isSet && affinity(field.name, table, column, tool) === 0) continue;
      const codes = groups.map(([value, calls]) => {
        const { value: code = null, share = 0 } = commonValue(calls, column)[0] ?? {};
        return { value: String(value), code, share, count: share * calls.length };
      });
      const agreeing = codes.reduce((sum, { count }) => sum + count, 0);
      // One call cannot show whether its own code is right.
      const known = codes.flatMap(({ value, code, share, count }) =>
        count > 1.5 && share >= MOST && (typeof code === "string" || typeof code === "number")
          ? [[value, code] as const]
          : [],
      );
      const isOneToOne = new Set(codes.map(({ code }) => code)).size === codes.length;
      if (!isOneToOne || known.length === 0 || agreeing < given.length * 0.7) continue;
      const reference = { value_of: field.path, as: Object.fromEntries(known) };
      kept.push({ field: { ...field, reference }, column, times: 1, weight: 1 });
      break;
    }
  }
  return kept;
}

export const requiring = (paired: readonly Pairing[]): Conditions =>
  Object.fromEntries(
    paired.map(({ field, column, times }) => [
      writePath(["state", column]),
      { equals: referenceTo(field, times) },
    ]),
  );

/** The value that most calls leave in a column. */
export function commonValue(written: readonly Written[], column: string) {
  const groups = groupBy(
    written.flatMap(({ rows }) => [...new Set(rows.map(({ cells }) => cells[column] ?? null))]),
    (value) => value,
  );
  return [...groups]
    .map(([value, { length }]) => ({ value, share: length / written.length }))
    .sort((a, b) => b.share - a.share);
}
