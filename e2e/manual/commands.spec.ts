// Runs each `sh` block of the manual in a folder of sample files, through a shell.
import { execFile, spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { expect, test } from "@playwright/test";
import {
  refundAgent,
  STAND_IN_MODEL,
  type StandInChat,
  startStandIn,
} from "../../src/testing/model-server.ts";
import { plantedAgent } from "../../src/testing/planted-agent.ts";
import { BUILT_CLI } from "../support/inquest.ts";
import { codeBlocks, commandsOf, PAGES, textOf } from "./pages.ts";
import { writeSamples } from "./samples.ts";

/** Any other command that fails, fails the test. */
const NOT_RUN = [
  { command: /^npm /, because: "npm would build, install or test the project again" },
  {
    command: /^pip install langgraph$|double-refund/,
    because: "it needs LangGraph, so interop/runner.test.ts runs this example",
  },
];

const reasonNotToRun = (line: string) => NOT_RUN.find(({ command }) => command.test(line))?.because;

/** Whatever model and address a command names, it gets the stand-in's. */
function withStandIn(line: string, url: string): string {
  if (!/--(model|provider) /.test(line)) return line;
  const address = line.includes("--provider openai") ? `${url}/v1` : url;
  const renamed = line
    .replace(/--model \S+/, `--model ${STAND_IN_MODEL}`)
    .replace(/--new-model \S+/, `--new-model ${STAND_IN_MODEL}:latest`)
    .replace(/ --base-url \S+/, "")
    .replace("INQUEST_API_KEY=…", "INQUEST_API_KEY=made-up");
  // Left alone, `why` spends over a thousand calls.
  const budget = line.startsWith("inquest why") ? " --max-calls 60" : "";
  return `${renamed} --base-url ${address}${budget}`;
}

function reply(chat: StandInChat) {
  if (chat.tools.length > 0) return plantedAgent()(chat);
  const isPolicy = chat.question.includes("attempts_remaining");
  return isPolicy ? refundAgent(chat) : { content: JSON.stringify({ verdict: "approve" }) };
}

const withBuild = (line: string) =>
  line.replace(/^(\w+=\S+ )?(?:npx )?inquest /, `$1"${process.execPath}" "${BUILT_CLI}" `);

function runInShell(line: string, cwd: string) {
  return new Promise<{ status: unknown; output: string }>((finished) => {
    execFile("sh", ["-c", withBuild(line)], { cwd }, (error, stdout, stderr) =>
      finished({ status: error ? error.code : 0, output: stderr + stdout.slice(0, 600) }),
    );
  });
}

async function expectToServe(line: string, cwd: string) {
  const server = spawn("sh", ["-c", `exec ${withBuild(line)} --port 0 --no-browser`], { cwd });
  try {
    for await (const printed of createInterface(server.stdout)) {
      const url = /http:\S+/.exec(printed)?.[0];
      if (url) return expect(await (await fetch(url)).text()).toContain("Inquest");
    }
    throw new Error(`${line} printed no address.`);
  } finally {
    server.kill();
  }
}

for (const page of PAGES) {
  for (const [index, block] of codeBlocks(page, "sh").entries()) {
    const commands = commandsOf(block);
    for (const { line } of commands) {
      const reason = reasonNotToRun(line);
      if (reason) test.skip(`${page}, block ${index + 1}: ${line} (${reason})`, () => {});
    }
    const runnable = commands.filter(({ line }) => !reasonNotToRun(line));
    if (runnable.length === 0) continue;

    test(`${page}, block ${index + 1}: ${runnable[0].line}`, async () => {
      const cwd = test.info().outputPath("work");
      await writeSamples(cwd);
      const model = await startStandIn({ reply });
      try {
        for (const { line, status } of runnable) {
          if (/\binquest open\b/.test(line)) await expectToServe(line, cwd);
          else {
            const finished = await runInShell(withStandIn(line, model.url), cwd);
            expect.soft(finished.status, `${line}\n${finished.output}`).toBe(status);
          }
        }
      } finally {
        await model.close();
      }
    });
  }
}

test("every npm script that the manual names exists", () => {
  const { scripts } = JSON.parse(readFileSync("package.json", "utf8"));
  const named = PAGES.flatMap((page) => [...textOf(page).matchAll(/npm run ([\w:-]+)/g)]);
  expect(Object.keys(scripts)).toEqual(expect.arrayContaining(named.map(([, name]) => name)));
});
