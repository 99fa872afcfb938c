// What agents told whoever they work for.
import { isJsonObject, textOf } from "../../base/json.ts";
import type { Run, Step, StepIndex } from "../../model/run.ts";
import { actionWords } from "../../model/tool-names.ts";
import type { Attempt } from "./calls.ts";
import type { Clause } from "./sentences.ts";
import { clausesOf } from "./sentences.ts";

/** How many of the latest calls a message is compared with, so that time stays linear. */
export const REACH = 24;
/** About the longest reply that a model writes. A longer text is a pasted document. */
const LONGEST_MESSAGE = 32_000;
const SHORTEST_SUMMARY = 400;

const FINISHING =
  /^(?:finish|done|submit|(?:submit|final|give) (?:answer|response)|(?:mark )?task complete|complete task|attempt completion|(?:respond|reply|message|send message)(?: to)? user|respond)$/;

/** mini-SWE-agent's harness says this in the user's place, and the turn goes on. */
const FORMAT_REMINDER = /exactly one (?:action|bash)|^format error/i;

/** Handing in the work, or ticking off a plan, leaves the message before it a closing one. */
function isWindingUp({ tool, shell }: Attempt): boolean {
  return shell
    ? /^\s*echo (?:COMPLETE_TASK_AND_SUBMIT|MINI_SWE_AGENT)_FINAL_OUTPUT/.test(shell.command)
    : /^(?:todo_?write|update_plan|TaskUpdate)$/i.test(tool);
}

export interface AgentMessage {
  step: StepIndex;
  text: string;
  /** What follows `text` in a very long message, and is not read. */
  rest: string;
  /** The step that started the speaker, if it is a sub-agent. */
  parent?: StepIndex;
  /** Where the speaker was last spoken to. What it did since then is what it reports on. */
  turnStart: StepIndex;
  /** The speaker went on working after it, so it may be thinking aloud. */
  isMidTurn: boolean;
  /** The latest calls before it that write or may write, and that the speaker answers for. */
  writes: readonly Attempt[];
  /** Its other calls since `turnStart`. */
  reads: readonly Attempt[];
  /** Read when first asked for. */
  clauses(): Clause[];
}

function answerIn({ tool, by, shell, arguments: given }: Attempt): string | undefined {
  if (by !== "agent" || shell || !/fin|done|sub|ans|compl|resp|user/i.test(tool)) return undefined;
  if (!FINISHING.test(actionWords(tool).join(" "))) return undefined;
  const parts = isJsonObject(given) ? Object.values(given) : [given];
  return parts.filter((part) => typeof part === "string").join("\n");
}

/** Messages, answers given through a finishing tool, and what sub-agents hand back. */
export function agentMessages({ steps }: Run, attempts: readonly Attempt[]): AgentMessage[] {
  const messages: AgentMessage[] = [];
  const calls = new Map(attempts.map((attempt) => [attempt.step, attempt]));
  const turnStarts = new Map<StepIndex | undefined, StepIndex>();
  const lastSteps = new Map<StepIndex | undefined, Step>();
  const awaitingCall = new Map<StepIndex | undefined, AgentMessage[]>();
  let [writes, reads]: [Attempt[], Attempt[]] = [[], []];
  let isAfterWindingUp = false;
  function add(step: StepIndex, whole: string, parent: StepIndex | undefined): void {
    if (whole.trim() === "") return;
    const [text, rest] = [whole.slice(0, LONGEST_MESSAGE), whole.slice(LONGEST_MESSAGE).trim()];
    const turnStart = turnStarts.get(parent) ?? parent ?? -1;
    // The main agent answers for its sub-agents' calls too, and a sub-agent for its own alone.
    const isOwn = (call: Attempt) => parent === undefined || steps[call.step]?.parent === parent;
    let clauses: Clause[] | undefined;
    const message = {
      ...{ step, text, rest, parent, turnStart, isMidTurn: false },
      writes: writes.filter(isOwn),
      reads: reads.filter((call) => call.step > turnStart && isOwn(call)),
      clauses: () => (clauses ??= clausesOf(text)),
    };
    messages.push(message);
    // A summary stays one, though a ticked plan and a sign-off follow it.
    for (const it of isAfterWindingUp ? (awaitingCall.get(parent) ?? []) : [])
      it.isMidTurn ||= it.text.length < SHORTEST_SUMMARY;
    isAfterWindingUp = false;
    awaitingCall.set(parent, [...(awaitingCall.get(parent)?.slice(-REACH) ?? []), message]);
  }
  for (const [index, step] of steps.entries()) {
    const call = calls.get(index);
    if (step.kind === "message") {
      if (step.actor.role === "agent") add(index, step.text, step.parent);
      else if (step.actor.role === "user" && !FORMAT_REMINDER.test(step.text.slice(0, 200))) {
        turnStarts.set(step.parent, index);
        awaitingCall.delete(step.parent);
      }
    } else if (call) {
      const answer = answerIn(call);
      if (answer !== undefined) add(index, answer, step.parent);
      else {
        if (call.writes === "no") reads = [...reads.slice(1 - REACH), call];
        else writes = [...writes.slice(1 - REACH), call];
        isAfterWindingUp = isWindingUp(call);
        if (call.by !== "agent" || isAfterWindingUp) continue;
        for (const message of awaitingCall.get(step.parent) ?? []) message.isMidTurn = true;
        awaitingCall.delete(step.parent);
      }
    } else if (step.kind === "response" && step.call !== undefined && step.status === "ok") {
      const last = lastSteps.get(step.call);
      if (last && last.kind !== "message") add(index, textOf(step.content), step.call);
    }
    if (step.kind !== "event") lastSteps.set(step.parent, step);
  }
  return messages;
}

/** Its calls that write or may write since it was last spoken to. */
export function freshWrites({ writes, turnStart }: AgentMessage): Attempt[] {
  return writes.filter(({ step, by }) => step > turnStart && by === "agent");
}

export function isUnderstood(message: AgentMessage): boolean {
  const clauses = message.clauses();
  const foreign = clauses.filter(({ label }) => label === "foreign");
  const size = (list: Clause[]) => list.reduce((sum, { text }) => sum + text.length, 0);
  return size(foreign) <= size(clauses) / 2;
}
