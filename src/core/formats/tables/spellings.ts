import { plural, quoted, someInWords } from "../../base/text.ts";
import type { PanelCase } from "../../model/panel.ts";
import { folded } from "./cells.ts";
import type { Mapping, Spelling } from "./vote-table.ts";

const FOR =
  /^(?:pass(?:ed|es)?|yes|y|true|1|ok|good|correct|valid|success(?:ful)?|satisf(?:ied|actory)|compliant|met|accept(?:ed)?|approved?)[.!]?$/;
const AGAINST =
  /^(?:fail(?:ed|s|ure)?|no|n|false|0|bad|incorrect|wrong|invalid|unsuccessful|(?:un|not[ _])(?:satisfied|satisfactory|met)|non[-_ ]?compliant|violat(?:ed|ion)|reject(?:ed)?|den(?:y|ied))[.!]?$/;

/** Whether a folded word usually speaks for or against. */
export function sideOfWord(word: string): "for" | "against" | undefined {
  if (FOR.test(word)) return "for";
  return AGAINST.test(word) ? "against" : undefined;
}

function suggestionFor(text: string, truths: readonly string[]): string | undefined {
  const letters = (word: string) => folded(word).replace(/[^\p{L}\p{N}]/gu, "");
  const alike = truths.find((truth) => letters(truth) === letters(text));
  const side = sideOfWord(folded(text));
  const sided = truths.filter((truth) => side && sideOfWord(folded(truth)) === side);
  const opposed = truths.every((truth) => sideOfWord(folded(truth)));
  return alike ?? (opposed && sided.length === 1 ? sided[0] : undefined);
}

function tally(cases: readonly PanelCase[]): Map<string, { votes: number; truths: number }> {
  const written = new Map<string, { votes: number; truths: number }>();
  const count = (text: string | undefined, as: "votes" | "truths") => {
    if (text === undefined) return;
    const counts = written.get(text) ?? { votes: 0, truths: 0 };
    counts[as]++;
    written.set(text, counts);
  };
  for (const { truth, findings } of cases) {
    count(truth, "truths");
    for (const { vote } of findings) count(vote, "votes");
  }
  return written;
}

/** Gives every vote and truth one spelling: the truth's commonest, or else the votes'. */
export function unifySpellings(cases: readonly PanelCase[], merges: Mapping["merges"]) {
  const written = [...tally(cases)].sort(
    ([, a], [, b]) => b.truths - a.truths || b.votes - a.votes,
  );
  const byFold = new Map<string, Spelling>();
  for (const [cell, { votes, truths }] of written) {
    const text = /^-?[\d.,]+$/.test(cell) ? folded(cell) : cell;
    const spelling = byFold.get(folded(cell)) ?? {
      text,
      votes: 0,
      truths: 0,
      value: text,
      stray: false,
    };
    spelling.votes += votes;
    spelling.truths += truths;
    byFold.set(folded(cell), spelling);
  }
  for (const [from, to] of merges) {
    const spelling = byFold.get(folded(from));
    if (spelling) spelling.value = byFold.get(folded(to))?.text ?? to;
  }
  const spellings = [...byFold.values()].sort((a, b) => b.votes + b.truths - a.votes - a.truths);
  const truths = new Set(
    spellings.flatMap(({ truths, value }) => (truths && value ? [value] : [])),
  );
  for (const spelling of spellings) {
    spelling.stray = truths.size > 0 && spelling.value !== "" && !truths.has(spelling.value);
    if (spelling.stray && truths.size <= 20) {
      spelling.suggestion = suggestionFor(spelling.value, [...truths]);
    }
  }

  const values = new Map(written.map(([cell]) => [cell, byFold.get(folded(cell))?.value]));
  const unified = cases.map(({ id, item, truth: given, findings }): PanelCase => {
    const truth = given && values.get(given);
    const votes = findings.flatMap((finding) => {
      const vote = finding.vote && values.get(finding.vote);
      if (vote === finding.vote) return [finding];
      return vote ? [{ ...finding, vote }] : [];
    });
    return { id, ...(item && { item }), ...(truth && { truth }), findings: votes };
  });
  const warnings = [
    ...strayWarning(spellings, [...truths]),
    ...merges
      .filter(([from]) => !byFold.has(folded(from)))
      .map(([from]) => `No vote or truth is spelt ${quoted(from)}, so merging it changes nothing.`),
  ];
  return { cases: unified, spellings, warnings };
}

function strayWarning(spellings: readonly Spelling[], truths: readonly string[]): string[] {
  const strays = spellings.filter(({ stray }) => stray);
  if (strays.length === 0) return [];
  const total = strays.reduce((sum, { votes }) => sum + votes, 0);
  const named = someInWords(
    strays.map(({ text, votes }) => `${quoted(text)} (${votes})`),
    6,
  );
  const values = someInWords(truths.map(quoted), 6);
  return [
    `${plural(total, "vote is", "votes are")} outside the truth values ${values}, and so can never be right: ${named}.`,
  ];
}

export function suggestedMerges(spellings: readonly Spelling[]): Mapping["merges"] {
  return spellings.flatMap(({ text, suggestion }) => (suggestion ? [[text, suggestion]] : []));
}

/** What to type about stray votes, if there are any. */
export function mergeHint(spellings: readonly Spelling[]): string | undefined {
  if (!spellings.some(({ stray }) => stray)) return undefined;
  const flags = suggestedMerges(spellings)
    .map((merge) => merge.join("="))
    .map(
      (merge) =>
        `--map ${/^[\w=.-]+$/.test(merge) ? merge : `'${merge.replaceAll("'", "'\\''")}'`}`,
    );
  return flags.length > 0
    ? `If they mean the same, add ${flags.join(" ")}`
    : "Read one as another with --map A=B, or as an abstention with --map A=";
}

/** A merge of a spelling into itself takes back an earlier one. */
export function withMerges(mapping: Mapping, merges: Mapping["merges"]): Mapping {
  const changed = new Set(merges.map(([from]) => folded(from)));
  const kept = mapping.merges.filter(([from]) => !changed.has(folded(from)));
  return { ...mapping, merges: [...kept, ...merges.filter(([from, to]) => from !== to)] };
}
