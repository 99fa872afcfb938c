import { readAnswers } from "../../core/analyses/ask/answers-file.ts";
import { importBoard } from "../../core/analyses/board/import-board.ts";
import { guardHypotheses } from "../../core/analyses/board/manifest.ts";
import { proposeBoard } from "../../core/analyses/board/propose-board.ts";
import { readGuardInput } from "../../core/analyses/board/read-guard-input.ts";
import { boardRecords } from "../../core/analyses/board/records.ts";
import { weighBoard } from "../../core/analyses/board/weigh-board.ts";
import { alignRuns } from "../../core/analyses/compare/align-runs.ts";
import { boundary, type StateUse, stateUseOf } from "../../core/analyses/decisions/boundary.ts";
import { openDecisionRun } from "../../core/analyses/decisions/overview/open-run.ts";
import {
  boundaryText,
  RunVerifier,
  reportJson,
  reportText,
} from "../../core/analyses/decisions/verify-run.ts";
import { readChange } from "../../core/analyses/decisions/what-if/read-change.ts";
import { whatIfReport } from "../../core/analyses/decisions/what-if/report.ts";
import { whatIf } from "../../core/analyses/decisions/what-if/what-if.ts";
import { ablationMarkdown } from "../../core/analyses/panel/ablation/reports.ts";
import { defaultRule } from "../../core/analyses/panel/default-rule.ts";
import { findInCase, findInPanel } from "../../core/analyses/panel/find-in-panel.ts";
import { RULE_KINDS } from "../../core/analyses/panel/rules.ts";
import { VerdictTable } from "../../core/analyses/panel/study/verdict-table.ts";
import { panelOf } from "../../core/analyses/panel/votes/panel-of.ts";
import { readRunnerFindings } from "../../core/analyses/runner/runner-session.ts";
import { decisionRequest } from "../../core/analyses/why/decision-request.ts";
import { modelTurns } from "../../core/analyses/why/turns.ts";
import type { AuditSettings } from "../../core/audit/audit.ts";
import { readContract, readSnapshots } from "../../core/audit/contracts/read-contract.ts";
import { suggestFromRun, withSuggestion } from "../../core/audit/contracts/suggest.ts";
import { explainTrace } from "../../core/audit/effects/explain-trace.ts";
import {
  checkPacket,
  packetReport,
  writePacketReport,
} from "../../core/audit/packets/check-packet.ts";
import { migratePacket, readPacket } from "../../core/audit/packets/read-packet.ts";
import { readPublicKeys, readSigningKey } from "../../core/audit/packets/signatures/keys.ts";
import { signDocument } from "../../core/audit/packets/signatures/sign.ts";
import { reportedRun } from "../../core/audit/runs/reported-run.ts";
import { openState } from "../../core/audit/state/open-state.ts";
import { InputError } from "../../core/base/input-error.ts";
import { readRecords } from "../../core/formats/decisions/read-records.ts";
import type { DocumentKind } from "../../core/formats/documents.ts";
import { gatherSources } from "../../core/formats/gather-sources.ts";
import { openRun } from "../../core/formats/open-run.ts";
import { guessMapping } from "../../core/formats/tables/guess-mapping.ts";
import { readVoteTable } from "../../core/formats/tables/read-table.ts";
import { consequaJson } from "../../core/formats/traces/consequa/write.ts";
import { matchBaseline, pruned, writeBaseline } from "../../core/investigation/gate/baseline.ts";
import { readBaseline } from "../../core/investigation/gate/read-baseline.ts";
import { listSource } from "../../core/investigation/listing.ts";
import type { ListedRun } from "../../core/investigation/source-rows.ts";
import { type ByteSource, memoryBytes } from "../../core/io/byte-source.ts";
import { readDocumentText } from "../../core/io/document-text.ts";
import { specimenText } from "./specimens.ts";

/** A refusal is an answer. Anything else that is thrown is a defect. */
export async function orRefusal<Value>(work: () => Value) {
  try {
    return await work();
  } catch (error) {
    if (error instanceof InputError) return error.details;
    throw error;
  }
}

const REFUND_CONTRACT = readContract(specimenText("one-refund.json"));
const GROUND = { kind: "source", id: "source", label: "input", digest: "" } as const;
const source = (text: string) => memoryBytes(Buffer.from(text));

async function exerciseRun(bytes: ByteSource, row: ListedRun, settings: AuditSettings) {
  const opened = { key: row.key, path: row.path, ...(await openRun(bytes, row.handle)) };
  const { run } = opened;
  const { effects } = run;
  const reported = reportedRun(opened, settings);
  const turn = modelTurns(run).at(-1);
  const subject = { run, source: GROUND };
  // Rules made from the run itself name its tools and fields, however odd.
  const contract = withSuggestion(REFUND_CONTRACT, suggestFromRun(run, reported.tools));
  return [
    reported,
    reportedRun(opened, { contract }).results,
    alignRuns(reported, { ...reported, run: { ...run, steps: run.steps.slice(0, -1) } }),
    effects && (await orRefusal(() => consequaJson(explainTrace(effects)))),
    turn && (await orRefusal(() => decisionRequest(run, turn.step))),
    await orRefusal(() => weighBoard(proposeBoard({ subject }))),
  ];
}

