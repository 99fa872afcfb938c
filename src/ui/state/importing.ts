import { RULE_FILE } from "../../core/analyses/panel/custom/custom-rule.ts";
import type { Problem } from "../../core/base/input-error.ts";
import { plural } from "../../core/base/text.ts";
import type { ListedRun } from "../../core/investigation/source-rows.ts";
import type { Drop, Listing, StoredSource } from "../../storage/database.ts";
import { bulkWorkers, fileWorkers } from "../../workers/pools.ts";
import type { DroppedFile } from "../../workers/tasks/files.ts";
import { navigate } from "../kit/routing/navigation.ts";
import { parseRoute } from "../kit/routing/route.ts";
import { routeOfSource } from "../kit/routing/source-route.ts";
import { dismissProblems, reportProblems, showToast, unexpectedProblem } from "./activity.ts";
import { Arrivals } from "./arrivals.ts";
import { joinAttributions } from "./attributions.ts";
import { saveCounted } from "./counting.ts";
import { recordsOf } from "./editing.ts";
import { growSource, latestByPath } from "./growing.ts";
import { importAnalyses } from "./imported-analyses.ts";
import { type JobControl, runJob } from "./jobs.ts";
import { restoreKeptFiles } from "./kept-files.ts";
import {
  LANES,
  listInWorker,
  MANY_FILES,
  outlineInWorker,
  refreshListings,
} from "./listing-runs.ts";
import { removeRecords, saveRecords, store } from "./persistence.ts";
import { currentSettings } from "./settings.ts";
import { storeCopy } from "./source-copy.ts";
import { notedAsUnfinished } from "./unfinished-imports.ts";
import { forgetUnread, lossSentence } from "./unread.ts";
import { newId, useWorkspace } from "./workspace.ts";

const SMALL_FILE_BYTES = 64 * 1024;
const NO_FILES = { problem: "That holds no files.", remedy: "Add a trace or a folder." };
/** Checking a smaller file is too quick to be worth listing its runs first. */
const OUTLINED_BYTES = 16 * 1024 * 1024;

/** What the user has said about the files. */
type Given = Pick<StoredSource, "isVotes">;

/** For files that are read again as they change. */
export interface Following {
  changed: ReadonlySet<string>;
  /** By path, the other files that are part of its source. Each import fills it in. */
  joined: Map<string, string[]>;
  growthOf(path: string): StoredSource["growth"];
}

interface Import extends JobControl {
  arrivals: Arrivals;
  isLarge: boolean;
  heldByPath: Map<string, StoredSource[]>;
  added: { files: number; runs: number };
  repeats: number;
  /** Files in a folder that are no trace at all, such as a licence. */
  strays: { path: string; problems: Problem[] }[];
  /** What was wrong with files that gave no run, and with those that gave some. */
  unread: Problem[];
  partlyRead: number;
  contract?: { path: string; text: string };
}

async function isHeld({ path, file }: StoredSource, { heldByPath, signal }: Import) {
  for (const held of heldByPath.get(path) ?? []) {
    if (held.file.size !== file.size) continue;
    const same = fileWorkers.run((worker) => worker.sameBytes(held.file, file), signal);
    // A failure here must not lose the new file. If that is the unreadable one, its import says so.
    if (await same.catch(() => false)) return true;
  }
  return false;
}

/** A contract is there to be edited, so it replaces the current one instead of becoming a source. */
async function adoptContract({ path, file }: StoredSource, work: Import): Promise<void> {
  const text = await bulkWorkers.run<string | Problem>(
    (worker) => worker.contractText(file),
    work.signal,
  );
  if (typeof text === "string") work.contract = { path, text };
  else reportProblems([{ ...text, file: path }]);
}

/** With a second worker free, checking starts while the runs are still being found. */
async function listNewSource(
  source: StoredSource,
  { signal, arrivals, isLarge }: Import,
  onProgress: () => void,
): Promise<Listing> {
  const checked = new AbortController();
  const telling =
    (stage: "outline" | "advance") => (runs: readonly ListedRun[], fraction: number) => {
      arrivals[stage](source, runs, fraction);
      if (runs.length > 0 || fraction > 0.05) onProgress();
    };
  if (source.file.size > OUTLINED_BYTES) {
    const wanted = AbortSignal.any([signal, checked.signal]);
    // Whatever stops the outline also stops the full reading, which reports it.
    outlineInWorker(source, wanted, telling("outline")).catch(() => {});
  }
  try {
    return await listInWorker(source, signal, telling("advance"), isLarge);
  } finally {
    checked.abort();
  }
}

