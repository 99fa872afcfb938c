// From replies to rates. Every decision is sent equally often, so a group's count is a sum of
// independent draws with unequal chances. That is less spread than a binomial count with their mean
// (Hoeffding 1956), so Clopper-Pearson intervals cover the mean rate of these decisions.

import { describeValue } from "../../base/difference.ts";
import { groupBy } from "../../base/group-by.ts";
import type { Interval } from "../../base/statistics/mean-intervals.ts";
import {
  clopperPearsonInterval,
  rateDifferenceInterval,
} from "../../base/statistics/rate-intervals.ts";
import { listInWords, percent, plural, someInWords } from "../../base/text.ts";
import type { ModelAction } from "../why/decision.ts";
import { sidestepsFault } from "../why/faults.ts";
import { countInWords, failuresInWords, isAllUnknown } from "../why/unknown-replies.ts";
import {
  type ActionCount,
  type Contrast,
  decisionName,
  type FixCase,
  type FixFindings,
  type FixPlan,
  type FixVerdict,
  type ReplyCounts,
} from "./fix.ts";
import type { Arm, Reply } from "./fix-replies.ts";
import { argumentChanges, changedArguments, replyKinds } from "./fix-replies.ts";
import type { Substitute } from "./substitutes.ts";
import { unprovenSubstitutes } from "./substitutes.ts";

const RISK = 0.05;

function tallyOf(replies: readonly Reply[], arm: Arm): ReplyCounts {
  const own = replies.filter((reply) => reply.arm === arm);
  const count = (test: (reply: Reply) => boolean) => own.filter(test).length;
  return { sent: own.length, bad: count(({ isBad }) => isBad), unknown: count((it) => !it.action) };
}

function rateInterval({ sent, bad, unknown }: ReplyCounts): Interval {
  const [low] = clopperPearsonInterval(bad, sent, 1 - RISK);
  return [low, clopperPearsonInterval(bad + unknown, sent, 1 - RISK)[1]];
}

function rateOf({ sent, bad, unknown }: ReplyCounts): number {
  return bad / (sent - unknown);
}

/** For two tallies of one size. */
export function estimateOf(
  before: ReplyCounts,
  after: ReplyCounts,
  risk = RISK,
): Contrast["estimate"] {
  const between = (hits: [after: number, before: number]) =>
    rateDifferenceInterval(clopperPearsonInterval, hits, before.sent, 1 - risk);
  const [low] = between([after.bad, before.bad + before.unknown]);
  const [, high] = between([after.bad + after.unknown, before.bad]);
  return {
    before: rateInterval(before),
    after: rateInterval(after),
    value: [before, after].some(isAllUnknown) ? 0 : rateOf(after) - rateOf(before),
    interval: [low, high],
    shift: high < 0 ? "fell" : low > 0 ? "rose" : "undecided",
  };
}

function actionName(action: ModelAction | undefined): string {
  if (!action) return "gives no readable reply";
  const tools = [...new Set(action.calls.map(({ tool }) => tool))].sort();
  return tools.length > 0 ? `calls ${listInWords(tools)}` : "replies without calling a tool";
}

function actionCounts(replies: readonly Reply[]): ActionCount[] {
  const counts = new Map<string, ActionCount>();
  for (const { of, arm, action, isBad } of replies) {
    const fresh = { group: of.group, action: actionName(action), isBad, before: 0, after: 0 };
    const key = JSON.stringify(fresh);
    const count = counts.get(key) ?? fresh;
    count[arm] += 1;
    counts.set(key, count);
  }
  return [...counts.values()].sort(
    (a, b) =>
      b.group.localeCompare(a.group) ||
      b.before - a.before ||
      b.after - a.after ||
      a.action.localeCompare(b.action),
  );
}

function fromTo({ before, after }: Contrast): string {
  return `from ${countInWords(before.bad, before)} to ${countInWords(after.bad, after)}`;
}

type Figures = Pick<FixFindings, "failing" | "control" | "decisions">;

/** A model that seldom repeats a control's arguments can still be seen to give up its tool. */
function asDropped(reply: Reply): Reply[] {
  const { group, target } = reply.of;
  if (group !== "control" || target.kind !== "call") return [];
  const isBad = reply.action?.calls.every(({ tool }) => tool !== target.tool) ?? false;
  return [{ ...reply, isBad }];
}

function asUnreadable(reply: Reply): Reply {
  return { ...reply, action: { text: "", calls: [] }, isBad: !reply.action };
}

