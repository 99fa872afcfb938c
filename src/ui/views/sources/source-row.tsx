import { Download, Trash2 } from "lucide-react";
import { plural } from "../../../core/base/text.ts";
import { REPORT_DROP } from "../../../core/investigation/restoration.ts";
import { IconButton } from "../../kit/button.tsx";
import { downloadExact } from "../../kit/download.ts";
import { fileName, formatBytes } from "../../kit/format.ts";
import { ProblemList } from "../../kit/problem-list.tsx";
import { RepairList } from "../../kit/repair-list.tsx";
import { hrefOf } from "../../kit/routing/route.ts";
import { routeOfSource } from "../../kit/routing/source-route.ts";
import { useIsBusy } from "../../state/jobs.ts";
import type { ListedSource } from "../../state/selectors.ts";
import { askToRemove } from "./recently-removed.tsx";

/** What a report gave back is not the original, and must not be saved over it or pass for it. */
function rebuiltName(path: string, isDocument: boolean): string {
  // A packet is still a packet, and its ending may say that it was edited. Runs are in our format.
  return isDocument ? `from-report-${fileName(path)}` : `${fileName(path)}.from-report.txt`;
}

export function SourceRow({ source: { listing, ...source } }: { source: ListedSource }) {
  const isBusy = useIsBusy();
  const { id, path, file } = source;
  const { formatName, repairs = [], problems = [] } = listing?.reading ?? {};
  const lost = repairs.filter((repair) => repair.lost);
  const mended = repairs.filter((repair) => !repair.lost);
  const runs = !listing?.reading.document && plural(listing?.runs.length ?? 0, "run");
  const isRebuilt = source.dropId === REPORT_DROP;
  const copyName = isRebuilt ? rebuiltName(path, !runs) : fileName(path);
  const facts = [isRebuilt && "Rebuilt from a report", formatName, runs, formatBytes(file.size)];
  return (
    <div className="stack source-row">
      <div className="row">
        <a className="link truncate" href={hrefOf(routeOfSource(id, listing))}>
          {path}
        </a>
        <span className="faint push-right source-facts">{facts.filter(Boolean).join(" · ")}</span>
        <IconButton
          icon={Download}
          label={isRebuilt ? `Save what the report held of ${path}` : `Save a copy of ${path}`}
          onClick={() => downloadExact("source", copyName, file)}
        />
        <IconButton
          icon={Trash2}
          label={`Remove ${path}`}
          disabled={isBusy}
          onClick={() => askToRemove([source])}
        />
      </div>
      {problems.length > 0 && (
        <div className="source-problems">
          <ProblemList problems={problems} />
        </div>
      )}
      {lost.length > 0 && (
        <details>
          <summary>{plural(lost.length, "part")} lost while reading</summary>
          <RepairList repairs={lost} />
        </details>
      )}
      {mended.length > 0 && (
        <details>
          <summary className="faint">{plural(mended.length, "repair")} made while reading</summary>
          <RepairList repairs={mended} />
        </details>
      )}
    </div>
  );
}
