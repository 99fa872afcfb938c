import { InputError } from "../../base/input-error.ts";
import { quoted, someInWords } from "../../base/text.ts";
import { folded } from "./cells.ts";
import {
  agentKey,
  agentNamed,
  type Column,
  holdsNumberedAnswers,
  isCategorical,
  measureNamed,
  NAMES,
  profileColumns,
  shareOf,
} from "./column-profile.ts";
import { sideOfWord } from "./spellings.ts";
import type { ColumnUse, Mapping, VoteTable } from "./vote-table.ts";

const isYesOrNo = (value: string) => /^(?:true|false|yes|no|y|n)$/.test(value);

/** Columns of words that answer the same question as the truth does, or as each other. */
function wordVoters(columns: readonly Column[], truth: Column | undefined): Column[] {
  const worded = columns.filter((column) => !column.numbers);
  const overlaps = (column: Column, other: Column) =>
    other !== column && shareOf(column, (value) => other.counts.has(value)) >= 0.4;
  const like = worded.filter((column) => truth && overlaps(column, truth));
  return worded.filter((column) => {
    if (like.includes(column)) return true;
    if (!isCategorical(column)) return false;
    if (agentNamed(column.name) !== column.name) return true;
    if (shareOf(column, (value) => truth?.counts.has(value) ?? false) >= 0.15) return true;
    if (like.length < 2 && worded.some((other) => overlaps(column, other))) return true;
    // Beside votes in other words, true and false are more often a flag on the case.
    const isVerdict = (value: string) =>
      sideOfWord(value) !== undefined &&
      (!isYesOrNo(value) || (!!truth && shareOf(truth, isYesOrNo) === 1));
    return like.some((other) => overlaps(column, other)) || shareOf(column, isVerdict) >= 0.6;
  });
}

/** `critic_cost` is a measure, but `cost_checker` is an agent unless there is a `checker`. */
function isMeasure({ name, words, numbers }: Column, columns: readonly Column[]): boolean {
  const owner = numbers && measureNamed(name)?.owner;
  if (owner === undefined) return false;
  if (owner === "" || measureNamed(words.split(" ").at(-1) ?? "")) return true;
  return (
    /\bper\b/.test(words) || columns.some((other) => agentKey(agentNamed(other.name)) === owner)
  );
}

function guessTruth(columns: readonly Column[]): Column | undefined {
  const named = NAMES.perhapsTruth.flatMap((name) =>
    columns.filter(({ words }) => name.test(words)),
  );
  // Beside scores, a lone yes or no such as `is_fraud` is what they predict.
  const flags = columns.filter(
    ({ counts, words }) =>
      counts.size === 2 && (/^(?:is|was) /.test(words) || [...counts.keys()].every(isYesOrNo)),
  );
  const scored = columns.filter(({ numbers }) => numbers?.some((n) => n > 0 && n < 1)).length >= 2;
  return named[0] ?? (scored && flags.length === 1 ? flags[0] : undefined);
}

/** Where most numbers run to 1 or to 100, a column far beyond that holds something else. */
function onOneScale(columns: Column[]): Column[] {
  const upTo = (top: number) => columns.filter(({ numbers }) => numbers?.every((n) => n <= top));
  const usual = [1, 100].find((top) => upTo(top).length >= Math.max(2, columns.length * 0.6));
  if (usual === undefined) return columns;
  const within = upTo(usual * 2);
  return columns.filter((each) => within.includes(each) || agentNamed(each.name) !== each.name);
}

function countsRows({ numbers = [], filled }: Column): boolean {
  const [first = 0] = numbers;
  return filled > 3 && numbers.length === filled && numbers.every((n, at) => n === first + at);
}

/** A row for each case, and a column for each agent. */
function guessWide(columns: Column[], rowCount: number, given?: Column): Uses {
  const truth = given ?? guessTruth(columns);
  const others = columns.filter((column) => column !== truth && column.filled > 0);
  const candidates = others.filter(
    (column) =>
      ![NAMES.id, NAMES.aside, NAMES.truth].some((name) => name.test(column.words)) &&
      !isMeasure(column, columns) &&
      !(column.at === 0 && countsRows(column)),
  );
  const voters = [
    ...wordVoters(candidates, truth),
    ...candidates.filter((column) => holdsNumberedAnswers(column, truth)),
  ];
  const numeric = candidates.filter((column) => {
    if (!column.numbers || voters.includes(column)) return false;
    if (voters.length < 2 || agentNamed(column.name) !== column.name) return true;
    return voters.every(({ numbers }) => numbers) && column.numbers.every((n) => n >= 0 && n <= 1);
  });
  const scorers = onOneScale(numeric);

  const uses: Uses = new Map(truth && [[truth, { role: "truth" }]]);
  const agents = new Map<string, string>();
  for (const column of others) {
    const role = voters.includes(column) ? "vote" : scorers.includes(column) && "score";
    if (!role) continue;
    const name = agentNamed(column.name);
    const taken = [...uses.values()].some((use) => use.agent === name && use.role === role);
    const agent = taken ? column.name : name;
    agents.set(agentKey(agent), agent);
    uses.set(column, { role, agent });
  }
  for (const column of others.filter((each) => each.numbers && !uses.has(each))) {
    const { measure, owner = "" } = measureNamed(column.name) ?? {};
    const agent =
      agents.get(owner) ??
      agents.get(owner.replace(/^(?:votes|scores|judges|agents|reviewers|raters|models)/, ""));
    if (measure && agent) uses.set(column, { role: measure, agent });
  }
  const free = others.filter((column) => !uses.has(column));
  const ids = [
    ...free.filter(({ words }) => NAMES.id.test(words)),
    ...free.filter(({ at }) => at === 0),
  ];
  const id = ids.find(({ counts }) => counts.size === rowCount) ?? ids[0];
  if (id) uses.set(id, { role: "case" });
  return uses;
}

