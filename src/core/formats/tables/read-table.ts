import papa from "papaparse";
import { InputError, type Problem } from "../../base/input-error.ts";
import { plural, someInWords } from "../../base/text.ts";
import type { ByteSource } from "../../io/byte-source.ts";
import { readDocumentText } from "../../io/document-text.ts";
import { isWorkbook, workbookSheets } from "../../io/table-files.ts";
import { decimalMarkIn, distinctNames } from "./cells.ts";
import { jsonTable, opensAsJsonLines } from "./json-table.ts";
import type { VoteTable } from "./vote-table.ts";

const DELIMITERS = ["\t", ";", ",", "|"];
const ROWS_WEIGHED = 200;
const SUMMARY = /^(?:(?:grand )?totals?|sum|mean|average|accuracy):?$/i;

interface Row {
  cells: string[];
  position: number;
}

const filledIn = ({ cells }: Row) => cells.filter(Boolean).length;

function split(text: string, delimiter: string, preview = 0) {
  const { data, errors } = papa.parse<string[]>(text, { delimiter, newline: "\n", preview });
  const rows = data
    .map((cells, index) => ({ cells: cells.map((cell) => cell.trim()), position: index + 1 }))
    .filter(({ cells }) => cells.some(Boolean));
  return { rows, errors };
}

/** Titles are narrower than the table. A data frame's index has no name. */
function headerAmong(rows: readonly Row[]): number {
  const weighed = rows.slice(0, ROWS_WEIGHED);
  const widths = weighed.map(filledIn).sort((a, b) => a - b);
  const usual = widths[Math.floor(widths.length * 0.8)] ?? 0;
  return weighed.findIndex(
    (row) => filledIn(row) >= 2 && filledIn(row) + (row.cells[0] ? 0 : 1) >= usual * 0.75,
  );
}

/** The one under which most rows are as wide as their header. Decimal commas fail that test. */
function delimiterOf(text: string): string {
  const fits = DELIMITERS.map((delimiter) => {
    const { rows } = split(text, delimiter, ROWS_WEIGHED);
    const header = rows[headerAmong(rows)];
    if (!header || header.cells.some((cell) => /\t|;.*;/.test(cell))) return 0;
    const width = header.cells.length;
    return rows.filter(({ cells }) => cells.length > 1 && cells.length <= width).length;
  });
  return DELIMITERS[fits.indexOf(Math.max(...fits))] ?? ",";
}

function usesDecimalComma(rows: readonly Row[], delimiter: string): boolean {
  let lead = 0;
  for (const { cells } of rows.slice(0, 10 * ROWS_WEIGHED)) {
    for (const mark of cells.map(decimalMarkIn)) if (mark) lead += mark === "," ? 1 : -1;
  }
  return lead === 0 ? delimiter === ";" : lead > 0;
}

function rowsInWords(rows: readonly Row[]): string {
  const numbers = rows.map(({ position }) => String(position));
  return `${rows.length === 1 ? "row" : "rows"} ${someInWords(numbers, 6)}`;
}

