import { FileText } from "lucide-react";
import type { ReactNode } from "react";
import type { RunRecord } from "../../../core/audit/runs/run-record.ts";
import {
  actorName,
  stepContent,
  stepPreview,
  stepTitle,
} from "../../../core/audit/step-summary.ts";
import { contains, describeLocator, type Locator } from "../../../core/base/locator.ts";
import { BASIS_MEANINGS } from "../../../core/model/basis.ts";
import { type Citation, citedSteps, isUnfed, type Result } from "../../../core/model/result.ts";
import type { Step, StepIndex } from "../../../core/model/run.ts";
import { type Selection, subjectKey } from "../../../core/model/selection.ts";
import { MarkIcon } from "../../kit/badges.tsx";
import { CopyMarkdownButton } from "../../kit/copy-markdown-button.tsx";
import { PagedList } from "../../kit/paged-list.tsx";
import { STEP_KINDS } from "../../kit/step-kinds.ts";
import { ValueView } from "../../kit/value-view.tsx";
import { markOf } from "../../kit/verdict-marks.ts";
import { CaptureNext, plainQuote, ResultBody, resultTitle } from "./result-card.tsx";
import { pointingAt, type RunFocus, selectedResult } from "./run-focus.ts";
import { SourceExcerpt } from "./source-excerpt.tsx";
import "./inspector.css";

interface Cited {
  target: Selection;
  icon: ReactNode;
  title: string;
  detail: string;
}

function lookUp(citation: Citation, { run, results }: RunRecord): Cited | undefined {
  if ("result" in citation) {
    const result = results.find(({ id }) => id === citation.result);
    if (!result) return undefined;
    const icon = <MarkIcon mark={markOf(result)} size={14} />;
    const title =
      result.kind === "claim" ? `“${plainQuote(result.data.quote)}”` : resultTitle(result);
    return { target: citation, icon, title, detail: result.sentence };
  }
  const { at, step: index } = citation;
  const step = index === undefined ? undefined : run.steps[index];
  if (index === undefined || !step) {
    const icon = <FileText aria-hidden size={14} />;
    return { target: { at }, icon, title: "Stated in the file", detail: describeLocator(at) };
  }
  const { icon: Icon, colour } = STEP_KINDS[step.kind];
  return {
    target: { step: index },
    icon: <Icon aria-hidden size={14} color={colour} />,
    title: `Step ${index + 1}: ${stepTitle(run, index)}`,
    detail: stepPreview(step),
  };
}

/** A citation as something to follow. */
export function Reference({ citation, focus }: { citation: Citation; focus: RunFocus }) {
  const cited = lookUp(citation, focus.record);
  if (!cited) return null;
  return (
    <button type="button" className="reference" onClick={() => focus.onSelect(cited.target)}>
      {cited.icon}
      <span className="truncate">{cited.title}</span>
      <span className="truncate faint">{cited.detail}</span>
    </button>
  );
}

export function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className="stack">
      <h2 className="eyebrow">{title}</h2>
      {children}
    </section>
  );
}

function References(props: { title: string; citations: Citation[]; focus: RunFocus }) {
  if (props.citations.length === 0) return null;
  return (
    <Section title={props.title}>
      <PagedList
        items={props.citations}
        itemKey={(cite) => JSON.stringify(cite)}
        className="references"
      >
        {(citation) => <Reference citation={citation} focus={props.focus} />}
      </PagedList>
    </Section>
  );
}

interface DetailsProps {
  focus: RunFocus;
  notes: ReactNode;
}

const SOURCES_SHOWN = 2;

const cites = (result: Result, id: string) =>
  result.cites.some((cite) => "result" in cite && cite.result === id);

