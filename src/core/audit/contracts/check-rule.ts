import { InputError } from "../../base/input-error.ts";
import { isJsonObject } from "../../base/json.ts";
import type { JsonPath } from "../../base/locator.ts";
import { chooseFrom, type Refuse } from "../../base/read-shape.ts";
import { readCheck } from "../checks/check.ts";
import { hasWords } from "../checks/prose.ts";
import {
  type Conditions,
  isReference,
  isStateRule,
  listOf,
  type PlainTest,
  type RelatedCall,
  type Rows,
  type Rule,
  TIME_UNITS,
} from "./contract.ts";
import { isWildcard, type Path, parsePath } from "./paths.ts";
import { pathsOf } from "./reference.ts";
import { CALL_PARTS } from "./scope.ts";

const OWN_ROOTS = [...CALL_PARTS, "user_message", "user_messages", "claims", "attributes"];
const ROOT_NEEDS: Record<string, string> = {
  earlier: '"earlier"',
  later: '"later"',
  arguments: '"calls"',
};

export const within =
  (refuse: Refuse, ...parent: JsonPath): Refuse =>
  (path, problem, remedy) =>
    refuse([...parent, ...path], problem, remedy);

function placed<Value>(refuse: Refuse, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) refuse([], error.details.problem, error.details.remedy);
    throw error;
  }
}

export function checkPath(text: string, roots: readonly string[], refuse: Refuse): Path {
  const path = placed(refuse, () => parsePath(text));
  const [root, part] = path;
  if (typeof root !== "string" || !roots.includes(root)) {
    const needs = roots.includes("state") && Object.hasOwn(ROOT_NEEDS, String(root));
    const remedy = needs
      ? `That takes a rule with ${ROOT_NEEDS[String(root)]}.`
      : chooseFrom(String(root), roots);
    refuse([], `A path cannot start with ${JSON.stringify(text.split(/[.[]/)[0])} here.`, remedy);
  }
  if ((root === "earlier" || root === "later") && !CALL_PARTS.includes(String(part))) {
    refuse(
      [],
      `The path does not say which part of the ${root} call it means.`,
      chooseFrom(String(part), CALL_PARTS),
    );
  }
  return path;
}

export function checkSinglePath(text: string, refuse: Refuse, roots = CALL_PARTS): void {
  if (checkPath(text, roots, refuse).some(isWildcard)) {
    refuse([], "This path must lead to one value.", "Remove its wildcard.");
  }
}

/** Refuses what has the right shape but could never be judged, or never fail. */
export function checkRule(rule: Rule, refuse: Refuse): void {
  const { calls, count, earlier, later, subject, require } = rule;
  if (!/^[\p{L}\d][\p{L}\d_.-]*$/u.test(rule.id)) {
    refuse(
      ["id"],
      "An id holds only letters, digits, dots, hyphens and underscores.",
      "Put the words in the title.",
    );
  }
  if (rule.ask) {
    const other = (
      ["calls", "count", "earlier", "later", "subject", "rows", "require"] as const
    ).find((field) => rule[field]);
    if (other)
      refuse(
        [other],
        'A rule with "ask" is about the whole run.',
        "Put that in a rule of its own.",
      );
    checkConditions(rule.when?.where, OWN_ROOTS, within(refuse, "when", "where"));
    return;
  }
  if (!(count || earlier || later || require || rule.rows?.change)) {
    refuse([], "The rule asks for nothing.", 'Add "count", "earlier", "later" or "require".');
  }
  if (isStateRule(rule)) checkStateRule(rule, refuse);
  else if (subject)
    refuse(
      ["subject"],
      'No path under "require" starts with state.',
      "Add one, or remove the subject.",
    );
  const sides = (["earlier", "later"] as const).filter((side) => rule[side]);
  const roots = [...(calls ? OWN_ROOTS : []), ...sides, "state"];
  if (!calls && !isStateRule(rule))
    refuse([], "The rule does not say which calls it is about.", 'Add "calls".');
  checkConditions(rule.when?.where, OWN_ROOTS, within(refuse, "when", "where"));
  checkConditions(calls?.where, OWN_ROOTS, within(refuse, "calls", "where"));
  checkConditions(require, roots, within(refuse, "require"));
  for (const side of sides) checkRelated(rule[side] ?? {}, side, within(refuse, side));
  if (count) checkCount(rule, within(refuse, "count"));
}

function checkCount({ count = {}, calls }: Rule, refuse: Refuse): void {
  const { min = 0, max = Infinity, per } = count;
  if (min === 0 && max === Infinity)
    refuse([], "Any count would do.", 'Add "max", or a "min" above 0.');
  if (min > max) refuse(["min"], "The minimum is above the maximum.", "Swap them.");
  if (calls?.only)
    refuse([], 'With "only" there is one call at most.', "Count in a rule of its own.");
  if (per !== undefined) checkSinglePath(per, within(refuse, "per"));
}

