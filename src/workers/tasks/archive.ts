import { InputError, type Problem } from "../../core/base/input-error.ts";
import type { ReportRenderer } from "../../core/investigation/investigation.ts";
import { type Archive, writeArchive } from "../../storage/archive.ts";
import { readKept } from "../read-kept.ts";
import type { DroppedFile } from "./files.ts";

export const tasksWith = (renderer: () => Promise<ReportRenderer>) => ({
  write: writeArchive,

  async read(
    dropped: DroppedFile,
    onProgress: (fraction: number) => void,
  ): Promise<Archive | Problem | undefined> {
    try {
      return await readKept(dropped, await renderer(), onProgress);
    } catch (error) {
      // An error loses its details on the way to the page.
      if (error instanceof InputError) return { ...error.details, file: dropped.path };
      throw error;
    }
  },
});
