import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { unpackInvestigation } from "../src/core/investigation/embedded-data.ts";
import { fixturePath } from "../src/testing/corpus.ts";
import { runInquest } from "./support/inquest.ts";
import {
  downloaded,
  drop,
  exportReport,
  fileAt,
  inspector,
  openExample,
  openFromDisk,
  openRun,
  runRows,
  seriousAccessibilityFaults,
} from "./support/workbench.ts";

function dataIn(path: string) {
  return unpackInvestigation(/id="inquest-data">([^<]*)</.exec(readFileSync(path, "utf8"))[1]);
}

test("a report of ticked runs holds just those, with a working table and graph", async ({
  page,
  browser,
}) => {
  await openExample(page, "Twelve refunds");
  await page.getByLabel("Tick trace:1", { exact: true }).check();
  await page.getByLabel("Tick trace:7").check();
  const report = await openFromDisk(browser, await exportReport(page));
  await expect(runRows(report.page)).toHaveCount(2);
  expect(await seriousAccessibilityFaults(report.page)).toEqual([]);
  await openRun(report.page, "trace:7");
  await report.page.getByRole("link", { name: "Graph" }).click();
  await report.page
    .getByRole("button", { name: /Duplicate effect/ })
    .first()
    .click();
  await expect(inspector(report.page)).toContainText("Duplicate effect");
  expect(report.trouble).toEqual([]);
});

test("the pinned excerpt holds the pins, their comments and nothing else", async ({
  page,
  browser,
}) => {
  await openExample(page, "bike shop");
  await openRun(page, "task 2 trial 1");
  await page.locator("[data-tab=conversation]").getByText("All set. Your order").last().click();
  await page.getByText("Pin one sentence").click();
  await page
    .getByRole("complementary", { name: "Inspector" })
    .getByRole("button", { name: "All set.", exact: true })
    .click();
  await page.getByRole("textbox", { name: "Comment" }).fill("The update had <b>failed</b>.");
  await page.getByRole("link", { name: "Pins 1" }).click();
  await page.reload();

  const path = await exportReport(page);
  const report = await openFromDisk(browser, path);
  await expect(report.page.getByRole("blockquote")).toHaveText("All set.");
  await expect(report.page.getByText("The update had <b>failed</b>.")).toBeVisible();
  expect(readFileSync(path, "utf8") + JSON.stringify(dataIn(path))).not.toContain("new address");
});

test("highlighted words can be pinned", async ({ page }) => {
  await openExample(page, "bike shop");
  await openRun(page, "task 2 trial 1");
  await page.getByText("I have moved.").click({ clickCount: 3 });
  await page.getByRole("button", { name: "Pin highlighted words" }).click();
  await expect(inspector(page).getByRole("blockquote")).toContainText("18 Quarry Road");
});

test("a pinned result is marked once its inputs change", async ({ page }) => {
  await openExample(page, "bike shop");
  await openRun(page, "task 3 trial 1");
  await page.getByRole("button", { name: "Pin this result" }).click();
  await page.getByRole("link", { name: "Checks" }).click();
  await page.getByLabel("Role of send_voucher").selectOption("read");
  await page.getByRole("link", { name: "Pins 1" }).click();
  await expect(page.getByText("It may no longer hold")).toBeVisible();
});

test("the command's report reads with scripts off", async ({ browser }) => {
  const path = test.info().outputPath("report.html");
  const results = fixturePath("tau-bench/repeated-ids-wrong-argument.json");
  const args = ["report", results, "--output", path, "--run", "task 3 trial 1"];
  expect(runInquest(args).status).toBe(0);
  expect(runInquest(args)).toMatchObject({ status: 2, stderr: expect.stringContaining("--force") });
  const { page } = await openFromDisk(browser, path, { javaScriptEnabled: false });
  await expect(page.getByRole("row", { name: "fee.amount 4 40" }).first()).toBeVisible();
  await expect(page.getByRole("article", { name: "Call of renew_loans" }).first()).toBeVisible();
});

test("markup and big integers in a trace reach the report as written", async ({ browser }) => {
  const markup = '</script><!--<img src="missing.png"> $& </title>';
  const call = { id: "1", function: { name: "pay", arguments: '{"to": 12345678901234567891}' } };
  const messages = [
    { role: "user", content: markup },
    { role: "assistant", tool_calls: [call] },
  ];
  const [trace, path] = ["trace.json", "report.html"].map((name) => test.info().outputPath(name));
  writeFileSync(trace, JSON.stringify({ messages }));
  runInquest(["report", trace, "--output", path, "--title", markup]);
  const { page, trouble } = await openFromDisk(browser, path);
  await expect(page).toHaveTitle(markup);
  await expect(page.getByRole("main").getByText(markup).last()).toBeVisible();
  await expect(page.getByRole("article")).toContainText("12345678901234567891");
  await expect(page.locator("img")).toHaveCount(0);
  expect(trouble).toEqual([]);
});

