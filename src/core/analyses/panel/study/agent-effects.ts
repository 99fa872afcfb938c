import { plural } from "../../../base/text.ts";
import { CaseMean } from "./case-mean.ts";
import { shareOf } from "./costs.ts";
import type { Study } from "./exact-study.ts";
import type { Candidate, Grid } from "./grid.ts";
import type { AgentEffect, Estimate, Role, SubPanel } from "./panel-analysis.ts";
import { digits, gainInWords } from "./phrases.ts";
import { changesOf, clearSign, differenceOf, scoreOf } from "./scores.ts";
import { NO_TRUTH, TIE } from "./verdict-table.ts";

const NOTHING: Estimate = { value: 0 };

/**
 * Where a tie counts as wrong, every member of an odd majority looks protective, since ties appear
 * without it. So a role must also hold when a tie earns what a blind guess would.
 */
function effectWithGuessedTies(grid: Grid, others: Candidate): Estimate | undefined {
  const { rows, truths, tie } = grid.table;
  if (truths.includes(tie)) return undefined;
  const guess = 1 / new Set(truths.filter((truth) => truth !== NO_TRUTH)).size;
  const [whole, without] = [grid.column(grid.whole, TIE), grid.column(others, TIE)];
  const mean = new CaseMean();
  rows.forEach(({ count, item }, row) => {
    const truth = truths[row];
    const credit = (code?: number) => (code === TIE ? guess : Number(code === truth));
    if (truth !== NO_TRUTH) mean.add(credit(whole[row]) - credit(without[row]), count, item);
  });
  return mean.read();
}

function roleOf(flips: number, sign: number | undefined, mayMatter: boolean): Role {
  if (flips === 0) return mayMatter ? "redundant" : "idle";
  if (sign === undefined) return "influential";
  return sign === 0 ? "unclear" : sign > 0 ? "protective" : "harmful";
}

function sentenceOf(
  { id, role, flips, leaveOneOut }: Omit<AgentEffect, "sentence">,
  guessed?: Estimate,
): string {
  if (role === "idle") return `No verdict changes without ${id}, and no minimal panel needs it.`;
  if (role === "redundant") {
    return `No verdict changes without ${id} while all the others stay. They may be covering for it.`;
  }
  const changes = `${id} changes ${plural(flips.cases, "verdict")}`;
  const { accuracy } = leaveOneOut;
  if (!accuracy) return `${changes}.`;
  const counts = `${changes}, fixing ${digits(flips.protective)} and breaking ${digits(flips.corrective)}`;
  if (!guessed) return `${counts}: ${gainInWords(accuracy, clearSign(accuracy))}.`;
  return `${counts}, but that rests on ties counting as wrong. Scoring a tie as a guess shows ${gainInWords(guessed, clearSign(guessed))}.`;
}

export function agentEffects(study: Study, minimalPanels: readonly SubPanel[]): AgentEffect[] {
  const { grid, shapley, games } = study;
  const { table } = grid;
  const whole = grid.column(grid.whole);
  const needed = new Set(minimalPanels.flatMap(({ agents }) => agents));
  return table.panel.agents.map((id, agent) => {
    const others = grid.find((other) => other !== agent);
    const without = grid.column(others);
    const single = grid.find((other) => other === agent);
    const { cases, fixed, broken } = changesOf(table, without, whole);
    const accuracy = differenceOf(table, [whole, without], table.truths);
    const guessed = clearSign(accuracy) === 0 ? undefined : effectWithGuessedTies(grid, others);
    const restsOnTies = guessed && clearSign(guessed) !== clearSign(accuracy);
    const shapleyAccuracy = shapley[agent]?.accuracy.read();
    const alone = scoreOf(table, grid.column(single));
    const effect = {
      id,
      role: roleOf(
        cases,
        restsOnTies ? 0 : accuracy && clearSign(accuracy),
        !games || needed.has(id),
      ),
      cost: single.cost,
      costShare: shareOf(table.costs, single.held),
      flips: { cases, protective: fixed, corrective: broken },
      leaveOneOut: {
        verdict: differenceOf(table, [whole, without], whole) ?? NOTHING,
        ...(accuracy && { accuracy }),
      },
      shapley: {
        verdict: shapley[agent]?.verdict.read() ?? NOTHING,
        ...(shapleyAccuracy && { accuracy: shapleyAccuracy }),
      },
      ...(alone && { alone }),
    };
    return { ...effect, sentence: sentenceOf(effect, restsOnTies ? guessed : undefined) };
  });
}
