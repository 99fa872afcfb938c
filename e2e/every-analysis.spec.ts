import { expect, type Page, test } from "@playwright/test";
import { ANALYSES } from "../src/core/analyses/registry.ts";
import { STAND_IN_MODEL, type StandIn, startStandIn } from "../src/testing/model-server.ts";
import {
  PLANTED_FIX,
  PLANTED_PROMPT,
  plantedAgent,
  plantedBatch,
  plantedTrace,
} from "../src/testing/planted-agent.ts";
import { VOUCHER_QUESTION, voucherJudge, voucherRuns } from "../src/testing/reviewed-runs.ts";
import { shippingTrials } from "../src/testing/shipping-trials.ts";
import {
  downloaded,
  drop,
  fileAt,
  importFinished,
  inspector,
  openExample,
  openFromDisk,
  openRun,
  runRows,
} from "./support/workbench.ts";

test.use({ contextOptions: { reducedMotion: "reduce" } });
let server: StandIn | undefined;
test.afterEach(() => server?.close());

const press = (page: Page, name: string | RegExp) =>
  page.getByRole("link", { name }).or(page.getByRole("button", { name })).first().click();
const answer = (page: Page) => page.locator(".answer").first();

async function askModel(page: Page, reply) {
  server = await startStandIn({ cors: true, reply });
  await page.getByLabel("Address").fill(server.url);
  await page.getByLabel("Model", { exact: true }).fill(STAND_IN_MODEL);
  await press(page, "Use and test the connection");
}

async function finish(page: Page) {
  await page.getByRole("button", { name: "Start", exact: true }).click();
  await expect(page.getByText("Finished")).toBeVisible({ timeout: 60_000 });
}

interface Scenario {
  /** Changes a setting, and ends with the answer on screen. */
  setUp(page: Page): Promise<unknown>;
  /** What the report holds only because of that change. */
  detail: string | RegExp;
  /** It is kept without a press of Save. */
  kept?: true;
  /** Where a restored investigation gives the answer, if not under Analyses. */
  restoredAt?: string | RegExp;
  /** A file that no report holds, and that is added again. */
  needs?: string;
}

