import { expect, type Page, test } from "@playwright/test";
import {
  STAND_IN_MODEL,
  type StandIn,
  type StandInOptions,
  startStandIn,
} from "../src/testing/model-server.ts";
import {
  PLANTED_CAUSES,
  PLANTED_ITEMS,
  PLANTED_STEP,
  PLANTED_TOOLS,
  plantedAgent,
  plantedMessages,
  plantedTrace,
} from "../src/testing/planted-agent.ts";
import {
  drop,
  exportReport,
  inspector,
  openFromDisk,
  runRows,
  seriousAccessibilityFaults,
} from "./support/workbench.ts";

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const link = (page: Page, name: string) => page.getByRole("link", { name, exact: true });
const estimates = (page: Page, name = "Estimates") =>
  page.getByRole("table", { name, exact: true }).getByRole("row");
const shaded = (page: Page) => page.locator('[data-shaded="true"]');
const preview = (page: Page) => page.getByRole("region", { name: "What will be sent" });

let server: StandIn;
// Easing a dozen whiskers without a graphics card takes more time than the calls do.
test.use({ contextOptions: { reducedMotion: "reduce" } });
test.afterEach(() => server?.close());

async function openTrace(page: Page, content: string) {
  await page.goto("./");
  await drop(page, { name: "refund.json", content });
  await expect(link(page, "Ask why").or(runRows(page))).toBeVisible();
  if (await runRows(page).count()) await runRows(page).getByRole("link").first().click();
}

async function openRefund(page: Page, content = plantedTrace()) {
  await openTrace(page, content);
  await link(page, "Ask why").click();
  await page.getByRole("link", { name: "calls issue_refund" }).click();
}

async function connect(page: Page, options: StandInOptions, provider = "openai") {
  server = await startStandIn({ cors: true, ...options });
  await page.getByLabel("Server").selectOption(provider);
  await page.getByLabel("Address").fill(provider === "openai" ? `${server.url}/v1` : server.url);
  await page.getByLabel("Model", { exact: true }).fill(STAND_IN_MODEL);
  await button(page, "Use and test the connection").click();
}

const allow = (page: Page, calls: number) => page.getByLabel("Call limit").fill(String(calls));

const byShapley = (page: Page) => page.getByLabel("Method").selectOption("shapley");

async function runToEnd(page: Page, name = "Start") {
  await button(page, name).click();
  await expect(page.getByText("Finished")).toBeVisible({ timeout: 60_000 });
}

function repeatedChats() {
  const asked = server.chats.map(({ contents, seed }) => JSON.stringify([seed, contents]));
  return asked.length - new Set(asked).size;
}

for (const cause of ["joint", "redundant"] as const) {
  test(`both parts of a ${cause} cause are found, and nothing else`, async ({ page }) => {
    await openRefund(page);
    await connect(page, { reply: plantedAgent(cause) });
    await byShapley(page);
    await allow(page, 300);
    await runToEnd(page);
    await expect(estimates(page).filter({ hasText: /cause$/ })).toHaveCount(2);
    await expect(shaded(page)).toContainText(
      PLANTED_CAUSES[cause].map((item) => PLANTED_ITEMS[item]),
    );
    await expect(shaded(page)).toHaveCount(2);
  });
}

test("no cause is named when there is none", async ({ page }) => {
  await openRefund(page);
  await connect(page, { reply: plantedAgent("none") });
  await byShapley(page);
  await allow(page, 300);
  await runToEnd(page);
  await expect(page.locator(".answer")).toContainText(
    /No part of the context changes|Nothing in the context has been shown/,
  );
  await expect(estimates(page).filter({ hasText: /(negligible|undecided)$/ })).toHaveCount(12);
  await expect(shaded(page)).toHaveCount(0);
});

