import { mkdtemp, rm } from "node:fs/promises";
import { availableParallelism, cpus, loadavg, tmpdir } from "node:os";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { plural } from "../../src/core/base/text.ts";
import type { Benchmark, Comparison, Figures } from "./benchmark.ts";
import { measure, type Summary } from "./measure.ts";

const FILES = import.meta.glob<Benchmark>("./*.benchmark.ts", { import: "comparisons" });
const BENCHMARKS = new Map(
  Object.entries(FILES).map(([path, load]) => [basename(path, ".benchmark.ts"), load]),
);

const ROUNDS = { usual: 9, lengthy: 3 };

function describeSide(name: string, { wall, cpu, firstRows, fastest, slowest }: Summary): string {
  const range = `${fastest.toFixed(0)} to ${slowest.toFixed(0)}`;
  const processor = cpu === undefined ? "" : `, CPU ${cpu.toFixed(0)} ms`;
  const first = firstRows === undefined ? "" : `, first rows at ${firstRows.toFixed(0)} ms`;
  return `  ${name.padEnd(24)}${wall.toFixed(0).padStart(7)} ms (${range})${processor}${first}`;
}

function describeRatio(longer: Summary, shorter: Summary, words: string): string {
  const byCpu =
    longer.cpu && shorter.cpu ? ` (${(longer.cpu / shorter.cpu).toFixed(2)}× by CPU)` : "";
  return `${(longer.wall / shorter.wall).toFixed(2)}× ${words}${byCpu}.`;
}

function describeResult(
  { target }: Pick<Comparison, "target">,
  ours: Summary,
  baseline: Summary,
): string {
  const [ratio, goal, met] =
    "faster" in target
      ? [
          describeRatio(baseline, ours, "as fast"),
          target.faster,
          baseline.wall >= ours.wall * target.faster,
        ]
      : [
          describeRatio(ours, baseline, "as long"),
          target.within,
          ours.wall <= baseline.wall * target.within,
        ];
  return `  ${ratio} Target ${goal}×: ${met ? "met" : "missed"}.`;
}

async function compare(comparison: Comparison): Promise<void> {
  const count = rounds ?? (comparison.lengthy ? ROUNDS.lengthy : ROUNDS.usual);
  console.info(`\n${comparison.title} (${plural(count, "round")})`);
  const { ours, baseline, aside } = await measure(comparison, count);
  console.info(describeSide(comparison.ours.name, ours));
  console.info(describeSide(comparison.baseline.name, baseline));
  console.info(describeResult(comparison, ours, baseline));
  if (!aside) return;
  const within = comparison.aside?.within;
  console.info(describeSide(aside.name, aside));
  console.info(
    within
      ? describeResult({ target: { within } }, aside, baseline)
      : `  ${describeRatio(aside, baseline, "as long")}`,
  );
}

function show({ title, table, targets }: Figures): void {
  console.info(`\n${title}`);
  const widthOf = (column: number) => Math.max(...table.map((row) => row[column]?.length ?? 0));
  for (const row of table) {
    const cells = row.map((cell, column) => cell.padEnd(widthOf(column)));
    console.info(`  ${cells.join("  ").trimEnd()}`);
  }
  for (const { goal, measured, met } of targets) {
    console.info(`  ${measured}. Target ${goal}: ${met ? "met" : "missed"}.`);
  }
}

async function runBenchmark(benchmark: Benchmark): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), "inquest-bench-"));
  try {
    for await (const item of benchmark(folder, { megabytes, repetitions, percent, shape })) {
      if ("table" in item) show(item);
      else await compare(item);
    }
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

const { values, positionals } = parseArgs({
  args: process.argv.slice(1),
  options: {
    rounds: { type: "string" },
    megabytes: { type: "string", default: "200" },
    repetitions: { type: "string", default: "1000" },
    percent: { type: "string", default: "100" },
    shape: { type: "string" },
  },
  allowPositionals: true,
});
const rounds = values.rounds === undefined ? undefined : Number(values.rounds);
const megabytes = Number(values.megabytes);
const repetitions = Number(values.repetitions);
const percent = Number(values.percent);
const { shape } = values;

if (
  ![rounds ?? 1, megabytes, repetitions, percent].every(
    (count) => Number.isInteger(count) && count > 0,
  ) ||
  positionals.some((name) => !BENCHMARKS.has(name))
) {
  console.error(
    `Usage: npm run bench -- [${[...BENCHMARKS.keys()].join("|")}] [--rounds N] [--megabytes N] [--repetitions N] [--percent N] [--shape bytes|runs|steps|spans]`,
  );
  process.exitCode = 2;
} else {
  const machine = `${availableParallelism()} × ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)}`;
  console.info(`Node ${process.versions.node} on ${machine}. Medians, with ranges.`);
  for (const [name, load] of BENCHMARKS) {
    if (positionals.length === 0 || positionals.includes(name)) {
      await runBenchmark(await load());
    }
  }
}
