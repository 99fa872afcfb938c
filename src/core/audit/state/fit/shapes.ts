// Whether a tool adds, changes or deletes the rows that one of its fields leads to.

import { guessRepeatEffect } from "../../../model/tool-names.ts";
import { holds } from "../cells.ts";
import { keyText, type Row, type StateDatabase } from "../database.ts";
import { newRows } from "../inserts.ts";
import { kindOfId } from "../join.ts";
import { changeNamed, isOwnId } from "../names.ts";
import { asInsert } from "./as-insert.ts";
import { asUpdate } from "./as-update.ts";
import type { Candidate, Shape, Written } from "./candidate.ts";
import { verbOnly } from "./candidate.ts";

type Sighting = Candidate["sightings"][number];

/** Each with the share of the calls that bear it out. */
export type Shapes = [Shape | undefined, share: number][];

const having = ({ sightings }: Candidate, rowsOf: (sighting: Sighting) => Written["rows"]) =>
  sightings
    .map((each) => ({ sample: each.sample, rows: rowsOf(each) }))
    .filter(({ rows }) => rows.length > 0);

const asDelete = ({ tool, table, column }: Candidate): Shape => ({
  rows: { change: "delete" },
  evidence: 1 + Number(changeNamed(tool) === "delete") + Number(isOwnId(table, column)),
});

/** By how the rows differ from the baseline. */
export function shapesSeen(database: StateDatabase, candidate: Candidate): Shapes {
  const { table, tool, key, sightings } = candidate;
  if (!table.before) return [];
  const shapes: Shapes = [];
  const share = ({ length }: Written[]) => length / sightings.length;
  const isKeyed = table.before.key.length > 0;
  const isInPlace = ({ found, before }: Sighting) => !isKeyed && found.length === before?.length;
  // A row that was handed to another owner is new only under that owner's id.
  const [first = ""] = table.before.key;
  const appeared = sightings.flatMap((each) => (isKeyed ? newRows(table, each) : []));
  const firsts = appeared.map(({ cells }) => keyText(cells[first]));
  const old = new Set(database.rowsWith(table.before, first, firsts).map(({ id }) => id));
  const added = having(candidate, (each) =>
    isInPlace(each) ? [] : newRows(table, each).filter(({ id }) => !old.has(id)),
  );
  const changed = having(candidate, (each) =>
    each.found.flatMap((row, at) => {
      const was = isInPlace(each)
        ? each.before?.[at]
        : isKeyed && each.before?.find(({ id }) => id === row.id);
      return was &&
        table.columns.some(
          (name) =>
            Object.hasOwn(was.cells, name) && !holds(was.cells[name], row.cells[name] ?? null),
        )
        ? { ...row, was }
        : [];
    }),
  );
  const removed = having(candidate, ({ found, before = [] }) => (found.length === 0 ? before : []));
  const update = changed.length > 0 ? asUpdate(database, candidate, changed) : undefined;
  const insert = added.length > 0 ? asInsert(candidate, added) : undefined;
  // A call that adds its row only if there is none is judged by what the row holds in the end.
  const isUpsert =
    insert &&
    (update?.echoes || (guessRepeatEffect(tool) === "overwrites" && key.isArgument)) &&
    sightings.every(({ found }) => found.length <= 1) &&
    (!update?.rows.adds || !changed.some(({ sample }) => added.some((it) => it.sample === sample)));
  const fromNothing = (row: Row) => ({ ...row, was: { ...row, cells: {} } });
  const both = [
    ...changed,
    ...added.map(({ sample, rows }) => ({ sample, rows: rows.map(fromNothing) })),
  ];
  const upsert = !isUpsert
    ? undefined
    : update?.rows.adds
      ? update
      : asUpdate(database, candidate, both);
  if (upsert?.echoes) shapes.push([upsert, share(both)]);
  else {
    if (insert) shapes.push([insert, share(added)]);
    if (changed.length > 0) shapes.push([update, share(changed)]);
  }
  if (removed.length > 0 && key.isArgument) shapes.push([asDelete(candidate), share(removed)]);
  return shapes;
}

/** By names, and by what the rows hold now. `isNamed`: the tool and its key are named for the table. */
export function shapesGuessed(
  database: StateDatabase,
  candidate: Candidate,
  isNamed: boolean,
): Shapes {
  const { table, tool, column, key, sightings } = candidate;
  const shapes: Shapes = [];
  const share = ({ length }: Written[]) => length / sightings.length;
  const blind = { ...candidate, table: { ...table, before: undefined } };
  const present = having(candidate, ({ found }) => found);
  if (present.length > 0 || (isNamed && key.isArgument))
    shapes.push([asInsert(blind, present), share(present)]);
  if (present.length > 0) shapes.push([asUpdate(database, blind, present), share(present)]);
  const isRemoval =
    (changeNamed(tool) === "delete" ||
      (/^(?:cancel|revoke|release|un)/.test(verbOnly(tool)) && share(present) < 0.5)) &&
    isNamed &&
    key.isArgument &&
    !shapes.some(([shape]) => shape) &&
    // An id is absent from any column that holds something else.
    database
      .sample(table, 20)
      .every(
        ({ cells }) =>
          kindOfId(keyText(cells[column])) ===
          kindOfId(keyText(sightings[0]?.sample.get(key.path))),
      );
  if (isRemoval && share(present) < 1) shapes.push([asDelete(candidate), 1 - share(present)]);
  return shapes;
}
