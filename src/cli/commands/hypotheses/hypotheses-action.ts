import { GUARD_VERDICT_LABELS } from "../../../core/analyses/board/guard.ts";
import { importBoard } from "../../../core/analyses/board/import-board.ts";
import { guardHypotheses } from "../../../core/analyses/board/manifest.ts";
import { readGuardInput } from "../../../core/analyses/board/read-guard-input.ts";
import { boardRecords } from "../../../core/analyses/board/records.ts";
import { EXIT } from "../../exit.ts";
import { readDocument } from "../../read-document.ts";
import { printJson, printLines } from "../../terminal.ts";
import type { HypothesesOptions } from "./hypotheses.ts";

export async function runHypotheses(path: string, options: HypothesesOptions): Promise<void> {
  const report = await readDocument(path, (text) => {
    const input = readGuardInput(text);
    const records = options.records && { records: boardRecords(importBoard(input)) };
    return { ...guardHypotheses(input), ...records };
  });
  process.exitCode = report.action === "HALT" ? EXIT.evidenceSaysNo : EXIT.fine;
  if (options.json || options.records) return printJson(report);
  printLines([
    `${report.action}: ${report.verdict}`,
    `${GUARD_VERDICT_LABELS[report.verdict]}. ${report.directive}`,
    ...report.warnings.map((warning) => `Warning: ${warning}`),
    `Manifest digest: ${report.manifest_digest}`,
  ]);
}
