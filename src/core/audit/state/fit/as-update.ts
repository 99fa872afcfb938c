// Reads a tool's calls as changing rows.

import type { Json } from "../../../base/json.ts";
import type { Conditions, Test } from "../../contracts/contract.ts";
import { writePath } from "../../contracts/paths.ts";
import { holds, instantOf, listIn } from "../cells.ts";
import type { Row, StateDatabase } from "../database.ts";
import { changeNamed, echoesTool, isIdName, isOwnId } from "../names.ts";
import type { Candidate, Field, Shape, Written } from "./candidate.ts";
import { MOST, referenceTo, shareOf, verbOnly } from "./candidate.ts";
import { formulas } from "./formulas.ts";
import type { Pairing } from "./pairings.ts";
import { codings, commonValue, pairings, requiring } from "./pairings.ts";
import { fixedSteps, sums } from "./sums.ts";

/** Every write changes these, so they say nothing of any one tool. */
const BOOKKEEPING = /^_*(?:row|lock|record)?_?(?:version|revision|rev|etag)$/i;
const STAMP = /updated|modified|touched/i;
/** Without a baseline, only a name tells a value that a call leaves from one that it repeats. */
const REPORTED = /(?:^|_)new|balance|remaining|stock|due|expir|until/i;
const STATUS = /status|state|stage|active|enabled/i;

/** What the tool leaves in a column whatever its arguments, such as the status `cancelled`. */
function constants(
  database: StateDatabase,
  candidate: Candidate,
  written: Written[],
  columns: string[],
): Conditions {
  const { table, tool, fields } = candidate;
  const ids = new Set(written.flatMap(({ rows }) => rows.map(({ id }) => id)));
  const rest = table.before ? [] : database.sample(table, 200).filter(({ id }) => !ids.has(id));
  const tests = columns.flatMap((column): [string, Conditions[string]][] => {
    const path = writePath(["state", column]);
    const values = commonValue(written, column);
    const isSaid = (value: Json) =>
      STATUS.test(column) &&
      fields.some(
        (field) =>
          !field.isArgument &&
          shareOf(written, ({ sample }) => sample.get(field.path) === value) >= MOST,
      );
    const isVerb = (word: string) =>
      echoesTool(verbOnly(tool), word) ||
      (changeNamed(tool) === "update" && echoesTool(tool, word) && /ed$/.test(word));
    const isRare = (value: Json) =>
      rest.length > 0 && shareOf(rest, ({ cells }) => cells[column] === value) < 0.35;
    const named = table.before
      ? undefined
      : values.find(({ value }) => typeof value === "string" && (isVerb(value) || isSaid(value)));
    const { value = null, share = 0 } = named ?? values[0] ?? {};
    const isFlag = isVerb(column) || STATUS.test(column);
    if (
      named ||
      (share >= MOST &&
        (table.before || (isFlag && isRare(value))) &&
        instantOf(value) === undefined)
    ) {
      // One call cannot tell a constant from a value that was worked out.
      if (written.length > 1 || typeof value === "string" || isFlag)
        return [[path, { equals: value }]];
    }
    const isStamped =
      shareOf(written, ({ rows }) =>
        rows.some(
          ({ cells, was }) => cells[column] !== null && (was?.cells[column] ?? null) === null,
        ),
      ) >= MOST;
    const isStamp =
      isStamped &&
      !STAMP.test(column) &&
      (table.before || (isVerb(column) && rest.some(({ cells }) => cells[column] === null)));
    return isStamp ? [[path, { not: { equals: null } }]] : [];
  });
  return Object.fromEntries(tests);
}

/** A refund of a whole charge has the charge's amount, and a cancellation its owner, and sets neither. */
function mayBeCopied(tool: string, { name }: Field): boolean {
  const sets = changeNamed(tool) === "update" && !/^(?:cancel|close)$/.test(verbOnly(tool));
  if (/amount|price|total|cents|dollars|quantity/i.test(name)) return !sets;
  return isIdName(name) && !sets && !/^(?:re)?assign$/.test(verbOnly(tool));
}

/** An argument that joins a list in a JSON column, such as a tag, or that leaves it. */
function listMembers(
  given: readonly Field[],
  written: readonly Written[],
  columns: readonly string[],
) {
  return columns.flatMap((column) =>
    given
      .flatMap((field): [string, Test][] => {
        const isIn = (sideOf: (row: Written["rows"][number]) => Row | undefined) =>
          shareOf(written, ({ sample, rows }) =>
            rows.some((row) =>
              listIn(sideOf(row)?.cells[column])?.includes(sample.get(field.path) ?? null),
            ),
          ) >= MOST;
        const test = { contains: referenceTo(field) };
        if (isIn((row) => row)) return [[column, test]];
        return isIn(({ was }) => was) ? [[column, { not: test }]] : [];
      })
      .slice(0, 1),
  );
}

