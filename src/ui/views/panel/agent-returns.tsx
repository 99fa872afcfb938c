import type { AgentReturn } from "../../../core/analyses/panel/ablation/ablation.ts";
import type { PanelFindings } from "../../../core/analyses/panel/analysis.ts";
import type { AgentEffect } from "../../../core/analyses/panel/study/panel-analysis.ts";
import { finePercent } from "../../../core/base/text.ts";
import { Badge } from "../../kit/badges.tsx";
import type { Column } from "../../kit/columns.ts";
import { formatCount, formatDuration } from "../../kit/format.ts";
import { TableSection } from "../../kit/table.tsx";
import { amount } from "./figures.ts";
import { ROLE_MARKS } from "./marks.ts";
import type { PanelControls } from "./panel-controls.ts";

interface AgentTableProps {
  findings: PanelFindings;
  controls?: PanelControls;
}

type AgentColumn = Column<AgentEffect>;

const AGENT: AgentColumn = { id: "agent", header: "Agent", width: "auto", value: ({ id }) => id };

function figure(
  header: string,
  value: (agent: AgentEffect) => number | undefined,
  format: (value: number) => string,
): AgentColumn {
  const cell = (agent: AgentEffect) => {
    const known = value(agent);
    return known === undefined ? undefined : format(known);
  };
  return { id: header, header, width: "auto", numeric: true, value, cell };
}

/** The plot draws these, so they are only exported. */
const ESTIMATES = (["shapley", "leaveOneOut"] as const).flatMap((method) =>
  (["accuracy", "verdict"] as const).flatMap((on): AgentColumn[] => {
    const id = `${method === "shapley" ? "Shapley" : "Leave-one-out"}, ${on}`;
    const end = (name: string, at: 0 | 1): AgentColumn => ({
      id: `${id}, ${name}`,
      header: `${id}, ${name}`,
      value: (agent) => agent[method][on]?.interval?.[at],
    });
    return [
      { id, header: id, value: (agent) => agent[method][on]?.value },
      end("low", 0),
      end("high", 1),
    ];
  }),
);

export function AgentRoles({ findings, controls }: AgentTableProps) {
  const { agents, whole } = findings.analysis;
  const flips = figure("Flips", ({ flips }) => flips.cases, formatCount);
  const columns: AgentColumn[] = [
    AGENT,
    {
      id: "role",
      header: "Role",
      width: "auto",
      value: ({ role }) => role,
      cell: ({ role }) => <Badge mark={ROLE_MARKS[role]} />,
    },
    { id: "sentence", header: "What it does", width: "auto", value: ({ sentence }) => sentence },
    {
      ...flips,
      cell: (agent) =>
        controls && agent.flips.cases > 0 ? (
          <a className="link" href={controls.hrefOfFlips(agent.id)}>
            {flips.cell?.(agent)}
          </a>
        ) : (
          flips.cell?.(agent)
        ),
    },
    ...(whole.score
      ? [
          figure("Fixes", ({ flips }) => flips.protective, formatCount),
          figure("Breaks", ({ flips }) => flips.corrective, formatCount),
          figure("Accuracy alone", ({ alone }) => alone?.accuracy.value, finePercent),
        ]
      : []),
    ...ESTIMATES,
  ];
  return <TableSection label="Roles" rows={agents} {...{ columns, controls }} />;
}

const RETURNS: [keyof AgentReturn, header: string, format: (value: number) => string][] = [
  ["totalCost", "Cost", amount],
  ["costShare", "Share of cost", finePercent],
  ["costPerVerdictFlip", "Cost per flip", amount],
  ["totalTokens", "Tokens", formatCount],
  ["tokensPerVerdictFlip", "Tokens per flip", amount],
  ["averageLatencyMs", "Mean latency", formatDuration],
  ["efficiencyRatio", "Efficiency", (ratio) => `${ratio.toFixed(2)}×`],
];

const FLAGS = { prune: "Costly, seldom decides", downgrade_model: "Try a cheaper model" };

export function AgentReturns({ findings, controls }: AgentTableProps) {
  const { agents } = findings.analysis;
  const { roi } = findings.summary;
  if (!roi) {
    return (
      <p className="faint">
        The votes record no cost, tokens or latency, so each counts the same. With those, each
        agent's return on them would show here.
      </p>
    );
  }
  const returns = new Map(Object.entries(roi.agents));
  const flagOf = ({ id }: AgentEffect) => {
    const advice = roi.recommendations.find(({ agentId }) => agentId === id);
    return advice && FLAGS[advice.recommendation];
  };
  const columns = [
    AGENT,
    ...RETURNS.map(([key, header, format]) =>
      figure(header, ({ id }) => returns.get(id)?.[key], format),
    ),
    { id: "flag", header: "Rule of thumb", width: "auto", value: flagOf },
  ].filter(({ value }) => agents.some((agent) => value(agent) !== undefined));
  return (
    <TableSection
      label="Return on cost"
      rows={agents}
      {...{ columns, controls }}
      caption="A flip is a verdict that changes without the agent, for better or worse. Efficiency is its rate of flips over its share of the cost. These rest on leave-one-out alone, so agents that cover for each other all look wasteful."
    />
  );
}
