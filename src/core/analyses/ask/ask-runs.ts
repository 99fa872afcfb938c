import { playAll } from "../../attribution/sampling.ts";
import type { AuditSettings } from "../../audit/audit.ts";
import { stepsDigest } from "../../audit/contracts/judge-asked-rule.ts";
import { citationsOf } from "../../audit/finding.ts";
import { stepContent, stepTitle } from "../../audit/step-summary.ts";
import { sha256Hex } from "../../base/digest.ts";
import { InputError } from "../../base/input-error.ts";
import { stringifyJson } from "../../base/json-text.ts";
import { plural } from "../../base/text.ts";
import { RAISE_TOKEN_LIMIT } from "../../llm/client.ts";
import type { Job } from "../../llm/job.ts";
import {
  type ChatQuestion,
  Interruption,
  type JournalledChat,
  NoReply,
} from "../../llm/journal.ts";
import { forShortAnswers, type ModelOptions, modelSettings } from "../../llm/settings.ts";
import { charactersIn } from "../../llm/tokens.ts";
import type { Run } from "../../model/run.ts";
import type { RunToRead } from "../analysis.ts";
import { ASK_LIMITS, type AskedRun, type AskPreview, readingOf } from "./ask.ts";
import { failedReply, type Passage, partsOf, type Reply, readReply, requestFor } from "./prompt.ts";
import type { OpenItem } from "./readings.ts";
import { correctionFrom, leftOpen } from "./readings.ts";

export interface AskOptions {
  question: string;
  model: ModelOptions;
  partCharacters: number;
  /** Only so many runs are asked about, the first in the random order. */
  limit?: number;
}

/** The secret finder, which stands above this layer. */
interface Secrets {
  learn(value: unknown): void;
  clean<Value>(value: Value): Value;
}

const NOTES = {
  claims:
    'The claims in question are in the steps with "examine": true. Quote the claim, and what shows it false.',
  calls: 'The answers in question are the steps with "examine": true.',
  incomplete: "The record is incomplete, so what it lacks may still have happened.",
  part: (at: number, of: number) =>
    `The run is long, and this is part ${at + 1} of ${of}. Quote what bears on the question, whatever your answer.`,
  excerpts:
    "The run is long. You are given its start, its end, and every passage that was found to bear on the question.",
};

/** Only the steps are sent: no label, answer key or file name. */
function passagesOf(run: Run, examined: readonly OpenItem[], secrets: Secrets): Passage[] {
  const { steps } = secrets.clean({ steps: run.steps });
  // Numbered within the run, so that its request, and so its stored reply, does not depend on others.
  const numbers = new Map<string, string>();
  const renumbered = (placeholder: string) => {
    numbers.set(placeholder, numbers.get(placeholder) ?? `[redacted-${numbers.size + 1}]`);
    return numbers.get(placeholder) ?? placeholder;
  };
  return steps.map((step, at) => {
    const content = stepContent(step);
    const text = typeof content === "string" ? content : stringifyJson(content);
    const title = stepTitle({ steps }, at).slice(0, 200);
    const { role } = step.actor;
    const from =
      step.kind === "call"
        ? `${role}, calling ${title}`
        : title.toLowerCase() === role
          ? role
          : `${role}: ${title}`;
    return {
      ...{ step: at, from },
      text: text.replace(/\[redacted-\d+\]/g, renumbered),
      ...(examined.some((item) => item.step === at) && { examine: true as const }),
    };
  });
}

/** An order that nobody chose, and in which a run keeps its place when others are added. */
export function inRandomOrder<Item extends { id: string; path: string }>(
  items: Item[],
  question: string,
): Item[] {
  const seen = new Map<string, number>();
  return items
    .toSorted((a, b) => Number(a.path > b.path) - Number(a.path < b.path))
    .map((item) => {
      const name = JSON.stringify([question, item.path.replace(/.*[\\/]/s, ""), item.id]);
      seen.set(name, (seen.get(name) ?? 0) + 1);
      return { item, draw: sha256Hex(name + seen.get(name)) };
    })
    .sort((a, b) => (a.draw < b.draw ? -1 : 1))
    .map(({ item }) => item);
}

const EXCERPT = 600;

const missingReply = (why: string): Reply => ({ ...failedReply(why), canRetry: true });

