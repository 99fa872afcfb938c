import { askAnalysis } from "../../core/analyses/ask/analysis.ts";
import { askedIn, versionOf, withoutStaleAnswers } from "../../core/analyses/ask/reviewed-rows.ts";
import type { RunKey } from "../../core/model/run-key.ts";
import { saveRecords } from "./persistence.ts";
import { useWorkspace } from "./workspace.ts";

export function runVersions(): Map<RunKey, string | undefined> {
  const { listings } = useWorkspace.getState();
  return new Map(listings.flatMap(({ runs }) => runs.map((run) => [run.key, versionOf(run)])));
}

/** `standing` gives the run that is counted for another, such as a fuller version in a later file. */
export async function dropStaleAnswers(standing = (run: RunKey) => run): Promise<void> {
  const versions = runVersions();
  const analyses = askedIn(useWorkspace.getState().analyses).flatMap(
    ({ data, id, href, savedAt }) => {
      const runs = withoutStaleAnswers(data.runs, (run) => versions.get(standing(run)));
      return runs === data.runs ? [] : askAnalysis.result({ ...data, runs }, { id, href, savedAt });
    },
  );
  if (analyses.length > 0) await saveRecords({ analyses });
}
