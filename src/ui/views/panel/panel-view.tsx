import { TriangleAlert } from "lucide-react";
import type { PanelFindings } from "../../../core/analyses/panel/analysis.ts";
import { listInWords } from "../../../core/base/text.ts";
import { Table } from "../../kit/table.tsx";
import { TitledSection } from "../../kit/titled-section.tsx";
import type { AnalysisProps } from "../evidence/analysis-parts.tsx";
import { AgentReturns, AgentRoles } from "./agent-returns.tsx";
import { PanelFigures } from "./agent-switches.tsx";
import { EffectPlot } from "./effect-plot.tsx";
import { FlipHeatMap } from "./flip-heat-map.tsx";
import { InteractionMatrix } from "./interaction-matrix.tsx";
import { Frontier, MinimalPanels, RecommendedPanel } from "./sub-panel-sections.tsx";
import "./panels.css";

export function warningsOf({ analysis, warnings }: PanelFindings): string[] {
  return [...warnings, ...analysis.warnings.map(({ sentence }) => sentence)];
}

export function PanelWarnings({ sentences }: { sentences: readonly string[] }) {
  if (sentences.length === 0) return null;
  return (
    <ul className="stack panel-warnings" aria-label="Cautions">
      {sentences.map((sentence) => (
        <li key={sentence}>
          <TriangleAlert aria-hidden size={14} />
          {sentence}
        </li>
      ))}
    </ul>
  );
}

function SwitchedOff({ analysis, switched }: PanelFindings) {
  if (!switched) return null;
  const { off, score } = switched;
  const { sentence, changed, changes } = score;
  const cut = changed.length < changes.cases ? ` The first ${changed.length} are listed.` : "";
  return (
    <TitledSection title={`Switched off: ${listInWords(off)}`} caption={sentence + cut}>
      <PanelFigures analysis={analysis} score={score} />
      <Table
        label="Changed cases"
        rows={changed}
        empty={null}
        columns={[
          { header: "Case", cell: ({ id }) => id },
          { header: "Whole panel", cell: ({ from }) => from },
          { header: "Without them", cell: ({ to }) => to },
          { header: "Truth", cell: ({ truth }) => truth },
        ]}
      />
    </TitledSection>
  );
}

/** Everything but the single cases, on one page and without controls. */
export function SavedPanel({ analysis: { data: findings } }: AnalysisProps<"panel">) {
  const { analysis, map, rule } = findings;
  const { agents, interactions, whole } = analysis;
  const on = whole.score ? "accuracy" : "verdict";
  return (
    <>
      <div className="stack">
        <PanelWarnings sentences={warningsOf(findings)} />
        <p className="faint">{rule}</p>
      </div>
      <SwitchedOff {...findings} />
      <RecommendedPanel analysis={analysis} />
      <EffectPlot agents={agents} on={on} />
      <AgentRoles findings={findings} />
      <FlipHeatMap map={map} />
      <InteractionMatrix agents={map.agents} interactions={interactions} on={on} />
      <Frontier analysis={analysis} />
      <MinimalPanels analysis={analysis} />
      <AgentReturns findings={findings} />
    </>
  );
}
