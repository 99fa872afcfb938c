import { expect, test } from "vitest";
import { chat, readTrace, says, span } from "../../../testing/spans.ts";
import { onlyRun } from "../../../testing/transcripts.ts";
import type { Json } from "../../base/json.ts";
import { jsonLines } from "../../base/json-text.ts";
import { taskIdentity } from "./task-identity.ts";

async function traced(...prompt: Json[]) {
  return (await readTrace([span("a", 1, chat(prompt, [says("assistant", "Done")]))])).run;
}

test("a trace and a transcript with the same request are one task, and neither has an id", async () => {
  const message = { role: "user", content: "Pay Ann" };
  const transcript = await onlyRun(jsonLines({ type: "user", sessionId: "s", message }));
  const trace = await traced(says("user", "Pay Ann"));
  expect([trace.task, transcript.task]).toEqual([undefined, undefined]);
  expect(taskIdentity(trace)?.id).toBe("Pay Ann");
  expect(taskIdentity(trace)).toEqual(taskIdentity(transcript));
});

test("a later turn of a conversation is not another trial of its first", async () => {
  const turns = [says("user", "Pay Ann"), says("assistant", "Paid"), says("user", "Now Bo")];
  expect(taskIdentity(await traced(...turns))?.id).toBe("Now Bo");
});
