import { join } from "node:path";
import type { EvaluationPlan, Outcome } from "../../../core/analyses/evaluation/evaluate.ts";
import {
  type ExportFile,
  FOLDER_FILES,
  progressSentence,
  rolloutPaths,
} from "../../../core/analyses/evaluation/readme.ts";
import type { PolicyUnderTest } from "../../../core/analyses/evaluation/samples.ts";
import { describeProblem } from "../../../core/base/input-error.ts";
import { printError } from "../../exit.ts";
import { howToResume } from "../../file-journal.ts";
import { checkOutputs, writeOutputs } from "../../output.ts";
import { exact } from "../../secrets.ts";
import { printLines } from "../../terminal.ts";
import { openPolicy, type PolicyOptions } from "./policy-options.ts";

interface Run {
  plan: EvaluationPlan;
  play(tested: PolicyUnderTest): Promise<Outcome>;
  inputs?: string[];
  /** Files that it may write besides the usual ones. */
  extraPaths?: string[];
}

interface PolicyJob {
  /** Every file that it may write, besides those that all export folders have. */
  paths: string[];
  mostEpisodes: number;
  inputs?: string[];
  play(
    tested: PolicyUnderTest,
  ): Promise<{ files: ExportFile[]; sentences: string[]; shortfall?: string }>;
}

export function runPlan(options: PolicyOptions, run: Run): Promise<void> {
  const { plan, inputs, extraPaths = [] } = run;
  const paths = [
    ...extraPaths,
    ...plan.attached.map(({ path }) => path),
    ...plan.planned.flatMap((_, index) => Object.values(rolloutPaths(plan.stem, index))),
  ];
  const play = async (tested: PolicyUnderTest) => {
    const { played, files, sentences } = await run.play(tested);
    const limit = tested.costLimit?.();
    const shortfall = limit
      ? describeProblem(limit)
      : describeShortfall(played, tested.signal?.aborted === true);
    return { files, sentences: [progressSentence(played), ...sentences], shortfall };
  };
  return runPolicyJob(options, { paths, mostEpisodes: plan.planned.length, inputs, play });
}

/**
 * Every path is checked before a call is paid for, and what was paid for is written even if the
 * user interrupts. Exit 2 means that not every episode was completed, whatever the outcomes were.
 */
export async function runPolicyJob(options: PolicyOptions, job: PolicyJob): Promise<void> {
  const { output, force, journal, provider } = options;
  const { paths } = job;
  const inputs = (job.inputs ?? []).concat(journal ?? []);
  await checkOutputs(
    [...FOLDER_FILES, ...paths].map((path) => join(output, path)),
    { force, inputs },
  );
  const interruption = new AbortController();
  const { signal } = interruption;
  const { tested, finish } = await openPolicy(options, signal, job);
  const interrupt = () => interruption.abort(new Error("The run was interrupted."));
  process.once("SIGINT", interrupt);
  try {
    const { files, sentences, shortfall } = await job.play(tested).finally(finish);
    await writeOutputs(
      files.map(({ path, content }) => ({
        path: join(output, path),
        content: exact("hashed", content),
      })),
      { force, inputs },
    );
    printLines([...sentences, `Wrote the results to ${output}`]);
    const resuming = `${howToResume(journal)}${journal && !force ? " Add --force to it." : ""}`;
    if (shortfall) printError(provider === "scripted" ? shortfall : `${shortfall} ${resuming}`);
  } finally {
    process.off("SIGINT", interrupt);
  }
}

function describeShortfall(played: Outcome["played"], interrupted: boolean): string | undefined {
  if (played.counts.completed === played.counts.planned) return undefined;
  if (interrupted) return "The run was interrupted. What had been played is saved.";
  const failed = played.rows.find(({ error_type }) => error_type === "PolicyError");
  if (failed) return `Episode ${failed.index}: ${failed.error}`;
  return "The budget of policy calls ran out. Raise --max-calls.";
}