/** A file that gives no run, fails or is cancelled leaves nothing behind. */
async function importSource(source: StoredSource, work: Import): Promise<void> {
  let stored: Promise<StoredSource> | undefined;
  const storeOnce = () => (stored ??= storeCopy(source, work.signal));
  // A file is copied while it is parsed. A small one waits, as it may be a private key, and a
  // large one until its reading is under way, as the copy would hold up the first rows.
  const { size } = source.file;
  if (size > SMALL_FILE_BYTES && size <= OUTLINED_BYTES) void storeOnce();
  const onProgress = () => size > OUTLINED_BYTES && storeOnce();
  let kept = false;
  try {
    const listing = await listNewSource(source, work, onProgress);
    const { foreign, document, problems } = listing.reading;
    if (foreign && source.path.includes("/")) work.strays.push({ path: source.path, problems });
    else reportProblems(problems);
    if (document === "contract") return await adoptContract(source, work);
    if (listing.runs.length === 0 && problems.length > 0) {
      if (!foreign && !document) work.unread = work.unread.concat(problems);
      return;
    }
    const copy = await storeOnce();
    work.signal.throwIfAborted();
    kept = true;
    await store("put", { listings: [listing] });
    work.arrivals.finish(copy, listing);
    work.added.files += 1;
    work.added.runs += listing.runs.length;
    if (problems.length > 0) work.partlyRead += 1;
  } catch (error) {
    if (work.signal.aborted) return;
    const problem = unexpectedProblem(error, source.path);
    work.unread.push(problem);
    reportProblems([problem]);
  } finally {
    if (!kept) {
      work.arrivals.withdraw(source);
      await stored;
      await removeRecords(recordsOf([source]));
    }
  }
}

function describeImport(work: Import, drop: Drop, twice: number): string {
  const { repeats, strays, signal } = work;
  const added = { ...work.added, runs: Math.max(0, work.added.runs - twice) };
  const hashes = drop.manifests.reduce((sum, { matched }) => sum + matched, 0);
  const hashesHold = drop.manifests.every(({ problems }) => problems.length === 0);
  return [
    signal.aborted && "Cancelled.",
    added.runs > 0 && `Added ${plural(added.runs, "run")} from ${plural(added.files, "file")}.`,
    added.runs === 0 && added.files > 0 && `Added ${plural(added.files, "file")}.`,
    added.files > 0 && lossSentence(work.unread, work.partlyRead),
    twice > 0 && "Runs that are in several files count once.",
    repeats > 0 && `${plural(repeats, "file was", "files were")} already here.`,
    added.files > 0 &&
      strays.length > 0 &&
      `Skipped ${plural(strays.length, "other file")}: see Sources.`,
    hashes > 0 && hashesHold && `All ${hashes} hashes in the manifest match.`,
  ]
    .filter(Boolean)
    .join(" ");
}

const runsListed = () =>
  useWorkspace.getState().listings.reduce((sum, { runs }) => sum + runs.length, 0);

function sourcesByPath(): Map<string, StoredSource[]> {
  const byPath = new Map<string, StoredSource[]>();
  for (const source of useWorkspace.getState().sources) {
    byPath.set(source.path, [...(byPath.get(source.path) ?? []), source]);
  }
  return byPath;
}

function openFirstDocument(added: readonly StoredSource[]): void {
  const listings = new Map(useWorkspace.getState().listings.map((each) => [each.sourceId, each]));
  const { analyses } = useWorkspace.getState();
  const route = added
    .map(({ id }) => routeOfSource(id, listings.get(id)))
    // Answers about runs that are not here give no analysis.
    .filter((it) => it.view !== "analysis" || analyses.some(({ id }) => id === it.id))
    .find(({ view }) => ["packet", "analysis", "board", "panel", "decisions"].includes(view));
  // A packet dropped on a board is a readback for it.
  const isReadback = route?.view === "packet" && parseRoute(location.hash).view === "board";
  if (route && !isReadback) navigate(route);
}

