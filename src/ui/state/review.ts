// The user's marks and checks, which are kept as tags, and the saved answers that they bear on.

import { askAnalysis } from "../../core/analyses/ask/analysis.ts";
import type { AskedRun, AskFindings } from "../../core/analyses/ask/ask.ts";
import { confirmedCorrection } from "../../core/analyses/ask/ask.ts";
import { askedIn } from "../../core/analyses/ask/reviewed-rows.ts";
import {
  CHECKS,
  type Check,
  checkOfTag,
  checkTag,
  markOfTag,
  markTag,
  NOTE_TAG,
  RUN_MARKS,
  type RunMark,
} from "../../core/audit/runs/marks.ts";
import { misreading } from "../../core/investigation/dismissals.ts";
import type { RunKey } from "../../core/model/run-key.ts";
import type { Tag } from "../../storage/database.ts";
import { showToast } from "./activity.ts";
import { marksOn } from "./dismissing.ts";
import { chooseAnswerMeaning } from "./editing.ts";
import { refreshListings } from "./listing-runs.ts";
import { saveRecords } from "./persistence.ts";
import { newId, useWorkspace } from "./workspace.ts";

export const isMarkOrNote = ({ name }: Tag) => name === NOTE_TAG || markOfTag(name) !== undefined;

/** A run has one mark and one note. What is left out stays, and a null takes the mark away. */
export function markRuns(
  marks: ReadonlyMap<RunKey, { value?: RunMark | null; note?: string }>,
  message?: string,
): void {
  const before = useWorkspace
    .getState()
    .tags.filter((tag) => isMarkOrNote(tag) && marks.has(tag.run));
  const held = new Map(before.map((tag) => [tag.run, tag]));
  const tags = [...marks].flatMap(([run, given]) => {
    const { value = markOfTag(held.get(run)?.name ?? ""), note = held.get(run)?.note } = given;
    if (!value && !note) return [];
    return { run, name: value ? markTag(value) : NOTE_TAG, ...(note && { note }) };
  });
  const others = [...marks.keys()].flatMap((run) =>
    [...RUN_MARKS.map(markTag), NOTE_TAG].map((name) => ({ run, name })),
  );
  void saveRecords({ tags }, { tags: others });
  if (message) showToast({ message, undo: () => void saveRecords({ tags: before }, { tags }) });
}

export function withChecks(findings: AskFindings, tags: readonly Tag[]): AskFindings {
  const checks = new Map<RunKey, Check>();
  for (const { run, name } of tags) {
    const check = checkOfTag(name, findings.question);
    if (check) checks.set(run, check);
  }
  return {
    ...findings,
    runs: findings.runs.map((run) => ({ ...run, check: checks.get(run.key) })),
  };
}

function confirmedIn(runs: readonly AskedRun[]) {
  return new Map(
    runs.flatMap((run) => {
      const { claim, answer } = confirmedCorrection(run) ?? {};
      // What an answer means holds in every run.
      const name = JSON.stringify(answer ?? [run.key, claim]);
      return claim || answer ? [[name, { run, claim, answer }] as const] : [];
    }),
  );
}

/** Makes the user's own correction of each newly confirmed reading, and takes back the withdrawn. */
export function applyReadings(before: readonly AskedRun[], after: readonly AskedRun[]): boolean {
  const [was, is] = [confirmedIn(before), confirmedIn(after)];
  const changed = [...was, ...is].filter(([name]) => was.has(name) !== is.has(name));
  for (const [name, { run, claim, answer }] of changed) {
    if (answer)
      chooseAnswerMeaning({ ...answer, isFromReading: true }, is.has(name) ? "refused" : undefined);
    if (!claim) continue;
    const earlier = useWorkspace.getState().dismissals.filter(marksOn(run.key, claim));
    const dismissals = is.has(name) ? [misreading(newId(), run.key, run.id, claim)] : [];
    void saveRecords({ dismissals }, { dismissals: earlier });
  }
  if (changed.length > 0) void refreshListings();
  return changed.length > 0;
}

/** The saved answers to the question are counted again in the same write. No check takes one back. */
export function checkRun(run: RunKey, question: string, check: Check | undefined): void {
  const { analyses: all } = useWorkspace.getState();
  const tags = check ? [{ run, name: checkTag(question, check) }] : [];
  const before = askedIn(all).filter(({ data }) => data.question === question);
  const analyses = before.map(({ data, id, href, savedAt }) => {
    // A report may have been restored without its tags, so the other runs keep their checks.
    const runs = data.runs.map((each) => (each.key === run ? { ...each, check } : each));
    return askAnalysis.result({ ...data, runs }, { id, href, savedAt });
  });
  void saveRecords(
    { tags, analyses },
    { tags: CHECKS.map((each) => ({ run, name: checkTag(question, each) })) },
  );
  const runsOf = (asked: { data: AskFindings }[]) => asked.flatMap(({ data }) => data.runs);
  if (!applyReadings(runsOf(before), runsOf(analyses))) return;
  const earlier = runsOf(before).find(({ key }) => key === run)?.check;
  showToast({
    message:
      check === "yes" ? "The reading now counts as your own." : "The reading no longer counts.",
    undo: () => checkRun(run, question, earlier),
  });
}
