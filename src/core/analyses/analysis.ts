import type { z } from "zod";
import { sha256Hex } from "../base/digest.ts";
import { writeMarkedJson } from "../base/marked-json.ts";
import type { Result, ResultOf } from "../model/result.ts";
import type { Run } from "../model/run.ts";
import type { RunKey } from "../model/run-key.ts";
import type { MeasuredEffect } from "./effects.ts";

/** A run, or the id of a source that holds none. */
export type Subject = { run: RunKey } | { source: string };

/** For work over more runs than fit in memory at once. */
export interface RunToRead {
  key: RunKey;
  path: string;
  open(): Promise<{ run: Run }>;
}

/** A question that the evidence leaves open, and what would settle it. */
export interface Unknown {
  sentence: string;
  captureNext: string[];
}

/** A table as it stood on screen. `cells` holds the first of `total` rows. */
export interface SavedTable {
  title: string;
  headers: string[];
  cells: string[][];
  total: number;
}

/** What an analysis returns. Only its view looks inside `data`. */
export interface Answer<Kind extends string = string, Data = unknown>
  extends ResultOf<Kind, Data, Subject> {
  /** Its kind, in words. */
  name: string;
  title: string;
  savedAt: number;
  /** The address of the view that made it, which holds its settings. */
  href?: string;
  /** These join the results of each run, and so reach its inspector and graph. */
  parts: Record<RunKey, Result[]>;
  unknowns: Unknown[];
  /** What it measured by intervening, for a board to weigh. */
  effects: MeasuredEffect[];
  tables?: SavedTable[];
}

type Optional = "id" | "savedAt" | "href" | "parts" | "tables";
type Description<Data> = Pick<
  Answer<string, Data>,
  "title" | "sentence" | "basis" | "cites" | "data"
> &
  Partial<Pick<Answer, Optional>>;

export interface Analysis<Kind extends string, Findings, Data> {
  kind: Kind;
  name: string;
  /** What stored data must hold. It is handed zod, so that pages need not load it. */
  shape(zod: typeof z): z.ZodType;
  describe(findings: Findings): Description<Data>;
  unknowns(data: Data, title: string): Unknown[];
  effects?(data: Data): MeasuredEffect[];
}

export function defineAnalysis<const Kind extends string, Findings, Data>(
  analysis: Analysis<Kind, Findings, Data>,
) {
  const { kind, name } = analysis;
  /** Without an id it is named by what it is about and by its settings. */
  const complete = (given: Description<Data>): Answer<Kind, Data> => {
    const { data, title, cites, tables, parts = {}, savedAt = Date.now() } = given;
    const inputsDigest = sha256Hex(writeMarkedJson([cites, data, tables ?? null]));
    const unknowns = analysis.unknowns(data, title);
    return {
      ...{ ...given, kind, name, inputsDigest, parts, savedAt, unknowns },
      id: given.id ?? `${kind}:${sha256Hex(JSON.stringify([cites, given.href])).slice(0, 16)}`,
      captureNext: [...new Set(unknowns.flatMap(({ captureNext }) => captureNext))],
      effects: analysis.effects?.(data) ?? [],
    };
  };
  return {
    name,
    shape: analysis.shape,
    complete,
    result: (findings: Findings, more?: Partial<Pick<Answer, Optional>>) =>
      complete({ ...analysis.describe(findings), ...more }),
  };
}

export function citedRuns({ cites }: Pick<Answer, "cites">): RunKey[] {
  return cites.flatMap((cite) => ("run" in cite ? cite.run : []));
}

export function citedSource({ cites }: Pick<Answer, "cites">): string | undefined {
  return cites.find((cite) => "source" in cite)?.source;
}

export function citing(runs: readonly RunKey[], source?: string): Subject[] {
  return [...(source === undefined ? [] : [{ source }]), ...runs.map((run) => ({ run }))];
}

export function analysesOf<Each extends Answer>(run: RunKey, analyses: readonly Each[]): Each[] {
  return analyses.filter((analysis) => citedRuns(analysis).includes(run));
}

/** Of two results with one id, the later analysis gives the one that stands. */
export function joinedResults(run: RunKey, analyses: readonly Answer[]): Result[] {
  const results = analyses
    .toSorted((a, b) => a.savedAt - b.savedAt)
    .flatMap(({ parts }) => parts[run] ?? []);
  return [...new Map(results.map((result) => [result.id, result])).values()];
}
