import { readFileSync } from "node:fs";
import { expect, type Page, test } from "@playwright/test";
import { runInquest } from "./support/inquest.ts";
import {
  downloaded,
  drop,
  exportReport,
  fileAt,
  inspector,
  openFromDisk,
  seriousAccessibilityFaults,
} from "./support/workbench.ts";

const PACKET = "src/ui/views/examples/release-packet.json";
const KEYS = "src/ui/views/examples/release-keys.json";
const TEXT = readFileSync(PACKET, "utf8");
const SENTENCE =
  "Of 10 requirements, 1 is contradicted, 1 is unconfirmed, 3 are unobserved and 5 are confirmed.";

const rows = (page: Page) => page.getByRole("table", { name: "Requirements" }).locator("tbody tr");
const row = (page: Page, id: string) =>
  rows(page).filter({ has: page.getByRole("link", { name: id, exact: true }) });
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const editor = (page: Page) => page.getByRole("textbox", { name: "Packet text" });
const save = (page: Page, name: string) => downloaded(page, () => button(page, name).click());

async function openExample(page: Page) {
  await page.goto("./");
  await page.getByRole("button", { name: "A release, read back" }).click();
  await expect(page.getByText(SENTENCE)).toBeVisible();
}

/** The last requirement is contradicted, and the last but one has the age limit given. */
function longPacket(count: number, limit: number) {
  const as_of = "2026-01-01T00:00:00Z";
  const requirements = Array.from({ length: count }, (_, index) => ({
    id: `r${index}`,
    subject: "s",
    path: ["n"],
    expected: index === count - 1 ? 2 : 1,
    observation_id: "o",
    max_age_seconds: index === count - 2 ? limit : 0,
    action_id: null,
  }));
  const observations = [{ id: "o", subject: "s", observed_at: as_of, state: { n: 1 } }];
  const packet = { schema_version: 1, as_of, requirements, actions: [], observations };
  return { name: "long.json", content: JSON.stringify(packet) };
}

test("the example shows a difference, a tampered signature and what would settle it", async ({
  page,
}) => {
  await openExample(page);
  await expect(row(page, "limits-raised")).toContainText(
    /memory_mb: 4096.*memory_mb: 2048.*verified/,
  );
  await expect(page.getByText("A signature does not prove a value")).toBeVisible();
  await button(page, "invalid 1").click();
  await expect(rows(page)).toHaveCount(1);
  await row(page, "backup-restores").click();
  await page.reload();
  await expect(rows(page)).toHaveCount(1);
  await expect(inspector(page)).toContainText("exactly as it was signed");
  await expect(inspector(page)).toContainText('"restore_test": "passed"');
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    expect(await seriousAccessibilityFaults(page)).toEqual([]);
  }
});

test("keys apply after the packet, and a disputed id is not used", async ({ page }) => {
  await page.goto("./");
  await drop(page, fileAt(PACKET));
  await expect(button(page, "unverified 8")).toBeVisible();
  await drop(page, fileAt(KEYS));
  await expect(button(page, "verified 7")).toBeVisible();
  await expect(page.getByText("Keys in use: readback-job (release-keys.json)")).toBeVisible();
  await drop(page, { name: "other.json", content: `{"readback-job": "${"B".repeat(42)}A="}` });
  await expect(page.getByText("release-keys.json gives this id another key")).toBeVisible();
  await expect(button(page, "invalid 8")).toBeVisible();
});

test("a copy is checked as it is typed, lasts, and reports as the command does", async ({
  page,
}) => {
  await openExample(page);
  const check = (path: string) => runInquest(["check", path, "--public-keys", KEYS]).stdout;
  expect(readFileSync(await save(page, "JSON report"), "utf8")).toBe(check(PACKET));
  await button(page, "Edit a copy").click();
  await editor(page).fill(TEXT.replace('"max_age_seconds": 300', '"max_age_seconds": -1'));
  await expect(page.getByText("requirements row 1, max_age_seconds")).toBeVisible();
  await expect(button(page, "JSON report")).toBeDisabled();
  expect(await seriousAccessibilityFaults(page)).toEqual([]);
  await editor(page).fill(TEXT.replace("4096", "2048"));
  await expect(button(page, "confirmed 6")).toBeVisible();
  await page.reload();
  const copy = await save(page, "Download the copy");
  expect(readFileSync(await save(page, "JSON report"), "utf8")).toBe(check(copy));
  expect(check(copy)).toContain("edited copy");
  await button(page, "Discard the copy").click();
  await expect(editor(page)).toHaveValue(TEXT);
  await button(page, "Undo").click();
  await expect(button(page, "confirmed 6")).toBeVisible();
});

test("a pasted packet that is not JSON is kept and can be mended", async ({ page }) => {
  await page.goto("./");
  await button(page, "Paste").click();
  await page.getByRole("textbox").fill(TEXT.replace('"4.2.0",', '"4.2.0"'));
  await button(page, "Add").click();
  await button(page, "Fix a copy").click();
  await editor(page).fill(TEXT);
  await expect(rows(page)).toHaveCount(10);
});

test("a long packet is mended by row, and scrolls, sorts and exports whole", async ({ page }) => {
  await page.goto("./");
  await drop(page, longPacket(3000, -1));
  await expect(page.getByText("requirements row 2999, max_age_seconds")).toBeVisible();
  await button(page, "Fix a copy").click();
  await expect(editor(page)).toHaveValue(/^\{"id":"r2998"[^}]*\}$/);
  await editor(page).fill((await editor(page).inputValue()).replace("-1", "5"));
  await expect(button(page, "confirmed 2,999")).toBeVisible();
  await page.locator(".data-table").evaluate((table) => table.scrollTo(0, table.scrollHeight));
  await expect(row(page, "r2999")).toContainText("contradicted");
  await button(page, "Status").click();
  const lines = readFileSync(await save(page, "CSV"), "utf8").split("\r\n");
  expect(lines).toHaveLength(3001);
  expect(lines[1]).toMatch(/^r2999,s,n,contradicted,/);
});

test("the exported report draws the same view offline", async ({ page, browser }) => {
  await openExample(page);
  const report = await openFromDisk(browser, await exportReport(page));
  await row(report.page, "cache-purged").click();
  await expect(inspector(report.page)).toContainText("past the limit of 300 s");
  expect(report.trouble).toEqual([]);
});

test("the command's report reads without scripts", async ({ browser }) => {
  const path = test.info().outputPath("packet.html");
  expect(runInquest(["check", PACKET, "--public-keys", KEYS, "--html", path]).status).toBe(1);
  const { page } = await openFromDisk(browser, path, { javaScriptEnabled: false });
  await expect(page.getByRole("region", { name: "Conclusions" }).getByText(SENTENCE)).toBeVisible();
  await expect(page.getByRole("heading", { name: "What would settle it" })).toHaveCount(5);
});
