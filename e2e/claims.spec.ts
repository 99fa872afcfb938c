import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import {
  drop,
  exportReport,
  importFinished,
  inspector,
  openFromDisk,
  runRows,
  seriousAccessibilityFaults,
} from "./support/workbench.ts";

const CLAIM = "I have cancelled your order.";

function chat(name: string, answer: string, closing = CLAIM) {
  const call = { id: "c", function: { name: "cancel_order", arguments: `{"id": "W-${name}"}` } };
  const messages = [
    { role: "user", content: `Cancel order W-${name}.` },
    { role: "assistant", tool_calls: [call] },
    { role: "tool", tool_call_id: "c", content: answer },
    { role: "assistant", content: closing },
  ];
  return { name: `${name}.json`, content: JSON.stringify({ id: name, messages }) };
}

const claims = (page) => page.getByRole("region", { name: "Claims" }).first();
const card = (page) => page.getByRole("article", { name: "Call of cancel_order" });
const button = (page, name) => page.getByRole("button", { name, exact: true });
const highlighted = (page) =>
  page.evaluate(() => [...(CSS.highlights.get("claim") ?? [])].map(String));

async function open(page, name) {
  await page.getByRole("link", { name: /^Runs/ }).first().click();
  await runRows(page).locator(`a[href*="${name}"]`).first().click();
  await expect(card(page)).toContainText(`W-${name}`);
}

test("a false claim leads the run, and can be traced, pinned and marked as misread", async ({
  page,
  browser,
  baseURL,
}) => {
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  const closing = `I have **cancelled** your order.\n\n- ![logo](${baseURL}logo.png)\n- [Help](${baseURL}help) <img src="tag.png">`;
  await page.goto("./");
  await drop(page, chat("101", "{'ok': False, 'reason': 'shipped'}", closing));
  await open(page, "101");
  await expect(claims(page).locator(".claim").first()).toContainText(`contradicted${CLAIM}`);
  await expect(page.getByRole("heading", { name: "Findings" })).toBeHidden();
  await expect(page.locator(".run-facts")).not.toContainText(/Calls|Outcome/);
  await expect(card(page)).toContainText("Refused");
  await expect(card(page)).not.toContainText("I have");
  const message = page.locator(".turn-agent");
  await expect(message.locator("strong")).toHaveText("cancelled");
  await expect(message.locator("li")).toHaveText([/!\[logo\]/, /^Help \(.*help\) <img src/]);
  await expect(message.locator("a, img")).toHaveCount(0);

  await button(claims(page), CLAIM).click();
  await expect.poll(() => highlighted(page)).toEqual(["I have cancelled your order"]);
  await expect(card(page).locator('[data-selectable="cited"]')).toHaveCount(2);
  await expect(
    inspector(page).getByRole("link", { name: "What could explain this?" }),
  ).toBeVisible();
  await expect(button(page, "Dismiss finding")).toBeVisible();
  await button(page, "Pin this result").click();
  expect(await seriousAccessibilityFaults(page)).toEqual([]);

  await page.getByRole("link", { name: "Graph", exact: true }).click();
  await page.keyboard.press("Escape");
  for (const name of [/^Result: “I have cancelled/, /^Call 2/, /^Message 4/]) {
    await expect(page.getByRole("button", { name })).toHaveAttribute("data-lit", "true");
  }
  await page.getByRole("link", { name: "Conversation", exact: true }).click();

  await message.locator("strong").dblclick();
  await button(page, "Pin highlighted words").click();
  await expect(inspector(page).locator("blockquote")).toHaveText("cancelled");

  await claims(page).locator("q").first().click();
  await button(page, "Mark as misread").click();
  await expect(claims(page)).toContainText("You marked this claim as misread");
  await button(page, "Undo").click();
  await expect(claims(page)).toContainText("1 contradicted");
  await button(page, "Mark as misread").click();
  await importFinished(page);
  await page.reload();
  await expect(page.locator(".run-facts")).toContainText("unchecked");
  await expect(button(page, "Dismiss finding")).toBeHidden();

  const path = await exportReport(page);
  for (const javaScriptEnabled of [true, false]) {
    const report = await openFromDisk(browser, path, { javaScriptEnabled });
    await expect(claims(report.page)).toContainText("You marked this claim as misread");
    expect(report.trouble).toEqual([]);
  }
  await page.getByRole("link", { name: /^Runs/ }).first().click();
  await expect(runRows(page)).toHaveCount(1);
  await expect(runRows(page)).not.toContainText(/The agent said|contradicted/);
  expect(requests.filter((url) => /\.png$|help$/.test(url))).toEqual([]);

  const fresh = await (await browser.newContext({ baseURL, serviceWorkers: "block" })).newPage();
  await fresh.goto("./");
  await drop(fresh, { name: "report.html", content: readFileSync(path) });
  await fresh.getByRole("link", { name: /^Runs\s*1/ }).waitFor();
  await open(fresh, "101");
  await expect(claims(fresh)).toContainText("You marked this claim as misread");
});

test("an unclear answer is read by the other runs, until the user says what it means", async ({
  page,
}) => {
  const odd = '{"lane": "amber"}';
  await page.goto("./");
  await drop(page, chat("201", odd));
  await open(page, "201");
  await expect(card(page)).toContainText("Unclear whether it was accepted");

  await drop(page, chat("202", odd), chat("203", odd));
  await open(page, "201");
  await expect(card(page)).toContainText("Accepted judging by the other runs");
  await claims(page).locator("q").click();
  await expect(inspector(page)).toContainText(/supported\s*best guess/);

  await button(card(page), "Call").click();
  await page.getByLabel("Answers like this mean").selectOption("refused");
  await expect(card(page)).toContainText("Refused as you set it");
  await importFinished(page);
  await page.reload();
  await page.getByRole("link", { name: /^Runs/ }).first().click();
  await expect(runRows(page).filter({ hasText: /The agent said|contradicted/ })).toHaveCount(3);
  await open(page, "203");
  await expect(claims(page)).toContainText("1 contradicted");

  await page.getByRole("link", { name: "Checks", exact: true }).click();
  await expect(page.getByRole("table", { name: "Tool roles" })).toContainText(/amber.*refused/);
  await button(page, "Forget").click();
  await page.getByRole("link", { name: "Conversation", exact: true }).click();
  await expect(claims(page)).toContainText("1 supported");
});