/** The name of a kind, then anything after a comma. */
const SCENARIOS: Record<string, Scenario> = {
  audit: {
    async setUp(page) {
      await openExample(page, "A bike shop");
      const rules = [{ id: "no-lookups", calls: { tool: "get_order" }, count: { max: 0 } }];
      const contract = { format: "inquest-contract", version: 1, name: "Shop rules", rules };
      await drop(page, { name: "contract.json", content: JSON.stringify(contract) });
      await page.goto("./#/contract");
      await expect(answer(page)).not.toContainText("Checking");
    },
    detail: "Contract: Shop rules",
    kept: true,
    restoredAt: /^Contract/,
  },
  packet: {
    async setUp(page) {
      await press(page, "A release, read back");
      await press(page, "release-packet.json");
      await press(page, "Edit a copy");
      const editor = page.getByRole("textbox").last();
      await expect(editor).toHaveValue(/max_age_seconds/);
      const text = await editor.inputValue();
      await editor.fill(text.replace(/"max_age_seconds": \d+/, '"max_age_seconds": 1'));
      await expect(answer(page)).toContainText("edited copy");
    },
    detail: "Edited copy",
    kept: true,
    restoredAt: "release-packet",
    needs: "src/ui/views/examples/release-keys.json",
  },
  compare: {
    async setUp(page) {
      await openExample(page, "A bike shop");
      await press(page, /^Compare/);
      await press(page, "Swap the sides");
      await expect(answer(page)).toContainText("3 were fixed");
    },
    detail: "Comparison of trial 1 with trial 0",
  },
  trials: {
    async setUp(page) {
      await drop(page, { name: "shipping.json", content: shippingTrials([[1], [2], [1], [2]]) });
      await page.goto("./#/trials");
      await press(page, "task 7");
      await page.getByLabel("Branch by").selectOption("tools");
      await expect(page).toHaveURL(/by=tools/);
      await importFinished(page);
    },
    detail: "Trials of task 7",
  },
  rank: {
    async setUp(page) {
      await openExample(page, "A bike shop");
      await press(page, /^Review$/);
      await expect(answer(page)).toContainText("likeliest to have failed first");
    },
    detail: "What raises it",
  },
  ask: {
    async setUp(page) {
      await drop(page, { name: "runs.json", content: voucherRuns(4) });
      await page.goto(`./#/review?tab=ask&question=${encodeURIComponent(VOUCHER_QUESTION)}`);
      await askModel(page, voucherJudge);
      await finish(page);
    },
    detail: "Step 2 “a voucher instead”",
    kept: true,
  },
  why: {
    async setUp(page) {
      await drop(page, { name: "refund.json", content: plantedTrace() });
      await runRows(page).getByRole("link").first().click();
      await press(page, "Ask why");
      await press(page, "calls issue_refund");
      await askModel(page, plantedAgent("joint"));
      await page.getByLabel("Method").selectOption("shapley");
      await page.getByLabel("Call limit").fill("60");
      await finish(page);
    },
    // So few calls leave parts undecided, which the report must list as unknown.
    detail: /The effect of .*, in “Why step/,
    kept: true,
  },
  fix: {
    async setUp(page) {
      await drop(page, { name: "batch.json", content: plantedBatch({ failing: 2, passing: 2 }) });
      await press(page, /^Patterns$/);
      await press(page, "Try a fix for Extra write");
      await askModel(page, plantedAgent());
      await page.getByLabel("Replies per decision").fill("10");
      await page.getByLabel("System prompt").fill(`${PLANTED_PROMPT}\n${PLANTED_FIX}`);
      await press(page, "Infer from the calls");
      await finish(page);
    },
    detail: PLANTED_FIX,
    kept: true,
  },
  experiment: {
    async setUp(page) {
      await page.goto("./#/lab?tab=attribution&world=release&seed=31");
      await finish(page);
    },
    detail: /Seed\s*31/,
  },
  evaluation: {
    async setUp(page) {
      await page.goto("./#/lab?tab=evaluation&samples=3");
      await page.getByRole("button", { name: "Start", exact: true }).click();
      await expect(answer(page)).toContainText("completed episodes");
    },
    detail: /Episodes for each case\s*3/,
  },
  calibration: {
    async setUp(page) {
      await page.goto("./#/calibration");
      const plan = {
        Repetitions: 3,
        "Contrastive draws": 4,
        "Pairs of walks": 2,
        "Calls allowed": 80,
      };
      for (const [label, value] of Object.entries(plan))
        await page.getByLabel(label).fill(`${value}`);
      await press(page, "Run calibration");
      await page.getByLabel("Mechanism", { exact: true }).selectOption({ index: 1 });
    },
    detail: "Calibration over 3 repetitions",
  },
  runner: {
    setUp: (page) => drop(page, fileAt("fixtures/runner/double-refund.attribution.json")),
    detail: "retry_rule",
    kept: true,
  },
  panel: {
    async setUp(page) {
      await press(page, "Five code reviewers");
      await page
        .getByRole("region", { name: "Try a smaller panel" })
        .getByRole("checkbox")
        .first()
        .click();
      await expect(page.getByRole("link", { name: /of \d+ cases/ })).toBeVisible();
    },
    detail: /Switched off: .*Cost per case\s*[\d.]+ · \d+\.\d% less.*Whole panel\s*Without them/s,
  },
  "decisions, what if": {
    async setUp(page) {
      await press(page, "Temporal: same build");
      await press(page, /^Switch to/);
      await press(page, "What if");
      await page.getByRole("slider").fill("4000");
      await expect(page).toHaveURL(/value=4000/);
    },
    detail: /payout-3.*Becomes reject/s,
  },
  "decisions, boundary": {
    async setUp(page) {
      await press(page, "Temporal: same build");
      await press(page, /^Switch to/);
      await press(page, "Boundary");
      await press(page, "payout-3");
      await expect(answer(page)).toContainText("gone the other way");
    },
    detail: /The hypothesis region.*payout-8/s,
  },
  board: {
    async setUp(page) {
      await openExample(page, "Twelve refunds");
      await openRun(page, "trace:0");
      await inspector(page).getByRole("link", { name: "What could explain this?" }).click();
      await page.getByRole("button", { name: /^Run/ }).first().click();
      await importFinished(page);
    },
    detail: "Hypothesis board",
    kept: true,
  },
};

test("every kind of analysis has a scenario", () => {
  const kinds = new Set(Object.keys(SCENARIOS).map((name) => name.split(",")[0]));
  expect([...kinds].sort()).toEqual([...Object.keys(ANALYSES), "audit"].sort());
});

