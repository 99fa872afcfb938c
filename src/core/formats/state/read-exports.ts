// Tables as databases, spreadsheets and payment providers export them.

import { attempt, InputError, type Problem } from "../../base/input-error.ts";
import { isJsonObject, type Json, type JsonObject } from "../../base/json.ts";
import { parsePlainJson, stringifyJson } from "../../base/json-text.ts";
import type { ByteSource, SourceFile } from "../../io/byte-source.ts";
import { readDocumentText } from "../../io/document-text.ts";
import { parquetRecords, workbookSheets } from "../../io/table-files.ts";
import { distinctNames, headerRow } from "../tables/cells.ts";
import { headOf, stateFileKind, tableNameOf } from "./recognise.ts";

export interface ExportedTable {
  name: string;
  columns: string[];
  rows: Json[][];
  /** Why rows may be lacking, as a clause. */
  partial?: string;
  /** Rows that could not be read. */
  problem?: Problem;
}

const WHAT_IS_READ =
  "Give a SQLite database, or tables as CSV, xlsx, JSON, JSONL or Parquet. Decrypt an encrypted one first.";
const MOST_COLUMNS = 900;

/** Throws `InputError`, without the file's name. */
export async function readExports({ path, bytes }: SourceFile): Promise<ExportedTable[]> {
  const name = tableNameOf(path);
  const kind = stateFileKind(await bytes.read(0, Math.min(16, bytes.size)));
  const tables =
    kind === "parquet" || kind === "zip"
      ? await (kind === "parquet" ? parquetTables : sheetTables)(name, bytes)
      : await textTables(name, await textOf(bytes));
  if (tables.some(({ columns }) => columns.length > MOST_COLUMNS)) {
    const problem = `A table has more than the limit of ${MOST_COLUMNS} columns.`;
    throw new InputError({ problem, remedy: "Export only the columns that the tools write." });
  }
  if (tables.length > 0) return tables;
  throw new InputError({ problem: "The file holds no table.", remedy: WHAT_IS_READ });
}

async function textOf(bytes: ByteSource): Promise<string> {
  const head = await headOf(bytes);
  // A ninth of random bytes are control characters. A cell may hold a stray one.
  const controls = head.match(/[^\P{Cc}\t\r\n\x7f-\x9f]/gu)?.length ?? 0;
  if (controls <= head.length / 50) return readDocumentText(bytes, "windows-1252");
  const problem = "This is neither a database nor a table. It may be encrypted or damaged.";
  throw new InputError({ problem, remedy: WHAT_IS_READ });
}

