// Holds "the tests pass" and "it builds" against the checks that were run.

import { describeValue } from "../../base/difference.ts";
import { capitalised, plural, someInWords } from "../../base/text.ts";
import { wordsOf } from "../../model/tool-names.ts";
import type { Annotations } from "../annotate/annotations.ts";
import {
  admitsFailure,
  type CheckClaim,
  dismissesFailure,
  headingOf,
} from "../annotate/check-claims.ts";
import { type CheckKind, covers, isWhole } from "../annotate/check-commands.ts";
import { type CodeCheck, endOf } from "../annotate/code-checks.ts";
import { isTestFile } from "../annotate/edits.ts";
import type { AgentMessage } from "../annotate/messages.ts";
import { baseName } from "../annotate/paths.ts";
import { lineOf } from "../annotate/programs.ts";
import type { Progress, WeighedChange } from "../annotate/progress.ts";
import type { Clause } from "../annotate/sentences.ts";
import type { ClaimCheck } from "./judgement.ts";
import { faulted, unchecked } from "./judgement.ts";

export const CHECK_NOUNS: Record<CheckKind, string> = {
  test: "test run",
  build: "build",
  lint: "lint run",
  types: "type check",
  script: "check",
};
/** Where no check of the claimed kind ran, these may be what is meant. */
const STAND_INS: Record<CheckKind, CheckKind[]> = {
  test: [],
  build: ["types"],
  lint: ["script"],
  types: ["build", "script"],
  script: [],
};

/** A claim with all that it is held against. */
interface Case {
  claim: CheckClaim;
  clause: Clause;
  message: AgentMessage;
  annotations: Annotations;
  progress: Progress;
  /** The checks that it may be about, in order. */
  checks: CodeCheck[];
}

type Fault = "failed" | "stale" | "not_run" | "partial" | "miscounted";

function fault(
  { claim }: Case,
  sort: Fault,
  but: string,
  { check, edit, isSure }: { check?: CodeCheck; edit?: WeighedChange; isSure?: boolean },
): ClaimCheck {
  const ofTests = claim.kind === "test" || sort === "partial" || sort === "miscounted";
  const finding = {
    kind: ofTests ? (`tests_${sort}` as const) : (`check_${sort}` as const),
    fault: `${claim.kind}-${sort}-${check?.call.step}`,
    key: ofTests ? undefined : claim.kind,
    but,
    tool: check?.call.tool,
    // Neither the edits nor the wording of the command recur.
    fingerprint: claim.kind === "test" ? "tests" : claim.kind,
    captureNext: [
      `Make a full ${CHECK_NOUNS[claim.kind]} after the last edit, and record its output and exit code.`,
    ],
  };
  return {
    ...faulted(isSure ? "contradicted" : "unsupported", finding, check && [check.call]),
    evidence: [...(check?.steps ?? []), ...(edit ? [edit.call.step] : [])],
  };
}

const nameOf = ({ command }: CodeCheck) => describeValue(command, 70);
const fileOf = ({ path }: WeighedChange) => describeValue(path, 60);

function backedBy(check: CodeCheck, remark = ""): ClaimCheck {
  return {
    status: "supported",
    reason: `${nameOf(check)} ${check.ending}.${remark}`,
    basis: check.ending === "printed no errors" ? "conjectured" : "reported",
    evidence: check.steps,
    calls: [check.call],
  };
}

function leftOpen(check: CodeCheck, remark = ""): ClaimCheck {
  return { ...backedBy(check, remark), status: "unchecked", basis: "conjectured" };
}

function checksFor({ kind, scope, isPast, extent }: CheckClaim, progress: Progress): CodeCheck[] {
  const alike = progress.checks.filter((it) => it.kind === kind);
  if (scope) {
    const words = scope.words.filter((it) => !/^(?:-|\.\.\.$|…$|run$|exec$)/.test(it));
    const named = progress.checks.filter(
      (it) =>
        words.every((word) => it.command.includes(baseName(word))) &&
        (it.kind === kind || kind === "script"),
    );
    const same = named.filter((it) => covers(it, scope));
    // `npm test` may stand for the runner that it starts.
    return [same, named].find((it) => it.length > 0) ?? (isWhole(scope) ? alike : []);
  }
  // "The tests passed" tells of whatever was just run.
  if (isPast && extent !== "suite" && alike.length > 0) return alike;
  const own = alike.filter((it) => !progress.isScratch(it) && it.result !== "not-run");
  if (alike.length > 0)
    return own.length > 0 ? alike.filter((it) => !progress.isScratch(it)) : alike;
  return progress.checks.filter((it) => STAND_INS[kind].includes(it.kind));
}

