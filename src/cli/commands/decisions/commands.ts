import { type Command, InvalidArgumentError, Option } from "commander";
import { REPLAY_CLASSES, type ReplayClass } from "../../../core/formats/decisions/classes.ts";

export interface VerifyOptions {
  class: ReplayClass;
  json?: boolean;
}

export interface BoundaryOptions {
  decision: string;
  json?: boolean;
}

const RUN =
  "RCDR decision records, an OPA decision log or a Temporal history; - reads standard input";

export function registerVerifyCommands(program: Command): void {
  program
    .command("verify")
    .description("say how far a run can be replayed from its decision records, and what is missing")
    .argument("<run>", RUN)
    .addOption(
      new Option("--class <class>", "the class to require").choices(REPLAY_CLASSES).default("C1"),
    )
    .option("--json", "print the report as JSON")
    .action(async (path: string, options: VerifyOptions) => {
      await (await import("./actions.ts")).runVerifyCommand(path, options);
    });
  program
    .command("boundary")
    .description("show where evidence ends if one recorded decision flips")
    .argument("<run>", RUN)
    .requiredOption("--decision <id>", "the decision that flips")
    .option("--json", "print the boundary as JSON")
    .action(async (path: string, options: BoundaryOptions) => {
      await (await import("./actions.ts")).runBoundaryCommand(path, options);
    });
}

interface Assignment {
  key: string;
  text: string;
}

export interface WhatIfOptions {
  set: Assignment[];
  json?: boolean;
}

function addAssignment(typed: string, earlier: Assignment[] = []): Assignment[] {
  const at = typed.indexOf("=");
  const key = typed.slice(0, Math.max(0, at)).trim();
  if (!key) throw new InvalidArgumentError("Write KEY=VALUE, such as policy.limit=4000.");
  if (earlier.some((assignment) => assignment.key === key))
    throw new InvalidArgumentError("Set each key once.");
  return [...earlier, { key, text: typed.slice(at + 1) }];
}

export function registerWhatIfCommand(program: Command): void {
  program
    .command("what-if")
    .description("decide a run again under another policy value, as far as its records allow")
    .argument("<run>", "a file of decision records; - reads standard input")
    .requiredOption("--set <key=value>", "a policy's new value; may be repeated", addAssignment)
    .option("--json", "print the result as JSON")
    .action(async (path: string, options: WhatIfOptions) => {
      await (await import("./actions.ts")).runWhatIf(path, options);
    });
}
