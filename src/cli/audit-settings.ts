import { resolve } from "node:path";
import type { ToolRoleOverrides } from "../core/audit/annotate/tool-roles.ts";
import type { AuditSettings } from "../core/audit/audit.ts";
import type { Snapshot } from "../core/audit/contracts/contract.ts";
import { readContract, readSnapshots } from "../core/audit/contracts/read-contract.ts";
import { scopeSnapshots } from "../core/audit/contracts/snapshot-index.ts";
import { contractAsJson } from "../core/audit/contracts/yaml-contract.ts";
import { runIdsIn } from "../core/audit/runs/count-once.ts";
import { InputError, type Problem } from "../core/base/input-error.ts";
import { readSource } from "../core/formats/read-source.ts";
import type { InputFile } from "./inputs.ts";
import type { PartialOptions } from "./partial-input.ts";
import { parseDocument, readDocument } from "./read-document.ts";
import type { StateOptions } from "./state-options.ts";

export interface SettingsOptions extends PartialOptions, StateOptions {
  contract?: string;
  answers?: string[];
  toolRole?: ToolRoleOverrides;
}

export async function loadAnswers(paths: readonly string[] = []) {
  if (paths.length === 0) return [];
  const { readAnswers } = await import("../core/analyses/ask/answers-file.ts");
  const asked = [];
  for (const path of paths) asked.push(await readDocument(path, readAnswers));
  return asked;
}

export async function loadSettings(options: SettingsOptions): Promise<AuditSettings> {
  const { contract, toolRole: toolRoles } = options;
  if (contract === undefined && options.answers) {
    const problem = "Only the rules of a contract use answers.";
    throw new InputError({ place: "--answers", problem, remedy: "Add --contract." });
  }
  if (contract === undefined) return { toolRoles };
  const asked = await loadAnswers(options.answers);
  return {
    toolRoles,
    asked,
    contract: await readDocument(contract, async (text) =>
      readContract(await contractAsJson(text)),
    ),
  };
}

/** A run is audited as it is read, so the snapshots must be found before any trace is read. */
export async function findSnapshots(candidates: readonly InputFile[]) {
  const files = new Set<InputFile>();
  const found: Snapshot[][] = [];
  const problems: Problem[] = [];
  for (const file of candidates) {
    try {
      // With no format to try, only the start of the file is read.
      const { document: kind } = await readSource(file, { formats: [], onRun() {} });
      if (kind !== "snapshot") continue;
      files.add(file);
      found.push(await parseDocument(file, (text) => readSnapshots(text, file.path)));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      files.add(file);
      problems.push({ ...error.details, file: file.path });
    }
  }
  const traces = await runIdsIn(
    found.length > 0 ? candidates.filter((it) => !files.has(it)) : [],
    scopeSnapshots(found.flat(), [], resolve),
  );
  return { files, snapshots: scopeSnapshots(found.flat(), traces, resolve), problems };
}