function ResultDetails({ result, focus, notes }: DetailsProps & { result: Result }) {
  const places = result.cites.flatMap((cite) => ("at" in cite ? [cite.at] : []));
  const { results } = focus.record;
  const hidden = new Set([
    ...results.flatMap((it) => (isUnfed(it, results) ? it.id : [])),
    // A fault is listed once, as its claim.
    ...results.flatMap(
      (it) =>
        (it.kind === "claim" && it.data.finding && cites(result, it.id) && it.data.finding) || [],
    ),
  ]);
  const grounds = result.cites.filter((cite) => !("result" in cite && hidden.has(cite.result)));
  return (
    <>
      <div className="stack">
        <ResultBody result={result} withoutSentence={result.kind === "verdict"} />
        {result.kind === "claim" && <p className="faint basis-meaning">{markOf(result).meaning}</p>}
        <p className="faint basis-meaning">{BASIS_MEANINGS[result.basis]}</p>
      </div>
      <CaptureNext steps={result.captureNext} />
      <References title="Based on" citations={grounds} focus={focus} />
      {notes}
      <div>
        <CopyMarkdownButton
          finding={{ ...result, title: resultTitle(result) }}
          from={focus.record}
        />
      </div>
      {places.length > 0 && (
        <Section title="Source">
          <PagedList items={places} itemKey={describeLocator} first={SOURCES_SHOWN}>
            {(at) => <SourceExcerpt record={focus.record} at={at} />}
          </PagedList>
        </Section>
      )}
    </>
  );
}

function StepDetails({
  step,
  index,
  focus,
  notes,
}: DetailsProps & { step: Step; index: StepIndex }) {
  const { run, results } = focus.record;
  const all = results.filter((result) => citedSteps(result).includes(index));
  const claimed = new Set(all.map((it) => it.kind === "claim" && it.data.finding));
  const citing = all.filter((it) => !claimed.has(it.id) && !isUnfed(it, results));
  const { name, icon: Icon, colour } = STEP_KINDS[step.kind];
  return (
    <>
      <div className="stack">
        <div className="row">
          <Icon aria-hidden size={15} color={colour} />
          <strong className="truncate">{stepTitle(run, index)}</strong>
        </div>
        <p className="faint">
          Step {index + 1} · {name} · {actorName(step.actor)}
          {"status" in step && ` · ${step.status}`}
        </p>
        <div className="stack" data-step={index}>
          <ValueView
            value={stepContent(step)}
            lines={14}
            pointing={{ ...pointingAt(index, focus), tabbable: true }}
          />
          {step.kind === "observation" && <ValueView value={step.content} lines={24} />}
        </div>
      </div>
      {notes}
      <References
        title="Cited by"
        citations={citing.map(({ id }) => ({ result: id }))}
        focus={focus}
      />
      <Section title="Source">
        <SourceExcerpt record={focus.record} at={step.at} />
      </Section>
    </>
  );
}

function PlaceDetails({ at, focus }: { at: Locator; focus: RunFocus }) {
  const citing = focus.record.results.filter(({ cites }) =>
    cites.some((cite) => "at" in cite && contains(at, cite.at)),
  );
  return (
    <>
      <Section title="Source">
        <SourceExcerpt record={focus.record} at={at} />
      </Section>
      <References
        title="Cited by"
        citations={citing.map(({ id }) => ({ result: id }))}
        focus={focus}
      />
    </>
  );
}

function Details({ selection, focus, notes }: DetailsProps & { selection: Selection }) {
  if ("at" in selection) return <PlaceDetails at={selection.at} focus={focus} />;
  const result = selectedResult(focus);
  if (result) return <ResultDetails result={result} focus={focus} notes={notes} />;
  const step = "step" in selection ? focus.record.run.steps[selection.step] : undefined;
  if (step && "step" in selection) {
    return <StepDetails step={step} index={selection.step} focus={focus} notes={notes} />;
  }
  return <p className="faint">What this link selects is no longer part of the run's audit.</p>;
}

/** The selection, what it rests on, and the source behind it. `children` are the user's notes. */
export function Inspector(props: RunFocus & { selection: Selection; children: ReactNode }) {
  const { children, ...focus } = props;
  const subject = `${focus.record.key} ${subjectKey(focus.selection)}`;
  return (
    <aside className="inspector" aria-label="Inspector">
      <div key={subject} className="inspector-content">
        <Details selection={focus.selection} focus={focus} notes={children} />
      </div>
    </aside>
  );
}