function whatGotWorse(
  { failing, control, decisions }: Figures,
  { unreadable, dropped }: Record<"unreadable" | "dropped", Contrast | undefined>,
): string[] {
  const rose = (contrast?: Contrast) => contrast?.estimate?.shift === "rose";
  const worse: string[] = [];
  if (rose(failing)) worse.push(`The bad action rose ${fromTo(failing)}.`);
  if (control && rose(control)) {
    worse.push(`In passing runs, departures from the recorded action rose ${fromTo(control)}.`);
  } else if (dropped && rose(dropped)) {
    worse.push(
      `In passing runs, replies that leave out the recorded tool rose ${fromTo(dropped)}.`,
    );
  }
  if (unreadable && rose(unreadable)) worse.push(`Unreadable replies rose ${fromTo(unreadable)}.`);
  // A group that got worse as a whole needs no line for each of its decisions.
  const singles = decisions.filter(
    (one) => rose(one) && !rose(one.group === "control" ? control : failing),
  );
  return worse.concat(
    singles.map(
      (one) => `At ${decisionName(one)}, replies where it ${one.bad} rose ${fromTo(one)}.`,
    ),
  );
}

function sidesteps({ action, isBad, of: { faults = [], request } }: Reply): boolean {
  return !!action && !isBad && faults.some((fault) => sidestepsFault(action, fault, request));
}

function sidestepsInWords(replies: readonly Reply[]): string {
  const { length } = replies.filter(
    (reply) => reply.arm === "after" && reply.of.group === "failing" && sidesteps(reply),
  );
  if (length === 0) return "";
  return `In ${plural(length, "reply", "replies")} not counted as bad, the call lacks a required argument or gives the bad value in another.`;
}

function substitutesIn({ action, isBad, of }: Reply): Substitute[] {
  return action && !isBad && of.group === "failing" ? unprovenSubstitutes(action, of) : [];
}

function substitutesInWords(replies: readonly Reply[]): string {
  const given = replies
    .filter(({ arm }) => arm === "after")
    .map(substitutesIn)
    .filter(({ length }) => length > 0);
  if (given.length === 0) return "";
  const alike = groupBy(given.flat(), ({ name, value }) => `${name} ${describeValue(value, 60)}`);
  const commonest = [...alike].sort(([, a], [, b]) => b.length - a.length).map(([words]) => words);
  return `In ${plural(given.length, "reply", "replies")} it gives ${someInWords(commonest)} instead, which the record does not show to be right.`;
}

/**
 * A call that only sidesteps a named fault, or gives another doubtful value, has not mended it.
 * Where nothing names the fault, the same call with any other arguments may still hold it.
 */
function asDoubtful(reply: Reply): Reply {
  const { faults, target } = reply.of;
  if (sidesteps(reply) || substitutesIn(reply).length > 0) return { ...reply, isBad: true };
  if (faults || target.kind !== "call") return reply;
  return { ...reply, isBad: reply.action?.calls.some(({ tool }) => tool === target.tool) ?? false };
}

function verdictOf({ estimate }: Contrast, doubtful: Contrast, worse: string[]): FixVerdict {
  if (estimate?.shift === "fell" && doubtful.estimate?.shift !== "fell") return "unclear";
  if (estimate?.shift === "fell") return worse.length > 0 ? "helps_and_harms" : "helps";
  return worse.length > 0 ? "harms" : "not_shown";
}

function controlSentence(control: Contrast | undefined): string {
  if (!control?.estimate) return "No passing run was checked for harm.";
  const { sent, bad, unknown } = control.before;
  const kept = sent - bad - unknown;
  if (kept < sent / 2) {
    return `The passing runs say little about harm: even unchanged, the model repeated their action in only ${kept} of ${sent} replies.`;
  }
  const points = Math.ceil(control.estimate.interval[1] * 100);
  const doubt =
    points > 0
      ? `, though departures may have risen by up to ${plural(points, "percentage point")}`
      : "";
  return `No harm was shown in the passing runs${doubt}.`;
}

/** What most replies do after the change and few did before. To give up is often what "helps". */
function newAction(actions: readonly ActionCount[], sent: number): string {
  const alike = groupBy(
    actions.filter(({ group }) => group === "failing"),
    ({ action }) => action,
  );
  const rise = (same: ActionCount[]) =>
    same.reduce((sum, { before, after }) => sum + after - before, 0);
  return [...alike].find(([, same]) => rise(same) * 2 > sent)?.[0] ?? "";
}

