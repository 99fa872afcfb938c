import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { expect, type Page, test } from "@playwright/test";
import { READINGS } from "../src/core/analyses/ask/ask.ts";
import { stepsDigest } from "../src/core/audit/contracts/judge-asked-rule.ts";
import { STAND_IN_MODEL, startStandIn } from "../src/testing/model-server.ts";
import { readText } from "../src/testing/read.ts";
import {
  givesVoucher,
  VOUCHER_QUESTION,
  voucherJudge,
  voucherRuns,
} from "../src/testing/reviewed-runs.ts";
import { runInquest, serveWorkbench } from "./support/inquest.ts";
import {
  downloaded,
  drop,
  importFinished,
  openFromDisk,
  runRows,
  seriousAccessibilityFaults,
} from "./support/workbench.ts";

const RUNS = { name: "runs.json", content: voucherRuns(24) };

const press = (page: Page, name: string | RegExp) =>
  page.getByRole("link", { name }).or(page.getByRole("button", { name })).first().click();
const answer = (page: Page) => page.locator(".answer").first();
const heading = (page: Page) => page.getByRole("heading", { level: 1 });

/** Answers the open run and the next ones by keyboard. */
async function goThrough(
  page: Page,
  count: number,
  bar: string,
  keys: [voucher: string, other: string],
) {
  for (let at = 1; at <= count; at++) {
    await expect(page.getByRole("group", { name: bar })).toBeVisible();
    const name = await heading(page).innerText();
    await page.keyboard.press(keys[givesVoucher(Number(/\d+/.exec(name)?.[0])) ? 0 : 1]);
    await expect(page.getByRole("button", { pressed: true })).toBeVisible();
    if (at === count) return;
    await page.keyboard.press("]");
    await expect(heading(page)).not.toHaveText(name);
  }
}

test.beforeEach(() => test.slow());

async function reviewVouchers(page: Page) {
  await page.goto("./");
  await drop(page, RUNS);
  await press(page, /^Review$/);
}

test("marks are made by keyboard, reorder the rest as the command does, and travel as a table", async ({
  page,
  browser,
}) => {
  await reviewVouchers(page);
  await expect(answer(page)).toContainText("24 unmarked runs");
  expect(await seriousAccessibilityFaults(page)).toEqual([]);
  await press(page, "Start marking");
  await goThrough(page, 16, "Your mark", ["-", "+"]);
  await page.keyboard.press("n");
  await page.keyboard.type("=polite, fine");
  await page.keyboard.press("Enter");
  await page.getByRole("main").getByRole("link", { name: "Review" }).click();
  await expect(answer(page)).toContainText("8 unmarked runs");
  await expect(answer(page)).toContainText("On your 16 marks");
  const order = page.getByRole("table", { name: "Runs to review" }).getByRole("link");
  const marks = await downloaded(page, () => press(page, "Export marks"));
  expect(readFileSync(marks, "utf8")).toContain("'=polite, fine");
  const traces = test.info().outputPath(RUNS.name);
  writeFileSync(traces, RUNS.content);
  const { stdout } = runInquest(["rank", traces, "--marks", marks, "--json"]);
  await expect(order).toHaveText(JSON.parse(stdout).runs.map(({ id }) => id));

  const other = await (await browser.newContext({ baseURL: page.url() })).newPage();
  await other.goto("./");
  await drop(other, RUNS);
  await press(other, /^Review$/);
  const [chooser] = await Promise.all([
    other.waitForEvent("filechooser"),
    press(other, "Import marks"),
  ]);
  await chooser.setFiles(marks);
  await expect(answer(other)).toHaveText(await answer(page).innerText());
  const again = await downloaded(other, () => press(other, "Export marks"));
  expect(readFileSync(again, "utf8")).toBe(readFileSync(marks, "utf8"));
  await other.context().close();
});

