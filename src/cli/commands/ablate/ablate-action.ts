import { ablate, ablationOf, without } from "../../../core/analyses/panel/ablation/ablate.ts";
import type { Ablation } from "../../../core/analyses/panel/ablation/ablation.ts";
import { ablationMarkdown } from "../../../core/analyses/panel/ablation/reports.ts";
import { summariseAblations } from "../../../core/analyses/panel/ablation/summary.ts";
import {
  answersOf,
  type Decider,
  JUDGE_DEFAULTS,
  type JudgeRule,
  RULE_FILE,
  verdictList,
} from "../../../core/analyses/panel/custom/custom-rule.ts";
import { judgeDecider, judgeWorkload } from "../../../core/analyses/panel/custom/judge.ts";
import { scriptDecider } from "../../../core/analyses/panel/custom/script-decider.ts";
import { defaultRule } from "../../../core/analyses/panel/default-rule.ts";
import {
  decideBy,
  RULE_KINDS,
  type Rule,
  type RuleKind,
} from "../../../core/analyses/panel/rules.ts";
import { analysePanel } from "../../../core/analyses/panel/study/analyse-panel.ts";
import type { PanelAnalysis } from "../../../core/analyses/panel/study/panel-analysis.ts";
import { VerdictTable } from "../../../core/analyses/panel/study/verdict-table.ts";
import { panelOf } from "../../../core/analyses/panel/votes/panel-of.ts";
import { describeProblem, InputError } from "../../../core/base/input-error.ts";
import { code, listInWords, quoted, someInWords } from "../../../core/base/text.ts";
import { folded } from "../../../core/formats/tables/cells.ts";
import { guessMapping } from "../../../core/formats/tables/guess-mapping.ts";
import { lostRows, readVoteTable } from "../../../core/formats/tables/read-table.ts";
import { mergeHint } from "../../../core/formats/tables/spellings.ts";
import type { MappedPanel } from "../../../core/formats/tables/vote-table.ts";
import { Interruption } from "../../../core/llm/journal.ts";
import { estimateSpend } from "../../../core/llm/spend.ts";
import type { Panel } from "../../../core/model/panel.ts";
import { openModelJob } from "../../model-job.ts";
import { reportInput } from "../../partial-input.ts";
import { namingFile, openDocument, readDocument } from "../../read-document.ts";
import { learnSecrets } from "../../secrets.ts";
import { modelOptionsOf } from "../../server-options.ts";
import { printAside, printData, printLines } from "../../terminal.ts";
import type { AblateFlags } from "./ablate.ts";
import { analysisLines, summaryLines } from "./ablate-text.ts";

async function openJudge(flags: AblateFlags, panel: Panel): Promise<Decider> {
  const provider = flags.provider ?? "ollama";
  const rule: JudgeRule = {
    kind: "judge",
    model: modelOptionsOf(provider, flags),
    instructions: flags.instructions ?? JUDGE_DEFAULTS.instructions,
    verdicts: flags.verdicts === undefined ? answersOf(panel) : verdictList(flags.verdicts),
    samples: flags.samples ?? JUDGE_DEFAULTS.samples,
    budget: flags.budget ?? JUDGE_DEFAULTS.budget,
  };
  const workload = await judgeWorkload(rule, panel, (decider) => decideAll(decider, panel, flags));
  const { job, finish } = await openModelJob(provider, flags, await estimateSpend(workload));
  const judge = await judgeDecider(rule, job);
  const asBadInput = (error: unknown) => {
    throw error instanceof Interruption && error.details ? new InputError(error.details) : error;
  };
  return { ...judge, decide: (ballots) => judge.decide(ballots).catch(asBadInput), close: finish };
}

/** For `--rule FILE.js` and `--rule judge`. Any other name is left to the built-in rules. */
async function openCustomRule(
  name: string,
  flags: AblateFlags,
  panel: Panel,
): Promise<Decider | undefined> {
  if (name === "judge") return openJudge(flags, panel);
  if (!RULE_FILE.test(name)) return undefined;
  const source = await readDocument(name, (text) => text);
  const { watchedSandbox } = await import("./rule-sandbox.ts");
  return scriptDecider(source, watchedSandbox, name);
}

const SCORE_RULES = ["noisy-or", "mean", "max"];

const FLAGS_OF_RULES: [flags: (keyof AblateFlags)[], rules: readonly string[]][] = [
  [["tie", "empty", "high", "low", "above", "below"], RULE_KINDS],
  [["scale", "minConfidence"], SCORE_RULES],
  [["weight"], ["weighted"]],
  [["veto", "vetoBy"], ["veto"]],
  [
    ["model", "provider", "instructions", "verdicts", "samples", "budget", "journal", "maxCost"],
    ["judge"],
  ],
];

