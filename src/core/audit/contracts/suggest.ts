import { isEqual } from "../../base/equality.ts";
import { groupBy } from "../../base/group-by.ts";
import type { JsonPath } from "../../base/locator.ts";
import { plural } from "../../base/text.ts";
import { citedSteps } from "../../model/result.ts";
import type { StepIndex } from "../../model/run.ts";
import { wordsOf } from "../../model/tool-names.ts";
import type { Attempt } from "../annotate/calls.ts";
import { callKey, isWrite, subjectOf } from "../annotate/calls.ts";
import type { ToolClassification } from "../annotate/tool-roles.ts";
import { describeCall } from "../conduct/statements.ts";
import { type CallIndex, follows, indexCalls } from "./call-index.ts";
import { EMPTY_CONTRACT, isStateRule, type Rule, type Selector, type Test } from "./contract.ts";
import { judgeCallRule } from "./judge-call-rule.ts";
import { everythingIn, type Found, type Path, valuesAt, writePath } from "./paths.ts";
import { isId, mayHaveWritten } from "./state-evidence.ts";
import {
  generalised,
  isExactly,
  nameOf,
  type Suggestion,
  suggesting,
  suggestSources,
  withSuggestion,
} from "./suggest-sources.ts";

export { type Suggestion, withSuggestion };

const MOST_SUGGESTIONS = 6;

/**
 * Rules that someone who points here may mean, the likeliest first. Those that the call breaks come last, and say so.
 * The path leads into a call's
 * arguments or a response's content. Without it, the step as a whole is meant.
 */
export function suggestRules(
  run: CallIndex["run"],
  pointed: { step: StepIndex; path?: JsonPath },
  tools: readonly ToolClassification[],
): Suggestion[] {
  const step = run.steps[pointed.step];
  if (step?.kind === "message")
    return step.actor.role === "user" ? [userAgrees({ role: "write" })] : [];
  const index = indexCalls(run, tools);
  const callStep = step?.kind === "response" ? step.call : pointed.step;
  const call = index.scopes.find((scope) => scope.call.step === callStep)?.call;
  if (!step || !call) return [];
  const root = step.kind === "response" ? step.content : call.arguments;
  const found = pointed.path && valuesAt({ path: [], value: root }, pointed.path)?.[0];
  const suggest = step.kind === "response" ? forResponse : forArgument;
  const all = found ? suggest(index, call, found) : forCall(index, call);
  const broken = all.filter(({ rules }) => rules.some((rule) => isBrokenBy(index, rule, call)));
  return [
    ...all.filter((each) => !broken.includes(each)),
    // Someone may point at a call in order to forbid its like, but must never get that unawares.
    ...broken.map((each) => ({ ...each, sentence: `Forbid what this call did: ${each.sentence}` })),
  ].slice(0, MOST_SUGGESTIONS);
}

function isBrokenBy(index: CallIndex, rule: Rule, call: Attempt): boolean {
  const cases = isStateRule(rule) ? [] : judgeCallRule(index, rule);
  return cases.some((each) => each.state === "broken" && citedSteps(each).includes(call.step));
}

function selectorFor({ tool, by }: Attempt): Selector {
  return by === "user" ? { tool, by } : { tool };
}

function userAgrees(calls: Selector): Suggestion {
  const what = String(calls.tool ?? "write");
  const body = { calls, require: { user_message: { agrees: true as const } } };
  return suggesting(
    ["user agrees to", what],
    body,
    `The user's last message must agree before each ${what}`,
  );
}

function forCall(index: CallIndex, call: Attempt): Suggestion[] {
  const { tool } = call;
  const calls = selectorFor(call);
  const tried = call.status === "rejected" ? { ...calls, include_rejected: true } : calls;
  const [name, value = null] = subjectOf(call)[0] ?? [];
  const ofSubject = name === undefined ? [] : suggestSources(index, call, { path: [name], value });
  const per = name === undefined ? [] : [writePath(["arguments", name])];
  return [
    suggesting([tool, "required"], { calls, count: { min: 1 } }, `${tool} must be called`),
    suggesting(["no", tool], { calls: tried, count: { max: 0 } }, `${tool} must never be called`),
    suggesting([tool, "once"], { calls, count: { max: 1 } }, `${tool} may be called at most once`),
    ...(isWrite(call) && call.by === "agent" ? [userAgrees(calls)] : []),
    ...ofSubject.slice(0, 1),
    ...per.map((path) =>
      suggesting(
        [tool, "once each"],
        { calls, count: { max: 1, per: path } },
        `${tool} may be called at most once for each ${name}`,
      ),
    ),
  ];
}

function valueRules(
  call: Attempt,
  part: "arguments" | "response",
  { path, value }: Found,
): Suggestion[] {
  const root = part === "arguments" ? call.arguments : (call.response?.content ?? null);
  const calls = {
    ...selectorFor(call),
    ...(call.status === "rejected" && { include_rejected: true }),
  };
  const rule = (word: string, at: Path, test: Test) =>
    suggesting([call.tool, nameOf(path), word], {
      calls,
      require: { [writePath([part, ...at])]: test },
    });
  const every = generalised(root, path);
  const isNumber = typeof value === "number" || typeof value === "bigint";
  return [
    rule("equals", path, isExactly(value)),
    ...(isNumber
      ? [rule("at most", every, { max: value }), rule("at least", every, { min: value })]
      : []),
    rule("never", every, { not: isExactly(value) }),
  ];
}

