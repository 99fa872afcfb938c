import type { ReactNode } from "react";
import { findingTitle } from "../../../core/audit/finding-kinds.ts";
import { codeInWords } from "../../../core/base/text.ts";
import { VERDICT_PART_LABELS } from "../../../core/model/labels.ts";
import { citedSteps, type Result, type Statement } from "../../../core/model/result.ts";
import { BasisBadge, MarkIcon } from "../../kit/badges.tsx";
import { DifferenceTable } from "../../kit/difference-table.tsx";
import { PagedList } from "../../kit/paged-list.tsx";
import { Selectable, SelectButton } from "../../kit/selectable.tsx";
import { type Mark, markOf } from "../../kit/verdict-marks.ts";
import { CitedRows } from "./cited-rows.tsx";
import { type RunFocus, selectedResult } from "./run-focus.ts";
import "./result-card.css";

const ROWS_SHOWN = 5;

export function resultTitle({ kind, data }: Statement): string {
  if (kind === "finding") return findingTitle(data.kind);
  if (kind === "conduct") return VERDICT_PART_LABELS.conduct;
  return "title" in data ? data.title : codeInWords(kind);
}

/** A quote on one line, without the marks of its Markdown. */
export function plainQuote(quote: string): string {
  return quote
    .replace(/\*\*|`|^\s*(?:[-*+]|#+) /gm, "")
    .replace(/\s*\n\s*/g, " · ")
    .trim();
}

interface ResultBodyProps {
  result: Statement;
  /** Replaces the plain title. */
  title?: ReactNode;
  aside?: ReactNode;
  /** Replaces the mark that the result's kind gives. */
  mark?: Mark;
  /** For where the sentence already stands close by. */
  withoutSentence?: boolean;
}

/** A result by itself: what it says, how surely, and where the values part. */
export function ResultBody(props: ResultBodyProps) {
  const { result, title, aside, withoutSentence, mark = markOf(result) } = props;
  return (
    <div className="result">
      <span aria-hidden>
        <MarkIcon mark={mark} />
      </span>
      <div className="stack">
        <div className="row row-wrap">
          <strong>{title ?? resultTitle(result)}</strong>
          {result.kind !== "verdict" && <span className="faint">{mark.word}</span>}
          <BasisBadge basis={result.basis} />
          {aside && <span className="row push-right">{aside}</span>}
        </div>
        {result.kind === "claim" && (
          <p>
            <q>{plainQuote(result.data.quote)}</q>
          </p>
        )}
        {!withoutSentence && <p>{result.sentence}</p>}
        {"differences" in result.data && <DifferenceTable differences={result.data.differences} />}
        {result.kind === "rule" && (
          <CitedRows
            rows={(result.data.observations ?? [])
              .filter(({ state }) => state === result.data.state)
              .flatMap(({ rows }) => rows)
              .slice(0, ROWS_SHOWN)}
          />
        )}
      </div>
    </div>
  );
}

const STEP_LINKS = 3;

export function ResultCard({ result, focus }: { result: Result; focus: RunFocus }) {
  const steps = [...new Set(citedSteps(result))].slice(0, STEP_LINKS);
  return (
    <Selectable
      className="card"
      selected={selectedResult(focus) === result}
      onSelect={() => focus.onSelect({ result: result.id })}
    >
      <ResultBody
        result={result}
        title={<SelectButton>{resultTitle(result)}</SelectButton>}
        aside={
          <>
            {steps.map((step) => (
              <button
                key={step}
                type="button"
                className="link step-link"
                onClick={() => focus.onSelect({ step })}
              >
                Step {step + 1}
              </button>
            ))}
            {focus.askWhy?.(result)}
          </>
        }
      />
    </Selectable>
  );
}

interface ResultSectionProps {
  title: string;
  results: readonly Result[];
  focus: RunFocus;
  /** How many to show before offering the rest. */
  first?: number;
}

export function ResultSection({ title, results, focus, first = 40 }: ResultSectionProps) {
  if (results.length === 0) return null;
  return (
    <section className="stack">
      <h2>{title}</h2>
      <PagedList items={results} itemKey={({ id }) => id} first={first}>
        {(result) => <ResultCard result={result} focus={focus} />}
      </PagedList>
    </section>
  );
}

export function CaptureNext({ steps }: { steps: readonly string[] }) {
  if (steps.length === 0) return null;
  return (
    <section className="stack">
      <h2>What would settle it</h2>
      <ul className="capture-next stack">
        {steps.map((step) => (
          <li key={step}>{step}</li>
        ))}
      </ul>
    </section>
  );
}