for (const [name, { setUp, detail, kept, restoredAt, needs }] of Object.entries(SCENARIOS)) {
  test(`${name}: the answer on screen is saved, reported and restored`, async ({
    page,
    browser,
  }) => {
    test.slow();
    await page.goto("./");
    await setUp(page);
    await expect(answer(page)).toBeVisible();
    const said = (await answer(page).innerText()).replace(/ Choose another$/, "");

    if (!kept) {
      await press(page, "Save for the report");
      await expect(page).toHaveURL(/#\/analysis\?/);
      await page.reload();
      await expect(answer(page)).toHaveText(said);
      await press(page, "Open its set-up");
      await expect(page).not.toHaveURL(/#\/analysis\?/);
    }
    await expect(answer(page)).toContainText(said);
    await page.reload();
    await expect(answer(page)).toContainText(said);

    const path = await downloaded(page, async () => {
      await press(page, "Report…");
      await page.getByRole("button", { name: "Download", exact: true }).click();
    });
    const printed = await openFromDisk(browser, path, { javaScriptEnabled: false });
    await expect(printed.page.getByRole("region", { name: "Conclusions" })).toContainText(said);
    await expect(printed.page.getByRole("main")).toContainText(detail);
    const viewed = await openFromDisk(browser, path);
    await viewed.page.getByRole("listitem").filter({ hasText: said }).getByRole("link").click();
    await expect(answer(viewed.page)).toHaveText(said);
    expect(viewed.trouble).toEqual([]);

    const other = await (await browser.newContext({ baseURL: page.url() })).newPage();
    await other.goto("./");
    await drop(other, fileAt(path));
    if (needs) await drop(other, fileAt(needs));
    const sidebar = other.getByRole("navigation", { name: "Workbench" });
    await sidebar
      .getByRole("link", { name: restoredAt ?? /^Analyses/ })
      .last()
      .click();
    if (!restoredAt)
      await other.getByRole("article").filter({ hasText: said }).getByRole("link").click();
    await expect(answer(other)).toHaveText(said);
    for (const each of [printed.page, viewed.page, other]) await each.context().close();
  });
}

test("a saved panel reopens with its own rule and columns, under a title of its own", async ({
  page,
}) => {
  await page.goto("./");
  await drop(page, {
    name: "votes.csv",
    content: "id,truth,ada,bo,cy\na,pass,pass,pass,fail\nb,fail,fail,pass,fail\n",
  });
  await press(page, "Save for the report");
  await expect(page).toHaveURL(/#\/analysis\?/);
  const first = page.url();
  await page.goBack();
  await press(page, /^Rule$/);
  await page.getByLabel("Rule", { exact: true }).selectOption("weighted");
  await press(page, "Columns");
  await page.getByLabel("Read cy as").selectOption("Not used");
  await expect(answer(page)).toContainText('column "cy" is not used');
  await press(page, "Save for the report");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Panel of votes.csv (2)");
  await page.goto(first);
  await press(page, "Open its set-up");
  await expect(page.getByText(/^Decided by majority/)).toBeVisible();
  await expect(page.getByRole("checkbox", { name: "cy" })).toBeChecked();
});

test("packet rows and panel answers are pinned, and stay when their source is unticked", async ({
  page,
  browser,
}) => {
  await page.goto("./");
  await press(page, "Five code reviewers");
  const panel = await answer(page).innerText();
  await press(page, "Pin this answer");
  await page.getByLabel("Comment").fill("Drop one reviewer");
  await drop(page, fileAt("src/ui/views/examples/release-packet.json"));
  await press(page, "release-packet.json");
  await page.getByRole("table", { name: "Requirements" }).getByRole("link").first().click();
  const row = await inspector(page).locator(".result p").first().innerText();
  await press(page, "Pin this answer");
  await press(page, /^Pins/);
  await page.getByRole("article").last().getByRole("link").click();
  await expect(inspector(page)).toContainText(row);

  const path = await downloaded(page, async () => {
    await press(page, "Report…");
    await page.getByRole("checkbox", { name: "release-packet.json" }).uncheck();
    await page.getByRole("button", { name: "Download", exact: true }).click();
  });
  const { page: report } = await openFromDisk(browser, path, { javaScriptEnabled: false });
  await expect(report.getByRole("article")).toContainText([panel, row]);
  await expect(report.getByText("Drop one reviewer")).toBeVisible();
});
