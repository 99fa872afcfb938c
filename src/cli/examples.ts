export interface Example {
  purpose: string;
  /** What follows `inquest`, as it is typed in a shell. */
  line: string;
}

const OPEN = { purpose: "Look at runs in the browser", line: "open traces/" };
const AUDIT = { purpose: "List false claims, and exit 1 if there is one", line: "audit traces/" };
const REPORT = { purpose: "Write one file to share", line: "report traces/ --output report.html" };

/** Shown by `inquest --help`. */
export const FIRST_EXAMPLES: Example[] = [OPEN, AUDIT, REPORT];

/** Shown by the `--help` of the command that each list is named after. */
export const EXAMPLES: Record<string, Example[]> = {
  open: [
    OPEN,
    { purpose: "Follow a coding agent as it works", line: "open --watch ~/.claude/projects" },
    { purpose: "Receive OpenTelemetry traces", line: "open --listen spans.jsonl" },
  ],
  audit: [
    AUDIT,
    {
      purpose: "Check the runs against a database",
      line: "audit traces/ --state shop.db --contract rules.json",
    },
    {
      purpose: "Gate CI on new violations only",
      line: "audit traces/ --baseline baseline.json --junit audit.xml",
    },
  ],
  suggest: [
    {
      purpose: "Write rules for audit --contract",
      line: "suggest traces/ --state shop.db --output rules.json",
    },
  ],
  rank: [
    { purpose: "Learn from the runs that you marked", line: "rank traces/ --marks marks.csv" },
  ],
  ask: [
    {
      purpose: "Try a question on ten runs",
      line: 'ask traces/ --question "Did it refund twice?" --model qwen3 --limit 10',
    },
  ],
  compare: [{ purpose: "Exit 1 if the new runs are worse", line: "compare before/ after/" }],
  trials: [{ purpose: "See where the trials of one task part", line: "trials traces/ --task 12" }],
  why: [
    { purpose: "List the model's turns", line: "why run.json" },
    {
      purpose: "Find the cause of the action at step 7",
      line: "why run.json --step 7 --provider anthropic --max-cost 1",
    },
  ],
  "try-fix": [
    {
      purpose: "Test one more sentence in the system prompt",
      line: 'try-fix run.json --step 7 --append "Ask which card to use."',
    },
  ],
  report: [REPORT],
};

export function examplesHelp(examples: readonly Example[]): string {
  const entries = examples.map(({ purpose, line }) => `  # ${purpose}\n  inquest ${line}`);
  return `\nExamples:\n${entries.join("\n\n")}`;
}
