import { attempt, type Problem } from "../base/input-error.ts";
import { isJsonObject, type Json } from "../base/json.ts";
import { CUT_OFF, parseJson, TOO_DEEP } from "../base/json-parser.ts";
import { listInWords } from "../base/text.ts";
import { sampleOf } from "./reader/detect.ts";
import { MAPPING_HINT } from "./tables/mapping-hint.ts";

/** What a file's name says of it. Formats are detected by content: this only weighs what has none. */
interface Name {
  /** It has an ending that traces are saved with. */
  isData: boolean;
  /** It has an ending, and one that they are not saved with. */
  isOther: boolean;
  isPacked: boolean;
  speaksOfRuns: boolean;
  /** Such files may quote example messages. */
  isSettings: boolean;
}

const COPY_ENDINGS = /(?:\.(?:\d[\d_-]*|bak|old|orig|tmp|part|partial|crdownload))+$/;
const PACKED_ENDINGS =
  /(?:\.(?:gz|zip|tar|tgz|tbz2?|txz|zstd?|xz|lzma|lz4?|bz2|br|z|sz|snappy|7z|rar|gpg|age|enc))+$/;

function nameOf(path: string): Name {
  const whole = path.slice(path.lastIndexOf("/") + 1).toLowerCase();
  const packed = whole.replace(COPY_ENDINGS, "");
  const name = packed.replace(PACKED_ENDINGS, "").replace(COPY_ENDINGS, "");
  const isHidden = name.startsWith(".");
  const isData = !isHidden && /\.(?:json|jsonl|ndjson|traj|eval|otlp|pb|binpb)$/.test(name);
  const isOpen = !/\.[a-z]\w*$/.test(name) || /\.(?:log|txt|out|dat|bin)$/.test(name);
  const isProse = /^(?:readme|licen[cs]e|notice|changelog|copying)/.test(name);
  return {
    isData,
    isOther: !isData && (isHidden || isProse || !isOpen),
    isPacked: name !== packed,
    isSettings:
      /(?<![a-z])(?:config|configuration|setting|prompt|task|schema|tool|few.?shot|metadata|manifest)s?\.\w+$/.test(
        name,
      ),
    speaksOfRuns:
      !isHidden &&
      /(?<![a-z])(?:run|trace|span|session|rollout|transcript|traj(?:ector(?:y|ie))?|conversation)s?(?![a-z])/.test(
        name,
      ),
  };
}

