import { expect, test } from "@playwright/test";
import { drop, inspector, runRows, seriousAccessibilityFaults } from "./support/workbench.ts";

function chat(...messages: object[]) {
  return { name: "chat.json", content: JSON.stringify({ messages }) };
}

const LOOKUP = { id: "1", type: "function", function: { name: "get_city", arguments: "{}" } };

test("JSON inside a string is found and shown decoded", async ({ page }) => {
  const content = JSON.stringify({ body: '{"city": "Z\\u00fcrich"}' });
  await page.goto("./");
  await drop(
    page,
    chat(
      { role: "user", content: "Where?" },
      { role: "assistant", tool_calls: [LOOKUP] },
      { role: "tool", tool_call_id: "1", content },
    ),
  );
  await page.getByRole("link", { name: "Search" }).click();
  await page.getByLabel("Search all text").fill("zürich");
  await expect(page.getByText("is in 1 step of 1 run.")).toBeVisible();
  expect(await seriousAccessibilityFaults(page)).toEqual([]);
  await page.getByRole("table", { name: "Matches" }).getByRole("link").click();
  await expect(inspector(page)).toContainText('city "Zürich"');
  await page.goBack();
  await expect(page.locator("mark")).toHaveText("Zürich");
});

test("a run says what its record cannot show, and what was repaired", async ({ page }) => {
  const broken = { ...LOOKUP, function: { name: "cancel_order", arguments: '{"id": ' } };
  await page.goto("./");
  await drop(
    page,
    chat({ role: "user", content: "Stop." }, { role: "assistant", tool_calls: [broken] }),
  );
  await runRows(page).getByRole("link").click();
  await page.getByRole("link", { name: "Record", exact: true }).click();
  await expect(page.getByText("Nothing independent of the agent shows the result.")).toBeVisible();
  await expect(page.getByText("not valid JSON")).toBeVisible();
  expect(await seriousAccessibilityFaults(page)).toEqual([]);
});

test("the step that a file's annotators blame is a click away", async ({ page }) => {
  const log = {
    question_ID: "q",
    history: [
      { role: "human", content: "How tall is it?" },
      { role: "WebSurfer", content: "Nine metres, I guess." },
    ],
    mistake_agent: "WebSurfer",
    mistake_step: "1",
    mistake_reason: "It never looked.",
  };
  await page.goto("./");
  await drop(page, { name: "log.json", content: JSON.stringify(log) });
  await runRows(page).getByRole("link").click();
  await expect(page.getByText("The file's annotators blame")).toBeVisible();
  await expect(page.getByText("It never looked.")).toBeVisible();
  await page.getByRole("button", { name: "WebSurfer, at step 2" }).click();
  await expect(inspector(page)).toContainText("Nine metres");
});

test("each stray file is told what it resembles, and what is read is said once", async ({
  page,
}) => {
  await page.goto("./");
  await drop(
    page,
    { name: "a.csv", content: "a,b\n1,2\n" },
    { name: "b.md", content: "# Notes\n" },
  );
  await expect(page.getByText("it looks like a CSV table")).toBeVisible();
  await expect(page.getByText("it looks like Markdown")).toBeVisible();
  await expect(page.getByText("Inquest reads traces (")).toHaveCount(1);
});
