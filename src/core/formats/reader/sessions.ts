import { groupBy } from "../../base/group-by.ts";
import { InputError } from "../../base/input-error.ts";
import { decodeJsonText } from "../../base/json-text.ts";
import { bundle, LazyBytes } from "../../io/archive/entries.ts";
import type { SourceFile } from "../../io/byte-source.ts";
import { asUtf8 } from "../../io/utf8-source.ts";
import { partsOf } from "../export-folder/paths.ts";
import { asObject, asText } from "../fields.ts";

/** Among this few files every one is looked into, whatever it is called. */
const FEW_FILES = 16;
/** The second is for a first prompt that holds an image. */
const HEAD_BYTES = [64 * 1024, 16 * 1024 * 1024];

interface Transcript<File> {
  file: File;
  sessionId: string;
  isSubagent: boolean;
}

/**
 * Makes one source of each Claude Code session and the transcripts of its subagents, under the
 * session's path. A subagent's file whose session is not here stays a source of its own.
 */
export async function joinSessions<File extends SourceFile>(files: File[]): Promise<File[]> {
  const few = files.length <= FEW_FILES;
  const hinted = files.some(({ path }) => partsOf(path).name.startsWith("agent-"));
  if (files.length < 2 || !(few || hinted)) return files;
  const transcripts: Transcript<File>[] = [];
  for (const file of files) {
    const found = (few || file.path.includes(".jsonl")) && (await transcriptIn(file));
    if (found) transcripts.push(found);
  }

  const mains = transcripts.filter(({ isSubagent }) => !isSubagent);
  const byId = groupBy(mains, ({ sessionId }) => sessionId);
  // A resumed session opens with lines of the one before it, and has its own id as its name.
  const byName = groupBy(mains, ({ file }) => partsOf(file.path).name.split(".")[0]);
  const mainOf = new Map<File, File>();
  for (const { file, sessionId, isSubagent } of transcripts) {
    const main = isSubagent && nearest(file, byName.get(sessionId) ?? byId.get(sessionId) ?? []);
    if (main) mainOf.set(file, main);
  }

  const subagents = groupBy([...mainOf.keys()], (file) => mainOf.get(file));
  const lazy = new LazyBytes();
  return files.flatMap((file) => {
    if (mainOf.has(file)) return [];
    const others = subagents.get(file)?.map(({ path, bytes }) => ({
      path: partsOf(path).name,
      bytes,
    }));
    others?.sort((a, b) => (a.path < b.path ? -1 : Number(a.path > b.path)));
    const joined = subagents.get(file)?.map(({ path }) => path);
    return others ? { ...file, joined, bytes: bundle(file.bytes, others, lazy) } : file;
  });
}

/** Of several copies of a session, the one whose path agrees longest with the subagent's. */
function nearest<File extends SourceFile>({ path }: File, mains: Transcript<File>[]) {
  let best: { file: File; agreed: number } | undefined;
  for (const { file } of mains) {
    let agreed = 0;
    while (agreed < path.length && path[agreed] === file.path[agreed]) agreed++;
    if (!best || agreed > best.agreed) best = { file, agreed };
  }
  return best?.file;
}

async function transcriptIn<File extends SourceFile>(
  file: File,
): Promise<Transcript<File> | undefined> {
  for (const size of HEAD_BYTES) {
    const text = await headOf(file, size);
    if (!/"(?:isSidechain|leafUuid|file-history-snapshot|queue-operation)"/.test(text)) break;
    for (const [line] of text.matchAll(/[^\n]+/g)) {
      if (!line.includes('"isSidechain"')) continue;
      const record = asObject(decodeJsonText(line.trim()));
      const sessionId = asText(record.sessionId);
      if (sessionId) return { file, sessionId, isSubagent: record.isSidechain === true };
    }
  }
  return undefined;
}

/** A file that cannot be read is reported when its turn comes. */
async function headOf({ bytes }: SourceFile, size: number): Promise<string> {
  try {
    return new TextDecoder().decode(await (await asUtf8(bytes)).read(0, size));
  } catch (error) {
    if (error instanceof InputError) return "";
    throw error;
  }
}
