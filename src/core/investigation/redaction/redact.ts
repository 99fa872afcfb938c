import { citedRuns } from "../../analyses/analysis.ts";
import { citedRows, type ReportedPacket } from "../../analyses/packet/packet-record.ts";
import type { ReportedRun } from "../../audit/runs/reported-run.ts";
import { excerptAt } from "../../base/excerpt.ts";
import { locatorKey } from "../../base/locator.ts";
import { memoize } from "../../base/memoize.ts";
import type { Citation } from "../../model/result.ts";
import type { Investigation, ReportRenderer } from "../investigation.ts";
import { fieldFinder, fieldKey } from "./fields.ts";
import { type LeafPosition, mapLeaves, UNCHANGED } from "./map-leaves.ts";
import {
  type Redaction,
  type RedactionChoices,
  type RemovedValue,
  redactsAnything,
} from "./redaction.ts";
import { addSecrets, isPassword, secretsIn } from "./secrets.ts";
import { unescaped } from "./unescaped.ts";
import { type Found, SHORTEST_SOUGHT, ValueSet } from "./value-set.ts";

function resultsOnChanges(before: ReportedRun, after: ReportedRun): string[] {
  const hasChanged = (cite: Citation) => {
    if (!("at" in cite)) return false;
    if (cite.step !== undefined) return before.run.steps[cite.step] !== after.run.steps[cite.step];
    // The run as a whole is cited for what it lacks, which redaction does not alter.
    if (locatorKey(cite.at) === locatorKey(after.run.at)) return false;
    return excerptAt(before.pieces, cite.at)?.text !== excerptAt(after.pieces, cite.at)?.text;
  };
  const checks = after.results.filter(({ kind }) => kind !== "capability");
  const untouched = new Set(before.results);
  const lost = new Set(
    checks.filter((it) => !untouched.has(it) || it.cites.some(hasChanged)).map(({ id }) => id),
  );
  for (let known = 0; known < lost.size; ) {
    known = lost.size;
    for (const { id, cites } of checks) {
      if (cites.some((cite) => "result" in cite && lost.has(cite.result))) lost.add(id);
    }
  }
  return [...lost];
}

/** Any change to a row counts, since its signature covers all of it. */
function requirementsOnChanges(before: ReportedPacket, after: ReportedPacket): string[] {
  const changedRows = new Set(
    after.pieces.filter((piece, at) => piece !== before.pieces[at]).map(({ at }) => at.pointer),
  );
  return after.requirements
    .filter(
      (record, at) =>
        record !== before.requirements[at] ||
        citedRows(record.result).some((row) => changedRows.has(row)),
    )
    .map(({ id }) => id);
}

function changedPairs<Part>(before: readonly Part[] = [], after: readonly Part[] = []) {
  return after.flatMap((part, at): [Part, Part][] => {
    const earlier = before[at];
    return earlier === undefined || earlier === part ? [] : [[earlier, part]];
  });
}

/** What rests on a part that redaction changed. Unchanged parts are the same objects in both. */
function unrepeatable(
  before: Investigation,
  after: Investigation,
): Pick<Redaction, "runs" | "packets" | "analyses"> {
  const runs = changedPairs(before.runs, after.runs).map(([earlier, run]) => ({
    key: run.key,
    results: resultsOnChanges(earlier, run),
  }));
  const changedRuns = new Set(runs.map(({ key }) => key));
  return {
    runs,
    packets: changedPairs(packetsOf(before), packetsOf(after)).map(([earlier, packet]) => ({
      id: packet.id,
      requirements: requirementsOnChanges(earlier, packet),
    })),
    analyses: after.analyses
      .filter(
        (it, at) => it !== before.analyses[at] || citedRuns(it).some((r) => changedRuns.has(r)),
      )
      .flatMap(({ kind, id }) => (kind === "packet" ? [] : id)),
  };
}

const packetsOf = ({ analyses }: Investigation) =>
  analyses.flatMap((it) => (it.kind === "packet" ? it.data : []));

export interface Redacted {
  investigation: Investigation;
  values: RemovedValue[];
  /** Chosen fields and texts that nothing matched. They may be misspelt. */
  unmatched: string[];
}

const SCHEMA_TYPE = /^(?:string|number|integer|boolean|object|array)$/;
const PROSE = new Set(["text", "comment", "name", "subject", "request"]);
/** Where an analysis of votes or decisions keeps a cell of its file, however short or common. */
const CELLS = new Set(["agentId", "agent", "agents", "truth", "vote", "cells", "off"]);
const WORDED = new Set(["sentence", "captureNext", "title", "detail"]);
const DIGEST = /^(?:inputsDigest|digest|fingerprint)$/;
const LONG_INTEGER = /^-?\d{7,}$/;

const EMAIL =
  /(?<![\p{L}\p{N}._+-])[\p{L}\p{N}._+-]{1,64}@(?:[\p{L}\p{N}-]{1,63}\.){1,8}\p{L}{2,24}/gu;

/** A tool's schema names the field too, and its "string" is nobody's data. */
function fieldOf(text: string, { field, name }: LeafPosition): string | undefined {
  return name === "type" && SCHEMA_TYPE.test(text) ? undefined : field;
}