function forArgument(index: CallIndex, call: Attempt, found: Found): Suggestion[] {
  return [...suggestSources(index, call, found), ...valueRules(call, "arguments", found)];
}

function forResponse(index: CallIndex, read: Attempt, found: Found): Suggestion[] {
  const writes = index.scopes
    .map(({ call }) => call)
    .filter(
      (call) => mayHaveWritten(call) && call.tool !== read.tool && follows(index.run, call, read),
    );
  const canReadBack = read.status === "accepted" && (!isWrite(read) || read.classification.unsure);
  const write = writes.at(-1);
  const afterLast = write && {
    calls: { ...selectorFor(write), only: "last" as const },
    later: { ...selectorFor(read), include_rejected: true },
    require: { [writePath(["later", "response", ...found.path])]: isExactly(found.value) },
  };
  return [
    ...(canReadBack ? readbackRules(read, writes, found) : []),
    ...(afterLast ? [suggesting([read.tool, "after", write.tool], afterLast)] : []),
    ...valueRules(read, "response", found),
  ];
}

/** Declares the read a readback, and requires the value after the last write with the same id. */
function readbackRules(read: Attempt, writes: Attempt[], { path, value }: Found): Suggestion[] {
  const [name, id] = subjectOf(read)[0] ?? [];
  if (name === undefined || !isId(id)) return [];
  for (const write of writes.toReversed()) {
    const given = everythingIn({ path: ["arguments"], value: write.arguments });
    const answered = valuesAt({ path: ["response"], value: write.response?.content ?? null }, [
      name,
    ]);
    const named = given.concat(answered ?? []).find((each) => each.value === id);
    if (!named) continue;
    const type = wordsOf(name).slice(0, -1).join(" ") || (wordsOf(read.tool).at(-1) ?? "subject");
    const asked = given.find(
      (each) => each.path.at(-1) === path.at(-1) && isEqual(each.value, value),
    );
    const test = asked ? { equals: { value_of: writePath(asked.path) } } : isExactly(value);
    const { sentence, rules } = suggesting([type, nameOf(path), "after", write.tool], {
      calls: selectorFor(write),
      subject: { type, id: { value_of: writePath(named.path) } },
      require: { [writePath(["state", ...path])]: test },
    });
    const subject = { type, id: { value_of: writePath(["arguments", name]) } };
    const trust = `This declares ${read.tool} an independent readback.`;
    return [{ sentence: `${sentence} ${trust}`, rules, readbacks: [{ tool: read.tool, subject }] }];
  }
  return [];
}

/** Takes a good run as the expectation: the agent must make its accepted writes, and no others. */
export function suggestFromRun(
  run: CallIndex["run"],
  tools: readonly ToolClassification[],
): Suggestion {
  const attempted = indexCalls(run, tools)
    .scopes.map(({ call }) => call)
    .filter((call) => call.by === "agent" && isWrite(call));
  if (attempted.some(({ status }) => status === "unsettled"))
    return { sentence: "No response shows whether one of this run's writes was made.", rules: [] };
  const writes = attempted.filter(({ status }) => status === "accepted");
  const task = run.task?.id;
  const inTask = task ? ` in task ${task}` : "";
  const rule = (name: string, title: string, body: Omit<Rule, "id">) =>
    suggesting(
      [task ? `task ${task}` : "", name],
      { ...(task && { task }), ...body },
      title + inTask,
    ).rules;
  const expected = [...groupBy(writes, ({ tool }) => tool)].flatMap(([tool, ofTool]) => {
    const distinct = [...groupBy(ofTool, callKey).values()];
    return distinct.flatMap(([call, ...repeats]) => {
      if (!call) return [];
      const count = { min: repeats.length + 1, max: repeats.length + 1 };
      const given = { arguments: isExactly(call.arguments) };
      // Where a tool has one expected call, a wrong one is shown as a difference from it.
      const body =
        distinct.length === 1
          ? { calls: { tool }, count, require: given }
          : { calls: { tool, where: given }, count };
      return rule(tool, `Calls ${describeCall(call)}`, body);
    });
  });
  const limit =
    writes.length > 0 ? `Makes at most ${plural(writes.length, "write")}` : "Makes no write";
  const noOthers = rule("no other writes", limit, {
    calls: { role: "write" },
    count: { max: writes.length },
  });
  const who = task ? `Every run of task ${task}` : "Every run";
  const sentence =
    writes.length > 0
      ? `${who} must make the same ${writes.length === 1 ? "write" : plural(writes.length, "write")} as this one, and no others.`
      : `${who} must make no write, like this one.`;
  const { rules } = withSuggestion(EMPTY_CONTRACT, { sentence, rules: [...expected, ...noOthers] });
  return { sentence, rules };
}