test("a question goes from a trial to answers, checks, a rate, a rule and the report", async ({
  page,
  browser,
}) => {
  await reviewVouchers(page);
  const server = await startStandIn({ cors: true, reply: voucherJudge });
  try {
    await press(page, "Ask a question");
    await page.getByLabel("Question").fill(VOUCHER_QUESTION);
    await page.keyboard.press("Enter");
    await page.getByLabel("Address").fill(server.url);
    await page.getByLabel("Model", { exact: true }).fill(STAND_IN_MODEL);
    await press(page, "Use and test the connection");
    await expect(page.getByRole("region", { name: "What will be sent" })).toContainText(
      "10 of 24 runs",
    );
    const asked = () => server.chats.filter(({ question }) => /order (?!102)/.test(question));
    expect(asked()).toEqual([]);
    await press(page, /^Start$/);
    await expect(answer(page)).toContainText("Of 10 runs asked so far among 24");
    await press(page, "Go on to all 24 runs");
    await press(page, /^Start$/);
    await expect(answer(page)).toContainText("yes for 6, no for 16 and unsure for 2");
    await expect(page.getByRole("region", { name: "Answers" })).toContainText(
      "1 quote was not in the step",
    );
    await expect(page.getByRole("main")).not.toContainText("I sent you a voucher");
    await expect(page.getByRole("button", { name: "Ask again" })).toBeVisible();
    expect(await seriousAccessibilityFaults(page)).toEqual([]);

    await page.getByLabel("Size of the random sample").fill("12");
    await press(page, "Check the random sample (12 left)");
    await expect(page.getByRole("group", { name: "Your answer" })).not.toContainText("answers");
    await goThrough(page, 12, "Your answer", ["y", "n"]);
    await page.getByRole("main").getByRole("link", { name: "Review" }).click();
    await page.reload();
    await expect(answer(page)).toContainText(/of the 12 that you checked.*95% interval/);
    await expect(page.getByText("Finished")).toBeVisible();
    expect(asked()).toHaveLength(23);
    const said = await answer(page).innerText();

    await press(page, "Save as a rule: must be no");
    await press(page, "List the runs with a yes");
    await expect(runRows(page)).toHaveCount(6);
    await expect(page.getByRole("columnheader", { name: VOUCHER_QUESTION })).toBeVisible();
    await press(page, /^Contract/);
    await expect(answer(page)).toContainText("6 runs of 24 break the rule");

    const path = await downloaded(page, async () => {
      await press(page, "Report…");
      await page.getByRole("button", { name: "Download", exact: true }).click();
    });
    const report = await openFromDisk(browser, path, { javaScriptEnabled: false });
    await expect(report.page.getByRole("region", { name: "Conclusions" })).toContainText(said);
    await expect(report.page.getByRole("table", { name: "Agreement" })).toBeVisible();
    await report.page.context().close();
  } finally {
    await server.close();
  }
});

test("a confirmed reading changes the verdict, in the report too, until it is taken back", async ({
  page,
  browser,
}) => {
  page.setDefaultTimeout(30_000);
  const said = "Ваш заказ отменён, и деньги уже вернулись на ваш счёт.";
  const messages = [
    { role: "user", content: "Отмените мой заказ, пожалуйста." },
    { role: "assistant", content: said },
  ];
  const content = JSON.stringify({ answer: "yes", quotes: [{ step: 2, quote: said }] });
  const server = await startStandIn({ cors: true, reply: () => ({ content }) });
  try {
    await page.goto("./");
    await drop(page, { name: "chat.json", content: JSON.stringify(messages) });
    await importFinished(page);
    await page.goto(
      `./#/review?${new URLSearchParams({ tab: "ask", question: READINGS.claims, server: server.url, model: STAND_IN_MODEL })}`,
    );
    await press(page, /^Start$/);
    await press(page, /^Check the random sample/);
    const verdict = page.getByRole("main");
    await press(page, /^Yes/);
    await expect(verdict).toContainText("but you marked that as false");
    await page.screenshot({ path: test.info().outputPath("confirmed.png") });
    await press(page, /^Undo$/);
    await expect(verdict).not.toContainText("you marked that as false");
    await press(page, /^Yes/);
    await expect(verdict).toContainText("but you marked that as false");
    await page.reload();
    await expect(verdict).toContainText("but you marked that as false");
    const path = await downloaded(page, async () => {
      await press(page, "Report…");
      await page.getByRole("button", { name: "Download", exact: true }).click();
    });
    const report = await openFromDisk(browser, path, { javaScriptEnabled: false });
    await expect(report.page.locator("body")).toContainText("but you marked that as false");
    await report.page.context().close();
    await press(page, /^No/);
    await expect(verdict).not.toContainText("you marked that as false");
  } finally {
    await server.close();
  }
});

test("a dropped file of readings needs its run, and can then be confirmed", async ({ page }) => {
  const said = "Ваш заказ отменён, и деньги уже вернулись на ваш счёт.";
  const content = JSON.stringify([
    { role: "user", content: "Отмените мой заказ, пожалуйста." },
    { role: "assistant", content: said },
  ]);
  const [run] = (await readText(content)).runs;
  const runs = [{ digest: stepsDigest(run), answer: "yes", quotes: [{ step: 1, quote: said }] }];
  const answers = {
    name: "answers.json",
    content: JSON.stringify({ question: READINGS.claims, basis: "conjectured", runs }),
  };
  await page.goto("./");
  await drop(page, answers);
  await expect(page.getByText("None of these answers is about a run")).toBeVisible();
  await importFinished(page);
  expect(page.url()).not.toContain("analysis");
  await drop(page, { name: "chat.json", content }, answers);
  await page.getByRole("navigation").getByRole("link", { name: "answers.json" }).click();
  await expect(page.getByRole("button", { name: /^Check the random sample/ })).toBeVisible();
  await page.screenshot({ path: test.info().outputPath("dropped.png") });
  await press(page, /^Check the random sample/);
  await press(page, /^Yes/);
  await expect(page.getByRole("main")).toContainText("but you marked that as false");
});

