import { Command, CommanderError } from "commander";
import { description, version } from "../../package.json";
import { registerAblateCommand } from "./commands/ablate/ablate.ts";
import { registerAttributeCommand } from "./commands/attribute/attribute.ts";
import { registerAuditCommand } from "./commands/audit/audit.ts";
import { registerCompareCommand } from "./commands/compare/compare.ts";
import { registerVerifyCommands, registerWhatIfCommand } from "./commands/decisions/commands.ts";
import { registerHookCommand } from "./commands/hook/hook.ts";
import { registerHypothesesCommand } from "./commands/hypotheses/hypotheses.ts";
import { registerCalibrationCommands } from "./commands/lab/calibrate.ts";
import {
  registerDecisionExperimentCommand,
  registerDecisionShapleyCommand,
} from "./commands/lab/decisions.ts";
import { registerDemoCommand } from "./commands/lab/demo.ts";
import {
  registerExperimentCommand,
  registerModelExperimentCommand,
} from "./commands/lab/experiments.ts";
import { registerExplainCommand } from "./commands/lab/explain.ts";
import { registerModelEvalCommand } from "./commands/lab/model-eval.ts";
import { registerOpenCommand } from "./commands/open/open.ts";
import { registerCheckCommand } from "./commands/packets/check.ts";
import { registerMigrateCommand, registerSchemaCommand } from "./commands/packets/documents.ts";
import { registerKeygenCommand, registerSignCommand } from "./commands/packets/signing.ts";
import { registerReportCommand } from "./commands/report/report.ts";
import { registerAskCommand, registerRankCommand } from "./commands/review/commands.ts";
import { registerSuggestCommand } from "./commands/suggest/suggest.ts";
import { registerTrialsCommand } from "./commands/trials/trials.ts";
import { registerTryFixCommand } from "./commands/why/try-fix.ts";
import { registerWhyCommand } from "./commands/why/why.ts";
import { EXAMPLES, examplesHelp, FIRST_EXAMPLES } from "./examples.ts";
import { EXIT, printError, reportFailure } from "./exit.ts";
import { keepSecretsOption, removalNote, startFiltering } from "./secrets.ts";
import { printAside } from "./terminal.ts";

/**
 * By the heading that `--help` lists them under, in the order that a newcomer needs them.
 * A command's file declares its flags and imports its heavy code only once it runs.
 */
const COMMANDS: Record<string, ((program: Command) => void)[]> = {
  "See what is wrong:": [registerOpenCommand, registerAuditCommand, registerHookCommand],
  "Check against your data and rules:": [registerSuggestCommand],
  "Review many runs:": [
    registerRankCommand,
    registerAskCommand,
    registerCompareCommand,
    registerTrialsCommand,
  ],
  "Find why, and test a fix:": [
    registerWhyCommand,
    registerTryFixCommand,
    registerAttributeCommand,
    registerHypothesesCommand,
  ],
  "Share:": [registerReportCommand],
  "Panel votes and decision records:": [
    registerAblateCommand,
    registerVerifyCommands,
    registerWhatIfCommand,
  ],
  "Outcome Check packets and schemas:": [
    registerCheckCommand,
    registerMigrateCommand,
    registerKeygenCommand,
    registerSignCommand,
    registerSchemaCommand,
  ],
  "Research with the simulator:": [
    registerExplainCommand,
    registerDemoCommand,
    registerModelEvalCommand,
    registerModelExperimentCommand,
    registerExperimentCommand,
    registerCalibrationCommands,
    registerDecisionExperimentCommand,
    registerDecisionShapleyCommand,
  ],
};

/** These read no recorded text. Every other command takes --keep-secrets. */
const NOTHING_RECORDED = [
  ...["open", "schema", "keygen", "demo", "experiment"],
  ...["calibrate-attribution", "compare-intervals"],
];

export function createProgram(): Command {
  const program = new Command("inquest")
    .description(description)
    .version(version)
    .exitOverride()
    .configureOutput({ writeErr: () => {} });
  for (const [heading, registers] of Object.entries(COMMANDS)) {
    program.commandsGroup(heading);
    for (const register of registers) register(program);
  }
  program
    .commandsGroup("Help:")
    .helpCommand("help [command]", "show a command's flags and examples");
  program.addHelpText("after", examplesHelp(FIRST_EXAMPLES));
  for (const command of program.commands) {
    const examples = EXAMPLES[command.name()];
    if (examples) command.addHelpText("after", examplesHelp(examples));
    if (!NOTHING_RECORDED.includes(command.name())) command.addOption(keepSecretsOption());
  }
  return program.hook("preAction", (_, command) => startFiltering(command.opts()));
}

export async function runProgram(args: string[]): Promise<void> {
  const program = createProgram();
  // A mistake in the command line is quoted before any command starts.
  startFiltering({});
  try {
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode !== 0) printError(describeMisuse(error, program, args[0]));
  }
}

/** Reports any failure, and last how many secrets were removed. */
export async function runCommandLine(args: string[]): Promise<void> {
  await runProgram(args).catch(reportFailure);
  // From a hook, exit 2 would stop the agent, and no failure of ours may do that.
  if (args[0] === "hook") process.exitCode = EXIT.fine;
  const note = removalNote();
  if (note) printAside(`inquest: ${note}`);
}

function describeMisuse(error: CommanderError, program: Command, first?: string): string {
  const names = program.commands.map((command) => command.name());
  const help = ["inquest", names.find((name) => name === first), "--help"].filter(Boolean);
  const problem =
    error.code === "commander.help"
      ? "Name a command, such as open or audit"
      : error.message.replace(/^error: /, "").replace(/\.$/, "");
  return `${problem.replaceAll("\n", " ")}. See "${help.join(" ")}".`;
}
