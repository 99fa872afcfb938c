// What commands keep of each run. A keeper is named by plain data, so that any thread can be one.
import { answersSeen, callsOf } from "../core/audit/annotate/call-endings.ts";
import { classifyTools } from "../core/audit/annotate/tool-roles.ts";
import { type AuditSettings, auditRun } from "../core/audit/audit.ts";
import { priceRun } from "../core/audit/cost/price-run.ts";
import { auditedRun } from "../core/audit/file-audit.ts";
import { runRow } from "../core/audit/runs/run-row.ts";
import { hashOf } from "../core/base/json-hash.ts";
import type { RunHandle } from "../core/formats/open-run.ts";
import { concernsOf, sealed } from "../core/investigation/gate/concerns.ts";
import type { Run } from "../core/model/run.ts";
import { runTitle } from "../core/model/run-title.ts";

/** `index` counts from 1. */
export interface Shard {
  index: number;
  count: number;
}

/** By the run alone, so that neither its file nor the other runs move it. Many runs share an id. */
function isInShard(run: Run, { index, count }: Shard): boolean {
  const hash = hashOf([run.id, runTitle(run) ?? "", run.steps.length]);
  return Number.parseInt(hash.slice(-6), 36) % count === index - 1;
}

/** Of another shard's run, only what bears on the others. */
export function keepAudited(run: Run, settings: AuditSettings, shard?: Shard) {
  const called = new Set<string>();
  for (const step of run.steps) if (step.kind === "call") called.add(step.tool);
  const tools = [...called];
  if (shard && !isInShard(run, shard)) {
    const { attempts } = callsOf(run, classifyTools(run, settings.toolRoles, settings.answers));
    return { tools, answers: answersSeen(attempts) };
  }
  const audit = auditRun(run, settings);
  const found = concernsOf(run, audit, settings.contract);
  // An effect trace tells 1.0 from 1, which a message between threads does not.
  const concerns = shard || run.effects ? found.map(sealed) : found;
  return { tools, answers: audit.answers, audited: { run: auditedRun(run, audit), concerns } };
}

export function keepRow(run: Run, handle: RunHandle, settings: AuditSettings) {
  const { statements, answers } = auditRun(run, settings);
  const row = runRow({ key: "", path: "", cost: priceRun(run) }, run, statements);
  return { row, handle, answers };
}

export type KeeperName = { name: "audited"; shard?: Shard } | { name: "row" };

export function keeperNamed(keeper: KeeperName) {
  return keeper.name === "row"
    ? keepRow
    : (run: Run, _: RunHandle, settings: AuditSettings) => keepAudited(run, settings, keeper.shard);
}
