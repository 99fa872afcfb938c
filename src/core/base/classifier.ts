// A linear classifier of short texts over hashed words, affixes and character n-grams.
import { memoize } from "./memoize.ts";

/** As `npm run train` writes it. */
export interface ClassifierWeights {
  labels: string[];
  /** What a weight of 1 stands for. */
  scale: number;
  /** In base64: each feature's hash as a little-endian int32, then an int8 for each label. */
  table: string;
}

const latest = { text: "", normalised: "" };

/** Ids and numbers say nothing by their spelling, and accents are often left out. */
export function normalised(text: string): string {
  // Each reader of a clause asks for it in turn.
  if (text === latest.text) return latest.normalised;
  const plain = /[\u0080-\uffff]/.test(text)
    ? text
        .normalize("NFKD")
        .replace(/[\u0300-\u036f\ufe0f]/g, "")
        .replace(/[’‘]/g, "'")
    : text;
  latest.text = text;
  latest.normalised = plain.toLowerCase();
  return latest.normalised;
}

const WORD = /[a-z]*\d(?:[\w-]|[.,:/]\d)*|[a-zß]+|[^\s"“”「」*_`'-]/gu;
const MAIL_OR_WORD = new RegExp(String.raw`[a-z\d][\w.+-]{0,60}@[\w.-]+|${WORD.source}`, "gu");

function mix(hash: number, next: number): number {
  return Math.imul(hash ^ next, 16777619) ^ (hash >>> 15);
}

function hashOf(seed: number, word: string, start = 0, end = word.length): number {
  let hash = seed;
  for (let at = start; at < end; at++) hash = mix(hash, word.charCodeAt(at));
  return hash;
}

const MOST_CHARACTERS = 400;

/** What a token gives by itself. A short word has no affixes. */
const hashesOf = memoize((token) => {
  const word = token.includes("@") ? "@" : token !== "0" && /\d/.test(token) ? "9" : token;
  const isIdeograph = word.charCodeAt(0) > 0x2e80;
  const hasAffixes = !isIdeograph && word.length > 3;
  const affix = (seed: number, start: number, end?: number) =>
    hasAffixes ? hashOf(seed, word, start, end) : 0;
  return {
    isIdeograph,
    hasAffixes,
    hash: hashOf(3, word),
    ending: affix(5, word.length - 2),
    opening: affix(6, 0, 2),
    suffix: affix(7, word.length - 3),
    prefix: affix(8, 0, 5 < word.length ? 5 : 4),
  };
}, 20_000);

export function featuresOf(text: string): number[] {
  const plain = normalised(text.slice(0, MOST_CHARACTERS));
  const features = [1];
  let previous = 2;
  let second = 2;
  for (const token of plain.match(plain.includes("@") ? MAIL_OR_WORD : WORD) ?? []) {
    const { isIdeograph, hasAffixes, hash, ending, opening, suffix, prefix } = hashesOf(token);
    const pair = mix(mix(4, previous), hash);
    features.push(hash, pair);
    if (isIdeograph) features.push(mix(pair, second));
    else if (hasAffixes) {
      // An unseen verb still shows its tense in its affixes, and in the words before them.
      features.push(suffix, prefix, ending);
      features.push(mix(ending, previous), mix(mix(9, ending), second), mix(opening, ending));
    }
    second = previous;
    previous = hash;
  }
  features.push(mix(10, previous), mix(mix(11, second), previous));
  return features;
}

/** So that a long text is no surer than a short one for its length alone. */
export const featureSize = (features: number) => 1 / Math.sqrt(features);

export function softmax(scores: readonly number[]): number[] {
  const most = Math.max(...scores);
  const raised = scores.map((score) => Math.exp(score - most));
  const sum = raised.reduce((total, each) => total + each);
  return raised.map((each) => each / sum);
}

/** A hash table from int32 to a positive int32. `Map` and `Set` took most of a classification. */
class IntTable {
  readonly #slots: Int32Array;

  constructor(most: number) {
    this.#slots = new Int32Array(4 * 2 ** Math.ceil(Math.log2(most + 1)));
  }

  #slotOf(key: number): number {
    const slots = this.#slots;
    const mask = slots.length - 2;
    let slot = (key << 1) & mask;
    while (slots[slot + 1] !== 0 && slots[slot] !== key) slot = (slot + 2) & mask;
    return slot;
  }

  /** 0 for a key that was not set. */
  get(key: number): number {
    return this.#slots[this.#slotOf(key) + 1] ?? 0;
  }

  /** Whether the key is new. */
  set(key: number, value: number): boolean {
    const slot = this.#slotOf(key);
    const isNew = this.#slots[slot + 1] === 0;
    this.#slots[slot] = key;
    this.#slots[slot + 1] = value;
    return isNew;
  }

  clear(): void {
    this.#slots.fill(0);
  }
}

/** Enough for nearly every clause. */
const USUAL_FEATURES = 511;
const seenInUsual = new IntTable(USUAL_FEATURES);

function distinct(features: number[]): number[] {
  const seen = features.length > USUAL_FEATURES ? new IntTable(features.length) : seenInUsual;
  seen.clear();
  return features.filter((feature) => seen.set(feature, 1));
}

export interface Classified<Label> {
  label: Label;
  /** The classifier's own probability of that label. */
  confidence: number;
  /** Its probability of any of these. */
  chance(...labels: Label[]): number;
}

/** The weights are unpacked when the first text is classified. */
export function classifier<Label extends string>({ labels, scale, table }: ClassifierWeights) {
  const width = 4 + labels.length;
  let rows: { bytes: Int8Array; offsets: IntTable } | undefined;
  function unpack() {
    const packed = atob(table);
    const bytes = new Int8Array(packed.length);
    for (let at = 0; at < packed.length; at++) bytes[at] = packed.charCodeAt(at);
    const view = new DataView(bytes.buffer);
    const offsets = new IntTable(packed.length / width);
    for (let at = 0; at < packed.length; at += width) offsets.set(view.getInt32(at, true), at + 4);
    return { bytes, offsets };
  }
  /** `odds` multiplies the chance of a label, for evidence that the features do not carry. */
  return (text: string, odds: Partial<Record<Label, number>> = {}): Classified<Label> => {
    rows ??= unpack();
    const { bytes, offsets } = rows;
    const scores = labels.map((label) => Math.log(odds[label as Label] ?? 1));
    const features = distinct(featuresOf(text));
    const size = scale * featureSize(features.length);
    for (const feature of features) {
      const offset = offsets.get(feature);
      if (offset === 0) continue;
      for (let at = 0; at < scores.length; at++) {
        scores[at] = (scores[at] as number) + (bytes[offset + at] as number) * size;
      }
    }
    const shares = softmax(scores);
    const chance = (...wanted: Label[]) =>
      wanted.reduce((sum, it) => sum + (shares[labels.indexOf(it)] ?? 0), 0);
    const confidence = Math.max(...shares);
    return { label: labels[shares.indexOf(confidence)] as Label, confidence, chance };
  };
}
