import { playAll } from "../../../attribution/sampling.ts";
import { InputError } from "../../../base/input-error.ts";
import { isJsonObject } from "../../../base/json.ts";
import { decodeJsonText } from "../../../base/json-text.ts";
import { plural } from "../../../base/text.ts";
import { CallBudget, type Job } from "../../../llm/job.ts";
import { type ChatQuestion, journalledChat, NoReply } from "../../../llm/journal.ts";
import { forShortAnswers, modelSettings } from "../../../llm/settings.ts";
import type { Workload } from "../../../llm/spend.ts";
import { charactersIn } from "../../../llm/tokens.ts";
import type { Panel, Vote } from "../../../model/panel.ts";
import { majorityVote } from "../ablation/ablate.ts";
import type { Ballot, Decider, JudgeRule } from "./custom-rule.ts";
import { judgeMessages } from "./judge-prompt.ts";

export const UNREADABLE_VERDICT = "unreadable";

function verdictIn(text: string, verdicts: readonly string[]): string | undefined {
  const bare = text
    .trim()
    .replace(/^```\w*|```$/g, "")
    .trim();
  const value = decodeJsonText(bare);
  const said = String(isJsonObject(value) ? value.verdict : (value ?? bare)).toLowerCase();
  return verdicts.find((verdict) => verdict.toLowerCase() === said);
}

/** The rule's budget limits the new calls, and the progress is the share of it that is spent. */
export async function judgeDecider(rule: JudgeRule, job: Job): Promise<Decider> {
  if (new Set(rule.verdicts).size < 2) {
    const problem = "The judge has fewer than two verdicts to choose from.";
    throw new InputError({ problem, remedy: "Name the verdicts that it may give." });
  }
  const budget = new CallBudget(rule.budget);
  const { chat } = await journalledChat(forShortAnswers(rule.model), { ...job, budget });

  const schema: ChatQuestion["schema"] = {
    type: "object",
    properties: { verdict: { type: "string", enum: [...rule.verdicts] } },
    required: ["verdict"],
    additionalProperties: false,
  };
  const tally = { questions: 0, unreadable: 0, split: 0 };
  async function ask(messages: ChatQuestion["messages"]): Promise<string> {
    const given: string[] = [];
    for (let seed = 0; seed < rule.samples; seed++) {
      const spent = budget.used;
      const reply = await chat({ messages, schema, seed }).catch((error) => {
        if (!(error instanceof NoReply)) throw error;
      });
      if (budget.used > spent) await job.onProgress?.(budget.used / budget.limit);
      const verdict = reply ? verdictIn(reply.text, rule.verdicts) : undefined;
      if (verdict !== undefined) given.push(verdict);
    }
    tally.questions += 1;
    if (given.length === 0) tally.unreadable += 1;
    if (new Set(given).size > 1) tally.split += 1;
    return given.length > 0 ? majorityVote(given) : UNREADABLE_VERDICT;
  }

  const asked = new Map<string, Promise<string>>();
  function verdictOn(votes: readonly Vote[]): Promise<string> {
    const messages = judgeMessages(rule, votes);
    const key = messages.at(-1)?.content ?? "";
    const verdict = asked.get(key) ?? ask(messages);
    asked.set(key, verdict);
    return verdict;
  }

  return {
    decide: (ballots) =>
      playAll(ballots, ({ votes }) => verdictOn(votes), modelSettings(rule.model)),
    warnings() {
      const of = (count: number) => `${count} of ${plural(tally.questions, "question")}`;
      return [
        tally.unreadable > 0 &&
          `The judge gave no usable reply to ${of(tally.unreadable)}. Those have the verdict "${UNREADABLE_VERDICT}", which counts as wrong and can look like a flip.`,
        tally.split > 0 &&
          `The judge's replies disagreed on ${of(tally.split)}, so some flips may be chance.`,
        rule.samples === 1 &&
          "The judge was asked each question once, so a flip may be its own inconsistency.",
      ].filter((warning) => warning !== false);
    },
    close() {},
  };
}

/**
 * What a judge would be sent, going by a rehearsal in which the majority decides. Its own verdicts can
 * lead to other questions, so the most is every sub-panel, or the budget. Throws `InputError`.
 */
export async function judgeWorkload(
  rule: JudgeRule,
  { cases }: Panel,
  rehearse: (decider: Decider) => Promise<unknown>,
): Promise<Workload> {
  const model = modelSettings(forShortAnswers(rule.model));
  const questions = new Set<string | undefined>();
  let characters = 0;
  function verdictOn({ votes }: Ballot): string {
    const messages = judgeMessages(rule, votes);
    questions.add(messages.at(-1)?.content);
    characters = Math.max(characters, charactersIn({ messages }));
    const given = votes.flatMap(({ vote = "" }) => (rule.verdicts.includes(vote) ? vote : []));
    return given.length > 0 ? majorityVote(given) : (rule.verdicts[0] ?? "");
  }
  await rehearse({
    decide: async (ballots) => ballots.map(verdictOn),
    warnings: () => [],
    close() {},
  });
  const possible = cases.reduce((sum, { findings }) => sum + 2 ** findings.length, 0);
  const calls = (count: number) => Math.min(rule.budget, count * rule.samples);
  return { model, characters, expectedCalls: calls(questions.size), mostCalls: calls(possible) };
}
