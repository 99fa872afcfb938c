import { Gunzip } from "fflate";
import { InputError } from "../base/input-error.ts";
import { LIMITS, sourceTooLarge } from "../base/limits.ts";
import type { ByteSource } from "./byte-source.ts";

/** Deflate shrinks by up to 1,032 times, so one step unpacks to at most 66 MiB. */
const STEP_BYTES = 64 * 1024;
const TRAILER_BYTES = 8;

export function isGzip(head: Uint8Array): boolean {
  return head[0] === 0x1f && head[1] === 0x8b;
}

/** Unpacks every member. Throws `InputError` after the last bytes that could be recovered. */
export async function* gunzip(
  source: ByteSource,
  onConsumed: (offset: number) => void,
): AsyncGenerator<Uint8Array> {
  const unpacked: Uint8Array[] = [];
  const members: { end: number; checksum: number }[] = [];
  let checksum = 0;
  let total = 0;
  let measured = false;
  const stream = new Gunzip((chunk) => {
    total += chunk.length;
    checksum = crc32(chunk, checksum);
    unpacked.push(chunk);
  });
  stream.onmember = (end) => {
    members.push({ end, checksum });
    checksum = 0;
  };
  for (let start = 0; start < source.size; start += STEP_BYTES) {
    const end = Math.min(start + STEP_BYTES, source.size);
    const accepted = push(stream, await source.read(start, end));
    onConsumed(end);
    if (!measured && (total / end) * source.size > LIMITS.sourceBytes) {
      measured = true;
      if (await unpacksPastLimit(source)) throw new InputError(sourceTooLarge());
    }
    yield* unpacked.splice(0);
    if (!accepted) throw damagedGzip();
  }
  // fflate checks no checksum. Checking them also reveals a file that was cut off.
  for (const member of [...members, { end: source.size, checksum }]) {
    if (member.end < TRAILER_BYTES) throw damagedGzip();
    const trailer = await source.read(member.end - TRAILER_BYTES, member.end);
    const recorded = new DataView(trailer.buffer, trailer.byteOffset).getUint32(0, true);
    if (recorded !== member.checksum) throw damagedGzip();
  }
}

/**
 * Only counts, with the platform's faster inflater, so that a bomb is refused before it fills the
 * memory. Browsers stop at a second member: the limit is then met while reading.
 */
async function unpacksPastLimit(source: ByteSource): Promise<boolean> {
  let start = 0;
  const packed = new ReadableStream<BufferSource>({
    async pull(controller) {
      if (start === source.size) return controller.close();
      const bytes = await source.read(start, Math.min(start + STEP_BYTES, source.size));
      start += bytes.length;
      controller.enqueue(new Uint8Array(bytes));
    },
  });
  const reader = packed.pipeThrough(new DecompressionStream("gzip")).getReader();
  for (let total = 0; total <= LIMITS.sourceBytes; ) {
    const next = await reader.read().catch(() => undefined);
    if (!next?.value) return false;
    total += next.value.length;
  }
  await reader.cancel();
  return true;
}

function push(stream: Gunzip, bytes: Uint8Array): boolean {
  try {
    stream.push(bytes);
    return true;
  } catch {
    return false;
  }
}

export function damagedGzip(): InputError {
  return new InputError({
    problem: "The gzip data is damaged or cut off.",
    remedy: "Copy or compress the file again.",
  });
}

/** Row `n` is the remainder of a byte that `n` zero bytes follow, so that four go at a step. */
const CRC_TABLE = Int32Array.from({ length: 4 * 256 }, (_, at) => {
  let remainder = at & 0xff;
  for (let bit = 0; bit < 8 * (1 + (at >> 8)); bit++) {
    remainder = (remainder >>> 1) ^ (remainder & 1 && 0xedb88320);
  }
  return remainder;
});

/** RFC 1952, section 8. ZIP uses the same. */
export function crc32(bytes: Uint8Array, before: number): number {
  const row = (n: number, byte: number) => CRC_TABLE[n * 256 + (byte & 0xff)] as number;
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let crc = ~before;
  let at = 0;
  for (; at + 4 <= bytes.length; at += 4) {
    crc ^= words.getInt32(at, true);
    crc = row(3, crc) ^ row(2, crc >>> 8) ^ row(1, crc >>> 16) ^ row(0, crc >>> 24);
  }
  for (; at < bytes.length; at++) crc = row(0, crc ^ words.getUint8(at)) ^ (crc >>> 8);
  return ~crc >>> 0;
}
