// Finds the rows that each call under a rule is about.

import { describeValue } from "../../base/difference.ts";
import { groupBy } from "../../base/group-by.ts";
import { InputError } from "../../base/input-error.ts";
import { isJsonObject, type JsonObject } from "../../base/json.ts";
import { stringifyJson } from "../../base/json-text.ts";
import { chooseFrom } from "../../base/read-shape.ts";
import { listInWords } from "../../base/text.ts";
import type { Attempt } from "../annotate/calls.ts";
import { callsUnder } from "../contracts/call-index.ts";
import { conditionsOf, resolved } from "../contracts/conditions.ts";
import { isReference, listOf, type Rows, type Rule } from "../contracts/contract.ts";
import { parsePath } from "../contracts/paths.ts";
import { pathsOf } from "../contracts/reference.ts";
import type { Scope } from "../contracts/scope.ts";
import { holds, type RowCheck } from "./cells.ts";
import { keyText, type Row, type StateDatabase, type Table } from "./database.ts";
import { fillColumns, hasColumn, rowsByValue } from "./links.ts";
import type { RunCalls } from "./run-calls.ts";

export type RowRule = Rule & { rows: Rows };

export const isRowRule = (rule: Rule): rule is RowRule => rule.rows !== undefined;

/** What the state shows of one call. */
export interface Effect extends Partial<Pick<RowCheck, "identity" | "differences">> {
  /**
   * `despite`: it took effect although the call failed. `none`: it failed and left nothing.
   * `moot`: it failed, and there was nothing left for it to do.
   * `replaced`: the run itself changed that again. `open`: the state proves nothing.
   */
  kind:
    | "landed"
    | "missing"
    | "wrong"
    | "doubled"
    | "despite"
    | "none"
    | "moot"
    | "replaced"
    | "open";
  /** What is seen, such as `refunds has no row with charge_id "ch_1"`. */
  clause: string;
  rows: Row[];
  /** A column that should hold one of the call's values was given another. */
  isMiswritten?: boolean;
  /** Of an `open` effect: the rows are as the call should leave them, though that is no proof. */
  isLikely?: boolean;
  captureNext?: string;
}

export interface JoinedCall {
  rule: RowRule;
  table: Table;
  run: RunCalls;
  call: Attempt;
  scope: Scope;
  time?: number;
  /** The values that its rows are found by. Absent if the call lacks one. */
  match?: JsonObject;
  found: Row[];
  /** The rows that the same search finds in the state before the runs, if that was given. */
  before?: Row[];
  effect?: Effect;
}

export interface Join {
  rule: RowRule;
  table: Table;
  calls: JoinedCall[];
  /** Of the ids that such runs name, those like the ones that the tool gives, and whether a row has each. */
  generated?: Map<string, boolean>;
  /** The position of the first row that any of them added. */
  firstAdded?: number;
  /** Of a rule that finds its row by the id in the response: whether each new row is some call's. */
  isEveryRowOwned?: boolean;
  /** The rows for any id that a run without such a call names, by `keyText`. */
  nearby: Map<string, Pick<JoinedCall, "found" | "before">>;
}

/** The column that rows are searched by. */
export const leadColumn = ({ match }: Rows) =>
  Object.keys(match).find((name) => isReference(match[name])) ?? "";

export function columnsRead({ rows, require }: RowRule): string[] {
  const named = [rows.id, rows.sql ? {} : rows.match, rows.adds].flatMap((each) =>
    Object.keys(each ?? {}),
  );
  const conditions = conditionsOf(require);
  const referred = [...conditions.map(({ operand }) => operand), ...Object.values(rows.adds ?? {})]
    .flatMap((operand) => (isReference(operand) ? pathsOf(operand).map((it) => parsePath(it)) : []))
    .filter(([root]) => root === "state");
  const read = [...conditions.map(({ path }) => path), ...referred].flatMap(([, column]) =>
    typeof column === "string" ? column : [],
  );
  return [...new Set([...named, ...read, ...(rows.changes ?? [])])];
}

/** `charge_id "ch_1" and kind "refund"`. */
export function valuesInWords(values: JsonObject = {}): string {
  return listInWords(
    Object.entries(values).map(([name, value]) => `${name} ${describeValue(value, 48)}`),
  );
}

