// Every kind of state is queried through one SQLite connection, which holds copies in memory.

import type { Database, Sqlite3Static } from "@sqlite.org/sqlite-wasm";
import { InputError, type Problem } from "../../base/input-error.ts";
import type { Json, JsonObject } from "../../base/json.ts";
import { parsePlainJson, stringifyJson } from "../../base/json-text.ts";
import { plural } from "../../base/text.ts";
import type { Repository, TestReport } from "../../formats/state/read-code-state.ts";

export interface Table {
  name: string;
  file: string;
  /** As a query names it. */
  qualified: string;
  columns: string[];
  /** Those of them that are fields of a JSON column, and that no query reads. */
  jsonFields?: string[];
  /** The columns that tell its rows apart. Empty where none is known to. */
  key: string[];
  /** Whether rows are numbered in the order that they were stored. */
  isNumbered: boolean;
  /** A database holds all its rows. An export may hold a selection. */
  isExport: boolean;
  /** Why rows may be lacking, as a clause. */
  partial?: string;
  /** Why the latest changes may be lacking, as a clause. */
  behind?: string;
  /** The tables that it refers to, and those that refer to it. */
  links?: Link[];
  /** It was exported before the followed traces last changed. */
  isOlder?: boolean;
  /** The same table before the runs. */
  before?: Table;
}

/** A foreign key, seen from either of its ends. */
export interface Link {
  /** Stands before the other table's columns, as in `customers.email`. */
  name: string;
  table: Table;
  own: string;
  theirs: string;
  /** The other table is the one referred to, so a row has at most one partner in it. */
  isToParent: boolean;
}

export interface Row {
  /** The same for one row, however it was found. */
  id: string;
  position: number;
  cells: JsonObject;
}

export interface Change {
  kind: "insert" | "update" | "delete";
  row: Row;
}

export const COPY_AGAIN = 'Copy it again while nothing writes to it, or with sqlite3\'s ".backup".';

export const quoted = (name: string) => `"${name.replaceAll('"', '""')}"`;

/** Systems disagree on the type and the case of one id. Only ASCII is folded, as SQLite does. */
export const keyText = (value: Json | undefined) =>
  String(typeof value === "boolean" ? Number(value) : value).replace(/[A-Z]+/g, (it) =>
    it.toLowerCase(),
  );

export const STATE_LIMITS = {
  rowsRead: 500_000,
  rowsOfQuery: 1000,
  scanSeconds: 120,
  querySeconds: 10,
};

/** JSON cannot hold a blob. The start of one is enough for a binary id. */
const cellSql = (column: string) =>
  `iif(typeof(${column}) = 'blob', lower(hex(substr(${column}, 1, 32))), ${column})`;

const isAmong = (column: string) =>
  `CAST(t.${quoted(column)} AS TEXT) COLLATE NOCASE IN (SELECT value FROM json_each(?))`;

export class StateDatabase {
  readonly tables: Table[] = [];
  readonly testReports: (TestReport & { file: string; isBefore?: boolean })[] = [];
  repository?: Repository;
  /** What could not be read. */
  readonly problems: Problem[] = [];
  /** What was read, but may mislead. */
  readonly warnings: Problem[] = [];
  readonly sqlite: Sqlite3Static;
  readonly connection: Database;
  /** Frees the copies of the files. */
  readonly onClose: (() => void)[] = [];
  #deadline = Infinity;
  readonly #changes = new Map<string, Change[]>();
  readonly #changedShares = new Map<string, number>();

