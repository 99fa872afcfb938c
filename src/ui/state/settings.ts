import { askedIn } from "../../core/analyses/ask/reviewed-rows.ts";
import {
  type AnswerMeaning,
  inferMeanings,
  meaningsFor,
} from "../../core/audit/annotate/answers.ts";
import type { AnswersToQuestion } from "../../core/audit/contracts/judge-asked-rule.ts";
import { quickHash } from "../../core/base/quick-hash.ts";
import { sourceIdOf } from "../../core/model/run-key.ts";
import { CONTRACT_DRAFT, type Listing } from "../../storage/database.ts";
import { ANALYSIS_BUILD } from "../../workers/pools.ts";
import type { StoredSettings } from "../../workers/stored-settings.ts";
import { stateFilesIn } from "./state-files.ts";
import { useWorkspace, type Workspace } from "./workspace.ts";

let latest: StoredSettings | undefined;

let inferred: { from: Listing[]; meanings: AnswerMeaning[] } | undefined;

const seenIn = new WeakMap<Listing, ReturnType<typeof answersOf>>();

function answersOf(runs: Listing["runs"]) {
  return runs.flatMap(({ answers }) => (answers ? [answers] : []));
}

function meaningsIn(listings: Listing[]): AnswerMeaning[] {
  if (inferred?.from === listings) return inferred.meanings;
  const seen = listings.flatMap((listing) => {
    // One that is still arriving grows, and has no stamp yet.
    if (!listing.builtWith) return [];
    const answers = seenIn.get(listing) ?? answersOf(listing.runs);
    seenIn.set(listing, answers);
    return answers;
  });
  const isAnyUnclear = seen.some((answers) => answers.some(({ signature }) => signature));
  inferred = { from: listings, meanings: isAnyUnclear ? inferMeanings(seen) : [] };
  return inferred.meanings;
}

const stamps = new WeakMap<AnswersToQuestion, string>();

/** The user's checks are left out, since they change no verdict. */
function answersStamp(asked: AnswersToQuestion): string {
  const stamp =
    stamps.get(asked) ??
    quickHash(asked.question + asked.runs.map(({ digest, answer }) => [digest, answer]));
  stamps.set(asked, stamp);
  return stamp;
}

/** All that one source's listing depends on, so that a change spares the sources it leaves alone. */
export function listingStamp(
  { sourceId, runs, own }: Pick<Listing, "sourceId" | "runs" | "own">,
  { sharedStamp, answers, misread }: StoredSettings,
): string {
  const fromRuns = answers.filter(({ by }) => by === "other-runs");
  const ofSource = [
    ...(fromRuns.length > 0 ? meaningsFor(fromRuns, answersOf(own?.runs ?? runs)) : []),
    ...misread.filter(({ run }) => sourceIdOf(run) === sourceId),
  ];
  return sharedStamp + JSON.stringify(ofSource);
}

/** All that a verdict depends on besides its source. The same object while nothing changes. */
function settingsOf(workspace: Workspace): StoredSettings {
  const { toolRoles: choices, drafts, dismissals, sources, listings } = workspace;
  const roles = choices.flatMap(({ tool, role }) => (role ? [[tool, role] as const] : [])).sort();
  const chosen = choices
    .toSorted((a, b) => (a.tool < b.tool ? -1 : 1))
    .flatMap(({ tool, answers = [] }) => answers.map((answer) => ({ ...answer, tool })));
  const answers = chosen.concat(meaningsIn(listings));
  const misread = dismissals
    .filter((each) => "misread" in each)
    .sort((a, b) => (a.id < b.id ? -1 : 1))
    .map(({ run, misread }) => ({ run, ...misread }));
  const contractText = drafts.find(({ id }) => id === CONTRACT_DRAFT)?.text;
  const questions = /"ask"\s*:/.test(contractText ?? "") ? askedIn(workspace.analyses) : [];
  const snapshotIds = listings
    .flatMap(({ sourceId, reading }) => (reading.document === "snapshot" ? [sourceId] : []))
    .sort();
  const stateFiles = stateFilesIn(workspace);
  const isStateUsed = stateFiles.some(
    ({ isOfCode }) => isOfCode || /"rows"\s*:/.test(contractText ?? ""),
  );
  const isTrace = ({ runs, own, builtWith }: Listing) =>
    (own?.runs ?? runs).length > 0 && builtWith;
  const traceIds = new Set(
    stateFiles.length > 0 ? listings.filter(isTrace).map(({ sourceId }) => sourceId) : [],
  );
  // A file that is followed grows under the same id.
  const tracedBytes = sources.reduce(
    (sum, { id, file }) => sum + (traceIds.has(id) ? file.size : 0),
    0,
  );
  const ofState = quickHash(
    JSON.stringify([
      stateFiles.map(({ id, isBefore, version, isOlder }) => [id, isBefore, version, isOlder]),
      [...traceIds].sort(),
      tracedBytes,
    ]),
  );
  const traced = snapshotIds.length > 0 ? listings.filter(({ runs }) => runs.length > 0) : [];
  // Every listing keeps the stamp, so the sources go into it as a sum, which ignores their order.
  const tracesSum = traced.reduce(
    (sum, { sourceId, runs }) => sum + Number.parseInt(quickHash(sourceId + runs.length), 36),
    0,
  );
  const sharedStamp = JSON.stringify([
    ANALYSIS_BUILD,
    roles,
    chosen,
    contractText,
    snapshotIds,
    tracesSum,
    isStateUsed && ofState,
    ...questions.map(({ data }) => answersStamp(data)),
  ]);
  const stamp = sharedStamp + JSON.stringify([answers, misread, ofState]);
  if (latest?.stamp !== stamp) {
    const snapshotFiles = snapshotIds.flatMap((id) => sources.find((each) => each.id === id) ?? []);
    const paths = new Map(sources.map(({ id, path }) => [id, path]));
    const traces = traced.map(({ sourceId, runs }) => ({
      path: paths.get(sourceId) ?? "",
      runIds: runs.map(({ id }) => id),
    }));
    latest = {
      stamp,
      sharedStamp,
      toolRoles: Object.fromEntries(roles),
      answers,
      misread,
      contractText,
      asked: questions.map(({ data }) => data),
      snapshotFiles,
      traces,
      stateFiles,
      isStateUsed,
      traceFiles: sources.filter(({ id }) => traceIds.has(id)),
    };
  }
  return latest;
}

export function currentSettings(): StoredSettings {
  return settingsOf(useWorkspace.getState());
}

export function useSettings(): StoredSettings {
  return useWorkspace(settingsOf);
}