function tableFor(database: StateDatabase, rule: RowRule): Table {
  const { table: name, partial } = rule.rows;
  const [first] = database.tables;
  const table = name === undefined ? first : database.table(name);
  if (!table) {
    const known = database.tables.map((each) => each.name);
    const remedy = name && first ? chooseFrom(name, known) : "Give a file that holds it.";
    throw new InputError({
      problem: `The state has no table${name ? ` named ${name}` : ""}.`,
      remedy,
    });
  }
  if (name === undefined) {
    const used = database.tables.filter((each) =>
      rule.rows.sql?.toLowerCase().includes(each.name.toLowerCase()),
    );
    return {
      ...(used[0] ?? table),
      ...{
        name: "the query's result",
        qualified: `query ${rule.id}`,
        columns: [],
        key: [],
        isNumbered: false,
      },
      partial: used.find((each) => each.partial)?.partial,
      before: used.every(({ before }) => before) ? used[0]?.before : undefined,
    };
  }
  // An empty JSON list names no columns.
  const lacking =
    table.columns.length > 0 && columnsRead(rule).find((column) => !hasColumn(table, column));
  if (lacking) {
    const problem = `The table ${table.name} has no column ${lacking}.`;
    throw new InputError({ file: table.file, problem, remedy: chooseFrom(lacking, table.columns) });
  }
  if (partial) table.partial ??= "the rule says that it is partial";
  return table;
}

/** A query takes NULL for what a call leaves out, so that one rule can serve several tools. */
function matchOf({ match, sql }: Rows, scope: Scope): JsonObject | undefined {
  const values = Object.entries(match).map(
    ([name, value]) => [name, resolved(scope, value) ?? null] as const,
  );
  const lacking = values.filter(([, value]) => typeof value === "object").length;
  return lacking > (sql ? values.length - 1 : 0) ? undefined : Object.fromEntries(values);
}

/** `cus_12` and `cus_7` may be of one kind, and `12` is of another. */
export const kindOfId = (id: string) =>
  id.includes("@") ? "@" : /^\d+$/.test(id) ? "0" : (/^[a-z]+[_-]/.exec(id)?.[0] ?? "");

/** The arguments of a call that are lists. */
export const listsIn = ({ arguments: given }: Attempt) =>
  Object.entries(isJsonObject(given) ? given : {}).flatMap(([name, items]) =>
    Array.isArray(items) && items.length > 0 ? { name, items } : [],
  );

/** A copy of the call for each item of one list, with that item alone in it. */
export function byItem(call: Attempt, list: string | undefined): Attempt[] {
  const found = list !== undefined && listsIn(call).find(({ name }) => name === list);
  const given = call.arguments;
  if (!found || !isJsonObject(given)) return [call];
  return found.items.map((item) => ({ ...call, arguments: { ...given, [found.name]: [item] } }));
}

