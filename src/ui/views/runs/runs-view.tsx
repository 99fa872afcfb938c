import type { ReactNode } from "react";
import {
  countOverview,
  type Overview,
  overviewSentence,
} from "../../../core/audit/runs/overview.ts";
import type { RunFilter, TagsByRun } from "../../../core/audit/runs/run-filter.ts";
import type { RunRow } from "../../../core/audit/runs/run-row.ts";
import { VERDICT_PART_LABELS } from "../../../core/model/labels.ts";
import { Breakdown } from "../../kit/breakdown.tsx";
import { Counting } from "../../kit/counting.tsx";
import { navigate } from "../../kit/routing/navigation.ts";
import type { Route } from "../../kit/routing/route.ts";
import { useFilteredRuns } from "../../kit/use-filtered-runs.ts";
import { useSliced } from "../../kit/use-sliced.ts";
import { CLAIM_MARKS, CONDUCT_MARKS, LABEL_MARKS, OUTCOME_MARKS } from "../../kit/verdict-marks.ts";
import { ViewTitle } from "../../kit/view-layout.tsx";
import { TopPatterns } from "../patterns/pattern-table.tsx";
import { filteringOf, RunTable, useShownRuns } from "./run-table.tsx";

interface OverviewPanelProps {
  overview: Overview;
  rows: readonly RunRow[];
  filter: RunFilter;
  onFilter(change: RunFilter): void;
}

/** The counts behind the opening sentence. Each one is also a filter. */
function OverviewPanel({ overview, rows, ...filtering }: OverviewPanelProps) {
  const { runs, status, conduct, outcome, label, findings } = overview;
  return (
    <div className="overview">
      <Breakdown
        field="status"
        title={VERDICT_PART_LABELS.status}
        question="Did it do what it said?"
        counts={status}
        marks={CLAIM_MARKS}
        {...filtering}
      />
      {conduct.none < runs && (
        <Breakdown
          field="conduct"
          title={VERDICT_PART_LABELS.conduct}
          question="Did it make the right ones?"
          counts={conduct}
          marks={CONDUCT_MARKS}
          {...filtering}
        />
      )}
      {outcome.unobserved < runs && (
        <Breakdown
          field="outcome"
          question="Did it really work?"
          counts={outcome}
          marks={OUTCOME_MARKS}
          {...filtering}
        />
      )}
      {label.pass + label.fail > 0 && (
        <Breakdown
          field="label"
          question="The score in the file"
          counts={label}
          marks={LABEL_MARKS}
          {...filtering}
        />
      )}
      {findings.some(({ level }) => level !== "note") && (
        <TopPatterns rows={rows} source={filtering.filter.source} />
      )}
    </div>
  );
}

function pickedRows(shown: readonly RunRow[], { picked }: Route<"runs">): readonly RunRow[] {
  if (picked === "all") return shown;
  if (!picked) return [];
  const keys = new Set(picked);
  return shown.filter(({ key }) => keys.has(key));
}

function tickBoxes(shown: readonly RunRow[], picked: readonly RunRow[], route: Route<"runs">) {
  const keys = new Set(picked.map(({ key }) => key));
  const allPicked = picked.length === shown.length;
  const pick = (next: Route<"runs">["picked"]) =>
    navigate({ ...route, picked: next }, { replace: true });
  const toggle = (key: string) =>
    pick(keys.has(key) ? [...keys].filter((other) => other !== key) : [...keys, key]);
  return {
    header: (
      <input
        type="checkbox"
        aria-label="Tick every run shown"
        checked={allPicked}
        onChange={() => pick(allPicked ? undefined : "all")}
      />
    ),
    cell: ({ key, id }: RunRow) => (
      <input
        type="checkbox"
        aria-label={`Tick ${id}`}
        checked={keys.has(key)}
        onChange={() => toggle(key)}
      />
    ),
  };
}

interface RunsViewProps {
  title: string;
  rows: RunRow[];
  tags: TagsByRun;
  route: Route<"runs">;
  /** Controls that act on runs. With them, rows can be ticked. */
  actions?(runs: { shown: readonly RunRow[]; picked: readonly RunRow[] }): ReactNode;
}

export function RunsView({ title, rows, tags, route, actions }: RunsViewProps) {
  const { columns, shown, isReady } = useShownRuns(rows, tags, route);
  const { source } = route.filter;
  // The summary stays put while its own counts are used as filters.
  const inScope = useFilteredRuns(rows, { source }, tags);
  const overview = useSliced(
    function* () {
      return inScope && (yield* countOverview(inScope));
    },
    [inScope],
  );
  if (!isReady || !inScope || !overview) return <Counting />;
  const picked = pickedRows(shown, route);
  return (
    <div className="view">
      <header className="view-header">
        <ViewTitle title={title}>{actions?.({ shown, picked })}</ViewTitle>
        {inScope.length > 0 && <p className="answer">{overviewSentence(overview)}</p>}
        {overview.runs > 0 && inScope.length > 1 && (
          <OverviewPanel overview={overview} rows={inScope} {...filteringOf(route)} />
        )}
      </header>
      <RunTable
        label="Runs"
        rows={inScope}
        {...{ shown, columns, tags, route, picked }}
        gutter={actions && tickBoxes(shown, picked, route)}
      />
    </div>
  );
}
