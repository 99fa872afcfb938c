import type { RankedRun } from "../../../core/analyses/rank/ranking.ts";
import type { Column } from "../../kit/columns.ts";
import { hrefOf } from "../../kit/routing/route.ts";
import { TableSection } from "../../kit/table.tsx";
import type { AnalysisProps } from "../evidence/analysis-parts.tsx";
import { RunName, type Titled } from "./run-name.tsx";

export const RANK_CAVEAT =
  "The order only correlates with failure, and proves nothing about any one run. It uses no label or answer key.";

export const RANK_COLUMNS: Column<Titled<RankedRun>>[] = [
  {
    ...{ id: "run", header: "Run", width: "minmax(240px, 2fr)" },
    value: ({ id }) => id,
    cell: (run) => <RunName run={run} href={hrefOf({ view: "run", run: run.key })} />,
  },
  { id: "file", header: "File", value: ({ path }) => path },
  { id: "request", header: "Request", value: ({ title }) => title },
  {
    ...{ id: "score", header: "Score", width: "64px", numeric: true },
    value: ({ score }) => score,
    cell: ({ score }) => score.toFixed(2),
  },
  {
    ...{ id: "reasons", header: "What raises it", width: "minmax(240px, 3fr)" },
    value: ({ reasons }) => reasons.join(" · ") || undefined,
    cell: ({ reasons }) =>
      reasons.length > 0 ? <span title={reasons.join("\n")}>{reasons.join(" · ")}</span> : null,
  },
];

export function SavedRanking({ analysis: { data } }: AnalysisProps<"rank">) {
  return (
    <TableSection
      label="The first runs"
      columns={RANK_COLUMNS}
      rows={data.runs}
      caption={RANK_CAVEAT}
    />
  );
}
