import { proxy } from "comlink";
import type { Archive } from "../../storage/archive.ts";
import { changeEntry, databaseNameOf, eraseInvestigation } from "../../storage/catalogue.ts";
import { inDatabase } from "../../storage/database.ts";
import { changeRecords, isEmpty, putModelRecords } from "../../storage/records.ts";
import { archiveWorker } from "../../workers/pools.ts";
import type { DroppedFile } from "../../workers/tasks/files.ts";
import { navigate } from "../kit/routing/navigation.ts";
import { ALL_RUNS, INVESTIGATIONS, RESTORED, type Route } from "../kit/routing/route.ts";
import { reportProblems, showToast, useActivity } from "./activity.ts";
import {
  applyTypedContract,
  changeCatalogue,
  nameOf,
  renameInvestigation,
  switchTo,
  useInvestigations,
} from "./investigations.ts";
import { isRunning, type JobControl, useJobs } from "./jobs.ts";
import { allModelRecords, keepModelRecords } from "./journals.ts";
import { refreshListings } from "./listing-runs.ts";
import { readBackSource, showRecords, store } from "./persistence.ts";
import { useStorageTrouble } from "./storage-trouble.ts";
import { newId, useWorkspace } from "./workspace.ts";

async function fillOpenInvestigation({ name, contents }: Archive, route: Route): Promise<void> {
  const { current } = useInvestigations.getState();
  await keepModelRecords(contents);
  await store("put", contents);
  // The database's copy lets the browser free the one that was made while checking.
  const sources = contents.sources.map(async (each) => (await readBackSource(each.id)) ?? each);
  showRecords({ ...contents, sources: await Promise.all(sources) });
  if (name && !current.name) await renameInvestigation(current.id, name);
  await applyTypedContract();
  navigate(route);
  await refreshListings();
}

/** It is listed only once it is whole. */
async function addInvestigation({ name, contents }: Archive, id: string): Promise<boolean> {
  return changeCatalogue(async (catalogue) => {
    await catalogue.add("investigations", { id, name, openedAt: Date.now(), isArriving: true });
    try {
      await inDatabase(databaseNameOf(id), async (database) => {
        await changeRecords(database, "put", contents);
        await putModelRecords(database, contents);
      });
      await changeEntry(catalogue, id, { isArriving: undefined });
    } catch (error) {
      await eraseInvestigation(catalogue, id);
      throw error;
    }
  });
}

/** Leaving the page would end other work, or take away what the user has yet to read or save. */
function canLeavePage(): boolean {
  const { problems } = useActivity.getState();
  const jobs = Object.values(useJobs.getState().jobs).filter(isRunning);
  return jobs.length <= 1 && problems.length === 0 && !useStorageTrouble.getState().trouble;
}

/**
 * Restores an exported investigation or a report, and never mixes it with other work. False for a
 * file that turns out to be neither.
 */
export async function restoreFile(dropped: DroppedFile, job: JobControl, isAlone: boolean) {
  const archive = await archiveWorker.run(
    async (worker) => worker.read(dropped, proxy(job.progress)),
    job.signal,
  );
  if (!archive) return false;
  if ("problem" in archive) {
    reportProblems([archive]);
    return true;
  }
  const route = archive.contents.restorations.length > 0 ? RESTORED : ALL_RUNS;
  const { labReplies } = await allModelRecords();
  const id = newId();
  if (isAlone && isEmpty(useWorkspace.getState()) && labReplies.length === 0) {
    await fillOpenInvestigation(archive, route);
    showToast({ message: `Restored “${nameOf(archive)}”.` });
  } else if (await addInvestigation(archive, id)) {
    if (isAlone && canLeavePage()) await switchTo(id, route);
    else {
      navigate(INVESTIGATIONS);
      showToast({ message: `Restored “${nameOf(archive)}” as an investigation of its own.` });
    }
  }
  return true;
}
