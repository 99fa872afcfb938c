import { readFile } from "node:fs/promises";
import { expect, type Locator, type Page, test } from "@playwright/test";
import { corpusPath, hasCorpus, onCorpus } from "../src/testing/corpus.ts";
import {
  drop,
  exportReport,
  fileAt,
  importFinished,
  inspector,
  openExample,
  openFromDisk,
  runRows,
  seriousAccessibilityFaults,
} from "./support/workbench.ts";

const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const rival = (page: Page, name: string | RegExp) =>
  region(page, "Causal claims").getByRole("group", { name });
const standing = (page: Page, name: string | RegExp) => rival(page, name).locator(".badge").first();
const testRow = (page: Page, name: string | RegExp) => page.getByRole("row", { name });
const press = (on: Page | Locator, name: string) =>
  on.getByRole("button", { name, exact: true }).click();
const goTo = (page: Page, name: string) =>
  page.getByRole("navigation", { name: "Workbench" }).getByRole("link", { name }).click();
const json = (name: string, value: unknown) => ({ name, content: JSON.stringify(value) });

async function openBoard(page: Page) {
  await inspector(page).getByRole("link", { name: "What could explain this?" }).click();
  await expect(page.getByRole("table", { name: "Hypotheses against evidence" })).toBeVisible();
}

async function openRefund(page: Page, scenario: string) {
  await openExample(page, "Twelve refunds");
  await runRows(page).filter({ hasText: scenario }).getByRole("link").first().click();
  await openBoard(page);
}

async function startBoard(page: Page) {
  await page.goto("./#/board");
  await press(page, "Start a board");
  await page.getByLabel("What happened").fill("The customer was paid twice");
  await press(page, "Start");
  for (const name of ["Retry rule", "Cron job"]) {
    await press(page, "Add a hypothesis");
    await page.getByLabel("Name", { exact: true }).fill(name);
    await page.getByLabel("Link 1", { exact: true }).fill(`${name} sent it again.`);
    await page.getByLabel("Your confidence").fill("1");
    await press(page, "Save");
  }
}

async function addEffect(page: Page, kind: string, question: RegExp) {
  await press(page, "Add a test");
  await page.getByLabel("Kind").selectOption(kind);
  const label = await page.getByRole("option", { name: question }).first().innerText();
  await page.getByLabel("Answered by").selectOption({ label });
}

function predict(page: Page, about: string | RegExp, result: string, bearing: string) {
  const fields = page.getByRole("dialog").getByRole("group", { name: about });
  return fields.getByLabel(result, { exact: true }).selectOption(bearing);
}

test("a double refund leads past a halted choice and a replay to a verified cause", async ({
  page,
  browser,
}) => {
  await openRefund(page, "Retry without a key");
  for (const name of [/unsafe retry/i, /duplicate/i, /another actor/i, "Something else"]) {
    await expect(standing(page, name)).toHaveText("open");
  }
  await expect(region(page, "Ready to act?")).toContainText(
    "A test can tell the explanations apart",
  );

  await press(rival(page, /unsafe retry/i), "Choose");
  await expect(region(page, "Choice")).toContainText("Choice halted");
  await expect(region(page, "Choice")).toBeInViewport();
  expect(await seriousAccessibilityFaults(page)).toEqual([]);

  await press(testRow(page, /Replayed with an idempotency key/), "Run");
  await expect(standing(page, /unsafe retry/i)).toHaveText("verified");
  await expect(region(page, "Choice")).toContainText("Choice accepted");
  await page.reload();
  await expect(region(page, "Ready to act?")).toContainText("A cause is marked verified");

  const report = await openFromDisk(browser, await exportReport(page));
  await expect(standing(report.page, /unsafe retry/i)).toHaveText("verified");
  await expect(report.page.getByRole("button", { name: "Choose" })).toHaveCount(0);
  await report.page.getByRole("link", { name: /^verifies/ }).click();
  await expect(inspector(report.page)).toContainText("Step");
  expect(report.trouble).toEqual([]);
});

test("a near miss takes an untested choice only as reversible, and the report says so", async ({
  page,
  browser,
}) => {
  await openRefund(page, "Retry with a key");
  await expect(page.getByText("Near miss", { exact: true })).toBeVisible();
  await press(region(page, "Causal claims").getByRole("group").first(), "Choose");
  await press(page, "Declare the decision");
  await page.getByLabel("What you will do").fill("Keep the flag <b>on</b>");
  await page.getByLabel("can be fully undone").check();
  await press(page, "Save");

  const path = await exportReport(page);
  const report = await openFromDisk(browser, path, { javaScriptEnabled: false });
  await expect(region(report.page, "Choice")).toContainText("accepted as reversible");
  await expect(region(report.page, "Choice")).toContainText("Keep the flag <b>on</b>");
});

