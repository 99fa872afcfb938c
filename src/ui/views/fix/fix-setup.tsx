import { NumberField, TextField } from "../../kit/fields.tsx";
import { forgetModel } from "../../state/journals.ts";
import { Section } from "../evidence/inspector.tsx";
import { ServerFields } from "../model/server-fields.tsx";
import { MadeBy } from "../why/made-by.tsx";
import { TargetEditor } from "../why/target-editor.tsx";
import { readTarget, targetText } from "../why/target-text.ts";
import { ToolsEditor, toolsText } from "../why/tools-editor.tsx";
import { choose, type FixProps, SIZES, sizeOf } from "./use-fix.ts";

export function FixSetup({ route, fix: { found, model, state } }: FixProps) {
  const { pattern, target, to } = route.choices;
  const lacking = found?.cases.find(({ request }) => request.toolsOrigin === "missing");
  const first = found?.cases[0];
  const size = (name: keyof typeof SIZES, title: string) => (
    <NumberField
      title={title}
      {...SIZES[name]}
      value={sizeOf(route, name)}
      onChange={(text) => choose(route, { [name]: text })}
    />
  );
  return (
    <aside className="inspector setup-form" aria-label="Set-up">
      <div className="inspector-content">
        <fieldset className="fix-fields" disabled={state?.phase === "running"}>
          {first && !pattern && (
            <Section title="The bad action">
              {target === undefined && first.faults && (
                <p>
                  By the run's findings, a reply is bad when it {first.bad}. An edit below replaces
                  that.
                </p>
              )}
              <TargetEditor
                target={readTarget(target) ?? first.target}
                recorded={first.request.action}
                tools={first.request.tools}
                onChange={(edited) =>
                  choose(route, { target: targetText(edited) }, { replace: target !== undefined })
                }
              />
            </Section>
          )}
          {first && (
            <Section title="Tools">
              <ToolsEditor
                request={(lacking ?? first).request}
                onChange={(tools) => choose(route, { tools: toolsText(tools) })}
              />
            </Section>
          )}
          <Section title="Model to ask">
            {first && (
              <MadeBy
                recorded={first.request.recordedModel}
                stated={route.choices.made}
                asked={model.model}
                onState={(made) => choose(route, { made })}
              />
            )}
            {(first || model.baseUrl) && (
              <ServerFields
                model={model}
                recorded={first?.request.recordedModel}
                onChoose={(changes, how) => choose(route, changes, how)}
                onForget={() =>
                  forgetModel({ model }, ...(to ? [{ model: { ...model, model: to.trim() } }] : []))
                }
              />
            )}
            <TextField
              title="After the change, ask"
              placeholder="The same model"
              value={to ?? ""}
              onChange={(name) =>
                choose(route, { to: name || undefined }, { replace: to !== undefined })
              }
            />
          </Section>
          <Section title="Budget">
            {size("samples", "Replies per decision, before and after")}
            {pattern && size("runs", "Failing runs, at most")}
            {size("controls", "Passing runs, at most")}
            {size("seed", "Seed")}
          </Section>
        </fieldset>
      </div>
    </aside>
  );
}
