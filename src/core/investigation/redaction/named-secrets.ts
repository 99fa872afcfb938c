import { memoize } from "../../base/memoize.ts";
import { cookiesIn } from "./secret-shapes.ts";
import {
  isSecretValue,
  kindOfName,
  looksRandom,
  NAME_STEM,
  type NameKind,
} from "./secret-values.ts";
import type { Found } from "./value-set.ts";

const NAME_END = new RegExp(`(?:${NAME_STEM})[\\w-]{0,40}`, "gi");
const NAME_START =
  /(?<=((?:\b(?:api|access|secret|private|licen[sc]e|seed|recovery|master|cache|idempotency|partition|public) )?[\w.-]{0,60}))/iy;
const SCHEME = /^(?:bearer|basic|token|bot|apikey|api-key|key|ssws|negotiate|ntlm) (?=\S)/i;

/** What may stand between a name and its value. Each group is a form with rules of its own. */
const SEPARATOR = new RegExp(
  [
    String.raw`(?<paired>["']?,?\s(?:[+-] |\d+[:→]? )?["']?[vV]alue["']? ?[:=] ?)`,
    String.raw`(?<assigned>(?:["'\x60]\]?|\*\*)?(?:: ?&?[\w[\]]{2,20} (?==)| string (?==))? ?(?::=|=>|\?=|[=:：](?![=:]))(?:\*\*(?= ))? ?(?:[|>]-?\n|\n(?=["']))?)`,
    String.raw`(?<element>>(?=[^<\n]{1,200}<\/))`,
    String.raw`(?<argument>["'], ?(?:default ?= ?)?(?=["'])|\((?=["'])|["']?\)? (?:\|\||\?\?|or|===?) (?=["']))`,
    String.raw`(?<prose>(?: (?:for|of|on|to) [^\n:]{1,50}?)?(?: (?:is|was|to|ist|lautet|es|est)(?: now| set to)?:? |: )|[是为])`,
    String.raw`(?<spaced>\x60?(?: \|)? )`,
  ].join("|"),
  "y",
);
const QUOTED =
  /(?:[bru]|@)?(?:"{3}|'{3})?(?:"([^"\n]*)"|'([^'\n]*)'|`([^`\n]*)`|“([^”\n]{0,200})”)(?!\w)/y;
const LONGEST_JUDGED = 200;
const CODE =
  /^[*&!@(]*[A-Za-z_$][\w$]*(?:(?:\??\.|->|::)[A-Za-z_$][\w$]*)*(?:[([<](?:$|[\w$]*(?:$|[.,=()[\]>]))|(?<=[.>:][\w$]+)[!,;)]*$)|^[([{]|^(?:lambda|function|async)$/;
const PROSE =
  /\b(?:the|an?|to|of|for|is|in|if|or|and|with|that|this|from|as|be|was|has|not|no|see|used?|str|string|none)\b|[(),;]/i;
const VARIABLE =
  /pass|pwd|secret|token|key|cred|auth|hash|encoded|_|^[A-Z][a-z]+(?:Str|Field|Type)$/i;

/** What a password is said to be, when the text describes it and does not give it. */
const QUALITY =
  /(?:ed|ing|ly|ble|ive|ous|al|[ae]nt|ful|less|[aoi]ry|ure|ic|en|wn|er|re|te|text)$|^(?:strong|simple|unique|secret|enough|random|complex|compromise)$/;
const LINE_START = /(?:^|\n|\bexport |: ?["'])\s?(?:\d+[:→|]? ?)?(?:[+>*-] ?)?$/;

/** No word, identifier or count: it mixes letters with digits or with a password's symbols. */
function isOdd(value: string): boolean {
  if (/^[a-z]+(?:_[a-z\d]+)*\d?$|^\d{1,5}$/i.test(value)) {
    return looksRandom(value) || (/^[a-z]{5,}\d$/i.test(value) && !VARIABLE.test(value));
  }
  return /\d|\w[!@#$%^&*+/]/.test(value);
}

interface Context {
  name: string;
  form: Record<string, string | undefined>;
  /** The text before the name, and the rest of the line from the value on, each cut short. */
  before: string;
  line: string;
}

const upTo = (end: RegExp, text: string) => text.split(end, 1)[0] ?? "";

/** After a mere space or an "is", most words are prose. */
function isProseValue({ name, form, before, line }: Context, word: string): boolean {
  const after = line.slice(word.length);
  if (name.startsWith("-") && /^[\w-]+$/.test(word) && !isOdd(word)) {
    return !/^-|^[A-Z]+$/.test(word) && !PROSE.test(word) && !/^(?: [a-z]+){3}/.test(after);
  }
  if (/\bENV $/.test(before)) return true;
  if (form.prose && /pass(?:word|phrase)$/i.test(name) && !isOdd(word)) {
    if (/^(?:[a-z]+(?:-[a-z]+){3,}|(?:[A-Z][a-z]+){3,})$/.test(word)) return !VARIABLE.test(word);
    const endsClause = /^(?:[.,;!]|$| and )/.test(after) && form.prose.endsWith(" is ");
    return endsClause && /^[a-z]{6,}$/.test(word) && !QUALITY.test(word);
  }
  const isOther =
    /^(?!\d{6,}$)[\d.,:-]+[a-z-]*$|=[^=]|\(|^[a-z]+[/-]\w+$/i.test(word) && !looksRandom(word);
  return word.length >= 6 && isOdd(word) && !isOther;
}

/** In YAML, INI and properties files a word without quotes is a literal. In code it is a variable. */
function isSetting({ name, form, before }: Context): boolean {
  if (form.paired) return true;
  if (!LINE_START.test(before) || /^(?:self|this)\./.test(name)) return false;
  return /^=$|:/.test(form.assigned ?? "") || /(?:^|[\n"])\[[\w .-]+\]\n/.test(before);
}

/** Without quotes a value ends where its syntax says, and may as well be code or prose. */
function bareValue(context: Context): string | undefined {
  const { name, form, before, line } = context;
  if (form.element) return upTo(/</, line);
  if (/^<[\w -]+>/.test(line)) return undefined;
  const isTight = form.assigned === "=";
  if (isTight && /[?&]$/.test(before)) return upTo(/[\s&#"'`<>)]/, line);
  // In a connection string a value runs to the next semicolon.
  if (isTight && /\w=[^;\n]*;$/.test(before)) return upTo(/[;"'`]| (?![^;]*;)/, line);
  const token = upTo(/[\s"'`]|[&;,](?=[\w.-]+=)|&&|<\//, line);
  const word = token.replace(/(?<![.,;)\]}])[.,;)\]}]+$/, "");
  const isRandom = looksRandom(word) && /\d/.test(word) && !/[([]/.test(word);
  if (CODE.test(token) && !isRandom) return undefined;
  if (form.spaced || form.prose) return isProseValue(context, word) ? word : undefined;
  const whole = isSetting(context) ? line.replace(/ #.*| $|["']$/, "") : undefined;
  if (whole && /^[\w'!-]+(?: [\w'!-]+){2,23}$/.test(whole) && !/ -|^\S*\d\S* [a-z]/.test(whole)) {
    return PROSE.test(whole) ? undefined : whole;
  }
  if (isOdd(word) || /^[a-z]+(?:-[a-z]+){2,}$/i.test(word)) return word;
  const isOption = /^-|^[A-Z][A-Z\d_]+$/.test(name) || /\w=[^\s,]+ $/.test(before);
  if (isTight && isOption && token === word) return word;
  return whole === word && (!VARIABLE.test(word) || /^[a-z-]{10,}$/.test(word)) ? word : undefined;
}

/** `["password", "email"]` and `check_password("x")` hold no secret, but a default value may. */
function quotedValue({ name, form, before }: Context, value: string): string | undefined {
  if (form.argument) {
    const isSetter = /(?:define|env|environ\.get|fetch|fill|type|Property)\(["'#]+$/.test(before);
    return isOdd(value) || isSetter || /(?:^|\.)(?:set|with)_?[a-z]/i.test(name)
      ? value
      : undefined;
  }
  const isNamed = name.startsWith("-") || /pass(?:word|phrase)$/i.test(name);
  return !form.spaced || isNamed || isOdd(value) ? value : undefined;
}

function isNamedSecret(name: string, kind: NameKind, value: string): boolean {
  // Most keys are those of maps and tables, which are often hashes, ids and paths.
  const isSetting =
    /^[A-Z\d]+_[A-Z\d_]+$|^\?|sess|signature/i.test(name) && !/[a-z]_?[kK]ey$/.test(name);
  if (kind === "key" && !isSetting && /^[\da-f-]+$|[:.]|^[a-z]+[_/-]|^[^a-z]+$/.test(value))
    return false;
  const letters = (text: string) => text.toLowerCase().replace(/[^a-z\d]/g, "");
  return isSecretValue(kind, value) && letters(name) !== letters(value);
}

const isCookieName = memoize((name) => /cookies?$/i.test(name));

/** The secrets in the value of a JSON member, going by the member's name. */
export function memberSecrets(name: string, text: string): Found[] {
  if (isCookieName(name)) return cookiesIn(text);
  const kind = kindOfName(name);
  const value = kind && text.trim().replace(SCHEME, "");
  return value && isNamedSecret(name, kind, value) ? [{ value, lead: "" }] : [];
}

/** Secrets that text gives a name: in settings, code, commands, headers, markup and prose. */
export function namedSecrets(text: string): Found[] {
  const found: Found[] = [];
  const at = (pattern: RegExp, index: number) => {
    pattern.lastIndex = index;
    return pattern.exec(text);
  };
  for (let stem = at(NAME_END, 0), next = 0; stem; stem = at(NAME_END, next)) {
    next = stem.index + stem[0].length;
    const separator = at(SEPARATOR, next);
    if (!separator?.groups) continue;
    const name = (at(NAME_START, stem.index)?.[1] ?? "") + stem[0];
    let kind = kindOfName(name);
    // Alone, these are also a verb, a test's result and the name of a module.
    if (!kind || (/^(?:pass|auth)$/i.test(name) && (name === "PASS" || !separator.groups.assigned)))
      continue;
    const [nameStart, start] = [next - name.length, next + separator[0].length];
    const rest = text.slice(start, start + LONGEST_JUDGED).replace(SCHEME, "");
    const before = text.slice(Math.max(0, nameStart - LONGEST_JUDGED), nameStart);
    if (/^(?:pass|pw)$/i.test(name) && /user/i.test(before)) kind = "password";
    const context = { name, form: separator.groups, before, line: upTo(/\n/, rest) };
    const quoted = at(QUOTED, start)
      ?.slice(1)
      .find((it) => it !== undefined);
    let value =
      quoted === undefined ? bareValue(context) : quotedValue(context, quoted.replace(SCHEME, ""));
    const isQuery = /[?&]$/.test(before);
    if (!value || !isNamedSecret(isQuery ? "?" : name, kind, value)) continue;
    const from = text.indexOf(value, start);
    if (quoted === undefined && from + value.length === start + LONGEST_JUDGED)
      value = at(/[^\s"'`&<]+/y, from)?.[0] ?? value;
    found.push({ value, lead: text.slice(nameStart, from) });
    next = from + value.length;
  }
  return found;
}
