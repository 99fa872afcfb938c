import { type ReactNode, useEffect, useMemo, useRef } from "react";
import {
  type CaseGrid,
  FLIPS,
  type Flip,
  flipAt,
  flipOf,
  voteAt,
  wordOf,
} from "../../../core/analyses/panel/case-grid.ts";
import { plural } from "../../../core/base/text.ts";
import { MarkIcon } from "../../kit/badges.tsx";
import { type Column, useSortedRows } from "../../kit/columns.ts";
import { CsvButton } from "../../kit/csv.tsx";
import { EmptyState } from "../../kit/empty-state.tsx";
import { Select } from "../../kit/fields.tsx";
import { navigate } from "../../kit/routing/navigation.ts";
import { hrefOf, type Route } from "../../kit/routing/route.ts";
import { Table } from "../../kit/table.tsx";
import { type CaseRow, caseFilters, caseRows } from "./case-rows.ts";
import { FLIP_MARKS } from "./marks.ts";

/** A verdict that differs from the whole panel's is marked with what the change does. */
export function Flipped({ flip, children }: { flip?: Flip; children: ReactNode }) {
  if (!flip) return children;
  const mark = FLIP_MARKS[flip];
  return (
    <span className="flipped" data-tone={mark.tone}>
      <MarkIcon mark={mark} size={12} />
      <span className="truncate">{children}</span>
    </span>
  );
}

const rankOf = (flip: Flip | undefined) => flip && FLIPS.indexOf(flip);

/** In pixels. A long answer is cut short, and its cell's title holds it whole. */
const WIDTH = { least: 104, most: 240, letter: 7, aroundTwoWords: 56 };

/** A column in which verdicts flip needs room for two words. */
function agentWidths(grid: CaseGrid): number[] {
  const longest = grid.words.reduce((most, { length }) => Math.max(most, length), 0);
  const twoWords = Math.min(WIDTH.most, 2 * longest * WIDTH.letter + WIDTH.aroundTwoWords);
  return grid.agents.map((_, agent) => {
    const flips = grid.ids.some((_, index) => flipAt(grid, index, agent));
    return Math.max(WIDTH.least, flips ? twoWords : 0);
  });
}

function agentColumns(
  grid: CaseGrid,
  name: string,
  agent: number,
  width = WIDTH.least,
): Column<CaseRow>[] {
  const without = ({ index }: CaseRow) =>
    wordOf(grid, grid.without[index * grid.agents.length + agent]);
  const cell = (row: CaseRow) => {
    const vote = voteAt(grid, row.index, agent);
    const flip = flipAt(grid, row.index, agent);
    if (!flip) return vote;
    return (
      <span title={`It gave ${vote}. Without it the verdict is ${without(row)}.`}>
        {vote} <Flipped flip={flip}>{without(row)}</Flipped>
      </span>
    );
  };
  return [
    {
      id: `agent:${name}`,
      header: name,
      width: `minmax(${width}px, 1fr)`,
      value: ({ index }) => voteAt(grid, index, agent),
      rank: ({ index }) => rankOf(flipAt(grid, index, agent)),
      cell,
    },
    { id: `without:${name}`, header: `Verdict without ${name}`, value: without },
  ];
}

/** Room for the whole of an id, up to the length of a UUID: ids often differ only at the end. */
function idWidth({ ids }: CaseGrid): number {
  const longest = ids.reduce((most, { length }) => Math.max(most, length), 0);
  return 24 + 8 * Math.min(Math.max(longest, 9), 36);
}

function caseColumns(
  grid: CaseGrid,
  widths: readonly number[],
  route: Route<"panel">,
  now?: readonly string[],
) {
  const truth = ({ index }: CaseRow) => wordOf(grid, grid.truths[index]);
  const verdict = ({ index }: CaseRow) => wordOf(grid, grid.verdicts[index]);
  const width = "minmax(84px, 1fr)";
  const switched: Column<CaseRow> = {
    id: "now",
    header: "As switched",
    width: "minmax(104px, 1fr)",
    value: ({ index }) => now?.[index],
    cell: (row) => (
      <Flipped flip={flipOf(verdict(row), now?.[row.index], truth(row))}>
        {now?.[row.index]}
      </Flipped>
    ),
  };
  const columns: Column<CaseRow>[] = [
    {
      id: "case",
      header: "Case",
      width: `minmax(${idWidth(grid)}px, 1.4fr)`,
      value: ({ index }) => grid.ids[index],
      cell: ({ index }) => (
        <a className="link" href={hrefOf({ ...route, case: index + 1 })} title={grid.ids[index]}>
          {grid.ids[index]}
        </a>
      ),
    },
    { id: "truth", header: "Truth", width, value: truth },
    { id: "verdict", header: "Verdict", width, value: verdict },
    ...(now ? [switched] : []),
    ...grid.agents.flatMap((name, agent) => agentColumns(grid, name, agent, widths[agent])),
  ];
  return columns;
}

interface CaseTableProps {
  altered?: string;
  grid: CaseGrid;
  route: Route<"panel">;
  /** The verdicts of the agents that are on, if some are off. */
  now?: readonly string[];
}

export function CaseTable({ grid, route, now, altered }: CaseTableProps) {
  const filters = useMemo(() => caseFilters(grid, now), [grid, now]);
  const filter = filters.find(({ id }) => id === route.show) ?? filters[0];
  const listed = useMemo(() => caseRows(grid, filter), [grid, filter]);
  const widths = useMemo(() => agentWidths(grid), [grid]);
  // Sorting has columns of its own, so that opening a case does not sort them all again.
  const sortable = useMemo(
    () => caseColumns(grid, widths, { view: "panel" }, now),
    [grid, widths, now],
  );
  const rows = useSortedRows(listed, sortable, route.sort);
  const columns = useMemo(() => caseColumns(grid, widths, route, now), [grid, widths, route, now]);
  const section = useRef<HTMLElement>(null);
  useEffect(() => {
    if (route.show) section.current?.scrollIntoView({ block: "nearest" });
  }, [route.show]);
  return (
    <section ref={section} className="panel-cases" aria-label="Cases">
      <div className="row table-toolbar">
        <Select
          label="Cases to list"
          value={filter.id}
          choices={filters}
          onChange={(show) => navigate({ ...route, show })}
        />
        <span className="faint">
          {plural(rows.length, "case")}. Beside a vote stands the verdict without it, if that
          differs.
        </span>
        <span className="push-right" />
        <CsvButton name="cases" columns={columns} note={altered} rows={rows} />
      </div>
      {rows.length === 0 ? (
        <EmptyState title="No such cases">
          Choose another list, or switch other agents off.
        </EmptyState>
      ) : (
        <Table
          presorted
          label="Cases"
          rows={rows}
          columns={columns}
          rowKey={({ index }) => String(index)}
          rowHeight={30}
          isSelected={({ index }) => index + 1 === route.case}
          sort={route.sort}
          onSort={(sort) => navigate({ ...route, sort })}
        />
      )}
    </section>
  );
}
