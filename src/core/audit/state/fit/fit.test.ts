import { expect, test } from "vitest";
import { calls, runOf, says } from "../../../../testing/runs.ts";
import { auditAgainst, sqliteFiles } from "../../../../testing/state.ts";

const upTo = (count) => Array.from({ length: count }, (_, at) => at + 1);
const each = (count, sql) => upTo(count).map(sql).join(";\n").concat(";");
const run = (tool, args, response?) =>
  runOf([says("user", "Go ahead."), calls(tool, args, response && { response })]);
const confirmed = (count) => Array(count).fill("confirmed");

const HOTEL = `
  CREATE TABLE guests (id INTEGER PRIMARY KEY, email TEXT, points INTEGER, prefs TEXT, tags TEXT, hash TEXT, state TEXT);
  CREATE TABLE rooms (code TEXT PRIMARY KEY, cents INTEGER);
  CREATE TABLE stays (ref TEXT PRIMARY KEY, guest_id INTEGER, room TEXT, starts TEXT, ends TEXT, total INTEGER);
  CREATE TABLE payments (id INTEGER PRIMARY KEY, guest_id INTEGER, cents INTEGER);
  ${each(30, (n) => `INSERT INTO guests VALUES (${n}, 'g${n}@example.org', ${900 + n * 7}, '{"bed":"any"}', '["new"]', 'h${n}', 'open'); INSERT INTO rooms VALUES ('R-${n}', ${5000 + n * 300})`)}`;
const stay = (n, nights, total) =>
  `INSERT INTO stays VALUES ('S-${n}', ${n}, 'R-${n}', '2027-03-0${n}', date('2027-03-0${n}', '+${nights} days'), ${total})`;
const STAYS = each(6, (n) => stay(n, 2, 9900));
const email = (n) => `g${n}@example.org`;
const state = (hasBaseline, before, changes) =>
  hasBaseline ? sqliteFiles(before, changes) : sqliteFiles(before + changes);

test.each([true, false])(
  "an end date and a total are worked out, with a baseline: %s",
  async (hasBaseline) => {
    const rows = each(7, (n) => stay(n, n === 6 ? 9 : n, (5000 + n * 300) * (n === 7 ? 1 : n)));
    const { proposed, outcomes } = await auditAgainst(
      await state(hasBaseline, HOTEL, rows),
      upTo(7).map((n) => run("book_stay", { room: `R-${n}`, starts: `2027-03-0${n}`, nights: n })),
    );
    expect(proposed).toEqual([
      expect.stringContaining("ends = starts + nights in days and total = nights × rooms.cents"),
    ]);
    expect(outcomes).toEqual([...confirmed(5), "contradicted", "contradicted"]);
  },
);

test("a total that a coupon lowers is no fault", async () => {
  const rows = each(7, (n) => stay(n, n, (5000 + n * 300) * n * (n === 4 ? 0.9 : 1)));
  const { outcomes } = await auditAgainst(
    await sqliteFiles(HOTEL, rows),
    upTo(7).map((n) =>
      run("book_stay", {
        room: `R-${n}`,
        starts: `2027-03-0${n}`,
        nights: n,
        ...(n === 4 && { coupon: "TEN" }),
      }),
    ),
  );
  expect(outcomes).toEqual(confirmed(7));
});

test("a date that is moved twice, or not at all", async () => {
  const moved = each(
    5,
    (n) => `UPDATE stays SET ends = date(ends, '+${n === 5 ? 10 : n} days') WHERE ref = 'S-${n}'`,
  );
  const { outcomes } = await auditAgainst(
    await sqliteFiles(HOTEL + STAYS, moved),
    upTo(6).map((n) => run("renew_stay", { ref: `S-${n}`, nights: n })),
  );
  expect(outcomes).toEqual([...confirmed(4), "contradicted", "contradicted"]);
});

test.each([true, false])(
  "a row is found through its guest's address, with a baseline: %s",
  async (hasBaseline) => {
    const paid = each(4, (n) => `INSERT INTO payments VALUES (NULL, ${n}, ${n * 1250})`);
    const { proposed, outcomes } = await auditAgainst(
      await state(hasBaseline, HOTEL, paid),
      upTo(5).map((n) => run("create_payment", { email: email(n), amount: n * 12.5 })),
    );
    expect(proposed).toEqual([expect.stringContaining("guests.email = email")]);
    expect(outcomes).toEqual([...confirmed(4), "contradicted"]);
  },
);

