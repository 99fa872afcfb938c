import { expect, test } from "vitest";
import { createInvestigation } from "./create-investigation.ts";
import { packInvestigation, unpackInvestigation } from "./embedded-data.ts";

const pack = (investigation) => [...packInvestigation(investigation)].join("");

function holding(content) {
  return createInvestigation({
    title: "T",
    exportedAt: "",
    runs: [],
    pins: [{ subject: { step: { content } } }],
  });
}

test.each([
  ["a big integer", 2n ** 70n],
  ["text that starts like one", "\u0001123"],
  ["half a surrogate pair", "\ud83d"],
  ["a key named __proto__", JSON.parse('{"__proto__": {"a": 1}}')],
])("%s comes back as it was", (_, content) => {
  expect(unpackInvestigation(pack(holding(content)))).toEqual(holding(content));
});

test("a newer version is refused by name", () => {
  const packed = pack({ ...holding(1), version: 99 });
  expect(() => unpackInvestigation(packed)).toThrow(/version 99.*newer Inquest/);
});

test("many runs are packed in pieces, and come back whole", () => {
  const runs = Array.from({ length: 3000 }, (_, at) => ({ key: `é${Math.sin(at)}`.repeat(9) }));
  const investigation = { ...holding(1), runs };
  expect([...packInvestigation(investigation)].length).toBeGreaterThan(3);
  expect(unpackInvestigation(pack(investigation))).toEqual(investigation);
});
