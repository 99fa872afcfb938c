import { ArrowRight, FileDown, SlidersHorizontal } from "lucide-react";
import type { RunRecord } from "../../../core/audit/runs/run-record.ts";
import { listInWords } from "../../../core/base/text.ts";
import { type EstimateStatement, ofKind } from "../../../core/model/result.ts";
import type { Selection } from "../../../core/model/selection.ts";
import { Button } from "../../kit/button.tsx";
import { navigate } from "../../kit/routing/navigation.ts";
import { hrefOf, LAB_TABS, type Route } from "../../kit/routing/route.ts";
import { useShortcuts } from "../../kit/shortcuts.ts";
import { Inspector } from "../evidence/inspector.tsx";
import { SaveButton } from "../export/export-button.tsx";
import { GraphView } from "../graph/graph-view.tsx";
import { Note } from "../model/note.tsx";
import { AttributionTab } from "./attribution-tab.tsx";
import { Decisions, EpisodeView } from "./episode-view.tsx";
import { experimentResult, exportExperiment } from "./export-experiment.ts";
import { FlipTab } from "./flip-tab.tsx";
import { changed } from "./lab-context.ts";
import { LabTabs } from "./lab-tabs.tsx";
import { RolloutView } from "./rollout-view.tsx";
import { SetupPanel } from "./setup-panel.tsx";
import { Unanswered } from "./unanswered.tsx";
import { useLab } from "./use-lab.ts";
import "../../kit/fields.css";

type Lab = ReturnType<typeof useLab>;

interface ContentProps {
  route: Route<"lab">;
  lab: Lab;
  onSelect(selection: Selection | undefined): void;
}

function largestEstimate({ results }: RunRecord): Selection | undefined {
  const size = ({ data }: EstimateStatement) => Math.abs(data.value);
  const [largest] = ofKind(results, "estimate").sort((a, b) => size(b) - size(a));
  return largest && { result: largest.id };
}

function TabContent({ route, lab, onSelect }: ContentProps) {
  const { choices, episode, pair, state, opened } = lab;
  if (!episode) return <output className="faint">Playing the episode…</output>;
  if (!episode.value) {
    return <Unanswered episode={choices.episode} name="the episode" problem={episode.problem} />;
  }
  const { record } = episode.value;
  const focus = { selection: route.selection, onSelect };
  switch (route.tab ?? "episode") {
    case "episode":
      return (
        <EpisodeView record={record} {...focus}>
          <div className="row row-wrap">
            <Decisions decisions={episode.value.decisions} />
            <a
              className="row link push-right"
              href={hrefOf({ ...changed(route, {}), tab: "attribution" })}
            >
              Find out why <ArrowRight aria-hidden size={14} />
            </a>
          </div>
        </EpisodeView>
      );
    case "flip":
      return <FlipTab {...{ route, choices, pair }} />;
    case "attribution":
      if (opened) return <RolloutView {...opened} {...focus} back={hrefOf(changed(route, {}))} />;
      return (
        <AttributionTab
          {...{ route, choices, state }}
          episode={episode.value}
          isFresh={episode.isFresh}
        />
      );
    case "graph":
      return (
        <GraphView
          key={record.results.length}
          layout={record.layout}
          results={record.results}
          lead={largestEstimate(record)}
          {...focus}
        />
      );
  }
}

/** The run to which a selection refers. */
function recordInView({ tab, choices }: Route<"lab">, { episode, pair, opened }: Lab) {
  if (tab === "flip") return pair?.value?.[choices.side === "b" ? "b" : "a"];
  return opened ? opened.rollout.record : episode?.value?.record;
}

export default function LabPage({ route }: { route: Route<"lab"> }) {
  const lab = useLab(route);
  const { choices, episode, state, resting } = lab;
  const { selection, tab = "episode" } = route;
  const onSelect = (selected: Selection | undefined) => navigate({ ...route, selection: selected });
  useShortcuts({
    ...Object.fromEntries(
      LAB_TABS.map((name, index) => [
        index + 1,
        () => navigate({ ...changed(route, {}), tab: name }),
      ]),
    ),
    Escape: () => onSelect(undefined),
  });
  const inspected = selection && recordInView(route, lab);
  const exportable = episode?.isFresh && (!state || resting) ? episode.value?.record : undefined;
  return (
    <div className="view-layout with-setup">
      <div className="view">
        <header className="view-header with-tabs">
          <div className="row view-title">
            <h1>Lab</h1>
            <span className="faint truncate">
              {choices.world.title} · {choices.scenario.title}
            </span>
            <span className="push-right" />
            {inspected && (
              <Button icon={SlidersHorizontal} onClick={() => onSelect(undefined)}>
                Set-up
              </Button>
            )}
            {exportable && resting && (
              <SaveButton secondary answer={() => experimentResult(choices, resting)} />
            )}
            <Button
              icon={FileDown}
              look="primary"
              disabled={!exportable}
              onClick={() => exportable && exportExperiment(choices, exportable, resting)}
            >
              Export report
            </Button>
          </div>
          {choices.ignored.length > 0 && (
            <Note tone="caution">
              This link's {listInWords(choices.ignored)} could not be used, so the default applies.
            </Note>
          )}
          <LabTabs route={route} />
        </header>
        <div
          key={`${tab} ${lab.opened?.rollout.name}`}
          className="view-body"
          data-tab={episode?.value && tab}
        >
          <TabContent {...{ route, lab, onSelect }} />
        </div>
      </div>
      {inspected ? (
        <Inspector record={inspected} {...{ selection, onSelect }}>
          {null}
        </Inspector>
      ) : (
        <SetupPanel {...{ route, choices }} decisions={episode?.value?.decisions} />
      )}
    </div>
  );
}
