import { defineConfig } from "vitest/config";

import { viewerBundle } from "./viewer-bundle.config.ts";

/** Sweeps over the corpus, over mutated files or over every command, and training. */
const SWEEPS = [
  "src/**/*{corpus,mutation}.test.ts",
  "src/cli/hostile-text.test.ts",
  "src/workers/read-kept.test.ts",
  "e2e/train/*.test.ts",
];

export default defineConfig({
  plugins: [viewerBundle()],
  test: {
    // Generous limits: speed is the benchmarks' business, and CI machines are shared.
    testTimeout: 180_000,
    // The default leaves a core idle, which is half of a small CI machine.
    maxWorkers: "100%",
    projects: [
      {
        extends: true,
        test: {
          name: "unit",
          include: ["src/**/*.test.{ts,tsx}", "e2e/manual/*.test.ts"],
          exclude: SWEEPS,
        },
      },
      { extends: true, test: { name: "sweeps", include: SWEEPS } },
      {
        extends: true,
        test: {
          name: "interop",
          include: ["e2e/interop/**/*.test.ts"],
          testTimeout: 600_000,
          hookTimeout: 900_000,
          fileParallelism: false,
        },
      },
    ],
  },
});
