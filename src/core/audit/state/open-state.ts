// Copies the user's files into one database. The files themselves are only ever read.

import type { Sqlite3Static } from "@sqlite.org/sqlite-wasm";
import { InputError, problemOf } from "../../base/input-error.ts";
import { stringifyJson } from "../../base/json-text.ts";
import { plural } from "../../base/text.ts";
import { readRepository, readTestReport } from "../../formats/state/read-code-state.ts";
import { type ExportedTable, readExports } from "../../formats/state/read-exports.ts";
import { codeStateKind, SQLITE_COMPANION, stateFileKind } from "../../formats/state/recognise.ts";
import type { ByteSource, SourceFile } from "../../io/byte-source.ts";
import { readDocumentText } from "../../io/document-text.ts";
import { wordsOf } from "../../model/tool-names.ts";
import { COPY_AGAIN, quoted, StateDatabase, type Table } from "./database.ts";
import type { ForeignKey } from "./links.ts";
import { linkTables } from "./links.ts";

export interface StateFile extends SourceFile {
  /** It holds the state from before the runs. */
  isBefore?: boolean;
  /** A run has gone on since it was written. That tells against an export, and not a live database. */
  isOlder?: boolean;
}

const MOST_DATABASES = 10;
const LARGEST_DATABASE_MIB = 1024;
const ROWS_AT_ONCE = 5000;
/** Tools stop an export at sizes such as these. */
const PAGE_SIZE = /^(?:100|200|250|500|[125]000|[125]0000|100000|1048575)$/;

let engine: Promise<Sqlite3Static> | undefined;

async function startEngine(wasm?: BufferSource): Promise<Sqlite3Static> {
  const { default: start } = await import("@sqlite.org/sqlite-wasm");
  // Nothing is to be stored, and whatever goes wrong is thrown.
  const vfs = { kvvfs: true, opfs: true, "opfs-vfs": true, "opfs-sahpool": true, "opfs-wl": true };
  Object.assign(globalThis, { sqlite3ApiConfig: { disable: { vfs }, warn() {} } });
  if (!wasm) return start();
  const instantiateWasm = (
    imports: WebAssembly.Imports,
    done: (instance: WebAssembly.Instance, module: WebAssembly.Module) => void,
  ) =>
    WebAssembly.instantiate(wasm, imports).then(({ instance, module }) => done(instance, module));
  // Its types leave out Emscripten's options.
  return (start as (options: object) => Promise<Sqlite3Static>)({ instantiateWasm });
}

/** Bad input never throws: it is among the database's problems. Without `wasm`, it is fetched. */
export async function openState(
  files: readonly StateFile[],
  wasm?: BufferSource,
): Promise<StateDatabase> {
  engine ??= startEngine(wasm);
  const database = new StateDatabase(await engine);
  const earlier: Table[] = [];
  for (const file of files) {
    try {
      const held = file.isBefore ? earlier : database.tables;
      for (const table of await tablesOf(database, file, files)) {
        const twin = held.find(({ name }) => name.toLowerCase() === table.name.toLowerCase());
        if (!twin) held.push(table);
        else {
          twin.partial = `${table.file} holds a table of the same name`;
          database.problems.push({
            file: file.path,
            problem: `${twin.file} holds a table named ${table.name} too.`,
            remedy: "Give one of them as the state from before the runs, or leave it out.",
          });
        }
      }
    } catch (error) {
      database.problems.push({ ...problemOf(error), file: file.path });
    }
  }
  linkTables(database.tables, (table) => foreignKeysOf(database, table));
  for (const table of database.tables) {
    const before =
      earlier.find(({ name }) => name.toLowerCase() === table.name.toLowerCase()) ??
      earlier.find(
        ({ name, columns }) => !database.table(name) && String(columns) === String(table.columns),
      );
    // Rows are known by the same columns on both sides.
    const key = table.key.filter((name) => before?.columns.includes(name));
    if (before)
      table.before = {
        ...before,
        links: table.links,
        key: key.length === table.key.length ? key : [],
      };
  }
  const [unpaired] = earlier;
  if (unpaired && !database.tables.some(({ before }) => before)) {
    database.warnings.push({
      file: unpaired.file,
      problem: "None of its tables is in the state from after the runs.",
      remedy: "Give the same tables for both.",
    });
  }
  database.connection.exec("PRAGMA query_only = ON");
  return database;
}

