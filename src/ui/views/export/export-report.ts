import { proxy } from "comlink";
import { citedRuns, citedSource, joinedResults } from "../../../core/analyses/analysis.ts";
import { withoutRemoved } from "../../../core/analyses/board/recheck-board.ts";
import type { AnalysisResult } from "../../../core/analyses/registry.ts";
import { summariseSource } from "../../../core/investigation/investigation.ts";
import type { RedactionChoices } from "../../../core/investigation/redaction/redaction.ts";
import { sourceIdOf } from "../../../core/model/run-key.ts";
import { reportWorker } from "../../../workers/pools.ts";
import type { ReportOrder } from "../../../workers/tasks/report.ts";
import { downloadReport } from "../../kit/download.ts";
import { formatBytes } from "../../kit/format.ts";
import { reportProblems, showToast } from "../../state/activity.ts";
import { runJob } from "../../state/jobs.ts";
import { inOrderAdded, storedRuns, tagsByRun } from "../../state/selectors.ts";
import { currentSettings } from "../../state/settings.ts";
import { checkPins } from "../../state/stale-pins.ts";
import { unreadIn } from "../../state/unread.ts";
import { storedPacketOf } from "../../state/use-packet.ts";
import { useWorkspace } from "../../state/workspace.ts";
import type { Contents } from "./scopes.ts";

export interface ReportRequest {
  title: string;
  contents: Contents;
  choices: RedactionChoices;
}

function summariesOf(sourceIds: ReadonlySet<string>) {
  const { sources, listings, drops } = useWorkspace.getState();
  const readings = new Map(listings.map(({ sourceId, reading }) => [sourceId, reading]));
  const manifestProblems = drops.flatMap(({ manifests }) => manifests.flatMap((m) => m.problems));
  return inOrderAdded(sources)
    .filter(({ id }) => sourceIds.has(id))
    .map(({ id, path, file }) =>
      summariseSource({ id, path, size: file.size }, readings.get(id), manifestProblems),
    );
}

function saveReport(title: string, report: Blob): void {
  const name = downloadReport(title, report);
  showToast({ message: `Exported ${name} (${formatBytes(report.size)}).` });
}

async function orderOf({ title, contents, choices }: ReportRequest): Promise<ReportOrder> {
  const { runs, packets, compare, simulated = [], whole } = contents;
  const workspace = useWorkspace.getState();
  const settings = currentSettings();
  const included = new Set(runs);
  const held = new Set([...workspace.sources, ...workspace.analyses].map(({ id }) => id));
  const analyses: AnalysisResult[] = contents.analyses
    .toSorted((a, b) => a.savedAt - b.savedAt)
    .map((it) => (it.kind === "board" ? { ...it, data: withoutRemoved(it.data, held) } : it));
  if (compare) analyses.unshift(await compare());
  const pins = workspace.pins
    .filter(({ run }) =>
      contents.pins === "of-runs"
        ? included.has(run) || packets.includes(sourceIdOf(run))
        : contents.pins === "all",
    )
    .sort((a, b) => a.pinnedAt - b.pinnedAt);
  const tags = workspace.tags.filter(({ run }) => contents.withTags && included.has(run));
  const quoted = new Set([...pins.map(({ run }) => run), ...analyses.flatMap(citedRuns)]);
  const sourceIds = [...runs, ...pins.map(({ run }) => run)].map(sourceIdOf);
  const quotedSources = new Set([
    ...pins.map(({ run }) => sourceIdOf(run)),
    ...analyses.map(citedSource),
  ]);
  const { unread, partlyRead } = unreadIn(workspace);
  return {
    content: {
      ...{ title, analyses, whole },
      exportedAt: new Date().toISOString(),
      sources: summariesOf(
        new Set([...sourceIds, ...analyses.flatMap((it) => citedSource(it) ?? [])]),
      ),
      // A report of one run or packet says nothing of other files, and so does not name them.
      unread: whole || runs.length > 1 ? unread.concat(whole ? partlyRead.flat() : []) : [],
      tags: tagsByRun(tags),
      markNotes: tags.flatMap(({ run, note }) => (note ? { run, comment: note } : [])),
      pins: await checkPins(pins, settings),
    },
    // An analysis that is left out must not come back through the results that it gave a run.
    runs: storedRuns(runs).map((run) => ({ ...run, joined: joinedResults(run.key, analyses) })),
    packets: inOrderAdded(workspace.sources)
      .filter(({ id }) => packets.includes(id))
      .map((source) => storedPacketOf(source).stored),
    behind: {
      runs: storedRuns([...quoted].filter((run) => !included.has(run))),
      sources: inOrderAdded(workspace.sources).filter(({ id }) => quotedSources.has(id)),
    },
    ...{ simulated, settings, choices },
  };
}

export async function previewRedaction(request: ReportRequest, unwanted: AbortSignal) {
  const order = await orderOf(request);
  return reportWorker.run(async (worker) => worker.preview(order), unwanted);
}

export async function exportReport(request: ReportRequest): Promise<void> {
  await runJob("Writing the report", async ({ signal, progress }) => {
    const order = await orderOf(request);
    const written = await reportWorker.run(
      async (worker) => worker.write(order, proxy(progress)),
      signal,
    );
    if ("problem" in written) reportProblems([written]);
    else saveReport(written.title, written.report);
  });
}
