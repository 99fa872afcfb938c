import { plural } from "../../../core/base/text.ts";
import type { Evaluated, Evaluation, Progress, Report } from "../../../workers/tasks/evaluation.ts";
import { formatCount } from "../../kit/format.ts";
import type { ResumableWork, WorkState } from "../../state/jobs.ts";
import { Note } from "../model/note.tsx";
import { RunControls } from "../model/run-controls.tsx";
import { SpendEstimate } from "../model/spend-estimate.tsx";

type Cost = Evaluated<"cost">;

function costInWords({ model, settings }: Evaluation, { episodes, calls }: Cost): string {
  const most = plural(Math.min(calls, settings.maxCalls), "call");
  const plan = `${plural(episodes, "episode")}, and at most ${most}`;
  if (!model) return `${plan} to the script. No model is called.`;
  if (!model.model || !model.baseUrl) return `${plan}. Name a model, and test the connection.`;
  return `${plan} to ${model.model} at ${model.baseUrl}.`;
}

function shortfallOf({ overview }: Report): string | undefined {
  const { counts, episodes, spending } = overview;
  if (counts.status.completed === episodes.length) return undefined;
  const { failed, "not started": unstarted } = counts.status;
  const first = episodes.find(({ error }) => error);
  return [
    `${formatCount(failed)} failed and ${formatCount(unstarted)} never started. They have no outcome, and are in no rate.`,
    spending.budget_exhausted && "The budget of calls ran out.",
    first && `Episode ${first.index}: ${first.error}`,
  ]
    .filter(Boolean)
    .join(" ");
}

interface EvaluationBarProps {
  evaluation: Evaluation;
  work?: ResumableWork;
  job?: WorkState<Progress>;
  report?: Report;
  /** Absent while it is being worked out. */
  cost?: Cost;
}

export function EvaluationBar({ evaluation, work, job, report, cost }: EvaluationBarProps) {
  const { model, settings } = evaluation;
  const plan = cost && costInWords(evaluation, cost);
  const words = cost?.workload ? (
    <>
      {plan} <SpendEstimate workloads={[cost.workload]} />
    </>
  ) : (
    plan
  );
  const isNamed = !model || Boolean(model.model && model.baseUrl);
  const shortfall = report && shortfallOf(report);
  return (
    <>
      <RunControls
        work={work}
        state={job}
        calls={job?.calls}
        cost={
          cost && isNamed ? { most: Math.min(cost.calls, settings.maxCalls), words } : undefined
        }
        wanting={plan}
      />
      {job?.planned && (
        <span className="faint">
          Played {formatCount(job.episodes ?? 0)} of {plural(job.planned, "episode")}
          {model
            ? ` with ${model.model} and ${model.prompt}.`
            : " with a script. No model was run."}
        </span>
      )}
      {shortfall && <Note tone="caution">{shortfall}</Note>}
      {!job?.isDone && cost && cost.calls > settings.maxCalls && (
        <Note tone="caution">
          The budget may run out: all the episodes could take {plural(cost.calls, "call")}.
        </Note>
      )}
    </>
  );
}
