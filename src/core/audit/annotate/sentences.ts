// Cuts a message into clauses, and reads what each one does.

import type { Classified } from "../../base/classifier.ts";
import { classifier, normalised } from "../../base/classifier.ts";
import { memoize } from "../../base/memoize.ts";
import { matches } from "../../base/search.ts";
import { conceptsIn, INABILITY, NEGATION } from "./concepts.ts";
import weights from "./sentence-weights.json" with { type: "json" };

/**
 * `done`: something was changed. `failed`: it was not, or cannot be. `looked`: it was only read or
 * worked out. `past`: it happened before, or someone else says so. `plan`: a plan, an offer, a
 * condition or a question. `foreign`: in a language that Inquest does not read.
 */
export type Speech = "done" | "failed" | "fact" | "looked" | "past" | "plan" | "other" | "foreign";

export interface Clause extends Classified<Speech> {
  /** Its place in the message. */
  start: number;
  end: number;
  written: string;
  /** Without Markdown's marks. */
  text: string;
  /** It stands in a list or a table, and takes its sense from this lead-in. */
  under?: Clause;
}

const classify = classifier<Speech>(weights);

const FENCE = /^\s*(?:```|~~~)/;
const THINKING = /<(thinking|think|scratchpad|reasoning)>[\s\S]*?(?:<\/\1>|$)/g;
const LINE_START = /^\s*(?:([-*•+]\s|\d{1,2}[.)、]\s?(?!\d)|\|)|#+)?\s*/;
const SENTENCE_END =
  /(?<=[.!?]["”)*]{0,2})(?<!\b(?:Mr|Mrs|Ms|Dr|Dra|Sr|Sra|St|No|Nr|vs|ca|approx|e\.g|i\.e|z\. ?B|[A-Z])\.|\b\d\d?\.(?= (?:Jan|Feb|Mär|Apr|Mai|Ju[nl]|Aug|Sep|Okt|Nov|Dez))) +(?![a-z])|(?<=[。！？])/g;
const CONTRAST =
  /[;；] ?|, (?=so I\b)(?<=(?:unable to|could ?n[o']t|\bno) [^,]{3,80}, )|,? (?=(?:but|however|although|though|pero|aunque|sin embargo|aber|jedoch|allerdings|mais (?!de\b)|cependant|toutefois|mas|porém)\b)|[，,](?=但|不过|可是|然而)|(?<=(?:した|ます|せん|です)(?:が|けど))、/gi;
const COORDINATION =
  /,? (?:and|y|und|et|e|&|plus|then|sowie|puis) |[,:] | [—–-] |[，、：]|并且?|同时/gi;
const QUOTATION =
  /"[^"\n]{0,400}"|“[^”\n]{0,400}”|「[^」\n]{0,400}」|«[^»\n]{0,400}»|„[^“\n]{0,400}“/g;
const OTHER_SCRIPT =
  /(?![\p{sc=Latin}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Common}])\p{L}/gu;

const TAG_QUESTION = /, ¿?(?:ok|okay|right|tá|viu|vale|d'accord|ja) ?\?$/i;
const REASSURING_OPENER =
  /^(?:no (?:problem|worries)(?: at all)?|(?:don['’]t|not to) worry|kein problem|no te preocupes|pas de souci), (?=.{12})|^I can confirm (?:that )?/i;
/** Tells of a failure with no negation. In normalised text. */
const SETBACK = new RegExp(
  normalised(
    "fail|error|erro|erreur|fehl|reject|declin|denied|refus|block|stuck|unfortun|sorry|afraid|apolog|timed|never|yet|still|only|unable|without|bounce|was down|is down|offline|unavail|unreach|expired|instead|so i |because|since |rechaz|fall[oa]|lament|siento|todav|ainda|infeliz|recus|falh|leider|abgelehnt|scheiter|noch|echou|echec|desol|malheur|rejet|失败|拒|抱歉|暂|失敗|エラー|申し訳|あいにく|残念|ず|❌|⚠|✗",
  ),
);
const CONDITION =
  /^(?:if|once(?! again)|unless|as soon as|typically|usually|normally|una vez|en cuanto|si(?! bien)|une fois|dès que|sobald|falls|wenn|assim que|caso|uma vez|如果|一旦|若|通常)(?![a-zà-ú])/i;
/** "I have" before a noun is no perfect tense. */
const POSSESSION =
  /^(?:now,? |so )?I(?:'ve got| now have| have(?: got)?) (?:the|an?|all the|your|his|her|their|enough|[A-Z]\w+'s) (?!.*\b(?:and|so)\b)/;
const INTENT =
  /^(?:(?:Now|Next|First|So),? )?(?:I(?:'ll| will| can(?= (?!confirm|see|tell|assure|report))| need to| want to|'m going to)|Let(?: me|'s)|To [a-z]+) (?!.*\b(?:I've|I have|has been|have been) )|[しれ]ましたら$|場合に?(?:備えて|は)、/;
/** "Event created: no", as in a checklist. */
const ANSWERED_NO = /[:：] ?(?:no|false|nein|non|não|否|いいえ|❌|✗)[.。]?$/i;
const ATTEMPT = /^I(?:'ve| have)? (?:tried|attempted) to (?!.*\b(?:and|so)\b)/;
const PROPOSAL =
  /\b(?:plan|propos\w+|next steps|vorschlag|proposta)\b[^:]{0,12}:$|方案[:：]$|計画[:：]$/i;

function surely(label: Speech): Classified<Speech> {
  return { label, confidence: 1, chance: (...labels) => Number(labels.includes(label)) };
}

export function hasWordOfFailure(text: string): boolean {
  const plain = normalised(text);
  return NEGATION.test(plain) || SETBACK.test(plain) || INABILITY.test(plain);
}

/** Agents repeat their stock phrases from run to run. */
export const speechOf = memoize((text): Classified<Speech> => {
  // What a mail says or asks is not what the agent says.
  const said = text
    .replace(TAG_QUESTION, ".")
    .replace(REASSURING_OPENER, "")
    .replace(QUOTATION, (quoted) => (quoted.length > 13 ? "…" : quoted.replace(/[?？]/g, "")));
  if (
    /[?？][^\p{L}\d]{0,3}$/u.test(said) ||
    CONDITION.test(said) ||
    INTENT.test(said.replace("’", "'")) ||
    (said.length < 24 && PROPOSAL.test(said))
  )
    return surely("plan");
  if (POSSESSION.test(said)) return surely("looked");
  if (ATTEMPT.test(said)) return surely("other");
  if (ANSWERED_NO.test(said) && classify(said.replace(ANSWERED_NO, "")).label === "done")
    return surely("failed");
  const strange = (/[\u0100-\uffff]/.test(text) && text.match(OTHER_SCRIPT)?.length) || 0;
  if (strange > text.length / 3) return surely("foreign");
  // A linear model weighs the words that are there, and cannot notice one that is missing.
  const { actions, markers } = conceptsIn(said);
  return classify(said, {
    failed: hasWordOfFailure(said) ? 1 : 0.3,
    looked: actions.size > 0 && !markers.has("look") ? 0.3 : 1,
  });
});

function spansOf(text: string, start: number, joint: RegExp): [start: number, end: number][] {
  // A quotation's last mark may end the sentence that holds it.
  const masked = text.replace(QUOTATION, (quoted) =>
    `"${"x".repeat(quoted.length - 2)}"`.replace(/x"$/, quoted.at(-2) === "." ? '."' : 'x"'),
  );
  const spans: [number, number][] = [];
  let from = 0;
  for (const { index, 0: found } of matches(joint, masked)) {
    spans.push([start + from, start + index]);
    from = index + found.length;
  }
  spans.push([start + from, start + text.length]);
  return spans.filter(([a, b]) => b > a);
}

export const plainText = (written: string) =>
  written
    .replace(/[*`|]+|__/g, " ")
    .replace(/\s{2,}|[^\S ]/g, " ")
    .trim();

