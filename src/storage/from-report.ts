import { askedIn } from "../core/analyses/ask/reviewed-rows.ts";
import type { ReportedPacket } from "../core/analyses/packet/packet-record.ts";
import type { AnalysisResult } from "../core/analyses/registry.ts";
import { readResults } from "../core/analyses/stored.ts";
import type { AuditSettings } from "../core/audit/audit.ts";
import { writeContract } from "../core/audit/contracts/contract.ts";
import { readContract } from "../core/audit/contracts/read-contract.ts";
import { editedName } from "../core/audit/packets/edited-copy.ts";
import { markOfTag } from "../core/audit/runs/marks.ts";
import { groupBy } from "../core/base/group-by.ts";
import { InputError } from "../core/base/input-error.ts";
import type { Json } from "../core/base/json.ts";
import { stringifyJson } from "../core/base/json-text.ts";
import { plural } from "../core/base/text.ts";
import { type RunPieces, writeReportedSource } from "../core/formats/reported-source.ts";
import { misreading } from "../core/investigation/dismissals.ts";
import type { Pin } from "../core/investigation/pins.ts";
import { recomputePacket } from "../core/investigation/recompute-packet.ts";
import { type ClaimedRun, formatOf, recomputeRun } from "../core/investigation/recompute-runs.ts";
import { type ReportData, readReport } from "../core/investigation/report-shape.ts";
import type { Restoration } from "../core/investigation/restoration.ts";
import { REPORT_DROP } from "../core/investigation/restoration.ts";
import { sourceIdOf } from "../core/model/run-key.ts";
import type { Archive } from "./archive.ts";
import { CONTRACT_DRAFT, type StoredSource } from "./database.ts";

const RUNS_A_STEP = 20;
const ALWAYS =
  "Agreement shows that the conclusions follow from the evidence in the report. It cannot show that this evidence is the original's.";

type Rebuilt = Pick<StoredSource, "id" | "path" | "file">;

/** A report's runs may be redacted, which must not pass for a change that voids their answers. */
function withoutVersions(analysis: AnalysisResult): AnalysisResult {
  if (analysis.kind !== "ask") return analysis;
  const runs = analysis.data.runs.map(({ version: _, ...run }) => run);
  return { ...analysis, data: { ...analysis.data, runs } };
}

function caveatsOf({ settings, redaction }: ReportData, analyses: AnalysisResult[]): string[] {
  return [
    ALWAYS,
    analyses.length > 0 &&
      `${plural(analyses.length, "saved analysis is", "saved analyses are")} taken as reported, and not computed again.`,
    settings.contract &&
      "A report holds no snapshots or databases, so a rule that read one may differ until it is added.",
    redaction && "Values were redacted before export, so results that rested on them may differ.",
  ].filter((caveat) => typeof caveat === "string");
}

/** One thing that cannot be read must not sink the rest. */
async function tried<Value>(what: string, { caveats }: Restoration, work: () => Value) {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    caveats.push(`${what} was left out. ${error.details.problem}`);
    return undefined;
  }
}

async function rebuildRuns(
  report: ReportData,
  settings: AuditSettings,
  restoration: Restoration,
  onProgress: (fraction: number) => void,
): Promise<Rebuilt[]> {
  const formats = new Map(report.sources.map(({ id, format }) => [id, format]));
  const rebuilt: Rebuilt[] = [];
  for (const [id, runs] of groupBy(report.runs as ClaimedRun[], ({ key }) => sourceIdOf(key))) {
    const [first] = runs;
    const format = first && formatOf(formats.get(id), first);
    if (!format) {
      restoration.caveats.push(`${first?.path} was left out. Its format is unknown here.`);
      continue;
    }
    const found: RunPieces[] = [];
    for (const run of runs) {
      const recompute = () => recomputeRun(run, format, settings);
      const again = await tried(`Run ${run.run.id}`, restoration, recompute);
      if (!again) continue;
      found.push(again.found);
      restoration.runs += 1;
      restoration.results += again.results;
      for (const each of again.discrepancies) restoration.discrepancies.push(each);
      if (restoration.runs % RUNS_A_STEP === 0) onProgress(restoration.runs / report.runs.length);
    }
    if (found.length === 0) continue;
    rebuilt.push({ id, path: first.path, file: writeReportedSource(format.id, found) });
  }
  return rebuilt;
}

