// What an experiment is, apart from how it is run. The report's script holds this, so no library.
import type { Effect, Verdict } from "../../attribution/attribution.ts";
import type { ContrastiveMethod } from "../../attribution/contrastive.ts";
import type { Draw, Play, Player } from "../../attribution/game.ts";
import type { WalkIntervals } from "../../attribution/walk-shapley.ts";
import type { ModelSettings } from "../../llm/settings.ts";
import type { OptionValues } from "../../simulator/lab-world.ts";
import type { WorldPrompt } from "../../simulator/prompts.ts";
import type { Reach } from "../../simulator/rollout.ts";

/** It holds no key, so it may stand in a link, in storage and in a report. */
export interface ModelChoice extends Pick<ModelSettings, "provider" | "baseUrl" | "model"> {
  prompt: WorldPrompt;
}

/** All that decides an episode. Without a model, the world's script is the policy. */
export interface EpisodeChoice {
  world: string;
  options: OptionValues;
  seed: number;
  model?: ModelChoice;
}

export type Method = "reuse" | "leave_one_out" | "prefix" | "contrastive" | "positional";

export interface Design {
  over: "steps" | "context";
  method: Method;
  target: string;
  reach: Reach;
  /** What it counts depends on the method: see `METHODS`. */
  size: number;
  /** For sample reuse. Without it, it runs until every player has a verdict. */
  halfWidth?: number;
  /** One of the method's `intervals`. Absent for the first of them. */
  interval?: IntervalMethod;
  /** For positional Shapley's endpoint check. Absent for the first of `ENDPOINT_INTERVALS`. */
  endpoint?: WalkIntervals["endpointMethod"];
  /** For prefix replay: how many decisions are held. The last one never is. */
  hold?: number;
  /** By context item, the words that stand in when it is left out. Any other item is emptied. */
  replacements?: Readonly<Record<string, string>>;
}

export type IntervalMethod = "joint" | "each" | ContrastiveMethod | WalkIntervals["method"];

const MAY_MISS = "can be far too narrow when rollouts are few or nearly all alike";

export const INTERVALS: Record<IntervalMethod, { title: string; caption: string }> = {
  joint: { title: "Betting, all together", caption: "" },
  each: {
    title: "Betting, each by itself",
    caption: "A cause is still judged with that allowance.",
  },
  clopper_pearson: { title: "Clopper–Pearson", caption: "Clopper–Pearson intervals." },
  wilson: { title: "Wilson", caption: "Wilson intervals, which are approximate." },
  percentile_bootstrap: {
    title: "Percentile bootstrap",
    caption: `Bootstrap intervals, which ${MAY_MISS}.`,
  },
  hoeffding: { title: "Hoeffding", caption: "Hoeffding intervals, which are wide." },
  normal: { title: "Normal approximation", caption: `Normal intervals, which ${MAY_MISS}.` },
};

export const ENDPOINT_INTERVALS = [
  { id: "clopper_pearson_difference", title: INTERVALS.clopper_pearson.title },
  { id: "normal", title: INTERVALS.normal.title },
] as const;

export function intervalOf({ method, interval }: Design): IntervalMethod {
  return interval ?? METHODS[method].intervals[0];
}

/** The position of the first decision that a prefix replay asks for again. */
export function firstRedone({ hold = 0 }: Design, decisions: number): number {
  return Math.min(hold, decisions - 1);
}

export interface Experiment {
  episode: EpisodeChoice;
  design: Design;
}

interface MethodFacts {
  title: string;
  over: readonly Design["over"][];
  /** What the plotted number is called. */
  quantity: string;
  explanation: string;
  intervals: readonly [IntervalMethod, ...IntervalMethod[]];
  size: { title: string; usual: number; least: number; most: number };
}

const RATE_INTERVALS = ["clopper_pearson", "wilson", "percentile_bootstrap"] as const;

export const METHODS: Record<Method, MethodFacts> = {
  reuse: {
    title: "Shapley by sample reuse",
    over: ["steps", "context"],
    quantity: "Shapley value",
    explanation:
      "Every rollout informs every estimate, and the intervals hold whenever you stop. A small game without chance is worked out exactly.",
    intervals: ["joint", "each"],
    size: { title: "Call limit", usual: 20_000, least: 20, most: 200_000 },
  },
  leave_one_out: {
    title: "Leave one out",
    over: ["context"],
    quantity: "With − without",
    explanation:
      "Each item is left out alone, under the same seeds as the intact context. It misses items that can stand in for each other.",
    intervals: ["wilson"],
    size: { title: "Seeds", usual: 20, least: 2, most: 2000 },
  },
  prefix: {
    title: "Prefix replay",
    over: ["steps"],
    quantity: "Kept − redone",
    explanation:
      "The earlier decisions are repeated at no cost, and the rest are asked again under new seeds.",
    intervals: RATE_INTERVALS,
    size: { title: "Replays", usual: 16, least: 2, most: 2000 },
  },
  contrastive: {
    title: "Contrastive replay",
    over: ["steps"],
    quantity: "Kept − redone",
    explanation:
      "The episode is replayed from each decision on, and set against its recorded outcome.",
    intervals: RATE_INTERVALS,
    size: { title: "Replays a step", usual: 16, least: 2, most: 2000 },
  },
  positional: {
    title: "Positional Shapley",
    over: ["steps"],
    quantity: "Shapley value",
    explanation: "Steps are held one by one, in a random order and in its reverse.",
    intervals: ["hoeffding", "normal"],
    size: { title: "Pairs of walks", usual: 16, least: 2, most: 2000 },
  },
};

export type Point = Pick<Effect, "value" | "interval">;

/** Above 0, the player as recorded makes the bad outcome likelier, whatever the method. */
export interface EstimateRow extends Player {
  /** Absent until its rollouts are in, and after a refusal. */
  point?: Point;
  verdict: Verdict;
  refusal?: string;
  increment?: Point;
  /** How many rollouts it rests on. */
  rollouts: number;
}

export interface ExperimentData {
  sentence: string;
  rows: EstimateRow[];
  /** A check on the estimates, as a sentence. */
  check?: string;
  rollouts: number;
  calls: number;
  done: boolean;
}

/** The id of the result that states a player's estimate. */
export function estimateId(player: string): string {
  return `estimate:${player}`;
}

export type PlayedDraw = Draw & Play;

/** Whether a rollout with these players held bears on one player's estimate. */
export function bearsOn(method: Method, held: readonly boolean[], player: number): boolean {
  if (method === "contrastive" || method === "prefix") return held.indexOf(false) === player;
  return method !== "leave_one_out" || held.every((isHeld, other) => isHeld || other === player);
}

export interface ReportedExperiment extends Experiment {
  /** What holds unless the outcome is bad. */
  target: string;
  /** The set-up in words, as names and values. */
  facts: [string, string][];
  findings: ExperimentData;
}
