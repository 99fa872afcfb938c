import { Download, Trash2, X } from "lucide-react";
import { useCallback, useEffect, useEffectEvent, useRef } from "react";
import { describeRow } from "../../../core/analyses/packet/packet-text.ts";
import { editedName } from "../../../core/audit/packets/edited-copy.ts";
import { excerptAt } from "../../../core/base/excerpt.ts";
import type { Problem } from "../../../core/base/input-error.ts";
import { WHOLE_SOURCE } from "../../../core/base/locator.ts";
import { packetWorker } from "../../../workers/pools.ts";
import type { StoredPacket } from "../../../workers/stored-packet.ts";
import type { PacketFault } from "../../../workers/tasks/packet.ts";
import { IconButton } from "../../kit/button.tsx";
import { downloadCleaned, downloadExact } from "../../kit/download.ts";
import { fileName, formatBytes } from "../../kit/format.ts";
import { JsonEditor, selectLine } from "../../kit/json-editor.tsx";
import { useTask } from "../../kit/use-task.ts";
import { showToast } from "../../state/activity.ts";
import { runJob } from "../../state/jobs.ts";
import { discardCopy, saveEdit } from "../../state/use-packet.ts";

const nameOf = ({ source, edits }: StoredPacket, ending: string) =>
  fileName(edits.length > 0 ? editedName(source.path) : source.path).replace(
    /(\.json)?(\.gz)?$/i,
    ending,
  );

async function downloadCopy(stored: StoredPacket): Promise<void> {
  const name = nameOf(stored, ".json");
  const copy = await runJob(`Writing ${name}`, ({ signal }) =>
    packetWorker.run((worker) => worker.copy(stored), signal),
  );
  if (!copy) return;
  downloadExact("source", name, copy);
  showToast({ message: `Exported ${name} (${formatBytes(copy.size)}).` });
}

export async function downloadJsonReport(stored: StoredPacket): Promise<void> {
  const name = nameOf(stored, ".report.json");
  const report = await runJob(`Writing ${name}`, ({ signal }) =>
    packetWorker.run((worker) => worker.jsonReport(stored), signal),
  );
  if (report) await downloadCleaned(name, report, String);
}

interface PacketEditorProps {
  stored: StoredPacket;
  /** The pointer of the row to start at, or in a long packet the only row to edit. */
  row: string;
  fault?: PacketFault;
  onClose(): void;
}

/** A line of the whole packet means nothing in the text of one row. */
function problemIn(pointer: string, { problem, row, inRow }: PacketFault): Problem {
  if (pointer === "" || (inRow && row === pointer)) return problem;
  const place = problem.place?.replace(/^line \d+(, column \d+)?(, )?/, "");
  return { ...problem, place: place || (row && describeRow(row)) };
}

function lineOfRow(text: string, pointer: string): number | undefined {
  try {
    return excerptAt([{ at: WHOLE_SOURCE, text, startLine: 1 }], { pointer })?.line;
  } catch {
    // Text that is not JSON has no rows, and the editor shows where it breaks.
    return undefined;
  }
}

export function PacketEditor({ stored, row, fault, onClose }: PacketEditorProps) {
  const { id, path, file } = stored.source;
  const { value, error } = useTask(
    useCallback(
      async () => ({
        original: await packetWorker.run((worker) => worker.editable({ id, path, file }, row)),
      }),
      [id, path, file, row],
    ),
  );
  const original = value?.original;
  const text =
    stored.edits.find(({ pointer }) => pointer === original?.pointer)?.text ?? original?.text;
  const pane = useRef<HTMLElement>(null);
  const goToRow = useEffectEvent((pointer: string) => {
    const field = pane.current?.querySelector("textarea");
    const line = pointer === "" && text !== undefined ? lineOfRow(text, row) : undefined;
    if (!field) return;
    selectLine(field, line ?? 1);
    field.selectionEnd = field.selectionStart;
  });
  useEffect(() => original && goToRow(original.pointer), [original]);

  const isEdited = stored.edits.length > 0;
  return (
    <aside ref={pane} className="inspector packet-editor" aria-label="Editor">
      <header className="stack">
        <div className="row">
          <h2 className="truncate">
            {original?.pointer
              ? `A copy of ${describeRow(original.pointer)}`
              : "A copy of the packet"}
          </h2>
          <span className="push-right" />
          <IconButton
            icon={Download}
            label="Download the copy"
            disabled={!isEdited}
            onClick={() => downloadCopy(stored)}
          />
          <IconButton
            icon={Trash2}
            label="Discard the copy"
            disabled={!isEdited}
            onClick={() => discardCopy(id)}
          />
          <IconButton icon={X} label="Close the editor" onClick={onClose} />
        </div>
        <p className="faint">
          The source never changes.
          {original?.pointer &&
            " A packet this long is edited a row at a time: choose one under Source in the inspector."}
          {(error || (value && !original)) &&
            " This part cannot be edited here. Fix the file and add it again."}
        </p>
      </header>
      {original && text !== undefined && (
        <JsonEditor
          label="Packet text"
          text={text}
          onChange={(changed) => saveEdit(id, original, changed)}
          problem={fault && problemIn(original.pointer, fault)}
        />
      )}
    </aside>
  );
}
