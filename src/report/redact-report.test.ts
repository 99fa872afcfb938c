import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { reportedRun } from "../core/audit/runs/reported-run.ts";
import { stringifyJson } from "../core/base/json-text.ts";
import { openRun } from "../core/formats/open-run.ts";
import { readSource } from "../core/formats/read-source.ts";
import { createInvestigation } from "../core/investigation/create-investigation.ts";
import { redact } from "../core/investigation/redaction/redact.ts";
import { ValueSet } from "../core/investigation/redaction/value-set.ts";
import { memoryBytes } from "../core/io/byte-source.ts";
import { renderer } from "./render-report.tsx";

const KEY = ["sk", "proj", "Zq81mXw0PLk4Tt7RbN2vYc9HhJd3Gf6Ss5Aa"].join("-");
const NONE = { secrets: false, emails: false, fields: [], texts: [] };

async function investigationOf(text: string, title = "A run") {
  const bytes = memoryBytes(new TextEncoder().encode(text));
  const handles = [];
  await readSource({ path: "a.json", bytes }, { onRun: (_, handle) => handles.push(handle) });
  const opened = await openRun(bytes, handles[0]);
  const run = reportedRun({ key: `1:${opened.run.id}`, path: "a.json", ...opened }, {});
  const rest = { sources: [], tags: {}, pins: [], settings: {} };
  return createInvestigation({ title, exportedAt: "2026-01-01T00:00:00Z", runs: [run], ...rest });
}

/** A benchmark's result, in which `update_account` was expected with other arguments. */
function trace(said: string, made: object, expected = made) {
  const call = { id: "c", function: { name: "update_account", arguments: JSON.stringify(made) } };
  const traj = [
    { role: "user", content: said },
    { role: "assistant", tool_calls: [call] },
    { role: "tool", tool_call_id: "c", name: "update_account", content: "Error: refused" },
  ];
  const task = { actions: [{ name: "update_account", kwargs: expected }], outputs: [] };
  return JSON.stringify([{ task_id: 1, trial: 0, reward: 0, info: { task }, traj }], null, 1);
}

async function redacted(text: string, choices: object, title?: string) {
  const result = redact(await investigationOf(text, title), { ...NONE, ...choices }, renderer);
  const markup = [...renderer.render(result.investigation)]
    .join("")
    .replace(/<(script|style).*?<\/\1>/gs, "");
  return { ...result, everything: (markup + stringifyJson(result.investigation)).toLowerCase() };
}

test("a report is at most 550 kB without its data", async () => {
  const page = [
    ...renderer.render(await investigationOf(trace("Hello", { plan: "a" }, { plan: "b" }))),
  ].join("");
  const data = /id="inquest-data">([^<]*)</.exec(page)[1];
  expect(Buffer.byteLength(page) - data.length).toBeLessThan(550_000);
});

