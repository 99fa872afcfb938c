import { measureInWords, passesOn } from "../../../core/analyses/compare/measure.ts";
import type { OpenedTrial } from "../../../core/analyses/trials/grow-branches.ts";
import { overlayTrials } from "../../../core/analyses/trials/overlay-trials.ts";
import { type TrialSet, trialSets } from "../../../core/analyses/trials/trial-sets.ts";
import {
  type Branch,
  branchName,
  type Fork,
  forkPlace,
  GRAIN_MEANINGS,
  movesInWords,
  pInWords,
  type TrialTree,
  tallyInWords,
} from "../../../core/analyses/trials/trial-tree.ts";
import { InputError } from "../../../core/base/input-error.ts";
import { listInWords, plural } from "../../../core/base/text.ts";
import { loadSettings } from "../../audit-settings.ts";
import { reportInput } from "../../partial-input.ts";
import { checkRule, readRows } from "../../read-rows.ts";
import { printJson, printLines } from "../../terminal.ts";
import type { TrialsOptions } from "./trials.ts";

const FORKS_LISTED = 10;
const TRIALS_NAMED = 3;

const CONCLUSIONS: Record<TrialTree["conclusion"], string> = {
  found: "a fork stands out",
  none: "no fork stands out",
  too_few: "too few trials to conclude anything",
  scattered: "too few trials share a branch",
  one_result: "one result throughout",
  no_fork: "the trials never diverge",
  refused: "not tested",
};

const nameOf = ({ task, model }: TrialTree) => `Task ${task}${model ? ` (${model})` : ""}`;

function taskListLines(trees: readonly TrialTree[]): string[] {
  return [
    `${plural(trees.length, "task has", "tasks have")} several trials. Draw one with --task.`,
    "",
    ...trees.map((it) => `  ${nameOf(it)}: ${tallyInWords(it)}; ${CONCLUSIONS[it.conclusion]}`),
    "",
    "Each task is corrected for its own forks, not for the number of tasks.",
  ];
}

function trialNames({ members }: Branch, { trials }: TrialTree): string {
  const named = members
    .slice(0, TRIALS_NAMED)
    .map(({ trial, step }) => `${trials[trial]?.id}${step === null ? "" : ` step ${step + 1}`}`);
  const more = members.length - named.length;
  return named.concat(more > 0 ? `${more} more` : []).join(", ");
}

function diagramLines(tree: TrialTree): string[] {
  const ranks = new Map(tree.forks.map(({ at }, rank) => [at, rank]));
  const lines: string[] = [];
  const waiting = [{ at: 0, lead: "", indent: "" }];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const { at, lead, indent } = next;
    const branch = tree.branches[at];
    if (!branch) continue;
    const rank = ranks.get(at) ?? -1;
    const fork = tree.forks[rank];
    const further = branch.moves - Number(at > 0);
    const then = further > 0 ? `, then ${movesInWords(further, tree.by)}` : "";
    const end = fork ? `fork ${rank + 1}` : trialNames(branch, tree);
    lines.push(`${lead}[${tallyInWords(branch)}] ${branchName(branch)}${then} → ${end}`);
    for (const [fromLast, child] of (fork?.branches ?? []).toReversed().entries()) {
      const [joint, rail] = fromLast === 0 ? ["└─ ", "   "] : ["├─ ", "│  "];
      waiting.push({ at: child, lead: indent + joint, indent: indent + rail });
    }
  }
  return lines;
}

function forkLines(fork: Fork, rank: number, tree: TrialTree): string[] {
  const { test, evidence, reason } = fork;
  const branch = test && tree.branches[test.branch];
  const head = `${rank + 1}. ${forkPlace(fork, tree.by)}, ${evidence}`;
  if (!test || !branch) return [`${head}: not tested`];
  return [
    `${head}: p ${pInWords(test.p)}, corrected ${pInWords(test.correctedP)}`,
    `   ${branchName(branch)}: ${tallyInWords(branch)}; the rest: ${tallyInWords(test.others)}`,
    `   See ${trialNames(branch, tree)}. ${reason}`,
  ];
}

function treeLines(tree: TrialTree): string[] {
  const { forks } = tree;
  const listed = forks.slice(0, FORKS_LISTED).flatMap((fork, rank) => forkLines(fork, rank, tree));
  const more = forks.length - FORKS_LISTED;
  return [
    `${nameOf(tree)}: ${tree.sentence}`,
    ...tree.notes,
    "",
    ...diagramLines(tree),
    "",
    ...(listed.length > 0 ? ["Forks, strongest first", ...listed, ""] : []),
    ...(more > 0 ? [`--json lists ${plural(more, "more fork")}.`] : []),
    `Judged on ${measureInWords(tree.on)}, and branched by ${GRAIN_MEANINGS[tree.by]}.`,
  ];
}

type FoundSet = TrialSet<Awaited<ReturnType<typeof readRows>>["rows"][number]>;

const TASKS_NAMED = 12;

function pickSets(sets: FoundSet[], wanted: string | undefined, file: string): FoundSet[] {
  if (sets.length === 0) {
    throw new InputError({
      file,
      problem: "No task was run more than once by one model.",
      remedy: "Add more trials of a task. Runs of different tasks or models are never pooled.",
    });
  }
  const picked = sets.filter(({ task }) => wanted === undefined || task.id === wanted);
  if (picked.length > 0) return picked;
  const ids = [...new Set(sets.map(({ task }) => task.id))];
  const others = ids.length > TASKS_NAMED ? [`${ids.length - TASKS_NAMED} more`] : [];
  throw new InputError({
    file,
    place: "--task",
    problem: `No task "${wanted}" has several trials.`,
    remedy: `Choose among ${listInWords(ids.slice(0, TASKS_NAMED).concat(others))}.`,
  });
}

async function treeOf({ rows, on }: FoundSet, { by, unfiltered }: TrialsOptions) {
  const trials: OpenedTrial[] = [];
  for (const row of rows) {
    const { key, path, run } = await row.open();
    trials.push({ key, id: run.id, path, passed: passesOn(on, row) ?? null, run });
  }
  return overlayTrials(trials, { on, by, unfiltered });
}

function treeJson({ sentence, trials, branches, ...tree }: TrialTree) {
  return {
    message: sentence,
    ...tree,
    trials: trials.map(({ id, path, passed }) => ({ id, path, passed })),
    branches: branches.map(({ byAgent: _, ...branch }) => branch),
  };
}

export async function runTrials(paths: string[], options: TrialsOptions) {
  const settings = await loadSettings(options);
  checkRule(options, settings);
  const flagged = options.contract === undefined ? [] : [options.contract];
  const inputs = await readRows(paths, "", settings, flagged);
  const { rows, problems, skipped, path } = inputs;
  reportInput(inputs, options);
  if (rows.length === 0 && problems.length > 0) return;

  const trees: TrialTree[] = [];
  for (const set of pickSets(trialSets(rows, options.on), options.task, path)) {
    trees.push(await treeOf(set, options));
  }
  if (options.json) {
    printJson({ tasks: trees.map(treeJson), skipped, problems });
    return;
  }
  const drawn = options.task !== undefined || trees.length === 1;
  printLines(
    drawn ? trees.flatMap((tree) => ["", ...treeLines(tree)]).slice(1) : taskListLines(trees),
  );
  printLines(skipped.map(({ path, reason }) => `Skipped ${path}: ${reason}`));
}
