import { expect, test } from "vitest";
import { attributesOfSpans, runAttributes } from "./run-attributes.ts";
import { readSpan } from "./span.ts";

test("a trace keeps its session and the application's attributes, but no content", () => {
  const attributes = {
    "session.id": "s-1",
    "app.tenant": "acme",
    metadata: '{"plan": "pro", "langgraph_step": 3}',
    "input.value": "Hello",
    "app.body": "x".repeat(500),
  };
  const span = readSpan({ name: "root", attributes }, { pointer: "" });
  expect(runAttributes(attributesOfSpans([span]))).toEqual({
    session: "s-1",
    attributes: { "session.id": "s-1", "app.tenant": "acme", "metadata.plan": "pro" },
  });
});

test("who made the request is kept, however many attributes come first", () => {
  const flags = Array.from({ length: 60 }, (_, at) => [`flag.${at}`, "on"]);
  const { attributes } = runAttributes([...flags, ["user.id", "u-7"]]);
  expect(Object.keys(attributes)).toHaveLength(25);
  expect(attributes["user.id"]).toBe("u-7");
});
