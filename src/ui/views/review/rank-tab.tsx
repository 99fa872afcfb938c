import { proxy } from "comlink";
import { Download, ListOrdered, Play, Upload } from "lucide-react";
import { useEffect, useMemo, useState } from "react";
import { rankAnalysis } from "../../../core/analyses/rank/analysis.ts";
import { rankingSentence } from "../../../core/analyses/rank/ranking.ts";
import { markTag, RUN_MARKS, type RunMark } from "../../../core/audit/runs/marks.ts";
import type { RunRow } from "../../../core/audit/runs/run-row.ts";
import { fingerprintOf } from "../../../core/audit/runs/same-runs.ts";
import { plural } from "../../../core/base/text.ts";
import type { ListedRun } from "../../../core/investigation/source-rows.ts";
import type { RunKey } from "../../../core/model/run-key.ts";
import type { Tag } from "../../../storage/database.ts";
import { askWorkers, rankWorker } from "../../../workers/pools.ts";
import { BasisBadge } from "../../kit/badges.tsx";
import { Button } from "../../kit/button.tsx";
import { type Column, useSortedRows } from "../../kit/columns.ts";
import { downloadCsv } from "../../kit/csv.tsx";
import { EmptyState } from "../../kit/empty-state.tsx";
import { FileButton } from "../../kit/file-button.tsx";
import { navigate } from "../../kit/routing/navigation.ts";
import { hrefOf, type Route } from "../../kit/routing/route.ts";
import { Table } from "../../kit/table.tsx";
import { useTask } from "../../kit/use-task.ts";
import { reportProblems } from "../../state/activity.ts";
import { runJob } from "../../state/jobs.ts";
import { rememberReview } from "../../state/list-route.ts";
import { isMarkOrNote, markRuns } from "../../state/review.ts";
import { useRuns } from "../../state/selectors.ts";
import { useSettings } from "../../state/settings.ts";
import { useWorkspace } from "../../state/workspace.ts";
import { SaveButton } from "../export/export-button.tsx";
import { RANK_CAVEAT, RANK_COLUMNS } from "./rank-view.tsx";
import { ReviewHeader } from "./review-header.tsx";
import { withTitles } from "./run-name.tsx";
import { runPages, useKeys } from "./run-pages.ts";

function useRanking(rows: readonly RunRow[]) {
  const [settings, { keys, stamp }] = [useSettings(), useKeys(rows)];
  // A followed run grows under the same key.
  const steps = useMemo(() => rows.reduce((sum, row) => sum + (row.steps ?? 0), 0), [rows]);
  const [tries, setTries] = useState(0);
  const read = useMemo(
    () => async (unwanted: AbortSignal) => {
      const isRead = await runJob(
        "Ranking runs",
        ({ signal, progress }) =>
          rankWorker.run(async (worker) => {
            await worker.readForRanking(
              `${stamp} ${steps} ${settings.stamp}`,
              runPages(keys),
              settings,
              proxy(progress),
            );
            return true;
          }, signal),
        unwanted,
      );
      return { isRead, tries };
    },
    [keys, stamp, steps, settings, tries],
  );
  const reading = useTask(read).value;
  const rank = useMemo(() => {
    if (!reading?.isRead) return undefined;
    const marks = new Map<RunKey, RunMark>();
    for (const { key, mark } of rows) if (mark) marks.set(key, mark);
    return () => rankWorker.run(async (worker) => worker.rank(marks));
  }, [reading, rows]);
  const { value } = useTask(rank);
  const isStopped = reading?.tries === tries && !reading.isRead;
  return {
    ranking: isStopped ? undefined : value,
    retry: isStopped ? () => setTries(tries + 1) : undefined,
  };
}

