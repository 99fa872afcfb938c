// Follows the tutorial. `npm run docs:screenshots` also saves its pictures.
import { expect, type Locator, type Page, test } from "@playwright/test";
import { nameInvestigation, openInvestigations } from "../support/investigations.ts";
import {
  exportReport,
  importFinished,
  inspector,
  openExample,
  openFromDisk,
  runRows,
} from "../support/workbench.ts";
import { textOf } from "./pages.ts";

const GUIDE = textOf("docs/tutorial.md");
const QUOTED = [...GUIDE.matchAll(/^> (.*)$/gm)].map(([, sentence]) => sentence);
const viewport = { width: 1280, height: 720 };

test.use({ viewport });

/** Fails if the guide does not name the control. */
function named(name: string): string {
  expect(GUIDE).toContain(`**${name}**`);
  return name;
}

async function picture(of: Page | Locator, name: string) {
  expect(GUIDE).toContain(`(images/${name}.png)`);
  if (test.info().config.updateSnapshots !== "all") return;
  await of.screenshot({ path: `docs/images/${name}.png`, animations: "disabled" });
}

async function dismissMessages(page: Page) {
  const buttons = page.getByRole("button", { name: "Dismiss message" });
  for (const button of (await buttons.all()).reverse()) await button.dispatchEvent("click");
}

test("the tutorial goes as it says", async ({ page, browser }) => {
  const main = page.getByRole("main");
  await openExample(page, named("A coding agent says it is done"));
  await expect(main).toContainText(QUOTED[0]);
  await dismissMessages(page);

  await page.locator("[data-run]").first().click();
  const claims = page.getByRole("region", { name: "Claims" });
  await claims
    .getByRole("button", { name: /The full test suite passes/ })
    .first()
    .click();
  await expect(inspector(page)).toContainText("1 failed | 43 passed");
  await picture(page, "claims");
  await picture(page.getByRole("region", { name: named("Tests and builds") }), "checks");

  await openInvestigations(page);
  await nameInvestigation(page, named("New investigation"), "Support desk");
  await page.getByRole("button", { name: named("A support desk and its database") }).click();
  const accept = page.getByRole("button", { name: named("Accept all") });
  await expect(accept).toBeEnabled();
  await importFinished(page);
  await dismissMessages(page);
  await picture(page, "database");
  await accept.click();
  await page.getByRole("link", { name: named("See the runs") }).click();
  const contradicted = runRows(page).filter({ hasText: /contradicted/i });
  await expect(contradicted).toHaveCount(5);

  await contradicted.first().getByRole("link").first().click();
  await claims.getByRole("button").first().click();
  await expect(claims.getByRole("link", { name: named("Why?") }).first()).toBeVisible();
  await inspector(page)
    .getByRole("link", { name: named("What could explain this?") })
    .click();
  await expect(main).toContainText(/explanations fit/);

  named("Export report");
  const path = await exportReport(page, named("The whole investigation"));
  const report = await openFromDisk(browser, path, { viewport });
  await expect(report.page.getByRole("heading", { name: "Conclusions" })).toBeVisible();
  await picture(report.page, "report");

  await report.page.setViewportSize({ width: 390, height: 844 });
  await report.page.getByRole("link", { name: "Runs", exact: true }).click();
  await report.page.locator("[data-run]").first().click();
  await expect(report.page.getByRole("region", { name: "Claims" })).toBeVisible();
  expect(await report.page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  expect(report.trouble).toEqual([]);
});
