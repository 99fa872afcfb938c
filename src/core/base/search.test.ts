import fc from "fast-check";
import { expect, test } from "vitest";
import { literalSearch, matches } from "./search.ts";

const textOf = (letters, length) => fc.string({ unit: fc.constantFrom(...letters), ...length });

test("finds just the literals that a text includes, in any case", () => {
  const literals = fc.array(textOf("ab7:z", { minLength: 2, maxLength: 5 }));
  const property = fc.property(literals, textOf("abAB7:zZš!", { size: "medium" }), (all, text) => {
    const included = all.filter((literal) => text.toLowerCase().includes(literal));
    expect(new Set(literalSearch(all)(text))).toEqual(new Set(included));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("goes on past an empty match", () => {
  expect(matches(/(?<=。)/g, "一。二。").map(({ index }) => index)).toEqual([2, 4]);
});
