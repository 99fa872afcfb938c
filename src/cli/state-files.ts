import { existsSync } from "node:fs";
import { join } from "node:path";
import type { StateFile } from "../core/audit/state/open-state.ts";
import { InputError, type Problem, problemOf } from "../core/base/input-error.ts";
import { memoryBytes } from "../core/io/byte-source.ts";
import { collectInputs } from "./inputs.ts";
import type { StateOptions } from "./state-options.ts";

/** The name under which what `--repo` read stands among the files. */
export const REPOSITORY_FILE = join(".git", "repository.json");

/** The files that the flags name, each database with its logs. Without `onProblem`, it throws. */
export async function stateFiles(
  options: StateOptions,
  onProblem?: (problem: Problem) => void,
): Promise<StateFile[]> {
  const { state = [], stateBefore = [] } = options;
  if (state.length === 0 && stateBefore.length > 0) {
    const problem = "The state from before the runs is only a baseline.";
    throw new InputError({
      place: "--state-before",
      problem,
      remedy: "Add --state, with the state after them.",
    });
  }
  const withLogs = (paths: string[]) =>
    paths.flatMap((path) => [path, ...[`${path}-wal`, `${path}-journal`].filter(existsSync)]);
  const after = await collectInputs(withLogs(state), onProblem);
  const before = await collectInputs(withLogs(stateBefore), onProblem);
  const twice = before.find(({ path }) => after.some((other) => other.path === path));
  if (twice) {
    const problem = "This file is given as the state both before and after the runs.";
    throw new InputError({
      file: twice.path,
      problem,
      remedy: "Copy it before the runs, and name the copy with --state-before.",
    });
  }
  const files: StateFile[] = [...after, ...before.map((file) => ({ ...file, isBefore: true }))];
  if (options.repo === undefined) return files;
  try {
    const repository = await (await import("./read-repository.ts")).readRepository(options.repo);
    files.push({
      path: join(options.repo, REPOSITORY_FILE),
      bytes: memoryBytes(Buffer.from(JSON.stringify(repository))),
    });
  } catch (error) {
    if (!onProblem) throw error;
    onProblem(problemOf(error));
  }
  return files;
}
