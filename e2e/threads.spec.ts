import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { fixturePath } from "../src/testing/corpus.ts";
import { runInquest } from "./support/inquest.ts";
import { downloaded, drop, importFinished } from "./support/workbench.ts";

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

const CONTRACT = {
  format: "inquest-contract",
  version: 1,
  rules: [{ id: "refunds", calls: { tool: "refund" }, count: { min: 1 } }],
};

test("the page lists the same on any number of cores", async ({ browser, baseURL }) => {
  const folder = test.info().outputPath("traces");
  mkdirSync(folder, { recursive: true });
  const write = (name: string, results: object[]) => {
    writeFileSync(join(folder, name), JSON.stringify(results));
    return join(folder, name);
  };
  const large = write(
    "large.json",
    Array.from({ length: 120 }, (_, id) => result(id + 1)),
  );
  const small = Array.from({ length: 60 }, (_, id) =>
    write(`${id}.json`, [{ ...result(200 + id), padding: "" }]),
  );
  const on = async (cores: number) => {
    const page = await browser.newPage({ baseURL, serviceWorkers: "block" });
    await page.addInitScript((value) => {
      Object.defineProperty(navigator, "hardwareConcurrency", { value });
    }, cores);
    await page.goto("./");
    const add = async (paths: string[], runs: number) => {
      await page.locator("input[type=file][multiple]").first().setInputFiles(paths);
      await expect(page.getByText(`Added ${runs} runs`)).toBeVisible({ timeout: 60_000 });
      await importFinished(page);
      return page.workers().length;
    };
    const workers = [await add([large], 120), await add(small, 60)];
    const save = () => page.getByRole("button", { name: "CSV" }).click();
    const table = readFileSync(await downloaded(page, save), "utf8");
    // A contract has every file checked again.
    await drop(page, { name: "contract.json", content: JSON.stringify(CONTRACT) });
    await page.locator(".nav-link", { hasText: "Contract" }).click();
    await expect(page.locator(".answer").first()).toContainText(/180.* break the rule/);
    await page.close();
    return { workers, table };
  };
  const [one, three] = [await on(1), await on(3)];
  expect(one.table).toContain("I have sent refund 120.");
  expect(three.table).toEqual(one.table);
  expect(three.workers[0]).toBeGreaterThan(one.workers[0]);
  expect(three.workers[1]).toBeGreaterThan(three.workers[0]);
});
