import { chatRequestOf, PLACEHOLDER } from "../../../core/analyses/why/chat-request.ts";
import type { DecisionMessage, ModelTurn } from "../../../core/analyses/why/decision.ts";
import { openingOf } from "../../../core/analyses/why/prompt-sections.ts";
import { describeTarget } from "../../../core/analyses/why/target.ts";
import {
  countInWords,
  isAllUnknown,
  resendsInWords,
} from "../../../core/analyses/why/unknown-replies.ts";
import type {
  Cause,
  CauseArm,
  WhyFindings,
  WhyPlan,
  WhyRound,
} from "../../../core/analyses/why/why.ts";
import { standingEffects } from "../../../core/analyses/why/why-effects.ts";
import {
  causeEffectInWords,
  causeLabel,
  effectInWords,
  SEARCH_SCOPE,
  substitutesNote,
} from "../../../core/analyses/why/why-summary.ts";
import type { Json, JsonObject } from "../../../core/base/json.ts";
import { parsePlainJson, stringifyJson } from "../../../core/base/json-text.ts";
import { alignedLines, percent, plural, signed } from "../../../core/base/text.ts";
import { requestBody } from "../../../core/llm/json-body.ts";
import { temperatureInWords } from "../../../core/llm/settings.ts";

export function turnLines(turns: readonly ModelTurn[]): string[] {
  if (turns.length === 0) return ["This run has no model turn."];
  const rows = turns.flatMap(({ step, callSteps, action }) => {
    const row = (at: number, text: string) => `${String(at + 1).padStart(5)}  ${text}`;
    if (action.calls.length === 0) return row(step, `says “${openingOf(action.text)}”`);
    return action.calls.map((call, at) =>
      row(callSteps[at] ?? step, `calls ${call.tool} ${openingOf(stringifyJson(call.arguments))}`),
    );
  });
  return [
    `The run has ${plural(turns.length, "model turn")}. Choose one with --step.`,
    "",
    ...rows,
  ];
}

export function sendingSentence(plan: WhyPlan): string {
  const { model, address, maxCalls, characters } = plan;
  return `At most ${plural(maxCalls, "call")}, each of about ${plural(characters, "character")} or fewer, to ${model.model} at ${address}, at ${temperatureInWords({ ...plan.request.sampling, ...model })}.`;
}

function messageLines({ role, items, calls = [] }: DecisionMessage): string[] {
  return [
    ...items.flatMap(({ id, text }) => [
      `${role} (${id})`,
      ...text
        .trim()
        .split(/\r?\n/)
        .map((line) => `    ${line}`),
    ]),
    ...calls.map((call) => `${role} calls ${call.tool} ${stringifyJson(call.arguments)}`),
  ];
}

export function dryRunLines(plan: WhyPlan): string[] {
  const { request, target, sections, resends, labels } = plan;
  const inSections = sections.some(({ items }) => items.length > 1);
  return [
    ...request.messages.flatMap(messageLines),
    ...request.tools.map(
      (tool) => `offered (${request.toolsOrigin}) ${stringifyJson({ ...tool })}`,
    ),
    "",
    `Nothing was sent. The question is why the model ${describeTarget(target)} at step ${request.step + 1}.`,
    `The request above would go ${plan.method === "search" ? "up to " : ""}${plural(resends, "time")} intact, and then with some of its ${plural(sections.length, inSections ? "section" : "part")} removed.`,
    ...(inSections ? ["Then the sections that matter would be taken apart."] : []),
    `A removed message or result reads ${PLACEHOLDER}. No tool is run.`,
    `${sendingSentence(plan)} It usually takes about ${plural(plan.typicalCalls, "call")}.`,
    ...labels,
  ];
}

function roundLines({ attribution }: WhyRound, index: number, all: readonly WhyRound[]): string[] {
  if (attribution.players.length === 0) return [];
  const figure = (value: number) => signed(value).padStart(5);
  const heading = `Round ${index + 1}, ${index === 0 ? "by sections" : "inside those that matter"}: ${plural(attribution.rollouts, "call")}`;
  return [
    "",
    ...(all.length > 1 ? [heading] : []),
    ...alignedLines([
      ["Effect", "95% interval", "Verdict".padEnd(10), "Context"],
      ...attribution.players.map(({ id, title = id, value, interval, verdict }) => [
        ` ${figure(value)}`,
        interval.map(figure).join(" to "),
        verdict,
        title,
      ]),
    ]),
  ];
}

