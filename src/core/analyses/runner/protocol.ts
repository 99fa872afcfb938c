/** The lines that pass between Inquest and a runner: docs/why.md, "What caused the outcome?". */
import type { Play } from "../../attribution/game.ts";
import { InputError } from "../../base/input-error.ts";
import { isJsonObject } from "../../base/json.ts";

export interface RunnerRequest {
  id: number;
  /** The players that stay as recorded. */
  held: string[];
  seed: number;
}

export interface RunnerReply {
  id: number;
  /** Null: the runner could not tell. */
  bad: boolean | null;
  note?: string;
}

export type RunnerRollout = RunnerRequest & RunnerReply;

export function valueOfReply({ bad }: RunnerReply): Play["value"] {
  return bad === null ? "unknown" : Number(bad);
}

const LONGEST = { quote: 80, note: 500 };
const REPLY_FORM = '{"id": 0, "bad": true}';

function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

function parsed(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** `isAwaited` says whether a request with this id is still open. Throws `InputError`. */
export function readReply(line: string, isAwaited: (id: number) => boolean): RunnerReply {
  const text = line.trim();
  const refuse = (flaw: string, remedy: string): never => {
    const problem = `The runner printed “${shortened(text, LONGEST.quote)}”, ${flaw}.`;
    throw new InputError({ problem, remedy });
  };
  const value = parsed(text);
  if (!isJsonObject(value)) {
    return refuse(
      "which is not a JSON object",
      `Print only replies such as ${REPLY_FORM}, one a line, and send logs to standard error.`,
    );
  }
  const { bad, note } = value;
  // A runner in a typed language may well keep the id as text.
  const id = typeof value.id === "string" && /^\d+$/.test(value.id) ? Number(value.id) : value.id;
  if (typeof id !== "number" || !isAwaited(id)) {
    return refuse(
      'whose "id" is not that of an unanswered request',
      "Answer each request once, with its id.",
    );
  }
  if (typeof bad !== "boolean" && bad !== null) {
    return refuse(
      bad === undefined ? 'which has no "bad"' : 'whose "bad" is not true, false or null',
      `Reply as in ${REPLY_FORM}, with null for an unknown outcome.`,
    );
  }
  return { id, bad, ...(typeof note === "string" && { note: shortened(note, LONGEST.note) }) };
}
