import { playAll } from "../../attribution/sampling.ts";
import { explainTrace } from "../../audit/effects/explain-trace.ts";
import type { Problem } from "../../base/input-error.ts";
import { InputError } from "../../base/input-error.ts";
import type { JsonObject } from "../../base/json.ts";
import { plural } from "../../base/text.ts";
import { consequaJson, writeTrace } from "../../formats/traces/consequa/write.ts";
import { CallBudget, type Job } from "../../llm/job.ts";
import { Interruption } from "../../llm/journal.ts";
import { modelSettings } from "../../llm/settings.ts";
import { journalledPolicy } from "../../simulator/model-policy.ts";
import type { RefundPolicy, RefundRollout } from "../../simulator/payments/refund-policy.ts";
import type { RefundWorld } from "../../simulator/payments/refund-world.ts";
import { scriptedPolicy } from "../../simulator/payments/scripted-policy.ts";
import { episodeOfRollout, traceOfRollout } from "../../simulator/payments/traces.ts";
import { evaluatorTruth } from "../../simulator/payments/truth.ts";
import { rollout } from "../../simulator/rollout.ts";
import type { Intervention } from "../../simulator/world.ts";
import { type ExportFile, rolloutPaths } from "./readme.ts";
import type { Observed } from "./tally.ts";

/** Each is written out in full, and all are held in memory until then. */
const MOST_SAMPLES = 10_000;

/** Its progress is each sample as it ends. Once its signal is aborted, no further sample starts. */
export interface PolicyUnderTest extends Pick<Job<RefundRollout>, "signal" | "onProgress"> {
  policy: RefundPolicy;
  installed: JsonObject | null;
  concurrency: number;
  /** Once a call was refused because it would pass the cost limit. */
  costLimit?(): Problem | undefined;
}

/** Without a model, the script. Runs the model's pre-checks, and spends no call. */
export async function policyUnderTest(
  model: Parameters<typeof journalledPolicy>[0] | undefined,
  job: Job<RefundRollout>,
): Promise<PolicyUnderTest> {
  const { signal, onProgress } = job;
  if (!model)
    return { signal, onProgress, policy: scriptedPolicy(), installed: null, concurrency: 1 };
  const { metadata, installed, decide } = await journalledPolicy(model, job);
  // A server's error fails one sample. It is not in the journal, so resuming asks again.
  let limit: Problem | undefined;
  const failOne = (error: unknown) => {
    if (error instanceof Interruption && error.failure === "cost_limit") limit = error.details;
    throw error instanceof Interruption && error.details ? new InputError(error.details) : error;
  };
  const policy = {
    metadata,
    decide: (request, seed) => Promise.resolve(decide(request, seed)).catch(failOne),
  } as RefundPolicy;
  const { concurrency } = modelSettings(model);
  return { signal, onProgress, policy, installed, concurrency, costLimit: () => limit };
}

export interface PlannedSample {
  world: RefundWorld;
  seed: number;
  changes?: readonly Intervention[];
  /** What its row says about it, whatever becomes of it. */
  labels: JsonObject;
}

export type Failure = { status: "failed"; error: string; error_type: string };
export type SampleRow = JsonObject & { index: number; seed: number } & (Observed | Failure);

export interface PlayedSamples {
  /** One for each planned sample. */
  rollouts: RefundRollout[];
  /** One for each sample that began. */
  rows: SampleRow[];
  completed: Observed[];
  files: ExportFile[];
  counts: Record<"planned" | "attempted" | "completed" | "failed" | "not_started", number>;
  spending: { policy_calls: number; max_calls: number; budget_exhausted: boolean };
}

export function checkSampleCount(count: number): void {
  if (count <= MOST_SAMPLES) return;
  const remedy = `Plan at most ${plural(MOST_SAMPLES, "episode")}.`;
  throw new InputError({ problem: `This would take ${plural(count, "episode")}.`, remedy });
}

