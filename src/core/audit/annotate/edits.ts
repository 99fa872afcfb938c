// What one call sets out to do to files.

import { isJsonObject, type Json, textOf } from "../../base/json.ts";
import { wordsOf } from "../../model/tool-names.ts";
import type { Attempt } from "./calls.ts";
import { editsOfPatch, hunksOfBlocks } from "./patches.ts";
import { filesChangedBy } from "./programs.ts";

/** A stretch of a file, or with `written` and `created` all of it. */
export interface Hunk {
  before: string;
  after: string;
}

export interface Edit {
  /** As written. "" where the call does not name the file. */
  path: string;
  /** `written` and `appended` make the file if it is not there. `restored`: from version control. */
  kind: "created" | "modified" | "deleted" | "renamed" | "written" | "appended" | "restored";
  /** What was renamed or copied. */
  from?: string;
  /** Empty where the record does not hold the text. */
  hunks: Hunk[];
}

const EDITING = /^(?:edit|editor|write|patch|replace|insert|diff)$/;
const PATH_NAME =
  /^(?:(?:target_?|notebook_?|relative_?|absolute_?)?(?:file|path|file_?path|file_?name))$/i;
const OLD_TEXT = /^(?:old_?(?:str(?:ing)?|text|content)?|search|find)$/i;
const NEW_TEXT =
  /^(?:new_?(?:str(?:ing)?|text|content|source)?|replace(?:ment)?|insert_text|code_edit)$/i;
const WHOLE_TEXT = /^(?:contents?|file_?text|text|code|code_?content|data)$/i;
/** SWE-agent's editor works on the file that is open, which only its answer names. */
const OPEN_FILE = /^\[File: (.+) \(\d+ lines total\)\]/m;

/** The files that a call sets out to change, with "" for those it does not name. */
export function filesEditedBy(call: Attempt): string[] {
  if (call.writes === "no") return [];
  return (
    call.shell?.invocations.flatMap(filesChangedBy) ?? toolEditsOf(call).map(({ path }) => path)
  );
}

function textField(given: Json | undefined, name: RegExp): string | undefined {
  const fields = Object.entries(isJsonObject(given) ? given : {});
  const value = fields.find(([key, it]) => name.test(key) && typeof it === "string")?.[1];
  return typeof value === "string" ? value : undefined;
}

/** The edits of a call to an editor, a file writer or a patch tool. */
export function toolEditsOf({ tool, arguments: given, writes, response }: Attempt): Edit[] {
  if (writes === "no") return [];
  const words = wordsOf(tool);
  const name = words.join(" ");
  const path = textField(given, PATH_NAME);
  if (path !== undefined) {
    const changesFile =
      /^(?:create|delete|remove|append|update|save|modify)\b/.test(name) &&
      (words.length === 1 || words.includes("file"));
    return changesFile || words.some((word) => EDITING.test(word))
      ? [editOf(path, name, given)]
      : [];
  }
  if (/\b(?:move|rename) file$/.test(name)) {
    const [from, to] = [/^(?:source|from|old)/, /^(?:dest|to|new)/].map((it) =>
      textField(given, it),
    );
    return from && to ? [{ path: to, from, kind: "renamed", hunks: [] }] : [];
  }
  if (/^(?:edit|insert|create)$/.test(name) && typeof response?.content === "string") {
    const open = OPEN_FILE.exec(response.content)?.[1];
    if (open) return [{ path: open, kind: name === "create" ? "created" : "modified", hunks: [] }];
  }
  if (!/^(?:edit|insert|(?:apply )?(?:patch|diff)|file change)$/.test(name)) return [];
  const edits =
    isJsonObject(given) && given.changes
      ? listedEdits(given.changes)
      : editsOfPatch(textField(given, /^(?:input|patch|diff|patch_?text)$/i) ?? textOf(given));
  return edits.length > 0 ? edits : [{ path: "", kind: "modified", hunks: [] }];
}

