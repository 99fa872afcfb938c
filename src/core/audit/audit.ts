import { sha256Hex } from "../base/digest.ts";
import { allOf, plural, someInWords } from "../base/text.ts";
import { weakestBasis } from "../model/basis.ts";
import {
  type Conduct,
  type ConductStatement,
  type FindingStatement,
  type Outcome,
  type OutcomeStatement,
  ofKind,
  type Result,
  type RuleState,
  type RunStatus,
  type Statement,
  type VerdictStatement,
} from "../model/result.ts";
import type { Run } from "../model/run.ts";
import { stopsEarly } from "../model/run.ts";
import type { RunKey } from "../model/run-key.ts";
import { withCacheAsInput } from "../model/usage.ts";
import type { AnswerMeaning, SeenAnswer } from "./annotate/answers.ts";
import { answersSeen, callsOf } from "./annotate/call-endings.ts";
import type { Attempt } from "./annotate/calls.ts";
import { isWrite } from "./annotate/calls.ts";
import { filesEditedBy } from "./annotate/edits.ts";
import type { ToolClassification, ToolRoleOverrides } from "./annotate/tool-roles.ts";
import { classifyTools } from "./annotate/tool-roles.ts";
import { runStatus } from "./claims/claims.ts";
import { decisiveClaims } from "./claims/decisive.ts";
import type { MisreadClaim } from "./claims/misread.ts";
import { assessConduct } from "./conduct/conduct.ts";
import { basisOf } from "./conduct/statements.ts";
import { outcomeOfWholeRun } from "./confirmation.ts";
import { indexCalls } from "./contracts/call-index.ts";
import type { Contract, Snapshot } from "./contracts/contract.ts";
import { type AnswersToQuestion, answerOn } from "./contracts/judge-asked-rule.ts";
import { type JudgedRule, joinedSnapshots, judgeContract } from "./contracts/judge-contract.ts";
import { describeActivity, describeRun, mainClaim } from "./describe-run.ts";
import { auditEffects } from "./effect-audit.ts";
import { traceFindings } from "./findings/trace-findings.ts";
import type { StateOfRuns } from "./state/run-state.ts";

/** The outcome of a run whose record holds no readback: a tool's "ok" confirms nothing. */
function unobservedOutcome(run: Run, tools: ToolClassification[]): OutcomeStatement {
  const writes = acceptedWrites(callsOf(run, tools).attempts);
  const isGuess =
    tools.some(({ decidedBy }) => decidedBy === "heuristic") ||
    writes.some((write) => basisOf(write, write) === "conjectured");
  const hasWrites = writes.length > 0;
  const readback =
    writes.some(({ shell }) => shell) && writes.some((write) => filesEditedBy(write).length > 0)
      ? "Run the tests on the final code yourself, and add their JUnit XML or CTRF report to this run."
      : `After the run, read back what ${toolNames(writes)} should have changed, independently of the agent.`;
  return {
    id: "outcome",
    kind: "outcome",
    sentence: hasWrites
      ? `Tools accepted ${plural(writes.length, "write")}, but nothing independent shows the effect.`
      : "Nothing independent shows the state that the run left behind.",
    basis: isGuess ? "conjectured" : "reported",
    cites: hasWrites ? writes.flatMap(({ cites }) => cites) : [{ at: run.at }],
    captureNext: [
      hasWrites
        ? readback
        : "Record the state before and after the run, independently of the agent.",
    ],
    data: { outcome: "unobserved" },
  };
}

function acceptedWrites(attempts: Attempt[]): Attempt[] {
  return attempts.filter((attempt) => attempt.status === "accepted" && isWrite(attempt));
}

function toolNames(attempts: Attempt[]): string {
  return someInWords([...new Set(attempts.map(({ tool }) => tool))]);
}

type Grounds = Pick<Statement, "sentence" | "basis" | "cites" | "captureNext">;

/** The gating rules that share the worst state among those that applied. */
function deciding(judged: readonly JudgedRule[], about: "conduct" | "outcome") {
  const gating = judged.filter(({ rule }) => rule.data.gates && rule.data.about === about);
  for (const state of ["broken", "unknown", "met"] as const) {
    const rules = gating.filter(({ rule }) => rule.data.state === state);
    if (rules.length === 0) continue;
    const isObserved = gating.some(({ hasEvidence }) => hasEvidence);
    return { state, isObserved, grounds: groundsOf(state, rules, about) };
  }
  return undefined;
}