async function importDrop(
  files: DroppedFile[],
  job: JobControl,
  given: Given,
  following?: Following,
): Promise<void> {
  const sorted = await fileWorkers.run((worker) => worker.sortDrop(files), job.signal);
  for (const [path, others] of sorted.joined) following?.joined.set(path, others);
  const isWanted = ({ path }: { path: string }) =>
    !following ||
    [path, ...(sorted.joined.get(path) ?? [])].some((it) => following.changed.has(it));
  const [toRead, setAside] = [sorted.toRead.filter(isWanted), sorted.setAside.filter(isWanted)];
  const { manifests, problems } = sorted;
  const drop: Drop = { id: newId(), setAside, manifests };
  const addedAt = Date.now();
  const sides = new Map(
    files.flatMap(({ path, side, followed }) => (side ? [[path, { side, followed }]] : [])),
  );
  const sources = toRead.map((file, position) => ({
    ...file,
    ...given,
    ...sides.get(file.path),
    ...(following && !sides.has(file.path) && { growth: following.growthOf(file.path) }),
    id: newId(),
    dropId: drop.id,
    position,
    addedAt,
  }));
  reportProblems([...problems, ...manifests.flatMap((manifest) => manifest.problems)]);
  if (sources.length === 0 && !following) {
    if (setAside.length + problems.length === 0) reportProblems([NO_FILES]);
    const remedy = "Add the traces themselves.";
    reportProblems(setAside.map(({ path, reason }) => ({ file: path, problem: reason, remedy })));
  }

  const work: Import = {
    ...job,
    arrivals: new Arrivals(sources, job.progress),
    isLarge: sources.length >= MANY_FILES,
    heldByPath: sourcesByPath(),
    added: { files: 0, runs: 0 },
    repeats: 0,
    strays: [],
    unread: [...problems],
    partlyRead: 0,
  };
  const followed = following && latestByPath();
  const queue = sources.values();
  const lane = async () => {
    for (const source of queue) {
      if (job.signal.aborted) return;
      const { path, file, growth } = source;
      const earlier = source.side ? undefined : followed?.get(path);
      if (earlier && (await growSource({ ...earlier, file, growth }, job.signal))) continue;
      if (await isHeld(source, work)) work.repeats += 1;
      else await importSource(source, work);
    }
  };
  await notedAsUnfinished({ id: drop.id, files: sources.length }, () =>
    Promise.allSettled(Array.from({ length: LANES }, lane)),
  );
  work.arrivals.show();
  const before = runsListed();
  await saveCounted([]);
  const twice = Math.max(0, before - runsListed());
  await joinAttributions(sources.map(({ path }) => path));
  await importAnalyses(sources.map(({ path }) => path));
  if (work.added.runs === 0) openFirstDocument(sources);
  // State settles nothing until a join is accepted, so the proposals come first.
  const { stateFiles, isStateUsed } = currentSettings();
  const bringsState = stateFiles.some((file) => sources.some(({ id }) => id === file.id));
  if (bringsState && (!isStateUsed || work.added.runs === 0)) navigate({ view: "state" });
  // Beside files that could be read, strays are no failure.
  for (const { path, problems } of work.strays) {
    if (work.added.files + work.repeats === 0 && !following) reportProblems(problems);
    else drop.setAside.push({ path, reason: problems.map(({ problem }) => problem).join(" ") });
  }
  await forgetUnread(sources.map(({ path }) => path).concat(files.map(({ path }) => path)));
  if (work.unread.length > 0) drop.unread = work.unread;
  if (work.added.files > 0 || drop.unread) await saveRecords({ drops: [drop] });
  const message = describeImport(work, drop, twice);
  if (message) showToast({ message });
  if (work.contract) (await import("./contract.ts")).loadContract(work.contract, message);
}

/** `gather` finds the files, which for a folder or an example takes time of its own. */
export async function importFiles(
  gather: (signal: AbortSignal) => DroppedFile[] | Promise<DroppedFile[]>,
  given: Given = {},
  following?: Following,
): Promise<void> {
  dismissProblems();
  const settings = currentSettings();
  await runJob("Reading files", async (job) => {
    const files = await gather(job.signal);
    if (files.length === 0) return reportProblems([NO_FILES]);
    // A script inside a folder is a stray like any other.
    const rules = files.filter(({ path }) => RULE_FILE.test(path) && !path.includes("/"));
    const others = await restoreKeptFiles(
      files.filter((file) => !rules.includes(file)),
      job,
    );
    if (others.length > 0) await importDrop(others, job, given, following);
    if (rules.length > 0) await (await import("./rule-offer.ts")).offerRule(rules);
  });
  // A snapshot may have come with the runs, or a role changed while they were being read.
  if (currentSettings() !== settings) await refreshListings();
}

/** Shows no progress, which would flash at every step of an agent. */
export async function importChanges(files: DroppedFile[], following: Following): Promise<void> {
  const settings = currentSettings();
  await importDrop(files, { signal: new AbortController().signal, progress() {} }, {}, following);
  if (currentSettings() !== settings) await refreshListings();
}

export function importText(text: string): Promise<void> {
  const taken = sourcesByPath();
  let number = 1;
  while (taken.has(`Pasted text ${number}`)) number += 1;
  return importFiles(() => [{ path: `Pasted text ${number}`, file: new Blob([text]) }]);
}
