import {
  type Conduct,
  type FindingLevel,
  type FindingStatement,
  type Outcome,
  ofKind,
  type RuleState,
  type RunStatus,
  type Statement,
  type UnmatchedName,
} from "../../model/result.ts";
import type { Label, Run, Tokens } from "../../model/run.ts";
import type { RunKey } from "../../model/run-key.ts";
import { runTitle } from "../../model/run-title.ts";
import { totalTokens } from "../../model/usage.ts";
import type { Cost, RunCost } from "../cost/run-cost.ts";
import type { RunMark } from "./marks.ts";
import { type TaskIdentity, taskIdentity } from "./task-identity.ts";

export interface RowFinding {
  id: string;
  kind: string;
  level: FindingLevel;
  tool?: string;
  rule?: string;
  /** The top-level arguments at fault, or the broken rule. */
  fields?: string[];
}

/** What a list of runs needs to know about one, without its steps. */
export interface RunRow {
  key: RunKey;
  id: string;
  /** What the user asked for. */
  title?: string;
  path: string;
  /** The other files that hold it, or part of it. */
  alsoIn?: string[];
  sentence: string;
  /** These three are absent, like `steps`, while the run is listed but not yet checked. */
  status?: RunStatus;
  conduct?: Conduct;
  outcome?: Outcome;
  findings: RowFinding[];
  task?: TaskIdentity;
  tools?: string[];
  cutOff?: true;
  underWay?: true;
  /** By rule id, under a contract. */
  rules?: Record<string, RuleState>;
  /** By rule id: its tool names and paths that nothing in this run matches. */
  unmatched?: Record<string, UnmatchedName[]>;
  label?: Omit<Label, "at">;
  /** These two come from a review, and never from the audit. The answers are by question. */
  mark?: RunMark;
  modelAnswers?: Record<string, "yes" | "no" | "unsure">;
  model?: string;
  session?: string;
  attributes?: Run["attributes"];
  /** The day in UTC on which it began, as `2026-01-31`, where the record has a calendar clock. */
  date?: string;
  steps?: number;
  tokens?: number;
  usage?: Tokens;
  cost?: Cost;
  durationMs?: number;
}

/** A benchmark's runs are known by their task. Any other run is known by what was asked. */
export function runName({ id, title, task }: RunRow): string {
  const hasTaskId = task !== undefined && !task.key.startsWith("~");
  return hasTaskId ? id : (title ?? id);
}

export function verdictOf<Item extends Statement>(statements: readonly Item[]) {
  const [verdict] = ofKind(statements, "verdict");
  if (!verdict) throw new Error("An audit always holds a verdict.");
  return verdict;
}

/** `wanted` is an answer, a colon and the question. */
export function hasAnswer({ modelAnswers = {} }: RunRow, wanted: string): boolean {
  return Object.entries(modelAnswers).some(
    ([question, answer]) => `${answer}:${question}` === wanted,
  );
}

export function questionsIn(rows: readonly RunRow[]): string[] {
  const questions = new Set<string>();
  for (const row of rows) for (const question in row.modelAnswers) questions.add(question);
  return [...questions];
}

export function uncheckedRow({ key, path }: { key: RunKey; path: string }, id: string): RunRow {
  return { key, id, path, sentence: "Not checked yet.", findings: [] };
}

/** By the file's label, else by the outcome, else by conduct. Undefined when none of them tells. */
export function passed({ label, outcome, conduct }: RunRow): boolean | undefined {
  if (label) return label.passed;
  if (outcome === "confirmed" || outcome === "contradicted") return outcome === "confirmed";
  return conduct === "met" || conduct === "broken" ? conduct === "met" : undefined;
}

function rowFinding({ id, data }: FindingStatement): RowFinding {
  const { kind, level, tool, rule, field, differences } = data;
  const named = rule ?? field;
  const differing = differences.flatMap(({ path }) => path.slice(0, 1).map(String));
  const fields = named === undefined ? [...new Set(differing)] : [named];
  return { id, kind, level, tool, rule, fields: fields.length > 0 ? fields : undefined };
}

function startDate({ clock, steps }: Run): string | undefined {
  const first = clock === "unix" ? steps.find(({ startMs }) => startMs !== undefined) : undefined;
  const start = new Date(first?.startMs ?? Number.NaN);
  return Number.isNaN(start.getTime()) ? undefined : start.toISOString().slice(0, 10);
}

export function runRow(
  { key, path, cost }: { key: RunKey; path: string; cost?: RunCost },
  run: Run,
  statements: readonly Statement[],
): RunRow {
  const { sentence, data } = verdictOf(statements);
  const { label } = run;
  const rules = ofKind(statements, "rule").map(({ data: { rule, state } }) => [rule, state]);
  const unmatched = ofKind(statements, "rule").flatMap(({ data }) =>
    data.unmatched ? [[data.rule, data.unmatched]] : [],
  );
  return {
    key,
    id: run.id,
    title: runTitle(run),
    path,
    sentence,
    status: data.status,
    conduct: data.conduct,
    outcome: data.outcome,
    findings: ofKind(statements, "finding").map(rowFinding),
    task: taskIdentity(run),
    tools: [...new Set(run.steps.flatMap((step) => (step.kind === "call" ? [step.tool] : [])))],
    cutOff: run.cutOff && true,
    ...(run.cutOff?.underWay && { underWay: true }),
    rules: rules.length > 0 ? Object.fromEntries(rules) : undefined,
    unmatched: unmatched.length > 0 ? Object.fromEntries(unmatched) : undefined,
    label: label && { name: label.name, value: label.value, passed: label.passed },
    model: run.model,
    session: run.session,
    attributes: run.attributes,
    date: startDate(run),
    steps: run.steps.length,
    tokens: totalTokens(run.usage),
    usage: run.usage,
    cost: cost?.total,
    durationMs: run.durationMs,
  };
}