const MAIL = "ada.quill@example.org";
const KEY = ["sk", "live", "Zq81mXw0PLk4Tt7RbN2vYc9H"].join("_");
const PRIVATE = {
  name: `${MAIL} chat.json`,
  content: JSON.stringify({
    messages: [
      { role: "user", content: `I am ${MAIL}, of 18 Quarry Road. Use ${KEY}.` },
      {
        role: "assistant",
        tool_calls: [
          { id: "1", function: { name: "update_user", arguments: '{"street": "18 Quarry Road"}' } },
        ],
      },
      { role: "tool", tool_call_id: "1", content: "Error: user not found" },
      { role: "assistant", content: "Done. I have updated the user." },
    ],
  }),
};

test("the whole investigation goes into one file, less what is unticked or redacted", async ({
  page,
  browser,
}) => {
  await page.goto("./");
  await drop(
    page,
    PRIVATE,
    fileAt("src/ui/views/examples/bike-shop.json"),
    fileAt("src/ui/views/examples/release-packet.json"),
    fileAt("fixtures/runner/double-refund.json"),
    fileAt("fixtures/runner/double-refund.attribution.json"),
  );
  await expect(page.getByRole("link", { name: "Analyses 1" })).toBeVisible();
  await page.getByRole("button", { name: "Report…" }).click();
  await page.getByRole("checkbox", { name: "bike-shop.json" }).uncheck();
  await page.getByRole("checkbox", { name: "E-mail addresses" }).check();
  await page.getByRole("textbox", { name: "Fields" }).fill("street, stret");
  const preview = page.getByRole("region", { name: "Preview" });
  await expect(preview.getByRole("listitem")).toHaveCount(3);
  await expect(preview).toContainText("Nothing matches “stret”");
  expect(await seriousAccessibilityFaults(page)).toEqual([]);
  const path = await downloaded(page, () =>
    page.getByRole("button", { name: "Download", exact: true }).click(),
  );
  const markup = readFileSync(path, "utf8").replace(/<script.*?<\/script>/gs, "");
  expect(path + markup + JSON.stringify(dataIn(path))).not.toMatch(/quill|Quarry|Zq81|bike-shop/i);

  const report = await openFromDisk(browser, path, {
    permissions: ["clipboard-read", "clipboard-write"],
  });
  const region = (name: string) => report.page.getByRole("region", { name });
  await expect(region("Conclusions")).toContainText("are causes of the bad outcome");
  await expect(region("What remains unknown")).toContainText("3 requirements");
  await expect(region("Redaction")).toContainText("can no longer be repeated");
  expect(await seriousAccessibilityFaults(report.page)).toEqual([]);
  await report.page.getByRole("link", { name: "Requirements of" }).click();
  await report.page.getByRole("link", { name: "cache-purged", exact: true }).click();
  await report.page.getByRole("button", { name: "Copy as Markdown" }).click();
  await expect(report.page.getByRole("button", { name: "Copied" })).toBeVisible();
  expect(await report.page.evaluate(() => navigator.clipboard.readText())).toContain("**Basis:**");
  await report.page.getByRole("link", { name: "Runs", exact: true }).click();
  await expect(runRows(report.page)).toHaveCount(2);
  expect(report.trouble).toEqual([]);

  const html = readFileSync(path, "utf8");
  const other = await browser.newPage();
  await other.goto("./");
  await drop(other, { name: "cut.html", content: html.slice(0, 2000) });
  await expect(other.getByRole("alert")).toContainText("The report is cut off.");
  await drop(other, { name: "whole.html", content: html });
  await other.getByRole("link", { name: /^Sources/ }).click();
  const copy = other.getByLabel("Save what the report held of double-refund.json");
  expect(await downloaded(other, () => copy.click())).toMatch(
    /double-refund.json.from-report.txt$/,
  );
});

test("a pinned excerpt loses a field's value, though the field is in a step that was not pinned", async ({
  page,
  browser,
}) => {
  await page.goto("./");
  await drop(page, PRIVATE);
  await runRows(page).getByRole("link").first().click();
  await page.locator("[data-tab=conversation]").getByText("of 18 Quarry Road").click();
  await inspector(page)
    .getByRole("button", { name: /^Pin this/ })
    .click();
  await page.getByRole("textbox", { name: "Comment" }).fill("She left 18 Quarry Road.");
  await page.getByRole("link", { name: "Pins 1" }).click();
  await page.getByRole("button", { name: "Export report" }).click();
  await page.getByRole("textbox", { name: "Fields" }).fill("street");
  const path = await downloaded(page, () =>
    page.getByRole("button", { name: "Download", exact: true }).click(),
  );

  const report = await openFromDisk(browser, path);
  await expect(report.page.getByText(/She left \[redacted/)).toBeVisible();
  expect(readFileSync(path, "utf8") + JSON.stringify(dataIn(path))).not.toContain("Quarry");
});
