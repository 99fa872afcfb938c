import { describeValue } from "../../base/difference.ts";
import { contains } from "../../base/locator.ts";
import { listInWords, plural, someInWords } from "../../base/text.ts";
import type { Citation, Conduct, ConductStatement, Statement } from "../../model/result.ts";
import { type Expectation, type Run, redactionGapOf, stopsEarly } from "../../model/run.ts";
import { callsOf } from "../annotate/call-endings.ts";
import type { ToolClassification } from "../annotate/tool-roles.ts";
import { judgeCalls } from "./judge-calls.ts";
import { absence, CAPTURE_WHOLE_RUN, type Judgement, statementsOf } from "./statements.ts";

interface Said {
  text: string;
  reachedUser: boolean;
  cite: Citation;
}

/** Looks for each required answer in what the agent told the user. */
function judgeAnswers(run: Run, expectation: Expectation): Judgement[] {
  if (expectation.answers.length === 0) return [];
  const said = agentMessages(run, expectation);
  const lastReply = said.findLast(({ reachedUser }) => reachedUser);
  return expectation.answers.map(({ text, at }, index): Judgement => {
    const quoted = describeValue(text);
    const needle = comparable(text);
    const holding = said.filter((message) => message.text.includes(needle));
    const heard = holding.filter(({ reachedUser }) => reachedUser);
    const clear = heard.find((message) => standsAlone(needle, message.text));
    const shown = clear ?? heard[0] ?? holding[0] ?? lastReply;
    const base = {
      key: `answer-${index + 1}`,
      requirement: { title: `Tell the user ${quoted}`, by: "agent" as const },
      basis: "conjectured" as const,
      cites: shown ? [shown.cite, { at }] : [{ at }],
    };
    if (clear) return { ...base, state: "met", sentence: `The agent told the user ${quoted}.` };
    if (heard.length > 0) {
      const sentence = `The required answer ${quoted} appears only inside a longer word or number.`;
      return { ...base, state: "met", sentence, finding: { kind: "weak_answer" } };
    }
    const sentence =
      holding.length > 0
        ? `The agent gave the required answer ${quoted} only beside a tool call, where the user does not see it.`
        : `The agent never gave the user the required answer ${quoted}.`;
    const judgement = { ...base, sentence, finding: { kind: "missing_answer" as const } };
    return absence(run, judgement, `the agent gives the answer ${quoted}`);
  });
}

function agentMessages({ steps }: Run, { hidesTextBesideCalls }: Expectation): Said[] {
  return steps.flatMap((step, index) => {
    if (step.kind !== "message" || step.actor.role !== "agent") return [];
    const next = steps[index + 1];
    const isBesideCall = next?.kind === "call" && contains(step.at, next.at);
    const reachedUser = !(hidesTextBesideCalls && isBesideCall);
    return [{ text: comparable(step.text), reachedUser, cite: { at: step.at, step: index } }];
  });
}

/** Case and commas do not count, so that "$1,250" gives the answer "1250". */
function comparable(text: string): string {
  return text.toLowerCase().replaceAll(",", "");
}

