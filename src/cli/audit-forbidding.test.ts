import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { audit, readContract } from "../library.ts";
import { fixturePath } from "../testing/corpus.ts";
import { scratchFolder } from "../testing/scratch.ts";
import { inquest } from "./run-in-test.ts";

const at = (name: string) => fixturePath("gate", "forbidding-rules", `${name}.json`);
const under = (run: string, contract: string, ...flags: string[]) =>
  inquest("audit", at(run), "--contract", at(`${contract}.contract`), ...flags);

test.each([
  ["push", "push"],
  ["text-amount", "amount"],
])("%s breaks its rule", async (run, contract) => {
  const { code, stdout } = await under(run, contract);
  expect([code, stdout]).toEqual([1, expect.stringContaining("calls wrong")]);
});

test.each([
  ["misspelt-forbidden", "delete_user"],
  ["misspelt-tools", "refund_order"],
  ["misspelt-path", "arguments.amount"],
])("%s is called out in every output, with %s", async (contract, nearest) => {
  const out = await scratchFolder();
  const [junit, markdown] = [join(out, "j"), join(out, "m")];
  const { code, stdout } = await under(
    "refund",
    contract,
    "--junit",
    junit,
    "--markdown",
    markdown,
  );
  expect(code).toBe(0);
  for (const text of [stdout, readFileSync(junit, "utf8"), readFileSync(markdown, "utf8")]) {
    expect(text).toContain(`Did you mean ${nearest}?`);
  }
  const strict = await under("refund", contract, "--fail-on", "never-applied", "--json");
  expect(strict.code).toBe(1);
  expect(JSON.parse(strict.stdout).gate.rules[0]).toMatchObject({
    met: 0,
    neverApplied: true,
    unmatched: [{ nearest }],
  });
  const { runs } = await audit(readFileSync(at("refund")), {
    contract: readContract(readFileSync(at(`${contract}.contract`), "utf8")),
  });
  expect(runs[0]?.rules[0]?.message).toContain(nearest);
});

test.each([
  [["delete_user", "remove_account"], 0],
  [["delete_user", "refund_ordr"], 1],
  [["remove_account"], 1],
])(
  "never-applied on forbidding %j, beside a run with other tools, exits %i",
  async (tool, code) => {
    const rules = [{ id: "r", calls: { tool }, count: { max: 0 } }];
    const contract = JSON.stringify({ format: "inquest-contract", version: 1, rules });
    const flags = ["--contract", join(await scratchFolder({ contract }), "contract")];
    const result = await inquest(
      "audit",
      at("push"),
      at("refund"),
      ...flags,
      "--fail-on",
      "never-applied",
    );
    expect(result.code).toBe(code);
  },
);