function foreignKeysOf(
  { connection }: StateDatabase,
  { name, qualified, isExport }: Table,
): ForeignKey[] {
  const sql = `SELECT "from", "table", "to" FROM pragma_foreign_key_list(?, ?) GROUP BY id HAVING count(*) = 1`;
  const keys = isExport
    ? []
    : connection.selectArrays(sql, [name, qualified.slice(0, qualified.indexOf("."))]);
  return keys.map(([from, table, to]) => ({
    from: String(from),
    table: String(table),
    to: to ? String(to) : undefined,
  }));
}

/** SQLite's bindings refuse a subclass, such as Node's `Buffer`. */
async function whole(bytes: ByteSource): Promise<Uint8Array> {
  const { buffer, byteOffset, length } = await bytes.read(0, bytes.size);
  return new Uint8Array(buffer, byteOffset, length);
}

async function tablesOf(
  database: StateDatabase,
  file: StateFile,
  all: readonly StateFile[],
): Promise<Table[]> {
  const { path, bytes } = file;
  const kind = stateFileKind(await bytes.read(0, Math.min(16, bytes.size)));
  if (kind === "sqlite") return attach(database, file, all);
  if (kind === "wal" || kind === "journal" || SQLITE_COMPANION.test(path)) {
    if (all.some((other) => other !== file && other.path === path.replace(SQLITE_COMPANION, "")))
      return [];
    throw new InputError({
      problem: "This is only a log that SQLite keeps beside a database.",
      remedy: "Add the database too, under the same name without the ending.",
    });
  }
  const ofCode = await codeStateKind(bytes);
  if (ofCode) {
    const text = await readDocumentText(bytes, "windows-1252");
    if (ofCode === "Repository") database.repository = readRepository(text);
    else
      database.testReports.push({
        ...(await readTestReport(text)),
        file: path,
        isBefore: file.isBefore || file.isOlder,
      });
    return [];
  }
  return (await readExports(file)).map((table) => ({
    ...load(database, table, path),
    isOlder: file.isOlder,
  }));
}

let serial = 0;

async function attach(
  database: StateDatabase,
  { path, bytes }: StateFile,
  all: readonly StateFile[],
) {
  const { sqlite, connection } = database;
  const companion = (ending: string) => all.find((file) => file.path === path + ending)?.bytes;
  const [wal, journal] = [companion("-wal"), companion("-journal")];
  if (
    bytes.size + (wal?.size ?? 0) > LARGEST_DATABASE_MIB * 2 ** 20 ||
    database.onClose.length >= MOST_DATABASES
  ) {
    throw new InputError({
      problem: `This passes the limit of ${MOST_DATABASES} databases of ${LARGEST_DATABASE_MIB / 1024} GiB each.`,
      remedy: "Export the tables that the tools write to.",
    });
  }
  const schema = `file_${++serial}`;
  const content = await whole(bytes);
  const header = new DataView(content.buffer, content.byteOffset);
  // Pages that are cut off would otherwise show only when they are read. The header counts them.
  const promised =
    content.length < 100
      ? Infinity
      : (header.getUint16(16) === 1 ? 65536 : header.getUint16(16)) * header.getUint32(28);
  if (content.length < promised && !wal?.size && !journal?.size) {
    throw new InputError({
      problem: "The database is damaged: it is shorter than its header says.",
      remedy: COPY_AGAIN,
    });
  }
  const copies = {
    "": content,
    "-wal": wal && (await whole(wal)),
    "-journal": journal && (await whole(journal)),
  };
  const write = (ending: string, copy: Uint8Array) =>
    sqlite.capi.sqlite3_js_posix_create_file(`/${schema}${ending}`, copy);
  for (const [ending, copy] of Object.entries(copies)) if (copy?.length) write(ending, copy);
  database.onClose.push(() => {
    for (const ending of Object.keys(copies)) write(ending, new Uint8Array(1));
  });

  let behind: string | undefined;
  // Byte 18 of the header is 2 in write-ahead mode.
  if (content[18] === 2 && !wal) {
    behind = "its -wal file was not given";
    database.warnings.push({
      file: path,
      problem:
        "The database keeps a write-ahead log, and no -wal file came with it. If it was copied while open, its latest changes are lacking.",
      remedy: "Add the -wal file, if there is one.",
    });
  } else if (copies["-journal"]?.some((byte, at) => at < 28 && byte !== 0)) {
    behind = "it was locked by a transaction that had not ended";
    database.warnings.push({
      file: path,
      problem:
        "The database is locked by a transaction that has not ended. It was read as it was before that.",
      remedy: "Let the program that writes to it finish, and try again.",
    });
  }
  return database.guarded({}, () => {
    connection.exec(`ATTACH '/${schema}' AS ${schema}`);
    const listed = connection.selectArrays(
      "SELECT name, wr FROM pragma_table_list WHERE schema = ? AND type = 'table' AND name NOT LIKE 'sqlite\\_%' ESCAPE '\\' ORDER BY name",
      [schema],
    );
    if (listed.length === 0 && !behind)
      throw new InputError({
        problem: "The database holds no table.",
        remedy: "Check that it is the one that the tools write to.",
      });
    return listed.map(([name, withoutRowid]): Table => {
      const info = connection.selectArrays("SELECT name, pk FROM pragma_table_xinfo(?, ?)", [
        String(name),
        schema,
      ]);
      return {
        name: String(name),
        file: path,
        qualified: `${schema}.${quoted(String(name))}`,
        columns: info.map(([column]) => String(column)),
        key: info.flatMap(([column, isKey]) => (isKey ? String(column) : [])),
        ...{ isNumbered: !withoutRowid, isExport: false, behind },
      };
    });
  });
}

