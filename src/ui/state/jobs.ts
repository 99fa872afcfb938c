// All long work in the page. Work that spends model calls also pauses, outlives a reload and resumes.

import { proxy } from "comlink";
import { useEffect } from "react";
import { create } from "zustand";
import type { Problem } from "../../core/base/input-error.ts";
import type { ModelCredentials } from "../../core/llm/client.ts";
import { type JobSpend, NO_SPEND, spendInWords } from "../../core/llm/spend.ts";
import type { LabProgress } from "../../storage/database.ts";
import type { PageJob } from "../../workers/answering.ts";
import {
  dismissToast,
  reportProblems,
  showToast,
  type Toast,
  unexpectedProblem,
} from "./activity.ts";
import { withDatabase } from "./persistence.ts";

export type Phase = "restoring" | "running" | "pausing" | "resting";

export interface JobState {
  id: string;
  label: string;
  /** The address at which it was last started or reopened. */
  href: string;
  phase: Phase;
  fraction: number;
  cancel(): void;
  /** The rest are for work that can resume. */
  pause?(): void;
  savedAs?: string;
  model?: string;
  count?: number;
  isDone?: boolean;
  problem?: Problem;
  /** Since the page loaded. */
  spend?: JobSpend;
}

interface Jobs {
  /** Begun or reopened since the page loaded, by id. */
  jobs: Record<string, JobState>;
  /** The progress in the database, by `savedKey`. */
  saved: Record<string, LabProgress>;
  /** The `savedKey` of the work whose own controls are on screen. */
  onScreen?: string;
}

export const useJobs = create<Jobs>(() => ({ jobs: {}, saved: {} }));

function withEntry<Value>(all: Record<string, Value>, key: string, value?: Value) {
  const { [key]: _, ...others } = all;
  return value ? { ...all, [key]: value } : others;
}

function setJob(id: string, state?: JobState): void {
  useJobs.setState(({ jobs }) => ({ jobs: withEntry(jobs, id, state) }));
}

function changeJob(id: string, changes: Partial<JobState>): void {
  const state = useJobs.getState().jobs[id];
  if (state) setJob(id, { ...state, ...changes });
}

export function isRunning(state?: JobState): boolean {
  return state?.phase === "running" || state?.phase === "pausing";
}

/** A source removed while a job reads it would come back when the job ends. */
export function useIsBusy(): boolean {
  return useJobs(({ jobs }) => Object.values(jobs).some(({ savedAs }) => !savedAs));
}

export interface JobControl {
  signal: AbortSignal;
  progress(fraction: number): void;
  /** For work that calls a model. */
  spend?(spend: JobSpend): void;
}

let jobsStarted = 0;

/** Shows long work with its progress and a way to cancel. Undefined: cancelled, or failed aloud. */
export async function runJob<Value>(
  label: string,
  work: (control: JobControl) => Promise<Value>,
  superseded?: AbortSignal,
  id = `job ${++jobsStarted}`,
): Promise<Value | undefined> {
  const stop = new AbortController();
  const cancel = () => stop.abort();
  superseded?.addEventListener("abort", cancel);
  setJob(id, { id, label, href: window.location.hash, phase: "running", fraction: 0, cancel });
  try {
    return await work({
      signal: stop.signal,
      progress: (fraction) => changeJob(id, { fraction }),
      spend: (spend) => changeJob(id, { spend }),
    });
  } catch (error) {
    if (!stop.signal.aborted) reportProblems([unexpectedProblem(error)]);
    return undefined;
  } finally {
    const { spend = NO_SPEND } = useJobs.getState().jobs[id] ?? {};
    const spent = spendInWords(spend);
    if (spent) showToast({ message: [`Spent ${spent}.`, ...spend.notes].join(" ") });
    setJob(id);
  }
}

interface Update<Shown> {
  shown: Shown;
  /** Where resuming takes it up, in the work's own unit. */
  count: number;
  fraction: number;
  isDone: boolean;
}

export interface ResumableWork<Shown = object> {
  id: string;
  label: string;
  /** The key of the model's stored replies. */
  model: string;
  /** What its progress is stored under, if not its id. */
  progressId?: string;
  play(run: {
    /** Otherwise it is being reopened, and only stored replies may answer. */
    mayCall: boolean;
    signal: AbortSignal;
    /** The job as a worker takes it. */
    forWorker<Progress>(
      credentials: ModelCredentials,
      hear: (progress: Progress) => Update<Shown> | Promise<Update<Shown>>,
    ): PageJob<Progress>;
  }): Promise<{ problem?: Problem }>;
}

export type WorkState<Shown> = JobState & Partial<Shown>;

const placeOf = ({ model, id, progressId = id }: ResumableWork) => ({
  model,
  experiment: progressId,
});