/** Takes a file as the workbench does: unpacks and lists it, then opens and analyses its runs. */
export async function exerciseSource(bytes: ByteSource, settings: AuditSettings = {}) {
  const { toRead, problems } = await gatherSources([{ path: "input", bytes }]);
  const sources = [];
  for (const file of toRead) {
    const rows = new Map<number, ListedRun>();
    const listing = await listSource({ ...file, id: "source" }, settings, (batch) => {
      for (const [position, row] of batch) rows.set(position, row);
    });
    const runs = [];
    for (const row of [...rows.values()].slice(0, listing.runCount)) {
      runs.push([row, await exerciseRun(file.bytes, row, settings)]);
    }
    sources.push({ listing, runs });
  }
  return { sources, problems };
}

async function checked(packet: string, keys: string) {
  const check = await checkPacket(readPacket(packet), readPublicKeys(keys));
  const subject = { packet: check, source: GROUND };
  return [
    writePacketReport(packetReport(check, "0".repeat(64))),
    await orRefusal(() => weighBoard(proposeBoard({ subject }))),
  ];
}

async function signed(packet: string, key: string) {
  return (await signDocument(packet, readSigningKey(key), { replace: true })).signed;
}

async function exerciseVotes(bytes: ByteSource, seed: number) {
  const table = await readVoteTable(bytes);
  const { panel, ...mapped } = panelOf(table, guessMapping(table));
  const kind = RULE_KINDS[seed % RULE_KINDS.length] ?? "majority";
  const verdicts = new VerdictTable(panel, defaultRule(kind, panel));
  const found = await findInPanel(verdicts);
  return [mapped, found, ablationMarkdown(found.summary), await findInCase(verdicts, 0)];
}

async function exerciseDecisions(bytes: ByteSource) {
  const run = await openDecisionRun(bytes);
  const verifier = new RunVerifier();
  const uses: StateUse[] = [];
  await readRecords(
    bytes,
    (record) => {
      verifier.add(record);
      uses.push(stateUseOf(record));
    },
    { onProblem: () => {} },
  );
  const report = verifier.report("C2");
  const edge = boundary(uses, uses[0]?.id ?? "");
  const { index } = run;
  const changed = index.policies.map(({ key }) =>
    orRefusal(() => whatIfReport(index, whatIf(index, [readChange(index, key, "1")]))),
  );
  const texts = [...reportText(report), ...reportJson(report), ...(edge ? boundaryText(edge) : [])];
  return [run, texts, await Promise.all(changed)];
}

type Exercise = (bytes: ByteSource, seed: number) => Promise<unknown>;

const ofText =
  (use: (text: string) => unknown): Exercise =>
  async (bytes) =>
    use(await readDocumentText(bytes));

/** Each kind of document, from its own reader to what is made of it. These throw `InputError`. */
export const EXERCISES: Record<DocumentKind, Exercise> = {
  packet: ofText(async (text) => [
    await checked(text, specimenText("release-keys.json")),
    await orRefusal(() => migratePacket(text)),
    await orRefusal(() => signed(text, specimenText("a private key"))),
  ]),
  keys: ofText((text) => checked(specimenText("release-packet.json"), text)),
  "private-key": ofText((text) => signed(specimenText("release-packet.json"), text)),
  contract: ofText((text) =>
    exerciseSource(source(CONTRACT_TRACE), { contract: readContract(text) }),
  ),
  snapshot: ofText((text) =>
    exerciseSource(source(CONTRACT_TRACE), {
      contract: readContract(specimenText("cancelled-for-real.json")),
      snapshots: readSnapshots(text, "snapshot"),
    }),
  ),
  baseline: ofText((text) => {
    const baseline = readBaseline(text);
    return writeBaseline(pruned(baseline, matchBaseline(baseline, [])));
  }),
  attribution: ofText(readRunnerFindings),
  answers: ofText(readAnswers),
  hypotheses: ofText((text) => {
    const input = readGuardInput(text);
    return [guardHypotheses(input), boardRecords(importBoard(input))];
  }),
  async state(bytes) {
    const database = await openState([{ path: "state", bytes }]);
    try {
      return [
        database.problems,
        database.testReports,
        database.tables.map((table) => database.sample(table, 5)),
      ];
    } finally {
      database.close();
    }
  },
  votes: exerciseVotes,
  decisions: exerciseDecisions,
};

/** Calls the tools that the example contracts are about. */
const CONTRACT_TRACE = JSON.stringify([
  { role: "user", content: "Yes, cancel it and refund me." },
  ...[
    ...["get_order", "refund_order", "get_user_details", "book_reservation"],
    ...["cancel_reservation", "get_reservation_details", "Edit", "Bash"],
  ].flatMap((name) => {
    const fields = '{"order_id":"A","reservation_id":"R","amount":5,"status":"open"}';
    return [
      { role: "assistant", tool_calls: [{ id: name, function: { name, arguments: fields } }] },
      { role: "tool", tool_call_id: name, content: fields },
    ];
  }),
]);
