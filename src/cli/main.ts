#!/usr/bin/env node
import { join } from "node:path";
import { isMainThread } from "node:worker_threads";
import { isolateParquet } from "../core/io/parquet-isolation.ts";
import { EXIT, reportFailure } from "./exit.ts";
import { runCommandLine } from "./program.ts";
import { threadEntry } from "./thread-entry.ts";

function main(): void {
  // A reader that has seen enough, such as `head`, closes the pipe. The exit code still counts.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") reportFailure(error);
  });
  process.stderr.on("error", () => {
    process.exitCode ??= EXIT.badInput;
  });

  threadEntry.url = new URL(import.meta.url);
  // Nothing calls `process.exit`, which would cut off output that a pipe has not yet taken.
  void runCommandLine(process.argv.slice(2));
}

isolateParquet(async () => {
  const { startParquetWorker } = await import("./start-parquet-worker.ts");
  return startParquetWorker(join(import.meta.dirname, "parquet-worker.js"));
});

if (isMainThread) main();
else void import("./thread-tasks.ts").then(({ serveTasks }) => serveTasks());
