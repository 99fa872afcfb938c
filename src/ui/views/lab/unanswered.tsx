import { Bot, Play } from "lucide-react";
import { useState } from "react";
import type { EpisodeChoice } from "../../../core/analyses/experiment/experiment.ts";
import { describeProblem, type Problem } from "../../../core/base/input-error.ts";
import { experimentWorkers } from "../../../workers/pools.ts";
import { Button } from "../../kit/button.tsx";
import { EmptyState } from "../../kit/empty-state.tsx";
import { runJob, useIsBusy } from "../../state/jobs.ts";
import { journalOf, payingFor, reviseJournal } from "../../state/journals.ts";
import { Note } from "../model/note.tsx";
import { SpendEstimate } from "../model/spend-estimate.tsx";
import { useAnswer } from "./lab-context.ts";

interface UnansweredProps {
  episode: EpisodeChoice;
  /** What the button plays. */
  name: string;
  problem?: Problem;
}

/** In place of an episode that is not there. Opening a link never calls a model: this button does. */
export function Unanswered({ episode, name, problem }: UnansweredProps) {
  const [trouble, setTrouble] = useState<{ of: EpisodeChoice; problem?: Problem }>();
  const isBusy = useIsBusy();
  const { model } = episode;
  const { value: workload } =
    useAnswer(episode, "workload", (worker) => worker.workload(episode)) ?? {};
  if (problem) return <Note tone="bad">{describeProblem(problem)}</Note>;
  if (!model?.model || !model.baseUrl) {
    return (
      <EmptyState icon={Bot} title="Name a model">
        Give its address and name in the set-up, and test the connection.
      </EmptyState>
    );
  }
  const ask = async () => {
    const answer = await runJob("Asking the model", (job) =>
      experimentWorkers.run(
        (worker) => worker.ask(journalOf(episode), episode, payingFor(model, job)),
        job.signal,
      ),
    );
    setTrouble({ of: episode, problem: answer?.problem });
    reviseJournal();
  };
  return (
    <>
      {trouble?.of === episode && trouble.problem && (
        <Note tone="bad">{describeProblem(trouble.problem)}</Note>
      )}
      <EmptyState
        icon={Bot}
        title="The model has not played this yet"
        action={
          <Button icon={Play} look="primary" disabled={isBusy} onClick={ask}>
            Play {name}
          </Button>
        }
      >
        Each decision is one call to {model.model} at {model.baseUrl}. Its replies are kept in this
        browser. {workload && <SpendEstimate workloads={[workload]} />}
      </EmptyState>
    </>
  );
}
