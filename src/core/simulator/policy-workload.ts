import type { ExactJson } from "../base/json.ts";
import { pythonJson } from "../base/python-json.ts";
import { forShortAnswers, type ModelOptions, modelSettings } from "../llm/settings.ts";
import type { Workload } from "../llm/spend.ts";
import { PROMPTS, type WorldPrompt } from "./prompts.ts";
import type { AgentPolicy } from "./world.ts";

/** About the length of the JSON Schema that goes with each request. */
const SCHEMA_CHARACTERS = 400;

/** What a model would be sent, going by a rehearsal with the script. Throws `InputError`. */
export async function policyWorkload<Request, Decision>(
  choice: ModelOptions & { prompt: WorldPrompt },
  script: AgentPolicy<Request, Decision>,
  rehearse: (policy: AgentPolicy<Request, Decision>) => unknown,
  mostCalls: number,
): Promise<Workload> {
  const model = modelSettings(forShortAnswers(choice));
  let [calls, longest] = [0, 0];
  await rehearse({
    metadata: script.metadata,
    decide(request, seed) {
      calls += 1;
      longest = Math.max(longest, pythonJson(request as ExactJson, { compact: true }).length);
      return script.decide(request, seed);
    },
  });
  const characters = PROMPTS[choice.prompt].length + longest + SCHEMA_CHARACTERS;
  return { model, characters, expectedCalls: Math.min(calls, mostCalls), mostCalls };
}
