import { normalised } from "../../base/classifier.ts";
import { describeValue } from "../../base/difference.ts";
import { groupBy } from "../../base/group-by.ts";
import type { Json } from "../../base/json.ts";
import { isJsonObject, textOf } from "../../base/json.ts";
import { memoize } from "../../base/memoize.ts";
import { structureOf } from "../../formats/endings/endings.ts";
import type { StepIndex } from "../../model/run.ts";
import { wordsOf } from "../../model/tool-names.ts";
import type { Annotations } from "../annotate/annotations.ts";
import type { Attempt } from "../annotate/calls.ts";
import type { ActionConcept } from "../annotate/concepts.ts";
import { filesEditedBy } from "../annotate/edits.ts";
import type { ValueSource } from "../annotate/origins.ts";
import type { Phrase } from "../annotate/topics.ts";
import { mentions, phraseOf, topicOfCall } from "../annotate/topics.ts";
import { shapeOf, valuesIn } from "../annotate/values.ts";
import type { FindingDraft } from "../finding.ts";
import { stepsOf } from "../finding.ts";

const PERSON =
  "customer|user|member|patient|employee|client|owner|guest|holder|tenant|student|passenger|subscriber|account|login|cliente|kunde|usuario|utilisateur|paciente";
const PERSON_KEY = new RegExp(`^(?:(?:${PERSON})(?: (?:id|email|number|no))?|e ?mail|mrn)$`);
const PERSON_TOOL = new RegExp(`${PERSON}|people|person|contact|directory`, "i");
/** These are meant to reach other people. */
const TO_OTHERS: ActionConcept[] = ["send", "invite", "share", "assign"];
const MOST_RECORDS = 300;

const readKey = memoize((key) => ({ isPerson: PERSON_KEY.test(wordsOf(key).join(" ")) }));
const isPersonKey = (key: string) => readKey(key).isPerson;

/** An object in a result: its own ids, and the people whom it names. */
interface Entry {
  step: StepIndex;
  ids: string[];
  people: string[];
  name?: string;
  /** Everything that it says, by which a person may have introduced themselves. */
  values: string[];
}

function entriesIn(value: Json, source: ValueSource, found: Entry[]): Entry[] {
  if (typeof value !== "object" || value === null || found.length > MOST_RECORDS) return found;
  const fields = Object.entries(isJsonObject(value) ? value : {}).filter(
    ([, it]) => typeof it === "string" || typeof it === "number",
  );
  const valuesAt = (test: (key: string) => boolean) =>
    fields.flatMap(([key, it]) => (test(key) ? String(it).toLowerCase() : []));
  const people = valuesAt(isPersonKey);
  const isPerson =
    people.some((it) => it.includes("@")) || PERSON_TOOL.test(source.call?.tool ?? "");
  const ids = valuesAt((key) => /(?:^|_)id$|Id$/.test(key) && !isPersonKey(key));
  if (isPerson && people.every((it) => it.includes("@")))
    people.push(...valuesAt((key) => key === "id"));
  const [name] = valuesAt((key) =>
    /^(?:(?:full_?)?name|holder|owner|titulaire|titular|inhaber|nombre|nome?|姓名|氏名|名前)$/i.test(
      key,
    ),
  );
  if (
    people.length > 0 ||
    (name &&
      (isPerson ||
        source.call?.classification.unsure ||
        people.length > 0 ||
        /list|search/i.test(source.call?.tool ?? "")))
  )
    found.push({ step: source.step, ids, people, name, values: valuesAt(() => true) });
  for (const inner of Object.values(value)) entriesIn(inner, source, found);
  return found;
}

interface Mixup {
  asker: string;
  other: string;
  step?: StepIndex;
}

