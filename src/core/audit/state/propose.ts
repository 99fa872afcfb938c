// Finds the table and columns in which each writing tool's ids and values land.

import { groupBy } from "../../base/group-by.ts";
import { attempt, type Problem } from "../../base/input-error.ts";
import { plural, someInWords } from "../../base/text.ts";
import { conditionsOf } from "../contracts/conditions.ts";
import { EMPTY_CONTRACT, isReference, type Rule } from "../contracts/contract.ts";
import { describeJoin } from "../contracts/describe.ts";
import type { Proposal } from "../contracts/mine.ts";
import { writePath } from "../contracts/paths.ts";
import { pathsOf } from "../contracts/reference.ts";
import { suggesting, withSuggestion } from "../contracts/suggest-sources.ts";
import { columnOf } from "./cells.ts";
import type { StateDatabase, Table } from "./database.ts";
import type { Candidate } from "./fit/candidate.ts";
import type { Fit } from "./fit/fit-join.ts";
import { fitJoins } from "./fit/fit-join.ts";
import type { ToolSamples } from "./fit/samples.ts";
import { samplesByTool } from "./fit/samples.ts";
import { candidatesIn, linkedCandidates, widened, withIdentities } from "./fit/search.ts";
import type { Effect } from "./join.ts";
import { GIVE_BEFORE, isAccepted, type Join, type JoinedCall, leadColumn } from "./join.ts";
import { reconcile } from "./reconcile.ts";
import type { RunCalls } from "./run-calls.ts";

export function proposalOf({ rule, calls }: Join): Proposal {
  const isFault = (kind = "") => ["missing", "wrong", "doubled", "despite"].includes(kind);
  const judged = calls.filter((each) => isAccepted(each) || isFault(each.effect?.kind));
  const exceptions = judged.flatMap(({ run, call, effect }) =>
    effect && isFault(effect.kind)
      ? {
          run: run.id,
          path: run.path,
          step: call.step,
          sentence: `${effect.kind === "despite" ? "the call failed, yet " : ""}${effect.clause}`,
        }
      : [],
  );
  const open = judged.filter(({ effect }) => !effect || effect.kind === "open").length;
  const support = `${judged.length - exceptions.length - open} of ${plural(judged.length, rule.rows.each ? "item" : "call")}`;
  return {
    rule,
    sentence: describeJoin(rule, rule.rows),
    support: open > 0 ? `${support}, and ${open} cannot be told` : support,
    exceptions,
  };
}

/** A tool that writes, or may, and that no join is proposed for. */
export interface UncoveredTool {
  tool: string;
  /** Why, and what would help. */
  reason: string;
}

function whyUncovered(
  { tool, isSureToWrite }: ToolSamples,
  candidates: readonly Candidate[],
): string {
  const tables = candidates
    .filter(
      (it) =>
        it.tool === tool && !it.mayBeChance && it.sightings.some(({ found }) => found.length > 0),
    )
    .map(({ table }) => table);
  const names = someInWords([...new Set(tables.map(({ name }) => name))]);
  const reason =
    tables.length === 0
      ? "No table is seen to hold the ids that its calls name."
      : tables.every(({ before }) => before)
        ? `Its calls name rows of ${names}, and those did not change in a way that most calls share.`
        : `Its calls name rows of ${names}, and nothing shows what they change there. ${GIVE_BEFORE}`;
  return isSureToWrite ? reason : `${reason} It may only read.`;
}

/** A price that some tool changes was not always what it is now, so no formula may rest on it. */
function withoutChangedTerms(fit: Fit, fits: readonly Fit[]): Fit {
  const { require, ...body } = fit.body;
  const changed = fits.flatMap(({ body: other }) =>
    other.rows.change === "update"
      ? [...conditionsOf(other.require).map(columnOf), ...Object.keys(other.rows.adds ?? {})].map(
          (column) => writePath(["state", `${other.rows.table}.${column}`]),
        )
      : [],
  );
  const kept = Object.entries(require ?? {}).filter(
    ([, { equals }]) =>
      !(isReference(equals) && pathsOf(equals).some((path) => changed.includes(path))),
  );
  return kept.length > 0 || body.rows.change === "insert"
    ? { ...fit, body: { ...body, ...(kept.length > 0 && { require: Object.fromEntries(kept) }) } }
    : fit;
}

/** A row found by the id in the response hides its second copy. Rows found by an argument, and told apart by that id, show it. */
function isWiderThan(one: Fit["body"], other: Fit["body"]): boolean {
  return (
    one.rows.id !== undefined &&
    one.calls?.tool === other.calls?.tool &&
    one.rows.table === other.rows.table &&
    one.rows.each === other.rows.each &&
    JSON.stringify(one.rows.id) === JSON.stringify(other.rows.match)
  );
}