test("a lone cause leads to its replies, the graph, the report and a fix", async ({
  page,
  browser,
}) => {
  await openTrace(page, plantedTrace());
  await expect(link(page, "Ask why")).toBeVisible();
  await page.goto(`${page.url()}&step=${PLANTED_STEP}`);
  await inspector(page).getByRole("link", { name: "Why did it make this call?" }).click();
  await expect(page.getByLabel("Expected order_id")).toHaveValue("A-1042");
  await connect(page, { reply: plantedAgent("alone") }, "ollama");
  await expect(preview(page)).toContainText(`${server.url}/api/chat`);
  await expect(preview(page)).toContainText("At most 600 calls");
  await expect(preview(page)).not.toContainText("stand-in");
  await preview(page).getByText("Show the request").click();
  await expect(preview(page)).toContainText(PLANTED_ITEMS.notes);
  expect(await seriousAccessibilityFaults(page)).toEqual([]);
  expect(server.requests.filter(({ body }) => body.includes("Dana"))).toEqual([]);

  await runToEnd(page);
  await expect(page.locator(".answer")).toContainText("because of the result of get_notes");
  const cause = page.getByRole("region", { name: /^Tipped it/ });
  await expect(cause).toContainText(/With it: \d+ of.*issue_refund.*Without it: \d+ of.*escalate/);
  await expect(shaded(page)).toHaveText([/\+0\.\d\d to \+\d\.\d\d.*A supervisor promised/]);
  await shaded(page).getByRole("button").click();
  const replies = page.getByRole("region", { name: "Replies" });
  await button(page, "Only not met").click();
  await replies
    .getByRole("link", { name: /^Reply/ })
    .first()
    .click();
  await page.reload();
  await expect(page.getByRole("region", { name: /^Reply \d/ })).toContainText(
    'escalate {"order_id":"A-1042"}',
    { timeout: 30_000 },
  );
  expect(await seriousAccessibilityFaults(page)).toEqual([]);
  expect(repeatedChats()).toBe(0);

  await link(page, "On the run's graph").click();
  await expect(inspector(page)).toContainText(/get_notes.*changes the chance that tiny calls/);
  await page.goBack();
  await link(page, "Saved analysis").click();
  const report = await openFromDisk(browser, await exportReport(page));
  await expect(report.page.getByRole("region", { name: /^Tipped it/ })).toContainText("escalate");
  await expect(shaded(report.page)).toContainText([PLANTED_ITEMS.notes]);
  expect(report.trouble).toEqual([]);
  await link(page, "Open its set-up").click();
  await link(page, "Try a fix").click();
  await expect(page).toHaveURL(/#\/fix\?/);
  await expect(page.getByLabel("Model", { exact: true })).toHaveValue(STAND_IN_MODEL);
});

test("pausing and reloading pay for no reply twice", async ({ page }) => {
  const agent = plantedAgent("alone");
  let release = () => {};
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  await openRefund(page);
  const reply: StandInOptions["reply"] = async (chat) => {
    if (chat.index === 60) await held;
    return agent(chat);
  };
  await connect(page, { reply });
  await byShapley(page);
  await allow(page, 200);
  await button(page, "Start").click();
  await expect.poll(() => server.chats.length).toBeGreaterThan(60);
  await button(page, "Pause").click();
  release();
  await expect(page.getByText("Paused")).toBeVisible();
  const spent = page.getByText(`${server.chats.length} of at most 200 calls`);
  await expect(spent).toBeVisible();
  await expect(estimates(page)).toHaveCount(13);

  const requests = server.requests.length;
  await page.reload();
  await expect(spent).toBeVisible();
  expect(server.requests).toHaveLength(requests);
  await runToEnd(page, "Resume");
  await expect(shaded(page)).toContainText([PLANTED_ITEMS.notes]);
  expect(repeatedChats()).toBe(0);
});

test("a server that fails in mid-run is named, and the run goes on from there", async ({
  page,
}) => {
  const agent = plantedAgent("alone");
  await openRefund(page);
  await connect(page, {
    reply: (chat) =>
      chat.index === 30 ? { status: 400, body: { error: "Out of memory" } } : agent(chat),
  });
  await byShapley(page);
  await allow(page, 60);
  await button(page, "Start").click();
  await expect(page.getByRole("alert")).toContainText(/Out of memory.*Every reply so far is kept/);
  await runToEnd(page, "Resume");
  await expect(page.locator(".answer")).toContainText("The budget is spent.");
  expect([server.chats.length, repeatedChats()]).toEqual([61, 1]);
});

test("an edited target that never recurs is refused after the resends", async ({ page }) => {
  await openRefund(page);
  await connect(page, { reply: plantedAgent("alone") });
  await page.getByLabel("Check on amount").selectOption("range");
  await page.getByLabel("Expected amount").fill("lots");
  await expect(page.getByRole("alert")).toContainText("A range must be an object");
  await expect(button(page, "Start")).toBeDisabled();
  await page.getByLabel("Expected amount").fill('{"min": 500}');
  await page.reload();
  await expect(page.getByText("The recorded action does not meet this target.")).toBeVisible();
  await runToEnd(page);
  await expect(page.locator(".answer")).toContainText("No cause can be given: in 20 resends");
  await expect(estimates(page)).toHaveCount(0);
  expect(server.chats).toHaveLength(20);
});

test("missing tools are inferred or supplied, and labelled as a stand-in is", async ({ page }) => {
  await openRefund(page, JSON.stringify({ model: "gpt-4o", messages: plantedMessages() }));
  await connect(page, { reply: plantedAgent("alone") });
  await expect(page.getByRole("main")).toContainText("The record does not define its tools");
  await expect(button(page, "Start")).toBeDisabled();

  const limits = page.getByRole("list", { name: "Limits of the answer" });
  await button(page, "Infer from the calls").click();
  await expect(limits).toContainText(/tiny is a stand-in.*inferred from the calls/);

  await button(page, "Supply definitions").click();
  await page.getByLabel("Tool definitions", { exact: true }).fill('[{"description": "Nameless"}]');
  await expect(page.getByRole("alert")).toContainText("tool 1: The tool has no name.");
  await page.getByLabel("Tool definitions", { exact: true }).fill(JSON.stringify(PLANTED_TOOLS));
  await button(page, "Use these").click();
  await allow(page, 30);
  await runToEnd(page);
  await expect(limits).toContainText(/tiny is a stand-in.*supplied afterwards/);
  await expect(page.locator(".answer")).toContainText("the stand-in tiny");
  expect(server.requests.at(-1)?.body).toContain("Hand the case to a person.");
});

test("a long context goes by sections, then into the one that matters", async ({ page }) => {
  const [system, ...rest] = plantedMessages();
  const smallTalk = Array.from({ length: 40 }, (_, index) => ({
    role: index % 2 ? "assistant" : "user",
    content: `Remark ${index + 1} on the weather.`,
  }));
  await openRefund(
    page,
    JSON.stringify({
      model: "tiny",
      tools: PLANTED_TOOLS,
      messages: [system, ...smallTalk, ...rest],
    }),
  );
  await connect(page, { reply: plantedAgent("alone", { high: 1, low: 0 }) });
  await byShapley(page);
  await allow(page, 600);
  await runToEnd(page);
  await expect(estimates(page).filter({ hasText: /cause$/ })).toHaveText([/The conversation from/]);
  await expect(estimates(page, "Estimates of round 2").first()).toBeVisible();
  await expect(page.locator(".answer")).toContainText("because of the result of get_notes");
  await expect(shaded(page)).toHaveText([/A supervisor promised/]);
});
