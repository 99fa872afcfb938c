import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import puppeteer from "puppeteer-core";
import { findFirefox } from "./support/find-browser.ts";
import { runInquest } from "./support/inquest.ts";
import { startStaticHost } from "./support/static-host.ts";

// Playwright drives only its own patched Firefox, so Puppeteer drives the ordinary one.
test("Firefox opens an example offline, keeps it, and shows a report", async () => {
  // Firefox may have to be installed first.
  test.setTimeout(1_500_000);
  const executablePath = findFirefox();
  const remedy = "No Firefox was found. Install it, or set INQUEST_FIREFOX to its full path.";
  test.skip(!executablePath && !process.env.CI, remedy);
  expect(executablePath, remedy).toBeDefined();

  const browser = await puppeteer.launch({ browser: "firefox", executablePath, timeout: 120_000 });
  const host = await startStaticHost();
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(60_000);
    await page.setViewport({ width: 1440, height: 900 });
    const errors: unknown[] = [];
    // Firefox also reports a font whose download a reload aborted, with this status.
    page.on(
      "pageerror",
      (error) => /downloadable font.*status=2152398850/.test(`${error}`) || errors.push(error),
    );
    const sentence = (text: string) => page.waitForSelector(`::-p-text(${text})`);
    const twelveRuns = () =>
      page.waitForFunction(
        () =>
          document.querySelectorAll("table[aria-label=Runs] tbody tr").length === 12 &&
          !document.querySelector(".tray progress"),
      );

    await page.goto(host.url);
    await page.waitForFunction(() => Boolean(navigator.serviceWorker.controller));
    host.stop();
    await page.reload();
    await page.locator("button ::-p-text(Twelve refunds)").click();
    await twelveRuns();
    await page.reload();
    await twelveRuns();
    await page.locator("table[aria-label=Runs] tbody a").click();
    await sentence("The ledger shows");

    const report = test.info().outputPath("report.html");
    expect(
      runInquest(["report", "src/ui/views/examples/bike-shop.json", "--output", report]).stderr,
    ).toBe("");
    await page.goto(pathToFileURL(report).href);
    await sentence("shop.json");
    expect(errors).toEqual([]);
  } finally {
    host.stop();
    await browser.close();
  }
});
