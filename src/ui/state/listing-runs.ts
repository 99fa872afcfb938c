import { proxy, transfer } from "comlink";
import type { GroupBatch } from "../../core/formats/reader/spread.ts";
import type { ListedRun, RowBatch } from "../../core/investigation/source-rows.ts";
import type { Listing, StoredSource } from "../../storage/database.ts";
import { bulkWorkers, fileWorkers, SHARING_WORKERS, sharingWorkers } from "../../workers/pools.ts";
import { reportProblems, unexpectedProblem } from "./activity.ts";
import { needsCounting, saveCounted } from "./counting.ts";
import { type JobControl, runJob } from "./jobs.ts";
import { currentSettings, listingStamp } from "./settings.ts";
import { useWorkspace, type Workspace } from "./workspace.ts";

/** Files read at once: enough to keep the workers and the database busy. */
export const LANES = 6;
/** Fewer are done before another worker has started. */
export const MANY_FILES = 50;
/** A smaller file is done before another worker has started. */
const SHARED_BYTES = 8 * 1024 * 1024;

/** Gets the same growing array each time. */
type OnRuns = (runs: readonly ListedRun[], fraction: number) => void;

function collecting(runs: ListedRun[], signal: AbortSignal, onRuns: OnRuns) {
  return proxy((batch: RowBatch, fraction: number) => {
    for (const [position, run] of batch) runs[position] = run;
    if (!signal.aborted) onRuns(runs, fraction);
  });
}

/** Finds a source's runs without checking them. Some formats give none this way. */
export function outlineInWorker(source: StoredSource, signal: AbortSignal, onRuns: OnRuns) {
  return fileWorkers.run(
    (worker) => worker.outline(source, collecting([], signal, onRuns)),
    signal,
  );
}

export async function listInWorker(
  source: StoredSource,
  signal: AbortSignal,
  onRuns: OnRuns,
  isOfMany = false,
): Promise<Listing> {
  const settings = currentSettings();
  const runs: ListedRun[] = [];
  const { id, path, file } = source;
  const send = (batch: GroupBatch) =>
    sharingWorkers.run(
      (worker) => worker.listBatch({ id, path }, settings, transfer(batch, [batch.bytes.buffer])),
      signal,
    );
  // Each worker would have to join all the runs to the state for itself.
  const isShared = file.size > SHARED_BYTES && !settings.isStateUsed;
  const overflows = isOfMany && !isShared && !settings.isStateUsed && !bulkWorkers.hasRoom();
  const workers = overflows && sharingWorkers.hasRoom() ? sharingWorkers : bulkWorkers;
  const found = await workers.run(
    (worker) =>
      worker.list(
        source,
        settings,
        collecting(runs, signal, onRuns),
        2 * SHARING_WORKERS,
        isShared ? proxy(send) : undefined,
      ),
    signal,
  );
  const chosen =
    (source.isVotes && (found.foreign || found.document === "state") && "votes") ||
    (source.side && !found.format && "state");
  const reading: Listing["reading"] = chosen
    ? {
        ...found,
        formatName: chosen === found.document ? found.formatName : null,
        problems: [],
        foreign: false,
        document: chosen,
      }
    : found;
  runs.length = reading.runCount;
  const listing = { sourceId: source.id, reading, runs };
  return { ...listing, builtWith: listingStamp(listing, settings) };
}

/** Sources listed under other settings or other code, or whose import never finished. */
export function outdatedSources({ sources, listings }: Workspace): StoredSource[] {
  const settings = currentSettings();
  const fresh = new Set(
    listings
      .filter((it) => it.builtWith === listingStamp(it, settings))
      .map(({ sourceId }) => sourceId),
  );
  return sources.filter(({ id }) => !fresh.has(id));
}

/** Keeps what it has finished, even when cancelled or when another source fails. */
async function relist(sources: StoredSource[], { signal, progress }: JobControl) {
  const listings: Listing[] = [];
  const isOfMany = sources.length >= MANY_FILES;
  const queue = sources.entries();
  let done = 0;
  const lane = async () => {
    for (const [at, source] of queue) {
      let reached = 0;
      const advance = (_: unknown, fraction: number) => {
        done += fraction - reached;
        reached = fraction;
        progress(done / sources.length);
      };
      try {
        listings[at] = await listInWorker(source, signal, advance, isOfMany);
      } catch (error) {
        if (signal.aborted) return;
        reportProblems([unexpectedProblem(error, source.path)]);
      }
      advance(undefined, 1);
    }
  };
  // As in `listInWorker`, a second worker would have to join all the runs to the state again.
  await Promise.all(Array.from({ length: currentSettings().isStateUsed ? 1 : LANES }, lane));
  await saveCounted(listings.filter(Boolean));
}

let running: AbortController | undefined;

/** Checks the outdated sources again. It takes over from a refresh that is still going. */
export async function refreshListings(): Promise<void> {
  running?.abort();
  const sources = outdatedSources(useWorkspace.getState());
  if (sources.length === 0 && !needsCounting()) return;
  running = new AbortController();
  const { signal } = running;
  const settings = currentSettings();
  await runJob("Checking runs again", (job) => relist(sources, job), signal);
  // A restored snapshot is known as one only once it is listed, and other runs are judged with it.
  if (!signal.aborted && currentSettings() !== settings) await refreshListings();
}
