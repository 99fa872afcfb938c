import { taskIdentity } from "../../audit/runs/task-identity.ts";
import { equalityKey } from "../../base/equality.ts";
import { groupBy } from "../../base/group-by.ts";
import { InputError } from "../../base/input-error.ts";
import { percent, plural } from "../../base/text.ts";
import type { RecordGap, Run, Step } from "../../model/run.ts";
import type { Measure } from "../compare/measure.ts";
import {
  growBranches,
  type OpenedTrial,
  type Parting,
  type Walk,
  walkOf,
} from "./grow-branches.ts";
import { STRONG, testForks, trialsNeeded } from "./test-forks.ts";
import {
  branchName,
  type Fork,
  forkPlace,
  type Grain,
  pInWords,
  type TrialTree,
  tallyInWords,
  tallyOf,
} from "./trial-tree.ts";

type Conclusion = Pick<TrialTree, "conclusion" | "sentence" | "notes">;
type TestedTree = Omit<TrialTree, keyof Conclusion>;

function whatWouldDo({ needed, examined }: TestedTree): string {
  return `With ${plural(Math.max(1, examined), "fork")} examined, it takes ${needed.perfect} trials split evenly at one fork if one branch always passes and the other never does, and about ${needed.strong} if they pass ${percent(STRONG.better)} and ${percent(STRONG.worse)} of the time.`;
}

function found({ forks, branches, by, examined }: TestedTree): Conclusion | undefined {
  const [fork] = forks;
  const branch = fork?.test && branches[fork.test.branch];
  if (!fork?.test?.significant || !branch) return undefined;
  const { others, correctedP } = fork.test;
  const contrast = `${tallyInWords(branch)} on the branch ${branchName(branch)}, against ${others.passed} of ${others.passed + others.failed} on the rest`;
  const test = `p ${correctedP < 0.001 ? "" : "= "}${pInWords(correctedP)}, corrected for ${plural(examined, "fork")}`;
  const place = forkPlace(fork, by);
  const more = forks.filter((each) => each.test?.significant).length - 1;
  const opening =
    fork.evidence === "experiment"
      ? `The agent's turn ${place} changes the result`
      : `The fork ${place} goes with the result, but is not shown to cause it`;
  return {
    conclusion: "found",
    sentence: `${opening}: ${contrast} (${test}).`,
    notes: [fork.reason].concat(
      more > 0 ? `${plural(more, "more fork stands", "more forks stand")} out as well.` : [],
    ),
  };
}

/** `couldShow`: whether any results at all would have made some fork significant. */
export function conclude(findings: TestedTree, couldShow: boolean): Conclusion {
  const { passed, failed, examined, needed, forks, by } = findings;
  const known = passed + failed;
  const finding = found(findings);
  if (finding) return finding;
  const tally = `${passed} of ${plural(known, "trial")} passed`;
  if (known === 0) {
    return {
      conclusion: "refused",
      sentence: "No trial has a known result, so no fork can be tested.",
      notes: ["Choose another measure, or say what passing means with a contract."],
    };
  }
  const notes = [whatWouldDo(findings)];
  const tooFew = !couldShow && known < needed.perfect;
  const fewInWords = `${plural(known, "trial is", "trials are")} too few to conclude anything`;
  if (passed === 0 || failed === 0) {
    const sentence = `${tally}, so no fork tells passing from failing.`;
    return tooFew
      ? { conclusion: "one_result", sentence: `${sentence} ${fewInWords}.`, notes }
      : { conclusion: "one_result", sentence, notes: [] };
  }
  if (forks.length === 0) {
    return {
      conclusion: "no_fork",
      sentence: `${tally}, yet they never diverge, so what decides the result is not in their ${by}.`,
      notes: by === "steps" ? [] : ["Branch by every step to see where their words differ."],
    };
  }
  if (tooFew) {
    const sentence = `${tally}. ${fewInWords}: even a perfect split at a fork could be chance.`;
    return { conclusion: "too_few", sentence, notes };
  }
  if (!couldShow) {
    return {
      conclusion: "scattered",
      sentence: `${tally}, but too few take the same branches to conclude anything.`,
      notes: notes.concat(by === "tools" ? [] : "Branching by tool names keeps more together."),
    };
  }
  return {
    conclusion: "none",
    sentence: `${tally}. No fork stands out from chance among the ${examined} examined, which does not show that none matters.`,
    notes,
  };
}

const HIDING_HISTORY: readonly RecordGap["kind"][] = ["content", "prompt", "shortened", "steps"];

const isAgents = ({ actor }: Step) => actor.role === "agent";

function sharedSteps([lead, ...others]: Walk[]): number {
  const history = lead?.history ?? [];
  const differing = history.findIndex((key, at) => others.some((it) => it.history[at] !== key));
  return differing < 0 ? history.length : differing;
}

/** Whether the trial took its branch in the very turn of the agent that follows the shared steps. */
function branchesAtOnce({ run, moves }: Walk, shared: number, after: number): boolean {
  const last = moves[after]?.step ?? run.steps.findLastIndex(isAgents);
  const turn = run.steps.slice(shared, last + 1);
  return turn.length > 0 && turn.every(isAgents);
}

function offeredTools({ tools }: Run): string {
  const defined = tools.filter(({ description, parameters }) => description ?? parameters);
  return equalityKey(defined.map((it) => [it.name, it.description ?? null, it.parameters ?? null]));
}

