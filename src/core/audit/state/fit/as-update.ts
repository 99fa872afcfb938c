// Reads a tool's calls as changing rows.

import type { Json } from "../../../base/json.ts";
import type { Conditions, Test } from "../../contracts/contract.ts";
import { writePath } from "../../contracts/paths.ts";
import { holds, instantOf, listIn } from "../cells.ts";
import type { Row, StateDatabase, Table } from "../database.ts";
import { linkOf } from "../links.ts";
import { changeNamed, echoesTool, isIdName, isOwnId, namesTable } from "../names.ts";
import { cellRead } from "../readings.ts";
import type { Candidate, Field, Shape, Written } from "./candidate.ts";
import { MOST, readingsBefore, referenceTo, shareOf, verbOnly } from "./candidate.ts";
import { formulas } from "./formulas.ts";
import type { Pairing } from "./pairings.ts";
import { codings, commonValue, pairings, pairingsThroughLinks, requiring } from "./pairings.ts";
import { fixedSteps, sums } from "./sums.ts";

/** Every write changes these, so they say nothing of any one tool. */
const BOOKKEEPING = /^_*(?:row|lock|record)?_?(?:version|revision|rev|etag)$/i;
const STAMP = /updated|modified|touched/i;
/** Without a baseline, only a name tells a value that a call leaves from one that it repeats. */
const REPORTED = /(?:^|_)new|balance|remaining|stock|due|expir|until/i;
const STATUS = /status|state|stage|active|enabled/i;

/** Without a baseline: the calls whose run had read another value in a column than it holds now. */
function seenChanged(candidate: Candidate, written: readonly Written[], column: string): Written[] {
  if (candidate.table.before) return [];
  return written.filter(({ sample, rows: [row, other] }) => {
    if (!row || other) return false;
    const read = cellRead(readingsBefore(candidate, sample, row), candidate.table, column);
    return read !== undefined && !holds(row.cells[column], read);
  });
}

const isOften = ({ length }: Written[], written: readonly Written[]) =>
  length >= Math.max(2, written.length * 0.4);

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
    // A read that only words a value differently would differ for the usual value too.
    const changed = seenChanged(candidate, written, column);
    const [left] = isOften(changed, written) ? commonValue(changed, column) : [];
    if (left && left.share >= 0.8 && isRare(left.value) && instantOf(left.value) === undefined)
      return [[path, { equals: left.value }]];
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

const refersOn = ({ links = [] }: Table, column: string) =>
  links.some(({ own, isToParent }) => isToParent && own === column);

/** A refund of a whole charge has the charge's amount, and a cancellation its owner, and sets neither. */
function mayBeCopied({ tool, table }: Candidate, { field: { name }, column }: Pairing): boolean {
  const sets = changeNamed(tool) === "update" && !/^(?:cancel|close)$/.test(verbOnly(tool));
  if (/amount|price|total|cents|dollars|quantity/i.test(name)) return !sets;
  const isId = isIdName(name) || !!linkOf(table, column) || refersOn(table, column);
  return isId && !sets && !/^(?:re)?assign$/.test(verbOnly(tool));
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
      !candidate.furtherColumns?.includes(name) &&
      !table.key.includes(name) &&
      !BOOKKEEPING.test(name) &&
      (!table.before || changedIn(name) > 0),
  );
  const given = fields.filter(({ isArgument }) => isArgument);
  const isGrowth =
    /^(?:add|adjust|incre|decre|deposit|withdraw|credit|debit|transfer|restock)/.test(
      verbOnly(tool),
    );
  const direct = pairings(candidate, written, given, columns);
  // Without a baseline, a call that names the row's owner need not be what made her the owner.
  const throughLinks = pairingsThroughLinks(candidate, written, direct, columns).filter((it) => {
    const parent = linkOf(table, it.column)?.table;
    return (
      table.before || changeNamed(tool) === "update" || (parent && namesTable(tool, parent) > 0)
    );
  });
  const isSeenChanged = (name: string) => isOften(seenChanged(candidate, written, name), written);
  const set = [...direct, ...throughLinks].filter(
    (it) => table.before || !mayBeCopied(candidate, it) || isSeenChanged(it.column),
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
        !taken
          .flat()
          .some(
            (it) =>
              it.column === name ||
              it.column.startsWith(`${name}.`) ||
              linkOf(table, it.column)?.own === name,
          ) &&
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
      (added.length > 0 ||
        copied.some((it) => isSeenChanged(it.column)) ||
        free.some((name) => writePath(["state", name]) in fixed && isSeenChanged(name)) ||
        reported.some(({ field }) => /(?:^|_)new/i.test(field.name))),
    isEvident: !table.before && added.length > 0,
    echoes: copied.length + added.length + computed.length + listed.length,
    evidence: evidence + Number(verb === "update") + Number(isOwnId(table, column)) / 2,
  };
}
