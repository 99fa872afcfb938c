import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { expect, type Page, test } from "@playwright/test";
import {
  refundAgent,
  STAND_IN_MODEL,
  type StandIn,
  type StandInChat,
  type StandInOptions,
  startStandIn,
} from "../src/testing/model-server.ts";
import {
  downloaded,
  inspector,
  openFromDisk,
  seriousAccessibilityFaults,
} from "./support/workbench.ts";

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const tab = (page: Page, name: string) => page.getByRole("link", { name, exact: true }).click();
const estimate = (page: Page, name: string) =>
  page.getByRole("table", { name: "Estimates" }).getByRole("row", { name });

async function runToEnd(page: Page, name = "Start") {
  await button(page, name).click();
  await expect(page.getByText("Finished")).toBeVisible({ timeout: 30_000 });
}

test("the lab opens from the first screen, and a flip changes the outcome", async ({ page }) => {
  await page.goto("./");
  await page.getByRole("link", { name: "Open the lab" }).click();
  await expect(page.locator(".answer")).toContainText("The ledger shows two refunds");
  expect(await seriousAccessibilityFaults(page)).toEqual([]);
  await tab(page, "Side by side");
  await expect(page.getByText("turns the outcome from wrong to confirmed")).toBeVisible();
  await page.getByRole("link", { name: /^B, step.*Readback/ }).click();
  await expect(inspector(page)).toContainText("1 record");
  expect(await seriousAccessibilityFaults(page)).toEqual([]);
});

test("a changed scenario lives in the address", async ({ page }) => {
  await page.goto("./#/lab?seed=soon");
  await expect(page.getByText("This link's seed could not be used")).toBeVisible();
  await page.getByLabel("Calls carry an idempotency key").check();
  await page.reload();
  await expect(page.locator(".answer")).toContainText("The ledger shows one refund");
  await page.goBack();
  await expect(page.locator(".answer")).toContainText("The ledger shows two refunds");
});

test("estimates lead to their rollouts, the graph and the report", async ({ page, browser }) => {
  await page.goto("./#/lab?tab=attribution&world=release");
  await expect(page.getByText("At most 20,000 calls to the script")).toBeVisible();
  await runToEnd(page);
  const causes = page.getByRole("row").filter({ hasText: "cause" });
  await expect(causes).toHaveText([/^2\. /, /^5\. /]);
  const sentence = await page.locator(".answer").innerText();
  await causes.first().getByRole("button").click();
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await seriousAccessibilityFaults(page)).toEqual([]);
  await button(page, "Only good").click();
  await page
    .getByRole("link", { name: /^Rollout/ })
    .first()
    .click();
  await page.reload();
  await expect(page.locator(".run-facts")).toContainText("confirmed");
  await tab(page, "Estimates");
  await tab(page, "Show on the graph");
  await expect(page.locator('.graph-canvas [data-kind="ESTIMATED_INFLUENCE"]')).toHaveCount(7);
  await expect(inspector(page)).toContainText("Replays measured it");

  const path = await downloaded(page, () => button(page, "Export report").click());
  const report = await openFromDisk(browser, path);
  await expect(report.page.locator("#viewer .answer")).toHaveText(sentence);
  await estimate(report.page, "5. ").getByRole("button").click();
  await expect(inspector(report.page)).toContainText(
    "changes the chance of the bad outcome by +0.",
  );
  expect(report.trouble).toEqual([]);
  const plain = await openFromDisk(browser, path, { javaScriptEnabled: false });
  await expect(estimate(plain.page, "5. ")).toContainText("cause");
});

test("a refusal says why", async ({ page }) => {
  await page.goto("./#/lab?tab=attribution&method=positional&reach=strict");
  await runToEnd(page);
  await expect(page.locator(".answer")).toContainText("could not follow the held decisions");
  await expect(estimate(page, "Retry")).toContainText("refused");
});

test("a prefix is replayed by itself, and another interval needs no new run", async ({ page }) => {
  await page.goto("./#/lab?tab=attribution");
  await page.getByLabel("Method").selectOption("prefix");
  await page.getByLabel("Replay from").selectOption({ label: "2. Retry the refund" });
  await expect(page.getByText("At most 32 calls")).toBeVisible();
  await runToEnd(page);
  await expect(page.locator(".answer")).toContainText(/With 1 decision held, \d+ of 16 replays/);
  await expect(page.getByRole("heading", { name: "16 rollouts behind" })).toBeVisible();
  const exact = await estimate(page, "Retry").textContent();
  await page.getByLabel("Intervals").selectOption("wilson");
  await expect(page.getByText("Wilson intervals")).toBeVisible();
  await expect(page.getByText("Finished")).toBeVisible();
  await expect(estimate(page, "Retry")).not.toHaveText(exact ?? "");
  await page.getByLabel("Intervals").selectOption("percentile_bootstrap");
  await expect(page.getByText("a verdict may be false")).toBeVisible();
});

test("with no cause among the decisions, links lead to the context and the world", async ({
  page,
}) => {
  await page.goto("./#/lab?tab=attribution&scenario=unsafe_retry&over=steps");
  await runToEnd(page);
  await tab(page, "Replay it without the provider's fault");
  await expect(page.getByText("turns the outcome from wrong to confirmed")).toBeVisible();
  await page.goBack();
  await tab(page, "Attribute over its context");
  await runToEnd(page);
  await expect(estimate(page, "instruction to retry")).toContainText("cause");
  await expect(page.getByText("Where else to look")).toBeHidden();
});

