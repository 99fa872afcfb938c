import { nice, ticks } from "d3";
import type {
  Contender,
  PanelAnalysis,
  SubPanel,
} from "../../../core/analyses/panel/study/panel-analysis.ts";
import { finePercent, finePoints, listInWords, plural } from "../../../core/base/text.ts";
import type { Column } from "../../kit/columns.ts";
import { formatCount } from "../../kit/format.ts";
import { linearScale } from "../../kit/scale.ts";
import { TableSection } from "../../kit/table.tsx";
import { TitledSection } from "../../kit/titled-section.tsx";
import { amount, COST_TITLES, intervalText } from "./figures.ts";
import { type PanelControls, sameAgents } from "./panel-controls.ts";

const WIDTH = 900;
const HEIGHT = 300;
const MARGIN = { left: 56, right: 24, top: 24, bottom: 42 };

const meritOf = ({ accuracy, agreement }: SubPanel) => accuracy ?? agreement;

interface FrontierPlotProps {
  analysis: PanelAnalysis;
  controls?: PanelControls;
  /** The sub-panel that is switched on. */
  current?: SubPanel;
}

/** The table below it holds the same frontier for the keyboard and for screen readers. */
function FrontierPlot({ analysis, controls, current }: FrontierPlotProps) {
  const { frontier, dominated, whole, constant, costUnit, recommendation } = analysis;
  const panels = [...dominated, ...frontier, whole];
  const floor = constant?.score.accuracy.value;
  const merits = [...panels, current ?? whole].map(meritOf).concat(floor ?? []);
  const [low, high] = nice(
    Math.max(0, Math.min(...merits) - 0.01),
    Math.min(1, Math.max(...merits) + 0.01),
    5,
  );
  const [, dearest] = nice(0, Math.max(...panels.map(({ cost }) => cost)) || 1, 6);
  const right = WIDTH - MARGIN.right;
  const bottom = HEIGHT - MARGIN.bottom;
  const x = linearScale([0, dearest], [MARGIN.left, right]);
  const y = linearScale([low, high], [bottom, MARGIN.top]);
  const at = (panel: SubPanel) => ({ cx: x(panel.cost), cy: y(meritOf(panel)) });
  const measure = whole.accuracy === undefined ? "Agreement with the whole panel" : "Accuracy";

  const dot = (panel: SubPanel, kind: string, r: number) => (
    <a
      key={JSON.stringify([kind, panel.agents])}
      href={controls?.hrefOfPanel(panel.agents)}
      tabIndex={-1}
    >
      <title>{`${listInWords(panel.agents) || "Nobody"}: ${finePercent(meritOf(panel))} at ${amount(panel.cost, costUnit)}`}</title>
      <circle data-kind={kind} r={r} {...at(panel)} />
    </a>
  );
  const name = (panel: SubPanel, text: string) => {
    const { cx, cy } = at(panel);
    const anchor = cx > right - 60 ? "end" : cx < MARGIN.left + 60 ? "start" : "middle";
    return (
      <text className="frontier-name" x={cx} y={cy - 12} textAnchor={anchor}>
        {text}
      </text>
    );
  };
  const advised = panels.find(
    ({ agents }) => recommendation && sameAgents(agents, recommendation.keep),
  );
  const advisesAll = advised?.agents.length === whole.agents.length;
  const steps = frontier.map((panel, place) => {
    const { cx, cy } = at(panel);
    return place === 0 ? `M${cx},${cy}` : `H${cx}V${cy}`;
  });

  return (
    <svg className="frontier" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} aria-hidden="true">
      {ticks(low, high, 5).map((tick) => (
        <g key={tick}>
          <line className="frontier-rule" x1={MARGIN.left} x2={right} y1={y(tick)} y2={y(tick)} />
          <text x={MARGIN.left - 8} y={y(tick) + 4} textAnchor="end">
            {finePercent(tick)}
          </text>
        </g>
      ))}
      {ticks(0, dearest, 6).map((tick) => (
        <text key={tick} x={x(tick)} y={bottom + 18} textAnchor="middle">
          {amount(tick, costUnit)}
        </text>
      ))}
      <text x={(MARGIN.left + right) / 2} y={HEIGHT - 4} textAnchor="middle">
        {COST_TITLES[costUnit]}
      </text>
      <text
        transform={`translate(11 ${(MARGIN.top + bottom) / 2}) rotate(-90)`}
        textAnchor="middle"
      >
        {measure}
      </text>
      {floor !== undefined && (
        <>
          <line
            className="frontier-floor"
            x1={MARGIN.left}
            x2={right}
            y1={y(floor)}
            y2={y(floor)}
          />
          <text x={MARGIN.left + 4} y={y(floor) - 5}>{`Always “${constant?.verdict}”`}</text>
        </>
      )}
      <path
        className="frontier-line"
        d={`${steps.join("")}${steps.length > 0 ? `H${right}` : ""}`}
      />
      {dominated.map((panel) => dot(panel, "dominated", 3.5))}
      {frontier.map((panel) => dot(panel, "frontier", 5))}
      {dot(whole, "whole", 5)}
      {current && <circle data-kind="current" r={9} {...at(current)} />}
      {name(whole, advisesAll ? "Whole panel, recommended" : "Whole panel")}
      {advised && !advisesAll && name(advised, "Recommended")}
    </svg>
  );
}

