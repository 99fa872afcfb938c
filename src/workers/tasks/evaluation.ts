import {
  type EvaluationPlan,
  evaluate,
  planScenarios,
  planStudy,
  type SampleSettings,
} from "../../core/analyses/evaluation/evaluate.ts";
import { overviewOf } from "../../core/analyses/evaluation/overview.ts";
import { type PolicyUnderTest, policyUnderTest } from "../../core/analyses/evaluation/samples.ts";
import { readStudy } from "../../core/analyses/evaluation/study.ts";
import { countEach } from "../../core/analyses/evaluation/tally.ts";
import { SPLITS, type Split } from "../../core/analyses/evaluation/templates.ts";
import { decisionsOf, recordRollout } from "../../core/analyses/experiment/episode.ts";
import type { ModelChoice } from "../../core/analyses/experiment/experiment.ts";
import { sha256Hex } from "../../core/base/digest.ts";
import { InputError } from "../../core/base/input-error.ts";
import { traceToRun } from "../../core/formats/traces/consequa/to-run.ts";
import { blobBytes } from "../../core/io/byte-source.ts";
import { readDocumentText } from "../../core/io/document-text.ts";
import type { Journal } from "../../core/llm/journal.ts";
import type { RefundPolicy, RefundRollout } from "../../core/simulator/payments/refund-policy.ts";
import { SCENARIOS } from "../../core/simulator/payments/scenarios.ts";
import { scriptedPolicy } from "../../core/simulator/payments/scripted-policy.ts";
import { decisionEventId, traceOfRollout } from "../../core/simulator/payments/traces.ts";
import { policyWorkload } from "../../core/simulator/policy-workload.ts";
import { rollout } from "../../core/simulator/rollout.ts";
import { answering, joinJob, type PageJob } from "../answering.ts";
import { zipFiles } from "../zip-files.ts";

/** All that decides an evaluation. Without a model, the script is the policy. */
export interface Evaluation {
  cases: { scenarios: string[] } | { manifest: Blob; sha256: string; split: Split };
  settings: SampleSettings;
  model?: ModelChoice;
}

export type Report = Awaited<ReturnType<typeof reportOn>>;

export interface Progress {
  planned: number;
  episodes: number;
  calls: number;
  /** Once it has ended or paused. */
  report?: Report;
}

const PROGRESS_EVERY_MS = 100;

async function openStudy(manifest: Blob) {
  const study = readStudy(await readDocumentText(blobBytes(manifest)));
  return { study, bytes: new Uint8Array(await manifest.arrayBuffer()) };
}

async function planOf({ cases, settings }: Evaluation): Promise<EvaluationPlan> {
  if ("manifest" in cases) {
    const opened = await openStudy(cases.manifest);
    return planStudy({ ...opened, split: cases.split, orderSeed: settings.seed }, settings);
  }
  const configs = SCENARIOS.map(({ config }) => config);
  return planScenarios(
    configs.filter(({ name }) => cases.scenarios.includes(name)),
    settings,
  );
}

async function reportOn(plan: EvaluationPlan, tested: PolicyUnderTest) {
  const { played, files } = await evaluate(plan, tested);
  return {
    overview: overviewOf(plan, played),
    isPaused: played.counts.not_started > 0 && !played.spending.budget_exhausted,
    rollouts: played.rollouts,
    files: files.map(({ path, content }) => ({
      path,
      file: new Blob([typeof content === "string" ? content : new Uint8Array(content)]),
    })),
  };
}

export const tasks = {
  /** It hands back a copy, since a file that changes on disk can no longer be read. */
  study: (file: Blob) =>
    answering(async () => {
      const { study, bytes } = await openStudy(file);
      const splits = study.cases.map(({ split }) => split);
      const [manifest, sha256] = [new Blob([bytes]), sha256Hex(bytes)];
      return { id: study.id, manifest, sha256, cases: countEach(SPLITS, splits) };
    }),

  cost: (evaluation: Evaluation) =>
    answering(async () => {
      const { planned } = await planOf(evaluation);
      const calls = planned.reduce((sum, { world }) => sum + world.maxDecisions, 0);
      const { model, settings } = evaluation;
      const rehearse = (script: RefundPolicy) =>
        planned.map(({ world, seed }) => rollout(world, script, { seed }));
      const most = Math.min(calls, settings.maxCalls);
      // A model that is not named yet has no estimate, and the plan still has a size.
      const { value: workload } = await answering(
        async () => model && policyWorkload(model, scriptedPolicy(), rehearse, most),
      );
      return { episodes: planned.length, calls, workload };
    }),

  run: (evaluation: Evaluation, journal: Journal, page: PageJob<Progress>) =>
    answering(async () => {
      const job = await joinJob(page, journal);
      const plan = await planOf(evaluation);
      const progress = { planned: plan.planned.length, episodes: 0, calls: 0 };
      let due = 0;
      const onProgress = async ({ calls }: RefundRollout) => {
        progress.episodes += 1;
        progress.calls += calls;
        if (progress.episodes < job.resumeAt || performance.now() < due) return;
        if (!evaluation.model) due = performance.now() + PROGRESS_EVERY_MS;
        // A script never waits, so this is also its one chance to hear of a pause.
        await job.onProgress(progress);
      };
      const tested = await policyUnderTest(evaluation.model, { ...job, onProgress });
      const report = await reportOn(plan, tested);
      await job.onProgress({ ...progress, report });
      const limit = tested.costLimit?.();
      if (limit) throw new InputError(limit);
    }),

  async episode(evaluation: Evaluation, index: number, played: RefundRollout) {
    const world = (await planOf(evaluation)).planned[index]?.world;
    if (!world) throw new Error(`Episode ${index} was never planned.`);
    const trace = () => traceOfRollout(world, played);
    const run = () => traceToRun(trace(), { pointer: "" });
    const policy = scriptedPolicy();
    const setup = { world, policy, trace, run, recording: played, decisionEventId };
    const isCompleted = played.status === "completed";
    return {
      decisions: decisionsOf(setup, played),
      record: isCompleted ? recordRollout(setup, played, `Episode ${index}`) : undefined,
    };
  },

  zip: zipFiles,
};

export type Evaluator = typeof tasks;
export type Evaluated<Name extends "study" | "cost"> = NonNullable<
  Awaited<ReturnType<Evaluator[Name]>>["value"]
>;
