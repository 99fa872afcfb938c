import { Download, FileQuestion, Pencil } from "lucide-react";
import type { ReactNode } from "react";
import { describeRow } from "../../../core/analyses/packet/packet-text.ts";
import { isEditedCopy } from "../../../core/audit/packets/edited-copy.ts";
import type { Problem } from "../../../core/base/input-error.ts";
import type { StoredSource } from "../../../storage/database.ts";
import { Button } from "../../kit/button.tsx";
import { EmptyState } from "../../kit/empty-state.tsx";
import { ProblemList } from "../../kit/problem-list.tsx";
import { navigate } from "../../kit/routing/navigation.ts";
import type { Route } from "../../kit/routing/route.ts";
import { hrefOf } from "../../kit/routing/route.ts";
import { SourceChoice } from "../../kit/source-choice.tsx";
import { ViewTitle } from "../../kit/view-layout.tsx";
import { useSources } from "../../state/selectors.ts";
import { usePacketCheck, useStoredPacket } from "../../state/use-packet.ts";
import { ExportButton } from "../export/export-button.tsx";
import { PinAnswer } from "../pins/pin-answer.tsx";
import { downloadJsonReport, PacketEditor } from "./packet-editor.tsx";
import { PacketView } from "./packet-view.tsx";

const FIRST_ROW = "/requirements/0";

function Notice(props: { tone: "bad" | "caution"; problems: Problem[]; children?: ReactNode }) {
  if (props.problems.length === 0) return null;
  return (
    <div className="card row packet-notice" data-tone={props.tone}>
      <ProblemList problems={props.problems} />
      <span className="push-right">{props.children}</span>
    </div>
  );
}

function OpenPacket({ source, route }: { source: StoredSource; route: Route<"packet"> }) {
  const stored = useStoredPacket(source);
  const { results, fault, isChecking, wasStopped, checkAgain } = usePacketCheck(stored);
  const edited = stored.edits.length > 0;
  const edit = (row: string | undefined) => navigate({ ...route, edit: row });
  const editSelected = async () => {
    const { requirement } = route;
    const selected =
      requirement === undefined ? undefined : await results?.reader.inspect(requirement);
    edit(fault?.row ?? (selected ? `/requirements/${selected.record.index}` : FIRST_ROW));
  };
  const isEditing = route.edit !== undefined;
  const canExport = !fault && !isChecking && !wasStopped;

  let trouble: ReactNode;
  if (fault) {
    const { problem, row, inRow } = fault;
    const place = inRow && row ? `${describeRow(row)}, ${problem.place}` : problem.place;
    trouble = (
      <>
        <p className="answer">
          {edited ? "The edited copy" : "This packet"} is not valid
          {results
            ? ". The faded results are from its last valid text."
            : ", so nothing was checked."}
        </p>
        {!isEditing && (
          <Notice tone="bad" problems={[{ ...problem, place }]}>
            <Button icon={Pencil} onClick={editSelected}>
              Fix a copy
            </Button>
          </Notice>
        )}
      </>
    );
  } else if (wasStopped && !isChecking) {
    trouble = (
      <p className="answer">
        The check was stopped.{" "}
        <button type="button" className="link" onClick={checkAgain}>
          Check again
        </button>
      </p>
    );
  } else if (!results) trouble = <output className="faint">Checking the packet…</output>;

  return (
    <PacketView
      path={source.path}
      edited={isEditedCopy(source, stored.edits)}
      route={route}
      results={results}
      trouble={trouble}
      pin={(answer) => <PinAnswer {...{ source, answer }} />}
      notice={<Notice tone="caution" problems={results?.keyProblems ?? []} />}
      editor={
        route.edit !== undefined && (
          <PacketEditor
            stored={stored}
            row={route.edit}
            fault={fault}
            onClose={() => edit(undefined)}
          />
        )
      }
      actions={
        <>
          {!isEditing && (
            <Button icon={Pencil} onClick={editSelected}>
              {edited ? "Edit the copy" : "Edit a copy"}
            </Button>
          )}
          <Button icon={Download} disabled={!canExport} onClick={() => downloadJsonReport(stored)}>
            JSON report
          </Button>
          <ExportButton runs={[]} packet={source.id} name={source.path} disabled={!canExport} />
        </>
      }
    />
  );
}

export function PacketPage({ route }: { route: Route<"packet"> }) {
  const packets = useSources().filter(({ listing }) => listing?.reading.document === "packet");
  const source = packets.find(({ id }) => id === route.source);
  if (source) return <OpenPacket key={source.id} source={source} route={route} />;
  if (!route.source && packets.length > 0) {
    return (
      <div className="view">
        <header className="view-header">
          <ViewTitle title="Packets" />
          <p className="answer">Open a packet to see which of its requirements are met.</p>
        </header>
        <div className="view-body">
          <SourceChoice sources={packets} hrefFor={(id) => hrefOf({ ...route, source: id })} />
        </div>
      </div>
    );
  }
  return (
    <div className="view">
      <EmptyState icon={FileQuestion} title="This packet is not here">
        Its source was removed, or the link comes from another browser.
      </EmptyState>
    </div>
  );
}
