import type { AblationSummary } from "../../../core/analyses/panel/ablation/ablation.ts";
import { ablationTable } from "../../../core/analyses/panel/ablation/reports.ts";
import { fixedPercent } from "../../../core/analyses/panel/ablation/summary.ts";
import type {
  AgentEffect,
  Estimate,
  PanelAnalysis,
  Recommendation,
  Score,
} from "../../../core/analyses/panel/study/panel-analysis.ts";
import { alignedLines, plural, quoted, signed } from "../../../core/base/text.ts";

const CLASSES_SHOWN = 6;

const outOf = ({ correct, cases }: Pick<Score, "correct" | "cases">) => `${correct} of ${cases}`;

function withInterval({ value, interval }: Estimate): string {
  return interval ? `${signed(value)} (${interval.map(signed).join(" to ")})` : signed(value);
}

function recommendationLines({ roi }: AblationSummary): string[] {
  const lines = roi?.recommendations.map(({ agentId, reason }) => `${agentId}: ${reason}`) ?? [];
  return lines.length > 0 ? ["", "By leave-one-out and cost alone:", ...lines] : [];
}

export function summaryLines(summary: AblationSummary): string[] {
  const { accuracy } = summary;
  const right = accuracy && `${accuracy.correctBaselineCount} of ${accuracy.totalEvaluated}`;
  return [
    ...(right ? [`The whole panel gets ${right} right.`, ""] : []),
    ...ablationTable(summary).split("\n"),
    ...recommendationLines(summary),
  ];
}

function wholePanelLine({ whole, ties, constant, cases }: PanelAnalysis): string {
  const tied = ties ? `, with ${plural(ties, "tie")}` : "";
  const own = whole.score
    ? `The whole panel gets ${outOf(whole.score)} right${tied}.`
    : `The whole panel decides ${plural(cases, "case")}${tied}.`;
  if (!constant) return own;
  return `${own} Always answering ${quoted(constant.verdict)} gets ${outOf(constant.score)}.`;
}

/** A column that no agent has a figure for is left out. */
function agentLines({ agents, costUnit }: PanelAnalysis): string[] {
  const known = (estimate?: Estimate) => estimate && withInterval(estimate);
  const columns: [string, (agent: AgentEffect) => string | undefined][] = [
    ["Agent", ({ id }) => id],
    ["Role", ({ role }) => role],
    ["Flips", ({ flips }) => String(flips.cases)],
    ["Right alone", ({ alone }) => alone && outOf(alone)],
    ["Accuracy it adds (95%)", ({ leaveOneOut }) => known(leaveOneOut.accuracy)],
    ["Shapley: accuracy", ({ shapley }) => known(shapley.accuracy)],
    ["Shapley: verdict", ({ shapley }) => known(shapley.verdict)],
    ["Cost", ({ costShare }) => (costUnit === "votes" ? undefined : fixedPercent(costShare))],
  ];
  const shown = columns.filter(([, cell]) => agents.some(cell));
  return alignedLines([
    shown.map(([heading]) => heading),
    ...agents.map((agent) => shown.map(([, cell]) => cell(agent) ?? "")),
  ]);
}

function heldOutLines({ contenders, heldOut }: Recommendation): string[] {
  const classes = contenders[0]?.score.recall.slice(0, CLASSES_SHOWN).map(({ truth }) => truth);
  if (!classes) return [];
  const rows = contenders.map(({ name, score }) => [
    name,
    outOf(score),
    ...classes.map((each) => {
      const recall = score.recall.find(({ truth }) => truth === each);
      return recall ? outOf(recall) : "";
    }),
  ]);
  const headings = classes.map((truth) => `Recall of ${quoted(truth)}`);
  const title = `On ${plural(heldOut, "held-out case")}`;
  return ["", ...alignedLines([[title, "Right", ...headings], ...rows])];
}

export function analysisLines(analysis: PanelAnalysis, summary: AblationSummary): string[] {
  const { sentence, warnings, recommendation } = analysis;
  return [
    sentence,
    ...warnings.map((warning) => `- ${warning.sentence}`),
    "",
    wholePanelLine(analysis),
    "",
    ...agentLines(analysis),
    ...(recommendation ? heldOutLines(recommendation) : []),
    ...recommendationLines(summary),
  ];
}
