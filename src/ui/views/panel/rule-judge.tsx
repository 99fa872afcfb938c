import { Play } from "lucide-react";
import { useState } from "react";
import {
  JUDGE_DEFAULTS,
  type JudgeRule,
  verdictList,
} from "../../../core/analyses/panel/custom/custom-rule.ts";
import { judgeMessages } from "../../../core/analyses/panel/custom/judge-prompt.ts";
import { describeProblem } from "../../../core/base/input-error.ts";
import { plural } from "../../../core/base/text.ts";
import type { PanelSetup } from "../../../workers/tasks/panel.ts";
import { Button } from "../../kit/button.tsx";
import { Labelled, NumberField, TextField } from "../../kit/fields.tsx";
import { forgetModel } from "../../state/journals.ts";
import { saveRecords } from "../../state/persistence.ts";
import { useWorkspace } from "../../state/workspace.ts";
import { askedModel, ServerFields } from "../model/server-fields.tsx";
import { SpendEstimate } from "../model/spend-estimate.tsx";
import { useJudgeWorkload } from "./use-panel.ts";

const DRAFT_ID = "judge-instructions";

interface JudgeFieldsProps {
  /** The judge that was last asked. */
  asked?: JudgeRule;
  answers: readonly string[];
  votes: Omit<PanelSetup, "rule">;
  onAsk(rule: JudgeRule): void;
}

function choicesOf(rule: JudgeRule | undefined, answers: readonly string[]) {
  const { samples, budget } = rule ?? JUDGE_DEFAULTS;
  const choices: Record<string, string | undefined> = {
    verdicts: (rule?.verdicts ?? answers).join(", "),
    samples: String(samples),
    budget: String(budget),
    provider: rule?.model.provider,
    server: rule?.model.baseUrl,
    model: rule?.model.model,
    temperature: rule?.model.temperature?.toString(),
    tokens: rule?.model.maxTokens?.toString(),
  };
  return choices;
}

export function JudgeFields({ asked, answers, votes, onAsk }: JudgeFieldsProps) {
  const [choices, setChoices] = useState(() => choicesOf(asked, answers));
  const choose = (changes: typeof choices) => setChoices((before) => ({ ...before, ...changes }));
  const model = askedModel(choices);
  const typed = useWorkspace(({ drafts }) => drafts.find(({ id }) => id === DRAFT_ID)?.text);
  const rule: JudgeRule = {
    kind: "judge",
    model,
    instructions: typed ?? JUDGE_DEFAULTS.instructions,
    verdicts: verdictList(choices.verdicts ?? ""),
    samples: Number(choices.samples),
    budget: Number(choices.budget),
  };
  const lacking =
    (!(model.baseUrl && model.model) && "Connect a model first.") ||
    (rule.verdicts.length < 2 && "Name at least two verdicts.");
  const { value: workload, problem } = useJudgeWorkload(votes, lacking ? undefined : rule) ?? {};
  return (
    <div className="rule-judge">
      <div className="stack">
        <ServerFields
          unset="The default"
          model={model}
          onChoose={choose}
          onForget={() => forgetModel({ model })}
        />
      </div>
      <div className="stack">
        <Labelled title="Instructions">
          {(id) => (
            <textarea
              id={id}
              className="field rule-instructions"
              rows={3}
              value={rule.instructions}
              onChange={({ target }) =>
                saveRecords({ drafts: [{ id: DRAFT_ID, text: target.value }] })
              }
            />
          )}
        </Labelled>
        <TextField
          title="Verdicts, with commas between"
          value={choices.verdicts}
          onChange={(verdicts) => choose({ verdicts })}
        />
        <NumberField
          title="Replies to a question"
          {...{ min: 1, max: 25, step: 1 }}
          value={rule.samples}
          onChange={(samples) => choose({ samples })}
        />
        <NumberField
          title="Call limit"
          {...{ min: 0, max: 1_000_000, step: 1 }}
          value={rule.budget}
          onChange={(budget) => choose({ budget })}
        />
        <details>
          <summary>What is sent</summary>
          <pre className="rule-code">{judgeMessages(rule, [])[0]?.content}</pre>
          <p className="rule-prose faint">
            Then each agent's name, vote or score, confidence and metadata. The case's name and
            truth are not sent.
          </p>
        </details>
        <div className="row row-wrap">
          <Button
            look="primary"
            icon={Play}
            disabled={Boolean(lacking)}
            onClick={() => onAsk(rule)}
          >
            Ask the judge
          </Button>
          <span className="rule-prose faint">
            {lacking ||
              (problem && describeProblem(problem)) ||
              `At most ${plural(workload?.mostCalls ?? rule.budget, "call")} to ${model.baseUrl}.`}{" "}
            {workload && <SpendEstimate workloads={[workload]} />}
          </span>
        </div>
      </div>
    </div>
  );
}
