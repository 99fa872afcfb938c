import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { packetAnalysis } from "../core/analyses/packet/analysis.ts";
import { CheckedPacket } from "../core/analyses/packet/checked-packet.ts";
import { checkPacket } from "../core/audit/packets/check-packet.ts";
import { readPacket } from "../core/audit/packets/read-packet.ts";
import { readPublicKeys } from "../core/audit/packets/signatures/keys.ts";
import { recordRun } from "../core/audit/runs/run-record.ts";
import { InputError } from "../core/base/input-error.ts";
import { writeMarkedJson } from "../core/base/marked-json.ts";
import { openRun } from "../core/formats/open-run.ts";
import { readSource } from "../core/formats/read-source.ts";
import { createInvestigation } from "../core/investigation/create-investigation.ts";
import { packInvestigation } from "../core/investigation/embedded-data.ts";
import { memoryBytes } from "../core/io/byte-source.ts";
import { renderer } from "../report/render-report.tsx";
import { corpusPath, fixturePath, hasCorpus, onCorpus } from "../testing/corpus.ts";
import { readText } from "../testing/read.ts";
import { readKept } from "./read-kept.ts";

const REFUND = fixturePath("consequa/timeout-after-commit.json");
const TAU = fixturePath("tau-bench/repeated-ids-wrong-argument.json");

function investigationOf(content) {
  const nothing = { sources: [], runs: [], tags: {}, pins: [], settings: {} };
  return createInvestigation({
    title: "T",
    exportedAt: "2026-01-01T00:00:00Z",
    ...nothing,
    ...content,
  });
}

async function reportOf(content, mostRuns = 3) {
  const bytes = memoryBytes(typeof content === "string" ? readFileSync(content) : content);
  const handles = [];
  const { format } = await readSource({ path: "f", bytes }, { onRun: (_, h) => handles.push(h) });
  const opened = await Promise.all(
    handles.slice(-mostRuns).map((handle) => openRun(bytes, handle)),
  );
  const runs = opened.map((each) => recordRun({ ...each, key: `s:${each.run.id}`, path: "f" }, {}));
  const sources = [{ id: "s", path: "f", size: bytes.size, format, problems: [] }];
  return { data: investigationOf({ sources, runs }), runs: opened.map(({ run }) => run) };
}

// The report's own writer takes only a list of runs.
const packed = (data) =>
  Array.isArray(data.runs)
    ? [...packInvestigation(data)].join("")
    : gzipSync(writeMarkedJson(data)).toString("base64");
const pageOf = (data) =>
  `<!doctype html>\n<script type="application/gzip" id="inquest-data">${packed(data)}</script>`;
const read = (content) => readKept({ path: "r.html", file: new Blob([content]) }, renderer);
const restore = async (data) => (await read(pageOf(data))).contents;

function filesIn(folder) {
  return readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile() && statSync(path).size < 300_000);
}

async function expectRestoredAlike(paths) {
  let restoredRuns = 0;
  for (const path of paths) {
    const { data, runs } = await reportOf(path);
    if (runs.length === 0) continue;
    const { sources, restorations } = await restore(data);
    expect(restorations[0], path).toMatchObject({ runs: runs.length, discrepancies: [] });
    expect((await readText(await sources[0].file.text())).runs, path).toEqual(runs);
    restoredRuns += runs.length;
  }
  expect(restoredRuns).toBeGreaterThan(30);
}

test(
  "the runs of every format come back from a report as they were",
  () => expectRestoredAlike(filesIn(fixturePath())),
  60_000,
);

test.skipIf(!hasCorpus)(
  onCorpus("so do those of real files"),
  () => expectRestoredAlike(filesIn(corpusPath()).filter((_, position) => position % 5 === 0)),
  120_000,
);

test("a run whose file ended in a half-written line is still known to be cut off", async () => {
  const whole = readFileSync(fixturePath("claude-code/split-reply.jsonl"), "utf8");
  const { data, runs } = await reportOf(Buffer.from(`${whole}{"type":"assi`));
  expect(runs[0].cutOff).toBeDefined();
  const { sources } = await restore(data);
  expect((await readText(await sources[0].file.text())).runs).toEqual(runs);
});

test("a changed verdict, a removed finding and a reworded step each show", async () => {
  const { data } = await reportOf(TAU, 1);
  const [record] = structuredClone(data.runs);
  const verdict = record.results.find(({ kind }) => kind === "verdict");
  const finding = record.results.find(({ kind }) => kind === "finding");
  const said = record.run.steps.findIndex(({ kind }) => kind === "message");
  const truth = verdict.sentence;
  verdict.sentence = "All is well.";
  record.results = record.results.filter((result) => result !== finding);
  record.run.steps[said].text = "Never said.";
  const { restorations } = await restore({ ...data, runs: [record] });
  expect(restorations[0].discrepancies).toMatchObject([
    { about: "verdict", reported: "All is well.", recomputed: truth },
    { about: "finding", reported: undefined, recomputed: finding.sentence },
    { about: `step ${said + 1} text`, reported: '"Never said."' },
  ]);
});

