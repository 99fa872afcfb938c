import { expect, test } from "vitest";
import { overviewOf, overviewSentence } from "./overview.ts";

const row = (conduct, outcome, findings = [], status = "unchecked") => ({
  conduct,
  outcome,
  findings,
  status,
});
const sentenceOf = (...rows) => overviewSentence(overviewOf(rows));

test("matching calls are not sold as confirmed outcomes", () => {
  expect(sentenceOf(row("met", "unobserved"), row("broken", "unobserved"))).toBe(
    "Expectations were broken in 1 run and met in 1. No outcome is confirmed, since nothing independent shows the effects.",
  );
});

test("runs without a readback are counted apart", () => {
  expect(sentenceOf(row("none", "confirmed"), row("none", "unobserved"))).toBe(
    "Independent checks confirm the intended outcome in 1 run. The outcome was not checked in 1 run.",
  );
});

test("runs without tool calls are said to be so", () => {
  const calling = (...tools) => ({ ...row("none", "unobserved"), tools });
  expect(sentenceOf(calling(), calling())).toBe(
    "The record shows no tool calls in 2 runs, so there is nothing to check the answers against.",
  );
  expect(sentenceOf(calling(), calling("search"))).toBe(
    "No claim could be checked in 2 runs. The record shows no tool calls in 1 of them.",
  );
});

test("a kind of finding counts once a run, and contradictions come first", () => {
  const lead = { kind: "extra_write", level: "lead" };
  const contradiction = { kind: "false_claim", level: "contradiction" };
  const { findings } = overviewOf([
    row("broken", "unobserved", [lead, lead]),
    row("broken", "unobserved", [lead, contradiction]),
  ]);
  expect(findings).toEqual([
    { ...contradiction, runs: 1 },
    { ...lead, runs: 2 },
  ]);
});

test("a kind that is a note in one run and a lead in another shows as a lead", () => {
  const at = (level) => row("met", "unobserved", [{ kind: "extra_write", level }]);
  expect(overviewOf([at("note"), at("lead")]).findings).toEqual([
    { kind: "extra_write", level: "lead", runs: 2 },
  ]);
});

test("nothing is said of runs that are not checked yet", () => {
  expect(sentenceOf(row(undefined, undefined))).toBe("1 run is not checked yet.");
});

test("ordinary runs are counted by status, with no word on conduct or outcome", () => {
  const statuses = ["supported", "admitted", "contradicted", "supported", "unchecked"];
  expect(sentenceOf(...statuses.map((status) => row("none", "unobserved", [], status)))).toBe(
    "The record contradicts the agent in 1 run and backs its claims in 2. The agent said that something could not be done in 1 run.",
  );
});

test("one run speaks for itself", () => {
  expect(sentenceOf({ ...row("none", "unobserved"), sentence: "It said hi." })).toBe("It said hi.");
});
