// Reads the errors of every provider, including those that come with HTTP 200.
import { isJsonObject, type Json, type JsonObject } from "../base/json.ts";
import { quotedUpTo } from "../base/text.ts";
import { ModelError, WIDEN_CONTEXT } from "./client.ts";

const OUT_OF_CREDIT = /insufficient_quota|credit balance/;
const FILTERED = /content_filter|content_policy|invalid_prompt/;
const TOO_LONG = /context[ _](?:length|size|window)|prompt is too long|input token count/i;

const objectOf = (value: Json | undefined): JsonObject => (isJsonObject(value) ? value : {});

/** Gemini wraps its error in a list, Mistral lists fields, and OpenRouter quotes another server. */
function complaintIn(value: Json | undefined): string {
  if (Array.isArray(value)) return value.map(complaintIn).filter(Boolean).join("; ");
  if (!isJsonObject(value)) return typeof value === "string" ? value : "";
  const { error, message, detail, loc, msg, metadata } = value;
  if (Array.isArray(loc)) return `${loc.join(".")}: ${complaintIn(msg)}`;
  return complaintIn([error ?? message ?? detail ?? null, objectOf(metadata).raw ?? null]);
}

/** OpenRouter and the Responses API report a failure inside a response that succeeded. */
function errorInside(body: JsonObject): Json | undefined {
  const choices = Array.isArray(body.choices) ? body.choices.map(objectOf) : [];
  const failed = choices.find(({ error, finish_reason }) => error || finish_reason === "error");
  return body.error || (failed && (failed.error ?? "The reply ended in an error."));
}

interface Response {
  url: string;
  status: number;
  value: Json;
  key: string;
}

/** Undefined for a response that holds an answer. */
export function failureIn({ url, status: given, value, key }: Response): ModelError | undefined {
  // A browser shows a redirect that it did not follow as status 0.
  if (given === 0 || (given >= 300 && given < 400)) {
    const problem = `${url} answered with a redirect, and redirects are not followed.`;
    return new ModelError("redirect", problem, "Give the address that it leads to.");
  }
  const isOk = given < 300;
  if (isOk && !isJsonObject(value)) {
    const problem = `The reply from ${url} is not a JSON object.`;
    return new ModelError("malformed", problem, "Check the address and the kind of server.");
  }
  const error = isOk ? errorInside(objectOf(value)) : value;
  if (isOk && !error) return undefined;

  const { code, type } = objectOf(objectOf(error).error ?? error);
  const status = isOk ? (typeof code === "number" && code >= 400 ? code : 502) : given;
  const said = /^\s*</.test(complaintIn(error)) ? "" : complaintIn(error).trim();
  const complaint = key ? said.replaceAll(key, "[key]") : said;
  const response = { status, complaint: [code, type, complaint].filter(Boolean).join(" ") };
  const answered = isOk ? "reported an error" : `answered HTTP ${status}`;
  const problem = `${url} ${answered}${complaint && `: ${quotedUpTo(300, complaint)}`}.`;
  // These replies tend to quote a part of the key, so they are not repeated.
  if (status === 401 || status === 403) {
    const remedy = key ? "Check the key and what it may use." : "Give a key.";
    return new ModelError("unauthorized", `${url} refused access (HTTP ${status}).`, remedy, {
      status,
    });
  }
  if (FILTERED.test(String(code))) {
    const remedy = "Use a model or a deployment whose filter lets this conversation through.";
    return new ModelError("filtered", problem, remedy, response);
  }
  if (status === 429 || status === 402) {
    const remedy = "Check your quota and credit, or try again later.";
    return new ModelError("rate_limited", problem, remedy, response);
  }
  if (TOO_LONG.test(response.complaint)) {
    return new ModelError("context_window", problem, WIDEN_CONTEXT, response);
  }
  const remedy =
    status >= 500
      ? "Try again later, or see the server's log."
      : "Check the address, the model and its settings.";
  return new ModelError("http", problem, remedy, response);
}

/** What OpenAI's and Anthropic's own clients retry, less what waiting cannot mend. */
export function isWorthRetrying(error: ModelError, headers: Headers): boolean {
  const { failure, status = 0, complaint = "" } = error;
  if ((failure !== "http" && failure !== "rate_limited") || OUT_OF_CREDIT.test(complaint)) {
    return false;
  }
  const asked = headers.get("x-should-retry");
  return asked ? asked === "true" : status >= 500 || [408, 409, 429].includes(status);
}
