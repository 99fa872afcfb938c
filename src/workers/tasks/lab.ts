import { alignRuns } from "../../core/analyses/compare/align-runs.ts";
import {
  decisionsOf,
  episodeWorkload,
  estimatesOf,
  recordRollout,
  setUpEpisode,
} from "../../core/analyses/experiment/episode.ts";
import type {
  EpisodeChoice,
  Experiment,
  ExperimentData,
} from "../../core/analyses/experiment/experiment.ts";
import {
  gameOf,
  type Progress,
  runExperiment,
  samplerOf,
} from "../../core/analyses/experiment/run-experiment.ts";
import type { Draw } from "../../core/attribution/game.ts";
import type { Journal } from "../../core/llm/journal.ts";
import type { Paying } from "../answering.ts";
import { answering, joinJob, type PageJob, paidBy } from "../answering.ts";

export type { Answer } from "../answering.ts";

export const tasks = {
  /** The only way, besides `run`, in which a model is called. */
  ask: (journal: Journal, choice: EpisodeChoice, page: Paying) =>
    answering(async () => void (await setUpEpisode(choice, { journal, ...(await paidBy(page)) }))),

  workload: (choice: EpisodeChoice) => answering(() => episodeWorkload(choice)),

  episode: (journal: Journal, experiment: Experiment, findings?: ExperimentData) =>
    answering(async () => {
      const setup = await setUpEpisode(experiment.episode, { journal });
      const sampler = samplerOf(setup, experiment);
      return {
        record: recordRollout(setup, setup.recording, "Episode", (run) =>
          findings ? estimatesOf(run, experiment, findings) : [],
        ),
        decisions: decisionsOf(setup, setup.recording),
        targets: setup.recording.targets,
        cost: sampler.cost,
        workload: await episodeWorkload(experiment.episode),
        rows: sampler.read().rows,
      };
    }),

  pair: (journal: Journal, first: EpisodeChoice, second: EpisodeChoice) =>
    answering(async () => {
      const open = async (choice: EpisodeChoice, name: string) => {
        const setup = await setUpEpisode(choice, { journal });
        return recordRollout(setup, setup.recording, name);
      };
      const [a, b] = [await open(first, "As set up"), await open(second, "Flipped")];
      return { a, b, alignment: alignRuns(a, b) };
    }),

  rollout: (journal: Journal, { episode, design }: Experiment, draw: Draw, name: string) =>
    answering(async () => {
      const setup = await setUpEpisode(episode, { journal });
      const played = await gameOf(setup, design).rollout(draw);
      const record = played.status === "completed" ? recordRollout(setup, played, name) : undefined;
      return { name, decisions: decisionsOf(setup, played), record, reason: played.reason };
    }),

  run: (journal: Journal, experiment: Experiment, page: PageJob<Progress>) =>
    answering(async () => {
      const job = await joinJob(page, journal);
      await runExperiment(
        await setUpEpisode(experiment.episode, job),
        experiment,
        job,
        job.resumeAt,
      );
    }),
};

export type Lab = typeof tasks;
export type Answered<Name extends keyof Lab> = NonNullable<Awaited<ReturnType<Lab[Name]>>["value"]>;
