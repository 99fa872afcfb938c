// The further arguments that tell apart the rows which one key leads to.

import { keyText } from "../database.ts";
import { kindOfId } from "../join.ts";
import { affinity, changeNamed, isIdName, isOwnId } from "../names.ts";
import type { Candidate } from "./candidate.ts";
import { namesLinked, shareOf } from "./candidate.ts";
import type { Pairing } from "./pairings.ts";

/** A row that only two ids together tell apart, such as a member of a team. */
export function furtherKeys(candidate: Candidate): Pairing[] {
  const { table, column, fields, sightings, tool } = candidate;
  if (isOwnId(table, column)) return [];
  return fields.flatMap((field) => {
    const name = table.columns.find(
      (it) => it !== column && affinity(field.name, table, it, tool) === 2,
    );
    const isKey =
      name &&
      field.isArgument &&
      field !== candidate.key &&
      (table.key.includes(name) || (changeNamed(tool) === "delete" && isIdName(name)));
    const kinds = new Set(
      sightings.flatMap(({ found, before = found }) =>
        before.map(({ cells }) => kindOfId(keyText(cells[name ?? ""]))),
      ),
    );
    // A payee's nickname is named like the id of payees, and is none.
    const isOfKind =
      kinds.size === 0 ||
      sightings.some(({ sample }) => kinds.has(kindOfId(keyText(sample.get(field.path)))));
    return isKey && isOfKind && sightings.every(({ sample }) => sample.has(field.path))
      ? { field, column: name, times: 1, weight: 1 }
      : [];
  });
}

/** Arguments that pick one of the key's rows by their value, whatever their name. */
export function narrowingKeys(candidate: Candidate, taken: readonly Pairing[]): Pairing[] {
  const { table, column, fields, sightings, key } = candidate;
  const columns = [
    ...(table.key.length > 1 ? table.key : table.columns),
    ...candidate.linked,
  ].filter((name) => name !== column && !taken.some((it) => it.column === name));
  const given = fields.filter(
    (field) =>
      field.isArgument &&
      field !== key &&
      !field.reference &&
      !taken.some((it) => it.field === field) &&
      sightings.every(({ sample }) => sample.has(field.path)),
  );
  if (shareOf(sightings, ({ found, before = found }) => before.length > 1) < 0.3) return [];
  return given.flatMap((field) =>
    columns.flatMap((name) => {
      if (!table.columns.includes(name) && !namesLinked(candidate, field, name)) return [];
      const counts = sightings.map(({ sample, found, before = found }) => {
        const wanted = keyText(sample.get(field.path));
        return [
          before.filter(({ cells }) => keyText(cells[name]) === wanted).length,
          before.length,
        ];
      });
      // Without a baseline, a deleted row is seen only by its absence beside the others.
      const isKnownValue = sightings.some(({ found }) =>
        found.some(({ cells }) =>
          sightings.some(({ sample }) => keyText(sample.get(field.path)) === keyText(cells[name])),
        ),
      );
      const isPicking =
        shareOf(counts, ([kept]) => kept) >= 0.8 && counts.some(([kept, all]) => kept !== all);
      const isRemoved =
        !table.before &&
        (table.key.includes(name) || changeNamed(candidate.tool) === "delete") &&
        isKnownValue;
      return isPicking || isRemoved ? { field, column: name, times: 1, weight: 1 } : [];
    }),
  );
}
