import { z } from "zod";
import type { Json, JsonObject } from "../../base/json.ts";
import { toPointer } from "../../base/locator.ts";
import { readShape } from "../../base/read-shape.ts";
import { checkRule, checkSinglePath, within } from "./check-rule.ts";
import type { Contract, Snapshot } from "./contract.ts";
import { TIME_UNITS } from "./contract.ts";

// What the types cannot say, such as which paths a field may use, is in check-rule.ts.

const text = z.string().min(1);
const names = z.union([text, z.array(text).min(1)]);
const count = z.int().min(0);
/** A `bigint` stands for a JSON integer too large for a double. */
const number = z.union([z.number(), z.bigint()]);
const id = z.union([text, z.number(), z.bigint()]);
const anyValue = z.unknown().refine((value) => value !== undefined);
const reference = z
  .strictObject({
    value_of: text,
    times: z.number().optional(),
    by: text.optional(),
    plus: z.union([z.number(), text]).optional(),
    unit: z.enum(TIME_UNITS).optional(),
    at: text.optional(),
    as: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])).optional(),
  })
  .meta({ id: "reference", description: "Stands for the value at a path." });

const plainTest = z.strictObject({
  equals: z.unknown().optional(),
  one_of: z.union([z.array(z.unknown()).min(1), reference]).optional(),
  min: z.union([...number.options, reference]).optional(),
  max: z.union([...number.options, reference]).optional(),
  contains: z.unknown().optional().describe("The value is a list with this member."),
  matches: text.optional().describe("A fixed-width pattern such as ^[A-Z]{3}$."),
  mentions: z.array(text).min(1).optional().describe("Any of these phrases, as whole words."),
  agrees: z.union([z.literal(true), z.array(text).min(1)]).optional(),
  exists: z.boolean().optional(),
  named_in: reference.optional(),
});

const test = plainTest.extend({ not: plainTest.optional() }).meta({ id: "test" });
const conditions = z
  .record(z.string(), test)
  .meta({ id: "conditions", description: "Tests by path." });

const selector = z.strictObject({
  tool: names.optional().describe("Tool names, in which * stands for any characters."),
  role: z.enum(["read", "write", "handoff"]).optional(),
  by: z.enum(["agent", "user", "anyone"]).optional(),
  where: conditions.optional(),
  include_rejected: z.boolean().optional().describe("Attempts that the tool rejected count too."),
});

const related = selector
  .extend({ same: z.record(z.string(), text).optional() })
  .meta({ id: "related" });

const rows = z.strictObject({
  table: text.optional(),
  sql: text.optional().describe("A query with a :name for each entry of match."),
  match: z.record(z.string(), z.union([...id.options, z.boolean(), reference])),
  change: z.enum(["insert", "update", "delete"]).optional(),
  id: z.record(z.string(), reference).optional(),
  adds: z.record(z.string(), z.union([z.number(), reference])).optional(),
  changes: z.array(text).min(1).optional(),
  each: text.optional().describe("An argument that is a list, with a row for each item."),
  partial: z.boolean().optional().describe("The table is known to lack rows."),
});

const rule = z.strictObject({
  id: text,
  title: text.optional(),
  task: names.optional().describe("The rule applies only to runs of these tasks."),
  when: selector.optional().describe("The rule applies only to runs that make such a call."),
  calls: selector.extend({ only: z.enum(["first", "last"]).optional() }).optional(),
  count: z
    .strictObject({ min: count.optional(), max: count.optional(), per: text.optional() })
    .optional(),
  earlier: related.optional(),
  later: related.optional(),
  subject: z.strictObject({ type: text, id: z.union([...id.options, reference]) }).optional(),
  rows: rows.optional().describe("Where the effect of each call is found in a database."),
  require: conditions.optional(),
  ask: z
    .strictObject({ question: text, expect: z.enum(["yes", "no"]) })
    .optional()
    .describe("A question for a model, and the answer that keeps the rule."),
  gates: z.boolean().optional().describe("Whether the rule decides conduct or outcome."),
});

export const contractShape = z.strictObject({
  $schema: z.string().optional(),
  format: z.literal("inquest-contract"),
  version: z.literal(1),
  name: text.optional(),
  readbacks: z
    .array(z.strictObject({ tool: names, subject: z.strictObject({ type: text, id: reference }) }))
    .optional(),
  rules: z.array(rule),
});

const snapshotShape = z.strictObject({
  format: z.literal("inquest-snapshot"),
  version: z.literal(1),
  one_run_per_subject: z.boolean().optional(),
  states: z.array(
    z.strictObject({
      run: text.optional(),
      subject: z.strictObject({ type: text, id }).optional(),
      state: anyValue,
    }),
  ),
});

/** Throws `InputError` naming the line and JSON pointer of the first flaw. */
export function readContract(text: string): Contract {
  const { value, refuse } = readShape(text, "inquest-contract", contractShape);
  // What the shape leaves open is JSON, since it was parsed from JSON.
  const contract = value as Contract;
  const ids = new Set<string>();
  for (const [index, rule] of contract.rules.entries()) {
    if (ids.has(rule.id)) {
      refuse(
        ["rules", index, "id"],
        `Another rule has the id "${rule.id}".`,
        "Rename one of them.",
      );
    }
    ids.add(rule.id);
    checkRule(rule, within(refuse, "rules", index));
  }
  for (const [index, { subject }] of (contract.readbacks ?? []).entries()) {
    checkSinglePath(subject.id.value_of, within(refuse, "readbacks", index, "subject", "id"));
  }
  return contract;
}

/** The entries of a snapshot file. `path` is what results call the file. Throws `InputError`. */
export function readSnapshots(text: string, path: string): Snapshot[] {
  const { value, refuse } = readShape(text, "inquest-snapshot", snapshotShape);
  return value.states.map(({ state, ...names }, index) => {
    if (names.run === undefined && !names.subject) {
      refuse(
        ["states", index],
        "Nothing ties this state to a run.",
        'Add "run", "subject" or both.',
      );
    }
    return {
      ...names,
      state: state as Json,
      ...(value.one_run_per_subject && { oneRunPerSubject: true }),
      path,
      at: { pointer: toPointer(["states", index]) },
    };
  });
}

export function contractJsonSchema(): JsonObject {
  const schema = z.toJSONSchema(contractShape, {
    unrepresentable: "any",
    override: ({ zodSchema, jsonSchema }) => {
      if (zodSchema._zod.def.type === "bigint") jsonSchema.type = "integer";
    },
  });
  return { title: "Inquest contract, version 1", ...(schema as JsonObject) };
}
