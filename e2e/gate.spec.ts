// What the command line fails on is shown in the page too, and a run is counted once.
import { readFileSync } from "node:fs";
import { expect, type Page, test } from "@playwright/test";
import { fixturePath } from "../src/testing/corpus.ts";
import { tagRun } from "./support/investigations.ts";
import { drop, fileAt, importFinished, inspector, runRows } from "./support/workbench.ts";

const follow = (page: Page, name: RegExp) => page.getByRole("link", { name }).first().click();

async function add(page: Page, path: string) {
  if (path.endsWith(".json")) return drop(page, fileAt(fixturePath(path)));
  await page.locator("input[webkitdirectory]").first().setInputFiles(fixturePath(path));
  await expect(page.getByText(/^Added/).last()).toBeVisible();
  await importFinished(page);
}

const UNMATCHED = /unknown|not applicable/;

/** The input, its contract, the rule's state in each run, and what the page then says. */
const CASES: [string, string, (string | RegExp)[], string?][] = [
  ["snapshots/borrowed", "snapshots/contract", ["unknown", "met"]],
  ["snapshots/cancelled-out", "snapshots/contract", ["broken", "met"]],
  ["split-trace/rotated", "split-trace/contract", ["broken"]],
  ["forbidding-rules/push.json", "forbidding-rules/push.contract", ["broken"]],
  ["forbidding-rules/text-amount.json", "forbidding-rules/amount.contract", ["broken"]],
  ...Object.entries({
    forbidden: "delete_user",
    tools: "refund_order",
    path: "arguments.amount",
  }).map(([slip, nearest]): (typeof CASES)[0] => [
    "forbidding-rules/refund.json",
    `forbidding-rules/misspelt-${slip}.contract`,
    [UNMATCHED],
    `Did you mean ${nearest}?`,
  ]),
];

for (const [input, contract, states, said] of CASES) {
  test(`${input} under ${contract}`, async ({ page }) => {
    await page.goto("./");
    await add(page, `gate/${input}`);
    await add(page, `gate/${contract}.json`);
    await follow(page, /^Contract/);
    const rows = page.getByRole("table", { name: "Runs by rules" }).locator("tbody tr");
    await expect(rows).toHaveCount(states.length);
    await expect(rows).toContainText(states);
    if (said) await expect(page.getByRole("main")).toContainText(said);
    await page.reload();
    await rows.first().getByRole("link").last().click();
    await expect(inspector(page)).toContainText(states[0]);
  });
}

test("Langfuse's pages are one run, whose claim is contradicted", async ({ page }) => {
  await page.goto("./");
  await add(page, "gate/split-trace/langfuse-pages");
  await expect(runRows(page)).toHaveCount(1);
  await runRows(page).getByRole("link").first().click();
  await expect(page.getByRole("main")).toContainText('but refund had failed with "card declined"');
});

for (const folder of ["cutline", "mostbad", "lfs", "pyrepr", "targz", "zero"]) {
  test(`the loss in unread/${folder} is named`, async ({ page }) => {
    await page.goto("./");
    await add(page, `unread/${folder}`);
    await expect(page.getByRole("alert")).toContainText(/bad\.|runs\.jsonl/);
    await page.reload();
    await expect(page.getByRole("region", { name: "Not read" })).toContainText(/bad\.|runs\.jsonl/);
  });
}

test("dismissing one failed test does not dismiss forty in another task", async ({ page }) => {
  await page.goto("./");
  await add(page, "gate/baseline/old/typo.json");
  await runRows(page).getByRole("link").first().click();
  await page.getByRole("main").getByRole("button", { name: "All tests pass." }).first().click();
  await page.getByRole("button", { name: "Dismiss finding" }).click();
  await page.getByLabel("Reason").fill("Flaky.");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Dismissed: Flaky.")).toBeVisible();
  await add(page, "gate/baseline/new/billing.json");
  await follow(page, /^Patterns/);
  await expect(page.getByRole("button", { name: "Dismissed (1)" })).toBeVisible();
  await expect(page.getByRole("table", { name: "Patterns" })).toContainText(/tests/i);
});

test("a double click on an example adds it once", async ({ page }) => {
  await page.goto("./");
  await page.getByRole("button", { name: "bike shop" }).dblclick();
  await expect(page.getByText(/^Added/).first()).toBeVisible();
  await importFinished(page);
  await expect(runRows(page)).toHaveCount(6);
});

const SHOP = readFileSync("src/ui/views/examples/bike-shop.json", "utf8");
const LOG = readFileSync(fixturePath("claude-code/split-reply.jsonl"), "utf8");

for (const [what, first, name, content, runs] of [
  ["a renamed copy", SHOP, "copy.json", SHOP, 6],
  ["the whole file after a cut-off one", SHOP.slice(0, SHOP.length * 0.6), "b.json", SHOP, 6],
  ["a log that has grown", LOG.split("\n").slice(0, 5).join("\n"), "a.json", LOG, 1],
] as const) {
  test(`${what} counts each run once, which keeps its tag and pin`, async ({ page }) => {
    await page.goto("./");
    await drop(page, { name: "a.json", content: first });
    await follow(page, /^Runs/);
    const id = await runRows(page).getByRole("link").first().getAttribute("data-run");
    await tagRun(page, id, "review");
    await runRows(page).getByRole("link").first().click();
    await page.getByRole("button", { name: "Pin this result" }).click();
    await page.getByRole("textbox", { name: "Comment" }).fill("My note");
    await follow(page, /^Runs/);

    await drop(page, { name, content });
    await expect(page.getByRole("link", { name: /^Sources 2/ })).toBeVisible();
    await page.reload();
    await follow(page, /^Runs/);
    await expect(runRows(page)).toHaveCount(runs);
    await expect(page.getByRole("region", { name: "Not read" })).toHaveCount(0);
    await runRows(page).filter({ hasText: "review" }).getByRole("link").first().click();
    await expect(page.getByRole("textbox", { name: "Comment" })).toHaveValue("My note");
  });
}

test("a split trace is searched whole, and parts again when a file is removed", async ({
  page,
}) => {
  await page.goto("./");
  await add(page, "gate/split-trace/rotated");
  await page.goto("./#/search?q=I refunded");
  await expect(page.getByRole("main")).toContainText("in 1 step of 1 run");
  await follow(page, /^Sources/);
  await page.getByRole("button", { name: /^Remove .*t-1/ }).click();
  await follow(page, /^Runs/);
  await expect(runRows(page)).toHaveCount(1);
  await runRows(page).getByRole("link").first().click();
  await expect(page.getByRole("article", { name: /^Call of/ })).toHaveCount(1);
});