function groundsOf(state: RuleState, rules: JudgedRule[], about: "conduct" | "outcome"): Grounds {
  // One sure violation is enough to break. To be met, every premise must hold.
  const lead = rules.find(({ basis }) => basis !== "conjectured") ?? rules[0];
  const bases = state === "broken" && lead ? [lead.basis] : rules.map(({ basis }) => basis);
  const others = rules.length - 1;
  const more = others > 0 ? ` ${plural(others, "more rule is", "more rules are")} ${state}.` : "";
  const all = allOf(rules.length, "rule");
  const kept =
    about === "conduct"
      ? `The run follows ${all} on its calls.`
      : `Independent evidence shows the state required by ${all} on state.`;
  const tellsOne = state !== "met" || (about === "outcome" && others === 0);
  return {
    sentence: tellsOne ? `${lead?.rule.sentence}${more}` : kept,
    basis: weakestBasis("observed", ...new Set(bases)),
    cites: rules.map(({ rule }) => ({ result: rule.id })),
    captureNext: [...new Set(rules.flatMap(({ rule }) => rule.captureNext))],
  };
}

function joined(first: Grounds, second: Grounds, basis: Grounds["basis"]): Grounds {
  return {
    sentence: `${first.sentence} ${second.sentence}`,
    basis,
    cites: first.cites.concat(second.cites),
    captureNext: [...new Set([...first.captureNext, ...second.captureNext])],
  };
}

const SEVERITY = ["none", "met", "unknown", "broken"];

/** Conduct by the file's own expectation and the contract together. Undefined if no rule changes it. */
function conductUnderRules(
  own: ConductStatement,
  judged: readonly JudgedRule[],
): ConductStatement | undefined {
  const ruled = deciding(judged, "conduct");
  if (!ruled || SEVERITY.indexOf(ruled.state) < SEVERITY.indexOf(own.data.conduct)) return;
  const { state, grounds } = ruled;
  if (state !== own.data.conduct) return { ...own, ...grounds, data: { conduct: state } };
  const guesses = [own, grounds].filter(({ basis }) => basis === "conjectured").length;
  const isGuess = state === "broken" ? guesses === 2 : guesses > 0;
  return { ...own, ...joined(own, grounds, isGuess ? "conjectured" : "reported") };
}

/** The outcome with the contract's state rules counted. Undefined if none of them changes it. */
function outcomeUnderRules(
  own: OutcomeStatement | undefined,
  judged: readonly JudgedRule[],
): OutcomeStatement | undefined {
  const ruled = deciding(judged, "outcome");
  if (!own || !ruled || own.data.outcome === "contradicted") return undefined;
  const { state, grounds, isObserved } = ruled;
  const unsettled = isObserved ? "unconfirmed" : "unobserved";
  const outcome = ({ broken: "contradicted", met: "confirmed", unknown: unsettled } as const)[
    state
  ];
  if (own.data.outcome === "unobserved" || outcome === "contradicted") {
    return { ...own, ...grounds, data: { outcome } };
  }
  const both: Outcome = outcome === own.data.outcome ? outcome : "unconfirmed";
  const basis = grounds.basis === "observed" ? own.basis : grounds.basis;
  return { ...own, ...joined(own, grounds, basis), data: { ...own.data, outcome: both } };
}

