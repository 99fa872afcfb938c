import { useState } from "react";
import type { FileChange } from "../../../core/audit/annotate/changes.ts";
import { plural } from "../../../core/base/text.ts";
import { formatCount } from "../../kit/format.ts";
import { countLines, diffOf } from "./diff-lines.ts";
import "./changes.css";

const SIGNS = { added: "+", removed: "-", same: " ", gap: "⋯" };
const LONGEST_LINE = 1000;
const PAGE = 400;

export function LineCounts({ changes }: { changes: readonly FileChange[] }) {
  const { added, removed } = countLines(changes);
  return (
    <span className="line-counts">
      {added > 0 && <span data-tone="good">+{formatCount(added)}</span>}
      {removed > 0 && <span data-tone="bad">−{formatCount(removed)}</span>}
    </span>
  );
}

/** What the diff of a change does not show by itself. */
export function caveatOf({ effect, overwrites, invocation, kind, from }: FileChange): string {
  const isScript =
    /^(?:python|node)/.test(invocation?.program ?? "") && invocation?.outputs.length === 0;
  const doubt = isScript ? "by a script, judging by its code" : "may not have taken effect";
  return [
    kind === "renamed" && `from ${from}`,
    overwrites && "replaces the whole file",
    effect === "failed" ? "did not take effect" : effect === "unknown" && doubt,
  ]
    .filter(Boolean)
    .join(", ");
}

export function DiffView({ change, first }: { change: FileChange; first: number }) {
  const lines = diffOf(change);
  const [asked, setAsked] = useState(first);
  // A link to a few more lines takes as much room as they do.
  const shown = lines.length <= asked + 3 ? lines.length : asked;
  if (lines.length === 0) return null;
  return (
    <div className="diff" data-effect={change.effect}>
      {lines.slice(0, shown).map(({ kind, text }, at) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a diff's lines never move
        <div key={at} data-line={kind}>
          {`${SIGNS[kind]} ${text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE)}…` : text}`}
        </div>
      ))}
      {shown < lines.length && (
        <button type="button" className="link" onClick={() => setAsked(asked + PAGE)}>
          Show {plural(Math.min(PAGE, lines.length - shown), "more line")}
        </button>
      )}
    </div>
  );
}
