import { estimateResult } from "../../attribution/attribution.ts";
import { type ReportedRun, reportedRun } from "../../audit/runs/reported-run.ts";
import { sha256Hex } from "../../base/digest.ts";
import { InputError } from "../../base/input-error.ts";
import { isJsonObject } from "../../base/json.ts";
import { toPointer, WHOLE_SOURCE } from "../../base/locator.ts";
import { writeTrace } from "../../formats/traces/consequa/write.ts";
import type { Job } from "../../llm/job.ts";
import { type Citation, citedSteps, type Result } from "../../model/result.ts";
import type { Run } from "../../model/run.ts";
import { runKey } from "../../model/run-key.ts";
import type { LabSetup, LabWorld } from "../../simulator/lab-world.ts";
import { journalledPolicy } from "../../simulator/model-policy.ts";
import { policyWorkload } from "../../simulator/policy-workload.ts";
import { type Rollout, rollout } from "../../simulator/rollout.ts";
import { labWorld } from "./choices.ts";
import {
  type EpisodeChoice,
  type Experiment,
  type ExperimentData,
  estimateId,
  METHODS,
} from "./experiment.ts";

/** A world and a policy, with the episode that they gave. */
export interface EpisodeSetup extends LabSetup {
  recording: Rollout;
  decisionEventId: LabWorld["decisionEventId"];
}

export async function setUpEpisode(choice: EpisodeChoice, job: Job<never>): Promise<EpisodeSetup> {
  const { setUp, decisionEventId } = labWorld(choice.world);
  const parts = setUp(choice.options);
  const policy = choice.model ? await journalledPolicy(choice.model, job) : parts.policy;
  const recording = await rollout(parts.world, policy, { seed: choice.seed });
  if (recording.status === "completed") return { ...parts, policy, recording, decisionEventId };
  throw new InputError({
    problem: `The episode broke off. ${recording.reason}`,
    remedy: "Another seed gives another episode.",
  });
}

/** Of playing the episode once. Undefined for a script. */
export async function episodeWorkload({ world: name, options, seed, model }: EpisodeChoice) {
  if (!model) return undefined;
  const { world, policy } = labWorld(name).setUp(options);
  const rehearse = (script: typeof policy) => rollout(world, script, { seed });
  return policyWorkload(model, policy, rehearse, world.maxDecisions);
}

export interface TakenDecision {
  title: string;
  held: boolean;
}

export function decisionsOf({ world }: EpisodeSetup, { turns }: Rollout): TakenDecision[] {
  return turns.map(({ reply, held }, position) => ({
    title: `${position + 1}. ${world.describe(reply.decision)}`,
    held,
  }));
}

/** What a trace keeps for replaying a decision. The inspector still shows it, in the source. */
const FOR_REPLAY = ["model_seed", "policy", "policy_request", "policy_reply"];

/** Two worlds would otherwise differ at every decision, by what the agent was asked. */
function withPlainDecisions(setup: EpisodeSetup, played: Rollout): Run {
  const run = setup.run(played);
  for (const [position, { reply }] of played.turns.entries()) {
    const [index = -1] = citedSteps({ cites: citeEvent(run, setup.decisionEventId(position)) });
    const step = run.steps[index];
    if (step?.kind !== "event" || !isJsonObject(step.content)) continue;
    const shown = Object.entries(step.content).filter(([key]) => !FOR_REPLAY.includes(key));
    step.content = { choice: setup.world.describe(reply.decision), ...Object.fromEntries(shown) };
  }
  return run;
}

/** A completed rollout as the views show any run. `name` tells it from the others on show. */
export function recordRollout(
  setup: EpisodeSetup,
  played: Rollout,
  name: string,
  estimates: (run: Run) => Result[] = () => [],
): ReportedRun {
  const run = { ...withPlainDecisions(setup, played), id: name };
  const text = writeTrace(setup.trace(played));
  const pieces = [{ at: WHOLE_SOURCE, text, startLine: 1 }];
  const opened = { key: runKey("lab", name), path: "episode.json", run, pieces, repairs: [] };
  return reportedRun({ ...opened, joined: estimates(run) }, {});
}

function citeEvent({ effects, steps }: Run, eventId: string): Citation[] {
  const pointer = toPointer([
    "events",
    effects?.events.findIndex(({ id }) => id === eventId) ?? -1,
  ]);
  return steps.flatMap(({ at }, step) => (at.pointer === pointer ? [{ at, step }] : []));
}

/** One result for each estimate that was given, citing the step that it is about. */
export function estimatesOf(run: Run, experiment: Experiment, { rows }: ExperimentData): Result[] {
  const { episode, design } = experiment;
  const { decisionEventId } = labWorld(episode.world);
  const inputsDigest = sha256Hex(
    JSON.stringify([episode, design, rows.map((row) => row.rollouts)]),
  );
  return rows.flatMap(({ id, title = id, point, verdict, rollouts }, position): Result[] => {
    if (!point) return [];
    return [
      estimateResult({
        id: estimateId(id),
        method: METHODS[design.method].title,
        cites: citeEvent(run, design.over === "steps" ? decisionEventId(position) : id),
        data: { title, verdict, ...point, rollouts },
        inputsDigest,
      }),
    ];
  });
}
