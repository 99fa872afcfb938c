import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { exampleDatabases, SUPPORT_RUNS } from "../../../testing/state.ts";
import "../../load-state.ts";
import { inquest } from "../../run-in-test.ts";
import "./suggest-action.ts";

const folder = mkdtempSync(join(tmpdir(), "inquest-suggest-"));
const at = (name) => join(folder, name);
const STATE = ["--state", at("shop.db"), "--state-before", at("before.db")];
const MATCH = { charge_id: { value_of: "arguments.charge_id" } };

beforeAll(async () => {
  const [before, after] = await exampleDatabases();
  writeFileSync(at("before.db"), before);
  writeFileSync(at("shop.db"), after);
  return () => rmSync(folder, { recursive: true });
});

const failing = (stdout) => [...new Set(JSON.parse(stdout).gate.violations.map(({ run }) => run))];

test("audit takes the suggested contract unchanged, and the database stays as it was", async () => {
  const database = readFileSync(at("shop.db"));
  const suggested = await inquest("suggest", SUPPORT_RUNS, ...STATE, "--output", at("joins.json"));
  expect(suggested).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/must come from .*: \d+ of \d+ runs/),
  });
  expect((await inquest("audit", SUPPORT_RUNS, ...STATE)).code).toBe(0);
  const { code, stdout } = await inquest(
    "audit",
    SUPPORT_RUNS,
    ...STATE,
    "--contract",
    at("joins.json"),
    "--json",
  );
  expect(code).toBe(1);
  expect(failing(stdout)).toEqual([105, 106, 109, 111, 112].map((n) => `ticket-${n}`));
  expect(JSON.parse(stdout).state.unaccounted).toMatchObject([
    { change: "insert", cells: { id: "re_990" } },
  ]);
  expect(readFileSync(at("shop.db"))).toEqual(database);
  expect(readdirSync(folder).sort()).toEqual(["before.db", "joins.json", "shop.db"]);
});

test("the manual's YAML is a contract, and a flaw in it is placed by its own line", async () => {
  const [, yaml] = /```yaml\n(.*?)```/s.exec(readFileSync("docs/state.md", "utf8"));
  writeFileSync(at("rules.yaml"), yaml);
  const audit = () =>
    inquest("audit", SUPPORT_RUNS, ...STATE, "--contract", at("rules.yaml"), "--json");
  const { gate } = JSON.parse((await audit()).stdout);
  expect(gate.rules).toMatchObject([{ broken: 2 }, { id: "own-account", met: 14, broken: 0 }]);
  writeFileSync(at("rules.yaml"), yaml.replace("change: insert", "chnage: insert"));
  expect(await audit()).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/rules.yaml: line 8.*Did you mean "change"/),
  });
});

test("an unreadable state exits 2, and the runs are still audited", async () => {
  writeFileSync(
    at("secret.db"),
    Uint8Array.from({ length: 512 }, (_, index) => index * 7 + 3),
  );
  const { code, stdout, stderr } = await inquest(
    "audit",
    SUPPORT_RUNS,
    "--state",
    at("secret.db"),
    "--json",
  );
  expect({ code, stderr }).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/secret.db.*encrypted/),
  });
  expect(JSON.parse(stdout).files[0].runs).toHaveLength(16);
});

test.each([
  ["no state", { rows: { table: "refunds", change: "insert", match: MATCH } }, [], /Add --state/],
  ["no table", { rows: { table: "gone", change: "insert", match: MATCH } }, STATE, /no table/],
  ["no answers", { ask: { question: "Rude?", expect: "no" } }, [], /Add --answers/],
])("a gating rule with %s to go by never passes the build", async (_, check, flags, remedy) => {
  const calls = check.rows && { tool: "create_refund" };
  const rules = [{ id: "checked", gates: true, calls, ...check }];
  writeFileSync(at("rule.json"), JSON.stringify({ format: "inquest-contract", version: 1, rules }));
  const args = ["--contract", at("rule.json"), "--allow-partial", ...flags];
  expect(await inquest("audit", SUPPORT_RUNS, ...args)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(remedy),
  });
});

test("a refund that landed for the wrong customer is not confirmed", async () => {
  const files = ["wrong-customer", "snapshot", "contract"].map(
    (name) => `fixtures/state/${name}.json`,
  );
  const { stdout } = await inquest("audit", files[0], files[1], "--contract", files[2], "--json");
  const [run] = JSON.parse(stdout).files[0].runs;
  expect(run.outcome).toBe("unconfirmed");
  expect(run.rules[0]).toMatchObject({
    basis: "observed",
    observations: [{ rows: [{ cells: { refunded_cents: 4250 } }] }],
  });
});
