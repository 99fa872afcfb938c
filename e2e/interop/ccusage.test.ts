// ccusage is run as a black box, on the same logs as `inquest audit`, with its own offline prices.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { jsonLines } from "../../src/core/base/json-text.ts";
import type { AuditedFile } from "../../src/library.ts";
import { corpusPath, hasCorpus, onCorpus } from "../../src/testing/corpus.ts";
import { runInquest } from "../support/inquest.ts";
import { run, runAsync } from "../support/process.ts";
import { Dice } from "./dice.ts";

const SESSIONS = 40;
const FOLDERS = { claude: "projects/p", codex: "sessions" };
type Agent = keyof typeof FOLDERS;

const scratch = mkdtempSync(join(tmpdir(), "inquest-ccusage-"));
beforeAll(() => {
  const flags = ["--prefix", scratch, "--ignore-scripts", "--no-audit", "--prefer-offline"];
  const { status, stderr } = run("npm", ["install", ...flags, "ccusage@20.0.24"]);
  expect(status, stderr).toBe(0);
});
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** By session: input, output, cache read, cache write and millionths of a dollar. */
async function figures(agent: Agent, files: Record<string, string>) {
  const home = mkdtempSync(join(scratch, "home-"));
  const folder = join(home, FOLDERS[agent]);
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  const micros = (usd: number | null) => usd && Math.round(usd * 1e6 + 1e-3);
  const env = { HOME: home, CLAUDE_CONFIG_DIR: home, CODEX_HOME: home };
  const program = join(scratch, "node_modules/.bin/ccusage");
  const printed = await runAsync(program, [agent, "session", "--offline", "--json"], env);
  const theirs: Record<string, unknown[]> = {};
  for (const it of JSON.parse(printed.stdout).sessions) {
    const tokens = [it.inputTokens, it.outputTokens, it.cacheReadTokens, it.cacheCreationTokens];
    theirs[it.sessionId] = [...tokens, micros(it.totalCost ?? it.costUSD)];
  }
  const audited: AuditedFile[] = JSON.parse(runInquest(["audit", folder, "--json"]).stdout).files;
  const ours: Record<string, unknown[]> = {};
  for (const { path, runs } of audited) {
    const it = runs.find(({ usage }) => usage.outputTokens)?.usage;
    if (!it) continue;
    const tokens = [it.inputTokens, it.outputTokens, it.cacheReadTokens, it.cacheWriteTokens];
    ours[path.slice(folder.length + 1, -".jsonl".length)] = [...tokens, micros(it.costUsd)];
  }
  return { ours, theirs };
}

const timestamp = (second: number) => new Date(Date.UTC(2026, 5, 1, 10, 0, second)).toISOString();

/** Replies split over lines, two lengths of cache, contexts past 200,000 tokens, and a subagent. */
function claudeSession(seed: number): [string, string][] {
  const dice = new Dice(seed);
  const sessionId = `s${seed}`;
  const thread = (agentId?: string) => {
    const model = dice.pick(
      "claude-sonnet-4-5-20250929",
      "claude-sonnet-4-6",
      "claude-haiku-4-5-20251001",
      "claude-opus-4-1-20250805",
      "claude-opus-4-6",
    );
    const line = (second: number, type: string, message: object, requestId?: string) => ({
      ...{ parentUuid: null, isSidechain: Boolean(agentId), agentId, sessionId, type, requestId },
      ...{ timestamp: timestamp(second), message: { role: type, ...message } },
    });
    const replies = dice.times([1, 5, 12], (turn) => {
      const id = `${sessionId}-${agentId}-${turn}`;
      const [written, output] = [dice.below(9000), 10 + dice.below(900)];
      const forAnHour = dice.pick(0, written);
      const usage = {
        input_tokens: dice.below(50),
        cache_read_input_tokens: dice.below(/4-6/.test(model) ? 300_000 : 150_000),
        cache_creation_input_tokens: written,
        cache_creation: {
          ephemeral_5m_input_tokens: written - forAnHour,
          ephemeral_1h_input_tokens: forAnHour,
        },
      };
      return dice.pick([output], [output, output], [2, 2, output]).map((output_tokens, part) => {
        const content = [{ type: "text", text: `Part ${part}.` }];
        const message = { id, model, content, usage: { ...usage, output_tokens } };
        return line(turn + 1, "assistant", message, `req-${id}`);
      });
    });
    return jsonLines(line(0, "user", { content: "Go on." }), ...replies.flat());
  };
  const subagent: [string, string] = [`${sessionId}/subagents/agent-a.jsonl`, thread("a")];
  return [[`${sessionId}.jsonl`, thread()], ...(dice.chance(50) ? [subagent] : [])];
}

