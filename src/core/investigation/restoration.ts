import type { RunKey } from "../model/run-key.ts";

/** One thing that a report says and its own evidence, read again, does not. */
export interface Discrepancy {
  /** The id of the run, or of the requirement in a packet. */
  subject: string;
  run?: RunKey;
  /** The id of the packet's source. */
  packet?: string;
  /** Such as `verdict`, `finding` or `step 4`. */
  about: string;
  /** A side is absent where it has no such thing. */
  reported?: string;
  recomputed?: string;
}

/** What came of restoring an investigation from a file. */
export interface Restoration {
  id: string;
  path: string;
  /** How many runs were read and audited again, and how many results that gave. */
  runs: number;
  results: number;
  /** How many of its packets' requirements were checked again. */
  requirements: number;
  discrepancies: Discrepancy[];
  /** What was taken on trust or left out, each as a sentence. */
  caveats: string[];
}

/** The drop of every source that was rebuilt from a report. */
export const REPORT_DROP = "report";
