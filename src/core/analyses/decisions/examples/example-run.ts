import type { Operator } from "../../../formats/decisions/operators.ts";
import type { Decision } from "../capture/decision.ts";
import { Recorder } from "../capture/recorder.ts";
import { jsonlSink } from "../capture/sinks.ts";

/** What a made-up system logs today, and the same decisions through the recorder. */
export type BeforeAndAfter = [before: ExampleFile, after: ExampleFile];

interface ExampleFile {
  path: string;
  text: string;
}

export function timeOf(step: number): string {
  return new Date(Date.UTC(2026, 2, 9, 9, step)).toISOString();
}

/** Ids and times are fixed, so opening an example twice gives the same file. */
export function recordExample(name: string, program: (recorder: Recorder) => void): string {
  let text = "";
  const lines = jsonlSink((line) => {
    text += line;
  });
  const recorder = new Recorder({
    runId: name,
    emitter: `${name}-example`,
    dependencies: { [name]: "1.0.0" },
    sink: {
      write({ sequence = 0, ...record }) {
        const decision_id = `${name}-${sequence + 1}`;
        lines.write({ ...record, decision_id, sequence, ts: timeOf(sequence) });
      },
    },
  });
  program(recorder);
  return text;
}

/** Takes the only action on offer if the check holds. */
export function gate(
  decision: Decision,
  action: string,
  { value, ...predicate }: { left: string; operator: Operator; right: string; value: number },
): boolean {
  const outcome = decision.check(predicate.operator, { ...predicate, value }) ? "admit" : "reject";
  decision.candidate(action, { comparedValue: value, outcome, predicate });
  decision.candidatesExhaustive();
  decision[outcome]();
  return outcome === "admit";
}
