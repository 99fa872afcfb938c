// Each worker opens the state for itself, and keeps it while the files stay the same.

import type { AuditSettings } from "../core/audit/audit.ts";
import type { StateDatabase } from "../core/audit/state/database.ts";
import { openState } from "../core/audit/state/open-state.ts";
import { callsIn, type RunCalls } from "../core/audit/state/run-calls.ts";
import { blobBytes } from "../core/io/byte-source.ts";
import type { StoredSettings } from "./stored-settings.ts";

export { checkState } from "../core/audit/state/check-state.ts";

let opened: { key: string; database: StateDatabase } | undefined;
let read: { key: string; runs: RunCalls[] } | undefined;

export async function openStoredState(
  { stateFiles, traceFiles }: StoredSettings,
  settings: AuditSettings,
) {
  const stateKey = JSON.stringify(
    stateFiles.map(({ id, isBefore, version, isOlder }) => [id, isBefore, version, isOlder]),
  );
  if (opened?.key !== stateKey) {
    opened?.database.close();
    opened = undefined;
    const files = stateFiles.map((each) => ({ ...each, bytes: blobBytes(each.file) }));
    opened = { key: stateKey, database: await openState(files) };
  }
  const runsKey = JSON.stringify([
    traceFiles.map(({ id, file }) => [id, file.size]),
    settings.toolRoles,
    settings.answers,
  ]);
  if (read?.key !== runsKey) {
    const files = traceFiles.map(({ path, file }) => ({ path, bytes: blobBytes(file) }));
    read = { key: runsKey, runs: await callsIn(files, settings) };
  }
  return { database: opened.database, runs: read.runs };
}
