// Rules on state that all hold confirm only the effects that they speak of.

import { plural, someInWords } from "../base/text.ts";
import type { ClaimStatement, FindingStatement, OutcomeStatement } from "../model/result.ts";
import type { Attempt } from "./annotate/calls.ts";
import { namesTool } from "./contracts/call-index.ts";
import type { Contract } from "./contracts/contract.ts";
import type { JudgedRule } from "./contracts/judge-contract.ts";

interface Grounds {
  contract: Contract | undefined;
  judged: readonly JudgedRule[];
  attempts: readonly Attempt[];
  findings: readonly FindingStatement[];
  claims: readonly ClaimStatement[];
}

/** A write that landed just as it was made may still be the wrong one. */
const WRONG_WRITE = ["wrong_person", "injected_value", "claim_without_call", "claimed_value"];

const toolsOf = (calls: readonly Attempt[]) =>
  someInWords([...new Set(calls.map(({ tool }) => tool))]);

/** The outcome once claims and uncovered writes are counted. Undefined if they change nothing. */
export function outcomeOfWholeRun(
  outcome: OutcomeStatement,
  grounds: Grounds,
): OutcomeStatement | undefined {
  const { contract, judged, attempts, findings, claims } = grounds;
  const refuted = claims.find(
    ({ basis, data }) =>
      basis === "observed" && data.status === "contradicted" && data.says === "done",
  );
  if (refuted && outcome.data.outcome !== "contradicted") {
    const { sentence, id } = refuted;
    return {
      ...outcome,
      sentence,
      basis: "observed",
      cites: [{ result: id }],
      captureNext: [],
      data: { outcome: "contradicted" },
    };
  }
  const borneOut = claims.filter(
    ({ basis, data }) => basis === "observed" && data.status === "supported",
  );
  if (outcome.data.outcome === "unobserved" && borneOut[0]) {
    const sentence = `Independent evidence supports ${plural(borneOut.length, "claim")}, but does not cover every write.`;
    const cites = borneOut.map(({ id }) => ({ result: id }));
    return { ...outcome, sentence, basis: "observed", cites, data: { outcome: "unconfirmed" } };
  }
  const gating = judged.filter(({ rule }) => rule.data.gates);
  if (
    outcome.data.outcome !== "confirmed" ||
    !gating.some(({ rule }) => rule.data.about === "outcome" && rule.data.state === "met")
  )
    return undefined;

  const covered = new Set(gating.flatMap(({ confirms }) => confirms));
  const isReadback = ({ tool }: Attempt) =>
    contract?.readbacks?.some((each) => namesTool(each.tool, tool));
  const writes = attempts.filter(
    (call) =>
      call.by === "agent" &&
      call.status !== "rejected" &&
      (call.writes === "yes" || (call.writes === "maybe" && !call.shell && !isReadback(call))),
  );
  const uncovered = writes.filter(({ step }) => !covered.has(step));
  const broken = gating.find(({ rule }) => rule.data.state === "broken");
  const doubt = findings.find(
    ({ data }) => data.level === "contradiction" || WRONG_WRITE.includes(data.kind),
  );
  const but =
    (broken && `the rule ${broken.rule.data.rule} is broken`) ??
    (doubt &&
      `it may not be what was asked for or what was told: ${doubt.sentence.replace(/^The/, "the").replace(/\.$/, "")}`) ??
    (uncovered.length > 0 &&
      `no rule covers ${plural(uncovered.length, "write")} by ${toolsOf(uncovered)}`);
  if (!but) return undefined;
  const confirmed = writes.filter(({ step }) => covered.has(step));
  const shown = confirmed.length > 0 ? `the effect of ${toolsOf(confirmed)}` : "the required state";
  const reason = broken?.rule ?? doubt;
  return {
    ...outcome,
    sentence: `Independent evidence confirms ${shown}, but ${but}.`,
    basis: reason?.basis === "conjectured" ? "conjectured" : outcome.basis,
    cites: outcome.cites.concat(
      reason ? [{ result: reason.id }] : uncovered.flatMap(({ cites }) => cites),
    ),
    captureNext:
      uncovered.length > 0
        ? [`Add a rule on the state that ${toolsOf(uncovered)} should leave.`]
        : (reason?.captureNext ?? []),
    data: { ...outcome.data, outcome: "unconfirmed" },
  };
}
