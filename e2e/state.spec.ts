import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { expect, type Page, test } from "@playwright/test";
import { serveWorkbench } from "./support/inquest.ts";
import {
  drop,
  fileAt,
  importFinished,
  inspector,
  runRows,
  seriousAccessibilityFaults,
} from "./support/workbench.ts";

async function acceptAll(page: Page) {
  await page.getByRole("button", { name: /^Accept (all|it)/ }).click();
  await expect(page.getByRole("region", { name: "Accepted joins" })).toBeVisible();
  await importFinished(page);
}

test("the example proposes its joins, and one click finds every fault", async ({ page }) => {
  await page.goto("./");
  await page.getByRole("button", { name: "A support desk and its database" }).click();
  await expect(page.getByRole("article", { name: "create-refund-inserts-refunds" })).toContainText(
    "create_refund adds one row to refunds with the same charge_id and amount_cents = amount × 100: 4 of 6 calls",
  );
  await expect(page.getByText("4 calls are at odds with the state")).toBeVisible();
  expect(await seriousAccessibilityFaults(page)).toEqual([]);
  await acceptAll(page);
  await expect(
    page.getByRole("region", { name: "Changes that no run accounts for" }),
  ).toContainText("re_990");

  await page.getByRole("link", { name: "See the runs" }).click();
  await expect(runRows(page).filter({ hasText: /contradicted/i })).toHaveCount(5);
  await page.reload();
  await runRows(page).filter({ hasText: "iris.chen" }).getByRole("link").first().click();
  const call = page.getByRole("article", { name: "Call of create_refund" });
  await expect(call).toContainText('refunds, id "re_509"');
  await expect(call).not.toContainText("Not checked");
  await call.getByRole("button", { name: "Observation" }).click();
  await expect(inspector(page)).toContainText(/observed/i);

  await page.getByRole("link", { name: /^Contract/ }).click();
  await page.getByRole("button", { name: "Suggest rules from the runs" }).click();
  await expect(
    page.getByRole("region", { name: "Rules that nearly all runs follow" }),
  ).toContainText(/must come from .*: \d+ of \d+ runs/);
});

const refund = (n: number) =>
  JSON.stringify({
    id: `run-${n}`,
    messages: [
      { role: "user", content: `Refund ch_${n}.` },
      {
        role: "assistant",
        tool_calls: [
          {
            id: "1",
            function: {
              name: "create_refund",
              arguments: `{"charge_id":"ch_${n}","cents":${n}00}`,
            },
          },
        ],
      },
      { role: "tool", tool_call_id: "1", content: '{"ok":true}' },
    ],
  });
const RUNS = { name: "runs.jsonl", content: [1, 2, 3].map(refund).join("\n") };
const ENCRYPTED = {
  name: "vault.db",
  content: Buffer.from(Array.from({ length: 4096 }, (_, at) => (at * 167 + 13) % 251)),
};

test("a join is corrected by pointing, or replaced by a query that may only read", async ({
  page,
}) => {
  await page.goto("./");
  await drop(
    page,
    RUNS,
    fileAt("fixtures/state/open.db"),
    fileAt("fixtures/state/open.db-wal"),
    ENCRYPTED,
  );
  await expect(page.getByText(/It may be encrypted or damaged/)).toBeVisible();
  await page.getByRole("button", { name: "Edit", exact: true }).click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("2 of 3 calls");
  await dialog.getByLabel("Scale of amount_cents").selectOption("100");
  await expect(dialog).toContainText("0 of 3 calls");
  await dialog.getByLabel("Scale of amount_cents").selectOption("1");
  await dialog.getByRole("button", { name: "Use a query" }).click();
  await dialog
    .getByLabel("A read-only query")
    .fill("DELETE FROM refunds WHERE charge_id = :charge_id");
  await expect(dialog).toContainText("would change the database");
  await expect(dialog.getByRole("button", { name: "Accept this join" })).toBeDisabled();
  await dialog
    .getByLabel("A read-only query")
    .fill("SELECT * FROM refunds WHERE charge_id = :charge_id AND id <> 're_1'");
  await expect(dialog).toContainText("1 of 3 calls");
  await dialog.getByRole("button", { name: "Accept this join" }).click();
  await expect(page.getByRole("region", { name: "Accepted joins" })).toContainText("1 of 3 calls");
});

const YAML = `format: inquest-contract
version: 1
rules:
  - id: refunded
    calls: { tool: create_refund }
    rows: { table: refunds, change: insert, match: { charge_id: { value_of: arguments.charge_id } } }
`;

for (const file of [
  { name: "refunds.csv", content: "id,charge_id,amount_cents\nre_1,ch_1,100\nre_2,ch_2,200\n" },
  fileAt("fixtures/state/refunds.xlsx"),
  fileAt("fixtures/state/refunds.parquet"),
]) {
  test(`${file.name} is state for a contract in YAML`, async ({ page }) => {
    await page.goto("./");
    await drop(page, RUNS, file, { name: "contract.yaml", content: YAML });
    await expect(page.getByRole("link", { name: "refunded in run-3: broken" })).toBeVisible();
    await expect(page.getByRole("link", { name: "refunded in run-2: met" })).toBeVisible();
  });
}

test("state is followed beside the runs, and an old export accuses no new run", async ({
  page,
}, info) => {
  const at = (name: string) => info.outputPath("live", name);
  mkdirSync(at(""), { recursive: true });
  const rows = (...numbers: number[]) =>
    ["id,charge_id", ...numbers.map((n) => `re_${n},ch_${n}`)].join("\n");
  writeFileSync(at("runs.jsonl"), `${refund(1)}\n${refund(2)}\n`);
  writeFileSync(at("refunds.csv"), rows(1));
  writeFileSync(info.outputPath("contract.yaml"), YAML);
  const flags = ["--state", at("refunds.csv"), "--contract", info.outputPath("contract.yaml")];
  const { url, stop } = await serveWorkbench(["--watch", at(""), ...flags]);
  const rule = (n: number, state: string) =>
    expect(page.getByRole("link", { name: `refunded in run-${n}: ${state}` })).toBeVisible();
  try {
    await page.goto(url);
    await rule(2, "broken");
    appendFileSync(at("runs.jsonl"), `${refund(3)}\n${refund(4)}\n`);
    await rule(3, "unknown");
    await page.reload();
    writeFileSync(at("refunds.csv"), rows(1, 2, 3));
    await rule(3, "met");
    await rule(4, "broken");
  } finally {
    stop();
  }
});
