import { AMBIGUITY_REMEDY } from "../../audit/contracts/snapshot-index.ts";
import { describeUnmatchedName } from "../../audit/contracts/unmatched-names.ts";
import { labelWord } from "../../audit/runs/run-filter.ts";
import { needsAttention, severityRank } from "../../audit/runs/severity.ts";
import { describeValue } from "../../base/difference.ts";
import { listInWords, plural } from "../../base/text.ts";
import {
  CONDUCT_LABELS,
  OUTCOME_LABELS,
  STATUS_LABELS,
  VERDICT_PART_LABELS,
} from "../../model/labels.ts";
import { allowanceOf } from "./baseline.ts";
import {
  concernsIn,
  failsUnapplied,
  type Gate,
  type RuleTally,
  type UnmatchedEntry,
} from "./gate.ts";

/** What in a rule nothing matches, or else what to do if it never applied. Empty if all is well. */
export function unappliedAdvice({ neverApplied, unmatched }: RuleTally): string {
  if (unmatched.length > 0) return unmatched.map(describeUnmatchedName).join(" ");
  return neverApplied ? "Check its tool names and paths against a run." : "";
}

const STEPS_SHOWN = 8;

/** "steps 2 and 5", counted from 1. Empty for none. */
export function stepsInWords(steps: readonly number[]): string {
  if (steps.length === 0) return "";
  const numbers = steps.slice(0, STEPS_SHOWN).map((step) => String(step + 1));
  if (steps.length > STEPS_SHOWN) numbers.push(`${steps.length - STEPS_SHOWN} more`);
  return `${steps.length === 1 ? "step" : "steps"} ${listInWords(numbers)}`;
}

/** It holds no recorded text. */
export function gateSentence({ files, rules, failOn, problems }: Gate): string {
  const runs = files.flatMap((file) => file.runs);
  const read = files.filter(({ format }) => format !== null);
  const failing = runs.filter(({ fails }) => fails).length;
  const accepted = concernsIn(files).filter((each) => each.accepted !== undefined).length;
  const unapplied = rules.filter((rule) => failsUnapplied(rule, failOn)).length;
  const bad = new Set(problems.map(({ file }) => file)).size;
  const noneFails = bad > 0 ? "No run that was read fails." : "No run fails.";
  return [
    `Audited ${plural(runs.length, "run")} in ${plural(read.length, "file")}.`,
    failing === 0 ? noneFails : `${plural(failing, "run fails", "runs fail")}.`,
    bad > 0 ? `${plural(bad, "file")} could not be read in full or failed a check.` : "",
    accepted > 0 ? `The baseline accepts ${plural(accepted, "violation")}.` : "",
    unapplied > 0
      ? `The audit fails because ${plural(unapplied, "rule")} never applied, wholly or in part.`
      : "",
  ]
    .filter(Boolean)
    .join(" ");
}

/** The runs that fail or are worth a look: failing ones first, and then the worst. */
export function runsToLookAt({ files }: Gate) {
  return files
    .flatMap(({ path, runs }) => runs.map((gated) => ({ path, ...gated })))
    .filter(({ run, fails, concerns }) => {
      return fails || needsAttention(run) || concerns.some((it) => it.accepted !== undefined);
    })
    .sort((a, b) => Number(b.fails) - Number(a.fails) || severityRank(a.run) - severityRank(b.run));
}

/** Runs counted by status, and by conduct, outcome and label where something feeds them. */
export function countSentences({ files }: Gate): string[] {
  const runs = files.flatMap((file) => file.runs.map(({ run }) => run));
  const counted = (
    name: string,
    labels: Record<string, string>,
    values: unknown[],
    empty?: string,
  ) => {
    if (values.every((value) => value === empty)) return [];
    const counts = Object.entries(labels).flatMap(([key, label]) => {
      const count = values.filter((value) => value === key).length;
      return count > 0 ? plural(count, label, label) : [];
    });
    return `${name}: ${counts.join(", ")}.`;
  };
  const part = (
    name: keyof typeof VERDICT_PART_LABELS,
    labels: Record<string, string>,
    empty?: string,
  ) =>
    counted(
      VERDICT_PART_LABELS[name],
      labels,
      runs.map((run) => run[name]),
      empty,
    );
  return [
    part("status", STATUS_LABELS),
    part("conduct", CONDUCT_LABELS, "none"),
    part("outcome", OUTCOME_LABELS, "unobserved"),
    counted("Labels", { pass: "pass", fail: "fail" }, runs.map(labelWord)),
  ].flat();
}

export function describeUnused({ run, fits }: Gate["unusedSnapshots"][number]): string {
  const id = describeValue(run);
  return fits === 0
    ? `No run has the id ${id}.`
    : `Several runs have the id ${id}, so its state settles nothing. ${AMBIGUITY_REMEDY}`;
}

export function describeUnmatched(entry: UnmatchedEntry): string {
  const { kind, rule, tool, task, fingerprint, matched, reason } = entry;
  const scope = Object.entries({ rule, tool, task, fingerprint }).flatMap(([name, value]) =>
    value === undefined ? [] : [`${name} ${value}`],
  );
  const found = matched === 0 ? "nothing" : `only ${matched} of ${allowanceOf(entry)}`;
  return `${[kind, ...scope].join(", ")} matched ${found} (${reason})`;
}