function sentenceOf(
  verdict: FixVerdict,
  { failing, control, decisions }: Figures,
  worse: string[],
  actions: readonly ActionCount[],
  isFaultNamed: boolean,
): string {
  const changes = decisions.flatMap((one) => (one.group === "failing" && one.arguments) || []);
  const changed =
    changedArguments(changes, failing.after.sent) || newAction(actions, failing.after.sent);
  const instead = changed && ` The model now ${changed}.`;
  const { before, estimate } = failing;
  const went = `went ${fromTo(failing)}${failing.after.unknown > 0 ? "" : " replies"}`;
  switch (verdict) {
    case "not_reproduced":
      if (isAllUnknown(before))
        return "No unchanged request got a usable reply, so the change was not sent.";
      return `The bad action did not recur in ${plural(before.sent, "unchanged request")}${before.unknown > 0 ? ` (${before.unknown} with no readable reply)` : ""}, so there is nothing here to fix. The change was not sent.`;
    case "helps":
      return `The change helps: the bad action ${went}.${instead} ${controlSentence(control)}`;
    case "helps_and_harms":
      return `The change helps, at a price: the bad action ${went}.${instead} ${worse[0]}`;
    case "unclear":
      if (isFaultNamed) {
        return `The mistake is not shown to be fixed, although the bad action ${went}.${instead}`;
      }
      return `The model still calls the same tool, with other arguments: the recorded call ${went}.${instead} No finding says which argument was wrong, so name it to judge the change by it.`;
    case "harms":
      return estimate?.shift === "rose"
        ? `The change makes it worse: the bad action ${went}.`
        : `The change does harm, and is not shown to help: the bad action ${went}. ${worse[0]}`;
    case "not_shown": {
      const least = estimate?.after[0] ?? 0;
      const stays =
        least >= 0.01
          ? ` Its rate is still at least ${percent(Math.floor(least * 100) / 100)}.`
          : " More samples may settle it.";
      return `The change is not shown to help: the bad action ${went}.${stays}${instead}`;
    }
  }
}

/** Nothing is left to fix once every failing decision was resent unchanged and none went wrong. */
export function neverRecurred({ cases, samples }: FixPlan, replies: readonly Reply[]): boolean {
  const own = replies.filter(({ of, arm }) => of.group === "failing" && arm === "before");
  const due = cases.filter(({ group }) => group === "failing").length * samples;
  return own.length === due && !own.some(({ isBad }) => isBad);
}

export function fixFindings(plan: FixPlan, replies: readonly Reply[]): FixFindings {
  const { subject, change, samples, seed, labels, leftOut, cases, mostCalls } = plan;
  const isComplete = replies.length === mostCalls;
  const contrast = (some: readonly Reply[], risk?: number): Contrast => {
    const [before, after] = [tallyOf(some, "before"), tallyOf(some, "after")];
    return { before, after, estimate: isComplete ? estimateOf(before, after, risk) : undefined };
  };
  const ofGroup = (group: FixCase["group"]) =>
    contrast(replies.filter(({ of }) => of.group === group));
  // Looking for harm in many places must not find it by chance, so they share one risk.
  const sharedRisk = RISK / (cases.length + 2);
  const figures: Figures = {
    failing: ofGroup("failing"),
    control: cases.some(({ group }) => group === "control") ? ofGroup("control") : undefined,
    decisions: cases.map((one) => {
      const { run, group, at, bad, request } = one;
      const isAlone = cases.filter((other) => other.group === group).length === 1;
      const own = replies.filter(({ of }) => of === one);
      const { runId, step } = request;
      return {
        ...{ run, group, at, bad, runId, step, ...contrast(own, isAlone ? RISK : sharedRisk) },
        replies: replyKinds(own),
        arguments: argumentChanges(one, own),
      };
    }),
  };
  const due = replies.flatMap(asDropped);
  const worse = whatGotWorse(figures, {
    unreadable: contrast(replies.map(asUnreadable), sharedRisk),
    dropped: due.length > 0 ? contrast(due, sharedRisk) : undefined,
  });
  const actions = actionCounts(replies);
  const isFaultNamed = cases.every(({ group, faults }) => group === "control" || faults);
  const doubtful = () =>
    contrast(replies.filter(({ of }) => of.group === "failing").map(asDoubtful));
  const settled = isComplete ? verdictOf(figures.failing, doubtful(), worse) : undefined;
  const verdict = neverRecurred(plan, replies) ? "not_reproduced" : settled;
  return {
    ...{ subject, change, samples, seed, labels, leftOut, verdict, worse, ...figures },
    model: plan.before.model,
    standIn: plan.standIn,
    ...(plan.before.temperature !== undefined && { temperature: plan.before.temperature }),
    sentence: verdict
      ? [
          sentenceOf(verdict, figures, worse, actions, isFaultNamed),
          sidestepsInWords(replies),
          substitutesInWords(replies),
          failuresInWords(replies),
        ]
          .filter(Boolean)
          .join(" ")
      : `${replies.length} of ${plural(mostCalls, "reply", "replies")} so far. The answer waits for all of them.`,
    actions,
    calls: replies.length,
  };
}
