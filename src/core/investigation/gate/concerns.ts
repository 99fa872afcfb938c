import { lineIn } from "../../audit/annotate/check-output.ts";
import { plainOutput } from "../../audit/annotate/executions.ts";
import { commandOf } from "../../audit/annotate/shell.ts";
import type { Audit } from "../../audit/audit.ts";
import type { Contract } from "../../audit/contracts/contract.ts";
import { taskIdentity } from "../../audit/runs/task-identity.ts";
import { sha256Hex } from "../../base/digest.ts";
import { type ExactJson, isJsonObject, type Json, textOf } from "../../base/json.ts";
import { locatorKey } from "../../base/locator.ts";
import { pythonJson } from "../../base/python-json.ts";
import {
  citedSteps,
  type FindingLevel,
  type FindingStatement,
  ofKind,
  type RequirementStatement,
  type Statement,
  stepsAndMessage,
} from "../../model/result.ts";
import type { Run, StepIndex } from "../../model/run.ts";

/** What a statement is about, in recorded values: its wording may change between versions. */
type SubstanceOf = (statement: FindingStatement | RequirementStatement) => Json;

function substancesIn(run: Run, statements: readonly Statement[]): SubstanceOf {
  const expected = expectedByPlace(run);
  const diagnoses = diagnosesByReadback(run, statements);
  const shownAt = (index: StepIndex): Json[] => {
    const step = run.steps[index];
    if (step?.kind === "call") return [step.arguments];
    if (step?.kind === "claim") return [step.status];
    return [...(diagnoses.get(index) ?? [])].sort();
  };
  return (statement) => {
    const wanted = statement.cites.flatMap((cite) => {
      const value = "at" in cite ? expected.get(locatorKey(cite.at)) : undefined;
      return value === undefined ? [] : [value];
    });
    const differences = statement.data.differences.map(({ path, expected, actual }) => [
      [...path],
      expected === undefined ? [] : [expected],
      actual === undefined ? [] : [actual],
    ]);
    if (wanted.length + differences.length > 0) return [wanted, differences];
    return [...new Set(citedSteps(statement))].flatMap(shownAt);
  };
}

const FAILED_TEST = /^[ \t]*(?:FAILED|FAIL:?|--- FAIL:|[✕×✗]|not ok \d+ -)[ \t]+(\S.{0,300})/gm;
/** What follows a test's name: its error or its duration. */
const AFTER_NAME = / - .*|\s+\(?[\d.]+ ?m?s\)?\s*$/;
const FRESH_EACH_TIME = /idempot|nonce|token|time|date|uuid|request|trace|_at$/i;

/** What tells apart findings whose own fingerprint is alike: the tests that failed, or the call. */
export function detailOf({ steps }: Run, finding: FindingStatement, contract?: Contract) {
  const { kind, rule } = finding.data;
  const cited = (wanted: string) =>
    citedSteps(finding)
      .map((at) => steps[at])
      .find((step) => step?.kind === wanted);
  if (kind === "tests_failed") {
    const response = cited("response");
    const output = response?.kind === "response" ? textOf(response.content) : "";
    const names = [...output.matchAll(FAILED_TEST)].map(([, it = ""]) =>
      it.replace(AFTER_NAME, ""),
    );
    const counts = lineIn(plainOutput(output), "failed")?.text.match(
      /\d+ (?:fail|error)|(?:fail|error)[a-z]*[:=] ?\d+/gi,
    );
    return [[...new Set(names)].sort(), counts ?? []];
  }
  if (contract?.rules.find(({ id }) => id === rule)?.count?.max !== 0) return undefined;
  const call = cited("call");
  if (call?.kind !== "call") return undefined;
  // Prose is worded anew on each execution.
  const plain = Object.entries(isJsonObject(call.arguments) ? call.arguments : {}).filter(
    ([name, value]) => !FRESH_EACH_TIME.test(name) && !/[^\S\n]/.test(textOf(value)),
  );
  return commandOf(call) ?? Object.fromEntries(plain);
}

