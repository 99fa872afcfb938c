import { writeFile } from "node:fs/promises";
import { expect, type Page, test } from "@playwright/test";
import { STAND_IN_MODEL, startStandIn } from "../src/testing/model-server.ts";
import { runInquest } from "./support/inquest.ts";
import { drop, seriousAccessibilityFaults } from "./support/workbench.ts";

// Ann is always right and the other two always say "fail", so the majority is right half the time.
const rows = Array.from({ length: 40 }, (_, at) => {
  const truth = at % 2 ? "pass" : "fail";
  return `c${at},${truth},${truth},fail,fail`;
});
const VOTES = { name: "votes.csv", content: ["case,truth,ann,bob,cy", ...rows].join("\n") };
const TRUST_ANN = `function decide(votes) {
  return votes.find(({ agentId }) => agentId === "ann")?.vote ?? "fail";
}`;

const ruleMenu = (page: Page) => page.getByRole("combobox", { name: "Rule", exact: true });
const openRuleTab = (page: Page) => page.getByRole("link", { name: "Rule", exact: true }).click();
const expectRight = (page: Page, count: number) =>
  expect(page.locator(".panel-figures")).toContainText(`${count} of 40`);

async function openPanel(page: Page) {
  await page.goto("./");
  await drop(page, VOTES);
  await openRuleTab(page);
  await expect(ruleMenu(page)).toHaveValue("majority");
}

async function runRule(page: Page, source: string) {
  await ruleMenu(page).selectOption("script");
  await page.getByLabel("JavaScript rule").fill(source);
  await page.getByRole("button", { name: "Run rule" }).click();
}

function sandboxRequests(page: Page): string[] {
  const urls: string[] = [];
  page.context().on("request", (request) => {
    if (/rule\.worker|\.wasm/.test(request.url())) urls.push(request.url());
  });
  return urls;
}

test("a rule that loops, hoards or reaches out is stopped, and the page goes on", async ({
  page,
}) => {
  const server = await startStandIn({ cors: true });
  const stopped: [code: string, message: string][] = [
    ["while (true) {}", "ran for more than 2 seconds"],
    ["const all = []; for (;;) all.push(new Uint8Array(1e6));", "more than 64 MiB of memory"],
    [`fetch("${server.url}/from-rule"); return "pass";`, "tried to reach the network (fetch)"],
    [`try { new WebSocket("${server.url}"); } catch {} return "pass";`, "network (WebSocket)"],
    ['indexedDB.open("from-rule"); return "pass";', "the browser's storage (indexedDB)"],
    ["return decide(votes) + 1;", "its calls went too deep"],
  ];
  try {
    await openPanel(page);
    for (const [code, message] of stopped) {
      await runRule(page, `function decide(votes) { ${code} }`);
      await expect(page.getByRole("main")).toContainText(message);
    }
    expect(server.requests).toEqual([]);
  } finally {
    await server.close();
  }
  const databases = await page.evaluate(() => indexedDB.databases());
  expect(databases.map(({ name }) => name?.split("/")[0])).toEqual(["inquest", "inquest"]);

  await runRule(page, 'const decide = () => "a".repeat(4e6).indexOf("a".repeat(2e6) + "b");');
  await expect(page.getByRole("progressbar")).toBeVisible();
  await page.getByLabel("JavaScript rule").fill("// typed while the rule is stuck");
  await expect(page.getByRole("main")).toContainText("ran for more than 2 seconds");
  await runRule(page, TRUST_ANN);
  await expectRight(page, 40);
  await expect(page.getByRole("main")).not.toContainText("The rule was stopped");
});

