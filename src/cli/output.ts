import { randomUUID } from "node:crypto";
import type { BigIntStats } from "node:fs";
import { link, lstat, mkdir, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { InputError, type Problem } from "../core/base/input-error.ts";
import type { Outgoing } from "./secrets.ts";

const NO_PERMISSION = { problem: "Permission is denied.", remedy: "Check its permissions." };

const BY_CODE: Record<string, Problem> = {
  ENOENT: { problem: "There is no such file or folder.", remedy: "Check the path." },
  ENOTDIR: { problem: "Part of the path is not a folder.", remedy: "Check the path." },
  EEXIST: { problem: "Something is already at this path.", remedy: "Choose another path." },
  EISDIR: { problem: "This is a folder.", remedy: "Name a file." },
  ELOOP: { problem: "Its symbolic links form a loop.", remedy: "Name the file itself." },
  EACCES: NO_PERMISSION,
  EPERM: NO_PERMISSION,
  EROFS: { problem: "The disk is read-only.", remedy: "Write somewhere else." },
  ENOSPC: { problem: "The disk is full.", remedy: "Free some space and try again." },
};

/** The operating system's refusal in plain words. Undefined for any other error. */
export function fileProblem(error: unknown, file?: string): Problem | undefined {
  if (!(error instanceof Error && "syscall" in error && "code" in error)) return undefined;
  return {
    file: file ?? ("path" in error ? String(error.path) : undefined),
    ...(BY_CODE[String(error.code)] ?? {
      problem: `The system refused (${error.message}).`,
      remedy: "Check the path and try again.",
    }),
  };
}

/** Does some I/O, blaming any refusal on the path as the user gave it. */
export async function onFile<Value>(file: string, work: () => Promise<Value>): Promise<Value> {
  try {
    return await work();
  } catch (error) {
    const problem = fileProblem(error, file);
    throw problem ? new InputError(problem) : error;
  }
}

interface OutputFile {
  path: string;
  content: Outgoing;
  /** Permissions, in force before the first byte is written. */
  mode?: number;
}

interface OutputRules {
  /** Allows replacing an existing file, though never an input. */
  force?: boolean;
  /** The paths that the command read. */
  inputs?: readonly string[];
  /** False refuses a path whose folder is missing. */
  makeFolders?: boolean;
}

/**
 * Checks every path, writes every file beside its target, and only then moves them into place.
 * Throws `InputError`.
 */
export async function writeOutputs(
  files: readonly OutputFile[],
  rules: OutputRules = {},
): Promise<void> {
  await checkOutputs(
    files.map(({ path }) => path),
    rules,
  );
  const staged: { path: string; draft: string; target: string }[] = [];
  try {
    for (const { path, content, mode } of files) {
      const target = await realpath(path).catch(() => resolve(path));
      const draft = join(dirname(target), `.inquest-${randomUUID()}.tmp`);
      await onFile(path, () => mkdir(dirname(target), { recursive: true }));
      staged.push({ path, draft, target });
      await onFile(path, () =>
        writeFile(draft, content.content, { flag: "wx", flush: true, mode }),
      );
    }
    const move = rules.force ? rename : moveUnlessTaken;
    for (const { path, draft, target } of staged) await onFile(path, () => move(draft, target));
  } finally {
    await Promise.allSettled(staged.map(({ draft }) => rm(draft, { force: true })));
  }
}

/** Unlike a rename, a link fails if a file has appeared there since the check. */
async function moveUnlessTaken(draft: string, target: string): Promise<void> {
  try {
    await link(draft, target);
  } catch (error) {
    if (await lstat(target).catch(() => undefined)) throw error;
    // Some file systems have no hard links.
    await rename(draft, target);
  }
}

/** The checks of `writeOutputs` alone, for a command to run before long work. */
export async function checkOutputs(
  paths: readonly string[],
  { force = false, inputs = [], makeFolders = true }: OutputRules,
): Promise<void> {
  if (paths.length === 0) return;
  const read = new Set<string>();
  for (const input of inputs) {
    // Standard input may be redirected from a file.
    const found = await statIfThere(input === "-" ? "/dev/stdin" : input);
    // A journal is an input that may not exist yet.
    read.add(found ? identityOf(found) : resolve(input));
  }
  const planned = new Set<string>();
  for (const file of paths) {
    const refuse = (problem: string, remedy = "Choose another output path.") => {
      throw new InputError({ file, problem, remedy });
    };
    if (file === "") refuse("An output path is empty.");
    const found = await statIfThere(file);
    const folder = await realpath(dirname(file)).catch(() => undefined);
    if (!folder && !makeFolders) refuse("Its folder does not exist.", "Make the folder first.");
    const identity = found ? identityOf(found) : resolve(folder ?? dirname(file), basename(file));
    if (planned.has(identity)) refuse("Two outputs have this path.");
    planned.add(identity);
    if (read.has(found ? identity : resolve(file))) {
      refuse("This is an input, and inputs are never overwritten.");
    }
    if (!found) continue;
    if (!found.isFile()) refuse("This is a folder or a device, not a file.");
    if (!force) refuse("The file already exists.", "Add --force to replace it.");
  }
}

/** Equal for one file under any name, link or letter case. */
export function identityOf({ dev, ino }: BigIntStats): string {
  return `${dev}:${ino}`;
}

function statIfThere(path: string): Promise<BigIntStats | undefined> {
  return onFile(path, () =>
    stat(path, { bigint: true }).catch((error: NodeJS.ErrnoException) => {
      if (error.code === "ENOENT") return undefined;
      throw error;
    }),
  );
}
