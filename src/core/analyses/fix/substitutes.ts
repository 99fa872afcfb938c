// A wrong value that gives way to another is mended only if the record shows the new one to be right.
import { isJsonObject, type Json } from "../../base/json.ts";
import { itemsOf, type ModelAction } from "../why/decision.ts";
import { argumentOf, holdsWhole, isAsGood, leavesOf } from "../why/faults.ts";
import type { FixCase } from "./fix.ts";

/** What a reply gives for an argument that was at fault. */
export interface Substitute {
  name: string;
  value: Json;
}

const textsOf = (value: Json | undefined) =>
  leavesOf(value ?? null).flatMap((leaf) => (leaf === null || leaf === "" ? [] : `${leaf}`));

/** What `ACC-10442` shares with `ACC-99871`, and not with `INV-2041`. Words and numbers have none. */
function formOf(value: string): string | undefined {
  if (/^[^@\s]+@[^@\s]+$/.test(value)) return "email";
  if (/^[A-Z]{2}\d{2}[A-Z\d]{10,}$/.test(value)) return "IBAN";
  return /^([^\d\s]+)\d\S*$/.exec(value)?.[1];
}

/** The values that stand under this name, as in `"accountId": "A1"` or `Account id: A1`. */
function valuesUnder(name: string, text: string): string[] {
  const words = name.replace(/s$/, "").match(/[A-Z]?[a-z\d]+|[A-Z]+/g) ?? [];
  if (words.length === 0) return [];
  const field = `\\b${words.join("[-_ ]?")}s?["']?\\s*[:=] *\\[?["']?([^"',{}\\]\\n]+)`;
  return Array.from(text.matchAll(new RegExp(field, "gi")), ([, value = ""]) => value.trim());
}

/**
 * What the model was shown that could stand for this argument: values under its name, or in the form
 * of the recorded ones. The text that brought a wrong value vouches for no other.
 */
function candidates({ request }: FixCase, name: string, recorded: Json, wrong: string[]) {
  const forms = new Set(wrong.flatMap((value) => formOf(value) ?? []));
  const found = itemsOf(request)
    .filter(({ kind, text }) => kind !== "agent" && !wrong.some((it) => holdsWhole(text, it)))
    .flatMap(({ text }) => {
      const plain = text.replace(/\\[nrt]/g, "\n");
      const words = plain.match(/#?\w(?:[\w.@+-]*\w)?/g) ?? [];
      return [...valuesUnder(name, plain), ...words.filter((it) => forms.has(formOf(it) ?? ""))];
    });
  const taken = textsOf(recorded);
  return new Set(found.filter((value) => !taken.includes(value)).map(comparable));
}

const comparable = (value: string) =>
  /^-?\d+(?:\.\d+)$/.test(value) ? `${Number(value)}` : value.toLowerCase();

/** The run's expected calls decide. Without them, a value must be the only one that could be meant. */
function isShownRight(one: FixCase, tool: string, recorded: Json, { name, value }: Substitute) {
  const due = (one.due ?? []).flatMap((call) => {
    const wanted = call.tool === tool ? argumentOf(call.arguments, name) : undefined;
    return wanted === undefined ? [] : [wanted];
  });
  if (due.length > 0) return due.some((right) => isAsGood(right, value));
  const [before, after] = [textsOf(argumentOf(recorded, name)), textsOf(value)];
  const added = after.filter((each) => !before.includes(each));
  const known = candidates(
    one,
    name,
    recorded,
    before.filter((each) => !after.includes(each)),
  );
  return added.every((each) => known.size === 1 && known.has(comparable(each)));
}

/** Where a reply makes the faulty call with another value, and nothing shows that value to be right. */
export function unprovenSubstitutes({ calls }: ModelAction, one: FixCase): Substitute[] {
  return (one.faults ?? []).flatMap(({ target, unless }) => {
    if (target.kind !== "call" || Array.isArray(unless?.right)) return [];
    const { tool } = target;
    // Any other check, such as a range, itself says which values are fine.
    const named = target.arguments.filter(({ check }) => check === "equal" || check === "contains");
    const names = unless ? [unless.name] : named.map(({ name }) => name);
    const recorded = one.request.action.calls.filter((call) => call.tool === tool);
    const own = one.request.action.calls[one.request.callSteps.indexOf(one.step ?? -1)];
    const was = (own?.tool === tool ? own : recorded[0])?.arguments ?? null;
    return calls.flatMap(({ tool: called, arguments: given }) => {
      if (called !== tool || !isJsonObject(given)) return [];
      return names.flatMap((name) => {
        const value = argumentOf(given, name);
        if (value === undefined) return [];
        // The turn's other calls were not at fault.
        const isKept = recorded.some((call) => {
          const kept = argumentOf(call.arguments, name);
          return kept !== undefined && isAsGood(kept, value);
        });
        return isKept || isShownRight(one, tool, was, { name, value }) ? [] : { name, value };
      });
    });
  });
}