type Uses = Map<Column, ColumnUse>;

const MOST_CASE_COLUMNS = 4;

function countKeys({ rows }: VoteTable, columns: readonly Column[]): number {
  return new Set(rows.map((row) => columns.map(({ at }) => row[at]).join("\0"))).size;
}

/** The fewest columns under which no agent votes twice on a case, while cases keep several votes. */
function caseColumns(table: VoteTable, agent: Column, candidates: readonly Column[]): Column[] {
  const chosen: Column[] = [];
  let votes = agent.counts.size;
  while (votes < table.rows.length && chosen.length < MOST_CASE_COLUMNS) {
    const options = candidates
      .map((column) => ({ column, votes: countKeys(table, [...chosen, column, agent]) }))
      // A few repeated rows are a slip, and no reason to split every case.
      .filter((option) => option.votes > votes * 1.05)
      .filter((option) => countKeys(table, [...chosen, option.column]) <= option.votes * 0.8)
      .sort((a, b) => b.votes - a.votes);
    const best = options.find(({ column }) => NAMES.id.test(column.words)) ?? options[0];
    if (!best) break;
    chosen.push(best.column);
    votes = best.votes;
  }
  return chosen;
}

/** A row for each vote, if the names of the columns say so. */
function guessLong(table: VoteTable, columns: Column[], given?: Column): Uses | undefined {
  const uses: Uses = new Map(given && [[given, { role: "truth" }]]);
  const free = () => columns.filter((column) => !uses.has(column) && column.filled > 0);
  const named = (patterns: readonly RegExp[], fits = (_: Column) => true) =>
    patterns.flatMap((name) => free().filter((each) => name.test(each.words) && fits(each)))[0];

  const agent = named([NAMES.agent, NAMES.perhapsAgent]);
  if (!agent) return undefined;
  uses.set(agent, { role: "agent" });
  const isAnswer = (column: Column) => isCategorical(column) || column.numbers !== undefined;
  const vote =
    named([NAMES.vote], (column) => column.words !== "label" && column.words !== "answer") ??
    named([NAMES.perhapsVote], isAnswer) ??
    (given || !named([NAMES.score]) ? named([NAMES.vote], isAnswer) : undefined);
  if (vote) uses.set(vote, { role: "vote" });
  const score = named([NAMES.score], isAnswer);
  if (score && (score.numbers || !vote)) uses.set(score, { role: "score" });
  const answer = vote ?? score;
  if (!answer) return undefined;
  const truth = given ?? named(NAMES.perhapsTruth, (column) => column.words !== "correct");
  if (truth) uses.set(truth, { role: "truth" });
  if (!vote || !score) {
    const isChoice =
      answer === vote && !truth && isCategorical(answer) && answer.numbers?.every(Number.isInteger);
    const isScore = answer.numbers && !isChoice && !holdsNumberedAnswers(answer, truth);
    uses.set(answer, { role: isScore ? "score" : "vote" });
  }

  for (const column of free()) {
    const role = column.numbers && measureNamed(column.name)?.measure;
    if (role) uses.set(column, { role });
  }
  const candidates = free().filter(({ words }) => !/correct|agree|note|comment/.test(words));
  const found = caseColumns(table, agent, candidates);
  const cases = found.length > 0 ? found : [named([NAMES.id])];
  for (const column of cases) if (column) uses.set(column, { role: "case" });
  return cases[0] && uses;
}

/**
 * A row for each vote under names in any language: a wide reading finds too few agents, and two
 * other columns form a grid. A second column of answers must be one for each case, as a truth is.
 */
