import { create } from "zustand";
import { SQLITE_COMPANION } from "../../core/formats/state/recognise.ts";
import { growthAfter } from "../../core/formats/under-way.ts";
import type { ServedFile } from "../../core/io/served-file.ts";
import type { DroppedFile } from "../../workers/tasks/files.ts";
import { reportProblems, unexpectedProblem } from "./activity.ts";
import { renewState, settleSources } from "./growing.ts";
import { importChanges, importFiles } from "./importing.ts";
import { useInvestigations } from "./investigations.ts";
import { refreshListings } from "./listing-runs.ts";

const PAUSE_MS = 1000;

/** Whether files are followed. `lost`: the command has stopped. */
export const useLive = create<{ state?: "following" | "lost" }>(() => ({}));

async function fetchServed(url: string, signal?: AbortSignal): Promise<Response> {
  const response = await fetch(url, { signal, cache: "no-store" });
  if (!response.ok) throw new Error(`The server answered ${response.status} for ${url}.`);
  return response;
}

async function fetchFile(token: string, { path, side, url }: ServedFile, signal?: AbortSignal) {
  return { path, side, file: await (await fetchServed(`${token}/${url}`, signal)).blob() };
}

const fetchIndex = (token: string) => fetchServed(`${token}/opened/index.json`);

async function follow(token: string, first: Response | undefined): Promise<void> {
  const held = new Map<string, DroppedFile & { version: string }>();
  const joined = new Map<string, string[]>();
  for (let round = 0; ; round++) {
    const started = Date.now();
    const response = round === 0 ? first : await fetchIndex(token).catch(() => undefined);
    const index: ServedFile[] | undefined = await response?.json().catch(() => undefined);
    useLive.setState({ state: index ? "following" : "lost" });
    if (!index) return settleSources();
    const fetched = new Map<string, DroppedFile & { version: string }>();
    let isStateWhole = true;
    for (const served of index) {
      const { path, side, size, modifiedMs, isOlder } = served;
      const version = `${size} ${modifiedMs}`;
      const known = held.get(path);
      if (known?.version === version && known.followed?.isOlder === isOlder) continue;
      // An empty log says that its database is up to date. Any other file has yet to be written.
      if (size === 0 && !(side && SQLITE_COMPANION.test(path))) continue;
      // One that shrinks or goes while it is fetched is met again in the next round.
      const file =
        known?.version === version ? known : await fetchFile(token, served).catch(() => undefined);
      if (file) fetched.set(path, { ...file, version, followed: side && { version, isOlder } });
      else if (side) isStateWhole = false;
    }
    // Runs that are held against older state would be accused of what it lacks.
    if (!isStateWhole) fetched.clear();
    for (const [path, file] of fetched) held.set(path, file);
    const changed = new Set(fetched.keys());
    const renewed = await renewState([...fetched.values()]);
    for (const path of renewed) changed.delete(path);
    const written = new Map(index.map(({ path, modifiedMs = 0 }) => [path, modifiedMs]));
    const growthOf = (path: string) => {
      const times = [path, ...(joined.get(path) ?? [])].map((each) => written.get(each) ?? 0);
      return growthAfter(Date.now() - Math.max(...times));
    };
    const files = index.flatMap(({ path }) => held.get(path) ?? []);
    const following = { growthOf, changed, joined };
    if (round === 0 && changed.size > 0) await importFiles(() => files, {}, following);
    else if (changed.size > 0) await importChanges(files, following);
    if (renewed.length > 0) await refreshListings();
    await settleSources(growthOf);
    // Reading a large file again and again must leave the machine time for the agent.
    await new Promise((done) => setTimeout(done, PAUSE_MS + (round && Date.now() - started)));
  }
}

/** Loads the files that were named to `inquest open`, which serves them beside the page. */
export async function importServedFiles(): Promise<void> {
  const address = new URL(window.location.href);
  const given = address.searchParams.get("open");
  // A reload must not bring back a source that the user has removed, but it goes on following.
  const following = `following ${useInvestigations.getState().current.id}`;
  const token = given ?? sessionStorage.getItem(following);
  address.searchParams.delete("open");
  if (given) window.history.replaceState(null, "", address);
  if (!token || !/^[\w-]+$/.test(token)) return settleSources();
  try {
    const index = await fetchIndex(token).catch((error) => {
      if (given) throw error;
      return undefined;
    });
    if (!index || index.headers.get("Inquest-Live") === "true") {
      sessionStorage.setItem(following, token);
      await follow(token, index);
      return sessionStorage.removeItem(following);
    }
    await settleSources();
    await importFiles(async (signal) => {
      const files = [];
      for (const served of await index.json()) files.push(await fetchFile(token, served, signal));
      return files;
    });
  } catch (error) {
    useLive.setState(({ state }) => ({ state: state && "lost" }));
    reportProblems([unexpectedProblem(error)]);
  }
}