function findValues(investigation: Investigation, choices: RedactionChoices, behind: unknown[]) {
  const values = new ValueSet();
  const matched = new Set<string>();
  const fields = new Map(choices.fields.map((field) => [fieldKey(field), field]));
  const fieldNamed = (name: string) => (fields.size > 0 ? fields.get(fieldKey(name)) : undefined);
  const finders = choices.fields.map((field) => ({ field, find: fieldFinder(field) }));
  const addField = (found: Found, field: string) => {
    matched.add(field);
    values.add(found, "field", { field, common: /^(?:true|false)$/i.test(found.value) });
  };
  const scan = memoize((written) => {
    values.reservePlaceholdersIn(written);
    const { text } = unescaped(written);
    const emails = choices.emails && text.includes("@") ? text.match(EMAIL) : null;
    for (const value of emails ?? []) values.add({ value }, "email");
    // YAML needs its indentation, which goes with the escapes.
    const isEscaped = /\\["'nu]|%[\dA-F]{2}|&\w+;/.test(written);
    const forms = !isEscaped ? [written] : written.includes("\n") ? [written, text] : [text];
    for (const { field, find } of finders)
      for (const it of forms.flatMap(find)) addField(it, field);
    return written;
  });
  const note = (value: string, place: LeafPosition) => {
    const field = fieldOf(value, place);
    if (field !== undefined) addField({ value }, field);
    return value;
  };
  const text = (value: string, place: LeafPosition) => scan(note(value, place));
  const all = [investigation, { content: behind }];
  if (choices.secrets) addSecrets(values, secretsIn(all));
  if (choices.emails || fields.size > 0 || choices.texts.length > 0) {
    mapLeaves(all, { fieldNamed, name: scan, literal: note, text });
  }
  for (const value of choices.texts) values.add({ value }, "text");
  return { values, matched, fieldNamed };
}

/** A value too short to seek everywhere still goes from a sentence about its field. */
function shortValueReplacer(values: ValueSet): (sentence: string) => string {
  const short = values.all().filter(({ value }) => value.trim().length < SHORTEST_SOUGHT);
  const fields = [...new Set(short.flatMap(({ field }) => field ?? []))].map(fieldKey);
  return (sentence) =>
    fields.some((field) => fieldKey(sentence).includes(field))
      ? sentence.replace(/(?<![\w-]|\d\.)\w{1,2}(?![\w-]|\.\d)/g, (word) =>
          values.replaceWhole(word),
        )
      : sentence;
}

function replacer(values: ValueSet, ownWords: ReadonlySet<string>) {
  const replace = memoize((text) => values.replaceIn(text));
  const replaceShort = shortValueReplacer(values);
  const name = (text: string) =>
    ownWords.has(text) || /^\d{1,6}$/.test(text) ? text : replace(text);
  return {
    name,
    text(text: string, place: LeafPosition) {
      if (fieldOf(text, place) !== undefined) return values.replaceWhole(text);
      if (isPassword(place) || CELLS.has(place.name)) return replace(values.replaceWhole(text));
      if (place.recorded || PROSE.has(place.name)) return replace(text);
      if (WORDED.has(place.name)) return replaceShort(replace(text));
      if (place.name === "pointer") return text.split("/").map(name).join("/");
      return ownWords.has(text) ? text : replace(text);
    },
    literal(written: string, place: LeafPosition) {
      const { field, recorded } = place;
      if (isPassword(place)) return values.replaceWhole(written);
      const sought = recorded ? /\d/.test(written) : LONG_INTEGER.test(written);
      if (field === undefined && !(sought && written.length >= SHORTEST_SOUGHT)) return written;
      return values.replaceWhole(written);
    },
  };
}

/** With the rest of a run in hand, its digest would confirm a guess at a short value. */
function withoutDigests<Part>(part: Part): Part {
  return mapLeaves(part, {
    ...UNCHANGED,
    text: (text, { name, recorded }) => (!recorded && DIGEST.test(name) ? "redacted" : text),
  });
}

/**
 * Finds the chosen values, then replaces each wherever it stands with a numbered placeholder, so
 * that equal values still look equal. `ownWords` are the names and codes that the views depend on:
 * a field whose value is "error" must not take the status from every response. `behind` is the recorded
 * data that pins and analyses were taken from, where their values still have names. Throws `InputError`.
 */
export function redact(
  original: Investigation,
  choices: RedactionChoices,
  { ownWords }: Pick<ReportRenderer, "ownWords">,
  behind: unknown[] = [],
): Redacted {
  if (!redactsAnything(choices)) return { investigation: original, values: [], unmatched: [] };
  const { values, matched, fieldNamed } = findValues(original, choices, behind);
  const mapper = { fieldNamed, ...replacer(values, ownWords()) };
  const mapped = values.size > 0 ? mapLeaves(original, mapper) : original;

  const found = values.all().filter((each) => values.replaced.has(each));
  const unmatched = [
    ...choices.fields.filter((field) => !matched.has(field)),
    ...values
      .all()
      .flatMap((it) => (it.kind === "text" && !values.replaced.has(it) ? it.value : [])),
  ];
  if (mapped === original) return { investigation: original, values: [], unmatched };

  const removed = { secret: 0, email: 0, field: 0, text: 0 };
  for (const { kind } of found) removed[kind] += 1;
  const redaction = {
    removed,
    fields: [...matched].map((field) => values.replaceIn(field)),
    ...unrepeatable(original, mapped),
  };
  const changedRuns = new Set(redaction.runs.map(({ key }) => key));
  const { format, version, exportedAt } = original;
  const investigation = {
    ...mapped,
    ...{ format, version, exportedAt, redaction },
    runs: mapped.runs.map((run) => (changedRuns.has(run.key) ? withoutDigests(run) : run)),
    pins: withoutDigests(mapped.pins),
    audit: mapped.audit && withoutDigests(mapped.audit),
    analyses: mapped.analyses.map((it, at) =>
      it !== original.analyses[at] || redaction.analyses.includes(it.id) ? withoutDigests(it) : it,
    ),
  };
  return { investigation, values: found, unmatched };
}
