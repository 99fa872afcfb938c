// The state that `open` serves beside the traces. While they are followed, so is it.
import { resolve } from "node:path";
import type { StateFile } from "../../../core/audit/state/open-state.ts";
import { SQLITE_COMPANION } from "../../../core/formats/state/recognise.ts";
import { memoryBytes } from "../../../core/io/byte-source.ts";
import { stateFiles } from "../../state-files.ts";
import type { StateOptions } from "../../state-options.ts";
import type { OpenedFile } from "./served-files.ts";

/** Asking git takes several processes, so it waits this long unless a trace has changed. */
const REPOSITORY_PAUSE_MS = 10_000;

const withSides = (files: StateFile[]): OpenedFile[] =>
  files.map((file) => ({ ...file, side: file.isBefore ? "before" : "after" }));

const textOf = async ({ bytes }: OpenedFile) =>
  new TextDecoder().decode(await bytes.read(0, bytes.size));

/** Throws `InputError` if the state cannot be read to begin with. */
export async function servedState({ repo, ...tables }: StateOptions, isLive: boolean) {
  const startedMs = Date.now();
  const held = new Map(withSides(await stateFiles(tables)).map((file) => [file.path, file]));
  let [repository] = withSides(await stateFiles({ repo }));
  if (repository) repository.modifiedMs = startedMs;
  let asked = { atMs: startedMs, lastWriteMs: 0 };

  async function readAgain(lastWriteMs: number): Promise<void> {
    const found = withSides(await stateFiles(tables, () => {}));
    // SQLite deletes a log once the database holds all of it, and the page must then drop its copy.
    for (const [path, file] of held) {
      if (SQLITE_COMPANION.test(path)) held.set(path, { ...file, bytes: memoryBytes(Buffer.of()) });
    }
    for (const file of found) held.set(file.path, file);
    const isDue =
      lastWriteMs !== asked.lastWriteMs || Date.now() - asked.atMs > REPOSITORY_PAUSE_MS;
    if (!repository || !isDue) return;
    asked = { atMs: Date.now(), lastWriteMs };
    const [now] = withSides(await stateFiles({ repo }, () => {}));
    if (now && (await textOf(now)) !== (await textOf(repository))) {
      repository = { ...now, modifiedMs: asked.atMs };
    }
  }

  const all = () => [...held.values(), repository ?? []].flat();
  return {
    paths: all().map(({ path }) => path),
    /** The state is looked at after the traces, so that a database is never behind what they tell. */
    async beside(found: readonly OpenedFile[]): Promise<OpenedFile[]> {
      const own = new Set(all().map(({ path }) => resolve(path)));
      const others = found.filter(
        ({ path }) => !own.has(resolve(path.replace(SQLITE_COMPANION, ""))),
      );
      if (!isLive) return [...others, ...all()];
      // The file that `--listen` has only just made holds no run yet.
      const lastWriteMs = others
        .filter(({ bytes }) => bytes.size > 0)
        .reduce((last, { modifiedMs = 0 }) => Math.max(last, modifiedMs), 0);
      await readAgain(lastWriteMs);
      const isOlder = ({ side, modifiedMs = 0 }: OpenedFile) =>
        side === "after" && lastWriteMs > Math.max(modifiedMs, startedMs);
      return [
        ...others,
        ...all().map((file) => (isOlder(file) ? { ...file, isOlder: true } : file)),
      ];
    },
  };
}
