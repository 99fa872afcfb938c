import { expect, type Page, test } from "@playwright/test";
import { shippingTrials } from "../src/testing/shipping-trials.ts";
import { drop, importFinished, seriousAccessibilityFaults } from "./support/workbench.ts";

test.use({ viewport: { width: 1280, height: 720 } });

interface Tour {
  /** What is pressed on the first screen. */
  start: string;
  files?: Parameters<typeof drop>[1][];
  /** Each stop is the link or button that leads there from the last, and text that is shown then. */
  stops: [control: string | RegExp, shown: string | RegExp][];
}

const TOURS: Record<string, Tour> = {
  "one run": {
    start: "Twelve refunds",
    stops: [
      [/^Runs/, "What keeps going wrong"],
      ["trace:1", "What happened"],
      ["Checks", "What each tool does"],
      ["Timeline", "12 steps over"],
      ["Graph", "Meanings"],
      ["Record", "Repairs made while reading"],
      ["What could explain this?", "Hypotheses against evidence"],
      ["Hypotheses", "Start a board"],
      ["Examples", "Other kinds of file"],
      [/^A coding agent/, "Runs in discount-codes.jsonl"],
    ],
  },
  "many runs": {
    start: "A bike shop",
    stops: [
      ["Compare", "3 of 3 tasks regressed"],
      ["task 1", "Two runs, step by step"],
      [/^Runs/, "What keeps going wrong"],
      ["Causes", "What to explain"],
      ["task 1 trial 1", "What in the context makes it likelier"],
      ["Patterns", "In failing runs"],
      [/^Try a fix/, "Would this fix it?"],
      [/^Review$/, "likeliest to have failed first"],
      ["Ask a question", "Model to ask"],
      [/^Contract/, "No rules yet"],
      ["Search", /^Search$/],
      [/^Pins/, "Nothing pinned yet"],
      [/^Sources/, "kept byte for byte"],
      [/Untitled investigation/, "New investigation"],
    ],
  },
  "trials and analyses": {
    start: "A bike shop",
    files: [{ name: "shipping.json", content: shippingTrials([[1], [2], [1], [2]]) }],
    stops: [
      ["Compare", /several trials/],
      [/several trials/, "Trials are grouped"],
      ["task 7", "Save for the report"],
      ["Save for the report", "Trials of task 7"],
      [/^Analyses/, "Trials of task 7"],
    ],
  },
  lab: {
    start: "Open the lab",
    stops: [
      ["Episode", "The ledger shows two refunds"],
      ["Side by side", "The flip turns the outcome"],
      ["Attribution", "Shapley value"],
      ["Graph", "Meanings"],
      ["Evaluation", "No report yet"],
      ["Calibration", "No scores yet"],
    ],
  },
  panels: {
    start: "Five code reviewers",
    stops: [
      ["Agents", "Effect on accuracy"],
      ["Smaller panels", "Cost against accuracy"],
      ["Cases", "Truth"],
      ["Rule", /tie/i],
      ["Columns", "Spellings"],
      ["Panels", "Open a table of votes"],
    ],
  },
  decisions: {
    start: "Temporal: same build",
    stops: [
      ["Class", "Missing evidence"],
      [/^Switch to/, "Loosening Replay"],
      ["What if", "Compared values"],
      ["Boundary", /evidence/i],
      ["Records", "Policy value"],
      ["Fields", "Without it, the record reaches"],
      ["Decisions", "Open a file of decisions"],
    ],
  },
  packets: {
    start: "A release, read back",
    stops: [
      ["release-packet.json", "Of 10 requirements"],
      ["Packets", "Open a packet"],
    ],
  },
};

/** By keyboard, so a control that cannot take the focus fails. */
function press(page: Page, name: string | RegExp, exact = true) {
  const role = (kind: "link" | "button") => page.getByRole(kind, { name, exact });
  return role("link").or(role("button")).first().press("Enter");
}

async function expectSound(page: Page) {
  await page.emulateMedia({ colorScheme: "light" });
  expect.soft(await seriousAccessibilityFaults(page), "light").toEqual([]);
  // A theme changes nothing but colours.
  await page.emulateMedia({ colorScheme: "dark" });
  expect.soft(await seriousAccessibilityFaults(page, "color-contrast"), "dark").toEqual([]);
  const overflow = await page.evaluate(() => {
    const { scrollWidth, scrollHeight } = document.documentElement;
    return [scrollWidth - innerWidth, scrollHeight - innerHeight];
  });
  expect.soft(overflow, "the window itself does not scroll").toEqual([0, 0]);
}

test("the first screen is accessible and fits a small window", async ({ page }) => {
  await page.goto("./");
  await expect(page.getByRole("link", { name: "Open the lab" })).toBeInViewport({ ratio: 1 });
  await expectSound(page);
});

for (const [name, { start, files = [], stops }] of Object.entries(TOURS)) {
  test(`the views of ${name} are accessible in light and dark`, async ({ page }) => {
    test.slow();
    await page.goto("./");
    await press(page, start, false);
    await expect(page.getByRole("button", { name: "Report…" })).toBeInViewport({ ratio: 1 });
    await importFinished(page);
    if (files.length > 0) await drop(page, ...files);
    for (const [control, shown] of stops) {
      await test.step(String(control), async () => {
        await press(page, control);
        await expect(page.getByRole("main").getByText(shown).first()).toBeVisible();
        await importFinished(page);
        await expectSound(page);
      });
    }
  });
}

test("the first key press offers a way past the sidebar", async ({ page }) => {
  await page.goto("./#/calibration");
  await expect(page.getByText("No scores yet")).toBeVisible();
  await page.keyboard.press("Tab");
  await expect(page.getByRole("button", { name: "Skip to the view" })).toBeInViewport();
  await page.keyboard.press("Enter");
  await page.keyboard.press("Tab");
  await expect(page.getByRole("link", { name: "Episode" })).toBeFocused();
});
