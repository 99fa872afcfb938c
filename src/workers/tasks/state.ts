import {
  EMPTY_CONTRACT,
  listOf,
  type Rule,
  writeContract,
} from "../../core/audit/contracts/contract.ts";
import { mineRules, type Proposal } from "../../core/audit/contracts/mine.ts";
import { readContract } from "../../core/audit/contracts/read-contract.ts";
import { checkState } from "../../core/audit/state/check-state.ts";
import { exampleValues } from "../../core/audit/state/fit/samples.ts";
import { databasesOf } from "../../core/audit/state/open-state.ts";
import { proposalOf, proposeJoins } from "../../core/audit/state/propose.ts";
import { attempt, type Problem } from "../../core/base/input-error.ts";
import { openStoredRun, type StoredRun } from "../stored-run.ts";
import { openSettings, type StoredSettings } from "../stored-settings.ts";
import { openStoredState } from "../stored-state.ts";

export const tasks = {
  /** The joins in force, those that could be, and the changes that none explains. */
  async overview(stored: StoredSettings) {
    const settings = await openSettings(stored);
    const { database, runs } = await openStoredState(stored, settings);
    const { contract = EMPTY_CONTRACT } = settings;
    const checked = checkState(database, contract, runs);
    const accepted = [...checked.reconciled.joins.values()]
      .filter(({ rule }) => rule.rows.change)
      .map(proposalOf);
    const joined = new Set(accepted.flatMap(({ rule }) => listOf(rule.calls?.tool)));
    const { proposals, uncovered, problems } = proposeJoins(database, runs);
    const isTaken = ({ rule }: Proposal) =>
      accepted.some(
        (each) =>
          each.rule.id === rule.id ||
          (each.rule.calls?.tool === rule.calls?.tool &&
            each.rule.rows?.table === rule.rows?.table &&
            !rule.rows?.adds),
      );
    const tables = database.tables.map((table) => ({
      ...{
        name: table.name,
        file: table.file,
        columns: table.columns,
        hasBefore: table.before !== undefined,
        partial: table.partial,
      },
      rows: attempt(() => Number(database.aggregate(table, "count(*)"))).value,
      example: attempt(() => database.sample(table, 1).at(-1)?.cells).value,
    }));
    return {
      ...{ tables, accepted, values: exampleValues(runs) },
      testReports: database.testReports.map(({ file, cases }) => ({ file, tests: cases.length })),
      hasRepository: database.repository !== undefined,
      proposed: proposals.filter((each) => !isTaken(each)),
      uncovered: uncovered.filter(({ tool }) => !joined.has(tool)),
      unaccounted: accepted.length > 0 ? checked.unaccounted() : [],
      problems: checked.problems.concat(problems),
      warnings: checked.warnings,
    };
  },

  /** How the runs would fare under a join that is being edited, beside the others. */
  async tryJoin(
    stored: StoredSettings,
    rule: Rule,
  ): Promise<{ proposal?: Proposal; problem?: Problem }> {
    const { problem } = attempt(() =>
      readContract(writeContract({ ...EMPTY_CONTRACT, rules: [rule] })),
    );
    if (problem) return { problem: { ...problem, place: undefined } };
    const settings = await openSettings(stored);
    const { database, runs } = await openStoredState(stored, settings);
    const rules = [...(settings.contract?.rules.filter(({ id }) => id !== rule.id) ?? []), rule];
    const { joins, failures } = checkState(database, { rules }, runs).reconciled;
    const join = joins.get(rule.id);
    return { proposal: join && proposalOf(join), problem: failures.get(rule.id) };
  },

  async mine(stored: StoredRun[], { toolRoles }: StoredSettings) {
    const runs = [];
    for (const each of stored) runs.push(await openStoredRun(each));
    return mineRules(runs, toolRoles);
  },

  databasesOf,
};

export type StateOverview = Awaited<ReturnType<typeof tasks.overview>>;