  constructor(sqlite: Sqlite3Static) {
    this.sqlite = sqlite;
    this.connection = new sqlite.oo1.DB(":memory:");
    // Without shared memory, a write-ahead log can be read only under an exclusive lock.
    this.connection.exec(
      "PRAGMA locking_mode = EXCLUSIVE; PRAGMA trusted_schema = OFF; PRAGMA temp_store = MEMORY",
    );
    const isOverdue = () => Number(Date.now() > this.#deadline);
    sqlite.capi.sqlite3_progress_handler(this.connection, 100_000, isOverdue, 0);
  }

  close(): void {
    this.connection.close();
    for (const free of this.onClose) free();
  }

  table(name: string): Table | undefined {
    return this.tables.find((table) => table.name.toLowerCase() === name.toLowerCase());
  }

  /** Runs some work under a time limit. Throws `InputError` for whatever SQLite refuses. */
  guarded<Value>(
    where: Pick<Problem, "file" | "place">,
    work: () => Value,
    seconds = STATE_LIMITS.scanSeconds,
  ): Value {
    this.#deadline = Date.now() + seconds * 1000;
    try {
      return work();
    } catch (error) {
      if (!(error instanceof this.sqlite.SQLite3Error)) throw error;
      throw new InputError({ ...where, ...explained(error.message, seconds) });
    } finally {
      this.#deadline = Infinity;
    }
  }

  /** One JSON text for all rows, since each value costs a call into WebAssembly. */
  #rows(table: Table, rest: string, bind?: string[]): Row[] {
    const columns = table.columns.filter((name) => !table.jsonFields?.includes(name));
    const cells = columns.map((column) => cellSql(`t.${quoted(column)}`));
    const select = `SELECT json_array(${[table.isNumbered ? "t._rowid_" : 0, ...cells]}) AS cells FROM ${table.qualified} AS t ${rest} LIMIT ${STATE_LIMITS.rowsRead + 1}`;
    const where = { file: table.file, place: `table ${table.name}` };
    const text = this.guarded(where, () =>
      this.connection.selectValue(`SELECT group_concat(cells) FROM (${select})`, bind),
    );
    const lists = parsePlainJson(`[${text ?? ""}]`, { onNonFinite() {} }) as Json[][];
    if (lists.length > STATE_LIMITS.rowsRead) {
      throw new InputError({
        ...where,
        problem: `The runs touch more than the limit of ${plural(STATE_LIMITS.rowsRead, "row")}.`,
        remedy: "Match on a column that tells rows apart, or give a smaller export.",
      });
    }
    return lists.map((list) => {
      const cells: JsonObject = Object.fromEntries(
        columns.map((name, at) => [name, list[at + 1] ?? null]),
      );
      const position = Number(list[0]);
      const id =
        table.key.length > 0
          ? table.key.map((name) => String(cells[name])).join("\n")
          : String(position);
      return { id, position, cells };
    });
  }

  /** The rows with any of these values in a column, in one pass over the table. */
  rowsWith(table: Table, column: string, values: Iterable<string>): Row[] {
    const wanted = [...new Set(values)];
    if (wanted.length === 0 || !table.columns.includes(column)) return [];
    return this.#rows(table, `WHERE ${isAmong(column)}`, [JSON.stringify(wanted)]);
  }

  /** How many rows hold each of these values in a column. */
  countsOf(table: Table, column: string, values: readonly string[]): Map<string, number> {
    if (values.length === 0) return new Map();
    const sql = `SELECT lower(t.${quoted(column)}), count(*) FROM ${table.qualified} AS t WHERE ${isAmong(column)} GROUP BY 1`;
    const counts = this.guarded({ file: table.file }, () =>
      this.connection.selectArrays(sql, [JSON.stringify([...new Set(values)])]),
    );
    return new Map(counts.map(([value, count]) => [String(value), Number(count)]));
  }

