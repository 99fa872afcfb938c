import { expect, test, vi } from "vitest";
import { memoize } from "./memoize.ts";

test("works once for a text, until more have come than it holds", () => {
  const work = vi.fn((text) => text.length);
  const lengthOf = memoize(work, 2);
  expect(["", "a", "", "a"].map((text) => lengthOf(text))).toEqual([0, 1, 0, 1]);
  expect(work).toHaveBeenCalledTimes(2);
  expect(["bb", "a"].map((text) => lengthOf(text))).toEqual([2, 1]);
  expect(work).toHaveBeenCalledTimes(4);
});

test("holds no very long text", () => {
  const work = vi.fn((text) => text.length);
  const lengthOf = memoize(work);
  for (const text of Array(2).fill("a".repeat(20_000))) lengthOf(text);
  expect(work).toHaveBeenCalledTimes(2);
});
