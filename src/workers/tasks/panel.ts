import type { CustomRule, JudgeRule } from "../../core/analyses/panel/custom/custom-rule.ts";
import {
  answersOf,
  type Decider,
  isCustom,
  type PanelRule,
} from "../../core/analyses/panel/custom/custom-rule.ts";
import { judgeWorkload } from "../../core/analyses/panel/custom/judge.ts";
import { defaultRule } from "../../core/analyses/panel/default-rule.ts";
import { findInCase, findInPanel, verdictsOf } from "../../core/analyses/panel/find-in-panel.ts";
import { ruleInWords } from "../../core/analyses/panel/rule-words.ts";
import type { Rule, RuleKind } from "../../core/analyses/panel/rules.ts";
import { scoreSubPanel } from "../../core/analyses/panel/study/score-sub-panel.ts";
import { VerdictTable } from "../../core/analyses/panel/study/verdict-table.ts";
import { panelOf } from "../../core/analyses/panel/votes/panel-of.ts";
import { guessMapping } from "../../core/formats/tables/guess-mapping.ts";
import { readVoteTable } from "../../core/formats/tables/read-table.ts";
import {
  type MappedPanel,
  type Mapping,
  previewOf,
  type VoteTable,
} from "../../core/formats/tables/vote-table.ts";
import { blobBytes } from "../../core/io/byte-source.ts";
import type { Journal } from "../../core/llm/journal.ts";
import type { Panel, Vote } from "../../core/model/panel.ts";
import type { Paying } from "../answering.ts";
import { answering, paidBy } from "../answering.ts";
import { openDecider } from "../rule.ts";

export interface VoteSource {
  id: string;
  file: Blob;
}

/** All that a panel's verdicts follow from. */
export interface PanelSetup {
  source: VoteSource;
  mapping: Mapping;
  rule: PanelRule;
}

/** Keeps the last value that was made. */
function latest<Value>(release?: (value: Value) => void) {
  let held: { stamp: string; value: Value } | undefined;
  return async (key: unknown, make: () => Promise<Value>): Promise<Value> => {
    const stamp = JSON.stringify(key);
    if (held?.stamp === stamp) return held.value;
    if (held) release?.(held.value);
    held = undefined;
    held = { stamp, value: await make() };
    return held.value;
  };
}

const latestTable = latest<VoteTable>();
const latestPanel = latest<MappedPanel>();
const latestVerdicts = latest<{ table: VerdictTable; decider?: Decider }>(({ decider }) =>
  decider?.close(),
);

const tableOf = ({ id, file }: VoteSource) => latestTable(id, () => readVoteTable(blobBytes(file)));
const mappedOf = (source: VoteSource, mapping: Mapping) =>
  latestPanel([source.id, mapping], async () => panelOf(await tableOf(source), mapping));

const hasVote = ({ cases }: Panel, test: (vote: Vote) => boolean) =>
  cases.some(({ findings }) => findings.some(test));
const isScore = ({ vote }: Vote) => vote === undefined;

let analysesBegun = 0;
let onProgress: ((done: number) => void) | undefined;

function tableFor(panel: Panel, rule: CustomRule, decider: Decider, options = {}) {
  const decide = (lists: readonly (readonly Vote[])[]) =>
    decider.decide(lists.map((votes) => ({ votes })));
  const limits =
    rule.kind === "judge" ? { maxDecisions: Math.floor(rule.budget / rule.samples) } : options;
  return new VerdictTable(panel, decide, limits);
}

/** Only an analysis brings credentials, and with it one budget. Once stopped, only stored replies answer. */
function verdictsFor(setup: PanelSetup, journal: Journal, page?: Paying) {
  const { source, mapping, rule } = setup;
  return latestVerdicts([source.id, mapping, rule, analysesBegun], async () => {
    const { panel } = await mappedOf(source, mapping);
    const options = { onProgress: (done: number) => onProgress?.(done) };
    if (!isCustom(rule)) return { table: new VerdictTable(panel, rule, options) };
    const decider = await openDecider(rule, {
      journal,
      ...(page && (await paidBy(page))),
      ...options,
    });
    return { table: tableFor(panel, rule, decider, options), decider };
  });
}

function factsOf({ panel, ...mapped }: MappedPanel) {
  const start = (kind: RuleKind) => defaultRule(kind, panel);
  const defaults: Record<RuleKind, Rule> = {
    majority: start("majority"),
    weighted: start("weighted"),
    veto: start("veto"),
    "noisy-or": start("noisy-or"),
    mean: start("mean"),
    max: start("max"),
  };
  return {
    mapped,
    defaults,
    firstRule: hasVote(panel, (vote) => !isScore(vote)) ? defaults.majority : defaults.mean,
    agents: panel.agents,
    answers: answersOf(panel),
    hasScores: hasVote(panel, isScore),
  };
}

export const tasks = {
  /** A table that can be read is shown even when its mapping gives no panel. */
  open: (source: VoteSource, chosen?: Mapping) =>
    answering(async () => {
      const table = await tableOf(source);
      const mapping = chosen ?? guessMapping(table);
      const facts = await answering(async () => factsOf(await mappedOf(source, mapping)));
      return { table: previewOf(table), mapping, facts };
    }),

  analyse: (
    setup: PanelSetup,
    journal: Journal,
    page: Paying | undefined,
    progress: (done: number) => void,
  ) =>
    answering(async () => {
      analysesBegun += 1;
      onProgress = progress;
      const { table, decider } = await verdictsFor(setup, journal, page);
      const { grid, ...found } = await findInPanel(table);
      const rule = ruleInWords(setup.rule, hasVote(table.panel, isScore));
      return { grid, findings: { ...found, rule, warnings: decider?.warnings() ?? [] } };
    }).finally(() => {
      onProgress = undefined;
    }),

  /** Its problem is one that asking the judge would meet too. */
  workload: ({ source, mapping, rule }: PanelSetup & { rule: JudgeRule }) =>
    answering(async () => {
      const { panel } = await mappedOf(source, mapping);
      return judgeWorkload(rule, panel, (decider) => findInPanel(tableFor(panel, rule, decider)));
    }),

  score: (setup: PanelSetup, journal: Journal, keep: readonly string[]) =>
    answering(async () => {
      const { table } = await verdictsFor(setup, journal);
      return { score: await scoreSubPanel(table, keep), verdicts: await verdictsOf(table, keep) };
    }),

  inspect: (setup: PanelSetup, journal: Journal, index: number) =>
    answering(async () => findInCase((await verdictsFor(setup, journal)).table, index)),
};

export type Panels = typeof tasks;