interface SectionProps {
  analysis: PanelAnalysis;
  controls?: PanelControls;
}

const FIGURE = { width: "auto", numeric: true } as const;
const MINIMAL_SHOWN = 50;

function panelLink(text: string, agents: readonly string[], controls?: PanelControls) {
  if (!controls) return text;
  return (
    <a className="link" href={controls.hrefOfPanel(agents)} title="Switch on these agents alone">
      {text}
    </a>
  );
}

function costColumn({ costUnit }: PanelAnalysis): Column<{ cost: number }> {
  return {
    ...FIGURE,
    id: "cost",
    header: COST_TITLES[costUnit],
    value: ({ cost }) => cost,
    cell: ({ cost }) => amount(cost, costUnit),
  };
}

function shareColumn(id: "accuracy" | "agreement", header: string): Column<SubPanel> {
  return {
    ...FIGURE,
    id,
    header,
    value: (row) => row[id],
    cell: (row) => finePercent(row[id] ?? 0),
  };
}

function subPanelTable({ analysis, controls }: SectionProps) {
  const columns: Column<SubPanel>[] = [
    {
      id: "agents",
      header: "Agents",
      width: "auto",
      value: ({ agents }) => agents.join(", "),
      cell: ({ agents }) => panelLink(listInWords(agents) || "Nobody", agents, controls),
    },
    costColumn(analysis),
    ...(analysis.whole.accuracy === undefined ? [] : [shareColumn("accuracy", "Accuracy")]),
    shareColumn("agreement", "Same verdict as the whole panel"),
  ];
  const isSelected = ({ agents }: SubPanel) => sameAgents(agents, controls?.kept ?? []);
  return { columns, controls, isSelected: controls && isSelected };
}

export function Frontier({ current, ...props }: SectionProps & { current?: SubPanel }) {
  const { whole, frontier, method } = props.analysis;
  const measure = whole.accuracy === undefined ? "agreement" : "accuracy";
  return (
    <TableSection
      label={`Cost against ${measure}`}
      rows={frontier}
      {...subPanelTable(props)}
      caption={`Each dot is a sub-panel, and the table lists those that no other${method === "sampled" ? " that was tried" : ""} beats on both counts. They are picked and scored on the same cases, which flatters them.`}
    >
      <FrontierPlot {...props} current={current} />
    </TableSection>
  );
}

