import { useMemo } from "react";
import { joinedResults } from "../../core/analyses/analysis.ts";
import { askedIn, withReviews } from "../../core/analyses/ask/reviewed-rows.ts";
import { markOfTag } from "../../core/audit/runs/marks.ts";
import { withoutDismissed } from "../../core/investigation/dismissals.ts";
import type { Pin } from "../../core/investigation/pins.ts";
import type { ListedRun } from "../../core/investigation/source-rows.ts";
import { type RunKey, sourceIdOf } from "../../core/model/run-key.ts";
import type { Listing, StoredSource, Tag } from "../../storage/database.ts";
import type { StoredRun } from "../../workers/stored-run.ts";
import { useWorkspace, type Workspace } from "./workspace.ts";

export interface ListedSource extends StoredSource {
  listing?: Listing;
}

/** The workspace holds sources in the order in which workers happened to finish them. */
export function inOrderAdded(sources: StoredSource[]): StoredSource[] {
  return sources.toSorted((a, b) => a.addedAt - b.addedAt || a.position - b.position);
}

export function listedSources(sources: StoredSource[], listings: Listing[]): ListedSource[] {
  const bySource = new Map(listings.map((listing) => [listing.sourceId, listing]));
  return inOrderAdded(sources).map((source) => ({ ...source, listing: bySource.get(source.id) }));
}

/** In the order they were added. */
export function useSources(): ListedSource[] {
  const sources = useWorkspace((workspace) => workspace.sources);
  const listings = useWorkspace((workspace) => workspace.listings);
  return useMemo(() => listedSources(sources, listings), [sources, listings]);
}

let latest: { inputs: unknown[]; runs: ListedRun[] } | undefined;

let reviewed: { inputs: unknown[]; used: unknown[]; runs: ListedRun[] } | undefined;

const isSame = (first: unknown[], second: unknown[] = []) =>
  first.length === second.length && first.every((each, position) => each === second[position]);

/** With marks and answers. Another tag or analysis leaves the list as it is. */
export function useRuns(): ListedRun[] {
  return useWorkspace((workspace) => {
    const { tags, analyses } = workspace;
    const audited = auditedRuns(workspace);
    const inputs = [audited, tags, analyses];
    if (reviewed && isSame(inputs, reviewed.inputs)) return reviewed.runs;
    const marks = tags.filter(({ name }) => markOfTag(name));
    const used = [audited, ...marks, ...askedIn(analyses)];
    const kept = isSame(used, reviewed?.used) ? reviewed?.runs : undefined;
    reviewed = { inputs, used, runs: kept ?? withReviews(audited, tagsByRun(marks), analyses) };
    return reviewed.runs;
  });
}

/** Without the findings that the user has dismissed. All who ask share one list. */
function auditedRuns({ sources, listings, dismissals }: Workspace): ListedRun[] {
  const inputs = [sources, listings, dismissals];
  if (latest && isSame(inputs, latest.inputs)) return latest.runs;
  const runs: ListedRun[] = [];
  for (const { listing } of listedSources(sources, listings)) {
    for (const run of listing?.runs ?? []) runs.push(run);
  }
  latest = { inputs, runs: withoutDismissed(runs, dismissals) };
  return latest.runs;
}

export function tagsByRun(tags: readonly Tag[]): Record<RunKey, string[]> {
  const byRun: Record<RunKey, string[]> = {};
  for (const { run, name } of tags) byRun[run] = [...(byRun[run] ?? []), name].sort();
  return byRun;
}

export function useTagsByRun(): Record<RunKey, string[]> {
  const tags = useWorkspace((workspace) => workspace.tags);
  return useMemo(() => tagsByRun(tags), [tags]);
}

export function usePins(): Pin[] {
  const pins = useWorkspace((workspace) => workspace.pins);
  return useMemo(() => pins.toSorted((a, b) => a.pinnedAt - b.pinnedAt), [pins]);
}

/** What a worker needs to open these runs, in the order given. Unknown keys are left out. */
export function storedRuns(keys: readonly RunKey[]): StoredRun[] {
  const { sources, listings, analyses } = useWorkspace.getState();
  const wanted = new Set(keys.map(sourceIdOf));
  const files = new Map(sources.map(({ id, file }) => [id, file]));
  const wantedKeys = new Set(keys);
  const runs = listings.flatMap(({ sourceId, runs, own }) =>
    // An analysis may be about a run that has since yielded to a fuller version.
    wanted.has(sourceId)
      ? (own?.runs ?? []).concat(runs).filter(({ key }) => wantedKeys.has(key))
      : [],
  );
  const byKey = new Map(runs.map((run) => [run.key, run]));
  return keys.flatMap((key) => {
    const run = byKey.get(key);
    const file = files.get(sourceIdOf(key));
    if (!run || !file) return [];
    const companions = sources.filter(({ id }) => run.handle.files?.includes(id));
    return {
      key,
      path: run.path,
      file,
      companions,
      handle: run.handle,
      joined: joinedResults(key, analyses),
    };
  });
}
