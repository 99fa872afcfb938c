import { expect, test } from "@playwright/test";
import { corpusPath, fixturePath, hasCorpus, onCorpus } from "../src/testing/corpus.ts";
import {
  drop,
  exportReport,
  fileAt,
  inspector,
  openFromDisk,
  openRun,
  runRows,
} from "./support/workbench.ts";

const RESULTS = fileAt(fixturePath("tau-bench/repeated-ids-wrong-argument.json"));

test("a dropped results file leads to the wrong argument, outlasts a reload and exports", async ({
  page,
  browser,
  baseURL,
}) => {
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto("./");
  await drop(page, RESULTS);
  await expect(runRows(page).filter({ hasText: "task 3 trial 1" })).toContainText(
    /wrong.*with a wrong fee/,
  );

  await openRun(page, "task 3 trial 1");
  const difference = (on) => on.getByRole("main").getByRole("row", { name: "fee.amount 4 40" });
  await expect(difference(page)).toBeVisible();
  await page.getByRole("button", { name: "Wrong argument", exact: true }).click();
  await expect(inspector(page)).toContainText(RESULTS.name);

  await page.reload();
  await expect(difference(page)).toHaveCount(2);
  await expect(inspector(page)).toContainText("renew_loans");

  const report = await openFromDisk(browser, await exportReport(page));
  await expect(difference(report.page)).toBeVisible();
  await report.page.getByRole("button", { name: "Call", exact: true }).last().click();
  await expect(inspector(report.page)).toContainText(`${RESULTS.name}, line`);
  expect(report.trouble).toEqual([]);
  expect(requests.filter((url) => !url.includes(baseURL))).toEqual([]);
});

test(
  onCorpus("real airline runs show a wrong argument in page and report"),
  async ({ page, browser }) => {
    test.skip(!hasCorpus);
    await page.goto("./");
    await drop(page, fileAt(corpusPath("tau-bench/gpt-4o-airline-tasks-12-22.json")));
    await expect(page.getByText("24 runs", { exact: true })).toBeVisible();
    await page.getByLabel("Filter by finding").selectOption("Wrong argument");
    await runRows(page).first().getByRole("link").click();
    await page.reload();
    const table = (on) => on.getByRole("table").filter({ hasText: "Expected" }).first();
    const shown = await table(page).textContent();

    const report = await openFromDisk(browser, await exportReport(page));
    await expect(table(report.page)).toHaveText(shown);
    expect(report.trouble).toEqual([]);
  },
);

test("correcting a tool's role checks every run again, and can be taken back", async ({ page }) => {
  await page.goto("./");
  await drop(page, RESULTS);
  await openRun(page, "task 3 trial 1");
  await page.getByRole("link", { name: "Checks" }).click();
  await expect(page.getByRole("row", { name: /renew_loans.*Heuristic/ })).toBeVisible();
  await page.getByLabel("Role of renew_loans").selectOption("read");
  await expect(page.getByRole("row", { name: /renew_loans.*Your choice/ })).toBeVisible();

  await page.getByRole("link", { name: "Runs", exact: true }).click();
  const row = runRows(page).filter({ hasText: "task 3 trial 1" });
  await expect(row).not.toContainText("fee.amount");
  await page.reload();
  await expect(row).not.toContainText("fee.amount");

  await page.goBack();
  await page.getByRole("button", { name: "Reset" }).click();
  await page.getByRole("link", { name: "Runs", exact: true }).click();
  await expect(row).toContainText("fee.amount");
});
