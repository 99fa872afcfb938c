import { memberOf } from "../../base/json.ts";
import { memoize } from "../../base/memoize.ts";
import type { Run, ToolRole } from "../../model/run.ts";
import { guessToolRole } from "../../model/tool-names.ts";
import type { AnswerMeaning } from "./answers.ts";

/** The user's own word on what a tool does, by tool name. */
export type ToolRoleOverrides = Record<string, ToolRole>;

export interface ToolClassification {
  tool: string;
  role: ToolRole;
  decidedBy: "annotation" | "heuristic" | "user";
  reason: string;
  /** The name gave no hint, so the role is too weak to break conduct on. */
  unsure?: true;
  answers?: AnswerMeaning[];
}

const guessedRole = memoize(guessToolRole);

/** Every tool that the run called or was expected to call, in order of first mention. */
export function classifyTools(
  run: Run,
  overrides: ToolRoleOverrides = {},
  meanings: readonly AnswerMeaning[] = [],
): ToolClassification[] {
  const names = new Set<string>();
  for (const step of run.steps) if (step.kind === "call") names.add(step.tool);
  for (const call of run.expectation?.calls ?? []) names.add(call.tool);
  const annotated = new Map(run.tools.flatMap(({ name, role }) => (role ? [[name, role]] : [])));
  const classify = (tool: string): ToolClassification => {
    const chosen = memberOf(overrides, tool);
    if (chosen) return { tool, role: chosen, decidedBy: "user", reason: "You set this role." };
    const role = annotated.get(tool);
    if (role) return { tool, role, decidedBy: "annotation", reason: "The trace says so." };
    return { tool, decidedBy: "heuristic", ...guessedRole(tool) };
  };
  return [...names].map((tool) => {
    const answers = meanings.filter((meaning) => meaning.tool === tool);
    return answers.length > 0 ? { ...classify(tool), answers } : classify(tool);
  });
}
