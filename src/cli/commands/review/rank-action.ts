import { rankRuns, readForRanking } from "../../../core/analyses/rank/rank-runs.ts";
import { rankingSentence } from "../../../core/analyses/rank/ranking.ts";
import { RUN_MARKS } from "../../../core/audit/runs/marks.ts";
import { loadSettings } from "../../audit-settings.ts";
import { isAccepted, reportInput } from "../../partial-input.ts";
import { readRows } from "../../read-rows.ts";
import { printJson, printLines } from "../../terminal.ts";
import type { RankFlags } from "./commands.ts";
import { readMarksFile } from "./marks-file.ts";

export async function rank(paths: string[], flags: RankFlags): Promise<void> {
  const flagged = [flags.contract, flags.marks].filter((path) => path !== undefined);
  const read = await readRows(paths, "", await loadSettings(flags), flagged, { prints: true });
  reportInput(read, flags);
  if (!isAccepted(read, flags)) return;
  const marks = await readMarksFile(flags.marks, read.rows, "mark", RUN_MARKS);
  const ranking = rankRuns(await readForRanking(read.rows, read.settings), marks);
  const sentence = rankingSentence(ranking);
  const titles = new Map(read.rows.map(({ key, title }) => [key, title]));
  const runs = ranking.runs.map(({ key, ...run }) => ({ ...run, title: titles.get(key) }));
  if (flags.json) {
    const { marks, quality = null } = ranking;
    return printJson({ sentence, basis: "associated", marks, quality, runs });
  }
  printLines([
    sentence,
    "The order only correlates with failure, and proves nothing about any one run.",
    "",
    ...runs.flatMap(({ path, id, title = "", score, reasons }) => [
      `${score.toFixed(2)}  ${path}  ${id}  ${title}`.trimEnd(),
      ...reasons.map((reason) => `      ${reason}`),
    ]),
  ]);
}
