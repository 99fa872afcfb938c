import { writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { packTar } from "modern-tar";
import { fixturePath } from "../src/testing/corpus.ts";
import { runInquest } from "./support/inquest.ts";
import { drop, fileAt, importFinished, runRows } from "./support/workbench.ts";

const fixture = (path: string) => fileAt(fixturePath(path));

test("runs open from tar.gz, Zstandard, Parquet and split OTLP, also after a reload", async ({
  page,
}) => {
  const { content: body } = fixture("mlflow/trace.json");
  const tar = await packTar([{ header: { name: "trace.json", size: body.length }, body }]);
  await page.goto("./");
  await drop(
    page,
    { name: "runs.tar.gz", content: gzipSync(tar) },
    ...[
      "codex/rollout.jsonl.zst",
      "tables/data-set.parquet",
      "otlp/log-events.spans.pb",
      "otlp/log-events.logs.pb",
    ].map(fixture),
  );
  await expect(runRows(page)).toHaveCount(5);
  await importFinished(page);
  await page.reload();
  const refunds = runRows(page).filter({ hasText: "Refund order A1." });
  await expect(refunds).toHaveCount(4);
  for (let row = 0; row < 4; row++) {
    await refunds.nth(row).getByRole("link").first().click();
    await expect(page.getByRole("main")).toContainText("card declined");
    await page.goBack();
  }
});

test("a Parquet file that stalls its decoder is refused, and the other files are read", async ({
  page,
}, info) => {
  const content = Buffer.from(fixture("state/refunds.parquet").content);
  // A page's header, which then gives no size.
  content[58] = 5;
  const [damaged, sound] = [info.outputPath("damaged.parquet"), "tables/data-set.parquet"];
  writeFileSync(damaged, content);
  await page.goto("./");
  await drop(page, { name: "damaged.parquet", content }, fixture(sound));
  const { status, stdout, stderr } = runInquest(["audit", damaged, fixturePath(sound)]);
  expect([status, stdout, stderr]).toEqual([
    2,
    expect.stringContaining("Refund order A1."),
    expect.stringMatching(/damaged\.parquet: .*decoding had not ended/),
  ]);
  await expect(page.getByText(/decoding had not ended/).first()).toBeVisible({ timeout: 60_000 });
  await expect(runRows(page)).toHaveCount(2);
});
