// Where the user corrects Inquest's reading of a run, from the inspector.

import { MessageSquareOff, Undo2, X } from "lucide-react";
import type { AnswerMeaning } from "../../../core/audit/annotate/answers.ts";
import type { RunRecord } from "../../../core/audit/runs/run-record.ts";
import { stepPreview } from "../../../core/audit/step-summary.ts";
import type { Selection } from "../../../core/model/selection.ts";
import { Button } from "../../kit/button.tsx";
import { SelectField } from "../../kit/fields.tsx";
import { correctClaim, marksOn, restore } from "../../state/dismissing.ts";
import { chooseAnswerMeaning } from "../../state/editing.ts";
import { useWorkspace } from "../../state/workspace.ts";
import { selectedClaim, selectedStep } from "../evidence/run-focus.ts";
import { MEANINGS } from "./tool-table.tsx";

interface CorrectionProps {
  record: RunRecord;
  selection: Selection;
}

export function CorrectClaim({ record, selection }: CorrectionProps) {
  const dismissals = useWorkspace((workspace) => workspace.dismissals);
  const claim = selectedClaim({ record, selection });
  if (!claim) return null;
  const { step, quote } = claim.data;
  const mark = dismissals.find(marksOn(record.key, claim.data));
  return (
    <div className="row row-wrap">
      {mark ? (
        <Button icon={Undo2} onClick={() => restore(mark)}>
          Judge it again
        </Button>
      ) : (
        <Button
          icon={MessageSquareOff}
          title="The agent did not claim this. It will no longer be judged."
          onClick={() => correctClaim(record, { step, quote })}
        >
          Mark as misread
        </Button>
      )}
      {!mark && claim.data.status === "unchecked" && (
        <Button
          icon={X}
          title="Inquest could not check it, and you know it to be false."
          onClick={() => correctClaim(record, { step, quote, falseBy: [] })}
        >
          Mark as false
        </Button>
      )}
    </div>
  );
}

const CHOICES: { id: AnswerMeaning["ending"] | "read"; title: string }[] = [
  { id: "read", title: "what Inquest reads in them" },
  ...(["accepted", "refused", "unclear"] as const).map((id) => ({ id, title: MEANINGS[id] })),
];

/** For a selected call or its response. */
export function CorrectAnswer({ record: { run, endings }, selection }: CorrectionProps) {
  const choices = useWorkspace((workspace) => workspace.toolRoles);
  const index = selectedStep(selection) ?? -1;
  const step = run.steps[index];
  const at = step?.kind === "response" ? (step.call ?? -1) : index;
  const [call, signature] = [run.steps[at], endings?.[at]?.signature];
  if (call?.kind !== "call" || !signature) return null;
  const { tool } = call;
  const response = run.steps.findLast((it) => it.kind === "response" && it.call === at);
  const example = response && stepPreview(response);
  const chosen = choices
    .find((choice) => choice.tool === tool)
    ?.answers?.find((answer) => answer.signature === signature && answer.by === "user");
  return (
    <section className="stack">
      <SelectField
        title="Answers like this mean"
        value={chosen?.ending ?? "read"}
        choices={CHOICES}
        onChange={(id) =>
          chooseAnswerMeaning({ tool, signature, example }, id === "read" ? undefined : id)
        }
      />
      <p className="faint prose">
        It holds for <code>{tool}</code> in every run, whatever the ids and numbers.
      </p>
    </section>
  );
}
