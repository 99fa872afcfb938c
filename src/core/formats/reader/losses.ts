import type { Problem } from "../../base/input-error.ts";
import { describeLocator, type Locator } from "../../base/locator.ts";
import { listInWords, plural } from "../../base/text.ts";
import type { Span } from "../../io/splitter.ts";
import type { RecordGap, Run } from "../../model/run.ts";
import type { Placement, Repair } from "../format.ts";

/** What a run lost to damage that none of its own pieces shows. */
export interface RunLosses {
  /** Its last whole piece, where a half-written last line follows. */
  tornAfter?: Locator;
  /** Damage among its pieces, or next to them. */
  lostAt?: Locator;
  /** It comes from a report, whose placeholders would give findings that the original did not. */
  redacted?: boolean;
  /** Its file is still being written. */
  underWay?: true;
}

interface Loss {
  offset: number;
  at: Locator;
  /** Where the piece before it starts, if it is a half-written line. */
  tears?: number;
}

/**
 * Finds the runs that damage most likely took something from: those written in parts that lie
 * around it or on a line next to it. A joined source has several ends, so it can have several tears.
 */
export class Losses {
  private readonly losses: Loss[] = [];
  /** The parts on the latest line, by the key of their run. An exporter's batch holds many. */
  private readonly onLine = new Map<string, { start: number; ends: boolean }>();
  private line = 0;
  private last: Span | undefined;
  /** The loss that the next line follows, and the one that this line follows. */
  private pending: Loss | undefined;
  private followed: Loss | undefined;
  /** By where a piece starts. */
  private readonly beside = new Map<number, Loss>();
  private readonly beforeTear = new Set<number>();

  get any(): boolean {
    return this.losses.length > 0;
  }

  placed(span: Span, placement: Placement): void {
    const { last } = this;
    if (last && last.at.entry === span.at.entry) this.beforeTear.delete(last.start);
    if (placement.kind !== "part" && placement.kind !== "run") return;
    if (span.line !== this.line || this.pending) {
      this.onLine.clear();
      this.line = span.line;
      this.followed = this.pending;
      this.pending = undefined;
    }
    this.last = placement.kind === "part" && !placement.ends ? span : undefined;
    if (placement.kind === "run") return;
    this.onLine.set(placement.key, { start: span.start, ends: placement.ends === true });
    if (this.followed) this.beside.set(span.start, this.followed);
  }

  /** `stop`: the writing stopped here, in a line or elsewhere, which spares the runs that had ended. */
  lost(offset: number, at: Locator, stop?: "line" | "file"): void {
    const loss = { offset, at, tears: stop === "line" ? this.last?.start : undefined };
    if (loss.tears !== undefined) this.beforeTear.add(loss.tears);
    this.losses.push(loss);
    this.pending ??= loss;
    for (const { start, ends } of this.onLine.values()) {
      if (!(stop && ends)) this.beside.set(start, loss);
    }
    this.onLine.clear();
  }

  /** For a group of parts. */
  in(spans: readonly Span[]): RunLosses {
    const torn = spans.find(({ start }) => this.beforeTear.has(start));
    const end = spans.reduce((latest, { start }) => Math.max(latest, start), 0);
    const next = this.firstFrom(spans[0]?.start ?? 0);
    const near = spans.map(({ start }) => this.beside.get(start));
    const loss = [next && next.offset < end ? next : undefined, ...near].find(
      (each) => each && !(torn && each.tears === torn.start),
    );
    return { ...(torn && { tornAfter: torn.at }), ...(loss && { lostAt: loss.at }) };
  }

  private firstFrom(offset: number): Loss | undefined {
    let [low, high] = [0, this.losses.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.losses[middle]?.offset ?? 0) < offset) low = middle + 1;
      else high = middle;
    }
    return this.losses[low];
  }
}

export function lossGap(at: Locator): RecordGap {
  const place = at.line === undefined && at.pointer === "" ? "" : ` (${describeLocator(at)})`;
  return {
    kind: "steps",
    message: `Part of the file could not be read${place}, and it may have held steps of this run.`,
    remedy: "Fix the file, or export it again.",
    at,
  };
}

/** A reader's own reason for an early stop says more, so it stands. */
export function withLosses(
  run: Run,
  { tornAfter: at, lostAt, redacted, underWay }: RunLosses,
): Run {
  const gaps: RecordGap[] = lostAt ? [lossGap(lostAt)] : [];
  if (redacted) {
    const message = "Values were redacted, so what rests on them cannot be judged again.";
    gaps.push({ kind: "shortened", message, remedy: "Add its file.", redacted, at: run.at });
  }
  return {
    ...run,
    ...(at && !run.cutOff && { cutOff: { reason: "The file ends in a half-written line.", at } }),
    ...(underWay && {
      cutOff: {
        reason: "Its file is still being written.",
        at: run.steps.at(-1)?.at ?? run.at,
        underWay,
      },
    }),
    ...(gaps.length > 0 && { gaps: [...gaps, ...(run.gaps ?? [])] }),
  };
}

const LINES_NAMED = 5;

/** One problem for all the repairs that lost content, however many they are. */
export function lossProblem(repairs: readonly Repair[]): Problem | undefined {
  const lost = repairs.filter((repair) => repair.lost);
  const [first] = lost;
  if (!first) return undefined;
  const inLines = lost.every(({ at }) => at.line !== undefined);
  const places = new Set(
    lost.map(({ at }) => describeLocator(inLines ? { ...at, pointer: "" } : at)),
  );
  const [place, ...others] = places;
  const named = others.slice(0, LINES_NAMED);
  if (others.length > LINES_NAMED) named.push(plural(others.length - LINES_NAMED, "more", "more"));
  const count = plural(places.size, inLines ? "line" : "record");
  const rest =
    others.length > 0 ? ` In all, ${count} could not be read: also ${listInWords(named)}.` : "";
  return {
    place,
    problem: first.message + rest,
    remedy: "Fix the file or export it again. If it is still being written, wait until it is done.",
  };
}
