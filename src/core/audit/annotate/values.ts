// The ids, amounts, dates and counts that a text gives.

export interface StatedValue {
  kind: "id" | "amount" | "date" | "time" | "number";
  written: string;
  /**
   * Any of these may be meant: an id without its punctuation, a number under either decimal mark,
   * or a month and a day in either order.
   */
  readings: string[];
  /** The words that lead up to it. */
  before: string;
}

const MONTHS = [
  "jan(?:uary|uar|vier|eiro)?|enero",
  "feb(?:ruary|ruar|rero)?|f[eé]v(?:rier|ereiro)",
  "mar(?:ch|zo|s|ço)?|märz",
  "apr(?:il)?|a[bv]ril",
  "mayo?|maio?",
  "jun(?:e|io?|ho)?|juin",
  "jul(?:y|io?|ho)?|juillet",
  "aug(?:ust)?|agosto|août",
  "sep(?:t|tember|tiembre|tembre)?|setembro",
  "o[ck]t(?:ober|ubre|obre)?|outubro",
  "nov(?:ember|iembre|embre|embro)?",
  "de[cz](?:ember|embro)?|diciembre|décembre",
];
const MONTH_NAMES = MONTHS.map((names) => new RegExp(`^(?:${names})$`, "i"));
const MONTH = `(?:${MONTHS.join("|")})(?![a-z])`;
const DAY = String.raw`\d{1,2}(?:st|nd|rd|th|er|º)?(?!\d|:\d)`;
const YEAR = String.raw`(?:,? (?:de )?\d{4}\b)?`;
const DATE = String.raw`(?<![\w.-])(?:\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[./]\d\d?[./]\d{2,4}\b|[0-3]\d\.(?:0\d|1[0-2])\.(?= \S)|\d\d?/\d\d?(?![\d/])|${MONTH}\.? ${DAY}(?:(?:[-–]| and | to )${DAY})?${YEAR}|${DAY}\.? (?:of |de )?${MONTH}${YEAR}|(?:\d{4}年)?\d\d?月\d\d?[日号])`;
const NUMBER = String.raw`\d{1,3}(?:[ \u00a0\u202f']\d{3})+(?:,\d+)?(?![\d-])|\d+(?:[.,]\d+)*`;
const CURRENCY =
  "[$€£¥￥]|USD|EUR|GBP|CHF|BRL|MXN|dollars|d[oó]lares|euros?|pounds|reais|pesos|元|円";
const VALUE = new RegExp(
  [
    `(?<date>${DATE})`,
    String.raw`\d+万\d[\d,]*円?`,
    String.raw`(?<time>\d\d?:\d\d)(?::\d\d(?:\.\d+)?)?Z?`,
    // These are written in too many ways to be traced.
    String.raw`T\d\d(?::\d\d){1,2}(?:\.\d+)?Z?|\d\d?(?: ?[ap]\.?m\b|h\d*\b| Uhr|[点時]\d*分?)|\d+(?:st|nd|rd|th)\b|\d{4}年|\d\d?月`,
    String.raw`(?<id>[a-z\d][\w.+-]{0,60}@[\w-]+(?:\.[\w-]+)+|(?<![\w-])(?!(?:${CURRENCY})\d|\d+(?:[.,]\d+)?(?:-?[a-z]{1,7}|(?:-[a-z]+)+)(?![\w-]))(?=[\w-]{0,40}\d)(?=[\w-]{0,40}[a-z]|\d+-\d+-|\d{3,}-\d{4})[a-z\d][\w-]{2,60}|(?<=#)\d+|(?<![\d.,$€£¥￥])\d{6,}(?![\d元円]|[.,]\d))`,
    String.raw`(?<lead>(?:${CURRENCY}) ?)?(?<![a-z\d]|\d\.)(?<number>${NUMBER})(?<scale>万|[km]\b| million)?(?<unit> ?(?:${CURRENCY}))?`,
  ].join("|"),
  "gi",
);

/** Letters and digits only, in lower case, so that `#W-12 34` and `w1234` are one value. */
export function bare(text: string): string {
  return text.toLowerCase().replace(/[^a-z\d]/g, "");
}

