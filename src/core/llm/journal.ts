import { sha256Hex } from "../base/digest.ts";
import { InputError, type Problem } from "../base/input-error.ts";
import type { JsonObject } from "../base/json.ts";
import { plural } from "../base/text.ts";
import {
  type ChatReply,
  type ChatRequest,
  CUT_OFF,
  type ModelClient,
  ModelError,
  type ModelFailure,
} from "./client.ts";
import { openClient } from "./connect.ts";
import { type Job, PAUSED } from "./job.ts";
import { requestBody } from "./json-body.ts";
import { type ModelOptions, modelSettings, SHORT_ANSWERS } from "./settings.ts";
import { Meter } from "./spend.ts";

export interface JournalEntry {
  /** A simulated agent's decision. */
  reply?: { decision: unknown; metadata?: JsonObject };
  chat?: ChatReply;
  /** The call gave no decision. It is kept so that a result reopens, and asked again otherwise. */
  failure?: string;
  /** The failure is the model's own answer, which broke the form that it was given. */
  final?: true;
  /** In the one entry that says who answers. */
  identity?: JsonObject;
  installed?: JsonObject;
  returnedModel?: string;
}

/** Every answer of one model. Episodes and experiments follow from it, so they resume for free. */
export interface Journal {
  recall(key: string): Promise<JournalEntry | undefined>;
  keep(key: string, entry: JournalEntry): Promise<void>;
}

/** Stops an experiment without counting against a rollout. With no problem, a reply is lacking. */
export class Interruption extends Error {
  override readonly name = "AbortError";
  readonly details?: Problem;
  readonly failure?: ModelFailure;

  constructor(details?: Problem, failure?: ModelFailure) {
    super(details?.problem ?? "The model has not been asked yet.");
    this.details = details;
    this.failure = failure;
  }
}

const WHO = "identity";

/** These can strike one reply among many, which is then unknown. Any other stops the work. */
const OF_ONE_REPLY: readonly ModelFailure[] = [
  "malformed",
  "filtered",
  "cut_off",
  "too_large",
  "timeout",
];

const MOST_FAILURES_IN_A_ROW = 5;

/** Failures that strike one side of a comparison alternate with answers, and never come in a row. */
const MOST_FAILURES = { count: 10, among: 20 };

interface Connection<Question> {
  identity: JsonObject;
  ask(question: Question): Promise<JournalEntry>;
}

/** Whether a reply that was cut off answers the caller's question, whatever would have followed. */
type Suffices = (reply: ChatReply) => boolean;

/** Whether it shows what the model decided. */
function isAnswer({ chat, failure, final }: JournalEntry, suffices?: Suffices): boolean {
  if (chat) return !chat.cutShort || suffices?.(chat) === true;
  return failure === undefined || final === true;
}

async function entryOf(
  asking: Promise<JournalEntry>,
  suffices?: Suffices,
): Promise<[JournalEntry, Problem?]> {
  try {
    const entry = await asking;
    return isAnswer(entry, suffices) ? [entry] : [entry, CUT_OFF];
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    if (error.failure === "bad_decision") return [{ failure: error.message, final: true }];
    if (OF_ONE_REPLY.includes(error.failure)) return [{ failure: error.message }, error.details];
    throw new Interruption(error.details, error.failure);
  }
}

/** A pause lets the requests under way finish. Any other abort ends them. */
function requestSignal(signal: AbortSignal | undefined): AbortSignal {
  const requests = new AbortController();
  const end = () => signal?.aborted && signal.reason !== PAUSED && requests.abort(signal.reason);
  end();
  signal?.addEventListener("abort", end);
  return requests.signal;
}

/**
 * A model that answers each question once, ever. Each reply is kept before it is used. One that
 * failed is asked for again by the next job, and failures that persist interrupt this one.
 */
