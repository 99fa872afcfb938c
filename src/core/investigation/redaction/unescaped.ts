/** Text with its escapes undone, and the way back to positions in the original. */
export interface Unescaped {
  text: string;
  originalIndex(index: number): number;
}

const ESCAPED_SPACE = String.raw`\\{1,16}[nrt]|%20|%0[9AaDd]`;
const SPACE = String.raw`(?:\s|${ESCAPED_SPACE})`;
// Any number of backslashes, since JSON inside JSON doubles them at each level.
const CODED = [
  String.raw`\\{1,16}(?:u([\da-fA-F]{4})|x([\da-fA-F]{2}))`,
  String.raw`\\+`,
  String.raw`((?:%(?:25)*[\da-fA-F]{2}){1,64})`,
  String.raw`&(?:#(\d{1,5})|#[xX]([\da-fA-F]{1,4})|(amp|lt|gt|quot|apos|commat));`,
].join("|");
const ESCAPE = new RegExp(`(?! (?!${SPACE}))(${SPACE}{1,4096})|${CODED}`, "g");
const WRITTEN_ESCAPE = new RegExp(`(${ESCAPED_SPACE})|${CODED}`, "g");
const ENTITIES: Record<string, string> = {
  amp: "&",
  lt: "<",
  gt: ">",
  quot: '"',
  apos: "'",
  commat: "@",
};

function meaningOf([, space, unit, byte, percent, decimal, hex, entity]: string[]): string {
  if (space) return /\n|\\n|%0a/i.test(space) ? "\n" : " ";
  const code = unit ?? byte ?? hex;
  if (code) return String.fromCharCode(Number.parseInt(code, 16));
  if (decimal) return String.fromCharCode(Number(decimal));
  if (entity) return ENTITIES[entity] ?? "";
  if (!percent) return "";
  const bytes = percent.match(/[\da-f]{2}(?=%|$)/gi) ?? [];
  return new TextDecoder().decode(Uint8Array.from(bytes, (pair) => Number.parseInt(pair, 16)));
}

/** Undoes the escapes of JSON, Python, URLs and HTML, and makes each run of white space one space or line break. */
export function unescaped(original: string): Unescaped {
  const escapes: { from: number; to: number; originalFrom: number; originalTo: number }[] = [];
  let text = "";
  let originalTo = 0;
  for (const match of original.matchAll(ESCAPE)) {
    text += original.slice(originalTo, match.index);
    const from = text.length;
    text += meaningOf(match);
    originalTo = match.index + match[0].length;
    escapes.push({ from, to: text.length, originalFrom: match.index, originalTo });
  }
  return {
    text: text + original.slice(originalTo),
    originalIndex(index) {
      let [low, high] = [0, escapes.length];
      while (low < high) {
        const middle = (low + high) >> 1;
        if ((escapes[middle]?.from ?? 0) < index) low = middle + 1;
        else high = middle;
      }
      const before = escapes[low - 1];
      return before ? before.originalTo + Math.max(0, index - before.to) : index;
    },
  };
}

/** The text of `unescaped`, several times as fast, since most of what changes is plain white space. */
export function unescapedText(original: string): string {
  if (!/[\\%&]|\s\s|[^\S \n]/.test(original)) return original;
  return original
    .replace(WRITTEN_ESCAPE, (...match) => meaningOf(match))
    .replace(/[^\S\n]{2,}|[^\S\n ]/g, " ")
    .replace(/ \n\s*|\n\s+/g, "\n");
}
