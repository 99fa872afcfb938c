import { useMemo } from "react";
import {
  breakDownCost,
  type CostBreakdown,
  type CostPart,
  type ToolCost,
  UNKNOWN_MODEL,
} from "../../../core/audit/cost/breakdown.ts";
import { type Cost, formatCost, type RunCost } from "../../../core/audit/cost/run-cost.ts";
import { listInWords, plural } from "../../../core/base/text.ts";
import type { StepIndex } from "../../../core/model/run.ts";
import { TOKEN_KINDS, TOKEN_NAMES, totalTokens } from "../../../core/model/usage.ts";
import { formatCount } from "../../kit/format.ts";
import { Table } from "../../kit/table.tsx";
import { TitledSection } from "../../kit/titled-section.tsx";
import type { RunFocus } from "../evidence/run-focus.ts";
import { ContextChart } from "./context-chart.tsx";
import "./cost.css";

const COST_COLUMN = {
  header: "Cost",
  numeric: true as const,
  cell: ({ cost }: { cost?: Cost }) => (cost ? formatCost(cost) : "no price"),
};

function costSentence({ total }: RunCost, { byModel }: CostBreakdown, tokens: number | undefined) {
  const used = tokens === undefined ? "" : ` for ${plural(tokens, "token")}`;
  if (total?.estimated) {
    return `An estimated ${formatCost({ usd: total.usd })}${used}, at list prices. The record does not state the run's cost.`;
  }
  if (total) return `${formatCost(total)}${used}, as the record states it.`;
  const unpriced = byModel.flatMap(({ name, cost }) =>
    cost || name === UNKNOWN_MODEL ? [] : name,
  );
  const why =
    unpriced.length > 0
      ? `the price list does not cover this use of ${listInWords(unpriced)}`
      : "it names no model";
  return `${plural(tokens ?? 0, "token")}. The cost is not known: the record states none, and ${why}.`;
}

interface PartTableProps {
  /** What each row is. */
  noun: string;
  parts: CostPart[];
  onStep(step: StepIndex): void;
}

function PartTable({ noun, parts, onStep }: PartTableProps) {
  const count = (header: string, value: (part: CostPart) => number | undefined) =>
    parts.some(value)
      ? [
          {
            header,
            numeric: true as const,
            cell: (part: CostPart) => formatCount(value(part) ?? 0),
          },
        ]
      : [];
  const name = ({ name: text, step }: CostPart) =>
    step === undefined ? (
      text
    ) : (
      <button type="button" className="link" onClick={() => onStep(step)}>
        {text}
      </button>
    );
  return (
    <TitledSection title={`By ${noun.toLowerCase()}`}>
      <Table
        label={`Cost by ${noun.toLowerCase()}`}
        className="cost-table"
        rows={parts}
        columns={[
          { header: noun, cell: name },
          ...count("Calls", ({ calls }) => calls),
          ...TOKEN_KINDS.flatMap((kind) => count(TOKEN_NAMES[kind], (part) => part[kind])),
          ...(parts.some(({ cost }) => cost) ? [COST_COLUMN] : []),
        ]}
      />
    </TitledSection>
  );
}

function ToolTable({ byTool }: Pick<CostBreakdown, "byTool">) {
  if (byTool.every(({ tool }) => tool === undefined)) return null;
  const isPriced = byTool.some(({ cost }) => cost);
  return (
    <TitledSection
      title="By tool"
      caption={`${isPriced ? "A tool's cost is that of the replies that called it. " : ""}What its results added to the context is worked out from the growth between calls, and is paid for again at each later call.`}
    >
      <Table<ToolCost>
        label="Cost by tool"
        className="cost-table"
        rows={byTool}
        columns={[
          {
            header: "Tool",
            cell: ({ tool }) => (tool ? <code>{tool}</code> : "Replies with no call"),
          },
          { header: "Calls", numeric: true, cell: ({ calls }) => formatCount(calls) },
          {
            header: "Tokens added to the context",
            numeric: true,
            cell: ({ tool, addedTokens }) => tool && formatCount(addedTokens),
          },
          ...(isPriced ? [COST_COLUMN] : []),
        ]}
      />
    </TitledSection>
  );
}

/** What a run spent: in all, over time, and by model, agent and tool. */
export function CostView({ record: { run, cost }, onSelect }: RunFocus) {
  const breakdown = useMemo(() => cost && breakDownCost(run, cost), [run, cost]);
  const { usage } = run;
  if (!cost || !breakdown || !usage) return null;
  const { byModel, byAgent, byTool, context } = breakdown;
  const onStep = (step: StepIndex) => onSelect({ step });
  const kinds = TOKEN_KINDS.filter((kind) => usage[kind]);
  const isShared = !cost.total?.estimated && cost.total && cost.each.some((it) => it?.estimated);
  return (
    <>
      <TitledSection title="Cost">
        <p>
          {costSentence(cost, breakdown, totalTokens(usage))}
          {isShared && " Figures marked ~ are its shares, at list prices."}
        </p>
        <ul className="row row-wrap token-kinds">
          {kinds.map((kind) => (
            <li key={kind} data-tokens={kind}>
              {TOKEN_NAMES[kind]} <b>{formatCount(usage[kind] ?? 0)}</b>
            </li>
          ))}
        </ul>
      </TitledSection>
      {context.length > 1 && (
        <TitledSection title="Context at each call to the model">
          <ContextChart calls={context} onStep={onStep} />
        </TitledSection>
      )}
      {byModel.length > 0 && <PartTable noun="Model" parts={byModel} onStep={onStep} />}
      {byAgent.length > 1 && <PartTable noun="Agent" parts={byAgent} onStep={onStep} />}
      <ToolTable byTool={byTool} />
    </>
  );
}
