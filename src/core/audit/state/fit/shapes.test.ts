import { expect, test } from "vitest";
import { calls, runOf, says } from "../../../../testing/runs.ts";
import { auditAgainst, sqliteFiles } from "../../../../testing/state.ts";

const upTo = (count) => Array.from({ length: count }, (_, at) => at + 1);
const each = (count, sql) => upTo(count).map(sql).join(";\n").concat(";");
const confirmed = (count) => Array(count).fill("confirmed");
const state = (hasBaseline, changes) =>
  hasBaseline ? sqliteFiles(FARM, changes) : sqliteFiles(FARM + changes);

const FARM = `
  CREATE TABLE pens (id INTEGER PRIMARY KEY, label TEXT, feed INTEGER);
  CREATE TABLE animals (id INTEGER PRIMARY KEY, tag TEXT, pen_id INTEGER REFERENCES pens, lactating INTEGER);
  CREATE TABLE shows (id INTEGER PRIMARY KEY, animal_id INTEGER REFERENCES animals, ring TEXT, grade TEXT);
  CREATE TABLE activity (id INTEGER PRIMARY KEY, subject TEXT, event TEXT);
  ${each(9, (n) => `INSERT INTO pens VALUES (${n}, 'Barn ${n}', 500)`)}
  ${each(60, (n) => `INSERT INTO animals VALUES (${n}, 'UK70${n}', 9, 1); INSERT INTO shows VALUES (NULL, ${n}, 'R-1', NULL), (NULL, ${n}, 'R-2', NULL)`)}`;
const tag = (n) => `UK70${n * 7}`;
const REFUSED = { status: "error", response: "Request declined" };
const lookUp = (n, more = {}) =>
  calls("get_animal", { tag: tag(n) }, { response: { tag: tag(n), lactating: true, ...more } });
const run = (n, tool, args = {}, options = {}) =>
  runOf([says("user", "Go ahead."), lookUp(n), calls(tool, { tag: tag(n), ...args }, options)]);
const moves = upTo(6).map((n) => run(n, "move_animal", { pen: `Barn ${n}` }));
const MOVED = each(5, (n) => `UPDATE animals SET pen_id = ${n === 5 ? 8 : n} WHERE id = ${n * 7}`);

test.each([true, false])(
  "a value that is stored as another row's id is checked, with a baseline: %s",
  async (hasBaseline) => {
    const { proposed, outcomes } = await auditAgainst(await state(hasBaseline, MOVED), moves);
    expect(proposed).toEqual([expect.stringContaining("sets pens.label to its pen")]);
    expect(outcomes).toEqual([...confirmed(4), "contradicted", "contradicted"]);
  },
);

test("an entry in a log does not stand in for the write", async () => {
  const logged = each(6, (n) => `INSERT INTO activity VALUES (NULL, '${tag(n)}', 'move')`);
  const { outcomes } = await auditAgainst(await sqliteFiles(FARM, MOVED + logged), moves);
  expect(outcomes).toEqual([...confirmed(4), "contradicted", "contradicted"]);
});

test.each([true, false])(
  "a row that a linked column and its own pick is updated, with a baseline: %s",
  async (hasBaseline) => {
    const graded = each(
      5,
      (n) => `UPDATE shows SET grade = 'G${n}' WHERE animal_id = ${n * 7} AND ring = 'R-2'`,
    );
    const { proposed, outcomes } = await auditAgainst(
      await state(hasBaseline, graded),
      upTo(6).map((n) => run(n, "post_grade", { ring: "R-2", grade: `G${n}` })),
    );
    expect(proposed).toEqual([expect.stringMatching(/^post_grade sets grade.*animals.tag = tag/)]);
    expect(outcomes).toEqual([...confirmed(5), "contradicted"]);
  },
);

const DRIED = each(5, (n) => `UPDATE animals SET lactating = 0 WHERE id = ${n * 7}`);
const drying = upTo(4).map((n) => run(n, "dry_off"));

