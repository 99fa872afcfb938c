import { expect, test } from "vitest";
import { calls, expecting, runOf, says, wants } from "../../testing/runs.ts";
import { auditRun, resultsOf } from "./audit.ts";

const refund = runOf([calls("refund_order", { order_id: 2n ** 70n })], {
  expectation: expecting([wants("refund_order", { order_id: 2n ** 70n })]),
});

function digestOf(...[run, settings]: Parameters<typeof auditRun>) {
  return resultsOf(run, auditRun(run, settings), settings)[0]?.inputsDigest;
}

test("matching calls leave the effect unobserved, and the verdict says what would settle it", () => {
  const { conduct, outcome, statements } = auditRun(refund);
  expect([conduct, outcome]).toEqual(["met", "unobserved"]);
  expect(statements[0]).toMatchObject({
    id: "verdict",
    sentence: "The calls match, but their effect was not checked.",
    captureNext: expect.arrayContaining([expect.stringContaining("read back what refund_order")]),
  });
});

test("a run with no expectation gets a headline that says what happened", () => {
  const run = runOf([calls("get_order", {}, { status: "error" }), calls("refund_order")]);
  const { conduct, statements } = auditRun(run);
  expect(conduct).toBe("none");
  expect(statements[0]?.sentence).toEqual(
    expect.stringMatching(
      /^The agent made 2 calls to get_order and refund_order; 1 failed\. The last/,
    ),
  );
});

test("a run with no calls says so", () => {
  const [verdict] = auditRun(runOf([says("agent", "Hello!")])).statements;
  expect(verdict?.sentence).toBe('The agent called no tools and said "Hello!".');
});

test("the verdict quotes a claim, and names the tool that backs it", () => {
  const run = runOf([calls("cancel_order"), says("agent", "I have cancelled your **order**.")]);
  expect(auditRun(run).statements[0]?.sentence).toBe(
    'The agent said "I have cancelled your order", and what cancel_order returned backs it.',
  );
});

test("a session and attributes leave the digest as it was", () => {
  expect(digestOf({ ...refund, session: "s1", attributes: { user: "u1" } })).toBe(digestOf(refund));
});

test("the digest changes with the role of a tool that the run uses", () => {
  expect(digestOf(refund, { toolRoles: { refund_order: "read" } })).not.toBe(digestOf(refund));
});

test("the digest ignores the label and the roles of other tools", () => {
  const label = { name: "reward", value: 0, passed: false, at: refund.at };
  expect(digestOf({ ...refund, label }, { toolRoles: { other: "read" } })).toBe(digestOf(refund));
});
