// Hands over the rows of a source as it is read. It loads no audit, so the first rows come sooner.
import type { SeenAnswer } from "../audit/annotate/answers.ts";
import { type RunRow, uncheckedRow } from "../audit/runs/run-row.ts";
import type { RunHandle } from "../formats/open-run.ts";
import { readSource, type SourceReading } from "../formats/read-source.ts";
import { withLosses } from "../formats/reader/losses.ts";
import type { Spread } from "../formats/reader/spread.ts";
import { type Growth, isUnderWay } from "../formats/under-way.ts";
import type { SourceFile } from "../io/byte-source.ts";
import type { Run } from "../model/run.ts";
import { runKey } from "../model/run-key.ts";

/** A row, and where in the source its run can be read again. */
export interface ListedRun extends RunRow {
  handle: RunHandle;
  answers?: SeenAnswer[];
}

/** By position in the source. A row replaces any that came earlier for its position. */
export type RowBatch = Map<number, ListedRun>;

export type OnRows = (rows: RowBatch, fraction: number) => void;

export type ListedFile = SourceFile & { id: string; growth?: Growth };

export type ListingThreads = Pick<Spread<RunRow>, "capacity" | "send">;

export const nameOf = ({ id, path }: Omit<ListedFile, "bytes">, run: Run) => ({
  key: runKey(id, run.id),
  path,
});

export async function readRows(
  source: ListedFile,
  {
    outline,
    rowOf,
    threads,
  }: {
    outline?: true;
    rowOf(name: Pick<RunRow, "key" | "path">, run: Run): RunRow;
    threads?: ListingThreads;
  },
  onRows: OnRows,
): Promise<SourceReading> {
  let rows: RowBatch = new Map();
  const handOver = (fraction: number) => {
    onRows(rows, fraction);
    rows = new Map();
  };
  const onKept = (row: RunRow, handle: RunHandle, position: number) =>
    rows.set(position, Object.assign(row, { handle }));
  const keep = (run: Run) => rowOf(nameOf(source, run), run);
  const list = (run: Run, found: RunHandle, position: number, isLast: boolean) => {
    const underWay = source.growth && isUnderWay(run, found, source.growth, isLast);
    const handle = underWay ? { ...found, underWay } : found;
    onKept(keep(underWay ? withLosses(run, { underWay }) : run), handle, position);
  };
  let last: [run: Run, handle: RunHandle, position: number] | undefined;
  const reading = await readSource(source, {
    early: true,
    outline,
    prints: !outline,
    onRun(run, handle, position) {
      list(run, handle, position, false);
      if (source.growth && position >= (last?.[2] ?? 0)) last = [run, handle, position];
    },
    onProgress: handOver,
    spread: threads && !source.growth ? { ...threads, keep, onKept } : undefined,
  });
  if (last) list(...last, true);
  handOver(1);
  return reading;
}

/** Lists runs without checking them, several times as fast, where the format allows it. */
export async function outlineSource(source: SourceFile & { id: string }, onRows: OnRows) {
  await readRows(
    source,
    { outline: true, rowOf: (name, { id }) => uncheckedRow(name, id) },
    onRows,
  );
}
