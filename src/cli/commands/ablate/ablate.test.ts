import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { corpusPath, hasCorpus, onCorpus } from "../../../testing/corpus.ts";
import { STAND_IN_MODEL } from "../../../testing/model-server.ts";
import { scratchFolder } from "../../../testing/scratch.ts";
import { standIn } from "../../../testing/stand-in.ts";
import "./ablate-action.ts";
import { inquest } from "../../run-in-test.ts";

const VOTES = "case,truth,a,b,c\n1,pass,pass,pass,fail\n2,fail,pass,,FAIL\n3,pass,ok,pass,fail\n";
const RISKS = JSON.stringify([
  {
    id: "order",
    truth: "decline",
    findings: [
      { agentId: "identity", score: 75, cost: 0.01 },
      { agentId: "history", score: 35, cost: 0.5 },
    ],
  },
]);

async function ablate(content: string, ...flags: string[]) {
  const folder = await scratchFolder({
    votes: content,
    "rule.js": 'export default (all) => all.some((f) => f.score > 70) ? "decline" : "approve"',
  });
  const given = flags.map((flag) => (flag === "rule.js" ? join(folder, flag) : flag));
  return inquest("ablate", join(folder, "votes"), ...given);
}

const jsonOf = async (content: string, ...flags: string[]) =>
  JSON.parse((await ablate(content, "--json", ...flags)).stdout);

test.each([
  ["--rule majority", ["pass", "tie", "tie"]],
  ["--tie FAIL --map ok=pass", ["pass", "fail", "pass"]],
  ["--rule weighted --weight c=3", ["fail", "fail", "fail"]],
  ["--rule veto --veto pass --veto-by a", ["pass", "pass", "tie"]],
])("%s", async (flags, verdicts) => {
  const { results } = await jsonOf(VOTES, ...flags.split(" "));
  expect(results.map(({ baseline }) => baseline)).toEqual(verdicts);
});

test("the answer names the column of the truth, and a refusal the agents", async () => {
  expect((await ablate(VOTES)).stdout).toContain('with the truth in "truth"');
  const { stderr } = await ablate(VOTES, "--rule", "weighted", "--weight", "d=3");
  expect(stderr).toContain('Choose among "a", "b" and "c".');
});

test("a vote outside the truth values is a warning, with the flag that would merge it", async () => {
  const { code, stderr, stdout } = await ablate(VOTES, "--json");
  expect(code).toBe(0);
  expect(stderr).toMatch(/outside the truth values.*\n.*--map ok=pass/);
  expect(JSON.parse(stdout).warnings).toHaveLength(1);
});

test("thresholds leave a band in which the verdict is the tie's", async () => {
  const flags = "--rule noisy-or --high 70 --low 30 --below approve --tie escalate";
  const { results, summary } = await jsonOf(RISKS, ...flags.split(" "));
  expect(results[0]).toMatchObject({
    id: "order",
    baseline: "decline",
    perAgent: [{ verdictWithout: "escalate" }, { changed: false }],
  });
  expect(summary.roi.recommendations).toMatchObject([{ agentId: "history" }]);
});

test("a rule file gives what the same built-in rule does", async () => {
  const own = await jsonOf(RISKS, "--rule", "rule.js", "--analysis");
  const flags = "--rule max --high 71 --below approve --empty approve --analysis";
  const { results, summary, analysis } = await jsonOf(RISKS, ...flags.split(" "));
  expect(own).toMatchObject({ results, summary, analysis: { agents: analysis.agents } });
});

test("a judge is asked only what leave-one-out needs, and never beyond its budget", async () => {
  const server = await standIn({
    reply: ({ question }) => ({ content: question.includes("identity") ? "decline" : "approve" }),
  });
  const flags = `--rule judge --model ${STAND_IN_MODEL} --base-url ${server.url} --verdicts approve,decline`;
  const { stdout } = await ablate(RISKS, ...flags.split(" "));
  expect(stdout).toMatch(/^identity +\| 1\/1 .*\nhistory +\| 0\/1 /m);
  expect(server.chats).toHaveLength(3);

  const short = await ablate(RISKS, ...flags.split(" "), "--budget", "2");
  expect(short).toMatchObject({ code: 2, stderr: expect.stringContaining("budget of 2 calls") });
  expect(server.chats).toHaveLength(5);
});

test("--markdown prints the report", async () => {
  const { stdout } = await ablate(VOTES, "--markdown");
  expect(stdout).toContain("- **Baseline Accuracy:** 33.3%");
});

test.each([
  ["--rule median", /no rule .median./],
  ["--truth gold", /votes: There is no column .gold./],
  ["--weight a=2", /no use for --weight/],
  ["--rule weighted --weight d=2", /no agent .d./],
  ["--rule weighted --weight a=-1", /is no weight/],
  ["--high 0.2 --low 0.8", /--low is above --high/],
  ["--rule missing.js", /missing.js/],
])("%s is refused", async (flags, message) => {
  const stderr = expect.stringMatching(message);
  expect(await ablate(VOTES, ...flags.split(" "))).toEqual({ code: 2, stdout: "", stderr });
});

describe.skipIf(!hasCorpus)(onCorpus("real judges"), () => {
  const majority = (file: string) =>
    inquest("ablate", corpusPath("judge-votes", file), "--rule", "majority", "--truth", "truth");

  test("on LLMBar the best judge alone beats the majority", async () => {
    const { stdout } = await majority("llmbar-natural-6-judges.csv");
    expect(stdout).toContain("gets 81 of 100 right, with 8 ties");
    expect(stdout).toMatch(/^GPT-4 .* 95 of 100/m);
  });

  test("on tau2-retail no panel clearly beats a constant", async () => {
    const { stdout } = await majority("tau2-retail-4-judges.csv");
    expect(stdout).toMatch(/^No panel clearly beats always answering .pass./);
  });
});

test.each(["", "--json", "--markdown"])(
  "a merge is named in the output of ablate %s",
  async (flag) => {
    const flags = flag ? [flag] : [];
    const merged = await ablate(VOTES, "--map", "ok=pass", ...flags);
    expect(merged.stdout).toMatch(/changed by hand: \W+ok\W+ is read as \W+pass\W+ \(1 vote\)/);
    expect((await ablate(VOTES, "--truth", "truth", ...flags)).stdout).not.toContain("by hand");
  },
);
