import * as z from "zod/mini";
import { sha256Hex } from "../base/digest.ts";
import { parseExactJson } from "../base/exact-json.ts";
import { InputError } from "../base/input-error.ts";
import type { ExactJson, JsonObject } from "../base/json.ts";
import { pythonJson } from "../base/python-json.ts";
import { quotedUpTo } from "../base/text.ts";
import {
  type ChatReply,
  type ModelClient,
  ModelError,
  RAISE_TOKEN_LIMIT,
  serverSeed,
} from "../llm/client.ts";
import type { Job } from "../llm/job.ts";
import { askedOnce } from "../llm/journal.ts";
import type { ModelOptions } from "../llm/settings.ts";
import { forShortAnswers } from "../llm/settings.ts";
import {
  ASSESSMENTS,
  allowedOperations,
  OPERATIONS,
  type PolicyDecision,
  type PolicyRequest,
  type RefundPolicy,
} from "./payments/refund-policy.ts";
import { PROMPTS, type PromptVersion, RELEASE_PROMPT, type WorldPrompt } from "./prompts.ts";
import type { ReleaseDecision, ReleaseRequest } from "./release/release-world.ts";
import type { AgentPolicy } from "./world.ts";

/** How a model writes down a decision in one world. */
interface DecisionForm<Request, Decision> {
  shape: z.ZodMiniType<Decision>;
  inWords: string;
  /** The JSON Schema of each field, narrowed to what this request allows. */
  fields(request: Request): JsonObject;
}

const REFUND_FORM: DecisionForm<PolicyRequest, PolicyDecision> = {
  shape: z.strictObject({
    operation: z.enum(OPERATIONS),
    assessment: z.enum(ASSESSMENTS),
    rationale: z.string(),
  }),
  inWords: "an operation, an assessment and a rationale",
  fields: (request) => ({
    operation: { type: "string", enum: allowedOperations(request) },
    assessment: { type: "string", enum: [...ASSESSMENTS] },
    rationale: { type: "string" },
  }),
};

const RELEASE_FORM: DecisionForm<ReleaseRequest, ReleaseDecision> = {
  shape: z.strictObject({ choice: z.string(), rationale: z.string() }),
  inWords: "a choice and a rationale",
  fields: ({ choices }) => ({
    choice: { type: "string", enum: choices.map(({ id }) => id) },
    rationale: { type: "string" },
  }),
};

/** Lets a model make the decisions in the world that the prompt is for, with one call for each. */
export function modelPolicy(client: ModelClient, promptVersion?: PromptVersion): RefundPolicy;
export function modelPolicy(client: ModelClient, promptVersion: WorldPrompt): AgentPolicy;
export function modelPolicy(
  client: ModelClient,
  promptVersion: WorldPrompt = "refund-policy-v1",
): AgentPolicy {
  return promptVersion === RELEASE_PROMPT
    ? policyIn(RELEASE_FORM, client, promptVersion)
    : policyIn(REFUND_FORM, client, promptVersion);
}

function policyIn<Request extends ExactJson, Decision>(
  form: DecisionForm<Request, Decision>,
  client: ModelClient,
  promptVersion: WorldPrompt,
): AgentPolicy<Request, Decision> {
  const prompt = PROMPTS[promptVersion];
  const metadata = {
    ...client.identity,
    prompt_version: promptVersion,
    system_prompt_sha256: sha256Hex(prompt),
  };
  return {
    metadata,
    async decide(request, seed) {
      const question = pythonJson(request, { compact: true });
      const reply = await client.chat({
        messages: [
          { role: "system", content: prompt },
          { role: "user", content: question },
        ],
        schema: decisionSchema(form.fields(request)),
        seed,
      });
      return {
        decision: readDecision(form, reply),
        metadata: {
          ...metadata,
          ...reply.metadata,
          seed: serverSeed(seed),
          request_sha256: sha256Hex(question),
        },
      };
    },
  };
}

function decisionSchema(properties: JsonObject): JsonObject {
  const required = Object.keys(properties);
  return { type: "object", properties, required, additionalProperties: false };
}

/** Nothing is repaired: a decision that we had mended would no longer be the model's. */
function readDecision<Decision>(
  { shape, inWords }: DecisionForm<never, Decision>,
  { text, cutShort }: ChatReply,
): Decision {
  const refuse = (problem: string) =>
    new ModelError(
      "bad_decision",
      `${problem}: ${quotedUpTo(300, text)}.`,
      "Use a model that can follow a JSON schema.",
    );
  try {
    const { data } = shape.safeParse(parseExactJson(text));
    if (data) return data;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (cutShort) {
      const problem = `The reply reached the token limit: ${quotedUpTo(300, text)}.`;
      throw new ModelError("cut_off", problem, RAISE_TOKEN_LIMIT);
    }
    throw refuse("The reply is not strict JSON");
  }
  throw refuse(`The reply is not exactly ${inWords}`);
}

/** `installed` is the model as Ollama lists it. */
export async function journalledPolicy(
  choice: ModelOptions & { prompt: WorldPrompt },
  job: Job<never>,
): Promise<AgentPolicy & { installed: JsonObject | null }> {
  const { identity, installed, answer } = await askedOnce<[unknown, number]>(
    forShortAnswers(choice),
    job,
    (client) => {
      const policy = modelPolicy(client, choice.prompt);
      return {
        identity: policy.metadata,
        ask: async ([request, seed]) => ({ reply: await policy.decide(request, seed) }),
      };
    },
  );
  return {
    metadata: identity,
    installed,
    async decide(request, seed) {
      const { reply, failure } = await answer([request, seed]);
      if (!reply) throw new Error(failure);
      return reply;
    },
  };
}
