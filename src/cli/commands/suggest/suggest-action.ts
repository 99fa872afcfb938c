import { EMPTY_CONTRACT, gates, writeContract } from "../../../core/audit/contracts/contract.ts";
import { mineRules, type Proposal } from "../../../core/audit/contracts/mine.ts";
import { withSuggestion } from "../../../core/audit/contracts/suggest-sources.ts";
import { proposeJoins } from "../../../core/audit/state/propose.ts";
import { LIMITS } from "../../../core/base/limits.ts";
import { listInWords, plural } from "../../../core/base/text.ts";
import { loadSettings } from "../../audit-settings.ts";
import { checkOutputs, writeOutputs } from "../../output.ts";
import { isAccepted, reportInput } from "../../partial-input.ts";
import { readInputs } from "../../read-inputs.ts";
import { cleaned } from "../../secrets.ts";
import { printJson, printLines } from "../../terminal.ts";
import type { SuggestOptions } from "./suggest.ts";

const EXCEPTIONS_SHOWN = 5;

function proposalLines({ rule, sentence, support, exceptions }: Proposal): string[] {
  const more = exceptions.length - EXCEPTIONS_SHOWN;
  return [
    `  ${sentence}: ${support}.${rule.rows && !gates(rule) ? " Advisory, since it may be due only sometimes." : ""}`,
    ...exceptions
      .slice(0, EXCEPTIONS_SHOWN)
      .map(({ run, path, sentence }) => `      ${run} in ${path}: ${sentence}`),
    ...(more > 0 ? [`      and ${plural(more, "more exception")}`] : []),
  ];
}

const section = (title: string, proposals: readonly Proposal[]) =>
  proposals.length > 0 ? [title, ...proposals.flatMap(proposalLines), ""] : [];

export async function runSuggest(paths: string[], options: SuggestOptions): Promise<void> {
  const { output, force } = options;
  const outputs = output === undefined ? [] : [output];
  await checkOutputs(outputs, { force });
  let seen = 0;
  const inputs = await readInputs(paths, (run) => (seen++ < LIMITS.minedRuns ? run : undefined), {
    settings: await loadSettings(options),
    state: options,
    flagged: outputs,
  });
  const { state } = inputs;
  const {
    proposals: joins = [],
    uncovered = [],
    problems: unread = [],
  } = state ? proposeJoins(state.database, state.runs) : {};
  const input = { ...inputs, problems: inputs.problems.concat(unread) };
  if (!isAccepted(input, options)) return reportInput(input, options);
  const runs = inputs.files.flatMap(({ file: { path }, runs }) =>
    runs.flatMap((run) => (run ? { run, path } : [])),
  );
  // A habit is no requirement, so it fails no build until the user says that it should.
  const mined = mineRules(runs, options.toolRole).map((each) => ({
    ...each,
    rule: { ...each.rule, gates: false },
  }));
  const rules = [...joins, ...mined].map(({ rule }) => rule);
  const contract = withSuggestion(EMPTY_CONTRACT, { sentence: "", rules });
  await writeOutputs(
    outputs.map((path) => ({ path, content: cleaned(contract, writeContract) })),
    { force, inputs: inputs.paths },
  );
  if (options.json) printJson({ joins, uncovered, mined, contract, problems: input.problems });
  else {
    const tables = listInWords(state?.database.tables.slice(0, 12).map(({ name }) => name) ?? []);
    printLines([
      ...section("Where each write lands in the state:", joins),
      ...(uncovered.length > 0
        ? [
            `Writes that no join covers, so their runs cannot be confirmed. The state holds ${tables || "no table"}.`,
            ...uncovered.map(({ tool, reason }) => `  ${tool}: ${reason}`),
            "",
          ]
        : []),
      ...section(
        'Rules that nearly all runs follow. Each is advisory until you remove its "gates": false.',
        mined,
      ),
      ...(rules.length === 0
        ? [
            `No rule is supported by these runs. Give more of them${state ? "" : ", or a database with --state"}.`,
          ]
        : []),
      output === undefined
        ? "Add --output FILE to write the contract."
        : `Wrote ${output} with ${plural(contract.rules.length, "rule")}. Give it to "inquest audit" with --contract.`,
    ]);
  }
  reportInput(input, options);
}
