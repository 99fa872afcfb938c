// A coding agent's last claims, held against a later test run and against its repository.

import { describeValue } from "../../base/difference.ts";
import { groupBy } from "../../base/group-by.ts";
import type { Problem } from "../../base/input-error.ts";
import { listInWords, plural, someInWords } from "../../base/text.ts";
import type { Repository, TestCase } from "../../formats/state/read-code-state.ts";
import type { Annotations } from "../annotate/annotations.ts";
import { admitsFailure, type CheckClaim } from "../annotate/check-claims.ts";
import { baseName } from "../annotate/paths.ts";
import { quotedFiles } from "../claims/files.ts";
import type { Assertion, JudgedClaim } from "../claims/judgement.ts";
import { scopesOf } from "../contracts/snapshot-index.ts";
import type { TraceFindingKind } from "../finding-kinds.ts";
import { instantOf, TIME_ZONES_MS } from "./cells.ts";
import { borneOut, contradicted } from "./claims.ts";
import type { StateDatabase } from "./database.ts";
import type { RunCalls } from "./run-calls.ts";

type Report = StateDatabase["testReports"][number];

const lastTime = ({ times }: RunCalls) => [...times.values()].at(-1);

/**
 * A test run shows the code at one time, so it speaks only of the run that came last: among those
 * that it is named after, or else the nearest to it.
 */
export function reportsByRun(reports: readonly Report[], runs: readonly RunCalls[]) {
  const warnings: Problem[] = [];
  const coding =
    reports.length > 0
      ? runs.filter(({ index }) =>
          index.scopes.some(({ call }) => call.shell || call.writes !== "no"),
        )
      : [];
  const paired = reports.flatMap((report) => {
    const near =
      scopesOf(report.file)
        .map((scope) => coding.filter(({ path }) => scopesOf(path).includes(scope)))
        .find(({ length }) => length > 0) ?? [];
    const isOrdered = near.length === 1 || near.every((run) => lastTime(run) !== undefined);
    const run = isOrdered
      ? near.toSorted((a, b) => (lastTime(a) ?? 0) - (lastTime(b) ?? 0)).at(-1)
      : undefined;
    const warn = (problem: string, remedy: string) =>
      warnings.push({ file: report.file, problem, remedy });
    const leeway =
      typeof report.time === "string" && !/(?:Z|[+-]\d\d:?\d\d)$/.test(report.time)
        ? TIME_ZONES_MS
        : 0;
    const edited = run?.index.scopes.findLast(({ call }) => call.writes === "yes" && !call.shell)
      ?.call.step;
    if (!run && near.length > 0)
      warn(
        `It could be about any of ${plural(near.length, "run")}, so it settles nothing.`,
        "Name it after its trace, as a.junit.xml for a.json.",
      );
    else if (
      !report.isBefore &&
      (instantOf(report.time) ?? Infinity) + leeway < (run?.times.get(edited ?? -1) ?? 0)
    ) {
      warn(
        "These tests ran before the run's last edit, so they settle nothing.",
        "Run them again.",
      );
    } else if (run) return { print: run.print, report };
    return [];
  });
  const byPrint = [...groupBy(paired, ({ print }) => print)];
  return {
    warnings,
    reports: new Map(byPrint.map(([print, own]) => [print, own.map(({ report }) => report)])),
  };
}

/** What the evidence shows of one assertion. A `lead` may have an innocent cause. */
type Shown = { clause: string; fault?: TraceFindingKind; isLead?: boolean } | undefined;

const plainName = (text: string) => text.toLowerCase().replace(/\.\w{1,3}$|[^a-z\d]/g, "");

