import { CircleCheck } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { findingTitle } from "../../../core/audit/finding-kinds.ts";
import {
  countPatterns,
  type Pattern,
  type Patterns,
  patternName,
} from "../../../core/audit/runs/patterns.ts";
import type { RunRow } from "../../../core/audit/runs/run-row.ts";
import { plural } from "../../../core/base/text.ts";
import { MarkIcon } from "../../kit/badges.tsx";
import type { Column } from "../../kit/columns.ts";
import { EmptyState } from "../../kit/empty-state.tsx";
import { navigate } from "../../kit/routing/navigation.ts";
import { hrefOf, type Route } from "../../kit/routing/route.ts";
import { Table } from "../../kit/table.tsx";
import { useSliced } from "../../kit/use-sliced.ts";
import { LEVEL_MARKS } from "../../kit/verdict-marks.ts";
import { countColumn, rateColumn } from "./columns.tsx";
import "./patterns.css";

function PatternLink({ pattern, source }: { pattern: Pattern; source?: string }) {
  const { key, kind, level, tool, field } = pattern;
  const href = hrefOf({ view: "runs", filter: { pattern: key, record: "whole", source } });
  return (
    <a className="row pattern-name" href={href} title={patternName(pattern)}>
      <MarkIcon mark={LEVEL_MARKS[level]} size={14} />
      <span>{findingTitle(kind)}</span>
      <code className="truncate">
        {tool}
        {tool && field && <span className="faint"> › </span>}
        {field}
      </code>
    </a>
  );
}

interface PatternTableProps {
  found: Patterns;
  route: Route<"patterns">;
  toolbar: ReactNode;
  action?(pattern: Pattern): ReactNode;
}

export function PatternTable({ found, route, toolbar, action }: PatternTableProps) {
  const { source } = route;
  const columns = useMemo((): Column<Pattern>[] => {
    const name: Column<Pattern> = {
      id: "pattern",
      header: "Pattern",
      width: "minmax(min(440px, 70vw), 4fr)",
      value: patternName,
      cell: (pattern) => (
        <div className="row pattern-cell">
          <PatternLink pattern={pattern} source={source} />
          {action?.(pattern)}
        </div>
      ),
    };
    return [
      name,
      countColumn("runs", "Runs", ({ runs }) => runs),
      { ...countColumn<Pattern>("tasks", "Tasks", ({ tasks }) => tasks), spare: true },
      rateColumn({ id: "failing", header: "In failing runs" }, "bad", ({ failing }) => [
        failing,
        found.failing,
      ]),
      rateColumn({ id: "passing", header: "In passing runs" }, "neutral", ({ passing }) => [
        passing,
        found.passing,
      ]),
    ];
  }, [found, source, action]);
  return (
    <Table
      rowHeight={34}
      label="Patterns"
      rows={found.patterns}
      columns={columns}
      rowKey={({ key }) => key}
      sort={route.sort}
      onSort={(sort) => navigate({ ...route, sort })}
      toolbar={toolbar}
      empty={
        <EmptyState icon={CircleCheck} title="No pattern">
          Findings are grouped here by kind, tool and field. Having none does not show that the runs
          worked.
        </EmptyState>
      }
    />
  );
}

const SHOWN = 3;

/** The head of the ranking, for the screen that a drop lands on. */
export function TopPatterns({ rows, source }: { rows: readonly RunRow[]; source?: string }) {
  const found = useSliced(() => countPatterns(rows), [rows]);
  const patterns = found?.patterns ?? [];
  return (
    <div className="stack">
      <h2 className="eyebrow row">
        What keeps going wrong
        {patterns.length > 0 && (
          <a className="link eyebrow-question" href={hrefOf({ view: "patterns", source })}>
            {patterns.length === 1
              ? "See the pattern"
              : `All ${plural(patterns.length, "pattern")}`}
          </a>
        )}
      </h2>
      <ul className="top-patterns">
        {patterns.slice(0, SHOWN).map((pattern) => (
          <li key={pattern.key} className="row">
            <PatternLink pattern={pattern} source={source} />
            <span className="faint push-right">{plural(pattern.runs, "run")}</span>
          </li>
        ))}
        {found?.patterns.length === 0 && (
          <li className="faint">No pattern among the runs that finished.</li>
        )}
      </ul>
    </div>
  );
}
