import { proxy } from "comlink";
import { secretsRemoved } from "../../../core/investigation/redaction/outgoing.ts";
import { secretsWorker } from "../../../workers/pools.ts";
import type { Quotable } from "../../../workers/tasks/secrets.ts";
import type { SecretFiltering } from "../../kit/download.ts";
import { parseRoute } from "../../kit/routing/route.ts";
import { showToast } from "../../state/activity.ts";
import { runJob } from "../../state/jobs.ts";
import { inOrderAdded, storedRuns } from "../../state/selectors.ts";
import { useWorkspace } from "../../state/workspace.ts";

/** Every source, unless the open view is known to show less. */
function quotable(): Quotable {
  const route = parseRoute(location.hash);
  const sources = inOrderAdded(useWorkspace.getState().sources);
  if (route.view === "lab" || route.view === "calibration") return { sources: [], runs: [] };
  if (route.view === "run") {
    const documents = sources.filter(({ id }) => isDocument(id));
    return { sources: documents, runs: storedRuns([route.run]) };
  }
  const own = "source" in route ? sources.filter(({ id }) => id === route.source) : [];
  return { sources: own.length > 0 && route.view !== "board" ? own : sources, runs: [] };
}

/** A finding about a run may quote a snapshot or a contract too. */
function isDocument(id: string): boolean {
  const listing = useWorkspace.getState().listings.find(({ sourceId }) => sourceId === id);
  return ["snapshot", "contract"].includes(listing?.reading.document ?? "");
}

export const secretFiltering: SecretFiltering = {
  clean: <Data>(data: Data) =>
    runJob("Looking for secrets", ({ signal, progress }) =>
      secretsWorker.run(
        async (worker) => (await worker.clean(data, quotable(), proxy(progress))) as Data,
        signal,
      ),
    ),

  tell(done, removed, action) {
    showToast(
      removed > 0 ? { message: `${done} ${secretsRemoved(removed)}.`, action } : { message: done },
    );
  },
};
