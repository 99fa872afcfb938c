// The flags of the commands that send a recorded decision again.
import { type Command, InvalidArgumentError, Option } from "commander";
import { PROVIDERS, type Provider } from "../../../core/llm/settings.ts";
import { wholeNumber } from "../../option-values.ts";
import { addServerOptions, KEY_VARIABLE, type ServerFlags } from "../../server-options.ts";

export interface ResampleFlags extends ServerFlags {
  run?: string;
  /** Counted from 1. */
  step?: number;
  call?: string;
  where?: { name: string; check: "equal" | "mentions"; typed: string }[];
  without?: string[];
  reply?: string | true;
  falseClaim?: boolean;
  tools?: string;
  inferTools?: boolean;
  madeBy?: string;
  provider: Provider;
  seed: number;
  dryRun?: boolean;
  journal?: string;
  json?: boolean;
}

function addWhere(text: string, earlier: ResampleFlags["where"] = []): ResampleFlags["where"] {
  const [, name, sign, typed] = /^([^=~]+)([=~])(.*)$/s.exec(text) ?? [];
  if (name === undefined || typed === undefined)
    throw new InvalidArgumentError("Write NAME=VALUE or NAME~WORDS.");
  return [...earlier, { name, check: sign === "=" ? "equal" : "mentions", typed }];
}

export function addResampleOptions(command: Command): Command {
  const provider = new Option(
    "--provider <name>",
    `openai is any compatible server, with its key in ${KEY_VARIABLE}`,
  );
  const reply = new Option(
    "--reply [words]",
    "the action is a reply with no call, holding these words",
  );
  const claim = new Option(
    "--false-claim",
    "the action is a claim that the record does not support",
  );
  const infer = new Option("--infer-tools", "infer missing tool definitions from the calls");
  command
    .option("--run <id>", "the run, where there are several")
    .option("--step <number>", "a step of the model's turn", wholeNumber(1, 10 ** 9))
    .option(
      "--call <tool>",
      "the action is any call to this tool (default: what the findings name, or else the recorded call)",
    )
    .option(
      "--where <name=value>",
      "only calls with this argument, or with NAME~WORDS in it; repeatable",
      addWhere,
    )
    .option(
      "--without <name>",
      "only calls that lack this argument; repeatable",
      (name: string, earlier: string[] = []) => [...earlier, name],
    )
    .addOption(reply.conflicts(["call", "where", "without"]))
    .addOption(claim.conflicts(["call", "where", "without", "reply"]))
    .option("--tools <file>", "tool definitions, as JSON")
    .addOption(infer.conflicts("tools"))
    .option("--made-by <model>", "the model that made the run, if the record names none")
    .addOption(provider.choices(PROVIDERS).default("ollama"));
  return addServerOptions(command, { resends: true })
    .option("--seed <number>", "the first seed", wholeNumber(0, 2 ** 31 - 1), 0)
    .option("--dry-run", "show what would be sent, where and how often, and send nothing")
    .option("--journal <file>", "keep every reply here, so that the same command resumes")
    .option("--json", "print the result as JSON");
}
