import { type Contract, gates, listOf, type Snapshot } from "../../audit/contracts/contract.ts";
import { unmatchedInAll } from "../../audit/contracts/unmatched-names.ts";
import type { AuditedRun, FileOf } from "../../audit/file-audit.ts";
import { FINDING_KINDS } from "../../audit/finding-kinds.ts";
import { groupBy } from "../../base/group-by.ts";
import { InputError, type Problem } from "../../base/input-error.ts";
import type { RuleState, UnmatchedName } from "../../model/result.ts";
import {
  allowanceOf,
  type Baseline,
  type BaselineEntry,
  type BaselineMatch,
  matchBaseline,
} from "./baseline.ts";
import { type Concern, type Condition, STATE_KINDS } from "./concerns.ts";

/** The names of what fails a build: conditions, kinds, `rule:ID` and `never-applied`. */
export type FailOn = ReadonlySet<string>;

const DEFAULT: readonly Condition[] = ["broken", "contradicted", "contradiction"];

export const NEVER_APPLIED = "never-applied";

/** Each name and what it stands for. A level takes in the graver ones. */
const NAMES = new Map<string, readonly string[]>([
  ["default", DEFAULT],
  ["none", []],
  ...[...DEFAULT, "unknown", "unconfirmed", "unobserved", "inapplicable", NEVER_APPLIED].map(
    (name): [string, string[]] => [name, [name]],
  ),
  ["lead", ["lead", "contradiction"]],
  ["note", ["note", "lead", "contradiction"]],
]);

const KINDS = new Set<string>([...Object.keys(FINDING_KINDS), ...STATE_KINDS]);

/** Throws `InputError` for a name that could never match, so that a slip cannot pass a build. */
export function readFailOn(list = "default", ruleIds: readonly string[] = []): FailOn {
  const names = list.split(",").flatMap((name) => name.trim() || []);
  if (names.length === 0) refuse("The list is empty.", "Write none to fail on nothing.");
  if (names.includes("none") && names.length > 1) {
    refuse("The list has none beside other names.", "Write none alone, or leave it out.");
  }
  return new Set(names.flatMap((name) => NAMES.get(name) ?? checked(name, ruleIds)));
}

function checked(name: string, ruleIds: readonly string[]): string {
  if (KINDS.has(name)) return `kind:${name}`;
  // A custom verifier brings kinds of its own, which cannot be checked for spelling.
  if (/^kind:./.test(name)) return name;
  if (!name.startsWith("rule:")) {
    refuse(
      `"${name}" is not a condition or a kind of finding.`,
      `Use ${[...NAMES.keys()].join(", ")}, rule:ID, or a kind such as wrong_argument.`,
    );
  }
  if (ruleIds.includes(name.slice("rule:".length))) return name;
  return refuse(
    `"${name}" names no rule.`,
    ruleIds.length > 0 ? `Use one of these ids: ${ruleIds.join(", ")}.` : "Add --contract.",
  );
}

function refuse(problem: string, remedy: string): never {
  throw new InputError({ place: "--fail-on", problem, remedy });
}

export function isChosen({ kind, rule, conditions }: Concern, failOn: FailOn): boolean {
  return (
    conditions.some((condition) => failOn.has(condition)) ||
    failOn.has(`kind:${kind}`) ||
    (kind === "rule_broken" && failOn.has(`rule:${rule}`))
  );
}

/** How many runs left one rule in each state. */
export interface RuleTally extends Record<RuleState, number> {
  id: string;
  gates: boolean;
  /** The broken runs in which the baseline accepts every violation. */
  accepted: number;
  neverApplied: boolean;
  /** The tools that it names and no run calls. */
  uncalledTools: string[];
  /** Its tool names and paths that nothing in any run matches, not even a tool's definition. */
  unmatched: UnmatchedName[];
}

/** What the gate needs of a rule. */
export interface GateRule {
  id: string;
  gates: boolean;
  /** The tools that it names. */
  tools: string[];
}

export function gateRules(contract?: Contract): GateRule[] {
  return (contract?.rules ?? []).map((rule) => ({
    id: rule.id,
    gates: gates(rule),
    tools: [rule.when, rule.calls, rule.earlier, rule.later].flatMap((each) => listOf(each?.tool)),
  }));
}

function tallyRules(
  rules: readonly GateRule[],
  runs: readonly AuditedRun[],
  calledTools: ReadonlySet<string>,
): RuleTally[] {
  if (runs.length === 0) return [];
  const columns = groupBy(
    runs.flatMap((run) => run.rules),
    ({ id }) => id,
  );
  return rules.map((rule) => {
    const column = columns.get(rule.id) ?? [];
    const inState = (wanted: RuleState) => column.filter(({ state }) => state === wanted);
    const inapplicable = inState("inapplicable").length;
    // A record that is cut off or has gaps leaves a rule unknown even though no call of it came under the rule.
    const untouched = inState("unknown").filter(({ steps }) => steps.length === 0).length;
    const unmatched = unmatchedInAll(column.map((each) => each.unmatched ?? []));
    return {
      id: rule.id,
      gates: rule.gates,
      met: inState("met").length,
      broken: inState("broken").length,
      unknown: inState("unknown").length,
      inapplicable,
      accepted: inState("broken").filter(({ accepted }) => accepted !== undefined).length,
      neverApplied:
        (inapplicable > 0 || unmatched.length > 0) && inapplicable + untouched === column.length,
      unmatched,
      uncalledTools: [...new Set(rule.tools)].filter(
        (it) => !it.includes("*") && !calledTools.has(it),
      ),
    };
  });
}