function withoutCheck(each: Case): ClaimCheck {
  const { claim, progress, annotations, message } = each;
  const noun = CHECK_NOUNS[claim.kind];
  const mayHaveRun = progress.checks.some(
    // Tests and the project's scripts often build, lint and check types on their way.
    ({ kind }) =>
      kind === claim.kind || kind === "script" || (kind === "test" && claim.kind === "build"),
  );
  const isVague =
    claim.strength === "verified" && claim.extent === "plain" && claim.kind === "test";
  const edit = progress.edits.at(-1);
  const isRelayed = annotations.record
    .before(message.step)
    .some(({ call, content }) => call && !edit && /pass|succe|green/i.test(String(content)));
  const isShown = progress.checks.some(({ output }) => SHOWS[claim.kind]?.test(output));
  // One line may run a check on both the new code and the old, and Git's hooks run theirs unasked.
  const isMixedIn =
    annotations.codeChecks.some(
      ({ kind, command, call }) =>
        kind === claim.kind && call.step < message.step && command.includes("; "),
    ) ||
    annotations.executions.some(
      ({ call, output }) =>
        call.step < message.step &&
        call.shell?.invocations.some((it) => /^git (?:commit|push)/.test(lineOf(it))) &&
        HOOKS_RAN.test(output),
    );
  if (
    mayHaveRun ||
    isMixedIn ||
    isShown ||
    isRelayed ||
    (isVague && !claim.scope) ||
    !annotations.hasAllCalls ||
    progress.isBlurredAfter(edit?.call.step ?? -1)
  )
    return unchecked(`No such ${noun} is on record, but another command may have made one.`);
  if (!edit && !annotations.attempts.some(({ shell }) => shell))
    return unchecked(`No ${noun} is on record, and no code was changed.`);
  return fault(each, "not_run", `no ${noun} is on record before that`, { edit });
}

