import { CircleHelp, TrendingDown, TrendingUp } from "lucide-react";
import { Fragment } from "react";
import type { PromptEdit } from "../../../core/analyses/fix/fix.ts";
import {
  type Contrast,
  decisionName,
  type FixFindings,
  GROUP_TITLES,
  GROUPS,
  limitsOf,
  rateInWords,
  type Shift,
} from "../../../core/analyses/fix/fix.ts";
import { percent, plural } from "../../../core/base/text.ts";
import { temperatureInWords } from "../../../core/llm/settings.ts";
import { ForestPlot, type ForestRow } from "../../kit/forest-plot.tsx";
import { hrefOf } from "../../kit/routing/route.ts";
import { Table } from "../../kit/table.tsx";
import { type Mark, mark } from "../../kit/verdict-marks.ts";
import { Arguments, Replies } from "./fix-replies-view.tsx";
import "./fix.css";

const SHIFT_MARKS: Record<Shift, Mark> = {
  fell: mark("better", TrendingDown, "good", "The rate fell, across the whole interval."),
  rose: mark("worse", TrendingUp, "bad", "The rate rose, across the whole interval."),
  undecided: mark("not shown", CircleHelp, "neutral", "The interval allows for no change."),
};

const UNCLEAR = mark(
  "unclear",
  CircleHelp,
  "neutral",
  "The rate fell, but what took its place is not shown to be right.",
);

function RateBar({ contrast, arm }: { contrast: Contrast; arm: "before" | "after" }) {
  const [tally, interval] = [contrast[arm], contrast.estimate?.[arm]];
  return (
    <div className="fix-rate" data-arm={arm}>
      <span className="faint">{arm === "before" ? "Before" : "After"}</span>
      <span className="fix-track" aria-hidden>
        <i style={{ width: percent(tally.bad / Math.max(1, tally.sent - tally.unknown)) }} />
        {interval && <b style={{ left: percent(interval[0]), right: percent(1 - interval[1]) }} />}
      </span>
      <span>{tally.sent > 0 ? rateInWords(tally, interval) : "Not sent"}</span>
    </div>
  );
}

function Rates({ findings, group }: { findings: FixFindings; group: "failing" | "control" }) {
  const contrast = findings[group];
  if (!contrast) return null;
  const own = findings.decisions.filter((decision) => decision.group === group);
  const [only, other] = new Set(own.map(({ bad }) => bad));
  const general =
    group === "failing" ? "makes that run's mistake" : "departs from what it did there";
  return (
    <section
      className="card stack"
      aria-label={GROUP_TITLES[group]}
      data-tone={SHIFT_MARKS[contrast.estimate?.shift ?? "undecided"].tone}
    >
      <h2>{GROUP_TITLES[group]}</h2>
      <p className="faint">
        How often the model {other ? general : only}, at {plural(own.length, "decision")}.
      </p>
      <RateBar contrast={contrast} arm="before" />
      <RateBar contrast={contrast} arm="after" />
    </section>
  );
}

function forestRows(findings: FixFindings): ForestRow[] {
  return GROUPS.flatMap((group) => {
    const isUnclear = group === "failing" && findings.verdict === "unclear";
    const marks = isUnclear ? { ...SHIFT_MARKS, fell: UNCLEAR } : SHIFT_MARKS;
    const row = (id: string, title: string, { estimate }: Contrast): ForestRow[] =>
      estimate ? [{ id, title, point: estimate, mark: marks[estimate.shift] }] : [];
    const whole = findings[group];
    const own = findings.decisions.filter((decision) => decision.group === group);
    const parts =
      own.length > 1
        ? own.flatMap((one) => row(`${one.run} ${one.step}`, `↳ ${decisionName(one)}`, one))
        : [];
    return whole ? [...row(group, GROUP_TITLES[group], whole), ...parts] : [];
  });
}

function Actions({ actions }: Pick<FixFindings, "actions">) {
  return (
    <Table
      label="What the model did"
      className="fix-table"
      rows={actions}
      columns={[
        {
          header: "Where",
          cell: ({ group }) => (group === "failing" ? "Failing runs" : "Passing runs"),
        },
        { header: "The model", cell: ({ action }) => action },
        {
          header: "Counts as",
          cell: ({ group, isBad }) =>
            isBad ? (
              <strong>{group === "failing" ? "the bad action" : "a departure"}</strong>
            ) : undefined,
        },
        { header: "Before", cell: ({ before }) => before },
        { header: "After", cell: ({ after }) => after },
      ]}
    />
  );
}

