// https://docs.ollama.com/api
import { type Message, Ollama, type Tool } from "ollama/browser";
import * as z from "zod/mini";
import { sha256Hex } from "../../base/digest.ts";
import { pythonJson } from "../../base/python-json.ts";
import { plural, quoted } from "../../base/text.ts";
import {
  type ChatMessage,
  type ChatReply,
  type ChatRequest,
  type ChatTool,
  type ModelAccess,
  type ModelClient,
  ModelError,
  modelChanged,
  serverSeed,
  settingsOnRecord,
} from "../client.ts";
import { requestBody } from "../json-body.ts";
import { takesOneSystemMessage } from "../model-names.ts";
import { type ModelSettings, SHORT_ANSWERS, usualTokenLimit } from "../settings.ts";
import { CHARACTERS_A_TOKEN, tokensIn } from "../tokens.ts";
import { MIB, type Transport } from "../transport.ts";
import {
  asArguments,
  hasLateSystem,
  LATE_SYSTEM_NOTE,
  parametersOf,
  readReply,
  renamingNotes,
  wireName,
  withOneSystemMessage,
} from "./conversation.ts";

const ROUTING_FIELDS = ["remote_host", "remote_model"] as const;
const ROUTING = { remote_host: z.nullish(z.string()), remote_model: z.nullish(z.string()) };
const COUNT = z.optional(z.number());

const TAGS = z.object({
  models: z.array(
    z.object({ name: z.string(), model: z.optional(z.string()), digest: z.string() }),
  ),
});

const SHOWN = z.object({
  ...ROUTING,
  model_info: z.nullish(z.record(z.string(), z.json())),
  details: z.optional(z.json()),
  capabilities: z.optional(z.array(z.string())),
});

const CHAT = z.object({
  ...ROUTING,
  model: z.string(),
  done: z.literal(true),
  message: z.object({
    content: z.string(),
    tool_calls: z.nullish(
      z.array(
        z.object({ function: z.object({ name: z.string(), arguments: z.optional(z.json()) }) }),
      ),
    ),
  }),
  done_reason: z.optional(z.string()),
  eval_count: COUNT,
  eval_duration: COUNT,
  load_duration: COUNT,
  prompt_eval_count: COUNT,
  prompt_eval_duration: COUNT,
  total_duration: COUNT,
});

const SMALLEST_WINDOW = 4096;
const LARGEST_WINDOW = 2 ** 20;
/** The most of the window that is kept free for a reply. */
const ROOM_TO_REPLY = 4096;

/** Makes one call with Ollama's client, which checks nothing, and checks what comes back. */
type Ask = <Reply>(
  call: (ollama: Ollama) => Promise<unknown>,
  shape: z.ZodMiniType<Reply>,
  options?: { signal?: AbortSignal; mostBytes?: number },
) => Promise<{ reply: Reply; body?: string }>;

function asking({ baseUrl }: ModelSettings, send: Transport): Ask {
  return async (call, shape, options) => {
    let url = baseUrl;
    let body: string | undefined;
    const fetch: typeof globalThis.fetch = async (address, init) => {
      url = String(address);
      body = init?.body ? requestBody(JSON.parse(String(init.body))) : undefined;
      return Response.json(await send({ url, body, ...options }));
    };
    const parsed = shape.safeParse(await call(new Ollama({ host: baseUrl, fetch })));
    if (parsed.success) return { reply: parsed.data, body };
    const problem = `The reply from ${url} has no usable "${parsed.error.issues[0]?.path.join(".")}".`;
    throw new ModelError("malformed", problem, "Check the address and the kind of server.");
  };
}

/** Nothing is sent to the model until it is known to be installed and to run on this machine. */
export async function connectOllama(
  settings: ModelSettings,
  send: Transport,
  access: ModelAccess,
): Promise<ModelClient> {
  const { model } = settings;
  const ask = asking(settings, send);
  const installed = await findInstalled(model, ask);
  const { inspection, longestContext, thinks } = await inspect(model, ask);
  const identity = {
    ...settingsOnRecord(settings),
    model_digest: installed.digest,
    local_inspection: inspection,
  };
  // It only grows, because Ollama loads the model again whenever it changes.
  let window = SMALLEST_WINDOW;

  async function chatWhole(request: ChatRequest): Promise<ChatReply> {
    const limit = settings.maxTokens ?? request.recorded?.maxTokens ?? usualTokenLimit(model);
    const needed = tokensIn(request, CHARACTERS_A_TOKEN.dense) + Math.min(limit, ROOM_TO_REPLY);
    if (tokensIn(request) > longestContext) throw tooLong(request, model, longestContext);
    while (window < needed) window *= 2;
    // Thinking would use up a short reply before the answer began.
    const think = request.schema || limit <= SHORT_ANSWERS.maxTokens ? false : undefined;
    if (thinks && think === false) access.onNote?.(`${model} was asked with its thinking off.`);
    for (;;) {
      const tried = Math.min(window, longestContext);
      try {
        return await chat(settings, ask, request, { limit, window: tried, think }, access);
      } catch (error) {
        if (!(error instanceof ModelError && error.failure === "context_window")) throw error;
        if (tried === longestContext) throw tooLong(request, model, longestContext);
        // A character is seldom more than a token, so a larger window would not help.
        if (tried > tokensIn(request, 1)) throw error;
        window = Math.max(window, 2 * tried);
      }
    }
  }

  return {
    settings,
    identity,
    installed,
    async chat(request) {
      // A name can be pointed at other weights at any time, and a reply gives only the name.
      const { digest } = await findInstalled(model, ask, request.signal);
      if (digest === installed.digest) return chatWhole(request);
      throw new ModelError(
        "model_changed",
        `The model ${quoted(model)} was replaced during the run.`,
        "Results of two models are not mixed. Start again.",
      );
    },
  };
}

