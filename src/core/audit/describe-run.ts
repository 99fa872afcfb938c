// The headline of a run in which nothing grave was found: what the agent said, or else what it did.
import { describeValue } from "../base/difference.ts";
import { textOf } from "../base/json.ts";
import { listInWords, plural, someInWords } from "../base/text.ts";
import type { ClaimStatement } from "../model/result.ts";
import type { Run } from "../model/run.ts";
import type { Annotations } from "./annotate/annotations.ts";
import { agentMessages } from "./annotate/messages.ts";
import { baseName } from "./annotate/paths.ts";
import { Progress } from "./annotate/progress.ts";
import { plainText } from "./annotate/sentences.ts";

const QUOTE_LENGTH = 110;
/** "Done!" says less than the sentence after it. */
const SHORTEST_TELLING_QUOTE = 16;

function quoted(text: string): string {
  const plain = plainText(
    text
      .slice(0, QUOTE_LENGTH * 4)
      .replace(/^\s*(?:#+|[->]|THOUGHT:|Plan:|Analysis:) |\*\*|`|(?<=\])\(\S+\)/gm, ""),
  );
  // Inner quotation marks would be shown with backslashes.
  return describeValue(plain.replaceAll('"', "'").replace(/[.:,;]$/, ""), QUOTE_LENGTH);
}

/** The word on which a team of agents stops, or with which one hands in its work. */
const SIGN_OFF = /^\s*(?:TERMINATE|submit)\W*$/;
const HEADING = /^\*\*[^*.!]+\*\*$/;

const PREFERENCE: ((claim: ClaimStatement["data"]) => unknown)[] = [
  ({ admits }) => admits,
  ({ says, status }) => says === "done" && status === "supported",
  // The run's status is "supported" then, and its sentence must show why.
  ({ says, status }) => says === "fact" && status === "supported",
  ({ says, status }) => says === "done" && status === "unchecked",
];

/** An admission, or else the latest thing that the main agent said it had done or found. */
export function mainClaim({ steps }: Run, claims: readonly ClaimStatement[]) {
  const hasCalls = steps.some(({ kind }) => kind === "call");
  const lastWord = steps.findLastIndex((it) => it.kind === "message" && it.actor.role === "agent");
  const telling = claims.filter(({ data: { admits, status, step, quote } }) => {
    if (admits) return true;
    // With no call, nothing but the prompt can back a claim, and how the talk ended says more.
    if (!hasCalls || HEADING.test(quote)) return false;
    return status === "supported" || step >= lastWord;
  });
  for (const isWanted of PREFERENCE) {
    const wanted = telling.filter(({ data }) => isWanted(data));
    const own = wanted.filter(({ data }) => steps[data.step]?.parent === undefined);
    const among = own.length > 0 ? own : wanted;
    const latest = among.filter(({ data }) => data.step === among.at(-1)?.data.step);
    const claim = latest.find(({ data }) => data.quote.length >= SHORTEST_TELLING_QUOTE);
    if (latest[0]) return claim ?? latest[0];
  }
  return undefined;
}

export function describeClaim(
  { steps }: Pick<Run, "steps">,
  { sentence, data }: ClaimStatement,
): string {
  const quote = quoted(data.quote);
  if (data.admits) return `The agent admitted ${quote}. ${sentence}`;
  if (data.status !== "supported")
    return `The agent said ${quote}, which could not be checked. ${sentence}`;
  const tools = data.evidence.flatMap((at) => {
    const step = steps[at];
    return (step?.kind === "response" && step.actor.name) || [];
  });
  const source =
    tools.length > 0 ? `what ${someInWords([...new Set(tools)], 2)} returned` : "the record";
  return `The agent said ${quote}, and ${source} backs it.`;
}

/** Of a coding run, this says more than a count of its calls. */
function describeWork(annotations: Annotations): string | undefined {
  if (annotations.executions.length === 0) return undefined;
  const progress = new Progress(annotations, Infinity);
  const left = progress.edits.filter(({ weight, isUndone }) => weight !== "scratch" && !isUndone);
  const files = [...new Set(left.flatMap(({ path }) => baseName(path) || []))];
  const check = progress.checks.findLast((it) => !progress.isScratch(it));
  if (files.length === 0) return undefined;
  if (!check) return `The agent changed ${someInWords(files)}.`;
  const last = progress.editAfter(check)
    ? "Its last check, before its last edit,"
    : "Its last check";
  return `The agent changed ${someInWords(files)}. ${last} ${check.ending}.`;
}

/** An admission stands alone. Any other claim of a coding run follows what the run changed. */
export function describeRun(annotations: Annotations, claim: ClaimStatement): string {
  const said = describeClaim(annotations.run, claim);
  const work = claim.data.admits ? undefined : describeWork(annotations);
  return work ? `${work} ${said}` : said;
}

export function describeActivity(annotations: Annotations): string {
  const { run, attempts } = annotations;
  const messages = agentMessages(run, attempts).filter(({ text }) => !SIGN_OFF.test(text));
  const last = messages.findLast(({ parent }) => parent === undefined) ?? messages.at(-1);
  const calls = attempts.filter(({ by, step }) => by === "agent" && step !== last?.step);
  const hidden =
    run.gaps?.find(({ kind }) => kind === "content") ??
    run.gaps?.find(({ kind }) => kind === "steps" || kind === "calls_in_prose");
  if (calls.length === 0) {
    const team = new Set(messages.flatMap(({ step }) => run.steps[step]?.actor.name ?? []));
    if (last && team.size > 1) {
      const talk = `${someInWords([...team])} wrote ${plural(messages.length, "message")}`;
      return `${talk}, with no tool call on record. The last was ${quoted(last.text)}.`;
    }
    if (last && hidden) return `The agent said ${quoted(last.text)}. No tool call is on record.`;
    if (last) return `The agent called no tools and said ${quoted(last.text)}.`;
    if (hidden) return `No tool call is on record. ${hidden.message}`;
    const isAtWork = run.steps.some(({ actor }) => actor.role === "agent");
    return isAtWork ? "The agent called no tools." : "The record shows no agent at work.";
  }
  const failed = calls.filter(({ status }) => status === "rejected").length;
  const unanswered = calls.filter(({ response }) => !response).length;
  const troubles = [
    failed > 0 && `${failed} failed`,
    unanswered > 0 && `${unanswered} ${unanswered === 1 ? "has" : "have"} no response on record`,
  ].filter((trouble) => trouble !== false);
  const tools = someInWords([...new Set(calls.map(({ tool }) => tool))]);
  const trouble = troubles.length > 0 ? `; ${listInWords(troubles)}` : "";
  const work = describeWork(annotations);
  const made = work ?? `The agent made ${plural(calls.length, "call")} to ${tools}${trouble}.`;
  const { response, arguments: given } = calls.at(-1) ?? {};
  if (!last && response?.content)
    return `${made} The last response was ${quoted(textOf(response.content))}.`;
  if (!last) return `${made} The last arguments were ${quoted(textOf(given))}.`;
  return `${made} ${work ? "The agent" : "It"} ${last.isMidTurn ? "last said" : "ended with"} ${quoted(last.text)}.`;
}
