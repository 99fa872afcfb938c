// Damage can send the Parquet decoder into a loop without end, and only ending its thread stops that.
import type { decoding } from "./parquet-decoding.ts";

export type ParquetDecoder = typeof decoding;

export interface DecoderThread {
  decoder: ParquetDecoder;
  end(): void;
}

let start = async (): Promise<DecoderThread> => ({
  decoder: (await import("./parquet-decoding.ts")).decoding,
  end() {},
});

/** For the page and the command, which have threads. The library decodes in its caller's. */
export function isolateParquet(startThread: typeof start): void {
  start = startThread;
}

let thread: DecoderThread | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** One task at a time, so that none is blamed for another's delay. Rejects after that many seconds. */
export function withParquetDecoder<Value>(
  task: (decoder: ParquetDecoder) => Promise<Value>,
  seconds: number,
): Promise<Value> {
  const done = queue.then(async () => {
    thread ??= await start();
    let watchdog: ReturnType<typeof setTimeout> | undefined;
    const late = new Promise<never>((_, reject) => {
      watchdog = setTimeout(() => {
        thread?.end();
        thread = undefined;
        reject(
          new Error(`it seems damaged, since decoding had not ended after ${seconds} seconds.`),
        );
      }, seconds * 1000);
    });
    return Promise.race([task(thread.decoder), late]).finally(() => clearTimeout(watchdog));
  });
  queue = done.catch(() => {});
  return done;
}
