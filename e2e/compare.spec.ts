import { readFileSync, writeFileSync } from "node:fs";
import { expect, type Page, test } from "@playwright/test";
import { shipping } from "../src/testing/shipping.ts";
import { runInquest } from "./support/inquest.ts";
import {
  downloaded,
  drop,
  exportReport,
  inspector,
  openFromDisk,
  openRun,
  seriousAccessibilityFaults,
} from "./support/workbench.ts";

/** A run for each task. Shipping order 1 is right, and is labelled so. */
function file(name: string, orders: number[]) {
  const runs = orders.map((order, taskId) => ({
    ...JSON.parse(shipping([order], { taskId }))[0],
    reward: Number(order === 1),
  }));
  return { name, content: JSON.stringify(runs) };
}

const ANSWER = "From monday.json to tuesday.json, 2 of 7 tasks regressed and 1 was fixed.";

async function openComparison(page: Page) {
  await page.goto("./");
  await drop(
    page,
    file("monday.json", [1, 1, 1, 2, 1, 1, 1, 1]),
    file("tuesday.json", [1, 2, 3, 1, 1, 1, 1]),
  );
  await page.getByRole("link", { name: "Compare", exact: true }).click();
  await expect(page.getByText(ANSWER)).toBeVisible();
}

const taskRows = (page: Page) => page.getByRole("table", { name: "Tasks" }).locator("tbody tr");

test("opens on two sides that share tasks, and keeps each choice in the link", async ({ page }) => {
  await openComparison(page);
  await expect(page.getByText("1 task run on one side only")).toBeVisible();
  expect(await seriousAccessibilityFaults(page)).toEqual([]);
  await page.getByRole("button", { name: "Swap the sides" }).click();
  await page.getByLabel("Compare on").selectOption("conduct");
  await page.getByRole("button", { name: "fixed 2" }).click();
  await page.reload();
  await expect(page.getByText("Compared on the expected calls.")).toBeVisible();
  await expect(taskRows(page)).toHaveCount(2);
  const csv = await downloaded(page, () => page.getByRole("button", { name: "CSV" }).click());
  expect(readFileSync(csv, "utf8")).toContain("1,fixed,fail,task 1 trial 0,tuesday.json,pass");
});

test("a menu leaves many files of one run each to a search", async ({ page }) => {
  await page.goto("./");
  const files = Array.from({ length: 14 }, (_, day) => file(`day-${day}.json`, [day + 1]));
  await drop(page, ...files);
  await page.getByRole("link", { name: "Compare", exact: true }).click();
  const side = page.getByLabel("Side B", { exact: true });
  await expect(side.getByRole("option")).toHaveCount(2);
  await side.selectOption("Search 14 more…");
  await page.getByLabel("Model, tag, folder").fill("day-13");
  await page.keyboard.press("Enter");
  await expect(side).toHaveValue("file:day-13.json");
});

test("a task opens its two runs, and a step opens its run", async ({ page }) => {
  await openComparison(page);
  await taskRows(page).first().getByText("regressed").click();
  await expect(
    page.getByText("both call ship_order, but order is 1 in A and 2 in B"),
  ).toBeVisible();
  await expect(page.getByText("not shown to be the cause")).toBeVisible();
  await expect(page.getByRole("row", { name: "order 1 2" })).toBeVisible();
  await page.getByText("3 equal steps").click();
  await expect(page.getByText("Shipped.")).toHaveCount(2);
  expect(await seriousAccessibilityFaults(page)).toEqual([]);
  await page.getByRole("link", { name: /^B, step 2 / }).click();
  await expect(inspector(page)).toContainText("ship_order");
  await expect(page).toHaveURL(/step=2/);
});

test("a failing run offers the nearest passing run", async ({ page }) => {
  const trials = [[2], [5, 6, 1], [1]].map((orders, trial) => ({
    ...JSON.parse(shipping(orders, { trial }))[0],
    reward: Number(trial > 0),
  }));
  await page.goto("./");
  await drop(page, { name: "trials.json", content: JSON.stringify(trials) });
  await page.goto("./#/runs");
  await openRun(page, "task 7 trial 0");
  await expect(page.getByText("task 7 trial 2 · 1 call differs")).toBeVisible();
  await page.getByRole("link", { name: "nearest passing run" }).click();
  await expect(page.getByRole("heading", { name: "First divergence in calls" })).toBeVisible();
});

test("the report opens on the comparison, with or without scripts", async ({ page, browser }) => {
  await openComparison(page);
  const path = await exportReport(page);
  const report = await openFromDisk(browser, path);
  await taskRows(report.page).first().getByRole("link").first().click();
  await expect(
    report.page.getByRole("heading", { name: "First divergence in calls" }),
  ).toBeVisible();
  expect(report.trouble).toEqual([]);
  const plain = await openFromDisk(browser, path, { javaScriptEnabled: false });
  await expect(
    plain.page.getByRole("region", { name: "Conclusions" }).getByText(ANSWER),
  ).toBeVisible();
  await expect(plain.page.getByRole("row", { name: /regressed/ })).toHaveCount(2);
});

test("inquest compare writes the same report", async ({ browser }) => {
  const [a, b, output] = ["a.json", "b.json", "report.html"].map((name) =>
    test.info().outputPath(name),
  );
  writeFileSync(a, shipping([1]));
  writeFileSync(b, shipping([2]));
  runInquest(["compare", a, b, "--output", output]);
  const { page, trouble } = await openFromDisk(browser, output);
  await expect(page.getByRole("heading", { name: "First divergence in calls" })).toBeVisible();
  expect(trouble).toEqual([]);
});
