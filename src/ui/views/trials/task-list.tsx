import { GitFork } from "lucide-react";
import { useMemo } from "react";
import { taskName } from "../../../core/analyses/compare/comparison.ts";
import { findTrialSets, type TrialSet } from "../../../core/analyses/trials/trial-sets.ts";
import { tallyInWords } from "../../../core/analyses/trials/trial-tree.ts";
import { plural } from "../../../core/base/text.ts";
import type { Column } from "../../kit/columns.ts";
import { Counting } from "../../kit/counting.tsx";
import { EmptyState } from "../../kit/empty-state.tsx";
import { fileName } from "../../kit/format.ts";
import { navigate } from "../../kit/routing/navigation.ts";
import { hrefOf, type Route } from "../../kit/routing/route.ts";
import { Table } from "../../kit/table.tsx";
import { useSliced } from "../../kit/use-sliced.ts";
import { ViewTitle } from "../../kit/view-layout.tsx";
import { useRuns } from "../../state/selectors.ts";
import { TallyMarks } from "./tally-marks.tsx";

function taskColumns({ on }: Route<"trials">): Column<TrialSet>[] {
  return [
    {
      id: "task",
      header: "Task",
      width: "minmax(160px, 1fr)",
      value: ({ task }) => task.id,
      cell: ({ task, first }) => (
        <span className="run-name">
          <a href={hrefOf({ view: "trials", run: first, on })}>{taskName({ task: task.id })}</a>
        </span>
      ),
    },
    {
      id: "trials",
      header: "Trials",
      width: "80px",
      numeric: true,
      value: ({ rows }) => rows.length,
    },
    {
      id: "results",
      header: "Results",
      width: "150px",
      value: tallyInWords,
      rank: ({ passed, failed }) => (passed + failed > 0 ? passed / (passed + failed) : undefined),
      cell: (set) => <TallyMarks tally={set} />,
    },
    { id: "on", header: "Judged on", width: "110px", value: (set) => set.on },
    {
      id: "model",
      header: "Model",
      width: "minmax(200px, 1fr)",
      spare: true,
      value: ({ model }) => model,
    },
    {
      id: "files",
      header: "Files",
      width: "minmax(240px, 1.5fr)",
      value: ({ rows }) => {
        const [first = "", ...others] = new Set(rows.map(({ path }) => path));
        return fileName(first) + (others.length > 0 ? ` and ${others.length} more` : "");
      },
    },
  ];
}

export function TaskList({ route }: { route: Route<"trials"> }) {
  const rows = useRuns();
  const sets = useSliced(() => findTrialSets(rows, route.on), [rows, route.on]);
  const columns = useMemo(() => taskColumns(route), [route]);
  if (!sets) return <Counting />;
  const mixed = sets.filter(({ passed, failed }) => passed > 0 && failed > 0).length;
  return (
    <div className="view">
      <header className="view-header">
        <ViewTitle title="Trials" />
        {sets.length > 0 && (
          <p className="answer">
            {plural(sets.length, "task has", "tasks have")} several trials.{" "}
            {mixed > 0
              ? `In ${mixed}, some passed and others failed: open one to see where they diverge.`
              : "None has both a pass and a failure."}
          </p>
        )}
      </header>
      <Table
        rowHeight={34}
        label="Tasks"
        {...{ rows: sets, columns }}
        rowKey={({ first }) => first}
        sort={route.sort}
        onSort={(sort) => navigate({ ...route, sort })}
        toolbar={<span className="faint">Trials are grouped by task and by recorded model.</span>}
        empty={
          <EmptyState icon={GitFork} title="No task was run more than once">
            Add several runs of one task by one model, to see where the passing and failing ones
            diverge. It takes no model calls.
          </EmptyState>
        }
      />
    </div>
  );
}