/** CSV and its relatives. `partial` text may stop anywhere. Throws `InputError`. */
function delimitedTable(saved: string, partial: boolean): VoteTable {
  const text = saved.replace(/\r\n?/g, "\n").replace(/^"?sep=."?(?=\n)/, "");
  const delimiter = delimiterOf(text);
  const { rows: all, errors } = split(text, delimiter);
  const [error] = errors;
  if (error && !partial) {
    throw new InputError({
      place: `row ${(error.row ?? 0) + 1}`,
      problem: "A quoted cell does not end where it should.",
      remedy: 'Close it, and write a quotation mark inside it as "".',
    });
  }
  const headerAt = headerAmong(all);
  const header = all[headerAt]?.cells;
  if (!header) {
    throw new InputError({
      problem: "No row of column names was found.",
      remedy: "Give a CSV, TSV, JSON or JSONL table with a column or a row for each agent's vote.",
    });
  }

  const passedOver = all.slice(0, headerAt);
  const overlong: Row[] = [];
  const body = all.slice(headerAt + 1).filter((row, index, { length }) => {
    const { cells } = row;
    const isSummary = index >= length - 5 && SUMMARY.test(cells.find(Boolean) ?? "");
    const isRemark = header.length > 2 && cells[0] !== "" && filledIn(row) === 1;
    const isHeader = header.every((name, column) => name === cells[column]);
    if (isSummary || isRemark || isHeader) passedOver.push(row);
    else if (cells.slice(header.length).some(Boolean)) overlong.push(row);
    else return true;
    return false;
  });
  const used = [...header.keys()].filter((at) => header[at] || body.some(({ cells }) => cells[at]));
  const short = body.filter(({ cells }) => cells.length <= (used.at(-1) ?? 0));

  const notes: string[] = [];
  const warnings: string[] = [];
  if (passedOver.length > 0) {
    notes.push(`Passed over as titles, remarks or totals: ${rowsInWords(passedOver)}.`);
  }
  if (short.length > 0) notes.push(`The last cells count as empty in ${rowsInWords(short)}.`);
  if (overlong.length > 0) {
    warnings.push(
      `Left out ${rowsInWords(overlong)}, with more cells than the header's ${plural(header.length, "column")}. Put quotation marks around a cell that holds the separator.`,
    );
  }
  return {
    columns: distinctNames(used.map((at) => header[at] || `Column ${at + 1}`)),
    rows: body.map(({ cells }) => used.map((at) => cells[at] ?? "")),
    positions: body.map(({ position }) => position),
    unit: "row",
    decimalComma: usesDecimalComma(body, delimiter),
    notes,
    warnings,
  };
}

const OPENS_AS_JSON = /^\s*(?:\{|\[\s*(?:[[\]{]|$))/;

/** `partial` text may stop anywhere. Throws `InputError`. */
export function parseVoteTable(text: string, partial = false): VoteTable {
  if (text.includes("\0")) {
    const remedy = "Save the votes as CSV, TSV, xlsx, JSON or JSONL.";
    throw new InputError({ problem: "The file is not text.", remedy });
  }
  return OPENS_AS_JSON.test(text) || opensAsJsonLines(text)
    ? jsonTable(text, partial)
    : delimitedTable(text, partial);
}

/** The sheet with the most cells. Others tend to hold notes and summaries. */
async function workbookTable(bytes: ByteSource): Promise<VoteTable> {
  const sheets = await workbookSheets(bytes);
  const sizeOf = ({ rows }: (typeof sheets)[number]) =>
    rows.flat().filter((cell) => cell !== null).length;
  const [largest, ...others] = sheets.toSorted((a, b) => sizeOf(b) - sizeOf(a));
  const table = delimitedTable(papa.unparse(largest?.rows ?? [], { delimiter: "\t" }), false);
  if (others.length === 0) return table;
  const note = `Only the sheet "${largest?.sheet}" was read, and not ${someInWords(
    others.map(({ sheet }) => `"${sheet}"`),
    6,
  )}.`;
  return { ...table, notes: [note, ...table.notes] };
}

/** Reads native JSON, CSV, TSV, xlsx or JSONL, however it was saved. Throws `InputError`. */
export async function readVoteTable(bytes: ByteSource): Promise<VoteTable> {
  const table = (await isWorkbook(bytes))
    ? await workbookTable(bytes)
    : parseVoteTable(await readDocumentText(bytes, "windows-1252"));
  if (table.rows.length > 0) return table;
  throw new InputError({
    problem: ["The table has no rows.", ...table.warnings].join(" "),
    remedy: "Give a row for each case, or for each vote.",
  });
}

/** The rows that the table left out. */
export function lostRows({ warnings }: VoteTable, file: string): Problem[] {
  return warnings.map((problem) => ({ file, problem, remedy: "Fix the file, or save it again." }));
}