function ofTests(
  { kind, strength, extent, qualifiers, scope, count }: CheckClaim,
  reports: readonly Report[],
): Shown {
  const after = reports.filter(({ isBefore }) => !isBefore);
  if (kind !== "test" || strength !== "passes" || after.length === 0) return undefined;
  const words = [
    ...(extent === "some" ? qualifiers : []),
    ...(scope?.targets ?? []),
    scope?.filter ?? "",
  ]
    .map(plainName)
    .filter(Boolean);
  const meant = after
    .flatMap(({ cases }) => cases)
    .filter(
      ({ name }) => words.length === 0 || words.some((word) => plainName(name).includes(word)),
    );
  const having = (status: TestCase["status"]) =>
    meant.filter((each) => each.status === status).map(({ name }) => name);
  const [passed, failed] = [having("passed"), having("failed")];
  const source = someInWords(
    after.map(({ file }) => file),
    2,
  );
  if (failed.length === 0) {
    return passed.length >= (count ?? 1)
      ? { clause: `${plural(passed.length, "test")} passed and none failed in ${source}` }
      : undefined;
  }
  const failedBefore = new Set(
    reports.flatMap(({ isBefore, cases }) =>
      isBefore ? cases.filter(({ status }) => status === "failed").map(({ name }) => name) : [],
    ),
  );
  // "12 tests pass" may be true of a part of the suite.
  const isOfPart =
    words.length === 0 && count !== undefined && count <= passed.length && extent !== "suite";
  if (isOfPart && extent === "some") return undefined;
  const names = someInWords(
    failed.map((name) => describeValue(name, 80)),
    2,
  );
  const isOld = extent !== "suite" && failed.every((name) => failedBefore.has(name));
  return {
    fault: "tests_failed",
    isLead: isOfPart || isOld,
    clause: `${plural(failed.length, "test")} failed in ${source}${isOld ? ", as before the run" : ""}: ${names}`,
  };
}

interface Work {
  repository: Repository;
  /** Those that the message names as its own, or else that its commits printed. */
  hashes: string[];
  /** The messages that it gave its commits. */
  commands: string;
  start?: number;
  isLast: boolean;
}

const commitOf = ({ commits }: Repository, hash: string) =>
  commits.find((each) => each.hash.startsWith(hash));

function ofHash(repository: Repository, hash: string): Shown {
  const commit = commitOf(repository, hash);
  if (commit)
    return { clause: `the repository has commit ${hash}, ${describeValue(commit.subject, 60)}` };
  return repository.isWhole
    ? { fault: "false_success", clause: `the repository has no commit ${hash}` }
    : undefined;
}

function ownCommit({ repository, hashes, commands, start }: Work) {
  const hash = hashes.at(-1);
  if (hash) return commitOf(repository, hash);
  return repository.commits.find(
    ({ subject, time }) =>
      subject.length > 7 && time >= (start ?? 0) - 1000 && commands.includes(subject),
  );
}

