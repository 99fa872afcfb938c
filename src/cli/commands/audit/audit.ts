import { type Command, InvalidArgumentError, Option } from "commander";
import type { SettingsOptions } from "../../audit-settings.ts";
import type { Shard } from "../../keepers.ts";
import { answersOption, wholeNumber } from "../../option-values.ts";
import { allowPartialOption } from "../../partial-input.ts";
import { addStateOptions, repoOption } from "../../state-options.ts";
import { toolRoleOption } from "../../tool-role-option.ts";

export interface AuditCommandOptions extends SettingsOptions {
  json?: boolean;
  failOn?: string;
  baseline?: string;
  writeBaseline?: string;
  reason?: string;
  junit?: string;
  markdown?: string;
  force?: boolean;
  threads?: number;
  shard?: Shard;
  merge?: boolean;
}

const MOST_SHARDS = 1000;

function parseShard(text: string): Shard {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count && count <= MOST_SHARDS) return { index, count };
  throw new InvalidArgumentError(
    `Write I/N, such as 1/4, with I from 1 to N and N up to ${MOST_SHARDS}.`,
  );
}

export function registerAuditCommand(program: Command): void {
  addStateOptions(program.command("audit"))
    .addOption(repoOption())
    .description("check every run's claims and rules, and exit 1 if one fails")
    .argument("<path...>", "trace files, state snapshots or folders; - reads standard input")
    .option("--contract <file>", "check every run against this contract")
    .addOption(answersOption())
    .option("--json", "print the result as JSON")
    .option(
      "--fail-on <list>",
      "what exits 1, separated by commas: default (broken, contradicted, contradiction), lead, " +
        "note, unknown, unconfirmed, unobserved, inapplicable, never-applied, rule:ID, " +
        "a kind of finding, or none",
      (list, earlier?: string) => (earlier === undefined ? list : `${earlier},${list}`),
    )
    .option("--baseline <file>", "accept the violations that this file lists")
    .option("--write-baseline <file>", "create or update a baseline that accepts what fails now")
    .option("--reason <text>", "why the violations that --write-baseline adds are accepted")
    .option("--junit <file>", "write JUnit XML")
    .option("--markdown <file>", "write a summary for a pull request or a job page")
    .option("--force", "replace outputs that exist")
    .option(
      "--threads <count>",
      "how many threads to use (default: by cores and size of input)",
      wholeNumber(1, 64),
    )
    .addOption(
      new Option(
        "--shard <i/n>",
        "audit one part in N of the runs; its --json is what --merge takes",
      )
        .argParser(parseShard)
        .conflicts("writeBaseline"),
    )
    .addOption(
      new Option(
        "--merge",
        "take the paths for the --json of every shard, and judge them as one audit",
      ).conflicts(["shard", "contract", "answers", "toolRole", "state", "stateBefore", "repo"]),
    )
    .addOption(toolRoleOption())
    .addOption(allowPartialOption())
    .action(async (paths: string[], options: AuditCommandOptions) => {
      const { runAudit } = await import("./audit-action.ts");
      await runAudit(paths, options);
    });
}
