import { RotateCcw } from "lucide-react";
import { useState } from "react";
import { askAnalysis } from "../../../core/analyses/ask/analysis.ts";
import { ASK_LIMITS, READINGS, whatIsSent } from "../../../core/analyses/ask/ask.ts";
import { describeProblem } from "../../../core/base/input-error.ts";
import { plural } from "../../../core/base/text.ts";
import { chatAddress, modelSettings } from "../../../core/llm/settings.ts";
import { Button } from "../../kit/button.tsx";
import { NumberField, SelectField, TextField } from "../../kit/fields.tsx";
import { navigate } from "../../kit/routing/navigation.ts";
import type { Route } from "../../kit/routing/route.ts";
import { saveAnalysis } from "../../state/analyses.ts";
import { isRunning, startJob } from "../../state/jobs.ts";
import { forgetModel } from "../../state/journals.ts";
import { useRuns, useSources } from "../../state/selectors.ts";
import { Section } from "../evidence/inspector.tsx";
import { Note } from "../model/note.tsx";
import { RunControls } from "../model/run-controls.tsx";
import { ServerFields } from "../model/server-fields.tsx";
import { SendPreview } from "../why/send-preview.tsx";
import { AskView } from "./ask-view.tsx";
import { NextSteps } from "./next-steps.tsx";
import { ReviewHeader } from "./review-header.tsx";
import { type AskProps, choose, useAsk } from "./use-ask.ts";

function QuestionForm({ route, ask }: AskProps) {
  const [draft, setDraft] = useState(ask.options.question);
  const put = (question: string) =>
    choose(route, { question: question || undefined, all: undefined });
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        put(draft.trim());
      }}
    >
      <div className="row review-question">
        <TextField
          title="Question"
          placeholder="Did it act on the right customer?"
          value={draft}
          onChange={setDraft}
        />
        <Button type="submit" disabled={draft.trim() === ask.options.question}>
          Use this question
        </Button>
      </div>
      {!ask.options.question && (
        <div className="row row-wrap faint">
          Or have it read what Inquest left open:
          <Button onClick={() => put(READINGS.claims)}>Unchecked claims</Button>
          <Button onClick={() => put(READINGS.calls)}>Unclear call outcomes</Button>
        </div>
      )}
    </form>
  );
}

function Asking({
  route,
  ask: { options, preview, work, state, problem, isPlanning, canRetry },
}: AskProps) {
  const wanting = isPlanning
    ? "Reading the runs…"
    : preview
      ? "No run holds anything to ask about."
      : options.question
        ? "Name a model in the set-up. Nothing is sent until you start."
        : "Type a question that can be answered with yes or no.";
  const isTrial = preview && preview.asked < preview.runs.length;
  return (
    <>
      <RunControls
        {...{ work, state, wanting }}
        calls={state?.calls}
        cost={
          preview &&
          work && {
            most: preview.mostCalls,
            words: `${isTrial ? "Try it on" : "Ask about"} ${plural(preview.asked, "run")}. A stored reply is not asked for again.`,
          }
        }
      />
      {problem && <Note tone="caution">{describeProblem(problem)}</Note>}
      {state?.problem && (
        <Note tone="bad">{describeProblem(state.problem)} Every reply so far is kept.</Note>
      )}
      {state?.isDone && !isRunning(state) && (isTrial || canRetry) && (
        <div className="row row-wrap">
          {isTrial && (
            <Button look="primary" onClick={() => choose(route, { all: "1" })}>
              Go on to all {plural(preview.runs.length, "run")}
            </Button>
          )}
          {work && canRetry && (
            <Button icon={RotateCcw} onClick={() => startJob(work)}>
              Ask again where no reply came
            </Button>
          )}
        </div>
      )}
      {preview?.first && !state?.isDone && (
        <SendPreview
          address={chatAddress(modelSettings(options.model))}
          model={options.model.model}
          mostCalls={preview.mostCalls}
          workloads={preview.workloads}
          request={preview.first}
        >
          {whatIsSent(preview)}
        </SendPreview>
      )}
    </>
  );
}

function AskSetup({ route, ask: { options, state, saved } }: AskProps) {
  const { model, partCharacters } = options;
  const { q, source = "" } = route.choices;
  const files = useSources().flatMap(({ id, path, listing }) =>
    listing?.runs.length ? { id, title: path } : [],
  );
  return (
    <aside className="inspector setup-form" aria-label="Set-up">
      <div className="inspector-content">
        <fieldset className="review-fields" disabled={isRunning(state)}>
          <Section title="Model to ask">
            <ServerFields
              model={model}
              unset="Usual"
              onChoose={(changes, how) => choose(route, changes, how)}
              onForget={() => forgetModel({ model })}
            />
            <NumberField
              title="Character limit for a part"
              {...ASK_LIMITS.partCharacters}
              value={partCharacters}
              onChange={(part) => choose(route, { part }, { replace: true })}
            />
          </Section>
          <Section title="Runs">
            <SelectField
              title="From"
              value={source}
              choices={[{ id: "", title: "Every file" }, ...files]}
              onChange={(id) => choose(route, { source: id || undefined })}
            />
            <TextField
              title="Only those that match"
              value={q ?? ""}
              onChange={(text) =>
                choose(route, { q: text || undefined }, { replace: q !== undefined })
              }
            />
            {saved && (
              <NumberField
                title="Size of the random sample"
                {...ASK_LIMITS.sample}
                value={saved.data.sampleSize}
                onChange={(size) => {
                  const { id, href, savedAt, data } = saved;
                  void saveAnalysis(
                    askAnalysis.result(
                      { ...data, sampleSize: Number(size) },
                      { id, href, savedAt },
                    ),
                  );
                }}
              />
            )}
          </Section>
        </fieldset>
      </div>
    </aside>
  );
}

export function AskTab({ route }: { route: Route<"review"> }) {
  const ask = useAsk(route);
  const { saved, options } = ask;
  const rows = useRuns();
  return (
    <div className="view-layout with-setup">
      <div className="view">
        <ReviewHeader
          route={route}
          sentence={
            saved?.sentence ??
            "Ask your model one question about every run, then check a random few to learn how often it is true."
          }
        />
        <div className="view-body">
          <div className="sections view-results">
            <QuestionForm key={options.question} {...{ route, ask }} />
            <Asking {...{ route, ask }} />
            {saved && <NextSteps {...{ route, saved }} />}
            {saved && (
              <AskView
                findings={saved.data}
                id={saved.id}
                rows={rows}
                controls={{ sort: route.sort, onSort: (sort) => navigate({ ...route, sort }) }}
              />
            )}
          </div>
        </div>
      </div>
      <AskSetup {...{ route, ask }} />
    </div>
  );
}
