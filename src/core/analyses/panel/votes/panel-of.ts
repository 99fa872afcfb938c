import { InputError } from "../../../base/input-error.ts";
import { plural, quoted, someInWords } from "../../../base/text.ts";
import { alterationsOf, settleRepeats } from "../../../formats/tables/alterations.ts";
import { unifySpellings } from "../../../formats/tables/spellings.ts";
import { TableCases } from "../../../formats/tables/table-cases.ts";
import {
  type ColumnRole,
  isLong,
  type MappedPanel,
  type Mapping,
  type VoteTable,
} from "../../../formats/tables/vote-table.ts";
import { type Panel, panelOfCases } from "../../../model/panel.ts";

function namesOf(table: VoteTable, mapping: Mapping, ...roles: ColumnRole[]): string[] {
  return table.columns
    .filter((_, at) => roles.includes(mapping.columns[at]?.role ?? "ignored"))
    .map(quoted);
}

function checkMapping(table: VoteTable, mapping: Mapping): void {
  const count = (...roles: ColumnRole[]) => namesOf(table, mapping, ...roles).length;
  const refuse = (problem: string, remedy: string) => {
    throw new InputError({ problem, remedy });
  };
  if (count("vote", "score") === 0) {
    refuse(
      `None of the columns ${someInWords(table.columns.map(quoted), 6)} is read as votes or scores.`,
      'Give each agent a column, or have the columns "case", "agent" and "vote".',
    );
  }
  if (count("truth") > 1) refuse("Several columns are read as the truth.", "Choose one.");
  if (!isLong(mapping)) return;
  if (count("case") === 0) refuse("No column says which case a vote is on.", "Choose one.");
  if (count("vote") > 1 || count("score") > 1) {
    refuse("A column names the agent, yet several hold votes.", "Keep one, or ignore the agent's.");
  }
}

function describe(table: VoteTable, mapping: Mapping, { cases, agents }: Panel): string[] {
  const [truth] = namesOf(table, mapping, "truth");
  const unused = table.native ? [] : namesOf(table, mapping, "ignored");
  const judged = cases.filter((each) => each.truth !== undefined).length;
  const votes = cases.reduce((sum, { findings }) => sum + findings.length, 0);
  const absent = cases.length * agents.length - votes;
  const truthInWords =
    judged === 0
      ? "no truth"
      : `the truth${judged < cases.length ? ` of ${judged}` : ""} in ${truth}`;
  return [
    `Read ${plural(cases.length, "case")} and ${plural(agents.length, "agent")}, with ${truthInWords}.`,
    absent > 0 && `${plural(absent, "missing vote counts", "missing votes count")} as abstaining.`,
    unused.length > 0 && `Not used: ${someInWords(unused, 6)}.`,
    table.decimalComma &&
      table.rows.some((cells) => cells.some((cell) => /^\d+[.,]\d+$/.test(cell))) &&
      "The comma is read as the decimal mark.",
  ].filter((note) => note !== false);
}

/** Throws `InputError` if the mapping gives no votes. */
export function panelOf(table: VoteTable, mapping: Mapping): MappedPanel {
  if (!table.native) checkMapping(table, mapping);
  const read = table.native
    ? { cases: table.native, warnings: [] }
    : new TableCases(table, mapping).read();
  const repeats = settleRepeats(table, mapping, read.cases);
  const { cases, spellings, warnings } = unifySpellings(repeats.cases, mapping.merges);
  const altered = alterationsOf(table, mapping, spellings);
  const panel = {
    ...panelOfCases(cases),
    ...(table.feeds && { feeds: table.feeds }),
    ...(altered && { altered }),
  };
  if (panel.agents.length === 0) {
    throw new InputError({
      problem: "Every vote is empty.",
      remedy: "Check which columns hold them.",
    });
  }
  return {
    panel,
    spellings,
    warnings: [...warnings, ...table.warnings, ...read.warnings, ...repeats.warnings],
    notes: [...describe(table, mapping, panel), ...repeats.notes, ...table.notes],
  };
}
