import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { packInvestigation, unpackInvestigation } from "../src/core/investigation/embedded-data.ts";
import { fixturePath } from "../src/testing/corpus.ts";
import { runInquest } from "./support/inquest.ts";
import {
  dumpDatabases,
  exportInvestigation,
  nameInvestigation,
  openInvestigations,
  tagRun,
} from "./support/investigations.ts";
import {
  drop,
  exportReport,
  fileAt,
  openExample,
  openRun,
  runRow,
  runRows,
  seriousAccessibilityFaults,
} from "./support/workbench.ts";

const TRACE = fixturePath("tau-bench/repeated-ids-wrong-argument.json");

test("investigations are created, named, switched, deleted and brought back", async ({ page }) => {
  await openExample(page, "Twelve refunds");
  await openInvestigations(page);
  await nameInvestigation(page, "Rename Untitled", "Refunds");
  await nameInvestigation(page, "New investigation", "Bikes");
  await page.getByRole("button", { name: "bike shop" }).click();
  await expect(runRows(page)).toHaveCount(6);

  await openInvestigations(page);
  await page.getByRole("button", { name: "Delete Refunds" }).click();
  await expect(page.getByText("holds 1 investigation.")).toBeVisible();
  expect(await seriousAccessibilityFaults(page)).toEqual([]);
  await page.getByRole("button", { name: "Undo" }).click();
  await page.getByRole("link", { name: "Refunds" }).click();
  await expect(runRows(page)).toHaveCount(12);

  await openInvestigations(page);
  await page.getByRole("button", { name: "Delete Refunds" }).click();
  await expect(page.getByRole("listitem").filter({ hasText: "open in this tab" })).toContainText(
    "Bikes",
  );
  await page.getByRole("button", { name: "Delete for good" }).click();
  await page.getByRole("button", { name: "Delete", exact: true }).click();
  await expect(page.getByText("Refunds")).toHaveCount(0);
  expect(await dumpDatabases(page)).toHaveLength(2);
});

test("an exported investigation opens in another browser with every record", async ({
  page,
  browser,
}) => {
  await openExample(page, "bike shop");
  await tagRun(page, "task 1 trial 0", "review");
  const file = await exportInvestigation(page);

  const other = await (await browser.newContext()).newPage();
  await other.goto("./");
  await other.locator("input[multiple]").setInputFiles(file);
  await expect(runRows(other)).toHaveCount(6);
  await expect(runRow(other, "task 1 trial 0")).toContainText("review");
  const [[, ours], [, theirs]] = [await dumpDatabases(page), await dumpDatabases(other)];
  expect(theirs.stores).toEqual(ours.stores);

  // Beside other work, it becomes an investigation of its own.
  await other.locator("input[multiple]").setInputFiles(file);
  await other.waitForEvent("load");
  await expect(runRows(other)).toHaveCount(6);
  await openInvestigations(other);
  await expect(other.getByText("holds 2 investigations")).toBeVisible();
});

test("a dropped report comes back with its tags, and agrees with itself", async ({ page }) => {
  await openExample(page, "Twelve refunds");
  await tagRun(page, "trace:7", "twice");
  await page.locator("input[multiple]").setInputFiles(await exportReport(page));
  await expect(page.getByText(/of 1 run again .* found no difference/)).toBeVisible();
  await expect(page.getByText("The text of the page")).toHaveCount(0);
  await page.getByRole("link", { name: "Open the runs" }).click();
  await expect(runRows(page)).toHaveText([/twice/]);
  await openRun(page, "trace:7");
});

test("an edited report runs nothing, and its differences are shown", async ({ page }) => {
  const path = test.info().outputPath("report.html");
  runInquest(["report", TRACE, "--output", path]);
  const edited = readFileSync(path, "utf8").replace(/(?<=id="inquest-data">)[^<]*/, (packed) => {
    const data = unpackInvestigation(packed);
    data.runs[0].results.find(({ kind }) => kind === "verdict").sentence = "All is <b>well</b>.";
    return [...packInvestigation(data)].join("");
  });
  const active = '<script>document.title = "ran"</script><img src="./from-report.png">';
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto("./");
  await drop(page, { name: "report.html", content: edited.replace("<body>", `<body>${active}`) });
  await expect(page.getByText("found 1 difference")).toBeVisible();
  await expect(page.getByRole("table", { name: "Differences" })).toContainText(
    "All is <b>well</b>.",
  );
  await expect(page.getByText("The text of the page is not")).toBeVisible();
  expect(await seriousAccessibilityFaults(page)).toEqual([]);
  expect(await page.title()).not.toBe("ran");
  expect(requests.join()).not.toContain("from-report");
});

test("a damaged export is refused, and changes nothing", async ({ page }) => {
  await openExample(page, "bike shop");
  const { name, content } = fileAt(await exportInvestigation(page));
  const before = await dumpDatabases(page);
  await drop(page, { name, content: content.slice(0, -3000) });
  await expect(page.getByRole("alert")).toContainText("cut off, so nothing was restored");
  expect(await dumpDatabases(page)).toEqual(before);
});
