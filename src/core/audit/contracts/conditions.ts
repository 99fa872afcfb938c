import { type Difference, describeValue } from "../../base/difference.ts";
import { equalityKey, numberOf } from "../../base/equality.ts";
import { isJsonObject, type Json, textOf } from "../../base/json.ts";
import { memoize } from "../../base/memoize.ts";
import { type AnyCheck, describeCheck, oneOf, readCheck, runCheck } from "../checks/check.ts";
import { passes, typed } from "./compare-value.ts";
import { type Conditions, isReference, listOf, type PlainTest } from "./contract.ts";
import type { Assumption } from "./gaps.ts";
import { type Found, isWildcard, type Path, parsePath, writePath } from "./paths.ts";
import { describeReference, evaluate, pathsOf } from "./reference.ts";
import { lookUp, rootOf, type Scope } from "./scope.ts";

type TestName = keyof PlainTest;

/** One field of one test, such as the `max` on `arguments.amount`. */
export interface Condition {
  path: Path;
  name: TestName;
  operand: Json;
  negated: boolean;
  reference?: Path;
  /** Many calls in a row refer to one response or message, which is then gone through once. */
  last?: { root: Json | undefined; check: AnyCheck | undefined };
  judged?: { root: Json | undefined; finding: Finding };
}

export type Finding =
  | { state: "met" | "inapplicable" }
  | { state: "unknown"; lacking: string }
  | {
      state: "broken";
      clause: string;
      identity: string;
      differences: Difference[];
      assumes: Assumption[];
    };

const compiled = new WeakMap<Conditions, Condition[]>();

export function conditionsOf(conditions: Conditions | undefined): Condition[] {
  if (!conditions) return [];
  const known = compiled.get(conditions);
  if (known) return known;
  const list = Object.entries(conditions).flatMap(([text, { not = {}, ...plain }]) => {
    const path = parsePath(text);
    return [...fieldsOf(path, plain, false), ...fieldsOf(path, not, true)];
  });
  compiled.set(conditions, list);
  return list;
}

function fieldsOf(path: Path, test: PlainTest, negated: boolean): Condition[] {
  return Object.entries(test).map(([name, operand]) => ({
    path,
    name: name as TestName,
    operand,
    negated,
    reference: isReference(operand) ? parsePath(operand.value_of) : undefined,
  }));
}

/** Undefined when the operand, taken from the record, is not of a type that the test can use. */
function checkFor(name: TestName, operand: Json): AnyCheck | undefined {
  if (name === "min" || name === "max") {
    const bound = numberOf(typed(operand));
    return bound === undefined ? undefined : readCheck("range", { [name]: bound });
  }
  if (name === "one_of") return Array.isArray(operand) ? oneOf(operand) : undefined;
  if (name === "named_in") return { kind: "namedIn", expected: textOf(operand) };
  if (name === "mentions" || name === "agrees") {
    return { kind: name, expected: listOf(operand).filter((item) => typeof item === "string") };
  }
  return readCheck(
    name === "matches" ? "regex" : name === "equals" ? "equal" : "contains",
    operand,
  );
}

function checkIn(condition: Condition, scope: Scope): AnyCheck | undefined {
  const { name, reference, last } = condition;
  const root = reference && rootOf(scope, reference)[0];
  const isOfOnePath = !isReference(condition.operand) || pathsOf(condition.operand).length === 1;
  if (last && last.root === root && isOfOnePath) return last.check;
  const operand = resolved(scope, condition.operand);
  const check = operand === undefined ? undefined : checkFor(name, operand);
  condition.last = { root, check };
  return check;
}

/** What a reference stands for. With a wildcard, that is the list of all that it finds. */
export function valueAt(scope: Scope, path: Path): Json | undefined {
  const values = lookUp(scope, path)?.map(({ value }) => value);
  return path.some(isWildcard) ? values : values?.[0];
}

const references = memoize(parsePath);

/** A value as written in a rule, or what it refers to. */
export function resolved(scope: Scope, operand: Json): Json | undefined {
  if (!isReference(operand)) return operand;
  return evaluate(operand, (path) => valueAt(scope, references(path)));
}

/** Arguments that are not valid JSON stay text, in which no path can be followed. */
function isUnreadable(scope: Scope, path: Path): boolean {
  const [root, length] = rootOf(scope, path);
  if (typeof root !== "string" || path.length === length) return root === undefined;
  return path[0] === "arguments" && root.trimStart().startsWith("{") && !lookUp(scope, path);
}

/** Under `where`, one value that passes is enough. Undefined where the record leaves it open. */
export function selects(condition: Condition, scope: Scope): boolean | undefined {
  const { path, name, negated, operand } = condition;
  if (isUnreadable(scope, path)) return undefined;
  const found = lookUp(scope, path) ?? [];
  if (name === "exists") return (found.length > 0 === operand) !== negated;
  const check = checkIn(condition, scope);
  const answers = check ? found.map(({ value }) => passes(check, value)) : [undefined];
  if (answers.includes(true)) return !negated;
  return answers.includes(undefined) ? undefined : negated;
}

