/** Control characters, line separators, and the marks that reorder text. */
const UNSAFE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

export function escapeUnit(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Recorded text as one line that cannot move the cursor, change colours or forge another line. */
export function printableLine(text: string): string {
  return text.replace(/[\t\r\n]+/g, " ").replace(UNSAFE, escapeUnit);
}

/**
 * The same for text whose line breaks are ours. JSON stays valid and keeps its meaning, because
 * the escapes are JSON's own.
 */
export function printableText(text: string): string {
  return text.replace(UNSAFE, (found) => (found === "\n" ? found : escapeUnit(found)));
}

const TEXT_LENGTH = 300;

/** Sentences hold names from the file, and a code block is where no host makes anything of them. */
export function codeBlock(sentence: string): string {
  const lines = printableLine(sentence).match(/.{1,92}(?: |$)|\S+ ?/g) ?? [];
  return lines.map((line) => `    ${line.trim()}`).join("\n");
}

/** A code span is the one place where hosts make no links, mentions or issue references. */
export function code(text: string): string {
  const characters = [...printableLine(text.slice(0, 2 * TEXT_LENGTH + 1))];
  const shown = characters.slice(0, TEXT_LENGTH).join("");
  const content = characters.length > TEXT_LENGTH ? `${shown}…` : shown;
  // Long fences are not read as such everywhere.
  const tamed = content.replace(/`{8,}/g, (run) => run.replace(/`{7}(?=`)/g, "$& "));
  const longest = Math.max(0, ...(tamed.match(/`+/g) ?? []).map(({ length }) => length));
  const fence = "`".repeat(longest + 1);
  const padding = longest > 0 || tamed === "" ? " " : "";
  return fence + padding + tamed + padding + fence;
}

/** "1 call", "3 calls". The grouping of digits is the same on every machine. */
export function plural(count: number, singular: string, pluralForm = `${singular}s`): string {
  const digits = String(count).replace(/(?<!\.\d*)\B(?=(\d{3})+(?!\d))/g, ",");
  return `${digits} ${count === 1 ? singular : pluralForm}`;
}

/** "a, b and c". */
export function listInWords(items: readonly string[]): string {
  if (items.length < 2) return items.join("");
  return `${items.slice(0, -1).join(", ")} and ${items.at(-1)}`;
}

/** "a, b, c and 4 more". One item is never left to stand as "1 more". */
export function someInWords(items: readonly string[], most = 3): string {
  const more = items.length - most;
  return listInWords(more > 1 ? [...items.slice(0, most), `${more} more`] : items);
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** `wrong_argument` as "Wrong argument". */
export function codeInWords(name: string): string {
  return capitalised(name.replaceAll("_", " "));
}

/** "the one call", "both calls", "all 3 calls". */
export function allOf(count: number, noun: string): string {
  if (count === 1) return `the one ${noun}`;
  return count === 2 ? `both ${noun}s` : `all ${plural(count, noun)}`;
}

function withSign(value: number, digits: string): string {
  return Number(digits) === 0 ? digits : `${value < 0 ? "−" : "+"}${digits}`;
}

/** "+0.46", "−0.10", "0.00". */
export function signed(value: number): string {
  return withSign(value, Math.abs(value).toFixed(2));
}

/** A share of 1 as "46%". */
export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

/** "46.2%", "50%". */
export function finePercent(share: number): string {
  return `${Number((100 * share).toFixed(1))}%`;
}

/** A difference of shares in percentage points: "+14", "−0.4", "0". A small one is not lost. */
export function points(difference: number): string {
  const size = Math.abs(difference * 100);
  return withSign(difference, size < 1e-9 ? "0" : size < 1 ? size.toPrecision(1) : size.toFixed(0));
}

/** "+3.0", "−0.4", "0.0". */
export function finePoints(difference: number): string {
  return withSign(difference, Math.abs(100 * difference).toFixed(1));
}

/** Rows of cells as aligned lines for a terminal. */
export function alignedLines(rows: readonly (readonly string[])[], gap = "  "): string[] {
  const cells = rows.map((row) => row.map(printableLine));
  const widths: number[] = [];
  for (const row of cells) {
    for (const [at, { length }] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, length);
  }
  return cells.map((row) =>
    row
      .map((cell, at) => cell.padEnd(widths[at] ?? 0))
      .join(gap)
      .trimEnd(),
  );
}

type Cells = readonly unknown[];

/** Recorded text in a table. Renderers disagree about an escaped bar inside code, so it holds none. */
export function codeCell(text: string): string {
  return code(text.replaceAll("|", escapeUnit));
}

export function markdownRow(cells: Cells): string {
  return `| ${cells.join(" | ")} |`;
}

export function markdownTable(headings: Cells, rows: readonly Cells[], rule = "---"): string {
  return [headings, headings.map(() => rule), ...rows].map(markdownRow).join("\n");
}

/** The three most frequent. */
export function commonest(sentences: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const sentence of sentences) counts.set(sentence, (counts.get(sentence) ?? 0) + 1);
  return [...counts]
    .sort((a, b) => b[1] - a[1])
    .slice(0, 3)
    .map(([sentence]) => sentence);
}

export function numberIn(
  text: string,
  { min, max, step }: Record<"min" | "max" | "step", number>,
): number | undefined {
  const value = text.trim() === "" ? Number.NaN : Number(text);
  return value >= min && value <= max && (step < 1 || Number.isInteger(value)) ? value : undefined;
}

/** The words as a POSIX shell would need them typed. */
export function shellWords(words: readonly string[]): string {
  return words
    .map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(" ");
}

/** Somebody else's text inside a sentence of ours: cut short, and with its control characters escaped. */
export function quotedUpTo(most: number, text: string): string {
  return JSON.stringify(text.length > most ? `${text.slice(0, most)}…` : text);
}

export const quoted = (text: string) => quotedUpTo(80, text);
