import { transfer } from "comlink";
import type { Alignment } from "../../core/analyses/compare/alignment.ts";
import type { ComparisonRequest } from "../../core/analyses/compare/analysis.ts";
import { nearer } from "../../core/analyses/compare/nearest.ts";
import type { RunnerFindings } from "../../core/analyses/runner/analysis.ts";
import type { OpenedTrial } from "../../core/analyses/trials/grow-branches.ts";
import type { OverlayOptions } from "../../core/analyses/trials/overlay-trials.ts";
import { auditRun } from "../../core/audit/audit.ts";
import { contractAsJson } from "../../core/audit/contracts/yaml-contract.ts";
import { type CountedFile, countOnce } from "../../core/audit/runs/count-once.ts";
import { type RunRecord, recordRun } from "../../core/audit/runs/run-record.ts";
import { type RunMatches, searchSource } from "../../core/audit/runs/search.ts";
import { InputError, problemOf } from "../../core/base/input-error.ts";
import { SLICE } from "../../core/base/sliced.ts";
import type { GroupBatch } from "../../core/formats/reader/spread.ts";
import { concernsOf, fingerprinted } from "../../core/investigation/gate/concerns.ts";
import { checkedRow, listBatch, listSource } from "../../core/investigation/listing.ts";
import type { ListingThreads } from "../../core/investigation/source-rows.ts";
import { blobBytes } from "../../core/io/byte-source.ts";
import { readDocumentText } from "../../core/io/document-text.ts";
import { ofKind, type Result } from "../../core/model/result.ts";
import type { Run } from "../../core/model/run.ts";
import { runKey } from "../../core/model/run-key.ts";
import type { StoredSource } from "../../storage/database.ts";
import { answering } from "../answering.ts";
import { openStoredRun, type StoredRun } from "../stored-run.ts";
import { openSettings, type StoredSettings } from "../stored-settings.ts";
import { type DroppedFile, delivering, type RowSink } from "./files.ts";

export type RecordPage = Pick<Run, "steps"> & { results: Result[] };