function expectedByPlace({ expectation }: Run): Map<string, Json> {
  const expected = new Map<string, Json>();
  for (const call of expectation?.calls ?? []) expected.set(locatorKey(call.at), call.arguments);
  for (const { at, text } of expectation?.answers ?? []) expected.set(locatorKey(at), text);
  return expected;
}

/** A readback holds ids and times that never recur, so it stands for what was found wrong in it. */
function diagnosesByReadback({ steps }: Run, statements: readonly Statement[]) {
  const diagnoses = new Map<StepIndex, Set<string>>();
  for (const finding of ofKind(statements, "finding")) {
    if (finding.data.rule !== undefined) continue;
    for (const index of citedSteps(finding)) {
      if (steps[index]?.kind !== "observation") continue;
      diagnoses.set(index, (diagnoses.get(index) ?? new Set<string>()).add(finding.data.kind));
    }
  }
  return diagnoses;
}

export type Condition =
  | FindingLevel
  | "broken"
  | "contradicted"
  | "unknown"
  | "unconfirmed"
  | "unobserved"
  | "inapplicable";

/** One thing about a run that could fail a build, and that a baseline could accept. */
export interface Concern {
  /** A finding's kind, or one of `STATE_KINDS`. */
  kind: string;
  rule?: string;
  tool?: string;
  task?: string;
  /** The recorded values that tell it from others of its kind in the same task. */
  identity: ExactJson;
  /** What version 1 of the fingerprint left out: further values, and the request behind the task. */
  detail?: ExactJson;
  request?: string;
  /** From `sealed`, in the place of those three. */
  fingerprints?: { current: string; version1: string };
  steps: number[];
  message: string;
  /** What it amounts to. Conduct is broken by exactly the concerns that have `broken`. */
  conditions: Condition[];
  /** Its position among the run's findings, if it is one. */
  finding?: number;
}

/** A concern as baselines, dismissals and JSON output know it. */
export type Fingerprinted<Known extends Concern = Concern> = Omit<
  Known,
  "identity" | "detail" | "request" | "fingerprints"
> & {
  /** The same when the same thing recurs in the same task, wherever the run is stored. */
  fingerprint: string;
};

/** The kinds of the concerns that are a state of the run or of a rule, not a finding. */
export const STATE_KINDS = [
  "conduct_broken",
  "conduct_unknown",
  "outcome_contradicted",
  "outcome_unconfirmed",
  "outcome_unobserved",
  "rule_unknown",
  "rule_inapplicable",
] as const;

type Draft = Omit<Concern, "task">;

export function concernsOf(run: Run, audit: Audit, contract?: Contract): Concern[] {
  const substanceOf = substancesIn(run, audit.statements);
  const findings = findingDrafts(audit, substanceOf, (each) => detailOf(run, each, contract));
  const rules = ruleDrafts(audit);
  const drafts = [
    ...findings,
    ...rules,
    ...conductDrafts(audit, [...findings, ...rules]),
    ...outcomeDrafts(audit, findings, substanceOf),
  ];
  // Run ids and trial numbers change from one execution to the next. A task's id does not.
  const task = run.task?.id;
  const key = drafts.length > 0 ? (taskIdentity(run)?.key ?? "") : undefined;
  const request = key === task ? undefined : key;
  return drafts.map((draft) => Object.assign(draft, { task, request }));
}

/** Hashing costs a tenth of an audit, so it waits for a baseline or an output that needs it. */
export function fingerprinted<Known extends Concern>(concern: Known): Fingerprinted<Known> {
  const { identity: _, detail, request, fingerprints, ...shown } = concern;
  if (fingerprints) return { ...shown, fingerprint: fingerprints.current };
  const isNarrowed = detail !== undefined || request !== undefined;
  const added = isNarrowed ? [detail ?? null, request ?? null] : [];
  return { ...shown, fingerprint: fingerprintOf(concern, added) };
}

