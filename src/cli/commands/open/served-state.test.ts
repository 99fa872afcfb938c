import { join } from "node:path";
import { expect, test } from "vitest";
import { memoryBytes } from "../../../core/io/byte-source.ts";
import { scratchFolder } from "../../../testing/scratch.ts";
import { servedState } from "./served-state.ts";

test.each([
  ["", undefined],
  ["{}", true],
])("beside a later trace that holds %j, an export is older: %s", async (text, isOlder) => {
  const folder = await scratchFolder({ "refunds.csv": "id\nre_1\n" });
  const state = await servedState({ state: [join(folder, "refunds.csv")] }, true);
  const bytes = memoryBytes(Buffer.from(text));
  const [, exported] = await state.beside([{ path: "t", bytes, modifiedMs: Date.now() + 5000 }]);
  expect([exported.side, exported.isOlder]).toEqual(["after", isOlder]);
});
