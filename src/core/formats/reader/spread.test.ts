import { readdirSync, readFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { fixturePath } from "../../../testing/corpus.ts";
import { shipping } from "../../../testing/shipping.ts";
import { memoryBytes } from "../../io/byte-source.ts";
import { readSource } from "../read-source.ts";
import { keepBatch } from "./spread.ts";

/** Reads as threads would: batches are copied, and come back late and out of order. */
async function read(content: string, capacity?: number, { fails = false } = {}) {
  const runs = [];
  const counts = { sent: 0, keptAhead: 0 };
  const keep = (run) => run;
  const spread = {
    capacity,
    keep,
    async send(batch) {
      for (let turns = 7 - (counts.sent++ % 3) * 3; turns > 0; turns--) await setImmediate();
      if (fails) throw new Error("The thread stopped.");
      return keepBatch(structuredClone(batch), keep);
    },
    onKept(run, handle, position) {
      counts.keptAhead++;
      runs[position] = { run, handle };
    },
  };
  const reading = await readSource(
    { path: "input", bytes: memoryBytes(new TextEncoder().encode(content)) },
    {
      ...{ early: true, prints: true, chunkBytes: 256 },
      onRun(run, handle, position) {
        runs[position] = { run, handle };
      },
      onProgress: () => setImmediate(),
      spread: capacity === undefined ? undefined : spread,
    },
  );
  return { result: { reading, runs: runs.slice(0, reading.runCount) }, ...counts };
}

const results = (...taskIds: number[]) =>
  taskIds.map((taskId) => JSON.stringify(JSON.parse(shipping([1], { taskId }))[0]));

const trace = (id: number, part: string) => {
  const span = { traceId: `${id}`.padStart(32, "a"), spanId: part.repeat(16), name: "chat" };
  const attributes = [{ key: "gen_ai.operation.name", value: { stringValue: "chat" } }];
  const spans = [{ ...span, attributes, ...(part !== "1" && { parentSpanId: "1".repeat(16) }) }];
  return JSON.stringify({ resourceSpans: [{ resource: {}, scopeSpans: [{ spans }] }] });
};
const traces = [1, 2, 3, 4, 5, 6, 7, 8].flatMap((id) => [trace(id, "2"), trace(id, "1")]);

test.each<[string, string[]]>([
  ["runs of their own", results(1, 2, 3, 4, 5, 6, 7, 8)],
  ["repeated ids", results(1, 2, 1, 3, 2, 1, 4)],
  ["a bad line", results(1, 2, 3, 4, 5, 6).toSpliced(3, 0, '{"task_id": 9, "traj": [')],
  ["a span that comes late", [...traces, trace(2, "3")]],
  ["damage among spans", traces.toSpliced(7, 0, '{"resourceSpans": [{"reso')],
])("with %s, any number of threads gives the same", async (_, lines) => {
  const content = lines.join("\n");
  const { result } = await read(content);
  for (const capacity of [1, 3, 100]) {
    const spread = await read(content, capacity);
    expect(spread.result).toEqual(result);
    expect(Math.min(spread.sent, spread.keptAhead)).toBeGreaterThan(0);
  }
  expect((await read(content, 2, { fails: true })).result).toEqual(result);
});

test("every fixture reads the same when its records come twice", async () => {
  const names = readdirSync(fixturePath(), { recursive: true, encoding: "utf8" });
  let sent = 0;
  for (const name of names.filter((it) => /\.jsonl?$/.test(it))) {
    const content = `${readFileSync(fixturePath(name), "utf8").trim()}\n`.repeat(2);
    const spread = await read(content, 2);
    expect(spread.result, name).toEqual((await read(content)).result);
    sent += spread.sent;
  }
  expect(sent).toBeGreaterThan(50);
});
