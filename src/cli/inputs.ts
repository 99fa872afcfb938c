import { closeSync, createReadStream, openSync, readSync, statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join, sep } from "node:path";
import { InputError, type Problem } from "../core/base/input-error.ts";
import { LIMITS, sourceTooLarge } from "../core/base/limits.ts";
import { type ByteSource, memoryBytes, type SourceFile } from "../core/io/byte-source.ts";
import { identityOf, onFile } from "./output.ts";

/** `named`: given itself on the command line, not found in a folder. */
export type InputFile = SourceFile & { named: boolean; modifiedMs?: number };

/**
 * The files behind some paths, each once, with folders walked in sorted order. A path that cannot
 * be read throws `InputError`, unless `onProblem` takes it.
 */
export async function collectInputs(
  paths: readonly string[],
  onProblem?: (problem: Problem) => void,
): Promise<InputFile[]> {
  const files = new Map<string, InputFile>();
  const folders = new Set<string>();

  async function add(path: string, named: boolean): Promise<void> {
    const found = statSync(path, { bigint: true });
    const identity = identityOf(found);
    const known = files.get(identity);
    if (known) known.named ||= named;
    else if (found.isDirectory()) {
      if (folders.has(identity)) return;
      folders.add(identity);
      for (const name of await entriesOf(path)) await visit(join(path, name), false);
    } else if (found.isFile() || named) {
      const bytes = found.isFile() ? fileBytes(path, Number(found.size)) : await pipedBytes(path);
      files.set(identity, {
        path: path.replaceAll(sep, "/"),
        bytes,
        named,
        modifiedMs: Number(found.mtimeMs),
      });
    }
  }

  async function visit(path: string, named: boolean): Promise<void> {
    try {
      await onFile(path, () => add(path, named));
    } catch (error) {
      if (!(onProblem && error instanceof InputError)) throw error;
      onProblem(error.details);
    }
  }

  for (const path of paths) await visit(path === "-" ? STANDARD_INPUT : path, true);
  return [...files.values()];
}

const STANDARD_INPUT = "/dev/stdin";

async function entriesOf(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  return entries
    .filter((entry) => entry.isFile() || !/^(\.|node_modules$)/.test(entry.name))
    .map((entry) => entry.name)
    .sort();
}

/** Telling what a file is takes several looks at its start, so a small file is read whole, once. */
const SMALL_FILE_BYTES = 256 * 1024;
let latest: { source: ByteSource; bytes: Uint8Array } | undefined;

/**
 * Opens the file for each read, so that a folder of thousands holds no descriptors. The calls are
 * synchronous: handing each to the thread pool costs several times as much as making it.
 */
function fileBytes(path: string, size: number): ByteSource {
  function fetch(start: number, end: number): Uint8Array {
    const bytes = new Uint8Array(end - start);
    const file = openSync(path, "r");
    try {
      for (let filled = 0; filled < bytes.length; ) {
        const wanted = Math.min(bytes.length - filled, LIMITS.runBytes);
        const bytesRead = readSync(file, bytes, filled, wanted, start + filled);
        if (bytesRead === 0) throw new InputError({ file: path, ...SHRANK });
        filled += bytesRead;
      }
      return bytes;
    } finally {
      closeSync(file);
    }
  }
  async function read(start: number, end: number): Promise<Uint8Array> {
    if (size > SMALL_FILE_BYTES) return fetch(start, end);
    if (latest?.source !== source) latest = { source, bytes: fetch(0, size) };
    return latest.bytes.subarray(start, end);
  }
  const source: ByteSource = { size, read: (start, end) => onFile(path, () => read(start, end)) };
  return source;
}

const SHRANK = {
  problem: "The file shrank while it was being read.",
  remedy: "Wait until it is written, then try again.",
};

/** A pipe can be read only once and in order, so it is held in memory. */
async function pipedBytes(path: string): Promise<ByteSource> {
  const chunks: Buffer[] = [];
  let size = 0;
  // Standard input may be a socket, which cannot be opened by its path.
  for await (const chunk of path === STANDARD_INPUT ? process.stdin : createReadStream(path)) {
    size += chunk.length;
    if (size > LIMITS.sourceBytes) throw new InputError({ file: path, ...sourceTooLarge() });
    chunks.push(chunk);
  }
  return memoryBytes(Buffer.concat(chunks));
}
