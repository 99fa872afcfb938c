import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { readTrace } from "./library.ts";
import { scratchFolder } from "./testing/scratch.ts";

const library = JSON.stringify(new URL("library.ts", import.meta.url).href);

const TRACE = "fixtures/consequa/timeout-after-commit.json";
const codeOf = (name) => readFileSync(new URL(`../docs/examples/${name}`, import.meta.url), "utf8");

async function importExample(name) {
  const folder = await scratchFolder({ [name]: codeOf(name).replace('"inquest"', library) });
  return import(join(folder, name));
}

test.each(["own-policy.js", "own-world.js"])("%s prints what its comments say", async (name) => {
  const code = codeOf(name);
  const promised = [...code.matchAll(/^console\.log.*; \/\/ (.*)$/gm)].map(([, text]) => text);
  const log = vi.spyOn(console, "log").mockReturnValue();
  onTestFinished(() => log.mockRestore());
  await importExample(name);
  expect(promised).not.toEqual([]);
  expect(log.mock.calls.map(String)).toEqual(promised);
});

test("own-verifier.js judges a readback", async () => {
  const { inboxEmpty } = await importExample("own-verifier.js");
  const { actions, observations } = readTrace(readFileSync(TRACE, "utf8"));
  const statusOf = (change) => inboxEmpty(actions[0], [{ ...observations[0], ...change }]).status;
  expect([{}, { records: [] }, { complete: false }].map(statusOf)).toEqual([
    "violated",
    "satisfied",
    "unknown",
  ]);
});
