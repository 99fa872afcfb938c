import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { transferRecord } from "../../../testing/recorded-transfers.ts";
import type { Problem } from "../../base/input-error.ts";
import { jsonLines } from "../../base/json-text.ts";
import { memoryBytes } from "../../io/byte-source.ts";
import type { RecordPlace } from "../../io/split-records.ts";
import { type ReadRecordsOptions, readRecords } from "./read-records.ts";
import type { DecisionRecord } from "./record.ts";

async function read(content: Buffer | string, options?: ReadRecordsOptions) {
  const records: DecisionRecord[] = [];
  const places: RecordPlace[] = [];
  const onRecord = (record: DecisionRecord, place: RecordPlace) => {
    records.push(record);
    places.push(place);
  };
  await readRecords(memoryBytes(Buffer.from(content)), onRecord, options);
  return { records, places };
}

const RECORDS = [transferRecord(1, { decision_id: "é\u2028😀" }), transferRecord(9000)];
const TEXT = jsonLines(...RECORDS);

test.each([
  ["a BOM and CRLF", `\ufeff${TEXT.replaceAll("\n", "\r\n\r\n")}`],
  ["no last line feed", TEXT.trimEnd()],
  ["UTF-16", Buffer.from(`\ufeff${TEXT}`, "utf16le")],
  ["gzip", gzipSync(TEXT)],
])("reads a file with %s", async (_, content) => {
  expect((await read(content)).records).toEqual(RECORDS);
});

test("places lines that cross chunks or outgrow them", async () => {
  const records = [700_000, 700_000, 2_500_000, 1].map((length) =>
    transferRecord(1, { ts: "é".repeat(length / 2) }),
  );
  const bytes = Buffer.from(`\n${jsonLines(...records)}`);
  const { places } = await read(bytes);
  expect(places.map(({ line }) => line)).toEqual([2, 3, 4, 5]);
  const cut = places.map(({ start, end }) => JSON.parse(bytes.toString("utf8", start, end)));
  expect(cut).toEqual(records);
});

test("keeps long integers and Python's Infinity as values", async () => {
  const { records } = await read(
    '{"decision_id": "a", "compared": {"value": 9007199254740993}}\n' +
      '{"decision_id": "b", "policy": {"resolved_value": -Infinity}}',
  );
  expect(records[0]?.compared?.value).toBe(9007199254740993n);
  expect(records[1]?.policy?.resolved_value).toBe(-Infinity);
});

test("gives the records before a half-written line", async () => {
  const problems: Problem[] = [];
  const { records } = await read(TEXT + TEXT.slice(0, 50), {
    onProblem: (problem) => problems.push(problem),
  });
  expect(records).toEqual(RECORDS);
  expect(problems).toMatchObject([{ place: expect.stringContaining("line 3") }]);
  expect(problems[0]?.remedy).toContain("Every whole record was read");
});
