import { Pin } from "lucide-react";
import type { ReactNode } from "react";
import type { CallWithEvidence } from "../../../core/audit/actions.ts";
import { LONGEST_OUTPUT, plainOutput } from "../../../core/audit/annotate/executions.ts";
import type { ToolClassification } from "../../../core/audit/annotate/tool-roles.ts";
import type { CallEnding, RunRecord } from "../../../core/audit/runs/run-record.ts";
import { actorName, stepContent } from "../../../core/audit/step-summary.ts";
import { toPointer } from "../../../core/base/locator.ts";
import { type Observation, ofKind, type RuleState } from "../../../core/model/result.ts";
import type { ResponseStep, Step, StepIndex } from "../../../core/model/run.ts";
import { Selectable, SelectButton } from "../../kit/selectable.tsx";
import { STEP_KINDS } from "../../kit/step-kinds.ts";
import { ValueView } from "../../kit/value-view.tsx";
import type { Tone } from "../../kit/verdict-marks.ts";
import { CodeCall, drawCode } from "../changes/code-call.tsx";
import { codingRunOf } from "../changes/coding-run.ts";
import { CitedRows } from "../evidence/cited-rows.tsx";
import { pointingAt, type RunFocus, selectedStep } from "../evidence/run-focus.ts";
import type { Finding } from "./conversation-blocks.ts";

export interface StepMarks extends RunFocus {
  cited: ReadonlySet<StepIndex>;
  pinned: ReadonlySet<StepIndex>;
  /** The texts of each step that the selected claim is about. */
  highlighted: ReadonlyMap<StepIndex, string[]>;
  /** Findings that are not drawn beside their steps. */
  hidden?: ReadonlySet<Finding>;
}

interface StepBoxProps {
  index: StepIndex;
  marks: StepMarks;
  className: string;
  heading: ReactNode;
  /** The step also stands elsewhere in the conversation, and selecting it scrolls there. */
  echo?: boolean;
  children: ReactNode;
}

export function StepBox({ index, marks, className, heading, echo, children }: StepBoxProps) {
  return (
    <Selectable
      className={className}
      selected={selectedStep(marks.selection) === index}
      cited={marks.cited.has(index)}
      reveal={!echo}
      onSelect={() => marks.onSelect({ step: index })}
    >
      <div className="row step-heading">
        <SelectButton>{heading}</SelectButton>
        <span className="row push-right step-number">
          {marks.pinned.has(index) && <Pin role="img" aria-label="Pinned" size={11} />}
          {index + 1}
        </span>
      </div>
      <div className="step-content" data-step={index}>
        {children}
      </div>
    </Selectable>
  );
}

type Part = "call" | "response" | "claim" | "observation";

function PartName({ part }: { part: Part }) {
  const { name, icon: Icon, colour } = STEP_KINDS[part];
  return (
    <span className="part-name" style={{ color: colour }}>
      <Icon aria-hidden size={12} strokeWidth={2.2} />
      {name}
    </span>
  );
}

const ORIGINS = {
  confirmed: "Origin: this action",
  other_actor: "Origin: another actor",
  unknown: "Origin unknown",
};

const ENDINGS: Record<CallEnding["ending"], [words: string, tone: Tone]> = {
  accepted: ["Accepted", "neutral"],
  refused: ["Refused", "bad"],
  lost: ["May or may not have taken effect", "caution"],
  pending: ["Waiting, not yet done", "caution"],
  unclear: ["Unclear whether it was accepted", "caution"],
};

const READERS = { user: "as you set it", "other-runs": "judging by the other runs" };

function Ending({ step, read }: { step: ResponseStep; read: CallEnding }) {
  const { ending, by, isPartial } = read;
  const isRecorded = !by && !step.statusGuessed && step.status !== "ok";
  if (ending === "accepted" && !by && !isPartial) return null;
  const [words, tone] = isPartial ? ["Refused in part", "caution"] : ENDINGS[ending];
  const recorded = step.status === "timeout" ? "Timed out" : ending === "refused" && "Error";
  const source = by ? READERS[by] : !isRecorded && ending !== "unclear" && "by its text";
  return (
    <p className="part-status" data-tone={tone}>
      {(isRecorded && recorded) || words}
      {source && <span className="faint"> {source}</span>}
    </p>
  );
}

/** The one thing about a step that a reader should not have to dig for. */
function Status({ step, endings }: { step: Step } & Pick<RunRecord, "endings">) {
  if (step.kind === "observation") return <p className="faint">{ORIGINS[step.origin]}</p>;
  if (step.kind === "claim") return <p className="part-status">Reports {step.status}</p>;
  if (step.kind !== "response") return null;
  const read = endings?.[step.call ?? -1] ?? {
    ending: step.status === "ok" ? "accepted" : "refused",
  };
  return <Ending step={step} read={read} />;
}

function roleInWords({ role, decidedBy, unsure }: ToolClassification): string {
  if (unsure) return `may ${role === "handoff" ? "hand off" : role}`;
  return decidedBy === "heuristic" ? `${role} (guessed)` : role;
}

