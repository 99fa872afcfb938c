import { proxy } from "comlink";
import { create } from "zustand";
import type { ModelChoice } from "../../core/analyses/experiment/experiment.ts";
import type { ModelCredentials } from "../../core/llm/client.ts";
import type { Journal, JournalEntry } from "../../core/llm/journal.ts";
import { type ModelRecords, putModelRecords } from "../../storage/records.ts";
import type { Paying } from "../../workers/answering.ts";
import { showToast } from "./activity.ts";
import { askToPersist } from "./durability.ts";
import type { JobControl } from "./jobs.ts";
import { dropJobs, loadSavedJobs } from "./jobs.ts";
import { useModelSetup } from "./model-setup.ts";
import { withDatabase } from "./persistence.ts";

export type Server = Omit<ModelChoice, "prompt">;

/** Counts the times that an episode was asked for or replies were forgotten, for views to follow. */
export const useJournalRevision = create(() => 0);

export function reviseJournal(): void {
  useJournalRevision.setState((revision) => revision + 1, true);
}

/** By address, so that a link to another server is never sent this one's key. In memory only. */
export const secrets = new Map<string, Pick<ModelCredentials, "apiKey" | "workspace">>();

export function credentialsFor(server?: Server): ModelCredentials {
  const { maxCostUsd } = useModelSetup.getState();
  return {
    ...(server && secrets.get(server.baseUrl)),
    pageOrigin: window.location.origin,
    maxCostUsd,
  };
}

export function payingFor(server: Server, { spend }: Pick<JobControl, "spend">): Paying {
  return proxy<Paying>({
    credentials: async () => credentialsFor(server),
    spend: (sum) => spend?.(sum),
  });
}

/** Whose replies they are. A recorded request brings its own prompt, so it names none. */
export interface Asked {
  model?: Server & { prompt?: string };
}

export function modelKey({ model }: Asked): string {
  return model ? JSON.stringify([model.provider, model.baseUrl, model.model, model.prompt]) : "";
}

function allOf(model: string): IDBKeyRange {
  return IDBKeyRange.bound([model], [model, []]);
}

/** They stand in for the database where there is none. */
const replies = new Map<string, Promise<Map<string, JournalEntry>>>();

function repliesOf(model: string) {
  const loading =
    replies.get(model) ??
    withDatabase((database) => database.getAll("labReplies", allOf(model))).then(
      (stored = []) => new Map(stored.map(({ key, entry }) => [key, entry])),
    );
  replies.set(model, loading);
  return loading;
}

/** All that any model has answered, with what the database could not take. */
export async function allModelRecords(): Promise<ModelRecords> {
  const labReplies = (await withDatabase((database) => database.getAll("labReplies"))) ?? [];
  const labProgress = (await withDatabase((database) => database.getAll("labProgress"))) ?? [];
  const stored = new Set(labReplies.map(({ model, key }) => model + key));
  for (const [model, held] of replies) {
    for (const [key, entry] of await held) {
      if (!stored.has(model + key)) labReplies.push({ model, key, entry });
    }
  }
  return { labReplies, labProgress };
}

/** Says whether the database took them. */
export async function keepModelRecords(records: ModelRecords): Promise<boolean> {
  for (const { model, key, entry } of records.labReplies) (await repliesOf(model)).set(key, entry);
  reviseJournal();
  const storing = withDatabase((database) => putModelRecords(database, records).then(() => true));
  const isStored = (await storing) ?? false;
  await loadSavedJobs();
  return isStored;
}

/** For a worker, which waits for each reply to be stored before it goes on. */
export function journalOf(choice: Asked): Journal {
  const model = modelKey(choice);
  return proxy<Journal>({
    // Another tab may have asked since the replies were loaded.
    recall: async (key) =>
      (await repliesOf(model)).get(key) ??
      (await withDatabase((database) => database.get("labReplies", [model, key])))?.entry,
    async keep(key, entry) {
      (await repliesOf(model)).set(key, entry);
      askToPersist();
      await withDatabase((database) => database.put("labReplies", { model, key, entry }));
    },
  });
}

/** Also drops the work that rests on the replies. Gives back a way to undo it. */
async function forgetReplies(choice: Asked): Promise<() => Promise<void>> {
  const model = modelKey(choice);
  dropJobs((job) => job.model === model);
  const labReplies = Array.from(await repliesOf(model), ([key, entry]) => ({ model, key, entry }));
  const labProgress =
    (await withDatabase((database) => database.getAll("labProgress", allOf(model)))) ?? [];
  replies.set(model, Promise.resolve(new Map()));
  await withDatabase((database) => database.delete("labReplies", allOf(model)));
  await withDatabase((database) => database.delete("labProgress", allOf(model)));
  await loadSavedJobs();
  reviseJournal();
  return async () => void (await keepModelRecords({ labReplies, labProgress }));
}

export async function forgetModel(...asked: Asked[]): Promise<void> {
  const undos = await Promise.all(asked.map(forgetReplies));
  const undo = async () => void (await Promise.all(undos.map((restore) => restore())));
  showToast({ message: "Forgot the model's replies.", undo });
}