export function asUpdate(
  database: StateDatabase,
  candidate: Candidate,
  written: Written[],
): Shape | undefined {
  const { table, column, fields, tool, key } = candidate;
  const differs = ({ cells, was }: Written["rows"][number], name: string) =>
    was && !holds(was.cells[name], cells[name] ?? null);
  const changedIn = (name: string) =>
    shareOf(written, ({ rows }) => rows.some((row) => differs(row, name)));
  const columns = table.columns.filter(
    (name) =>
      name !== column &&
      !table.key.includes(name) &&
      !BOOKKEEPING.test(name) &&
      (!table.before || changedIn(name) > 0),
  );
  const given = fields.filter(({ isArgument }) => isArgument);
  const isGrowth =
    /^(?:add|adjust|incre|decre|deposit|withdraw|credit|debit|transfer|restock)/.test(
      verbOnly(tool),
    );
  const set = pairings(candidate, written, given, columns).filter(
    ({ field }) => table.before || !mayBeCopied(tool, field),
  );
  const summed = sums(candidate, written, columns);
  const added = summed.filter(
    (sum) => isGrowth || !set.some((it) => it.column === sum.column && it.weight > sum.weight),
  );
  const copied = set.filter((it) => !added.some((sum) => sum.column === it.column));
  const listed = listMembers(given, written, columns);
  const unlisted = columns.filter((name) => !listed.some(([it]) => it === name));
  const unpaired = (...taken: Pairing[][]) =>
    unlisted.filter(
      (name) =>
        !taken.flat().some((it) => it.column === name || it.column.startsWith(`${name}.`)) &&
        !columns.some((it) => it.startsWith(`${name}.`)) &&
        (!table.before || changedIn(name) >= MOST),
    );
  const coded = codings(candidate, written, [...copied, ...added], unlisted);
  const computed =
    table.before || copied.length > 0
      ? formulas(candidate, written, unpaired(copied, added, coded))
      : [];
  const steps = fixedSteps(written, unpaired(copied, added, coded, computed));
  const open = unpaired(copied, added, coded, computed).filter(
    (name) => !steps.some(([it]) => it === name),
  );
  // A value that varies from call to call may be one that the tool reports, such as a new balance.
  const reports = fields.filter(
    ({ isArgument, name, path }) =>
      !isArgument &&
      (table.before || (REPORTED.test(name) && changeNamed(tool) !== "insert")) &&
      new Set(written.flatMap(({ sample }) => sample.get(path) ?? [])).size > 1,
  );
  const reported = pairings(
    candidate,
    written,
    reports,
    open.filter((name) => !STAMP.test(name)),
  );
  const paired = [...copied, ...coded, ...computed, ...reported];
  const free = open.filter((name) => !reported.some((it) => it.column === name));
  const fixed = {
    ...constants(database, candidate, written, free),
    ...Object.fromEntries(listed.map(([name, test]) => [writePath(["state", name]), test])),
  };
  const adds = Object.fromEntries([
    ...added.map(({ column, field, times }) => [column, referenceTo(field, times)]),
    ...steps,
  ]);
  const evidence = paired.length + Object.keys(fixed).length + Object.keys(adds).length;
  const [renewed] = free.toSorted((a, b) => Number(STAMP.test(a)) - Number(STAMP.test(b)));
  if (evidence === 0 && table.before && renewed && key.isArgument && written.length >= 2)
    return { rows: { change: "update", changes: [renewed] }, evidence: 0, isVague: true };
  const verb = changeNamed(tool);
  if (evidence === 0 || (!key.isArgument && !table.before)) return undefined;
  return {
    rows: { change: "update", ...(Object.keys(adds).length > 0 && { adds }) },
    require: { ...requiring(paired), ...fixed },
    isRead:
      !table.before &&
      (added.length > 0 || reported.some(({ field }) => /(?:^|_)new/i.test(field.name))),
    isEvident: !table.before && added.length > 0,
    echoes: copied.length + added.length + computed.length + listed.length,
    evidence: evidence + Number(verb === "update") + Number(isOwnId(table, column)) / 2,
  };
}
