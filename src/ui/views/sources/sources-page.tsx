import { Trash2 } from "lucide-react";
import { plural } from "../../../core/base/text.ts";
import { REPORT_DROP } from "../../../core/investigation/restoration.ts";
import { Button } from "../../kit/button.tsx";
import { formatBytes } from "../../kit/format.ts";
import { PagedList } from "../../kit/paged-list.tsx";
import { useIsBusy } from "../../state/jobs.ts";
import { useRuns, useSources } from "../../state/selectors.ts";
import { useWorkspace } from "../../state/workspace.ts";
import { DropNotes } from "./drop-notes.tsx";
import { askToRemove, RecentlyRemoved } from "./recently-removed.tsx";
import { SourceRow } from "./source-row.tsx";
import "./sources.css";

export function SourcesPage() {
  const sources = useSources();
  const isBusy = useIsBusy();
  const runCount = useRuns().length;
  const drops = useWorkspace((workspace) => workspace.drops);
  const bytes = sources.reduce((sum, { file }) => sum + file.size, 0);
  return (
    <div className="view">
      <header className="view-header">
        <div className="row view-title">
          <h1>Sources</h1>
          <span className="push-right" />
          <Button
            icon={Trash2}
            disabled={isBusy}
            onClick={() => askToRemove(useWorkspace.getState().sources)}
          >
            Remove all
          </Button>
        </div>
        <p className="answer">
          This investigation holds {plural(runCount, "run")} in {plural(sources.length, "file")} (
          {formatBytes(bytes)})
          {sources.some(({ dropId }) => dropId === REPORT_DROP) ? "" : ", kept byte for byte"}.
        </p>
      </header>
      <div className="view-body">
        <div className="sections sources">
          <div className="stack">
            <DropNotes drops={drops} />
            <PagedList items={sources} itemKey={({ id }) => id} first={200} className="source-list">
              {(source) => <SourceRow source={source} />}
            </PagedList>
          </div>
          <RecentlyRemoved />
        </div>
      </div>
    </div>
  );
}
