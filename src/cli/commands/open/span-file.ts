import { appendFile, type FileHandle, open } from "node:fs/promises";
import { InputError } from "../../../core/base/input-error.ts";
import { parseNatively } from "../../../core/base/json-text.ts";
import { LIMITS, sourceTooLarge } from "../../../core/base/limits.ts";
import { onFile } from "../../output.ts";

const NEWLINE = 0x0a;
const BLOCK_BYTES = 64 * 1024;
const OTLP_LINE = /^\{.*"resource(?:Spans|Logs)"/;

/** The file that `--listen` fills: OTLP JSON, a request a line. */
export interface SpanFile {
  /** Settles once the lines are on the disk. If it fails, none of them stays. */
  append(lines: Uint8Array): Promise<void>;
  /** Where a half-written last line was moved to. */
  setAsideIn?: string;
}

async function readAt(file: FileHandle, start: number, end: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(end - start), 0, end - start, start);
  return buffer.subarray(0, bytesRead);
}

async function lastLineStart(file: FileHandle, size: number): Promise<number> {
  for (let end = size; end > 0; end -= BLOCK_BYTES) {
    const start = Math.max(0, end - BLOCK_BYTES);
    const at = (await readAt(file, start, end)).lastIndexOf(NEWLINE);
    if (at >= 0) return start + at + 1;
  }
  return 0;
}

/**
 * A receiver that was killed in mid-write leaves half a line. It was never acknowledged, so its
 * sender sends it again, and left in place it would make the file read as damaged for ever.
 */
async function endOnWholeLine(file: FileHandle, path: string): Promise<string | undefined> {
  const { size } = await file.stat();
  const start = await lastLineStart(file, size);
  if (start === size) return undefined;
  const tail = await readAt(file, start, size);
  if (parseNatively(tail.toString()) !== undefined) return void (await file.appendFile("\n"));
  const aside = `${path}.unfinished`;
  await appendFile(aside, Buffer.concat([tail, Buffer.of(NEWLINE)]), { mode: 0o600 });
  await file.truncate(start);
  return aside;
}

async function withFile<Value>(path: string, work: (file: FileHandle) => Promise<Value>) {
  return onFile(path, async () => {
    const file = await open(path, "a+", 0o600);
    return work(file).finally(() => file.close());
  });
}

export async function openSpanFile(path: string): Promise<SpanFile> {
  const setAsideIn = await withFile(path, async (file) => {
    const head = (await readAt(file, 0, BLOCK_BYTES)).toString();
    if (OTLP_LINE.test(head) || '{"resourceSpans"'.startsWith(head))
      return endOnWholeLine(file, path);
    const problem = "This file holds something other than OTLP JSON lines.";
    throw new InputError({ file: path, problem, remedy: "Give --listen the name of a new file." });
  });

  async function write(file: FileHandle, lines: Uint8Array): Promise<void> {
    const { size } = await file.stat();
    if (size + lines.length > LIMITS.sourceBytes) {
      throw new InputError({ ...sourceTooLarge(), file: path, remedy: "Move it away." });
    }
    try {
      await file.appendFile(lines);
      await file.datasync();
    } catch (error) {
      await file.truncate(size);
      throw error;
    }
  }

  let queue: Promise<unknown> = Promise.resolve();
  return {
    setAsideIn,
    append(lines) {
      // Opened for each batch, so that the file can be rotated.
      const written = queue.then(() => withFile(path, (file) => write(file, lines)));
      queue = written.catch(() => {});
      return written;
    },
  };
}