function refuse(problem: string, remedy: string): never {
  throw new InputError({ problem, remedy });
}

/** A flag that the rule would ignore must not look as if it had worked. */
function checkRuleFlags(flags: AblateFlags): void {
  const { rule } = flags;
  if (![...RULE_KINDS, "judge"].includes(rule) && !RULE_FILE.test(rule)) {
    refuse(
      `There is no rule ${quoted(rule)}.`,
      `Use ${RULE_KINDS.join(", ")}, judge or a FILE.js.`,
    );
  }
  for (const [names, rules] of FLAGS_OF_RULES) {
    const given = names.find((name) => flags[name] !== undefined);
    if (given === undefined || rules.includes(rule)) continue;
    const flag = `--${given.replace(/[A-Z]/g, "-$&").toLowerCase()}`;
    refuse(`--rule ${rule} has no use for ${flag}.`, `It goes with ${listInWords(rules)}.`);
  }
  if (flags.scale !== undefined && flags.scale <= 0) {
    refuse("--scale is not above 0.", "Give the highest score, such as 1 or 100.");
  }
}

function agentCalled(name: string, { agents }: Panel): string {
  if (agents.includes(name)) return name;
  const remedy = `Choose among ${someInWords(agents.map(quoted), 6)}.`;
  return refuse(`There is no agent ${quoted(name)}.`, remedy);
}

function readWeight(text: string, panel: Panel): [string, number] {
  const [, agent, weight] = /^(.+)=(\d*\.?\d+)$/s.exec(text) ?? [];
  if (agent === undefined) refuse(`${quoted(text)} is no weight.`, "Write it as critic=1.5.");
  return [agentCalled(agent, panel), Number(weight)];
}

function ruleFromFlags(
  kind: RuleKind,
  flags: AblateFlags,
  { panel, spellings }: MappedPanel,
): Rule {
  const asInFile = (verdict: string | undefined) =>
    verdict && (spellings.find(({ text }) => folded(text) === folded(verdict))?.value || verdict);
  const guess = defaultRule(kind, panel);
  const [tie, above, below] = [flags.tie, flags.above, flags.below].map(asInFile);
  const swapped = above === guess.below || below === guess.above;
  const shared = {
    tie: tie ?? guess.tie,
    empty: asInFile(flags.empty) ?? tie ?? guess.empty,
    high: flags.high ?? (flags.scale === undefined ? guess.high : flags.scale / 2),
    low: flags.low,
    above: above ?? (swapped ? guess.below : guess.above),
    below: below ?? (swapped ? guess.above : guess.below),
  };
  if (shared.low !== undefined && shared.low > shared.high) {
    refuse(`--low is above --high, which is ${shared.high}.`, "Lower it, or raise --high.");
  }
  switch (guess.kind) {
    case "majority":
      return { ...guess, ...shared };
    case "weighted": {
      const weights = (flags.weight ?? []).map((text) => readWeight(text, panel));
      return { ...guess, ...shared, weights: Object.fromEntries(weights) };
    }
    case "veto": {
      const holders = flags.vetoBy?.map((name) => agentCalled(name, panel));
      return { ...guess, ...shared, veto: asInFile(flags.veto) ?? guess.veto, holders };
    }
    default: {
      const { scale = guess.scale, minConfidence } = flags;
      return { ...guess, ...shared, scale, minConfidence };
    }
  }
}

