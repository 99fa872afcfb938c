import { admissibility } from "../../../core/analyses/decisions/admissibility.ts";
import { ACTIONS_SHOWN } from "../../../core/analyses/decisions/analysis.ts";
import {
  CLASS_MEANINGS,
  type ClassKey,
  classInWords,
  WHAT_TO_ADD,
} from "../../../core/analyses/decisions/overview/meanings.ts";
import type {
  ActionCapability,
  RunCapability,
} from "../../../core/analyses/decisions/overview/standing.ts";
import { plural } from "../../../core/base/text.ts";
import { REPLAY_CLASSES } from "../../../core/formats/decisions/classes.ts";
import { type RecordWarning, WARNING_TITLES } from "../../../core/formats/decisions/warning.ts";
import { Badge } from "../../kit/badges.tsx";
import type { Column } from "../../kit/columns.ts";
import { formatCount } from "../../kit/format.ts";
import { PagedList } from "../../kit/paged-list.tsx";
import { TableSection } from "../../kit/table.tsx";
import { TitledSection } from "../../kit/titled-section.tsx";
import { CLASS_MARKS, RULING_MARKS } from "./marks.ts";
import "./decisions.css";

const LADDER: readonly ClassKey[] = ["none", "C0", "C1", "C2"];

interface StandingProps {
  standing: RunCapability;
  /** The address of the records of a class, or with a gap. A report has none. */
  hrefOfRecords?(show: string): string;
}

function RecordCount({ count, href }: { count: number; href?: string }) {
  if (!href || count === 0) return plural(count, "record");
  return (
    <a className="link" href={href}>
      {plural(count, "record")}
    </a>
  );
}

export function ClassLadder({ standing, hrefOfRecords }: StandingProps) {
  return (
    <ol className="class-ladder" aria-label="Classes">
      {LADDER.map((name) => (
        <li
          key={name}
          className="card stack"
          data-tone={CLASS_MARKS[name].tone}
          aria-current={name === (standing.available ?? "none") || undefined}
        >
          <strong>{classInWords(name)}</strong>
          <span className="faint">{CLASS_MARKS[name].meaning}</span>
          <span>
            <RecordCount count={standing.counts[name]} href={hrefOfRecords?.(name)} />
          </span>
        </li>
      ))}
      <li className="card stack" data-uncertified>
        <strong>{classInWords("C3")}</strong>
        <span className="faint">The record {CLASS_MEANINGS.C3}.</span>
      </li>
    </ol>
  );
}

export function MissingEvidence({ standing, hrefOfRecords }: StandingProps) {
  if (standing.missing.length === 0) return null;
  const columns: Column<RunCapability["missing"][number]>[] = [
    {
      id: "gap",
      header: "Field",
      width: "auto",
      value: ({ gap }) => gap,
      cell: ({ gap }) => <code>{gap}</code>,
    },
    {
      id: "of",
      header: "Needed for",
      width: "auto",
      value: ({ of }) => classInWords(of),
      cell: ({ of }) => <span className="truncate">{classInWords(of)}</span>,
    },
    {
      id: "decisions",
      header: "Missing from",
      width: "auto",
      numeric: true,
      value: ({ decisions }) => decisions,
      cell: ({ gap, decisions }) => <RecordCount count={decisions} href={hrefOfRecords?.(gap)} />,
    },
    { id: "add", header: "What to add", width: "auto", value: ({ gap }) => WHAT_TO_ADD[gap] },
  ];
  return <TableSection label="Missing evidence" rows={standing.missing} columns={columns} />;
}

interface WarningsProps {
  warnings: readonly RecordWarning[];
  total?: number;
  hrefOfLine?(line: number, decisionId: string): string;
}

export function Warnings({ warnings, total = warnings.length, hrefOfLine }: WarningsProps) {
  if (total === 0) return null;
  const place = ({ line, decisionId }: Pick<RecordWarning, "line" | "decisionId">) => (
    <a className={hrefOfLine ? "link" : "faint"} href={hrefOfLine?.(line, decisionId)}>
      line {line}
    </a>
  );
  const cut = total > warnings.length ? ` These are the first of ${formatCount(total)}.` : "";
  return (
    <TitledSection title="Warnings" caption={`A warning never changes a class.${cut}`}>
      <PagedList items={warnings} itemKey={(each) => JSON.stringify(each)} first={5}>
        {(warning) => (
          <div className="card decision-warning" data-tone="caution">
            <p className="row row-wrap">
              <strong>{WARNING_TITLES[warning.kind]}</strong>
              <code className="faint">{warning.decisionId}</code>
              {warning.other && place(warning.other)}
              {place(warning)}
            </p>
            <p>{warning.message}</p>
          </div>
        )}
      </PagedList>
    </TitledSection>
  );
}

interface AdmissibilityProps {
  actions: readonly ActionCapability[];
  reversible: readonly string[];
  onDeclare?(reversible: string[]): void;
}

export function AdmissibilityTable({ actions, reversible, onDeclare }: AdmissibilityProps) {
  const nameOf = ({ action }: ActionCapability) => action || "Unnamed action";
  const isReversible = ({ action }: ActionCapability) => reversible.includes(action);
  const declaration = (row: ActionCapability) => (
    <input
      type="checkbox"
      aria-label={`${nameOf(row)} is reversible`}
      checked={isReversible(row)}
      onChange={({ target }) =>
        onDeclare?.(
          target.checked
            ? [...reversible, row.action]
            : reversible.filter((action) => action !== row.action),
        )
      }
    />
  );
  const columns: Column<ActionCapability>[] = [
    { id: "action", header: "Action", width: "auto", value: nameOf },
    {
      id: "class",
      header: "Weakest record",
      width: "auto",
      value: ({ available }) => classInWords(available ?? "none"),
    },
    {
      id: "reversible",
      header: "Declared reversible",
      width: "auto",
      value: (row) => (isReversible(row) ? "Yes" : "No"),
      cell: onDeclare && declaration,
    },
    ...REPLAY_CLASSES.map((requested): Column<ActionCapability> => {
      const judge = (row: ActionCapability) =>
        admissibility(row.available, requested, isReversible(row));
      return {
        id: requested,
        header: `${USES[requested]} (${requested})`,
        width: "auto",
        value: (row) => judge(row).sentence,
        cell: (row) => (
          <Badge mark={{ ...RULING_MARKS[judge(row).ruling], meaning: judge(row).sentence }} />
        ),
      };
    }),
  ];
  const cut =
    actions.length > ACTIONS_SHOWN ? ` These are the ${ACTIONS_SHOWN} most common actions.` : "";
  return (
    <TableSection
      label="What a replay may be used for"
      rows={actions.slice(0, ACTIONS_SHOWN)}
      columns={columns}
      caption={`An action is reversible if the same system can undo it, without a counterparty's consent, within a stated window. Undeclared, it counts as irreversible. To inform is to advise, naming the gaps.${cut}`}
    />
  );
}

const USES = {
  C0: "Running again",
  C1: "A tighter policy",
  C2: "A looser policy",
  C3: "Later state",
};
