import { type AuditSettings, auditRun } from "../audit/audit.ts";
import { readSnapshots } from "../audit/contracts/read-contract.ts";
import { priceRun } from "../audit/cost/price-run.ts";
import { type RunRow, runRow } from "../audit/runs/run-row.ts";
import { InputError, type Problem } from "../base/input-error.ts";
import { DOCUMENTS, type DocumentKind } from "../formats/documents.ts";
import type { SourceReading } from "../formats/read-source.ts";
import { type GroupBatch, type KeptGroups, keepBatch } from "../formats/reader/spread.ts";
import { FORMATS } from "../formats/registry.ts";
import { codeStateKind, looksLikeState } from "../formats/state/recognise.ts";
import type { SourceFile } from "../io/byte-source.ts";
import { readDocumentText } from "../io/document-text.ts";
import type { Run } from "../model/run.ts";
import {
  type ListedFile,
  type ListedRun,
  type ListingThreads,
  nameOf,
  type OnRows,
  readRows,
} from "./source-rows.ts";

export function checkedRow(
  name: Pick<RunRow, "key" | "path">,
  run: Run,
  settings: AuditSettings,
): Omit<ListedRun, "handle"> {
  const { statements, answers } = auditRun(run, { ...settings, ...name });
  return Object.assign(
    runRow({ ...name, cost: priceRun(run) }, run, statements),
    answers && { answers },
  );
}

export interface ListingOutcome extends SourceReading {
  formatName: string | null;
}

const REFUSALS: Partial<Record<DocumentKind, Problem>> = {
  "private-key": {
    problem: "This is a private key, so it was not kept.",
    remedy: "Checking a signature needs only the file of public keys.",
  },
  baseline: {
    problem: "This is a baseline, which only the command line uses.",
    remedy: "Pass it to `inquest audit --baseline`.",
  },
};

/** These are put to use as soon as they are added, so they must be valid. */
const CHECKED_ON_ARRIVAL: Partial<Record<DocumentKind, (text: string, path: string) => unknown>> = {
  snapshot: readSnapshots,
  hypotheses: async (text) => (await import("../analyses/board/import-board.ts")).readBoard(text),
  attribution: async (text) =>
    (await import("../analyses/runner/runner-session.ts")).readRunnerFindings(text),
};

/** Why a document must not be kept. */
async function documentProblems(
  { path, bytes }: SourceFile,
  kind: DocumentKind,
): Promise<Problem[]> {
  const refusal = REFUSALS[kind];
  const read = CHECKED_ON_ARRIVAL[kind];
  if (!read) return refusal ? [{ ...refusal, file: path }] : [];
  try {
    await read(await readDocumentText(bytes), path);
    return [];
  } catch (error) {
    if (error instanceof InputError) return [{ ...error.details, file: path }];
    throw error;
  }
}

/** What another thread does for `listSource`. */
export function listBatch(
  source: Omit<ListedFile, "bytes">,
  settings: AuditSettings,
  batch: GroupBatch,
): Promise<KeptGroups<RunRow>> {
  return keepBatch(batch, (run) => checkedRow(nameOf(source, run), run, settings));
}

/** Audits every run of a source and hands over the rows as they come, keeping no run in memory. */
export async function listSource(
  source: ListedFile,
  settings: AuditSettings,
  onRows: OnRows,
  threads?: ListingThreads,
): Promise<ListingOutcome> {
  const reading = await readRows(
    source,
    {
      rowOf: (name, run) => checkedRow(name, run, settings),
      threads,
    },
    onRows,
  );
  if (!reading.format && !reading.document && (await looksLikeState(source, reading.foreign))) {
    Object.assign(reading, { document: "state", foreign: false });
  }
  if (reading.document) reading.problems = await documentProblems(source, reading.document);
  const type =
    FORMATS.find(({ id }) => id === reading.format) ??
    DOCUMENTS.find(({ kind }) => kind === reading.document);
  const ofCode = reading.document === "state" && (await codeStateKind(source.bytes));
  return { ...reading, formatName: ofCode || (type?.name ?? null) };
}
