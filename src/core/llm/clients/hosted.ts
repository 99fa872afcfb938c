// OpenAI, Anthropic, Gemini, Azure, OpenRouter and compatible servers, through the AI SDK.
import { AISDKError, type LanguageModelV3GenerateResult } from "@ai-sdk/provider";
import { sha256Hex } from "../../base/digest.ts";
import type { JsonObject } from "../../base/json.ts";
import { quoted, quotedUpTo } from "../../base/text.ts";
import type { Tokens } from "../../model/run.ts";
import {
  type ChatReply,
  type ChatRequest,
  type ModelAccess,
  type ModelClient,
  ModelError,
  modelChanged,
  settingsOnRecord,
  WIDEN_CONTEXT,
} from "../client.ts";
import { requestBody } from "../json-body.ts";
import { endpoint, type ModelSettings } from "../settings.ts";
import { CHARACTERS_A_TOKEN, fewestTokensIn, tokensIn } from "../tokens.ts";
import { MIB, type Transport } from "../transport.ts";
import { type CallSetting, callOptions, type Protocol } from "./call-options.ts";
import {
  hasLateSystem,
  LATE_SYSTEM_NOTE,
  readReply,
  renamingNotes,
  unreadable,
  withOneSystemMessage,
} from "./conversation.ts";
import { cacheMarker } from "./prompt-cache.ts";
import { PROTOCOLS } from "./protocols.ts";
import { knownQuirks, type Quirk, quirkAskedFor, takesCacheMarks } from "./quirks.ts";
import { type AskForSamples, sharingRequests } from "./samples.ts";

/** The SDK is given this in place of the address, which may end in a query. */
const SDK_ROOT = "https://model.invalid";

/** Compatible servers' own words for a reply that the model ended, and for one cut short. */
const ENDED = /^(?:eos|eos_token|end_turn|stop|stop_sequence|tool_use|completed?)$/i;
const CUT_SHORT = /^(?:model_length|max_tokens)$/i;

/** No server's context window is smaller, so a lower count shows no truncation. */
const SMALLEST_WINDOW = 1024;
const OLLAMA_WINDOW = 4096;

function protocolOf({ provider }: ModelSettings, quirks: ReadonlySet<Quirk>): Protocol {
  if (provider === "anthropic" || provider === "gemini") return provider;
  return quirks.has("responses") && !quirks.has("no responses") ? "responses" : "chat";
}

/** One request, and the SDK's reading of each sample in its response. */
async function exchange(
  send: Transport,
  request: ChatRequest,
  setting: CallSetting,
  samples: number,
) {
  const { settings, protocol, quirks } = setting;
  const { load, askFor, split } = PROTOCOLS[protocol];
  let url = "";
  let body = "";
  let responses: JsonObject[] = [];
  const results: LanguageModelV3GenerateResult[] = [];
  const fetch: typeof globalThis.fetch = async (address, init) => {
    const isReadingNextSample = results.length > 0;
    if (!isReadingNextSample) {
      let fields: JsonObject = JSON.parse(String(init?.body));
      if (protocol === "chat" && quirks.has("max_completion_tokens")) {
        const { max_tokens: limit, ...others } = fields;
        fields = { ...others, ...(limit && { max_completion_tokens: limit }) };
      }
      const beta = new Headers(init?.headers).get("anthropic-beta");
      url = endpoint(settings.baseUrl, String(address).slice(SDK_ROOT.length));
      body = requestBody(samples > 1 && askFor ? askFor(samples, fields) : fields);
      const headers = beta ? { "anthropic-beta": beta } : undefined;
      const call = { url, body, headers, signal: request.signal, mostBytes: samples * MIB };
      responses = split((await send(call)) as JsonObject).slice(0, samples);
    }
    return Response.json(responses[results.length]);
  };
  const model = await load(settings.model, { baseURL: SDK_ROOT, apiKey: "", fetch });
  const options = callOptions(request, setting);
  try {
    do results.push(await model.doGenerate(options));
    while (results.length < responses.length);
  } catch (error) {
    if (!AISDKError.isInstance(error)) throw error;
    const [problem, remedy] = url
      ? [`The reply from ${url} could not be read.`, "Check the address and the kind of server."]
      : [
          `The request cannot be put to this model: ${quotedUpTo(300, error.message)}.`,
          "Choose another.",
        ];
    throw new ModelError(url ? "malformed" : "http", problem, remedy);
  }
  return { body, response: responses[0] ?? {}, results };
}

function replyOf(
  { content, finishReason }: LanguageModelV3GenerateResult,
  metadata: JsonObject,
): ChatReply {
  const { unified, raw } = finishReason;
  const text = content.map((part) => (part.type === "text" ? part.text : "")).join("");
  if (unified === "content-filter") {
    throw new ModelError(
      "filtered",
      `The provider's filter stopped the reply (${raw ?? "refusal"})${text && `: ${quotedUpTo(300, text)}`}.`,
      "Use a model or a deployment whose filter lets this conversation through.",
    );
  }
  const cutShort = unified === "length" || CUT_SHORT.test(raw ?? "");
  if (!cutShort && (unified === "error" || unified === "other") && raw && !ENDED.test(raw)) {
    throw unreadable(`The reply ended with ${quoted(raw)}.`);
  }
  const toolCalls = content.flatMap((part) =>
    part.type === "tool-call" ? { name: part.toolName, arguments: part.input } : [],
  );
  return { text, toolCalls, cutShort, metadata: { ...metadata, done_reason: raw ?? null } };
}

