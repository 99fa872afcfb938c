import { readResults } from "../core/analyses/stored.ts";
import type { Json } from "../core/base/json.ts";
import { dataOfReport } from "../core/investigation/embedded-data.ts";
import type { ReportRenderer } from "../core/investigation/investigation.ts";
import type { Restoration } from "../core/investigation/restoration.ts";
import { blobBytes } from "../core/io/byte-source.ts";
import { readDocumentText } from "../core/io/document-text.ts";
import { damagedGzip, isGzip } from "../core/io/gzip.ts";
import { asUtf8 } from "../core/io/utf8-source.ts";
import { type Archive, readArchive } from "../storage/archive.ts";
import { MANIFEST_NAME } from "../storage/archive-names.ts";
import { archiveOfReport } from "../storage/from-report.ts";
import type { DroppedFile } from "./tasks/files.ts";

type OnProgress = (fraction: number) => void;

const OTHER_TEXT =
  "The text of the page is not what this Inquest writes from its data: it was edited or saved anew, or another version wrote it. Only the data was checked.";

async function unzipped(file: Blob): Promise<Blob> {
  if (!isGzip(new Uint8Array(await file.slice(0, 4).arrayBuffer()))) return file;
  const stream = file.stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).blob().catch(() => {
    throw damagedGzip();
  });
}

async function readEither(
  { path, file }: DroppedFile,
  renderer: ReportRenderer,
  onProgress: OnProgress,
) {
  const bytes = blobBytes(file);
  const head = await (await asUtf8(bytes)).read(0, MANIFEST_NAME.length);
  if (new TextDecoder().decode(head) === MANIFEST_NAME) {
    return readArchive(await unzipped(file), onProgress);
  }
  const page = await readDocumentText(bytes, "windows-1252");
  const data = dataOfReport(page);
  if (!data) return undefined;
  const archive = await archiveOfReport(data as unknown as Json, path, onProgress);
  if (!renderer.shows(page, data)) archive.contents.restorations[0]?.caveats.unshift(OTHER_TEXT);
  return archive;
}

function withCheckedAnalyses(
  { name, contents }: Archive,
  path: string,
  { canDraw }: ReportRenderer,
): Archive {
  const { results: analyses, leftOut } = readResults(contents.analyses, canDraw);
  if (leftOut.length === 0) return { name, contents: { ...contents, analyses } };
  const nothing = { runs: 0, results: 0, requirements: 0, discrepancies: [], caveats: [] };
  const noted: Restoration = contents.restorations[0] ?? { id: "archive", path, ...nothing };
  const restorations = [{ ...noted, caveats: [...leftOut, ...noted.caveats] }];
  return { name, contents: { ...contents, analyses, restorations } };
}

/** An exported investigation or a report. Undefined for any other page. Throws `InputError`. */
export async function readKept(
  dropped: DroppedFile,
  renderer: ReportRenderer,
  onProgress: OnProgress = () => {},
) {
  const archive = await readEither(dropped, renderer, onProgress);
  return archive && withCheckedAnalyses(archive, dropped.path, renderer);
}
