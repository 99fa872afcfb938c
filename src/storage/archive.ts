// A whole investigation as one file: a tar of a manifest, the records, and each source as it is.

import { readContract } from "../core/audit/contracts/read-contract.ts";
import { EXPORT_AGAIN, InputError } from "../core/base/input-error.ts";
import type { Json } from "../core/base/json.ts";
import { readMarkedJson, writeMarkedJson } from "../core/base/marked-json.ts";
import { crc32 } from "../core/io/gzip.ts";
import { holdToStored, refuseNewer } from "../core/model/stored-shapes.ts";
import { CONTENTS_NAME, MANIFEST_NAME } from "./archive-names.ts";
import { CONTENTS, MANIFEST } from "./archive-shape.ts";
import { CONTRACT_DRAFT } from "./database.ts";
import type { ModelRecords, Records } from "./records.ts";
import { joinTar, splitTar, type TarMember } from "./tar.ts";

export const ARCHIVE_VERSION = 2;
const CHUNK_BYTES = 4 * 1024 * 1024;

/** All that cannot be derived again, and that the user has not removed. */
export type Contents = Omit<Records, "listings" | "removals"> & ModelRecords;

export interface Archive {
  name?: string;
  contents: Contents;
}

type OnProgress = (fraction: number) => void;

/** Reads a chunk at a time. */
function checksummer(totalBytes: number, onProgress: OnProgress) {
  let done = 0;
  return async (file: Blob) => {
    let checksum = 0;
    for (let start = 0; start < file.size; start += CHUNK_BYTES) {
      const chunk = new Uint8Array(await file.slice(start, start + CHUNK_BYTES).arrayBuffer());
      checksum = crc32(chunk, checksum);
      done += chunk.length;
      if (chunk.length === CHUNK_BYTES) onProgress(done / totalBytes);
    }
    return checksum;
  };
}

interface WithFiles<File> {
  sources: { path: string; file: File }[];
  calibrations: { protocol: File; result?: { files: { path: string; file: File }[] } }[];
}

/** The one list of the places where records hold files. */
function mapFiles<From, To>(
  { sources, calibrations }: WithFiles<From>,
  change: (file: From, path: string) => To,
): WithFiles<To> {
  const each = (held: WithFiles<From>["sources"]) =>
    held.map((record) => ({ ...record, file: change(record.file, record.path) }));
  return {
    sources: each(sources),
    calibrations: calibrations.map(({ protocol, result, ...calibration }) => ({
      ...calibration,
      protocol: change(protocol, "protocol.json"),
      ...(result && { result: { ...result, files: each(result.files) } }),
    })),
  };
}

export async function writeArchive({ name, contents }: Archive, onProgress: OnProgress = () => {}) {
  const members: TarMember[] = [];
  const named = mapFiles(contents, (file, path) => {
    const plain = path.replace(/.*\//s, "").replace(/[^\w.-]/g, "_");
    const member = { name: `files/${members.length + 1}-${plain.slice(-80)}`, file };
    members.push(member);
    return member.name;
  });
  const records = writeMarkedJson({ name, ...contents, ...named });
  members.unshift({ name: CONTENTS_NAME, file: new Blob([records]) });
  const totalBytes = members.reduce((sum, { file }) => sum + file.size, 0);
  const check = checksummer(totalBytes, onProgress);
  const listed = [];
  for (const member of members) {
    listed.push({ name: member.name, crc32: await check(member.file) });
  }
  const manifest = { format: "inquest-archive", version: ARCHIVE_VERSION, members: listed };
  const first = { name: MANIFEST_NAME, file: new Blob([JSON.stringify(manifest, null, 2)]) };
  return joinTar([first, ...members], new Date());
}

function damaged(place: string, how: string): InputError {
  const problem = `This part of the investigation ${how}, so nothing was restored.`;
  return new InputError({ place, problem, remedy: EXPORT_AGAIN });
}

function memberOf(members: ReadonlyMap<string, Blob>, name: string): Blob {
  const file = members.get(name);
  if (!file) throw damaged(name, "is missing or cut off");
  return file;
}

async function jsonOf(members: ReadonlyMap<string, Blob>, name: string): Promise<Json> {
  const text = await memberOf(members, name).text();
  try {
    return readMarkedJson(text);
  } catch {
    throw damaged(name, "is damaged");
  }
}

/** Checks every byte, and every record but the analyses, which `readResults` lifts and checks. Throws `InputError`. */
export async function readArchive(file: Blob, onProgress: OnProgress = () => {}): Promise<Archive> {
  const found = await splitTar(file, (fraction) => onProgress(fraction / 2));
  const manifest = await jsonOf(found, MANIFEST_NAME);
  // A newer file may differ in everything but its version.
  refuseNewer(holdToStored(manifest, MANIFEST.pick({ version: true })).version, ARCHIVE_VERSION);
  const check = checksummer(file.size, (fraction) => onProgress((1 + fraction) / 2));
  const members = new Map<string, Blob>();
  for (const listed of holdToStored(manifest, MANIFEST).members) {
    if (members.has(listed.name)) throw damaged(listed.name, "is listed twice");
    const copy = memberOf(found, listed.name);
    if ((await check(copy)) !== listed.crc32) throw damaged(listed.name, "fails its checksum");
    members.set(listed.name, copy);
  }
  const records = holdToStored(await jsonOf(members, CONTENTS_NAME), CONTENTS);
  const contract = records.drafts.find(({ id }) => id === CONTRACT_DRAFT);
  if (contract) readContract(contract.text);
  // Only the stores that were checked, so that a file cannot bring run lists, and with them verdicts.
  const checked = Object.entries(records).filter(
    ([store]) => store !== "name" && Object.hasOwn(CONTENTS.shape, store),
  );
  const withFiles = mapFiles(records, (name) => memberOf(members, name));
  const contents = { ...Object.fromEntries(checked), ...withFiles } as Contents;
  return { name: records.name, contents };
}
