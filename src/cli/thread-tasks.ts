// What the command's other threads do.
import { parentPort } from "node:worker_threads";
import { expose } from "comlink";
import { readFile } from "../core/audit/runs/count-once.ts";
import { type GroupBatch, keepBatch } from "../core/formats/reader/spread.ts";
import { memoryBytes } from "../core/io/byte-source.ts";
import { keeperNamed } from "./keepers.ts";
import { keepingSecrets, type ThreadWork } from "./read-files.ts";
import { endpointOf } from "./threads.ts";

const keepFor = (work: ThreadWork) => keepingSecrets<unknown>(keeperNamed(work.keeper), work);

const tasks = {
  async files(work: ThreadWork, files: { path: string; bytes: Uint8Array }[]) {
    const read = [];
    for (const { path, bytes } of files) {
      const file = { path, bytes: memoryBytes(bytes) };
      const { reading, runs } = await readFile(file, keepFor(work), work.alone);
      read.push({ reading, runs });
    }
    return read;
  },

  groups(work: ThreadWork, path: string, batch: GroupBatch) {
    const keep = keepFor(work);
    return keepBatch(batch, (run, handle) => keep(run, handle, path));
  },
};

export type ThreadTasks = typeof tasks;

export function serveTasks(): void {
  if (parentPort) expose(tasks, endpointOf(parentPort));
}