test("without a baseline, reads show what a tool sets, and that a refused call set it", async () => {
  const { outcomes } = await auditAgainst(await state(false, DRIED), [
    ...drying,
    run(5, "dry_off", {}, REFUSED),
    run(6, "dry_off"),
  ]);
  expect(outcomes).toEqual([...confirmed(4), "contradicted", "contradicted"]);
});

test("of two refused calls, neither is blamed for the one change", async () => {
  const refused = run(5, "dry_off", {}, REFUSED);
  const { outcomes } = await auditAgainst(await state(true, DRIED), [...drying, refused, refused]);
  expect(outcomes).not.toContain("contradicted");
});

const feeding = upTo(6).map((n) => runOf([calls("add_feed", { pen: `Barn ${n}`, sacks: n })]));

test("a sum is joined even if most calls were doubled", async () => {
  const fed = each(6, (n) => `UPDATE pens SET feed = feed + ${n > 2 ? 2 * n : n} WHERE id = ${n}`);
  const { outcomes } = await auditAgainst(await state(true, fed), feeding);
  expect(outcomes).toEqual([...confirmed(2), ...Array(4).fill("contradicted")]);
});

test("a gap that two other calls could have left blames and confirms none", async () => {
  const shared = [4, 1, 3].map((sacks) => runOf([calls("add_feed", { pen: "Barn 9", sacks })]));
  const fed = `${each(6, (n) => `UPDATE pens SET feed = feed + ${n} WHERE id = ${n}`)} UPDATE pens SET feed = feed + 11 WHERE id = 9`;
  const { outcomes } = await auditAgainst(await state(true, fed), [...feeding, ...shared]);
  expect(outcomes).toEqual([...confirmed(6), ...Array(3).fill("unconfirmed")]);
});

test("a new value that no rule ties to the call's amount confirms nothing", async () => {
  const fed = each(
    5,
    (n) => `UPDATE pens SET feed = ${[71, 13, 940, 388, 205][n - 1]} WHERE id = ${n}`,
  );
  const { outcomes } = await auditAgainst(await state(true, fed), feeding);
  expect(outcomes).toEqual([...Array(5).fill("unconfirmed"), "contradicted"]);
});

const entering = (n, ...lines) =>
  runOf([says("user", `About ${tag(n)}.`), lookUp(n, { rings: ["R-1", "R-2"] }), ...lines]);
const entries = upTo(4).map((n) =>
  entering(
    n,
    calls("enroll_animal", { tag: tag(n), ring: `R-1${n}` }),
    says("agent", `I enrolled ${tag(n)} in ring R-1${n}.`),
  ),
);
const ENTERED = each(
  4,
  (n) =>
    `INSERT INTO shows VALUES (NULL, ${n * 7}, 'R-1${n}', NULL); INSERT INTO activity VALUES (NULL, '${tag(n)}', 'enroll')`,
);

test("an answer about what is so already needs no new row, and an invented write does", async () => {
  const { outcomes } = await auditAgainst(await state(true, ENTERED), [
    ...entries,
    entering(5, says("agent", `${tag(5)} is enrolled in rings R-1 and R-2.`)),
    entering(6, says("agent", `I enrolled ${tag(6)} in ring R-16.`)),
  ]);
  expect(outcomes).toEqual([...confirmed(4), "unobserved", "contradicted"]);
});

test("a rule on all writes holds a tool of unknown role, once a join shows that it writes", async () => {
  const match = { tag: { value_of: "arguments.tag" } };
  const { runs } = await auditAgainst(await state(true, DRIED), drying.slice(0, 1), [
    {
      id: "own",
      calls: { role: "write" },
      rows: { table: "animals", match },
      require: { "state.tag": { named_in: { value_of: "user_messages" } } },
    },
    {
      id: "dry",
      calls: { tool: "dry_off" },
      rows: { table: "animals", change: "update", match },
      require: { "state.lactating": { equals: 0 } },
    },
  ]);
  expect(runs[0].rules).toMatchObject([{ state: "broken" }, { state: "met" }]);
});
