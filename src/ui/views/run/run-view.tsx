import { type ReactNode, useDeferredValue, useMemo } from "react";
import type { GraphLayout } from "../../../core/audit/graph/graph-layout.ts";
import type { RunRecord } from "../../../core/audit/runs/run-record.ts";
import { verdictOf } from "../../../core/audit/runs/run-row.ts";
import { SLICE } from "../../../core/base/sliced.ts";
import { codeInWords } from "../../../core/base/text.ts";
import { type Pin, pinSelection } from "../../../core/investigation/pins.ts";
import { ofKind } from "../../../core/model/result.ts";
import type { Selection } from "../../../core/model/selection.ts";
import { navigate } from "../../kit/routing/navigation.ts";
import { hrefOf, type Route, RUN_TABS, type RunTab } from "../../kit/routing/route.ts";
import { useShortcuts } from "../../kit/shortcuts.ts";
import { ChangeList } from "../changes/change-list.tsx";
import type { Finding } from "../conversation/conversation-blocks.ts";
import { ConversationView } from "../conversation/conversation-view.tsx";
import { CostView } from "../cost/cost-view.tsx";
import { Inspector } from "../evidence/inspector.tsx";
import { CaptureNext, ResultSection } from "../evidence/result-card.tsx";
import { RunFacts } from "../evidence/run-facts.tsx";
import {
  fedHalves,
  findingsByGravity,
  type RunFocus,
  selectedStep,
  unclaimedFindings,
} from "../evidence/run-focus.ts";
import { GraphView } from "../graph/graph-view.tsx";
import { TimelineView } from "../timeline/timeline-view.tsx";
import { CheckStrip } from "./check-strip.tsx";
import { ClaimList } from "./claim-list.tsx";
import { RecordView, RecordWarning } from "./record-view.tsx";
import { type ToolRolesProps, ToolRolesTable } from "./tool-table.tsx";
import "../../kit/view-layout.css";
import "./run.css";

function ChecksView({
  onToolRole,
  onForgetAnswer,
  ...focus
}: RunFocus & Omit<ToolRolesProps, "tools">) {
  const { results, tools } = focus.record;
  const halves = fedHalves(focus.record);
  return (
    <>
      <ResultSection title="Calls and outcome" results={halves} focus={focus} />
      <ResultSection title="Contract rules" results={ofKind(results, "rule")} focus={focus} />
      <ResultSection title="Requirements" results={ofKind(results, "requirement")} focus={focus} />
      <CaptureNext steps={verdictOf(results).captureNext} />
      <ToolRolesTable {...{ tools, onToolRole, onForgetAnswer }} />
    </>
  );
}

interface RunViewProps extends Omit<ToolRolesProps, "tools"> {
  record: RunRecord;
  /** Absent while it is being laid out. */
  layout?: GraphLayout;
  route: Route<"run">;
  pins: readonly Pin[];
  isDismissed?(finding: Finding): boolean;
  /** The run's name, with whatever leads away from it or acts on it. */
  titleBar: ReactNode;
  /** Another run worth seeing beside this one. */
  related?: ReactNode;
  askWhy?: RunFocus["askWhy"];
  /** Pins and comments for the selection, shown in the inspector. */
  notes(selection: Selection): ReactNode;
}

function TabContent({ tab, focus, ...props }: RunViewProps & { tab: RunTab; focus: RunFocus }) {
  const { record, layout, pins } = props;
  const { selection, onSelect } = focus;
  const pinned = useMemo(
    () => new Set(pins.flatMap((pin) => selectedStep(pinSelection(pin, record.run)) ?? [])),
    [pins, record],
  );
  // The claims of a long run are drawn first, and its conversation in a task of its own.
  const isDue = useDeferredValue(true, record.run.steps.length <= SLICE);
  switch (tab) {
    case "conversation": {
      const findings = unclaimedFindings(record);
      const dismissed = new Set(
        findingsByGravity(record).filter((each) => props.isDismissed?.(each)),
      );
      return (
        <div className="sections">
          <RecordWarning record={record} href={hrefOf({ ...props.route, tab: "record" })} />
          <ClaimList focus={focus} dismissed={new Set([...dismissed].map(({ id }) => id))} />
          <ResultSection
            title="Findings"
            results={findings.filter((each) => !dismissed.has(each))}
            focus={focus}
            first={2}
          />
          <ChangeList record={record} onSelect={onSelect} />
          <CheckStrip {...focus} />
          {isDue && <ConversationView {...focus} pinned={pinned} hidden={dismissed} />}
          <ResultSection
            title="Dismissed findings"
            results={findings.filter((each) => dismissed.has(each))}
            focus={focus}
          />
        </div>
      );
    }
    case "checks":
      return (
        <div className="sections">
          <ChecksView
            {...focus}
            onToolRole={props.onToolRole}
            onForgetAnswer={props.onForgetAnswer}
          />
        </div>
      );
    case "record":
      return (
        <div className="sections">
          <RecordView {...focus} />
        </div>
      );
    case "cost":
      return (
        <div className="sections">
          <CostView {...focus} />
        </div>
      );
    case "timeline":
      return <TimelineView run={record.run} selection={selection} onSelect={onSelect} />;
    case "graph":
      if (!layout) return <output className="faint view-waiting">Laying out the graph…</output>;
      return <GraphView layout={layout} results={record.results} {...{ selection, onSelect }} />;
  }
}

export function RunView(props: RunViewProps) {
  const { record, route } = props;
  const tabs = RUN_TABS.filter((name) => name !== "cost" || record.cost);
  const tab = tabs.find((name) => name === route.tab) ?? "conversation";
  const onSelect = (selection: Selection | undefined) => navigate({ ...route, selection });
  const focus = { record, selection: route.selection, onSelect, askWhy: props.askWhy };
  const verdict = verdictOf(record.results);
  const inspected = useMemo(
    () => route.selection ?? { result: verdict.id },
    [route.selection, verdict.id],
  );

  const moveSelection = (by: number) => {
    const step = (selectedStep(route.selection) ?? -1) + by;
    if (record.run.steps[step]) navigate({ ...route, selection: { step } }, { replace: true });
  };
  useShortcuts({
    ...Object.fromEntries(
      tabs.map((name, index) => [index + 1, () => navigate({ ...route, tab: name })]),
    ),
    j: () => moveSelection(1),
    k: () => moveSelection(-1),
    Escape: () => onSelect(undefined),
  });

  return (
    <div className="view-layout">
      <div className="view">
        <header className="view-header with-tabs">
          <div className="row view-title">{props.titleBar}</div>
          <p className="answer">{verdict.sentence}</p>
          <RunFacts record={record} onSelect={onSelect} />
          {props.related}
          <nav className="tabs" aria-label="Views of this run">
            {tabs.map((name) => (
              <a
                key={name}
                href={hrefOf({ ...route, tab: name })}
                aria-current={name === tab ? "page" : undefined}
              >
                {codeInWords(name)}
              </a>
            ))}
          </nav>
        </header>
        <div key={`${record.key} ${tab}`} className="view-body" data-tab={tab}>
          <TabContent {...props} tab={tab} focus={focus} />
        </div>
      </div>
      <Inspector record={record} selection={inspected} onSelect={onSelect}>
        {props.notes(inspected)}
      </Inspector>
    </div>
  );
}
