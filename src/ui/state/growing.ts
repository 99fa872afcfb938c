import { continues } from "../../core/audit/runs/same-runs.ts";
import type { Growth } from "../../core/formats/under-way.ts";
import type { StoredSource } from "../../storage/database.ts";
import { fileWorkers } from "../../workers/pools.ts";
import type { DroppedFile } from "../../workers/tasks/files.ts";
import { saveCounted } from "./counting.ts";
import { listInWorker } from "./listing-runs.ts";
import { saveRecords } from "./persistence.ts";
import { useWorkspace } from "./workspace.ts";

/**
 * Puts a later version of a file in its place, so that notes, analyses and open pages stay with
 * their runs. False if that would lose a run, as when the file was rotated or overwritten.
 */
export async function growSource(source: StoredSource, signal: AbortSignal): Promise<boolean> {
  const listing = await listInWorker(source, signal, () => {});
  const { sources, listings } = useWorkspace.getState();
  const held = listings.find(({ sourceId }) => sourceId === source.id);
  if (!held) return false;
  if (!sources.some(({ file }) => file === source.file)) {
    // A document that is written again as it grows can be caught half-written.
    if (listing.runs.length === 0) return true;
    const later = new Map(listing.runs.map(({ id, handle }) => [id, handle]));
    const earlier = (held.own ?? held).runs;
    if (!earlier.every(({ id, handle }) => continues(later.get(id), handle))) return false;
  }
  await saveRecords({ sources: [source], listings: [listing] });
  return true;
}

/** Of the sources of each path, the one that follows the file. The others are what it once held. */
export function latestByPath(): Map<string, StoredSource> {
  const sources = useWorkspace.getState().sources.toSorted((a, b) => a.addedAt - b.addedAt);
  return new Map(sources.map((source) => [source.path, source]));
}

/**
 * Puts later versions of state files in their places, all in one write, since a database and its log
 * belong together. Gives the paths that it took. State that was not followed stays as it is.
 */
export async function renewState(files: readonly DroppedFile[]): Promise<string[]> {
  const latest = latestByPath();
  const sources: StoredSource[] = [];
  for (const { path, file, side, followed } of files) {
    const held = side && latest.get(path);
    if (!held) continue;
    const isSame = () => fileWorkers.run((worker) => worker.sameBytes(held.file, file));
    if (held.followed || (await isSame())) sources.push({ ...held, file, side, followed });
  }
  if (sources.length > 0) await saveRecords({ sources });
  return sources.map(({ path }) => path);
}

/** Checks again the sources that have gone quiet, whose runs are no longer under way. */
export async function settleSources(
  growthOf?: (path: string) => Growth | undefined,
): Promise<void> {
  const latest = latestByPath();
  const changed = useWorkspace.getState().sources.flatMap((source) => {
    const growth = latest.get(source.path) === source ? growthOf?.(source.path) : undefined;
    return source.growth && growth !== source.growth ? { ...source, growth } : [];
  });
  for (const source of changed) await growSource(source, new AbortController().signal);
  if (changed.length > 0) await saveCounted([]);
}
