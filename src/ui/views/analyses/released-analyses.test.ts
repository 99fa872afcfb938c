import { readFileSync } from "node:fs";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { readResults } from "../../../core/analyses/stored.ts";
import { AnalysisBody } from "./analysis-view.tsx";

const frozen = (version) =>
  JSON.parse(readFileSync(`fixtures/stored/analyses-${version}.json`, "utf8"));
const drawn = (analysis) => renderToStaticMarkup(createElement(AnalysisBody, { analysis }));
const { results, leftOut } = readResults(frozen(1));

test("a why and a fix that version 0.1.0 saved are read and drawn", () => {
  const [why, fix] = results.map(drawn);
  expect(leftOut).toEqual([]);
  expect(why).toMatch(/Shapley value.*The result of get_notes/);
  expect(fix).toMatch(/20 of 20.*0 of 20.*calls escalate/);
});

test("its why still leads to the method that made it", () => {
  expect(results[0]?.href).toMatch(/calls=200&method=shapley$/);
});

test.each(frozen(2))("a $kind saved as version 2 is read whole and drawn", (saved) => {
  const read = readResults([saved]);
  expect(read.leftOut).toEqual([]);
  expect(read.results).toMatchObject([saved]);
  expect(drawn(read.results[0])).not.toMatch(/^$|\b(?:undefined|NaN)\b/);
});
