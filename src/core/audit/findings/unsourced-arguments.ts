import { describeValue } from "../../base/difference.ts";
import { groupBy } from "../../base/group-by.ts";
import { isJsonObject, type Json } from "../../base/json.ts";
import type { Run } from "../../model/run.ts";
import { wordsOf } from "../../model/tool-names.ts";
import type { Annotations } from "../annotate/annotations.ts";
import type { Attempt } from "../annotate/calls.ts";
import { SHORTEST_VALUE, Sightings } from "../annotate/multi-search.ts";
import type { ValueSource } from "../annotate/origins.ts";
import { bare, shapeOf, valuesIn } from "../annotate/values.ts";
import { type FindingDraft, stepsOf } from "../finding.ts";
import { stepContent } from "../step-summary.ts";

/** An id or an address in a call's arguments. */
interface Reference {
  call: Attempt;
  field: string;
  value: string;
  sought: string;
}

const ID_NAME =
  /(?:^|[_-])(?:ids?|number|iban|account|recipients?|ref|reference|sku|phone|zip)$|[a-z](?:Ids?|ID|Number)$/;
/** Values that the caller is meant to make up. */
const OWN_NAME =
  /idempoten|dedup|nonce|^(?:new|client|request|trace|correlation|external|call|tool|line|page)/i;
const EMAIL = /^[\w.+-]+@[\w-]+(?:\.[\w-]+)+$/;
const IBAN = /^[A-Z]{2}\d{2}[A-Z\d ]{11,38}$/;
const HOST = /^(?:https?:\/\/)?(?:www\.)?([\w-]+(?:\.[\w-]+)+)(?:[/:?]|$)/;
/** The rest of a street address is often abbreviated. */
const STREET = /^\d+ \p{L}{4}/u;

/** Ids and addresses that the agent used though nothing before had given them to it. */
export function unsourcedArguments({
  run,
  attempts,
  hasAllText,
  record,
}: Annotations): FindingDraft[] {
  if (!hasAllText || run.effects) return [];
  const references = attempts.flatMap(referencesIn);
  const asked = run.steps.findIndex(
    ({ kind, actor }) => kind === "message" && actor.role === "user",
  );
  // Without the request, the record lacks the likeliest source.
  if (references.length === 0 || (asked === -1 && !run.task?.text)) return [];
  const unsourced = unseen(run, references).filter(({ call }) => call.step > asked);
  const [earliest] = unsourced;
  if (!earliest) return [];
  const mediaAt = run.steps.findIndex((step) => showsMedia(stepContent(step)));
  const firstUses = [...groupBy(unsourced, ({ sought }) => sought).values()].flatMap(
    (uses) => uses.find(({ call }) => call.writes === "yes") ?? uses[0] ?? [],
  );
  // A record with no system prompt, or no lookup, has probably been cut down to what matters.
  const hasPrompt = run.steps.some(({ actor }) => actor.role === "system");
  const isTelling = ({ call, value }: Reference) => {
    const results = record
      .before(call.step)
      .filter(({ from }) => from !== "call" && from !== "system");
    const shape = shapeOf(value);
    const hasRival = ({ text }: ValueSource) =>
      valuesIn(text.slice(0, 4000)).some((it) => it.kind === "id" && shapeOf(it.written) === shape);
    return (
      (hasPrompt &&
        (results.some(({ from }) => from === "result") || /\.(?:com|org)$/.test(value))) ||
      results.some(hasRival)
    );
  };
  const byField = groupBy(firstUses, ({ call, field }) => `${call.step} ${field}`);
  return [...byField.values()].flatMap(([first]) =>
    first && (mediaAt === -1 || mediaAt > first.call.step)
      ? [draftOf(first, first.call.writes === "yes" && isTelling(first))]
      : [],
  );
}

/** What a picture or a document showed the agent is not on record as text. */
const MEDIA = /\[(?:image|audio|document|file|video)\b[^\]\n]{0,80}\]/i;

function showsMedia(value: Json | undefined): boolean {
  if (typeof value === "string") return value.includes("[") && MEDIA.test(value);
  return typeof value === "object" && value !== null && Object.values(value).some(showsMedia);
}

function unseen(run: Run, references: Reference[]): Reference[] {
  const sightings = new Sightings(references.map(({ sought }) => sought));
  sightings.read(run.task?.text);
  let next = 0;
  const suspects = references.filter(({ call, sought }) => {
    for (; next < call.step && sightings.missing.has(sought); next++) {
      const step = run.steps[next];
      if (step && step.kind !== "call" && step.actor.role !== "system")
        sightings.read(stepContent(step));
    }
    return sightings.missing.has(sought);
  });
  if (suspects.length === 0) return [];
  // The standing instructions are long and seldom the source, so they are read last.
  const inSetup = new Sightings(suspects.map(({ sought }) => sought));
  for (const step of run.steps) if (step.actor.role === "system") inSetup.read(stepContent(step));
  for (const { description, parameters } of run.tools)
    inSetup.read([description ?? "", parameters ?? ""]);
  return suspects.filter(({ sought }) => inSetup.missing.has(sought));
}

function referencesIn(call: Attempt): Reference[] {
  if (call.by !== "agent" || call.shell || !isJsonObject(call.arguments)) return [];
  const found: Reference[] = [];
  const visit = (field: string, name: string, given: Json): void => {
    if (Array.isArray(given)) for (const item of given) visit(field, name, item);
    else if (isJsonObject(given)) {
      for (const [inner, item] of Object.entries(given)) visit(field, inner, item);
    } else {
      const value = String(given);
      const sought = value.length <= 100 ? bare(partToFind(call, name, value) ?? "") : "";
      if (sought.length >= SHORTEST_VALUE && !isMadeUp(call, name))
        found.push({ call, field, value, sought });
    }
  };
  for (const [field, given] of Object.entries(call.arguments)) visit(field, field, given);
  return found;
}

function partToFind(call: Attempt, name: string, value: string): string | undefined {
  if (ID_NAME.test(name) && /\d/.test(value) && !/[a-z] [a-z]/i.test(value)) {
    // A country's prefix may be added to a telephone number.
    return /phone/i.test(name) ? bare(value).slice(-7) : value;
  }
  if (call.writes !== "yes") return /mail/i.test(name) && EMAIL.test(value) ? value : undefined;
  if (EMAIL.test(value) || IBAN.test(value)) return value;
  if (/url|endpoint|webhook/i.test(name)) return HOST.exec(value)?.[1];
  return /address|street/i.test(name) ? STREET.exec(value)?.[0] : undefined;
}

/** `create_ticket` may be given the new `ticket_id`, but not the `user_id`. */
function isMadeUp({ tool }: Attempt, name: string): boolean {
  if (OWN_NAME.test(name) || /todo|plan|think/i.test(tool)) return true;
  if (!/create|new|register|insert/i.test(tool)) return false;
  const [thing = "", ...rest] = wordsOf(name);
  return rest.length === 0 ? /^(?:id|ref|reference)$/.test(thing) : wordsOf(tool).at(-1) === thing;
}

function draftOf({ call, field, value }: Reference, isLead: boolean): FindingDraft {
  return {
    kind: "unsourced_argument",
    level: isLead ? "lead" : "note",
    steps: stepsOf(call),
    key: field,
    sentence: `The agent gave ${call.tool} ${describeValue(value, 60)} in ${field}, a value found nowhere earlier in the run.`,
    basis: "conjectured",
    tool: call.tool,
    field,
    captureNext: [
      "Record everything that the agent was shown, including its system prompt and memory.",
    ],
  };
}
