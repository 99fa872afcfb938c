import { NotebookText, Trash2 } from "lucide-react";
import { useEffect, useMemo } from "react";
import { citedRuns, citedSource } from "../../../core/analyses/analysis.ts";
import type { AnalysisResult } from "../../../core/analyses/registry.ts";
import { plural } from "../../../core/base/text.ts";
import { sourceIdOf } from "../../../core/model/run-key.ts";
import { IconButton } from "../../kit/button.tsx";
import { EmptyState } from "../../kit/empty-state.tsx";
import { navigate } from "../../kit/routing/navigation.ts";
import { ANALYSES, hrefOf, parseRoute, type Route } from "../../kit/routing/route.ts";
import { removeAnalysis, useAnalyses } from "../../state/analyses.ts";
import { useSources } from "../../state/selectors.ts";
import { AnalysisList } from "../evidence/analysis-parts.tsx";
import { ExportButton } from "../export/export-button.tsx";
import { PinAnswer } from "../pins/pin-answer.tsx";
import { NextSteps } from "../review/next-steps.tsx";
import { AnalysisView } from "./analysis-view.tsx";

function AllAnalyses({ analyses }: { analyses: readonly AnalysisResult[] }) {
  return (
    <div className="view">
      <header className="view-header">
        <div className="row view-title">
          <h1>Analyses</h1>
          <span className="push-right" />
          <ExportButton runs={[]} analyses={analyses} />
        </div>
        {analyses.length > 0 && (
          <p className="answer">You kept {plural(analyses.length, "analysis", "analyses")}.</p>
        )}
      </header>
      <div className="view-body stack">
        {analyses.length === 0 && (
          <EmptyState icon={NotebookText} title="No analyses yet">
            Open a run and ask why the model made a call, or test a fix, or choose Save for the
            report wherever there is an answer. The answers are kept here and go into reports.
          </EmptyState>
        )}
        <AnalysisList analyses={analyses} />
      </div>
    </div>
  );
}

function OneAnalysis({ analysis }: { analysis: AnalysisResult }) {
  const [run, ...otherRuns] = citedRuns(analysis);
  const { id, title, sentence, basis } = analysis;
  const from = citedSource(analysis) ?? sourceIdOf(run ?? "");
  const source = useSources().find((it) => it.id === from);
  const remove = () => {
    removeAnalysis(analysis.id);
    navigate(ANALYSES);
  };
  const actions = (
    <>
      {analysis.href && (
        <a className="link" href={hrefOf(parseRoute(analysis.href))}>
          Open its set-up
        </a>
      )}
      {run && otherRuns.length === 0 && (
        <a className="link" href={hrefOf({ view: "run", run })}>
          Open the run
        </a>
      )}
      <IconButton icon={Trash2} label="Remove this analysis" onClick={remove} />
      <ExportButton runs={[]} analyses={[analysis]} name={analysis.title} />
    </>
  );
  const route = useMemo(() => ({ view: "analysis", id }) as const, [id]);
  return (
    <AnalysisView analysis={analysis} actions={actions}>
      <PinAnswer source={source} answer={{ title, sentence, basis, href: hrefOf(route) }} />
      {analysis.kind === "ask" && <NextSteps route={route} saved={analysis} />}
    </AnalysisView>
  );
}

/** In the workbench a board is worked on, and not only read. */
function ToBoard({ id, open }: Route<"analysis">) {
  useEffect(() => navigate({ view: "board", id, open }, { replace: true }), [id, open]);
  return null;
}

export default function AnalysesPage({ route }: { route: Route<"analysis"> | typeof ANALYSES }) {
  const analyses = useAnalyses();
  if (route.view === "analyses") return <AllAnalyses analyses={analyses} />;
  const analysis = analyses.find(({ id }) => id === route.id);
  if (analysis?.kind === "board") return <ToBoard {...route} />;
  if (analysis) return <OneAnalysis key={analysis.id} analysis={analysis} />;
  return (
    <div className="view">
      <EmptyState icon={NotebookText} title="This analysis is not here">
        It was removed, or the link comes from another browser.
      </EmptyState>
    </div>
  );
}
