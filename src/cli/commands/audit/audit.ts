import type { Command } from "commander";
import type { SettingsOptions } from "../../audit-settings.ts";
import { answersOption } from "../../option-values.ts";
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
    .addOption(toolRoleOption())
    .addOption(allowPartialOption())
    .action(async (paths: string[], options: AuditCommandOptions) => {
      const { runAudit } = await import("./audit-action.ts");
      await runAudit(paths, options);
    });
}
