import { resolve } from "node:path";
import { inferMeanings, meaningsFor, type SeenAnswer } from "../core/audit/annotate/answers.ts";
import type { AuditSettings } from "../core/audit/audit.ts";
import { countFilesOnce, type ReadFile } from "../core/audit/runs/count-once.ts";
import { describeProblem, type Problem } from "../core/base/input-error.ts";
import { type DocumentKind, notATrace } from "../core/formats/documents.ts";
import { gatherSources } from "../core/formats/gather-sources.ts";
import type { RunHandle } from "../core/formats/open-run.ts";
import { type SourceReading, unread } from "../core/formats/read-source.ts";
import type { ManifestCheck } from "../core/formats/traces/export-folder.ts";
import type { SourceFile } from "../core/io/byte-source.ts";
import type { Run } from "../core/model/run.ts";
import { findSnapshots } from "./audit-settings.ts";
import { collectInputs, type InputFile } from "./inputs.ts";
import type { LoadedState } from "./load-state.ts";
import { learnFromBadFile } from "./read-document.ts";
import { type InThreads, type Keep, readFiles } from "./read-files.ts";
import { learnSecrets } from "./secrets.ts";
import { stateFiles } from "./state-files.ts";
import type { StateOptions } from "./state-options.ts";
import { printWarning } from "./terminal.ts";

export interface ReadInput<Kept> {
  file: InputFile;
  reading: SourceReading;
  runs: Kept[];
  /** For each run, the other files that hold it. */
  alsoIn: (string[] | undefined)[];
  handles: RunHandle[];
  /** Where those of its runs that other files hold too are counted. It is among the repairs. */
  note?: string;
}

export interface ReadInputs<Kept> {
  files: ReadInput<Kept>[];
  /** The documents of the kinds that the command takes, unread. */
  taken: { file: InputFile; kind: DocumentKind }[];
  skipped: { path: string; reason: string }[];
  manifests: ManifestCheck[];
  /** Every problem: with a path, with a manifest, or in a file. */
  problems: Problem[];
  /** Something was read, and every problem is a line or a file that could not be. */
  partial: boolean;
  /** Every file found, read or not, for `writeOutputs` to protect. */
  paths: string[];
  /** What the flags say, with the snapshots that were found among the files. */
  settings: AuditSettings;
  state?: LoadedState;
  stateFiles: SourceFile[];
}

interface ReadInputsOptions<Kept> {
  /** With it, files with answers that only the other runs explain are read a second time. */
  answersOf?(kept: Kept): SeenAnswer[] | undefined;
  /** Gives the runs their prints even when there is one file. */
  prints?: boolean;
  inThreads?: InThreads;
  settings?: AuditSettings;
  state?: StateOptions;
  /** The documents that the command's flags name. */
  flagged?: readonly string[];
  /** The kinds of document that the command has a use for. */
  takes?: readonly DocumentKind[];
}

const HOW_TO_USE: Record<DocumentKind, string> = {
  contract: "Give it with --contract.",
  baseline: 'Give it to "inquest audit" with --baseline.',
  snapshot: "Add --contract, with a rule about its state.",
  state: "Give it with --state.",
  attribution: 'Open it with "inquest open".',
  hypotheses: 'Give it to "inquest hypotheses".',
  answers: "Give it with --answers.",
  votes: 'Give it to "inquest ablate".',
  decisions: 'Give it to "inquest verify".',
  packet: 'Check it with "inquest check".',
  keys: 'Give it to "inquest check" with --public-keys.',
  "private-key": 'Keep it secret. Only "inquest sign" needs it.',
};

/**
 * Reads the runs behind some paths, keeping what `keep` makes of each. Bad input never throws, and
 * there is always a trace or a problem. What is no trace is skipped if it was met in a folder.
 */
