// The binary files that tables come in. Their libraries are loaded when one is first met.

import { strFromU8, strToU8, zipSync } from "fflate";
import type { RowGroup } from "hyparquet";
import { InputError } from "../base/input-error.ts";
import { isJsonObject, type Json, type JsonObject } from "../base/json.ts";
import { LIMITS } from "../base/limits.ts";
import { plural } from "../base/text.ts";
import { isZip, readZipDirectory } from "./archive/zip-directory.ts";
import { unpackMember } from "./archive/zip-member.ts";
import type { ByteSource } from "./byte-source.ts";
import { withParquetDecoder } from "./parquet-isolation.ts";

function plainCell(cell: unknown): Json {
  if (cell instanceof Date) return Number.isNaN(cell.getTime()) ? null : cell.toISOString();
  if (typeof cell === "bigint") return Number.isSafeInteger(Number(cell)) ? Number(cell) : cell;
  if (typeof cell === "number") return Number.isFinite(cell) ? cell : null;
  if (typeof cell === "string" || typeof cell === "boolean") return cell;
  if (Array.isArray(cell)) return cell.map(plainCell);
  if (!isJsonObject(cell) || ArrayBuffer.isView(cell)) return null;
  return Object.fromEntries(Object.entries(cell).map(([key, it]) => [key, plainCell(it)]));
}

function unreadable(what: string, error: unknown): InputError {
  const problem = `This cannot be read as a whole ${what}: ${Object(error).message}`;
  return new InputError({ problem, remedy: "Export it again, or save it as CSV." });
}

async function bufferOf(bytes: ByteSource, start = 0, end = bytes.size): Promise<ArrayBuffer> {
  return new Uint8Array(await bytes.read(start, Math.min(end, bytes.size))).buffer;
}

export async function isParquet(bytes: ByteSource): Promise<boolean> {
  return String.fromCharCode(...(await bytes.read(0, Math.min(4, bytes.size)))) === "PAR1";
}

const FOOTER_BYTES = 8;

/** Where a row group's pages lie in the file. */
function extentOf({ columns }: RowGroup): [start: number, end: number] {
  let [start, end] = [Number.POSITIVE_INFINITY, 0];
  for (const { meta_data: chunk } of columns) {
    const from = Number(chunk?.dictionary_page_offset || chunk?.data_page_offset);
    start = Math.min(start, from);
    end = Math.max(end, from + Number(chunk?.total_compressed_size));
  }
  return [Math.min(start, end), end];
}

/** Many times what a sound file takes. */
const secondsFor = (bytes: number) => 10 + Math.floor(bytes / 2 ** 20);
/** The index may be what is damaged, so its word on a size is trusted only so far. */
const MOST_COMPRESSION = 200;

/** So that a file which stalled is not waited for again. */
const failures = new WeakMap<ByteSource, InputError>();

/** A row group at a time, with the share of all rows read so far. Throws `InputError`. */
export async function* parquetRecords(
  bytes: ByteSource,
): AsyncGenerator<{ records: JsonObject[]; fraction: number }> {
  if (failures.has(bytes)) throw failures.get(bytes);
  try {
    const ending = await bufferOf(bytes, Math.max(0, bytes.size - FOOTER_BYTES));
    const dataEnd = bytes.size - FOOTER_BYTES - new DataView(ending).getUint32(0, true);
    if (strFromU8(new Uint8Array(ending, 4)) !== "PAR1" || dataEnd < 0) {
      throw new Error("its end is missing.");
    }
    const footer = await bufferOf(bytes, dataEnd);
    const { row_groups: groups, ...metadata } = await withParquetDecoder(
      (decoder) => decoder.metadata(footer),
      secondsFor(footer.byteLength),
    );
    if (groups.some((group) => !(extentOf(group)[1] <= dataEnd))) {
      throw new Error("it is shorter than its own index says.");
    }
    let read = 0;
    for (const group of groups) {
      const [start, end] = extentOf(group);
      const pages = await bufferOf(bytes, start, end);
      const own = { ...metadata, row_groups: [group], num_rows: group.num_rows };
      const size = Math.min(Number(group.total_byte_size), (end - start) * MOST_COMPRESSION);
      const rows = await withParquetDecoder(
        (decoder) => decoder.rows(own, pages, start),
        secondsFor(Math.max(size || 0, end - start)),
      );
      const records = rows.map(plainCell).filter((record) => isJsonObject(record));
      read += records.length;
      yield { records, fraction: read / (Number(metadata.num_rows) || 1) };
    }
    if (read !== Number(metadata.num_rows)) {
      throw new Error(`it holds ${plural(read, "row")}, and its index says ${metadata.num_rows}.`);
    }
  } catch (error) {
    failures.set(bytes, unreadable("Parquet file", error));
    throw failures.get(bytes);
  }
}

export async function isWorkbook(bytes: ByteSource): Promise<boolean> {
  if (!(await isZip(bytes))) return false;
  return (await readZipDirectory(bytes)).members.some(({ name }) => name === "xl/workbook.xml");
}

const columnName = (index: number): string =>
  (index < 26 ? "" : columnName(Math.floor(index / 26) - 1)) +
  String.fromCharCode(65 + (index % 26));

/** A cell's address is optional, and writers that stream leave it out. The library needs it. */
async function withAddresses(workbook: ByteSource): Promise<ArrayBuffer> {
  const { members } = await readZipDirectory(workbook);
  const parts = members.filter(({ name }) => /\.(?:xml|rels)$/.test(name));
  if (parts.reduce((sum, { size }) => sum + size, 0) > LIMITS.documentBytes) {
    throw new Error(`it unpacks to more than the limit of ${LIMITS.documentBytes / 2 ** 20} MiB.`);
  }
  const contents: Record<string, Uint8Array> = {};
  for (const part of parts) {
    const content = await unpackMember(workbook, part);
    contents[part.name] = /worksheets\/[^/]+\.xml$/.test(part.name)
      ? strToU8(addressed(strFromU8(content)))
      : content;
  }
  return new Uint8Array(zipSync(contents, { level: 0 })).buffer;
}

function addressed(sheet: string): string {
  let [row, column] = [0, 0];
  return sheet.replace(/<((?:\w+:)?(row|c))(?=[\s/>])([^<>]*)>/g, (tag, name, kind, attributes) => {
    const [given, letters = "", digits] = /\sr=["']([A-Z]*)(\d+)/.exec(attributes) ?? [];
    if (kind === "row") [row, column] = [Number(digits ?? row + 1), 0];
    else
      column = [...letters].reduce((sum, it) => sum * 26 + it.charCodeAt(0) - 64, 0) || column + 1;
    return given
      ? tag
      : `<${name} r="${kind === "row" ? "" : columnName(column - 1)}${row}"${attributes}>`;
  });
}

/** The sheets that are not empty. Throws `InputError`. */
export async function workbookSheets(
  bytes: ByteSource,
): Promise<{ sheet: string; rows: Json[][] }[]> {
  const { default: readWorkbook } = await import("read-excel-file/universal");
  try {
    const sheets = (await readWorkbook(await withAddresses(bytes))).filter(
      ({ data }) => data.length > 0,
    );
    return sheets.map(({ sheet, data }) => ({
      sheet,
      rows: data.map((row) => row.map(plainCell)),
    }));
  } catch (error) {
    throw unreadable("xlsx workbook", error);
  }
}
