import { useMemo } from "react";
import { askAnalysis } from "../../../core/analyses/ask/analysis.ts";
import {
  ASK_DEFAULTS,
  ASK_LIMITS,
  type AskedRun,
  type AskFindings,
  type AskPreview,
} from "../../../core/analyses/ask/ask.ts";
import { askedIn } from "../../../core/analyses/ask/reviewed-rows.ts";
import { filterRuns } from "../../../core/audit/runs/run-filter.ts";
import { sha256Hex } from "../../../core/base/digest.ts";
import { numberIn, plural } from "../../../core/base/text.ts";
import type { Answer } from "../../../workers/answering.ts";
import { askWorkers } from "../../../workers/pools.ts";
import type { AskUpdate } from "../../../workers/tasks/review.ts";
import { navigate } from "../../kit/routing/navigation.ts";
import { hrefOf, type Route } from "../../kit/routing/route.ts";
import { useTask } from "../../kit/use-task.ts";
import { unexpectedProblem } from "../../state/activity.ts";
import { saveAnalysis } from "../../state/analyses.ts";
import { isRunning, type ResumableWork, useJob } from "../../state/jobs.ts";
import { credentialsFor, journalOf, modelKey } from "../../state/journals.ts";
import { refreshListings } from "../../state/listing-runs.ts";
import { applyReadings, withChecks } from "../../state/review.ts";
import { useRuns } from "../../state/selectors.ts";
import { currentSettings } from "../../state/settings.ts";
import { dropStaleAnswers, runVersions } from "../../state/stale-answers.ts";
import { useWorkspace } from "../../state/workspace.ts";
import { askedModel } from "../model/server-fields.tsx";
import { runPages, useKeys } from "./run-pages.ts";

type Choices = Route<"review">["choices"];

export function choose(route: Route<"review">, changes: Choices, { replace = false } = {}) {
  navigate({ ...route, choices: { ...route.choices, ...changes } }, { replace });
}

const savedAs = (id: string, { analyses } = useWorkspace.getState()) =>
  askedIn(analyses).find((each) => each.id === id);

/** Answers that were given earlier, and not asked for now, stay. */
async function saveAnswers(
  id: string,
  href: string,
  findings: Omit<AskFindings, "sampleSize">,
  answered: AskedRun[],
) {
  const earlier = savedAs(id)?.data;
  const known = new Map([...(earlier?.runs ?? []), ...answered].map((run) => [run.key, run]));
  const runs = findings.runs.map((run) => known.get(run.key) ?? run);
  const sampleSize = earlier?.sampleSize ?? ASK_DEFAULTS.sample;
  const checked = withChecks({ ...findings, runs, sampleSize }, useWorkspace.getState().tags);
  await saveAnalysis(askAnalysis.result(checked, { id, href }));
  applyReadings(earlier?.runs ?? [], checked.runs);
  // A run may have grown while the model was reading it.
  await dropStaleAnswers();
  // A rule may ask this question.
  void refreshListings();
}

function useSetup({ choices }: Route<"review">) {
  const {
    question = "",
    q,
    source,
    all,
    part,
    provider,
    server,
    model,
    temperature,
    tokens,
  } = choices;
  const rows = useRuns();
  // Without tags, or checking a run would change which runs there are.
  const { keys, stamp } = useKeys(
    useMemo(() => filterRuns(rows, { q, source }, {}), [rows, q, source]),
  );
  const options = useMemo(
    () => ({
      question,
      model: askedModel({ provider, server, model, temperature, tokens }),
      partCharacters:
        numberIn(part ?? "", ASK_LIMITS.partCharacters) ?? ASK_DEFAULTS.partCharacters,
      limit: all ? undefined : ASK_DEFAULTS.tried,
    }),
    [question, all, part, provider, server, model, temperature, tokens],
  );
  const id = `ask:${sha256Hex(JSON.stringify([question, q, source, modelKey(options)])).slice(0, 16)}`;
  return { keys, stamp, options, id };
}

/** Everything that the address calls for, as far as it can be had without calling a model. */
export function useAsk(route: Route<"review">) {
  const { keys, stamp, options, id } = useSetup(route);
  const saved = useWorkspace((workspace) => savedAs(id, workspace));
  const inScope = saved?.data.runs.slice(0, options.limit) ?? [];
  const changed = inScope.filter((run) => run.changed).length;
  const setup = useMemo(() => ({ keys, options }), [keys, options]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a run that has changed is sent as it is now
  const task = useMemo(() => {
    if (!(options.question && options.model.baseUrl && options.model.model)) return undefined;
    const plan = async (unwanted: AbortSignal): Promise<Answer<AskPreview> & { of: unknown }> => ({
      ...(await askWorkers.run(
        async (worker) => worker.preview(runPages(keys), options, currentSettings()),
        unwanted,
      )),
      of: setup,
    });
    return plan;
  }, [setup, changed]);
  const planning = useTask(task);
  const planned = planning.value?.of === setup ? planning.value : undefined;
  const preview = planned?.value;
  const href = hrefOf({ ...route, sort: undefined });
  const work = useMemo((): ResumableWork<{ calls: number }> | undefined => {
    if (!preview?.asked) return undefined;
    const { question, model } = options;
    return {
      id: JSON.stringify([id, stamp, options]),
      label: `Asking ${model.model} about ${plural(preview.asked, "run")}`,
      model: modelKey(options),
      play({ mayCall, signal, forWorker }) {
        const versions = runVersions();
        const job = forWorker(
          credentialsFor(model),
          async ({ answered, calls, runs }: AskUpdate) => {
            if (runs && mayCall)
              await saveAnswers(
                id,
                href,
                { question, model: model.model, runs: preview.runs },
                runs.map((run) => ({ ...run, version: versions.get(run.key) })),
              );
            const isDone = runs?.length === preview.asked;
            return {
              shown: { calls },
              count: answered,
              fraction: answered / preview.asked,
              isDone,
            };
          },
        );
        return askWorkers.run(
          async (worker) =>
            worker.ask(runPages(keys), options, currentSettings(), journalOf(options), job),
          signal,
        );
      },
    };
  }, [preview, options, id, stamp, keys, href]);
  const job = useJob(work);
  // Work that was finished is to be started again once a run has changed.
  const isOutdated = job?.isDone && changed > 0;
  const isUnderWay = isRunning(job) || job?.problem;
  return {
    ...{ options, preview, work, saved },
    canRetry: inScope.some((run) => run.canRetry),
    isPlanning: task !== undefined && !planned && !planning.error,
    problem: planned?.problem ?? (planning.error && unexpectedProblem(planning.error)),
    state: isOutdated ? (isUnderWay ? { ...job, isDone: false } : undefined) : job,
  };
}

export interface AskProps {
  route: Route<"review">;
  ask: ReturnType<typeof useAsk>;
}
