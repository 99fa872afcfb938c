// The two steps that read a Parquet file's bytes. What they take and give can cross to a thread.
import { type FileMetaData, parquetMetadata, parquetReadObjects } from "hyparquet";
import { compressors } from "hyparquet-compressors";

export const decoding = {
  metadata: async (footer: ArrayBuffer): Promise<FileMetaData> => parquetMetadata(footer),

  /** `metadata` lists one row group, and `bytes` are those of the file from `start` on. */
  rows(metadata: FileMetaData, bytes: ArrayBuffer, start: number): Promise<unknown[]> {
    const byteLength = start + bytes.byteLength;
    const slice = (from: number, to = byteLength) => bytes.slice(from - start, to - start);
    return parquetReadObjects({ file: { byteLength, slice }, metadata, compressors });
  },
};