export async function readInputs<Kept>(
  paths: readonly string[],
  keep: Keep<Kept>,
  {
    settings: given = {},
    flagged = [],
    takes = [],
    answersOf,
    prints,
    inThreads,
    state: flags = {},
  }: ReadInputsOptions<Kept> = {},
): Promise<ReadInputs<Kept>> {
  const pathProblems: Problem[] = [];
  const stateProblems: Problem[] = [];
  const ofState = await stateFiles(flags, (problem) => stateProblems.push(problem));
  const isState = new Set(ofState.flatMap(({ path }) => [resolve(path), resolve(`${path}-shm`)]));
  const all = await collectInputs(paths, (problem) => pathProblems.push(problem));
  const found = all.filter(({ path }) => !isState.has(resolve(path)));
  const { setAside, manifests, ...gathered } = await gatherSources(found);
  // The files of an archive count as found in a folder.
  const toRead = gathered.toRead.map((file): InputFile => ({ named: false, ...file }));
  const { snapshots, ...ofSnapshots } = await findSnapshots(given.contract ? toRead : []);
  let settings = snapshots.length > 0 ? { ...given, snapshots } : given;
  let state: LoadedState | undefined;
  if (ofState.length > 0) {
    const traces = toRead.filter((each) => !ofSnapshots.files.has(each));
    state = await (await import("./load-state.ts")).loadState(ofState, traces, settings);
    settings = { ...settings, state: state.ofRun };
    stateProblems.push(...state.problems);
    for (const warning of state.warnings) printWarning(describeProblem(warning));
  }
  // A shell pattern such as *.json may well name the files that the flags name.
  const isFlagged = ({ path }: InputFile) => flagged.some((it) => resolve(it) === resolve(path));
  const read: ReadFile<Kept, InputFile>[] = [];
  const keepFrom = (run: Run, handle: RunHandle, path: string) => {
    learnSecrets(run);
    return keep(run, handle, { ...settings, path });
  };
  const taken: ReadInputs<Kept>["taken"] = [];
  const documents: ReadInputs<Kept>["skipped"] = [];
  // No flag excuses these: the state is unusable, a named path is not there, or a hash differs.
  const inexcusable = new Set([
    ...stateProblems,
    ...pathProblems.filter(({ file }) => paths.some((path) => path === file)),
    ...manifests.flatMap((manifest) => manifest.problems),
  ]);
  const readAll = (files: InputFile[]) =>
    readFiles(files, keep, { settings, alone: toRead.length === 1 && !prints, inThreads });
  for (const input of await readAll(toRead.filter((each) => !ofSnapshots.files.has(each)))) {
    const { file } = input;
    if (input.reading.format && input.reading.problems.length > 0) await learnFromBadFile(file);
    const { document: kind } = input.reading;
    if (!kind) read.push(input);
    else if (takes.includes(kind)) taken.push({ file, kind });
    else if (file.named && !isFlagged(file)) {
      const problem = { file: file.path, problem: notATrace(kind), remedy: HOW_TO_USE[kind] };
      inexcusable.add(problem);
      read.push({ ...input, reading: unread(problem, true) });
    } else {
      const hint = kind === "snapshot" ? ` ${HOW_TO_USE[kind]}` : "";
      documents.push({ path: file.path, reason: notATrace(kind) + hint });
    }
  }

  const anyTrace =
    taken.length > 0 ||
    read.some(
      ({ runs, reading }) => runs.length > 0 || (reading.format && reading.problems.length === 0),
    );
  const isSkipped = ({ file, reading }: ReadFile<Kept, InputFile>) =>
    anyTrace && reading.foreign && !file.named;
  const traces = read.filter((input) => !isSkipped(input));
  let counted = await countFilesOnce(traces, keepFrom, snapshots);
  const seenIn = ({ runs }: Pick<ReadFile<Kept>, "runs">) =>
    runs.map(({ kept }) => answersOf?.(kept));
  const answers = inferMeanings(counted.flatMap(seenIn));
  if (answers.length > 0) {
    settings = { ...settings, answers };
    const explained = traces.filter((input) => meaningsFor(answers, seenIn(input)).length > 0);
    const again = await readAll(explained.map(({ file }) => file));
    const byFile = new Map(again.map((input) => [input.file, input]));
    const informed = traces.map((input) => byFile.get(input.file) ?? input);
    counted = await countFilesOnce(informed, keepFrom, snapshots);
  }
  const files = counted.map(({ runs, ...input }) => ({
    ...input,
    runs: runs.map(({ kept }) => kept),
    alsoIn: runs.map(({ alsoIn }) => alsoIn),
    handles: runs.map(({ handle }) => handle),
  }));
  const skipped = [
    ...setAside.map(({ file, reason }) => ({ path: file.path, reason })),
    ...documents,
    ...read.filter(isSkipped).map(({ file, reading }) => ({
      path: file.path,
      reason: reading.problems.map(({ problem }) => problem).join(" "),
    })),
  ];
  const problems = [
    ...pathProblems,
    ...gathered.problems,
    ...ofSnapshots.problems,
    ...stateProblems,
    ...manifests.flatMap((manifest) => manifest.problems),
    ...files.flatMap(({ reading }) => reading.problems),
  ];
  if (!anyTrace && problems.length === 0) {
    problems.push({
      file: skipped[0]?.path ?? paths.join(", "),
      problem: ["No run was found.", skipped[0]?.reason].filter(Boolean).join(" "),
      remedy: "Name a trace file, or a folder that holds some.",
    });
  }
  return {
    files,
    taken,
    skipped,
    manifests,
    problems,
    partial:
      problems.length > 0 &&
      inexcusable.size === 0 &&
      (taken.length > 0 || files.some(({ runs }) => runs.length > 0)),
    paths: [...found, ...ofState].map(({ path }) => path),
    settings,
    state,
    stateFiles: ofState,
  };
}
