import type { Problem } from "../base/input-error.ts";
import { LIMITS, sourceTooLarge } from "../base/limits.ts";
import type { ByteSource, SourceFile } from "../io/byte-source.ts";
import { isParquet } from "../io/table-files.ts";
import { asUtf8, type ByteReader } from "../io/utf8-source.ts";
import { opensAsDecisions } from "./decisions/recognise.ts";
import { DOCUMENTS } from "./documents.ts";
import { detect, sampleOf } from "./reader/detect.ts";
import { Reader } from "./reader/reader.ts";
import type { ReadOptions, SourceReading } from "./reader/reading.ts";
import { asRecords } from "./reader/table-rows.ts";
import { FORMATS, WHAT_IS_READ } from "./registry.ts";
import { describeUnrecognised, isProseOrCode } from "./unrecognised.ts";

export type { ReadOptions, SourceReading };

const HEAD_BYTES = 512;
/** The rows of a table are alike, so the first ones tell. */
const ROWS_WEIGHED_BYTES = 4 * 1024 * 1024;
const REPORTED_SOURCE_START = '{"format":"inquest-reported-source"';

/** Reads every run that can be read. Bad input never throws: it is listed in the result. */
export async function readSource(file: SourceFile, options: ReadOptions): Promise<SourceReading> {
  const reading = await readContent(file, options);
  const problems = reading.problems.map((problem) => ({ ...problem, file: file.path }));
  return { ...reading, problems };
}

async function readContent(
  { path, bytes }: SourceFile,
  options: ReadOptions,
): Promise<SourceReading> {
  if (bytes.size > LIMITS.sourceBytes) return unread(sourceTooLarge(), false);
  const { formats = FORMATS } = options;
  const source = await asUtf8(bytes);
  // Reading an entry of an archive may throw, which only the reader is ready for.
  if (!source.entries && (await isReportedSource(source))) {
    return (await import("./reported-source.ts")).readReportedSource(bytes, options);
  }
  const mayBeTrace = source.entries || !isProseOrCode(path, await source.read(0, HEAD_BYTES));
  const rows = mayBeTrace ? await asRecords(bytes) : source;
  const inRows = rows === source ? undefined : await detect(rows, formats, ROWS_WEIGHED_BYTES);
  const detection = inRows?.format
    ? inRows
    : await detect(source, mayBeTrace && !inRows ? formats : []);
  if (options.outline && !detection.format?.runId) {
    return { format: null, runCount: 0, repairs: [], problems: [], foreign: false };
  }
  if (detection.format)
    return new Reader(rows, detection.format, { ...options, formats }).read(detection.layout);
  if (source.failure) return unread(source.failure, false);
  const sample = sampleOf(detection.prefix);
  const document =
    DOCUMENTS.find((type) => type.detect(sample))?.kind ??
    (opensAsYamlContract(detection.prefix) ? "contract" : undefined) ??
    (opensAsDecisions(detection.prefix) ? "decisions" : await votesIn(bytes, detection.prefix));
  if (document) {
    return { format: null, runCount: 0, repairs: [], problems: [], foreign: false, document };
  }
  const { problem, foreign } = describeUnrecognised(detection, path, WHAT_IS_READ);
  // It may have held runs, so it must not be skipped as a stray.
  if (rows.failure && (await isParquet(bytes))) return unread(rows.failure, false);
  return unread(rows.failure ?? problem, foreign);
}

async function isReportedSource(source: ByteReader): Promise<boolean> {
  const start = await source.read(0, REPORTED_SOURCE_START.length);
  return new TextDecoder().decode(start) === REPORTED_SOURCE_START;
}

function opensAsYamlContract(prefix: Uint8Array): boolean {
  return /^format: *["']?inquest-contract\b/m.test(
    new TextDecoder().decode(prefix.subarray(0, 4096)),
  );
}

async function votesIn(bytes: ByteSource, prefix: Uint8Array): Promise<"votes" | undefined> {
  const { isWorkbookOfVotes, opensAsVotes } = await import("./tables/recognise.ts");
  return opensAsVotes(prefix) || (await isWorkbookOfVotes(bytes)) ? "votes" : undefined;
}

export function unread(problem: Problem, foreign: boolean): SourceReading {
  return { format: null, runCount: 0, repairs: [], problems: [problem], foreign };
}
