import { expect, test } from "vitest";
import { distinctNames } from "./format.ts";

test("files of one name are told apart by the folders in which they differ", () => {
  const paths = ["runs/task_1/none/none.json", "runs/task_2/none/none.json", "runs/a/other.json"];
  expect(distinctNames(paths)).toEqual(["task_1/none.json", "task_2/none.json", "other.json"]);
  expect(distinctNames(["a.json", "old/a.json"])).toEqual(["a.json", "old/a.json"]);
});
