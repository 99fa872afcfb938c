import { useState } from "react";
import type { DecisionRequest, ModelTurn } from "../../../core/analyses/why/decision.ts";
import { openingOf } from "../../../core/analyses/why/prompt-sections.ts";
import { listInWords } from "../../../core/base/text.ts";
import { Button } from "../../kit/button.tsx";
import { Dialog } from "../../kit/dialog.tsx";
import { NumberField, SelectField } from "../../kit/fields.tsx";
import { navigate } from "../../kit/routing/navigation.ts";
import type { Route } from "../../kit/routing/route.ts";
import { forgetModel } from "../../state/journals.ts";
import { Section } from "../evidence/inspector.tsx";
import { ServerFields } from "../model/server-fields.tsx";
import { MadeBy } from "./made-by.tsx";
import { TargetEditor } from "./target-editor.tsx";
import { targetText } from "./target-text.ts";
import { ToolsEditor, toolsText } from "./tools-editor.tsx";
import { BUDGETS, changed, choose, SEEDS, type WhyProps, WIDTHS } from "./use-why.ts";

export function turnTitle({ step, action: { calls, text } }: ModelTurn): string {
  const tools = listInWords([...new Set(calls.map(({ tool }) => tool))]);
  return `Step ${step + 1}: ${tools ? `calls ${tools}` : `says “${openingOf(text)}”`}`;
}

/** The model stays, and the target is taken from the new turn. */
export function atTurn(route: Route<"why">, step: number): Route<"why"> {
  return { ...changed(route, { target: undefined }), step };
}

function SystemPrompt({ route, request }: { route: Route<"why">; request: DecisionRequest }) {
  const [draft, setDraft] = useState<string>();
  const { system } = route.choices;
  if (request.systemOrigin === "recorded") return null;
  return (
    <Section title="System prompt">
      <p>{system === undefined ? "The record holds none." : "Supplied by you."}</p>
      <div className="row">
        <Button onClick={() => setDraft(system ?? "")}>
          {system === undefined ? "Supply the prompt" : "Edit the prompt"}
        </Button>
      </div>
      {draft !== undefined && (
        <Dialog
          title="Supply the system prompt"
          submitLabel="Use it"
          onSubmit={() => choose(route, { system: draft.trim() ? draft : undefined })}
          onClose={() => setDraft(undefined)}
        >
          <textarea
            className="field supplied-text"
            aria-label="System prompt"
            rows={16}
            value={draft}
            onChange={({ target }) => setDraft(target.value)}
          />
        </Dialog>
      )}
    </Section>
  );
}

export function WhySetup({ route, why }: WhyProps) {
  const { opened, turn, request, target, model } = why;
  const turns = (opened?.turns ?? []).map((each) => ({
    id: String(each.step),
    title: turnTitle(each),
  }));
  return (
    <aside className="inspector setup-form" aria-label="Set-up">
      <div className="inspector-content">
        <Section title="Decision">
          <SelectField
            title="Turn"
            value={String(turn?.step ?? "")}
            choices={turn ? turns : [{ id: "", title: "Choose one" }, ...turns]}
            onChange={(step) => navigate(atTurn(route, Number(step)))}
          />
          {request && target && (
            <TargetEditor
              target={target}
              recorded={request.action}
              tools={request.tools}
              onChange={(edited) =>
                choose(
                  route,
                  { target: targetText(edited) },
                  { replace: route.choices.target !== undefined },
                )
              }
            />
          )}
          {route.choices.target !== undefined && (
            <button
              type="button"
              className="link"
              onClick={() => choose(route, { target: undefined })}
            >
              Reset the target
            </button>
          )}
        </Section>
        {request && request.toolsOrigin !== "missing" && (
          <Section title="Tools">
            <ToolsEditor
              request={request}
              onChange={(tools) => choose(route, { tools: toolsText(tools) })}
            />
          </Section>
        )}
        {request && <SystemPrompt {...{ route, request }} />}
        <Section title="Model to ask">
          {request && (
            <MadeBy
              recorded={request.recordedModel}
              stated={route.choices.made}
              asked={model.model}
              onState={(made) => choose(route, { made })}
            />
          )}
          {(request || why.refusal || model.baseUrl) && (
            <ServerFields
              model={model}
              recorded={request?.recordedModel}
              onChoose={(changes, how) => choose(route, changes, how)}
              onForget={() => forgetModel({ model })}
            />
          )}
        </Section>
        <Section title="Budget">
          <SelectField
            title="Method"
            value={why.method}
            choices={[
              { id: "search", title: "Search, then confirm" },
              { id: "shapley", title: "Shapley value of every part" },
            ]}
            onChange={(method) => choose(route, { method })}
          />
          <SelectField
            title="Go on until"
            value={String(why.halfWidth ?? "")}
            choices={[
              { id: "", title: "There is an answer" },
              ...WIDTHS.map((width) => ({ id: String(width), title: `Intervals are ±${width}` })),
            ]}
            onChange={(width) => choose(route, { width: width || undefined })}
          />
          <NumberField
            title="Call limit"
            {...BUDGETS}
            value={why.maxCalls}
            onChange={(calls) => choose(route, { calls })}
          />
          <NumberField
            title="Seed"
            {...SEEDS}
            value={why.seed}
            onChange={(seed) => choose(route, { seed })}
          />
        </Section>
      </div>
    </aside>
  );
}
