import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin, type UserConfig } from "vite";
import { VitePWA } from "vite-plugin-pwa";
import { viewerBuild, viewerBundle } from "./viewer-bundle.config.ts";

// The first with `light-dark()`, which the theme switch needs as it is written.
const cssTarget = ["chrome123", "firefox120", "safari17.5"];

// Users see the build in `npm start`, and a slow machine is no cause for a warning.
const checks = { bundlerTimings: false };

/** The licences of bundled packages travel with their code. */
const license = { fileName: "licenses.md" };

/** The dev server turns a style sheet into a script that needs a document. A worker has none. */
const stylesOnlyOnPage: Plugin = {
  name: "styles-only-on-page",
  apply: "serve",
  enforce: "post",
  transform: (code, id) =>
    id.endsWith(".css")
      ? code.replace(/^__vite__updateStyle\(/m, "globalThis.document && $&")
      : undefined,
};

/** Builds the service worker with a list of every file of the app. `offline.ts` registers it. */
const serviceWorker = VitePWA({
  strategies: "injectManifest",
  srcDir: "src/workers",
  filename: "service-worker.ts",
  injectRegister: false,
  manifest: false,
  injectManifest: {
    rollupFormat: "iife",
    buildPlugins: { vite: [{ name: "quiet", config: () => ({ logLevel: "warn" }) }] },
    globPatterns: ["**/*"],
    globIgnores: [license.fileName],
    maximumFileSizeToCacheInBytes: Number.MAX_SAFE_INTEGER,
  },
});

const app: UserConfig = {
  base: "./",
  // The report's worker renders the page's components, and fast refresh needs a window.
  plugins: [react({ refreshExclude: /./ }), viewerBundle(), stylesOnlyOnPage, serviceWorker],
  worker: { format: "es", plugins: () => [viewerBundle()], rolldownOptions: { checks } },
  // A package that the dev server first meets in a worker makes it reload the page mid-task.
  optimizeDeps: { entries: ["index.html", "src/worker.ts", "src/workers/rule.worker.ts"] },
  build: {
    outDir: "dist/app",
    cssTarget,
    license,
    // The price list is one module of 600 kB, and no part of the first load.
    chunkSizeWarningLimit: 700,
    rolldownOptions: { checks },
  },
};

const reportViewer: UserConfig = { plugins: [react()], build: { ...viewerBuild, cssTarget } };

/** The library shares the bundler's helpers with the command, and must load in a browser too. */
const requireOnlyInNode: Plugin = {
  name: "require-only-in-node",
  renderChunk: (code) =>
    code.replace(
      /^import \{ createRequire \} from "node:module";$/m,
      'const createRequire = (url) => globalThis.process?.getBuiltinModule?.("node:module").createRequire(url);',
    ),
};

/**
 * Node 20 takes ten times as long over `{ ...a, b }` as over `{ ...null, ...a, b }`, which is the
 * same object. Only the bundler indents with tabs, so this matches inside no string.
 */
const fasterSpreads: Plugin = {
  name: "faster-spreads",
  // After `renderChunk`, the bundler would drop it as dead code.
  generateBundle(_, bundle) {
    for (const file of Object.values(bundle)) {
      if (file.type === "chunk") file.code = file.code.replace(/\{(?=\n\t+\.\.\.)/g, "{ ...null,");
    }
  },
};

const commandAndLibrary: UserConfig = {
  plugins: [react(), viewerBundle(), requireOnlyInNode, fasterSpreads],
  publicDir: false,
  // Its build for Node imports `module`, which would keep the library from loading in a browser.
  resolve: { alias: [{ find: /^fflate$/, replacement: "fflate/browser" }] },
  define: { "process.env.NODE_ENV": '"production"' },
  build: {
    ssr: true,
    reportCompressedSize: false,
    target: "node20",
    outDir: "dist/node",
    license,
    rolldownOptions: {
      checks,
      input: {
        cli: "src/cli/main.ts",
        library: "src/library.ts",
        "parquet-worker": "src/cli/parquet-worker.ts",
        "count-runs": "src/cli/count-runs.ts",
      },
    },
  },
  // Bundled, so that the command starts quickly. The package depends on zod for its types alone.
  ssr: { noExternal: true },
};

export default defineConfig(({ command, mode }) => {
  // Installing from git builds in the user's shell, whose NODE_ENV is meant for their own project.
  if (command === "build") process.env.NODE_ENV = "production";
  if (mode === "viewer") return reportViewer;
  return mode === "node" ? commandAndLibrary : app;
});
