import { isJsonObject, type Json } from "../../base/json.ts";
import { stringifyJson } from "../../base/json-text.ts";
import type { Locator } from "../../base/locator.ts";
import { printableText } from "../../base/text.ts";
import type { ToolRole } from "../../model/run.ts";

// These types are the file format, field for field: docs/contracts.md describes them.

export const TIME_UNITS = ["days", "weeks", "months", "years", "hours", "minutes"] as const;
export type TimeUnit = (typeof TIME_UNITS)[number];

/** Stands for whatever is found at a path, such as `earlier.response.total`. */
export type Reference = {
  value_of: string;
  /** A number found there is multiplied by this, such as 100 from dollars to cents. */
  times?: number;
  /** The path of a number to multiply it by, such as a price for a quantity. */
  by?: string;
  /** A number, or the path of one, that is added before `times` applies. */
  plus?: number | string;
  /** What `plus` adds to a date. Under `adds`, what a column of dates moves by. */
  unit?: TimeUnit;
  /** The path of a time of day, which makes one value with the date found there. */
  at?: string;
  /** What each value found there is stored as, such as 1 for `urgent`. */
  as?: Record<string, string | number | boolean>;
};

/** The usual `times`: cents, grams, megabytes, minutes, seconds, hours, days and months, and debits of each. */
export const SCALES = [1, -1].flatMap((sign) =>
  [1, 100, 0.01, 1000, 0.001, 1e6, 1024, 60, 3600, 24, 7, 12].map((times) => sign * times),
);

export type PlainTest = {
  equals?: Json;
  one_of?: Json[] | Reference;
  min?: number | bigint | Reference;
  max?: number | bigint | Reference;
  contains?: Json;
  matches?: string;
  /** Any one of these phrases, as whole words in any case. */
  mentions?: string[];
  /** A list replaces the usual words of agreement. */
  agrees?: true | string[];
  exists?: boolean;
  /** The value stands, whole, in the text or texts that this refers to. */
  named_in?: Reference;
};

/** What a value must be like. Every field must hold. */
export type Test = PlainTest & { not?: PlainTest };

/** Tests by path. */
export type Conditions = Record<string, Test>;

export type Selector = {
  /** `*` stands for any run of characters. */
  tool?: string | string[];
  role?: ToolRole;
  /** The agent, unless set. */
  by?: "agent" | "user" | "anyone";
  where?: Conditions;
  /** Attempts that the tool rejected count too. */
  include_rejected?: boolean;
};

/** Another call that must be on record. Of several, the latest is the one that paths refer to. */
export type RelatedCall = Selector & {
  /** Paths into the rule's own call, each with the path into this one that must hold its value. */
  same?: Record<string, string>;
};

/** A thing in the world, such as one order. */
export type Subject = { type: string; id: string | number | bigint | Reference };

/** Where a call's effect is to be found in a database. Each row found is the `state`. */
export type Rows = {
  table?: string;
  /** In place of a table: a query with a parameter, such as `:id`, for each entry of `match`. */
  sql?: string;
  /** Values by column. */
  match: Record<string, string | number | bigint | boolean | Reference>;
  /** What the call does to them. Without it they are only looked at. */
  change?: "insert" | "update" | "delete";
  /** Of an insert: the column that holds the id which the response gives. */
  id?: Record<string, Reference>;
  /** Of an update: how much each call adds to a column, such as a balance. */
  adds?: Record<string, number | Reference>;
  /** Of an update: the columns to which each call gives some new value, such as a password's hash. */
  changes?: string[];
  /** An argument that is a list. Each item is judged as if the call had held it alone. */
  each?: string;
  /** The table is known to lack rows, so a missing one proves nothing. */
  partial?: boolean;
};

/** A question for a model, and the answer that keeps the rule. */
export type Question = { question: string; expect: "yes" | "no" };

export type Rule = {
  id: string;
  title?: string;
  /** The rule applies only to runs of these tasks. */
  task?: string | string[];
  /** The rule applies only to runs that make such a call. */
  when?: Selector;
  calls?: Selector & { only?: "first" | "last" };
  count?: { min?: number; max?: number; per?: string };
  earlier?: RelatedCall;
  later?: RelatedCall;
  subject?: Subject;
  rows?: Rows;
  require?: Conditions;
  ask?: Question;
  /** Whether it decides conduct or outcome. Unless set, it does if it matches no prose. */
  gates?: boolean;
};

