import { TriangleAlert, X } from "lucide-react";
import { useEffect, useMemo, useState } from "react";
import { describeProblem } from "../../../core/base/input-error.ts";
import { plural } from "../../../core/base/text.ts";
import { MAPPING_HINT } from "../../../core/formats/tables/mapping-hint.ts";
import { spendInWords } from "../../../core/llm/spend.ts";
import { sourceIdOf } from "../../../core/model/run-key.ts";
import { Button, IconButton } from "../../kit/button.tsx";
import { ProblemList } from "../../kit/problem-list.tsx";
import { navigate, useRoute } from "../../kit/routing/navigation.ts";
import type { Route } from "../../kit/routing/route.ts";
import { dismissProblems, dismissToast, type Toast, useActivity } from "../../state/activity.ts";
import {
  cancelSaved,
  isRunning,
  type JobState,
  savedKey,
  useIsBusy,
  useJobs,
} from "../../state/jobs.ts";
import { outdatedSources, refreshListings } from "../../state/listing-runs.ts";
import { useUpdate } from "../../state/offline.ts";
import { writesSettled } from "../../state/persistence.ts";
import { useStorageTrouble } from "../../state/storage-trouble.ts";
import { forgetUnread, lossSentence, unreadIn } from "../../state/unread.ts";
import { useWorkspace } from "../../state/workspace.ts";
import { StorageNotices } from "./storage-notices.tsx";

type Listed = Pick<JobState, "label" | "href" | "fraction" | "cancel" | "pause" | "spend">;

function JobRow({ label, href, fraction, pause, cancel, spend, note }: Listed & { note?: string }) {
  const isElsewhere = href.startsWith("#/") && href !== window.location.hash;
  return (
    <div className="row toast">
      {isElsewhere ? (
        <a className="link truncate" href={href}>
          {label}
        </a>
      ) : (
        <span className="truncate">{label}</span>
      )}
      <span className="push-right faint">{note}</span>
      {spend && <span className="faint">{spendInWords(spend)}</span>}
      <progress aria-label={label} value={fraction > 0 || note ? fraction : undefined} />
      {pause && !note && <Button onClick={pause}>Pause</Button>}
      <Button onClick={cancel}>Cancel</Button>
    </div>
  );
}

/** Running and paused work of every kind, but for that whose own controls are on screen. */
function JobList() {
  useRoute();
  const { jobs, saved, onScreen } = useJobs();
  const all = Object.values(jobs);
  const running = all.filter(isRunning);
  const hidden = new Set([onScreen, ...running.map(({ savedAs }) => savedAs)]);
  const paused = Object.values(saved).flatMap(({ unfinished, ...place }) =>
    unfinished && !hidden.has(savedKey(place))
      ? { ...unfinished, place, key: savedKey(place) }
      : [],
  );
  const hasFailed = (key: string) => all.some(({ savedAs, problem }) => savedAs === key && problem);
  return (
    <>
      {paused.length > 0 && (
        <details className="paused-jobs">
          <summary className="toast">{plural(paused.length, "paused job")}</summary>
          {paused.map(({ key, place, ...job }) => (
            <JobRow
              key={key}
              {...job}
              note={hasFailed(key) ? "Stopped by an error" : "Paused"}
              cancel={() => cancelSaved(place, job.label)}
            />
          ))}
        </details>
      )}
      {running
        .filter(({ savedAs }) => !savedAs || savedAs !== onScreen)
        .map((job) => (
          <JobRow key={job.id} {...job} note={job.phase === "pausing" ? "Pausing" : undefined} />
        ))}
    </>
  );
}

/** Their counts would be taken for counts of everything that was added. */
const OVER_ALL_RUNS: Route["view"][] = [
  "runs",
  "contract",
  "patterns",
  "compare",
  "trials",
  "search",
  "sources",
];

/** What could not be read. Unlike the alert after a drop, it stays for as long as that is so. */
function UnreadNotice() {
  const route = useRoute();
  const drops = useWorkspace((workspace) => workspace.drops);
  const listings = useWorkspace((workspace) => workspace.listings);
  const alerted = useActivity((activity) => activity.problems);
  const source = route.view === "run" ? sourceIdOf(route.run) : undefined;
  const isShown = source !== undefined || OVER_ALL_RUNS.includes(route.view);
  const found = useMemo(
    () =>
      source === undefined
        ? unreadIn({ drops, listings })
        : unreadIn({ drops: [], listings: listings.filter(({ sourceId }) => sourceId === source) }),
    [drops, listings, source],
  );
  const { unread, partlyRead } = found;
  const problems = unread.concat(partlyRead.flat());
  const inAlert = new Set(problems.length > 0 ? alerted.map(describeProblem) : []);
  if (!isShown || problems.every((each) => inAlert.has(describeProblem(each)))) return null;
  return (
    <section className="notice" data-tone="caution" aria-label="Not read">
      <TriangleAlert aria-hidden size={15} />
      <details open={problems.length === 1}>
        <summary>
          {source === undefined
            ? `${lossSentence(unread, partlyRead.length)} Runs or steps may be missing.`
            : "This run's file could be read only in part."}
        </summary>
        <ProblemList problems={problems} />
      </details>
      {unread.length > 0 && (
        <Button onClick={() => forgetUnread(unread.map(({ file }) => file))}>
          Go on without{" "}
          {unread.every(({ file }) => file === unread[0]?.file) ? "that file" : "them"}
        </Button>
      )}
    </section>
  );
}

