import { Ban } from "lucide-react";
import { chatRequestOf } from "../../../core/analyses/why/chat-request.ts";
import { type DecisionRequest, itemsOf } from "../../../core/analyses/why/decision.ts";
import { describeTarget, IN_A_HEADLINE } from "../../../core/analyses/why/target.ts";
import type { WhyPlan } from "../../../core/analyses/why/why.ts";
import { shadedRequest } from "../../../core/analyses/why/why-summary.ts";
import { whyWorkloads } from "../../../core/analyses/why/workload.ts";
import { attempt, describeProblem } from "../../../core/base/input-error.ts";
import { listInWords, plural } from "../../../core/base/text.ts";
import { EmptyState } from "../../kit/empty-state.tsx";
import { formatCount } from "../../kit/format.ts";
import { PagedList } from "../../kit/paged-list.tsx";
import { hrefOf, type Route } from "../../kit/routing/route.ts";
import { MissingRun } from "../evidence/missing-run.tsx";
import { Note } from "../model/note.tsx";
import { RunControls } from "../model/run-controls.tsx";
import { SendPreview } from "./send-preview.tsx";
import { ShadedConversation } from "./shaded-conversation.tsx";
import { ToolsEditor, toolsText } from "./tools-editor.tsx";
import { choose, useWhy, type WhyProps } from "./use-why.ts";
import { WhyAnswer } from "./why-answer.tsx";
import { atTurn, turnTitle, WhySetup } from "./why-setup.tsx";
import { Limits } from "./why-view.tsx";
import "../../kit/fields.css";

function TurnList({ route, why }: WhyProps) {
  const turns = why.opened?.turns ?? [];
  if (turns.length === 0) {
    return (
      <EmptyState icon={Ban} title="This run has no model turn">
        A record with the model's messages and calls would fill this view.
      </EmptyState>
    );
  }
  return (
    <>
      <p className="answer">Choose the turn to explain.</p>
      <p className="faint">
        Its request is sent again to your model server with parts left out, to find which of them
        make the model act as it did.
      </p>
      <PagedList
        items={turns}
        itemKey={({ step }) => String(step)}
        first={200}
        className="references"
      >
        {(turn) => (
          <a className="row reference why-turn" href={hrefOf(atTurn(route, turn.step))}>
            <span className="truncate link">{turnTitle(turn)}</span>
          </a>
        )}
      </PagedList>
    </>
  );
}

function Preview({ plan }: { plan: WhyPlan }) {
  const { request, sections, resends, characters } = plan;
  const items = itemsOf(request).length;
  return (
    <SendPreview
      address={plan.address}
      model={plan.model.model}
      standIn={plan.standIn}
      mostCalls={plan.maxCalls}
      workloads={whyWorkloads(plan)}
      request={chatRequestOf(request)}
    >
      The conversation below and {plural(request.tools.length, "tool definition")},{" "}
      {plural(characters, "character")} in all. It goes intact{" "}
      {plan.method === "search" && "up to "}
      {resends} times, and if the action recurs, again with some of its {plural(items, "part")}{" "}
      removed
      {sections.length < items && `, in ${sections.length} sections at first`}.
    </SendPreview>
  );
}

/** All that can be said before a call is made. */
function Question({ route, why, request }: WhyProps & { request: DecisionRequest }) {
  const { target, work, problem } = why;
  const action = target && attempt(() => describeTarget(target, IN_A_HEADLINE)).value;
  return (
    <>
      <p className="answer">
        {action
          ? `What in the context makes it likelier that the model ${action}?`
          : "Correct the target in the set-up."}
      </p>
      {request.toolsOrigin === "missing" ? (
        <div className="stack">
          <ToolsEditor
            request={request}
            onChange={(tools) => choose(route, { tools: toolsText(tools) })}
          />
        </div>
      ) : (
        problem && <Note tone="caution">{describeProblem(problem)}</Note>
      )}
      <Limits labels={work?.plan.labels ?? request.caveats} />
      {work && <Preview plan={work.plan} />}
      <ShadedConversation request={shadedRequest(request)} />
    </>
  );
}

function costInWords({ maxCalls, typicalCalls, model }: WhyPlan): string {
  const rough = Number(typicalCalls.toPrecision(2));
  const usual =
    typicalCalls < maxCalls && rough < maxCalls
      ? `, or about ${formatCount(rough)} if it answers consistently`
      : "";
  return `At most ${plural(maxCalls, "call")} to ${model.model}${usual}. A stored reply is not asked for again.`;
}

function Controls({ why: { work, state, model } }: Pick<WhyProps, "why">) {
  const findings = state?.findings;
  return (
    <RunControls
      work={work}
      state={state}
      calls={findings?.calls}
      cost={work && { most: work.plan.maxCalls, words: costInWords(work.plan) }}
      wanting={
        model.baseUrl && model.model
          ? "The set-up is not complete."
          : "Name a model in the set-up. Nothing is sent until you start."
      }
    />
  );
}

function Content({ route, why }: WhyProps) {
  const { opened, request, refusal, work, state } = why;
  if (opened && (route.step === undefined || !why.turn)) return <TurnList {...{ route, why }} />;
  if (refusal) {
    return (
      <EmptyState icon={Ban} title="The record cannot show what the model was given">
        {describeProblem(refusal)}
      </EmptyState>
    );
  }
  if (!request) return <output className="faint">Reading the run…</output>;
  const findings = state?.findings;
  return (
    <>
      {state?.problem && (
        <Note tone="bad">{describeProblem(state.problem)} Every reply so far is kept.</Note>
      )}
      {work && state && findings && findings.calls > 0 ? (
        <WhyAnswer {...{ route, work, state, findings }} />
      ) : (
        <Question {...{ route, why, request }} />
      )}
    </>
  );
}

export default function WhyPage({ route }: { route: Route<"why"> }) {
  const why = useWhy(route);
  const { isListed, error, opened, turn, ignored } = why;
  if (!isListed || error) return <MissingRun error={error} />;
  const selection = route.step === undefined ? undefined : { step: route.step };
  return (
    <div className="view-layout with-setup">
      <div className="view">
        <header className="view-header why-header">
          <div className="row view-title">
            <a className="link truncate" href={hrefOf({ view: "run", run: route.run, selection })}>
              {opened?.runId ?? "The run"}
            </a>
            <span className="faint" aria-hidden>
              /
            </span>
            <h1>
              {turn?.action.calls.length === 0
                ? "Why did it say this?"
                : "Why did it make this call?"}
            </h1>
          </div>
          {ignored.length > 0 && (
            <Note tone="caution">
              This link's {listInWords(ignored)} could not be used, so the default applies.
            </Note>
          )}
          {why.request && <Controls why={why} />}
        </header>
        <div className="view-body">
          <div className="sections view-results">
            <Content {...{ route, why }} />
          </div>
        </div>
      </div>
      <WhySetup {...{ route, why }} />
    </div>
  );
}