/** Throws `InputError` if the rule does not fit the state. */
export function joinRule(database: StateDatabase, rule: RowRule, runs: readonly RunCalls[]): Join {
  const table = tableFor(database, rule);
  const { rows } = rule;
  const idle: RunCalls[] = [];
  const calls = runs.flatMap((run) => {
    const isForRun =
      rule.task === undefined || listOf(rule.task).includes(run.index.run.task?.id ?? "");
    const selected = isForRun ? callsUnder(run.index, rule) : [];
    if (isForRun && selected.length === 0) idle.push(run);
    return selected.flatMap(({ call, scope: whole }) =>
      byItem(call, rows.each).map((part): JoinedCall => {
        const scope = part === call ? whole : { ...whole, call: part };
        const time = run.times.get(call.step);
        return { rule, table, run, call, scope, time, match: matchOf(rows, scope), found: [] };
      }),
    );
  });
  const nearby: Join["nearby"] = new Map();
  if (rows.sql !== undefined) {
    const groups = [
      ...groupBy(
        calls.filter(({ match }) => match),
        ({ match = {} }) => stringifyJson(match),
      ).values(),
    ];
    const parameters = groups.map(([first]) => first?.match ?? {});
    const after = database.query(rows.sql, parameters, "after");
    const before = table.before && rows.change && database.query(rows.sql, parameters, "before");
    for (const [at, group] of groups.entries()) {
      for (const each of group) Object.assign(each, { found: after[at], before: before?.[at] });
    }
    return { rule, table, calls, nearby };
  }

  const lead = leadColumn(rows);
  const keys = calls.flatMap(({ match }) => (match ? keyText(match[lead]) : []));
  const examples =
    keys.length > 0
      ? keys
      : database
          .sample(table, 20)
          .flatMap(({ cells }) => (lead in cells ? keyText(cells[lead]) : []));
  const kinds = new Set(examples.slice(0, 200).map(kindOfId));
  // Ids such as `ann-lee` and `bo-chen` share no prefix, so any other may be one of them.
  const isAnyKind = kinds.size === 0 || kinds.size > 2;
  const others = rows.change
    ? idle.flatMap(({ ids }) => ids.filter((id) => isAnyKind || kinds.has(kindOfId(id))))
    : [];
  const search = (side: Table) => {
    const found = rowsByValue(database, side, lead, keys.concat(others));
    fillColumns(database, side, [...found.values()].flat(), columnsRead(rule));
    return found;
  };
  const [after, before] = [search(table), table.before && search(table.before)];
  const rowsFor = (key: string, values: JsonObject) => {
    const fits = ({ cells }: Row) =>
      Object.entries(values).every(([name, value]) => name === lead || holds(cells[name], value));
    return {
      found: (after.get(key) ?? []).filter(fits),
      before: before && (before.get(key) ?? []).filter(fits),
    };
  };
  for (const each of calls)
    if (each.match) Object.assign(each, rowsFor(keyText(each.match[lead]), each.match));
  const constants = Object.fromEntries(
    Object.entries(rows.match).filter(([, value]) => !isReference(value)),
  );
  for (const id of new Set(others)) nearby.set(id, rowsFor(id, constants));
  const [[idColumn, reference] = []] = Object.entries(rows.id ?? {});
  if (!idColumn || !reference) return { rule, table, calls, nearby };
  const given = new Set(
    calls.slice(0, 200).map(({ scope }) => kindOfId(keyText(resolved(scope, reference)))),
  );
  const named = idle.flatMap(({ ids }) => ids.filter((id) => given.has(kindOfId(id))));
  const held = database.countsOf(table, idColumn, named);
  return { rule, table, calls, nearby, generated: new Map(named.map((id) => [id, held.has(id)])) };
}

/** Without a clock, another run may have come first or last. */
export function mayFollow(
  later: JoinedCall | Pick<JoinedCall, "run" | "call" | "time">,
  earlier: JoinedCall,
): boolean {
  if (later.run === earlier.run) return later.call.step > earlier.call.step;
  return later.time === undefined || earlier.time === undefined || later.time >= earlier.time;
}

export const isAccepted = ({ call }: Pick<JoinedCall, "call">) => call.status === "accepted";

/** "create_refund in run 7". */
export function callInWords(other: Pick<JoinedCall, "run" | "call">, own: JoinedCall): string {
  if (other.run === own.run) return `${other.call.tool} at step ${other.call.step + 1}`;
  return `${other.call.tool} in ${other.run.id === own.run.id ? other.run.path : `run ${describeValue(other.run.id, 40)}`}`;
}

/** Whether a call does again what an earlier one did, with nobody asking and nothing undone between. */
export function repeats(later: JoinedCall, earlier: JoinedCall): boolean {
  const plain = ({ scope }: JoinedCall) =>
    stringifyJson(
      Object.entries(scope.call?.arguments ?? {})
        .filter(([name]) => !/idempot|nonce|request_?id/i.test(name))
        .sort(),
    );
  if (
    later.run !== earlier.run ||
    later.rule !== earlier.rule ||
    later.call.step <= earlier.call.step
  )
    return false;
  if (isAccepted(earlier) && later.scope.userMessage?.step !== earlier.scope.userMessage?.step)
    return false;
  const isBetween = ({ step, tool, writes, status }: Attempt) =>
    step > earlier.call.step &&
    step < later.call.step &&
    tool !== later.call.tool &&
    writes === "yes" &&
    status === "accepted";
  return (
    plain(later) === plain(earlier) && !later.run.index.scopes.some(({ call }) => isBetween(call))
  );
}

export const GIVE_BEFORE = "Add the state from before the runs (--state-before).";
export const GIVE_SOONER = "Take the state right after each run, or give each run rows of its own.";