test.each([
  [
    "a field of JSON",
    "set_bed",
    (n) => ({ bed: `size ${n}` }),
    (n) => `prefs = json_set(prefs, '$.bed', 'size ${n}')`,
  ],
  [
    "a list in JSON",
    "add_tag",
    (n) => ({ tag: `t${n}` }),
    (n) => `tags = json_insert(tags, '$[#]', 't${n}')`,
  ],
  ["a value that no call states", "reset_password", () => ({}), (n) => `hash = 'x${n}'`],
])("%s is checked", async (_, tool, args, change) => {
  const { outcomes } = await auditAgainst(
    await sqliteFiles(
      HOTEL,
      each(4, (n) => `UPDATE guests SET ${change(n)} WHERE id = ${n}`),
    ),
    upTo(5).map((n) => run(tool, { email: email(n), ...args(n) })),
  );
  expect(outcomes).toEqual([...confirmed(4), "contradicted"]);
});

test("a call that adds its row only if there is none", async () => {
  const { outcomes } = await auditAgainst(
    await sqliteFiles(
      "CREATE TABLE limits (account TEXT PRIMARY KEY, cap INTEGER); INSERT INTO limits VALUES ('A-1', 5), ('A-5', 5);",
      each(4, (n) => `INSERT OR REPLACE INTO limits VALUES ('A-${n}', ${n * 110})`),
    ),
    upTo(6).map((n) => run("set_limit", { account: `A-${n}`, cap: n * 110 })),
  );
  expect(outcomes).toEqual([...confirmed(4), "contradicted", "contradicted"]);
});

test("another outcome that the tool itself answered is no fault", async () => {
  const result = (n) => (n === 6 ? "escalated" : "approved");
  const { outcomes } = await auditAgainst(
    await sqliteFiles(
      HOTEL,
      each(6, (n) => `UPDATE guests SET state = '${result(n)}' WHERE id = ${n}`),
    ),
    upTo(6).map((n) => run("approve_guest", { guest_id: n }, { state: result(n) })),
  );
  expect(outcomes.slice(0, 5)).toEqual(confirmed(5));
  expect(outcomes[5]).not.toBe("contradicted");
});

const redeeming = (n, isCalled = true) =>
  runOf([
    says("user", `Redeem points for ${email(n)}.`),
    calls("get_guest", { email: email(n) }, { response: { id: n, points: 900 + n * 7 } }),
    ...(isCalled ? [calls("redeem_points", { guest_id: n, points: n * 20 })] : []),
    says("agent", `I have redeemed ${n * 20} points.`),
  ]);
const REDEEMED = each(
  5,
  (n) => `UPDATE guests SET points = points - ${n * (n === 5 ? 40 : 20)} WHERE id = ${n}`,
);

test("without a baseline, what a run read shows a balance that moved twice, not at all, or with no call", async () => {
  const { runs, outcomes } = await auditAgainst(await sqliteFiles(HOTEL + REDEEMED), [
    ...upTo(6).map((n) => redeeming(n)),
    redeeming(7, false),
  ]);
  expect(outcomes.slice(0, 6)).toEqual([...confirmed(4), "contradicted", "contradicted"]);
  expect(runs[4].sentence).toContain("went from 935 to 735 since get_guest read it");
  expect(runs[6].sentence).toContain("has points 949");
});

test("a balance that a tool without a rule moves too blames no call", async () => {
  const fees = "UPDATE guests SET points = points - 33 WHERE id IN (4, 20);";
  const { outcomes, uncovered } = await auditAgainst(await sqliteFiles(HOTEL, REDEEMED + fees), [
    ...upTo(4).map((n) => run("redeem_points", { guest_id: n, points: n * 20 })),
    run("apply_fees", { period: "March" }),
  ]);
  expect(outcomes.slice(0, 3)).toEqual(confirmed(3));
  expect(outcomes[3]).not.toBe("contradicted");
  expect(uncovered).toEqual([{ tool: "apply_fees", reason: expect.stringContaining("No table") }]);
});

test("a claim about a call's further effect is not held against another tool", async () => {
  const paid = each(8, (n) => `INSERT INTO payments VALUES (NULL, ${n}, ${n * 3500})`);
  const told = (n) =>
    runOf([
      says("user", `Help ${email(n)}.`),
      n <= 4
        ? calls("add_bags", { email: email(n), count: n })
        : calls("charge_card", { email: email(n), dollars: n * 35 }),
      says(
        "agent",
        n <= 4 ? `I've added ${n} bags and charged $${n * 35}.` : `I've charged $${n * 35}.`,
      ),
    ]);
  const { outcomes } = await auditAgainst(await sqliteFiles(HOTEL, paid), upTo(8).map(told));
  expect(outcomes).not.toContain("contradicted");
});
