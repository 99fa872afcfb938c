import { readFileSync } from "node:fs";
import { classifyTools } from "../core/audit/annotate/tool-roles.ts";
import { auditRun } from "../core/audit/audit.ts";
import { EMPTY_CONTRACT, type Rule, writeContract } from "../core/audit/contracts/contract.ts";
import { readContract } from "../core/audit/contracts/read-contract.ts";
import { auditedRun } from "../core/audit/file-audit.ts";
import { checkState } from "../core/audit/state/check-state.ts";
import { databasesOf, openState, type StateFile } from "../core/audit/state/open-state.ts";
import { proposeJoins } from "../core/audit/state/propose.ts";
import { runCalls } from "../core/audit/state/run-calls.ts";
import { memoryBytes } from "../core/io/byte-source.ts";
import type { Run } from "../core/model/run.ts";

export function stateFile(path: string, content: string | Uint8Array): StateFile {
  return {
    path,
    bytes: memoryBytes(typeof content === "string" ? new TextEncoder().encode(content) : content),
  };
}

/** The database after a script, and with `changes` also the one from before them. */
export async function sqliteFiles(script: string, changes?: string): Promise<StateFile[]> {
  const files = await databasesOf(changes === undefined ? [script] : [script, changes]);
  return files.map((content, at) =>
    at < files.length - 1
      ? { ...stateFile("before.db", content), isBefore: true }
      : stateFile("shop.db", content),
  );
}

/** Audits runs against state under some rules, or else under the proposed ones. */
export async function auditAgainst(files: StateFile[], given: Run[], rules?: Rule[]) {
  const database = await openState(files);
  const runs = given.map((run, at) => ({ ...run, id: String(at + 1) }));
  const calls = runs.map((run) => runCalls(run, classifyTools(run), "runs.json"));
  const { proposals, uncovered } = proposeJoins(database, calls);
  const contract = readContract(
    writeContract({ ...EMPTY_CONTRACT, rules: rules ?? proposals.map(({ rule }) => rule) }),
  );
  const checked = checkState(database, contract, calls);
  const audited = runs.map((run) =>
    auditedRun(run, auditRun(run, { contract, state: checked.ofRun })),
  );
  const unaccounted = checked.unaccounted();
  database.close();
  return {
    ...{ ...checked, unaccounted, uncovered, runs: audited },
    proposed: proposals.map(({ sentence, support }) => `${sentence}: ${support}`),
    outcomes: audited.map(({ outcome }) => outcome),
  };
}

export const SUPPORT_RUNS = "src/ui/views/examples/support-desk.jsonl";

/** The first screen's example, before its runs and after them. */
export function exampleDatabases(): Promise<Uint8Array[]> {
  const sql = readFileSync("src/ui/views/examples/support-desk.sql", "utf8");
  return databasesOf(sql.split(/^-- What the runs left behind.*$/m));
}
