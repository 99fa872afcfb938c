// Reads a repository with git's plumbing, which runs no hook, filter, pager or signer.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { InputError } from "../core/base/input-error.ts";
import { LIMITS } from "../core/base/limits.ts";
import type { Repository } from "../core/formats/state/read-code-state.ts";

const MOST_COMMITS = 50_000;

/** Listing files would start a configured monitor, and a partial clone fetches what it lacks. */
const SAFE_OPTIONS = [
  "--no-pager",
  "--no-optional-locks",
  "--no-replace-objects",
  "-c",
  "core.fsmonitor=false",
  "-c",
  "log.showSignature=false",
];
const SAFE_ENVIRONMENT = {
  GIT_ALLOW_PROTOCOL: "",
  GIT_NO_LAZY_FETCH: "1",
  GIT_TERMINAL_PROMPT: "0",
};

/** Throws `InputError`. */
export async function readRepository(folder: string): Promise<Repository> {
  // In a hook, git's own variables would point at another repository.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^GIT_(?!CONFIG|EXEC)/.test(name),
  );
  const env = { ...Object.fromEntries(inherited), ...SAFE_ENVIRONMENT };
  async function git(args: string, separator = "\n"): Promise<string[]> {
    try {
      const all = ["-C", folder, ...SAFE_OPTIONS, ...args.split(" ")];
      const { stdout } = await promisify(execFile)("git", all, {
        env,
        maxBuffer: LIMITS.documentBytes,
      });
      return stdout.split(separator).filter(Boolean);
    } catch (error) {
      const { code, stderr = "", message } = Object(error);
      // Asked for something that is not there, git exits 1 without a word.
      if (code === 1 && stderr === "") return [];
      if (code === "ENOENT")
        throw new InputError({
          place: "--repo",
          problem: "Git is not installed.",
          remedy: "Install it.",
        });
      const [said = ""] = String(stderr || message)
        .trim()
        .split("\n");
      const problem = `Git cannot read this as a repository: ${said.replace(/^fatal: |\.$/g, "")}.`;
      throw new InputError({
        file: folder,
        problem,
        remedy: "Name the folder that the agent worked in.",
      });
    }
  }
  const [isShallow] = await git("rev-parse --is-shallow-repository");
  const [head] = await git("rev-parse --quiet --verify HEAD");
  const lines = await git(
    `rev-list --all --reflog --max-count=${MOST_COMMITS} --format=%H%x09%ct%x09%s`,
  );
  const pushed = new Set(await git(`rev-list --remotes --max-count=${MOST_COMMITS}`));
  const commits = lines.flatMap((line) => {
    const [, hash, seconds, subject = ""] = /^([\da-f]+)\t(\d+)\t(.*)/.exec(line) ?? [];
    return hash ? { hash, time: Number(seconds) * 1000, subject, pushed: pushed.has(hash) } : [];
  });
  const list = (flags: string) => git(`ls-files -z --full-name ${flags} -- :/`, "\0");
  const deleted = new Set(await list("--deleted"));
  const files = [
    ...(await list("--cached --others --exclude-standard")),
    ...(await list("--others --ignored --exclude-standard --directory")),
  ];
  const refspecs = await git("config --get-regexp ^remote\\..*\\.fetch$");
  return {
    ...{ format: "inquest-repository", version: 1, commits, head },
    isWhole: isShallow !== "true" && commits.length < MOST_COMMITS,
    tracksPushes: refspecs.length > 0 && refspecs.some((refspec) => refspec.includes("*")),
    files: files.filter((file) => !deleted.has(file)),
  };
}
