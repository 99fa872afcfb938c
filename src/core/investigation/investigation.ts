import type { auditAnalysis } from "../analyses/audit/analysis.ts";
import type { AnalysisResult } from "../analyses/registry.ts";
import type { AuditSettings } from "../audit/audit.ts";
import type { ReportedRun } from "../audit/runs/reported-run.ts";
import { InputError, type Problem } from "../base/input-error.ts";
import { isJsonObject, type Json } from "../base/json.ts";
import type { RunKey } from "../model/run-key.ts";
import type { CheckedPin } from "./pins.ts";
import type { Redaction } from "./redaction/redaction.ts";

export const FORMAT = "inquest-investigation";
export const VERSION = 2;

export interface SourceSummary {
  id: string;
  path: string;
  size: number;
  /** The format's id or the document's kind, or null where none was recognised. */
  format: string | null;
  /** What kept part of the file from being read, or failed its manifest. */
  problems: Problem[];
}

export function summariseSource(
  source: Pick<SourceSummary, "id" | "path" | "size">,
  reading: (Pick<SourceSummary, "format" | "problems"> & { document?: string }) | undefined,
  manifestProblems: readonly Problem[],
): SourceSummary {
  const failedHashes = manifestProblems.filter(({ file }) => file === source.path);
  const problems = [...failedHashes, ...(reading?.problems ?? [])];
  return { ...source, format: reading?.format ?? reading?.document ?? null, problems };
}

export interface InvestigationContent {
  title: string;
  /** RFC 3339. */
  exportedAt: string;
  sources: SourceSummary[];
  /** What could not be read of files that are not among `sources`. */
  unread?: Problem[];
  runs: ReportedRun[];
  analyses: AnalysisResult[];
  tags: Record<RunKey, string[]>;
  /** What the user wrote beside a mark. */
  markNotes?: { run: RunKey; comment: string }[];
  pins: CheckedPin[];
  settings: AuditSettings;
  /** It is about the whole investigation, not one view of it, and opens on its conclusions. */
  whole?: boolean;
  /** Present where values were replaced, in `pieces` as everywhere else. */
  redaction?: Redaction;
}

/** Sources and results with what the user added: the unit that is exported and reported. */
export interface Investigation extends InvestigationContent {
  format: typeof FORMAT;
  version: typeof VERSION;
  /** What the audits of `runs` come to, where there are any. */
  audit?: ReturnType<typeof auditAnalysis.result>;
}

/** What takes the report's views or its script, which the core does not have. */
export interface ReportRenderer {
  /** The page, in pieces that are made as they are taken. */
  render(investigation: Investigation): Iterable<string>;
  /** The names and codes that the views depend on, which redaction must leave alone. */
  ownWords(): ReadonlySet<string>;
  canDraw(analysis: AnalysisResult): boolean;
  /** Whether a page holds the document that its data gives. */
  shows(page: string, investigation: Investigation): boolean;
}

export function inputProblems({ sources, unread = [] }: Investigation): Problem[] {
  const ofSources = sources.flatMap(({ path, problems }) =>
    problems.map((problem) => ({ file: path, ...problem })),
  );
  return [...ofSources, ...unread];
}

/** Checks the format and version of data that Inquest itself wrote. `readReport` lifts an older one. */
export function openInvestigation(value: Json | undefined): Investigation {
  if (!isJsonObject(value) || value.format !== FORMAT) {
    throw new InputError({
      problem: "This is not an Inquest investigation, or it is damaged.",
      remedy: "Export it again from the workbench.",
    });
  }
  if (value.version !== 1 && value.version !== VERSION) {
    throw new InputError({
      place: "/version",
      problem: `The investigation has version ${String(value.version)}; this Inquest reads ${VERSION}.`,
      remedy: "Open it with a newer Inquest.",
    });
  }
  return value as unknown as Investigation;
}
