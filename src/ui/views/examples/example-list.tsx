import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { hrefOf, LAB } from "../../kit/routing/route.ts";
import { type Example, openExample } from "./examples.ts";
import "./examples.css";

export function ExampleText({ title, description }: Pick<Example, "title" | "description">) {
  return (
    <>
      <strong className="row">
        {title}
        <ArrowRight aria-hidden size={14} className="push-right" />
      </strong>
      <span className="faint">{description}</span>
    </>
  );
}

export function LabCard() {
  return (
    <a className="card stack" href={hrefOf(LAB)}>
      <ExampleText
        title="Open the lab"
        description="Replay a simulated agent with one thing changed at a time. Find the step that caused its failure."
      />
    </a>
  );
}

interface ExampleListProps {
  title?: string;
  examples: readonly Example[];
  /** Further cards. */
  children?: ReactNode;
}

export function ExampleList({ title = "Examples", examples, children }: ExampleListProps) {
  return (
    <section className="stack">
      <h2 className="eyebrow">{title}</h2>
      <div className="examples">
        {examples.map((example) => (
          <button
            key={example.title}
            type="button"
            className="card stack"
            onClick={({ detail: clicks }) => clicks < 2 && openExample(example)}
          >
            <ExampleText {...example} />
          </button>
        ))}
        {children}
      </div>
    </section>
  );
}