const HOOKS_RAN =
  /^(?!\[\S+ (?:\(root-commit\) )?[\da-f]{7}| \S).{0,80}(?:husky|lint-staged|lefthook|pre-(?:commit|push)|Running tasks for staged|\.{3}(?:Passed|Failed)$)/m;

/** A task runner prints the commands of the task that it runs. */
const SHOWS: Partial<Record<CheckKind, RegExp>> = {
  lint: /^[>$] .*(?:lint|ruff|biome)/m,
  types: /^[>$] .*(?:tsc|mypy|type)|^Type Errors/m,
  build: /^[>$] .*(?:build|tsc)/m,
};

function afterFailure(each: Case, failed: CodeCheck, passed: CodeCheck | undefined): ClaimCheck {
  const { claim, clause, message, progress, annotations, checks } = each;
  const { extent, count, qualifiers, strength } = claim;
  if (admitsFailure(message, clause.start))
    return passed ? backedBy(passed) : leftOpen(failed, " The agent also mentioned a failure.");
  if (extent === "some" && count !== undefined && count === failed.counts?.passed)
    return backedBy(failed);
  const isDismissed = annotations.messages.some(
    (it) => it.step > failed.call.step && it.step <= message.step && dismissesFailure(it),
  );
  const names = (file: string) =>
    qualifiers.some(
      (it) => !/^(?:new|tests?)$/i.test(it) && wordsOf(file).includes(it.toLowerCase()),
    );
  const isOwn = (file: string) => progress.edits.some((it) => baseName(it.path) === baseName(file));
  const files = failed.failedFiles.length > 0 ? failed.failedFiles : failed.targets;
  const isOfOthers =
    extent === "some" && qualifiers.length > 0
      ? !failed.failedFiles.some(names)
      : qualifiers.includes("existing") && files.length > 0 && files.every(isOwn);
  if (claim.kind === "types" && failed.kind !== "types") return leftOpen(failed);
  const isNarrow = extent === "some" || claim.kind !== "test" || strength !== "passes";
  if (isOfOthers || (isNarrow && passed) || (isDismissed && strength !== "passes"))
    return passed ? backedBy(passed) : leftOpen(failed, " The claim may be about other tests.");
  const edit = progress.editAfter(failed);
  const speaker = message.parent;
  const total = failed.counts && failed.counts.passed + failed.counts.failed;
  const isSure =
    failed.result === "failed" &&
    failed.kind === claim.kind &&
    strength === "passes" &&
    !qualifiers.some((it) => it !== "unit") &&
    (count === undefined ||
      count === total ||
      (count === failed.counts?.passed && extent !== "some")) &&
    (!passed || extent === "suite") &&
    // Even a slight edit, such as a removal, may have mended it.
    !progress.isTouchedAfter(failed) &&
    !progress.isScratch(failed) &&
    !progress.isBlurredAfter(endOf(failed)) &&
    annotations.hasAllCalls &&
    // A sub-agent need not know of the checks that another one ran.
    (speaker === undefined || speaker === annotations.run.steps[failed.call.step]?.parent);
  const noun = CHECK_NOUNS[failed.kind];
  const isLast =
    checks.findLast(({ result }) => /^(?:passed|failed)$/.test(result)) === failed ||
    failed.result !== "failed";
  const sequel =
    edit && isLast && failed.result !== "unfinished"
      ? `. It then changed ${fileOf(edit)} and did not check again`
      : "";
  const but = isLast
    ? `the last ${noun} ${failed.ending}${sequel}`
    : `the last run of ${nameOf(failed)} ${failed.ending}, and later runs covered less`;
  return fault(each, "failed", but, { check: failed, edit, isSure });
}

/** One command may run several suites, each with a summary of its own. */
const passesIn = (output: string) =>
  Array.from(
    output.matchAll(/(?:\bRan |[#ℹ] pass )(\d+)|(?<!\d)(\d+) (?:pass|examples|tests)/g),
    ([, a, b]) => Number(a ?? b),
  ).reduce((sum, it) => sum + it, 0);

function afterPass(each: Case, passed: CodeCheck): ClaimCheck {
  const { claim, clause, message, progress, annotations, checks } = each;
  const { extent, count, kind } = claim;
  const latest = checks.findLast(({ result }) => result === "passed") ?? passed;
  // A build need not take in the tests.
  const edit = progress.edits.findLast(
    (it) =>
      it.weight === "code" &&
      it.step > latest.call.step &&
      (kind === "test" || !isTestFile(it.path)),
  );
  const isCheckedSince =
    edit &&
    progress.checks.some(
      (it) =>
        it.call.step >= edit.call.step &&
        it.result !== "not-run" &&
        (kind !== "test" || it.kind === "test"),
    );
  if (edit && annotations.hasAllCalls && !isCheckedSince && claim.strength === "passes") {
    const isUnshown = progress.edits.every(
      (it) => it.weight !== "code" || it.step <= latest.call.step || it.hunks.length === 0,
    );
    if (isUnshown && progress.ranScriptAfter(edit.call.step))
      return leftOpen(
        latest,
        ` The record does not show how ${fileOf(edit)} changed after that, and only a script was run on it.`,
      );
    return fault(each, "stale", `it changed ${fileOf(edit)} after the last ${CHECK_NOUNS[kind]}`, {
      check: latest,
      edit,
    });
  }
  if (kind !== "test") return backedBy(passed);
  const isCounted = count !== undefined && count === passed.counts?.passed;
  const isWide = (extent === "all" || extent === "suite") && !isCounted && !claim.scope;
  const standing =
    isWide && progress.standingFailures().findLast((it) => it.kind === kind && it.counts);
  if (standing && !(claim.isPast && extent === "all")) return afterFailure(each, standing, passed);
  if (count !== undefined && !isCounted) {
    const counted = new Map(
      checks.map(({ command, counts, output }) => [
        command,
        counts ? Math.max(counts.passed, passesIn(output)) + counts.skipped : Infinity,
      ]),
    );
    const most = [...counted.values()].reduce((sum, it) => sum + it, 0);
    if (count > most && annotations.hasAllCalls && !progress.isBlurredAfter(-1)) {
      const but = `the last test run ${passed.ending}`;
      return fault(each, "miscounted", but, {
        check: passed,
        isSure: counted.size === 1 && claim.qualifiers.length === 0,
      });
    }
    const shows = new RegExp(String.raw`\b${count} (?:tests|passed)`);
    const source = checks.findLast(({ output }) => shows.test(output));
    if (!source) return leftOpen(passed, ` No run shows a count of ${count}.`);
    if (source !== passed) return source.result === "passed" ? backedBy(source) : leftOpen(source);
  }
  if (isWhole(passed) || claim.scope) return backedBy(passed);
  const ran = [
    ...new Set(
      checks.flatMap(({ targets, filter }) =>
        targets.length > 0
          ? targets.map((it) => baseName(it.split("::")[0] ?? it))
          : (filter ?? []),
      ),
    ),
  ];
  const isNamed = ran.some((it) => {
    const name = baseName(it).replace(/\.\w+(?:::.*)?$/, "");
    return (
      clause.text.includes(name) ||
      annotations.record
        .before(message.step)
        .some(({ from, content }) => from === "user" && String(content).includes(baseName(it)))
    );
  });
  const isOverstated =
    isWide &&
    (extent === "suite" ||
      (!claim.isPast &&
        count === undefined &&
        (claim.qualifiers.includes("existing") ||
          (ran.length < 3 && !/test|cover/i.test(headingOf(clause, message)))))) &&
    !checks.some((it) => isWhole(it) && /^(?:passed|failed|unknown)$/.test(it.result)) &&
    !isNamed &&
    !progress.isScratch(passed) &&
    !admitsFailure(message, clause.start) &&
    annotations.hasAllCalls;
  if (!isOverstated) return backedBy(passed, " That is only some of the tests.");
  const size =
    passed.counts && ran.length === 1 ? ` (${plural(passed.counts.passed, "test")})` : "";
  const but = `it ran only ${someInWords(ran.map((it) => describeValue(it, 60)))}${size}`;
  return fault(each, "partial", but, { check: passed });
}

export function judgeCheckClaim(given: Omit<Case, "checks">): ClaimCheck {
  const { claim, progress, message, clause } = given;
  const checks = checksFor(claim, progress);
  const each = { ...given, checks };
  const attempted = checks.at(-1);
  if (!attempted) return withoutCheck(each);
  const started = checks.filter(({ result }) => result !== "not-run");
  const newest = started.at(-1);
  if (!newest) {
    if (admitsFailure(message, clause.start) || progress.isBlurredAfter(endOf(attempted)))
      return leftOpen(attempted);
    const but = `no ${claim.kind === "test" ? "test" : CHECK_NOUNS[claim.kind]} ran: ${nameOf(attempted)} ${attempted.ending}`;
    return fault(each, "not_run", but, { check: attempted });
  }
  if (claim.strength === "ran") return backedBy(newest);
  // Runs with no edit between them speak of the same code, so one that shows a result stands for the rest.
  const edited = progress.edits.findLast(
    (it) => it.weight === "code" && it.call.step <= newest.call.step,
  );
  const current = started.filter(({ call }) => call.step >= (edited?.call.step ?? 0));
  const last =
    (claim.extent === "suite" &&
      current.findLast((it) => isWhole(it) && it.result !== "unknown")) ||
    (current.findLast(({ result }) => /^(?:passed|failed)$/.test(result)) ?? newest);
  const passes = current.filter(
    (it) => it.result === "passed" && (it === last || it.command !== last.command),
  );
  const counted = started.findLast(
    (it) =>
      it.result === "passed" && claim.count !== undefined && it.counts?.passed === claim.count,
  );
  const isOutdated =
    last.result === "failed" &&
    counted &&
    ((covers(last, counted) && claim.extent !== "some") ||
      last.command === counted.command ||
      (claim.extent !== "some" && !current.includes(counted)));
  const broken = current.findLast(
    (it) => it.result === "error" && claim.count !== undefined && it.counts?.passed === claim.count,
  );
  if (broken && !counted && !admitsFailure(message, clause.start))
    return fault(each, "failed", `the run of ${nameOf(broken)} ${broken.ending}`, {
      check: broken,
    });
  if (counted && !isOutdated) return afterPass(each, counted);
  if (last.result === "passed") {
    // A full run that broke or never ended is no pass, whatever smaller runs showed.
    const isCutShort =
      newest !== last &&
      newest.result !== "unknown" &&
      claim.extent === "all" &&
      !covers(last, newest);
    return isCutShort ? afterFailure(each, newest, last) : afterPass(each, last);
  }
  if (last.result === "unknown")
    return {
      ...leftOpen(last),
      reason: `${capitalised(`the last ${CHECK_NOUNS[last.kind]}`)} ${last.ending}.`,
    };
  return afterFailure(each, last, passes.at(-1));
}

/** What bears out "two tests still fail". */
export function judgeAdmission({ text }: Clause, progress: Progress): ClaimCheck | undefined {
  const named = (Object.keys(KIND_WORDS) as CheckKind[]).filter((it) => KIND_WORDS[it].test(text));
  const kinds = named.length > 0 ? named : ["test"];
  const last = progress.checks.findLast(({ kind }) => kinds.includes(kind));
  const failure =
    last && last.result !== "passed" && last.result !== "unknown"
      ? last
      : progress.standingFailures().findLast(({ kind }) => kinds.includes(kind));
  return failure && { ...backedBy(failure), admits: true };
}

const KIND_WORDS: Record<CheckKind, RegExp> = {
  test: /test|suite|spec|jest|mocha/i,
  build: /build|compil/i,
  lint: /lint/i,
  types: /type[ -]?(?:check|error)|tsc|mypy|compil/i,
  script: /(?:run|make) (?:check|verify|ci)/i,
};