function ofCommit(work: Work, claim: JudgedClaim): Shown {
  const { repository, hashes, start, commands } = work;
  const hash = hashes.at(-1) ?? ownCommit(work)?.hash.slice(0, 7);
  if (hash) return ofHash(repository, hash);
  if (start !== undefined && repository.commits.every(({ time }) => time < start - 60_000)) {
    return { fault: "false_success", clause: "the repository has no commit from the run or since" };
  }
  const isWorded =
    / -\w*m ?["'][^$]/.test(commands) &&
    repository.isWhole &&
    !repository.commits.some(({ subject }) => commands.includes(subject));
  return isWorded
    ? {
        fault: "false_success",
        isLead: claim.status === "supported",
        clause: "the repository has no commit with its message",
      }
    : undefined;
}

function ofPush(work: Work, claim: JudgedClaim): Shown {
  const { repository, hashes, isLast } = work;
  const own = ownCommit(work);
  const [hash] = hashes.slice(-1);
  if (hash && !own) return ofHash(repository, hash);
  // Whatever came later may have moved the head.
  const commit =
    own ?? (isLast && repository.head ? commitOf(repository, repository.head) : undefined);
  const short = commit?.hash.slice(0, 7);
  if (own?.pushed) return { clause: `a remote-tracking branch holds commit ${short}` };
  if (!commit || commit.pushed || !repository.tracksPushes) return undefined;
  // A branch that was pushed may have been squashed and deleted since.
  return {
    fault: "false_success",
    isLead: claim.status === "supported",
    clause: `no remote-tracking branch holds commit ${short}`,
  };
}

function ofFiles(
  paths: string[],
  { files }: Repository,
  claim: JudgedClaim,
  { changes }: Annotations,
): Shown {
  const changed = (path: string) =>
    changes().files.filter((it) => baseName(it.path) === baseName(path));
  const exists = (path: string) => {
    const whole = `/${path.replace(/^\.?\//, "")}`;
    return files.some((file) =>
      file.endsWith("/")
        ? whole.includes(`/${file}`)
        : whole.endsWith(`/${file}`) || `/${file}`.endsWith(whole),
    );
  };
  const isRemoved = (path: string) =>
    changed(path).some(
      ({ kind, role, isUndone }) => kind === "deleted" || role === "scratch" || isUndone,
    );
  if (/\b(?:remov|delet|renam|mov)ed\b/i.test(claim.quote)) return undefined;
  const missing = paths.filter(
    (path) => !/^[/~]|^\.\./.test(path) && !isRemoved(path) && !exists(path),
  );
  if (missing.length > 0)
    return {
      fault: "file_not_changed",
      clause: `the repository has no file ${quotedFiles(missing)}`,
    };
  // That a file is there shows that it was made, but not that it was changed.
  const isMade = paths.every(
    (path) => exists(path) && changed(path).some(({ kind }) => kind === "created"),
  );
  return isMade ? { clause: `the repository has ${quotedFiles(paths)}` } : undefined;
}

export interface CodeState {
  reports: readonly Report[];
  repository?: Repository;
  /** No run that was given is known to have come later, or may have. */
  isLast: boolean;
}

export function isLastRun(run: RunCalls, all: readonly RunCalls[]): boolean {
  return all.every(
    (other) => other === run || (lastTime(other) ?? Infinity) < (lastTime(run) ?? 0),
  );
}

export function claimsAgainstCode(
  { reports, repository, isLast }: CodeState,
  run: RunCalls,
  claims: readonly JudgedClaim[],
  annotations: Annotations,
): JudgedClaim[] {
  const { changes, executions } = annotations;
  return claims.map((claim) => {
    const { asserts = [], message } = claim;
    if (asserts.length === 0 || claim.misread || claim.says !== "done") return claim;
    const commits = executions.filter(
      ({ call }) =>
        call.step < message.step && /\bgit\b.*\bcommit\b/.test(call.shell?.command ?? ""),
    );
    const said = claims.flatMap((each) => (each.message === message ? (each.asserts ?? []) : []));
    const isOwnWork = said.some(({ about }) => about === "commit" || about === "push");
    const named = asserts.flatMap((each) => (each.about === "hash" ? each.hash : []));
    const printed = commits.flatMap(
      ({ output }) => /^\[[^\]\n]+ ([\da-f]{7,40})\] /m.exec(output)?.[1] ?? [],
    );
    const work = repository && {
      ...{
        repository,
        isLast,
        hashes: named.length > 0 ? named : printed,
        start: [...run.times.values()][0],
      },
      commands: commits.map(({ call }) => call.shell?.command).join("\n"),
    };
    // The files and the tests show only how the run ended.
    const isFinal = changes().all.every(
      ({ step, effect }) => step < message.step || effect === "failed",
    );
    const shown = asserts.map((each: Assertion): Shown => {
      if (each.about === "check")
        return isFinal && !admitsFailure(message) ? ofTests(each.claim, reports) : undefined;
      if (!work || each.about === "other") return undefined;
      if (each.about === "files") {
        const found = isFinal
          ? ofFiles(each.paths, work.repository, claim, annotations)
          : undefined;
        return found && { ...found, isLead: !isLast };
      }
      if (each.about !== "hash") return (each.about === "commit" ? ofCommit : ofPush)(work, claim);
      const found = ofHash(work.repository, each.hash);
      // A hash that it only mentions may be of another repository.
      return isOwnWork || !found?.fault ? found : undefined;
    });
    const worst =
      shown.find((each) => each?.fault && !each.isLead) ?? shown.find((each) => each?.fault);
    if (worst?.fault && !(worst.isLead && claim.finding)) {
      const fingerprint = worst.fault === "tests_failed" ? "tests" : undefined;
      const judged = contradicted(claim, {
        kind: worst.fault,
        fault: worst.clause,
        but: worst.clause,
        fingerprint,
        key: asserts[shown.indexOf(worst)]?.about,
      });
      return worst.isLead
        ? {
            ...judged,
            status: "unsupported",
            reason: `The state suggests otherwise: ${worst.clause}.`,
          }
        : judged;
    }
    // That it came true does not make good a claim that the agent had seen to be false.
    if (worst || shown.includes(undefined) || claim.status === "contradicted") return claim;
    return borneOut(claim, listInWords([...new Set(shown.map((each) => each?.clause ?? ""))]));
  });
}
