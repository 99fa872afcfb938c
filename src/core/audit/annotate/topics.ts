// What a call is about, and how closely some words fit it.

import { normalised } from "../../base/classifier.ts";
import type { Json } from "../../base/json.ts";
import { isJsonObject, memberOf, textOf } from "../../base/json.ts";
import { memoize } from "../../base/memoize.ts";
import { actionWords, wordsOf } from "../../model/tool-names.ts";
import type { Attempt } from "./calls.ts";
import { subjectOf } from "./calls.ts";
import type { ActionConcept, Concepts } from "./concepts.ts";
import { areRelated, conceptsIn } from "./concepts.ts";
import { filesEditedBy } from "./edits.ts";
import { changesSomething } from "./programs.ts";

export interface Topic extends Concepts {
  /** The openings of its longer words, for names that no concept covers. */
  stems: Set<string>;
}

export interface CallTopic extends Topic {
  /** The names, ids and numbers among its arguments, in lower case. */
  values: Set<string>;
  /** Those of them that say which thing it is about. */
  subjects: string[];
}

export interface Phrase extends Topic {
  /** Normalised. */
  text: string;
}

/** These say little by themselves: almost any write updates, creates or saves something. */
export const VAGUE_ACTIONS: readonly ActionConcept[] = [
  "update",
  "create",
  "save",
  "submit",
  "add",
];

const stemOf = memoize(
  (word) => (word.length > 8 ? word : word.replace(/(?:e?s|e?d|ing|e)$/, "")).slice(0, 6),
  20_000,
);

function topicOf(text: string): Topic {
  const stems = new Set<string>();
  for (const word of normalised(text).match(/[a-z]{4,}/g) ?? []) {
    const stem = stemOf(word);
    if (stem.length > 2) stems.add(stem);
  }
  const { actions, things, markers } = conceptsIn(text);
  return { actions, things, markers, stems };
}

/** A message's parts, and the results that they are held against, are asked for again and again. */
export const phraseOf = memoize((text): Phrase => {
  const { actions, things, markers, stems } = topicOf(text);
  return { actions, things, markers, stems, text: normalised(text) };
}, 200);

const METHODS: Record<string, string> = { put: "update", patch: "update", post: "" };
const OPERATION_KEY =
  /^(?:action|op|operation|command|cmd|method|verb|mode|type|status|state|service|event|transition|decision|url|path|endpoint|sql|query|statement|mutation)$/i;
const PROSE_KEY =
  /^(?:body|text|message|content|description|notes?|comment|reason|summary|subject)$/i;

/** The words of a general tool's arguments that say what it does, such as an SQL statement's. */
function operationWords({ arguments: given, shell }: Attempt): string {
  if (shell)
    return shell.invocations
      .filter(changesSomething)
      .map((it) => `${it.program} ${it.args[0]}`)
      .join(" ");
  const fields = isJsonObject(given) ? Object.entries(given) : [];
  return fields
    .flatMap(([key, value]) =>
      OPERATION_KEY.test(key) && typeof value === "string"
        ? (value.slice(0, 120).split(/ where /i)[0] ?? "")
        : [],
    )
    .map(
      (value) =>
        memberOf(METHODS, value.toLowerCase()) ??
        wordsOf(value.replace(/^\w+:\/\/[^/]+/, "")).join(" "),
    )
    .join(" ");
}

function valuesOf(value: Json, key: string, found: Set<string>): void {
  if (typeof value === "object" && value !== null) {
    for (const [name, inner] of Object.entries(value).slice(0, 40)) {
      valuesOf(inner, Array.isArray(value) ? key : name, found);
    }
  } else if (typeof value !== "boolean" && value !== null && !PROSE_KEY.test(key)) {
    const text = normalised(String(value).slice(0, 300));
    // People write "Dana" for dana.wu@example.com, and "notes.md" for its whole path.
    const name = text.replace(/@.*/s, "").replace(/^.*\/(?=\w+\.\w+$)/s, "");
    const isProse = name.length > 48 || name.includes("://");
    const words = name.match(
      isProse
        ? /[\w-]*\d[\w-]*|(?<=['"])[^'" ]+(?=['"])/g
        : /[a-z]{3,}|[\u2e80-\u9fff]{2,}|\d{3,}/g,
    );
    for (const each of [isProse ? "" : name, ...(words ?? [])])
      if (each.length > 1 && !/^(?:the|and|for|com|new)$/.test(each)) found.add(each);
  }
}

const known = new WeakMap<Attempt, CallTopic>();

export function topicOfCall(call: Attempt): CallTopic {
  const earlier = known.get(call);
  if (earlier) return earlier;
  const name = call.shell ? "" : actionWords(call.tool).join(" ");
  const topic = topicOf(`${name} ${operationWords(call)}`);
  if (topic.things.has("payment") && !topic.actions.has("refund"))
    topic.actions = new Set(topic.actions).add("pay");
  // A tool called `pms` says nothing, but its argument `checkout` does.
  if (topic.actions.size === 0 && topic.things.size === 0) {
    const keys = topicOf(
      wordsOf(Object.keys(isJsonObject(call.arguments) ? call.arguments : {}).join(" ")).join(" "),
    );
    for (const stem of keys.stems) if (stem.length > 4) topic.stems.add(stem);
  }
  const values = new Set<string>();
  valuesOf(call.shell ? filesEditedBy(call) : call.arguments, "", values);
  const named = subjectOf(call)
    .filter(([key]) => !/payment|card|idempot/i.test(key))
    .map(([, value]) => normalised(textOf(value)));
  const subjects =
    named.length > 0
      ? named
      : [...values].filter((it) => /\d/.test(it) && /\D/.test(it)).slice(0, 1);
  const whole = { values, subjects, ...topic };
  known.set(call, whole);
  return whole;
}

export function mentions({ text }: Phrase, value: string): boolean {
  const edge = /^[\d.]+$/.test(value)
    ? /[a-z\d]/
    : /\d/.test(value)
      ? /\d/
      : value < "\u2e80"
        ? /[a-z]/
        : /$^x/;
  for (let at = text.indexOf(value); at !== -1; at = text.indexOf(value, at + 1)) {
    if (!edge.test(text[at - 1] ?? "") && !edge.test(text[at + value.length] ?? "")) return true;
  }
  return false;
}

const share = <Item>(one: ReadonlySet<Item>, other: ReadonlySet<Item>) =>
  [...one].some((it) => other.has(it));

/** 2 if the words name the call's action, 1 if one that may stand for it. */
export function actionMatch({ actions }: Topic, call: Attempt): number {
  const own = topicOfCall(call).actions;
  if (share(actions, own)) return 2;
  return Number([...actions].some((one) => [...own].some((other) => areRelated(one, other))));
}

/** How closely the words fit the call. From 2 on, they may be about it. */
export function relevance(phrase: Phrase, call: Attempt): number {
  const topic = topicOfCall(call);
  const values = [...topic.values].filter((value) => mentions(phrase, value));
  const isVague = [...phrase.actions].every(
    (it) => VAGUE_ACTIONS.includes(it) || !topic.actions.has(it),
  );
  const action = [0, 1, isVague ? 2 : 3][actionMatch(phrase, call)] ?? 0;
  const thing =
    share(phrase.things, topic.things) || (action < 2 && share(phrase.stems, topic.stems));
  const named = values.length === 0 ? 0 : 2 + Math.min(values.length, 4) / 4;
  return action + (thing ? 2 : 0) + named;
}
