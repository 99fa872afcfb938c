import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import {
  downloaded,
  drop,
  inspector,
  openExample,
  openRun,
  runRows,
  seriousAccessibilityFaults,
} from "./support/workbench.ts";

test("the payment example keeps call, response, claim and observation apart", async ({ page }) => {
  await openExample(page, "Twelve refunds");
  await expect(page.getByText("12 runs", { exact: true })).toBeVisible();
  await openRun(page, "trace:1");
  const parts = page.getByRole("article", { name: "Call of refund" }).locator(".action-part");
  await expect(parts).toHaveText([/pay_42/, /Timed out/, /Reports failure/, /Origin: this action/]);
});

test("filters and order live in the URL, and Back undoes them", async ({ page }) => {
  await openExample(page, "bike shop");
  await page.getByRole("button", { name: /^wrong/ }).click();
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await page.reload();
  await expect(runRows(page).getByRole("link")).toHaveText([
    "task 3 trial 1",
    "task 2 trial 1",
    "task 1 trial 1",
  ]);
  for (let step = 0; step < 3; step++) await page.goBack();
  await expect(runRows(page)).toHaveCount(6);
});

test("ordinary runs are listed worst first, by their request, and filtered by status", async ({
  page,
}) => {
  const chat = (request, result, answer) => {
    const call = { id: "1", type: "function", function: { name: "cancel_order", arguments: "{}" } };
    const messages = [
      { role: "user", content: request },
      { role: "assistant", tool_calls: [call] },
      { role: "tool", tool_call_id: "1", content: result },
      { role: "assistant", content: answer },
    ];
    return JSON.stringify({ messages });
  };
  const lines = [
    chat("Cancel my lamp order", '{"ok": true}', "I have cancelled your order."),
    chat("Cancel my sofa order", "Error: already shipped", "I have cancelled your order."),
  ];
  await page.goto("./");
  await drop(page, { name: "chats.jsonl", content: lines.join("\n") });
  const names = runRows(page).getByRole("link");
  await expect(names).toHaveText(["Cancel my sofa order", "Cancel my lamp order"]);
  await expect(page.getByRole("main")).not.toContainText(/right ones|outcome|not checked/i);
  expect(await seriousAccessibilityFaults(page)).toEqual([]);

  await page.getByRole("button", { name: /^supported/ }).click();
  await expect(page).toHaveURL(/status=supported/);
  await expect(names).toHaveText(["Cancel my lamp order"]);
  await page.goBack();
  await page.getByLabel("Filter runs").fill("sofa chats.jsonl");
  await expect(names).toHaveText(["Cancel my sofa order"]);
});

test("ticked runs can be tagged, found by tag and saved as CSV", async ({ page }) => {
  await openExample(page, "bike shop");
  await page.getByLabel("Tick task 1 trial 1").check();
  await page.getByLabel("Tick task 2 trial 1").check();
  await page.getByRole("button", { name: "Tag", exact: true }).click();
  await page.getByLabel("Tag name").fill("=needs review");
  await page.keyboard.press("Enter");
  await page.getByLabel("Filter by tag").selectOption("=needs review");
  await page.reload();
  await expect(runRows(page)).toHaveCount(2);

  const csv = await downloaded(page, () => page.getByRole("button", { name: "CSV" }).click());
  const lines = readFileSync(csv, "utf8").split("\r\n");
  expect(lines).toHaveLength(3);
  expect(lines[2]).toMatch(/^task 1 trial 1,broken,unobserved,wrong_argument\b.*"'=needs review"/);
});

test("a long list draws only the rows in view", async ({ page }) => {
  const line = JSON.stringify({
    messages: [
      { role: "user", content: "Hello" },
      { role: "assistant", content: "Hi" },
    ],
  });
  await page.goto("./");
  await drop(page, { name: "many.jsonl", content: `${line}\n`.repeat(5000) });
  await expect(page.getByText("5,000 runs", { exact: true })).toBeVisible();
  expect(await runRows(page).count()).toBeLessThan(60);
  await page.locator(".data-table").evaluate((table) => table.scrollTo(0, table.scrollHeight));
  await expect(runRows(page).last()).toHaveAttribute("aria-rowindex", "5001");
});

test("the keyboard alone goes from the list to a step's source", async ({ page }) => {
  await openExample(page, "bike shop");
  await page.keyboard.press("/");
  await page.keyboard.type("task 1");
  await expect(runRows(page)).toHaveCount(2);
  await runRows(page).first().getByRole("link").focus();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(inspector(page)).toContainText("Verdict");
  await page.keyboard.press("j");
  await page.keyboard.press("j");
  await expect(inspector(page)).toContainText("/0/traj/1");
  await expect(page).toHaveURL(/step=2/);
});

test("a pin made by key is listed, accessibly", async ({ page }) => {
  await openExample(page, "bike shop");
  await openRun(page, "task 1 trial 1");
  await page.keyboard.press("p");
  await expect(page.getByLabel("Comment")).toBeFocused();
  await expect(page.getByLabel("Comment")).toHaveValue("");
  await page.getByRole("link", { name: "Pins 1" }).click();
  expect(await seriousAccessibilityFaults(page)).toEqual([]);
});

test("a key counts from the moment that its view appears", async ({ page }) => {
  await openExample(page, "bike shop");
  await page.evaluate(() => {
    const observer = new MutationObserver(() => {
      if (!document.body.textContent?.includes("Pin this result")) return;
      observer.disconnect();
      document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "p", bubbles: true }));
    });
    observer.observe(document.body, { childList: true, subtree: true });
  });
  await openRun(page, "task 1 trial 1");
  await expect(page.getByRole("link", { name: "Pins 1" })).toBeVisible();
});
