/** V8 hashes a longer string by its length alone. */
const LONGEST_KEY = 16_000;

/** Remembers the latest results of a pure function. Callers share them, and must not change them. */
export function memoize<Value>(work: (text: string) => Value, most = 4000) {
  const known = new Map<string, Value>();
  return (text: string): Value => {
    if (text.length > LONGEST_KEY) return work(text);
    let value = known.get(text);
    if (value !== undefined) return value;
    value = work(text);
    if (known.size >= most) known.clear();
    known.set(text, value);
    return value;
  };
}
