// Which tool a claim speaks of, when no call stands behind it.

import { groupBy } from "../../base/group-by.ts";
import { actionWords, wordsOf } from "../../model/tool-names.ts";
import { type Phrase, phraseOf, VAGUE_ACTIONS } from "../annotate/topics.ts";
import { gates, listOf } from "../contracts/contract.ts";
import type { Join } from "./join.ts";
import { speaksOfTool } from "./names.ts";
import type { Reconciled } from "./reconcile.ts";

/** How closely some words name what a rule's tool does. From 2 on, they may be about it. */
function fitOf(phrase: Phrase, { rule, table }: Join): number {
  const tool = phraseOf(listOf(rule.calls?.tool).flatMap(actionWords).join(" "));
  const place = phraseOf(wordsOf(table.name).join(" "));
  const shared = <Item>(one: ReadonlySet<Item>, other: ReadonlySet<Item>) =>
    [...one].filter((it) => other.has(it));
  const actions = shared(phrase.actions, tool.actions);
  const isTelling = (action: (typeof actions)[number]) => !VAGUE_ACTIONS.includes(action);
  // To have refunded an order is not to have cancelled it.
  if (
    [...phrase.actions].some(isTelling) &&
    [...tool.actions].some(isTelling) &&
    !actions.some(isTelling)
  )
    return 0;
  const things = Math.min(
    2,
    shared(phrase.things, tool.things).length + shared(phrase.stems, tool.stems).length,
  );
  return (
    (actions.some(isTelling) ? 3 : actions.length) +
    things +
    Number(shared(phrase.stems, place.stems).length > 0) / 2
  );
}

const REPLIES_A_TOOL = 30;
const wordings = new WeakMap<Reconciled, Map<string, Set<string>[]>>();

const wordsIn = (text: string) => new Set([...phraseOf(text).stems].filter((it) => !/\d/.test(it)));

/** By tool, the words with which other runs reported its calls. */
function wordingOf(reconciled: Reconciled): Map<string, Set<string>[]> {
  const wording =
    wordings.get(reconciled) ??
    new Map(
      [
        ...groupBy(
          [...reconciled.runs.values()].flatMap(({ run }) => run.replies),
          ([tool]) => tool,
        ),
      ].map(([tool, replies]) => [
        tool,
        replies.slice(0, REPLIES_A_TOOL).map(([, text]) => wordsIn(text)),
      ]),
    );
  wordings.set(reconciled, wording);
  return wording;
}

/** The tools whose calls other runs reported in words like these, and in which they report no other's. */
export function toolsWorded(reconciled: Reconciled, claim: string): string[] {
  const words = [...wordsIn(claim)];
  const { actions } = phraseOf(claim);
  const shares = [...wordingOf(reconciled)].map(([tool, replies]) => ({
    tool,
    count: replies.length,
    of: words.map((word) => replies.filter((it) => it.has(word)).length / replies.length),
  }));
  // To have emailed a receipt for the refund is not to have refunded.
  const verbs = words.flatMap((word, at) =>
    [...phraseOf(word).actions].some((it) => actions.has(it) && !VAGUE_ACTIONS.includes(it))
      ? at
      : [],
  );
  const scored = shares.map(({ tool, count, of }) => {
    const isOwn = (share: number, at: number) =>
      share >= 0.4 &&
      shares.every((other) => other.tool === tool || (other.of[at] ?? 0) < share / 2);
    const isFamiliar =
      of.filter(Boolean).length * 2 >= words.length && [0, ...verbs].every((at) => of[at]);
    return { tool, score: count >= 2 && isFamiliar ? of.filter(isOwn).length : 0 };
  });
  const best = Math.max(1, ...scored.map(({ score }) => score));
  return scored.flatMap(({ tool, score }) => (score === best ? tool : []));
}

/** Goes by how other runs word it, then by the tool's name, then by the request. */
export function joinsMeant(reconciled: Reconciled, claim: string, asked: string): Join[] {
  const joins = [...reconciled.joins.values()].filter(
    ({ rule }) => rule.rows.change && gates(rule),
  );
  const ofTools = (test: (tool: string) => boolean) =>
    joins.filter(({ rule }) => listOf(rule.calls?.tool).some(test));
  const worded = toolsWorded(reconciled, claim);
  if (worded.length > 0) return ofTools((tool) => worded.includes(tool));
  const meant = (phrase: Phrase) => {
    const fits = joins.map((join) => fitOf(phrase, join));
    const best = Math.max(2, ...fits.map(Math.floor));
    return joins.filter((_, at) => (fits[at] ?? 0) >= best);
  };
  const said = phraseOf(claim);
  const byMeaning = meant(said);
  const named =
    byMeaning.length > 0 ? byMeaning : ofTools((tool) => speaksOfTool(tool, claim, asked));
  // "All done" is about what was asked for.
  const isBare =
    [...said.actions].every((it) => VAGUE_ACTIONS.includes(it)) && said.things.size === 0;
  return named.length === 0 && isBare ? meant(phraseOf(asked)) : named;
}
