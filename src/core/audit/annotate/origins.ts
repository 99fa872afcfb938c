// Where a value came from: the user, the system prompt, a result, or nowhere.

import type { Json } from "../../base/json.ts";
import { textOf } from "../../base/json.ts";
import { stringifyJson } from "../../base/json-text.ts";
import { structureOf } from "../../formats/endings/endings.ts";
import type { Run, StepIndex } from "../../model/run.ts";
import type { Attempt } from "./calls.ts";
import type { StatedValue } from "./values.ts";
import { bare, datesIn, numbersIn, valuesIn } from "./values.ts";

/** In lower case, with every position kept. */
const folded = (text: string) => text.replaceAll("İ", "\ufffd").toLowerCase();

/** A step that can give the agent a value. Its forms are worked out when first asked for. */
export class ValueSource {
  readonly step: StepIndex;
  readonly from: "user" | "system" | "result" | "call";
  readonly content: Json;
  readonly call?: Attempt;
  #text?: string;
  #bare?: string;
  #folded?: string;
  #numbers?: number[];
  #dates?: Set<string>;

  constructor(step: StepIndex, from: ValueSource["from"], content: Json, call?: Attempt) {
    this.step = step;
    this.from = from;
    this.content = content;
    this.call = call;
  }

  get text(): string {
    const { content } = this;
    this.#text ??=
      typeof content === "string"
        ? content
        : stringifyJson(content).replace(/\\n|(?<=[":\d\]])[:,](?=-?\d+(?:\.\d+)?[,\]}])/g, " ");
    return this.#text;
  }

  get folded(): string {
    this.#folded ??= folded(this.text);
    return this.#folded;
  }

  get numbers(): number[] {
    this.#numbers ??= numbersIn(this.text);
    return this.#numbers;
  }

  get dates(): Set<string> {
    this.#dates ??= datesIn(this.text);
    return this.#dates;
  }

  holds({ kind, written, readings }: Pick<StatedValue, "kind" | "written" | "readings">): boolean {
    if (kind === "time") return readings.some((time) => this.text.includes(time));
    if (kind === "date") return readings.some((day) => this.dates.has(day));
    // "Ending in 4417" gives a part of a longer number.
    if (kind === "number" && /^\d{4,}$/.test(written) && this.text.includes(written)) return true;
    if (kind !== "id") return readings.some((number) => this.numbers.includes(Number(number)));
    if (this.text.includes(written)) return true;
    this.#bare ??= bare(this.text);
    return readings.some((id) => id !== "" && this.#bare?.includes(id));
  }
}

/** How many steps back a value is looked for, so that time stays linear. */
const LOOK_BACK = 150;

/** All that was recorded in a run but for the agent's own messages. */
export class RecordedValues {
  readonly #run: Run;
  readonly #calls: Map<StepIndex, Attempt>;
  readonly #sources = new Map<StepIndex, ValueSource | undefined>();
  readonly #opening: ValueSource[];

  constructor(run: Run, attempts: readonly Attempt[]) {
    this.#run = run;
    this.#calls = new Map(attempts.map((attempt) => [attempt.step, attempt]));
    const request = run.task?.text ?? run.request;
    this.#opening = request === undefined ? [] : [new ValueSource(-1, "user", request)];
  }

  at(index: StepIndex): ValueSource | undefined {
    if (!this.#sources.has(index)) this.#sources.set(index, this.#read(index));
    return this.#sources.get(index);
  }

  #read(index: StepIndex): ValueSource | undefined {
    const step = this.#run.steps[index];
    if (!step || step.kind === "claim") return undefined;
    if (step.kind === "call")
      return new ValueSource(index, "call", step.arguments, this.#calls.get(index));
    if (step.kind !== "message") {
      const call = step.kind === "response" ? this.#calls.get(step.call ?? -1) : undefined;
      return new ValueSource(index, "result", step.content, call);
    }
    const { role } = step.actor;
    if (role === "agent") return undefined;
    return new ValueSource(
      index,
      role === "user" || role === "system" ? role : "result",
      step.text,
    );
  }

  /** The latest first. The run's opening is always among them. */
  before(step: StepIndex): ValueSource[] {
    const sources: ValueSource[] = [];
    for (let index = step - 1; index >= 0; index--) {
      if (index < step - LOOK_BACK) index = Math.min(index, 3);
      const source = this.at(index);
      if (source) sources.push(source);
    }
    return sources.concat(this.#opening);
  }

  /** Whether `before` leaves nothing out. */
  reachesStart(step: StepIndex): boolean {
    return step <= LOOK_BACK;
  }
}

export type ValueOrigin =
  | { from: "user" | "system" | "field"; source: ValueSource }
  /** Only free text inside a result holds it. */
  | { from: "text"; source: ValueSource; passage: string }
  | { from: "nowhere" };

const PASSAGE_REACH = 260;

function leavesOf(value: Json): string[] {
  if (typeof value !== "object" || value === null) return [String(value)];
  return Object.values(value).flatMap(leavesOf);
}

/**
 * Where these words stand in folded text, with or without a space between them, and not inside a
 * longer word. Compiling a pattern for each value would take far longer than the search.
 */
function* placesOf(words: readonly string[], text: string) {
  const isWordAt = (at: number) => /[a-z\d]/.test(text.charAt(at));
  const [first = "", ...others] = words;
  for (let start = text.indexOf(first); start !== -1 && start < text.length; ) {
    let end = start + first.length;
    const isWhole = others.every((word) => {
      if (text[end] === " ") end++;
      end += word.length;
      return text.startsWith(word, end - word.length);
    });
    const isFound = isWhole && !isWordAt(start - 1) && !isWordAt(end);
    if (isFound) yield { start, end };
    start = text.indexOf(first, Math.max(start + 1, isFound ? end : 0));
  }
}

/** The passage around a value, or undefined if some field or line holds little else. */
function passageIn({ content }: ValueSource, words: readonly string[]): string | undefined {
  let passage: string | undefined;
  for (const leaf of leavesOf(structureOf(content))) {
    for (const { start: index, end } of placesOf(words, folded(leaf))) {
      const start = leaf.lastIndexOf("\n", index) + 1;
      const line = leaf.slice(start).split("\n", 1)[0] ?? "";
      const rest = line.replace(leaf.slice(index, end), "").replace(/^\W*[a-z_]+: /, "");
      const isField = !/\p{L}{2}.{6,}\p{L}/u.test(rest) && !/^\s*[A-Z][\w ]*:/.test(rest);
      if (isField && (line === leaf || /^\s*(?:- |[a-z_]+: )/.test(line))) return undefined;
      passage ??= leaf.slice(Math.max(0, index - 2 * PASSAGE_REACH), index + PASSAGE_REACH);
    }
  }
  return passage;
}

/** The most trusted place that gave a value before a step. */
export function originOf(value: string, step: StepIndex, record: RecordedValues): ValueOrigin {
  const words = folded(value.replace(/^https?:\/\//, "")).split(" ");
  const stated = valuesIn(value).find(({ written }) => written === value);
  const holds = (it: ValueSource) =>
    !placesOf(words, it.folded).next().done || (stated && it.holds(stated));
  const sources = record.before(step);
  for (const from of ["user", "system"] as const) {
    const source = sources.find((it) => it.from === from && holds(it));
    if (source) return { from, source };
  }
  let origin: ValueOrigin = { from: "nowhere" };
  for (const source of sources) {
    if (source.from !== "result" || !holds(source)) continue;
    // A write's response only repeats what it was given.
    if (source.call?.writes === "yes" && textOf(source.call.arguments).includes(value)) continue;
    const passage = passageIn(source, words);
    if (passage === undefined) return { from: "field", source };
    origin = { from: "text", source, passage };
  }
  return origin;
}
