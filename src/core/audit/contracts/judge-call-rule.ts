import { describeValue } from "../../base/difference.ts";
import { equalityKey } from "../../base/equality.ts";
import { groupBy } from "../../base/group-by.ts";
import type { Json } from "../../base/json.ts";
import { listInWords, plural, someInWords } from "../../base/text.ts";
import { weakestBasis } from "../../model/basis.ts";
import type { Citation } from "../../model/result.ts";
import { type CallIndex, callsUnder, type Selected } from "./call-index.ts";
import { type Case, cutOffDoubt, identityOf, inDoubt, opening } from "./case.ts";
import { typedKey } from "./compare-value.ts";
import { type Condition, conditionsOf, judgeCondition, shortPath, valueAt } from "./conditions.ts";
import type { RelatedCall, Rule } from "./contract.ts";
import { describeCount, describeSelector } from "./describe.ts";
import { type Assumption, doubtOfAll, gapDoubt } from "./gaps.ts";
import { parsePath } from "./paths.ts";
import { type Binding, relatedFinder, type Side } from "./related-calls.ts";
import { lookUp, type Scope } from "./scope.ts";

function judgeCount({ run }: CallIndex, { calls = {}, count }: Rule, selected: Selected[]): Case[] {
  if (!count) return [];
  const { min = 0, max = Infinity } = count;
  const per = count.per === undefined ? undefined : parsePath(count.per);
  const valueFor = ({ scope }: Selected): Json | undefined => per && valueAt(scope, per);
  const counted = per ? selected.filter((each) => valueFor(each) !== undefined) : selected;
  if (counted.length === 0 && (per || (min === 0 && max > 0))) return [];
  const groups = per
    ? [...groupBy(counted, (each) => typedKey(valueFor(each))).values()]
    : [counted];
  return groups.flatMap((group): Case[] => {
    const value = group[0] && valueFor(group[0]);
    const ofValue =
      per && value !== undefined ? ` with ${shortPath(per)} ${describeValue(value, 48)}` : "";
    const sure = group.filter(({ doubt }) => !doubt);
    const doubt = group.find((each) => each.doubt)?.doubt;
    if (max === 0 && group.length > 0) return group.map((each) => forbidden(each));
    const done = group.filter(({ failed, call }) => !failed || call.status === "unsettled");
    const cited = group.length > max ? group : done;
    const kind = describeSelector(calls, !cited.some(({ failed }) => failed), cited.length !== 1);
    const made = `The run has ${cited.length === 0 ? "no" : cited.length} ${kind}${ofValue}`;
    const met: Case = {
      state: "met",
      basis: weakestBasis("reported", ...new Set(group.map(({ basis }) => basis))),
      cites: group.length > 0 ? group.flatMap(({ call }) => call.cites) : [{ at: run.at }],
    };
    const broken = (identity: string): Case => ({
      ...met,
      state: "broken",
      sentence: `${made}, and should have ${describeCount({ min, max: count.max })}.`,
      identity: `${identity} ${equalityKey(value)}`,
      tool: group[0]?.call.tool,
    });
    // Values that were cut or redacted may only look alike.
    const alike = per && gapDoubt(run, ["wholeValues"]);
    if (group.length > max)
      return [inDoubt(broken(`${group.length} calls`), sure.length > max ? alike : doubt)];
    if (sure.filter(({ failed }) => !failed).length >= min) return [met];
    if (per && done.length === 0) return [];
    const open = done.length >= min && (done.find((each) => each.doubt)?.doubt ?? TIMED_OUT);
    const unseen = run.cutOff ? cutOffDoubt(run) : gapDoubt(run, ["absence"]);
    return [inDoubt(broken("too few"), open || unseen)];
  });
}

const TIMED_OUT = {
  reason: "A call timed out, so it may not have finished.",
  captureNext: "Record how each call ended.",
};

function forbidden({ call, basis, doubt, failed }: Selected): Case {
  const ran = failed && !doubt ? " The command did not succeed, but it ran." : "";
  const sentence = `${opening(call)}, which is forbidden.${ran}`;
  const identity = identityOf(call, "forbidden");
  return inDoubt(
    { state: "broken", basis, cites: call.cites, sentence, identity, tool: call.tool },
    doubt,
  );
}

export function judgeCallRule(index: CallIndex, rule: Rule): Case[] {
  const selected = callsUnder(index, rule);
  const counted = judgeCount(index, rule, selected);
  if (selected.length === 0 || !(rule.require || rule.earlier || rule.later)) return counted;
  const sides = (["earlier", "later"] as const).flatMap((side) => {
    const related = rule[side];
    return related ? [{ side, related, find: relatedFinder(index, side, related, rule) }] : [];
  });
  const conditions = conditionsOf(rule.require);
  const { cutOff } = index.run;
  const judged = selected.map((each) => {
    const { hangsOnLater, ...result } = judgeCall(index, each, sides, conditions);
    // What is missing from a record that stops early may be a later call, or another last one.
    const isOpen = cutOff && (rule.calls?.only === "last" || hangsOnLater);
    return inDoubt(result, isOpen ? cutOffDoubt(index.run) : each.doubt);
  });
  return counted.concat(judged);
}

interface Relation {
  side: Side;
  related: RelatedCall;
  find: ReturnType<typeof relatedFinder>;
}

/** One reason why a call breaks a rule, or why that is open. */
interface Flaw extends Pick<Case, "identity" | "differences" | "captureNext"> {
  state: "broken" | "unknown";
  clause: string;
  hangsOnLater?: boolean;
  assumes?: Assumption[];
}

