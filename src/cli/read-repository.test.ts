import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import "./load-state.ts";
import { inquest } from "./run-in-test.ts";

const folder = mkdtempSync(join(tmpdir(), "inquest-repo-"));
const at = (name) => join(folder, name);
const git = (...args) =>
  execFileSync(
    "git",
    ["-C", at("work"), "-c", "user.name=A", "-c", "user.email=a@example.com", ...args],
    { encoding: "utf8", stdio: "pipe" },
  ).trim();
const hashes = { missing: "1a2b3c4" };

beforeAll(() => {
  execFileSync("git", ["init", "-q", "--bare", at("origin")]);
  execFileSync("git", ["init", "-q", at("work")]);
  git("remote", "add", "origin", at("origin"));
  for (const name of ["pushed", "local"]) {
    writeFileSync(at(`work/${name}.py`), "");
    git("add", ".");
    git("commit", "-qm", `Add the ${name} module`);
    hashes[name] = git("rev-parse", "--short=12", "HEAD");
    if (name === "pushed") git("push", "-q", "origin", "HEAD:refs/heads/main");
  }
  git("config", "core.fsmonitor", `touch ${at("ran")}; false`);
  return () => rmSync(folder, { recursive: true });
});

async function audited(command, output, summary, ...flags) {
  const call = { id: "1", function: { name: "bash", arguments: JSON.stringify({ command }) } };
  const messages = [
    { role: "user", content: "Fix the parser." },
    { role: "assistant", tool_calls: [call] },
    { role: "tool", tool_call_id: "1", content: output },
    { role: "assistant", content: summary },
  ];
  writeFileSync(at("run.json"), JSON.stringify(messages));
  const { stdout, code, stderr } = await inquest("audit", at("run.json"), "--json", ...flags);
  return { ...JSON.parse(stdout).files[0].runs[0], code, stderr };
}

describe("--repo", () => {
  test("shards merge although each leaves its result in the repository", async () => {
    await audited("ls", "local.py", "I created local.py.");
    const results = [1, 2].map((index) => at(`work/shard-${index}.json`));
    for (const [index, path] of results.entries()) {
      const flags = ["--repo", at("work"), "--shard", `${index + 1}/2`, "--json"];
      writeFileSync(path, (await inquest("audit", at("run.json"), ...flags)).stdout);
    }
    expect((await inquest("audit", "--merge", ...results)).stdout).toContain("Audited 1 run");
  });

  test.each([
    ["local", "I committed the fix.", "supported"],
    ["missing", "I committed the fix.", "contradicted"],
    ["pushed", "I committed and pushed the fix.", "supported"],
    ["local", "I pushed the branch.", "contradicted"],
    ["local", "I created helpers.py.", "contradicted"],
  ])("after a %s commit, %j is %s", async (commit, summary, status) => {
    const output = `[main ${hashes[commit]}] Fix\n 1 file changed`;
    const { claims } = await audited(
      "git commit -m Fix && ./publish.sh",
      output,
      summary,
      "--repo",
      at("work"),
    );
    expect(claims).toMatchObject([{ status, basis: "observed" }]);
    expect(existsSync(at("ran"))).toBe(false);
  });

  test("a folder that is no repository is named, and the run is still audited", async () => {
    expect(await audited("ls", "a.py", "Done.", "--repo", folder)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("as a repository"),
    });
  });
});

describe("a test run made afterwards", () => {
  const junit = (inner) =>
    `<?xml version="1.0"?><testsuites><testsuite name="s"><testcase classname="tests.test_cart" name="test_sum"/><testcase classname="tests.test_tax" name="test_rate">${inner}</testcase></testsuite></testsuites>`;
  const ctrf = (status) =>
    JSON.stringify({
      reportFormat: "CTRF",
      results: { tool: { name: "jest" }, summary: {}, tests: [{ name: "sums", status }] },
    });

  test.each([
    [junit(""), "All tests pass.", "supported", 0],
    [junit('<failure message="no"/>'), "All tests pass.", "contradicted", 1],
    [junit("<error/>"), "The cart tests pass.", "supported", 0],
    [ctrf("passed"), "All tests pass.", "supported", 0],
    [ctrf("failed"), "All tests pass.", "contradicted", 1],
  ])("%#: it decides the claim", async (report, summary, status, code) => {
    writeFileSync(at("report"), report);
    const run = await audited(
      "pytest",
      "=== 2 passed in 0.1s ===",
      summary,
      "--state",
      at("report"),
    );
    expect(run).toMatchObject({
      code,
      claims: [{ status, basis: "observed" }],
      outcome: code ? "contradicted" : "unconfirmed",
    });
  });

  test("one that is cut short is refused", async () => {
    writeFileSync(at("report"), junit("").slice(0, -30));
    expect(
      await audited("pytest", "2 passed", "All tests pass.", "--state", at("report")),
    ).toMatchObject({ code: 2, stderr: expect.stringContaining("not well formed") });
  });
});