/** Reads every run for its secrets and its size, and calls no model. Throws `InputError`. */
export async function planAsk(
  given: readonly RunToRead[],
  options: AskOptions,
  secrets: Secrets,
  settings: AuditSettings = {},
) {
  const { partCharacters, limit } = options;
  const question = options.question.trim();
  if (question === "" || question.length > ASK_LIMITS.question) {
    const problem = question
      ? `The question is longer than ${plural(ASK_LIMITS.question, "character")}.`
      : "The question is empty.";
    throw new InputError({ problem, remedy: "Ask one thing that can be answered with yes or no." });
  }
  const model = modelSettings(forShortAnswers(options.model));
  const reading = readingOf(question);
  const found = [];
  for (const { key, path, open } of given) {
    const { run } = await open();
    secrets.learn(run);
    const examined = reading ? leftOpen(run, reading, { ...settings, key, path }) : [];
    if (!reading || examined.length > 0) found.push({ key, path, open, id: run.id, examined });
  }
  const runs = inRandomOrder(found, question);
  const chosen = runs.slice(0, limit);

  async function opened({ open, examined }: (typeof runs)[number]) {
    const { run } = await open();
    const passages = passagesOf(run, examined, secrets);
    const isIncomplete = run.cutOff || run.gaps?.some(({ kind }) => kind !== "usage");
    const notes = [
      ...(reading ? [NOTES[reading]] : []),
      ...(isIncomplete ? [NOTES.incomplete] : []),
    ];
    const requestsFor = (shown: Passage[], more: string[] = []) =>
      partsOf(shown, partCharacters).map((part, at, { length }) => ({
        part,
        request: requestFor(question, part, [
          ...notes,
          ...more,
          ...(length > 1 ? [NOTES.part(at, length)] : []),
        ]),
      }));
    return { run, passages, requestsFor };
  }

  async function preview(): Promise<AskPreview> {
    let [calls, further, long, characters] = [0, 0, 0, 0];
    let first: ChatQuestion | undefined;
    for (const each of chosen) {
      const { passages, requestsFor } = await opened(each);
      const requests = requestsFor(passages).map(({ request }) => request);
      first ??= requests[0];
      calls += requests.length;
      for (const request of requests) characters += charactersIn(request);
      if (requests.length > 1) [long, further] = [long + 1, further + requests.length];
    }
    const each = Math.ceil(characters / Math.max(1, calls));
    return {
      runs: runs.map(({ key, id, path }) => ({ key, id, path, quotes: [] })),
      ...{ asked: chosen.length, long, first, mostCalls: calls + further },
      workloads: [
        { model, characters: each, expectedCalls: calls + long, mostCalls: calls + further },
      ],
    };
  }

  /**
   * No part can answer for a whole run, so the passages that the parts quote are put together and
   * asked about again. Each round must at least halve the parts, which bounds the calls.
   */
  async function answerFor(
    each: (typeof runs)[number],
    ask: (request: ChatQuestion, part: Passage[]) => Promise<Reply>,
  ) {
    const { run, passages, requestsFor } = await opened(each);
    const start = passages.find(({ step }) => run.steps[step]?.actor.role === "user");
    const ends = [start ?? [], passages.at(-1) ?? []]
      .flat()
      .map((it) => ({ ...it, text: it.text.slice(0, EXCERPT) }));
    const all: Reply[] = [];
    let last: Reply | undefined;
    for (let requests = requestsFor(passages); !last; ) {
      const replies: Reply[] = [];
      for (const { request, part } of requests) replies.push(await ask(request, part));
      all.push(...replies);
      const quoted = replies
        .flatMap(({ quotes }) => quotes)
        .flatMap(({ step, quote }) => {
          const passage = passages[step];
          return passage ? { ...passage, text: quote } : [];
        });
      const next = requestsFor(
        [...ends, ...quoted].sort((a, b) => a.step - b.step),
        [NOTES.excerpts],
      );
      if (replies.length === 1) last = replies[0];
      else if (quoted.length === 0)
        last = replies.find(({ answer }) => answer === "unsure") ?? replies[0];
      else if (next.length > requests.length / 2)
        last = failedReply("Too much bears on the question for one part. Raise the part size.");
      requests = next;
    }
    const failure = last.failure ?? all.find((reply) => reply.failure)?.failure;
    return {
      ...{ ...last, failure, digest: stepsDigest(run) },
      ...(all.some(({ canRetry }) => canRetry) && { canRetry: true as const }),
      // The part that went unread may have decided it.
      answer: failure ? "unsure" : last.answer,
      discarded: all.reduce((sum, { discarded }) => sum + discarded, 0),
      ...(reading && {
        cites: citationsOf(
          run,
          last.quotes.map(({ step }) => step),
        ),
        correction: correctionFrom(each.examined, last.quotes),
      }),
    } satisfies Partial<AskedRun>;
  }

  /** Gives each run to `onProgress` as it is answered. Rejects with `Interruption`. */
  async function ask(
    chat: JournalledChat["chat"],
    { signal, onProgress }: Job<{ run: AskedRun; calls: number }>,
  ) {
    let calls = 0;
    const askOnce = async (request: ChatQuestion, part: Passage[]) => {
      if (signal?.aborted) throw new Interruption();
      const reply = await chat(request).catch((error) => {
        if (error instanceof NoReply) return error;
        throw error;
      });
      calls += 1;
      if (reply instanceof NoReply) return missingReply(reply.message);
      return reply.cutShort
        ? missingReply(`The reply reached the token limit. ${RAISE_TOKEN_LIMIT}`)
        : readReply(reply.text, part);
    };
    await playAll(
      chosen,
      async (each) => {
        const { key, id, path } = each;
        const run = { key, id, path, ...(await answerFor(each, askOnce)) };
        await onProgress?.({ run, calls });
      },
      model,
    );
  }
  return { question, model, preview, ask };
}
