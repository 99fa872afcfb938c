import type { Command } from "commander";

export interface HypothesesOptions {
  json?: boolean;
  records?: boolean;
}

export function registerHypothesesCommand(program: Command): void {
  program
    .command("hypotheses")
    .description("say whether an explanation is tested enough to act on, and exit 1 if not")
    .argument("<file>", "an outcome and its hypotheses, as JSON; - reads standard input")
    .option("--json", "print the verdict, action, digest, directive and warnings as JSON")
    .option("--records", "print that JSON with the ledger's four records")
    .action(async (path: string, options: HypothesesOptions) => {
      await (await import("./hypotheses-action.ts")).runHypotheses(path, options);
    });
}
