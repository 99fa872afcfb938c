import type { Remote } from "comlink";
import { WorkerPool } from "./pool.ts";
import type { Tasks } from "./tasks.ts";

const spawn = () => new Worker(new URL("../worker.ts", import.meta.url), { type: "module" });
const pool = (size: number) => new WorkerPool<Tasks>(spawn, size);

/** For what the user is waiting to see, which must not queue behind other work. */
const interactive = pool(2);
/** For work over whole sources. It leaves a core for the page. */
const bulk = pool(Math.max(1, Math.min(4, navigator.hardwareConcurrency - 1)));
/** These help with a large import. A bulk worker waits for them, so they are a pool of their own. */
export const SHARING_WORKERS = Math.min(7, navigator.hardwareConcurrency - 1);
const sharing = pool(Math.max(1, SHARING_WORKERS));
/** For jobs, which mostly wait on a model. */
const jobs = pool(8);

/** One group of tasks. Without a pool it has a worker to itself, which can hold state between calls. */
function on<Name extends keyof Tasks>(name: Name, workers = pool(1)) {
  return {
    hasRoom: () => workers.hasRoom,
    run: <Value>(task: (tasks: Remote<Tasks[Name]>) => Promise<Value>, signal?: AbortSignal) =>
      workers.run((worker) => task(worker[name] as unknown as Remote<Tasks[Name]>), signal),
  };
}

export const viewWorker = on("runs", interactive);
export const boardWorker = on("board", interactive);
export const labViewWorker = on("lab", interactive);
export const whyViewWorker = on("why", interactive);
export const fileWorkers = on("files", bulk);
export const bulkWorkers = on("runs", bulk);
export const sharingWorkers = on("runs", sharing);
export const archiveWorker = on("archive", jobs);
export const askWorkers = on("review", jobs);
export const calibrationWorkers = on("calibration", jobs);
export const evaluationWorkers = on("evaluation", jobs);
export const experimentWorkers = on("lab", jobs);
export const fixWorkers = on("fix", jobs);
export const reportWorker = on("report", jobs);
export const whyWorkers = on("why", jobs);
export const decisionsWorker = on("decisions");
export const packetWorker = on("packet");
export const panelWorker = on("panel");
export const rankWorker = on("review");
export const stateWorker = on("state");
export const secretsWorker = on("secrets");

/**
 * Changes whenever the analysis code does: the bundler names this file by a hash of its content,
 * and that content names the worker's file the same way.
 */
export const ANALYSIS_BUILD = import.meta.url.slice(import.meta.url.lastIndexOf("/") + 1);
