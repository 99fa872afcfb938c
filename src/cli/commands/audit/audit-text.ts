import type { AuditedFinding, FileOf } from "../../../core/audit/file-audit.ts";
import { byGravity } from "../../../core/audit/runs/overview.ts";
import { describeValue } from "../../../core/base/difference.ts";
import { groupBy } from "../../../core/base/group-by.ts";
import { describeProblem } from "../../../core/base/input-error.ts";
import { plural } from "../../../core/base/text.ts";
import type {
  Gate,
  GatedRun,
  RuleTally,
  WeighedConcern,
} from "../../../core/investigation/gate/gate.ts";
import {
  countSentences,
  describeUnmatched,
  describeUnused,
  gateSentence,
  runsToLookAt,
  stepsInWords,
  unappliedAdvice,
} from "../../../core/investigation/gate/wording.ts";
import {
  BASIS_LABELS,
  CONDUCT_LABELS,
  LEVEL_LABELS,
  OUTCOME_LABELS,
  RULE_LABELS,
  STATUS_LABELS,
} from "../../../core/model/labels.ts";
import type { RuleState } from "../../../core/model/result.ts";
import type { AuditFindings } from "./audit-traces.ts";

type Asides = Pick<AuditFindings, "skipped" | "manifests" | "snapshots">;

const RULE_STATES: readonly RuleState[] = ["met", "broken", "unknown", "inapplicable"];
/** Up to this many runs are each listed, even with nothing against them. */
const FEW_RUNS = 5;

/** The audit for a person to read. The summary comes last, where the terminal leaves it in view. */
export function auditLines(
  gate: Gate,
  { skipped, manifests, snapshots }: Asides,
  ofState: string[] = [],
): string[] {
  const recognised = gate.files.filter(({ format }) => format !== null);
  const listed = new Set(recognised.flatMap(({ problems }) => problems.map(describeProblem)));
  const asides = [
    ...manifests.map(
      ({ path, matched }) => `${path}: ${plural(matched, "hash", "hashes")} matched.`,
    ),
    ...snapshotLines(snapshots, gate),
    ...ofState,
    ...skippedLines(skipped),
    ...gate.problems
      .filter((each) => !listed.has(describeProblem(each)))
      .map((each) => `Problem: ${describeProblem(each)}`),
    ...gate.unmatched.map((entry) => `Baseline entry ${describeUnmatched(entry)}.`),
  ];
  return [
    ...listedRuns(gate).flatMap(runLines),
    ...recognised.flatMap(fileLines),
    ...(asides.length > 0 ? [...asides, ""] : []),
    ...ruleLines(gate.rules),
    ...summaryLines(gate),
  ];
}

function snapshotLines(snapshots: Asides["snapshots"], { unusedSnapshots }: Gate): string[] {
  const unused = groupBy(unusedSnapshots, ({ path }) => path);
  return [...groupBy(snapshots, ({ path }) => path)].map(([path, states]) => {
    const kinds = groupBy(unused.get(path) ?? [], ({ fits }) => fits === 0).values();
    const notes = [...kinds].flatMap(([first, ...rest]) => [
      ...(first ? [describeUnused(first)] : []),
      ...(rest.length > 0 ? [`The same goes for ${plural(rest.length, "more id")}.`] : []),
    ]);
    return [`${path}: a snapshot of ${plural(states.length, "state")}.`, ...notes].join(" ");
  });
}

function fileLines({ path, format, repairs, problems, runs }: FileOf<GatedRun>): string[] {
  if (repairs.length + problems.length === 0) return [];
  return [
    `${path} (${format}, ${plural(runs.length, "run")})`,
    ...repairs.map(
      ({ place, message, lost }) => `  ${lost ? "lost" : "repair"}: ${place}: ${message}`,
    ),
    ...problems.map((problem) => `  problem: ${describeProblem({ ...problem, file: undefined })}`),
    "",
  ];
}

type ListedRun = GatedRun & { path: string };

function listedRuns(gate: Gate): ListedRun[] {
  const worst = runsToLookAt(gate);
  const all = gate.files.flatMap(({ path, runs }) => runs.map((gated) => ({ path, ...gated })));
  if (all.length > FEW_RUNS) return worst;
  return [...worst, ...all.filter(({ run }) => !worst.some((it) => it.run === run))];
}

