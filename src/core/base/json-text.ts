import { attempt } from "./input-error.ts";
import { type ExactJson, type Json, WholeFloat } from "./json.ts";
import { type ParseOptions, parseJson } from "./json-parser.ts";
import { writeJson } from "./json-writer.ts";
import { LIMITS } from "./limits.ts";

/** As `JSON.stringify`, but a bigint keeps its digits and a `WholeFloat` stays a float. */
export function stringifyJson(value: ExactJson, indent = 0): string {
  if (isPlain(value)) return JSON.stringify(value, undefined, indent);
  return writeJson(value, {
    indent: indent > 0 ? " ".repeat(indent) : undefined,
    comma: ",",
    colon: indent > 0 ? ": " : ":",
    keys: Object.keys,
    string: JSON.stringify,
    number: JSON.stringify,
    wholeFloat: (whole) => String(whole).replace(/^-?\d+$/, "$&.0"),
  });
}

/** Whether the engine's writer, which is several times as fast, gives the same text. */
function isPlain(value: ExactJson | undefined): boolean {
  if (typeof value !== "object") return typeof value !== "bigint" && value !== undefined;
  if (value instanceof WholeFloat) return false;
  return value === null || (Array.isArray(value) ? value : Object.values(value)).every(isPlain);
}

/**
 * Parses with the engine's parser, and again with ours only when that one fails or may have
 * rounded an integer. Throws `InputError` with line and column.
 */
export function parsePlainJson(text: string, options: Omit<ParseOptions, "exact"> = {}): Json {
  const value = parseNatively(text);
  if (value !== undefined && isFaithful(value, LIMITS.nesting)) return value;
  // Only `exact` makes a WholeFloat.
  return parseJson(text, options) as Json;
}

const OPENS_LIKE_JSON = /^\s*(?:[[{"]|(?:-?\d[\d.eE+-]*|true|false|null)\s*$)/;

/** JSON held in a string, such as a call's arguments. Undefined when the text is not JSON. */
export function decodeJsonText(text: string): Json | undefined {
  // Most text is prose, and an exception costs far more than this test.
  if (!OPENS_LIKE_JSON.test(text)) return undefined;
  return attempt(() => parsePlainJson(text)).value;
}

export function parseNatively(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Walking the value is cheaper than searching the text, and digits in strings do not mislead it. */
function isFaithful(value: Json | undefined, levelsLeft: number): boolean {
  if (typeof value === "number") return Math.abs(value) <= Number.MAX_SAFE_INTEGER;
  if (typeof value !== "object" || value === null) return true;
  if (levelsLeft === 0) return false;
  if (Array.isArray(value)) {
    for (const item of value) if (!isFaithful(item, levelsLeft - 1)) return false;
  } else {
    for (const key in value) if (!isFaithful(value[key], levelsLeft - 1)) return false;
  }
  return true;
}

/** A list or an object that was written into a string, decoded. Any other value as it is. */
export function unnested(value: Json): Json {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;
  return decodeJsonText(value) ?? value;
}

export function jsonLines(...values: ExactJson[]): string {
  return values.map((value) => `${stringifyJson(value)}\n`).join("");
}
