import { readFileSync } from "node:fs";
import { expect, type Page, test } from "@playwright/test";
import { dumpDatabases, exportInvestigation, tagRun } from "./support/investigations.ts";
import {
  downloaded,
  drop,
  exportReport,
  fileAt,
  openExample,
  openFromDisk,
  openRun,
  runRow,
  seriousAccessibilityFaults,
} from "./support/workbench.ts";

const PACKET = "src/ui/views/examples/release-packet.json";
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const follow = (page: Page, name: string | RegExp) =>
  page.getByRole("link", { name, exact: true }).click();
const textOf = async (page: Page, name: string) =>
  readFileSync(await downloaded(page, () => button(page, name).first().click()), "utf8");
const message = (page: Page, text: string) => page.locator(".toast", { hasText: text });

test("an edited packet says so in each download, and when one is added again", async ({
  page,
  browser,
}) => {
  await page.goto("./");
  await drop(page, fileAt(PACKET));
  await button(page, "Edit a copy").click();
  await page.getByLabel("Packet text").fill(readFileSync(PACKET, "utf8").replace("4096", "2048"));
  await expect(page.locator(".answer")).toContainText("edited copy");
  const [, ...lines] = (await textOf(page, "CSV")).split("\r\n");
  expect(lines.filter((line) => line.includes("edited copy"))).toHaveLength(10);
  expect(JSON.parse(await textOf(page, "JSON report")).note).toContain("edited copy");
  const copy = await downloaded(page, () => button(page, "Download the copy").click());
  const report = await exportReport(page);
  const plain = await openFromDisk(browser, report, { javaScriptEnabled: false });
  const conclusions = plain.page.getByRole("region", { name: "Conclusions" });
  await expect(conclusions.locator("li", { hasText: "edited copy" })).toContainText("best guess");

  for (const path of [report, copy]) {
    const other = await (await browser.newContext()).newPage();
    await other.goto(page.url().replace(/#.*/, ""));
    await drop(other, fileAt(path));
    await other
      .getByRole("navigation")
      .getByRole("link", { name: "release-packet" })
      .last()
      .click();
    await expect(other.locator(".answer")).toContainText("edited copy");
  }
});

test("a panel says how its table was changed, in its answer and in each download", async ({
  page,
}) => {
  const content = "id,truth,ada,bo,cy\na,pass,satisfied,pass,fail\nb,fail,fail,fail,pass\n";
  const merged = /satisfied"+ is read as "+pass/;
  await page.goto("./");
  await drop(page, { name: "votes.csv", content });
  await button(page, 'Read "satisfied" as "pass"').click();
  await expect(page.locator(".answer")).toContainText(merged);
  expect(await textOf(page, "Markdown")).toMatch(merged);
  expect(await textOf(page, "CSV")).toMatch(merged);
  await follow(page, "Cases");
  expect(await textOf(page, "CSV")).toMatch(merged);
  await follow(page, "Columns");
  await page.getByLabel("Read cy as").selectOption("Not used");
  await expect(page.locator(".answer")).toContainText('column "cy" is not used');
  await button(page, "Save for the report").click();
  await expect(page).toHaveURL(/analysis/);
  expect(readFileSync(await exportReport(page), "utf8")).toContain("was changed by hand");
});

async function annotateAndRemove(page: Page) {
  await openExample(page, "bike shop");
  await tagRun(page, "task 1 trial 0", "review");
  await openRun(page, "task 1 trial 1");
  await button(page, "Pin this result").click();
  await page.getByRole("textbox", { name: "Comment" }).fill("My only note");
  await follow(page, "Sources 1");
  await button(page, "Remove bike-shop.json").click();
  await expect(page.getByRole("dialog")).toContainText("1 pin, 1 comment and 1 tag");
  await button(page, "Remove").click();
}

test("a removed source names what goes with it, and comes back after a reload", async ({
  page,
}) => {
  await annotateAndRemove(page);
  await page.reload();
  await expect(page.getByRole("list", { name: "Recently removed" })).toContainText("1 pin");
  expect(await seriousAccessibilityFaults(page)).toEqual([]);
  await button(page, "Bring back").click();
  await follow(page, /^Runs/);
  await expect(runRow(page, "task 1 trial 0")).toContainText("review");
  await page.reload();
  await follow(page, "Pins 1");
  await expect(page.getByRole("textbox", { name: "Comment" })).toHaveValue("My only note");
});

test("what was removed is in no export, and can be deleted for good", async ({ page }) => {
  const held = async () => JSON.stringify(await dumpDatabases(page));
  await annotateAndRemove(page);
  await drop(page, fileAt(PACKET));
  const report = await downloaded(page, async () => {
    await button(page, "Report…").click();
    await button(page, "Download").click();
  });
  for (const path of [report, await exportInvestigation(page)]) {
    expect(readFileSync(path, "utf8")).not.toMatch(/My only note|bike-shop/);
  }
  await follow(page, "Back to the work");
  await follow(page, "Sources 1");
  expect(await held()).toContain("My only note");
  await button(page, "Delete for good").click();
  await button(page, "Delete").click();
  await expect(button(page, "Undo")).toHaveCount(0);
  await expect.poll(held).not.toMatch(/My only note|bike-shop/);
});

test("an Undo outlasts later messages, and never costs later work", async ({ page }) => {
  const edit = (memory: string) => readFileSync(PACKET, "utf8").replace("4096", memory);
  const editor = page.getByLabel("Packet text");
  await page.goto("./");
  await drop(page, fileAt(PACKET));
  await button(page, "Edit a copy").click();
  await editor.fill(edit("1"));
  await button(page, "Discard the copy").click();
  await textOf(page, "JSON report");
  await expect(message(page, "Exported")).toBeVisible();
  await editor.fill(edit("2"));
  await message(page, "Discarded").getByRole("button", { name: "Undo" }).click();
  await expect(editor).toHaveValue(edit("1"));
  await message(page, "later changes").getByRole("button", { name: "Undo" }).click();
  await expect(editor).toHaveValue(edit("2"));
});

test("declarations last, and a different save stands beside the earlier one", async ({ page }) => {
  const declared = page.getByRole("checkbox", { name: "is reversible" }).first();
  const saveAndReturn = async (analyses: number) => {
    await button(page, "Save for the report").click();
    await expect(page).toHaveURL(/analysis/);
    await expect(page.getByRole("link", { name: `Analyses ${analyses}` })).toBeVisible();
    await page.reload();
    await page.getByRole("navigation").getByRole("link", { name: "payouts-after.jsonl" }).click();
  };
  await page.goto("./");
  await page.getByRole("button", { name: "Temporal: same build" }).click();
  await follow(page, "Switch to payouts-after.jsonl");
  await expect(page.getByRole("heading", { name: "payouts-after.jsonl" })).toBeVisible();
  await declared.click();
  await saveAndReturn(1);
  await expect(declared).toBeChecked();
  await saveAndReturn(1);
  await declared.click();
  await saveAndReturn(2);
  await expect(declared).not.toBeChecked();
});

test("a reload straight after typing keeps the text, and a valid contract is in force", async ({
  page,
}) => {
  const contract = readFileSync(
    "src/core/audit/contracts/examples/cancelled-for-real.json",
    "utf8",
  );
  const editor = page.getByLabel("Contract as JSON");
  await openExample(page, "bike shop");
  await page.goto("./#/contract?pane=json");
  await editor.fill(contract);
  await page.reload();
  await expect(editor).toHaveValue(contract);
  const inForce = await textOf(page, "Download contract");
  expect(JSON.parse(inForce).rules).toHaveLength(JSON.parse(contract).rules.length);
  await editor.fill("{ half");
  await page.reload();
  await expect(editor).toHaveValue("{ half");
  expect(await textOf(page, "Download last valid contract")).toBe(inForce);

  await drop(page, fileAt(PACKET));
  await button(page, "Edit a copy").click();
  await page.getByLabel("Packet text").pressSequentially("typed in haste");
  await page.reload();
  await expect(page.getByLabel("Packet text")).toHaveValue(/typed in haste/);
});

for (const [isGranted, answer] of [
  [true, "Kept in this browser"],
  [false, "Browser may erase this"],
] as const) {
  test(`storage is asked for once there is work: ${answer}`, async ({ page }) => {
    let asked = 0;
    await page.exposeFunction("ask", () => ++asked && isGranted);
    await page.addInitScript("navigator.storage.persist = () => ask()");
    await page.goto("./");
    await expect(page.getByText("Drop trace files")).toBeVisible();
    expect(asked).toBe(0);
    await drop(page, fileAt(PACKET));
    await expect(page.getByRole("navigation", { name: "Workbench" })).toContainText(answer);
    expect(await textOf(page, "Back up")).toContain("limits-raised");
    expect(asked).toBe(1);
  });
}
