import { setFlagsFromString } from "node:v8";
import { type MessagePort, type TransferListItem, Worker } from "node:worker_threads";
import { type Endpoint, type Remote, wrap } from "comlink";
import { printWarning } from "./terminal.ts";
import type { ThreadTasks } from "./thread-tasks.ts";

/** Node's ports are event emitters, and Comlink expects an event target. */
export function endpointOf(port: Worker | MessagePort): Endpoint {
  const target = new EventTarget();
  port.on("message", (data) => target.dispatchEvent(new MessageEvent("message", { data })));
  const postMessage = (message: unknown, moved?: unknown) =>
    port.postMessage(message, moved as TransferListItem[]);
  return Object.assign(target, { postMessage });
}

/** A thread holds its next tasks too, since the main thread hands out work only between its own. */
const TASKS_A_THREAD = 3;
/** Nearly all that an audit allocates dies young. */
const resourceLimits = { maxYoungGenerationSizeMb: 96 };

/**
 * Each thread optimises the audit for itself, on cores that the threads need. In Node 20, which has
 * no cheaper optimiser, that took up to a third of the time, so only the hottest code gets it.
 */
function optimiseLater(): void {
  if (process.versions.node.startsWith("20.")) setFlagsFromString("--interrupt-budget=1000000");
}

/** The threads that work beside the main one. A task that fails is the caller's to do itself. */
export class Threads {
  readonly #threads;
  #failure: unknown;

  constructor(entry: URL, count: number) {
    optimiseLater();
    this.#threads = Array.from({ length: count }, () => {
      const worker = new Worker(entry, { resourceLimits });
      const waiting = new Set<(error: unknown) => void>();
      worker.on("error", (error) => {
        this.#failure ??= error;
        for (const reject of waiting) reject(error);
      });
      return { worker, waiting, tasks: wrap<ThreadTasks>(endpointOf(worker)) };
    });
  }

  get capacity(): number {
    return TASKS_A_THREAD * this.#threads.length;
  }

  get hasRoom(): boolean {
    return this.#threads.some(({ waiting }) => waiting.size < TASKS_A_THREAD);
  }

  run<Value>(task: (tasks: Remote<ThreadTasks>) => Promise<Value>): Promise<Value> {
    if (this.#failure) return Promise.reject(this.#failure);
    const { tasks, waiting } = this.#threads.reduce((best, it) =>
      it.waiting.size < best.waiting.size ? it : best,
    );
    return new Promise((resolve, reject) => {
      waiting.add(reject);
      task(tasks)
        .then(resolve, (error) => {
          this.#failure ??= error;
          reject(error);
        })
        .finally(() => waiting.delete(reject));
    });
  }

  async close(): Promise<void> {
    await Promise.all(this.#threads.map(({ worker }) => worker.terminate()));
    if (this.#failure)
      printWarning(`A thread failed, so its work was done again. ${this.#failure}`);
  }
}
