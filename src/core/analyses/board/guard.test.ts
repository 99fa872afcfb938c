import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { corpusPath, hasCorpus, onCorpus } from "../../../testing/corpus.ts";
import { sha256Hex } from "../../base/digest.ts";
import type { GuardHypothesis, GuardInput } from "./guard.ts";
import { importBoard } from "./import-board.ts";
import { boardDigest, guardHypotheses } from "./manifest.ts";
import { readGuardInput } from "./read-guard-input.ts";
import { weighBoard } from "./weigh-board.ts";

function inputOf(
  hypotheses: Partial<GuardHypothesis>[],
  selected: string | null = null,
): GuardInput {
  return {
    outcome_id: "o",
    hypotheses: hypotheses.map((given, at) => ({
      hypothesis_id: `h${at}`,
      causal_chain: "a story",
      supporting_evidence: null,
      confidence: 0.5,
      is_causally_verified: false,
      discriminating_test: null,
      ...given,
    })),
    selected_hypothesis_id: selected,
    policy: { require_multiple_hypotheses_for_ambiguous: true },
  };
}

test.skipIf(!hasCorpus)(onCorpus("the guard and an imported board match the vectors"), () => {
  const vectors = JSON.parse(readFileSync(corpusPath("hypotheses/guard-vectors.json"), "utf8"));
  expect(vectors.length).toBeGreaterThan(0);
  for (const { input, ...expected } of vectors) {
    expect(guardHypotheses(input)).toMatchObject(expected);
    const board = importBoard(readGuardInput(JSON.stringify(input)));
    const { guard } = weighBoard(board);
    expect({ ...guard, manifest_digest: boardDigest(board) }).toEqual(guardHypotheses(input));
  }
});

test.each([
  [0.0625, "0.062"],
  [0.1875, "0.188"],
  [0.3125, "0.312"],
  [0.0005, "0.001"],
  [1.0005, "1.000"],
  [1, "1.000"],
  [-0.0625, "-0.062"],
])("the digest writes a confidence of %d as Python does, %s", (confidence, text) => {
  const manifest = `{"hypotheses": [{"confidence": "${text}", "id": "h0", "verified": "False"}], "outcome": "o", "selected": null}`;
  expect(guardHypotheses(inputOf([{ confidence }], "")).manifest_digest).toBe(sha256Hex(manifest));
});

test.each([
  ["only declared", inputOf([{ is_causally_verified: true }])],
  ["no hypotheses", inputOf([])],
  ["No test can separate the 2", inputOf([{}, { discriminating_test: "" }])],
  ["with no evidence", inputOf([{}, {}], "h1")],
  ["does not exist", inputOf([{}, {}], "h9")],
  ["only if the decision is reversible", inputOf([{}, {}], "h1")],
  ["share an id", inputOf([{}, { hypothesis_id: "h0" }])],
  ["not between 0 and 1", inputOf([{ confidence: 60 }])],
])("it proceeds, and warns: %s", (warning, input) => {
  const { action, warnings } = guardHypotheses(input);
  expect(action).toBe("PROCEED");
  expect(warnings.join("\n")).toContain(warning);
});

test("rivals with a test and no selection earn no warning", () => {
  const report = guardHypotheses(inputOf([{ discriminating_test: "look" }, {}]));
  expect(report).toMatchObject({ action: "ACTION", warnings: [] });
});

test("an imported verification is claimed only, and choosing it is halted", () => {
  const weighing = weighBoard(importBoard(inputOf([{ is_causally_verified: true }, {}], "h0")));
  expect(weighing.rivals.map(({ standing }) => standing)).toEqual(["declared", "open", "open"]);
  expect(weighing.choice?.state).toBe("halted");
  expect(weighing.basis).toBe("conjectured");
});

test("a board refuses a repeated id, and more hypotheses than it can draw", () => {
  expect(() => importBoard(inputOf([{}, { hypothesis_id: "h0" }]))).toThrow("/hypotheses/1/");
  expect(() => importBoard(inputOf(Array(201).fill({})))).toThrow("at most 200");
});
