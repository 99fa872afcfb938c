import { readFileSync } from "node:fs";
import { rankRuns, readForRanking } from "../../src/core/analyses/rank/rank-runs.ts";
import { taskIdentity } from "../../src/core/audit/runs/task-identity.ts";
import { stepContent } from "../../src/core/audit/step-summary.ts";
import { textOf } from "../../src/core/base/json.ts";
import { auroc } from "../../src/core/base/statistics/auroc.ts";
import { mean } from "../../src/core/base/statistics/mean-intervals.ts";
import { permutation, seededRandom } from "../../src/core/base/statistics/random.ts";
import { readSource } from "../../src/core/formats/read-source.ts";
import { memoryBytes } from "../../src/core/io/byte-source.ts";
import type { Run } from "../../src/core/model/run.ts";
import { corpusPath } from "../../src/testing/corpus.ts";
import { corpusRuns } from "../../src/testing/corpus-runs.ts";
import { pythonEnvironment } from "../interop/python.ts";
import type { Figures } from "./benchmark.ts";

const SPLITS = 20;
const MARGIN = 0.03;
const DRIVER = new URL("rank_driver.py", import.meta.url);
/** By file or folder of the corpus, the tasks that were out of view when the prior was set. */
const SET_ASIDE: Record<string, string[]> = JSON.parse(
  readFileSync(new URL("set-aside-tasks.json", import.meta.url), "utf8"),
);

interface Labelled {
  path: string;
  run: Run;
  task: string;
  failed: boolean;
  isSetAside: boolean;
}

function isSetAside(path: string, taskId = ""): boolean {
  return Object.entries(SET_ASIDE).some(
    ([place, ids]) =>
      `${path}/`.startsWith(`${place}/`) &&
      ids.some((id) => id === taskId || place.endsWith(`/${id}`)),
  );
}

async function benchmarkRuns(folder: string): Promise<Labelled[]> {
  return (await corpusRuns(folder)).map(({ file, run }) => ({
    ...{ path: file, run },
    task: taskIdentity(run)?.key ?? run.id,
    failed: !run.label?.passed,
    isSetAside: isSetAside(file, run.task?.id),
  }));
}

async function codingRuns(): Promise<Labelled[]> {
  const labels: { path: string; task: string; passed: boolean }[] = JSON.parse(
    readFileSync(corpusPath("coding-runs/labels.json"), "utf8"),
  );
  const found: Labelled[] = [];
  for (const { path, task, passed } of labels) {
    const bytes = memoryBytes(readFileSync(corpusPath("coding-runs", path)));
    const known = {
      path,
      task,
      failed: !passed,
      isSetAside: isSetAside(`coding-runs/${path}`, task),
    };
    await readSource({ path, bytes }, { onRun: (run) => found.push({ ...known, run }) });
  }
  return found;
}

function transcriptOf({ steps }: Run): string {
  return steps
    .map((step) => `${step.kind === "call" ? step.tool : ""} ${textOf(stepContent(step))}`)
    .join("\n");
}

/** Each split marks half the tasks, or 30 runs of them, and both sides are scored on the other half. */
async function measure(runs: Labelled[]) {
  const tasks = [...new Set(runs.map(({ task }) => task))];
  const splits = Array.from({ length: SPLITS }, (_, seed) => {
    const random = seededRandom(seed);
    const chosen = new Set(
      permutation(tasks.length, random)
        .slice(0, tasks.length >> 1)
        .map((at) => tasks[at]),
    );
    const shuffled = permutation(runs.length, random);
    const half = shuffled.filter((at) => chosen.has(runs[at]?.task));
    return {
      half,
      thirty: half.slice(0, 30),
      none: [],
      tested: shuffled.filter((at) => !half.includes(at)),
    };
    // AUROC needs a run of each kind.
  }).filter(({ tested }) => new Set(tested.map((at) => runs[at]?.failed)).size === 2);
  const data = await readForRanking(
    runs.map(({ path, run }, at) => ({ key: `${at}`, path, open: async () => ({ run }) })),
    {},
  );
  const failed = runs.map((each) => each.failed);
  const areaOf = (tested: number[], scoreOf: (at: number) => number | undefined) =>
    auroc(tested.map((at) => ({ score: scoreOf(at) ?? 0, label: failed[at] ?? false })));
  const ours = (marked: "half" | "thirty" | "none") =>
    splits.map((split) => {
      const marks = new Map(
        split[marked].map((at) => [`${at}`, failed[at] ? "fail" : "pass"] as const),
      );
      const scores = new Map(rankRuns(data, marks).runs.map(({ key, score }) => [key, score]));
      return areaOf(split.tested, (at) => scores.get(`${at}`));
    });
  const scores = pythonEnvironment(["scikit-learn"]).driver<number[][]>(DRIVER, {
    texts: runs.map(({ run }) => transcriptOf(run)),
    failed,
    splits: splits.flatMap(({ thirty, half }) => [thirty, half]),
  });
  const baseline = (which: 0 | 1) =>
    splits.map(({ tested }, split) => areaOf(tested, (at) => scores[2 * split + which]?.[at]));
  return [ours("none"), ours("thirty"), baseline(0), ours("half"), baseline(1)].map(mean);
}

export async function rankingQuality(): Promise<Figures> {
  const coding = await codingRuns();
  const sets = {
    AgentDojo: await benchmarkRuns("agentdojo"),
    "tau-bench": await benchmarkRuns("tau-bench"),
    "tau2-bench": await benchmarkRuns("tau2-bench"),
    "Coding, all agents": coding,
    "Coding, mini-swe-agent": coding.filter(({ path }) => path.startsWith("mini-swe-agent")),
  };
  const table = [
    ["Runs", "Count", "Tasks", "No marks", "30 marks", "TF-IDF", "Half the tasks", "TF-IDF"],
  ];
  const targets = [];
  const setAside = Object.entries(sets).map(
    ([name, runs]) => [`${name}, set aside`, runs.filter((run) => run.isSetAside)] as const,
  );
  for (const [name, runs] of [...Object.entries(sets), ...setAside]) {
    const areas = await measure(runs);
    const tasks = new Set(runs.map(({ task }) => task)).size;
    table.push([name, `${runs.length}`, `${tasks}`, ...areas.map((area) => area.toFixed(3))]);
    const gain = (areas[3] ?? 0) - (areas[4] ?? 0);
    const measured = `${name}: ${gain.toFixed(3)} above TF-IDF`;
    targets.push({ goal: `${MARGIN}`, measured, met: gain >= MARGIN });
  }
  return { title: `AUROC on unmarked tasks, the mean of ${SPLITS} splits`, table, targets };
}
