import { create } from "zustand";
import { growthAfter } from "../../core/formats/under-way.ts";
import type { ServedFile } from "../../core/io/served-file.ts";
import type { DroppedFile } from "../../workers/tasks/files.ts";
import { reportProblems, unexpectedProblem } from "./activity.ts";
import { settleSources } from "./growing.ts";
import { importChanges, importFiles } from "./importing.ts";
import { useInvestigations } from "./investigations.ts";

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

/** A session is also written to through the files of its subagents, in the folder of its name. */
function lastWrites(index: readonly ServedFile[]): Map<string, number> {
  const written = new Map<string, number>();
  for (const { path, modifiedMs = 0 } of index) {
    for (const each of [path, path.replace(/\/subagents\/.*/s, ".jsonl")]) {
      written.set(each, Math.max(modifiedMs, written.get(each) ?? 0));
    }
  }
  return written;
}

async function follow(token: string): Promise<void> {
  const held = new Map<string, DroppedFile & { version: string }>();
  for (let round = 0; ; round++) {
    const started = Date.now();
    const index: ServedFile[] | undefined = await fetchServed(`${token}/opened/index.json`)
      .then((response) => response.json())
      .catch(() => undefined);
    useLive.setState({ state: index ? "following" : "lost" });
    if (!index) return settleSources();
    const changed = new Set<string>();
    for (const served of index) {
      const version = `${served.size} ${served.modifiedMs}`;
      if (served.size === 0 || held.get(served.path)?.version === version) continue;
      // One that shrinks or goes while it is fetched is met again in the next round.
      const file = await fetchFile(token, served).catch(() => undefined);
      if (file) held.set(served.path, { ...file, version });
      if (file) changed.add(served.path);
    }
    const written = lastWrites(index);
    const files = index.flatMap(({ path }) => held.get(path) ?? []);
    const growthOf = (path: string) => growthAfter(Date.now() - (written.get(path) ?? 0));
    const isChanged = (path: string) =>
      changed.has(path) ||
      [...changed].some((each) => each.startsWith(path.replace(/\.jsonl$/, "/")));
    const following = { growthOf, isChanged };
    if (changed.size > 0) {
      await (round === 0
        ? importFiles(() => files, {}, following)
        : importChanges(files, following));
    }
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
    const index = await fetchServed(`${token}/opened/index.json`).catch((error) => {
      if (given) throw error;
    });
    if (!index || index.headers.get("Inquest-Live") === "true") {
      sessionStorage.setItem(following, token);
      await follow(token);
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
