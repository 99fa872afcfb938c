import { Layers } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import {
  countGroups,
  countReliability,
  GROUPINGS,
  type Group,
  type Grouping,
  groupsSentence,
} from "../../../core/audit/runs/groups.ts";
import {
  countPatterns,
  type Pattern,
  patternsSentence,
} from "../../../core/audit/runs/patterns.ts";
import type { TagsByRun } from "../../../core/audit/runs/run-filter.ts";
import type { RunRow } from "../../../core/audit/runs/run-row.ts";
import { codeInWords, percent, plural } from "../../../core/base/text.ts";
import type { Column } from "../../kit/columns.ts";
import { Counting } from "../../kit/counting.tsx";
import { EmptyState } from "../../kit/empty-state.tsx";
import { Checkbox } from "../../kit/fields.tsx";
import { navigate } from "../../kit/routing/navigation.ts";
import { hrefOf, type Route } from "../../kit/routing/route.ts";
import { SearchField } from "../../kit/search-field.tsx";
import { Table } from "../../kit/table.tsx";
import { useFilteredRuns } from "../../kit/use-filtered-runs.ts";
import { useSliced } from "../../kit/use-sliced.ts";
import { ViewTitle } from "../../kit/view-layout.tsx";
import { countColumn, rateColumn } from "./columns.tsx";
import { PatternTable } from "./pattern-table.tsx";
import "../../kit/view-layout.css";
import "../../kit/run-list.css";
import "./patterns.css";

function reliabilityColumn(k: number): Column<Group> {
  const value = ({ reliability }: Group) => reliability[k - 1];
  const cell = (group: Group) =>
    value(group) === undefined ? undefined : percent(value(group) ?? 0);
  return { id: `pass${k}`, header: `pass^${k}`, width: "78px", numeric: true, value, cell };
}

function groupColumns(groups: readonly Group[], by: Grouping, source?: string): Column<Group>[] {
  const largestK = groups.reduce((most, { reliability }) => Math.max(most, reliability.length), 0);
  return [
    {
      id: "group",
      header: codeInWords(by),
      width: "minmax(200px, 2fr)",
      value: ({ name }) => name,
      cell: ({ key, name }) => (
        <a
          className="pattern-name"
          href={hrefOf({ view: "runs", filter: { [by]: key, source } })}
          title={name}
        >
          {name}
        </a>
      ),
    },
    countColumn("runs", "Runs", ({ runs }) => runs),
    ...(by === "task" ? [] : [countColumn<Group>("tasks", "Tasks", ({ tasks }) => tasks)]),
    rateColumn({ id: "passing", header: "Passed" }, "good", ({ passing, judged }) => [
      passing,
      judged,
    ]),
    rateColumn({ id: "flagged", header: "With a finding" }, "caution", ({ flagged, runs }) => [
      flagged,
      runs,
    ]),
    ...[...new Set([2, largestK])].filter((k) => k > 1 && k <= largestK).map(reliabilityColumn),
  ];
}

interface GroupTableProps {
  groups: Group[];
  by: Grouping;
  route: Route<"patterns">;
  toolbar: ReactNode;
}

function GroupTable({ groups, by, route, toolbar }: GroupTableProps) {
  const columns = useMemo(() => groupColumns(groups, by, route.source), [groups, by, route.source]);
  return (
    <Table
      rowHeight={34}
      label="Groups"
      rows={groups}
      columns={columns}
      rowKey={({ key }) => key}
      sort={route.sort}
      onSort={(sort) => navigate({ ...route, sort })}
      toolbar={toolbar}
      empty={
        <EmptyState icon={Layers} title="Nothing to group">
          {by === "tag"
            ? "Tag some runs, and each tag gets a row."
            : `Runs that record a ${by} appear here.`}
        </EmptyState>
      }
    />
  );
}

function Reliability({ rows }: { rows: readonly RunRow[] }) {
  const reliability = useSliced(() => countReliability(rows), [rows]);
  if (!reliability?.tasks) return null;
  const { tasks, passK } = reliability;
  return (
    <div className="row row-wrap reliability">
      {Array.from(passK.entries(), ([index, chance]) => (
        <span key={`pass^${index + 1}`} className="stack">
          <span>
            <span className="faint">pass^{index + 1}</span> <b>{percent(chance)}</b>
          </span>
          <span className="rate" data-tone="good" aria-hidden>
            <span>
              <i style={{ width: percent(chance) }} />
            </span>
          </span>
        </span>
      ))}
      <p className="faint">
        The chance that k trials of one task all pass, over the {plural(tasks, "task")} that a model
        tried more than once.
      </p>
    </div>
  );
}

interface PatternsViewProps {
  rows: RunRow[];
  tags: TagsByRun;
  route: Route<"patterns">;
  actions?: ReactNode;
  patternAction?(pattern: Pattern): ReactNode;
}

/** What keeps going wrong, and how the runs divide. */
export function PatternsView({
  rows: all,
  tags,
  route,
  actions,
  patternAction,
}: PatternsViewProps) {
  const { source, q, notes } = route;
  const rows = useFilteredRuns(all, { source, q }, tags);
  const found = useSliced(
    function* () {
      return rows && (yield* countPatterns(rows, { withNotes: notes }));
    },
    [rows, notes],
  );
  // The grouping goes with its groups, which may be a moment behind the route.
  const grouped = useSliced(
    function* () {
      const { by } = route;
      return rows && { by, groups: by ? yield* countGroups(rows, by, tags) : [] };
    },
    [rows, route.by, tags],
  );
  if (!rows || !found || !grouped) return <Counting />;
  const { by, groups } = grouped;
  const tab = (to: Grouping | undefined, name: string) => (
    <a
      key={name}
      href={hrefOf({ ...route, by: to, sort: undefined })}
      aria-current={to === by ? "page" : undefined}
    >
      {name}
    </a>
  );
  const search = (
    <SearchField
      label="Count only these runs"
      placeholder="Narrow by file, model or tag"
      value={q}
      onChange={(words) => navigate({ ...route, q: words }, { replace: Boolean(words && q) })}
    />
  );
  const toolbar = (
    <>
      {search}
      <Checkbox
        className="row faint"
        checked={notes ?? false}
        onChange={() => navigate({ ...route, notes: !notes })}
      >
        Include notes
      </Checkbox>
      {found.cutOff > 0 && (
        <a
          className="link faint-link"
          href={hrefOf({ view: "runs", filter: { record: "cut-off", source, q } })}
        >
          {plural(found.cutOff, "cut-off run is", "cut-off runs are")} listed apart
        </a>
      )}
    </>
  );
  return (
    <div className="view">
      <header className="view-header with-tabs">
        <ViewTitle title="Patterns">{actions}</ViewTitle>
        <p className="answer">{by ? groupsSentence(groups, by) : patternsSentence(found)}</p>
        <p className="faint">
          A run passes by its label; without one, by its outcome or its expected calls. A pattern
          correlates with failure, which does not make it the cause.
        </p>
        <Reliability rows={rows} />
        <nav className="tabs" aria-label="Groupings">
          {tab(undefined, "By finding")}
          {GROUPINGS.map((grouping) => tab(grouping, `By ${grouping}`))}
        </nav>
      </header>
      {by ? (
        <GroupTable groups={groups} by={by} route={route} toolbar={search} />
      ) : (
        <PatternTable found={found} route={route} toolbar={toolbar} action={patternAction} />
      )}
    </div>
  );
}
