import { dirname, join } from "node:path";
import { BUILT_CLI, serveWorkbench } from "../support/inquest.ts";
import type { Benchmark, Comparison } from "./benchmark.ts";
import { BARE_PARSE } from "./ingest/bare-parse.ts";
import { auditedCount, node } from "./ingest/commands.ts";
import { importInBrowser, parseInBrowser } from "./ingest/in-browser.ts";
import { type Input, writeInputs } from "./ingest/inputs.ts";

const BASELINE = "bare JSON.parse";
const AUDIT_WITHIN = 6;
const COUNT_RUNS = join(dirname(BUILT_CLI), "count-runs.js");
const PARSE_IN_NODE = `${BARE_PARSE}
  const chunks = require("node:fs").createReadStream(process.argv[1], { highWaterMark: 2 ** 20 });
  bareParse(chunks).then(console.log);`;

function inNode({ title, path, runs, asLines, within }: Input): Comparison {
  const expected = String(runs);
  return {
    title: `${title}: command line`,
    target: { within },
    lengthy: true,
    ours: { name: "listed", expected, run: () => node(COUNT_RUNS, path) },
    aside: {
      name: "inquest audit, whole",
      within: AUDIT_WITHIN,
      expected,
      run: () => auditedCount(BUILT_CLI, path),
    },
    baseline: {
      name: BASELINE,
      expected: String(asLines.count),
      run: () => node("-e", PARSE_IN_NODE, asLines.path),
    },
  };
}

function inBrowser(input: Input, folder: string, url: string): Comparison {
  const { title, path, runs, asLines, within } = input;
  const expected = String(runs);
  return {
    title: `${title}: browser`,
    target: { within },
    lengthy: true,
    ours: {
      name: "stored and listed",
      expected,
      run: () => importInBrowser(folder, url, path, { listed: expected }),
    },
    aside: {
      name: "and every run audited",
      within: AUDIT_WITHIN,
      expected,
      run: () => importInBrowser(folder, url, path),
    },
    baseline: {
      name: BASELINE,
      expected: String(asLines.count),
      run: () => parseInBrowser(folder, asLines.path),
    },
  };
}

export const comparisons: Benchmark = async function* (folder, { megabytes }) {
  const inputs = await writeInputs(folder, megabytes);
  yield* inputs.map(inNode);
  const { url, stop } = await serveWorkbench(["--no-browser"]);
  try {
    yield* inputs.map((input) => inBrowser(input, folder, url));
  } finally {
    stop();
  }
};
