import { writeFileSync } from "node:fs";
import { test as base, expect, type Page } from "@playwright/test";
import { type StandIn, startStandIn } from "../src/testing/model-server.ts";
import {
  BLUNT_FIX,
  PLANTED_FIX,
  PLANTED_PROMPT,
  plantedAgent,
  plantedBatch,
  plantedTrace,
  USELESS_FIX,
} from "../src/testing/planted-agent.ts";
import { BUILT_CLI } from "./support/inquest.ts";
import { runAsync } from "./support/process.ts";
import {
  drop,
  exportReport,
  openFromDisk,
  runRows,
  seriousAccessibilityFaults,
} from "./support/workbench.ts";

const test = base.extend<{ server: StandIn }>({
  server: async ({ page }, use) => {
    const server = await startStandIn({ cors: true, reply: plantedAgent() });
    await page.goto("./");
    await use(server);
    await server.close();
  },
});

async function connect(page: Page, server: StandIn) {
  await page.getByLabel("Address").fill(server.url);
  await page.getByLabel("Model", { exact: true }).fill("tiny");
  await page.getByRole("button", { name: "Use and test the connection" }).click();
  await page.getByLabel("Replies per decision").fill("10");
}

function add(page: Page, line: string) {
  return page.getByLabel("System prompt").fill(`${PLANTED_PROMPT}\n${line}`);
}

async function finish(page: Page) {
  await page.getByRole("button", { name: "Start" }).click();
  await expect(page.getByText("Finished")).toBeVisible({ timeout: 30_000 });
}

test("on a pattern, the planted fix helps, a useless edit does not, and a blunt one has a price", async ({
  page,
  server,
  browser,
}) => {
  await drop(page, { name: "batch.json", content: plantedBatch({ failing: 2, passing: 2 }) });
  await page.getByRole("link", { name: "Patterns", exact: true }).click();
  await page.getByRole("link", { name: "Try a fix for Extra write" }).click();
  await connect(page, server);
  await add(page, PLANTED_FIX);
  await expect(page.getByRole("button", { name: "Start" })).toBeDisabled();
  await page.getByRole("button", { name: "Infer from the calls" }).click();
  const preview = page.getByRole("region", { name: "What will be sent" });
  await expect(preview).toContainText(`${server.url}/api/chat`);
  await expect(preview).toContainText("At most 80 calls");
  expect(server.chats).toEqual([]);

  await finish(page);
  await expect(page.getByText(/^The change helps: .* No harm was shown/)).toBeVisible();
  expect(await seriousAccessibilityFaults(page)).toEqual([]);
  await page.reload();
  await expect(page.getByText(/^The change helps:/)).toBeVisible();
  expect(server.chats).toHaveLength(80);

  await page.getByText("Try another edit").click();
  await add(page, USELESS_FIX);
  await finish(page);
  await expect(page.getByText(/^The change is not shown to help/)).toBeVisible();
  expect(server.chats).toHaveLength(120);

  await page.getByText("Try another edit").click();
  await add(page, BLUNT_FIX);
  await finish(page);
  await page.getByRole("link", { name: "Open the saved analysis" }).click();
  const report = await openFromDisk(browser, await exportReport(page));
  await expect(report.page.getByRole("region", { name: "What got worse" })).toContainText(
    "In passing runs",
  );
  expect(report.trouble).toEqual([]);
});

test("a step of one run leads to a fix, whose estimate joins the run", async ({ page, server }) => {
  await drop(page, { name: "run.json", content: plantedTrace() });
  await page.goto("./#/runs");
  await runRows(page).getByRole("link").first().click();
  await page.goto(`${page.url().replace(/&.*/, "")}&step=13`);
  await page.getByRole("link", { name: "Would a change fix it?" }).click();
  await connect(page, server);
  await add(page, PLANTED_FIX);
  await finish(page);
  await expect(page.getByText(/^The change helps: .* No passing run was checked/)).toBeVisible();
  await page.getByRole("table", { name: "Decisions" }).getByRole("link").click();
  await expect(page.getByText(/The tried fix changes the chance/).first()).toBeVisible();
});

test("the command's report shows the same answer", async ({ server, browser }) => {
  const [trace, output] = ["batch.json", "fix.html"].map((name) => test.info().outputPath(name));
  writeFileSync(trace, plantedBatch({ failing: 2, passing: 2 }));
  const model = ["--model", "tiny", "--base-url", server.url, "--samples", "10"];
  const change = [
    "--pattern",
    "extra_write:issue_refund",
    "--infer-tools",
    "--append",
    PLANTED_FIX,
  ];
  const args = [BUILT_CLI, "try-fix", trace, ...change, ...model, "--output", output];
  expect((await runAsync(process.execPath, args)).status).toBe(0);
  const { page, trouble } = await openFromDisk(browser, output);
  await expect(page.locator("#viewer").getByText(/^The change helps:/)).toBeVisible();
  expect(trouble).toEqual([]);
});
