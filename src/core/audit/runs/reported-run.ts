import { InputError } from "../../base/input-error.ts";
import { readMarkedJson, writeMarkedJson } from "../../base/marked-json.ts";
import { memoize } from "../../base/memoize.ts";
import { isUnfed, type Result } from "../../model/result.ts";
import type { Run } from "../../model/run.ts";
import { meaningsFor } from "../annotate/answers.ts";
import type { AuditSettings } from "../audit.ts";
import { evidenceGraph } from "../graph/evidence-graph.ts";
import { type GraphLayout, layoutGraph } from "../graph/graph-layout.ts";
import { type OpenedRun, type RunRecord, recordRun } from "./run-record.ts";

export interface ReportedRun extends RunRecord {
  readonly layout: GraphLayout;
}

/** A run with its graph laid out, so that whoever shows it needs no analysis code. */
export function reportedRun(opened: OpenedRun, settings: AuditSettings): ReportedRun {
  const record = recordRun(opened, settings);
  // A copy, since the audit's annotations are kept for as long as their run is.
  const run = opened.run.effects ? { ...opened.run } : record.run;
  const results = record.results.map(compacted);
  return withLayout({ ...record, ...withoutSignatures(record), results }, run);
}

/** A layout takes more memory than all the rest, so it is made for each reader and not held. */
function withLayout(record: RunRecord, run: Run): ReportedRun {
  const get = () => {
    // What the record can show is about the file, and no verdict rests on it.
    const hasClaims = record.results.some(({ kind }) => kind === "claim");
    const drawn = record.results.filter(
      (it) => it.kind !== "capability" && !(hasClaims && isUnfed(it, record.results)),
    );
    return layoutGraph(evidenceGraph(run, drawn));
  };
  return Object.defineProperty(record, "layout", { get, enumerable: true }) as ReportedRun;
}

const parsedOnce = memoize(readMarkedJson);
const shared = <Value>(value: Value) => parsedOnce(writeMarkedJson(value)) as Value;

/** Runs repeat each other's sentences, advice and places, and one copy of each is enough. */
function compacted(result: Result): Result {
  const { sentence, cites, captureNext } = result;
  return {
    ...result,
    sentence: shared(sentence),
    cites: shared(cites),
    captureNext: shared(captureNext),
  };
}

/** A signature could confirm a guess at a redacted word. Only those that changed a reading stay. */
function withoutSignatures({ run, tools, endings = {} }: RunRecord) {
  const entries = Object.entries(endings);
  const used = entries.flatMap(([step, { by, signature }]) => {
    const call = run.steps[Number(step)];
    return by && call?.kind === "call" ? { tool: call.tool, signature } : [];
  });
  return {
    tools: tools.map((it) =>
      it.answers
        ? { ...it, answers: meaningsFor(it.answers, [used]).map(({ example: _, ...rest }) => rest) }
        : it,
    ),
    endings: Object.fromEntries(entries.map(([step, { signature: _, ...rest }]) => [step, rest])),
  };
}

// A report holds each run three times over (source, steps, markup), and a page's text has a limit.
const REPORT_SOURCE_MIB = 100;

/**
 * Opens the runs one at a time. Throws `InputError` as soon as they outgrow one page. A run may
 * bring settings of its own, as each side of a comparison does its snapshots.
 */
export async function reportedRuns<Wanted>(
  wanted: readonly Wanted[],
  open: (run: Wanted, position: number) => Promise<OpenedRun & { settings?: AuditSettings }>,
  settings: AuditSettings,
): Promise<ReportedRun[]> {
  const runs: ReportedRun[] = [];
  let characters = 0;
  for (const [position, each] of wanted.entries()) {
    const opened = await open(each, position);
    for (const { text } of opened.pieces) characters += text.length;
    if (characters > REPORT_SOURCE_MIB * 2 ** 20) {
      throw new InputError({
        file: opened.path,
        place: `run ${opened.run.id}`,
        problem: `These runs pass the limit of ${REPORT_SOURCE_MIB} MiB of source in one report.`,
        remedy: "Choose fewer runs.",
      });
    }
    runs.push(reportedRun(opened, opened.settings ?? settings));
  }
  return runs;
}
