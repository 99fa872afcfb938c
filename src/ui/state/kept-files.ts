import { MANIFEST_NAME } from "../../storage/archive-names.ts";
import type { DroppedFile } from "../../workers/tasks/files.ts";
import type { JobControl } from "./jobs.ts";

const HEAD_BYTES = 1024;
/** Among more files than this, only those named like one are looked into. */
const FEW_FILES = 16;
const LIKELY_NAME = /\.(inquest|html?)(\.gz)?$/i;

async function headOf(file: Blob): Promise<string> {
  const start = file.slice(0, HEAD_BYTES);
  const [first, second] = new Uint8Array(await start.arrayBuffer());
  if (first !== 0x1f || second !== 0x8b) return start.text();
  const reader = file.stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  const { value } = await reader.read();
  await reader.cancel();
  return new TextDecoder().decode(value?.subarray(0, HEAD_BYTES));
}

async function mayBeKept({ file }: DroppedFile): Promise<boolean> {
  // An unreadable file is left to the import, which says what is wrong with it.
  const head = await headOf(file).catch(() => "");
  const unwidened = head.replaceAll("\0", "").replaceAll("\uFFFD", "");
  return head.startsWith(MANIFEST_NAME) || /^\s*<(!doctype html|html|!--)/i.test(unwidened);
}

/** Restores the exported investigations and reports among some files, and gives back the rest. */
export async function restoreKeptFiles(files: DroppedFile[], job: JobControl) {
  const isAlone = files.length === 1;
  const others: DroppedFile[] = [];
  for (const dropped of files) {
    // One inside a folder is a stray like any other.
    const isNamed = isAlone || !dropped.path.includes("/");
    const isWorthALook = isNamed && (files.length <= FEW_FILES || LIKELY_NAME.test(dropped.path));
    const isRestored =
      isWorthALook &&
      (await mayBeKept(dropped)) &&
      (await (await import("./restoring.ts")).restoreFile(dropped, job, isAlone));
    if (!isRestored) others.push(dropped);
  }
  return others;
}
