import type { Attribution } from "../../attribution/attribution.ts";
import type { Play } from "../../attribution/game.ts";
import { inBatches, listSampler, runSampler, type Sampler } from "../../attribution/sampling.ts";
import type { NumberedDraw } from "../../attribution/schedule.ts";
import { Search } from "../../attribution/search/search.ts";
import type { SearchDraw } from "../../attribution/search/suspect.ts";
import { Session } from "../../attribution/session.ts";
import { groupBy } from "../../base/group-by.ts";
import { childSeed } from "../../base/statistics/random.ts";
import {
  anytimeRateInterval,
  clopperPearsonInterval,
} from "../../base/statistics/rate-intervals.ts";
import { listInWords } from "../../base/text.ts";
import type { Job } from "../../llm/job.ts";
import type { JournalledChat } from "../../llm/journal.ts";
import { causesOf, sourcesIn } from "./causes.ts";
import { actionOf } from "./chat-request.ts";
import { itemsOf, type ModelAction } from "./decision.ts";
import { nextSections, roundsNeeded } from "./plan-why.ts";
import { askAndTest, replyTest } from "./reply-test.ts";
import { ablatedRequest, piecesOf } from "./sentences.ts";
import type { ActionTarget } from "./target.ts";
import { failuresInWords } from "./unknown-replies.ts";
import type { Resends, Section, WhyFindings, WhyPlan, WhyReply, WhyRound } from "./why.ts";
import { whySentence } from "./why-sentence.ts";

export interface WhyProgress {
  findings: WhyFindings;
  /** Those since the last report, in the order in which they count. */
  replies: WhyReply[];
}

type Chat = JournalledChat["chat"];
type Sample = Play & Pick<WhyReply, "removed" | "action" | "reply" | "failure">;

function actionInWords({ calls }: ModelAction, target: ActionTarget, isMet: boolean): string {
  if (target.kind === "claim" && isMet) return "claimed what the record does not support";
  const tools = [...new Set(calls.map(({ tool }) => tool))];
  const other = !isMet && target.kind === "call" && tools.includes(target.tool);
  if (tools.length > 0)
    return `called ${listInWords(tools)}${other ? " with other arguments" : ""}`;
  if (target.kind === "claim") return "replied with no such claim";
  return `replied ${target.kind === "reply" && !isMet ? "in other words" : "without a call"}`;
}

function resender({ request, target }: WhyPlan, chat: Chat) {
  const test = replyTest(target, request);
  return async (removed: string[], seed: number): Promise<Sample> => {
    const question = { ...ablatedRequest(request, removed), seed };
    const { outcome, reply, failure } = await askAndTest(chat, question, test);
    if (outcome === "unknown") {
      const given = { calls: 1, removed, value: outcome, failure };
      if (!reply) return { ...given, action: "gave no usable reply" };
      const action = reply.cutShort
        ? "was cut off by the token limit"
        : "replied in a language that is not read";
      return { ...given, action, reply: actionOf(reply) };
    }
    const done = actionOf(reply);
    const action = actionInWords(done, target, outcome);
    return { calls: 1, removed, reply: done, value: Number(outcome), action };
  };
}

function resendsOf(samples: readonly Sample[], rateInterval = clopperPearsonInterval): Resends {
  const count = (value: Play["value"]) => samples.filter((each) => each.value === value).length;
  const [sent, hits, unknown] = [samples.length, count(1), count("unknown")];
  const actions = [...groupBy(samples, ({ action }) => action)]
    .map(([action, same]) => ({ action, count: same.length }))
    .sort((a, b) => b.count - a.count);
  const [low] = rateInterval(hits, sent, 0.95);
  const [, high] = rateInterval(hits + unknown, sent, 0.95);
  return { sent, hits, unknown, interval: [low, high], actions };
}

type Resend = ReturnType<typeof resender>;

/**
 * Resends the intact request, and if the action recurs, attributes it to the context. The same
 * plan asks the same questions, so a journalled chat resumes for free. Rejects as `chat` does,
 * except that `NoReply` is an unknown outcome.
 */
export function runWhy(plan: WhyPlan, chat: Chat, job: Job<WhyProgress> = {}) {
  const run = plan.method === "search" ? searchContext : shapleyByRounds;
  return run(plan, resender(plan, chat), job);
}

