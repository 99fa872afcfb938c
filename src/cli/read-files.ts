// Reads files on as many threads as are worth starting, with the same result for any number.
import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import type { AuditSettings } from "../core/audit/audit.ts";
import { type ReadFile, readFile } from "../core/audit/runs/count-once.ts";
import type { RunHandle } from "../core/formats/open-run.ts";
import type { GroupBatch, KeptGroups } from "../core/formats/reader/spread.ts";
import { type Sighting, secretsIn } from "../core/investigation/redaction/secrets.ts";
import type { Run } from "../core/model/run.ts";
import type { InputFile } from "./inputs.ts";
import type { KeeperName } from "./keepers.ts";
import { isFiltering, learnSightings } from "./secrets.ts";
import { threadEntry } from "./thread-entry.ts";
import type { Threads } from "./threads.ts";

export type Keep<Kept> = (run: Run, handle: RunHandle, settings: AuditSettings) => Kept;

/** Lets other threads help. `keeper` names what `keep` does, and `count` includes the main thread. */
export interface InThreads {
  keeper: KeeperName;
  count?: number;
}

interface Work {
  settings: AuditSettings;
  /** There is no other file, so no run needs a print. */
  alone: boolean;
  seeksSecrets: boolean;
}

export type ThreadWork = Work & Pick<InThreads, "keeper">;

type Found<Kept> = { kept: Kept; secrets: Sighting[] };
type Read<Kept> = ReadFile<Found<Kept>, InputFile>;

/** Secrets are numbered as they are learnt, so threads only find them. */
export function keepingSecrets<Kept>(keep: Keep<Kept>, { settings, seeksSecrets }: Work) {
  return (run: Run, handle: RunHandle, path: string): Found<Kept> => ({
    secrets: seeksSecrets ? secretsIn(run) : [],
    kept: keep(run, handle, { ...settings, path }),
  });
}

const MIB = 1024 * 1024;
/** A thread compiles the audit anew, which takes about as long as auditing this much. */
const BYTES_A_THREAD = 8 * MIB;
const MOST_THREADS = 8;
/** Larger files are shared out run by run, and smaller ones whole, this much at a time. */
const LARGE_BYTES = 4 * MIB;
const BATCH_BYTES = MIB / 2;

/** A guess at the work in a file, in bytes of JSON. */
function weightOf({ path, bytes }: InputFile): number {
  return 4096 + bytes.size * (/\.(?:gz|zst|eval|parquet)$/i.test(path) ? 6 : 1);
}

function* batchesOf(files: readonly InputFile[]): Generator<InputFile[]> {
  let [batch, weight]: [InputFile[], number] = [[], 0];
  for (const file of files) {
    if (batch.length > 0 && weight + weightOf(file) > BATCH_BYTES) {
      yield batch;
      [batch, weight] = [[], 0];
    }
    batch.push(file);
    weight += weightOf(file);
  }
  yield batch;
}

async function readInThreads<Kept>(
  files: readonly InputFile[],
  keep: Keep<Kept>,
  work: ThreadWork,
  threads: Threads,
): Promise<Read<Kept>[]> {
  const readHere = async (batch: InputFile[]) => {
    const read: Read<Kept>[] = [];
    for (const file of batch) {
      const send = (groups: GroupBatch) =>
        threads.run((tasks) => tasks.groups(work, file.path, groups));
      const sharing = {
        capacity: threads.capacity,
        send: send as (groups: GroupBatch) => Promise<KeptGroups<Found<Kept>>>,
        // The threads' answers come in only through the event loop.
        onProgress: () => setImmediate(),
      };
      const isShared = files.length === 1 || weightOf(file) > LARGE_BYTES;
      read.push(
        await readFile(
          file,
          keepingSecrets(keep, work),
          work.alone,
          isShared ? sharing : undefined,
        ),
      );
    }
    return read;
  };
  const contentsOf = async (batch: InputFile[]) => {
    const contents = [];
    for (const { path, bytes } of batch) {
      // A view would take along all of its archive.
      contents.push({ path, bytes: new Uint8Array(await bytes.read(0, bytes.size)) });
    }
    return contents;
  };
  const pending: { batch: InputFile[]; read: Promise<Read<Kept>[] | undefined> }[] = [];
  for (const batch of batchesOf(files)) {
    await setImmediate();
    const isSent =
      threads.hasRoom && files.length > 1 && batch.every((it) => weightOf(it) <= LARGE_BYTES);
    const contents = isSent && (await contentsOf(batch).catch(() => undefined));
    const read = contents
      ? threads
          .run((tasks) => tasks.files(work, contents))
          .then((all) => all.map((each, at) => ({ ...each, file: batch[at] }) as Read<Kept>))
          .catch(() => undefined)
      : Promise.resolve(await readHere(batch));
    pending.push({ batch, read });
  }
  const all: Read<Kept>[][] = [];
  for (const { batch, read } of pending) all.push((await read) ?? (await readHere(batch)));
  return all.flat();
}

function threadCount(
  files: readonly InputFile[],
  { state, snapshots }: AuditSettings,
  asked?: number,
) {
  // These hold functions and an open database, which cannot cross to a thread.
  if (state || snapshots) return 1;
  const weight = files.reduce((sum, file) => sum + weightOf(file), 0);
  return (
    asked ?? Math.min(availableParallelism(), MOST_THREADS, Math.floor(weight / BYTES_A_THREAD))
  );
}

/** Reads each file and learns its secrets. Bad input never throws. */
export async function readFiles<Kept>(
  files: readonly InputFile[],
  keep: Keep<Kept>,
  { inThreads, ...given }: Omit<Work, "seeksSecrets"> & { inThreads?: InThreads },
): Promise<ReadFile<Kept, InputFile>[]> {
  const work = { ...given, seeksSecrets: isFiltering() };
  const count = threadCount(files, work.settings, inThreads?.count);
  let read: Read<Kept>[] = [];
  if (inThreads && threadEntry.url && count > 1) {
    const threads = new (await import("./threads.ts")).Threads(threadEntry.url, count - 1);
    try {
      read = await readInThreads(files, keep, { ...work, keeper: inThreads.keeper }, threads);
    } finally {
      await threads.close();
    }
  } else {
    for (const file of files)
      read.push(await readFile(file, keepingSecrets(keep, work), work.alone));
  }
  return read.map(({ file, reading, runs }) => {
    for (const { kept } of runs) learnSightings(kept.secrets);
    return { file, reading, runs: runs.map(({ handle, kept }) => ({ handle, kept: kept.kept })) };
  });
}