async function textTables(name: string, text: string): Promise<ExportedTable[]> {
  return /^\s*[[{]/.test(text) ? jsonTables(name, text) : delimitedTables(name, text);
}

/** The rule under psql's header, and the count under its rows. */
const PSQL_FRAME = /^(?:-+(?:\+-+)+|\(\d+ rows?\))$/gm;

async function delimitedTables(name: string, saved: string): Promise<ExportedTable[]> {
  const { parseDelimited } = await import("../tables/delimited.ts");
  const { header, body, delimiter, flaw } = parseDelimited(saved.replace(PSQL_FRAME, ""));
  if (header.length === 0) return [];
  const cellOf = (written: string): Json => {
    const cell = written.trim();
    const plain = delimiter === ";" ? cell.replace(/^(-?\d+),(\d+)$/, "$1.$2") : cell;
    if (/^-?(?:0|[1-9]\d{0,14})(?:\.\d{1,9})?$/.test(plain)) return Number(plain);
    return cell === "" || cell === "\\N" || cell === "NULL" ? null : cell;
  };
  const table = gridTable(
    name,
    header,
    body.map((row) => row.map(cellOf)),
  );
  return [flaw ? damaged(table, flaw) : table];
}

function damaged(table: ExportedTable, flaw: Pick<Problem, "place" | "problem">): ExportedTable {
  const problem = { ...flaw, remedy: "Export the table again." };
  return { ...table, partial: "some of its rows could not be read", problem };
}

function gridTable(name: string, header: readonly Json[], rows: Json[][]): ExportedTable {
  const names = header.map((cell, at) => String(cell ?? "").trim() || `column_${at + 1}`);
  return { name, columns: distinctNames(names), rows };
}

const isRecords = (value: Json | undefined): value is JsonObject[] =>
  Array.isArray(value) && value.every((item) => isJsonObject(item));

/** The keys under which APIs and query tools return one page of rows. */
const PAGE = /^(?:data|rows|results?|items|records|values?|documents)$/i;
const MORE_TO_COME = /^(?:has_?more|next(?:_?(?:page|cursor|url))?(?:_?token)?|truncated)$/i;

/** pandas writes an empty cell as NaN. */
const parseExport = (text: string) => parsePlainJson(text, { onNonFinite() {} });

function jsonTables(name: string, text: string): ExportedTable[] {
  const lines = text.trim().split(/\r\n?|\n/);
  const isLines = lines.length > 1 && /^\{.*\}\s*$/s.test(lines[0] ?? "");
  if (isLines) {
    const values = lines.map((line) =>
      line.trim() === "" ? null : attempt(() => parseExport(line)).value,
    );
    const table = recordTable(
      name,
      values.filter((value) => isJsonObject(value)),
    );
    const bad = values.findIndex((value) => value !== null && !isJsonObject(value));
    const flaw = { place: `line ${bad + 1}`, problem: "This line is not a JSON object." };
    return [bad === -1 ? table : damaged(table, flaw)];
  }
  const root = parseExport(text);
  if (!isJsonObject(root)) return isRecords(root) ? [recordTable(name, root)] : [];
  const members = Object.entries(root);
  const more = members.find(([key, value]) => value && MORE_TO_COME.test(key));
  const byId = recordsById(root);
  const isTableOfTables = members.every(([, value]) => Array.isArray(value) || recordsById(value));
  if (byId && !isTableOfTables) return [recordTable(name, byId)];
  // One line of JSONL.
  const isOneRow = "id" in root && !members.some(([key]) => PAGE.test(key));
  const tables = members.flatMap(([key, value]) => {
    const records = isRecords(value) ? value : recordsById(value);
    if (!records || isOneRow) return [];
    const table = recordTable(PAGE.test(key) ? name : key, records);
    return more ? { ...table, partial: `its ${more[0]} says that more rows follow` } : table;
  });
  return tables.length > 0 || members.length === 0 ? tables : [recordTable(name, [root])];
}

/** An object that holds each record under its id. */
function recordsById(value: Json): JsonObject[] | undefined {
  const members = isJsonObject(value) ? Object.entries(value) : [];
  const records = members.flatMap(([id, record]) =>
    isJsonObject(record) ? { id, ...record } : [],
  );
  return records.length > 0 && records.length === members.length ? records : undefined;
}

/** A nested object gives a column for each of its fields, such as `address.city`. */
function cellsOf(record: JsonObject, prefix = ""): [string, Json][] {
  return Object.entries(record).flatMap(([key, value]): [string, Json][] =>
    isJsonObject(value) && prefix === "" && Object.keys(value).length <= 12
      ? cellsOf(value, `${key}.`)
      : [
          [
            prefix + key,
            typeof value === "object" && value !== null ? stringifyJson(value) : value,
          ],
        ],
  );
}

function recordTable(name: string, records: readonly JsonObject[]): ExportedTable {
  const columns = new Map<string, number>();
  const sparse = records.map((record) => {
    const row: Json[] = [];
    for (const [column, cell] of columns.size > MOST_COLUMNS ? [] : cellsOf(record)) {
      if (!columns.has(column)) columns.set(column, columns.size);
      row[columns.get(column) ?? 0] = cell;
    }
    return row;
  });
  return gridTable(
    name,
    [...columns.keys()],
    sparse.map((row) => Array.from(row, (cell) => cell ?? null)),
  );
}

async function parquetTables(name: string, bytes: ByteSource): Promise<ExportedTable[]> {
  const groups: JsonObject[][] = [];
  for await (const { records } of parquetRecords(bytes)) groups.push(records);
  return [recordTable(name, groups.flat())];
}

async function sheetTables(name: string, bytes: ByteSource): Promise<ExportedTable[]> {
  const sheets = await workbookSheets(bytes);
  const unnamed = sheets.filter(({ sheet }) => /^\p{L}+ ?1$|^sheet$/iu.test(sheet));
  const isNumbered = sheets.some(({ sheet }) => /^\p{L}+ ?2$/u.test(sheet));
  return sheets.map(({ sheet, rows }) => {
    const filled = rows.filter((row) => row.some((it) => it !== null));
    const headerAt = headerRow(filled);
    const isUnnamed =
      unnamed.length === 1 &&
      unnamed[0]?.sheet === sheet &&
      !isNumbered &&
      !sheets.some((it) => it.sheet === name);
    return gridTable(isUnnamed ? name : sheet, filled[headerAt] ?? [], filled.slice(headerAt + 1));
  });
}
