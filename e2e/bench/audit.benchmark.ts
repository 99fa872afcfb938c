import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { plural } from "../../src/core/base/text.ts";
import { corpusPath, hasCorpus } from "../../src/testing/corpus.ts";
import { BUILT_CLI } from "../support/inquest.ts";
import { run } from "../support/process.ts";
import type { Benchmark, Comparison, Figures } from "./benchmark.ts";
import { auditedCount, node } from "./ingest/commands.ts";
import { Dice } from "./ingest/conversations.ts";
import { tauResult } from "./ingest/inputs.ts";
import { releasedCli } from "./release.ts";

const MOST_MEGABYTES = 400;

const PARSE_GZIPPED = `const files = process.argv.slice(1);
  for (const file of files) JSON.parse(zlib.gunzipSync(fs.readFileSync(file)));
  console.log(files.length);`;
const PRINT_PEAK =
  "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";

function codingRuns(): Comparison {
  const folder = corpusPath("coding-runs");
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".json.gz"))
    .map((name) => join(folder, name));
  const expected = String(files.length);
  const audit = (...flags: string[]) => auditedCount(BUILT_CLI, ...files, ...flags);
  return {
    title: `The corpus's coding runs, in ${plural(files.length, "gzipped file")}`,
    target: { within: 6 },
    lengthy: true,
    ours: { name: "inquest audit", expected, run: () => audit() },
    aside: { name: "on one thread", expected, run: () => audit("--threads", "1") },
    baseline: {
      name: "gunzip and JSON.parse",
      expected,
      run: () => node("-e", PARSE_GZIPPED, ...files),
    },
  };
}

function smallFiles(folder: string, results: string[], release: string): Comparison {
  mkdirSync(folder);
  for (const [at, result] of results.entries())
    writeFileSync(join(folder, `${at}.json`), `[${result}]`);
  const expected = String(results.length);
  return {
    title: plural(results.length, "small file"),
    target: { faster: 2 },
    lengthy: true,
    ours: { name: "inquest audit", expected, run: () => auditedCount(BUILT_CLI, folder) },
    baseline: { name: "the release", expected, run: () => auditedCount(release, folder) },
  };
}

function reportMemory(folder: string, results: string[], release: string): Figures {
  const [input, output] = [join(folder, "runs.jsonl"), join(folder, "report.html")];
  writeFileSync(input, results.join("\n"));
  const runs = plural(results.length, "run");
  const [ours, released] = [BUILT_CLI, release].map((cli) => {
    const args = ["--import", PRINT_PEAK, cli, "report", input, "--output", output, "--force"];
    const start = performance.now();
    const { stdout, stderr } = run(process.execPath, args);
    if (!stdout.includes(`with ${runs}.`)) throw new Error(stdout + stderr);
    return { megabytes: (Number(stderr) * 1024) / 1e6, ms: performance.now() - start };
  });
  return {
    title: `A report of ${runs} (1 round)`,
    table: [
      ["Program", "Peak resident MB", "ms"],
      ["inquest report", ours.megabytes.toFixed(0), ours.ms.toFixed(0)],
      ["the release", released.megabytes.toFixed(0), released.ms.toFixed(0)],
    ],
    targets: [
      {
        goal: `${MOST_MEGABYTES} MB`,
        measured: `${ours.megabytes.toFixed(0)} MB`,
        met: ours.megabytes < MOST_MEGABYTES,
      },
    ],
  };
}

export const comparisons: Benchmark = async function* (folder, { percent }) {
  if (hasCorpus) yield codingRuns();
  else console.info("\nThe coding runs are skipped: there is no corpus.");
  const dice = new Dice();
  const results = Array.from({ length: 100 * percent }, (_, id) =>
    JSON.stringify(tauResult(dice, id, 1, 10)),
  );
  const release = releasedCli();
  yield smallFiles(join(folder, "small"), results, release);
  yield reportMemory(folder, results, release);
};
