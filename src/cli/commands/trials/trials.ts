import { type Command, Option } from "commander";
import type { Measure } from "../../../core/analyses/compare/measure.ts";
import { GRAINS, type Grain } from "../../../core/analyses/trials/trial-tree.ts";
import type { SettingsOptions } from "../../audit-settings.ts";
import { measureOption } from "../../option-values.ts";
import { allowPartialOption } from "../../partial-input.ts";
import { toolRoleOption } from "../../tool-role-option.ts";

export interface TrialsOptions extends SettingsOptions {
  task?: string;
  on?: Measure;
  by: Grain;
  unfiltered?: boolean;
  json?: boolean;
}

export function registerTrialsCommand(program: Command): void {
  program
    .command("trials")
    .description("find where passing and failing trials of a task differ, with no model calls")
    .argument("<paths...>", "trace files, folders or ZIPs")
    .option("--task <id>", "draw this task (default: list the tasks that have several trials)")
    .addOption(measureOption())
    .addOption(
      new Option("--by <grain>", "what must be equal for trials to share a branch")
        .choices(GRAINS)
        .default("calls"),
    )
    .option("--unfiltered", "declare that missing trials were not dropped for their results")
    .option("--contract <file>", "check every run against this contract")
    .option("--json", "print the result as JSON")
    .addOption(toolRoleOption())
    .addOption(allowPartialOption())
    .action(async (paths: string[], options: TrialsOptions) => {
      const { runTrials } = await import("./trials-action.ts");
      await runTrials(paths, options);
    });
}
