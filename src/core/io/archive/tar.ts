import { InputError, type Problem } from "../../base/input-error.ts";
import { LIMITS } from "../../base/limits.ts";
import type { ByteSource } from "../byte-source.ts";
import { isGzip } from "../gzip.ts";
import { asStored, CHUNK_BYTES, decompressed } from "../utf8-source.ts";

const MAGIC = { at: 257, text: /^ustar[\0 ]$/ };
const BLOCK_BYTES = 512;
/** Holds a whole block of Zstandard, and spares a huge file the check of its unpacked size. */
const OPENING_BYTES = 192 * 1024;
/** Gzip unpacks as it goes, and every gzipped file is looked into. */
const GZIP_OPENING_BYTES = 4 * 1024;

const DAMAGED: Problem = {
  problem: "The tar archive is cut off or damaged, so files may be missing from it.",
  remedy: "Copy or download the archive again.",
};

/** Plain or compressed. */
export async function isTar(bytes: ByteSource): Promise<boolean> {
  const isGzipped = isGzip(await asStored(bytes).read(0, 2));
  const size = Math.min(bytes.size, isGzipped ? GZIP_OPENING_BYTES : OPENING_BYTES);
  const opening = { size, read: bytes.read.bind(bytes) };
  const head = await (await decompressed(opening)).read(0, BLOCK_BYTES);
  const magic = String.fromCharCode(...head.subarray(MAGIC.at, MAGIC.at + 6));
  // An exported investigation is a tar too, but one document.
  if (new TextDecoder().decode(head).startsWith("inquest-manifest.json")) return false;
  // Text can hold the word too, but no zero byte.
  return MAGIC.text.test(magic) && head.subarray(0, MAGIC.at).includes(0);
}

/** The regular files that are whole, each as `keep` holds it. That throws to refuse a file of that size. */
export async function readTar<Held extends { size: number }>(
  bytes: ByteSource,
  keep: (content: Response, size: number) => Promise<Held>,
  { strict = true } = {},
): Promise<{ members: Map<string, Held>; problem?: Problem }> {
  const { createTarDecoder } = await import("modern-tar");
  const source = await decompressed(bytes);
  let start = 0;
  const stream = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const chunk = await source.read(start, start + CHUNK_BYTES);
      start += chunk.length;
      if (chunk.length > 0) controller.enqueue(chunk);
      else controller.close();
    },
  });
  const entries = stream.pipeThrough(createTarDecoder({ strict })).getReader();
  // Of a name that was appended again, the last one counts.
  const members = new Map<string, Held>();
  let problem: Problem | undefined;
  try {
    for (let next = await entries.read(); !next.done; next = await entries.read()) {
      const { header, body } = next.value;
      const content = await keep(new Response(body), header.size);
      if (content.size !== header.size) problem = DAMAGED;
      else if (header.type === "file") members.set(header.name, content);
    }
  } catch (error) {
    problem = error instanceof InputError ? error.details : DAMAGED;
  }
  // The checksum of compressed data comes after the archive's own end.
  if (!problem) await source.read(LIMITS.sourceBytes, LIMITS.sourceBytes + 1);
  return { members, problem: source.failure ?? problem };
}
