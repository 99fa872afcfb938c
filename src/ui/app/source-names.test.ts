import { expect, test } from "vitest";
import { sourceNames } from "./source-names.ts";

const named = (...paths: string[]) => sourceNames(paths.map((path) => ({ path })));

test("namesakes are told apart by the folders in which they differ", () => {
  const names = named("runs/task_1/none/none.json", "runs/task_2/none/none.json", "runs/b.json");
  expect(names.map(({ name }) => name)).toEqual(["task_1/none.json", "task_2/none.json", "b.json"]);
  expect(names[1]?.parts).toEqual({ start: "", end: "task_2", ending: "/none.json" });
  expect(named("a.json", "old/a.json").map(({ name }) => name)).toEqual(["a.json", "old/a.json"]);
});

test("a series keeps its numbers, however many extensions follow", () => {
  const names = named("django__django-10097.traj.json.gz", "async-container.2.json.gz");
  expect(names.map(({ parts }) => parts.end)).toEqual(["-10097", "iner.2"]);
});

test("folders that hold the same files become headings", () => {
  const names = named("t1/a.json", "t1/b.json", "t2/a.json", "t2/b.json", "c.json");
  expect(names.map(({ heading }) => heading)).toEqual([
    "t1",
    undefined,
    "t2",
    undefined,
    undefined,
  ]);
  expect(names.map(({ parts }) => parts.end)).toEqual(["a", "b", "a", "b", "c"]);
  expect(named("t1/a.json", "t1/b.json")[0]?.heading).toBeUndefined();
});
