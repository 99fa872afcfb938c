import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { fixturePath } from "../src/testing/corpus.ts";
import { runInquest } from "./support/inquest.ts";

/** Each run names a password, and quotes that of the run before it without a name. */
function result(id: number) {
  const traj = [
    { role: "user", content: `Use zq${id - 1}x7Lm2pQ now. The next is DB_PASSWORD=zq${id}x7Lm2pQ` },
    { role: "assistant", content: `I have sent refund ${id}.` },
  ];
  return { task_id: id % 50, traj, padding: "x".repeat(80_000) };
}

test("the command prints the same on any number of threads", () => {
  const folder = test.info().outputPath("traces");
  mkdirSync(folder, { recursive: true });
  const results = Array.from({ length: 60 }, (_, id) => result(id + 1));
  writeFileSync(join(folder, "large.json"), JSON.stringify(results));
  writeFileSync(join(folder, "copies.json.gz"), gzipSync(JSON.stringify(results.slice(5, 9))));
  const on = (threads: string) => {
    const flags = ["--json", "--fail-on", "note", "--threads", threads];
    const { status, stdout, stderr } = runInquest(["audit", fixturePath(), folder, ...flags]);
    return { status, stdout, stderr };
  };
  const alone = on("1");
  expect(alone.stdout).toContain("Use [redacted-");
  expect(alone.stdout).toContain("also in");
  // A thread that fails says so on standard error.
  expect(on("3")).toEqual(alone);
});
