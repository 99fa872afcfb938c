import type { Problem } from "../../base/input-error.ts";
import type { Run } from "../../model/run.ts";
import type { DocumentKind } from "../documents.ts";
import type { Format, Repair } from "../format.ts";
import type { RunHandle } from "../open-run.ts";
import type { Spread } from "./spread.ts";

export interface SourceReading {
  format: string | null;
  runCount: number;
  repairs: Repair[];
  problems: Problem[];
  /** Not a trace at all, as opposed to a damaged one. `problems` says what it resembles. */
  foreign: boolean;
  /** Set for a file that is no trace but has another use. It has no runs and no problems here. */
  document?: DocumentKind;
}

export interface ReadOptions {
  /** Called in file order. `position` counts the source's runs from 0. */
  onRun(run: Run, handle: RunHandle, position: number): void;
  /**
   * Gives runs as soon as they look complete, which is faster. If one was not, its position is
   * given again: keep the last run given at each position below `runCount`.
   */
  early?: boolean;
  /**
   * Only finds the runs: each is given with a likely id and no steps, and its handle opens it.
   * A format without `runId` gives none.
   */
  outline?: boolean;
  /** Gives each handle its `print`, for telling runs from those of other files. */
  prints?: boolean;
  /** Awaited between chunks. If it throws, reading stops with that error. */
  onProgress?(fraction: number): void | Promise<void>;
  /** Changes nothing but speed, and which of `onRun` and `onKept` is given a run. */
  spread?: Spread;
  formats?: readonly Format[];
  /** Changes nothing but speed and memory. */
  chunkBytes?: number;
}
