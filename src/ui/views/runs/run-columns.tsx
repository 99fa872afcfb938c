import { formatCost } from "../../../core/audit/cost/run-cost.ts";
import { findingTitle } from "../../../core/audit/finding-kinds.ts";
import { byGravity, LEVEL_ORDER } from "../../../core/audit/runs/overview.ts";
import { labelWord, type TagsByRun } from "../../../core/audit/runs/run-filter.ts";
import type { RunRow } from "../../../core/audit/runs/run-row.ts";
import { runName } from "../../../core/audit/runs/run-row.ts";
import { memberOf } from "../../../core/base/json.ts";
import { LEVEL_LABELS, VERDICT_PART_LABELS } from "../../../core/model/labels.ts";
import { RUN_STATUSES } from "../../../core/model/result.ts";
import { TOKEN_KINDS, TOKEN_NAMES } from "../../../core/model/usage.ts";
import { Badge } from "../../kit/badges.tsx";
import type { Column } from "../../kit/columns.ts";
import { formatCount, formatDuration, formatShortCount } from "../../kit/format.ts";
import { hrefOf } from "../../kit/routing/route.ts";
import { TagChip } from "../../kit/tag-chip.tsx";
import {
  CLAIM_MARKS,
  CONDUCT_MARKS,
  LEVEL_MARKS,
  OUTCOME_MARKS,
  UNDER_WAY,
} from "../../kit/verdict-marks.ts";

function RunTags({ tags }: { tags?: readonly string[] }) {
  if (!tags?.length) return null;
  return (
    <span className="row run-tags" title={tags.join(", ")}>
      {tags.map((tag) => (
        <TagChip key={tag} name={tag} />
      ))}
    </span>
  );
}

/** Tags get only the room that the name leaves. The list has a line for them instead. */
export function RunCell({ row, tags }: { row: RunRow; tags?: readonly string[] }) {
  const { key, id, title } = row;
  const name = runName(row);
  return (
    <div className="row run-name">
      <a className="truncate" href={hrefOf({ view: "run", run: key })} title={name} data-run={id}>
        {name}
      </a>
      {title && title !== name && !tags?.length && (
        <span className="truncate run-request" title={title}>
          {title}
        </span>
      )}
      <RunTags tags={tags} />
    </div>
  );
}

interface RunDetailProps {
  row: RunRow;
  tags?: readonly string[];
  withVerdict: boolean;
}

/** The lines under a row's columns: its verdict, and where it comes from. */
export function RunDetail({ row, tags, withVerdict }: RunDetailProps) {
  const { id, sentence, session, path, attributes = {} } = row;
  const origin = [runName(row) !== id && id, session && `session ${session}`, path].filter(Boolean);
  const recorded = Object.entries(attributes).map((pair) => pair.join(" = "));
  return (
    <>
      {withVerdict && (
        <div className="truncate run-verdict" title={sentence}>
          {sentence}
        </div>
      )}
      <div className="row run-origin">
        <span className="truncate" title={[...origin, ...recorded].join("\n")}>
          {origin.join(" · ")}
        </span>
        <RunTags tags={tags} />
      </div>
    </>
  );
}

function FindingCounts({ findings }: Pick<RunRow, "findings">) {
  return (
    <span className="finding-counts">
      {LEVEL_ORDER.map((level) => {
        const kinds = findings.filter((each) => each.level === level).map(({ kind }) => kind);
        const meaning = `${LEVEL_LABELS[level]}: ${kinds.map(findingTitle).join(", ")}`;
        return kinds.length === 0 ? null : (
          <Badge key={level} mark={{ ...LEVEL_MARKS[level], meaning }}>
            {kinds.length}
            <span className="visually-hidden"> {LEVEL_LABELS[level]}</span>
          </Badge>
        );
      })}
    </span>
  );
}

/** Lower is graver: any contradiction outranks every number of leads, and so on down. */
function findingRank({ findings }: RunRow): number {
  return -findings.reduce((sum, { level }) => sum + 1e-4 ** LEVEL_ORDER.indexOf(level), 0);
}

function numberColumn(
  heading: Pick<Column<RunRow>, "id" | "header" | "width">,
  value: (row: RunRow) => number | undefined,
  format: (value: number) => string,
): Column<RunRow> {
  const cell = (row: RunRow) => {
    const number = value(row);
    return number === undefined ? undefined : format(number);
  };
  return { ...heading, numeric: true, spare: true, value, cell };
}

