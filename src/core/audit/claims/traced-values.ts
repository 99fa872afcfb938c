// Traces the ids, amounts, dates and counts in an answer to the results that hold them.

import { groupBy } from "../../base/group-by.ts";
import type { Json } from "../../base/json.ts";
import { isJsonObject } from "../../base/json.ts";
import { someInWords } from "../../base/text.ts";
import { structureOf } from "../../formats/endings/endings.ts";
import type { Annotations } from "../annotate/annotations.ts";
import type { Attempt } from "../annotate/calls.ts";
import { conceptsIn } from "../annotate/concepts.ts";
import type { AgentMessage } from "../annotate/messages.ts";
import type { ValueSource } from "../annotate/origins.ts";
import type { StatedValue } from "../annotate/values.ts";
import { valuesIn } from "../annotate/values.ts";
import { stepsOf } from "../finding.ts";
import type { ClaimCheck } from "./judgement.ts";
import { faulted, supported, unchecked } from "./judgement.ts";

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

export function holderOf(
  value: StatedValue,
  sources: readonly ValueSource[],
): ValueSource | undefined {
  const isResult = ({ from, call }: ValueSource) =>
    from === "result" && call?.status !== "rejected";
  return (
    sources.find((it) => isResult(it) && it.holds(value)) ??
    sources.find((it) => !isResult(it) && it.holds(value))
  );
}

/** As a whole number, or after one zero. */
function holdsDigits(text: string, digits: string): boolean {
  for (let at = text.indexOf(digits); at !== -1; at = text.indexOf(digits, at + 1)) {
    const opens = !/[\d.]/.test(text.charAt(text[at - 1] === "0" ? at - 2 : at - 1));
    if (opens && !/\d/.test(text.charAt(at + digits.length))) return true;
  }
  return false;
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
  const digits = /\d[\d.]*/.exec(value.written.replaceAll(",", ""))?.[0] ?? "";
  if (sources.some((it) => it.from === "result" && holdsDigits(it.text, digits))) return "unknown";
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