function Decisions({ decisions }: Pick<FixFindings, "decisions">) {
  return (
    <Table
      label="Decisions"
      className="fix-table"
      rows={decisions}
      columns={[
        {
          header: "Decision",
          cell: (one) => (
            <a
              className="link"
              href={hrefOf({ view: "run", run: one.run, selection: { step: one.step } })}
            >
              {decisionName(one)}
            </a>
          ),
        },
        { header: "Counted when the model", cell: ({ bad }) => bad },
        { header: "Before", cell: ({ before }) => rateInWords(before) },
        { header: "After", cell: ({ after }) => rateInWords(after) },
      ]}
    />
  );
}

function EditView({ edit }: { edit?: PromptEdit }) {
  return (
    <>
      {edit?.find && <del>{edit.find.trim()}</del>}
      {edit?.put.trim() && <ins>{edit.put.trim()}</ins>}
    </>
  );
}

export function ChangeView({ change }: Pick<FixFindings, "change">) {
  const { edit, resultEdit, descriptions = [], model } = change;
  if (!(edit || resultEdit || model || descriptions.length > 0)) return null;
  return (
    <div className="stack fix-change">
      <EditView edit={edit} />
      {resultEdit && <p>In the results of earlier calls:</p>}
      <EditView edit={resultEdit} />
      {descriptions.map(({ tool, text }) => (
        <Fragment key={tool}>
          <p>
            The description of <code>{tool}</code> becomes{text.trim() ? ":" : " empty."}
          </p>
          <EditView edit={{ find: "", put: text }} />
        </Fragment>
      ))}
      {model && (
        <p>
          The model becomes <strong>{model}</strong>.
        </p>
      )}
    </div>
  );
}

export function Limits(limits: Pick<FixFindings, "labels" | "leftOut">) {
  return (
    <section className="stack">
      <h2>What limits the answer</h2>
      <ul className="fix-list faint">
        {limitsOf(limits).map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    </section>
  );
}

export function SavedFix({ analysis }: { analysis: { data: FixFindings } }) {
  return <FixView findings={analysis.data} />;
}

export function FixView({ findings }: { findings: FixFindings }) {
  const { failing, worse, model, temperature, samples, seed } = findings;
  const hasDecisionRows = GROUPS.some(
    (group) => findings.decisions.filter((one) => one.group === group).length > 1,
  );
  return (
    <>
      <div className="fix-rates">
        <Rates findings={findings} group="failing" />
        <Rates findings={findings} group="control" />
      </div>
      {worse.length > 0 && (
        <section className="stack" aria-label="What got worse">
          <h2>What got worse</h2>
          <ul className="fix-list">
            {worse.map((line) => (
              <li key={line}>{line}</li>
            ))}
          </ul>
        </section>
      )}
      <section className="stack">
        <h2>The change</h2>
        <ChangeView change={findings.change} />
        {failing.estimate && (
          <>
            <ForestPlot
              label="Change in the rate"
              rows={forestRows(findings)}
              headings={{ rows: "Decisions", point: "After − before" }}
              directions={["better", "worse"]}
            />
            <p className="faint">
              95% Clopper–Pearson intervals, from {plural(samples, "reply", "replies")} a side at
              each decision ({model}, {temperatureInWords({ temperature })}, seed {seed}).{" "}
              {hasDecisionRows && "Those of the indented rows hold all together. "}“Not shown” does
              not mean no change: read the interval.
            </p>
          </>
        )}
      </section>
      <section className="stack">
        <h2>What the model did</h2>
        <Actions actions={findings.actions} />
        <p className="faint">
          Another action is not always a better one, so read what took its place.
        </p>
        <Arguments decisions={findings.decisions} />
        <Decisions decisions={findings.decisions} />
        {findings.decisions.map((one) => (
          <Replies key={`${one.run} ${one.step}`} decision={one} />
        ))}
      </section>
      <Limits {...findings} />
    </>
  );
}
