import type { ReactNode } from "react";
import type {
  PanelAnalysis,
  SubPanelScore,
} from "../../../core/analyses/panel/study/panel-analysis.ts";
import { describeProblem, type Problem } from "../../../core/base/input-error.ts";
import { finePercent, finePoints, plural } from "../../../core/base/text.ts";
import { Checkbox } from "../../kit/fields.tsx";
import { formatCount } from "../../kit/format.ts";
import { amount, COST_TITLES, intervalText } from "./figures.ts";
import { type PanelControls, sameAgents } from "./panel-controls.ts";

interface AgentSwitchesProps {
  analysis: PanelAnalysis;
  controls: PanelControls;
  /** Of the agents that are on. Absent while all are. */
  score?: SubPanelScore;
  /** Why there is no score. */
  problem?: Problem;
  /** The score is of an earlier choice. */
  isStale: boolean;
  changedHref: string;
  onKeep(agents: readonly string[]): void;
}

function Figure({ title, note, children }: { title: string; note?: string; children: ReactNode }) {
  return (
    <div>
      <dt className="faint">{title}</dt>
      <dd>
        <strong>{children}</strong> {note && <span className="faint">· {note}</span>}
      </dd>
    </div>
  );
}

type FiguresProps = Pick<AgentSwitchesProps, "analysis"> & Partial<AgentSwitchesProps>;

export function PanelFigures({ analysis, score, isStale, changedHref }: FiguresProps) {
  const { whole, costUnit, cases, ties } = analysis;
  const { cost, score: marks } = score ?? whole;
  const gain = score?.gain;
  const changes = score?.changes;
  const right = marks && `${formatCount(marks.correct)} of ${formatCount(marks.cases)}`;
  const difference = gain && `${finePoints(gain.value)} points (${intervalText(gain, finePoints)})`;
  const tied = !score && ties ? plural(ties, "tie") : undefined;
  return (
    <dl className="panel-figures" aria-live="polite" aria-busy={isStale}>
      {marks && (
        <Figure title="Accuracy" note={[right, difference, tied].filter(Boolean).join(", ")}>
          {finePercent(marks.accuracy.value)}
        </Figure>
      )}
      <Figure title={COST_TITLES[costUnit]} note={score && `${finePercent(score.saving)} less`}>
        {amount(cost, costUnit)}
      </Figure>
      <Figure
        title="Changed verdicts"
        note={
          marks && changes?.cases
            ? `${formatCount(changes.fixed)} to right, ${formatCount(changes.broken)} to wrong`
            : undefined
        }
      >
        {changes?.cases ? (
          <a className={changedHref && "link"} href={changedHref}>
            {formatCount(changes.cases)} of {plural(cases, "case")}
          </a>
        ) : (
          "None"
        )}
      </Figure>
    </dl>
  );
}

/** Tries a sub-panel on all cases. The analysis around it stays that of the whole panel. */
export function AgentSwitches(props: AgentSwitchesProps) {
  const { analysis, controls, problem, onKeep } = props;
  const { kept } = controls;
  const agents = analysis.agents.map(({ id }) => id);
  const advised = analysis.recommendation?.keep ?? agents;
  const preset = (title: string, chosen: readonly string[]) => (
    <button type="button" className="link" onClick={() => onKeep(chosen)}>
      {title}
    </button>
  );
  return (
    <section className="panel-switches" aria-label="Try a smaller panel">
      <div className="row row-wrap">
        {agents.map((agent) => (
          <Checkbox
            key={agent}
            className="row agent-switch"
            title={agent}
            checked={kept.includes(agent)}
            onChange={(checked) =>
              onKeep(checked ? [...kept, agent] : kept.filter((each) => each !== agent))
            }
          >
            <span className="truncate">{agent}</span>
          </Checkbox>
        ))}
        {!sameAgents(advised, agents) && preset("As recommended", advised)}
        {preset("All on", agents)}
      </div>
      {problem ? <p role="alert">{describeProblem(problem)}</p> : <PanelFigures {...props} />}
    </section>
  );
}
