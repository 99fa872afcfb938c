import { packetAnalysis } from "../../core/analyses/packet/analysis.ts";
import type { AnalysisResult } from "../../core/analyses/registry.ts";
import { editedName } from "../../core/audit/packets/edited-copy.ts";
import { type ReportedRun, reportedRuns } from "../../core/audit/runs/reported-run.ts";
import { InputError, type Problem } from "../../core/base/input-error.ts";
import { createInvestigation } from "../../core/investigation/create-investigation.ts";
import type {
  InvestigationContent,
  ReportRenderer,
  SourceSummary,
} from "../../core/investigation/investigation.ts";
import { redact } from "../../core/investigation/redaction/redact.ts";
import {
  type RedactionChoices,
  redactsAnything,
} from "../../core/investigation/redaction/redaction.ts";
import { rowsBehind } from "../../core/investigation/redaction/rows-behind.ts";
import { blobBytes } from "../../core/io/byte-source.ts";
import { openStoredPacket, type StoredPacket } from "../stored-packet.ts";
import { openStoredRun, type StoredRun } from "../stored-run.ts";
import { openSettings, type StoredSettings } from "../stored-settings.ts";

export interface ReportOrder {
  content: Omit<InvestigationContent, "runs" | "settings">;
  runs: StoredRun[];
  /** Those that come from no file, such as the lab's episode, and are audited already. */
  simulated: ReportedRun[];
  packets: StoredPacket[];
  settings: StoredSettings;
  choices: RedactionChoices;
  /** What pins and analyses were taken from. It is only searched for values to remove. */
  behind: { runs: StoredRun[]; sources: { id: string; file: Blob }[] };
}

const PREVIEWED_VALUES = 200;
const PREVIEWED_LENGTH = 120;

/** A packet that cannot be checked is listed with its problem, and sinks nothing else. */
async function openPackets(wanted: readonly StoredPacket[]) {
  const packets: AnalysisResult[] = [];
  const sources: SourceSummary[] = [];
  for (const stored of wanted) {
    const { id, file } = stored.source;
    // The problems of an invalid copy are not those of the file either.
    const path = stored.edits.length > 0 ? editedName(stored.source.path) : stored.source.path;
    const source = { id, path, size: file.size, format: "outcome-check" };
    try {
      const { packet, keyProblems } = await openStoredPacket(stored);
      packets.push(packetAnalysis.result({ id, path, ...packet.reported() }));
      sources.push({ ...source, problems: keyProblems });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      sources.push({ ...source, problems: [error.details] });
    }
  }
  return { packets, sources };
}

async function gather(
  order: ReportOrder,
  renderer: ReportRenderer,
  onProgress?: (fraction: number) => void,
) {
  const { content, choices } = order;
  const open = (run: StoredRun, position: number) => {
    onProgress?.(position / order.runs.length);
    return openStoredRun(run);
  };
  try {
    // The user's contract is about their own runs.
    const settings = order.simulated.length > 0 ? {} : await openSettings(order.settings);
    const runs = order.simulated.concat(await reportedRuns(order.runs, open, settings));
    const { packets, sources: ofPackets } = await openPackets(order.packets);
    const sources = content.sources
      .filter(({ id }) => !ofPackets.some((source) => source.id === id))
      .concat(ofPackets);
    const analyses = content.analyses.concat(packets);
    const whole = createInvestigation({ ...content, sources, runs, analyses, settings });
    const behind = await rowsBehind(whole, choices.fields, (id) => {
      const source = order.behind.sources.find((it) => it.id === id);
      return source && blobBytes(source.file);
    });
    for (const stored of redactsAnything(choices) ? order.behind.runs : []) {
      behind.push((await openStoredRun(stored)).pieces.map(({ text }) => text));
    }
    return redact(whole, choices, renderer, behind);
  } catch (error) {
    // An error loses its details on the way to the page.
    if (error instanceof InputError) return error.details;
    throw error;
  }
}

export const tasksWith = (renderer: ReportRenderer) => ({
  async preview(order: ReportOrder) {
    const gathered = await gather(order, renderer);
    if ("problem" in gathered) return gathered;
    const { investigation, values, unmatched } = gathered;
    return {
      redaction: investigation.redaction,
      values: values
        .slice(0, PREVIEWED_VALUES)
        .map((each) => ({ ...each, value: each.value.slice(0, PREVIEWED_LENGTH) })),
      more: Math.max(0, values.length - PREVIEWED_VALUES),
      unmatched,
    };
  },

  /** The title comes back redacted, since the file is named after it. */
  async write(
    order: ReportOrder,
    onProgress: (fraction: number) => void,
  ): Promise<{ title: string; report: Blob } | Problem> {
    const gathered = await gather(order, renderer, onProgress);
    if ("problem" in gathered) return gathered;
    const { investigation } = gathered;
    const report = new Blob([...renderer.render(investigation)], { type: "text/html" });
    return { title: investigation.title, report };
  },
});