/** What only a record of a run has: in JSON, also within a string, or in Python. `~` is a quote. */
const TRACE_KEYS = new RegExp(
  [
    /~(?:tool_?calls|resourceSpans)~\s*:\s*\[\s*\{/,
    /~(?:tool_?call_?id|tool_?use_?id|span_?id)~\s*:\s*~/,
    /~(?:function_?call|tool_?use)~\s*:\s*\{/,
    /~type~\s*:\s*~(?:tool[_-](?:use|call|result)|function_call)~/,
    /~role~\s*:\s*~(?:assistant|model|tool)~/,
    /\b(?:AI|Tool)Message\(content=/,
  ]
    .map(({ source }) => source.replaceAll("~", `\\\\?["']`))
    .join("|"),
  "i",
);
const JSON_SCHEMA = /^\s*\{\s*"\$(?:schema|id|defs)"/;

type IsMeant = (name: Name, holdsTraceKeys: boolean) => boolean;
const NEVER: IsMeant = () => false;
const BY_NAME: IsMeant = ({ isData, isPacked, isOther, speaksOfRuns }) =>
  isData || (!isOther && (isPacked || speaksOfRuns));
const UNLESS_OTHER: IsMeant = ({ isOther }) => !isOther;
const AS_TEXT: IsMeant = ({ isData, isOther }, holdsTraceKeys) =>
  isData || (!isOther && holdsTraceKeys);
const IF_OF_RUNS: IsMeant = ({ isData, speaksOfRuns }) => isData || speaksOfRuns;

const UNPACK = "Unpack it, and use the files that it holds.";
const AGAIN = "Copy or export it again.";
const AS_JSON = "Export the runs as JSON or JSONL.";

/** How a report begins, which is all that is left to know it by once it has been cut off. */
export const REPORT_START =
  /^.{0,3}<!doctype html>\s*<html lang="en">\s*<head>\s*<meta charset="utf-8">\s*<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'sha256-/;

/** The first bytes as Latin-1, what they look like, whether that was meant as a trace, the remedy. */
const RESEMBLANCES: [RegExp, string, IsMeant, string?][] = [
  [/^\0+$/, "nothing but zero bytes, as a crash or a full disk leaves", UNLESS_OTHER, AGAIN],
  [/^PK[^ -~]/, "a zip archive, where a single trace was expected", UNLESS_OTHER, UNPACK],
  [/^.{257}ustar/s, "a tar archive, where a single trace was expected", UNLESS_OTHER, UNPACK],
  [/^\xfd7zXZ|^\]\0\0/, "data compressed with xz or LZMA", UNLESS_OTHER, UNPACK],
  [/^BZh\d1AY/, "data compressed with bzip2", UNLESS_OTHER, UNPACK],
  [/^7z\xbc\xaf|^Rar![^ -~]/, "a 7z or RAR archive", UNLESS_OTHER, UNPACK],
  [
    /^[^ -~](?:"M[^ -~]|\x8b|\x9d)|^\x28\xb5\x2f\xfd|^x[\x9c\xda]|^LZIP|^.{4}sNaPpY/s,
    "compressed data",
    UNLESS_OTHER,
    UNPACK,
  ],
  [/^%PDF/, "a PDF document", NEVER],
  [/^\x89PNG|^\xff\xd8\xff|^GIF8|^RIFF.{4}WEBP/s, "an image", NEVER],
  [/^PAR1/, "a Parquet table whose rows hold no known format", IF_OF_RUNS, AS_JSON],
  [/^SQLite format/, "an SQLite database", IF_OF_RUNS, AS_JSON],
  [/^\x80[^ -~]\x95/, "a Python pickle", IF_OF_RUNS, AS_JSON],
  [
    /^version https:\/\/git-lfs/,
    "a Git LFS pointer whose content was not fetched",
    UNLESS_OTHER,
    'Run "git lfs pull", or check out with LFS switched on.',
  ],
  [
    /\0/,
    "binary data",
    BY_NAME,
    `If it is compressed, unpack it. If it is damaged, export it again.`,
  ],
  [
    REPORT_START,
    "an Inquest report",
    ({ isData }) => isData,
    'Open it in a browser, or drop it on the page of "inquest open".',
  ],
  [/^\s*</, "HTML or XML", ({ isData }) => isData, "If it was downloaded, download it again."],
  [
    /^\s*(?:\[\s*)?(?:\{\s*'|[A-Z]\w+\(\w+=)/,
    "Python's printed form of a value, not JSON",
    AS_TEXT,
    "Write it with json.dump, not with print or str.",
  ],
  [/^\s*#+ /, "Markdown or commented text", ({ isData }) => isData],
];
const TABLES: [RegExp, string][] = [
  [/^(?:[\p{L}\w ".-]+[,;\t])+[\p{L}\w "-]+\s*$/u, "a table's column names, with no rows below"],
  [/^(?:[\p{L}\w ".-]+[,;\t])+[\p{L}\w ".-]+\r?\n/u, `a CSV table. ${MAPPING_HINT}`],
];
const SPAN_COLUMN = /^.*\b(?:span_?id|parent_?(?:observation|run|span)_?id)\b/i;
const OPENS_AS_JSON = /^\s*(?:\{\s*(?:["}]|$)|\[\s*(?:[[\]{"]|$))/;
const JSON_WITH_COMMENTS = /^\s*(?:\/[/*]|[{[][\s\S]*?(?:^|[,{[])\s*\/[/*])/m;
/** What a failed export or download leaves in place of the runs. */
const NO_CONTENT = /^\s*(?:\[\s*\]|\{\s*\}|\{\s*"(?:errors?|message|detail)"\s*:[\s\S]{0,400})\s*$/;
const KEYS_NAMED = 6;
const HEAD_LENGTH = 512;
const SEARCHED_LENGTH = 64 * 1024;

/** A README or a script may quote a run, and is no trace for that. */
export function isProseOrCode(path: string, head: Uint8Array): boolean {
  const byName = /(?:^|\/)readme(?:\.txt)?$|\.(?:mdx?|rst|html?|py|[cm]?[jt]sx?|sh|ya?ml|toml)$/i;
  return byName.test(path) && !OPENS_AS_JSON.test(new TextDecoder().decode(head));
}

/**
 * Says what a file that no format recognised resembles, or where its JSON is damaged. It is
 * `foreign` only if it plainly is no trace: one that was meant as a trace must never be skipped.
 */
export function describeUnrecognised(
  { prefix, complete, lines }: { prefix: Uint8Array; complete: boolean; lines: boolean },
  path: string,
  whatIsRead: string,
): { problem: Problem; foreign: boolean } {
  const name = nameOf(path);
  const text = new TextDecoder().decode(prefix);
  const searched = text.slice(0, SEARCHED_LENGTH);
  const holdsTraceKeys = TRACE_KEYS.test(searched) && !JSON_SCHEMA.test(searched);
  const verdict = (problem: string, isMeant: IsMeant, remedy = whatIsRead) => {
    const foreign = !isMeant(name, holdsTraceKeys);
    return { problem: { problem, remedy: foreign ? whatIsRead : remedy }, foreign };
  };
  const looksLike = (what: string, isMeant: IsMeant, remedy?: string) =>
    verdict(`This is not a known trace format: it looks like ${what}.`, isMeant, remedy);

  if (text.trim() === "") {
    const remedy = "Check that the program that writes it finished, or remove it.";
    return verdict(complete ? "The file is empty." : "The file is blank.", BY_NAME, remedy);
  }
  const head = text.slice(0, HEAD_LENGTH);
  const bytes = String.fromCharCode(...prefix.subarray(0, HEAD_LENGTH));
  const known = RESEMBLANCES.find(([pattern]) => pattern.test(bytes) || pattern.test(head));
  if (known) return looksLike(known[1], known[2], known[3]);
  if (!holdsTraceKeys && JSON_WITH_COMMENTS.test(head) && syntaxProblem(text)) {
    return looksLike("code, or settings with comments", NEVER);
  }
  if (!OPENS_AS_JSON.test(head)) {
    const table = TABLES.find(([pattern]) => pattern.test(head))?.[1];
    if (table && SPAN_COLUMN.test(head)) return looksLike("a table of spans", () => true, AS_JSON);
    // Brotli and encrypted data open with nothing that tells.
    if (head.includes("\ufffd") && name.isPacked) return looksLike("packed data", BY_NAME, UNPACK);
    return looksLike(table ?? "plain text", AS_TEXT);
  }
  const damage = syntaxProblem(text);
  const damaged =
    damage?.problem === TOO_DEEP.problem ||
    (!lines && (complete || damage?.problem !== CUT_OFF.problem));
  if (damage && damaged) return { problem: damage, foreign: name.isOther && !holdsTraceKeys };
  const shape = `${lines ? "JSONL that starts with " : ""}${describeShape(sampleOf(prefix))}`;
  return verdict(
    `This is not a known trace format: it is ${shape}.`,
    ({ isOther, isSettings, speaksOfRuns }) =>
      !(isOther || isSettings) &&
      (holdsTraceKeys || (speaksOfRuns && complete && NO_CONTENT.test(searched))),
  );
}

function syntaxProblem(text: string): Problem | undefined {
  return attempt(() => parseJson(text, { onNonFinite() {} })).problem;
}

function describeShape(value: Json | undefined): string {
  if (Array.isArray(value)) {
    if (value.length === 0) return "an empty JSON list";
    return isJsonObject(value[0])
      ? `a list that starts with ${describeShape(value[0])}`
      : "a JSON list";
  }
  const keys = isJsonObject(value) ? Object.keys(value) : [];
  if (keys.length === 0) return "an empty JSON object";
  const named = keys.slice(0, KEYS_NAMED).map((key) => JSON.stringify(key.slice(0, 40)));
  if (keys.length > KEYS_NAMED) named.push(`${keys.length - KEYS_NAMED} more`);
  return `a JSON object with the ${keys.length === 1 ? "key" : "keys"} ${listInWords(named)}`;
}
