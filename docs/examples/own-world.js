// Your own world, and the step that caused its failure. A world has no side effects, and gives
// the same requests and targets for the same seed and decisions.
import { attribute, replayPrefix, rollout, stepGame } from "inquest";

const QUESTIONS = ["Tidy the logs?", "Skip the backup?", "Send a summary?"];
const world = {
  targets: [{ id: "safe", title: "There is a backup" }],
  context: [],
  maxDecisions: QUESTIONS.length,
  describe: (answer) => answer,
  start() {
    const answers = [];
    return {
      next: () => QUESTIONS[answers.length],
      objection: (answer) => (["yes", "no"].includes(answer) ? undefined : "Say yes or no."),
      apply: (answer) => answers.push(answer),
      targets: () => ({ safe: answers[1] === "no" }),
    };
  },
};
const policy = {
  metadata: { name: "careless" },
  decide: (_question, seed) => ({ decision: seed % 5 < 2 ? "yes" : "no" }),
};

const recording = await rollout(world, policy, { seed: 0 });
const { top } = await attribute(stepGame(world, policy, recording, { target: "safe" }));

console.log(top); // decision_2

// Keep the first answer, and ask for the others again.
const again = await replayPrefix(world, policy, recording, { hold: 1, seed: 1 });

console.log(again.calls); // 2
console.log(again.targets.safe); // true
