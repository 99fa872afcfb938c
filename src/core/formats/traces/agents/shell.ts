import { isJsonObject, type Json } from "../../../base/json.ts";
import { shellWords } from "../../../base/text.ts";
import type { ResponseStep } from "../../../model/run.ts";

// Every coding agent runs commands, and each has its own way to write them and their results down.

const SHELL_TOOL = /(?:^|[._])(?:bash|shell|exec|terminal)(?:_command)?$/i;
const SHELL_SCRIPT_FLAG = /^(?:-l?c|-Command|\/c)$/;

export function isShellTool(tool: string): boolean {
  return SHELL_TOOL.test(tool);
}

/** A shell call's arguments, with the command line as text under `command`. */
export function withCommand(given: Json): Json {
  if (!isJsonObject(given)) return given;
  const key = ["command", "cmd", "keystrokes"].find((name) => given[name] !== undefined);
  if (key === undefined) return given;
  const { [key]: recorded = null, ...others } = given;
  return { command: Array.isArray(recorded) ? commandLine(recorded) : recorded, ...others };
}

export function commandLine(words: Json[]): Json {
  if (!words.every((word) => typeof word === "string")) return words;
  const [program = "", flag = "", script] = words;
  const isShell = /(?:sh|powershell|cmd)(?:\.exe)?$/i.test(program) && SHELL_SCRIPT_FLAG.test(flag);
  if (isShell && script !== undefined && words.length === 3) return script;
  return shellWords(words);
}

/** Anchored to where each harness writes, so that a command's own output is not mistaken for it. */
const OPENS_WITH_EXIT_CODE = [
  /^Exit code:? (-?\d+)(?:\r?\n|$)/,
  /^(?:(?:Chunk ID|Wall time): .*\n){1,2}Process exited with code (-?\d+)/,
  /^(?:<exception>[^<]*<\/exception>\s*)?<returncode>(-?\d+)</,
  /^\{\s*"returncode": (-?\d+)/,
];
const ENDS_WITH_EXIT_CODE =
  /\[(?:The command completed|Command finished) with exit code (-?\d+)\.?\]\s*$/;

export function exitCodeIn(output: string): number | undefined {
  const opening = output.slice(0, 500);
  for (const pattern of OPENS_WITH_EXIT_CODE) {
    const code = pattern.exec(opening)?.[1];
    if (code !== undefined) return Number(code);
  }
  const code = ENDS_WITH_EXIT_CODE.exec(output.slice(-100))?.[1];
  return code === undefined ? undefined : Number(code);
}

export interface ToolResult {
  content: Json;
  /** Absent where the record does not say. */
  status?: ResponseStep["status"];
}

/** An exit code that was recorded apart from the output becomes the first line of the content. */
export function shellResult(output: string, recordedCode?: number): ToolResult {
  const stated = exitCodeIn(output);
  const code = recordedCode ?? stated;
  if (code === undefined) return { content: output };
  const content = code === stated ? output : `Exit code ${code}\n${output}`;
  return { content, status: code === 0 ? "ok" : "error" };
}
