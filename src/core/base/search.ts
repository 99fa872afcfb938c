/** `matchAll` copies its pattern at each call, which takes longer than searching a short text. */
export function matches(pattern: RegExp, text: string): RegExpExecArray[] {
  const all: RegExpExecArray[] = [];
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    all.push(match);
    if (match[0] === "") pattern.lastIndex++;
  }
  return all;
}

/** Five bits of each of the last three characters, which are the same in either case. */
const rolled = (slot: number, code: number) => ((slot << 5) | (code & 31)) & 0x7fff;

/**
 * Finds which of many literals a text holds, in one pass and in any case. Each is lower-case ASCII
 * of two characters or more.
 */
export function literalSearch(literals: readonly string[]): (text: string) => string[] {
  const endings = new Map<number, string[]>();
  const isEnding = new Uint8Array(0x8000);
  for (const literal of new Set(literals)) {
    for (let before = 0; before < (literal.length < 3 ? 32 : 1); before++) {
      let slot = before;
      for (const character of literal) slot = rolled(slot, character.charCodeAt(0));
      endings.set(slot, [...(endings.get(slot) ?? []), literal]);
      isEnding[slot] = 1;
    }
  }
  return (text) => {
    const found: string[] = [];
    for (let at = 0, slot = 0; at < text.length; at++) {
      slot = rolled(slot, text.charCodeAt(at));
      if (isEnding[slot] === 0) continue;
      for (const literal of endings.get(slot) ?? []) {
        if (endsAt(text, at + 1, literal) && !found.includes(literal)) found.push(literal);
      }
    }
    return found;
  };
}

function endsAt(text: string, end: number, literal: string): boolean {
  const start = end - literal.length;
  if (start < 0) return false;
  for (let at = 0; at < literal.length; at++) {
    const code = text.charCodeAt(start + at);
    if ((code >= 65 && code <= 90 ? code + 32 : code) !== literal.charCodeAt(at)) return false;
  }
  return true;
}
