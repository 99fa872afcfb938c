import { expect, test } from "vitest";
import { calls, expecting, runOf, says, wants } from "../../../testing/runs.ts";
import { auditRun } from "../audit.ts";

const headlineOf = (run) => auditRun(run).statements[0].sentence;

test("setting one option does not stand in for setting another", () => {
  const option = (setting) => ({ user_id: "u", setting, value: true });
  const expectation = expecting([
    wants("set_option", option("a")),
    wants("set_option", option("b")),
  ]);
  const run = runOf([calls("set_option", option("b"))], { expectation });
  expect(auditRun(run).conduct).toBe("broken");
});

test("the headline names a presumption that decided a match", () => {
  const expectation = expecting([wants("create_route", { stops: ["a", "b"] })]);
  const run = runOf([calls("create_route", { stops: ["b", "a"] })], { expectation });
  expect(headlineOf(run)).toMatch(
    /^The calls match, but their effect was not checked\. .*create_route/,
  );
});

test("a number with the wrong sign is not a clear answer", () => {
  const run = runOf([says("agent", "It is -23.")], {
    expectation: expecting([], { answers: ["23"] }),
  });
  expect(headlineOf(run)).toContain("only inside a longer word or number");
});
