import type { AnswerMeaning } from "../core/audit/annotate/answers.ts";
import type { ToolRoleOverrides } from "../core/audit/annotate/tool-roles.ts";
import type { AuditSettings } from "../core/audit/audit.ts";
import type { MisreadClaim } from "../core/audit/claims/misread.ts";
import type { AnswersToQuestion } from "../core/audit/contracts/judge-asked-rule.ts";
import { readContract, readSnapshots } from "../core/audit/contracts/read-contract.ts";
import { scopeSnapshots, type TraceFile } from "../core/audit/contracts/snapshot-index.ts";
import { blobBytes } from "../core/io/byte-source.ts";
import { readDocumentText } from "../core/io/document-text.ts";

interface StoredFile {
  id: string;
  path: string;
  file: Blob;
}

/** The settings as the page holds them: unparsed, so that they are cheap to send. */
export interface StoredSettings {
  /** Equal exactly when the rest is. */
  stamp: string;
  /** The part of the stamp that bears on every source. */
  sharedStamp: string;
  toolRoles: ToolRoleOverrides;
  answers: AnswerMeaning[];
  misread: MisreadClaim[];
  contractText?: string;
  /** Empty unless a rule is a question. */
  asked: AnswersToQuestion[];
  snapshotFiles: { path: string; file: Blob }[];
  /** Empty without snapshots, which alone depend on what other runs there are. */
  traces: TraceFile[];
  stateFiles: (StoredFile & {
    isBefore: boolean;
    isLog: boolean;
    isOfCode: boolean;
    version?: string;
    isOlder?: boolean;
  })[];
  /** There is state that bears on verdicts: a rule on its rows, or state of code. */
  isStateUsed: boolean;
  /** Empty without state, against which all runs are held together. */
  traceFiles: StoredFile[];
}

let latest: { stamp: string; settings: AuditSettings } | undefined;

export async function openSettings(stored: StoredSettings): Promise<AuditSettings> {
  const { stamp, toolRoles, answers, misread, contractText, snapshotFiles, traces } = stored;
  if (latest?.stamp === stamp) return latest.settings;
  const snapshots = await Promise.all(
    snapshotFiles.map(async ({ path, file }) =>
      readSnapshots(await readDocumentText(blobBytes(file)), path),
    ),
  );
  const contract = contractText === undefined ? undefined : readContract(contractText);
  const scoped = scopeSnapshots(snapshots.flat(), traces);
  const settings: AuditSettings = {
    toolRoles,
    answers,
    misread,
    contract,
    snapshots: scoped,
    asked: stored.asked,
  };
  if (stored.isStateUsed) {
    const { checkState, openStoredState } = await import("./stored-state.ts");
    const { database, runs } = await openStoredState(stored, settings);
    settings.state = checkState(database, contract ?? { rules: [] }, runs).ofRun;
  }
  latest = { stamp, settings };
  return latest.settings;
}