test("a dropped rule is shown, and runs only once the user agrees", async ({ page }) => {
  const requests = sandboxRequests(page);
  const rule = { name: "trust-ann.js", content: `\uFEFF${TRUST_ANN} // \u202E` };
  await page.goto("./");
  await drop(page, rule, VOTES);
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByLabel("The file's code")).toHaveValue(`${TRUST_ANN} // \\u{202e}`);
  expect(await seriousAccessibilityFaults(page)).toEqual([]);
  await dialog.getByRole("button", { name: "Cancel" }).click();
  await expectRight(page, 20);
  await openRuleTab(page);
  await ruleMenu(page).selectOption("script");
  await expect(page.getByLabel("JavaScript rule")).not.toHaveValue(/"ann"/);
  expect(requests).toEqual([]);

  await drop(page, rule);
  await dialog.getByRole("button", { name: "Run this rule" }).click();
  await expectRight(page, 40);
  expect(requests).not.toEqual([]);
  expect(decodeURIComponent(page.url())).not.toContain("decide");
});

test("a model judge keeps to its budget, and its answer is not bought twice", async ({ page }) => {
  const server = await startStandIn({
    cors: true,
    reply: ({ question }) => ({
      content: `{"verdict":"${/pass/.test(question) ? "pass" : "fail"}"}`,
    }),
  });
  const connect = async () => {
    await ruleMenu(page).selectOption("judge");
    await page.getByLabel("Address").fill(server.url);
    await page.getByLabel("Model", { exact: true }).fill(STAND_IN_MODEL);
    await page.getByRole("button", { name: "Use and test the connection" }).click();
    await expect(page.locator('.model-note[data-tone="good"]')).toBeVisible();
  };
  const ask = async (budget: number) => {
    await page.getByLabel("Call limit").fill(String(budget));
    await page.getByRole("button", { name: "Ask the judge" }).click();
  };
  try {
    await openPanel(page);
    await connect();
    // It is part of each request, so the replies are found again only if it outlasts the reload.
    await page.getByLabel("Instructions").fill("Side with the strictest.");
    const before = server.chats.length;
    await expect(page.getByRole("main")).toContainText(/About [\d,]+ tokens, and at most/);
    await page.screenshot({ path: test.info().outputPath("judge.png") });
    await ask(3);
    await expect(page.getByRole("main")).toContainText("budget");
    expect(server.chats.length - before).toBeLessThanOrEqual(3);
    await ask(100);
    await expectRight(page, 40);
    await expect(page.getByText(/^Spent [\d,]+ tokens/).last()).toBeVisible();
    // Ann passes, fails or is left out, and each of the others fails or is left out.
    expect(server.chats.length - before).toBe(3 * 2 * 2);
    await ruleMenu(page).selectOption("majority");
    await expectRight(page, 20);
    await page.reload();
    await connect();
    const paid = server.chats.length;
    await ask(100);
    await expectRight(page, 40);
    expect(server.chats).toHaveLength(paid);

    await page.getByLabel("Server", { exact: true }).selectOption("openai");
    await page.getByLabel("Address").fill(`${server.url}/v1`);
    await page.getByLabel("Model", { exact: true }).fill("gpt-4o");
    await page.getByLabel("Cost limit, in dollars").fill("0.003");
    await expect(page.getByRole("main")).toContainText(/About [\d,]+ tokens \(\$[\d.]+\)/);
    await ask(100);
    await expect(page.getByRole("main")).toContainText("would pass the cost limit");
    await page.screenshot({ path: test.info().outputPath("judge-limited.png") });
    expect(server.chats.length - paid).toBeLessThan(3 * 2 * 2);
  } finally {
    await server.close();
  }
});

test("the built command runs a rule file, and names the one that fails", async () => {
  const [table, rule] = ["votes.csv", "rule.js"].map((name) => test.info().outputPath(name));
  await writeFile(table, VOTES.content);
  const ablate = async (source: string) => {
    await writeFile(rule, source);
    return runInquest(["ablate", table, "--truth", "truth", "--rule", rule]);
  };
  expect((await ablate(TRUST_ANN)).stdout).toContain("whole panel gets 40 of 40");
  expect((await ablate("function decide() { for (;;) {} }")).stderr).toMatch(
    /rule\.js: .*ran for more than 2 seconds/,
  );
});
