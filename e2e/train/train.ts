// Fits the two classifiers to the sentences in this folder. It is seeded, so the same sentences
// give the same weights.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import {
  type ClassifierWeights,
  featureSize,
  featuresOf,
  softmax,
} from "../../src/core/base/classifier.ts";
import { permutation, type Random, seededRandom } from "../../src/core/base/statistics/random.ts";

const FOLDER = "e2e/train/sentences";
const VARIANTS = 8;
const EPOCHS = 12;
const RATE = 2;
/** Hiding features keeps any one word from deciding, as in a wording that was never seen. */
const DROPOUT = 0.3;

export interface Line {
  label: string;
  /** With alternatives, as `{a|b}`. */
  text: string;
}

export function linesOf(...files: string[]): Line[] {
  return files.flatMap((file) =>
    readFileSync(`${FOLDER}/${file}`, "utf8")
      .split(/^## /m)
      .slice(1)
      .flatMap((section) => {
        const [label = "", ...texts] = section.split(/\r?\n/).filter((line) => line.trim());
        return texts.map((text) => ({ label: label.trim(), text }));
      }),
  );
}

const FILLER = linesOf("filler.txt");

export function variantOf(text: string, random: Random): string {
  return text.replace(/\{([^{}]*\|[^{}]*)\}/g, (_, list: string) => {
    const options = list.split("|");
    return options[Math.floor(random() * options.length)] ?? "";
  });
}

/** Real sentences trail details that say nothing of their kind, so the English ones are given some. */
function padded(text: string, random: Random): string {
  const pick = (label: string) => {
    const lines = FILLER.filter((line) => line.label === label);
    return variantOf(lines[Math.floor(random() * lines.length)].text, random);
  };
  if (text.split(" ").length < 4 || !/\b(?:the|I|your?|has|is)\b/i.test(text)) return text;
  let longer = random() < 0.2 ? `${pick("before")} ${text}` : text;
  while (random() < 0.45) longer = longer.replace(/[.!:]?$/, (end) => ` ${pick("after")}${end}`);
  return longer;
}

function combinations(text: string): number {
  return (text.match(/\{[^{}]*\}/g) ?? []).reduce((all, list) => all * list.split("|").length, 1);
}

export function train(lines: Line[]): ClassifierWeights {
  const random = seededRandom(1);
  const labels = [...new Set(lines.map(({ label }) => label))];
  const counts = labels.map((each) => lines.filter(({ label }) => label === each).length);
  // A label with fewer lines gets more variants of each, or the commonest would win every doubt.
  const variants = (label: string) =>
    Math.round(VARIANTS * (Math.max(...counts) / counts[labels.indexOf(label)]) ** 0.7);
  const examples = lines.flatMap(({ label, text }) =>
    Array.from({ length: variants(label) * (combinations(text) > 60 ? 4 : 1) }, () => {
      // A clause that is cut from a sentence has no full stop.
      const variant = padded(variantOf(text, random), random);
      const cut = random() < 0.25 ? variant.replace(/[.。]$/, "") : variant;
      return { label: labels.indexOf(label), features: [...new Set(featuresOf(cut))] };
    }),
  );
  const weights = new Map<number, Float64Array>();
  for (const { features } of examples) {
    for (const feature of features) weights.set(feature, new Float64Array(labels.length));
  }
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    const rate = RATE * (1 - epoch / EPOCHS);
    for (const index of permutation(examples.length, random)) {
      const { label, features } = examples[index];
      const rows = features.filter(() => random() >= DROPOUT).map((each) => weights.get(each));
      const size = featureSize(rows.length);
      const scores = labels.map(() => 0);
      for (const row of rows)
        for (let at = 0; at < scores.length; at++) scores[at] += size * row[at];
      const errors = softmax(scores).map((share, at) => Number(at === label) - share);
      for (const row of rows)
        for (let at = 0; at < row.length; at++) row[at] += rate * size * errors[at];
    }
  }
  return packed(labels, weights);
}

function packed(labels: string[], weights: Map<number, Float64Array>): ClassifierWeights {
  const scale = 0.15;
  const rows = [...weights].flatMap(([feature, row]) => {
    const steps = [...row].map((weight) =>
      Math.max(-127, Math.min(127, Math.round((weight * Math.sqrt(1 - DROPOUT)) / scale))),
    );
    if (steps.every((step) => Math.abs(step) < 4)) return [];
    const bytes = Buffer.from([0, 0, 0, 0, ...steps]);
    bytes.writeInt32LE(feature);
    return bytes;
  });
  return { labels, scale, table: Buffer.concat(rows).toString("base64") };
}

const FILES = readdirSync(FOLDER).sort();
const AS_ENDING = { done: "accepted", failed: "refused" };

export const SENTENCES = linesOf(...FILES.filter((file) => !/^(?:responses|filler)/.test(file)));

/** Tools answer in other languages too, and there an agent's words for an outcome are much like theirs. */
export const RESPONSES = linesOf(...FILES.filter((file) => file.startsWith("responses"))).concat(
  linesOf(...FILES.filter((file) => /^(?!en)\w\w\.txt$/.test(file)))
    .filter(({ label }, at) => label in AS_ENDING && at % 2 === 0)
    .map(({ label, text }) => ({ label: AS_ENDING[label], text })),
);

export const WEIGHTS = {
  "src/core/audit/annotate/sentence-weights.json": SENTENCES,
  "src/core/formats/endings/response-weights.json": RESPONSES,
};

export function writeWeights(): void {
  for (const [path, lines] of Object.entries(WEIGHTS))
    writeFileSync(path, `${JSON.stringify(train(lines))}\n`);
}
