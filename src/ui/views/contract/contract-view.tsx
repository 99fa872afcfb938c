import { type ReactNode, useCallback } from "react";
import { type Contract, gates, type Rule } from "../../../core/audit/contracts/contract.ts";
import { describeRule } from "../../../core/audit/contracts/describe.ts";
import { describeUnmatchedName } from "../../../core/audit/contracts/unmatched-names.ts";
import {
  describeMatrix,
  neverApplied,
  orderBrokenFirst,
  ruleStateOf,
  tallyRule,
  unmatchedOfRule,
} from "../../../core/audit/runs/rule-matrix.ts";
import type { RunFilter, TagsByRun } from "../../../core/audit/runs/run-filter.ts";
import type { RunRow } from "../../../core/audit/runs/run-row.ts";
import { Badge } from "../../kit/badges.tsx";
import { Shares } from "../../kit/breakdown.tsx";
import type { Column } from "../../kit/columns.ts";
import { hrefOf, type Route } from "../../kit/routing/route.ts";
import { useSliced } from "../../kit/use-sliced.ts";
import { RULE_MARKS } from "../../kit/verdict-marks.ts";
import { RunCell, runColumns } from "../runs/run-columns.tsx";
import "./contract.css";
import { Counting } from "../../kit/counting.tsx";
import { filteringOf, RunTable, useShownRuns } from "../runs/run-table.tsx";
import "../../kit/view-layout.css";

function RuleCell({ row, id }: { row: RunRow; id: string }) {
  const state = ruleStateOf(row, id);
  if (!state) return <span className="faint">…</span>;
  const href = hrefOf({ view: "run", run: row.key, selection: { result: `rule:${id}` } });
  return (
    <a className="row" href={href} aria-label={`${id} in ${row.id}: ${RULE_MARKS[state].word}`}>
      {state === "inapplicable" ? (
        <span className="faint" title={RULE_MARKS[state].meaning}>
          {RULE_MARKS[state].word}
        </span>
      ) : (
        <Badge mark={RULE_MARKS[state]} />
      )}
    </a>
  );
}

function ruleColumn(rule: Rule): Column<RunRow> {
  const { id } = rule;
  return {
    id: `rule:${id}`,
    header: gates(rule) ? id : `(advisory) ${id}`,
    width: "minmax(112px, 1fr)",
    value: (row) => ruleStateOf(row, id),
    rank: (row) => Object.keys(RULE_MARKS).indexOf(ruleStateOf(row, id) ?? ""),
    cell: (row) => <RuleCell row={row} id={id} />,
  };
}

function matrixColumns(rules: readonly Rule[], tags: TagsByRun): Column<RunRow>[] {
  const ofRuns = runColumns(tags);
  const pick = (...ids: string[]) => ofRuns.filter(({ id }) => ids.includes(id));
  const name = pick("run").map((column) => ({
    ...column,
    width: "minmax(170px, 1.2fr)",
    cell: (row: RunRow) => <RunCell row={row} tags={tags[row.key]} />,
  }));
  return [...name, ...pick("label"), ...rules.map(ruleColumn), ...pick("file")];
}

interface RuleListProps {
  rules: readonly Rule[];
  rows: readonly RunRow[];
  filter: RunFilter;
  onFilter(change: RunFilter): void;
  /** Switches and buttons that change a rule. */
  controls?(rule: Rule): ReactNode;
}

function RuleCard({ rule, rows, filter, onFilter, controls }: RuleListProps & { rule: Rule }) {
  const tally = useSliced(() => tallyRule(rows, rule.id), [rows, rule.id]);
  const unmatched = useSliced(() => unmatchedOfRule(rows, rule.id), [rows, rule.id]);
  return (
    <article className="card stack rule" aria-label={`Rule ${rule.id}`}>
      <code className="faint">{rule.id}</code>
      {rule.title && <strong>{rule.title}</strong>}
      <p className={rule.title && "faint"}>{describeRule(rule)}</p>
      {tally && (
        <Shares
          field="state"
          counts={tally}
          marks={RULE_MARKS}
          filter={filter.rule === rule.id ? filter : {}}
          onFilter={({ state }) => onFilter({ state, rule: state && rule.id })}
        />
      )}
      {unmatched?.map((each) => (
        <p key={each.name} className="rule-warning">
          {describeUnmatchedName(each)}
        </p>
      ))}
      {tally && neverApplied(tally) && unmatched?.length === 0 && (
        <p className="rule-warning">It never applied, so it shows nothing. Check its tool names.</p>
      )}
      {controls
        ? controls(rule)
        : !gates(rule) && <p className="faint">It is advisory, so it fails no run.</p>}
    </article>
  );
}

function RuleList(props: RuleListProps) {
  return props.rules.map((rule) => <RuleCard key={rule.id} rule={rule} {...props} />);
}

interface ContractViewProps {
  contract: Contract;
  rows: RunRow[];
  tags: TagsByRun;
  route: Route<"contract">;
  /** The rows are being checked against the latest rules. */
  busy?: boolean;
  actions?: ReactNode;
  /** What stands in place of the matrix while there is no rule. */
  empty?: ReactNode;
  /** The pane beside the matrix, given the list of rules. */
  pane?(rules: ReactNode): ReactNode;
  controls?: RuleListProps["controls"];
}

/** Every run against every rule. Each cell leads to its evidence. */
export function ContractView(props: ContractViewProps) {
  const { contract, rows, tags, route, busy = false, pane } = props;
  const { rules } = contract;
  const columnsFor = useCallback((byRun: TagsByRun) => matrixColumns(rules, byRun), [rules]);
  const ordered = useSliced(() => orderBrokenFirst(rows), [rows]);
  const { columns, shown, isReady } = useShownRuns(ordered, tags, route, columnsFor);
  const ruleIds = rules.map(({ id }) => id);
  const sentence = useSliced(() => describeMatrix(rows, ruleIds), [rows, rules]);
  const filtering = filteringOf(route);
  const ruleList = <RuleList rules={rules} rows={rows} controls={props.controls} {...filtering} />;
  return (
    <div className="view-layout contract" data-pane={route.pane} aria-busy={busy}>
      <div className="view">
        <header className="view-header">
          <div className="row view-title">
            <h1 className="truncate">
              {contract.name ? `Contract: ${contract.name}` : "Contract"}
            </h1>
            <span className="push-right" />
            {props.actions}
          </div>
          {rules.length > 0 && (
            <p className="answer">{busy || !sentence ? "Checking every run…" : sentence}</p>
          )}
        </header>
        {rules.length === 0 ? (
          props.empty
        ) : !isReady ? (
          <Counting />
        ) : (
          <RunTable label="Runs by rules" {...{ rows, shown, columns, tags, route }} />
        )}
      </div>
      <aside className="inspector contract-pane" aria-label="Rules">
        {pane ? pane(ruleList) : <div className="inspector-content">{ruleList}</div>}
      </aside>
    </div>
  );
}
