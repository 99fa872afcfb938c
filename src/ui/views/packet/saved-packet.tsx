import { useMemo } from "react";
import { readerOfReported } from "../../../core/analyses/packet/packet-reader.ts";
import type {
  ReportedPacket,
  RequirementRecord,
} from "../../../core/analyses/packet/packet-record.ts";
import { queryRequirements } from "../../../core/analyses/packet/requirement-query.ts";
import { plural } from "../../../core/base/text.ts";
import { formatCount } from "../../kit/format.ts";
import type { Route } from "../../kit/routing/route.ts";
import { Table } from "../../kit/table.tsx";
import type { AnalysisProps } from "../evidence/analysis-parts.tsx";
import { CaptureNext } from "../evidence/result-card.tsx";
import { PacketOverview } from "./packet-overview.tsx";
import { describePacket, PacketView } from "./packet-view.tsx";
import { Evidence, RequirementResult } from "./requirement-inspector.tsx";

/** Past this many, a requirement takes one line of the document. */
const MOST_IN_FULL = 200;

function LeftOut({ packet: { summary, requirements } }: { packet: ReportedPacket }) {
  if (requirements.length === summary.requirements) return null;
  return (
    <p className="card packet-notice" data-tone="caution">
      This report lists the {formatCount(requirements.length)} worst of{" "}
      {plural(summary.requirements, "requirement")}. The counts cover them all, as does the JSON
      report.
    </p>
  );
}

/** The workbench's view of a packet, read-only. */
export function ReportedPacketPage({
  analysis,
  route,
}: AnalysisProps<"packet"> & { route: Route }) {
  const packet = analysis.data;
  const { id, path, edited, summary } = packet;
  const reader = useMemo(() => readerOfReported(packet), [packet]);
  const start: Route<"packet"> = { view: "packet", source: id, filter: {} };
  return (
    <PacketView
      path={path}
      edited={edited}
      route={route.view === "packet" ? { ...route, source: id } : start}
      results={{ summary, reader }}
      notice={<LeftOut packet={packet} />}
    />
  );
}

function RequirementLines({ records }: { records: RequirementRecord[] }) {
  if (records.length === 0) return null;
  return (
    <Table
      label="The other requirements"
      rows={records}
      columns={[
        { header: "Requirement", cell: ({ id }) => id },
        { header: "Status", cell: ({ status }) => <span className="packet-status">{status}</span> },
        { header: "What was found", cell: ({ result }) => result.sentence },
      ]}
    />
  );
}

/** A packet in the plain document, gravest requirement first. */
export function SavedPacket({ analysis: { data: packet } }: AnalysisProps<"packet">) {
  const { edited, summary } = packet;
  const records = queryRequirements(packet.requirements, { filter: {}, sort: "status" });
  return (
    <>
      <div className="stack">
        <p className="row row-wrap faint">
          {edited && <span className="tag-chip">Edited copy</span>}
          {describePacket(summary)}
        </p>
        <LeftOut packet={packet} />
        <PacketOverview summary={summary} filter={{}} onFilter={() => {}} />
      </div>
      {records.slice(0, MOST_IN_FULL).map((record) => (
        <div key={record.id} className="card packet-card">
          <div className="stack">
            <RequirementResult record={record} />
            <CaptureNext steps={record.result.captureNext} />
          </div>
          <Evidence record={record} />
        </div>
      ))}
      <RequirementLines records={records.slice(MOST_IN_FULL)} />
    </>
  );
}
