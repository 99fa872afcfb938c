import { targetTitle } from "../../../core/analyses/experiment/choices.ts";
import {
  bearsOn,
  type Design,
  type Experiment,
  type ExperimentData,
  estimateId,
  firstRedone,
} from "../../../core/analyses/experiment/experiment.ts";
import { leadsAfter } from "../../../core/analyses/experiment/leads.ts";
import type { PlannedCost } from "../../../core/analyses/experiment/samplers.ts";
import { describeProblem } from "../../../core/base/input-error.ts";
import { plural } from "../../../core/base/text.ts";
import type { Workload } from "../../../core/llm/spend.ts";
import type { Answered } from "../../../workers/tasks/lab.ts";
import { formatCount } from "../../kit/format.ts";
import { RolloutList } from "../../kit/rollout-list.tsx";
import { hrefOf } from "../../kit/routing/route.ts";
import { Note } from "../model/note.tsx";
import { RunControls } from "../model/run-controls.tsx";
import { SpendEstimate } from "../model/spend-estimate.tsx";
import { badUnless, EstimatePlot, FindingsNotes } from "./findings-view.tsx";
import { changed, choose, type LabProps } from "./lab-context.ts";
import { type ExperimentState, workOf } from "./use-lab.ts";

interface RunBarProps {
  experiment: Experiment;
  /** Absent while it is being worked out. */
  cost?: PlannedCost;
  /** Of one episode. */
  workload?: Workload;
  state?: ExperimentState;
}

function CostInWords({ most, typical, workload }: PlannedCost & { workload?: Workload }) {
  const usual = typical
    ? `, and typically about ${formatCount(Number(typical.toPrecision(2)))}`
    : "";
  const calls = `At most ${plural(most, "call")} to ${workload?.model.model ?? "the script"}${usual}.`;
  if (!workload) return `${calls} No model is called.`;
  const all = { ...workload, expectedCalls: typical ?? most, mostCalls: most };
  return (
    <>
      {calls} <SpendEstimate workloads={[all]} /> A stored reply is not asked for again.
    </>
  );
}

function RunBar({ experiment, cost, workload, state }: RunBarProps) {
  return (
    <RunControls
      work={workOf(experiment)}
      state={state}
      calls={state?.findings?.calls}
      cost={cost && { most: cost.most, words: <CostInWords {...cost} workload={workload} /> }}
    />
  );
}

export function Leads({ route, choices, findings }: LabProps & { findings: ExperimentData }) {
  const leads = leadsAfter(choices, findings);
  if (leads.length === 0) return null;
  const isOpen = findings.rows.some(({ verdict }) => verdict === "undecided");
  return (
    <section className="card stack" aria-label="Where else to look">
      <h2>Where else to look</h2>
      {isOpen && <p className="faint">A row that is undecided or refused may still be a cause.</p>}
      {leads.map(({ title, why, tab, changes }) => (
        <p key={title}>
          <a className="link" href={hrefOf({ ...changed(route, changes), tab })}>
            {title}
          </a>
          . {why}
        </p>
      ))}
    </section>
  );
}

function rolloutWords({ over, replacements }: Design, player: string) {
  const removed = replacements?.[player] ? "With the other words" : "Without it";
  return {
    held: over === "steps" ? "Steps held" : "Items kept",
    figure: "Calls",
    with: "With it as recorded",
    without: over === "steps" ? "With it resampled" : removed,
  };
}

interface AttributionProps extends LabProps {
  episode: Answered<"episode">;
  /** Whether `episode` was worked out for these very choices. */
  isFresh: boolean;
  state?: ExperimentState;
}

function Question({ choices, episode }: AttributionProps) {
  const { design, varies } = choices;
  const holds = episode.targets[design.target];
  const players =
    design.over === "steps" ? "Which of its decisions" : "What in the agent's context";
  const replayed =
    design.method === "prefix" && "How does it end when replayed from this decision?";
  return (
    <div className="stack">
      <p className="answer">
        {holds === false &&
          `This episode ended badly. ${replayed || `${players} made that likelier?`}`}
        {holds === true &&
          `This episode ended well. ${replayed || `${players} kept it from ending badly?`}`}
        {holds === "unknown" && "How this episode ended is unknown, so estimates may be refused."}
      </p>
      <p className="faint">{badUnless(targetTitle(choices))}</p>
      {design.over === "steps" && !varies && (
        <Note tone="neutral">
          This script always decides the same way, so resampling its steps can find nothing.
          Attribute over context items instead.
        </Note>
      )}
    </div>
  );
}

export function AttributionTab(props: AttributionProps) {
  const { route, choices, episode, state, isFresh } = props;
  const { design } = choices;
  const findings = state?.findings;
  const rows =
    findings?.rows ??
    episode.rows.map((row) => ({ ...row, point: undefined, increment: undefined }));
  const isPrefix = design.method === "prefix";
  const open = isPrefix ? rows[firstRedone(design, rows.length)]?.id : route.choices.open;
  const select = (id: string) => choose(route, { open: id === open ? undefined : id });
  const player = rows.findIndex(({ id }) => id === open);
  return (
    <div className="sections view-results">
      <RunBar
        experiment={{ episode: choices.episode, design }}
        cost={isFresh || state ? episode.cost : undefined}
        workload={episode.workload}
        state={state}
      />
      {state?.problem && (
        <Note tone="bad">{describeProblem(state.problem)} Every reply so far is kept.</Note>
      )}
      {findings ? (
        <div className="stack">
          <p className="answer">{findings.sentence}</p>
          <FindingsNotes findings={findings} target={targetTitle(choices)} />
        </div>
      ) : (
        <Question {...props} />
      )}
      {findings && isFresh && episode.targets[design.target] === false && (
        <Leads {...{ route, choices, findings }} />
      )}
      {(design.interval === "normal" || design.interval === "percentile_bootstrap") && (
        <Note tone="caution">
          These intervals can be too narrow, and then a verdict may be false.{" "}
          <a className="link" href={hrefOf({ view: "calibration" })}>
            See how often
          </a>
        </Note>
      )}
      <EstimatePlot
        {...{ design, rows }}
        selected={open}
        onSelect={findings && !isPrefix ? select : undefined}
      />
      {findings && player < 0 && (
        <p className="faint">Choose a row to see the rollouts behind it.</p>
      )}
      {state?.played && findings && player >= 0 && (
        <RolloutList
          key={open}
          players={rows}
          player={player}
          played={state.played
            .map((draw, position) => ({ ...draw, number: position + 1, figure: draw.calls }))
            .filter(({ held }) => bearsOn(design.method, held, player))}
          words={rolloutWords(design, open ?? "")}
          graphHref={
            rows[player]?.point && state.phase === "resting"
              ? hrefOf({
                  ...changed(route, {}),
                  tab: "graph",
                  selection: { result: estimateId(open ?? "") },
                })
              : undefined
          }
          hrefTo={(number) => hrefOf(changed(route, { rollout: String(number) }))}
        />
      )}
    </div>
  );
}
