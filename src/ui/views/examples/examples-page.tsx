import { DECISIONS, hrefOf } from "../../kit/routing/route.ts";
import { ViewTitle } from "../../kit/view-layout.tsx";
import { ExampleList, ExampleText, LabCard } from "./example-list.tsx";
import { EXAMPLES } from "./examples.ts";

export function ExamplesPage() {
  return (
    <div className="view">
      <header className="view-header">
        <ViewTitle title="Examples" />
        <p className="answer">Each example adds its files to this investigation.</p>
      </header>
      <div className="view-body">
        <div className="sections">
          <ExampleList examples={EXAMPLES} title="Try one">
            <LabCard />
          </ExampleList>
          <ExampleList examples={[]} title="Other kinds of file">
            <a className="card stack" href={hrefOf({ view: "panel" })}>
              <ExampleText
                title="Panels"
                description="Open a table of several judges' votes, or take the votes from your runs. See which judges you can drop."
              />
            </a>
            <a className="card stack" href={hrefOf(DECISIONS)}>
              <ExampleText
                title="Decisions"
                description="Open OPA, Temporal or RCDR decision records. See what another policy would have decided."
              />
            </a>
          </ExampleList>
        </div>
      </div>
    </div>
  );
}
