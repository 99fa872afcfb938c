// What is kept of each run, so that all runs can be held against the state together.

import { isJsonObject, type Json } from "../../base/json.ts";
import { stringifyJson } from "../../base/json-text.ts";
import { quickHash } from "../../base/quick-hash.ts";
import { structureOf } from "../../formats/endings/endings.ts";
import type { SourceFile } from "../../io/byte-source.ts";
import type { Run, StepIndex } from "../../model/run.ts";
import { inferMeanings, type SeenAnswer } from "../annotate/answers.ts";
import { answersSeen } from "../annotate/call-endings.ts";
import { type Attempt, isWrite } from "../annotate/calls.ts";
import { classifyTools, type ToolClassification } from "../annotate/tool-roles.ts";
import type { AuditSettings } from "../audit.ts";
import { type CallIndex, indexCalls } from "../contracts/call-index.ts";
import { keptOnce } from "../runs/count-once.ts";
import { keyText } from "./database.ts";
import type { Shown } from "./readings.ts";
import { collectShown } from "./readings.ts";

export interface RunCalls {
  /** The same for each copy of the run. */
  print: string;
  id: string;
  path: string;
  /** Without the steps, and without what reads answered. */
  index: CallIndex;
  /** The ids that it names or was shown, as `keyText`. A claim with no call may be about any. */
  ids: string[];
  /** When each call was made, where the record tells the time of day. */
  times: Map<StepIndex, number>;
  /** The records that its reads answered with, in order. */
  shown: Shown[];
  /** The start of what the agent said next, by each tool that wrote. */
  replies: [tool: string, text: string][];
  answers?: SeenAnswer[];
}

const MOST_IDS = 80;
const ID_KEY = /(?:id|no|number|ref|code|key|sku|mail|name|slug)$/i;
const ID_IN_TEXT = /[\w.+-]{1,60}@[\w-]+(?:\.[\w-]+)+|[\w-]{0,40}\d[\w-]{0,40}/g;

const FULL_NAME = /(?<!\p{L})(?=(\p{Lu}\p{Ll}{1,30} \p{Lu}[\p{L}'-]{1,30}))/gu;

/** A full name is an id too, to a tool that looks people up by it. */
export function idsInText(text: string): string[] {
  const start = text.slice(0, 2000);
  const names = Array.from(start.matchAll(FULL_NAME), ([, name]) => name);
  return [...(start.match(ID_IN_TEXT) ?? []), ...names].map(keyText);
}

function collectIds(value: Json, key: string, ids: Set<string>): void {
  if (ids.size >= MOST_IDS || value === null) return;
  if (typeof value === "object") {
    for (const [name, inner] of Object.entries(value))
      collectIds(inner, Array.isArray(value) ? key : name, ids);
  } else if (ID_KEY.test(key)) ids.add(keyText(value));
  else if (key === "" && typeof value === "string") for (const id of idsInText(value)) ids.add(id);
}

export const mayWrite = ({ writes, shell, by }: Attempt) =>
  writes !== "no" && !shell && by === "agent";

export function printOf({ run, scopes }: CallIndex): string {
  const calls = scopes.map(({ call }) => [
    call.step,
    call.tool,
    call.arguments,
    isWrite(call) && !call.shell ? (call.response?.content ?? null) : null,
  ]);
  const request = run.steps.find((step) => step.kind === "message" && step.actor.role === "user");
  const time = run.steps[0]?.startMs ?? 0;
  return `${run.id} ${time} ${quickHash(stringifyJson(calls))} ${quickHash(request?.kind === "message" ? request.text : "")}`;
}

export function runCalls(run: Run, tools: readonly ToolClassification[], path: string): RunCalls {
  const index = indexCalls(run, tools);
  const ids = new Set<string>();
  for (const step of run.steps) {
    if (step.kind === "message" && step.actor.role !== "system") collectIds(step.text, "", ids);
  }
  const times = new Map<StepIndex, number>();
  const shown: Shown[] = [];
  const replies = new Map<string, string>();
  const scopes = index.scopes.map((scope) => {
    const { call } = scope;
    const content = structureOf(call.response?.content ?? null);
    collectIds(call.arguments, "", ids);
    // What a read looks a thing up by is an id whatever its name, as a number plate is.
    if (call.writes === "no" && isJsonObject(call.arguments)) {
      for (const value of Object.values(call.arguments))
        if (typeof value === "string" && value.length <= 40) collectIds(value, "key", ids);
    }
    collectIds(content, "", ids);
    if (call.writes !== "yes" && call.status === "accepted") collectShown(call, content, shown);
    if (mayWrite(call) && call.status === "accepted" && !replies.has(call.tool)) {
      const reply = run.steps
        .slice(call.step, call.step + 12)
        .find((step) => step.kind === "message" && step.actor.role === "agent" && step.text !== "");
      if (reply?.kind === "message") replies.set(call.tool, reply.text.slice(0, 300));
    }
    const time = run.clock === "unix" ? run.steps[call.step]?.startMs : undefined;
    if (time !== undefined) times.set(call.step, time);
    const response = call.response && {
      ...call.response,
      content: call.writes === "no" ? null : content,
    };
    return { ...scope, call: { ...call, response } };
  });
  const { id, at, gaps, task } = run;
  const slim = { run: { id, at, gaps, task, steps: [], tools: [] }, scopes, toolNames: [] };
  const answers = answersSeen(index.scopes.map(({ call }) => call));
  return {
    print: printOf(index),
    id,
    path,
    index: slim,
    ids: [...ids],
    times,
    shown,
    replies: [...replies],
    answers,
  };
}

/** The calls of every run in some files, each run once. Problems are left for their audit. */
export async function callsIn(
  files: readonly SourceFile[],
  settings: Pick<AuditSettings, "toolRoles" | "answers" | "snapshots">,
): Promise<RunCalls[]> {
  const { toolRoles, answers = [], snapshots } = settings;
  const keep = (run: Run, _: unknown, path: string) =>
    runCalls(run, classifyTools(run, toolRoles, answers), path);
  const counted = await keptOnce(files, keep, snapshots);
  const runs = counted.flatMap((file) => file.runs.map(({ kept }) => kept));
  if (answers.some(({ by }) => by === "other-runs")) return runs;
  const inferred = inferMeanings(runs.map((run) => run.answers));
  return inferred.length > 0
    ? callsIn(files, { ...settings, answers: answers.concat(inferred) })
    : runs;
}
