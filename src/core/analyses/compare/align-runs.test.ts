import fc from "fast-check";
import { expect, test } from "vitest";
import { calls, runOf, says } from "../../../testing/runs.ts";
import { alignRuns } from "./align-runs.ts";
import { stretchesOf } from "./alignment.ts";
import { nearer } from "./nearest.ts";

type Script = Parameters<typeof runOf>[0];

function align(a: Script, b: Script, restOfB: Parameters<typeof runOf>[1] = {}) {
  return alignRuns(
    { key: "a", path: "a", run: runOf(a) },
    { key: "b", path: "b", run: runOf(b, restOfB) },
  );
}

const LOOK = calls("get_order", { id: 1 });

test("names the argument at which the runs part", () => {
  const alignment = align(
    [LOOK, calls("refund", { amount: 5 })],
    [LOOK, calls("refund", { amount: 50 })],
  );
  expect(alignment.sentence).toBe(
    "The runs diverge after 1 equal call: both call refund, but amount is 5 in A and 50 in B.",
  );
  expect(alignment.divergence).toEqual({ row: 2, a: 2, b: 2, basis: "associated" });
});

test("lines up again after an extra call", () => {
  const { rows } = align([LOOK], [calls("search"), LOOK]);
  expect(rows.map(({ change }) => change)).toEqual(["only_b", "only_b", "same", "same"]);
});

test("other wording, or another order of keys, is no divergence", () => {
  const { divergence, sentence } = align(
    [says("agent", "On it."), calls("pay", { x: 1, y: 2 })],
    [says("agent", "Right away."), calls("pay", { y: 2, x: 1 })],
  );
  expect(divergence).toBeNull();
  expect(sentence).toBe("The runs agree on the one call. Besides the calls, 1 step differs.");
});

test("a thought is no divergence, in a call of its own or in an argument", () => {
  const { sentence } = align(
    [
      calls("think", { thought: "Hm." }),
      calls("bash", { command: "ls", description: "List" }),
      LOOK,
    ],
    [calls("bash", { command: "ls", description: "See files" }), calls("think"), calls("refund")],
  );
  expect(sentence).toBe(
    "The runs diverge after 1 equal call: A calls get_order, while B calls refund.",
  );
});

test("runs part where the same call ends differently", () => {
  const { sentence, divergence } = align(
    [calls("pay"), calls("ship")],
    [calls("pay", {}, { status: "error" })],
  );
  expect(sentence).toBe(
    "The runs diverge at a response: the same call to pay succeeds in A and fails in B.",
  );
  expect(divergence).toMatchObject({ row: 1, a: 1, b: 1 });
});

test("equal responses to different tools are not paired", () => {
  expect(align([calls("ship")], [calls("cancel")]).rows.filter(({ a, b }) => a && b)).toEqual([]);
});

test("a record that is cut off is not said to lack a call", () => {
  const cutOff = { reason: "It stops.", at: { pointer: "" } };
  expect(align([LOOK], [], { cutOff }).sentence).toContain("the record of B is cut off");
});

test("equal stretches are folded", () => {
  const { rows } = align([LOOK, calls("ship")], [LOOK]);
  expect(stretchesOf(rows).map(({ folded }) => folded)).toEqual([true, false, false]);
});

test("runs too unlike for a full search are paired by position, and say so", () => {
  const many = (from: number) =>
    Array.from({ length: 700 }, (_, n) => calls("get", { n: from + n }));
  expect(align(many(0), many(1000))).toMatchObject({ approximate: true, differingCalls: 700 });
});

test("the nearer run is the one with fewer differing calls", () => {
  const failing = [LOOK, calls("refund", { amount: 50 })];
  const near = align([LOOK, calls("refund", { amount: 5 })], failing);
  const far = align([calls("search"), calls("refund", { amount: 5 })], failing);
  expect([nearer(far, near), nearer(near, far)]).toEqual([near, near]);
});

test("every step appears once, in order, and the divergence is the first call that differs", () => {
  const script = fc.array(fc.tuple(fc.constantFrom("get", "put", "say"), fc.nat(2)), {
    maxLength: 8,
  });
  const lines = (moves: [string, number][]) =>
    moves.map(([tool, n]) => (tool === "say" ? says("agent", `${n}`) : calls(tool, { n })));
  const property = fc.property(script, script, (first, second) => {
    const { rows, divergence } = align(lines(first), lines(second));
    expect(rows.flatMap(({ a }) => a?.step ?? [])).toEqual([...runOf(lines(first)).steps.keys()]);
    expect(rows.flatMap(({ b }) => b?.step ?? [])).toEqual([...runOf(lines(second)).steps.keys()]);
    const [a = [], b = []] = [first, second].map((moves) =>
      moves.filter(([tool]) => tool !== "say").map(String),
    );
    const parting = [...a, ""].findIndex((call, at) => call !== (b[at] ?? ""));
    const agreed = divergence
      ? rows.slice(0, divergence.row).filter((row) => row.a?.kind === "call").length
      : -1;
    expect(agreed).toBe(parting);
  });
  fc.assert(property, { seed: 11 });
});
