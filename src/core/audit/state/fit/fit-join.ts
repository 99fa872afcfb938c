// The rule for the rows that one of a tool's fields leads to, and how sure it is.

import { writePath } from "../../contracts/paths.ts";
import { keyText, type Row, type StateDatabase } from "../database.ts";
import type { RowRule } from "../join.ts";
import { affinity, changeNamed, echoesTool, isIdName, isLog, namesTable } from "../names.ts";
import type { Candidate } from "./candidate.ts";
import { MOST, referenceTo } from "./candidate.ts";
import { furtherKeys, narrowingKeys } from "./keys.ts";
import type { Pairing } from "./pairings.ts";
import { shapesGuessed, shapesSeen } from "./shapes.ts";

export interface Fit {
  tool: string;
  body: Omit<RowRule, "id">;
  score: number;
  /** The names agree, so it holds even if most calls broke it. */
  isNamed: boolean;
  /** A baseline, a generated id or the tool's verb shows it, so it holds even if another table fits better. */
  isEvident: boolean;
}

/** A transfer has two fits, one for the row of each of its ends. */
export function fitJoins(database: StateDatabase, candidate: Candidate): Fit[] {
  const named = furtherKeys(candidate);
  const narrowing = narrowingKeys(candidate, named).slice(0, 6);
  const distinct = narrowing.filter(
    (it, at) =>
      !narrowing
        .slice(0, at)
        .some(({ field, column }) => field === it.field || column === it.column),
  );
  const choices = [...narrowing.map((it) => [it]), ...(distinct.length > 1 ? [distinct] : [])];
  const narrowed = choices
    .flatMap((keys) => fitJoin(database, candidate, [...named, ...keys]) ?? [])
    .filter(({ body }) => body.rows.change !== "insert");
  const whole = fitJoin(database, candidate, named);
  const isNeedless = narrowed.some(({ body }) => body.rows.change === whole?.body.rows.change);
  return whole && !isNeedless ? [whole, ...narrowed] : narrowed;
}

/** Whether the rows that the calls name changed far more often than the table's rows do. */
function isBeyondChance(database: StateDatabase, { table, sightings }: Candidate, share: number) {
  if (!table.before) return false;
  const rowsEach =
    sightings.reduce((sum, it) => sum + (it.before?.length ?? 0), 0) / sightings.length;
  const byChance = Math.min(1, database.changedShare(table) * Math.max(1, rowsEach));
  const spread = Math.sqrt((byChance * (1 - byChance)) / sightings.length);
  return sightings.length >= 3 && share > byChance + 2.5 * spread;
}

function fitJoin(database: StateDatabase, whole: Candidate, keys: Pairing[]): Fit | undefined {
  const { table, tool, column, key, each } = whole;
  const sightings = whole.sightings.map(({ sample, found, before }) => {
    const fits = ({ cells }: Row) =>
      keys.every((it) => keyText(cells[it.column]) === keyText(sample.get(it.field.path)));
    return { sample, found: found.filter(fits), before: before?.filter(fits) };
  });
  const candidate = {
    ...whole,
    furtherColumns: keys.map(({ column }) => column),
    sightings,
    fields: whole.fields.filter((field) => !keys.some((it) => it.field === field)),
  };
  const named = namesTable(tool, table);
  const keyNamed = affinity(key.name, table, column, tool);
  const isNamed = named > 0 && (keyNamed >= 1 || (keys.length > 0 && table.key.includes(column)));
  const isNote = named === 0 && isLog(table);
  // `post_grade` writes the grade, and does not find its row by it.
  const isKeyWritten =
    !table.before &&
    table.columns.includes(column) &&
    !isIdName(column) &&
    !table.key.includes(column) &&
    !table.links?.some(({ own }) => own === column) &&
    echoesTool(tool, column);
  const seen = shapesSeen(database, candidate);
  const isSeen = seen.some(([shape, share]) => shape && share >= (isNamed ? 0.2 : 0.5));
  // If every call did nothing, the baseline shows no change and only the names are left.
  const isBlind = !isSeen && (!table.before || (named === 2 && keyNamed === 2));
  const shapes = isBlind ? shapesGuessed(database, candidate, isNamed) : seen;
  const fits = shapes.flatMap(([shape, share]): Fit[] => {
    if (
      !shape ||
      (share < 0.5 && !isNamed) ||
      (!whole.isSureToWrite &&
        !isSeen &&
        !shape.isRead &&
        shape.evidence < 3 &&
        (shape.echoes ?? 0) < (changeNamed(tool) === shape.rows.change ? 1 : 2) &&
        named < 2)
    )
      return [];
    const { require = {}, evidence, echoes = 0 } = shape;
    const isBorneOut = () =>
      sightings.length >= 3 &&
      (echoes > 0 ||
        (!table.before && isNamed) ||
        (isSeen && isBeyondChance(database, candidate, share)));
    if (whole.mayBeChance && !isBorneOut()) return [];
    // Linked rows are at hand for any call, so they need more to show for it.
    const { link } = whole;
    const isOfLink = link?.isToParent
      ? echoes > 0 || isSeen || named === 2
      : shape.rows.change === "update" &&
        (shape.isRead ||
          (isSeen && !shape.isVague && (echoes > 0 || isBeyondChance(database, candidate, share))));
    if (link && !isOfLink) return [];
    // New rows that hold nothing of the call but its key may well be another tool's.
    const isBare =
      shape.rows.change === "insert" && echoes === 0 && named === 0 && !shape.isEvident;
    if (isBare && key.isArgument && table.before && !isBeyondChance(database, candidate, share))
      return [];
    const match = {
      [column]: referenceTo(key),
      ...Object.fromEntries(keys.map((it) => [it.column, referenceTo(it.field)])),
      ...shape.match,
    };
    const { change, ...rest } = shape.rows;
    const body = {
      calls: { tool },
      rows: { table: table.name, change, ...(each && { each }), match, ...rest },
      ...(Object.keys(require).length > 0 && { require }),
    };
    // A table that holds nothing of the items has one row for the whole call.
    if (each && !JSON.stringify(body).includes(writePath(["arguments", each, 0]))) return [];
    // Rows found by an argument show a second copy, which the one id in the response does not.
    const ofKey =
      keyNamed +
      (key.isArgument ? (rest.id ? 5 : 1.5) : 0) +
      (isIdName(key.name) ? 1.5 : typeof sightings[0]?.sample.get(key.path) === "number" ? -3 : 0);
    const score =
      4 * share +
      (isSeen || shape.isRead ? 5 : 0) +
      1.5 * named +
      ofKey +
      evidence +
      keys.length -
      (link ? 2 : 0) -
      (isNote ? 8 : 0) -
      (isKeyWritten ? 4 : 0) -
      (shape.isVague ? 3 : 0);
    return [
      {
        tool,
        body,
        score,
        isNamed,
        isEvident:
          shape.isEvident === true ||
          (isSeen && !shape.isVague && share >= MOST && (keyNamed > 0 || evidence > 1)),
      },
    ];
  });
  return fits.sort((a, b) => b.score - a.score)[0];
}
