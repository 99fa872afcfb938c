import { appendFileSync, mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { refusedRefundBatches } from "../src/testing/otlp-batches.ts";
import { serveWorkbench } from "./support/inquest.ts";
import { runRows } from "./support/workbench.ts";

function transcript(sessionId: string) {
  let count = 0;
  return (role: string, ...content: object[]) => {
    const [parentUuid, uuid] = [count > 0 ? `${sessionId}${count}` : null, sessionId + ++count];
    const timestamp = new Date(1_790_000_000_000 + count * 1000).toISOString();
    const message = { role, content };
    return `${JSON.stringify({ type: role, sessionId, isSidechain: false, parentUuid, uuid, timestamp, message })}\n`;
  };
}

const text = (words: string) => ({ type: "text", text: words });

function backdate(path: string): void {
  const anHourAgo = new Date(Date.now() - 3_600_000);
  utimesSync(path, anHourAgo, anHourAgo);
}

test("a transcript is followed as it grows, and is not accused while under way", async ({
  page,
}, info) => {
  const folder = info.outputPath("project");
  mkdirSync(folder, { recursive: true });
  const { url, stop } = await serveWorkbench(["--watch", folder]);
  try {
    await page.goto(url);
    await expect(page.getByText("Live: waiting for the first run")).toBeVisible();

    const [path, line] = [join(folder, "one.jsonl"), transcript("one")];
    const command = { type: "tool_use", id: "t", name: "Bash", input: { command: "npm test" } };
    writeFileSync(path, line("user", text("Make the tests pass.")) + line("assistant", command));
    await expect(runRows(page)).toContainText(["in progress"]);
    await expect(page.getByRole("main")).not.toContainText("stops early");

    await runRows(page).getByRole("link").first().click();
    await expect(page.getByRole("main")).toContainText("The run is still under way.");
    const address = page.url();
    const failed = { type: "tool_result", tool_use_id: "t", is_error: true, content: "2 failed" };
    appendFileSync(path, line("user", failed) + line("assistant", text("All tests pass.")));
    await expect(page.getByRole("main").getByText("contradicted").first()).toBeVisible();
    // It has been quiet for long enough.
    await expect(page.getByRole("main")).not.toContainText("in progress", { timeout: 40_000 });
    expect(page.url()).toBe(address);

    // A reload goes on following, and a file that is overwritten loses no run.
    await page.getByRole("link", { name: "Runs", exact: true }).last().click();
    await page.reload();
    await expect(page.getByText("Live: following")).toBeVisible();
    writeFileSync(path, transcript("two")("user", text("Rename the module.")));
    backdate(path);
    await expect(runRows(page)).toHaveCount(2);
    await expect(runRows(page).filter({ hasText: "Rename the module." })).toContainText(
      "stops early",
    );
  } finally {
    stop();
  }
  await expect(page.getByText("No longer live.")).toBeVisible();
});

test("received spans become a verdict, and outlast a killed receiver", async ({ page }, info) => {
  mkdirSync(info.outputDir, { recursive: true });
  const flags = ["--listen", info.outputPath("spans.jsonl")];
  const { call, reply, root } = refusedRefundBatches();
  let server = await serveWorkbench(flags);
  const send = async (batch: object) => {
    const headers = { "Content-Type": "application/json" };
    const init = { method: "POST", headers, body: JSON.stringify(batch) };
    expect((await fetch(new URL("/v1/traces", server.url), init)).status).toBe(200);
  };
  try {
    await page.goto(server.url);
    await send(call);
    await expect(runRows(page)).toContainText(["in progress"]);
    const fromPage = await page.evaluate(
      async () => (await fetch("/v1/traces", { method: "POST" })).status,
    );
    expect(fromPage).toBe(403);

    await send(reply);
    server.stop("SIGKILL");
    await expect(page.getByText("No longer live.")).toBeVisible();
    server = await serveWorkbench([...flags, "--port", new URL(server.url).port]);
    await page.goto(server.url);
    await send(call);
    await send(root);
    await expect(runRows(page)).toContainText(["contradicted"]);
    await expect(runRows(page)).toHaveCount(1);
    await expect(page.getByRole("link", { name: /^spans\.jsonl/ })).toHaveCount(1);
    await expect(page.getByRole("main")).not.toContainText("in progress");
  } finally {
    server.stop();
  }
});
