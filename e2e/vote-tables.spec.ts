import { expect, type Page, test } from "@playwright/test";
import { drop, seriousAccessibilityFaults } from "./support/workbench.ts";

const SAVED_IN_GERMANY = [
  "Prüfung im Mai;;;;;",
  "id;truth;Jörg;ada;bo;notes",
  "a;pass;Pass;satisfied;fail;spät",
  "b;fail;fail;;FAIL;",
  "c;pass;pass;satisfied;pass;",
].join("\r\n");

const openColumns = (page: Page) => page.getByRole("link", { name: "Columns" }).click();

test("a spreadsheet's votes are answered at once, and a changed mapping lasts", async ({
  page,
}) => {
  await page.goto("./");
  await drop(page, { name: "votes.csv", content: Buffer.from(SAVED_IN_GERMANY, "latin1") });
  await expect(page.locator(".answer")).toBeVisible();
  await expect(page.getByRole("note", { name: "About the table" })).toContainText(
    '"satisfied" (2)',
  );
  await openColumns(page);
  await expect(page.getByText("Read 3 cases and 3 agents")).toBeVisible();
  expect(await seriousAccessibilityFaults(page)).toEqual([]);

  await page.getByRole("button", { name: 'Read "satisfied" as "pass"' }).click();
  await expect(page.getByRole("note", { name: "About the table" })).toBeHidden();
  await page.getByLabel("Read Jörg as").selectOption("Not used");
  await expect(page.getByText("Read 3 cases and 2 agents")).toBeVisible();
  await page.reload();
  await expect(page.getByText("Read 3 cases and 2 agents")).toBeVisible();
  await expect(page.getByLabel("Read the spelling satisfied as")).toHaveValue("pass");

  await page.getByRole("button", { name: "Undo my changes" }).click();
  await expect(page.getByText("Read 3 cases and 3 agents")).toBeVisible();
});

test("votes are taken from the agents of loaded runs", async ({ page }) => {
  const run = (second: string) => ({
    messages: [
      { role: "user", content: "Review this." },
      { role: "assistant", name: "critic", content: "Verdict: pass" },
      { role: "assistant", name: "tester", content: `{"verdict": "${second}"}` },
    ],
  });
  const content = [run("pass"), run("fail")].map((each) => JSON.stringify(each)).join("\n");
  await page.goto("./");
  await drop(page, { name: "reviews.jsonl", content });
  await expect(page.getByRole("link", { name: "Panels" })).toHaveCount(0);
  await page.getByRole("link", { name: "Examples" }).click();
  await page.getByRole("link", { name: "Panels" }).click();
  await page.getByRole("button", { name: "Take votes from the 2 loaded runs" }).click();
  await expect(page.getByText(/critic.*tester/).first()).toBeVisible();
  await openColumns(page);
  await expect(page.getByText("Read 2 cases and 2 agents, with no truth.")).toBeVisible();
});

test("the example opens on advice about its harmful and idle agents", async ({ page }) => {
  await page.goto("./");
  await page.getByRole("button", { name: "Five code reviewers" }).click();
  await expect(page.locator(".answer")).toContainText(/style.*deep_review/);
});

test("a table that does not look like votes can be chosen and mapped by hand", async ({ page }) => {
  const content = "Soll,Eins\nrot,rot\nblau,rot\nblau,blau\n";
  await page.goto("./#/panel");
  await drop(page, { name: "empty.csv", content: "id,truth,ada,bo\n" }, { name: "x.csv", content });
  await expect(page.getByText("column names, with no rows below")).toBeVisible();
  await page.getByRole("button", { name: "Open Panels" }).click();

  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Choose a table of votes" }).click();
  await (await chooser).setFiles({ name: "x.csv", mimeType: "", buffer: Buffer.from(content) });
  await openColumns(page);
  await page.getByLabel("Read Soll as").selectOption("Truth");
  await expect(page.getByText('Read 3 cases and 1 agent, with the truth in "Soll"')).toBeVisible();
  await page.reload();
  await expect(page.getByText("Read 3 cases and 1 agent")).toBeVisible();
});
