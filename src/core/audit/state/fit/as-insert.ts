// Reads a tool's calls as adding rows.

import { actionWords } from "../../../model/tool-names.ts";
import { amountOf, holds } from "../cells.ts";
import type { Table } from "../database.ts";
import { creationColumn } from "../inserts.ts";
import { affinity, changeNamed, echoesTool, isIdName, isOwnId, namesTable } from "../names.ts";
import type { Candidate, Field, Shape, Written } from "./candidate.ts";
import { referenceTo, verbOnly } from "./candidate.ts";
import { formulas } from "./formulas.ts";
import type { Pairing } from "./pairings.ts";
import { codings, commonValue, pairings, requiring } from "./pairings.ts";

const AMOUNT = /amount|total|price|cents|fee/i;

/** Of each call's rows, those that hold its values. */
function holdingMost(written: readonly Written[], paired: readonly Pairing[]): Written[] {
  return written.flatMap(({ sample, rows }) => {
    const own = rows.filter(({ cells }) =>
      paired.every(({ field, column, times }) => {
        const value = sample.get(field.path) ?? null;
        return (
          value === null ||
          holds(cells[column], times === 1 ? value : (amountOf(value) ?? 0) * times)
        );
      }),
    );
    return own.length > 0 ? { sample, rows: own } : [];
  });
}

/** `add_customer` makes a customer, and `add_customer_note` does not. */
const isAboutTable = (tool: string, table: Table) =>
  namesTable(actionWords(tool).at(-1) ?? "", table) === 2;

export function asInsert(candidate: Candidate, all: Written[]): Shape | undefined {
  const { table, column, fields, tool, key } = candidate;
  const others = table.columns.filter((name) => name !== column);
  // One table often holds charges and refunds alike.
  const kinds = others.flatMap((name) => {
    const isKind =
      /(?:type|kind|action|event|category)$/i.test(name) &&
      !fields.some((field) => field.isArgument && affinity(field.name, table, name, tool) > 0);
    const own =
      isKind &&
      commonValue(all, name).filter(
        ({ value, share }) => typeof value === "string" && share >= 0.5 && echoesTool(tool, value),
      );
    const kind =
      own && (own.find(({ value }) => echoesTool(verbOnly(tool), String(value))) ?? own[0]);
    return kind ? [[name, String(kind.value)] as const] : [];
  });
  const written = all
    .map(({ sample, rows }) => ({
      sample,
      rows: rows.filter(({ cells }) => kinds.every(([name, kind]) => cells[name] === kind)),
    }))
    .filter(({ rows }) => rows.length > 0);
  const answered = fields.filter((field) => !field.isArgument && field !== key);
  const ids = others.filter(
    (name) => isOwnId(table, name) || (isIdName(name) && table.key.length === 0),
  );
  const isEcho = (field: Field) =>
    written.some(({ sample }) =>
      fields.some(
        (it) =>
          it.isArgument &&
          sample.has(it.path) &&
          sample.get(it.path) === sample.get(field.path) &&
          it.name === field.name,
      ),
    );
  const [id] = pairings(
    candidate,
    written,
    answered.filter(
      (field) =>
        (isIdName(field.name) ||
          /^$|receipt|confirmation/i.test(field.name) ||
          namesTable(field.name, table) > 1) &&
        !isEcho(field),
    ),
    ids,
  ).filter(({ times }) => times === 1);
  const amounts = answered.filter(
    (field) => AMOUNT.test(field.name) || /refund|charged|paid/i.test(field.name),
  );
  const paired = pairings(
    candidate,
    written,
    [...fields.filter(({ isArgument }) => isArgument), ...amounts],
    others.filter((name) => name !== id?.column),
  );
  const coded = codings(candidate, written, paired, others);
  const taken = [id, ...paired, ...coded].map((it) => it?.column);
  // Without a baseline, an old row of the same customer may be all that a lost call finds.
  const own = table.before || paired.length === 0 ? written : holdingMost(written, paired);
  const computed = formulas(
    candidate,
    own,
    others.filter((name) => !taken.includes(name)),
  );
  const named = namesTable(tool, table);
  const verb = changeNamed(tool);
  if (!table.before) {
    const isNewId =
      isOwnId(table, column) &&
      (key.isArgument
        ? verb === "insert" && named === 2 && paired.length > 0 && isAboutTable(tool, table)
        : verb !== "update" && (paired.length > 0 || named > 0));
    // An old row has its key's other parts too, but a new one holds most of what it was given.
    const given = fields.filter((field) => field.isArgument && field !== key && !field.reference);
    const isStored =
      paired.length + computed.length > (verb === "insert" || named > 0 ? 0 : given.length / 2) ||
      (creationColumn(table) !== undefined &&
        paired.some(({ field }) => field.isArgument && AMOUNT.test(field.name)));
    const isChild =
      !isOwnId(table, column) &&
      (id ||
        kinds.length > 0 ||
        (named === 2 && given.length === 0) ||
        (named > 0 && verb === "insert") ||
        isStored);
    // `cancel_order` may add a row to `cancellations`, but `update_address` adds none to `addresses`.
    const mayAdd =
      verb === undefined || verb === "insert" || echoesTool(verbOnly(tool), table.name);
    // A call that is given the row's own id finds it, unless its name says that it makes it.
    const isGivenRow =
      verb !== "insert" && paired.some((it) => it.field.isArgument && isOwnId(table, it.column));
    if (!(isNewId || isChild) || !mayAdd || isGivenRow) return undefined;
  }
  const isGenerated = id !== undefined || (!key.isArgument && isOwnId(table, column));
  return {
    rows: { change: "insert", ...(id && { id: { [id.column]: referenceTo(id.field) } }) },
    match: Object.fromEntries(kinds),
    require: requiring([...paired, ...coded, ...computed]),
    echoes: paired.length + computed.length + Number(id !== undefined),
    evidence:
      paired.length +
      computed.length +
      kinds.length +
      (isGenerated ? 3 : 0) +
      Number(verb === "insert") +
      Number(!isOwnId(table, column) && named > 0),
    isEvident:
      (id !== undefined && written.length >= 3) ||
      (!isOwnId(table, column) && (kinds.length > 0 || echoesTool(verbOnly(tool), table.name))),
  };
}