export function savedKey(of: ResumableWork | Omit<LabProgress, "rollouts">): string {
  const { model, experiment } = "play" in of ? placeOf(of) : of;
  return JSON.stringify([model, experiment]);
}

export async function loadSavedJobs(): Promise<void> {
  const all = (await withDatabase((database) => database.getAll("labProgress"))) ?? [];
  useJobs.setState({ saved: Object.fromEntries(all.map((each) => [savedKey(each), each])) });
}

async function saveProgress(progress: LabProgress): Promise<void> {
  useJobs.setState(({ saved }) => ({ saved: withEntry(saved, savedKey(progress), progress) }));
  await withDatabase((database) => database.put("labProgress", progress));
}

const undoOffers = new Map<string, Toast>();
const stops = new Map<string, AbortController>();

/** Ends the matching jobs at once, and takes them off the page. */
export function dropJobs(matches: (state: JobState) => boolean): void {
  for (const { id } of Object.values(useJobs.getState().jobs).filter(matches)) {
    stops.get(id)?.abort();
    setJob(id);
  }
}

/** Stops at once and clears the result. The replies stay, so they are never bought again. */
export async function cancelSaved(
  place: Omit<LabProgress, "rollouts">,
  label: string,
  reopen?: () => void,
) {
  const key = savedKey(place);
  const progress = useJobs.getState().saved[key];
  dropJobs(({ savedAs }) => savedAs === key);
  useJobs.setState(({ saved }) => ({ saved: withEntry(saved, key) }));
  await withDatabase((database) => database.delete("labProgress", [place.model, place.experiment]));
  const undo = progress && (() => void saveProgress(progress).then(reopen));
  undoOffers.set(key, showToast({ message: `Cleared “${label}”.`, undo }));
}

async function play(work: ResumableWork, phase: "restoring" | "running", resumeAt: number) {
  const { id, label, model } = work;
  const [stop, paused, href] = [
    new AbortController(),
    Promise.withResolvers<void>(),
    window.location.hash,
  ];
  const { signal } = stop;
  const mayCall = phase === "running";
  const pause = () => {
    changeJob(id, { phase: "pausing" });
    paused.resolve();
  };
  const cancel = () => cancelSaved(placeOf(work), label, () => restoreJob(work));
  stops.set(id, stop);
  setJob(id, {
    fraction: 0,
    ...useJobs.getState().jobs[id],
    ...{ id, label, href, phase, model, pause, cancel, savedAs: savedKey(work) },
    ...{ count: resumeAt, problem: undefined },
  });
  const update = async ({ shown, count, fraction, isDone }: Update<object>) => {
    if (signal.aborted) return;
    // Stored first, so that a reload finds whatever was on the screen.
    const unfinished = isDone ? undefined : { label, href, fraction };
    await saveProgress({ ...placeOf(work), rollouts: count, unfinished });
    if (!signal.aborted) changeJob(id, { ...shown, count, fraction, isDone });
  };
  const { problem } = await work
    .play({
      mayCall,
      signal,
      forWorker: (credentials, hear) =>
        proxy({
          options: async () => ({
            resumeAt,
            credentials: mayCall ? credentials : undefined,
            spent: useJobs.getState().jobs[id]?.spend,
          }),
          spend: (spend) => changeJob(id, { spend }),
          paused: () => paused.promise,
          report: async (progress) => update(await hear(progress)),
        }),
    })
    .catch((error) => ({ problem: unexpectedProblem(error) }));
  if (!signal.aborted) changeJob(id, { phase: "resting", problem });
}

/** Starts it, or goes on from where it rests. */
export async function startJob(work: ResumableWork): Promise<void> {
  if (isRunning(useJobs.getState().jobs[work.id])) return;
  // Undoing an earlier cancel would store its older progress.
  dismissToast(undoOffers.get(savedKey(work)));
  return play(work, "running", useJobs.getState().jobs[work.id]?.count ?? 0);
}

async function restoreJob(work: ResumableWork): Promise<void> {
  const { model, experiment } = placeOf(work);
  const saved = await withDatabase((database) => database.get("labProgress", [model, experiment]));
  const count = (saved ?? useJobs.getState().saved[savedKey(work)])?.rollouts;
  if (count !== undefined && !useJobs.getState().jobs[work.id])
    await play(work, "restoring", count);
}

/** Also brings back what an earlier page left off, without calling any model. */
export function useJob<Shown extends object>(work: ResumableWork<Shown> | undefined) {
  // Undoing Forget brings the stored progress back.
  const isSaved = useJobs(({ saved }) => work !== undefined && savedKey(work) in saved);
  // biome-ignore lint/correctness/useExhaustiveDependencies: it must run again once progress is stored
  useEffect(() => void (work && restoreJob(work)), [work, isSaved]);
  return useJobs(({ jobs }) => work && (jobs[work.id] as WorkState<Shown> | undefined));
}
