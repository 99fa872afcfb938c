import { basename, dirname, relative, resolve, sep } from "node:path";
import { memoryBytes, type SourceFile } from "../../../core/io/byte-source.ts";
import type { ServedFile } from "../../../core/io/served-file.ts";
import type { Resource } from "./workbench-server.ts";

export type OpenedFile = SourceFile & Pick<ServedFile, "side" | "modifiedMs" | "isOlder">;

/** Paths as a drop would give them: this machine's folders stay out of stored work and reports. */
function shortener(named: readonly string[]): (path: string) => string {
  const roots = named.map((path) => resolve(path));
  let shared = roots[0] ?? sep;
  const isInside = (path: string) => `${path}${sep}`.startsWith(shared + sep);
  while (!roots.every(isInside) && shared !== dirname(shared)) shared = dirname(shared);
  // The folder's own name stays, because it can say what the files are.
  return (path) =>
    isInside(resolve(path)) || shared === dirname(shared)
      ? relative(dirname(shared), path).replaceAll(sep, "/")
      : basename(path);
}

/**
 * `/opened/index.json` and the files that it lists. `collect` is asked for each index, so the page
 * follows files by asking again. Unlike a watcher, that works on shared and mounted folders too.
 */
export function servedFiles(
  named: readonly string[],
  collect: () => Promise<readonly OpenedFile[]>,
  isLive: boolean,
): (path: string) => Promise<Resource | undefined> {
  const shorten = shortener(named);
  const urls = new Map<string, string>();
  let served = new Map<string, OpenedFile>();

  async function index(): Promise<ServedFile[]> {
    const files = await collect();
    for (const { path } of files) urls.set(path, urls.get(path) ?? `opened/${urls.size}`);
    served = new Map(files.map((file) => [urls.get(file.path) ?? "", file]));
    return Array.from(served, ([url, { path, side, bytes, modifiedMs, isOlder }]) => ({
      path: shorten(path),
      side,
      size: bytes.size,
      url,
      isOlder,
      modifiedMs: isLive ? modifiedMs : undefined,
    }));
  }

  return async (path) => {
    if (path === "/opened/index.json") {
      const bytes = memoryBytes(Buffer.from(JSON.stringify(await index())));
      return { type: "application/json", bytes, headers: { "Inquest-Live": String(isLive) } };
    }
    if (served.size === 0) await index();
    const bytes = served.get(path.slice(1))?.bytes;
    // Opaque whatever they are called: a recorded page must never run on the workbench's origin.
    return bytes && { bytes };
  };
}
