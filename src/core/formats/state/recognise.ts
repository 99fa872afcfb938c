import type { ByteSource, SourceFile } from "../../io/byte-source.ts";
import { asUtf8 } from "../../io/utf8-source.ts";

export type StateFileKind = "sqlite" | "wal" | "journal" | "parquet" | "zip";

const MAGIC: [StateFileKind, string][] = [
  ["sqlite", "SQLite format 3\0"],
  ["wal", "\x37\x7f\x06\x82"],
  ["wal", "\x37\x7f\x06\x83"],
  ["journal", "\xd9\xd5\x05\xf9\x20\xa1\x63\xd7"],
  ["parquet", "PAR1"],
  ["zip", "PK\x03\x04"],
];

/** The binary formats of state, by their first bytes. */
export function stateFileKind(head: Uint8Array): StateFileKind | undefined {
  const start = String.fromCharCode(...head.subarray(0, 16));
  return MAGIC.find(([, magic]) => start.startsWith(magic))?.[0];
}

/** What SQLite keeps beside a database. These may be empty, so only the name tells. */
export const SQLITE_COMPANION = /-(wal|shm|journal)$/;

const SIDE = /(?<![a-z])(?:before|after|baseline|initial|final|seed|pre|post)(?![a-z])/gi;

/** Whether a file's name or folder says that it holds the state from before the runs. */
export function isNamedBefore(path: string): boolean {
  const near = path.split("/").slice(-2).join("/");
  return /(?<![a-z])(?:before|baseline|initial|seed)(?![a-z])/i.test(near);
}

/** `exports/refunds_after_2025-03-01.csv.gz` holds the table `refunds`. */
export function tableNameOf(path: string): string {
  const stem = path
    .replace(/^.*\//, "")
    .replace(/(?:\.(?:[ct]sv|txt|n?d?jsonl?|parquet|xlsx|gz))+$/i, "");
  const name = stem
    .replace(SIDE, "")
    .replace(/\d{4}-?\d\d-?\d\d(?:[T_ -]?[\d:-]{4,8}Z?)?|\(\d+\)/g, "")
    .replace(/[^\p{L}\d]+/gu, "_")
    .replace(/^_|_$/g, "");
  return name || "state";
}

const CODE_STATE = [
  [
    "Test report",
    /^\s*<[^{]*?<?testsuites?[\s>]|^\s*\{[\s\S]*(?:"reportFormat"\s*:\s*"CTRF"|"results"\s*:\s*\{\s*"tool"\s*:\s*\{)/,
  ],
  ["Repository", /^\{"format":"inquest-repository"/],
] as const;

export const CODE_STATE_KINDS: readonly string[] = CODE_STATE.map(([kind]) => kind);

/** State that is no table, and needs no rule. */
export async function codeStateKind(bytes: ByteSource) {
  const head = await headOf(bytes);
  return CODE_STATE.find(([, start]) => start.test(head))?.[0];
}

export async function headOf(bytes: ByteSource): Promise<string> {
  return new TextDecoder().decode(await (await asUtf8(bytes)).read(0, 4096));
}

const ID_COLUMN = String.raw`(?:id|uuid|ID|Id|pk|sku|\w+(?:[_ ](?:id|ID|no|number|ref)|Id))`;
const TABLE_WITH_IDS = [
  // Ids go by many names, but votes and scores hold no dates or addresses.
  /^(?!.*(?:truth|label|vote|verdict))(?:"?[\w .]+"?[,;\t])+"?[\w .]+"?\r?\n.{0,2000}?(?:\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4}|\w@\w+\.\w)/,
  new RegExp(String.raw`^(?=.*[,;\t|])(?:.*[,;\t|])? *"?${ID_COLUMN}"? *(?:[,;\t|].*)?(?:\r?\n|$)`),
  new RegExp(String.raw`^\s*(?:(?:\{[^[]{0,300}?)?\[\s*)?\{[^{}]{0,2000}?"${ID_COLUMN}"\s*:`),
];

/** Whether a file that no trace format knows holds state. `isForeign`: it plainly is no trace. */
export async function looksLikeState(
  { path, bytes }: SourceFile,
  isForeign: boolean,
): Promise<boolean> {
  const kind = stateFileKind(await bytes.read(0, Math.min(16, bytes.size)));
  if (kind === "sqlite" || kind === "wal" || SQLITE_COMPANION.test(path)) return true;
  // An encrypted database has only its name to show what it is.
  if (/\.(?:db|sqlite)3?$/i.test(path)) return true;
  if (!isForeign) return false;
  if (kind === "parquet" || (kind === "zip" && /\.xlsx$/i.test(path))) return true;
  if (await codeStateKind(bytes)) return true;
  const head = await headOf(bytes);
  // An empty table is evidence too, but its header alone tells only if it refers to another table.
  if (!/\n./.test(head.trim()) && !/^\s*[[{]|[_ ]id\b/i.test(head)) return false;
  return (
    /\.(?:[ct]sv|n?d?jsonl?)(?:\.gz)?$/i.test(path) &&
    TABLE_WITH_IDS.some((start) => start.test(head))
  );
}