function runLines({ path, run, concerns, fails }: ListedRun): string[] {
  const { id, title, status, conduct, outcome } = run;
  const facts = [
    STATUS_LABELS[status],
    conduct !== "none" && `calls ${CONDUCT_LABELS[conduct]}`,
    outcome !== "unobserved" && `outcome ${OUTCOME_LABELS[outcome]}`,
  ];
  const isWeighed = (it: WeighedConcern) => it.fails || it.accepted !== undefined;
  const weighed = concerns.filter(isWeighed);
  const findings = run.findings
    .filter(
      ({ level, message }) => level !== "note" || weighed.some((it) => it.message === message),
    )
    .sort(byGravity);
  const states = weighed.filter(({ finding }) => finding === undefined);
  // The verdict repeats its gravest findings, which are printed with their steps.
  const rest = [...findings, ...states]
    .reduce((sentence, { message }) => sentence.replace(message, ""), run.sentence)
    .replace(/ {2,}/g, " ")
    .trim();
  const details = [
    title !== id && `asked: ${describeValue(title, 100)}`,
    ...findings.map(findingLine),
    ...states.map(stateLine),
    rest,
  ];
  return [
    `${fails ? "FAIL" : "   -"} ${id} in ${path}: ${facts.filter(Boolean).join(", ")}`,
    ...details.filter(Boolean).map((line) => `       ${line}`),
    "",
  ];
}

function findingLine({ level, basis, steps, message, rule, accepted }: AuditedFinding): string {
  return detailLine(
    LEVEL_LABELS[level],
    [BASIS_LABELS[basis], rule && `rule ${rule}`, stepsInWords(steps)],
    message,
    accepted,
  );
}

function stateLine({ kind, steps, message, rule, accepted }: WeighedConcern): string {
  return detailLine(kind, [rule && `rule ${rule}`, stepsInWords(steps)], message, accepted);
}

function detailLine(
  label: string,
  facts: (string | undefined)[],
  message: string,
  accepted: string | undefined,
): string {
  const given = facts.filter(Boolean).join(", ");
  const line = `${label}${given && ` (${given})`}: ${message}`;
  return accepted === undefined ? line : `accepted ${line} Reason: ${accepted}`;
}

function ruleLines(rules: RuleTally[]): string[] {
  if (rules.length === 0) return [];
  const lines = rules.map((rule) => {
    const name = rule.gates ? rule.id : `${rule.id} (advisory)`;
    const advice = unappliedAdvice(rule);
    const hint = advice && ` ${advice}`;
    if (rule.neverApplied) return `  ${name}: never applied to any run.${hint}`;
    const counts = RULE_STATES.filter((state) => rule[state] > 0).map((state) => {
      const accepted =
        state === "broken" && rule.accepted > 0 ? ` (${rule.accepted} accepted)` : "";
      return plural(rule[state], RULE_LABELS[state], RULE_LABELS[state]) + accepted;
    });
    return `  ${name}: ${counts.join(", ")}.${hint}`;
  });
  return ["Rules, counted in runs:", ...lines, ""];
}

function skippedLines(skipped: Asides["skipped"]): string[] {
  const byReason = new Map<string, { path: string; others: number }>();
  for (const { path, reason } of skipped) {
    const known = byReason.get(reason);
    if (known) known.others++;
    else byReason.set(reason, { path, others: 0 });
  }
  return [...byReason].map(([reason, { path, others }]) => {
    const more = others > 0 ? ` and ${plural(others, "more file")}` : "";
    return `Skipped ${path}${more}: ${reason}`;
  });
}

function summaryLines(gate: Gate): string[] {
  const { files, problems } = gate;
  if (files.every(({ runs }) => runs.length === 0)) return [];
  const repairs = files.flatMap((file) => file.repairs).filter(({ lost }) => !lost).length;
  const lines = [gateSentence(gate), ...countSentences(gate)];
  if (repairs + problems.length > 0) {
    lines.push(`Input: ${plural(repairs, "repair")}, ${plural(problems.length, "problem")}.`);
  }
  return lines;
}
