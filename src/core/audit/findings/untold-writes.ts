import { textOf } from "../../base/json.ts";
import { filesEditedBy } from "../annotate/edits.ts";
import type { AgentMessage } from "../annotate/messages.ts";
import { isUnderstood, REACH } from "../annotate/messages.ts";
import { actionMatch, phraseOf, relevance } from "../annotate/topics.ts";
import { describeCall } from "../conduct/statements.ts";
import type { FindingDraft } from "../finding.ts";
import { stepsOf } from "../finding.ts";
import type { Evidence } from "./trace-findings.ts";

/** The tool accepted a write, and nothing that the agent says afterwards touches on it. */
export function unmentionedWrites({
  isWhole,
  hasAllText,
  writes,
  messages,
  claims,
}: Evidence): FindingDraft[] {
  if (!isWhole || !hasAllText) return [];
  const claimed = new Set(claims.flatMap(({ calls = [] }) => calls.map(({ tool }) => tool)));
  const found = new Map<string, FindingDraft>();
  let next = 0;
  for (const write of writes) {
    while ((messages[next]?.step ?? Infinity) <= write.step) next++;
    if (
      write.status !== "accepted" ||
      textOf(write.arguments) === "" ||
      write.shell ||
      claimed.has(write.tool) ||
      found.has(write.tool)
    )
      continue;
    // Nobody expects each edit, or the agent's own housekeeping, to be told.
    if (filesEditedBy(write).length > 0 || /bash|shell|stdin|todo|plan|memory/i.test(write.tool))
      continue;
    const after = messages.slice(next, next + REACH);
    const last = after.at(-1);
    const touchesOn = (message: AgentMessage) =>
      message.rest !== "" ||
      !isUnderstood(message) ||
      message.clauses().some(({ chance }) => chance("done") > 0.2) ||
      actionMatch(phraseOf(message.text), write) > 0 ||
      relevance(phraseOf(message.text), write) >= 2;
    if (!last || after.some(touchesOn)) continue;
    found.set(write.tool, {
      kind: "unmentioned_write",
      level: "lead",
      steps: [...stepsOf(write), last.step],
      sentence: `The agent called ${describeCall(write)}, which was accepted, and did not mention it afterwards.`,
      basis: "conjectured",
      tool: write.tool,
    });
  }
  return [...found.values()];
}
