import { useDeferredValue, useMemo } from "react";
import { suggestFromRun, suggestRules } from "../../../core/audit/contracts/suggest.ts";
import type { RunRecord } from "../../../core/audit/runs/run-record.ts";
import { verdictOf } from "../../../core/audit/runs/run-row.ts";
import { stepContent } from "../../../core/audit/step-summary.ts";
import { describePath } from "../../../core/base/difference.ts";
import { pathAt } from "../../../core/base/locator.ts";
import { SLICE } from "../../../core/base/sliced.ts";
import type { Selection } from "../../../core/model/selection.ts";
import { SuggestionList } from "./suggestion-list.tsx";

function offerFor({ run, tools, results }: RunRecord, selection: Selection) {
  if ("result" in selection && selection.result === "verdict") {
    // A run that went wrong is no model for the others.
    const { conduct, outcome } = verdictOf(results).data;
    const wentWrong =
      conduct === "broken" || outcome === "contradicted" || run.label?.passed === false;
    const whole = wentWrong ? undefined : suggestFromRun(run, tools);
    return { suggestions: whole?.rules.length ? [whole] : [], field: undefined };
  }
  const step = "step" in selection ? run.steps[selection.step] : undefined;
  if (!step || !("step" in selection)) return { suggestions: [], field: undefined };
  const path = selection.field ? pathAt(stepContent(step), selection.field) : undefined;
  return {
    suggestions: suggestRules(run, { step: selection.step, path }, tools),
    field: path && describePath(path),
  };
}

interface RuleMakerProps {
  record: RunRecord;
  selection: Selection;
}

/** The rules that could be made of what the user points at. A long run is drawn first. */
export function RuleMaker(props: RuleMakerProps) {
  const isDue = useDeferredValue(true, props.record.run.steps.length <= SLICE);
  return isDue && <Suggestions {...props} />;
}

function Suggestions({ record, selection }: RuleMakerProps) {
  const { suggestions, field } = useMemo(() => offerFor(record, selection), [record, selection]);
  if (suggestions.length === 0) return null;
  return (
    <section className="stack" aria-label="Make a rule">
      <h2 className="eyebrow">
        Make a rule {field && <code className="eyebrow-question">{field}</code>}
      </h2>
      <SuggestionList suggestions={suggestions} />
      {!field && <p className="faint">Or click a value in a call or a response.</p>}
    </section>
  );
}
