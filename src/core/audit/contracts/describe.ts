import { describeValue } from "../../base/difference.ts";
import type { Json } from "../../base/json.ts";
import { capitalised, listInWords } from "../../base/text.ts";
import { type Condition, conditionsOf, shortPath } from "./conditions.ts";
import {
  type Conditions,
  gates,
  isReference,
  isStateRule,
  listOf,
  type RelatedCall,
  type Rows,
  type Rule,
  type Selector,
} from "./contract.ts";
import { parsePath } from "./paths.ts";
import { describeReference } from "./reference.ts";

function either(items: readonly string[]): string {
  const shown = items.length > 4 ? [...items.slice(0, 3), `${items.length - 3} more`] : items;
  return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} or ${shown.at(-1)}`;
}

/** "successful get_order call where …". */
export function describeSelector(selector: Selector, withStatus = false, many = false): string {
  const { tool, role, by, where, include_rejected } = selector;
  const ending = many ? "s" : "";
  const noun = tool === undefined ? (role ?? "call") : `${either(listOf(tool))} ${role ?? "call"}`;
  return [
    withStatus && !include_rejected ? "successful" : "",
    noun + ending,
    by === "user" ? "by the user" : "",
    where ? `where ${describeConditions(where, false)}` : "",
  ]
    .filter(Boolean)
    .join(" ");
}

function describeOperand(operand: Json): string {
  if (!isReference(operand)) return describeValue(operand, 60);
  const keysOf = /^(.*)\.keys\(\)$/.exec(operand.value_of)?.[1];
  return keysOf ? `the keys of ${keysOf}` : describeReference(operand);
}

function describeCondition({ path, name, operand, negated }: Condition, isDemand: boolean): string {
  const value = describeOperand(operand);
  const isDenied = name === "exists" ? operand === negated : negated;
  const phrases = either(listOf(operand).map((phrase) => describeValue(phrase)));
  const [verb, rest] = {
    equals: ["be", value],
    one_of: ["be", `one of ${value}`],
    min: ["be", `at least ${value}`],
    max: ["be", `at most ${value}`],
    exists: ["be", "present"],
    contains: ["contain", value],
    matches: ["fit", `the pattern ${value}`],
    mentions: ["mention", phrases],
    agrees: ["agree", "to it"],
    named_in: ["be", `named in ${value}`],
  }[name];
  const stated = isDenied ? `does not ${verb}` : `${verb}s`;
  const plain = verb === "be" ? (isDenied ? "is not" : "is") : stated;
  return `${shortPath(path)} ${isDemand ? `must ${isDenied ? "not " : ""}${verb}` : plain} ${rest}`;
}

function describeConditions(conditions: Conditions, isDemand: boolean): string {
  const parts = conditionsOf(conditions).map((each) => describeCondition(each, isDemand));
  return listInWords(
    parts.length > 4 ? [...parts.slice(0, 3), `${parts.length - 3} more conditions hold`] : parts,
  );
}

export function describeCount({ min = 0, max }: NonNullable<Rule["count"]>): string {
  if (max === undefined) return `at least ${min}`;
  if (min === max) return `exactly ${min}`;
  return min === 0 ? `at most ${max}` : `${min} to ${max}`;
}

function describeRelated(verb: string, related: RelatedCall | undefined): string {
  if (!related) return "";
  const same = Object.entries(related.same ?? {}).map(([own, theirs]) => {
    const [name, other] = [own, theirs.replace(/^\w+\./, "")].map((text) =>
      shortPath(parsePath(text)),
    );
    return name === other ? `the same ${name}` : `its ${name} in ${other}`;
  });
  const what = describeSelector(related, true);
  const article = /^[aeiou]/i.test(what) ? "an" : "a";
  return `must ${verb} ${article} ${what}${same.length > 0 ? ` with ${listInWords(same)}` : ""}`;
}

function countSentence({ calls = {}, count }: Rule): string {
  if (!count) return "";
  if (count.max === 0) return `there must be no ${describeSelector(calls)}`;
  const per = count.per === undefined ? "" : ` for each ${shortPath(parsePath(count.per))}`;
  const many = (count.max ?? count.min) !== 1;
  return `there must be ${describeCount(count)} ${describeSelector(calls, Boolean(count.min), many)}${per}`;
}

function demandSentence(rule: Rule): string {
  const { calls, subject, require } = rule;
  const each = calls && `${calls.only ? `the ${calls.only}` : "each"} ${describeSelector(calls)}`;
  const demands = require ? describeConditions(require, true) : "";
  if (rule.rows && !rule.rows.change)
    return `for ${each}, in ${rowsInWords(rule.rows)}, ${demands}`;
  if (isStateRule(rule)) {
    const id = subject && !isReference(subject.id) ? ` ${describeValue(subject.id)}` : "";
    const of = subject ? ` for ${id ? "" : "its "}${subject.type}${id}` : "";
    return `after ${each ?? "the run"}, independent evidence${of} must show that ${describeConditions(require ?? {}, false)}`;
  }
  const order = listInWords(
    [describeRelated("follow", rule.earlier), describeRelated("be followed by", rule.later)].filter(
      Boolean,
    ),
  );
  if (order) return `${each} ${order}${demands && `, and ${demands}`}`;
  return demands && `for ${each}, ${demands}`;
}

const WITHIN_CALL_OR_ROW = /(?<=^\(?|(?: at|[×+]) )(?:arguments|state)\./g;

/** "the same charge_id", or "amount_cents = amount × 100". */
function pairsInWords(pairs: [column: string, value: Json][]): string[] {
  const plain = (value: Json) => describeOperand(value).replace(WITHIN_CALL_OR_ROW, "");
  const same = pairs.flatMap(([column, value]) => (plain(value) === column ? column : []));
  const others = pairs.filter(([column]) => !same.includes(column));
  return [
    ...same.map((column, at) => (at === 0 ? `the same ${column}` : column)),
    ...others.map(([column, value]) => `${column} = ${plain(value)}`),
  ];
}

function rowsInWords({ table = "the query's result", match }: Rows): string {
  return `the row of ${table} with ${listInWords(pairsInWords(Object.entries(match)))}`;
}

/** "create_refund adds one row to refunds with the same charge_id and amount_cents". */
export function describeJoin(rule: Rule, rows: Rows): string {
  const sentence = effectInWords(rule, rows);
  if (rows.each === undefined) return sentence;
  const ofItem = sentence.replaceAll(`${rows.each}[0].`, "").replaceAll(`${rows.each}[0]`, "item");
  return `${ofItem}, for each item of ${rows.each}`;
}

function effectInWords({ calls = {}, require }: Rule, rows: Rows): string {
  const { table = "the query's result", match, change, adds = {}, changes: renewed = [] } = rows;
  const who =
    calls.tool && !calls.where ? either(listOf(calls.tool)) : `Each ${describeSelector(calls)}`;
  const conditions = conditionsOf(require);
  const isPair = ({ name, negated, path }: Condition) =>
    name === "equals" && !negated && path.length === 2;
  const pairs = conditions
    .filter(isPair)
    .map(({ path, operand }): [string, Json] => [String(path[1]), operand]);
  const tests = conditions
    .filter((it) => !isPair(it))
    .map((it) => describeCondition(it, false).replace(/^state\./, ""));
  const rest = tests.length > 0 ? `, so that ${listInWords(tests)}` : "";
  if (change === "delete") return `${who} deletes ${rowsInWords(rows)}`;
  if (change === "insert") {
    return `${who} adds one row to ${table} with ${listInWords(pairsInWords([...Object.entries(match), ...pairs]))}${rest}`;
  }
  const own = (value: Json) =>
    describeOperand(value)
      .replace(/^arguments\./, "its ")
      .replace(WITHIN_CALL_OR_ROW, "");
  const changes = [
    ...pairs.map(([column, value]) => `sets ${column} to ${own(value)}`),
    ...Object.entries(adds).map(([column, value]) => `changes ${column} by ${own(value)}`),
    ...renewed.map((column) => `gives ${column} a new value`),
  ];
  return `${who} ${changes.length > 0 ? `${listInWords(changes)} in` : "changes"} ${rowsInWords(rows)}${rest}`;
}

/** What a rule asks for, in plain words. */
export function describeRule(rule: Rule): string {
  if (rule.rows?.change) return `${describeJoin(rule, rule.rows)}.`;
  const tasks = listOf(rule.task);
  const scope =
    (tasks.length > 0 ? `in task ${either(tasks)}, ` : "") +
    (rule.when ? `in a run with any ${describeSelector(rule.when)}, ` : "");
  if (rule.ask)
    return capitalised(`${scope}a model must answer ${rule.ask.expect} to “${rule.ask.question}”`);
  return [countSentence(rule), demandSentence(rule)]
    .filter(Boolean)
    .map((text, index) => (index === 0 ? scope + text : text))
    .map((text) => `${capitalised(text)}.`)
    .join(" ");
}

const titles = new WeakMap<Rule, string>();

export function titleOf(rule: Rule): string {
  const title = rule.title ?? titles.get(rule) ?? describeRule(rule);
  titles.set(rule, title);
  return title;
}

/** The switches that apply to a rule, each with the rule as it would be once switched. */
export function ruleOptions(rule: Rule): { label: string; checked: boolean; toggled: Rule }[] {
  const { gates: _, ...byDefault } = rule;
  const isGating = gates(rule);
  const gate = {
    label: isStateRule(rule) ? "Decides the outcome" : "Decides whether the calls are right",
    checked: isGating,
    toggled: gates(byDefault) === isGating ? { ...rule, gates: !isGating } : byDefault,
  };
  if (!rule.calls || rule.rows) return [gate];
  const { include_rejected: checked = false, ...calls } = rule.calls;
  const toggled = { ...rule, calls: checked ? calls : { ...calls, include_rejected: true } };
  return [{ label: "Rejected attempts count", checked, toggled }, gate];
}
