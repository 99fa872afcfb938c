// Reads a tool's calls as adding rows.

import { actionWords } from "../../../model/tool-names.ts";
import { amountOf, holds } from "../cells.ts";
import { keyText, type Table } from "../database.ts";
import { affinity, changeNamed, echoesTool, isIdName, isOwnId, namesTable } from "../names.ts";
import { creationColumn, densestStretch } from "../row-age.ts";
import type { Candidate, Field, Shape, Written } from "./candidate.ts";
import { readingsBefore, referenceTo, shareOf, verbOnly } from "./candidate.ts";
import { formulas } from "./formulas.ts";
import type { Pairing } from "./pairings.ts";
import { codings, commonValue, pairings, pairingsThroughLinks, requiring } from "./pairings.ts";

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

/** Whether runs were shown the rows before they wrote: a text that the row holds, and that the call does not give. */
function wereRead(candidate: Candidate, written: readonly Written[]): boolean {
  const { table } = candidate;
  // What a row says of its owner is shown with the owner too.
  const isOwn = (name: string) =>
    (isOwnId(table, name) || !isIdName(name) || /mail/i.test(name)) &&
    !table.links?.some(({ own, isToParent }) => isToParent && own === name);
  const isRead = ({ sample, rows: [row, other] }: Written) => {
    if (!row || other) return false;
    const given = new Set([...sample.values()].map(keyText));
    const texts = table.columns
      .filter(isOwn)
      .map((name) => row.cells[name])
      .filter((cell) => typeof cell === "string" && !given.has(keyText(cell)));
    const { columns } = table;
    return readingsBefore(candidate, sample, row).some(({ fields }) => {
      const shown = Object.values(fields);
      const held = texts.filter((text) => shown.includes(text ?? null));
      const hasOwnId = columns.some(
        (name) => isOwnId(table, name) && held.includes(row.cells[name]),
      );
      return hasOwnId || held.length >= Math.max(2, texts.length * 0.6);
    });
  };
  return shareOf(written, isRead) >= 0.8;
}

/** Without a baseline: new rows lie together in a database, and rows that calls only change lie all over it. */
function evidenceOfPlace({ table, tool }: Candidate, written: readonly Written[]): number {
  if (table.before || table.isExport || !table.isNumbered || written.length < 3) return 0;
  const stretch = new Set(densestStretch(written.flatMap(({ rows }) => rows)));
  const together = written.filter(({ rows }) => rows.some(({ position }) => stretch.has(position)));
  if (together.length >= Math.max(3, written.length * 0.6)) return 0.9;
  // Others' rows may lie between them, but they are still near the end.
  const latest = written.map(({ rows }) => rows.at(-1)?.position ?? 0).sort((a, b) => a - b);
  const isNearEnd = (latest[(latest.length - 1) >> 1] ?? 0) >= 0.8 * (latest.at(-1) ?? 0);
  return isNearEnd || namesTable(tool, table) > 0 ? 0 : -3;
}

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
  paired.push(...pairingsThroughLinks(candidate, written, paired, others));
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
    if (!id && wereRead(candidate, own)) return undefined;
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
      (isGenerated ? 3 : evidenceOfPlace(candidate, own)) +
      Number(verb === "insert") +
      Number(!isOwnId(table, column) && named > 0),
    isEvident:
      (id !== undefined && written.length >= 3) ||
      (!isOwnId(table, column) && (kinds.length > 0 || echoesTool(verbOnly(tool), table.name))),
  };
}
