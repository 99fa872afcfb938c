import { listInWords, plural } from "../../base/text.ts";
import type { RunKey } from "../../model/run-key.ts";

export interface RedactionChoices {
  /** Keys, tokens and passwords, known by their shape or by the name they stand under. */
  secrets: boolean;
  emails: boolean;
  /** Names of recorded fields, at any depth. */
  fields: readonly string[];
  /** Literal text, such as a person's name. */
  texts: readonly string[];
}

export type RedactedKind = "secret" | "email" | "field" | "text";

/** What was taken out of an investigation. It is stored, and holds none of the values. */
export interface Redaction {
  /** How many distinct values of each kind were replaced. */
  removed: Record<RedactedKind, number>;
  fields: string[];
  /** Each run that changed, with the ids of its results that rest on a removed value. */
  runs: { key: RunKey; results: string[] }[];
  /** Each packet that changed, with the ids of such requirements. */
  packets: { id: string; requirements: string[] }[];
  /** The ids of the analyses that changed, or whose runs did. */
  analyses: string[];
}

/** One value as the user reviews it before export. It never enters a report. */
export interface RemovedValue {
  kind: RedactedKind;
  field?: string;
  value: string;
  placeholder: string;
}

export function redactsAnything({ secrets, emails, fields, texts }: RedactionChoices): boolean {
  return secrets || emails || fields.length + texts.length > 0;
}

export function redactionSentence({ removed, fields, runs, packets, analyses }: Redaction): string {
  const what = [
    removed.secret > 0 &&
      plural(removed.secret, "key, token or password", "keys, tokens or passwords"),
    removed.email > 0 && plural(removed.email, "e-mail address", "e-mail addresses"),
    removed.field > 0 && `${plural(removed.field, "value")} of ${listInWords(fields)}`,
    removed.text > 0 && plural(removed.text, "chosen text"),
  ].filter((part) => part !== false);
  const checks = [
    ...runs.flatMap(({ results }) => results),
    ...packets.flatMap(({ requirements }) => requirements),
  ];
  const lost = [
    checks.length > 0 && plural(checks.length, "check"),
    analyses.length > 0 && plural(analyses.length, "analysis", "analyses"),
  ].filter((part) => part !== false);
  const consequence =
    lost.length > 0
      ? `Without these values, ${listInWords(lost)} can no longer be repeated from the report.`
      : "No check cites a removed value.";
  return `Redacted: ${what.join("; ")}. ${consequence}`;
}
