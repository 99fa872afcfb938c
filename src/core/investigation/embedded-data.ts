import { Gzip, gunzipSync, strFromU8, strToU8 } from "fflate";
import { EXPORT_AGAIN, InputError } from "../base/input-error.ts";
import { LIMITS } from "../base/limits.ts";
import { readMarkedJson, writeMarkedJson } from "../base/marked-json.ts";
import { REPORT_START } from "../formats/unrecognised.ts";
import { type Investigation, openInvestigation } from "./investigation.ts";

export const DATA_ELEMENT_ID = "inquest-data";

const PACKED_AT_ONCE = 60 * 1024;

/**
 * Gzipped JSON in base64, in which no recorded text can be taken for markup. It comes in pieces,
 * since the JSON of thousands of runs is many times as large as their report.
 */
export function* packInvestigation({ runs, ...rest }: Investigation): Generator<string> {
  let packed = "";
  const gzip = new Gzip({ mtime: 0 }, (bytes) => {
    packed += strFromU8(bytes, true);
  });
  let json = `${writeMarkedJson(rest).slice(0, -1)},"runs":[`;
  for (const [at, run] of runs.entries()) {
    json += (at > 0 ? "," : "") + writeMarkedJson(run);
    if (json.length < PACKED_AT_ONCE) continue;
    gzip.push(strToU8(json));
    json = "";
    // Only whole groups of three bytes need no padding.
    const whole = packed.length - (packed.length % 3);
    yield btoa(packed.slice(0, whole));
    packed = packed.slice(whole);
  }
  gzip.push(strToU8(`${json}]}`), true);
  yield btoa(packed);
}

export function unpackInvestigation(packed: string): Investigation {
  const json = strFromU8(gunzipSync(strToU8(atob(packed), true)));
  return openInvestigation(readMarkedJson(json));
}

// A dropped report is only ever text: it is searched for its data, and never parsed as a page.
const DATA_START = new RegExp(`<script[^<>]{0,100}\\bid="${DATA_ELEMENT_ID}"[^<>]{0,100}>`);
const CUT_OFF_REPORT = "The report is cut off.";
const MOST_DATA_BYTES = 2 * LIMITS.documentBytes;

function refusal(problem: string): InputError {
  return new InputError({ place: `#${DATA_ELEMENT_ID}`, problem, remedy: EXPORT_AGAIN });
}

/** Gzip ends with the unpacked size, and no more than that is unpacked. */
function unpackedSize(packed: string): number {
  const end = Uint8Array.from(atob(packed.slice(-12)).slice(-4), (byte) => byte.charCodeAt(0));
  return new DataView(end.buffer).getUint32(0, true);
}

/** Undefined for a page that is no report. Only its format and version are checked. */
export function dataOfReport(page: string): Investigation | undefined {
  const found = DATA_START.exec(page);
  if (!found) {
    if (!REPORT_START.test(page)) return undefined;
    throw refusal(page.includes("</html>") ? "The report has lost its data." : CUT_OFF_REPORT);
  }
  const start = found.index + found[0].length;
  const end = page.indexOf("<", start);
  if (end < 0) throw refusal(CUT_OFF_REPORT);
  const packed = page.slice(start, end).replace(/\s/g, "");
  try {
    if (unpackedSize(packed) <= MOST_DATA_BYTES) return unpackInvestigation(packed);
  } catch (error) {
    throw error instanceof InputError ? error : refusal("The report's data is damaged.");
  }
  throw refusal(`The report's data is damaged, or past ${MOST_DATA_BYTES / 2 ** 20} MiB unpacked.`);
}
