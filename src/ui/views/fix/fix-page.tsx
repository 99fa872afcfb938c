import { Ban, Wrench } from "lucide-react";
import { fixId } from "../../../core/analyses/fix/analysis.ts";
import { decisionName, type FixCases, type FixPlan } from "../../../core/analyses/fix/fix.ts";
import { changedRequest } from "../../../core/analyses/fix/fix-edit.ts";
import { whatIsSent } from "../../../core/analyses/fix/fix-plan.ts";
import { fixWorkloads } from "../../../core/analyses/fix/workload.ts";
import { chatRequestOf } from "../../../core/analyses/why/chat-request.ts";
import { describeProblem } from "../../../core/base/input-error.ts";
import { plural } from "../../../core/base/text.ts";
import { EmptyState } from "../../kit/empty-state.tsx";
import { hrefOf, type Route } from "../../kit/routing/route.ts";
import { Table } from "../../kit/table.tsx";
import { useAnalyses } from "../../state/analyses.ts";
import { Note } from "../model/note.tsx";
import { RunControls } from "../model/run-controls.tsx";
import { SpendEstimate } from "../model/spend-estimate.tsx";
import { SendPreview } from "../why/send-preview.tsx";
import { ChangeEditor } from "./change-editor.tsx";
import { FixSetup } from "./fix-setup.tsx";
import { ChangeView, FixView, Limits } from "./fix-view.tsx";
import { type FixProps, useFix } from "./use-fix.ts";
import "../../kit/fields.css";

function Preview({ plan }: { plan: FixPlan }) {
  const { cases, change, before, address, mostCalls } = plan;
  const requests = cases.map(({ request }) => ({
    decision: decisionName(request),
    ...chatRequestOf(changedRequest(request, change) ?? request),
  }));
  const model = change.model ? `${before.model} and ${change.model}` : before.model;
  return (
    <SendPreview
      {...{ address, mostCalls, model }}
      request={requests}
      workloads={fixWorkloads(plan)}
    >
      {whatIsSent(plan)}
    </SendPreview>
  );
}

function Chosen({ cases }: Pick<FixCases, "cases">) {
  return (
    <Table
      label="Decisions to resend"
      className="fix-cases"
      rows={cases}
      columns={[
        {
          header: "Decision",
          cell: ({ run, request }) => (
            <a
              className="link"
              href={hrefOf({ view: "run", run, selection: { step: request.step } })}
            >
              {decisionName(request)}
            </a>
          ),
        },
        {
          header: "From",
          cell: ({ group }) =>
            group === "failing" ? "a failing run" : "a passing run, as a control",
        },
        { header: "Counted when the model", cell: ({ bad }) => bad },
      ]}
    />
  );
}

/** All that can be said before a call is made. */
function Question({ fix, found }: Pick<FixProps, "fix"> & { found: FixCases }) {
  const { plan, problem, change } = fix;
  return (
    <>
      <ChangeView change={{ ...change, model: undefined }} />
      {problem && <Note tone="caution">{describeProblem(problem)}</Note>}
      {plan && <Preview plan={plan} />}
      <Chosen cases={(plan ?? found).cases} />
      <Limits labels={plan?.labels ?? []} leftOut={(plan ?? found).leftOut} />
    </>
  );
}

/** Why it cannot start yet. */
function wanting({ model, problem }: FixProps["fix"]): string {
  if (!(model.baseUrl && model.model)) {
    return "Name a model in the set-up. Nothing of these runs is sent until you start.";
  }
  return problem
    ? "The set-up is not complete."
    : "Make an edit below, or name another model in the set-up.";
}

function Content({ route, fix }: FixProps) {
  const { hasScope, found, refusal, plan, state, work } = fix;
  const toPatterns = (
    <a className="link" href={hrefOf({ view: "patterns" })}>
      Show the patterns
    </a>
  );
  if (!hasScope) {
    return (
      <EmptyState icon={Wrench} title="Choose what to fix" action={toPatterns}>
        Select a model's turn in one of your runs, or “Try a fix” beside a pattern.
      </EmptyState>
    );
  }
  if (refusal) {
    return (
      <EmptyState icon={Ban} title="This cannot be sent again" action={toPatterns}>
        {describeProblem(refusal)}
      </EmptyState>
    );
  }
  if (!found) return <output className="faint">Reading the runs…</output>;
  const findings = state?.findings;
  return (
    <>
      <p className="answer">
        {findings?.sentence ??
          "Edit the prompt, a tool's description or a result, or change the model, and see whether the mistake becomes rarer."}
      </p>
      <RunControls
        work={work}
        state={state}
        calls={findings?.calls}
        cost={
          plan && {
            most: plan.mostCalls,
            // The editor can push the preview, which says this too, off the screen.
            words: (
              <>
                At most {plural(plan.mostCalls, "call")}.{" "}
                <SpendEstimate workloads={fixWorkloads(plan)} /> A stored reply is not asked for
                again.
              </>
            ),
          }
        }
        wanting={wanting(fix)}
      />
      {state?.problem && (
        <Note tone="bad">{describeProblem(state.problem)} Every reply so far is kept.</Note>
      )}
      {/* The editor keeps its place in the tree, and so its caret, when typing closes an answer. */}
      <details className="fix-editor" open={!findings}>
        <summary className="link">{findings ? "Try another edit" : "The change"}</summary>
        {found.cases[0] && <ChangeEditor {...{ route, fix }} first={found.cases[0]} />}
      </details>
      {findings ? <FixView findings={findings} /> : <Question {...{ fix, found }} />}
    </>
  );
}

export default function FixPage({ route }: { route: Route<"fix"> }) {
  const fix = useFix(route);
  const { found, state } = fix;
  const id = state?.findings?.verdict && fixId(state.findings);
  const selection = route.step === undefined ? undefined : { step: route.step };
  const saved = useAnalyses().find((analysis) => analysis.id === id);
  return (
    <div className="view-layout with-setup">
      <div className="view">
        <header className="view-header">
          <div className="row view-title">
            <h1>Would this fix it?</h1>
            {route.run ? (
              <a
                className="link truncate"
                href={hrefOf({ view: "run", run: route.run, selection })}
              >
                {found?.subject}
              </a>
            ) : (
              <span className="faint truncate">{found?.subject}</span>
            )}
            <span className="push-right" />
            {saved && (
              <a className="button" href={hrefOf({ view: "analysis", id: saved.id })}>
                Open the saved analysis
              </a>
            )}
          </div>
        </header>
        <div className="view-body">
          <div className="sections view-results">
            <Content {...{ route, fix }} />
          </div>
        </div>
      </div>
      <FixSetup {...{ route, fix }} />
    </div>
  );
}