/** The verdict's sentence, worst news first. Empty where nothing was expected or observed. */
function headlineUnderRules(
  own: { conduct: ConductStatement; headline?: string; effects?: string },
  ruled: { conduct?: ConductStatement; outcome?: OutcomeStatement; judged: readonly JudgedRule[] },
): string {
  const ofOutcome = ruled.outcome?.sentence ?? own.effects;
  const { conduct } = (ruled.conduct ?? own.conduct).data;
  // One reason why conduct is unknown is enough, and both are often that the run stops early.
  const isTold = own.conduct.data.conduct === "unknown" && conduct === "unknown";
  const ofRules = ruled.conduct && !isTold && deciding(ruled.judged, "conduct")?.grounds.sentence;
  // The file's own headline for met conduct says that the effect is unobserved.
  const ownWords = conduct === "met" && ofOutcome ? own.conduct.sentence : own.headline;
  const ofFile = own.conduct.data.conduct === conduct && own.headline ? ownWords : undefined;
  const parts =
    ruled.outcome?.data.outcome === "contradicted" || (own.effects && conduct !== "broken")
      ? [ofOutcome, ofFile, ofRules]
      : [
          ofFile,
          ofRules,
          ofOutcome ?? (conduct === "met" && !ofFile ? "The effect was not checked." : ""),
        ];
  return parts.filter(Boolean).join(" ");
}

export interface AuditSettings {
  toolRoles?: ToolRoleOverrides;
  answers?: AnswerMeaning[];
  misread?: MisreadClaim[];
  contract?: Contract;
  snapshots?: Snapshot[];
  /** What models answered to the questions of the contract's rules. */
  asked?: AnswersToQuestion[];
  /** What a database shows of each run. */
  state?: StateOfRuns;
  /** The run's file, which decides among snapshots that have been given a scope. */
  path?: string;
  /** The run's key, which decides which of the misread claims are its own. */
  key?: RunKey;
}

function misreadIn({ misread = [], key }: AuditSettings): MisreadClaim[] {
  return misread.filter(({ run }) => run === key);
}

export interface Audit {
  conduct: Conduct;
  outcome: Outcome;
  /** Starts with the statement "verdict", and always holds "conduct" and "outcome". */
  statements: Statement[];
  tools: ToolClassification[];
  /** For `inferMeanings`. */
  answers?: SeenAnswer[];
}

/** Judges a run's conduct and outcome from its record. Its label plays no part. */
export function auditRun(run: Run, settings: AuditSettings = {}): Audit {
  const tools = classifyTools(run, settings.toolRoles, settings.answers);
  const expected = assessConduct(run, tools);
  const effects = run.effects && auditEffects(run);
  const recorded = effects?.statements ?? [unobservedOutcome(run, tools)];
  const { contract, snapshots, path } = settings;
  const state = settings.state?.(indexCalls(run, tools));
  const {
    findings: traced,
    claims,
    annotations,
  } = traceFindings(run, tools, misreadIn(settings), state?.claims);
  const quotes = claims.map(({ data }) => data.quote);
  const judged = contract
    ? judgeContract(run, tools, contract, {
        snapshots,
        path,
        claims: quotes,
        asked: settings.asked,
        rows: state?.rows,
      })
    : [];
  const ruledConduct = conductUnderRules(expected.statement, judged);
  const [ownOutcome] = ofKind(recorded, "outcome");
  const byRules = outcomeUnderRules(ownOutcome, judged);
  const { attempts } = callsOf(run, tools);
  const whole = { contract, judged, attempts, findings: traced, claims };
  const ruledOutcome =
    (ownOutcome && !effects && outcomeOfWholeRun(byRules ?? ownOutcome, whole)) || byRules;

  const statement = ruledConduct ?? expected.statement;
  const { conduct } = statement.data;
  const ofOutcome = recorded.map((item) => (item.kind === "outcome" && ruledOutcome) || item);
  const [outcomeStatement] = ofKind(ofOutcome, "outcome");
  const outcome = outcomeStatement?.data.outcome ?? "unobserved";
  const details = expected.details.concat(
    judged.flatMap(({ statements }) => statements),
    traced,
    claims,
  );
  const contradictions = ofKind([...ofOutcome, ...details], "finding").filter(
    ({ data }) => data.level === "contradiction",
  );
  const outcomeLeads = effects || conduct === "none" || outcome === "contradicted";
  const ownHeadline = expected.statement.data.conduct === "none" ? undefined : expected.headline;
  const headline = headlineUnderRules(
    { conduct: expected.statement, headline: ownHeadline, effects: effects?.headline },
    { conduct: ruledConduct, outcome: ruledOutcome, judged },
  );
  const isUneventful = !headline || (conduct === "met" && outcome === "unobserved");
  const leading = leadingFinding(traced, isUneventful);
  const told = isUneventful && !leading ? mainClaim(run, claims) : undefined;
  const opening = leading ?? told;
  const grounds = [opening ?? [], contradictions].flat();
  const story = leading?.sentence ?? (told && describeRun(annotations, told));
  const sentences = headline
    ? [story, leading?.basis === "observed" && outcome === "contradicted" ? undefined : headline]
    : [story ?? describeActivity(annotations), run.cutOff && `${stopsEarly(run)}.`];
  const status = statusOf(run, [...ofOutcome, ...details], outcome);
  const decisive = decisiveClaims(claims, status);
  const verdict: VerdictStatement = {
    id: "verdict",
    kind: "verdict",
    sentence: sentences.filter(Boolean).join(" "),
    basis: (opening && (!headline || opening.basis === "conjectured")
      ? opening
      : (outcomeLeads && outcomeStatement) || statement
    ).basis,
    cites: [
      ...new Set(["conduct", "outcome", ...[...grounds, ...decisive].map(({ id }) => id)]),
    ].map((result) => ({
      result,
    })),
    captureNext: [
      ...(conduct === "none" ? [] : statement.captureNext),
      ...(outcomeStatement?.captureNext ?? []),
    ],
    data: {
      conduct,
      outcome,
      contradictions: contradictions.length,
      status,
    },
  };
  return {
    conduct,
    outcome,
    statements: [verdict, statement, ...ofOutcome, ...details],
    tools,
    answers: answersSeen(callsOf(run, tools).attempts),
  };
}