/** Says what the rule does, since parts of it may have been guessed. */
export function describeRule(rule: Rule, { cases }: Panel): string {
  const { kind, high, low, above, below, tie } = rule;
  const usesScores =
    "scale" in rule || cases.some(({ findings }) => findings.some((each) => !each.vote));
  const lower = low === undefined ? "less" : `${low} or less`;
  return [
    `Rule: ${kind}.`,
    rule.kind === "veto" && `One vote for ${quoted(rule.veto)} decides.`,
    usesScores &&
      `A score of ${high} or more means ${quoted(above)}, and ${lower} ${quoted(below)}.`,
    `A tie gives ${quoted(tie)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

interface Decided {
  results: Ablation[];
  analysis?: PanelAnalysis;
  warnings: string[];
}

async function readPanel(path: string, { truth, map }: AblateFlags) {
  const file = await openDocument(path);
  try {
    const table = await readVoteTable(file.bytes);
    for (const [at, column] of table.columns.entries()) {
      learnSecrets({ [column]: [...new Set(table.rows.map((row) => row[at]))] });
    }
    const mapped = panelOf(table, guessMapping(table, { truth, merges: map }));
    return { mapped, problems: lostRows(table, file.path) };
  } catch (error) {
    throw await namingFile(error, file);
  }
}

/** The analysis decides every sub-panel, which takes far longer than leaving one out. */
function wantsAnalysis({ analysis, json, markdown, rule }: AblateFlags): boolean {
  return analysis ?? !(json || markdown || rule === "judge");
}

async function byRule(rule: Rule, panel: Panel, flags: AblateFlags): Promise<Decided> {
  const decide = decideBy(rule);
  return {
    results: panel.cases.map(({ findings }) => ablate(findings, decide)),
    analysis: wantsAnalysis(flags) ? await analysePanel(new VerdictTable(panel, rule)) : undefined,
    warnings: [],
  };
}

async function leaveOneOut(decider: Decider, { cases }: Panel): Promise<Ablation[]> {
  const verdicts = await decider.decide(
    cases.flatMap(({ id, findings }) =>
      [findings, ...findings.map((_, position) => without(findings, position))].map((votes) => ({
        caseId: id,
        votes,
      })),
    ),
  );
  let used = 0;
  const next = () => verdicts[used++] ?? "";
  return cases.map(({ findings }) => ablationOf(findings, next(), next, {}));
}

async function decideAll(decider: Decider, panel: Panel, flags: AblateFlags): Promise<Decided> {
  const { rule, budget = JUDGE_DEFAULTS.budget, samples = JUDGE_DEFAULTS.samples } = flags;
  const analyse = () =>
    analysePanel(
      new VerdictTable(panel, (lists) => decider.decide(lists.map((votes) => ({ votes }))), {
        maxDecisions: rule === "judge" ? Math.floor(budget / samples) : undefined,
      }),
    );
  const results = await leaveOneOut(decider, panel);
  const analysis = wantsAnalysis(flags) ? await analyse() : undefined;
  return { results, analysis, warnings: decider.warnings() };
}

async function byCustomRule(panel: Panel, flags: AblateFlags): Promise<Decided> {
  const { rule } = flags;
  const decider = await openCustomRule(rule, flags, panel);
  if (!decider) throw new Error(`${rule} passed as a rule, but is none.`);
  return decideAll(decider, panel, flags).finally(() => decider.close());
}

/** A line for each case, written in parts: the whole may be longer than a string can be. */
function* jsonPieces({ ids, results, ...rest }: { ids: string[]; results: Ablation[] }) {
  yield '{\n  "results": [';
  for (const [at, result] of results.entries()) {
    yield `${at > 0 ? "," : ""}\n    ${JSON.stringify({ id: ids[at], ...result })}`;
  }
  yield `\n  ],${JSON.stringify(rest, null, 2).slice(1)}\n`;
}

export async function runAblate(path: string, flags: AblateFlags): Promise<void> {
  checkRuleFlags(flags);
  const { mapped, problems } = await readPanel(path, flags);
  const { panel } = mapped;
  const kind = RULE_KINDS.find((known) => known === flags.rule);
  const rule = kind && ruleFromFlags(kind, flags, mapped);
  const decided = await (rule ? byRule(rule, panel, flags) : byCustomRule(panel, flags));
  const { results, analysis } = decided;

  const truths = panel.cases.map(({ truth }) => truth);
  const groundTruth = truths.some((truth) => truth !== undefined) ? truths : undefined;
  const votes = panel.cases.map(({ findings }) => findings);
  const summary = summariseAblations(votes, results, { groundTruth });
  const altered = panel.altered ? [panel.altered] : [];
  const notes = rule ? [...mapped.notes, describeRule(rule, panel)] : mapped.notes;
  const warnings = [...mapped.warnings, ...decided.warnings];

  if (flags.json) {
    const ids = panel.cases.map(({ id }) => id);
    const told = { notes: [...altered, ...notes], warnings, problems };
    printData({ ids, results, summary, rule, ...told, analysis }, jsonPieces);
  } else if (flags.markdown) {
    printData({ summary, cautions: [...altered, ...problems.map(describeProblem)] }, (clean) => [
      ablationMarkdown(clean.summary),
      ...clean.cautions.map((caution) => `\n> ${code(caution)}\n`),
    ]);
  } else {
    const answer = analysis
      ? analysisLines(analysis, summary)
      : [...summaryLines(summary), ...altered];
    printLines([...answer, "", ...notes]);
  }
  const hint = mergeHint(mapped.spellings);
  for (const warning of warnings) {
    if (!problems.some(({ problem }) => problem === warning)) printAside(`Warning: ${warning}`);
  }
  reportInput({ problems, partial: true }, flags);
  if (hint) printAside(hint);
}
