import { citedRuns, citedSource } from "../../core/analyses/analysis.ts";
import type { AnswerMeaning } from "../../core/audit/annotate/answers.ts";
import type { RunRecord } from "../../core/audit/runs/run-record.ts";
import type { Pin, PinSubject } from "../../core/investigation/pins.ts";
import type { ToolRole } from "../../core/model/run.ts";
import { type RunKey, sourceIdOf } from "../../core/model/run-key.ts";
import type { StoredSource, ToolRoleChoice } from "../../storage/database.ts";
import { overwrittenBy, type Records } from "../../storage/records.ts";
import { showToast } from "./activity.ts";
import { joinAttributions } from "./attributions.ts";
import { refreshListings } from "./listing-runs.ts";
import { removeRecords, saveRecords } from "./persistence.ts";
import { newId, useWorkspace } from "./workspace.ts";

/** Undoes a change. Work done since under the same keys is offered back in turn. */
export function putBack(records: Partial<Records>): void {
  const later = overwrittenBy(useWorkspace.getState(), records);
  void saveRecords(records);
  if (later) showToast({ message: "That replaced later changes.", undo: () => putBack(later) });
}

export function removeWithUndo(message: string, records: Partial<Records>): void {
  void removeRecords(records);
  const undo = () => {
    putBack(records);
    void refreshListings();
    void joinAttributions();
  };
  showToast({ message, undo });
}

/** The sources with all that hangs on them. */
export function recordsOf(sources: StoredSource[]) {
  const workspace = useWorkspace.getState();
  const removed = new Set(sources.map(({ id }) => id));
  const remaining = workspace.sources.filter(({ id }) => !removed.has(id));
  const dropsInUse = new Set(remaining.map(({ dropId }) => dropId));
  const going = workspace.sources.filter(({ id }) => removed.has(id));
  const dropsLeft = new Set(going.map(({ dropId }) => dropId));
  return {
    sources,
    listings: workspace.listings.filter(({ sourceId }) => removed.has(sourceId)),
    drops: workspace.drops.filter(({ id }) => dropsLeft.has(id) && !dropsInUse.has(id)),
    drafts: workspace.drafts.filter(({ id }) => removed.has(id.replace(/\/.*/s, ""))),
    tags: workspace.tags.filter(({ run }) => removed.has(sourceIdOf(run))),
    pins: workspace.pins.filter(({ run }) => removed.has(sourceIdOf(run))),
    dismissals: workspace.dismissals.filter(
      (each) => "run" in each && removed.has(sourceIdOf(each.run)),
    ),
    // An analysis quotes its runs, so it goes with any one of them.
    analyses: workspace.analyses.filter((analysis) => {
      const source = citedSource(analysis);
      const madeFrom = source === undefined ? citedRuns(analysis).map(sourceIdOf) : [source];
      return madeFrom.some((id) => removed.has(id));
    }),
  };
}

export function tagRuns(runs: readonly RunKey[], name: string): void {
  void saveRecords({ tags: runs.map((run) => ({ run, name })) });
}

export function untagRun(run: RunKey, name: string): void {
  removeWithUndo(`Removed the tag “${name}”.`, { tags: [{ run, name }] });
}

let newestPin: string | undefined;

/** True once for a pin that was just made here, whose comment is the next thing to type. */
export function takeNewPin(id: string): boolean {
  if (id !== newestPin) return false;
  newestPin = undefined;
  return true;
}

export function addPin(
  { key, path, run }: Pick<RunRecord, "key" | "path"> & { run: { id: string } },
  subject: PinSubject,
): void {
  const pin = { id: newId(), run: key, runId: run.id, path, subject, comment: "" };
  newestPin = pin.id;
  void saveRecords({ pins: [{ ...pin, pinnedAt: Date.now() }] });
}

function storedPin(id: string): Pin[] {
  return useWorkspace.getState().pins.filter((pin) => pin.id === id);
}

export function commentOnPin(id: string, comment: string): void {
  void saveRecords({ pins: storedPin(id).map((pin) => ({ ...pin, comment })) });
}

export function removePin(id: string): void {
  removeWithUndo("Removed the pin.", { pins: storedPin(id) });
}

function changeTool(tool: string, change: (choice: ToolRoleChoice) => ToolRoleChoice): void {
  const chosen = useWorkspace.getState().toolRoles.filter((choice) => choice.tool === tool);
  const choice = change(chosen[0] ?? { tool });
  if (choice.role || choice.answers?.length) void saveRecords({ toolRoles: [choice] });
  else void removeRecords({ toolRoles: chosen });
  void refreshListings();
}

/** No role hands the decision back to the trace's annotations or the heuristic. */
export function chooseToolRole(tool: string, role: ToolRole | undefined): void {
  changeTool(tool, (choice) => ({ ...choice, role }));
}

/** No ending hands the decision back to Inquest's own reading. */
export function chooseAnswerMeaning(
  { tool, signature, ...known }: Omit<AnswerMeaning, "ending" | "by">,
  ending: AnswerMeaning["ending"] | undefined,
): void {
  changeTool(tool, ({ answers = [], ...choice }) => ({
    ...choice,
    answers: [
      ...answers.filter((answer) => answer.signature !== signature),
      ...(ending ? [{ signature, ending, ...known, by: "user" as const }] : []),
    ],
  }));
}
