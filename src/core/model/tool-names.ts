import { memoize } from "../base/memoize.ts";
import type { ToolRole } from "./run.ts";

const wordSet = (words: string) => new Set(words.split(/\s+/));

const READING = wordSet(`analyse analyze browse calculate can cat check compare compute count
  describe diagnose diff does estimate exists explain fetch find get glob grep has inspect is list
  load locate look lookup ls measure peek ping preview query read reason recall reflect retrieve
  scan search show summarise summarize think validate verify view`);

/** Verbs that put something into a stated condition, whatever condition it was in. */
const SETTING = wordSet("change configure disable enable modify overwrite set update upsert");

const WRITING = wordSet(`accept activate add adjust append apply approve archive assign attach
  block book buy cancel charge clear close commit connect copy create deactivate delete deny deploy
  deposit disconnect downgrade drop edit exchange forward freeze give grant insert install invite
  issue kill lock make mark merge move notify patch pay place post publish purchase push put reboot
  refuel refund register reject remove rename renew replace reply reschedule reseat reserve reset
  restart restore resume return revoke save schedule sell send share ship start stop submit
  subscribe suspend toggle transfer turn unblock unfreeze uninstall unlock unsubscribe upgrade
  upload withdraw write`);

/** Without a verb, a name that ends in one of these asks for information. */
const INFORMATION = wordSet(
  "balance calculator details history info output status summary test tests",
);
const HANDING_OVER = wordSet("delegate escalate handoff handover");
/** Whole names that agents give their own tools, where the same word in a longer name would mislead. */
const AGENTS_OWN: [RegExp, ToolRole, string][] = [
  [
    /^(?:finish|done|final answer|(?:mark )?task complete|attempt completion|\w+ mode respond)$/,
    "read",
    "It only ends the agent's turn.",
  ],
  [
    /^(?:todo write|write todos|task tracker|Task(?:Create|Update))$/,
    "read",
    "It only keeps the agent's own notes.",
  ],
  [
    /^(?:open|goto|scroll(?: up| down)?|ask (?:user(?: question)?|followup question))$/,
    "read",
    "It only shows or asks.",
  ],
  [/^(?:task|(?:spawn )?(?:sub ?)?agent)$/, "handoff", "It passes work to another agent."],
];
/** What these do depends on the arguments of each call. */
const GENERAL = wordSet("bash editor shell terminal");
const MONEY = wordSet(`account amount balance bank card charge fee funds money payment price
  refund savings wallet`);

const splitName = memoize((name) =>
  name
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^\p{L}\d]+/u)
    .filter(Boolean),
);
const splitAction = memoize((tool) => wordsOf(tool.split(/__|[.:/]/).findLast(Boolean) ?? ""));

/** The words of a name in snake case, camel case or with a namespace, in lower case. */
export function wordsOf(name: string): string[] {
  return splitName(name).slice();
}

/** In `mcp__issue_tracker__get_item` or `post.list`, the namespace says nothing of the action. */
export function actionWords(tool: string): string[] {
  return splitAction(tool).slice();
}

function verbOf(words: string[]): string | undefined {
  return words.find(
    (word) => READING.has(word) || SETTING.has(word) || WRITING.has(word) || HANDING_OVER.has(word),
  );
}

/** What a tool does, going by the everyday meaning of its name alone. */
export function guessToolRole(tool: string): { role: ToolRole; reason: string; unsure?: true } {
  const words = actionWords(tool);
  const verb = verbOf(words);
  const phrase = ` ${words.join(" ")} `;
  const own = AGENTS_OWN.find(([name]) => name.test(phrase.trim()) || name.test(tool));
  if (own) return { role: own[1], reason: own[2] };
  if (GENERAL.has(words.at(-1) ?? "") && (verb === undefined || verb === "replace")) {
    return { role: "write", reason: "It reads or writes, as it is told.", unsure: true };
  }
  const passesOn = / (transfer to|hand off|hand over) /.test(phrase) && !words.some(isAboutMoney);
  if (passesOn || HANDING_OVER.has(verb ?? "")) {
    return { role: "handoff", reason: "Its name speaks of passing the work on." };
  }
  if (verb === undefined) {
    const noun = words.at(-1) ?? "";
    return INFORMATION.has(noun)
      ? { role: "read", reason: `Its name ends in "${noun}".` }
      : { role: "write", reason: "Its name gives no hint, so it may write.", unsure: true };
  }
  const change = READING.has(verb) ? changeBesideReading(words, phrase) : verb;
  return { role: change ? "write" : "read", reason: `Its name says "${change ?? verb}".` };
}

/** `find_and_replace` and `check_out` start like reads. */
function changeBesideReading(words: string[], phrase: string): string | undefined {
  const joined = words.find(
    (word, index) =>
      /^(and|or)$/.test(words[index - 1] ?? "") && (WRITING.has(word) || SETTING.has(word)),
  );
  return joined ?? /^ (check (?:in|out)) /.exec(phrase)?.[1];
}

/** How a second call to a tool bears on the first: it overwrites it, undoes it or adds to it. */
export function guessRepeatEffect(tool: string): "overwrites" | "undoes" | "adds" {
  const verb = verbOf(actionWords(tool)) ?? "";
  if (verb === "toggle") return "undoes";
  return SETTING.has(verb) ? "overwrites" : "adds";
}

/** `enable` and `disable` carry the new value in the verb, so every argument says what is meant. */
export function isSwitch(tool: string): boolean {
  return /^(enable|disable)$/.test(verbOf(actionWords(tool)) ?? "");
}

export function isAboutMoney(word: string): boolean {
  return MONEY.has(word);
}