function editOf(path: string, name: string, given: Json): Edit {
  const action = `${name} ${textField(given, /^(?:command|mode)$/) ?? ""}`;
  if (/^(?:delete|remove)\b/.test(name)) return { path, kind: "deleted", hunks: [] };
  const patch = textField(given, /^(?:diff|patch)$/);
  if (patch !== undefined) {
    const blocks = hunksOfBlocks(patch);
    const hunks = blocks.length > 0 ? blocks : (editsOfPatch(patch, path)[0]?.hunks ?? []);
    return { path, kind: "modified", hunks };
  }
  const parts = isJsonObject(given) && Array.isArray(given.edits) ? given.edits : [given];
  const hunks = parts.flatMap((part) => {
    const after = textField(part, NEW_TEXT);
    const before = textField(part, OLD_TEXT);
    return (after ?? before) === undefined ? [] : { before: before ?? "", after: after ?? "" };
  });
  const text = textField(given, WHOLE_TEXT);
  if (hunks.length > 0 || text === undefined) return { path, kind: "modified", hunks };
  const isWhole = /\b(?:write|create|save)\b/.test(action);
  const kind = /append/.test(action) ? "appended" : isWhole ? "written" : "modified";
  return { path, kind, hunks: [{ before: "", after: text }] };
}

/** Codex lists the files of a patch, or maps each to what became of it. */
function listedEdits(changes: Json): Edit[] {
  const entries = Array.isArray(changes)
    ? changes.map((it) => [textField(it, PATH_NAME) ?? "", it] as const)
    : Object.entries(isJsonObject(changes) ? changes : {});
  return entries.map(([path, change]): Edit => {
    const [tag, nested] = Object.entries(isJsonObject(change) ? change : {})[0] ?? [];
    const fields = isJsonObject(nested) && tag !== "kind" ? nested : change;
    const verb = textField(change, /^(?:kind|type)$/) ?? tag;
    const text = textField(fields, /^content$/);
    if (verb === "delete")
      return { path, kind: "deleted", hunks: text ? [{ before: text, after: "" }] : [] };
    if (verb === "add")
      return { path, kind: "created", hunks: text ? [{ before: "", after: text }] : [] };
    const hunks = editsOfPatch(textField(fields, /diff$/) ?? "", path)[0]?.hunks ?? [];
    const to = textField(fields, /^move_path$/);
    return to
      ? { path: to, from: path, kind: "renamed", hunks }
      : { path, kind: "modified", hunks };
  });
}

/** The file that a call to any tool names. */
export function pathGivenTo({ arguments: given }: Attempt): string | undefined {
  return textField(given, PATH_NAME);
}

export function isTestFile(path: string): boolean {
  return /(?:^|\/)(?:tests?|__tests__|specs?|e2e|__snapshots__)(?:\/|$)|(?:^|\/)(?:test_[^/]*\.(?:py|rb|sh|c|cc|cpp|lua|[jt]s)|tests\.py|conftest\.py)$|[._-](?:test|spec)(?:-d)?\.\w+$|[a-z]Tests?\.\w+$/.test(
    path,
  );
}

export function isDocumentation(file: string): boolean {
  return /\.(?:md|mdx|rst|adoc)$|(?:^|\/)(?:docs?\/|(?:readme|changelog|changes|license|notes|authors)(?:\.txt)?$|\.gitignore$)/i.test(
    file,
  );
}

/** A command or an edit. */
export function isCode(call: Attempt): boolean {
  return call.shell !== undefined || filesEditedBy(call).length > 0;
}

/** The lines that only one side of a hunk has, trimmed. Lines that merely moved are in neither. */
export function changedLines({ before, after }: Hunk): { removed: string[]; added: string[] } {
  const linesOf = (text: string) =>
    text
      .split("\n")
      .map((it) => it.trim())
      .filter((it) => it !== "");
  const missingFrom = (other: string[], lines: string[]) => {
    const counts = new Map<string, number>();
    for (const line of other) counts.set(line, (counts.get(line) ?? 0) + 1);
    return lines.filter(
      (line) => (counts.set(line, (counts.get(line) ?? 0) - 1).get(line) ?? 0) < 0,
    );
  };
  const [old, now] = [linesOf(before), linesOf(after)];
  return { removed: missingFrom(now, old), added: missingFrom(old, now) };
}
