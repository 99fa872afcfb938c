import { listInWords, plural } from "../../base/text.ts";
import { type Board, type BoardSelection, type Hypothesis, SOMETHING_ELSE } from "./board.ts";
import { guardRuling } from "./guard.ts";
import { guardInputOf } from "./guard-input.ts";
import { inseparableGroups, nextTest, splitOf } from "./separation.ts";
import { cellOf, type ReadTest, stateOf, weighRival } from "./standing.ts";
import type { Choice, WeighedRival, WeighedTest, Weighing } from "./weighing.ts";

/** Draws every conclusion that the board's readings bear. It uses no library, so the report can. */
export function weighBoard(board: Board): Weighing {
  const readings = new Map(board.readings.map((reading) => [reading.test, reading]));
  const read = board.tests.map((test) => ({ test, reading: readings.get(test.id) }));
  const rivals = board.hypotheses.map((hypothesis) => weighRival(hypothesis, read));
  const named = rivals.filter(({ hypothesis }) => hypothesis.id !== SOMETHING_ELSE);
  const standing = named.filter((rival) => rival.standing !== "refuted");
  const survivors = hypothesesOf(standing);
  const tests = read.map((each) => weighTest(each, hypothesesOf(named), survivors));
  const inseparable = inseparableGroups(survivors, tests);
  const verified = rivals.filter((rival) => rival.standing === "verified");
  const next = nextTest(standing, tests);
  return {
    sentence: boardSentence(named.length, standing, inseparable),
    basis: standing.find((rival) => rival.standing === "verified")?.basis ?? "conjectured",
    rivals,
    tests,
    survivors,
    inseparable,
    next,
    ...(!next && tests.length > 0 && { ending: endingOf(tests, verified.length > 0) }),
    choice: board.selection && weighChoice(board.selection, rivals),
    guard: guardRuling(guardInputOf(board, { rivals, tests }), {
      evidenced: new Set(verified.map(({ hypothesis }) => hypothesis.id)),
      reversible: board.selection?.reversible,
    }),
  };
}

const hypothesesOf = (rivals: readonly WeighedRival[]) => rivals.map((rival) => rival.hypothesis);

const titles = (hypotheses: readonly Hypothesis[]) =>
  listInWords(hypotheses.map(({ title }) => `“${title}”`));

function weighTest(read: ReadTest, named: Hypothesis[], survivors: Hypothesis[]): WeighedTest {
  const state = stateOf(read);
  if (state !== "settled") {
    const split = splitOf(read.test, survivors);
    return { ...read, state, split, separatesNothing: split === 0 };
  }
  const cells = named.map((hypothesis) => cellOf(hypothesis, read));
  const treatments = new Set(cells.map((cell) => `${cell.state} ${cell.verifies}`));
  return { ...read, state, split: 0, separatesNothing: named.length > 1 && treatments.size === 1 };
}

function endingOf(tests: readonly WeighedTest[], isVerified: boolean): string {
  if (isVerified) return "Nothing more on this board would change that answer.";
  const unsettled = tests.filter(({ state }) => state !== "settled");
  if (unsettled.some(({ test, reading }) => test.ablation && reading?.basis === "conjectured")) {
    return "The replays were made on a stand-in, so they settle nothing. They count once they are made on the run's own model. If the record names none, say in the set-up which model made the run.";
  }
  const blocked = unsettled.find(({ test }) => test.blocked)?.test.blocked;
  return (
    blocked ??
    "This is as far as the evidence goes. Going further takes a new test or outside evidence."
  );
}

function boardSentence(named: number, standing: WeighedRival[], inseparable: Hypothesis[][]) {
  if (named === 0) return "No explanation is named yet.";
  if (standing.length === 0) {
    return "The evidence refutes every named explanation, so the cause is something else.";
  }
  const verified = hypothesesOf(standing.filter((rival) => rival.standing === "verified"));
  const open = hypothesesOf(standing.filter((rival) => rival.standing !== "verified"));
  if (verified.length > 0) {
    const found = `${titles(verified)} ${verified.length > 1 ? "are" : "is"} verified.`;
    if (open.length > 0) {
      return `${found} ${plural(open.length, "other explanation is", "other explanations are")} not ruled out.`;
    }
    const refuted = named - verified.length;
    return refuted > 0 ? `${found} ${plural(refuted, "rival is", "rivals are")} refuted.` : found;
  }
  const declared = open.filter(({ declaredVerified }) => declaredVerified);
  return [
    openSentence(named, open),
    ...(declared.length > 0 ? [`The file only declares ${titles(declared)} verified.`] : []),
    ...inseparable.map(
      (group) =>
        `No test left on the board separates ${group.length === open.length ? "them" : titles(group)}.`,
    ),
  ].join(" ");
}

function openSentence(named: number, open: Hypothesis[]): string {
  if (named === 1) return `${titles(open)} is the only explanation named, and it is not verified.`;
  if (open.length === 1) {
    return `${titles(open)} is the last named explanation standing, which does not verify it.`;
  }
  const count = open.length === named ? `${named}` : `${open.length} of ${named}`;
  return `${count} explanations fit the evidence, and none is verified.`;
}

function weighChoice(selection: BoardSelection, rivals: readonly WeighedRival[]): Choice {
  const rival = rivals.find(({ hypothesis }) => hypothesis.id === selection.hypothesis);
  if (!rival) {
    const sentence = `Halted: “${selection.hypothesis}” is selected, and is not on the board.`;
    return { state: "halted", sentence };
  }
  const name = titles([rival.hypothesis]);
  if (rival.standing === "verified") {
    return { state: "verified", sentence: `${name} is selected, and it is verified.` };
  }
  if (rival.standing === "refuted") {
    return {
      state: "halted",
      sentence: `Halted: ${name} is selected, and the evidence refutes it.`,
    };
  }
  return selection.reversible
    ? {
        state: "reversible",
        sentence: `${name} is selected without being verified. The decision is declared reversible.`,
      }
    : {
        state: "halted",
        sentence: `Halted: ${name} is not verified. Test it, or declare the decision reversible.`,
      };
}
