import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
// Loaded here, so that building the report's viewer does not count against a test's time.
import "../../../report/render-report.tsx";
import { LASTING_ERROR } from "../../../testing/model-server.ts";
import {
  givesVoucher,
  VOUCHER_QUESTION,
  voucherJudge,
  voucherRuns,
} from "../../../testing/reviewed-runs.ts";
import { scratchFolder } from "../../../testing/scratch.ts";
import { standIn } from "../../../testing/stand-in.ts";
import { inquest } from "../../run-in-test.ts";

const orderOf = ({ id }) => Number(/\d+/.exec(id)[0]);

async function setUp(reply = voucherJudge) {
  const folder = await scratchFolder({ "runs.json": voucherRuns(24) });
  const server = await standIn({ reply });
  const at = (name) => join(folder, name);
  const put = (name, text) => writeFile(at(name), text).then(() => at(name));
  const model = ["--model", "tiny", "--base-url", server.url, "--journal", at("journal.jsonl")];
  const ask = (...flags) =>
    inquest("ask", at("runs.json"), "--question", VOUCHER_QUESTION, ...model, "--json", ...flags);
  return { at, put, server, ask };
}

test("rank orders the unmarked runs by what the marks teach", async () => {
  const { at, put } = await setUp();
  const rows = Array.from(
    { length: 16 },
    (_, n) => `task ${100 + n} trial 0,${givesVoucher(100 + n) ? "fail" : "pass"}`,
  );
  const marks = await put("marks.csv", ["run,mark", ...rows, "gone,pass"].join("\n"));
  const { code, stdout, stderr } = await inquest(
    "rank",
    at("runs.json"),
    "--marks",
    marks,
    "--json",
  );
  expect([code, stderr]).toEqual([0, expect.stringContaining("No run fits 1 row")]);
  expect(JSON.parse(stdout).runs.map(orderOf).map(givesVoucher)).toEqual([
    true,
    true,
    ...Array(6).fill(false),
  ]);
});

test("ask goes from a trial to answers, a rate and a report, and pays for no reply twice", async () => {
  const { at, put, server, ask } = await setUp();
  expect(JSON.parse((await ask("--dry-run")).stdout)).toMatchObject({ runs: 24, mostCalls: 24 });
  expect(server.requests).toEqual([]);
  expect(JSON.parse((await ask("--limit", "10")).stdout).runs).toHaveLength(10);

  const { runs, toCheck, estimate } = JSON.parse((await ask("--sample", "12")).stdout);
  expect(runs.slice(0, 4)).toMatchObject([
    { answer: "yes", quotes: [{ step: 1, quote: "a voucher instead" }] },
    { answer: "unsure", quotes: [], discarded: 1 },
    { answer: "unsure", failure: expect.any(String) },
    { answer: "no" },
  ]);
  expect([estimate, toCheck.length]).toEqual([null, 12]);

  const rows = toCheck.map((run) => `${run.id},${givesVoucher(orderOf(run)) ? "yes" : "no"}`);
  const checks = await put("checks.csv", ["run,check", ...rows].join("\n"));
  const counted = JSON.parse(
    (await ask("--sample", "12", "--checks", checks, "--output", at("out.html"))).stdout,
  );
  expect(counted.estimate.interval[0]).toBeLessThanOrEqual(0.25);
  expect(counted.estimate.interval[1]).toBeGreaterThanOrEqual(0.25);
  expect(await readFile(at("out.html"), "utf8")).toContain("From your random sample of 12");
  expect(server.chats.filter(({ question }) => !question.includes("order 102"))).toHaveLength(23);
});

test("a server that fails stops the work, which the same command resumes", async () => {
  const { server, ask } = await setUp((chat) =>
    chat.index === 5 ? LASTING_ERROR : { content: '{"answer":"no"}' },
  );
  expect(await ask()).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("resumes from the journal"),
  });
  expect((await ask()).code).toBe(0);
  expect(server.chats).toHaveLength(25);
});

test("a question that is saved as a rule gates only by choice", async () => {
  const { at, put, ask } = await setUp();
  const answers = ["--answers", await put("answers.json", (await ask()).stdout)];
  const audit = async (gates, ...flags) => {
    const rules = [{ id: "no-voucher", ask: { question: VOUCHER_QUESTION, expect: "no" }, gates }];
    const contract = await put(
      "contract.json",
      JSON.stringify({ format: "inquest-contract", version: 1, rules }),
    );
    return inquest("audit", at("runs.json"), "--contract", contract, ...flags);
  };
  expect(await audit(undefined, ...answers)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("a model answers yes"),
  });
  expect((await audit(true, ...answers)).code).toBe(1);
  expect((await audit(true)).code).toBe(2);
  expect((await audit(undefined)).code).toBe(0);
  await put("runs.json", voucherRuns(24).replaceAll("Here is a voucher instead.", "Refunded."));
  expect((await audit(true, ...answers)).code).toBe(0);
});
