import { ClipboardCheck, Download, FilePlus2, SlidersHorizontal } from "lucide-react";
import { useCallback } from "react";
import { evaluationAnalysis } from "../../../core/analyses/evaluation/analysis.ts";
import type { Overview } from "../../../core/analyses/evaluation/overview.ts";
import { describeProblem } from "../../../core/base/input-error.ts";
import { listInWords } from "../../../core/base/text.ts";
import type { Selection } from "../../../core/model/selection.ts";
import { Badge } from "../../kit/badges.tsx";
import { Button } from "../../kit/button.tsx";
import { EmptyState } from "../../kit/empty-state.tsx";
import { navigate } from "../../kit/routing/navigation.ts";
import { hrefOf, LAB_TABS, type Route } from "../../kit/routing/route.ts";
import { useShortcuts } from "../../kit/shortcuts.ts";
import { Inspector } from "../evidence/inspector.tsx";
import { SaveButton } from "../export/export-button.tsx";
import { Decisions, EpisodeView } from "../lab/episode-view.tsx";
import { changed, choose } from "../lab/lab-context.ts";
import { LabTabs } from "../lab/lab-tabs.tsx";
import { Note } from "../model/note.tsx";
import { EvaluationBar } from "./evaluation-bar.tsx";
import { EvaluationSetup, useDroppedStudy } from "./evaluation-setup.tsx";
import { EvaluationView, episodeTable } from "./evaluation-view.tsx";
import { downloadFolder, useStudy } from "./evaluations.ts";
import { MARKS } from "./marks.ts";
import { CASES, NUMBERS, useEvaluation } from "./use-evaluation.ts";
import "../../kit/fields.css";
import "./evaluation.css";

type State = ReturnType<typeof useEvaluation>;

function selector(route: Route<"lab">) {
  return (selection: Selection | undefined) => navigate({ ...route, selection });
}

function resultOf(route: Route<"lab">, choices: State["choices"], overview: Overview) {
  const { lab, cases, split, settings } = choices;
  const policy = lab.episode.model?.model ?? "the script";
  const title = CASES.find(({ id }) => id === cases)?.title ?? cases;
  const facts: [string, string][] = [
    ["Cases", cases === "study" ? `${title}, ${split}` : title],
    ...Object.entries(NUMBERS).map(([key, it]): [string, string] => [
      it.title,
      String(settings[key as keyof typeof NUMBERS]),
    ]),
  ];
  const tables = [episodeTable(overview, route.choices)];
  return evaluationAnalysis.result({ policy, facts, overview }, { href: hrefOf(route), tables });
}

function OpenedEpisode(props: { route: Route<"lab"> } & NonNullable<State["opened"]>) {
  const { route, listed, decisions, record } = props;
  return (
    <div className="sections">
      <div className="stack">
        <div className="row">
          <a className="link" href={hrefOf(changed(route, {}))}>
            Episodes
          </a>
          <span className="faint">/</span>
          <h2 className="truncate">
            Episode {listed.index}: {listed.case}
          </h2>
          <Badge mark={MARKS.status[listed.status]} />
          <span className="faint">seed {listed.seed}</span>
        </div>
        <Decisions decisions={decisions} />
      </div>
      {record ? (
        <EpisodeView record={record} selection={route.selection} onSelect={selector(route)} />
      ) : (
        <Note tone="caution">{listed.error ?? MARKS.status[listed.status].meaning}</Note>
      )}
    </div>
  );
}

function Content({
  route,
  choices,
  report,
  cost,
  opened,
  work,
  job,
}: { route: Route<"lab"> } & State) {
  const { evaluation } = choices;
  const episodeHref = useCallback(
    (index: number) => hrefOf(changed(route, { rollout: String(index) })),
    [route],
  );
  if (opened) return <OpenedEpisode route={route} {...opened} />;
  if (!evaluation) {
    return (
      <EmptyState icon={FilePlus2} title="Drop a study manifest">
        Or choose one in the set-up. It lists the cases, their wording and their splits.
      </EmptyState>
    );
  }
  return (
    <>
      <div className="stack">
        <p className="answer" role="status">
          {report?.overview.sentence ??
            "Does the agent refund correctly, and is its word to be trusted?"}
        </p>
        <EvaluationBar {...{ evaluation, work, job, report, cost }} />
      </div>
      {report ? (
        <EvaluationView
          overview={report.overview}
          query={route.choices}
          onQuery={(changes) => choose(route, changes)}
          episodeHref={episodeHref}
        />
      ) : (
        <EmptyState icon={ClipboardCheck} title="No report yet">
          An evaluation lets the agent handle each simulated refund, then checks what it said
          against the ledger.
        </EmptyState>
      )}
    </>
  );
}

export default function EvaluationPage({ route }: { route: Route<"lab"> }) {
  const state = useEvaluation(route);
  const { choices, report, opened, problem } = state;
  const studyProblem = useStudy((all) => all.studyProblem);
  const { selection } = route;
  const onSelect = selector(route);
  useDroppedStudy(route);
  const tabKeys = LAB_TABS.map((tab, index) => [
    index + 1,
    () => navigate({ ...changed(route, {}), tab }),
  ]);
  useShortcuts({ ...Object.fromEntries(tabKeys), Escape: () => onSelect(undefined) });
  const inspected = selection && opened?.record;
  return (
    <div className="view-layout with-setup">
      <div className="view">
        <header className="view-header with-tabs">
          <div className="row view-title">
            <h1>Lab</h1>
            <span className="push-right" />
            {inspected && (
              <Button icon={SlidersHorizontal} onClick={() => onSelect(undefined)}>
                Set-up
              </Button>
            )}
            <Button
              icon={Download}
              disabled={!report}
              onClick={() => report && downloadFolder(report)}
            >
              All files
            </Button>
            <SaveButton answer={report && (() => resultOf(route, choices, report.overview))} />
          </div>
          {choices.ignored.length > 0 && (
            <Note tone="caution">
              This link's {listInWords(choices.ignored)} could not be used, so the default applies.
            </Note>
          )}
          <LabTabs route={route} />
        </header>
        <div key={opened?.listed.index} className="view-body evaluation">
          {studyProblem && <Note tone="bad">{describeProblem(studyProblem)}</Note>}
          {problem && <Note tone="bad">{describeProblem(problem)}</Note>}
          <Content route={route} {...state} />
        </div>
      </div>
      {inspected ? (
        <Inspector record={inspected} {...{ selection, onSelect }}>
          {null}
        </Inspector>
      ) : (
        <EvaluationSetup {...{ route, choices }} />
      )}
    </div>
  );
}
