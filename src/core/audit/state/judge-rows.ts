// A rule on rows, for one run.

import { groupBy } from "../../base/group-by.ts";
import { capitalised } from "../../base/text.ts";
import type { RuleState } from "../../model/result.ts";
import {
  type CallIndex,
  callsUnder,
  effectOfFailure,
  type Selected,
} from "../contracts/call-index.ts";
import { identityOf, inDoubt } from "../contracts/case.ts";
import type { Rule } from "../contracts/contract.ts";
import { doubtOfAll } from "../contracts/gaps.ts";
import { basisOfFault, type StateCase } from "../contracts/judge-state-rule.ts";
import { checkRow } from "./cells.ts";
import { columnsRead, type Effect, type JoinedCall, valuesInWords } from "./join.ts";
import { citedRow, type Reconciled } from "./reconcile.ts";

const ROWS_CITED = 5;

/** A tool whose name leaves its role open is known to write once a join says where. */
function withJoinedWrites(index: CallIndex, calls: readonly JoinedCall[]): CallIndex {
  const writers = new Set(
    calls.flatMap(({ rule, call }) => (rule.rows.change && rule.calls?.tool ? call.tool : [])),
  );
  const scopes = index.scopes.map((scope) => {
    const { unsure, ...classification } = scope.call.classification;
    const isSettled = unsure && classification.role === "write" && writers.has(scope.call.tool);
    return isSettled ? { ...scope, call: { ...scope.call, classification } } : scope;
  });
  return { ...index, scopes };
}

export function judgeRows(
  { failures }: Reconciled,
  calls: readonly JoinedCall[],
  index: CallIndex,
  rule: Rule,
): StateCase[] {
  const own = groupBy(
    calls.filter((each) => each.rule.id === rule.id),
    ({ call }) => call.step,
  );
  const judge = (selected: Selected, joined?: JoinedCall): StateCase => {
    const { call } = selected;
    if (joined?.match) return caseOf(index, joined, selected);
    const failure = failures.get(rule.id);
    return {
      state: call.status === "rejected" ? "inapplicable" : "unknown",
      basis: "reported",
      cites: call.cites,
      sentence: failure
        ? `The rule could not be tried. ${failure.problem}`
        : `The record does not say which row a ${call.tool} call was about.`,
      captureNext: [
        failure?.remedy ?? 'Record the call in full, or correct the paths under "match".',
      ],
    };
  };
  return callsUnder(rule.calls?.role ? withJoinedWrites(index, calls) : index, rule).flatMap(
    (selected) =>
      own.get(selected.call.step)?.map((each) => judge(selected, each)) ?? judge(selected),
  );
}

/** Of a rule that only looks at rows. It may refer to all that the run holds. */
function lookAt({ rule, table, found, match, scope: own }: JoinedCall, selected: Selected): Effect {
  const scope =
    rule.rows.each === undefined ? selected.scope : { ...selected.scope, call: own.call };
  const where = `${table.name} for ${valuesInWords(Object.fromEntries(Object.entries(match ?? {}).filter(([, it]) => it !== null)))}`;
  if (found.length === 0)
    return {
      kind: "open",
      clause: `there is no row in ${where}`,
      rows: [],
      captureNext: "Give a state that holds the row.",
    };
  const checks = found.map((row) => ({ ...checkRow(rule, scope, row), rows: [row] }));
  const wrong = checks.find(({ state }) => state === "broken");
  if (wrong) return { ...wrong, kind: "wrong", clause: `in ${where}, ${wrong.clause}` };
  const open = checks.find(({ state }) => state === "unknown");
  if (open)
    return {
      ...open,
      kind: "open",
      clause: `there is no usable ${open.clause}`,
      captureNext: `Record ${open.clause}, or correct the path.`,
    };
  return { kind: "landed", clause: `the row in ${where} is as required`, rows: found };
}

function stateOf({ kind }: Effect, { call }: Selected): RuleState {
  if (kind === "landed" || kind === "replaced") return "met";
  // Only a clean refusal promises that nothing happened.
  if (kind === "despite")
    return call.status === "rejected" && effectOfFailure(call) === "none" ? "broken" : "met";
  if (kind === "none" || kind === "moot" || (kind === "open" && call.status === "rejected"))
    return "inapplicable";
  return kind === "open" ? "unknown" : "broken";
}

function sentenceOf({ kind, clause }: Effect, { call }: Selected): string {
  const ended = { accepted: "was accepted", rejected: "failed", unsettled: "got no clear answer" }[
    call.status
  ];
  if (kind === "open") return `The state proves nothing about ${call.tool}: ${clause}.`;
  if (kind === "despite") return `${call.tool} ${ended}, yet it took effect: ${clause}.`;
  if (kind === "doubled") return `${call.tool} took effect more than once: ${clause}.`;
  return `${call.tool} ${ended}, ${kind === "missing" || kind === "wrong" ? "but" : "and"} ${clause}.`;
}

function caseOf({ run }: CallIndex, joined: JoinedCall, selected: Selected): StateCase {
  const { rule, table } = joined;
  const { call } = selected;
  const effect = joined.effect ?? lookAt(joined, selected);
  const state = stateOf(effect, selected);
  const isAboutAcceptance = joined.effect && (effect.kind === "missing" || effect.kind === "wrong");
  const plain: StateCase = {
    state,
    basis: isAboutAcceptance ? basisOfFault(rule, selected, "observed") : "observed",
    cites: call.cites,
    sentence: sentenceOf(effect, selected),
    captureNext: effect.captureNext && effect.kind !== "replaced" ? [effect.captureNext] : [],
    tool: call.tool,
    identity: identityOf(call, `${effect.kind} ${effect.identity ?? ""}`),
    differences: effect.differences,
  };
  const isPending = call.reading.ending === "pending" && isAboutAcceptance;
  const waiting = {
    reason: "The tool said that it was still at work.",
    captureNext: "Take the state once the work is done.",
  };
  const cut = doubtOfAll(run, [{ assumes: joined.effect ? ["wholeValues"] : ["absence"] }]);
  const judged = inDoubt(plain, isPending ? waiting : (selected.doubt ?? cut));
  const columns = rule.rows.sql ? Object.keys(effect.rows[0]?.cells ?? {}) : columnsRead(rule);
  const rows = effect.rows.slice(0, ROWS_CITED).map((row) => citedRow(table, row, columns));
  const sentence =
    table.columns.length > 0 && effect.clause.startsWith(table.name)
      ? effect.clause
      : capitalised(effect.clause);
  return {
    ...judged,
    hasEvidence: true,
    covers: joined.effect ? [call.step] : [],
    observation: {
      call: call.step,
      state: judged.state,
      source: table.file,
      sentence: `${sentence}.`,
      rows,
    },
  };
}