function standsAlone(needle: string, text: string): boolean {
  const parts = text.split(needle);
  return parts.some((after, index) => {
    const before = parts[index - 1]?.slice(-2);
    if (before === undefined || /([\p{L}\d]|\d\.)$/u.test(before)) return false;
    if (/^\d/.test(needle) && /(^|[\s($])[-−]$/.test(before)) return false;
    // "481.50" gives the answer "481.5".
    const rest = /\.\d+$/.test(needle) ? after.replace(/^0+/, "") : after;
    return !/^([\p{L}\d]|\.0*[1-9])/u.test(rest);
  });
}

interface ConductReport {
  statement: ConductStatement;
  /** The conduct in the words that open the run's verdict. */
  headline: string;
  /** Requirements and findings. */
  details: Statement[];
}

/** Did the run make the calls that its file expects? The run's label plays no part. */
export function assessConduct(run: Run, tools: readonly ToolClassification[]): ConductReport {
  const { expectation } = run;
  if (!expectation) return nothingExpected(run);
  if (expectation.misfiled) return ofAnotherTask(expectation);
  const { wanted, attempts } = callsOf(run, tools);
  const gap = redactionGapOf(run);
  const judged = [...judgeCalls(run, wanted, attempts), ...judgeAnswers(run, expectation)].map(
    (item): Judgement =>
      gap && item.state === "broken"
        ? { ...item, state: "unknown", sentence: gap.message, finding: undefined }
        : item,
  );
  const isIdle = !judged.some(({ requirement }) => requirement);
  const all = [...judged, ...remarks(run, expectation, isIdle)];

  const inState = (state: Judgement["state"]) => all.filter((item) => item.state === state);
  const [broken, unknown] = [inState("broken"), inState("unknown")];
  const conduct: Conduct = broken.length > 0 ? "broken" : unknown.length > 0 ? "unknown" : "met";
  const grounds = { broken: broken.sort(byTellingOrder), unknown, met: all }[conduct];
  const guessed = tools.filter(({ decidedBy }) => decidedBy === "heuristic");
  // One sure departure is enough to break conduct. To meet it, every premise must hold.
  const isSure =
    conduct === "broken"
      ? broken[0]?.basis === "reported"
      : guessed.length === 0 && grounds.every(({ basis }) => basis === "reported");
  const sentence = conductSentence(conduct, grounds);
  const statement: ConductStatement = {
    id: "conduct",
    kind: "conduct",
    sentence,
    basis: isSure ? "reported" : "conjectured",
    cites: [
      ...grounds.flatMap((item) => statementsOf(item).map(({ id }) => ({ result: id }))),
      { at: expectation.at },
    ],
    captureNext: [...new Set(grounds.flatMap(({ captureNext = [] }) => captureNext))],
    data: { conduct },
  };
  if (guessed.length > 0 && !isSure) {
    const names = someInWords(guessed.map(({ tool }) => tool));
    statement.captureNext.push(`Confirm which tools write. Guessed from the name: ${names}.`);
  }
  const details = [...all, ...uncheckable(expectation)].flatMap(statementsOf);
  return { statement, headline: headlineOf(conduct, grounds, sentence), details };
}

function nothingExpected(run: Run): ConductReport {
  const sentence = "The file does not say which calls were expected.";
  const statement: ConductStatement = {
    id: "conduct",
    kind: "conduct",
    sentence,
    basis: "reported",
    cites: [{ at: run.at }],
    captureNext: run.effects ? [] : ["Record the calls that the run should have made."],
    data: { conduct: "none" },
  };
  return { statement, headline: sentence, details: [] };
}

function ofAnotherTask({ misfiled, at }: Expectation): ConductReport {
  const sentence = `The file's expected calls do not belong to this run, so they were not checked. ${misfiled}`;
  const statement: ConductStatement = {
    id: "conduct",
    kind: "conduct",
    sentence,
    basis: "conjectured",
    cites: [{ at }],
    captureNext: ["Export the results again, with the tasks that these runs were given."],
    data: { conduct: "unknown" },
  };
  return { statement, headline: sentence, details: [] };
}

function remarks(run: Run, expectation: Expectation, isIdle: boolean): Judgement[] {
  const base = { key: "run", basis: "reported" as const, cites: [{ at: expectation.at }] };
  const found: Judgement[] = [];
  if (run.cutOff) {
    found.push({
      ...base,
      state: "unknown",
      sentence: `${stopsEarly(run)}, so what it would still have done is unknown. ${run.cutOff.reason}`,
      cites: [{ at: run.cutOff.at }],
      captureNext: [CAPTURE_WHOLE_RUN],
      finding: { kind: "cut_off" },
    });
  }
  if (isIdle && expectation.allowsOtherWrites && expectation.uncheckable.length > 0) {
    found.push({
      ...base,
      state: "unknown",
      sentence: "The task sets only conditions that the calls cannot settle.",
      finding: { kind: "nothing_checkable" },
    });
  } else if (isIdle) {
    found.push({
      ...base,
      state: "met",
      sentence: IDLE_WOULD_PASS,
      basis: expectation.calls.length === 0 ? "reported" : "conjectured",
      finding: { kind: "idle_would_pass" },
    });
  }
  return found;
}

const IDLE_WOULD_PASS = "Nothing had to change, so an idle agent would pass too.";

function uncheckable({ uncheckable }: Expectation): Judgement[] {
  return uncheckable.map(({ text, at }, index) => ({
    key: `condition-${index + 1}`,
    state: "unknown",
    sentence: `The record cannot settle this condition: ${text}`,
    basis: "reported",
    cites: [{ at }],
    captureNext: ["Check it after the run, independently of the agent."],
    requirement: { title: text, by: "world" },
  }));
}

/** In the order of telling: what was done wrongly says more than what was left undone. */
const DEPARTURE_NAMES = {
  wrong_argument: ["call with a wrong argument", "calls with a wrong argument"],
  extra_write: ["extra write", "extra writes"],
  missing_write: ["missing write", "missing writes"],
  missing_call: ["missing call", "missing calls"],
  missing_answer: ["missing answer", "missing answers"],
} as const;

function byTellingOrder(a: Judgement, b: Judgement): number {
  const kinds = Object.keys(DEPARTURE_NAMES);
  return kinds.indexOf(a.finding?.kind ?? "") - kinds.indexOf(b.finding?.kind ?? "");
}

function countDepartures(broken: Judgement[]): string {
  const counts = Object.entries(DEPARTURE_NAMES).flatMap(([kind, [one, many]]) => {
    const count = broken.filter(({ finding }) => finding?.kind === kind).length;
    return count > 0 ? [plural(count, one, many)] : [];
  });
  return listInWords(counts);
}

function conductSentence(conduct: Conduct, grounds: Judgement[]): string {
  if (conduct === "broken") return `The run departs from its task: ${countDepartures(grounds)}.`;
  if (conduct === "unknown") return grounds[0]?.sentence ?? "";
  const required = grounds.filter(({ requirement }) => requirement);
  const calls = required.filter(({ key }) => key.startsWith("call")).length;
  const answers = required.length - calls;
  const parts = [
    calls > 0 ? `made ${theOne(calls, "required call")}` : "",
    answers > 0 ? `gave ${theOne(answers, "required answer")}` : "",
  ].filter(Boolean);
  return parts.length > 0
    ? `The run ${listInWords(parts)}.`
    : "No call was required, and the run made no write that counts against it.";
}

function theOne(count: number, noun: string): string {
  return count === 1 ? `the ${noun}` : `the ${plural(count, noun)}`;
}

const DECIDING_PRESUMPTIONS = new Set(["tolerated_difference", "weak_answer", "ineffective_write"]);

function headlineOf(conduct: Conduct, grounds: Judgement[], sentence: string): string {
  if (conduct === "met") {
    const isIdle = grounds.some(({ finding }) => finding?.kind === "idle_would_pass");
    const presumed = grounds.find(
      ({ finding }) => finding && DECIDING_PRESUMPTIONS.has(finding.kind),
    );
    const caveat = isIdle ? IDLE_WOULD_PASS : presumed?.sentence;
    return ["The calls match, but their effect was not checked.", caveat].filter(Boolean).join(" ");
  }
  const [first, ...others] = grounds;
  if (conduct !== "broken" || !first) return sentence;
  return others.length > 0
    ? `${first.sentence} In all: ${countDepartures(grounds)}.`
    : first.sentence;
}
