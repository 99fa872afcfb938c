import { InputError } from "../base/input-error.ts";
import type { Json, JsonObject } from "../base/json.ts";
import { quoted } from "../base/text.ts";
import type { Sampling, Tokens } from "../model/run.ts";
import type { ModelSettings } from "./settings.ts";

export interface ChatTool {
  name: string;
  description?: string;
  /** A JSON Schema. */
  parameters?: Json;
  /** It takes one piece of text in place of arguments, as Codex's `apply_patch` does. */
  freeform?: true;
}

export interface ChatToolCall {
  name: string;
  /** Decoded. The input of a free-form tool is text. */
  arguments: Json;
}

export type ChatMessage =
  | { role: "system" | "user"; content: string }
  | { role: "assistant"; content: string; toolCalls?: (ChatToolCall & { id: string })[] }
  | { role: "tool"; content: string; callId: string; name: string };

export interface ChatRequest {
  messages: ChatMessage[];
  /** Offered to the model. Nothing here ever runs one. */
  tools?: ChatTool[];
  /** A JSON Schema that the server is asked to hold the reply to. The caller still checks it. */
  schema?: JsonObject;
  seed?: number;
  /** How the recorded call was made. The connection's own settings come first. */
  recorded?: Sampling;
  signal?: AbortSignal;
}

export interface ChatReply {
  text: string;
  /** Empty unless tools were offered. */
  toolCalls: ChatToolCall[];
  /** The token limit ended the reply. */
  cutShort: boolean;
  /** For the record: `returned_model`, `request_payload_sha256` and the server's counts. */
  metadata: JsonObject;
}

export interface ModelClient {
  settings: ModelSettings;
  /** Who is asked and how. It is equal for two connections to the same model. */
  identity: JsonObject;
  /** The model as Ollama lists it, with its digest. Other servers give no such thing. */
  installed: JsonObject | null;
  /** Rejects with `ModelError`, or with the signal's reason. */
  chat(request: ChatRequest): Promise<ChatReply>;
}

/** The permission to call a model. None of it is ever recorded. */
export interface ModelCredentials {
  apiKey?: string;
  /** For an Anthropic key that belongs to no one workspace. */
  workspace?: string;
  /** In a browser, the page's origin, by which a blocked request is explained. */
  pageOrigin?: string;
  /** The most that the new calls of one job may cost, in US dollars. */
  maxCostUsd?: number;
}

/** What a connection is given besides its settings. */
export interface ModelAccess extends ModelCredentials {
  /** Ends the pre-checks and every later request. */
  signal?: AbortSignal;
  /** When resuming: the `returned_model` of the earlier replies, which must not change. */
  returnedModel?: string;
  /** Hears of every response that is paid for, whether or not it could be used. */
  onUsage?(tokens: Tokens, returnedModel: string): void;
  /** Hears, as a sentence, of each way in which requests had to differ from what was asked. */
  onNote?(note: string): void;
}

export type ModelFailure =
  | "unreachable"
  | "cors"
  | "mixed_content"
  | "local_network"
  | "timeout"
  | "unauthorized"
  | "rate_limited"
  | "redirect"
  | "http"
  | "too_large"
  | "malformed"
  | "filtered"
  | "cut_off"
  | "bad_decision"
  | "context_window"
  | "cost_limit"
  | "model_missing"
  | "model_remote"
  | "model_changed";

/** The server or the model let us down. The message never holds the key. */
export class ModelError extends InputError {
  readonly failure: ModelFailure;
  /** The HTTP status, where there was one. */
  readonly status?: number;
  /** The server's own words, in full. */
  readonly complaint?: string;

  constructor(
    failure: ModelFailure,
    problem: string,
    remedy: string,
    response?: { status: number; complaint?: string },
  ) {
    super({ problem, remedy });
    this.failure = failure;
    this.status = response?.status;
    this.complaint = response?.complaint;
  }
}

export const RAISE_TOKEN_LIMIT =
  'Raise the limit with --num-predict, or "Token limit for a reply".';

export const CUT_OFF = { problem: "The reply reached the token limit.", remedy: RAISE_TOKEN_LIMIT };

export const WIDEN_CONTEXT =
  "Give the model a larger context window (for Ollama, set OLLAMA_CONTEXT_LENGTH), or choose another.";

/**
 * Servers keep a seed in 32 bits, signed or not, and take -1 to mean a random one. So it is sent
 * modulo 2³¹, which leaves a small seed as it is.
 */
export function serverSeed(seed: number): number {
  return seed & 0x7fffffff;
}

export function modelChanged(expected: string, returned: string): ModelError {
  return new ModelError(
    "model_changed",
    `The reply came from ${quoted(returned)}, not from ${quoted(expected)}.`,
    "Results of two models are not mixed. Name one exact model and start again.",
  );
}

/** The part of an identity that every provider has. */
export function settingsOnRecord(settings: ModelSettings): JsonObject {
  return {
    provider: settings.provider,
    base_url: settings.baseUrl,
    requested_model: settings.model,
    temperature: settings.temperature ?? null,
    num_predict: settings.maxTokens ?? null,
    timeout_seconds: settings.timeoutSeconds,
  };
}