function load(database: StateDatabase, exported: ExportedTable, file: string): Table {
  const { name, rows, problem } = exported;
  const { connection } = database;
  // SQLite takes names that differ in case for one.
  const columns = exported.columns.map((column, at, all) =>
    all.findIndex((it) => it.toLowerCase() === column.toLowerCase()) === at
      ? column
      : `${column}_${at + 1}`,
  );
  const qualified = `main.export_${++serial}`;
  database.guarded({ place: `table ${name}` }, () => {
    connection.exec(`CREATE TABLE ${qualified} (${columns.map(quoted).join() || "id"})`);
    const sql = `INSERT INTO ${qualified} SELECT ${columns.map((_, at) => `value ->> ${at}`)} FROM json_each(?)`;
    for (let start = 0; columns.length > 0 && start < rows.length; start += ROWS_AT_ONCE) {
      const batch = rows.slice(start, start + ROWS_AT_ONCE);
      const hasBig = batch.some((row) => row.some((cell) => typeof cell === "bigint"));
      connection.exec({ sql, bind: [hasBig ? stringifyJson(batch) : JSON.stringify(batch)] });
    }
  });
  if (problem) database.problems.push({ ...problem, file });
  const own = [wordsOf(name).join(""), wordsOf(name).join("").replace(/s$/, "")];
  const keyAt = columns.findIndex((column, at) => {
    const stem = /^(.*?)(?:id|uuid|no|number|ref)$/.exec(wordsOf(column).join(""))?.[1];
    const isOwn = stem === "" || own.includes(stem ?? "?");
    return (
      isOwn &&
      new Set(rows.map((row) => row[at] ?? null).filter((it) => it !== null)).size === rows.length
    );
  });
  const isPage = PAGE_SIZE.test(String(rows.length));
  return {
    ...{ name, file, qualified, columns, isNumbered: true, isExport: true },
    key: columns.slice(keyAt, keyAt + 1),
    partial:
      exported.partial ??
      (isPage
        ? `it holds exactly ${plural(rows.length, "row")}, as an export that was cut off does`
        : undefined),
  };
}

/** The file of one database as it is after each of some scripts. */
export async function databasesOf(scripts: readonly string[]): Promise<Uint8Array[]> {
  engine ??= startEngine();
  const { oo1, capi } = await engine;
  const connection = new oo1.DB(":memory:");
  const files = scripts.map((script) =>
    capi.sqlite3_js_db_export(script ? connection.exec(script) : connection),
  );
  connection.close();
  return files;
}