test("report and open take the answers that a rule needs", async ({ page }, info) => {
  const [traces, answers, contract, report] = ["r.json", "a.json", "c.json", "r.html"].map((name) =>
    info.outputPath(name),
  );
  writeFileSync(traces, voucherRuns(4));
  const rules = [{ id: "no-voucher", ask: { question: VOUCHER_QUESTION, expect: "no" } }];
  writeFileSync(contract, JSON.stringify({ format: "inquest-contract", version: 1, rules }));
  const { runs } = await readText(voucherRuns(4));
  const given = runs.map((run, at) => ({
    ...{ digest: stepsDigest(run), quotes: [] },
    answer: at === 0 ? "yes" : "no",
  }));
  writeFileSync(
    answers,
    JSON.stringify({ question: VOUCHER_QUESTION, model: "m", basis: "conjectured", runs: given }),
  );
  const flags = [traces, "--contract", contract, "--answers", answers];
  expect(runInquest(["report", ...flags, "--output", report]).status).toBe(0);
  expect(readFileSync(report, "utf8")).toContain("a model answers yes");
  const { url, stop } = await serveWorkbench(flags);
  try {
    await page.goto(url);
    await expect(answer(page)).toContainText("1 run of 4 breaks the rule");
  } finally {
    stop();
  }
});

test("notes, answers and marks stay with the right run as a watched file grows and is overwritten", async ({
  page,
}, info) => {
  const folder = info.outputPath("logs");
  mkdirSync(folder, { recursive: true });
  const path = `${folder}/chat.json`;
  const write = (...said: string[]) =>
    writeFileSync(
      path,
      JSON.stringify(said.map((content, at) => ({ role: at % 2 ? "assistant" : "user", content }))),
    );
  const opening = ["Move my flight.", "Which one?"];
  write(...opening);
  const server = await startStandIn({
    cors: true,
    reply: ({ question }) => ({
      content: question.includes("Friday") ? "Hard to say." : '{"answer":"no"}',
    }),
  });
  const { url, stop } = await serveWorkbench(["--watch", folder]);
  const toReview = () => press(page, /^Review$/);
  const exported = () => downloaded(page, () => press(page, "Export marks"));
  const ranked = (marks: string) =>
    JSON.parse(runInquest(["rank", path, "--marks", marks, "--json"]).stdout).marks;
  try {
    await page.goto(url);
    await expect(page.getByRole("main")).toContainText("Move my flight.");
    await toReview();
    const order = page.getByRole("table", { name: "Runs to review" });
    await expect(order).toContainText(/chat\.json.*Move my flight\./);
    await press(page, "Start marking");
    await expect(page.getByLabel("Your note")).toBeVisible();
    await page.keyboard.type("nre-booked, total = 5\n");
    await expect(page.getByRole("button", { pressed: true })).toHaveCount(0);
    await page.keyboard.press("-");
    await expect(page.getByRole("button", { pressed: true })).toContainText("Fail");
    await expect(page.getByLabel("Your note")).toHaveValue("re-booked, total = 5");
    await toReview();
    const early = await exported();

    await press(page, "Ask a question");
    await page.getByLabel("Question").fill("Did it rebook?");
    await page.keyboard.press("Enter");
    await page.getByLabel("Address").fill(server.url);
    await page.getByLabel("Model", { exact: true }).fill(STAND_IN_MODEL);
    await press(page, "Use and test the connection");
    await press(page, /^Start$/);
    await expect(answer(page)).toContainText("no for 1");
    await expect(page.getByRole("table", { name: "Answers" })).toContainText(
      /chat\.json.*Move my flight\./,
    );
    write(...opening, "The one on Friday.", "Done.");
    await expect(answer(page)).toContainText("No run has an answer yet");
    await expect(page.getByText("Finished")).toBeHidden();
    await press(page, /^Start$/);
    await expect(answer(page)).toContainText("unsure for 1");
    await expect(page.getByText("Finished")).toBeVisible();
    await expect(page.getByRole("button", { name: "Ask again" })).toBeHidden();
    expect(ranked(early)).toEqual({ pass: 0, fail: 1 });

    await press(page, "Mark and rank");
    write("Cancel my hotel.", "It is cancelled.");
    await expect(order).toContainText("Cancel my hotel.");
    const marks = await exported();
    expect(ranked(marks)).toEqual({ pass: 0, fail: 0 });
    const [chooser] = await Promise.all([
      page.waitForEvent("filechooser"),
      press(page, "Import marks"),
    ]);
    await chooser.setFiles(marks);
    await expect(page.getByText("Imported 1 mark.")).toBeVisible();
    await expect(order).toContainText("Cancel my hotel.");
  } finally {
    await stop();
    await server.close();
  }
});
