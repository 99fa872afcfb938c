/** Random access to a file's bytes, wherever they are kept. */
export interface ByteSource {
  size: number;
  /** The caller must not change the bytes. `end` is exclusive and at most `size`. */
  read(start: number, end: number): Promise<Uint8Array>;
  /** By source id: the files in which some of its traces go on. See `RunHandle.files`. */
  companions?: ReadonlyMap<string, ByteSource>;
}

/** A file as it was dropped or named, with `/` between the parts of its path. */
export interface SourceFile {
  path: string;
  bytes: ByteSource;
  /** The paths of other files that were joined into it. */
  joined?: string[];
}

export function memoryBytes(bytes: Uint8Array): ByteSource {
  return { size: bytes.length, read: async (start, end) => bytes.subarray(start, end) };
}

export function blobBytes(blob: Blob): ByteSource {
  return {
    size: blob.size,
    read: async (start, end) => new Uint8Array(await blob.slice(start, end).arrayBuffer()),
  };
}

const COMPARED_AT_ONCE = 4 * 1024 * 1024;

export async function sameBytes(first: ByteSource, second: ByteSource): Promise<boolean> {
  if (first.size !== second.size) return false;
  for (let start = 0; start < first.size; start += COMPARED_AT_ONCE) {
    const end = Math.min(first.size, start + COMPARED_AT_ONCE);
    const [ours, theirs] = await Promise.all([first.read(start, end), second.read(start, end)]);
    if (!ours.every((byte, offset) => byte === theirs[offset])) return false;
  }
  return true;
}
