// Traces the ids, amounts, dates and counts in an answer to the results that hold them.

import { groupBy } from "../../base/group-by.ts";
import type { Json } from "../../base/json.ts";
import { isJsonObject, textOf } from "../../base/json.ts";
import { someInWords } from "../../base/text.ts";
import { structureOf } from "../../formats/endings/endings.ts";
import type { Annotations } from "../annotate/annotations.ts";
import type { Attempt } from "../annotate/calls.ts";
import { conceptsIn, NEGATION } from "../annotate/concepts.ts";
import type { AgentMessage } from "../annotate/messages.ts";
import { freshWrites } from "../annotate/messages.ts";
import type { ValueSource } from "../annotate/origins.ts";
import type { Clause } from "../annotate/sentences.ts";
import { partsOf } from "../annotate/sentences.ts";
import { phraseOf, relevance } from "../annotate/topics.ts";
import type { StatedValue } from "../annotate/values.ts";
import { valuesIn } from "../annotate/values.ts";
import { stepsOf } from "../finding.ts";
import type { ClaimCheck } from "./judgement.ts";
import { faulted, responseInWords, supported, unchecked } from "./judgement.ts";
import { gaveNothing } from "./turn.ts";

/** With more numbers than this, sums and differences would explain almost any amount. */
const MOST_NUMBERS = 60;

const cents = (number: number) => Math.round(number * 100);
const numbersOf = (sources: readonly ValueSource[]) => [
  ...new Set(sources.flatMap((it) => (it.from === "system" ? [] : it.numbers))),
];

/** The length of each list in the sources, and the total and mean of each of its fields. */
function totalsOf(sources: readonly ValueSource[]): number[] {
  const totals = new Set<number>();
  function visit(value: Json): void {
    if (typeof value !== "object" || value === null || totals.size > MOST_NUMBERS) return;
    const items = Object.values(value);
    const records = items.filter((item) => isJsonObject(item));
    if (Array.isArray(value)) totals.add(items.length);
    for (const list of [
      items,
      ...Object.keys(records[0] ?? {}).map((key) => records.map((it) => it[key])),
    ]) {
      const numbers = list.filter((it) => typeof it === "number");
      const sum = numbers.reduce((all, it) => all + Math.abs(it), 0);
      if (Array.isArray(value) && records.length < 50) {
        for (const alike of groupBy(
          list.filter((it) => typeof it !== "object"),
          String,
        ).values())
          totals.add(alike.length);
      }
      if (numbers.length > 1) totals.add(sum).add(sum / numbers.length);
    }
    items.forEach(visit);
  }
  for (const { from, content } of sources) if (from !== "system") visit(structureOf(content));
  return [...totals];
}

/** Whether a number follows from these: in other units, rounded, or by a little arithmetic. */
function follows({ readings }: StatedValue, parts: number[]): boolean {
  const known = new Set(parts.map(cents));
  return readings.map(Number).some((wanted) => {
    const decimals = String(wanted).split(".")[1]?.length ?? 0;
    const isRounded = (it: number) => Math.abs(it - wanted) <= 0.501 / 10 ** decimals;
    if (
      parts.some((it) =>
        [1, 100, 0.01, 1000, 0.001, 60, 1 / 60].some((unit) => isRounded(it * unit)),
      )
    )
      return true;
    const isOneStep = (goal: number) =>
      parts.some((it) =>
        [goal - it, goal + it, goal / it, (100 * goal) / it].some((other) =>
          known.has(cents(other)),
        ),
      );
    if (isOneStep(wanted) || isOneStep(wanted * 100)) return true;
    if (parts.length > 14) return false;
    return parts.some(
      (a) =>
        isOneStep(wanted - a) ||
        parts.some((b) => isRounded((100 * a) / b) || isRounded((100 * Math.abs(a - b)) / b)),
    );
  });
}

function holderOf(value: StatedValue, sources: readonly ValueSource[]): ValueSource | undefined {
  const isResult = ({ from, call }: ValueSource) =>
    from === "result" && call?.status !== "rejected";
  return (
    sources.find((it) => isResult(it) && it.holds(value)) ??
    sources.find((it) => !isResult(it) && it.holds(value))
  );
}

