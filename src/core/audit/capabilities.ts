import type { Locator } from "../base/locator.ts";
import { plural } from "../base/text.ts";
import type { CapabilityStatement } from "../model/result.ts";
import type { RecordGap, Run } from "../model/run.ts";
import { actionsOf } from "./actions.ts";
import type { Audit } from "./audit.ts";

/** Why a record falls short of answering a question, and what would mend that. */
interface Shortfall {
  message: string;
  remedy: string;
  at?: Locator;
  /** The question cannot be answered at all, as opposed to only in part. */
  total?: boolean;
}

function gapsOf({ gaps = [] }: Run, ...kinds: RecordGap["kind"][]): Shortfall[] {
  return gaps.filter(({ kind }) => kinds.includes(kind));
}

function shortfallsOfStory(run: Run): Shortfall[] {
  const gaps = gapsOf(run, "content", "prompt", "shortened", "calls_in_prose");
  const unanswered = actionsOf(run).filter(({ response }) => response === undefined);
  if (unanswered[0]) {
    gaps.push({
      message: `${plural(unanswered.length, "call has", "calls have")} no response on record.`,
      remedy: "Record what each tool answered.",
      at: run.steps[unanswered[0].call]?.at,
    });
  }
  if (gaps.length > 0 || run.steps.some(({ kind }) => kind !== "event")) return gaps;
  const remedy = "Record the agent's messages and tool calls.";
  return [{ message: "It holds no message and no tool call.", remedy, total: true }];
}

function shortfallsOfAbsence(run: Run): Shortfall[] {
  const found = gapsOf(run, "steps", "calls_in_prose");
  if (run.cutOff) {
    const { reason: message, at } = run.cutOff;
    found.unshift({ message, at, remedy: "Let the run finish, and export it to its end." });
  }
  return found.map((shortfall) => ({ ...shortfall, total: true }));
}

function shortfallsOfConduct(run: Run, { conduct }: Audit): Shortfall[] {
  if (conduct !== "none" || run.effects) return [];
  const remedy = "Write a contract: click a value in the run to make a rule of it.";
  return [{ message: "Nothing says which calls were expected.", remedy, total: true }];
}

function shortfallsOfOutcome({ outcome, statements }: Audit): Shortfall[] {
  if (outcome === "confirmed" || outcome === "contradicted") return [];
  const advice = statements.find(({ id }) => id === "outcome")?.captureNext[0];
  const total = outcome === "unobserved";
  const message = total
    ? "Nothing independent of the agent shows the result."
    : "Its independent evidence is inconclusive.";
  return [{ message, remedy: advice ?? "Read the state back after the run.", total }];
}

function shortfallsOfSpending(run: Run): Shortfall[] {
  const found = gapsOf(run, "usage");
  if (found.length === 0 && !run.usage) {
    found.push({ message: "It counts no tokens.", remedy: "Keep each model reply's usage." });
  }
  if (!run.clock) found.push({ message: "Its steps have no times.", remedy: "Time each step." });
  return found.map((shortfall) => ({ ...shortfall, total: !run.usage && !run.clock }));
}

/** Which questions this record can answer, and what to switch on for the rest. */
export function capabilitiesOf(run: Run, audit: Audit): CapabilityStatement[] {
  const statement = (id: string, title: string, whole: string, shortfalls: Shortfall[]) => {
    const support = shortfalls.some(({ total }) => total) ? "no" : "partly";
    const places = shortfalls.flatMap(({ at }) => (at ? [{ at }] : []));
    return {
      id: `capability:${id}`,
      kind: "capability",
      sentence: shortfalls.map(({ message }) => message).join(" ") || whole,
      basis: "reported",
      cites: places.length > 0 ? places : [{ at: run.at }],
      captureNext: [...new Set(shortfalls.map(({ remedy }) => remedy))],
      data: { title, support: shortfalls.length === 0 ? "yes" : support },
    } satisfies CapabilityStatement;
  };
  const ofConduct = statement(
    "conduct",
    "Whether it made the right calls",
    "Something says which calls were expected.",
    shortfallsOfConduct(run, audit),
  );
  return [
    statement(
      "story",
      "What was said and done",
      "No content is marked as missing or shortened.",
      shortfallsOfStory(run),
    ),
    statement(
      "absence",
      "That something did not happen",
      "Nothing shows that the record stops early or lacks a step.",
      shortfallsOfAbsence(run),
    ),
    // An effect trace states its expectation of the world, not of the calls.
    ...(run.effects && audit.conduct === "none" ? [] : [ofConduct]),
    statement(
      "outcome",
      "Whether it worked",
      "Independent evidence settles the outcome.",
      shortfallsOfOutcome(audit),
    ),
    statement(
      "spending",
      "What it cost in tokens and time",
      "Tokens and times are on record.",
      shortfallsOfSpending(run),
    ),
  ];
}
