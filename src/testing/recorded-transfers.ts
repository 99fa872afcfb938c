import { Recorder } from "../core/analyses/decisions/capture/recorder.ts";
import { type DecisionSink, memorySink } from "../core/analyses/decisions/capture/sinks.ts";
import { WhatIfIndexer } from "../core/analyses/decisions/what-if/indexer.ts";
import type { DecisionRecord } from "../core/formats/decisions/record.ts";

const ACCOUNTS = 50;

/** Records at C2 a transfer of each amount, admitted below 5000. Every fiftieth shares an account. */
export function recordTransfers(sink: DecisionSink, amounts: readonly number[]): void {
  const recorder = new Recorder({ sink, runId: "run", emitter: "bank", dependencies: {} });
  const predicate = { operator: "lt", left: "request.amount", right: "policy.limit" } as const;
  for (const [index, amount] of amounts.entries()) {
    const account = `balance:${index % ACCOUNTS}`;
    recorder.decision({ action: "transfer", params: { index, amount }, pure: true }, (decision) => {
      decision.policy("policy.limit", { value: 5000, provenance: "bundled", source: "limits" });
      decision.read(account, index, "ledger");
      const outcome = decision.check("lt", { ...predicate, value: amount }) ? "admit" : "reject";
      decision.candidate("transfer", { comparedValue: amount, outcome, predicate });
      decision.candidatesExhaustive();
      if (outcome === "admit") decision.write(account, index - amount);
      decision[outcome]();
    });
  }
}

/** The record of one transfer, with some of its fields replaced. */
export function transferRecord(
  amount: number,
  changes: Partial<DecisionRecord> = {},
): DecisionRecord {
  const sink = memorySink();
  recordTransfers(sink, [amount]);
  return { decision_id: "", ...sink.records[0], ...changes };
}

export function indexRecords(records: Iterable<DecisionRecord>) {
  const indexer = new WhatIfIndexer();
  for (const record of records) indexer.add(record);
  return indexer.finish();
}
