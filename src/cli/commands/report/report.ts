import { type Command, Option } from "commander";
import type { SettingsOptions } from "../../audit-settings.ts";
import { answersOption } from "../../option-values.ts";
import { allowPartialOption } from "../../partial-input.ts";
import { addStateOptions, repoOption } from "../../state-options.ts";
import { toolRoleOption } from "../../tool-role-option.ts";

export interface ReportOptions extends SettingsOptions {
  output: string;
  force?: boolean;
  title?: string;
  run?: string[];
  publicKeys?: string;
  redact?: boolean;
  redactField?: string[];
  redactText?: string[];
}

const repeated = (value: string, earlier: string[] = []) => [...earlier, value];

export function registerReportCommand(program: Command): void {
  addStateOptions(program.command("report"))
    .addOption(repoOption())
    .description("write one HTML file with the conclusions and the evidence")
    .argument(
      "<path...>",
      "traces, packets, vote tables, decision records, attributions or folders; - reads standard input",
    )
    .requiredOption("--output <file>", "where to write the report")
    .option("--force", "replace the output if it exists")
    .option("--title <text>", "the report's title")
    .option("--run <id>", "only the runs with this id; repeatable", repeated)
    .option("--contract <file>", "check every run against this contract")
    .addOption(answersOption())
    .addOption(toolRoleOption())
    .addOption(allowPartialOption())
    .option("--public-keys <file>", "verify the packets' signatures with these keys")
    .addOption(new Option("--redact", "also remove e-mail addresses").conflicts("keepSecrets"))
    .option("--redact-field <name>", "remove the values of this field; repeatable", repeated)
    .option("--redact-text <text>", "remove this text; repeatable", repeated)
    .action(async (paths: string[], options: ReportOptions) => {
      const { writeReport } = await import("../../write-report.ts");
      await writeReport(paths, options);
    });
}
