import { ChevronDown, ChevronUp } from "lucide-react";
import type { ReactNode } from "react";
import type { RunRecord } from "../../../core/audit/runs/run-record.ts";
import { runTitle } from "../../../core/model/run-title.ts";
import { Badge } from "../../kit/badges.tsx";
import { IconButton } from "../../kit/button.tsx";
import { navigate } from "../../kit/routing/navigation.ts";
import { hrefOf, type Route } from "../../kit/routing/route.ts";
import { useShortcuts } from "../../kit/shortcuts.ts";
import { UNDER_WAY } from "../../kit/verdict-marks.ts";
import type { RunList } from "../../state/list-route.ts";

interface RunTitleProps {
  record: RunRecord;
  route: Route<"run">;
  /** The list that the run was opened from. */
  list?: RunList;
  tags: ReactNode;
  children?: ReactNode;
}

export function RunTitle({ record, route, list, tags, children }: RunTitleProps) {
  const position = list?.rows.findIndex(({ key }) => key === record.key) ?? -1;
  const opener = (offset: number) => {
    const row = position < 0 ? undefined : list?.rows[position + offset];
    return (
      row && (() => navigate({ view: "run", run: row.key, tab: route.tab, asked: route.asked }))
    );
  };
  const [previous, next] = [opener(-1), opener(1)];
  useShortcuts({ "[": previous, "]": next });
  return (
    <>
      {list && (
        <>
          <a className="link" href={hrefOf(list.route)}>
            {list.route.view === "runs" ? "Runs" : "Review"}
          </a>
          <span className="faint" aria-hidden>
            /
          </span>
        </>
      )}
      <h1 className="truncate" title={`${record.run.id}, in ${record.path}`}>
        {/^conversation(?:#\d+)?$/.test(record.run.id)
          ? (runTitle(record.run) ?? record.run.id)
          : record.run.id}
      </h1>
      {record.run.cutOff?.underWay && <Badge mark={UNDER_WAY} />}
      {tags}
      <span className="push-right" />
      {list && (
        <>
          <IconButton
            icon={ChevronUp}
            label="Previous run"
            onClick={previous}
            disabled={!previous}
          />
          <IconButton icon={ChevronDown} label="Next run" onClick={next} disabled={!next} />
        </>
      )}
      {children}
    </>
  );
}