async function searchContext(
  plan: WhyPlan,
  resend: Resend,
  { signal, onProgress }: Job<WhyProgress>,
): Promise<WhyFindings> {
  const { request, seed, resends, halfWidth, maxCalls } = plan;
  const parts = itemsOf(request).map((item) => ({ item, pieces: piecesOf(item) }));
  const search = new Search(
    parts.map(({ item, pieces }) => ({
      id: item.id,
      title: item.title,
      pieces: pieces.length,
      isLikely: sourcesIn(item, request).some(({ isOwn }) => isOwn),
    })),
    { seed, resends, halfWidth, maxRollouts: maxCalls },
  );
  const play = ({ held, seed }: SearchDraw) => {
    let at = 0;
    const removed = parts.flatMap(({ item, pieces }) => {
      const gone = pieces.filter(() => !held[at++]);
      return gone.length === pieces.length ? item.id : gone.map(({ id }) => id);
    });
    return resend(removed, seed);
  };
  const replies: (Sample & WhyReply)[] = [];
  const findings = (): WhyFindings => {
    const { stage, ...result } = search.read();
    const { status, players } = result;
    const sections = players.map(({ id, title = id }) => ({ id, title, items: [id] }));
    const attribution = { ...result, sentence: "" };
    const found = {
      ...{ plan, status, stage, calls: replies.length },
      // How often the intact request is sent depends on the replies.
      intact: resendsOf(
        replies.filter(({ removed }) => removed.length === 0),
        anytimeRateInterval,
      ),
      rounds: stage === "reproducing" ? [] : [{ sections, attribution }],
      causes: causesOf(players, request, replies),
      failures: failuresInWords(replies),
    };
    return { ...found, sentence: whySentence(found) };
  };
  let reported = 0;
  const report = () => {
    const [now, fresh] = [findings(), replies.slice(reported)];
    reported = replies.length;
    return onProgress?.({ findings: { ...now, status: "running" }, replies: fresh });
  };
  await report();
  await runSampler(
    {
      next: (count) => search.next(count),
      record(draw: SearchDraw, sample: Sample) {
        const { stage } = draw;
        replies.push({ ...sample, stage, ...(stage !== "reproducing" && { round: 0 }) });
        search.record(draw, sample);
      },
      read: () => undefined,
    },
    inBatches(() => plan.model.concurrency, play),
    { signal, onProgress: report },
  );
  search.stop();
  return findings();
}

/** Sections of the context first, and then the parts of those that matter. */
async function shapleyByRounds(
  plan: WhyPlan,
  resend: Resend,
  { signal, onProgress }: Job<WhyProgress>,
): Promise<WhyFindings> {
  const items = itemsOf(plan.request);
  const batchSize = () => plan.model.concurrency;
  const replies: WhyReply[] = [];
  const rounds: WhyRound[] = [];
  let intact = resendsOf([]);
  let calls = 0;
  const failed: Sample[] = [];
  const findings = (status: WhyFindings["status"], ...current: WhyRound[]): WhyFindings => {
    const found = {
      plan,
      status,
      intact,
      rounds: [...rounds, ...current],
      calls,
      failures: failuresInWords([...resent.read(), ...failed]),
    };
    return { ...found, sentence: whySentence(found) };
  };

  const report = (...current: WhyRound[]) =>
    onProgress?.({ findings: findings("running", ...current), replies: replies.splice(0) });

  async function playRound(sections: Section[]): Promise<Attribution> {
    const seed = childSeed(plan.seed, rounds.length + 1);
    const session = new Session(
      { players: sections },
      { seed, halfWidth: plan.halfWidth, maxRollouts: plan.maxCalls - calls },
    );
    // What a batch played beyond the end of a round is paid for, but must not shift the next one.
    const counted = rounds.reduce(
      (sum, { attribution }) => sum + attribution.rollouts,
      intact.sent,
    );
    const share = (plan.maxCalls - counted) / roundsNeeded(sections);
    const round = () => ({ sections, attribution: session.read() });
    const sampler: Sampler<NumberedDraw, Sample, Attribution> = {
      next: (count) => session.next(count),
      record(draw, sample) {
        calls++;
        if (sample.failure) failed.push(sample);
        replies.push({ ...sample, round: rounds.length });
        session.record(draw, sample);
        // A section that stays undecided must not use up the calls for those that matter.
        if (draw.index + 1 >= share && nextSections(round(), items).length > 0) session.stop();
      },
      read: () => session.read(),
    };
    const play = ({ held, seed }: NumberedDraw) =>
      resend(
        sections.flatMap(({ items }, at) => (held[at] ? [] : items)),
        seed,
      );
    await runSampler(sampler, inBatches(batchSize, play), {
      signal,
      onProgress: () => report(round()),
    });
    session.stop();
    return session.read();
  }

  const seeds = Array.from({ length: plan.resends }, (_, at) =>
    childSeed(childSeed(plan.seed, 0), at),
  );
  const resent = listSampler<number, Sample>(seeds);
  await report();
  await runSampler(
    resent,
    inBatches(batchSize, (seed) => resend([], seed)),
    {
      signal,
      onProgress() {
        replies.push(...resent.read().slice(calls));
        intact = resendsOf(resent.read());
        calls = intact.sent;
        return report();
      },
    },
  );
  if (calls < plan.resends) return findings("stopped");
  if (intact.hits === 0) return findings("refused");

  for (let { sections } = plan; ; ) {
    if (calls >= plan.maxCalls) return findings("budget");
    if (signal?.aborted) return findings("stopped");
    const round = { sections, attribution: await playRound(sections) };
    rounds.push(round);
    sections = nextSections(round, items);
    if (sections.length === 0) return findings(round.attribution.status);
  }
}