function tooLong(request: ChatRequest, model: string, longestContext: number): ModelError {
  return new ModelError(
    "context_window",
    `The request, of about ${plural(tokensIn(request), "token")}, does not fit in the ${plural(longestContext, "token")} that ${quoted(model)} can read.`,
    "Choose a model with a larger context window.",
  );
}

function sameModel(left: string, right: string): boolean {
  const plain = (name: string) => name.toLowerCase().replace(/:latest$/, "");
  return plain(left) === plain(right);
}

async function findInstalled(wanted: string, ask: Ask, signal?: AbortSignal) {
  const { reply } = await ask((ollama) => ollama.list(), TAGS, { signal });
  const found = reply.models.find(({ name }) => sameModel(name, wanted));
  if (found) return { name: found.name, model: found.model ?? found.name, digest: found.digest };
  throw new ModelError(
    "model_missing",
    `Ollama has no model named ${quoted(wanted)}.`,
    'Choose one from "ollama list", or install it with "ollama pull".',
  );
}

async function inspect(model: string, ask: Ask) {
  const { reply: shown } = await ask((ollama) => ollama.show({ model }), SHOWN, {
    mostBytes: 8 * MIB,
  });
  if (ROUTING_FIELDS.some((field) => shown[field])) throw runsElsewhere(model);
  const facts = Object.entries(shown.model_info ?? {});
  if (facts.length === 0) {
    throw new ModelError(
      "model_remote",
      `Ollama shows no weights for ${quoted(model)}, so it may run elsewhere.`,
      "Choose a model that is installed on this machine.",
    );
  }
  const [, length] = facts.find(([key]) => /^[^.]+\.context_length$/.test(key)) ?? [];
  return {
    longestContext: typeof length === "number" ? length : LARGEST_WINDOW,
    thinks: shown.capabilities?.includes("thinking"),
    inspection: {
      endpoint: "/api/show",
      requested_model: model,
      capabilities: shown.capabilities ?? null,
      details: shown.details ?? null,
      inspection_sha256: sha256Hex(pythonJson(shown, { compact: true })),
      no_declared_remote_routing: true,
      routing_fields_present: ROUTING_FIELDS.filter((field) => shown[field] !== undefined),
    },
  };
}

function runsElsewhere(model: string): ModelError {
  return new ModelError(
    "model_remote",
    `Ollama passes requests for ${quoted(model)} on to another host.`,
    "Choose a model that is installed on this machine.",
  );
}

function messageOf(message: ChatMessage): Message {
  const { role, content } = message;
  if (role === "tool") return { role, content, tool_name: wireName(message.name) };
  if (role !== "assistant" || !message.toolCalls?.length) return { role, content };
  const calls = message.toolCalls.map(({ name, arguments: given }) => ({
    function: { name: wireName(name), arguments: asArguments(given) },
  }));
  return { role, content, tool_calls: calls };
}

function toolOf(tool: ChatTool): Tool {
  const { name, description } = tool;
  return {
    type: "function",
    function: { name: wireName(name), description, parameters: parametersOf(tool) },
  };
}

async function chat(
  { model, temperature }: ModelSettings,
  ask: Ask,
  request: ChatRequest,
  { limit, window, think }: { limit: number; window: number; think?: boolean },
  { onNote, onUsage }: ModelAccess,
): Promise<ChatReply> {
  const { messages, tools, schema, seed, recorded, signal } = request;
  const hasOneSystem = takesOneSystemMessage(model);
  if (hasOneSystem && hasLateSystem(messages)) onNote?.(LATE_SYSTEM_NOTE);
  for (const note of renamingNotes(tools)) onNote?.(note);
  const sent = {
    model,
    think,
    // By default Ollama drops what overflows its context window, and answers as if it had not.
    truncate: false,
    shift: false,
    format: schema,
    messages: (hasOneSystem ? withOneSystemMessage(messages) : messages).map(messageOf),
    tools: tools?.length ? tools.map(toolOf) : undefined,
    options: {
      seed: seed && serverSeed(seed),
      temperature: temperature ?? recorded?.temperature,
      top_p: recorded?.topP,
      num_predict: limit,
      num_ctx: window,
    },
  };
  const { reply, body = "" } = await ask((ollama) => ollama.chat(sent), CHAT, { signal });
  const { model: returned, message, done, remote_host, remote_model, ...counts } = reply;
  const inputTokens = counts.prompt_eval_count ?? tokensIn(request);
  onUsage?.({ inputTokens, outputTokens: counts.eval_count }, returned);
  if (remote_host || remote_model) throw runsElsewhere(model);
  if (!sameModel(returned, model)) throw modelChanged(model, returned);
  const calls = (message.tool_calls ?? []).map((call) => ({ arguments: {}, ...call.function }));
  return readReply(
    {
      text: message.content,
      toolCalls: calls,
      cutShort: counts.done_reason === "length",
      metadata: { ...counts, returned_model: returned, request_payload_sha256: sha256Hex(body) },
    },
    tools,
  );
}
