import { join } from "node:path";
import { expect, test } from "vitest";
import { audit } from "../../../library.ts";
import { scratchFolder } from "../../../testing/scratch.ts";
import { shipping } from "../../../testing/shipping.ts";
import { inquest } from "../../run-in-test.ts";

const [RIGHT, WRONG] = [shipping([1]), shipping([2])];

test("exits 0 with a summary when the calls match", async () => {
  const result = await inquest("audit", await scratchFolder({ a: RIGHT }));
  expect(result).toMatchObject({ code: 0, stderr: "" });
  expect(result.stdout).toContain("Calls: 1 as expected.");
});

test("exits 1 and cites the call when an argument is wrong", async () => {
  const { code, stdout } = await inquest("audit", await scratchFolder({ a: WRONG }), "--json");
  const [run] = JSON.parse(stdout).files[0].runs;
  expect(code).toBe(1);
  expect(run).toMatchObject({ toolCalls: 1, conduct: "broken", outcome: "unobserved" });
  expect(run.findings).toContainEqual(
    expect.objectContaining({ kind: "wrong_argument", steps: expect.arrayContaining([1]) }),
  );
});

test("the library gives what --json gives", async () => {
  const path = join(await scratchFolder({ a: WRONG }), "a");
  const { stdout } = await inquest("audit", path, "--json");
  expect(JSON.parse(stdout).files).toEqual([await audit(WRONG, { path })]);
});

test("--tool-role overrides what a tool is taken to do", async () => {
  const folder = await scratchFolder({ a: WRONG });
  expect((await inquest("audit", folder, "--tool-role", "ship_order=read")).code).toBe(0);
});

test("a damaged file exits 2 after the others are audited", async () => {
  const folder = await scratchFolder({ a: RIGHT.slice(0, -30), b: WRONG });
  const { code, stdout, stderr } = await inquest("audit", folder);
  expect(code).toBe(2);
  expect(stdout).toContain("Calls: 1 wrong.");
  expect(stderr).toMatch(/^inquest: .*a: line 1, column \d+: .*cut off.*\n$/);
});

test("a foreign file in a folder is only skipped", async () => {
  const folder = await scratchFolder({ a: RIGHT, notes: "# Notes" });
  const { code, stdout } = await inquest("audit", folder, "--json");
  expect(code).toBe(0);
  expect(JSON.parse(stdout).skipped).toMatchObject([{ path: join(folder, "notes") }]);
});

test("a foreign file that was named is a problem", async () => {
  const folder = await scratchFolder({ a: RIGHT, notes: "# Notes" });
  expect((await inquest("audit", folder, join(folder, "notes"))).code).toBe(2);
});

test.each<Record<string, string>>([{}, { notes: "# Notes" }])(
  "a folder without a run exits 2: %j",
  async (files) => expect((await inquest("audit", await scratchFolder(files))).code).toBe(2),
);

test.each([
  [[]],
  [["audti"]],
  [["audit"]],
  [["audit", "x", "--tool-role", "a=b"]],
  [["open", "--port", "http"]],
])("misuse %j is one line on stderr and exit 2", async (args) => {
  const stderr = expect.stringMatching(/^inquest: .*--help"\.\n$/);
  expect(await inquest(...args)).toEqual({ code: 2, stdout: "", stderr });
});

test("prints its version", async () => {
  const stdout = expect.stringMatching(/^\d+\.\d+\.\d+\n$/);
  expect(await inquest("--version")).toEqual({ code: 0, stdout, stderr: "" });
});