export interface ConcernedRun {
  run: AuditedRun;
  concerns: Concern[];
}

export interface WeighedConcern extends Concern {
  fails: boolean;
  /** The baseline's reason. */
  accepted?: string;
}

export interface GatedRun {
  /** Its findings and rules are marked where they are accepted. Its verdict stays as it was. */
  run: AuditedRun;
  concerns: WeighedConcern[];
  fails: boolean;
}

export type UnmatchedEntry = BaselineEntry & { matched: number };

/** What an audit means for a build. */
export interface Gate {
  failOn: FailOn;
  files: FileOf<GatedRun>[];
  rules: RuleTally[];
  /** The entries that matched nothing, or single violations that recur less often than accepted. */
  unmatched: UnmatchedEntry[];
  /** Snapshot entries whose run id fits no run, or several. They settle nothing. */
  unusedSnapshots: { path: string; run: string; fits: number }[];
  problems: Problem[];
  /** The problems are all unread input, and the user chose to go on without it. */
  allowedPartial: boolean;
  /** Whether the evidence says no. Problems with the input play no part in it. */
  fails: boolean;
}

interface GateInputs {
  failOn: FailOn;
  baseline: Baseline;
  rules: readonly GateRule[];
  snapshots?: readonly Pick<Snapshot, "path" | "run" | "fits">[];
  /** The names of the tools that the runs call. */
  tools: ReadonlySet<string>;
  problems: Problem[];
  allowedPartial?: boolean;
}

export function concernsIn<Item>(files: FileOf<{ concerns: Item[] }>[]): Item[] {
  return files.flatMap(({ runs }) => runs.flatMap(({ concerns }) => concerns));
}

export function applyGate(
  audited: FileOf<ConcernedRun>[],
  {
    failOn,
    baseline,
    rules: given,
    snapshots = [],
    tools,
    problems,
    allowedPartial = false,
  }: GateInputs,
): Gate {
  const match = matchBaseline(baseline, concernsIn(audited));
  const files = audited.map((file) => ({
    ...file,
    runs: file.runs.map((run) => gateRun(run, failOn, match)),
  }));
  const runs = files.flatMap((file) => file.runs);
  const rules = tallyRules(
    given,
    runs.map(({ run }) => run),
    tools,
  );
  const unmatched = [...match.used]
    .filter(([entry, used]) => used < (entry.fingerprint === undefined ? 1 : allowanceOf(entry)))
    .map(([entry, matched]) => ({ ...entry, matched }));
  const fails = runs.some((run) => run.fails) || rules.some((rule) => failsUnapplied(rule, failOn));
  const unused = snapshots.flatMap(({ path, run = "", fits }) =>
    fits === undefined ? [] : [[JSON.stringify([path, run]), { path, run, fits }] as const],
  );
  const unusedSnapshots = [...new Map(unused).values()];
  return { failOn, files, rules, unmatched, unusedSnapshots, problems, allowedPartial, fails };
}

export function failsUnapplied({ neverApplied, unmatched }: RuleTally, failOn: FailOn): boolean {
  return (neverApplied || unmatched.length > 0) && failOn.has(NEVER_APPLIED);
}

function gateRun(given: ConcernedRun, failOn: FailOn, match: BaselineMatch): GatedRun {
  const concerns = given.concerns.map((concern): WeighedConcern => {
    const accepted = match.accepted.get(concern)?.reason;
    return { accepted, fails: accepted === undefined && isChosen(concern, failOn), ...concern };
  });
  return { run: marked(given.run, concerns), concerns, fails: concerns.some(({ fails }) => fails) };
}

function marked(run: AuditedRun, concerns: WeighedConcern[]): AuditedRun {
  if (concerns.every(({ accepted }) => accepted === undefined)) return run;
  const reasons = new Map(concerns.map(({ finding, accepted }) => [finding, accepted]));
  const byRule = groupBy(concerns, ({ rule }) => rule);
  return {
    ...run,
    findings: run.findings.map((finding, index) => ({ ...finding, accepted: reasons.get(index) })),
    rules: run.rules.map((rule) => {
      const given = new Set(byRule.get(rule.id)?.map(({ accepted }) => accepted));
      const isAccepted = given.size > 0 && !given.has(undefined);
      return isAccepted ? { ...rule, accepted: [...given].join("; ") } : rule;
    }),
  };
}