const STATE_TONES: Partial<Record<RuleState, Tone>> = {
  met: "good",
  broken: "bad",
  unknown: "caution",
};

/** What a database or a snapshot shows. It is no step of the run. */
function StateObservation({
  state,
  source,
  sentence,
  rows,
  onSelect,
}: Observation & { onSelect(): void }) {
  return (
    <Selectable className="action-part" selected={false} onSelect={onSelect}>
      <div className="row step-heading">
        <SelectButton>
          <PartName part="observation" />
        </SelectButton>
        <span className="faint push-right truncate">{source}</span>
      </div>
      <p className="part-status" data-tone={STATE_TONES[state]}>
        {sentence}
      </p>
      <CitedRows rows={rows} />
    </Selectable>
  );
}

interface ActionCardProps {
  action: CallWithEvidence;
  findings: readonly Finding[];
  marks: StepMarks;
  children: ReactNode;
}

/** Call, response, claim and observation, side by side and never merged. */
export function ActionCard({ action, findings, marks, children }: ActionCardProps) {
  const { run, tools, endings } = marks.record;
  const call = run.steps[action.call];
  if (call?.kind !== "call") return null;
  const tool = tools.find((each) => each.tool === call.tool);
  const isRead = tool?.role === "read";
  // A message stands once, in its own place. Only a claim that names its call is drawn beside it.
  const isClaimed = run.steps[action.claim ?? -1]?.kind === "claim";
  const observed = ofKind(marks.record.results, "rule").flatMap((rule) =>
    (rule.data.observations ?? [])
      .filter((each) => each.call === action.call)
      .map((observation) => ({ rule, observation })),
  );
  const isObserved = action.observations.length + observed.length > 0;
  const wrongFields = new Set(
    findings.flatMap(({ data }) =>
      data.kind === "wrong_argument" ? data.differences.map(({ path }) => toPointer(path)) : [],
    ),
  );
  const lines = { call: wrongFields.size > 0 ? 60 : 12, response: 7, claim: 3, observation: 6 };

  const coding = codingRunOf(marks.record);
  const attempt = coding?.calls.get(action.call);
  const changes = coding?.changesAt.get(action.call) ?? [];
  // A wrong argument is marked among the arguments, so those stay as they were recorded.
  const code =
    wrongFields.size === 0 && (attempt?.shell || changes.length > 0) ? attempt : undefined;
  const isPlainEdit = code?.status === "accepted" && !code.shell;

  const cell = (part: Part, index: StepIndex | undefined, absence: string) => {
    const step = index === undefined ? undefined : run.steps[index];
    if (index === undefined || !step) {
      return (
        <div className="action-part" data-absent>
          <div className="step-heading row">
            <PartName part={part} />
          </div>
          <p className="faint">{absence}</p>
        </div>
      );
    }
    const content = stepContent(step);
    const isOutput = part === "response" && code?.shell !== undefined;
    return (
      <StepBox
        key={index}
        className="action-part"
        index={index}
        marks={marks}
        heading={<PartName part={part} />}
        echo={part === "observation" && step.kind === "response"}
      >
        {part === "observation" && step.kind === "response" && (
          <p className="faint">A readback that the contract declares</p>
        )}
        {step.kind !== "observation" && <Status step={step} endings={endings} />}
        {code && part === "call" ? (
          <CodeCall call={code} changes={changes} reveal={marks.highlighted.get(index)} />
        ) : (
          (content !== "" || step.kind !== "claim") && (
            <ValueView
              value={
                isOutput && typeof content === "string" && content.length <= LONGEST_OUTPUT
                  ? plainOutput(content)
                  : content
              }
              lines={isPlainEdit ? 1 : isRead ? Math.ceil(lines[part] / 2) : lines[part]}
              drawText={isOutput ? drawCode : undefined}
              reveal={marks.highlighted.get(index)}
              pointing={pointingAt(index, marks)}
              marked={part === "call" ? wrongFields : undefined}
            />
          )
        )}
        {step.kind === "observation" && <Status step={step} />}
      </StepBox>
    );
  };

  return (
    <article
      className="action"
      data-role={tool?.role}
      data-code={code && ""}
      aria-label={`Call of ${call.tool}`}
    >
      <header className="row">
        <code className="truncate">{call.tool}</code>
        <span className="faint" title={tool?.reason}>
          {tool && !code && `${roleInWords(tool)} · `}
          {call.actor.name ?? `by the ${actorName(call.actor).toLowerCase()}`}
        </span>
      </header>
      <div className="action-parts">
        {cell("call", action.call, "")}
        {cell("response", action.response, "None on record")}
        {isClaimed && cell("claim", action.claim, "")}
        {(isClaimed || isObserved) && (
          <div className="action-observations">
            {isObserved
              ? action.observations.map((index) => cell("observation", index, ""))
              : cell("observation", undefined, isRead ? "None needed" : "Not checked")}
            {observed.map(({ rule, observation }) => (
              <StateObservation
                key={rule.id}
                {...observation}
                onSelect={() => marks.onSelect({ result: rule.id })}
              />
            ))}
          </div>
        )}
      </div>
      {children}
    </article>
  );
}
