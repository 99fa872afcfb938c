import { MessageCircleQuestion } from "lucide-react";
import { useEffect, useMemo } from "react";
import { modelTurns, turnBehind } from "../../../core/analyses/why/turns.ts";
import { findingTitle } from "../../../core/audit/finding-kinds.ts";
import { byGravity } from "../../../core/audit/runs/overview.ts";
import type { RunRow } from "../../../core/audit/runs/run-row.ts";
import { runName } from "../../../core/audit/runs/run-row.ts";
import { worstFirst } from "../../../core/audit/runs/severity.ts";
import type { RunKey } from "../../../core/model/run-key.ts";
import { viewWorker } from "../../../workers/pools.ts";
import { MarkIcon } from "../../kit/badges.tsx";
import type { Column } from "../../kit/columns.ts";
import { Counting } from "../../kit/counting.tsx";
import { EmptyState } from "../../kit/empty-state.tsx";
import { navigate } from "../../kit/routing/navigation.ts";
import { hrefOf, type Route } from "../../kit/routing/route.ts";
import { Table } from "../../kit/table.tsx";
import { useSliced } from "../../kit/use-sliced.ts";
import { useTask } from "../../kit/use-task.ts";
import { LEVEL_MARKS } from "../../kit/verdict-marks.ts";
import { ViewTitle } from "../../kit/view-layout.tsx";
import { storedRuns, useRuns } from "../../state/selectors.ts";
import { useSettings } from "../../state/settings.ts";
import { MissingRun } from "../evidence/missing-run.tsx";

function worstFinding({ findings }: RunRow) {
  return findings.filter(({ level }) => level !== "note").sort(byGravity)[0];
}

const COLUMNS: Column<RunRow>[] = [
  {
    id: "run",
    header: "Run",
    width: "minmax(200px, 1fr)",
    value: runName,
    cell: (row) => (
      <a
        className="link"
        title={runName(row)}
        href={hrefOf({ view: "why", run: row.key, choices: { finding: worstFinding(row)?.id } })}
      >
        {runName(row)}
      </a>
    ),
  },
  {
    id: "finding",
    header: "What to explain",
    width: "minmax(380px, 1.3fr)",
    value: (row) => worstFinding(row)?.kind,
    cell(row) {
      const finding = worstFinding(row);
      if (!finding) return <span className="faint">Any turn that you choose</span>;
      return (
        <span className="row">
          <MarkIcon mark={LEVEL_MARKS[finding.level]} size={14} />
          {findingTitle(finding.kind)}
          <code className="faint truncate">{finding.tool}</code>
        </span>
      );
    },
  },
  {
    id: "model",
    header: "Model",
    width: "minmax(180px, 0.6fr)",
    spare: true,
    value: ({ model }) => model,
  },
];

const WITHOUT_MODEL = COLUMNS.filter(({ id }) => id !== "model");

function RunChoice({ route }: { route: Route<"why"> }) {
  const rows = useRuns();
  const ordered = useSliced(() => worstFirst(rows), [rows]);
  if (!ordered) return <Counting />;
  return (
    <div className="view">
      <header className="view-header">
        <ViewTitle title="Causes" />
        <p className="answer">Choose a run to find what made the model act as it did.</p>
        <p className="faint">
          Inquest sends the model's turn to your model server again with parts of its context left
          out. Nothing is sent until you start.{" "}
          <a className="link" href={hrefOf({ view: "compare" })}>
            Comparing runs
          </a>{" "}
          needs no model.
        </p>
      </header>
      <Table
        label="Runs to explain"
        rows={ordered}
        columns={rows.some(({ model }) => model) ? COLUMNS : WITHOUT_MODEL}
        rowKey={({ key }) => key}
        rowHeight={34}
        sort={route.choices.sort}
        onSort={(sort) => navigate({ ...route, choices: { sort } })}
        empty={
          <EmptyState icon={MessageCircleQuestion} title="No runs yet">
            Drop a trace that holds a model's messages and calls.
          </EmptyState>
        }
      />
    </div>
  );
}

/** A list's row has no steps, so the run is read to learn which turn its finding is about. */
function GoToTurn({ run, finding }: { run: RunKey; finding?: string }) {
  const settings = useSettings();
  const findStep = useMemo(
    () => async () => {
      const [stored] = storedRuns([run]);
      const record = stored && (await viewWorker.run((worker) => worker.record(stored, settings)));
      const result = record?.results.find(({ id }) => id === finding);
      return {
        step: record && result && turnBehind(modelTurns(record.run), result, record.results)?.step,
      };
    },
    [run, finding, settings],
  );
  const { value, error } = useTask(findStep);
  useEffect(() => {
    if (value) navigate({ view: "why", run, step: value.step, choices: {} }, { replace: true });
  }, [value, run]);
  if (error) return <MissingRun error={error} />;
  return <output className="view faint view-waiting">Opening the run…</output>;
}

/** What comes before a turn is chosen: the runs, and the way from a finding to its turn. */
export default function WhyStart({ route }: { route: Route<"why"> }) {
  const { run, choices } = route;
  return run ? <GoToTurn run={run} finding={choices.finding} /> : <RunChoice route={route} />;
}