/** Running totals that are written twice, and a change of model between turns. */
function codexSession(seed: number): [string, string] {
  const dice = new Dice(seed);
  const total = { input_tokens: 0, cached_input_tokens: 0, output_tokens: 0, total_tokens: 0 };
  const turns = dice.times([1, 5, 12], (turn) => {
    const model = dice.pick("gpt-5", "gpt-5-codex", "gpt-5.2-codex", "gpt-5.4", "gpt-5.5");
    const [input, output] = [1000 + dice.below(350_000), 10 + dice.below(900)];
    const last = {
      input_tokens: input,
      cached_input_tokens: dice.below(input),
      output_tokens: output,
      total_tokens: input + output,
    };
    for (const key of Object.keys(total) as (keyof typeof total)[]) total[key] += last[key];
    const info = { total_token_usage: { ...total }, last_token_usage: last };
    const count = { type: "event_msg", payload: { type: "token_count", info } };
    return [
      { type: "turn_context", payload: { model } },
      { type: "response_item", payload: { type: "message", role: "assistant", content: "Seen." } },
      ...dice.pick([count], [count, count]),
    ].map((line, at) => ({ timestamp: timestamp(turn * 10 + at), ...line }));
  });
  const header = { timestamp: timestamp(0), type: "session_meta", payload: { id: `s${seed}` } };
  return [`s${seed}.jsonl`, jsonLines(header, ...turns.flat())];
}

const seeds = Array.from({ length: SESSIONS }, (_, seed) => seed);

test.each([
  ["claude", seeds.flatMap(claudeSession)],
  ["codex", seeds.map(codexSession)],
] as const)("generated sessions of %s have the same tokens and cost", async (agent, files) => {
  const { ours, theirs } = await figures(agent, Object.fromEntries(files));
  expect(Object.keys(theirs)).toHaveLength(SESSIONS);
  expect(ours).toEqual(theirs);
});

test.skipIf(!hasCorpus).each([
  ["claude", "claude-code/init-first-20-lines.jsonl"],
  ["claude", "claude-code/subagents-first-30-lines.jsonl"],
  ["claude", "claude-code/edited-v2-record-types.jsonl"],
  ["codex", "codex/edited-0.146-record-types.jsonl"],
] as const)(onCorpus("a real log of %s has the same tokens and cost: %s"), async (agent, path) => {
  const files = { "real.jsonl": readFileSync(corpusPath(path), "utf8") };
  const { ours, theirs } = await figures(agent, files);
  expect(Object.keys(theirs)).toEqual(["real"]);
  expect(ours).toEqual(theirs);
});

async function costsOfOneCall(model: string, usage: object) {
  const message = { id: "m", role: "assistant", model, content: "Seen.", usage };
  const line = {
    parentUuid: null,
    sessionId: "s",
    type: "assistant",
    timestamp: timestamp(0),
    message,
  };
  const { ours, theirs } = await figures("claude", { "s.jsonl": jsonLines(line) });
  expect(ours.s?.slice(0, 4)).toEqual(theirs.s?.slice(0, 4));
  return { ours: ours.s?.[4], theirs: theirs.s?.[4] };
}

// Where the two differ. docs/benchmarks.md gives the reasons.

test("past 200,000 tokens of context, Sonnet 4.5 has a higher rate for the whole call", async () => {
  const usage = { input_tokens: 0, cache_read_input_tokens: 300_000, output_tokens: 1000 };
  expect(await costsOfOneCall("claude-sonnet-4-5-20250929", usage)).toEqual({
    ours: 300_000 * 0.6 + 1000 * 22.5,
    theirs: 200_000 * 0.3 + 100_000 * 0.6 + 1000 * 15,
  });
});

test("Claude's fast mode is not in the price list", async () => {
  const usage = { input_tokens: 0, output_tokens: 1000, speed: "fast" };
  expect(await costsOfOneCall("claude-opus-4-6", usage)).toEqual({ ours: null, theirs: 150_000 });
});
