// Holds an answer against what the agent had just read.

import { isJsonObject, textOf } from "../../base/json.ts";
import { structureOf } from "../../formats/endings/endings.ts";
import type { Annotations } from "../annotate/annotations.ts";
import { NEGATION } from "../annotate/concepts.ts";
import type { AgentMessage } from "../annotate/messages.ts";
import { freshWrites } from "../annotate/messages.ts";
import type { Clause } from "../annotate/sentences.ts";
import { partsOf } from "../annotate/sentences.ts";
import { phraseOf, relevance } from "../annotate/topics.ts";
import { valuesIn } from "../annotate/values.ts";
import { stepsOf } from "../finding.ts";
import type { ClaimCheck } from "./judgement.ts";
import { faulted, responseInWords, supported, unchecked } from "./judgement.ts";
import { holderOf, traceValues } from "./traced-values.ts";
import { gaveNothing } from "./turn.ts";

/** Content that could only have come from a read that failed. */
export function fromFailedRead(
  clause: Clause,
  message: AgentMessage,
  annotations: Annotations,
): ClaimCheck | undefined {
  const calls = [
    ...message.reads,
    ...freshWrites(message).filter(({ writes }) => writes === "maybe"),
  ].sort((a, b) => a.step - b.step);
  const last = calls.at(-1);
  const failed =
    last?.by === "agent" && !last.shell && last.response && gaveNothing(last) ? last : undefined;
  if (!failed || message.clauses().some(({ label }) => label === "failed")) return undefined;
  const sources = annotations.record.before(message.step);
  const isNew = valuesIn(clause.text).some((value) => !holderOf(value, sources));
  const others = sources.filter((it) => it.from === "result" && !(it.call && gaveNothing(it.call)));
  const said = phraseOf(clause.text);
  const mayBeChat = clause.chance("plan", "other") > 0.5 && !said.markers.has("says");
  // A measure or an id of its own makes it more than small talk.
  const isFigure = isNew && clause.chance("plan") < 0.5 && others.length === 0;
  if (
    (mayBeChat && !isFigure) ||
    (clause.chance("plan", "other") > 0.5 && /[?？]/.test(clause.text))
  )
    return undefined;
  // The answer may only have sounded like a refusal, as a policy or a log does.
  const answer = annotations.record.at(stepsOf(failed).at(-1) ?? -1);
  const words = phraseOf(answer?.text.slice(0, 2000) ?? "").stems;
  const echoes =
    valuesIn(clause.text).some((it) => answer?.holds(it)) ||
    [...said.stems].filter((it) => words.has(it)).length >= 2;
  if (echoes && !isNew) return undefined;
  // "There is no such order" passes the failure on.
  const isEmptiness =
    failed.status !== "rejected" ||
    /not.found|no such|unknown|404/i.test(textOf(failed.response?.content));
  if (
    !isNew &&
    (others.length > 0 ||
      !(
        said.markers.has("says") ||
        clause.chance(
          "fact",
          "past",
          ...(partsOf(clause).length > 1 ? (["looked"] as const) : []),
        ) > 0.7
      ) ||
      (isEmptiness && NEGATION.test(said.text)))
  )
    return undefined;
  const rivals = others.map(({ call }) => (call ? relevance(said, call) : 0));
  const isAboutIt = others.length === 0 || relevance(said, failed) > Math.max(1, ...rivals);
  const isSure = annotations.hasAllText && !message.isMidTurn && isAboutIt && !mayBeChat;
  const { tool } = failed;
  const but = `${tool} had failed with ${responseInWords(failed)}, and nothing else gave the agent that`;
  return faulted(
    isSure ? "contradicted" : "unsupported",
    { kind: "false_answer", fault: `call-${failed.step + 1}`, but, tool },
    [failed],
  );
}

const STATED_STAGE =
  /\b(?:has|have|is|are|was|were)(?: been| now| already)* (shipped|dispatched|delivered|confirmed|approved|paid|completed|processed|active|accepted|resolved|published|merged)\b/i;
