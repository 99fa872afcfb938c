import { InputError, type Problem, problemOf } from "../../base/input-error.ts";
import { CUT_OFF, TOO_DEEP } from "../../base/json-parser.ts";
import { runTooLarge } from "../../base/limits.ts";
import { inEntry, type Locator, WHOLE_SOURCE } from "../../base/locator.ts";
import { Cursor } from "../../io/cursor.ts";
import {
  type Damage,
  type Layout,
  type Span,
  type SpanContext,
  Splitter,
} from "../../io/splitter.ts";
import { type ByteReader, CHUNK_BYTES, type Utf8Source } from "../../io/utf8-source.ts";
import type { Format, Piece, Repair } from "../format.ts";
import type { RunHandle } from "../open-run.ts";
import { Grouper, HELD_CHUNKS, type Released } from "./grouper.ts";
import { Losses, lossProblem, withLosses } from "./losses.ts";
import { unpackSpans } from "./packed-spans.ts";
import { batchesOf, preload } from "./preload.ts";
import { bytesIn, located, parsePiece, readGroup, refuseLargePiece } from "./read-group.ts";
import type { ReadOptions, SourceReading } from "./reading.ts";
import { RunList } from "./run-list.ts";
import { printOf } from "./run-print.ts";
import { Batches, type KeptGroup } from "./spread.ts";

const OF_ANOTHER_FORMAT = {
  problem: "This looks like part of a run, but not in the format of the rest of the file.",
  remedy: "Keep each format in a file of its own.",
};

/** One pass over a source whose format is known. */
export class Reader {
  private readonly runs = new RunList();
  private readonly losses = new Losses();
  private readonly grouper: Grouper;
  private readonly cursor: Cursor;
  private readonly source: Utf8Source;
  private readonly format: Format;
  private readonly options: ReadOptions;
  private readonly chunkBytes: number;
  private batches: Batches | undefined;
  private progress = 0;

  constructor(source: Utf8Source, format: Format, options: ReadOptions) {
    const { chunkBytes = CHUNK_BYTES, early = false, outline = false } = options;
    this.source = source;
    this.format = outline ? outlineOf(format) : format;
    this.options = options;
    this.chunkBytes = chunkBytes;
    this.grouper = new Grouper({
      chunkBytes,
      early,
      firstOnly: outline,
      repair: (repair, { start }) => this.runs.note({ offset: start, repairs: [repair] }),
    });
    this.cursor = new Cursor(source, {
      chunkBytes,
      onChunk: (offset) => this.reportProgress(source.fractionAt(offset)),
    });
    const { spread, prints = false } = options;
    this.batches =
      spread &&
      new Batches(spread, {
        ...{ source, format, prints, chunkBytes },
        deliver: (group, kept) => this.deliver(group, kept),
      });
  }

  async read(layout: Layout): Promise<SourceReading> {
    const { source, format, runs } = this;
    await new Splitter(this.cursor, layout, {
      span: (span, context) => this.take(span, context),
      problem: (problem, damage) => this.noteDamage(problem, damage),
    }).split();
    if (source.failure) this.losses.lost(this.cursor.offset, WHOLE_SOURCE, "file");
    await this.emitAll(this.grouper.release(true));
    await this.batches?.finish();
    this.batches = undefined;
    await this.emitAll(this.grouper.outgrown());
    if (this.options.early && this.losses.any) {
      await this.emitAll(again(runs.damagedSince((spans) => this.losses.in(unpackSpans(spans)))));
    }
    await this.emitAll(again(runs.settle()));
    await this.reportProgress(1);

    const { repairs, problems } = runs.notesInOrder();
    const loss = lossProblem(repairs);
    if (loss) problems.push(loss);
    if (source.failure) problems.unshift(source.failure);
    if (source.lossy) {
      repairs.push({
        at: WHOLE_SOURCE,
        message: "Replaced bytes that are not UTF-16 with U+FFFD.",
      });
    }
    if (runs.length === 0 && problems.length === 0) {
      if (format.withoutRuns) repairs.push({ at: WHOLE_SOURCE, message: format.withoutRuns });
      else problems.push(noRunIn(format));
    }
    return { format: format.id, runCount: runs.length, repairs, problems, foreign: false };
  }