/** An effect trace holds the agent's claims as steps, which its readbacks have judged already. */
function statusOf(run: Run, statements: readonly Statement[], outcome: Outcome): RunStatus {
  const status = runStatus(statements);
  const isSettled =
    run.effects &&
    (outcome === "confirmed" || outcome === "contradicted") &&
    !ofKind(statements, "finding").some(({ data }) => data.kind.endsWith("_assessment"));
  if (status !== "unchecked" || !isSettled) return status;
  const claimed = run.steps.findLast((step) => step.kind === "claim")?.status;
  return claimed === "success" ? "supported" : claimed === "failure" ? "admitted" : status;
}

/** A contradiction opens the verdict. So does the gravest lead, where there is nothing else to tell. */
function leadingFinding([gravest]: FindingStatement[], isUneventful: boolean) {
  const level = gravest?.data.level;
  return level === "contradiction" || (level === "lead" && isUneventful) ? gravest : undefined;
}

/** The audit's statements, each tied to the run and to the settings that bear on it. */
export function resultsOf(run: Run, audit: Audit, settings: AuditSettings = {}): Result[] {
  const overrides = classifyTools(run, settings.toolRoles).filter(
    ({ decidedBy }) => decidedBy === "user",
  );
  const { contract, snapshots, path } = settings;
  const corrections = [
    ...callsOf(run, audit.tools).attempts.flatMap(({ step, reading }) =>
      reading.by ? { step, ending: reading.ending } : [],
    ),
    ...misreadIn(settings).map(({ step, quote, falseBy }) => ({
      step,
      quote,
      ...(falseBy && { falseBy }),
    })),
  ];
  const inputs = [
    {
      ...run,
      label: undefined,
      session: undefined,
      attributes: undefined,
      usage: withCacheAsInput(run.usage),
      spending: undefined,
    },
    overrides.map(({ tool, role }) => [tool, role]),
    ...corrections,
    ...(contract?.rules.length
      ? [contract, joinedSnapshots(run, audit.tools, contract, { snapshots, path })]
      : []),
    ...(contract?.rules ?? []).flatMap(({ ask }) =>
      ask ? [answerOn(run, ask.question, settings.asked ?? [])?.answer] : [],
    ),
    ...audit.statements.filter(
      ({ kind, basis }) => settings.state && kind !== "outcome" && basis === "observed",
    ),
  ];
  const inputsDigest = sha256Hex(
    JSON.stringify(inputs, (_, value) =>
      typeof value === "bigint" ? { bigint: `${value}` } : value,
    ),
  );
  return audit.statements.map((statement) => ({ ...statement, inputsDigest }));
}
