import { defineConfig } from "@playwright/test";
import base from "../../playwright.config.ts";

export default defineConfig({
  ...base,
  testDir: ".",
  projects: [{ testMatch: "*.live.ts" }],
  outputDir: "../../test-results/live",
  workers: 1,
  // A model on two processor cores takes seconds for each call.
  timeout: 900_000,
  webServer: undefined,
});
