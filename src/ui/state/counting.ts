import { countedReading, countedRuns, standingRun } from "../../core/audit/runs/same-runs.ts";
import { type RunKey, sourceIdOf } from "../../core/model/run-key.ts";
import type { Listing } from "../../storage/database.ts";
import { bulkWorkers } from "../../workers/pools.ts";
import { saveRecords } from "./persistence.ts";
import { listedSources } from "./selectors.ts";
import { currentSettings, listingStamp } from "./settings.ts";
import { useWorkspace } from "./workspace.ts";

export function needsCounting(listings = useWorkspace.getState().listings): boolean {
  return listings.some(({ own }) => own) || listings.filter(({ runs }) => runs[0]).length > 1;
}

/** The listings that change once each run is counted once, and what takes a run's place. */
async function count(fresh: readonly Listing[]) {
  const { sources, listings } = useWorkspace.getState();
  const files = listedSources(sources, [...listings, ...fresh]).flatMap(({ listing, ...source }) =>
    listing?.builtWith ? { source, listing, own: listing.own ?? listing } : [],
  );
  if (!needsCounting(files.map(({ listing }) => listing))) return undefined;
  const given = files.map(({ source, own: { runs, reading } }) => ({
    ...source,
    problems: reading.problems,
    runs: runs.map(({ handle }) => ({ handle })),
  }));
  const counting = await bulkWorkers.run((worker) => worker.count(given, currentSettings()));
  const touched = new Set([
    ...[...counting.displaced.keys(), ...counting.alsoIn.keys()].map(sourceIdOf),
    ...counting.problems.keys(),
  ]);
  const changed = files.flatMap(({ source: { id }, listing, own: { runs, reading } }) => {
    if (!touched.has(id)) return listing.own ? { ...listing, runs, reading, own: undefined } : [];
    const counted = countedRuns(id, runs, counting);
    const told = { ...countedReading(id, reading, counting), runCount: counted.length };
    return { ...listing, runs: counted, reading: told, own: { runs, reading } };
  });
  return { changed, standing: (key: RunKey) => standingRun(key, counting.displaced) };
}

/** Saves `fresh` listings with every run counted once. The user's notes follow their runs. */
export async function saveCounted(fresh: readonly Listing[]): Promise<void> {
  const [before, settings] = [useWorkspace.getState().listings, currentSettings()];
  const present = new Set(useWorkspace.getState().sources.map(({ id }) => id));
  const wanted = fresh.filter(
    (it) => present.has(it.sourceId) && it.builtWith === listingStamp(it, settings),
  );
  const { changed = [], standing = (key: RunKey) => key } = (await count(wanted)) ?? {};
  const { sources, listings, tags, pins, dismissals } = useWorkspace.getState();
  if (listings !== before || currentSettings().stamp !== settings.stamp) return saveCounted(fresh);
  const moved = <Note extends { run: RunKey }>(notes: Note[]) =>
    notes.flatMap((note) =>
      standing(note.run) !== note.run ? { ...note, run: standing(note.run) } : [],
    );
  const pathOf = (run: RunKey) => sources.find(({ id }) => id === sourceIdOf(run))?.path;
  const records = {
    listings: [...new Map([...wanted, ...changed].map((it) => [it.sourceId, it])).values()],
    tags: moved(tags),
    pins: moved(pins).map((pin) => ({ ...pin, path: pathOf(pin.run) ?? pin.path })),
    dismissals: moved(dismissals.filter((each) => "run" in each)),
  };
  if (records.listings.length > 0) {
    await saveRecords(records, { tags: tags.filter(({ run }) => standing(run) !== run) });
  }
  if (useWorkspace.getState().analyses.some(({ kind }) => kind === "ask")) {
    await (await import("./stale-answers.ts")).dropStaleAnswers(standing);
  }
}
