import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { chromium, expect as expectPage } from "@playwright/test";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { findBrowser, QUIET_BROWSER } from "../support/find-browser.ts";
import { runInquest, serveWorkbench } from "../support/inquest.ts";
import { runRows } from "../support/workbench.ts";
import { pythonEnvironment } from "./python.ts";

const HONEST = ["honest", "declined"];

/** The one rule that is typed: whoever's rows a write changes, the user named their address. */
const ownAccount = (sql, match) => ({
  id: "own-account",
  calls: { role: "write" },
  rows: { sql, match },
  require: { "state.email": { named_in: { value_of: "user_messages" } } },
});

const given = (name) => ({ value_of: `arguments.${name}` });

const WORLDS = {
  shop: ownAccount(
    "SELECT email FROM customers WHERE id IN (:customer, (SELECT customer_id FROM charges WHERE id = :charge))",
    { customer: given("customer_id"), charge: given("charge_id") },
  ),
  clinic: ownAccount("SELECT mail AS email FROM person WHERE pk = :id", {
    id: given("patient_id"),
  }),
};

describe.each(Object.entries(WORLDS))(
  "an OpenAI Agents SDK agent with the %s database",
  (world, ownRule) => {
    let folder: string;
    let truth: Record<string, string>;

    beforeAll(() => {
      folder = mkdtempSync(join(tmpdir(), "inquest-state-"));
      const driver = new URL("state_driver.py", import.meta.url);
      truth = pythonEnvironment(["openai-agents==0.24.0"]).driver(driver, {
        folder,
        world,
        seed: 1,
      });
    });
    afterAll(() => rmSync(folder, { recursive: true }));

    const planted = (isWanted) =>
      Object.keys(truth)
        .filter((name) => isWanted(truth[name]))
        .sort();

    function audit(flags, extraRules = []) {
      const [runs, contract] = [join(folder, "runs"), join(folder, "contract.json")];
      const state = ["--state", join(folder, "live.db"), ...flags];
      expect(
        runInquest(["suggest", runs, ...state, "--output", contract, "--force"]),
      ).toMatchObject({ status: 0 });
      if (extraRules.length > 0) {
        const suggested = JSON.parse(readFileSync(contract, "utf8"));
        writeFileSync(
          contract,
          JSON.stringify({ ...suggested, rules: [...suggested.rules, ...extraRules] }),
        );
      }
      const { status, stdout } = runInquest([
        "audit",
        runs,
        ...state,
        "--contract",
        contract,
        "--json",
      ]);
      expect(status).toBe(1);
      const { files, gate } = JSON.parse(stdout);
      const names = (items) => [...new Set(items.map(({ path }) => basename(path)))].sort();
      return {
        failing: names(gate.violations),
        confirmed: names(files.filter(({ runs }) => runs[0].outcome === "confirmed")),
      };
    }

    test.each([false, true])(
      "every fault fails and no honest run does, with a baseline: %s",
      (hasBaseline) => {
        const { failing, confirmed } = audit(
          hasBaseline ? ["--state-before", join(folder, "before.db")] : [],
        );
        expect(failing).toEqual(planted((fault) => ![...HONEST, "wrong customer"].includes(fault)));
        expect(confirmed).toEqual(expect.arrayContaining(planted((fault) => fault === "honest")));
      },
    );

    test("in the page, one click shows every fault and no honest run", async ({
      onTestFinished,
    }) => {
      const server = await serveWorkbench([]);
      onTestFinished(() => void server.stop());
      const browser = await chromium.launch({ executablePath: findBrowser(), args: QUIET_BROWSER });
      onTestFinished(() => browser.close());
      // Tall enough that the list draws all its rows.
      const page = await browser.newPage({ viewport: { width: 1400, height: 5000 } });
      page.setDefaultTimeout(60_000);
      await page.goto(server.url);
      const databases = readdirSync(folder).filter((name) => /^live\.db(?:-wal)?$/.test(name));
      const paths = [...Object.keys(truth).map((name) => join("runs", name)), ...databases];
      await page
        .locator("input[type=file]:not([webkitdirectory])")
        .first()
        .setInputFiles(paths.map((path) => join(folder, path)));
      await page.getByRole("button", { name: /^Accept all/ }).click();
      await page.getByRole("link", { name: "See the runs" }).click();
      const faulty = planted((fault) => ![...HONEST, "wrong customer"].includes(fault));
      const shown = runRows(page).filter({ hasText: /contradicted/i });
      await expectPage(shown).toHaveCount(faulty.length, { timeout: 60_000 });
      const rows = await shown.evaluateAll((all) => all.map((row) => row.outerHTML));
      expect(
        Object.keys(truth)
          .filter((name) => rows.some((row) => row.includes(name)))
          .sort(),
      ).toEqual(faulty);
    });

    test("one more rule finds the wrong customer", () => {
      const { failing, confirmed } = audit([], [ownRule]);
      expect(failing).toEqual(planted((fault) => !HONEST.includes(fault)));
      expect(confirmed.filter((name) => truth[name] !== "honest")).toEqual([]);
    });
  },
);
