import { proxy, type Remote } from "comlink";
import { useCallback, useMemo, useState } from "react";
import type { JudgeRule } from "../../../core/analyses/panel/custom/custom-rule.ts";
import { isCustom } from "../../../core/analyses/panel/custom/custom-rule.ts";
import type { Mapping } from "../../../core/formats/tables/vote-table.ts";
import { panelWorker } from "../../../workers/pools.ts";
import type { PanelSetup, Panels, VoteSource } from "../../../workers/tasks/panel.ts";
import { useTask } from "../../kit/use-task.ts";
import { type JobControl, runJob } from "../../state/jobs.ts";
import { journalOf, payingFor } from "../../state/journals.ts";

/** Below these, the work is over before its progress could be read. */
const SLOW = { bytes: 100_000, agents: 11 };

type Work<Value> = (worker: Remote<Panels>, job: Omit<JobControl, "signal">) => Promise<Value>;

/** Work that was superseded while it queued is skipped. */
function quickly<Value>(work: Work<Value>, unwanted: AbortSignal): Promise<Value | undefined> {
  return panelWorker.run(async (worker) =>
    unwanted.aborted ? undefined : work(worker, { progress() {} }),
  );
}

/** Undefined: it was cancelled. */
function asJob<Value>(label: string, work: Work<Value>, unwanted: AbortSignal) {
  const run = (job: JobControl) => panelWorker.run((worker) => work(worker, job), job.signal);
  return runJob(label, run, unwanted);
}

function useOutcome<Value>(task: ((unwanted: AbortSignal) => Promise<Value>) | undefined) {
  const [attempt, setAttempt] = useState(0);
  const tagged = useMemo(
    () =>
      task && (async (unwanted: AbortSignal) => ({ task, attempt, outcome: await task(unwanted) })),
    [task, attempt],
  );
  const { value, error } = useTask(tagged);
  if (error) throw error;
  const isStale = value === undefined || value.task !== task || value.attempt !== attempt;
  return {
    outcome: task && value?.outcome,
    isStale,
    wasStopped: !isStale && value.outcome === undefined,
    retry: () => setAttempt(attempt + 1),
  };
}

const serverOf = ({ rule }: PanelSetup) =>
  rule.kind === "judge" ? { baseUrl: "", ...rule.model } : undefined;
const journalFor = (setup: PanelSetup) => journalOf({ model: serverOf(setup) });

export function useVoteTable(source: VoteSource, chosen: Mapping | undefined) {
  return useOutcome(
    useCallback(
      (unwanted: AbortSignal) => {
        const work = (worker: Remote<Panels>) => worker.open(source, chosen);
        return source.file.size < SLOW.bytes
          ? quickly(work, unwanted)
          : asJob("Reading the votes", work, unwanted);
      },
      [source, chosen],
    ),
  );
}

function analyse(setup: PanelSetup, agents: number, unwanted: AbortSignal) {
  const { rule, source } = setup;
  const server = serverOf(setup);
  const work = async (worker: Remote<Panels>, job: Omit<JobControl, "signal">) => ({
    setup,
    ...(await worker.analyse(
      setup,
      journalFor(setup),
      server && payingFor(server, job),
      proxy(job.progress),
    )),
  });
  return isCustom(rule) || source.file.size >= SLOW.bytes || agents >= SLOW.agents
    ? asJob(server ? "Asking the judge" : "Deciding with each sub-panel", work, unwanted)
    : quickly(work, unwanted);
}

export function usePanelFindings(setup: PanelSetup | undefined, agents: number) {
  return useOutcome(
    useMemo(
      () => setup && ((unwanted: AbortSignal) => analyse(setup, agents, unwanted)),
      [setup, agents],
    ),
  );
}

/** What asking this judge would send. No model is called. */
export function useJudgeWorkload(votes: Omit<PanelSetup, "rule">, rule: JudgeRule | undefined) {
  const { source, mapping } = votes;
  const stamp = rule && JSON.stringify(rule);
  return useOutcome(
    useMemo(() => {
      if (stamp === undefined) return undefined;
      return (unwanted: AbortSignal) =>
        quickly(
          (worker) => worker.workload({ source, mapping, rule: JSON.parse(stamp) }),
          unwanted,
        );
    }, [source, mapping, stamp]),
  ).outcome;
}

/** Nothing while every agent is on. */
export function useSubPanel(setup: PanelSetup | undefined, kept: readonly string[] | undefined) {
  const stamp = kept && JSON.stringify(kept);
  return useOutcome(
    useMemo(() => {
      if (!setup || stamp === undefined) return undefined;
      return (unwanted: AbortSignal) =>
        quickly(
          async (worker) => ({
            setup,
            ...(await worker.score(setup, journalFor(setup), JSON.parse(stamp))),
          }),
          unwanted,
        );
    }, [setup, stamp]),
  );
}

export function useCase(setup: PanelSetup, index: number) {
  return useOutcome(
    useCallback(
      (unwanted: AbortSignal) =>
        quickly((worker) => worker.inspect(setup, journalFor(setup), index), unwanted),
      [setup, index],
    ),
  );
}