function daysIn(written: string): string[] {
  const numbers = (written.match(/\d+/g) ?? []).filter(({ length }) => length < 3).map(Number);
  const [first = 0, second = 0] = numbers;
  const name = /\p{L}{3,}/u.exec(written)?.[0] ?? "";
  const month = MONTH_NAMES.findIndex((names) => names.test(name)) + 1;
  if (month > 0) return [`${month}-${first}`];
  return /^\d{4}|月/.test(written)
    ? [`${first}-${second}`]
    : [`${first}-${second}`, `${second}-${first}`];
}

/** On either clock. */
function timesIn(written: string): string[] {
  const [hour, minute] = written.split(":");
  return [Number(hour), (Number(hour) + 12) % 24]
    .map((it) => `${String(it).padStart(2, "0")}:${minute}`)
    .concat(written);
}

function numbersMeant(written: string, scale: string | undefined): string[] {
  const digits = written.replace(/[^\d.,]/g, "");
  const factor = scale === undefined ? 1 : scale === "万" ? 1e4 : /k/i.test(scale) ? 1e3 : 1e6;
  const english = /,\d{1,2}$|,\d+\.\d+,|\.\d+,/.test(digits) ? "x" : digits.replaceAll(",", "");
  const continental = /\.(?!\d{3}(?!\d))/.test(digits)
    ? "x"
    : digits.replaceAll(".", "").replace(",", ".");
  const all = [english, continental].map((it) => Number(it) * factor).filter(Number.isFinite);
  return [...new Set(all.map((it) => String(Number(it.toFixed(4)))))];
}

const DIGIT_OR_AT = /[\d@]/g;
/** No value has more than this before its first digit or at sign. */
const LEAD = { spaces: 1, characters: 64 };

/** `VALUE` is costly at every character, so it starts only where a value can. */
function nextValue(text: string, from: number): RegExpExecArray | null {
  DIGIT_OR_AT.lastIndex = from;
  if (!DIGIT_OR_AT.test(text)) return null;
  let start = DIGIT_OR_AT.lastIndex - 1;
  const earliest = Math.max(from, start - LEAD.characters);
  for (let spaces = 0; start > earliest && spaces <= LEAD.spaces; ) {
    if (text[--start] === " ") spaces++;
  }
  VALUE.lastIndex = start;
  return VALUE.exec(text);
}

export function valuesIn(text: string): StatedValue[] {
  const values: StatedValue[] = [];
  for (let match = nextValue(text, 0); match; match = nextValue(text, VALUE.lastIndex)) {
    const { 0: written, index, groups = {} } = match;
    const { date, time, id, lead, number, scale, unit } = groups;
    const before = text.slice(Math.max(0, index - 16), index);
    if (date) values.push({ kind: "date", written, before, readings: daysIn(date) });
    else if (time) values.push({ kind: "time", written, before, readings: timesIn(time) });
    else if (id) values.push({ kind: "id", written, before, readings: [bare(id)] });
    else if (number) {
      const kind = lead || unit ? "amount" : "number";
      values.push({ kind, written, before, readings: numbersMeant(number, scale) });
    }
  }
  return values.filter(({ readings }) => readings.length > 0);
}

/** The days that a record names, as month and day. */
export function datesIn(text: string): Set<string> {
  return new Set(text.match(ANY_DATE)?.flatMap(daysIn));
}

const ANY_DATE = new RegExp(DATE, "gi");

/** The numbers that a record holds, without their signs. Those within dates, times and ids are none. */
export function numbersIn(text: string): number[] {
  const written = text.match(/(?<![\w.:]|\w-)\d+(?:[.,]\d+)*(?![\d:]|-\d)/g) ?? [];
  const numbers: number[] = [];
  for (const each of written) {
    // Most can be read in one way only.
    if (/^\d{1,12}(?:\.\d\d?)?$/.test(each)) numbers.push(Number(each));
    else numbers.push(...numbersMeant(each, undefined).map(Number));
  }
  return numbers;
}

/** `A1001` and `A2002` look alike. */
export function shapeOf(id: string): string {
  return id.includes("@") ? "@" : bare(id).replace(/\d+/g, "9");
}