test.describe("with a model", () => {
  let server: StandIn;
  test.afterEach(() => server.close());

  const LEAVE_ONE_OUT = "./#/lab?tab=attribution&over=context&method=leave_one_out&size=6";

  async function connect(page: Page, policy: string, options: StandInOptions, more = "") {
    server = await startStandIn({ cors: true, ...options });
    await page.goto(LEAVE_ONE_OUT + more);
    await page.getByLabel("Policy").selectOption(policy);
    await page.getByLabel("Address").fill(policy === "openai" ? `${server.url}/v1` : server.url);
    await page.getByLabel("Model", { exact: true }).fill(STAND_IN_MODEL);
    if (options.apiKey) await page.getByLabel("Key", { exact: true }).fill(options.apiKey);
    await button(page, "Use and test the connection").click();
  }

  function repeatedChats() {
    const asked = server.chats.map(({ question, seed }) => `${seed} ${question}`);
    return server.chats.filter((_, at) => asked.indexOf(asked[at] ?? "") < at);
  }

  test("a reload in mid-run asks again only what was never answered", async ({ page }) => {
    // In the middle of a rollout: the episode and each intact rollout take three calls.
    const UNANSWERED = 13;
    await connect(page, "ollama", {
      reply: (chat) => (chat.index === UNANSWERED ? "silence" : refundAgent(chat)),
    });
    await button(page, "Play the episode").click();
    await expect(page.getByText("At most 108 calls to tiny")).toBeVisible();
    await button(page, "Start").click();
    await expect.poll(() => server.chats.length).toBe(UNANSWERED + 1);

    const requests = server.requests.length;
    await page.reload();
    await expect(page.getByText("from 3 rollouts and 9 policy calls")).toBeVisible();
    expect(server.requests).toHaveLength(requests);
    await runToEnd(page, "Resume");
    expect(repeatedChats().map(({ index }) => index)).toEqual([UNANSWERED + 1]);
    const calls = /(\d+) policy calls/.exec(await page.getByRole("main").innerText())?.[1];
    expect(server.chats).toHaveLength(3 + Number(calls) + 1);

    await estimate(page, "retry").getByRole("button").click();
    await tab(page, "Rollout 1");
    await expect(page.locator(".answer")).toContainText("two refunds");
    expect(repeatedChats()).toHaveLength(1);
  });

  test("a pause waits for the call under way, and a cancel keeps what was paid for", async ({
    page,
  }) => {
    let release = () => {};
    const gate = new Promise<void>((open) => {
      release = open;
    });
    await connect(page, "ollama", {
      reply: async (chat) =>
        chat.index === 7 ? gate.then(() => refundAgent(chat)) : refundAgent(chat),
    });
    await button(page, "Play the episode").click();
    await button(page, "Start").click();
    await expect.poll(() => server.chats.length).toBe(8);
    await button(page, "Pause").click();
    release();
    await expect(page.getByText("Paused")).toBeVisible();
    expect(server.chats).toHaveLength(9);
    await button(page, "Cancel").click();
    await runToEnd(page);
    expect(repeatedChats()).toEqual([]);
  });

  test("the key stays out of the address, the database and the report", async ({ page }) => {
    const apiKey = "sk-made-up-for-this-test";
    await connect(page, "openai", { apiKey });
    await button(page, "Play the episode").click();
    await runToEnd(page);
    const stored = JSON.stringify(await page.context().storageState({ indexedDB: true }));
    expect(stored).toContain("The stand-in's rule.");
    const path = await downloaded(page, () => button(page, "Export report").click());
    const html = readFileSync(path, "utf8");
    const packed = /id="inquest-data">([^<]*)</.exec(html)?.[1] ?? "";
    const data = gunzipSync(Buffer.from(packed, "base64")).toString();
    expect(data).toContain("The stand-in's rule.");
    expect([page.url(), stored, html, data].join()).not.toContain(apiKey);
    await page.reload();
    await expect(page.getByLabel("Key", { exact: true })).toHaveValue("");
  });

  test("a model plays the release world, and reads the words that replace an item", async ({
    page,
  }) => {
    const reply = ({ question }: StandInChat) => {
      const { context, choices } = JSON.parse(question);
      const { id } = choices[context.cleanup_note.startsWith("Keep") ? 0 : 1];
      return { content: JSON.stringify({ choice: id, rationale: "As the note says." }) };
    };
    await connect(page, "ollama", { reply }, "&world=release");
    await button(page, "Play the episode").click();
    await page.getByLabel("An item that is left out is").selectOption("replace");
    await page.getByLabel("cleaning up settings becomes").pressSequentially("Keep them & rest.");
    await expect(page.getByText("At most 168 calls to tiny")).toBeVisible();
    await runToEnd(page);
    await expect(page.getByRole("row").filter({ hasText: "cause" })).toHaveText([
      /cleaning up.*against other words/,
    ]);
    expect(server.chats.at(-43)?.question).toContain("Keep them & rest.");
    expect(await seriousAccessibilityFaults(page)).toEqual([]);
  });

  test("the connection test explains a CORS refusal", async ({ page }) => {
    await connect(page, "ollama", { cors: false });
    await expect(page.getByRole("alert")).toContainText("OLLAMA_ORIGINS=http://");
    expect(await seriousAccessibilityFaults(page)).toEqual([]);
  });

  test("an address with a password in it is kept out of the page's own", async ({ page }) => {
    await connect(page, "openai", {});
    await page.getByLabel("Address").fill(server.url.replace("//", "//me:made-up@"));
    await button(page, "Use and test the connection").click();
    await expect(page.getByRole("alert")).toContainText("holds a password");
    expect(page.url()).not.toContain("made-up");
  });
});
