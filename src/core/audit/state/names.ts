// What the names of tools, fields, tables and columns have in common.

import { actionWords, wordsOf } from "../../model/tool-names.ts";
import { conceptsIn } from "../annotate/concepts.ts";
import { VAGUE_ACTIONS } from "../annotate/topics.ts";
import type { Table } from "./database.ts";

const ID_WORD =
  /^(?:id|uid|uuid|guid|no|nr|num|number|ref|reference|code|key|pk|sku|isbn|email|slug)$/;
const FILLER = /^(?:new|to|from|the|tbl|t|is|at|on|data|result|fk)$/;

const stem = (word: string) =>
  word.replace(/(?<=..)(?:ies|ations?|ing|ed|es|s|e|y)$/, "").replace(/(.)\1$/, "$1");
const stemsOf = (words: string[]) => words.filter((word) => !FILLER.test(word)).map(stem);

/** `qty` is short for `quantity`, and `cust` for `customer`. */
function isAlike(one: string, other: string): boolean {
  const [short = "", long = ""] = one.length <= other.length ? [one, other] : [other, one];
  if (short === long || (short.length >= 3 && long.startsWith(short))) return true;
  const isClipped =
    short.length >= 3 &&
    (!/[aeiou]/.test(short.slice(1)) ||
      (long.startsWith(short.slice(0, 3)) &&
        long.length >= short.length * 2 &&
        long.at(-1) === short.at(-1)));
  return (
    isClipped &&
    new RegExp(`^${[...short.replace(/\W|y$/g, "")].join(".*")}`).test(long.slice(0, 24))
  );
}

const overlap = (some: string[], others: string[]) =>
  some.some((one) => others.some((other) => isAlike(one, other)));
const nounsOf = (name: string) => stemsOf(wordsOf(name).filter((word) => !ID_WORD.test(word)));

export const isIdName = (name: string) =>
  ID_WORD.test(wordsOf(name).at(-1) ?? "") && !/idempot|request_?id/i.test(name);

/** Such an id turns up by chance, in other tables and in prose. */
export const isSmallNumber = (id: string) => /^\d{1,5}$/.test(id);

/** Whether a column holds the id of its own table's rows. */
export function isOwnId(table: Table, column: string): boolean {
  if (table.key.length > 0) return table.key.length === 1 && table.key[0] === column;
  if (table.links?.some(({ own, isToParent }) => isToParent && own === column)) return false;
  return isIdName(column) && nounsOf(column).every((noun) => overlap([noun], nounsOf(table.name)));
}

/** Whether a column is named for the key of another table: `member_id` or `member`, or `isbn` in both. */
export function refersTo(child: Table, column: string, parent: Table, key: string): boolean {
  const [own, theirs] = [nounsOf(column).at(-1), nounsOf(parent.name).at(-1)];
  if (own !== undefined && theirs !== undefined && isAlike(own, theirs))
    return isIdName(column) ? isIdName(key) : wordsOf(column).length === 1;
  // A bare `id` is each table's own.
  return (
    column === key &&
    (isIdName(key) || parent.key.length > 0) &&
    !/^(?:id|pk|uuid)$/i.test(key) &&
    child.key.join() !== column &&
    (parent.key.length > 0 || child.columns[0] !== column)
  );
}

/** 2 if a field and a column are named for the same thing, 1 if they may be. */
export function affinity(field: string, table: Table, column: string, tool: string): number {
  const [own, theirs] = [nounsOf(field), nounsOf(column)];
  const isKey = isOwnId(table, column);
  if (own.length > 0 && overlap(own, theirs)) return own.length === theirs.length ? 2 : 1;
  if (isKey && overlap(own, nounsOf(table.name))) return 2;
  const isSameWord = wordsOf(field).at(-1) === wordsOf(column).at(-1);
  if (/^(?:sku|isbn|email|slug)$/.test(wordsOf(field).at(-1) ?? "")) {
    return overlap(
      wordsOf(field).slice(-1),
      wordsOf(column).map((word) => word.replace(/^mail$/, "email")),
    )
      ? 2
      : 0;
  }
  // A bare `id` is that of whatever the tool is about.
  if (own.length === 0 && (isKey || (isSameWord && theirs.length === 0)))
    return namesTable(tool, table) > 0 ? 2 : 1;
  return Number(isIdName(field) && isIdName(column) && sharesConcept(field, column));
}

function sharesConcept(one: string, other: string): boolean {
  const [first, second] = [one, other].map((name) => conceptsIn(wordsOf(name).join(" ")));
  return (
    [...(first?.things ?? [])].some((it) => second?.things.has(it)) ||
    [...(first?.actions ?? [])].some((it) => second?.actions.has(it) && !VAGUE_ACTIONS.includes(it))
  );
}

/** Whether a word, such as the value `cancelled` or the column `closed_at`, echoes a tool's name. */
export function echoesTool(tool: string, word: string): boolean {
  const words = actionWords(tool);
  const stems = stemsOf(wordsOf(word)).filter(({ length }) => length >= 3);
  const isWithin = stems.some((it) => it.length >= 4 && words.some((own) => own.includes(it)));
  const { actions } = conceptsIn(wordsOf(word).join(" "));
  const isSynonym = [...conceptsIn(words.join(" ")).actions].some(
    (it) => actions.has(it) && !VAGUE_ACTIONS.includes(it),
  );
  return isWithin || isSynonym || overlap(stems, stemsOf(words));
}

const COMMON_VERB =
  /^(?:add|create|make|set|update|change|save|send|put|get|log|record|remove|delete)$/;

/** Whether a claim uses a word of a tool's name, and the request bears out that it means that tool. */
export function speaksOfTool(tool: string, claim: string, request: string): boolean {
  const words = actionWords(tool);
  const usedIn = (text: string) => {
    const used = stemsOf(wordsOf(text));
    return stemsOf(words).map((word) => used.includes(word));
  };
  const [said, asked] = [usedIn(claim), usedIn(request)];
  const isOwnVerb = said[0] === true && asked[0] === true && !COMMON_VERB.test(words[0] ?? "");
  const count = said.filter((isSaid, at) => isSaid || asked[at]).length;
  return isOwnVerb || (said.includes(true) && count >= 2);
}

/** 2 if a tool's name holds a table's, 1 if it holds a word of the same meaning. */
export function namesTable(tool: string, table: Table): number {
  const [words, nouns] = [stemsOf(actionWords(tool)), nounsOf(table.name)];
  // `order_items` holds items, and not orders.
  if (overlap(words, nouns.slice(-1))) return 2;
  return Number(overlap(words, nouns) || sharesConcept(actionWords(tool).join(" "), table.name));
}

/** A table in which every tool leaves a note, whether or not its work was done. */
export const isLog = ({ name }: Table) =>
  /\b(?:audits?|logs?|history|activity|activities|changelog|outbox)\b/.test(
    wordsOf(name).join(" "),
  );

/** What a tool's verb says that it does to rows. */
export function changeNamed(tool: string): "insert" | "update" | "delete" | undefined {
  const words = ` ${actionWords(tool).join(" ")} `;
  if (/ (?:delete|remove|drop|erase|purge|destroy|forget|revoke|unassign|unlink) /.test(words))
    return "delete";
  if (
    / (?:update|set|change|modify|switch|edit|rename|mark|move|reschedule|upsert|adjust|cancel|close) /.test(
      words,
    )
  )
    return "update";
  return / (?:create|add|insert|new|book|place|issue|open|log|record|register|send|post|make|submit|grant|enroll?|invite|report|request) /.test(
    words,
  )
    ? "insert"
    : undefined;
}
