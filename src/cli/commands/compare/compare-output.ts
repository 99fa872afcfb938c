import {
  type AlignedRow,
  type AlignedStep,
  type Alignment,
  APPROXIMATE,
  NOT_A_CAUSE,
  stretchesOf,
} from "../../../core/analyses/compare/alignment.ts";
import {
  apartSentence,
  type Change,
  type Comparison,
  comparisonSentence,
  differenceSentence,
  passedInWords,
  type TaskSide,
  taskName,
  taskSideInWords,
} from "../../../core/analyses/compare/comparison.ts";
import { measureInWords } from "../../../core/analyses/compare/measure.ts";
import { spendingSentence } from "../../../core/analyses/compare/spending.ts";
import { describePath, describeValue } from "../../../core/base/difference.ts";
import type { Json, JsonObject } from "../../../core/base/json.ts";
import { stringifyJson } from "../../../core/base/json-text.ts";
import { codeInWords, plural } from "../../../core/base/text.ts";
import { BASIS_LABELS } from "../../../core/model/labels.ts";
import type { CompareOptions } from "./compare.ts";

function sideJson(side: TaskSide | undefined): Json {
  if (!side) return null;
  const { run, cost, ...counts } = side;
  return { ...counts, ...(cost && { cost: { ...cost } }), run: run.id, path: run.path };
}

function rowJson({ change, a, b, differences }: AlignedRow): Json {
  return {
    change,
    a: a ? { ...a } : null,
    b: b ? { ...b } : null,
    differences: differences.map(({ path, expected, actual }) => ({
      path: [...path],
      ...(expected !== undefined && { a: expected }),
      ...(actual !== undefined && { b: actual }),
    })),
  };
}

function stepsJson({ sentence, divergence, approximate, rows }: Alignment): Json {
  return {
    message: sentence,
    divergence: divergence && { ...divergence, a: divergence.a ?? null, b: divergence.b ?? null },
    approximate,
    rows: rows.map(rowJson),
  };
}

/** `rest` holds no recorded value, so nothing in it needs exact integers. */
export function comparisonJson(comparison: Comparison, steps: Alignment | undefined, rest: object) {
  const { tasks, a, b, spending, ...figures } = comparison;
  const named = (wanted: Change) =>
    tasks.flatMap(({ task, change }) => (change === wanted ? task : []));
  const json: JsonObject = {
    message: comparisonSentence(comparison),
    a: { ...a },
    b: { ...b },
    ...figures,
    regressed: named("regressed"),
    fixed: named("fixed"),
    tasks: tasks.map(({ task, change, difference = null, ...sides }) => ({
      task,
      change,
      difference,
      a: sideJson(sides.a),
      b: sideJson(sides.b),
    })),
    steps: steps ? stepsJson(steps) : null,
    ...JSON.parse(JSON.stringify({ spending, ...rest })),
  };
  return stringifyJson(json, 2);
}

function changedTasks({ tasks }: Comparison, wanted: "regressed" | "fixed"): string[] {
  const lines = tasks
    .filter(({ change }) => change === wanted)
    .map((task) => `  ${taskName(task)}: ${taskSideInWords(task.a)} → ${taskSideInWords(task.b)}`);
  return lines.length > 0 ? ["", codeInWords(wanted)].concat(lines) : [];
}

export function comparisonLines(comparison: Comparison, { on }: CompareOptions): string[] {
  const side = (letter: string, { name, ...runs }: Comparison["a"]) =>
    `${letter}  ${name}: ${comparison.paired > 0 ? `${passedInWords(runs)} paired runs pass` : plural(runs.runs, "run")}`;
  return [
    comparisonSentence(comparison),
    "",
    side("A", comparison.a),
    side("B", comparison.b),
    `Compared on ${measureInWords(comparison.on)}.${on ? "" : " Choose another measure with --on."}`,
  ].concat(
    [
      differenceSentence(comparison),
      spendingSentence(comparison.spending),
      apartSentence(comparison),
    ].filter(Boolean),
    changedTasks(comparison, "regressed"),
    changedTasks(comparison, "fixed"),
  );
}

const SIGNS: Record<AlignedRow["change"], string> = {
  same: "=",
  changed: "~",
  only_a: "-",
  only_b: "+",
};
const FIELDS_SHOWN = 8;
const PREVIEW_SHOWN = 90;

function rowLines({ change, a, b, differences }: AlignedRow): string[] {
  const number = (step?: AlignedStep) => String(step ? step.step + 1 : "").padStart(4);
  const preview = ({ preview: text }: AlignedStep) =>
    text.length > PREVIEW_SHOWN ? `${Array.from(text).slice(0, PREVIEW_SHOWN).join("")}…` : text;
  const either = a ?? b;
  if (!either) return [];
  const title = b && b.title !== either.title ? `${either.title} → ${b.title}` : either.title;
  const head = `${SIGNS[change]} ${number(a)} ${number(b)}  ${title}`;
  if (change !== "changed" || !a || !b) return [`${head}: ${preview(either)}`];
  const value = (given?: Json) => (given === undefined ? "absent" : describeValue(given, 48));
  const details = differences
    .slice(0, FIELDS_SHOWN)
    .map(
      ({ path, expected, actual }) =>
        `${describePath(path) || "whole"}: ${value(expected)} → ${value(actual)}`,
    );
  if (differences.length > FIELDS_SHOWN)
    details.push(plural(differences.length - FIELDS_SHOWN, "more field"));
  if (details.length === 0) details.push(`A: ${preview(a)}`, `B: ${preview(b)}`);
  return [head, ...details.map((detail) => `${" ".repeat(15)}${detail}`)];
}

export function alignmentLines(
  alignment: Alignment,
  { on, tasks, paired, spending }: Comparison,
): string[] {
  const { sentence, divergence, approximate, rows } = alignment;
  const side = (name: "a" | "b") => {
    const { id, path } = alignment[name];
    const verdict =
      paired > 0 ? `: ${taskSideInWords(tasks[0]?.[name])} on ${measureInWords(on)}` : "";
    return `${name.toUpperCase()}  ${id} (${path})${verdict}`;
  };
  const steps = stretchesOf(rows).flatMap(({ start, folded, rows: within }) => {
    if (folded) return `=${" ".repeat(12)}${plural(within.length, "equal step")}`;
    const marker = start === divergence?.row ? ["> First divergence in calls"] : [];
    return marker.concat(within.flatMap(rowLines));
  });
  return [sentence].concat(
    divergence ? `Basis: ${BASIS_LABELS[divergence.basis]}. ${NOT_A_CAUSE}` : [],
    approximate ? APPROXIMATE : [],
    ["", side("a"), side("b")],
    spendingSentence(spending) || [],
    ["", "     A    B"],
    steps,
  );
}