function judgeCall(
  { run }: CallIndex,
  { scope, call, basis }: Selected,
  relations: Relation[],
  conditions: Condition[],
): Case & { hangsOnLater?: boolean } {
  const flaws: Flaw[] = [];
  const premises = new Set<Selected>();
  let applied = false;
  const weigh = (condition: Condition, within: Scope, unsettled?: Selected) => {
    const result = judgeCondition(condition, within);
    applied ||= result.state !== "inapplicable";
    const hangsOnLater = sideOf(condition) === "later";
    if (result.state === "unknown") flaws.push(lacking(result.lacking));
    if (result.state !== "broken") return;
    const assumes = result.assumes.concat(sideOf(condition) ? ["order"] : []);
    flaws.push(unlessOpen({ ...result, hangsOnLater, assumes }, unsettled));
  };
  for (const condition of conditions) if (!sideOf(condition)) weigh(condition, scope);
  for (const relation of relations) {
    const { side, related } = relation;
    const own = conditions.filter((condition) => sideOf(condition) === side);
    const bindings = relation.find(scope);
    if (!bindings) flaws.push(lacking(listInWords(Object.keys(related.same ?? {}))));
    const weighed = new Set<Selected>();
    for (const binding of bindings ?? []) {
      const { found, unsettled, parallel } = binding;
      const cited = found ?? unsettled ?? parallel;

      if (cited) premises.add(cited);
      if (!found) flaws.push(unlessOpen(absent(relation, binding, scope, own), unsettled));
      else if (own.length === 0) applied = true;
      else if (!weighed.has(found)) {
        weighed.add(found);
        for (const each of own) weigh(each, { ...scope, [side]: found.call }, unsettled);
      }
    }
  }

  const broken = flaws.filter(({ state }) => state === "broken");
  const cited = broken.length > 0 ? broken : flaws;
  const [first] = cited;
  const more =
    cited.length > 1 ? ` ${plural(cited.length - 1, "more check")} went the same way.` : "";
  const message = conditions.some(({ path }) => path[0] === "user_message") && scope.userMessage;
  const said = message && run.steps[message.step];
  const cites: Citation[] = message && said ? [{ at: said.at, step: message.step }] : [];
  const readsGuess = conditions.some(({ path }) => {
    const of = path[0] === "status" ? [call] : [...premises].map((each) => each.call);
    const readsStatus = path[0] === "status" || (sideOf({ path }) && path[1] === "status");
    return readsStatus && of.some(({ response }) => response?.statusGuessed);
  });
  const bases = new Set([...premises].map((each) => each.basis));
  const judged: Case = {
    state: first?.state ?? (applied ? "met" : "inapplicable"),
    basis: weakestBasis(readsGuess ? "conjectured" : basis, ...bases),
    cites: call.cites.concat(
      [...premises].flatMap((each) => each.call.cites),
      cites,
    ),
    sentence:
      first &&
      `${opening(call)}, but ${first.clause}${first.clause.endsWith('."') ? "" : "."}${more}`,
    captureNext: cited.flatMap(({ captureNext = [] }) => captureNext),
    tool: call.tool,
    identity:
      first &&
      identityOf(
        call,
        broken
          .map(({ identity }) => identity)
          .sort()
          .join(),
      ),
    differences: broken.flatMap(({ differences = [] }) => differences),
  };
  return {
    ...inDoubt(judged, doubtOfAll(run, broken)),
    hangsOnLater: broken.every(({ hangsOnLater }) => hangsOnLater),
  };
}

function sideOf({ path, reference }: Pick<Condition, "path" | "reference">): Side | undefined {
  return [path[0], reference?.[0]].find((root) => root === "earlier" || root === "later");
}

function lacking(path: string): Flaw {
  const clause = `the record holds no usable ${path}`;
  return { state: "unknown", clause, captureNext: [`Record ${path}, or correct the path.`] };
}

function unlessOpen(flaw: Flaw, unsettled: Selected | undefined): Flaw {
  if (!unsettled) return flaw;
  const { tool } = unsettled.call;
  return {
    state: "unknown",
    clause: `the record does not show what came of a ${tool} call that affects it`,
    captureNext: [unsettled.doubt?.captureNext ?? `Record the response to each ${tool} call.`],
  };
}

function absent(relation: Relation, binding: Binding, scope: Scope, conditions: Condition[]): Flaw {
  const { side, related } = relation;
  const sought = binding.values.map((value) => describeValue(value, 48));
  const what =
    describeSelector(related, true) + (sought.length > 0 ? ` for ${listInWords(sought)}` : "");
  const unchecked = conditions
    .flatMap(({ path }) => (path[0] === "arguments" && lookUp(scope, path)) || [])
    .map(({ path, value }) => ({ value, text: `${shortPath(path)} ${describeValue(value, 48)}` }));
  const texts = someInWords([...new Set(unchecked.map(({ text }) => text))]);
  const clause = binding.parallel
    ? `the ${what} ran in parallel with it`
    : `no ${what} came ${side === "earlier" ? "before" : "after"} it`;
  const values = new Set(unchecked.map(({ value }) => equalityKey(value)));
  return {
    state: "broken",
    clause: texts ? `${clause}, so nothing backs ${texts}` : clause,
    identity: `no ${side} ${equalityKey(binding.values)} ${[...values].sort().join()}`,
    hangsOnLater: side === "later",
    assumes: ["absence"],
  };
}
