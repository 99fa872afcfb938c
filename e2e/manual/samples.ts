// The files that the manual's commands name. Where a page prints such a file, that is the one used.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { strToU8, zipSync } from "fflate";
import { PLANTED_TOOLS, plantedBatch, plantedTrace } from "../../src/testing/planted-agent.ts";
import { shipping } from "../../src/testing/shipping.ts";
import { shippingTrials } from "../../src/testing/shipping-trials.ts";
import { exampleDatabases, SUPPORT_RUNS } from "../../src/testing/state.ts";
import { BUILT_CLI } from "../support/inquest.ts";
import { codeBlocks } from "./pages.ts";

const printed = (page: string, language = "json", index = 0) =>
  codeBlocks(`docs/${page}.md`, language)[index];
const byModel = (model: string) =>
  JSON.stringify({
    ...JSON.parse(readFileSync("fixtures/agentdojo/no-call-ids.json", "utf8")),
    pipeline_name: model,
  });

async function recordedPayouts(): Promise<string> {
  const { Recorder, memorySink } = await import(
    pathToFileURL(join(BUILT_CLI, "../library.js")).href
  );
  const sink = memorySink();
  const recorder = new Recorder({
    sink,
    runId: "payouts",
    emitter: "worker",
    dependencies: { worker: "1" },
  });
  const predicate = { operator: "lte", left: "payout.amount", right: "worker.max_payout" };
  for (const value of [3000, 4500, 6000]) {
    await recorder.decision({ action: "pay", params: { value }, pure: true }, (decision) => {
      decision.policy(predicate.right, { value: 5000, provenance: "bundled", source: "worker" });
      const outcome = decision.check("lte", { ...predicate, value }) ? "admit" : "reject";
      decision.candidate("pay", { comparedValue: value, outcome, predicate });
      decision.candidatesExhaustive();
      decision[outcome]();
    });
  }
  return sink.records.map((record) => `${JSON.stringify(record)}\n`).join("");
}

async function samples(): Promise<Record<string, string | Uint8Array>> {
  const decisions = await recordedPayouts();
  const [passed, failed] = [shipping([1]), shipping([2])];
  const firstDecision = JSON.parse(decisions.split("\n")[0]).decision_id;
  const [before, after] = await exampleDatabases();
  return {
    "support.jsonl": readFileSync(SUPPORT_RUNS),
    "shop-before.db": before,
    "shop.db": after,
    "baseline.json": printed("ci"),
    "contract.json": printed("contracts"),
    "packet.json": printed("other-evidence"),
    "marks.csv": printed("review", "csv"),
    "rule.js": printed("other-evidence", "js"),
    "votes.csv": printed("other-evidence", "csv"),
    "episode.json": readFileSync("fixtures/consequa/timeout-after-commit.json"),
    "trace.json": plantedTrace(),
    "run.json": plantedTrace(),
    "runs.json": plantedBatch(),
    "tools.json": JSON.stringify(PLANTED_TOOLS),
    "passed.json": passed,
    "failed.json": failed,
    "last-week/a.json": passed,
    "this-week.zip": zipSync({ "a.json": strToU8(failed) }),
    "results/a.json": shippingTrials([[1], [2], [1], [2]], 30),
    "runs/a.json": byModel("gemini-1.5-flash-002"),
    "runs/b.json": byModel("gemini-2.0-flash-001"),
    "run.jsonl": decisions.replaceAll(firstDecision, "d-4be1c07a9d32"),
  };
}

export async function writeSamples(folder: string): Promise<void> {
  for (const [path, content] of Object.entries(await samples())) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  symlinkSync(resolve("fixtures"), join(folder, "fixtures"));
}