export function MinimalPanels(props: SectionProps) {
  const { minimalPanels, method } = props.analysis;
  const label = "Minimal sufficient panels";
  if (minimalPanels.length === 0) return <TitledSection title={label} caption="None was found." />;
  const rest = props.controls ? 0 : minimalPanels.length - MINIMAL_SHOWN;
  return (
    <TableSection
      label={label}
      rows={rest > 0 ? minimalPanels.slice(0, MINIMAL_SHOWN) : minimalPanels}
      {...subPanelTable(props)}
      caption={[
        "Each gives every verdict of the whole panel, right or wrong, and no part of it does.",
        method === "sampled" ? "Sub-panels were sampled, so there may be others." : "",
        rest > 0 ? `${formatCount(rest)} costlier ones are left out.` : "",
      ].join(" ")}
    />
  );
}

function contenderColumns({ analysis, controls }: SectionProps): Column<Contender>[] {
  const recallOf = ({ score }: Contender, truth: string) =>
    score.recall.find((each) => each.truth === truth);
  const truths = analysis.recommendation?.contenders[0]?.score.recall ?? [];
  return [
    {
      id: "name",
      header: "Answered by",
      width: "auto",
      value: ({ name }) => name,
      cell: ({ kind, name, agents }) => (
        <>
          {kind === "constant" ? name : panelLink(name, agents, controls)}
          {kind === "recommended" && <div className="faint">{listInWords(agents)}</div>}
        </>
      ),
    },
    costColumn(analysis),
    {
      ...FIGURE,
      id: "right",
      header: "Right",
      value: ({ score }) => `${formatCount(score.correct)} of ${formatCount(score.cases)}`,
      rank: ({ score }) => score.correct,
    },
    {
      ...FIGURE,
      id: "accuracy",
      header: "Accuracy",
      value: ({ score }) => score.accuracy.value,
      cell: ({ score }) => <strong>{finePercent(score.accuracy.value)}</strong>,
    },
    {
      ...FIGURE,
      id: "interval",
      header: "95% interval",
      value: ({ score }) => intervalText(score.accuracy, finePercent),
      rank: ({ score }) => score.accuracy.interval?.[0],
    },
    ...truths.map(
      ({ truth }): Column<Contender> => ({
        ...FIGURE,
        id: `recall ${truth}`,
        header: `Recall of “${truth}”`,
        rank: (row) => recallOf(row, truth)?.correct,
        value: (row) => {
          const recall = recallOf(row, truth);
          return recall && `${formatCount(recall.correct)} of ${formatCount(recall.cases)}`;
        },
      }),
    ),
  ];
}

export function RecommendedPanel(props: SectionProps) {
  const label = "The recommended panel";
  const { recommendation } = props.analysis;
  if (!recommendation) {
    const caption =
      "None is recommended: there are too few cases to choose on some and score on others.";
    return <TitledSection title={label} caption={caption} />;
  }
  const { keep, chosenOn, heldOut, agreement, gain, overConstant, contenders } = recommendation;
  const differences = [
    gain &&
      `Against the whole panel: ${finePoints(gain.value)} points (${intervalText(gain, finePoints)}).`,
    overConstant &&
      `Against the constant answer: ${finePoints(overConstant.value)} points (${intervalText(overConstant, finePoints)}).`,
  ];
  const summary = (
    <p>
      <strong>{panelLink(listInWords(keep) || "Nobody", keep, props.controls)}</strong>, chosen on{" "}
      {plural(chosenOn, "case")} and scored on {formatCount(heldOut)} others, where it gives the
      whole panel's verdict in {finePercent(agreement.value)} (
      {intervalText(agreement, finePercent)}). {differences.join(" ")}
    </p>
  );
  if (contenders.length === 0) return <TitledSection title={label}>{summary}</TitledSection>;
  return (
    <TableSection
      label={label}
      rows={contenders}
      columns={contenderColumns(props)}
      controls={props.controls}
      isSelected={({ kind }) => kind === "recommended"}
      caption="Every row is scored on the held-out cases. Recall: of the cases with that truth, how many got it as their verdict."
    >
      {summary}
    </TableSection>
  );
}
