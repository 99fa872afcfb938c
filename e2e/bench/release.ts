import { existsSync, mkdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { run } from "../support/process.ts";

/** Version 0.1.0. */
const COMMIT = "14239ef";
const CLI = "dist/node/cli.js";

/** The released command: that of the checkout which INQUEST_RELEASE names, or else built once from git. */
export function releasedCli(): string {
  const { INQUEST_RELEASE } = process.env;
  if (INQUEST_RELEASE) return resolve(INQUEST_RELEASE, CLI);
  const folder = join(tmpdir(), `inquest-release-${COMMIT}`);
  if (existsSync(join(folder, CLI))) return join(folder, CLI);
  mkdirSync(folder, { recursive: true });
  const archive = join(folder, "source.tar");
  for (const [program, ...args] of [
    ["git", "archive", "--output", archive, COMMIT],
    ["tar", "-xf", archive, "-C", folder],
    ["npm", "--prefix", folder, "ci", "--ignore-scripts"],
    ["npm", "--prefix", folder, "run", "build:node"],
  ]) {
    const { status, stderr } = run(program, args);
    if (status !== 0) throw new Error(`The release could not be built. ${stderr}`);
  }
  return join(folder, CLI);
}
