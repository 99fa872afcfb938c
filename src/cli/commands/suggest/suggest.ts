import type { Command } from "commander";
import type { SettingsOptions } from "../../audit-settings.ts";
import { allowPartialOption } from "../../partial-input.ts";
import { addStateOptions } from "../../state-options.ts";
import { toolRoleOption } from "../../tool-role-option.ts";

export interface SuggestOptions extends SettingsOptions {
  output?: string;
  json?: boolean;
  force?: boolean;
}

export function registerSuggestCommand(program: Command): void {
  addStateOptions(program.command("suggest"))
    .description("propose rules for audit, from your database and from what nearly all runs do")
    .argument("<path...>", "trace files or folders; - reads standard input")
    .option("--output <file>", "write the rules as a contract")
    .option("--json", "print the result as JSON")
    .option("--force", "replace the output if it exists")
    .addOption(toolRoleOption())
    .addOption(allowPartialOption())
    .action(async (paths: string[], options: SuggestOptions) => {
      const { runSuggest } = await import("./suggest-action.ts");
      await runSuggest(paths, options);
    });
}