async function rebuildPackets(packets: ReportedPacket[], restoration: Restoration) {
  const rebuilt: Rebuilt[] = [];
  for (const packet of packets) {
    const again = await tried(packet.path, restoration, () => recomputePacket(packet));
    if (!again) continue;
    restoration.requirements += again.requirements;
    for (const each of again.discrepancies) restoration.discrepancies.push(each);
    restoration.caveats.push(...again.caveats);
    const path = packet.edited ? editedName(packet.path) : packet.path;
    rebuilt.push({ id: packet.id, path, file: new Blob([again.text]) });
  }
  return rebuilt;
}

/**
 * The investigation that a report's data gives. No verdict is taken from it: its sources are made
 * of the evidence that it holds, and audited like any other. Throws `InputError`.
 */
export async function archiveOfReport(
  data: Json,
  path: string,
  onProgress: (fraction: number) => void = () => {},
): Promise<Archive> {
  const report = readReport(data);
  const { results, leftOut } = readResults(report.analyses);
  // A packet becomes a source again, and is checked anew.
  const packets = results.flatMap((it) => (it.kind === "packet" ? it.data : []));
  const analyses = results.filter(({ kind }) => kind !== "packet").map(withoutVersions);
  const restoration: Restoration = {
    id: REPORT_DROP,
    path,
    runs: 0,
    results: 0,
    requirements: 0,
    discrepancies: [],
    caveats: leftOut.concat(caveatsOf(report, analyses)),
  };
  const { toolRoles = {}, answers = [], misread = [], contract: claimed } = report.settings;
  const contract =
    claimed &&
    (await tried("The contract", restoration, () => readContract(stringifyJson(claimed as Json))));
  const rebuilt = [
    ...(await rebuildRuns(
      report,
      { toolRoles, answers, misread, contract, asked: askedIn(analyses).map(({ data }) => data) },
      restoration,
      onProgress,
    )),
    ...(await rebuildPackets(packets, restoration)),
  ];
  const addedAt = Date.now();
  // The rebuilt sources hold only what was read, so the report is the only witness of the rest.
  const unread = report.sources
    .flatMap(({ problems = [] }) => problems)
    .concat(report.unread ?? []);
  const notes = new Map(report.markNotes?.map(({ run, comment }) => [run, comment]));
  const roles = new Map(Object.entries(toolRoles));
  const meanings = groupBy(answers, ({ tool }) => tool);
  const contents = {
    sources: rebuilt.map((source, position) => ({
      ...source,
      dropId: REPORT_DROP,
      position,
      addedAt,
    })),
    tags: Object.entries(report.tags).flatMap(([run, names]) =>
      names.map((name) => ({
        run,
        name,
        ...(markOfTag(name) && notes.has(run) && { note: notes.get(run) }),
      })),
    ),
    pins: report.pins.map(({ stale, ...pin }) => pin as Pin),
    // The runs that showed what an answer means may not be in the report, so that is kept as well.
    toolRoles: [...new Set([...roles.keys(), ...meanings.keys()])].map((tool) => ({
      tool,
      ...(roles.has(tool) && { role: roles.get(tool) }),
      ...(meanings.has(tool) && { answers: meanings.get(tool) }),
    })),
    drafts: contract ? [{ id: CONTRACT_DRAFT, text: writeContract(contract) }] : [],
    analyses,
    restorations: [restoration],
    drops: unread.length > 0 ? [{ id: REPORT_DROP, manifests: [], setAside: [], unread }] : [],
    dismissals: misread.map(({ run, ...claim }, at) =>
      misreading(`misread-${at}`, run, run.slice(run.indexOf(":") + 1), claim),
    ),
    calibrations: [],
    labReplies: [],
    labProgress: [],
  };
  return { name: report.title, contents };
}