/** What a server that counts nothing is taken to have counted. */
function tokensOf(results: readonly LanguageModelV3GenerateResult[], request: ChatRequest): Tokens {
  const { inputTokens: input, outputTokens: output } = results[0]?.usage ?? {};
  const { cacheRead = 0, cacheWrite = 0, total } = input ?? {};
  const written = requestBody(results.map(({ content }) => content)).length;
  return {
    inputTokens: (total || tokensIn(request)) - cacheRead - cacheWrite,
    outputTokens: output?.total || Math.ceil(written / CHARACTERS_A_TOKEN.usual),
    cacheReadTokens: cacheRead,
    cacheWriteTokens: cacheWrite,
  };
}

/** Ollama's compatible address and LM Studio drop what does not fit, and answer as if they had not. */
function checkWhole(request: ChatRequest, read: number, { system_fingerprint }: JsonObject): void {
  const expected = tokensIn(request);
  const isCut =
    system_fingerprint === "fp_ollama"
      ? read > 0 &&
        (read < fewestTokensIn(request) || (read <= OLLAMA_WINDOW && expected > OLLAMA_WINDOW))
      : read >= SMALLEST_WINDOW && read < fewestTokensIn(request);
  if (!isCut) return;
  const problem = `The server read ${read} tokens of a request of about ${expected}, so it left part of the context out.`;
  throw new ModelError("context_window", problem, WIDEN_CONTEXT);
}

function notesOn(request: ChatRequest, { settings, quirks }: CallSetting): string[] {
  const { temperature = request.recorded?.temperature ?? 1, model } = settings;
  return [
    ...renamingNotes(request.tools),
    quirks.has("one system message") && hasLateSystem(request.messages) && LATE_SYSTEM_NOTE,
    quirks.has("no temperature") &&
      temperature !== 1 &&
      `${model} takes no temperature, so ${temperature} was not sent.`,
    quirks.has("no responses") &&
      Boolean(request.tools?.length) &&
      `The server has no Responses API, so ${model} was asked with its reasoning off.`,
  ].filter((note) => note !== false);
}

/**
 * The name asked for may be an alias, so the first reply settles which model this is. No list is
 * consulted: many servers have none, or answer to names that are not on it.
 */
export function connectHosted(
  settings: ModelSettings,
  send: Transport,
  access: ModelAccess,
): ModelClient {
  const quirks = knownQuirks(settings);
  const marksFor = takesCacheMarks(settings) ? cacheMarker() : undefined;
  const offersSamples = () =>
    !quirks.has("no samples") && PROTOCOLS[protocolOf(settings, quirks)].askFor !== undefined;
  let settled = access.returnedModel;

  async function untilAccepted(given: ChatRequest, samples: number) {
    for (;;) {
      const had = new Set(quirks);
      const { messages } = given;
      const request = had.has("one system message")
        ? { ...given, messages: withOneSystemMessage(messages) }
        : given;
      const cacheMarks = (!had.has("no cache hints") && marksFor?.(request)) || new Set<number>();
      const setting = { settings, protocol: protocolOf(settings, had), quirks: had, cacheMarks };
      const count = offersSamples() ? samples : 1;
      try {
        const answered = await exchange(send, request, setting, count);
        if (answered.results.length < count) quirks.add("no samples");
        for (const note of notesOn(given, setting)) access.onNote?.(note);
        return answered;
      } catch (error) {
        const quirk = quirkAskedFor(error, had, settings);
        if (!quirk) throw error;
        quirks.add(quirk);
      }
    }
  }

  const ask: AskForSamples = async (request, samples) => {
    const { body, response, results } = await untilAccepted(request, samples);
    const returned = String(response.model ?? response.modelVersion ?? settings.model);
    access.onUsage?.(tokensOf(results, request), returned);
    settled ??= returned;
    if (returned !== settled) throw modelChanged(settled, returned);
    const { inputTokens, outputTokens } = results[0]?.usage ?? {};
    checkWhole(request, inputTokens?.total ?? 0, response);
    const metadata = {
      returned_model: returned,
      request_payload_sha256: sha256Hex(body),
      system_fingerprint: response.system_fingerprint ?? null,
      prompt_eval_count: inputTokens?.total ?? null,
      eval_count: outputTokens?.total ?? null,
      ...(results.length > 1 && { samples_in_request: results.length }),
    };
    return results.map((result) => () => readReply(replyOf(result, metadata), request.tools));
  };

  const chat = sharingRequests(ask, offersSamples);
  return { settings, identity: settingsOnRecord(settings), installed: null, chat };
}
