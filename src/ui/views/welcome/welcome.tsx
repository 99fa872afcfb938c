import { ShieldCheck } from "lucide-react";
import { Logo } from "../../kit/logo.tsx";
import { ExampleList, LabCard } from "../examples/example-list.tsx";
import { EXAMPLES } from "../examples/examples.ts";
import { InvestigationLink } from "../investigations/investigation-link.tsx";
import { AddButtons } from "../sources/add-buttons.tsx";
import { LiveStatus } from "../sources/live-status.tsx";
import { Notices } from "../sources/notices.tsx";
import { RecentlyRemoved } from "../sources/recently-removed.tsx";
import "./welcome.css";

export function Welcome() {
  return (
    <main className="welcome">
      <div className="row">
        <Logo />
        <span className="push-right" />
        <InvestigationLink />
      </div>
      <div className="stack">
        <h1>Did the agent really do what it said?</h1>
        <p className="welcome-lead">
          Inquest checks the files that a run left behind. You get a verdict, the evidence it rests
          on, and what to capture next when the record cannot tell.
        </p>
      </div>
      <div className="welcome-notices">
        <LiveStatus isWaiting />
        <Notices />
      </div>
      <section className="drop-zone" aria-label="Add files">
        <strong>Drop trace files or folders here</strong>
        <p className="faint">
          OpenTelemetry, Langfuse, LangSmith, OpenAI and Anthropic messages, LangGraph, AutoGen,
          Claude Code, Codex, Inspect, tau-bench and more, zipped or not. Also tables of judges'
          votes, and OPA, Temporal or RCDR decisions.
        </p>
        <div className="row row-wrap">
          <AddButtons />
        </div>
        <p className="row faint">
          <ShieldCheck aria-hidden size={14} />
          Your files stay on this machine. Nothing is uploaded.
        </p>
      </section>
      <RecentlyRemoved />
      <ExampleList examples={EXAMPLES}>
        <LabCard />
      </ExampleList>
    </main>
  );
}