function guessLongByShape(table: VoteTable, columns: Column[], wide: Uses): Uses | undefined {
  const answers = columns.filter((column) => wide.has(column) && wide.get(column)?.role !== "case");
  if (answers.length > 2) return undefined;
  const others = columns.filter((column) => !answers.includes(column));
  const agents = others.filter(
    (each) => !each.numbers && each.counts.size > 1 && isCategorical(each),
  );
  for (const agent of agents.sort((a, b) => a.counts.size - b.counts.size)) {
    const cases = caseColumns(
      table,
      agent,
      others.filter((column) => column !== agent),
    );
    if (cases.length !== 1 || countKeys(table, [...cases, agent]) < table.rows.length) continue;
    const isTruth = (column: Column) =>
      countKeys(table, [...cases, column]) === countKeys(table, cases);
    const [vote, second] = answers.filter((column) => !isTruth(column));
    const role = vote && wide.get(vote)?.role;
    if (!vote || second || (role !== "vote" && role !== "score")) continue;
    const uses: Uses = new Map(answers.map((column) => [column, { role: "truth" }]));
    for (const column of cases) uses.set(column, { role: "case" });
    return uses.set(vote, { role }).set(agent, { role: "agent" });
  }
  return undefined;
}

/** What the user has said, as on the command line. */
export interface GivenMapping {
  /** The name of the column that holds the truth. */
  truth?: string;
  /** Each as `A=B`. */
  merges?: readonly string[];
}

const NATIVE_COLUMNS: ColumnUse[] = [{ role: "case" }, { role: "truth" }, { role: "ignored" }];

function parseMerge(merge: string): [string, string] {
  const [, from = "", to = ""] = /^([^=]*)=(.*)$/s.exec(merge) ?? [];
  if (from.trim() !== "") return [from.trim(), to.trim()];
  throw new InputError({
    problem: `${quoted(merge)} does not say what to read as what.`,
    remedy: "Write it as satisfied=pass, or as unsure= for an abstention.",
  });
}

function columnCalled(name: string, names: readonly string[]): number {
  const exact = names.indexOf(name);
  const at = exact >= 0 ? exact : names.map(folded).indexOf(folded(name.trim()));
  if (at >= 0) return at;
  throw new InputError({
    problem: `There is no column ${quoted(name)}.`,
    remedy: `Choose among ${someInWords(names.map(quoted), 6)}.`,
  });
}

function guessUses(table: VoteTable, columns: Column[], truth: Column | undefined): Uses {
  const wide = guessWide(columns, table.rows.length, truth);
  const long = guessLong(table, columns, truth);
  if (!long) return guessLongByShape(table, columns, wide) ?? wide;
  const agent = columns.find((column) => long.get(column)?.role === "agent");
  // In a wide table, "critic" may be one of the voters, and "model" the one that was judged.
  if (!agent || holdsVotes(agent, wide)) return wide;
  const voters = [...wide].filter(([column, use]) => use.agent && !long.has(column));
  return NAMES.agent.test(agent.words) || voters.length < 2 ? long : wide;
}

/** Whole numbers may as well be the agents' names. */
function holdsVotes(column: Column, wide: Uses): boolean {
  return wide.get(column)?.agent !== undefined && !column.numbers?.every(Number.isInteger);
}

/** Without this, a total would be added to its own parts. */
function dropPartsOfTotals(uses: Uses): void {
  for (const [total, { role, agent }] of uses) {
    if (role !== "tokens" && role !== "cost") continue;
    const isPart = ({ words }: Column) =>
      /\b(?:input|output|prompt|completion|in|out)\b/.test(words);
    if (isPart(total)) continue;
    for (const [column, use] of uses) {
      if (column !== total && use.role === role && use.agent === agent) uses.delete(column);
    }
  }
}

/** Every mapping is compared with the unaided guess, which takes a pass over the table. */
const unaided = new WeakMap<VoteTable, ColumnUse[]>();

/** Guesses from the names and contents of the columns. Throws `InputError` if `given` is wrong. */
export function guessMapping(table: VoteTable, given: GivenMapping = {}): Mapping {
  const merges = (given.merges ?? []).map(parseMerge);
  if (table.native) {
    if (given.truth !== undefined) columnCalled(given.truth, ["truth"]);
    return { columns: NATIVE_COLUMNS, merges };
  }
  const known = given.truth === undefined && unaided.get(table);
  if (known) return { columns: known, merges };
  const columns = profileColumns(table);
  const truths = columns.filter(({ words }) => NAMES.truth.test(words) && !NAMES.aside.test(words));
  const truth =
    given.truth === undefined
      ? truths.sort((a, b) => a.words.length - b.words.length)[0]
      : columns[columnCalled(given.truth, table.columns)];
  const uses = guessUses(table, columns, truth);
  dropPartsOfTotals(uses);
  const guessed = columns.map((column): ColumnUse => uses.get(column) ?? { role: "ignored" });
  if (given.truth === undefined) unaided.set(table, guessed);
  return { columns: guessed, merges };
}
