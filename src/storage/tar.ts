// The ustar format: https://pubs.opengroup.org/onlinepubs/9799919799/utilities/pax.html
// A member's bytes lie in the file as they are, so writing one only joins Blobs, and no source passes
// through memory.

import { readTar } from "../core/io/archive/tar.ts";
import { blobBytes } from "../core/io/byte-source.ts";

export interface TarMember {
  /** ASCII, at most 100 characters. */
  name: string;
  file: Blob;
}

const BLOCK = 512;
const AT = {
  name: 0,
  mode: 100,
  owner: 108,
  group: 116,
  size: 124,
  time: 136,
  sum: 148,
  type: 156,
};
const MAGIC_AT = 257;

const paddingOf = (size: number) => (BLOCK - (size % BLOCK)) % BLOCK;

function headerOf({ name, file }: TarMember, seconds: number): Uint8Array<ArrayBuffer> {
  const header = new Uint8Array(BLOCK);
  const write = (at: number, text: string) => header.set(new TextEncoder().encode(text), at);
  const octal = (at: number, digits: number, value: number) =>
    write(at, `${value.toString(8).padStart(digits, "0")}\0`);
  write(AT.name, name);
  octal(AT.mode, 7, 0o644);
  octal(AT.owner, 7, 0);
  octal(AT.group, 7, 0);
  octal(AT.size, 11, file.size);
  octal(AT.time, 11, seconds);
  write(AT.sum, " ".repeat(8));
  write(AT.type, "0");
  write(MAGIC_AT, "ustar\u000000");
  const sum = header.reduce((total, byte) => total + byte, 0);
  octal(AT.sum, 6, sum);
  return header;
}

export function joinTar(members: readonly TarMember[], modified: Date): Blob {
  const seconds = Math.floor(modified.getTime() / 1000);
  const parts = members.flatMap((member) => [
    headerOf(member, seconds),
    member.file,
    new Uint8Array(paddingOf(member.file.size)),
  ]);
  return new Blob([...parts, new Uint8Array(2 * BLOCK)], { type: "application/octet-stream" });
}

/** Copies of the whole members by name. Damage is left to the caller's checksums, which can name its place. */
export async function splitTar(tar: Blob, onProgress = (_fraction: number) => {}) {
  let done = 0;
  const copy = (content: Response, size: number) => {
    onProgress(done / tar.size);
    done += size;
    return content.blob();
  };
  return (await readTar(blobBytes(tar), copy, { strict: false })).members;
}