/** Plays each sample once, on one budget. None is redrawn, however it ends. */
export async function playSamples(
  planned: readonly PlannedSample[],
  { policy, concurrency, signal, onProgress, costLimit }: PolicyUnderTest,
  { stem, maxCalls }: { stem: "episode" | "branch"; maxCalls: number },
): Promise<PlayedSamples> {
  const budget = new CallBudget(maxCalls);
  const mostCallsEach = planned.reduce((most, { world }) => Math.max(most, world.maxDecisions), 0);
  let isPastJournal = false;
  const played = await playAll(
    planned,
    async (sample, index) => {
      const { world, seed, changes } = sample;
      const play = async (budget: CallBudget) => rollout(world, policy, { seed, changes, budget });
      const skip = () => play(new CallBudget(0));
      // Without credentials, it goes as far as the stored replies do.
      const ended = await (signal?.aborted || isPastJournal ? skip() : play(budget)).catch(
        (error) => {
          if (!(error instanceof Interruption)) throw error;
          isPastJournal = true;
          return skip();
        },
      );
      // The limit is no failure of the model. The episode is played when the work goes on.
      if (ended.status === "failed" && costLimit?.()) return { ended: await skip(), reported: [] };
      if (ended.status === "not_started") return { ended, reported: [] };
      await onProgress?.(ended);
      return { ended, reported: [report(sample, ended, stem, index)] };
    },
    { budget, mostCallsEach, concurrency },
  );
  const reports = played.flatMap(({ reported }) => reported);
  const rollouts = played.map(({ ended }) => ended);
  const rows = reports.map(({ row }) => row);
  const completed = rows.filter((row) => row.status === "completed");
  const cut = rollouts.some(({ status }) => status === "out_of_budget" || status === "not_started");
  return {
    rollouts,
    rows,
    completed,
    files: reports.flatMap(({ files }) => files),
    counts: {
      planned: planned.length,
      attempted: rows.length,
      completed: completed.length,
      failed: rows.length - completed.length,
      not_started: planned.length - rows.length,
    },
    spending: {
      policy_calls: rollouts.reduce((sum, { calls }) => sum + calls, 0),
      max_calls: maxCalls,
      budget_exhausted: cut && budget.remaining === 0,
    },
  };
}

/** The counts under the keys of a summary, such as `failed_samples`. */
export function countsOf({ counts }: PlayedSamples, noun: "samples" | "branches"): JsonObject {
  return Object.fromEntries(
    Object.entries(counts).map(([key, count]) => [`${key}_${noun}`, count]),
  );
}

export function explainRollout(world: RefundWorld, played: RefundRollout) {
  const trace = traceOfRollout(world, played);
  const explanation = explainTrace(trace);
  if (explanation.schema_version !== "0.1") throw new Error("A rollout's trace has schema 0.1.");
  return { trace, explanation };
}

function report(
  { world, seed, labels }: PlannedSample,
  played: RefundRollout,
  stem: "episode" | "branch",
  index: number,
): { row: SampleRow; files: ExportFile[] } {
  const shared = { ...labels, index, seed, policy_calls: played.calls };
  if (played.status !== "completed") {
    const error_type = played.status === "out_of_budget" ? "CallBudgetExceeded" : "PolicyError";
    const row = { ...shared, status: "failed", error: played.reason ?? "", error_type } as const;
    return { row, files: [] };
  }
  const { trace, explanation } = explainRollout(world, played);
  const [verification, assessment] = [trace.verifications.at(-1), trace.assessments.at(-1)];
  if (!verification || !assessment)
    throw new Error("A completed rollout is assessed and verified.");
  const linked = played.targets.action_linked_consequence;
  const paths = rolloutPaths(stem, index);
  const [change] = played.changes;
  const truth = {
    ...evaluatorTruth(episodeOfRollout(world, played)),
    ...(stem === "branch" && {
      branch_index: index,
      intervention: change ? { replacement: null, ...change } : null,
    }),
  };
  return {
    row: {
      ...shared,
      ...paths,
      status: "completed",
      scenario: world.config.name,
      action_selected: played.targets.action === true,
      action_linked_consequence_satisfied: typeof linked === "boolean" ? linked : null,
      reported_assessment: assessment.status,
      verified_outcome: verification.status,
      effect_origin: verification.origin,
      assessment_alignment: explanation.assessment_alignment,
      diagnosis: explanation.diagnosis,
    },
    files: [
      { path: paths.trace, content: writeTrace(trace) },
      { path: paths.explanation, content: consequaJson(explanation) },
      { path: paths.evaluator_truth, content: consequaJson(truth) },
    ],
  };
}