  /** Some of the first rows and some of the last. */
  sample(table: Table, count: number): Row[] {
    const last = table.isNumbered
      ? `UNION SELECT * FROM (SELECT _rowid_ FROM ${table.qualified} ORDER BY 1 DESC LIMIT ${count})`
      : "";
    if (!last)
      return this.#rows(
        { ...table, qualified: `(SELECT * FROM ${table.qualified} LIMIT ${count})` },
        "",
      );
    return this.#rows(
      table,
      `WHERE t._rowid_ IN (SELECT * FROM (SELECT _rowid_ FROM ${table.qualified} ORDER BY 1 LIMIT ${count}) ${last})`,
    );
  }

  /** An aggregate over a table, such as `count(*)`. */
  aggregate(table: Table, expression: string): Json {
    const sql = `SELECT ${expression} FROM ${table.qualified}`;
    return plainValue(this.guarded({ file: table.file }, () => this.connection.selectValue(sql)));
  }

  /** How a table differs from what it was. Without a key, a changed row is one deleted and one added. */
  changesIn(table: Table): Change[] {
    const changes = this.#changes.get(table.qualified) ?? this.#compare(table);
    this.#changes.set(table.qualified, changes);
    return changes;
  }

  #compare(table: Table): Change[] {
    const { before, key } = table;
    if (!before) return [];
    const shared = table.columns.filter((name) => before.columns.includes(name));
    const hasKey = key.length > 0 && key.every((name) => shared.includes(name));
    const same = (names: string[]) =>
      names.map((it) => `o.${quoted(it)} IS t.${quoted(it)}`).join(" AND ") || "1";
    const lacking = (from: Table, other: Table, names: string[]) =>
      this.#rows(
        from,
        `LEFT JOIN (SELECT 1 AS inquest_found, * FROM ${other.qualified}) AS o ON ${same(names)} WHERE o.inquest_found IS NULL`,
      );
    const changed = lacking(table, before, shared);
    const gone = table.partial ? [] : lacking(before, table, hasKey ? key : shared);
    const [first = ""] = key;
    const known = new Set(
      hasKey
        ? this.rowsWith(
            before,
            first,
            changed.map(({ cells }) => keyText(cells[first])),
          ).map(({ id }) => id)
        : [],
    );
    return [
      ...changed.map((row): Change => ({ kind: known.has(row.id) ? "update" : "insert", row })),
      ...gone.map((row): Change => ({ kind: "delete", row })),
    ];
  }

  /** The share of a table's rows that changed. */
  changedShare(table: Table): number {
    const share =
      this.#changedShares.get(table.qualified) ??
      this.changesIn(table).length / Number(this.aggregate(table, "max(1, count(*))"));
    this.#changedShares.set(table.qualified, share);
    return share;
  }

  /**
   * Runs the user's query once for each set of parameters, on the state after the runs or before.
   * Throws `InputError` if it is not one read-only statement, or passes a limit.
   */
  query(sql: string, parameters: readonly JsonObject[], side: "after" | "before"): Row[][] {
    const refuse = (problem: string, remedy: string): never => {
      throw new InputError({ problem, remedy });
    };
    // Names in a WITH clause hide the tables of the same name.
    const views = this.tables.flatMap((table) => {
      const source = side === "after" ? table : table.before;
      return source
        ? `${quoted(table.name)} AS NOT MATERIALIZED (SELECT * FROM ${source.qualified})`
        : [];
    });
    const body = sql.trim().replace(/;+$/, "");
    const opening = body.replace(/^(?:\s|--.*|\/\*[\s\S]*?\*\/)*/, "");
    const onlyReads = () =>
      refuse(
        "The query would change the database, or is not one SELECT.",
        "Write one SELECT statement.",
      );
    if (!/^(?:select|with|values)\b/i.test(opening)) onlyReads();
    const work = () => {
      // A statement that writes is no valid subquery, and the connection is read-only besides.
      const wrapped = `${views.length > 0 ? `WITH ${views}` : ""} SELECT * FROM (\n${body}\n) LIMIT ${STATE_LIMITS.rowsOfQuery + 1}`;
      let statement: ReturnType<Database["prepare"]>;
      try {
        statement = this.connection.prepare(wrapped);
      } catch (error) {
        if (/near "(?:;|insert|update|delete|replace)"/i.test(String(error))) onlyReads();
        throw error;
      }
      try {
        // Its types leave this method out.
        const named = statement as typeof statement & { getParamName(at: number): string | null };
        const names = Array.from(
          { length: statement.parameterCount },
          (_, at) => named.getParamName(at + 1) ?? "?",
        );
        const columns = statement.getColumnNames();
        return parameters.map((given) => {
          statement.reset(true);
          for (const [at, name] of names.entries()) {
            const value = given[name.slice(1)];
            if (value === undefined)
              refuse(
                `The query has the parameter ${name}, and no value for it.`,
                'Write parameters as :name, and give each one under "match".',
              );
            else
              statement.bind(
                at + 1,
                typeof value === "object"
                  ? null
                  : typeof value === "boolean"
                    ? Number(value)
                    : value,
              );
          }
          const rows: Row[] = [];
          const seen = new Map<string, number>();
          while (statement.step()) {
            const values = statement.get([]).map(plainValue);
            const content = stringifyJson(values);
            seen.set(content, (seen.get(content) ?? 0) + 1);
            const cells = Object.fromEntries(columns.map((name, at) => [name, values[at] ?? null]));
            rows.push({
              id: `${stringifyJson(given)}${content}${seen.get(content)}`,
              position: rows.length + 1,
              cells,
            });
          }
          if (rows.length > STATE_LIMITS.rowsOfQuery)
            refuse(
              `The query gives more than the limit of ${plural(STATE_LIMITS.rowsOfQuery, "row")} for one call.`,
              "Narrow it with the call's values.",
            );
          // Each may be too short for the progress handler to notice.
          if (Date.now() > this.#deadline)
            throw new InputError(explained("SQLITE_INTERRUPT", STATE_LIMITS.querySeconds));
          return rows;
        });
      } finally {
        statement.finalize();
      }
    };
    return this.guarded({}, work, STATE_LIMITS.querySeconds);
  }
}

function plainValue(value: unknown): Json {
  if (typeof value === "string" || typeof value === "number" || typeof value === "bigint")
    return value;
  return value instanceof Uint8Array
    ? Array.from(value.subarray(0, 32), (it) => it.toString(16).padStart(2, "0")).join("")
    : null;
}

function explained(message: string, seconds: number): Pick<Problem, "problem" | "remedy"> {
  if (message.includes("SQLITE_INTERRUPT")) {
    return {
      problem: `The query ran past the limit of ${seconds} seconds.`,
      remedy: "Simplify it, index the columns that it searches, or name a table in its place.",
    };
  }
  const said = message.replace(/^.*?result code \d+: /, "");
  if (/SQLITE_(?:CORRUPT|NOTADB|IOERR)/.test(message)) {
    return {
      problem: `The database is damaged: ${said}.`,
      remedy: COPY_AGAIN,
    };
  }
  return { problem: `SQLite says: ${said}.`, remedy: "Correct the query, or check the file." };
}