export function runColumns(tags: TagsByRun): Column<RunRow>[] {
  return [
    {
      id: "run",
      header: "Run",
      width: "minmax(min(220px, 54vw), 1fr)",
      value: ({ id }) => id,
      rank: runName,
      cell: (row) => <RunCell row={row} />,
    },
    {
      id: "conduct",
      header: VERDICT_PART_LABELS.conduct,
      csvHeader: "Conduct",
      width: "118px",
      value: ({ conduct }) => conduct,
      rank: ({ conduct }) => conduct && Object.keys(CONDUCT_MARKS).indexOf(conduct),
      cell: ({ conduct }) => conduct && <Badge mark={CONDUCT_MARKS[conduct]} />,
    },
    {
      id: "outcome",
      header: "Outcome",
      width: "118px",
      value: ({ outcome }) => outcome,
      rank: ({ outcome }) => outcome && Object.keys(OUTCOME_MARKS).indexOf(outcome),
      cell: ({ outcome }) => outcome && <Badge mark={OUTCOME_MARKS[outcome]} />,
    },
    {
      id: "findings",
      header: "Findings",
      width: "132px",
      spare: true,
      value: ({ findings }) =>
        findings
          .toSorted(byGravity)
          .map(({ kind }) => kind)
          .join(" "),
      rank: findingRank,
      cell: ({ findings }) => (findings.length > 0 ? <FindingCounts findings={findings} /> : null),
    },
    {
      id: "label",
      header: "Label",
      width: "60px",
      value: labelWord,
      cell: (row) =>
        row.label && (
          <span title={`${row.label.name} ${row.label.value}, as the file gives it`}>
            {labelWord(row)}
          </span>
        ),
    },
    {
      id: "model",
      header: "Model",
      width: "minmax(160px, 0.6fr)",
      spare: true,
      value: ({ model }) => model,
      cell: ({ model }) => model && <span title={model}>{model}</span>,
    },
    numberColumn({ id: "steps", header: "Steps", width: "64px" }, (row) => row.steps, formatCount),
    {
      id: "tokens",
      header: "Tokens",
      width: "76px",
      spare: true,
      numeric: true,
      value: ({ tokens }) => tokens,
      cell: ({ tokens }) =>
        tokens !== undefined && <span title={formatCount(tokens)}>{formatShortCount(tokens)}</span>,
    },
    numberColumn(
      { id: "time", header: "Time", width: "76px" },
      (row) => row.durationMs,
      formatDuration,
    ),
    { id: "verdict", header: "Verdict", value: ({ sentence }) => sentence },
    { id: "tags", header: "Tags", value: ({ key }) => tags[key]?.join(", ") },
    { id: "file", header: "File", value: ({ path }) => path },
    {
      id: "status",
      header: VERDICT_PART_LABELS.status,
      csvHeader: "Status",
      width: "142px",
      value: ({ status }) => status,
      rank: ({ status }) => status && RUN_STATUSES.indexOf(status),
      cell: ({ status, underWay }) =>
        status && (
          <Badge mark={underWay && status !== "contradicted" ? UNDER_WAY : CLAIM_MARKS[status]} />
        ),
    },
    { id: "date", header: "Date", width: "100px", spare: true, value: ({ date }) => date },
    { id: "request", header: "Request", value: ({ title }) => title },
    { id: "session", header: "Session", value: ({ session }) => session },
    {
      id: "cost",
      header: "Cost",
      width: "100px",
      spare: true,
      numeric: true,
      value: ({ cost }) => cost && Number(cost.usd.toFixed(6)),
      cell: ({ cost }) =>
        cost && (
          <span title={cost.estimated ? "Estimated from list prices" : "As the record states it"}>
            {formatCost(cost)}
          </span>
        ),
    },
    {
      id: "cost-source",
      header: "Cost is",
      value: ({ cost }) => cost && (cost.estimated ? "estimated" : "recorded"),
    },
    ...TOKEN_KINDS.map((kind) => ({
      id: kind,
      header: `${TOKEN_NAMES[kind]} tokens`,
      value: ({ usage }: RunRow) => usage?.[kind],
    })),
  ];
}

/** For what has been marked or asked. In the CSV they come last. */
export function reviewColumns(hasMarks: boolean, questions: readonly string[]): Column<RunRow>[] {
  const marks: Column<RunRow> = {
    id: "mark",
    header: "Mark",
    width: "60px",
    value: ({ mark }) => mark,
  };
  const answers = questions.map((question) => ({
    ...{ id: `answer:${question}`, header: question, width: "minmax(90px, 0.3fr)" },
    value: ({ modelAnswers = {} }: RunRow) => memberOf(modelAnswers, question),
  }));
  return [...(hasMarks ? [marks] : []), ...answers];
}

/** In order on screen, each with the test of whether a row has something to say in it. */
const SHOWN_COLUMNS: Record<string, (row: RunRow) => unknown> = {
  run: () => true,
  status: () => true,
  conduct: ({ conduct }) => conduct && conduct !== "none",
  outcome: ({ outcome }) => outcome && outcome !== "unobserved",
  findings: ({ findings }) => findings.length > 0,
  label: ({ label }) => label,
  mark: ({ mark }) => mark,
  answer: ({ modelAnswers }) => modelAnswers,
  date: ({ date }) => date,
  model: ({ model }) => model,
  steps: () => true,
  tokens: ({ tokens }) => tokens,
  cost: ({ cost }) => cost,
  time: ({ durationMs }) => durationMs,
};

/** The columns to draw for these rows. The CSV always has them all. */
export function columnsToShow(columns: readonly Column<RunRow>[], rows: readonly RunRow[]) {
  return Object.entries(SHOWN_COLUMNS).flatMap(([id, hasValue]) =>
    rows.some(hasValue) ? columns.filter((column) => column.id.split(":")[0] === id) : [],
  );
}