  /** Most pieces need no waiting, and a promise for each of them would cost a good deal. */
  private take(span: Span, context: SpanContext): Promise<void> | undefined {
    const bytes = this.cursor.held(span.start, span.end);
    return bytes ? this.place(span, context, bytes) : this.takeFromSource(span, context);
  }

  private async takeFromSource(span: Span, context: SpanContext): Promise<void> {
    try {
      refuseLargePiece(span);
    } catch (error) {
      return this.leaveOut(span, problemOf(error), context.ofLine);
    }
    await this.place(span, context, await this.source.read(span.start, span.end));
  }

  private place(span: Span, context: SpanContext, bytes: Uint8Array): Promise<void> | undefined {
    const { format, grouper } = this;
    let parsed = false;
    try {
      const { piece, repairs } = parsePiece(span, bytes, format);
      parsed = true;
      if (repairs.length > 0) this.runs.note({ offset: span.start, repairs });
      const placement = located([piece], () => format.place?.(piece)) ?? { kind: "run" };
      if (placement.kind === "unused" && this.isOfAnotherFormat(piece)) {
        throw new InputError({ place: `line ${span.line}`, ...OF_ANOTHER_FORMAT });
      }
      grouper.add(span, piece, placement, context.scope);
      this.losses.placed(span, placement);
    } catch (error) {
      if (!parsed && span.column === 1 && format.logLine?.test(openingOf(bytes))) {
        const repair = { at: span.at, message: "Left out a line of the program's own log." };
        this.runs.note({ offset: span.start, repairs: [repair] });
      } else this.leaveOut(span, problemOf(error), parsed ? undefined : context.ofLine);
    }
    return grouper.hasDue ? this.emitAll(grouper.release(false)) : undefined;
  }

  private isOfAnotherFormat({ at, value }: Piece): boolean {
    const { formats = [] } = this.options;
    return (
      at.line !== undefined && formats.some((it) => it.id !== this.format.id && it.detect(value))
    );
  }

  /** Bad lines are listed as repairs and make one problem. Any other bad piece is a problem itself. */
  private leaveOut(
    { at, column, start: offset }: Span,
    problem: Problem,
    leftOut?: SpanContext["ofLine"],
  ): void {
    const pastLimit = [TOO_DEEP, runTooLarge()].some((limit) => limit.problem === problem.problem);
    const isLine = leftOut && !pastLimit && !this.format.strict;
    this.noteLoss(offset, at, problem, Boolean(isLine));
    if (!isLine) this.runs.note({ offset, problem: inEntry(problem, at.entry) });
    else {
      const rest = column === 1 ? "this line" : `this line from column ${column}`;
      const part = leftOut === "record" ? "this record" : rest;
      this.runs.note({
        offset,
        repairs: [{ at, message: `Left out ${part}. ${problem.problem}`, lost: true }],
      });
    }
  }

  /** Damage between pieces. */
  private noteDamage(problem: Problem, { line, harmless }: Damage): void {
    const { offset } = this.cursor;
    const at = line === undefined ? WHOLE_SOURCE : { line, pointer: "" };
    const isLine = line !== undefined && !this.format.strict;
    if (!harmless) this.noteLoss(offset, at, problem, isLine);
    const repair: Repair = harmless
      ? { at, message: `Read past a missing or spare comma. ${problem.problem}` }
      : { at, message: `Read this line as far as it is whole. ${problem.problem}`, lost: true };
    this.runs.note(isLine ? { offset, repairs: [repair] } : { offset, problem });
  }

  private noteLoss(offset: number, at: Locator, { problem }: Problem, isLine: boolean): void {
    const stop = isLine ? "line" : "file";
    this.losses.lost(offset, at, problem === CUT_OFF.problem ? stop : undefined);
  }

