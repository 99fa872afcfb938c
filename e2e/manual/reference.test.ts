import { expect, test } from "vitest";
import { commandsPage, referencePage } from "./reference.ts";

test('the generated pages are up to date, or else run "npm run docs"', async () => {
  await expect(commandsPage()).toMatchFileSnapshot("../../docs/commands.md");
  await expect(referencePage()).toMatchFileSnapshot("../../docs/reference.md");
});
