import { type Command, InvalidArgumentError, Option } from "commander";
import type { PolicyUnderTest } from "../../../core/analyses/evaluation/samples.ts";
import type { ContrastiveMethod } from "../../../core/attribution/contrastive.ts";
import type { WalkIntervals } from "../../../core/attribution/walk-shapley.ts";
import type { DecisionSettings } from "../../../core/compat/decisions/experiment.ts";
import type { DecisionExport } from "../../../core/compat/decisions/export.ts";
import type { Reach } from "../../../core/simulator/rollout.ts";
import { parseNumber, wholeNumber } from "../../option-values.ts";
import { addCaseOptions, type CaseOptions, chosenCase } from "./case-options.ts";
import { addPolicyOptions, type PolicyOptions, parsePolicySeed } from "./policy-options.ts";

export interface DecisionOptions extends PolicyOptions, CaseOptions {
  factualSeed: number;
  confidence: number;
}

/** The flags that both decision commands have, besides those of the policy. */
function addDecisionOptions(command: Command, defaultCase: string): Command {
  return addCaseOptions(command, { case: defaultCase, targets: ["consequence"] })
    .option("--factual-seed <number>", "the seed of the recording", parsePolicySeed, 0)
    .option("--confidence <level>", "of each interval", parseConfidence, 0.95);
}

function decisionSettings(options: DecisionOptions): DecisionSettings {
  const { targets, maxAttempts, maxCalls, factualSeed, seed, confidence } = options;
  return { ...chosenCase(options), targets, maxAttempts, maxCalls, factualSeed, seed, confidence };
}

/** Whatever can be refused is refused before the recording is paid for. */
async function runDecisions(
  options: DecisionOptions,
  mostBranches: number,
  play: (tested: PolicyUnderTest) => Promise<DecisionExport>,
): Promise<void> {
  const { checkSchedule } = await import("../../../core/compat/decisions/experiment.ts");
  const { possiblePaths } = await import("../../../core/compat/decisions/receipts.ts");
  const { runPolicyJob } = await import("./run-plan.ts");
  checkSchedule(options, mostBranches);
  const paths = possiblePaths(mostBranches);
  await runPolicyJob(options, { paths, mostEpisodes: mostBranches + 1, play });
}

function parseConfidence(text: string): number {
  const level = parseNumber(text);
  if (level > 0 && level < 1) return level;
  throw new InvalidArgumentError("Use a number between 0 and 1, such as 0.95.");
}

interface ContrastiveOptions extends DecisionOptions {
  intervalMethod: ContrastiveMethod;
  bootstrapSamples: number;
  bootstrapSeed: number;
}

const METHODS: ContrastiveMethod[] = ["clopper_pearson", "wilson", "percentile_bootstrap"];

export function registerDecisionExperimentCommand(program: Command): void {
  const command = program
    .command("decision-experiment")
    .description(
      "replay a simulated refund from each decision, to find the last chance to save it",
    );
  const defaults = { samples: 16, seed: 100, maxCalls: 400, output: "output/decision-experiment" };
  const method = new Option("--interval-method <name>", "the interval of each effect");
  addDecisionOptions(
    addPolicyOptions(command, defaults, "replays from each decision"),
    "unsafe_retry",
  )
    .addOption(method.choices(METHODS).default("clopper_pearson"))
    .option(
      "--bootstrap-samples <count>",
      "the bootstrap's resamples",
      wholeNumber(2, 10 ** 7),
      2000,
    )
    .option("--bootstrap-seed <number>", "the bootstrap's seed", parsePolicySeed, 0)
    .action(replayDecisions);
}

async function replayDecisions(options: ContrastiveOptions): Promise<void> {
  const { requireAtLeast } = await import("../../../core/attribution/planned-draws.ts");
  const { contrastiveExperiment, mostContrastiveBranches } = await import(
    "../../../core/compat/decisions/contrastive-experiment.ts"
  );
  const { samples, intervalMethod: method, bootstrapSamples, bootstrapSeed } = options;
  requireAtLeast(2, "samples", samples);
  const settings = {
    ...decisionSettings(options),
    samples,
    method,
    bootstrapSamples,
    bootstrapSeed,
  };
  await runDecisions(options, mostContrastiveBranches(settings), (tested) =>
    contrastiveExperiment(tested, settings),
  );
}

interface ShapleyOptions extends DecisionOptions {
  pairs: number;
  endpointSamples: number;
  permutationSeed: number;
  intervalMethod: WalkIntervals["method"];
  endpointIntervalMethod: WalkIntervals["endpointMethod"];
  coalitionGame: Reach;
}

const atLeastTwo = wholeNumber(2, 100_000);

/** The first name is the default. */
function choice<Name extends string>(flag: string, help: string, names: Name[]): Option {
  return new Option(`${flag} <name>`, help).choices(names).default(names[0]);
}

export function registerDecisionShapleyCommand(program: Command): void {
  const command = program
    .command("decision-shapley")
    .description("share the outcome of a simulated refund among its decisions");
  const defaults = { samples: 1, seed: 100, maxCalls: 2000, output: "output/decision-shapley" };
  addDecisionOptions(addPolicyOptions(command, defaults, "replays at each step of a walk"), "clean")
    .option("--pairs <count>", "random orders, each walked both ways", atLeastTwo, 16)
    .option("--endpoint-samples <count>", "replays with none held, and with all", atLeastTwo, 16)
    .option("--permutation-seed <number>", "the seed of the orders", parsePolicySeed, 0)
    .addOption(
      choice<WalkIntervals["method"]>("--interval-method", "the interval of each share", [
        "hoeffding",
        "normal",
      ]),
    )
    .addOption(
      choice<WalkIntervals["endpointMethod"]>(
        "--endpoint-interval-method",
        "the interval of all against none",
        ["clopper_pearson_difference", "normal"],
      ),
    )
    .addOption(
      choice<Reach>("--coalition-game", "whether a held decision must be reached", [
        "strict",
        "on_reach",
      ]),
    )
    .action(shareOutcome);
}

async function shareOutcome(options: ShapleyOptions): Promise<void> {
  const { mostShapleyBranches, shapleyExperiment } = await import(
    "../../../core/compat/decisions/shapley-experiment.ts"
  );
  const { pairs, samples, endpointSamples, permutationSeed } = options;
  const settings = {
    ...decisionSettings(options),
    pairs,
    samples,
    endpointSamples,
    permutationSeed,
    method: options.intervalMethod,
    endpointMethod: options.endpointIntervalMethod,
    reach: options.coalitionGame,
  };
  await runDecisions(options, mostShapleyBranches(settings), (tested) =>
    shapleyExperiment(tested, settings),
  );
}