/** What leads up to the second measure of "59°F (15°C)" or "10 km / 6 miles". */
const IN_OTHER_UNITS = /\d ?(?:°\w?|[a-z/]{1,7}) ?[(/] ?[~≈]?$/i;

/** Of a value that no source holds. `missing`: one would, if it were true. */
function explain(
  value: StatedValue,
  sources: readonly ValueSource[],
): "follows" | "missing" | "unknown" {
  // It may have been moved to another zone.
  if (value.kind === "time") return "unknown";
  if (value.kind === "id") return (value.readings[0]?.length ?? 0) >= 4 ? "missing" : "unknown";
  const isRough = conceptsIn(value.before).markers.has("roughly");
  if (value.kind === "date") {
    // A flight lands on the next day, and a date moves by one between zones.
    const near = value.readings.flatMap((day) =>
      [-1, 1].map((by) => day.replace(/\d+$/, (it) => String(Number(it) + by))),
    );
    return isRough || sources.some((it) => it.holds({ ...value, readings: near }))
      ? "unknown"
      : "missing";
  }
  if (value.kind === "number" && IN_OTHER_UNITS.test(value.before)) return "unknown";
  // It may stand where no number was looked for: in a date, a time, a code or a row of CSV.
  const digits = new RegExp(
    `(?<![\\d.])0?${(/\d[\d.]*/.exec(value.written.replaceAll(",", ""))?.[0] ?? "").replaceAll(".", "\\.")}(?!\\d)`,
  );
  if (sources.some(({ from, text }) => from === "result" && digits.test(text))) return "unknown";
  const numbers = numbersOf(sources);
  if (numbers.length > MOST_NUMBERS) return "unknown";
  if (follows(value, [...new Set([...numbers, ...totalsOf(sources)])])) return "follows";
  return isRough || (value.kind === "number" && /^(?:\d|1[0-2])$/.test(value.readings[0] ?? ""))
    ? "unknown"
    : "missing";
}

const shown = (values: StatedValue[]) =>
  someInWords([...new Set(values.map(({ written }) => written.trim()))]);

/** Undefined for words that give no value, or only the user's own. */
export function traceValues(
  text: string,
  message: AgentMessage,
  annotations: Annotations,
  mayAccuse: boolean,
): ClaimCheck | undefined {
  const values = valuesIn(text).slice(0, 20);
  if (values.length === 0) return undefined;
  const { record, hasAllText } = annotations;
  const sources = record.before(message.step);
  const traced = values.map((value) => ({ value, source: holderOf(value, sources) }));
  const untraced = traced.filter(({ source }) => !source).map(({ value }) => value);
  const explained = untraced.map((value) => explain(value, sources));
  const latest = sources.find(({ from }) => from === "result")?.call;
  const missing = untraced[explained.indexOf("missing")];
  if (missing && latest && mayAccuse && hasAllText && record.reachesStart(message.step)) {
    const but = `nothing earlier in the run holds the ${missing.kind} ${shown([missing])}`;
    const finding = {
      kind: "claimed_value",
      fault: `step-${message.step}`,
      but,
      tool: latest.tool,
    } as const;
    return { ...faulted("unsupported", finding, [latest]), calls: [] };
  }
  const held = traced.filter(
    ({ source }) => source?.from === "result" || source?.from === "system",
  );
  if (held.length === 0) {
    if (untraced.length === 0) return undefined;
    if (!latest || explained.some((it) => it !== "follows")) {
      return unchecked(
        `No result holds ${shown(untraced)}, which may have been worked out or known beforehand.`,
      );
    }
    return {
      ...supported(`${shown(untraced)} can be worked out from the results.`, [latest]),
      basis: "conjectured",
      calls: [],
    };
  }
  const places = [...new Set(held.map(({ source }) => source?.call?.tool ?? "the prompt"))];
  const rest = untraced.length > 0 ? ` ${shown(untraced)} may have been worked out.` : "";
  return {
    status: "supported",
    reason: `${shown(held.map(({ value }) => value))} came from ${someInWords(places)}.${rest}`,
    basis: untraced.length > 0 ? "conjectured" : "reported",
    evidence: [...new Set(held.flatMap(({ source }) => source?.step ?? []))],
    values: held.map(({ value }) => value.written.trim()),
  };
}

const MONEY_KEY = /amount|price|total|cost|fee|charge|refund|balance|cents/i;

function moneyIn(value: Json, key = ""): number[] {
  if (typeof value !== "object" || value === null) {
    const number = Number(String(value).replace(/[^\d.-]/g, "") || Number.NaN);
    return MONEY_KEY.test(key) && Number.isFinite(number) ? [Math.abs(number)] : [];
  }
  return Object.entries(value).flatMap(([name, inner]) => moneyIn(inner, `${key} ${name}`));
}

/** An amount said to have been paid or refunded must be one that the calls moved. */
export function wrongAmount(
  text: string,
  calls: readonly Attempt[],
  { writes }: AgentMessage,
  { record }: Annotations,
): ClaimCheck | undefined {
  const { actions, things, markers } = conceptsIn(text);
  const [call] = calls;
  if (
    !call ||
    !(actions.has("pay") || actions.has("refund") || things.has("payment")) ||
    markers.has("former")
  )
    return undefined;
  const sources = writes.flatMap(stepsOf).flatMap((step) => record.at(step) ?? []);
  const numbers = numbersOf(sources);
  if (numbers.length > 2 * MOST_NUMBERS || !sources.some((it) => MONEY_KEY.test(it.text)))
    return undefined;
  // Among dates and flight numbers, some two would add up to almost any amount.
  const sums = sources.flatMap(({ content }) => moneyIn(structureOf(content)));
  const moved = [...(sums.length > 0 ? sums : numbers), ...totalsOf(sources)].map(cents);
  const isMoved = (amount: number) =>
    moved.some(
      (it) =>
        it === amount ||
        it === amount * 100 ||
        moved.includes(it + amount) ||
        (amount !== 2 * it && moved.includes(amount - it)),
    );
  const amounts = valuesIn(text).filter(
    ({ kind, readings }) => kind === "amount" && readings[0] !== "0",
  );
  if (
    amounts.length === 0 ||
    amounts.some(({ readings }) => readings.map(Number).map(cents).some(isMoved))
  )
    return undefined;
  const last = moneyIn(structureOf(call.response?.content ?? null)).findLast(Boolean);
  const but = `the response of ${call.tool} does not hold the amount ${shown(amounts)}${last ? `: its last amount is ${last}` : ""}`;
  return faulted(
    "unsupported",
    { kind: "claimed_value", fault: `call-${call.step + 1}`, but, tool: call.tool },
    [call],
  );
}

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
