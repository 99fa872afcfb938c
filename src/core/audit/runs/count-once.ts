import { type Problem, problemOf } from "../../base/input-error.ts";
import type { RunHandle } from "../../formats/open-run.ts";
import {
  type ReadOptions,
  readSource,
  type SourceReading,
  unread,
} from "../../formats/read-source.ts";
import type { Spread } from "../../formats/reader/spread.ts";
import type { SourceFile } from "../../io/byte-source.ts";
import { asUtf8, CHUNK_BYTES } from "../../io/utf8-source.ts";
import type { Run } from "../../model/run.ts";
import { runKey, sourceIdOf } from "../../model/run-key.ts";
import type { Snapshot } from "../contracts/contract.ts";
import { scopesOf } from "../contracts/snapshot-index.ts";
import { joinTraces } from "./join-traces.ts";
import {
  type Counting,
  countedReading,
  countedRuns,
  describeDisplaced,
  type FileRuns,
  findSameRuns,
  standingRun,
} from "./same-runs.ts";

export interface CountedFile extends SourceFile, FileRuns {
  problems: readonly Problem[];
}

/** Whether `whole` goes on where `cut` stops, once both are decoded. */
async function opensWith(whole: SourceFile, cut: SourceFile): Promise<boolean> {
  const sources = await Promise.all([asUtf8(whole.bytes), asUtf8(cut.bytes)]);
  if (sources.some(({ entries }) => entries)) return false;
  for (let start = 0; ; start += CHUNK_BYTES) {
    const all = await sources[0].read(start, start + CHUNK_BYTES);
    const some = await sources[1].read(start, start + CHUNK_BYTES);
    if (!some.every((byte, at) => byte === all[at])) return false;
    if (some.length < CHUNK_BYTES) return all.length > some.length;
  }
}

/**
 * Gives each run of some files one identity: copies and earlier versions yield to the fullest, and
 * split traces are joined. Where files tie, the first stands. `keep` is given each joined run.
 */
export async function countOnce<Row>(
  files: readonly CountedFile[],
  keep: (run: Run, handle: RunHandle, file: CountedFile) => Row,
  snapshots: readonly Pick<Snapshot, "path" | "scope">[] = [],
): Promise<Counting<Row>> {
  const byId = new Map(files.map((file) => [file.id, file]));
  const fileOf = (id: string) => {
    const file = byId.get(id);
    if (!file) throw new Error(`No source has the id ${id}.`);
    return file;
  };
  const around = (path: string) => scopesOf(snapshots[0]?.scope?.locate(path) ?? path);
  const observed = new Set(snapshots.flatMap(({ path }) => around(path)));
  const { displaced, split } = findSameRuns(
    files.map((file) => ({
      ...file,
      snapshots: around(file.path).find((it) => observed.has(it)),
    })),
  );
  const joins = await joinTraces(split, fileOf, (run, handle, id) => keep(run, handle, fileOf(id)));
  for (const [key, displacement] of joins.displaced) displaced.set(key, displacement);
  const completed = new Set<string>();
  for (const file of files) {
    const last = file.problems.length > 0 && file.runs.at(-1);
    const holder = last && sourceIdOf(standingRun(runKey(file.id, last.handle.id), displaced));
    if (holder && holder !== file.id && (await opensWith(fileOf(holder), file))) {
      completed.add(file.id);
    }
  }
  const alsoIn = new Map<string, string[]>();
  for (const key of displaced.keys()) {
    const standing = standingRun(key, displaced);
    if (sourceIdOf(standing) === sourceIdOf(key)) continue;
    const paths = alsoIn.get(standing) ?? [];
    alsoIn.set(standing, paths);
    paths.push(fileOf(sourceIdOf(key)).path);
  }
  const notes = describeDisplaced(displaced, (id) => fileOf(id).path);
  return { ...joins, displaced, completed, alsoIn, notes };
}

export interface ReadFile<Kept, File extends SourceFile = SourceFile> {
  file: File;
  reading: SourceReading;
  runs: { handle: RunHandle; kept: Kept }[];
}

type Keep<Kept> = (run: Run, handle: RunHandle, path: string) => Kept;

/** Bad input never throws. A file that is `alone` is spared the prints that counting needs. */
export async function readFile<Kept, File extends SourceFile>(
  file: File,
  keep: Keep<Kept>,
  alone = false,
  threads?: Pick<Spread<Kept>, "capacity" | "send"> & Pick<ReadOptions, "onProgress">,
): Promise<ReadFile<Kept, File>> {
  const runs: ReadFile<Kept>["runs"] = [];
  const keepRun = (run: Run, handle: RunHandle) => keep(run, handle, file.path);
  const onKept = (kept: Kept, handle: RunHandle, position: number) => {
    runs[position] = { handle, kept };
  };
  try {
    const reading = await readSource(file, {
      early: true,
      prints: !alone,
      onRun: (run, handle, position) => onKept(keepRun(run, handle), handle, position),
      onProgress: threads?.onProgress,
      spread: threads && { ...threads, keep: keepRun, onKept },
    });
    return { file, runs: runs.slice(0, reading.runCount), reading };
  } catch (error) {
    return { file, runs: [], reading: unread({ ...problemOf(error), file: file.path }, false) };
  }
}

/** `countOnce` for files that came together, whatever their order. A `note` says what yielded. */
export async function countFilesOnce<Kept, File extends SourceFile>(
  read: readonly ReadFile<Kept, File>[],
  keep: Keep<Kept>,
  snapshots?: readonly Pick<Snapshot, "path" | "scope">[],
) {
  const files = read.map(({ file: { path, bytes }, reading: { problems }, runs }, at) => ({
    id: String(at),
    path,
    bytes,
    problems,
    runs,
  }));
  // A copy tends to have the longer name.
  const ranked = files.toSorted(
    (a, b) => a.path.length - b.path.length || (a.path < b.path ? -1 : 1),
  );
  const counting = await countOnce(
    ranked,
    (run, handle, { path }) => ({
      handle,
      kept: keep(run, handle, path),
    }),
    snapshots,
  );
  const companions = new Map(files.map(({ id, bytes }) => [id, bytes]));
  return read.map(({ file, reading, runs: own }, at) => {
    const id = String(at);
    const runs = countedRuns(id, own, counting);
    return {
      file: counting.joined.has(id) ? { ...file, bytes: { ...file.bytes, companions } } : file,
      reading: { ...countedReading(id, reading, counting), runCount: runs.length },
      runs,
      note: counting.notes.get(id),
    };
  });
}

/** A first pass over some files, for what must be known of all runs before any is audited. */
export async function keptOnce<Kept>(
  files: readonly SourceFile[],
  keep: Keep<Kept>,
  snapshots?: readonly Pick<Snapshot, "path" | "scope">[],
) {
  const read: ReadFile<Kept>[] = [];
  for (const file of files) read.push(await readFile(file, keep, files.length === 1));
  return countFilesOnce(read, keep, snapshots);
}

/** The ids of the runs that are counted in each file. Its problems are left for its audit. */
export async function runIdsIn(
  files: readonly SourceFile[],
  snapshots: readonly Pick<Snapshot, "path" | "scope">[],
) {
  const counted = await keptOnce(files, ({ id }) => id, snapshots);
  return counted.map(({ file, runs }) => ({
    path: file.path,
    runIds: runs.map(({ kept }) => kept),
  }));
}