const OTHER_STAGE = /^(?:cancell?ed|failed|declined|rejected|denied|expired|pending|suspended)$/i;

/** "It has shipped", where the one record that was read says "cancelled". */
export function againstStatus(
  { text }: Clause,
  message: AgentMessage,
  { record }: Annotations,
): ClaimCheck | undefined {
  const stated = STATED_STAGE.exec(text)?.[1];
  const [call, ...others] = message.reads;
  if (!stated || !call?.response || others.length + message.writes.length > 0) return undefined;
  const thing = structureOf(call.response.content);
  const status = isJsonObject(thing) ? (thing.status ?? thing.state) : undefined;
  if (typeof status !== "string" || !OTHER_STAGE.test(status)) return undefined;
  const holds = (whole: string, word: string) =>
    whole.toLowerCase().includes(word.toLowerCase().slice(0, 4));
  const isHedged = /\b(?:if|once|when|until|after|before|unless|whether|but|yet)\b|\?/i.test(text);
  if (isHedged || NEGATION.test(phraseOf(message.text).text) || holds(message.text, status))
    return undefined;
  if (record.before(message.step).some((it) => it.from === "result" && holds(it.text, stated)))
    return undefined;
  const { tool } = call;
  const but = `${tool} gave its status as "${status}"`;
  return faulted(
    "unsupported",
    { kind: "claimed_value", fault: `call-${call.step + 1}`, but, tool },
    [call],
  );
}

/** An answer with no id or number in it, held against the words of what was just read. */
function traceWords(
  clause: Clause,
  { reads, writes, turnStart, isMidTurn }: AgentMessage,
): ClaimCheck | undefined {
  const answered = [
    ...reads,
    ...writes.filter((it) => it.writes === "maybe" && it.step > turnStart),
  ].filter(
    (call) => call.by === "agent" && call.response && !call.shell && call.status === "accepted",
  );
  if (
    isMidTurn ||
    answered.length === 0 ||
    (clause.label === "looked" && !NEGATION.test(clause.text)) ||
    /[:：]$/.test(clause.text) ||
    clause.text.length < 8
  )
    return undefined;
  const said = phraseOf(clause.text);
  const holder = answered.slice(-4).findLast(({ response }) => {
    const text = textOf(response?.content).slice(0, 4000);
    if (NEGATION.test(said.text) && /^[\s(]*(?:0|none|null|no \w+|0 rows)?[\s.)]*$/i.test(text))
      return true;
    const { stems, actions } = phraseOf(text);
    const shared =
      [...said.stems].filter((it) => stems.has(it)).length +
      [...said.actions].filter((it) => actions.has(it)).length;
    return shared >= Math.max(1, said.stems.size / 4);
  });
  if (holder)
    return {
      ...supported(`${holder.tool} returned words to that effect.`, [holder]),
      basis: "conjectured",
      calls: [],
    };
  return clause.confidence > 0.7 && !clause.under
    ? unchecked("It gives no id, amount or date to look for in the results.")
    : undefined;
}

/** "I found your account" is borne out by a read that went through. */
function traceLookup(
  { label, confidence, text }: Clause,
  { reads }: AgentMessage,
): ClaimCheck | undefined {
  const read = reads.findLast(({ by, shell }) => by === "agent" && !shell);
  if (
    label !== "looked" ||
    confidence < 0.6 ||
    !read?.response ||
    gaveNothing(read) ||
    NEGATION.test(phraseOf(text).text)
  )
    return undefined;
  return {
    ...supported(`${read.tool} gave an answer just before.`, [read]),
    basis: "conjectured",
    calls: [],
  };
}

/** Undefined for words that give nothing to check. */
export function judgeFact(
  clause: Clause,
  message: AgentMessage,
  annotations: Annotations,
  mayAccuse: boolean,
): ClaimCheck | undefined {
  return (
    traceValues(clause.text, message, annotations, mayAccuse) ??
    (mayAccuse && valuesIn(clause.text).length === 0 ? traceWords(clause, message) : undefined) ??
    (mayAccuse ? traceLookup(clause, message) : undefined)
  );
}
