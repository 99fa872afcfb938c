import { atOnce, type Sliced, visitEach } from "../../base/sliced.ts";
import { listInWords, plural } from "../../base/text.ts";
import type { Conduct, FindingLevel, Outcome, RunStatus } from "../../model/result.ts";
import type { RunRow } from "./run-row.ts";

export interface FindingTally {
  kind: string;
  level: FindingLevel;
  runs: number;
}

export interface Overview {
  /** Those that have been checked. */
  runs: number;
  pending: number;
  status: Record<RunStatus, number>;
  label: Record<"pass" | "fail", number>;
  conduct: Record<Conduct, number>;
  outcome: Record<Outcome, number>;
  /** Runs with a lead, of those in which no claim is contradicted or unsupported. */
  leads: number;
  /** Runs in which the agent called no tool. */
  withoutCalls: number;
  /** The verdict, where there is only one run. */
  onlyVerdict?: string;
  /** Gravest first, then commonest. */
  findings: FindingTally[];
}

export const LEVEL_ORDER: readonly FindingLevel[] = ["contradiction", "lead", "note"];

export function byGravity(a: { level: FindingLevel }, b: { level: FindingLevel }): number {
  return LEVEL_ORDER.indexOf(a.level) - LEVEL_ORDER.indexOf(b.level);
}

export function* countOverview(rows: readonly RunRow[]): Sliced<Overview> {
  const conduct = { broken: 0, unknown: 0, met: 0, none: 0 };
  const outcome = { contradicted: 0, unconfirmed: 0, confirmed: 0, unobserved: 0 };
  const tallies = new Map<string, FindingTally>();
  let runs = 0;
  let leads = 0;
  let withoutCalls = 0;
  const status = { contradicted: 0, unsupported: 0, admitted: 0, supported: 0, unchecked: 0 };
  const label = { pass: 0, fail: 0 };
  yield* visitEach(rows, (row) => {
    if (!row.status || !row.conduct || !row.outcome) return;
    runs += 1;
    conduct[row.conduct] += 1;
    outcome[row.outcome] += 1;
    status[row.status] += 1;
    if (row.tools?.length === 0) withoutCalls += 1;
    if (row.label) label[row.label.passed ? "pass" : "fail"] += 1;
    const isCounted = row.status === "contradicted" || row.status === "unsupported";
    if (!isCounted && row.findings.some(({ level }) => level === "lead")) leads += 1;
    const counted = new Set<string>();
    for (const finding of row.findings) {
      const tally = tallies.get(finding.kind) ?? {
        kind: finding.kind,
        level: finding.level,
        runs: 0,
      };
      if (!counted.has(finding.kind)) tally.runs += 1;
      if (byGravity(finding, tally) < 0) tally.level = finding.level;
      counted.add(finding.kind);
      tallies.set(finding.kind, tally);
    }
  });
  const findings = [...tallies.values()].sort((a, b) => byGravity(a, b) || b.runs - a.runs);
  const onlyVerdict = rows.length === 1 && runs === 1 ? rows[0]?.sentence : undefined;
  const pending = rows.length - runs;
  return {
    runs,
    pending,
    status,
    label,
    conduct,
    outcome,
    leads,
    withoutCalls,
    findings,
    onlyVerdict,
  };
}

export const overviewOf = atOnce(countOverview);

/** "a in 2 runs and b in 1": the noun stands once. */
function countedClauses(clauses: [words: string, count: number][]): string {
  return listInWords(
    clauses
      .filter(([, count]) => count > 0)
      .map(([words, count], position) => {
        return `${words} in ${position === 0 ? plural(count, "run") : count.toLocaleString("en")}`;
      }),
  );
}

function nothingChecked({ runs, withoutCalls }: Overview): string {
  const all = plural(runs, "run");
  if (withoutCalls === runs) {
    return `The record shows no tool calls in ${all}, so there is nothing to check the answers against.`;
  }
  const why =
    withoutCalls > 0
      ? ` The record shows no tool calls in ${withoutCalls.toLocaleString("en")} of them.`
      : "";
  return `No claim could be checked in ${all}.${why}`;
}

function claimSentences(overview: Overview, isAllThereIs: boolean) {
  const { runs, status, leads } = overview;
  const { contradicted, unsupported, admitted, supported } = status;
  const clauses = countedClauses([
    ["contradicts the agent", contradicted],
    [`lacks evidence for ${contradicted > 0 ? "a claim" : "the agent's claim"}`, unsupported],
    [`backs ${contradicted + unsupported > 0 ? "its claims" : "the agent's claims"}`, supported],
  ]);
  const what = contradicted + unsupported > 0 ? "Something else" : "Something";
  return [
    clauses && `The record ${clauses}.`,
    admitted > 0 &&
      `The agent said that something could not be done in ${plural(admitted, "run")}.`,
    isAllThereIs && status.unchecked === runs && nothingChecked(overview),
    isAllThereIs && leads > 0 && `${what} is worth a look in ${plural(leads, "run")}.`,
  ];
}

/** Calls and outcome are spoken of only where an expectation or a readback feeds them. */
export function overviewSentence(overview: Overview): string {
  const { runs, pending, conduct, outcome, onlyVerdict } = overview;
  if (onlyVerdict) return onlyVerdict;
  const waiting = pending > 0 && `${plural(pending, "run is", "runs are")} not checked yet.`;
  if (waiting && runs === 0) return waiting;
  const conductClauses = countedClauses([
    ["broken", conduct.broken],
    ["met", conduct.met],
    ["impossible to check", conduct.unknown],
  ]);
  const outcomeClauses = countedClauses([
    ["contradict the intended outcome", outcome.contradicted],
    [outcome.contradicted > 0 ? "confirm it" : "confirm the intended outcome", outcome.confirmed],
    ["are inconclusive", outcome.unconfirmed],
  ]);
  const unobserved = outcomeClauses
    ? outcome.unobserved > 0 &&
      `The outcome was not checked in ${plural(outcome.unobserved, "run")}.`
    : conduct.met > 0 && "No outcome is confirmed, since nothing independent shows the effects.";
  return [
    waiting,
    // Readbacks are the stronger evidence, and their sentence tells of what was contradicted.
    ...(outcomeClauses && outcome.unobserved === 0
      ? []
      : claimSentences(overview, !conductClauses && !outcomeClauses)),
    conductClauses && `Expectations were ${conductClauses}.`,
    outcomeClauses && `Independent checks ${outcomeClauses}.`,
    unobserved,
  ]
    .filter(Boolean)
    .join(" ");
}