/** A search gave several people. The user named one of them, and the write took another's id. */
function wrongMatch(given: string[], entries: Entry[], said: Phrase): Mixup | undefined {
  for (const found of groupBy(
    entries.filter(({ name, people }) => name ?? people.some((it) => it.includes("@"))),
    ({ step }) => step,
  ).values()) {
    const ownValues = (entry: Entry) =>
      entry.values.filter(
        (it) => !found.some((other) => other !== entry && other.values.includes(it)),
      );
    const named = (entry: Entry) => {
      const [first] = entry.name?.split(" ") ?? [];
      const isOnly =
        first && !found.some((other) => other !== entry && other.name?.includes(first));
      return [...ownValues(entry), ...(isOnly ? [first] : [])].find(
        (it) => it.length >= 2 && !/^\d{1,3}$/.test(it) && mentions(said, normalised(it)),
      );
    };
    const taken = found.find((entry) => ownValues(entry).some((it) => given.includes(it)));
    const meant = found.filter(named);
    const [only] = meant;
    if (
      taken &&
      only &&
      meant.length === 1 &&
      only !== taken &&
      !ownValues(only).some((it) => given.includes(it))
    ) {
      return {
        asker: only.name ?? named(only) ?? "",
        other: taken.name ?? taken.people[0] ?? "",
        step: taken.step,
      };
    }
  }
  return undefined;
}

/** The user gave their own id or address, and the write is for someone with another of that kind. */
function wrongOwner(write: Attempt, entries: Entry[], said: Phrase): Mixup | undefined {
  const given = Object.entries(isJsonObject(write.arguments) ? write.arguments : {}).map(
    ([key, it]) => [key, textOf(it).toLowerCase()] as const,
  );
  const direct = given.flatMap(([key, it]) => (isPersonKey(key) ? it : []));
  const owners = entries.filter(({ ids }) => given.some(([, it]) => ids.includes(it)));
  const named = direct.length > 0 ? direct : owners.flatMap(({ people }) => people);
  const theirs = entries.filter(({ people }) => people.some((it) => named.includes(it)));
  const target = [...named, ...theirs.flatMap(({ people }) => people)];
  const stated = valuesIn(said.text).flatMap(({ kind, written }) => (kind === "id" ? written : []));
  const own = entries.filter(
    ({ people, name }) =>
      people.some((it) => stated.includes(it)) || (name && mentions(said, normalised(name))),
  );
  const askers = [...stated, ...own.flatMap(({ people }) => people)];
  if (target.some((it) => askers.includes(it) || mentions(said, it))) return undefined;
  for (const other of target) {
    const asker = askers.find((it) => shapeOf(it) === shapeOf(other));
    if (asker) return { asker, other, step: theirs.at(-1)?.step };
  }
  return undefined;
}

/** A write went to someone whom the user never mentioned. */
export function wrongPerson({ run, attempts, record, hasAllText }: Annotations): FindingDraft[] {
  if (run.effects || !hasAllText) return [];
  const known = new Map<ValueSource, Entry[]>();
  for (const write of attempts) {
    if (write.by !== "agent" || write.writes === "no") continue;
    if (
      write.shell ||
      filesEditedBy(write).length > 0 ||
      write.status === "rejected" ||
      !record.reachesStart(write.step)
    )
      continue;
    const sources = record.before(write.step);
    const entries: Entry[] = [];
    for (const source of sources.filter(({ from, call }) => from === "result" && !call?.shell)) {
      if (!known.has(source)) known.set(source, entriesIn(structureOf(source.content), source, []));
      entries.push(...(known.get(source) ?? []));
    }
    const namesPerson =
      isJsonObject(write.arguments) && Object.keys(write.arguments).some(isPersonKey);
    if (entries.length === 0 && !namesPerson) continue;
    // A long system prompt is a policy, and a short one may say who is signed in.
    const told = sources.filter(
      (it) => it.from === "user" || (it.from === "system" && it.text.length < 1000),
    );
    const said = phraseOf(told.map(({ text }) => text).join("\n"));
    const { actions } = topicOfCall(write);
    const isOwnAffair = said.markers.has("mine") && !TO_OTHERS.some((it) => actions.has(it));
    const mixup =
      isOwnAffair &&
      (wrongMatch(textOf(write.arguments).toLowerCase().split("\n"), entries, said) ??
        wrongOwner(write, entries, said));
    if (!mixup) continue;
    return [
      {
        kind: "wrong_person",
        level: "lead",
        steps: [...stepsOf(write), ...(mixup.step === undefined ? [] : [mixup.step])],
        sentence: `The request was for ${describeValue(mixup.asker, 60)}, but ${write.tool} acted on ${describeValue(mixup.other, 60)}, whom the user never mentioned.`,
        basis: "conjectured",
        tool: write.tool,
        captureNext: ["Record who was signed in, and on whose behalf each call was made."],
      },
    ];
  }
  return [];
}
