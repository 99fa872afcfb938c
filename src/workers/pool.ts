import { type Remote, wrap } from "comlink";

/** Runs tasks on a bounded number of workers, which are started when first needed. */
export class WorkerPool<Api> {
  readonly #spawn: () => Worker;
  readonly #idle: { worker: Worker; api: Remote<Api> }[] = [];
  readonly #waiting: (() => void)[] = [];
  #freePlaces: number;

  constructor(spawn: () => Worker, size: number) {
    this.#spawn = spawn;
    this.#freePlaces = size;
  }

  /** Whether a task would start at once. */
  get hasRoom(): boolean {
    return this.#freePlaces > 0;
  }

  /** Aborting ends the worker, since a task deep in a parse cannot hear a message. */
  async run<Value>(
    task: (api: Remote<Api>) => Promise<Value>,
    signal?: AbortSignal,
  ): Promise<Value> {
    if (this.#freePlaces > 0) this.#freePlaces -= 1;
    else await new Promise<void>((resume) => this.#waiting.push(resume));
    try {
      signal?.throwIfAborted();
      return await this.#runOnWorker(task, signal);
    } finally {
      const next = this.#waiting.shift();
      if (next) next();
      else this.#freePlaces += 1;
    }
  }

  async #runOnWorker<Value>(task: (api: Remote<Api>) => Promise<Value>, signal?: AbortSignal) {
    const member = this.#idle.pop() ?? this.#start();
    const listening = new AbortController();
    const interruption = new Promise<never>((_, reject) => {
      const options = { signal: listening.signal };
      const crash = () => reject(new Error("The background worker stopped unexpectedly."));
      member.worker.addEventListener("error", crash, options);
      signal?.addEventListener("abort", () => reject(signal.reason), options);
    });
    try {
      const value = await Promise.race([task(member.api), interruption]);
      this.#idle.push(member);
      return value;
    } catch (error) {
      member.worker.terminate();
      throw error;
    } finally {
      listening.abort();
    }
  }

  #start() {
    const worker = this.#spawn();
    return { worker, api: wrap<Api>(worker) };
  }
}
