// Spreads the runs of one source over threads. The reader alone cuts the source and names its runs.
import { LIMITS } from "../../base/limits.ts";
import type { ByteReader } from "../../io/utf8-source.ts";
import type { Run } from "../../model/run.ts";
import type { Format, Piece, Repair } from "../format.ts";
import type { RunHandle } from "../open-run.ts";
import { FORMATS } from "../registry.ts";
import type { Group, Member, Released } from "./grouper.ts";
import { type PackedSpans, unpackSpans } from "./packed-spans.ts";
import { preload } from "./preload.ts";
import { bytesIn, parsePiece, readGroup } from "./read-group.ts";
import { printOf } from "./run-print.ts";

/** What is made of a run. It is a pure function, and gives plain data. */
type Keep<Kept> = (run: Run, handle: RunHandle) => Kept;

/** Groups with their bytes, which is all that another thread needs to read them. */
export interface GroupBatch {
  format: string;
  prints: boolean;
  groups: PackedSpans[];
  bytes: Uint8Array;
  /** Where in `bytes` each span is, by where it starts in the source. */
  offsets: Map<number, number>;
}

/** The runs of a group, as they are if they keep their ids and nothing near them is damaged. */
export interface KeptGroup<Kept> {
  offset: number;
  repairs: Repair[];
  runs: { handle: RunHandle; kept: Kept }[];
}

/** Undefined for a group that failed. The reader reads it again, and reports why. */
export type KeptGroups<Kept> = (KeptGroup<Kept> | undefined)[];

export interface Spread<Kept = unknown> {
  /** How many batches the other threads take at once. The reader's own thread does the rest. */
  capacity: number;
  /** Calls `keepBatch` on another thread, with the same `keep`. */
  send(batch: GroupBatch): Promise<KeptGroups<Kept>>;
  keep(run: Run, handle: RunHandle): Kept;
  /** Stands in for `onRun`, which is still called for the runs that could not be kept ahead. */
  onKept(kept: Kept, handle: RunHandle, position: number): void;
}

async function keepGroup<Kept>(
  { group, spans }: Omit<Released, "order">,
  bytes: ByteReader,
  { format, prints }: { format: Format; prints: boolean },
  keep: Keep<Kept>,
): Promise<KeptGroup<Kept> | undefined> {
  const read = await readGroup(group, bytes, format).catch(() => undefined);
  const runs = read?.runs.map((run, index) => {
    const handle: RunHandle = { format: format.id, id: run.id, spans, index };
    if (prints) handle.print = printOf(format, read.pieces, run, false);
    return { handle, kept: keep(run, handle) };
  });
  return runs && read && { offset: group[0].span.start, repairs: read.repairs, runs };
}

/** The other thread's part. */
export async function keepBatch<Kept>(
  { groups, bytes, offsets, prints, ...batch }: GroupBatch,
  keep: Keep<Kept>,
): Promise<KeptGroups<Kept>> {
  const format = FORMATS.find(({ id }) => id === batch.format);
  if (!format) return [];
  const bytesAt = (start: number, end: number) =>
    bytes.subarray(offsets.get(start)).subarray(0, end - start);
  const source: ByteReader = { read: async (start, end) => bytesAt(start, end) };
  // Neighbouring groups share their last piece, which may be far larger than they are.
  let last: { start: number; piece: Piece } | undefined;
  const kept: KeptGroups<Kept> = [];
  for (const spans of groups) {
    const group = unpackSpans(spans).map((span): Member => ({ span })) as Group;
    const member = group.at(-1) ?? group[0];
    const { start, end } = member.span;
    if (last?.start !== start) {
      last = { start, piece: parsePiece(member.span, bytesAt(start, end), format).piece };
    }
    member.piece = last.piece;
    kept.push(await keepGroup({ group, spans }, source, { format, prints }, keep));
  }
  return kept;
}

/** Bounds what waits behind a slow batch. */
const MOST_WAITING = 64;
/** A batch of more chunks than this is not worth copying. */
const LARGEST_SENT = 32;

interface Waiting {
  groups: Omit<Released, "group">[];
  kept: Promise<KeptGroups<unknown>>;
  isDone: boolean;
}

interface BatchesOptions {
  source: ByteReader;
  format: Format;
  prints: boolean;
  chunkBytes: number;
  /** Called for each group, in the order in which they were added. */
  deliver(group: Omit<Released, "group">, kept: KeptGroup<unknown> | undefined): Promise<void>;
}

/** Gathers groups into batches, and reads each on whichever thread is free. */
export class Batches {
  readonly #spread: Spread;
  readonly #options: BatchesOptions;
  readonly #waiting: Waiting[] = [];
  #batch: Released[] = [];
  #bytes = 0;
  #sent = 0;

  constructor(spread: Spread, options: BatchesOptions) {
    this.#spread = spread;
    this.#options = options;
  }

  async add(released: Released): Promise<void> {
    this.#batch.push(released);
    this.#bytes += bytesIn(released.group);
    if (this.#bytes < this.#options.chunkBytes / 2) return;
    await this.#start(this.#sent < this.#spread.capacity);
    while (this.#waiting[0]?.isDone || this.#waiting.length > MOST_WAITING) await this.#deliver();
  }

  async finish(): Promise<void> {
    await this.#start(false);
    while (this.#waiting.length > 0) await this.#deliver();
  }

  async #start(maySend: boolean): Promise<void> {
    const batch = this.#batch;
    const groups = batch.map(({ order, spans }) => ({ order, spans }));
    const isSent = maySend && this.#bytes <= LARGEST_SENT * this.#options.chunkBytes;
    [this.#batch, this.#bytes] = [[], 0];
    if (!isSent) {
      const kept = Promise.resolve(await this.#keepHere(batch));
      this.#waiting.push({ groups, kept, isDone: true });
      return;
    }
    const packed = await this.#packed(batch);
    this.#sent++;
    const kept = this.#spread
      .send(packed)
      .catch(() => [])
      .finally(() => {
        this.#sent--;
        waiting.isDone = true;
      });
    const waiting = { groups, kept, isDone: false };
    this.#waiting.push(waiting);
  }

  async #keepHere(batch: Released[]): Promise<KeptGroups<unknown>> {
    const unheld = batch.flatMap(({ group }) => group.filter(({ piece }) => !piece));
    const spans = unheld.map(({ span }) => span);
    const isSmall = batch.every(({ group }) => bytesIn(group) <= LIMITS.runBytes);
    const bytes = await preload(this.#options.source, isSmall ? spans : []);
    const kept: KeptGroups<unknown> = [];
    for (const each of batch)
      kept.push(await keepGroup(each, bytes, this.#options, this.#spread.keep));
    return kept;
  }

  async #packed(batch: Released[]): Promise<GroupBatch> {
    const { format, prints } = this.#options;
    const members = batch.flatMap(({ group }) => group);
    const spans = [...new Map(members.map(({ span }) => [span.start, span])).values()];
    const source = await preload(this.#options.source, spans);
    const bytes = new Uint8Array(spans.reduce((sum, { start, end }) => sum + end - start, 0));
    const offsets = new Map<number, number>();
    let filled = 0;
    for (const { start, end } of spans) {
      offsets.set(start, filled);
      bytes.set(await source.read(start, end), filled);
      filled += end - start;
    }
    return { format: format.id, prints, groups: batch.map((it) => it.spans), bytes, offsets };
  }

  async #deliver(): Promise<void> {
    const { groups = [], kept } = this.#waiting.shift() ?? {};
    const results = (await kept) ?? [];
    for (const [at, group] of groups.entries()) await this.#options.deliver(group, results[at]);
  }
}