const LONGEST_REPLY = 200;

function armLines(side: string, arm: CauseArm): string[] {
  const usual = arm.replies.slice(0, 2).map(({ action, count, example }) => {
    const call = example?.calls[0];
    const text = call ? `${call.tool} ${stringifyJson(call.arguments)}` : (example?.text ?? "");
    const shown = text.replace(/\s+/g, " ").slice(0, LONGEST_REPLY);
    return `    ${String(count).padStart(3)} × ${shown || action}`;
  });
  return [`  ${side}: ${countInWords(arm.hits, arm)}`, ...usual];
}

function causeLines(cause: Cause): string[] {
  const { title, sentences = [], reason, shapley } = cause;
  return [
    "",
    `${causeLabel(cause)}: ${title}`,
    ...sentences.map((sentence) => `  “${sentence}”`),
    ...[reason, substitutesNote(cause)].flatMap((note) => (note ? `  ${note}` : [])),
    ...armLines("With it", cause.with),
    ...armLines("Without it", cause.without),
    `  Effect ${causeEffectInWords(cause)}`,
    ...(shapley ? [`  Shapley value among the causes ${effectInWords(shapley)}`] : []),
  ];
}

export function findingsLines(findings: WhyFindings): string[] {
  const { plan, intact, rounds, calls, sentence, causes } = findings;
  const rate = intact.interval.map(percent).join(" to ");
  return [
    sentence,
    ...(causes ? causes.flatMap(causeLines) : rounds.flatMap(roundLines)),
    "",
    ...(causes && rounds.length > 0 ? [SEARCH_SCOPE] : []),
    isAllUnknown(intact)
      ? "With the request intact, no reply could be used."
      : `With the request intact, the action recurred in ${resendsInWords(intact)} (95% interval ${rate}).`,
    `It took ${calls.toLocaleString("en-US")} of at most ${plural(plan.maxCalls, "call")} to ${plan.model.model} at ${plan.address}.`,
    ...plan.labels,
    "This is about the next action at this turn, and says nothing of how the run would have ended.",
  ];
}

export function turnsJson(turns: readonly ModelTurn[]): Json {
  return { turns: turns.map(({ step, action }) => ({ step: step + 1, ...action })) };
}

function planJson({ request, target, model, ...plan }: WhyPlan): JsonObject {
  return {
    run: request.runId,
    step: request.step + 1,
    target: describeTarget(target),
    model: model.model,
    address: plan.address,
    standIn: plan.standIn,
    tools: request.toolsOrigin,
    labels: plan.labels,
    method: plan.method,
    maxCalls: plan.maxCalls,
  };
}

export function dryRunJson(plan: WhyPlan): Json {
  return {
    ...planJson(plan),
    players: plan.sections.map((section) => ({ ...section })),
    request: parsePlainJson(requestBody(chatRequestOf(plan.request))),
  };
}

/** A part that the search did not name has the interval that claims nothing. */
function searchedPlayers({ plan, causes = [], rounds }: WhyFindings): Json {
  const unnamed = { value: 0, interval: [-1, 1], verdict: "not_found" };
  const players = (rounds.length > 0 ? plan.sections : []).map((section) => ({
    ...section,
    round: 1,
    ...(causes.find(({ id }) => id === section.id) ?? unnamed),
  }));
  return parsePlainJson(requestBody(players));
}

export function findingsJson(findings: WhyFindings): Json {
  const { plan, status, sentence, calls, intact } = findings;
  return {
    ...planJson(plan),
    status,
    sentence,
    calls,
    intact: { ...intact, interval: [...intact.interval] },
    players: findings.causes
      ? searchedPlayers(findings)
      : standingEffects(findings).map(({ interval, round, ...effect }) => ({
          ...effect,
          interval: [...interval],
          round: round + 1,
        })),
  };
}