/** Without its recorded values, which may be secret, and which neither JSON nor a message keeps exact. */
export function sealed(concern: Concern): Concern {
  const { fingerprint: current, ...shown } = fingerprinted(concern);
  return { ...shown, identity: null, fingerprints: { current, version1: fingerprintOf(concern) } };
}

/** With nothing added, it is the fingerprint that version 1 baselines hold. */
export function fingerprintOf(concern: Concern, added: ExactJson[] = []): string {
  if (concern.fingerprints) return concern.fingerprints.version1;
  const { kind, rule = null, tool = null, task = null, identity } = concern;
  return sha256Hex(pythonJson([kind, rule, tool, task, identity, ...added])).slice(0, 16);
}

/** The ids of the statements that the run's conduct rests on. */
function groundsOf({ statements }: Audit): Set<string> {
  const cites = ofKind(statements, "conduct").flatMap((statement) => statement.cites);
  return new Set(cites.flatMap((cite) => ("result" in cite ? [cite.result] : [])));
}

function findingDrafts(
  audit: Audit,
  substanceOf: SubstanceOf,
  detailIn: (finding: FindingStatement) => Concern["detail"],
): Draft[] {
  const breaking = audit.conduct === "broken" ? groundsOf(audit) : new Set();
  const rules = new Map(ofKind(audit.statements, "rule").map(({ data }) => [data.rule, data]));
  return ofKind(audit.statements, "finding").map((statement, finding) => {
    const { kind, level, rule, tool } = statement.data;
    const ofRule = rule === undefined ? undefined : rules.get(rule);
    const conditions: Condition[] = [level];
    if (ofRule?.gates) conditions.push(ofRule.about === "outcome" ? "contradicted" : "broken");
    else if (breaking.has(statement.id)) conditions.push("broken");
    const identity = statement.data.fingerprint ?? substanceOf(statement);
    return {
      kind,
      rule,
      tool,
      ...stepsAndMessage(statement),
      conditions,
      finding,
      identity,
      detail: detailIn(statement),
    };
  });
}

function ruleDrafts({ statements }: Audit): Draft[] {
  return ofKind(statements, "rule").flatMap((statement) => {
    const { rule, state, gates } = statement.data;
    if (state !== "unknown" && state !== "inapplicable") return [];
    return [{ ...stateDraft(`rule_${state}`, statement, gates ? [state] : []), rule }];
  });
}

function conductDrafts(audit: Audit, others: Draft[]): Draft[] {
  const { conduct, statements } = audit;
  const [statement] = ofKind(statements, "conduct");
  if (!statement || (conduct !== "broken" && conduct !== "unknown")) return [];
  const restsOnRules = [...groundsOf(audit)].every((id) => id.startsWith("rule:"));
  const isExplained =
    others.some(({ conditions }) => conditions.includes(conduct)) &&
    (conduct === "broken" || restsOnRules);
  return isExplained ? [] : [stateDraft(`conduct_${conduct}`, statement, [conduct])];
}

function outcomeDrafts(audit: Audit, findings: Draft[], substanceOf: SubstanceOf): Draft[] {
  const { outcome, statements } = audit;
  const [statement] = ofKind(statements, "outcome");
  if (!statement || outcome === "confirmed") return [];
  const whole = stateDraft(`outcome_${outcome}`, statement, [outcome]);
  if (outcome !== "contradicted") return [whole];
  const failed = ofKind(statements, "requirement")
    .filter(({ data }) => data.by === "world" && data.state === "broken")
    .map((each) => ({
      ...whole,
      ...stepsAndMessage(each),
      identity: [each.data.title, substanceOf(each)],
    }));
  const isExplained = findings.some(({ conditions }) => conditions.includes(outcome));
  return failed.length > 0 || isExplained ? failed : [whole];
}

function stateDraft(
  kind: (typeof STATE_KINDS)[number],
  statement: Statement,
  conditions: Condition[],
): Draft {
  return { kind, ...stepsAndMessage(statement), conditions, identity: null };
}
