// The session and the few attributes by which a user looks for a trace.
import { isJsonObject, type Json } from "../../../base/json.ts";
import { unnested } from "../../../base/json-text.ts";
import type { Run } from "../../../model/run.ts";
import type { Span } from "./span.ts";

/** Every listed run keeps its attributes in memory. */
const MOST_ATTRIBUTES = 24;
const LONGEST_VALUE = 120;

const SESSION_KEY = /(?:^|\.)(?:session|conversation|thread)[._]?id$/i;
/** Rules ask who made the request, so these have room beyond the others. */
const REQUESTER_KEY = /user|customer|account|tenant|client|org/i;
/** A framework's own bookkeeping. */
const INTERNAL_KEY = /(?:^|\.)(?:ls_|lc_|langgraph_|checkpoint_|langchain_)|^thread\./i;

type Attribute = readonly [key: string, value: Json | undefined];

/** Keeps short values, the first for each key. An object, such as `metadata`, gives its members. */
export function runAttributes(recorded: Iterable<Attribute>): Pick<Run, "session" | "attributes"> {
  const kept = new Map<string, string>();
  let session: string | undefined;
  function keep([key, value]: Attribute): void {
    const parts = Array.isArray(value) ? value : [value];
    if (INTERNAL_KEY.test(key) || parts.some((part) => typeof part === "object")) return;
    const text = parts.join(", ");
    if (text === "" || text.length > LONGEST_VALUE) return;
    if (SESSION_KEY.test(key)) session ??= text;
    if (kept.size < MOST_ATTRIBUTES * (REQUESTER_KEY.test(key) ? 2 : 1) && !kept.has(key))
      kept.set(key, text);
  }
  for (const [key, written] of recorded) {
    const value = /(?:metadata|tags)$/.test(key) ? unnested(written ?? null) : written;
    if (!isJsonObject(value)) keep([key, value]);
    else for (const [name, member] of Object.entries(value)) keep([`${key}.${name}`, member]);
  }
  return {
    ...(session !== undefined && { session }),
    ...(kept.size > 0 && { attributes: Object.fromEntries(kept) }),
  };
}

/** The conventions' namespaces hold content and measurements, apart from the names below. */
const CONVENTION_KEY =
  /^(?:gen_ai|llm|ai|input|output|tool|tool_\w+|openinference|traceloop|gcp|retrieval|embedding|reranker|logfire|langfuse|mlflow|code|exception|otel|operation|span|internal|http|url|server)(?:\.|$)/;
const IDENTIFYING_KEY =
  /^(?:gen_ai\.(?:agent\.name|conversation\.id)|ai\.telemetry\.|traceloop\.(?:association|workflow)\.|gcp\.vertex\.agent\.session_id|langfuse\.(?:user|session|environment|release|trace\.(?:name|tags|metadata)))/;

/** The root's come first, since an application sets its own attributes there. */
export function* attributesOfSpans(spans: readonly Span[]): Iterable<Attribute> {
  const seen = new Set<string>();
  const roots = spans.filter(({ parentId }) => parentId === undefined);
  for (const { attributes } of [...roots, ...spans]) {
    for (const key of attributes.keys()) {
      if (seen.has(key)) continue;
      seen.add(key);
      if (!CONVENTION_KEY.test(key) || IDENTIFYING_KEY.test(key))
        yield [key, attributes.value(key)];
    }
  }
}
