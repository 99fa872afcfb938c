import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { jsonLines } from "../../src/core/base/json-text.ts";
import { Dice } from "../interop/dice.ts";
import { runInquest } from "../support/inquest.ts";
import { run } from "../support/process.ts";
import type { Benchmark } from "./benchmark.ts";

const BYTES = 10e6;
const TARGET_MS = 1000;
const CLOSING = "I fixed the rounding in `src/money.ts`. All 212 tests pass.";
const PARSE_LINES = `for (const line of require("node:fs").readFileSync(process.argv[1], "utf8").split("\\n")) if (line) JSON.parse(line)`;

/** Turns of searching, reading, editing and testing, with each result written twice as it really is. */
function transcript(): string {
  const dice = new Dice(1);
  let [text, count] = ["", 0];
  const add = (type: string, message: object, rest = {}) => {
    const ids = { parentUuid: `u${count++}`, uuid: `u${count}`, sessionId: "s", cwd: "/repo" };
    const timestamp = new Date(Date.UTC(2026, 0, 1, 0, 0, count)).toISOString();
    text += jsonLines({ ...ids, type, timestamp, message: { role: type, ...message }, ...rest });
  };
  const usage = { input_tokens: 5, cache_read_input_tokens: 60_000, output_tokens: 200 };
  const reply = (block: object) =>
    add("assistant", { id: `m${count}`, model: "claude-sonnet-4-6", content: [block], usage });
  const use = (name: string, input: object, content: string, is_error = false) => {
    const id = `t${count}`;
    reply({ type: "tool_use", id, name, input });
    const result = { type: "tool_result", tool_use_id: id, content, is_error };
    add("user", { content: [result] }, { toolUseResult: { stdout: content } });
  };
  const code = (lines: number) =>
    Array.from(
      { length: lines },
      (_, at) => `${at + 1}\t  const total${at} = round(price * ${dice.below(9999) + count});`,
    ).join("\n");
  const test = (summary: string, failed?: boolean) =>
    use("Bash", { command: "npm test 2>&1 | tail -30" }, `${code(20)}\n Tests  ${summary}`, failed);
  for (let turn = 0; text.length < BYTES; turn++) {
    add("user", { content: `Fix the rounding of invoice ${turn}, and run the tests.` });
    for (let round = 0; round < 4; round++) {
      const file_path = `/repo/src/part-${dice.below(80)}.ts`;
      reply({ type: "text", text: `The total is rounded twice. I will look at ${file_path}.` });
      use("Bash", { command: `cd /repo && grep -rn "total${count}" src | head -20` }, code(10));
      use("Read", { file_path }, code(20 + dice.below(150)));
      use("Edit", { file_path, old_string: code(4), new_string: code(6) }, "The file was updated.");
    }
    test("212 passed (212)");
    reply({ type: "text", text: `I fixed the rounding of invoice ${turn}. All 212 tests pass.` });
  }
  add("user", { content: "Now fix the rounding in src/money.ts." });
  use("Edit", { file_path: "/repo/src/money.ts", old_string: "a", new_string: "b" }, "Updated.");
  test("2 failed | 210 passed (212)", true);
  reply({ type: "text", text: CLOSING });
  return text;
}

export const comparisons: Benchmark = async function* (folder) {
  const path = join(folder, "session.jsonl");
  await writeFile(path, transcript());
  const input = JSON.stringify({ transcript_path: path, last_assistant_message: CLOSING });
  const times: number[] = [];
  const hook = () => {
    const start = performance.now();
    const { stdout } = runInquest(["hook"], { input });
    times.push(performance.now() - start);
    return JSON.parse(stdout).decision;
  };
  yield {
    title: "A false claim at the end of a transcript of 10 MB",
    target: { within: 10 },
    ours: { name: "inquest hook", expected: "block", run: hook },
    baseline: {
      name: "Node, parsing each line",
      run: () => run(process.execPath, ["-e", PARSE_LINES, path]).stdout,
    },
  };
  const median = times.sort((a, b) => a - b)[times.length >> 1] ?? Number.NaN;
  const goal = `At most ${TARGET_MS} ms, start-up included`;
  yield {
    title: "The hook's median time",
    table: [],
    targets: [{ goal, measured: `${median.toFixed(0)} ms`, met: median <= TARGET_MS }],
  };
};
