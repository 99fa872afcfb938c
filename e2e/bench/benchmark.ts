/** From work that holds its own clock, to leave out the start of a browser. In milliseconds. */
export interface SelfTimed {
  output: string;
  wall: number;
  firstRows?: number;
}

/** One side of a comparison. It does the timed work and gives what it produced. */
export interface Contender {
  name: string;
  /** What it must produce, if not the same as the baseline. */
  expected?: string;
  run(): string | Promise<string | SelfTimed>;
}

export interface Comparison {
  title: string;
  ours: Contender;
  baseline: Contender;
  /** Timed once after the rounds, and held to a target of its own if it has one. */
  aside?: Contender & { within?: number };
  /** Ours should be so many times as fast as the baseline, or take at most so many times as long. */
  target: { faster: number } | { within: number };
  /** A round takes so long that there are few of them, and no warm-up. */
  lengthy?: true;
}

/** Measurements that are not times. The benchmark takes them itself. */
export interface Figures {
  title: string;
  /** The headings, then the rows. */
  table: readonly (readonly string[])[];
  targets: readonly { goal: string; measured: string; met: boolean }[];
}

/**
 * What a `NAME.benchmark.ts` file exports as `comparisons`. It writes its inputs into `folder`,
 * which is removed afterwards.
 */
export type Benchmark = (
  folder: string,
  settings: { megabytes: number; repetitions: number; percent: number; shape?: string },
) => AsyncIterable<Comparison | Figures>;
