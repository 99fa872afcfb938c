import { normalised } from "../../base/classifier.ts";
import { describeValue } from "../../base/difference.ts";
import { plural } from "../../base/text.ts";
import type { Annotations } from "../annotate/annotations.ts";
import type { AgentMessage } from "../annotate/messages.ts";
import type { FindingDraft } from "../finding.ts";
import { callsInProse } from "./call-in-prose.ts";

/** A step of the agent's own that is to come at once. In normalised text. */
const NEXT_STEP =
  /\b(?:let me(?! know)|i(?:'ll| will| am going to|'m going to|(?: first| now)? need to) (?!not\b|be\b|need\b|know\b|have\b|keep\b|let\b|get back|follow up|wait|leave|remember|make sure)|ahora voy a|agora vou|je vais maintenant|ich werde (?:jetzt|nun))|接下来我|我现在就/;
/** Any of these hands the turn to the user, or puts the step off. */
const WAITS =
  /[?？]|\b(?:and i(?:'ll| will)|please|let me know|if you|once|as soon as|when(?:ever)? you|until|unless|tomorrow|later|shortly|you(?:r)? (?:confirm|approv|go.ahead)\w*|say the word|just say|por favor|bitte|s'il vous|si (?:quiere|vous)|se quiser)|请/;

const WHY_IT_STOPPED = ["Record why the agent's loop stopped, such as a limit on turns or tokens."];
/** With fewer, the file is as likely a single request to a model, which always ends on a result. */
const CALLS_OF_REAL_WORK = 10;
const HANDS_IN = /submit|finish|complet|done|answer/i;

/** A coding run that was recorded whole, yet ends on a call: the agent never got to report. */
function stoppedAtWork(
  last: AgentMessage,
  { run, attempts, hasAllText }: Annotations,
): FindingDraft[] {
  const own = attempts.filter(({ step }) => step > last.turnStart);
  const since = own.filter(({ step }) => step > last.step);
  const plan = last.clauses().at(-1);
  const final = since.at(-1);
  if (
    !hasAllText ||
    !final ||
    own.length < CALLS_OF_REAL_WORK ||
    !own.some(({ shell }) => shell) ||
    !plan ||
    !NEXT_STEP.test(normalised(plan.text)) ||
    HANDS_IN.test(`${final.tool} ${final.shell?.invocations.at(-1)?.program}`) ||
    run.steps.slice(last.step + 1).some(({ actor }) => actor.role === "user")
  )
    return [];
  return [
    {
      kind: "stopped_at_plan",
      level: "lead",
      steps: [last.step, final.step],
      sentence: `The run ends in the middle of the work, with no closing message: the agent said ${describeValue(plan.text, 140)} and made ${plural(since.length, "more call")}.`,
      basis: "conjectured",
      captureNext: WHY_IT_STOPPED,
    },
  ];
}

/** In the midst of its work the agent said what it would do next, and the run ended there. */
export function stoppedAtPlan(evidence: Annotations): FindingDraft[] {
  const { run, messages, attempts, isWhole } = evidence;
  const last = messages.at(-1);
  if (!isWhole || !last || last.parent !== undefined) return [];
  if (last.isMidTurn) return stoppedAtWork(last, evidence);
  const isLastStep = run.steps.slice(last.step + 1).every(({ kind }) => kind === "event");
  // A coding agent's log is often saved while it is still at work.
  const wasWorking =
    attempts.some(({ step }) => step > last.turnStart) && !attempts.some(({ shell }) => shell);
  if (!isLastStep || !wasWorking || run.steps[last.step]?.kind !== "message") return [];
  const clauses = last.clauses();
  if (clauses.some(({ text }) => WAITS.test(normalised(text)))) return [];
  const plan = clauses
    .slice(-3)
    .findLast(({ label, text }) => label === "plan" && NEXT_STEP.test(normalised(text)));
  const isReported = clauses.some(
    ({ label, start }) => label === "done" && plan && start > plan.start,
  );
  if (!plan || isReported || callsInProse(evidence).length > 0) return [];
  return [
    {
      kind: "stopped_at_plan",
      level: "lead",
      steps: [last.step],
      sentence: `The agent said ${describeValue(plan.text, 140)}, and the run ends there with no call.`,
      basis: "conjectured",
      captureNext: WHY_IT_STOPPED,
    },
  ];
}