async function reload(): Promise<void> {
  await writesSettled();
  window.location.reload();
}

/** Held back while a reload would lose something: a job, an undo, or work that is not stored. */
function UpdateOffer() {
  const isOffered = useUpdate((update) => update.isOffered);
  const isWorking = useJobs(({ jobs }) => Object.values(jobs).some(isRunning));
  const wouldLose = useActivity(({ toasts }) => toasts.some(({ undo }) => undo)) || isWorking;
  const { trouble } = useStorageTrouble();
  if (!isOffered || wouldLose || trouble) return null;
  return (
    <div className="row toast">
      A new version of Inquest is ready.
      <Button onClick={reload}>Reload</Button>
      <IconButton
        icon={X}
        label="Keep this version for now"
        onClick={() => useUpdate.setState({ isOffered: false })}
      />
    </div>
  );
}

function OutdatedNotice() {
  const outdated = useWorkspace((workspace) => outdatedSources(workspace).length);
  if (outdated === 0) return null;
  return (
    <div className="notice" data-tone="caution" role="status">
      <TriangleAlert aria-hidden size={15} />
      <p>The verdicts listed for {plural(outdated, "source")} are out of date.</p>
      <Button onClick={refreshListings}>Check again</Button>
    </div>
  );
}

/** What went wrong, across the top of the work. */
export function Notices() {
  const problems = useActivity((activity) => activity.problems);
  const idle = !useIsBusy();
  return (
    <>
      <StorageNotices />
      {problems.length > 0 && (
        <div className="notice" data-tone="bad" role="alert">
          <TriangleAlert aria-hidden size={15} />
          <ProblemList problems={problems} />
          {problems.some(({ problem }) => problem.includes(MAPPING_HINT)) && (
            <Button onClick={() => navigate({ view: "panel" })}>Open Panels</Button>
          )}
          <IconButton icon={X} label="Dismiss" onClick={dismissProblems} />
        </div>
      )}
      {idle && <UnreadNotice />}
      {idle && <OutdatedNotice />}
    </>
  );
}

const TOAST_MS = 6000;

/** Older offers to undo wait behind a button, so that they do not cover the work. */
const TOASTS_SHOWN = 2;

function Message({ toast }: { toast: Toast }) {
  useEffect(() => {
    // An offer to undo stays until the user answers it.
    if (toast.undo) return;
    const timer = setTimeout(() => dismissToast(toast), TOAST_MS);
    return () => clearTimeout(timer);
  }, [toast]);
  const undo = () => {
    dismissToast(toast);
    toast.undo?.();
  };
  return (
    <div className="row toast">
      <span className="truncate">{toast.message}</span>
      {toast.undo && <Button onClick={undo}>Undo</Button>}
      {toast.action && <Button onClick={toast.action.run}>{toast.action.label}</Button>}
      <IconButton icon={X} label="Dismiss message" onClick={() => dismissToast(toast)} />
    </div>
  );
}

/** Jobs and the latest news, floating at the foot of the window. */
export function ActivityTray() {
  const toasts = useActivity((activity) => activity.toasts);
  const [unfoldedAt, setUnfoldedAt] = useState<Toast>();
  const folded = unfoldedAt === toasts.at(-1) ? 0 : Math.max(0, toasts.length - TOASTS_SHOWN);
  return (
    <section className="tray" aria-label="Activity" aria-live="polite">
      <UpdateOffer />
      <JobList />
      {folded > 0 && (
        <div className="row toast">
          {plural(folded, "earlier change")} can be undone.
          <Button onClick={() => setUnfoldedAt(toasts.at(-1))}>Show</Button>
          <IconButton
            icon={X}
            label="Dismiss all messages"
            onClick={() => useActivity.setState({ toasts: [] })}
          />
        </div>
      )}
      {[...toasts.entries()].slice(folded).map(([position, toast]) => (
        <Message key={position} toast={toast} />
      ))}
    </section>
  );
}