function doubtAbout({ ways, after }: Parting): string | undefined {
  const walks = ways.flatMap((way) => way.walks);
  const differIn = (value: (walk: Walk) => string) => new Set(walks.map(value)).size > 1;
  const isOthers = ({ run, moves }: Walk) => {
    const step = run.steps[moves[after]?.step ?? -1];
    return step && !isAgents(step);
  };
  if (walks.some(isOthers)) return "What differs here was not the agent's choice.";
  if (ways.some(({ cutOff }) => cutOff)) return "A record is cut off here.";
  const shared = sharedSteps(walks);
  if (!walks.every((walk) => branchesAtOnce(walk, shared, after))) {
    return `The trials already differ at step ${shared + 1}, which may explain both the branch and the result.`;
  }
  const hasGap = ({ run }: Walk) => run.gaps?.some(({ kind }) => HIDING_HISTORY.includes(kind));
  if (shared === 0 || walks.some(hasGap)) {
    return "Part of what the model saw is not on record, so the histories may differ.";
  }
  if (differIn(({ run }) => offeredTools(run))) return "The trials were offered different tools.";
  if (differIn(({ run, path }) => run.model ?? path)) {
    return "The trials come from several files that name no model, so the model may differ.";
  }
  if (walks.some(({ passed }) => passed === null)) {
    return "Some results are unknown, and which ones may depend on the branch.";
  }
  return undefined;
}

/** A fork is an experiment when nothing but the model's sampling can have picked the branch. */
function forkEvidence(parting: Parting): Pick<Fork, "evidence" | "reason"> {
  const doubt = doubtAbout(parting);
  if (doubt) return { evidence: "association", reason: doubt };
  return {
    evidence: "experiment",
    reason:
      "The recorded history is identical up to this turn. If the model and its settings were too, sampling alone picked the branch.",
  };
}

export interface OverlayOptions {
  /** What `passed` was judged by. */
  on: Measure;
  by?: Grain;
  /** The user's word that missing trials were not dropped for their results. */
  unfiltered?: boolean;
}

function requireOneTask(trials: readonly OpenedTrial[]) {
  const [task, ...others] = trials.map(({ run }) => taskIdentity(run));
  if (!task || others.some((other) => other?.key !== task.key)) {
    throw new InputError({
      problem: "These runs are not trials of one task, so a fork might only tell tasks apart.",
      remedy: "Take one task at a time.",
    });
  }
  if (new Set(trials.map(({ run }) => run.model)).size > 1) {
    throw new InputError({
      problem: "These trials come from several models, so a fork might only tell models apart.",
      remedy: "Take one model at a time, or compare the two.",
    });
  }
  return task;
}

/** A trial that was saved in two files would count as evidence twice. */
function withoutCopies(walks: Walk[]): Walk[] {
  const identity = ({ run, history, passed }: Walk) =>
    JSON.stringify([run.id, passed, run.steps.map(({ startMs }) => startMs), history]);
  return [...groupBy(walks, identity).values()]
    .flatMap((copies) => copies.slice(0, 1))
    .map((walk, position) => ({ ...walk, position }));
}

/** Trials are numbered from 0 or 1, so a hole is the one trace that filtering leaves. */
function missingTrials(walks: readonly Walk[]): number {
  const numbers = new Set(walks.flatMap(({ run }) => run.task?.trial ?? []));
  const highest = [...numbers].reduce((most, number) => Math.max(most, number), 0);
  return Math.max(0, highest + Number(numbers.has(0)) - numbers.size);
}

function strongerFirst(a: Fork, b: Fork): number {
  const untested = 2;
  return (a.test?.p ?? untested) - (b.test?.p ?? untested) || a.after - b.after;
}

/** The trials of one task as a tree, with its forks ranked. Throws `InputError` on a mixture. */
export function overlayTrials(given: readonly OpenedTrial[], options: OverlayOptions): TrialTree {
  const { on, by = "calls", unfiltered } = options;
  const task = requireOneTask(given);
  const walks = withoutCopies(given.map((trial, position) => walkOf(trial, position, by)));
  const missing = missingTrials(walks);
  const refused = missing > 0 && !unfiltered;
  const { branches, partings } = growBranches(walks, by);
  const { tests, couldShow } = testForks(refused ? [] : partings);
  const forks = partings.map((parting) => ({
    at: parting.at,
    branches: parting.ways.map(({ branch }) => branch),
    after: parting.after,
    ...forkEvidence(parting),
    test: tests.get(parting) ?? null,
  }));
  const findings = {
    task: task.id,
    model: given[0]?.run.model ?? null,
    on,
    by,
    ...tallyOf(walks.map(({ passed }) => passed)),
    missing,
    examined: tests.size,
    needed: trialsNeeded(tests.size),
    trials: walks.map(({ key, id, path, passed }) => ({ key, id, path, passed })),
    branches,
    forks: forks.sort(strongerFirst),
  };
  const absent = `By their numbers, ${plural(missing, "trial is", "trials are")} missing`;
  if (refused) {
    return {
      conclusion: "refused",
      sentence: `No fork is tested. ${absent}, so these may have been picked by their results.`,
      notes: ["Add the missing trials, or declare these unfiltered if results played no part."],
      ...findings,
    };
  }
  const { notes, ...conclusion } = conclude(findings, couldShow);
  const copies = given.length - walks.length;
  if (copies > 0) notes.push(`Left out: ${plural(copies, "copy", "copies")} of another trial.`);
  if (findings.unknown > 0 && tests.size > 0) {
    notes.push(`Drawn but not tested: ${plural(findings.unknown, "trial")} of unknown result.`);
  }
  const files = new Set(walks.map(({ path }) => path)).size;
  if (findings.model === null && files > 1) {
    notes.push(`These trials come from ${files} files that name no model, so it may differ.`);
  }
  if (missing > 0) notes.push(`${absent}. You declared that results played no part in that.`);
  return { ...conclusion, notes, ...findings };
}