  private async emitAll(released: Iterable<Released>): Promise<void> {
    let sinceProgress = 0;
    for (const { batch, unheld } of batchesOf(released, HELD_CHUNKS * this.chunkBytes)) {
      const bytes = unheld.length > 0 ? await preload(this.source, unheld) : this.source;
      for (const each of batch) {
        // The first run has a print of its own kind, and may be the only one.
        if (this.batches && this.runs.length > 0) await this.batches.add(each);
        else await this.emit(each, bytes);
        // Runs that waited come in a burst, during which the caller must still be able to cancel.
        sinceProgress += bytesIn(each.group);
        if (sinceProgress < CHUNK_BYTES) continue;
        sinceProgress = 0;
        await this.reportProgress(this.progress);
      }
    }
  }

  /** Takes runs that were kept ahead of their turn, or reads them again if that changes them. */
  private async deliver(released: Omit<Released, "group">, read?: KeptGroup<unknown>) {
    const { order, spans } = released;
    const near = this.losses.any ? this.losses.in(unpackSpans(spans)) : {};
    if (read && Object.keys(near).length === 0) {
      const { offset, repairs, runs } = read;
      const recordedIds = runs.map(({ handle }) => handle.id);
      const seats = this.runs.enter(order, { offset, spans, recordedIds, repairs, losses: near });
      const seated = runs.flatMap((run, at) => {
        const seat = seats[at];
        return seat?.id === run.handle.id ? { ...run, position: seat.position } : [];
      });
      if (seated.length === runs.length) {
        for (const it of seated) this.options.spread?.onKept(it.kept, it.handle, it.position);
        return;
      }
    }
    for (const each of again([released])) await this.emit(each, this.source);
  }

  private async emit({ order, group, spans }: Released, bytes: ByteReader): Promise<void> {
    const read = await readGroup(group, bytes, this.format).catch((error) => ({
      runs: [],
      repairs: [],
      problem: problemOf(error),
    }));
    const { runs, repairs } = read;
    const problem = "problem" in read ? read.problem : undefined;
    const recordedIds = runs.map(({ id }) => id);
    const offset = group[0].span.start;
    const near = this.losses.any ? this.losses.in(group.map(({ span }) => span)) : {};
    const outcome = { offset, spans, recordedIds, repairs, problem, losses: near };
    const seats = this.runs.enter(order, outcome);
    const [piece] = this.losses.any && "pieces" in read ? read.pieces : [];
    const inParts = piece && this.format.place?.(piece).kind === "part";
    const { tornAfter, ...ofAll } = inParts ? near : {};
    for (const [index, { id, position }] of seats.entries()) {
      const run = runs[index];
      const losses = tornAfter && index === runs.length - 1 ? { tornAfter, ...ofAll } : ofAll;
      const handle: RunHandle = { format: this.format.id, id, spans, index, ...losses };
      if (run && this.options.prints && "pieces" in read) {
        handle.print = printOf(this.format, read.pieces, run, position === 0);
      }
      if (run) this.options.onRun(withLosses({ ...run, id }, losses), handle, position);
    }
  }

  private async reportProgress(fraction: number): Promise<void> {
    this.progress = Math.max(this.progress, fraction);
    await this.options.onProgress?.(this.progress);
  }
}

function openingOf(line: Uint8Array): string {
  return new TextDecoder().decode(line.subarray(0, 200));
}

function* again(groups: Iterable<Omit<Released, "group">>): Generator<Released> {
  for (const { order, spans } of groups) {
    const [first, ...others] = unpackSpans(spans).map((span) => ({ span }));
    if (first) yield { order, spans, group: [first, ...others] };
  }
}

function outlineOf(format: Format): Format {
  const read: Format["read"] = ([first]) => [
    { id: format.runId?.(first) ?? "", at: first.at, steps: [], tools: [] },
  ];
  return { ...format, read };
}

function noRunIn({ name }: Format): Problem {
  return {
    problem: `The file looks like ${name} but holds no run that can be read.`,
    remedy: "Check that the export finished.",
  };
}
