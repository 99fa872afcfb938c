import { readFileSync } from "node:fs";
import { expect } from "vitest";
import type { Run } from "../core/model/run.ts";
import { fixturePath } from "./corpus.ts";
import { readText } from "./read.ts";

export function fixtureText(path: string): string {
  return readFileSync(fixturePath(path), "utf8");
}

/** Reads text that holds one run, and gives it with the wording of its repairs. */
export async function onlyRun(text: string): Promise<Run & { repairs: string[] }> {
  const { runs, reading } = await readText(text);
  const [run] = runs;
  // Lost lines make one problem, and the caller sees them among the repairs.
  expect(reading.problems).toHaveLength(reading.repairs.some(({ lost }) => lost) ? 1 : 0);
  if (!run || runs.length > 1) throw new Error(`Expected one run, and read ${runs.length}.`);
  return { ...run, repairs: reading.repairs.map(({ message }) => message) };
}

/** A line for each step. One inside a subagent opens with the index of its parent. */
export function stepLines({ steps }: Run): string[] {
  return steps.map((step) => {
    const nesting = step.parent === undefined ? "" : `in ${step.parent}: `;
    const who = step.actor.name ?? step.actor.role;
    if (step.kind === "call") return `${nesting}${who} calls ${step.tool}`;
    if (step.kind === "response") return `${nesting}${step.status} for ${step.call}`;
    return step.kind === "event" ? `${nesting}(${step.name})` : `${nesting}${who}: ${step.text}`;
  });
}
