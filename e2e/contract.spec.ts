import { readFileSync } from "node:fs";
import { expect, type Page, test } from "@playwright/test";
import { corpusPath, hasCorpus, onCorpus } from "../src/testing/corpus.ts";
import { runInquest } from "./support/inquest.ts";
import {
  downloaded,
  drop,
  exportReport,
  fileAt,
  importFinished,
  inspector,
  openExample,
  openFromDisk,
  openRun,
  runRows,
  seriousAccessibilityFaults,
} from "./support/workbench.ts";

const BIKE_SHOP = "src/ui/views/examples/bike-shop.json";

function matrix(page: Page) {
  return page.getByRole("table", { name: "Runs by rules" });
}

function suggestions(page: Page) {
  return inspector(page).getByRole("region", { name: "Make a rule" }).getByRole("button");
}

function save(page: Page, name: string) {
  return downloaded(page, () => page.getByRole("button", { name, exact: true }).click());
}

/** Each run's id and its state under each rule, as the page exports them and as the command gives them. */
async function bothMatrices(page: Page, paths: string[]) {
  await importFinished(page);
  const lines = readFileSync(await save(page, "CSV"), "utf8")
    .split("\r\n")
    .slice(1);
  const inPage = lines
    .map((line) => line.split(","))
    .map(([id, , ...rest]) => [id, ...rest.slice(0, -1)]);
  const contract = await save(page, "Download contract");
  const { files } = JSON.parse(
    runInquest(["audit", ...paths, "--contract", contract, "--json"]).stdout,
  );
  const inCommand = files.flatMap(({ runs }) =>
    runs.map(({ id, rules }) => [id, ...rules.map(({ state }) => state)]),
  );
  return { inPage: inPage.sort(), inCommand: inCommand.sort() };
}

async function pointAtPaymentRule(page: Page) {
  await openExample(page, "bike shop");
  await openRun(page, "task 1 trial 0");
  const action = page.getByRole("article", { name: "Call of return_items" });
  await action.getByRole("button", { name: 'payment_id "card_4417"' }).first().click();
  await suggestions(page).filter({ hasText: "paid_with" }).first().click();
  await importFinished(page);
}

test("a rule made by pointing is checked on every run, and the command agrees", async ({
  page,
}) => {
  await pointAtPaymentRule(page);
  await expect(page.getByText("1 run of 6 breaks the rule")).toBeVisible();
  expect(await seriousAccessibilityFaults(page)).toEqual([]);
  await page.reload();
  await expect(matrix(page).getByRole("link", { name: /: not applicable$/ })).toHaveCount(4);

  const { inPage, inCommand } = await bothMatrices(page, [BIKE_SHOP]);
  expect(inPage).toEqual(inCommand);
  expect(inPage).toContainEqual(["task 1 trial 1", "broken"]);

  await matrix(page)
    .getByRole("link", { name: /task 1 trial 1: broken/ })
    .click();
  await expect(inspector(page)).toContainText("store_credit");
});

test(
  onCorpus("pointing at a payment id catches the made-up one in passing runs"),
  async ({ page }) => {
    test.skip(!hasCorpus);
    const paths = ["00-10", "12-22", "24-34", "36-46"].map((tasks) =>
      corpusPath(`tau-bench/gpt-4o-airline-tasks-${tasks}.json`),
    );
    await page.goto("./");
    await drop(page, ...paths.map(fileAt));
    await page.getByLabel("Filter runs").fill("task 6 trial 0");
    await openRun(page, "task 6 trial 0");
    const action = page.getByRole("article", { name: "Call of update_reservation_flights" }).last();
    await action
      .getByRole("button", { name: /^payment_id/ })
      .first()
      .click();
    await suggestions(page).filter({ hasText: "payment_methods" }).first().click();
    await expect(page.getByText(/of 96 break the rule, \d+ of them labelled a pass/)).toBeVisible();
    const { inPage, inCommand } = await bothMatrices(page, paths);
    expect(inPage).toHaveLength(96);
    expect(inPage).toEqual(inCommand);
  },
);

test("a good run becomes the expectation for its task", async ({ page }) => {
  await openExample(page, "bike shop");
  await openRun(page, "task 2 trial 0");
  await suggestions(page).first().click();
  await expect(
    matrix(page)
      .getByRole("link", { name: /task 2 trial 1: broken/ })
      .first(),
  ).toBeVisible();
  await expect(matrix(page).getByRole("link", { name: /task [13].*: (broken|met)/ })).toHaveCount(
    0,
  );
});

test("half-typed JSON is kept, named by place, and leaves the last valid contract in force", async ({
  page,
}) => {
  await pointAtPaymentRule(page);
  await page.getByRole("link", { name: "JSON", exact: true }).click();
  const editor = page.getByLabel("Contract as JSON");
  const valid = await editor.inputValue();
  await editor.fill(valid.replace('"calls"', '"cals"'));
  await expect(page.getByRole("status").filter({ hasText: "/rules/0" })).toContainText("calls");
  await page.reload();
  await expect(editor).toHaveValue(/"cals"/);
  await expect(page.getByText("1 run of 6 breaks the rule")).toBeVisible();
  await editor.fill(valid.replace(/"(role|tool)": "\w+"/, '"tool": "retrun_items"'));
  await expect(page.getByText("1 rule never applied")).toBeVisible();
});

test("removing a rule can be undone", async ({ page }) => {
  await pointAtPaymentRule(page);
  await page.getByRole("button", { name: /^Remove / }).click();
  await expect(page.getByText("No rules yet")).toBeVisible();
  await page
    .locator(".toast", { hasText: "Removed" })
    .getByRole("button", { name: "Undo" })
    .click();
  await expect(page.getByText("1 run of 6 breaks the rule")).toBeVisible();
});

test("the report holds the matrix", async ({ page, browser }) => {
  await pointAtPaymentRule(page);
  const report = await openFromDisk(browser, await exportReport(page));
  await report.page.getByRole("link", { name: "Contract" }).click();
  await matrix(report.page)
    .getByRole("link", { name: /task 1 trial 1: broken/ })
    .click();
  await expect(inspector(report.page)).toContainText("store_credit");
  expect(report.trouble).toEqual([]);
});

test("a dropped snapshot settles the outcome, and removing it reopens it", async ({ page }) => {
  const rule = {
    id: "moved",
    task: "2",
    require: { "state.street": { equals: "18 Quarry Road" } },
  };
  const contract = { format: "inquest-contract", version: 1, rules: [rule] };
  const snapshot = {
    format: "inquest-snapshot",
    version: 1,
    states: [
      { run: "task 2 trial 0", state: { street: "18 Quarry Road" } },
      { run: "task 2 trial 1", state: { street: "4 Mill Lane" } },
    ],
  };
  await openExample(page, "bike shop");
  await drop(page, { name: "contract.json", content: JSON.stringify(contract) });
  await expect(matrix(page).getByRole("link", { name: /: unknown/ })).toHaveCount(2);
  await drop(page, { name: "after.json", content: JSON.stringify(snapshot) });
  await page.getByRole("link", { name: "Runs 6" }).click();
  const task = runRows(page).filter({ hasText: "task 2" });
  await expect(task).toHaveText([/trial 1.*wrong/, /trial 0.*confirmed/]);
  await page.getByRole("link", { name: "Sources" }).click();
  await page.getByLabel("Remove after.json").click();
  await page.getByRole("link", { name: "Runs 6" }).click();
  await expect(task).toHaveCount(2);
  await expect(page.getByRole("columnheader", { name: "Outcome" })).toHaveCount(0);
});
