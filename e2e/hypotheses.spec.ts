import { expect, test } from "@playwright/test";
import { GUARD_VERDICT_LABELS } from "../src/core/analyses/board/guard.ts";
import { fixturePath } from "../src/testing/corpus.ts";
import { runInquest } from "./support/inquest.ts";
import { drop, fileAt } from "./support/workbench.ts";

const PATH = fixturePath("hypotheses/two-parcels.json");

test("the guard's input opens as a board, with the verdict and digest of the command", async ({
  page,
}) => {
  const report = JSON.parse(runInquest(["hypotheses", PATH, "--json"]).stdout);
  await page.goto("./");
  await drop(page, fileAt(PATH));
  const main = page.getByRole("main");
  await expect(main).toContainText("2 explanations fit the evidence, and none is verified.");
  await expect(main).toContainText("Halted: “resend” is not verified.");
  await page.reload();
  await expect(main.getByTitle(report.manifest_digest)).toHaveText(
    GUARD_VERDICT_LABELS[report.verdict],
  );
});

test("a flawed file of hypotheses is refused at its place", async ({ page }) => {
  const content = String(fileAt(PATH).content).replace("0.7", '"high"');
  await page.goto("./");
  await drop(page, { name: "flawed.json", content });
  await expect(page.getByText("/hypotheses/0/confidence")).toBeVisible();
});