function checkStateRule(rule: Rule, refuse: Refuse): void {
  const apart = "Put that in a rule of its own.";
  for (const field of ["count", "earlier", "later"] as const) {
    if (rule[field]) refuse([field], `A rule on state cannot have "${field}".`, apart);
  }
  const other = Object.keys(rule.require ?? {}).find((path) => !/^state\b/.test(path));
  if (other) refuse(["require", other], "A rule on state can test only the state.", apart);
  if (rule.rows) checkRows(rule, rule.rows, within(refuse, "rows"));
  const id = rule.subject?.id;
  if (!isReference(id)) return;
  if (!rule.calls)
    refuse(
      ["subject", "id"],
      "There is no call to take the id from.",
      'Add "calls", or write the id itself.',
    );
  checkSinglePath(id.value_of, within(refuse, "subject", "id", "value_of"));
}

function checkRows({ calls, subject, require }: Rule, rows: Rows, refuse: Refuse): void {
  const { table, sql, match, change, id, adds, changes } = rows;
  if ((table === undefined) === (sql === undefined))
    refuse([], "Rows come from a table or from a query.", 'Give either "table" or "sql".');
  if (!calls) refuse([], "The rule does not say which calls it is about.", 'Add "calls".');
  if (subject) refuse([], 'A rule cannot have both "rows" and "subject".', "Remove one.");
  if (!Object.values(match).some(isReference))
    refuse(
      ["match"],
      "Nothing ties these rows to a call.",
      'Add one such as "id": {"value_of": "arguments.id"}.',
    );
  if (id && (change !== "insert" || Object.keys(id).length !== 1))
    refuse(
      ["id"],
      "This names the one column that holds an inserted row's id.",
      "Correct it, or remove it.",
    );
  if (adds && change !== "update")
    refuse(["adds"], "Only an update adds to a column.", "Remove it.");
  if (changes && change !== "update")
    refuse(["changes"], "Only an update changes a column.", "Remove it.");
  if (change === "update" && !require && !adds && !changes)
    refuse(
      [],
      "The rule does not say what the update changes.",
      'Add "require", "adds" or "changes".',
    );
  if (change === "delete" && require)
    refuse([], "A deleted row has no values.", 'Remove "require".');
  for (const [field, values] of Object.entries({ match, id, adds })) {
    for (const [column, value] of Object.entries(values ?? {})) {
      if (!isReference(value)) continue;
      const roots = [...CALL_PARTS, "attributes", ...(field === "adds" ? ["state"] : [])];
      for (const path of pathsOf(value))
        checkSinglePath(path, within(refuse, field, column), roots);
    }
  }
}

function checkRelated({ where, same = {} }: RelatedCall, side: string, refuse: Refuse): void {
  checkConditions(where, OWN_ROOTS, within(refuse, "where"));
  const wild = Object.entries(same).filter(([own, theirs]) => {
    const here = within(refuse, "same", own);
    return [...checkPath(own, CALL_PARTS, here), ...checkPath(theirs, [side], here)].some(
      isWildcard,
    );
  });
  if (wild.length > 1)
    refuse(["same"], "Only one pair can have wildcards.", "Write a rule for each.");
}

function checkConditions(
  conditions: Conditions | undefined,
  roots: string[],
  refuse: Refuse,
): void {
  if (!conditions) return;
  if (Object.keys(conditions).length === 0)
    refuse([], "This is empty.", "Add a test, or remove it.");
  for (const [text, { not, ...plain }] of Object.entries(conditions)) {
    const here = within(refuse, text);
    const [root] = checkPath(text, roots, here);
    // A test sees one related call, and the state only in a rule on state.
    const barred = [
      root === "state" ? "" : "state",
      root === "earlier" ? "later" : root === "later" ? "earlier" : "",
    ];
    const usable = roots.filter((each) => !barred.includes(each));
    if (not) checkTest(not, usable, within(here, "not"));
    if (!not || Object.keys(plain).length > 0) checkTest(plain, usable, here);
  }
}

function checkTest(test: PlainTest, roots: string[], refuse: Refuse): void {
  const { min, max, matches, mentions, agrees } = test;
  if (Object.keys(test).length === 0) refuse([], "The test is empty.", 'Add one such as "equals".');
  for (const [name, operand] of Object.entries(test)) {
    if (isReference(operand)) {
      for (const field of ["value_of", "at", "by", "plus"] as const) {
        const path = operand[field];
        if (typeof path === "string") checkPath(path, roots, within(refuse, name, field));
      }
      if (operand.unit !== undefined && !TIME_UNITS.includes(operand.unit))
        refuse([name, "unit"], "This is no unit of time.", `Use one of ${TIME_UNITS.join(", ")}.`);
    } else if (
      isJsonObject(operand) &&
      Object.keys(operand).some((key) => /^value.?of$/i.test(key))
    ) {
      refuse(
        [name],
        "This is almost a reference.",
        'Write {"value_of": "PATH"} with nothing else in it.',
      );
    }
  }
  if (matches !== undefined) placed(within(refuse, "matches"), () => readCheck("regex", matches));
  if (
    min !== undefined &&
    max !== undefined &&
    !isReference(min) &&
    !isReference(max) &&
    min > max
  ) {
    refuse(["min"], "The minimum is above the maximum.", "Swap them.");
  }
  if (![...listOf(mentions), ...(agrees === true ? [] : listOf(agrees))].every(hasWords)) {
    refuse([], "A phrase has no word in it.", "Phrases are matched by their letters and digits.");
  }
}
