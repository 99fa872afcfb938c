import { isJsonObject, type Json } from "../base/json.ts";
import { looksLikePrivateKey } from "./private-key-format.ts";

export type DocumentKind =
  | "packet"
  | "keys"
  | "contract"
  | "snapshot"
  | "state"
  | "baseline"
  | "attribution"
  | "hypotheses"
  | "answers"
  | "votes"
  | "decisions"
  | "private-key";

/** A file that holds no run but that Inquest uses. Its own reader validates it. */
export interface DocumentType {
  kind: DocumentKind;
  name: string;
  /** Gets the file's first value, perhaps cut short. A damaged document should still be known. */
  detect(sample: Json): boolean;
}

const declares = (format: string) => (sample: Json) =>
  isJsonObject(sample) && sample.format === format;

const PACKET_KEYS = ["schema_version", "as_of", "requirements", "actions", "observations"];

function isPacket(sample: Json): boolean {
  if (!isJsonObject(sample)) return false;
  const present = PACKET_KEYS.filter((key) => Object.hasOwn(sample, key));
  if (present.length >= 3) return true;
  // In a large packet, one list can fill the whole sample.
  const rows = [sample.requirements, sample.observations, sample.baselines];
  return rows.some((list) => {
    const row = Array.isArray(list) ? list[0] : undefined;
    return (
      isJsonObject(row) && "subject" in row && ("observation_id" in row || "observed_at" in row)
    );
  });
}

function isGuardInput(sample: Json): boolean {
  if (!isJsonObject(sample) || !Array.isArray(sample.hypotheses)) return false;
  const [first] = sample.hypotheses;
  return "outcome_id" in sample || (isJsonObject(first) && "hypothesis_id" in first);
}

function isAnswers(sample: Json): boolean {
  return isJsonObject(sample) && "question" in sample && sample.basis === "conjectured";
}

function isKeyFile(sample: Json): boolean {
  const values = isJsonObject(sample) ? Object.values(sample) : [];
  const isKey = (value: Json) => typeof value === "string" && /^[A-Za-z0-9+/]{43}=$/.test(value);
  return values.length > 0 && values.filter(isKey).length * 2 >= values.length;
}

export const DOCUMENTS: readonly DocumentType[] = [
  { kind: "private-key", name: "Private key", detect: looksLikePrivateKey },
  { kind: "contract", name: "Contract", detect: declares("inquest-contract") },
  { kind: "snapshot", name: "State snapshot", detect: declares("inquest-snapshot") },
  { kind: "baseline", name: "Baseline", detect: declares("inquest-baseline") },
  { kind: "attribution", name: "Saved attribution", detect: declares("inquest-attribution") },
  { kind: "hypotheses", name: "Hypotheses", detect: isGuardInput },
  { kind: "answers", name: "A model's answers", detect: isAnswers },
  { kind: "packet", name: "Outcome Check packet", detect: isPacket },
  { kind: "keys", name: "Public keys", detect: isKeyFile },
  // These need not be JSON, so `readSource` looks for them in the text, after all the others.
  { kind: "decisions", name: "Decision records", detect: () => false },
  { kind: "votes", name: "Table of votes", detect: () => false },
  // Any table may be state, so only the workbench's `listSource` takes a file for it unasked.
  { kind: "state", name: "State", detect: () => false },
];

const IN_WORDS: Partial<Record<DocumentKind, string>> = {
  keys: "file of public keys",
  attribution: "saved attribution",
  hypotheses: "file of hypotheses",
  answers: "file of a model's answers",
  votes: "table of votes",
  decisions: "file of decision records",
};

export function notATrace(kind: DocumentKind): string {
  const what = IN_WORDS[kind] ?? kind.replace("-", " ");
  return `This is a ${what}, not a trace.`;
}
