import type { ReactNode } from "react";
import { formatCost } from "../../../core/audit/cost/run-cost.ts";
import { labelWord } from "../../../core/audit/runs/run-filter.ts";
import type { RunRecord } from "../../../core/audit/runs/run-record.ts";
import { verdictOf } from "../../../core/audit/runs/run-row.ts";
import { ofKind } from "../../../core/model/result.ts";
import type { Label } from "../../../core/model/run.ts";
import { totalTokens } from "../../../core/model/usage.ts";
import { Badge } from "../../kit/badges.tsx";
import { formatCount, formatDuration } from "../../kit/format.ts";
import { CLAIM_MARKS, markOf } from "../../kit/verdict-marks.ts";
import { resultTitle } from "./result-card.tsx";
import { fedHalves, type RunFocus } from "./run-focus.ts";
import "../../kit/view-layout.css";

export function Fact({ name, children }: { name: string; children: ReactNode }) {
  if (children === undefined) return null;
  return (
    <div>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}

/** Part of the file's own label, so it plays no part in the verdict. */
function Blame({ blame, onSelect }: Required<Pick<Label, "blame">> & Pick<RunFocus, "onSelect">) {
  const { agent, step, at } = blame;
  return (
    <button
      type="button"
      className="link"
      onClick={() => onSelect(step === undefined ? { at } : { step })}
    >
      {step === undefined ? agent : `${agent}, at step ${step + 1}`}
    </button>
  );
}

export function RunFacts({ record, onSelect }: { record: RunRecord } & Pick<RunFocus, "onSelect">) {
  const { run, results } = record;
  const { label, durationMs } = run;
  const cost = record.cost?.total;
  const tokens = totalTokens(run.usage);
  return (
    <dl className="run-facts">
      <Fact name="Claims">
        {ofKind(results, "claim").length > 0 ? (
          <button type="button" onClick={() => onSelect({ result: "verdict" })}>
            <Badge mark={CLAIM_MARKS[verdictOf(results).data.status]} />
          </button>
        ) : undefined}
      </Fact>
      {fedHalves(record).map((half) => (
        <Fact key={half.id} name={resultTitle(half)}>
          <button type="button" onClick={() => onSelect({ result: half.id })}>
            <Badge mark={markOf(half)} />
          </button>
        </Fact>
      ))}
      <Fact name="Label">
        {label && (
          <button
            type="button"
            title="A score that came with the file. It plays no part in the verdict."
            onClick={() => onSelect({ at: label.at })}
          >
            {labelWord(run)} ({label.name} {label.value})
          </button>
        )}
      </Fact>
      <Fact name="Model">{run.model}</Fact>
      <Fact name="Steps">{formatCount(run.steps.length)}</Fact>
      <Fact name="Tokens">{tokens === undefined ? undefined : formatCount(tokens)}</Fact>
      <Fact name={cost?.estimated ? "Estimated cost" : "Cost"}>{cost && formatCost(cost)}</Fact>
      <Fact name="Time">{durationMs === undefined ? undefined : formatDuration(durationMs)}</Fact>
      <Fact name="The file's annotators blame">
        {label?.blame && <Blame blame={label.blame} onSelect={onSelect} />}
      </Fact>
      <Fact name="Their reason">{label?.blame?.reason}</Fact>
    </dl>
  );
}
