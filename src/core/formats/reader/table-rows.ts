// Platforms and data sets export runs as the rows of a table. Each row is read as a line of JSONL.
import { InputError } from "../../base/input-error.ts";
import { isJsonObject, type Json, type JsonObject } from "../../base/json.ts";
import { stringifyJson, unnested } from "../../base/json-text.ts";
import { someInWords } from "../../base/text.ts";
import type { ByteSource } from "../../io/byte-source.ts";
import { readDocumentText } from "../../io/document-text.ts";
import { isParquet, parquetRecords } from "../../io/table-files.ts";
import { asUtf8, CHUNK_BYTES, DecodedSource, type Utf8Source } from "../../io/utf8-source.ts";
import { FORMATS } from "../registry.ts";

const HEAD_BYTES = 64 * 1024;
const ROWS_TRIED = 50;
const COLUMN_NAMES = /^(?:"?sep=."?[\r\n]+)?[\p{L}\w ".,;\t-]+[\r\n]/u;
const JSON_IN_CELL = /[,;\t\r\n]"[[{\s]+""/;
const SPAN_COLUMN = /^.*\b(?:span_?id|parent_?(?:observation|run|span)_?id)\b/i;

type Rows = AsyncIterable<{ records: JsonObject[]; fraction: number }>;

const known = new WeakMap<ByteSource, Utf8Source>();

/** What the offsets of a run's pieces count: a table's rows as JSONL, or else the file's text. */
export async function asRecords(bytes: ByteSource): Promise<Utf8Source> {
  const text = await asUtf8(bytes);
  if (text.entries) return text;
  let source = known.get(bytes);
  if (!source) {
    const rows = (await isParquet(bytes))
      ? parquetRecords(bytes)
      : (await mayHoldRuns(text))
        ? csvRecords(bytes)
        : undefined;
    source = rows ? new DecodedSource((progress) => asJsonLines(rows, progress)) : text;
    known.set(bytes, source);
  }
  return source;
}

async function mayHoldRuns(text: Utf8Source): Promise<boolean> {
  const opening = async (size: number) =>
    new TextDecoder().decode(await text.read(0, size)).trimStart();
  if (/^[[{]/.test(await opening(16))) return false;
  const head = await opening(HEAD_BYTES);
  // A program's log line may stand above its JSONL.
  const isTable = COLUMN_NAMES.test(head) && !/^\{"\w/m.test(head);
  if (!isTable || !(JSON_IN_CELL.test(head) || SPAN_COLUMN.test(head))) return false;
  // A table of votes may quote the runs that were judged.
  const { opensAsVotes } = await import("../tables/recognise.ts");
  return !opensAsVotes(await text.read(0, CHUNK_BYTES / 4));
}

async function* csvRecords(bytes: ByteSource): Rows {
  const { parseDelimited } = await import("../tables/delimited.ts");
  const { header, body, flaw } = parseDelimited(await readDocumentText(bytes, "windows-1252"));
  for (const [index, row] of body.entries()) {
    const cells = header.flatMap((name, at): [string, Json][] => {
      const cell = row[at]?.trim() ?? "";
      return cell === "" || cell === "\\N" ? [] : [[name, cell]];
    });
    yield { records: [Object.fromEntries(cells)], fraction: index / body.length };
  }
  if (flaw) throw new InputError({ ...flaw, remedy: "Export the table again." });
}

/** Parquet gives every record the fields of all the others, so a null means that one is absent. */
function withoutNulls(value: Json): Json {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isJsonObject(value)) return value;
  const members = Object.entries(value).filter(([, member]) => member !== null);
  return Object.fromEntries(members.map(([key, member]) => [key, withoutNulls(member)]));
}

/** Warehouses write column names in capitals. */
const columnName = (name: string) => (/[a-z]/.test(name) ? name : name.toLowerCase()).trim();

const isRecognised = (value: Json) => FORMATS.some((format) => format.detect(value));

const CONVERSATION_COLUMNS = ["prompt", "completion"];

/** A data set keeps the run in one column, under a name of its own. None: the row is the record. */
function columnsOfRun(row: JsonObject): string[] | undefined {
  if (isRecognised(row)) return [];
  const columns = Object.keys(row).filter((name) => isRecognised(row[name] ?? null));
  if (columns.length < 2) return columns.length === 0 ? undefined : columns;
  const isSplit =
    columns.length === 2 &&
    CONVERSATION_COLUMNS.every((name) => Array.isArray(row[name]) && columns.includes(name));
  if (isSplit) return CONVERSATION_COLUMNS;
  throw new InputError({
    problem: `Several columns hold a run: ${someInWords(columns, 6)}.`,
    remedy: "Export the table with only one of them.",
  });
}

async function* asJsonLines(
  rows: Rows,
  progress: (fraction: number) => void,
): AsyncGenerator<Uint8Array> {
  const encoder = new TextEncoder();
  let columns: string[] | undefined;
  let tried = 0;
  for await (const { records, fraction } of rows) {
    progress(fraction);
    for (const record of records) {
      const cells = Object.entries(record).filter(([, cell]) => cell !== null);
      if (cells.every(([, cell]) => cell === "")) continue;
      const row = Object.fromEntries(
        cells.map(([name, cell]) => [columnName(name), unnested(withoutNulls(cell))]),
      );
      // With a message to a row, nothing tells where one conversation ends.
      if (!columns && ("role" in row || tried++ === ROWS_TRIED)) return;
      columns ??= columnsOfRun(row);
      const held = (columns ?? []).flatMap((name) => (name in row ? [row[name] ?? null] : []));
      const run = held.length > 1 ? held.flat() : (held[0] ?? row);
      yield encoder.encode(`${stringifyJson(run)}\n`);
    }
  }
}
