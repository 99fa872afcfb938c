import { Ban } from "lucide-react";
import {
  type Design,
  type EstimateRow,
  type ExperimentData,
  firstRedone,
  INTERVALS,
  intervalOf,
  METHODS,
} from "../../../core/analyses/experiment/experiment.ts";
import { NEGLIGIBLE } from "../../../core/attribution/attribution.ts";
import { plural } from "../../../core/base/text.ts";
import { BasisBadge } from "../../kit/badges.tsx";
import { ForestPlot, type ForestRow } from "../../kit/forest-plot.tsx";
import { ESTIMATE_MARKS, mark } from "../../kit/verdict-marks.ts";

const REFUSED = mark("refused", Ban, "neutral", "The rollouts do not support an estimate.");

function forestRow({ id, title = id, point, increment, ...row }: EstimateRow): ForestRow {
  const verdict = row.refusal ? REFUSED : ESTIMATE_MARKS[row.verdict];
  const note =
    !point && !row.refusal && row.rollouts > 0 ? plural(row.rollouts, "rollout") : undefined;
  return { id, title, point, note, beside: increment, mark: verdict };
}

interface PlotProps {
  design: Design;
  rows: readonly EstimateRow[];
  selected?: string;
  onSelect?(id: string): void;
}

export function EstimatePlot({ design, rows, ...selecting }: PlotProps) {
  const { quantity, explanation } = METHODS[design.method];
  const hasIncrements = design.method === "reuse" && design.over === "steps";
  const interval = intervalOf(design);
  const shown =
    design.method === "prefix"
      ? rows.filter((_, at) => at === firstRedone(design, rows.length))
      : rows;
  return (
    <figure className="stack">
      <ForestPlot
        label="Estimates"
        rows={shown.map(forestRow)}
        headings={{
          rows: design.over === "steps" ? "Decision" : "Context item",
          point: quantity,
          beside: hasIncrements ? "Increment" : undefined,
        }}
        directions={["protects", "harms"]}
        band={NEGLIGIBLE}
        {...selecting}
      />
      <figcaption className="faint">
        Each value is a change in the chance of the bad outcome, and is negligible within the shaded
        band.{" "}
        {interval === "joint"
          ? "The 95% intervals of one column hold all together."
          : "Each 95% interval holds by itself, with no allowance for looking at several."}{" "}
        {INTERVALS[interval].caption}{" "}
        {hasIncrements && "An increment is what a decision adds once the earlier ones are held. "}
        {explanation}
      </figcaption>
    </figure>
  );
}

export function badUnless(target: string): string {
  return `The outcome is bad unless ${target.charAt(0).toLowerCase()}${target.slice(1)}.`;
}

export function FindingsNotes({ findings, target }: { findings: ExperimentData; target: string }) {
  const { sentence, rollouts, calls, rows, check } = findings;
  const untold = rows.filter(({ refusal }) => refusal && !sentence.includes(refusal));
  return (
    <div className="stack">
      <p className="row row-wrap faint">
        <BasisBadge basis="estimated" />
        from {plural(rollouts, "rollout")} and {plural(calls, "policy call")}. {badUnless(target)}
      </p>
      {untold.map(({ id, title, refusal }) => (
        <p key={id}>
          <strong>{title}</strong> is refused. {refusal}
        </p>
      ))}
      {check && <p>{check}</p>}
    </div>
  );
}