/** The two entries of a transfer: the same column finds each by another argument, and their signs differ. */
function isOppositeOf(one: Fit["body"], other: Fit["body"]): boolean {
  const [first, second] = [one, other].map(({ rows, require }) => ({
    place: `${rows.change} ${rows.table} ${leadColumn(rows)}`,
    key: JSON.stringify(rows.match[leadColumn(rows)]),
    isDebit: conditionsOf(require).some(
      ({ operand }) => isReference(operand) && (operand.times ?? 1) < 0,
    ),
  }));
  return (
    first?.place === second?.place &&
    first?.key !== second?.key &&
    first?.isDebit !== second?.isDebit
  );
}

export interface ProposedJoins {
  proposals: Proposal[];
  uncovered: UncoveredTool[];
  /** The tables that could not be searched. */
  problems: Problem[];
}

export function proposeJoins(database: StateDatabase, runs: readonly RunCalls[]): ProposedJoins {
  const tools = samplesByTool(runs);
  const problems: Problem[] = [];
  const inEachTable = <Item>(work: (table: Table) => Item[]) =>
    database.tables.flatMap((table) => {
      const { value = [], problem } = attempt(() => work(table));
      if (
        problem &&
        !problems.some((it) => it.problem === problem.problem && it.file === problem.file)
      )
        problems.push(problem);
      return value;
    });
  const direct = withIdentities(inEachTable((table) => candidatesIn(database, table, tools)));
  const found = inEachTable((table) => {
    const own = [
      ...direct.filter((each) => each.table === table),
      ...linkedCandidates(database, table, direct),
    ];
    return widened(database, table, own).flatMap((each) => fitJoins(database, each));
  });
  const fits = found
    .filter((fit) => !found.some((other) => isWiderThan(other.body, fit.body)))
    .map((fit) => withoutChangedTerms(fit, found));
  const [named, mains] = [new Set<string>(), new Set<string>()];
  const rules = [
    ...groupBy(
      fits.sort((a, b) => b.score - a.score),
      ({ tool }) => tool,
    ),
  ].flatMap(([tool, ofTool]) => {
    const taken = new Set<string>();
    return ofTool.flatMap((fit, rank) => {
      const { table = "", change, adds, each } = fit.body.rows;
      // One call may take from one row and give to another.
      const isOtherEnd =
        change === "insert" &&
        ofTool.slice(0, rank).some(({ body }) => isOppositeOf(body, fit.body));
      const place = `${table} ${adds ? JSON.stringify(adds) : isOtherEnd || ""}`;
      // An order and its lines are each the point of the call.
      const isBestOfKind =
        change === "insert" && fit === ofTool.find(({ body }) => !body.rows.each === !each);
      const isMain = rank === 0 || isBestOfKind;
      if (taken.has(place) || (!isMain && !fit.isEvident && !isOtherEnd)) return [];
      taken.add(place);
      if (isMain && fit.isNamed) named.add(JSON.stringify(fit.body));
      if (isMain || adds || isOtherEnd) mains.add(JSON.stringify(fit.body));
      return suggesting([tool, `${change}s`, table], fit.body).rules;
    });
  });
  const contract = withSuggestion(EMPTY_CONTRACT, { sentence: "", rules });
  const { joins } = reconcile(database, contract, runs);
  const isMain = ({ id: _, ...body }: Rule) => mains.has(JSON.stringify(body));
  const isAbsent = ({ effect, rule }: JoinedCall) =>
    effect?.kind === "missing" ||
    (effect?.kind === "wrong" && rule.rows.change !== "insert" && !effect.isMiswritten);
  const kindOf = (effect?: Effect) => (effect?.isLikely ? "landed" : effect?.kind);
  const faulty = new Set(
    [...joins.values()].flatMap(({ rule, calls }) =>
      isMain(rule)
        ? calls.filter(({ effect }) => kindOf(effect) !== "landed").map(({ call }) => call)
        : [],
    ),
  );
  const count = (calls: JoinedCall[], ...kinds: Effect["kind"][]) =>
    calls.filter(({ effect }) => effect && kinds.includes(kindOf(effect) ?? "open")).length;
  // An effect that few calls are seen to have is some other tool's.
  const isBorneOut = ({ rule, calls }: Join) =>
    named.has(JSON.stringify({ ...rule, id: undefined })) ||
    (isMain(rule)
      ? count(calls, "landed", "replaced") >= count(calls, "missing", "wrong") / 2
      : count(calls, "landed") * 3 >= calls.filter(isAccepted).length);
  const proposals = [...joins.values()].filter(isBorneOut).map((join) => {
    const { rule, calls } = join;
    // A side effect may be due only sometimes, such as a status that changes on a full refund.
    const isOccasional = calls.some((each) => isAbsent(each) && !faulty.has(each.call));
    return proposalOf(isOccasional ? { ...join, rule: { ...rule, gates: false } } : join);
  });
  const joined = new Set(proposals.map(({ rule }) => rule.calls?.tool));
  return {
    proposals,
    problems,
    uncovered: tools
      .filter(({ tool, each }) => each === undefined && !joined.has(tool))
      .map((each) => ({ tool: each.tool, reason: whyUncovered(each, direct) })),
  };
}
