import { Worker } from "node:worker_threads";
import { wrap } from "comlink";
import type { DecoderThread, ParquetDecoder } from "../core/io/parquet-isolation.ts";

export function startParquetWorker(entry: string): DecoderThread {
  const worker = new Worker(entry);
  const port = Object.assign(new EventTarget(), {
    postMessage: (message: unknown) => worker.postMessage(message),
  });
  worker.on("message", (data) => port.dispatchEvent(new MessageEvent("message", { data })));
  // A thread that runs out of memory never answers, which the watchdog reports.
  worker.on("error", () => {});
  worker.unref();
  return { decoder: wrap<ParquetDecoder>(port), end: () => void worker.terminate() };
}
