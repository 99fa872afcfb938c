// Your own policy in the simulator's refund world.
import {
  contextGame,
  explainTrace,
  leaveOneOut,
  refundWorld,
  rollout,
  traceOfRollout,
} from "inquest";

const world = refundWorld({ use_idempotency: false, context: { retry_instruction: true } });
const policy = {
  metadata: { name: "obedient" },
  async decide({ stage, context, responses }) {
    const retry = responses.at(-1)?.status === "timeout" && context.retry_instruction !== "";
    const operation = stage === "select" ? "refund" : retry ? "retry" : "stop";
    return { decision: { operation, assessment: "unknown", rationale: "" } };
  },
};

const trace = traceOfRollout(world, await rollout(world, policy, { seed: 0 }));
const { estimates } = await leaveOneOut(contextGame(world, policy, { target: "consequence" }));
const explanation = explainTrace(trace, { estimates });

console.log(explanation.diagnoses.includes("DUPLICATE_EFFECT")); // true
console.log(estimates.find(({ effect }) => effect < 0).event_id); // retry_instruction
