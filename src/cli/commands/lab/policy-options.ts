import { type Command, Option } from "commander";
import type { PolicyUnderTest } from "../../../core/analyses/evaluation/samples.ts";
import { InputError } from "../../../core/base/input-error.ts";
import { forShortAnswers, PROVIDERS, type Provider } from "../../../core/llm/settings.ts";
import { PROMPT_VERSIONS, type PromptVersion } from "../../../core/simulator/prompts.ts";
import { parseFolder, wholeNumber } from "../../option-values.ts";
import {
  addServerOptions,
  KEY_VARIABLE,
  modelOptionsOf,
  type ServerFlags,
} from "../../server-options.ts";

const MODEL_FLAGS = {
  model: "--model",
  baseUrl: "--base-url",
  temperature: "--temperature",
  timeout: "--timeout",
  numPredict: "--num-predict",
  promptVersion: "--prompt-version",
  concurrency: "--concurrency",
  maxCost: "--max-cost",
  journal: "--journal",
} as const;

export interface PolicyOptions extends ServerFlags {
  provider: "scripted" | Provider;
  promptVersion?: PromptVersion;
  journal?: string;
  samples: number;
  seed: number;
  maxCalls: number;
  maxAttempts: number;
  output: string;
  force?: boolean;
}

/** Small enough that the seeds of all calls stay exact. */
export const parsePolicySeed = wholeNumber(0, 10 ** 14);

/** The flags of every command that runs a policy. `samplesAre` is the help of `--samples`. */
export function addPolicyOptions(
  command: Command,
  defaults: Pick<PolicyOptions, "samples" | "seed" | "maxCalls" | "output">,
  samplesAre: string,
): Command {
  const provider = new Option(
    "--provider <name>",
    `who decides; openai is any compatible server, with its key in ${KEY_VARIABLE}`,
  );
  const prompt = new Option("--prompt-version <name>", "the system prompt (default: the first)");
  const { samples, seed, maxCalls, output } = defaults;
  command.addOption(provider.choices(["scripted", ...PROVIDERS]).default("scripted"));
  return addServerOptions(command)
    .addOption(prompt.choices(PROMPT_VERSIONS))
    .option("--samples <count>", samplesAre, wholeNumber(1, 100_000), samples)
    .option("--seed <number>", "the first seed", parsePolicySeed, seed)
    .option("--max-calls <count>", "the budget of policy calls", wholeNumber(1, 10 ** 9), maxCalls)
    .option("--max-attempts <count>", "the most refund calls in an episode", wholeNumber(1, 5), 2)
    .option("--journal <file>", "keep every reply here, so that the same command resumes")
    .option("--output <folder>", "where to write the results", parseFolder, output)
    .option("--force", "replace files that already exist");
}

/** Runs a model's pre-checks, and spends no call. Rejects with `InputError`. */
export async function openPolicy(
  options: PolicyOptions,
  signal: AbortSignal,
  work: { mostEpisodes: number; play(tested: PolicyUnderTest): Promise<unknown> },
): Promise<{ tested: PolicyUnderTest; finish?(): void }> {
  const { provider, promptVersion: prompt = PROMPT_VERSIONS[0] } = options;
  const { policyUnderTest } = await import("../../../core/analyses/evaluation/samples.ts");
  if (provider !== "scripted") {
    const { sectionFor } = await import("../../../core/llm/journal.ts");
    const { openModelJob } = await import("../../model-job.ts");
    const model = forShortAnswers(modelOptionsOf(provider, options));
    const { estimateSpend } = await import("../../../core/llm/spend.ts");
    const { policyWorkload } = await import("../../../core/simulator/policy-workload.ts");
    const script = await policyUnderTest(undefined, {});
    const workload = await policyWorkload(
      { ...model, prompt },
      script.policy,
      (policy) => work.play({ ...script, policy }),
      Math.min(options.maxCalls, work.mostEpisodes * (options.maxAttempts + 1)),
    );
    const { job, finish } = await openModelJob(provider, options, await estimateSpend(workload));
    const journal = sectionFor(model, job.journal, prompt);
    return {
      tested: await policyUnderTest({ ...model, prompt }, { ...job, journal, signal }),
      finish,
    };
  }
  // Ignored, these would let a script's results pass for a model's.
  const given = new Map(Object.entries(options));
  const [, flag] = Object.entries(MODEL_FLAGS).find(([key]) => given.has(key)) ?? [];
  if (flag) {
    const problem = `${flag} is for a model, and the provider is a script.`;
    throw new InputError({ problem, remedy: "Add --provider, as in --provider ollama." });
  }
  return { tested: await policyUnderTest(undefined, { signal }) };
}
