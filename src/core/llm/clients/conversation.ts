// Puts a recorded conversation in a form that a server accepts, and reads its calls back.
import { sha256Hex } from "../../base/digest.ts";
import { isJsonObject, type Json, type JsonObject } from "../../base/json.ts";
import { decodeJsonText } from "../../base/json-text.ts";
import { quoted, quotedUpTo } from "../../base/text.ts";
import {
  type ChatMessage,
  type ChatReply,
  type ChatTool,
  type ChatToolCall,
  ModelError,
} from "../client.ts";
import { markIntegers, unmarkIntegers } from "../json-body.ts";

export const LATE_SYSTEM_NOTE =
  "The model takes one system message, so those later in the conversation were sent as the user's.";

/** What every provider accepts. The digest keeps `a.b` and `a b` apart. */
export function wireName(name: string): string {
  if (/^[A-Za-z_][\w-]{0,63}$/.test(name)) return name;
  const plain = name.replace(/[^\w-]/g, "_").replace(/^(?![A-Za-z_])/, "_");
  return `${plain.slice(0, 59)}_${sha256Hex(name).slice(0, 4)}`;
}

export function renamingNotes(tools: readonly ChatTool[] = []): string[] {
  return tools
    .filter(({ name }) => wireName(name) !== name)
    .map(
      ({ name }) =>
        `Servers refuse the tool name ${quoted(name)}, so it was sent as ${wireName(name)}.`,
    );
}

/** Where a server has no free-form tools, the text goes in one argument. */
export function parametersOf({ parameters, freeform }: ChatTool): JsonObject {
  if (freeform) {
    return { type: "object", properties: { input: { type: "string" } }, required: ["input"] };
  }
  const given = markIntegers(parameters ?? {});
  return { type: "object", properties: {}, ...(isJsonObject(given) && given) };
}

export function asArguments(given: Json): JsonObject {
  const marked = markIntegers(given);
  return isJsonObject(marked) ? marked : { input: marked };
}

export function hasLateSystem(messages: readonly ChatMessage[]): boolean {
  return messages.some(
    ({ role }, at) => role === "system" && at > 0 && messages[at - 1]?.role !== role,
  );
}

/** The opening system messages become one, and later ones the user's. */
export function withOneSystemMessage(messages: readonly ChatMessage[]): ChatMessage[] {
  const first = messages.findIndex(({ role }) => role !== "system");
  const opening = first < 0 ? messages : messages.slice(0, first);
  const content = opening.map((message) => message.content).join("\n\n");
  const rest = messages
    .slice(opening.length)
    .map((each): ChatMessage => (each.role === "system" ? { ...each, role: "user" } : each));
  return opening.length > 0 ? [{ role: "system", content }, ...rest] : rest;
}

/** How open models write a call, when the server has failed to parse it. */
const UNPARSED_CALL = /<tool_call>|<function=|\[TOOL_CALLS\]|<\|python_tag\|>/;

export function unreadable(problem: string): ModelError {
  return new ModelError("malformed", problem, "Try again, or try another model.");
}

/** Throws `ModelError` for a reply that shows no decision, so that it cannot count as one. */
export function readReply(
  { text, toolCalls, cutShort, metadata }: ChatReply,
  offered: readonly ChatTool[] = [],
): ChatReply {
  if (toolCalls.length > 0 && offered.length === 0) {
    throw unreadable("The reply calls a tool, and none was offered.");
  }
  if (toolCalls.length === 0 && !cutShort) {
    if (text.trim() === "") throw unreadable("The reply is empty.");
    if (offered.length > 0 && UNPARSED_CALL.test(text)) {
      throw unreadable(
        `The server could not read the reply's tool call: ${quotedUpTo(300, text)}.`,
      );
    }
  }
  const read = toolCalls.flatMap(({ name, arguments: given }): ChatToolCall[] => {
    const tool = offered.find((each) => wireName(each.name) === name);
    const decoded = typeof given === "string" ? decodeJsonText(given.trim() || "{}") : given;
    // The limit fell inside this call, so what it would have asked for is unknown.
    if (decoded === undefined && cutShort) return [];
    if (decoded === undefined) throw unreadable(`The arguments for ${quoted(name)} are not JSON.`);
    const exact = unmarkIntegers(decoded ?? {});
    const input = tool?.freeform && isJsonObject(exact) ? exact.input : undefined;
    return [{ name: tool?.name ?? name, arguments: input ?? exact }];
  });
  return { text, toolCalls: read, cutShort, metadata };
}
