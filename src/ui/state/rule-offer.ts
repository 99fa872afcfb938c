// A rule file waits here, as text and in memory only, until the user has read it and agreed.
import { create } from "zustand";
import { SCRIPT_LIMITS, TOO_LONG } from "../../core/analyses/panel/custom/script-limits.ts";
import { InputError } from "../../core/base/input-error.ts";
import { memoryBytes } from "../../core/io/byte-source.ts";
import { readDocumentText } from "../../core/io/document-text.ts";
import type { DroppedFile } from "../../workers/tasks/files.ts";
import { reportProblems, showToast, type Toast, unexpectedProblem } from "./activity.ts";

export interface OfferedRule {
  path: string;
  source: string;
}

export const useRuleOffer = create<{ offer?: OfferedRule; editorIsOpen?: boolean; hint?: Toast }>(
  () => ({}),
);

async function sourceOf(file: Blob): Promise<string> {
  if (file.size > 4 * SCRIPT_LIMITS.sourceCharacters) throw new InputError(TOO_LONG);
  const source = await readDocumentText(memoryBytes(new Uint8Array(await file.arrayBuffer())));
  if (source.length > SCRIPT_LIMITS.sourceCharacters) throw new InputError(TOO_LONG);
  return source.replace(/\r\n?/g, "\n");
}

export async function offerRule([first, ...others]: readonly DroppedFile[]): Promise<void> {
  if (!first) return;
  const { path, file } = first;
  const problem = "Only one rule is taken at a time.";
  const remedy = "Add this one by itself.";
  reportProblems(others.map((other) => ({ file: other.path, problem, remedy })));
  try {
    useRuleOffer.setState({ offer: { path, source: await sourceOf(file) } });
    if (useRuleOffer.getState().editorIsOpen) return;
    const hint = showToast({
      message: `${path} has not been run. Open a table of votes to review it as a rule.`,
    });
    useRuleOffer.setState({ hint });
  } catch (error) {
    reportProblems([
      error instanceof InputError
        ? { ...error.details, file: path }
        : unexpectedProblem(error, path),
    ]);
  }
}