export const tasks = {
  /** As JSON, or what is wrong with a contract in YAML. */
  contractText: async (file: Blob) =>
    contractAsJson(await readDocumentText(blobBytes(file))).catch(problemOf),

  async list(
    { id, path, file, growth }: DroppedFile & Pick<StoredSource, "id" | "growth">,
    stored: StoredSettings,
    sink: RowSink,
    capacity = 0,
    send?: ListingThreads["send"],
  ) {
    const settings = await openSettings(stored);
    const threads = send && {
      capacity,
      send: (batch: GroupBatch) => send(transfer(batch, [batch.bytes.buffer])),
    };
    return delivering(sink, (onRows) =>
      listSource({ id, path, growth, bytes: blobBytes(file) }, settings, onRows, threads),
    );
  },

  listBatch: async (
    source: Pick<StoredSource, "id" | "path">,
    stored: StoredSettings,
    batch: GroupBatch,
  ) => listBatch(source, await openSettings(stored), batch),

  async count(files: (DroppedFile & Omit<CountedFile, "bytes">)[], stored: StoredSettings) {
    const settings = await openSettings(stored);
    return countOnce(
      files.map((each) => ({ ...each, bytes: blobBytes(each.file) })),
      (run, handle, { id, path }) => {
        return { ...checkedRow({ key: runKey(id, run.id), path }, run, settings), handle };
      },
      settings.snapshots,
    );
  },

  /** The matches go in pages, since the page's thread unpacks a message in one task. */
  async search(
    { id, path, file, counted }: DroppedFile & { id: string; counted?: StoredRun[] },
    phrase: string,
    onProgress: (done: number) => void,
    onPage: (found: RunMatches[]) => unknown,
  ) {
    const source = { id, path, bytes: blobBytes(file) };
    const runs = counted?.map((each) => () => openStoredRun(each));
    const found = await searchSource(source, phrase, (done) => void onProgress(done), runs);
    for (let start = 0; start < found.length; start += SLICE) {
      await onPage(found.slice(start, start + SLICE));
    }
  },

  async record(stored: StoredRun, settings: StoredSettings): Promise<RunRecord> {
    return recordRun(await openStoredRun(stored), await openSettings(settings));
  },

  /** `record` with its long lists in pages, since the page's thread unpacks a message in one task. */
  async recordInPages(
    stored: StoredRun,
    settings: StoredSettings,
    onPage: (page: RecordPage) => unknown,
  ) {
    const record = await tasks.record(stored, settings);
    const { run, results } = record;
    for (let start = 0; start < Math.max(run.steps.length, results.length); start += SLICE) {
      const end = start + SLICE;
      await onPage({ steps: run.steps.slice(start, end), results: results.slice(start, end) });
    }
    return { ...record, run: { ...run, steps: [] }, results: [] };
  },

  /** A finding as a baseline knows it. */
  async concern(stored: StoredRun, settings: StoredSettings, findingId: string) {
    const { run } = await openStoredRun(stored);
    const opened = await openSettings(settings);
    const audit = auditRun(run, { ...opened, path: stored.path, key: stored.key });
    const position = ofKind(audit.statements, "finding").findIndex(({ id }) => id === findingId);
    const concern = concernsOf(run, audit, opened.contract).find(
      ({ finding }) => finding === position,
    );
    return concern && fingerprinted(concern);
  },

  async layout(stored: StoredRun, settings: StoredSettings) {
    const { reportedRun } = await import("../../core/audit/runs/reported-run.ts");
    return reportedRun(await openStoredRun(stored), await openSettings(settings)).layout;
  },

  /** Lines a run up with whichever candidate is most like it. The candidate is side A. */
  async alignWithNearest(candidates: StoredRun[], stored: StoredRun) {
    const { alignRuns } = await import("../../core/analyses/compare/align-runs.ts");
    const opened = await openStoredRun(stored);
    let nearest: Alignment | undefined;
    for (const candidate of candidates) {
      nearest = nearer(nearest, alignRuns(await openStoredRun(candidate), opened));
    }
    return nearest;
  },

  async compare(request: ComparisonRequest, stored: StoredRun[]) {
    const { compareRuns } = await import("../../core/analyses/compare/align-runs.ts");
    const byKey = new Map(stored.map((run) => [run.key, run]));
    return compareRuns(request, [...byKey.keys()], async (key) => {
      const run = byKey.get(key);
      return run && openStoredRun(run);
    });
  },

  async runnerFindings(file: Blob) {
    const { readRunnerFindings } = await import("../../core/analyses/runner/runner-session.ts");
    return readRunnerFindings(await readDocumentText(blobBytes(file)));
  },

  async importedBoard({ id, file }: StoredSource) {
    const { readBoard } = await import("../../core/analyses/board/import-board.ts");
    const { boardAnalysis } = await import("../../core/analyses/board/analysis.ts");
    return boardAnalysis.result({
      id,
      board: readBoard(await readDocumentText(blobBytes(file)), id),
    });
  },

  importedAnswers: ({ id, file }: StoredSource, stored: StoredRun[], settings: StoredSettings) =>
    answering(async () => {
      const { answersAbout, readAnswers } = await import("../../core/analyses/ask/answers-file.ts");
      const { askAnalysis } = await import("../../core/analyses/ask/analysis.ts");
      const runs = stored.map((each) => ({ ...each, open: () => openStoredRun(each) }));
      const found = await answersAbout(
        readAnswers(await readDocumentText(blobBytes(file))),
        runs,
        await openSettings(settings),
      );
      if (found) return askAnalysis.result(found, { id });
      throw new InputError({
        problem: "None of these answers is about a run that is here.",
        remedy: "Add the runs that were asked about, and then this file again.",
      });
    }),

  /** Joined to those of the candidates that are the run it is about. */
  async runnerAnalysis(source: StoredSource, findings: RunnerFindings, candidates: StoredRun[]) {
    const { runnerAnalysis, runnerResults } = await import(
      "../../core/analyses/runner/analysis.ts"
    );
    const joined: Record<string, Result[]> = {};
    for (const candidate of candidates) {
      const results = runnerResults((await openStoredRun(candidate)).run, findings);
      if (results) joined[candidate.key] = results;
    }
    return runnerAnalysis.result({ source, findings, parts: joined });
  },

  async overlayTrials(
    stored: (StoredRun & Pick<OpenedTrial, "passed">)[],
    options: OverlayOptions,
    onRead: (trials: number) => void,
  ) {
    const { overlayTrials } = await import("../../core/analyses/trials/overlay-trials.ts");
    const trials: OpenedTrial[] = [];
    for (const each of stored) {
      const { key, path, run } = await openStoredRun(each);
      onRead(trials.push({ key, id: run.id, path, passed: each.passed, run }));
    }
    return overlayTrials(trials, options);
  },

  async panelOfRuns(stored: StoredRun[]) {
    const { panelOfRuns } = await import("../../core/analyses/panel/votes/run-votes.ts");
    async function* opened() {
      for (const each of stored) yield (await openStoredRun(each)).run;
    }
    return panelOfRuns(opened());
  },

  async demoFiles() {
    const { demoFiles } = await import("../../core/simulator/payments/demo.ts");
    return demoFiles();
  },
};