test("a stronger basis under the same sentence shows", async () => {
  const { data } = await reportOf(TAU, 1);
  data.runs[0].results.find(({ kind }) => kind === "conduct").basis = "observed";
  const { restorations } = await restore(data);
  expect(restorations[0].discrepancies).toMatchObject([{ about: "conduct: basis" }]);
});

test("a packet is made of its rows and checked again", async () => {
  const text = readFileSync(fixturePath("outcome-check/v2-four-outcomes-odd-ids.json"), "utf8");
  const reported = new CheckedPacket(text, await checkPacket(readPacket(text)), []).reported();
  const data = investigationOf({
    analyses: [packetAnalysis.result({ id: "p", path: "p.json", ...reported })],
  });
  expect((await restore(data)).restorations[0]).toMatchObject({
    requirements: reported.requirements.length,
    discrepancies: [],
  });
  const failed = reported.requirements.find(({ status }) => status === "contradicted");
  failed.status = "confirmed";
  expect((await restore(data)).restorations[0].discrepancies).toMatchObject([
    { subject: failed.id },
  ]);
});

test("a row with an invalid signature confirms nothing once the keys are gone", async () => {
  const example = (name) => readFileSync(`src/ui/views/examples/release-${name}.json`, "utf8");
  const [text, keys] = [example("packet"), readPublicKeys(example("keys"))];
  const check = await checkPacket(readPacket(text), keys);
  const reported = new CheckedPacket(text, check, [{ path: "keys.json", keys }]).reported();
  const { sources, restorations } = await restore(
    investigationOf({
      analyses: [packetAnalysis.result({ id: "p", path: "p.json", ...reported })],
    }),
  );
  const again = await checkPacket(readPacket(await sources[0].file.text()));
  expect(again.counts).toEqual(check.counts);
  expect(restorations[0].discrepancies).toMatchObject([{ subject: "backup-restores" }]);
  expect(restorations[0].caveats.join()).toContain("1 row of p.json had an invalid signature");
});

test("an analysis that its view cannot draw is left out by name", async () => {
  const heading = { title: "Odd", sentence: "", basis: "deduced", savedAt: 1, runs: [], data: {} };
  const analyses = ["board", "future"].map((kind) => ({ ...heading, id: kind, kind }));
  const restored = await restore(investigationOf({ analyses }));
  expect(restored.analyses).toEqual([]);
  expect(restored.restorations[0].caveats.join().match(/“Odd” was left out/g)).toHaveLength(2);
});

test.each([
  ["a BOM and CRLF", (page) => `\uFEFF${page.replaceAll("\n", "\r\n")}`],
  ["UTF-16", (page) => Buffer.from(`\uFEFF${page}`, "utf16le")],
  ["gzip", (page) => gzipSync(page)],
])("a report saved with %s is restored", async (_, save) => {
  const { contents } = await read(save(pageOf((await reportOf(REFUND)).data)));
  expect(contents.restorations[0]).toMatchObject({ runs: 1, discrepancies: [] });
});

test("a newer, cut-off or misshapen report is refused, and another page is passed over", async () => {
  const { data } = await reportOf(REFUND);
  await expect(restore({ ...data, version: 99 })).rejects.toThrow("newer Inquest");
  await expect(read(pageOf(data).slice(0, -40))).rejects.toThrow("cut off");
  await expect(restore({ ...data, tags: { run: [{}] } })).rejects.toThrow("/tags/run/0");
  expect(await read("<!doctype html><p>Hello")).toBeUndefined();
});

test("an investigation file that was gzipped is restored, and refused if that is cut off", async () => {
  const zipped = gzipSync(readFileSync(fixturePath("stored/archive-1.inquest")));
  expect((await read(zipped)).contents.sources).not.toEqual([]);
  await expect(read(zipped.subarray(0, -20))).rejects.toThrow("gzip data is damaged or cut off");
});

function placesIn(value) {
  if (typeof value !== "object" || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])]);
}

test("with any one value replaced, a report is restored or clearly refused", async () => {
  const { data } = await reportOf(REFUND);
  const odd = fc.constantFrom(null, undefined, -1, "x", "__proto__", [], {}, [null], 10n ** 30n);
  const property = fc.asyncProperty(fc.nat(), odd, async (choice, value) => {
    const changed = structuredClone(data);
    const places = placesIn(changed);
    const [holder, key] = places[choice % places.length];
    holder[key] = value;
    await restore(changed).catch((error) => expect(error).toBeInstanceOf(InputError));
  });
  await fc.assert(property, { seed: 11, numRuns: 200 });
}, 60_000);
