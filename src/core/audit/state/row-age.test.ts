import { expect, test } from "vitest";
import { calls, runOf, says } from "../../../testing/runs.ts";
import { auditAgainst, sqliteFiles, stateFile } from "../../../testing/state.ts";

const upTo = (count) => Array.from({ length: count }, (_, at) => at + 1);
const order = (n) => `INSERT INTO prints VALUES (NULL, 'S-${n}', 1);`;
const OLD = `CREATE TABLE prints (id INTEGER PRIMARY KEY, student TEXT, copies INTEGER); ${upTo(40).map(order).join("")}`;
const ordering = (n, options = {}) =>
  runOf([
    says("user", "Go ahead."),
    calls("create_print", { student: `S-${n}`, copies: 1 }, options),
  ]);
const RULE = {
  id: "print",
  calls: { tool: "create_print" },
  rows: {
    table: "prints",
    change: "insert",
    match: { student: { value_of: "arguments.student" } },
  },
  require: { "state.copies": { equals: { value_of: "arguments.copies" } } },
};
const outcomesOf = async (files, runs) => (await auditAgainst(files, runs, [RULE])).outcomes;

test("an old equal row confirms no lost call, and doubles no other", async () => {
  const files = await sqliteFiles(OLD + [1, 2, 3].map(order).join(""));
  const { outcomes, runs } = await auditAgainst(
    files,
    upTo(4).map((n) => ordering(n)),
    [RULE],
  );
  expect(outcomes).toEqual(["confirmed", "confirmed", "confirmed", "unconfirmed"]);
  expect(runs[3].sentence).toContain("may have been there before the run");
});

test("one run alone is confirmed only by the table's last row", async () => {
  expect(await outcomesOf(await sqliteFiles(OLD), [ordering(7)])).toEqual(["unconfirmed"]);
  expect(await outcomesOf(await sqliteFiles(OLD + order(7)), [ordering(7)])).toEqual(["confirmed"]);
});

test("doubled rows are found even if most calls left two", async () => {
  const files = await sqliteFiles(OLD + [1, 1, 2, 2, 3, 3, 4, 4, 5].map(order).join(""));
  expect(
    await outcomesOf(
      files,
      upTo(5).map((n) => ordering(n)),
    ),
  ).toEqual([...Array(4).fill("contradicted"), "confirmed"]);
});

test("in a sorted export, creation times tell new rows from old", async () => {
  const rows = upTo(40).map(
    (n) => `S-${n},1,${[10, 20, 30].includes(n) ? "2027-03-01" : "2026-01-01"} 10:${n + 10}\n`,
  );
  const file = stateFile("prints.csv", `student,copies,created_at\n${rows.join("")}`);
  expect(
    await outcomesOf(
      [file],
      [10, 20, 30, 40].map((n) => ordering(n)),
    ),
  ).toEqual([...Array(3).fill("confirmed"), "unconfirmed"]);
});

test("of two refused calls, neither is blamed for the one new row", async () => {
  const refused = ordering(1, { status: "error", response: "Order declined" });
  const outcomes = await outcomesOf(await sqliteFiles(OLD, order(1)), [refused, refused]);
  expect(outcomes).not.toContain("contradicted");
});

test("a lost call does not hide another run's second copy", async () => {
  const lost = runOf([calls("create_print", { student: "S-1", copies: 5 })]);
  const files = await sqliteFiles(OLD, order(1) + order(1));
  expect(await outcomesOf(files, [lost, ordering(1)])).toEqual(["contradicted", "contradicted"]);
});
