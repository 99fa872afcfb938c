import { proxy } from "comlink";
import { useMemo } from "react";
import { analysesOf, joinedResults } from "../../core/analyses/analysis.ts";
import { isReviewTag } from "../../core/audit/runs/marks.ts";
import type { RunRecord } from "../../core/audit/runs/run-record.ts";
import type { RunHandle } from "../../core/formats/open-run.ts";
import { dismissalFinder } from "../../core/investigation/dismissals.ts";
import { viewWorker } from "../../workers/pools.ts";
import type { StoredRun } from "../../workers/stored-run.ts";
import type { StoredSettings } from "../../workers/stored-settings.ts";
import type { RecordPage } from "../../workers/tasks/runs.ts";
import type { Route } from "../kit/routing/route.ts";
import { TagChip } from "../kit/tag-chip.tsx";
import { useTask } from "../kit/use-task.ts";
import { useAnalyses } from "../state/analyses.ts";
import { chooseAnswerMeaning, chooseToolRole, untagRun } from "../state/editing.ts";
import { useListRoute } from "../state/list-route.ts";
import { storedRuns, usePins, useRuns, useTagsByRun } from "../state/selectors.ts";
import { useSettings } from "../state/settings.ts";
import { useWorkspace } from "../state/workspace.ts";
import { AnalysisLinks } from "../views/analyses/analysis-links.tsx";
import { NearestPassing } from "../views/compare/nearest-passing.tsx";
import { SiblingTrials } from "../views/compare/trials-links.tsx";
import { RuleMaker } from "../views/contract/rule-maker.tsx";
import { MissingRun } from "../views/evidence/missing-run.tsx";
import { OpenBoardLink } from "../views/evidence/open-board.tsx";
import { findingSelection, selectedResult } from "../views/evidence/run-focus.ts";
import { ExportButton } from "../views/export/export-button.tsx";
import { AskWhy, AskWhyButton, AskWhyLink } from "../views/fix/ask-why.tsx";
import { DismissFinding } from "../views/patterns/dismissals.tsx";
import { PinEditor } from "../views/pins/pin-editor.tsx";
import { ReviewBar } from "../views/review/review-bar.tsx";
import { CorrectAnswer, CorrectClaim } from "../views/run/corrections.tsx";
import { RunTitle } from "../views/run/run-title.tsx";
import { RunView } from "../views/run/run-view.tsx";
import { useShownRuns } from "../views/runs/run-table.tsx";
import { TagButton } from "../views/runs/tag-button.tsx";

async function readRecord(stored: StoredRun, settings: StoredSettings): Promise<RunRecord> {
  const pages: RecordPage[] = [];
  const onPage = proxy((page: RecordPage) => void pages.push(page));
  const record = await viewWorker.run((worker) => worker.recordInPages(stored, settings, onPage));
  const steps = pages.flatMap((page) => page.steps);
  return {
    ...record,
    run: { ...record.run, steps },
    results: pages.flatMap((page) => page.results),
  };
}

/** Reads the run in a worker, and lays out its graph only when the graph is asked for. */
function useOpenRun({ run: key, tab }: Route<"run">, handle: RunHandle | undefined) {
  const settings = useSettings();
  const joined = useWorkspace(({ analyses }) =>
    joinedResults(key, analyses)
      .map(({ inputsDigest }) => inputsDigest)
      .join(),
  );
  // biome-ignore lint/correctness/useExhaustiveDependencies: a check on this page changes what is joined to the run
  const stored = useMemo(() => handle && storedRuns([key])[0], [key, handle, joined]);
  const read = useMemo(() => stored && (() => readRecord(stored, settings)), [stored, settings]);
  const wantsGraph = tab === "graph";
  const draw = useMemo(() => {
    if (!stored || !wantsGraph) return undefined;
    return async () => ({
      of: read,
      layout: await viewWorker.run((worker) => worker.layout(stored, settings)),
    });
  }, [stored, settings, wantsGraph, read]);
  const record = useTask(read);
  const graph = useTask(draw);
  return {
    record: record.value,
    layout: graph.value?.of === read ? graph.value?.layout : undefined,
    error: record.error ?? (wantsGraph ? graph.error : undefined),
  };
}

export default function RunPage({ route }: { route: Route<"run"> }) {
  const rows = useRuns();
  const tags = useTagsByRun();
  const allPins = usePins();
  const { route: listRoute, review } = useListRoute();
  const { shown } = useShownRuns(rows, tags, listRoute);
  // It is a new one each time that a followed file grows.
  const handle = useMemo(
    () => rows.find(({ key }) => key === route.run)?.handle,
    [rows, route.run],
  );
  const { record, layout, error } = useOpenRun(route, handle);
  const pins = useMemo(() => allPins.filter(({ run }) => run === route.run), [allPins, route.run]);
  const analyses = analysesOf(route.run, useAnalyses());
  const dismissalOf = dismissalFinder(useWorkspace((workspace) => workspace.dismissals));

  if (!handle || error) return <MissingRun error={error} />;
  if (!record) return <output className="view faint view-waiting">Opening the run…</output>;
  const chips = tags[record.key]
    ?.filter((name) => !isReviewTag(name))
    .map((name) => <TagChip key={name} name={name} onRemove={() => untagRun(record.key, name)} />);
  return (
    <RunView
      record={record}
      layout={layout}
      route={route}
      pins={pins}
      isDismissed={({ id, data: { kind, tool, rule } }) =>
        Boolean(dismissalOf(record.key, { id, kind, tool, rule }))
      }
      askWhy={(result) => <AskWhyLink {...{ record, result }} />}
      onToolRole={chooseToolRole}
      onForgetAnswer={(answer) => chooseAnswerMeaning(answer, undefined)}
      related={
        <>
          <NearestPassing run={record.key} />
          <SiblingTrials run={record.key} />
          <AnalysisLinks analyses={analyses} />
          {record.key === route.run && <ReviewBar route={route} />}
        </>
      }
      titleBar={
        <RunTitle
          record={record}
          route={route}
          list={
            review?.rows.some(({ key }) => key === record.key)
              ? review
              : { route: listRoute, rows: shown }
          }
          tags={chips}
        >
          <AskWhyButton record={record} selection={route.selection} />
          <TagButton runs={[record.key]} />
          <ExportButton runs={[record.key]} name={record.run.id} />
        </RunTitle>
      }
      notes={(selection) => (
        <>
          <OpenBoardLink
            run={record.key}
            result={selectedResult({ record, selection: findingSelection(record, selection) })}
          />
          <AskWhy record={record} selection={findingSelection(record, selection)} />
          <DismissFinding record={record} selection={findingSelection(record, selection)} />
          <CorrectClaim record={record} selection={selection} />
          <CorrectAnswer record={record} selection={selection} />
          <RuleMaker record={record} selection={selection} />
          <PinEditor record={record} selection={selection} pins={pins} />
        </>
      )}
    />
  );
}