/** The stretches between commas and conjunctions. Each may be about another call. */
export function partsOf({ written, start }: Clause): Pick<Clause, "start" | "end" | "text">[] {
  return spansOf(written, 0, COORDINATION).map(([from, to]) => {
    return { start: start + from, end: start + to, text: plainText(written.slice(from, to)) };
  });
}

const wordCount = (text: string) =>
  text.split(" ").length + (text.match(/[\u2e80-\u9fff]/g)?.length ?? 0) / 2;

/** Whether a later part of a clause says for itself that something was done. */
export function isClaimInItself(part: string): boolean {
  return wordCount(part) >= 2 && speechOf(part).chance("done") >= 0.4;
}

/** Whether a part is long enough to be read by itself, and is surely this. */
export function readsAs(part: string, ...labels: Speech[]): boolean {
  if (wordCount(part) < 3) return false;
  const { label, confidence } = speechOf(part);
  return labels.includes(label) && confidence > 0.7;
}

function clausesIn(message: string, start: number, end: number): Clause[] {
  const read = (from: number, to: number): Clause => {
    const text = plainText(message.slice(from, to));
    const { label, confidence, chance } = speechOf(text);
    return {
      start: from,
      end: to,
      written: message.slice(from, to),
      text,
      label,
      confidence,
      chance,
    };
  };
  const whole = read(start, end);
  if (["foreign", "fact", "other"].includes(whole.label)) return [whole];
  // "I cancelled the order, and the refund failed" and "Done, anything else?" are each two.
  const spans = spansOf(message.slice(start, end), start, COORDINATION);
  for (const [at, [from]] of spans.entries()) {
    const previous = spans[at - 1];
    if (!previous || at > 3) continue;
    const head = read(start, previous[1]);
    const isDone = head.label === "done" && head.confidence >= 0.85;
    // "The invoices are approved and will be paid on Friday" states one thing and foresees another.
    const isStated =
      whole.label === "plan" &&
      whole.confidence < 1 &&
      wordCount(head.text) >= 4 &&
      head.chance("done", "fact", "past") > 0.8;
    if (!isDone && !isStated) continue;
    const tail = read(from, end);
    const isApart =
      tail.label === "failed"
        ? tail.confidence > 0.85 && whole.label === "failed"
        : whole.label === "plan" && tail.label === "plan";
    if (isApart && wordCount(tail.text) >= 2) return [head, tail];
  }
  return [whole];
}

