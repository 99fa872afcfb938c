import { defineConfig } from "@playwright/test";
import { findBrowser, QUIET_BROWSER } from "./e2e/support/find-browser.ts";
import { BUILT_CLI } from "./e2e/support/inquest.ts";

const port = Number(process.env.INQUEST_PORT || 4317);
const baseURL = `http://127.0.0.1:${port}/`;

/** A newcomer's path: drop, see what is wrong, check it, find why, share. */
const MAIN_PATH = ["unread", "runs", "claims", "state", "cause-to-fix", "report"].map(
  (name) => `e2e/${name}.spec.ts`,
);

export default defineConfig({
  testDir: "e2e",
  projects: [
    { name: "main-path", testMatch: MAIN_PATH },
    { name: "long", testMatch: "*.spec.ts", testIgnore: MAIN_PATH },
  ],
  // Playwright empties this folder on start, so runs side by side each need their own.
  outputDir: `test-results/${port}`,
  reporter: "list",
  fullyParallel: true,
  workers: 2,
  retries: 0,
  forbidOnly: Boolean(process.env.CI),
  // Generous limits: speed is the benchmarks' business, and CI machines are shared.
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: {
    baseURL,
    viewport: { width: 1440, height: 900 },
    // Each test would download the whole app. offline.spec.ts allows the worker.
    serviceWorkers: "block",
    screenshot: "only-on-failure",
    launchOptions: { executablePath: findBrowser(), args: QUIET_BROWSER },
  },
  webServer: {
    command: `node "${BUILT_CLI}" open --port ${port} --no-browser`,
    url: baseURL,
  },
});
