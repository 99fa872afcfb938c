import { expect, type Page, test } from "@playwright/test";
import { type StandIn, type StandInOptions, startStandIn } from "../src/testing/model-server.ts";
import { PLANTED_STEP, plantedAgent, plantedTrace } from "../src/testing/planted-agent.ts";
import { drop, runRows } from "./support/workbench.ts";

const KEY = "sk-made-up-for-this-test";
const ESTIMATE = /About [\d,]+ tokens \(\$[\d.]+\), and at most/;
const agent = plantedAgent("alone", { high: 1, low: 0 });
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const field = (page: Page, name: string) => page.getByLabel(name, { exact: true });
const finished = (page: Page) =>
  expect(page.getByText("Finished", { exact: true })).toBeVisible({ timeout: 90_000 });

let server: StandIn;
test.use({ contextOptions: { reducedMotion: "reduce" } });
test.afterEach(() => server?.close());

async function setUp(page: Page, provider: string, model: string, options: StandInOptions = {}) {
  server = await startStandIn({ cors: true, apiKey: KEY, reply: agent, ...options });
  await page.goto("./");
  await drop(page, {
    name: "refund.json",
    content: plantedTrace().replace('"tiny"', `"${model}"`),
  });
  const askWhy = page.getByRole("link", { name: "Ask why", exact: true });
  await expect(askWhy.or(runRows(page)).first()).toBeVisible();
  if (await runRows(page).count()) await runRows(page).getByRole("link").first().click();
  await askWhy.first().click();
  await page
    .getByRole("link", { name: `Step ${PLANTED_STEP}` })
    .first()
    .click();
  await field(page, "Server").selectOption(provider);
  await field(page, "Address").fill(provider === "openai" ? `${server.url}/v1` : server.url);
  await field(page, "Key").fill(KEY);
  await expect(field(page, "Model")).toHaveValue(model);
  await expect(page.getByRole("region", { name: "What will be sent" })).toContainText(server.url);
}

for (const [provider, model] of [
  ["openai", "gpt-5.6"],
  ["gemini", "gemini-3-pro-preview"],
] as const) {
  test(`the recorded model is asked through ${provider}`, async ({ page }) => {
    await setUp(page, provider, model);
    await button(page, "Start").click();
    await finished(page);
    await expect(page.locator(".answer").first()).toContainText("get_notes");
    expect(server.refusals).toEqual([]);
  });
}

test("Claude's cost is shown and limited, and its set-up serves the next view", async ({
  page,
}) => {
  await setUp(page, "anthropic", "claude-sonnet-4-5");
  const preview = page.getByRole("region", { name: "What will be sent" });
  await expect(preview).toContainText(ESTIMATE);
  await field(page, "Model").fill("claude-haiku-4-5");
  await field(page, "Cost limit, in dollars").fill("0.003");
  await page.screenshot({ path: test.info().outputPath("before.png") });
  await button(page, "Start").dblclick();
  await expect(page.getByRole("main")).toContainText("would pass the cost limit");
  await expect(page.locator(".model-spend")).toContainText(/^\$0\.00\d+ for/);
  await page.screenshot({ path: test.info().outputPath("limited.png") });
  await field(page, "Cost limit, in dollars").fill("");
  await button(page, "Resume").click();
  await finished(page);
  expect(new Set(server.chats.map(({ model }) => model))).toEqual(new Set(["claude-haiku-4-5"]));
  expect(server.refusals).toEqual([]);

  const calls = server.chats.length;
  await button(page, "Forget the stored replies").click();
  await expect(button(page, "Start")).toBeVisible();
  await button(page, "Undo").click();
  await finished(page);
  expect(server.chats).toHaveLength(calls);

  await page.goto("./#/lab?policy=anthropic");
  await expect(field(page, "Address")).toHaveValue(`${server.url}/v1`);
  await expect(field(page, "Key")).toHaveValue(KEY);
  expect(await page.evaluate(() => JSON.stringify(localStorage) + location.href)).not.toContain(
    KEY,
  );
});

test("the lab gives its cost beforehand, shows its spend and keeps to the limit", async ({
  page,
}) => {
  server = await startStandIn({ cors: true });
  const lab = `./#/lab?policy=openai&server=${server.url}/v1&model=gpt-4o`;
  await page.goto(`${lab}&tab=attribution&over=context&method=leave_one_out`);
  await expect(page.getByRole("main")).toContainText(ESTIMATE);
  expect(server.chats).toEqual([]);
  await button(page, "Play the episode").click();
  await expect(page.getByText(/^Spent \$[\d.]+ for/)).toBeVisible();
  for (const tab of ["Attribution", "Evaluation"]) {
    await page.getByRole("link", { name: tab, exact: true }).click();
    await field(page, "Cost limit, in dollars").fill("");
    await expect(page.locator(".model-cost")).toContainText(ESTIMATE);
    await page.screenshot({ path: test.info().outputPath(`${tab}.png`) });
    await field(page, "Cost limit, in dollars").fill("0.02");
    await button(page, "Start").click();
    await expect(page.getByRole("main")).toContainText("would pass the cost limit");
    await expect(page.locator(".model-spend")).toContainText(/^\$0\.0[012]\d* for/);
    await expect(button(page, "Resume")).toBeVisible();
    await page.screenshot({ path: test.info().outputPath(`${tab}-limited.png`) });
  }
});

test("a page that may not reach this machine is told of the permission", async ({
  playwright,
  launchOptions,
  baseURL,
}) => {
  server = await startStandIn({ cors: true });
  const { port } = new URL(`${baseURL}`);
  const args = [
    ...(launchOptions.args ?? []),
    `--ip-address-space-overrides=127.0.0.1:${port}=public`,
  ];
  const browser = await playwright.chromium.launch({ ...launchOptions, args });
  try {
    test.skip(Number.parseInt(browser.version(), 10) < 142, "This browser has no such permission.");
    const page = await browser.newPage({ serviceWorkers: "block" });
    await page.goto(`${baseURL}#/lab?policy=ollama&server=${server.url}&model=tiny`);
    await button(page, "Use and test the connection").click();
    await expect(page.locator("form .model-note")).toContainText("local network access");
    expect(server.requests).toEqual([]);
  } finally {
    await browser.close();
  }
});

test("a job gives the same diagnosis as the connection test", async ({ page }) => {
  await setUp(page, "openai", "tiny", { cors: false });
  await button(page, "Start").click();
  await expect(
    page.getByText(`The server at ${server.url} is running, but it does not allow`),
  ).toHaveCount(1);
});