async function importMarks(file: File, rows: readonly ListedRun[]): Promise<void> {
  const named = rows.map(({ key, id, path, alsoIn, handle: { print } }) => ({
    key,
    id,
    path,
    alsoIn,
    print,
  }));
  const { value, problem } = await askWorkers.run(async (worker) => worker.readMarks(file, named));
  if (problem) reportProblems([{ ...problem, file: file.name }]);
  if (!value) return;
  const count = [...value.marks.values()].filter((each) => each.value).length;
  markRuns(value.marks, `Imported ${plural(count, "mark")}.`);
  if (value.warning) {
    reportProblems([
      { file: file.name, problem: value.warning, remedy: "Add their files, and import it again." },
    ]);
  }
}

function exportMarks(rows: readonly ListedRun[], tags: readonly Tag[]) {
  const notes = new Map(tags.filter(isMarkOrNote).map(({ run, note }) => [run, note]));
  const values: Record<string, Column<ListedRun>["value"]> = {
    file: ({ path }) => path,
    run: ({ id }) => id,
    mark: ({ mark }) => mark,
    note: ({ key }) => notes.get(key),
    fingerprint: ({ handle }) => fingerprintOf(handle),
  };
  const columns = Object.entries(values).map(([id, value]) => ({ id, header: id, value }));
  return downloadCsv(
    "marks",
    columns,
    rows.filter(({ key }) => notes.has(key)),
  );
}

export function RankTab({ route }: { route: Route<"review"> }) {
  const rows = useRuns();
  const { ranking, retry } = useRanking(rows);
  const marked = useMemo(() => rows.filter(({ mark }) => mark), [rows]);
  const tags = useWorkspace((workspace) => workspace.tags);
  const titled = useMemo(() => withTitles(ranking?.runs ?? [], rows), [ranking, rows]);
  const shown = useSortedRows(titled, RANK_COLUMNS, route.sort);
  useEffect(() => rememberReview({ route, rows: shown }), [route, shown]);
  const [first] = shown;
  const waiting = retry ? "The ranking was stopped." : `Reading ${plural(rows.length, "run")}…`;
  return (
    <div className="view">
      <ReviewHeader
        route={route}
        sentence={
          rows.length === 0
            ? "There are no runs to review."
            : ranking
              ? rankingSentence(ranking)
              : waiting
        }
        actions={
          <>
            <FileButton icon={Upload} onChoose={([file]) => file && importMarks(file, rows)}>
              Import marks
            </FileButton>
            <Button
              icon={Download}
              disabled={!tags.some(isMarkOrNote)}
              onClick={() => exportMarks(rows, tags)}
            >
              Export marks
            </Button>
            <SaveButton
              secondary
              answer={
                ranking && first && (() => rankAnalysis.result(ranking, { href: hrefOf(route) }))
              }
            />
          </>
        }
      >
        <p className="row row-wrap faint">
          <BasisBadge basis="associated" />
          {RANK_CAVEAT}
        </p>
      </ReviewHeader>
      <Table
        presorted
        label="Runs to review"
        columns={RANK_COLUMNS}
        rows={shown}
        rowKey={({ key }) => key}
        rowHeight={50}
        sort={route.sort}
        onSort={(sort) => navigate({ ...route, sort })}
        toolbar={
          <>
            <Button
              look="primary"
              icon={Play}
              disabled={!first}
              onClick={() => first && navigate({ view: "run", run: first.key })}
            >
              Start marking
            </Button>
            <span className="faint">Keys in a run: + pass, − fail, N note, ] next run.</span>
            {RUN_MARKS.map((mark) => (
              <a
                key={mark}
                className="link"
                href={hrefOf({ view: "runs", filter: { tag: markTag(mark) } })}
              >
                {marked.filter((row) => row.mark === mark).length} {markTag(mark)}
              </a>
            ))}
          </>
        }
        empty={
          (retry || ranking) && (
            <EmptyState
              icon={ListOrdered}
              title="No run to mark"
              action={retry && <Button onClick={retry}>Rank the runs</Button>}
            >
              Runs that have no mark are listed here, likeliest to have failed first.
            </EmptyState>
          )
        }
      />
    </div>
  );
}
