import { memoize } from "../../base/memoize.ts";
import { type LeafPosition, mapLeaves, UNCHANGED } from "./map-leaves.ts";
import { memberSecrets, namedSecrets } from "./named-secrets.ts";
import { shapedSecrets } from "./secret-shapes.ts";
import { isCommonWord, kindOfName } from "./secret-values.ts";
import { unescapedText } from "./unescaped.ts";
import { type Found, ValueSet } from "./value-set.ts";

const SHORTEST_SCANNED = 8;

/** A secret, or the placeholders that an earlier redaction left. It is plain data. */
export type Sighting = Found | { placeholders: string };

const secretsInText = memoize((written): Sighting[] => {
  const text = unescapedText(written);
  const placeholders = written.includes("[redacted-") ? [{ placeholders: written }] : [];
  return [...placeholders, ...shapedSecrets(text), ...namedSecrets(text)];
});

/** The secrets in a JSON-like value, in the order that numbers their placeholders. */
export function secretsIn(value: unknown): Sighting[] {
  const found: Sighting[] = [];
  const scan = (written: string) => {
    if (written.length < SHORTEST_SCANNED) return written;
    for (const each of secretsInText(written)) found.push(each);
    return written;
  };
  const text = (written: string, { label }: LeafPosition) => {
    for (const each of memberSecrets(label, written)) found.push(each);
    return scan(written);
  };
  const literal = (written: string, place: LeafPosition) =>
    isPassword(place) ? text(written, place) : written;
  mapLeaves(value, { ...UNCHANGED, name: scan, text, literal });
  return [...new Set(found)];
}

export function addSecrets(values: ValueSet, sightings: readonly Sighting[]): void {
  for (const each of sightings) {
    if ("placeholders" in each) values.reservePlaceholdersIn(each.placeholders);
    else values.add(each, "secret", { common: isCommonWord(each.value) });
  }
}

/** Here a value goes whole, even a number or a word that is too common to seek elsewhere. */
export function isPassword({ label }: LeafPosition): boolean {
  return kindOfName(label) === "password";
}

// Programs read Inquest's output, so a password such as "unknown" must not take its codes away.
const MEMBER_NAME = /^[a-z][A-Za-z_]{0,23}$/;
const CODED =
  /^(?:kind|level|basis|conduct|outcome|state|status|verdict|conditions|format|action|reason)$/;

function isOwn(text: string, name: string): boolean {
  if (CODED.test(name)) return /^[a-z_]+$/.test(text);
  return /(?:digest|fingerprint|sha256)$/i.test(name) && /^[\da-f]+$/.test(text);
}

/**
 * Removes keys, tokens and passwords from text and from JSON-like values. A secret that is known
 * from one place is removed from every other, so `learn` the runs before cleaning what quotes them.
 */
export class SecretFilter {
  readonly #values = new ValueSet();

  learn(value: unknown): void {
    this.add(secretsIn(value));
  }

  /** As `learn`, for what another thread found. */
  add(sightings: readonly Sighting[]): void {
    addSecrets(this.#values, sightings);
  }

  /** Also learns from `value`. JSON text stays JSON, and what does not change keeps its identity. */
  clean<Value>(value: Value): Value {
    this.learn(value);
    if (this.#values.size === 0) return value;
    const replace = memoize((text) => this.#values.replaceIn(text));
    const literal = (written: string, place: LeafPosition) =>
      isPassword(place) ? this.#values.replaceWhole(written) : written;
    return mapLeaves(value, {
      ...UNCHANGED,
      name: (name) => (MEMBER_NAME.test(name) ? name : replace(name)),
      text: (text, place) => (isOwn(text, place.name) ? text : replace(literal(text, place))),
      literal,
    });
  }

  /** How many distinct secrets `clean` has replaced so far. */
  get removed(): number {
    return this.#values.replaced.size;
  }
}
