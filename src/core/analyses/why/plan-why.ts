import { plannedCalls } from "../../attribution/plan.ts";
import { InputError } from "../../base/input-error.ts";
import { stringifyJson } from "../../base/json-text.ts";
import { plural } from "../../base/text.ts";
import { bareName } from "../../llm/model-names.ts";
import { chatAddress, type ModelOptions, modelSettings } from "../../llm/settings.ts";
import { checkSendable } from "./chat-request.ts";
import { type ContextItem, type DecisionRequest, itemsOf } from "./decision.ts";
import { openingOf } from "./prompt-sections.ts";
import type { ActionTarget } from "./target.ts";
import { type Section, WHY_DEFAULTS, type WhyOptions, type WhyPlan, type WhyRound } from "./why.ts";

/** More items than this are taken in sections. */
export const MOST_PLAYERS = 16;

function sectionOf(items: readonly ContextItem[]): Section[] {
  const [first, last] = [items[0], items.at(-1)];
  if (!first || !last) return [];
  if (first === last) return [{ id: first.id, title: first.title, items: [first.id] }];
  const title =
    last.kind === "system" && first.kind === "system"
      ? `The prompt from “${openingOf(first.text)}” to “${openingOf(last.text)}”`
      : `The conversation from step ${(first.step ?? 0) + 1} to ${(last.step ?? 0) + 1}`;
  return [{ id: `${first.id}..${last.id}`, title, items: items.map(({ id }) => id) }];
}

function evenly(items: readonly ContextItem[], most: number): Section[] {
  const count = Math.min(most, items.length);
  const border = (part: number) => Math.floor((part * items.length) / count);
  return Array.from({ length: count }, (_, part) =>
    sectionOf(items.slice(border(part), border(part + 1))),
  ).flat();
}

/** At most `most` runs of neighbours. The opening system prompt shares none with what follows it. */
function sectionsOf(items: readonly ContextItem[], most = MOST_PLAYERS): Section[] {
  const opening = items.findIndex(({ kind }) => kind !== "system");
  if (opening <= 0 || items.length <= most) return evenly(items, most);
  const share = Math.max(1, Math.min(most - 1, Math.round((most * opening) / items.length)));
  return [...evenly(items.slice(0, opening), share), ...evenly(items.slice(opening), most - share)];
}

/**
 * The players of the round after this one, or none if no section that matters has parts. Whatever
 * is not yet negligible stays a player: held throughout, it could hide a redundant cause.
 */
export function nextSections(round: WhyRound, items: readonly ContextItem[]): Section[] {
  const open = round.sections.flatMap((section, at) => {
    const verdict = round.attribution.players[at]?.verdict ?? "negligible";
    const splits = verdict !== "undecided" && section.items.length > 1;
    return verdict === "negligible" ? [] : [{ section, splits }];
  });
  const splitting = open.filter(({ splits }) => splits).length;
  if (splitting === 0) return [];
  const parts = Math.max(2, Math.floor((MOST_PLAYERS - open.length + splitting) / splitting));
  return open.flatMap(({ section, splits }) => {
    if (!splits) return [section];
    const own = new Set(section.items);
    const inside = items.filter(({ id }) => own.has(id));
    return sectionsOf(inside, parts);
  });
}

/** The rounds from these players down to single items, if one section matters in each. */
export function roundsNeeded(sections: readonly Section[]): number {
  const largest = Math.max(...sections.map(({ items }) => items.length));
  return 1 + Math.ceil(Math.log2(largest) / Math.log2(MOST_PLAYERS));
}

/** The share of the engine's rough figure that a consistent model takes, as in docs/why.md. */
const IF_CONSISTENT = 0.6;

function typicalRound(players: readonly Section[], halfWidth?: number): number {
  return Math.ceil(plannedCalls({ players }, { halfWidth }).typical * IF_CONSISTENT);
}

/** For one or two causes, with a sentence to narrow to. Each interval then takes about 10 / width. */
function typicalSearch(parts: number, halfWidth?: number): number {
  return Math.round(30 + 4 * Math.log2(parts) + (halfWidth ? 20 / halfWidth : 0));
}

/** Undefined when the model asked has the name of the one that made the run. */
function standInLabel(recorded: string | undefined, asked: string): string | undefined {
  if (recorded !== undefined && bareName(recorded) === bareName(asked)) return undefined;
  const maker = recorded ? `The run was made by ${recorded}` : "The record names no model";
  return `${maker}, so ${asked} is a stand-in, and the answer is about the stand-in.`;
}

function charactersOf(request: DecisionRequest): number {
  const calls = request.messages.flatMap((message) => message.calls ?? []);
  return [
    ...itemsOf(request).map(({ text }) => text),
    ...calls.map((call) => stringifyJson(call.arguments)),
    ...request.tools.map((tool) => stringifyJson({ ...tool })),
  ].reduce((sum, text) => sum + text.length, 0);
}

const CLAIMS_ARE_READ =
  "Each reply's claims are checked against the record as in the audit, which misses some false ones. Read the replies.";

/** Settles what will be sent, where and how often, and sends nothing. Throws `InputError`. */
export function planWhy(
  request: DecisionRequest,
  target: ActionTarget,
  modelOptions: ModelOptions,
  options: WhyOptions = {},
): WhyPlan {
  const { method = WHY_DEFAULTS.method, resends = WHY_DEFAULTS.resends, halfWidth } = options;
  const { maxCalls = WHY_DEFAULTS.maxCalls[method] } = options;
  const { seed = WHY_DEFAULTS.seed } = options;
  if (!Number.isSafeInteger(resends) || resends < 1) {
    const remedy = "Give a whole number above 0.";
    throw new InputError({ problem: `The number of resends is ${resends}.`, remedy });
  }
  if (!Number.isSafeInteger(maxCalls) || maxCalls <= resends) {
    throw new InputError({
      problem: `A budget of ${plural(maxCalls, "call")} leaves none after ${plural(resends, "resend")}.`,
      remedy: `Allow a whole number above ${resends}.`,
    });
  }
  if (halfWidth !== undefined && !(halfWidth > 0 && halfWidth <= 1)) {
    const remedy = "Give a number above 0 and at most 1.";
    throw new InputError({ problem: `The half-width is ${halfWidth}.`, remedy });
  }
  checkSendable(request, target);
  const model = modelSettings(modelOptions);
  const items = itemsOf(request);
  const sections = sectionsOf(items, method === "search" ? items.length : MOST_PLAYERS);
  const typical =
    method === "search"
      ? typicalSearch(items.length, halfWidth)
      : resends + typicalRound(sections, halfWidth) * roundsNeeded(sections);
  const standIn = standInLabel(request.recordedModel, model.model);
  const characters = charactersOf(request);
  const isOfClaim = target.kind === "claim";
  const labels = [standIn, ...request.caveats, isOfClaim ? CLAIMS_ARE_READ : undefined];
  const { record: _, ...withoutRecord } = request;
  return {
    request: isOfClaim ? request : withoutRecord,
    target,
    model,
    standIn: standIn !== undefined,
    sections,
    address: chatAddress(model),
    characters,
    maxCalls,
    typicalCalls: Math.min(maxCalls, typical),
    method,
    ...(halfWidth !== undefined && { halfWidth }),
    resends,
    seed,
    labels: labels.filter((label) => label !== undefined),
  };
}
