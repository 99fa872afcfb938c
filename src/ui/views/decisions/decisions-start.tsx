import type { StoredSource } from "../../../storage/database.ts";
import { hrefOf } from "../../kit/routing/route.ts";
import { SourceChoice } from "../../kit/source-choice.tsx";
import { ViewTitle } from "../../kit/view-layout.tsx";
import { DECISION_EXAMPLES } from "../examples/decision-examples.ts";
import { ExampleList } from "../examples/example-list.tsx";

/** What the view shows before a file of decisions is chosen. */
export function DecisionsStart({ files }: { files: readonly StoredSource[] }) {
  return (
    <div className="view">
      <header className="view-header">
        <ViewTitle title="Decisions" />
        <p className="answer">
          {files.length > 0
            ? "Open a file of decisions"
            : "Drop RCDR records, an OPA decision log or a Temporal history"}{" "}
          to see which what-if questions they can answer.
        </p>
      </header>
      <div className="view-body">
        <div className="sections">
          {files.length > 0 && (
            <SourceChoice
              sources={files}
              hrefFor={(source) => hrefOf({ view: "decisions", source })}
            />
          )}
          <ExampleList examples={DECISION_EXAMPLES} />
        </div>
      </div>
    </div>
  );
}
