// What an import does first. These load without the audit.
import { type Remote, releaseProxy } from "comlink";
import { gatherSources } from "../../core/formats/gather-sources.ts";
import { outlineSource, type RowBatch } from "../../core/investigation/source-rows.ts";
import { blobBytes, type SourceFile, sameBytes } from "../../core/io/byte-source.ts";
import type { StoredSource } from "../../storage/database.ts";

export interface DroppedFile {
  path: string;
  file: Blob;
  side?: StoredSource["side"];
  followed?: StoredSource["followed"];
}

export type RowSink = (rows: RowBatch, fraction: number) => void;

/** The rows travel on their own channel, so the answer could otherwise overtake them. */
export async function delivering<Answer>(
  sink: RowSink,
  work: (onRows: RowSink) => Promise<Answer>,
) {
  const remoteSink = sink as Remote<RowSink>;
  let delivered: Promise<void> | undefined;
  const answer = await work((rows, fraction) => {
    delivered = remoteSink(rows, fraction);
  });
  await delivered;
  remoteSink[releaseProxy]();
  return answer;
}

export const tasks = {
  async sortDrop(files: DroppedFile[]) {
    const given = files.map(({ path, file }) => ({ path, file, bytes: blobBytes(file) }));
    const blobs = new Map(given.map(({ bytes, file }) => [bytes, file]));
    const sorted = await gatherSources(given);
    const toRead: DroppedFile[] = [];
    for (const { path, bytes } of sorted.toRead) {
      const file = blobs.get(bytes) ?? new Blob([(await bytes.read(0, bytes.size)) as BlobPart]);
      toRead.push({ path, file });
    }
    return {
      toRead,
      joined: new Map(sorted.toRead.map(({ path, joined = [] }: SourceFile) => [path, joined])),
      problems: sorted.problems,
      setAside: sorted.setAside.map(({ file, reason }) => ({ path: file.path, reason })),
      manifests: sorted.manifests,
    };
  },

  sameBytes: (first: Blob, second: Blob) => sameBytes(blobBytes(first), blobBytes(second)),

  outline: ({ id, path, file }: DroppedFile & { id: string }, sink: RowSink) =>
    delivering(sink, (onRows) => outlineSource({ id, path, bytes: blobBytes(file) }, onRows)),
};