export async function askedOnce<Question extends object>(
  model: ModelOptions,
  { journal = memoryJournal(), credentials, signal, budget, meter = new Meter() }: Job<never>,
  open: (client: ModelClient) => Connection<Question>,
) {
  const who = { ...(await journal.recall(WHO)) };
  const access = {
    ...credentials,
    signal: requestSignal(signal),
    returnedModel: who.returnedModel,
  };
  const client =
    credentials &&
    (await meter.open(modelSettings(model), credentials.maxCostUsd, (counted) =>
      openClient(model, { ...access, ...counted }),
    ));
  const live = client && open(client);
  if (live && who.identity && JSON.stringify(who.identity) !== JSON.stringify(live.identity)) {
    throw new InputError({
      problem: "The model has changed since its stored replies were given.",
      remedy: "Forget the stored replies, and start again.",
    });
  }
  if (live && (!who.identity || (client.installed && !who.installed))) {
    Object.assign(who, { identity: live.identity, installed: client.installed ?? undefined });
    await journal.keep(WHO, who);
  }
  if (!who.identity) throw new Interruption();

  const failedNow = new Set<string>();
  let failuresInARow = 0;
  let latestFailed: boolean[] = [];
  const recallOrAsk = async (key: string, question: Question, suffices?: Suffices) => {
    const known = await journal.recall(key);
    const isAnswered = known && isAnswer(known, suffices);
    if (isAnswered) failuresInARow = 0;
    if (known && (isAnswered || !live || failedNow.has(key))) return known;
    if (!live) throw new Interruption();
    if (budget?.take() === false) {
      throw new Interruption({
        problem: `The budget of ${plural(budget.limit, "call")} is spent, and more are needed.`,
        remedy: "Raise the budget. Replies in the journal are not bought again.",
      });
    }
    const [entry, failure] = await entryOf(live.ask(question), suffices);
    await journal.keep(key, entry);
    const returnedModel = (entry.reply ?? entry.chat)?.metadata?.returned_model;
    if (!who.returnedModel && typeof returnedModel === "string") {
      who.returnedModel = returnedModel;
      await journal.keep(WHO, who);
    }
    if (failure) failedNow.add(key);
    failuresInARow = failure ? failuresInARow + 1 : 0;
    // Only first attempts count, so that resuming gets past questions that always fail.
    if (!known) latestFailed = [...latestFailed, failure !== undefined].slice(-MOST_FAILURES.among);
    const failures = latestFailed.filter(Boolean).length;
    const isInARow = failuresInARow >= MOST_FAILURES_IN_A_ROW;
    if (failure && (isInARow || failures >= MOST_FAILURES.count)) {
      const which = isInARow
        ? `${MOST_FAILURES_IN_A_ROW} replies in a row`
        : `${failures} of the last ${latestFailed.length} replies`;
      const problem = `${which} could not be used. ${failure.problem}`;
      throw new Interruption({ ...failure, problem });
    }
    return entry;
  };
  // Rollouts that share a seed can ask the same thing at the same moment.
  const underWay = new Map<string, Promise<JournalEntry>>();
  return {
    identity: who.identity,
    installed: client ? client.installed : (who.installed ?? null),
    answer(question: Question, suffices?: Suffices) {
      const key = sha256Hex(requestBody(question));
      const pending = underWay.get(key) ?? recallOrAsk(key, question, suffices);
      underWay.set(key, pending);
      return pending.finally(() => underWay.delete(key));
    },
  };
}

export type ChatQuestion = Omit<ChatRequest, "signal">;

export interface JournalledChat {
  identity: JsonObject;
  /** Rejects with `Interruption`, or with `NoReply` when the call was paid for and gave nothing. */
  chat(question: ChatQuestion, suffices?: Suffices): Promise<ChatReply>;
}

/** The reply was filtered, unreadable, too large or too late, so what the model did is unknown. */
export class NoReply extends Error {
  override readonly name = "NoReply";
}

/** One journal can serve several models: each is filed under the settings that shape its replies. */
export function sectionFor(
  model: ModelOptions,
  journal = memoryJournal(),
  prompt?: string,
): Journal {
  const { concurrency, ...shaping } = modelSettings(model);
  const section = sha256Hex(JSON.stringify({ ...shaping, prompt })).slice(0, 16);
  return {
    recall: (key) => journal.recall(`${section}:${key}`),
    keep: (key, entry) => journal.keep(`${section}:${key}`, entry),
  };
}

/** Version 1 journals were begun at fixed settings, unless others were given, and go on at them. */
async function settingsOfStoredReplies(model: ModelOptions, { journal, meter }: Job<never>) {
  const { temperature = SHORT_ANSWERS.temperature, maxTokens = SHORT_ANSWERS.maxTokens } = model;
  const earlier = { ...model, temperature, maxTokens };
  const holds = async (options: ModelOptions) =>
    (await sectionFor(options, journal).recall(WHO))?.returnedModel !== undefined;
  if ((await holds(model)) || !(await holds(earlier))) return undefined;
  meter?.note(
    `Stored replies were given at temperature ${temperature} with a limit of ${maxTokens} tokens, so those settings were kept.`,
  );
  return earlier;
}

export async function journalledChat(
  model: ModelOptions,
  job: Job<never>,
): Promise<JournalledChat> {
  const asked = (await settingsOfStoredReplies(model, job)) ?? model;
  const isAllGiven = asked.temperature !== undefined && asked.maxTokens !== undefined;
  const own = { ...job, journal: sectionFor(asked, job.journal) };
  const { identity, answer } = await askedOnce<ChatQuestion>(asked, own, (client) => ({
    identity: client.identity,
    ask: async (question) => ({ chat: await client.chat(question) }),
  }));
  return {
    identity,
    async chat({ messages, tools, schema, seed, recorded }, suffices) {
      const question = {
        messages,
        tools,
        schema,
        seed,
        recorded: isAllGiven ? undefined : recorded,
      };
      const { chat, failure } = await answer(question, suffices);
      if (!chat) throw new NoReply(failure);
      return chat;
    },
  };
}

/** A journal that lasts as long as the program. */
export function memoryJournal(entries = new Map<string, JournalEntry>()): Journal {
  return {
    recall: async (key) => entries.get(key),
    keep: async (key, entry) => void entries.set(key, entry),
  };
}
