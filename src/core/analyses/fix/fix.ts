// "Would this fix it?" as plain data. The report's script holds this, so no library.

import { describeValue } from "../../base/difference.ts";
import type { Json } from "../../base/json.ts";
import type { Locator } from "../../base/locator.ts";
import type { Interval } from "../../base/statistics/mean-intervals.ts";
import { percent } from "../../base/text.ts";
import type { ModelSettings } from "../../llm/settings.ts";
import type { StepIndex } from "../../model/run.ts";
import type { RunKey } from "../../model/run-key.ts";
import type { DecisionRequest, ModelAction } from "../why/decision.ts";
import type { Fault } from "../why/faults.ts";
import type { ActionTarget } from "../why/target.ts";
import { countInWords, isAllUnknown } from "../why/unknown-replies.ts";

export const FIX_DEFAULTS = { samples: 20, runs: 8, controls: 4, seed: 0 };
export const FIX_LIMITS = { samples: 1000, runs: 200 };

export interface FixCase {
  run: RunKey;
  /** A control comes from a passing run. */
  group: "failing" | "control";
  at: Locator;
  request: DecisionRequest;
  /** The bad action or, in a control without `faults`, the action that should stay. */
  target: ActionTarget;
  /** The step of the call that is meant, where the turn makes several. */
  step?: StepIndex;
  /**
   * What the user or the findings name, of which any is bad. Without them the recorded action is,
   * and nothing says whether the same call with another argument is any better.
   */
  faults?: Fault[];
  /** The calls that the run was expected to make, which say what is right. */
  due?: { tool: string; arguments: Json }[];
  /** What counts as bad here. It completes "The model …". */
  bad: string;
}

export interface LeftOut {
  runId: string;
  reason: string;
}

export interface FixCases {
  /** The decision or the pattern, in a few words. */
  subject: string;
  cases: FixCase[];
  /** How many failing runs there were to choose from. */
  available: number;
  leftOut: LeftOut[];
}

/** A replacement and not a whole prompt, so that it fits runs whose prompts differ elsewhere. */
export interface PromptEdit {
  /** Every occurrence is replaced. When it is empty, `put` goes at the end. */
  find: string;
  put: string;
}

export interface Change {
  edit?: PromptEdit;
  /** New descriptions of tools. */
  descriptions?: { tool: string; text: string }[];
  /** A replacement in the results of earlier calls. */
  resultEdit?: PromptEdit;
  /** Another model on the same server. */
  model?: string;
}

/** Everything that is settled before the first call. */
export interface FixPlan extends FixCases {
  change: Change;
  before: ModelSettings;
  after: ModelSettings;
  /** How often each decision is sent before the change, and again after it. */
  samples: number;
  seed: number;
  mostCalls: number;
  /** The model asked before the change is not known to have made all of these runs. */
  standIn: boolean;
  /** Where the requests go, and the size of the largest. */
  address: string;
  characters: number;
  /** What limits the answer, each as a sentence. */
  labels: string[];
}

export interface ReplyCounts {
  sent: number;
  bad: number;
  /** Replies that could not be read. Every interval allows for them being bad, and being fine. */
  unknown: number;
}

export type Shift = "fell" | "rose" | "undecided";

export interface Contrast {
  before: ReplyCounts;
  after: ReplyCounts;
  /** Only once every reply is in: these intervals do not allow for stopping on a good look. */
  estimate?: { before: Interval; after: Interval; value: number; interval: Interval; shift: Shift };
}

/** Replies that are alike to the letter. */
export interface ReplyKind {
  action: ModelAction;
  isBad: boolean;
  before: number;
  after: number;
}

/** How many replies gave an argument otherwise than the record. A value that was left out is absent. */
export interface ArgumentChange {
  tool: string;
  name: string;
  recorded?: Json;
  before: number;
  after: number;
  /** The commonest of what they gave. */
  values: { value?: Json; before: number; after: number }[];
}

export interface DecisionContrast extends Contrast, Pick<FixCase, "run" | "group" | "at" | "bad"> {
  runId: string;
  step: StepIndex;
  /** Both are absent from what the first release saved. */
  replies?: ReplyKind[];
  arguments?: ArgumentChange[];
}

export interface ActionCount {
  group: FixCase["group"];
  action: string;
  isBad: boolean;
  before: number;
  after: number;
}

/** `unclear`: the same call is made with other arguments, which are not shown to be right. */
export type FixVerdict =
  "helps" | "helps_and_harms" | "unclear" | "harms" | "not_shown" | "not_reproduced";

/** It is saved as an analysis: add fields, never change one. It holds replies, and no context. */
export interface FixFindings
  extends Pick<
    FixPlan,
    "subject" | "change" | "samples" | "seed" | "standIn" | "labels" | "leftOut"
  > {
  /** The model that was asked before the change. */
  model: string;
  /** Absent where it was as recorded. */
  temperature?: number;
  /** Absent while replies are lacking. */
  verdict?: FixVerdict;
  sentence: string;
  failing: Contrast;
  control?: Contrast;
  decisions: DecisionContrast[];
  actions: ActionCount[];
  /** Each thing that is shown to have got worse, as a sentence. */
  worse: string[];
  /** Those answered from a journal too. */
  calls: number;
}

export const GROUPS = ["failing", "control"] as const;
export const GROUP_TITLES = {
  failing: "In the failing runs",
  control: "In passing runs, as a control",
};

const SCOPE =
  "This is about the model's next action at these decisions. No tool was run, so it does not show how the runs would have ended.";

export function limitsOf({ labels, leftOut }: Pick<FixPlan, "labels" | "leftOut">): string[] {
  const omissions = leftOut.map(({ runId, reason }) => `Left out ${runId}. ${reason}`);
  return [...new Set([SCOPE, ...labels, ...omissions])];
}

/** "19 of 20 (75% to 100%)". */
export function rateInWords(tally: ReplyCounts, interval?: Interval): string {
  const range = interval && !isAllUnknown(tally) ? ` (${interval.map(percent).join(" to ")})` : "";
  return countInWords(tally.bad, tally) + range;
}

export function decisionName({ runId, step }: { runId: string; step: StepIndex }): string {
  return `${runId}, step ${step + 1}`;
}

/** The recorded value, and what took its place. */
export function argumentInWords({ recorded, values, after }: ArgumentChange): string {
  const shown = (value?: Json) => (value === undefined ? "left out" : describeValue(value, 80));
  const given = values.filter((each) => each.after > 0 || after === 0);
  const others = after > given.reduce((sum, each) => sum + each.after, 0) ? " and others" : "";
  return `${shown(recorded)} → ${given.map(({ value }) => shown(value)).join(", ")}${others}`;
}
