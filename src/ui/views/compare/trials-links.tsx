import { GitFork } from "lucide-react";
import { useMemo } from "react";
import { findTrialSets, trialSetOf } from "../../../core/analyses/trials/trial-sets.ts";
import { tallyInWords } from "../../../core/analyses/trials/trial-tree.ts";
import { plural } from "../../../core/base/text.ts";
import type { RunKey } from "../../../core/model/run-key.ts";
import { hrefOf } from "../../kit/routing/route.ts";
import { useSliced } from "../../kit/use-sliced.ts";
import { useRuns } from "../../state/selectors.ts";
import "./compare.css";

/** For a run whose task was tried again, the way to all those trials. */
export function SiblingTrials({ run }: { run: RunKey }) {
  const rows = useRuns();
  const set = useMemo(() => trialSetOf(rows, run), [rows, run]);
  if (!set) return null;
  return (
    <p className="row trials-link">
      <GitFork aria-hidden size={14} />
      <a className="link" href={hrefOf({ view: "trials", run })}>
        See where the {set.rows.length} trials of this task diverge
      </a>
      {set.unknown < set.rows.length && <span className="faint truncate">{tallyInWords(set)}</span>}
    </p>
  );
}

export function RepeatedTasks() {
  const rows = useRuns();
  const count = useSliced(() => findTrialSets(rows), [rows])?.length ?? 0;
  if (count === 0) return null;
  return (
    <a className="row link trials-link" href={hrefOf({ view: "trials" })}>
      <GitFork aria-hidden size={14} />
      {plural(count, "task")} with several trials
    </a>
  );
}