describe("a redacted value is nowhere", () => {
  test.each([
    ["a key in prose", `Use ${KEY}.`, "zq81"],
    ["a key after an escaped line break", `Use\n${KEY}`, "zq81"],
    ["a bearer token", "curl -H 'Authorization: Bearer 9f8e7d6c5b4a39281706'", "9f8e7d"],
    ["a password in an address", "postgres://app:hunter-two@db/main", "hunter"],
    ["an assignment", "export DB_PASSWORD=c0rrect-horse", "c0rrect"],
    [
      "a private key",
      "-----BEGIN PRIVATE KEY-----\nMC4CAQAwBQYD\nK2VwBCIEIJ+x\n-----END",
      "k2vwbc",
    ],
    ["an address in a URL", "See /find?to=ada.quill%40example.org", "quill"],
    ["an address in two cases", "ada.quill@example.org or ADA.QUILL@EXAMPLE.ORG", "quill"],
    ["a key in base64", `${KEY} ${btoa(`me:${KEY}`)}`, btoa(KEY).slice(12, 28).toLowerCase()],
  ])("%s", async (_, said, mark) => {
    const text = trace(said, { note: said }, { note: "other" });
    expect((await redacted(text, {})).everything).toContain(mark);
    const { everything } = await redacted(text, { secrets: true, emails: true }, said);
    expect(everything).not.toContain(mark);
  });

  test("in escapes of the source, which stays JSON on the same lines", async () => {
    const text = trace("Hi", { to: "zoë@example.org" }).replaceAll("ë@", "\\u00eb\\u0040");
    const { investigation, everything } = await redacted(text, { emails: true });
    expect(everything).not.toContain("example.org");
    const [piece] = investigation.runs[0].pieces;
    expect(JSON.parse(piece.text).info.task.actions[0].kwargs.to).toBe("[redacted-1]");
    expect(piece.text.split("\n")).toHaveLength(text.split("\n").length - 2);
  });

  test("where a chosen field's value recurs, as text, as a number or cut short", async () => {
    const street = `18 "Quarry" Road, ${"Upper Nether ".repeat(12)}Wallop`;
    const made = { homeAddress: { street }, card: 4111111111111111 };
    const text = trace(`I live at ${street}. Card 4111111111111111.`, made, {
      card: 4222222222222,
    });
    const { everything, investigation } = await redacted(text, {
      fields: ["home_address", "card"],
    });
    expect(everything).not.toMatch(/quarry|nether|41111|42222/);
    expect(() => JSON.parse(investigation.runs[0].pieces[0].text)).not.toThrow();
  });

  test("in a difference and its sentence, however short", async () => {
    const { investigation } = await redacted(trace("Hi", { age: 47 }, { age: 74 }), {
      fields: ["age"],
    });
    const { results, pieces, run } = investigation.runs[0];
    expect(stringifyJson([results, pieces, run])).not.toMatch(/\b(47|74)\b/);
  });

  test("in any mixture of escapes", () => {
    const spellings = [
      (it) => it,
      (it) => `\\u${it.charCodeAt(0).toString(16).padStart(4, "0")}`,
      (it) => `\\\\u${it.charCodeAt(0).toString(16).padStart(4, "0")}`,
      (it) => `%${it.charCodeAt(0).toString(16)}`,
      (it) => `&#${it.charCodeAt(0)};`,
    ];
    const letter = fc.tuple(fc.constantFrom(..."abnrtuXY059@./-"), fc.constantFrom(...spellings));
    const property = fc.property(fc.array(letter, { minLength: 3, maxLength: 60 }), (letters) => {
      const values = new ValueSet();
      values.add({ value: letters.map(([it]) => it).join("") }, "text");
      const written = letters.map(([it, spell]) => spell(it)).join("");
      expect(values.replaceIn(`(\\n${written})`)).toBe("(\\n[redacted-1])");
    });
    fc.assert(property, { seed: 11, numRuns: 500 });
  });
});

test("the report names the checks that rest on a removed value, and no others", async () => {
  const onCall = await redacted(trace("Hi", { to: "a@example.org" }, { to: "b@example.org" }), {
    emails: true,
  });
  expect(onCall.investigation.redaction.runs[0].results).toContain("verdict");
  expect(onCall.everything).toContain("can no longer be repeated");
  expect(onCall.everything).not.toMatch(/"inputsdigest":"[\da-f]/);

  const inPassing = await redacted(trace("I am a@example.org", { plan: "a" }), { emails: true });
  expect(inPassing.investigation.redaction.runs[0].results).toEqual([]);
});

test("a value that is one of Inquest's own words leaves the structure whole", async () => {
  const text = trace("Hi", { mode: ["error", "call", "steps", "verdict"] });
  const { investigation } = await redacted(text, { fields: ["mode"] });
  const [, call, response] = investigation.runs[0].run.steps;
  expect(call).toMatchObject({
    kind: "call",
    arguments: { mode: Array(4).fill(expect.stringContaining("redacted")) },
  });
  expect(response.status).toBe("error");
});

test("ordinary text is left alone, and what matches nothing is named", async () => {
  const text = trace("My password is wrong. Basic economy, task-0123456789abcdef0.", { id: 1 });
  const choices = { secrets: true, emails: true, fields: ["adress"], texts: ["Nobody"] };
  const { investigation, unmatched } = await redacted(text, choices);
  expect(investigation.redaction).toBeUndefined();
  expect(unmatched).toEqual(["adress", "Nobody"]);
});

test("redacting again leaves the earlier placeholders their meaning", async () => {
  const text = trace("I am [redacted-1], ada@example.org.", { api_key: "[redacted-2]" });
  const { values, everything } = await redacted(text, { secrets: true, emails: true });
  expect(values).toMatchObject([{ value: "ada@example.org", placeholder: "[redacted-3]" }]);
  expect(everything).toContain("i am [redacted-1], [redacted-3].");
});

test("a report says that a run was judged after an earlier redaction", async () => {
  const notice = "what an earlier redaction removed from task 1 trial 0";
  const restored = await redacted(trace("I am [redacted-1].", { plan: "a" }), {});
  expect(restored.everything).toContain(notice);
  const fresh = await redacted(trace("I am ada@example.org.", { plan: "a" }), { emails: true });
  expect(fresh.everything).toContain("i am [redacted-1].");
  expect(fresh.everything).not.toContain(notice);
});