/** The user's word that a tool's response shows a subject's state, independently of any write. */
export type Readback = { tool: string | string[]; subject: { type: string; id: Reference } };

export type Contract = {
  $schema?: string;
  format: "inquest-contract";
  version: 1;
  name?: string;
  readbacks?: Readback[];
  rules: Rule[];
};

/** One entry of a snapshot file: a state that was read after the runs had ended. */
export interface Snapshot {
  run?: string;
  subject?: { type: string; id: string | number | bigint };
  state: Json;
  /** The file vouches that no two runs touch one subject, so a subject identifies its run. */
  oneRunPerSubject?: true;
  /** The snapshot's file, and the entry's place in it. */
  path: string;
  at: Locator;
  /** From `scopeSnapshots`: the files whose runs it may be about. Without it, any. */
  scope?: { glob: string; locate(path: string): string };
  /** How many runs there have its id, where that is not one. */
  fits?: number;
}

export const EMPTY_CONTRACT: Contract = { format: "inquest-contract", version: 1, rules: [] };

export function writeContract(contract: Contract): string {
  return printableText(`${layOut(contract, "")}\n`);
}

const LINE_WIDTH = 80;

/** Whatever is short stays on one line, so that a rule reads at a glance. */
function layOut(value: Json, margin: string): string {
  if (typeof value !== "object" || value === null) return stringifyJson(value);
  const inner = `${margin}  `;
  const isList = Array.isArray(value);
  const items = Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .map(([key, item]) => (isList ? "" : `${JSON.stringify(key)}: `) + layOut(item, inner));
  const [open, close] = isList ? "[]" : "{}";
  const line = items.join(", ");
  const fits = margin !== "" && margin.length + line.length <= LINE_WIDTH && !line.includes("\n");
  if (!fits) return `${open}\n${inner}${items.join(`,\n${inner}`)}\n${margin}${close}`;
  return isList || line === "" ? open + line + close : `{ ${line} }`;
}

export function isReference(value: unknown): value is Reference {
  if (typeof value !== "object" || value === null || !("value_of" in value)) return false;
  const isScaled = "times" in value && typeof value.times === "number";
  const isTimed = "at" in value && typeof value.at === "string";
  const isCoded = "as" in value && isJsonObject(value.as);
  const terms = ["by", "plus", "unit"].filter((name) => name in value).length;
  const size = 1 + Number(isScaled) + Number(isTimed) + Number(isCoded) + terms;
  return typeof value.value_of === "string" && Object.keys(value).length === size;
}

export function listOf<Item>(value: Item | Item[] | undefined): Item[] {
  if (value === undefined) return [];
  return Array.isArray(value) ? value : [value];
}

/** A rule about the world rather than the calls. It decides the outcome, not the conduct. */
export function isStateRule(rule: Rule): boolean {
  return (
    rule.rows !== undefined || Object.keys(rule.require ?? {}).some((path) => /^state\b/.test(path))
  );
}

/** A match on prose is a guess at what it means, and so is a model's answer. */
export function matchesProse(rule: Rule): boolean {
  if (rule.ask) return true;
  return [rule.require, rule.when?.where, rule.calls?.where, rule.earlier?.where, rule.later?.where]
    .flatMap((conditions) => Object.entries(conditions ?? {}))
    .some(
      ([path, test]) =>
        path === "user_message" || /^claims\b/.test(path) || [test, test.not].some(readsProse),
    );
}

function readsProse(test: PlainTest | undefined): boolean {
  if (!test) return false;
  const readsMessage = Object.values(test).some(
    (operand) => isReference(operand) && /^(?:user_message|claims)\b/.test(operand.value_of),
  );
  return readsMessage || test.mentions !== undefined || test.agrees !== undefined;
}

export function gates(rule: Rule): boolean {
  return rule.gates ?? !matchesProse(rule);
}