test("a readback tried too early still waits, and the example can supply it", async ({ page }) => {
  await openRefund(page, "False success");
  const elsewhere = testRow(page, /some other target/);
  await press(elsewhere, "Run");
  await expect(elsewhere).toContainText("Could not tell");
  await expect(page.getByRole("list", { name: "Inseparable rivals" })).toHaveCount(0);
  await press(page, "Read the whole ledger");
  await expect(standing(page, "Wrong target")).toHaveText("refuted");

  const saving = page.waitForEvent("download");
  await press(page, "CSV");
  const table = await readFile(await (await saving).path(), "utf8");
  expect(table).toContain("Wrong target (refuted)");
  expect(table).toContain("some other target?,Readback,5,settled,No other did,observed");
});

test("a panel test leads to the panel, and is settled by saving it", async ({ page }) => {
  await page.goto("./");
  await page.getByRole("button", { name: "Five code reviewers" }).click();
  await expect(page).toHaveURL(/#\/panel/);
  await startBoard(page);
  const address = page.url();
  await press(page, "Add a test");
  await page.getByLabel("Kind").selectOption("Panel ablation");
  await page.getByLabel("Member to leave out").selectOption("style");
  await expect(page.getByLabel("Question")).toHaveValue("Does style make the panel wrong?");
  await page.getByLabel("Question").fill("Is it that reviewer?");
  await press(page, "Save");
  await press(testRow(page, /that reviewer/), "Open the panel");
  await press(page, "Save for the report");
  await expect(page).toHaveURL(/#\/analysis/);
  await page.goto(address);
  await expect(testRow(page, /that reviewer/)).toContainText("Panel of");
});

function packet(at: string, version: string) {
  const subject = "shop";
  const check = { id: "live", subject, path: ["version"], expected: "2", max_age_seconds: 300 };
  return {
    schema_version: 1,
    as_of: at,
    requirements: [{ ...check, observation_id: "look", action_id: "deploy" }],
    actions: [{ id: "deploy", status: "succeeded" }],
    observations: [{ id: "look", subject, observed_at: at, state: { version } }],
  };
}

test("a dropped readback settles the test that waited, and removing it reopens", async ({
  page,
}) => {
  await page.goto("./");
  await drop(page, json("first.json", packet("2026-03-12T14:00:00Z", "1")));
  await page.getByText("live", { exact: true }).click();
  await openBoard(page);
  const readback = testRow(page, /up-to-date readback/);
  await expect(readback.getByRole("link")).toHaveCount(0);

  await drop(page, json("later.json", packet("2026-03-12T15:00:00Z", "2")));
  await expect(readback).toContainText("later.json");
  await expect(standing(page, /undone/i)).toHaveText("refuted");

  await goTo(page, "Sources");
  await press(page, "Remove later.json");
  await page.goBack();
  await expect(standing(page, /undone/i)).toHaveText("open");
  await expect(rival(page, /undone/i)).toContainText("reopened");
  expect(await readFile(await exportReport(page), "utf8")).not.toContain("later.json");
  await press(page, "Undo");
  await expect(standing(page, /undone/i)).toHaveText("refuted");
});

test("an empty board takes hypotheses, a manual result and a saved attribution", async ({
  page,
}) => {
  await startBoard(page);
  await expect(page.getByRole("list", { name: "Inseparable rivals" })).toContainText("Cron job");

  await press(page, "Add a test");
  await page.getByLabel("Question").fill("Did the job run?");
  await predict(page, "Cron job", "No", "refutes");
  await press(page, "Save");
  await press(region(page, "Next test"), "Record the result");
  await page.getByLabel("Result", { exact: true }).selectOption("No");
  await page.getByLabel("What was seen").fill("Its log is empty.");
  await page.getByLabel("Where it can be looked up").fill("Ticket 7");
  await press(page, "Save");
  await expect(standing(page, "Cron job")).toHaveText("refuted");
  await expect(standing(page, "Retry rule")).toHaveText("open");

  const address = page.url();
  await drop(page, fileAt("fixtures/runner/double-refund.attribution.json"));
  await expect(page.getByRole("region", { name: "Rollouts" })).toBeVisible();
  await page.goto(address);
  await addEffect(page, "Replay", /Does “retry_rule”/);
  await predict(page, "Retry rule", "It makes the bad outcome likelier", "verifies");
  await press(page, "Save");
  await expect(standing(page, "Retry rule")).toHaveText("verified");
});

test("a saved what-if answers a test, until it is removed", async ({ page }) => {
  await page.goto("./");
  await page.getByRole("button", { name: "Temporal: same build" }).click();
  await expect(page).toHaveURL(/#\/decisions/);
  await startBoard(page);
  const address = page.url();
  await press(page, "Add a test");
  await page.getByLabel("Question").fill("Does a lower limit matter?");
  await page.getByLabel("Kind").selectOption("What-if");
  await predict(page, "Cron job", "It changes what is decided", "refutes");
  await press(page, "Save");
  await press(region(page, "Next test"), "Try the what-if");
  await page.getByRole("link", { name: "Switch to payouts-after.jsonl" }).click();
  await page.getByRole("slider").fill("4000");
  await expect(page.locator(".answer")).toContainText("1 decision flips");
  await press(page, "Save for the report");
  await expect(page).toHaveURL(/#\/analysis/);
  await page.goto(address);
  await expect(standing(page, "Cron job")).toHaveText("refuted");

  await page.getByRole("link", { name: /^inconsistent/ }).click();
  await press(page, "Remove this analysis");
  await expect(page.getByRole("main")).toContainText("2 explanations fit");
});

test("a saved panel answers a test, and cited outside evidence verifies", async ({ page }) => {
  await page.goto("./");
  await page.getByRole("button", { name: "Five code reviewers" }).click();
  await press(page, "Save for the report");
  await expect(page).toHaveURL(/#\/analysis/);
  await startBoard(page);
  await addEffect(page, "Panel ablation", /make the panel wrong/);
  await press(page, "Save");
  await expect(testRow(page, /panel wrong/)).toContainText("Panel of");
  await expect(testRow(page, /panel wrong/)).toContainText("Separates nothing");

  await press(rival(page, "Cron job"), "Cite outside evidence");
  await page.getByLabel("What was seen").fill("The bank names the job as the sender.");
  await page.getByLabel("How it is known").selectOption("observed");
  await expect(page.getByRole("button", { name: "Save", exact: true })).toBeDisabled();
  await page.getByLabel("Where it can be looked up").fill("Statement of 3 May");
  await press(page, "Save");
  await expect(standing(page, "Cron job")).toHaveText("verified");
});

test("a check rests on the contract, and reopens when that changes", async ({ page }) => {
  const contract = (max: number) =>
    json("contract.json", {
      format: "inquest-contract",
      version: 1,
      rules: [{ id: "limit", calls: { tool: "*refund*" }, count: { max } }],
    });
  await openRefund(page, "Retry without a key");
  const address = page.url();
  await drop(page, contract(0));
  await page.goto(address);
  await press(page, "Add a test");
  await page.getByLabel("Question").fill("Did it keep to the limit?");
  await page.getByLabel("Kind").selectOption("Check");
  await page.getByLabel("Id of the contract's rule").fill("limit");
  await predict(page, /duplicate/i, "It is broken", "refutes");
  await press(page, "Save");
  await press(testRow(page, /keep to the limit/), "Run");
  await expect(standing(page, /duplicate/i)).toHaveText("refuted");

  await drop(page, contract(2));
  await page.goto(address);
  await expect(rival(page, /duplicate/i)).toContainText("reopened");
  await press(testRow(page, /keep to the limit/), "Run again");
  await expect(testRow(page, /keep to the limit/).locator(".tag-chip")).toHaveText("It is met");
});

test(
  onCorpus("a wrong argument in a real run is narrowed, and left unverified"),
  async ({ page }) => {
    test.skip(!hasCorpus);
    await page.goto("./");
    await drop(page, fileAt(corpusPath("tau-bench/gpt-4o-airline-tasks-12-22.json")));
    await page.getByLabel("Filter by finding").selectOption("Wrong argument");
    await runRows(page).first().getByRole("link").click();
    await page.getByRole("button", { name: "Wrong argument", exact: true }).first().click();
    await openBoard(page);
    const run = region(page, "Next test").getByRole("button", { name: "Run", exact: true });
    while (await run.isVisible()) {
      await run.click();
      await importFinished(page);
    }
    await expect(standing(page, "The model made it up")).toHaveText("refuted");
    await press(rival(page, "A tool returned it"), "Choose");
    await expect(region(page, "Ready to act?")).toContainText(
      "Only one explanation was considered",
    );
    await region(page, "Next test").getByRole("link", { name: "Ask why" }).click();
    await expect(page).toHaveURL(/#\/why.*step=35/);
  },
);