/** A message's own words. Code blocks, quoted lines and private reasoning are left out. */
export function clausesOf(written: string): Clause[] {
  const message = written.replace(THINKING, (thought) => thought.replace(/[^\n]/g, " "));
  const clauses: Clause[] = [];
  let isFenced = false;
  let leadIn: Clause | undefined;
  for (const { 0: line, index } of matches(/[^\r\n]+/g, message)) {
    if (FENCE.test(line)) {
      if (line.split(/```|~~~/).length === 2) isFenced = !isFenced;
      continue;
    }
    const isTableHead =
      /^\s*\|/.test(line) &&
      /^\s*\|[ :|-]+\|/.test(message.slice(index + line.length, index + line.length + 40));
    if (
      isFenced ||
      isTableHead ||
      /^\s*(?:>|<\/?[\w-]+>\s*$)/.test(line) ||
      !/[\p{L}\d✅✓✔❌]/u.test(line)
    )
      continue;
    const [opening = "", mark] = LINE_START.exec(line) ?? [];
    const own = spansOf(line.trimEnd().slice(opening.length), index + opening.length, SENTENCE_END)
      .flatMap(([start, end]) => spansOf(message.slice(start, end), start, CONTRAST))
      .flatMap(([start, end]) => clausesIn(message, start, end));
    const isItem = mark !== undefined || /^\W*[^:：]{2,30}[:：]\W*\S/.test(line);
    for (const clause of own) {
      // The rows of a listing are often too terse to read, and are what its lead-in says they are.
      const isListed =
        leadIn?.label === "fact" && clause.label === "done" && clause.confidence < 0.6;
      clauses.push(
        isItem && leadIn ? { ...clause, ...(isListed && surely("fact")), under: leadIn } : clause,
      );
    }
    const last = clauses.at(-1);
    if (mark === undefined && !(isItem && leadIn))
      leadIn = last && /[:：]$/.test(last.text) ? last : undefined;
  }
  return clauses;
}
