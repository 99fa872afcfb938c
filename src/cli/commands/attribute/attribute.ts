import { type Command, InvalidArgumentError, Option } from "commander";
import { parseNumber, wholeNumber } from "../../option-values.ts";
import { allowPartialOption, type PartialOptions } from "../../partial-input.ts";

export interface AttributeOptions extends PartialOptions {
  runner: string;
  players: string[];
  method: "search" | "shapley";
  halfWidth?: number;
  intervals: "joint" | "each";
  maxRollouts?: number;
  seed: number;
  json?: boolean;
  recorded?: "bad" | "good";
  timeout: number;
  trace?: string;
  run?: string;
  step?: { player: string; step: number }[];
  output?: string;
  resume?: boolean;
  force?: boolean;
}

const A_DAY_IN_SECONDS = 86_400;

function readCommand(text: string): string {
  if (text.trim() === "") throw new InvalidArgumentError("Give the command that starts it.");
  return text;
}

function readPlayers(text: string): string[] {
  const players = text.split(",").map((name) => name.trim());
  if (players.includes("")) throw new InvalidArgumentError("Give names with commas between them.");
  return players;
}

function readSeconds(text: string): number {
  const seconds = parseNumber(text);
  if (seconds > 0 && seconds <= A_DAY_IN_SECONDS) return seconds;
  throw new InvalidArgumentError(`Use a number above 0 and at most ${A_DAY_IN_SECONDS}.`);
}

function addStep(text: string, earlier: AttributeOptions["step"] = []) {
  const [, player, step] = /^(.+)=([1-9]\d*)$/.exec(text) ?? [];
  if (!player) throw new InvalidArgumentError("Write PLAYER=N, with steps counted from 1.");
  return [...earlier, { player, step: Number(step) }];
}

export function registerAttributeCommand(program: Command): void {
  const most = Number.MAX_SAFE_INTEGER;
  program
    .command("attribute")
    .description("find what causes a bad outcome, by rerunning your own program")
    .requiredOption(
      "--runner <command>",
      'reads lines {"id", "held", "seed"} and writes lines {"id", "bad"}',
      readCommand,
    )
    .requiredOption("--players <a,b>", "the possible causes", readPlayers)
    .addOption(
      new Option("--method <name>", "bound every player's effect, or find and confirm the causes")
        .choices(["shapley", "search"])
        .default("shapley"),
    )
    .option(
      "--half-width <width>",
      "run until every interval is this narrow (default: until every player has a verdict)",
      parseNumber,
    )
    .addOption(
      new Option("--intervals <kind>", "whether the 95% is for all intervals together or for each")
        .choices(["joint", "each"])
        .default("joint"),
    )
    .option(
      "--max-rollouts <count>",
      "the budget (default: 20000, or 500000 with --half-width)",
      wholeNumber(1, most),
    )
    .option("--seed <number>", "fixes every request", wholeNumber(0, most), 0)
    .option("--json", "print the result as JSON")
    .addOption(
      new Option("--recorded <outcome>", "what holding every player must give").choices([
        "bad",
        "good",
      ]),
    )
    .option("--timeout <seconds>", "the longest wait for a reply", readSeconds, 60)
    .option("--trace <file>", "the run that this is about, which the saved file then joins")
    .option("--run <id>", "which run, if the trace holds several")
    .option("--step <player=n>", "the step of that run that a player is; repeatable", addStep)
    .option("--output <file>", "save the result with every rollout, for the workbench")
    .addOption(new Option("--resume", "go on from the rollouts in the output").conflicts("force"))
    .option("--force", "replace the output if it exists")
    .addOption(allowPartialOption())
    .action(async (options: AttributeOptions) => {
      const { runAttribute } = await import("./attribute-action.ts");
      await runAttribute(options);
    });
}
