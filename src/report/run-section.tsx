import type { ReportedRun } from "../core/audit/runs/reported-run.ts";
import { verdictOf } from "../core/audit/runs/run-row.ts";
import { severityRank } from "../core/audit/runs/severity.ts";
import type { Investigation } from "../core/investigation/investigation.ts";
import { BASIS_LABELS, LEVEL_LABELS } from "../core/model/labels.ts";
import { ofKind } from "../core/model/result.ts";
import type { RunKey } from "../core/model/run-key.ts";
import { Table } from "../ui/kit/table.tsx";
import { TagChip } from "../ui/kit/tag-chip.tsx";
import { ChangeList } from "../ui/views/changes/change-list.tsx";
import { ConversationView } from "../ui/views/conversation/conversation-view.tsx";
import { CostView } from "../ui/views/cost/cost-view.tsx";
import { CaptureNext, ResultSection, resultTitle } from "../ui/views/evidence/result-card.tsx";
import { RunFacts } from "../ui/views/evidence/run-facts.tsx";
import { findingsByGravity, unclaimedFindings } from "../ui/views/evidence/run-focus.ts";
import { GraphView } from "../ui/views/graph/graph-view.tsx";
import { CheckStrip } from "../ui/views/run/check-strip.tsx";
import { ClaimList } from "../ui/views/run/claim-list.tsx";
import { RecordView } from "../ui/views/run/record-view.tsx";
import type { SectionProps } from "./sections.tsx";

/** With more runs than this, their conversations would bury the conclusions. */
const MOST_CONVERSATIONS = 3;
const MOST_GRAPHS = 3;
/** Past this many, a run takes one row of a table. */
const MOST_SECTIONS = 12;
/** A taller graph would be too small to read on one page. */
const TALLEST_GRAPH = 1500;

function PrintedGraph({ record: { layout, results } }: { record: ReportedRun }) {
  if (layout.height > TALLEST_GRAPH) {
    return <p className="faint">The graph is too tall for a page. It opens with scripts on.</p>;
  }
  return (
    <div className="report-graph" inert>
      <GraphView layout={layout} results={results} onSelect={() => {}} />
    </div>
  );
}

export function MarkNote({ run, notes }: { run: RunKey; notes: Investigation["markNotes"] }) {
  const note = notes?.find((each) => each.run === run);
  return note && <p>Note on its mark: {note.comment}</p>;
}

interface RunSectionProps {
  notes: Investigation["markNotes"];
  record: ReportedRun;
  tags?: readonly string[];
  withGraph: boolean;
  withConversation: boolean;
}

function RunSection({ record, tags, notes, withGraph, withConversation }: RunSectionProps) {
  const focus = { record, onSelect() {} };
  const { sentence, captureNext } = verdictOf(record.results);
  const requirements = withConversation ? ofKind(record.results, "requirement") : [];
  return (
    <section className="sections report-run">
      <div className="stack">
        <h2 className="row row-wrap">
          {record.run.id}
          <span className="faint">{record.path}</span>
          {tags?.map((name) => (
            <TagChip key={name} name={name} />
          ))}
        </h2>
        <p className="answer">{sentence}</p>
        <RunFacts {...focus} />
        <MarkNote run={record.key} notes={notes} />
      </div>
      <ClaimList focus={focus} first={withConversation ? 40 : undefined} />
      <ResultSection title="Findings" results={unclaimedFindings(record)} focus={focus} />
      <ChangeList {...focus} withDiffs={withConversation} />
      <CheckStrip {...focus} />
      <ResultSection
        title="Contract rules"
        results={ofKind(record.results, "rule")}
        focus={focus}
      />
      <ResultSection title="Requirements" results={requirements} focus={focus} />
      <CaptureNext steps={captureNext} />
      {withGraph && <PrintedGraph record={record} />}
      {withConversation && <CostView {...focus} />}
      {withConversation && <RecordView {...focus} />}
      {withConversation && <ConversationView {...focus} pinned={new Set()} />}
    </section>
  );
}

function RunLines({ runs }: { runs: readonly ReportedRun[] }) {
  if (runs.length === 0) return null;
  const name = (finding: ReturnType<typeof findingsByGravity>[number]) =>
    `${resultTitle(finding)} (${LEVEL_LABELS[finding.data.level]})`;
  return (
    <Table
      label="The other runs"
      className="report-lines"
      rows={runs}
      columns={[
        { header: "Run", cell: ({ run }) => run.id },
        {
          header: "Verdict",
          cell: ({ results }) => {
            const { sentence, basis } = verdictOf(results);
            return (
              <>
                {sentence} <span className="faint">({BASIS_LABELS[basis]})</span>
              </>
            );
          },
        },
        {
          header: "Findings",
          cell: (record) => [...new Set(findingsByGravity(record).map(name))].join(", "),
        },
      ]}
    />
  );
}

function gravity({ results }: ReportedRun): number {
  const findings = ofKind(results, "finding").map(({ data }) => data);
  return severityRank({ ...verdictOf(results).data, findings });
}

/** The runs in the plain document, gravest first. */
export function RunSections({ investigation: { runs, tags, markNotes } }: SectionProps) {
  const ordered = runs.toSorted((a, b) => gravity(a) - gravity(b));
  return (
    <>
      {ordered.slice(0, MOST_SECTIONS).map((record, rank) => (
        <RunSection
          key={record.key}
          record={record}
          tags={tags[record.key]}
          notes={markNotes}
          withGraph={rank < MOST_GRAPHS}
          withConversation={runs.length <= MOST_CONVERSATIONS}
        />
      ))}
      <RunLines runs={ordered.slice(MOST_SECTIONS)} />
    </>
  );
}
