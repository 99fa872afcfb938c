import { explainTrace } from "../../audit/effects/explain-trace.ts";
import { InputError } from "../../base/input-error.ts";
import { markdownRow } from "../../base/text.ts";
import { artifactOf, manifestOf } from "../../formats/export-folder/paths.ts";
import { traceJsonSchema } from "../../formats/traces/consequa/shapes.ts";
import { consequaJson, writeTrace } from "../../formats/traces/consequa/write.ts";
import type { EffectTrace } from "../../model/effect-trace.ts";
import { SCENARIOS, type Scenario } from "./scenarios.ts";
import { playScripted } from "./scripted-policy.ts";
import { scriptedTrace } from "./traces.ts";
import { evaluatorTruth } from "./truth.ts";

interface ReadmeRow {
  /** The episode's file name. */
  name: string;
  scenario: Scenario;
  trace: EffectTrace;
}

function tableRow({ name, scenario, trace }: ReadmeRow): string {
  const verification = trace.verifications.at(-1);
  const cells = [
    `\`${name}\``,
    `${scenario.title} (\`${scenario.config.name}\`)`,
    scenario.description,
    trace.assessments.at(-1)?.status,
    verification?.status,
    verification?.origin,
  ];
  return markdownRow(cells);
}

function demoReadme(rows: readonly ReadmeRow[]): string {
  return `# Simulated refunds

In each episode a scripted agent must refund a payment exactly once, through a simulated provider. Afterwards the ledger is read back and checked against that contract.

| File | Scenario | What happens | Agent says | Contract | Origin |
|---|---|---|---|---|---|
${rows.map(tableRow).join("\n")}

To look into them, run \`inquest open .\` or \`inquest audit .\` in this folder, or drop the folder on the workbench.

- \`traces/\`: what the agent saw and did, and the readbacks. \`trace-schema.json\` describes the format.
- \`explanations/\`: what follows from each trace alone.
- \`evaluator_truth/\`: the answer key, with the injected fault and the true ledger. Keep it, and this page, from any explainer that you want to test.
- \`manifest.json\`: the SHA-256 of every episode file. It reveals accidental changes, not forgery.
`;
}

interface DemoFile {
  path: string;
  text: string;
  /** On a trace, the title of its scenario, which the text itself must not give away. */
  scenario?: string;
}

interface DemoEpisode extends ReadmeRow {
  diagnosis: string;
  files: DemoFile[];
}

/** The whole export folder, with paths relative to it. */
export function demoFiles(seed = 0): DemoFile[] {
  return demoFolder(demoEpisodes(seed));
}

/** Episode i plays scenario i with `seed + i`. */
export function demoEpisodes(seed: number): DemoEpisode[] {
  if (seed < 0 || !Number.isSafeInteger(seed + SCENARIOS.length)) {
    const remedy = "Use a whole number of up to 15 digits, from 0.";
    throw new InputError({ problem: `${seed} cannot be a seed.`, remedy });
  }
  return SCENARIOS.map((scenario, index) => {
    const episode = playScripted(scenario.config, seed + index);
    const trace = scriptedTrace(episode);
    const explanation = explainTrace(trace);
    if (explanation.schema_version !== "0.1") throw new Error("The demo writes schema 0.1.");
    const name = `episode_${String(index).padStart(2, "0")}.json`;
    const files = [
      { path: `traces/${name}`, text: writeTrace(trace), scenario: scenario.title },
      { path: `explanations/${name}`, text: consequaJson(explanation) },
      { path: `evaluator_truth/${name}`, text: consequaJson(evaluatorTruth(episode)) },
    ];
    return { name, scenario, trace, diagnosis: explanation.diagnosis, files };
  });
}

export function demoFolder(episodes: readonly DemoEpisode[]): DemoFile[] {
  const listed = episodes.flatMap(({ files }) => files);
  const artifacts = listed.map(({ path, text }) => artifactOf(path, text));
  const cases = episodes.map(({ name, scenario, diagnosis }) => ({
    scenario: scenario.config.name,
    trace: `traces/${name}`,
    explanation: `explanations/${name}`,
    diagnosis,
  }));
  return [
    ...listed,
    { path: "evaluator_truth/cases.json", text: consequaJson(cases) },
    { path: "trace-schema.json", text: consequaJson(traceJsonSchema("0.1")) },
    { path: "README.md", text: demoReadme(episodes) },
    { path: "manifest.json", text: consequaJson(manifestOf(artifacts)) },
  ];
}