/** Under `require`, every value must pass. */
export function judgeCondition(condition: Condition, scope: Scope): Finding {
  if (condition.reference) return judgeValues(condition, scope);
  const [root] = rootOf(scope, condition.path);
  if (!condition.judged || condition.judged.root !== root) {
    condition.judged = { root, finding: judgeValues(condition, scope) };
  }
  return condition.judged.finding;
}

function judgeValues(condition: Condition, scope: Scope): Finding {
  const { path, name, negated, reference } = condition;
  const lacks = (place: Path): Finding => ({ state: "unknown", lacking: writePath(place) });
  if (isUnreadable(scope, path)) return lacks(path);
  const found = lookUp(scope, path);
  if (name === "exists") {
    const [first] = found ?? [];
    if (selects(condition, scope)) return { state: "met" };
    return first ? violation(condition, [first], "should be absent") : missing(path);
  }
  if (!found) {
    // The call chose its arguments. A field missing from anything else is missing evidence.
    if (path[0] !== "arguments") return lacks(path);
    if (path.some(isWildcard)) return { state: "inapplicable" };
    return negated ? { state: "met" } : missing(path);
  }
  if (found.length === 0) return { state: "inapplicable" };
  const check = checkIn(condition, scope);
  if (!check) return lacks(reference ?? path);
  const answers = found.map(({ value }) => passes(check, value));
  const failing = found.filter((_, at) => answers[at] === negated);
  if (failing.length === 0) return answers.includes(undefined) ? lacks(path) : { state: "met" };
  const { operand } = condition;
  const source =
    reference && isReference(operand)
      ? ` (${describeReference({ ...operand, value_of: writePath(reference), as: undefined })})`
      : "";
  const demand = `should ${negated ? "not " : ""}be ${describeCheck(check)}${source}`;
  return violation(condition, failing, demand, negated ? undefined : check);
}

function missing(path: Path): Finding {
  const clause = `${shortPath(path)} is missing`;
  return { state: "broken", clause, identity: clause, differences: [], assumes: ["blanks"] };
}

function violation(
  condition: Condition,
  failing: Found[],
  demand: string,
  check?: AnyCheck,
): Finding {
  const { path, value } = failing[0] ?? { path: [], value: null };
  const isProse = ["agrees", "mentions", "named_in"].includes(condition.name);
  // Prose is worded anew in each run, and a response may hold times and fresh ids.
  const isStable = !isProse && (path[0] === "arguments" || path[0] === "state");
  const values = isStable
    ? [...new Set(failing.map((each) => equalityKey(each.value)))].sort()
    : [];
  return {
    state: "broken",
    clause:
      condition.name === "agrees" && check
        ? `${shortPath(path)} does not read as agreement: ${describeValue(value)}`
        : `${shortPath(path)} is ${describeValue(value)} and ${demand}`,
    identity: `${writePath(condition.path)} ${condition.name} ${values.join()}`,
    differences: check && !isProse ? failing.slice(0, SHOWN).flatMap(differencesFrom(check)) : [],
    assumes: assumedBy(condition, failing),
  };
}

/** A forbidden value or a wrong number is wrong however much else the record lacks. */
function assumedBy({ path, name, negated, reference }: Condition, failing: Found[]): Assumption[] {
  if ([path[0], reference?.[0]].some((root) => /^(?:user_message|claims)/.test(String(root))))
    return ["absence"];
  const part = path[path[0] === "earlier" || path[0] === "later" ? 1 : 0];
  if (name === "exists" || (!reference && (negated || part === "status" || part === "tool")))
    return [];
  if (failing.every(({ value }) => isBlank(value))) return ["blanks"];
  const isUncut = ({ value }: Found) => typeof value !== "string" && typeof value !== "object";
  const isSure = failing.some(isUncut) && (!reference || name === "min" || name === "max");
  return isSure ? [] : ["wholeValues"];
}

function isBlank(value: Json): boolean {
  return value === null || value === "" || (isJsonObject(value) && Object.keys(value).length === 0);
}

const SHOWN = 20;

const differencesFrom = (check: AnyCheck) => (found: Found) =>
  runCheck(check, found.value).differences.map((difference) => ({
    ...difference,
    path: [...found.path, ...difference.path],
  }));

/** A path as a sentence names it. */
export function shortPath(path: Path): string {
  if (path[0] === "user_message") return "the user's last message";
  const isArgument = path[0] === "arguments" && path.length > 1;
  return writePath(isArgument ? path.slice(1) : path).replace(/^\*\*\./, "");
}
