import { ArrowRight, Check, X } from "lucide-react";
import { useMemo } from "react";
import { itemsOf } from "../../../core/analyses/why/decision.ts";
import { ablatedRequest, itemOfPiece } from "../../../core/analyses/why/sentences.ts";
import type { WhyFindings, WhyReply } from "../../../core/analyses/why/why.ts";
import { summariseWhy } from "../../../core/analyses/why/why-summary.ts";
import { isSuspect } from "../../../core/attribution/search/suspect.ts";
import { listInWords, plural } from "../../../core/base/text.ts";
import { ofKind } from "../../../core/model/result.ts";
import { BasisBadge } from "../../kit/badges.tsx";
import { RolloutList } from "../../kit/rollout-list.tsx";
import { hrefOf, type Route } from "../../kit/routing/route.ts";
import { mark } from "../../kit/verdict-marks.ts";
import { useAnalyses } from "../../state/analyses.ts";
import { JsonDetails } from "./send-preview.tsx";
import { ActionView } from "./shaded-conversation.tsx";
import { changed, choose, saveWhy, type WhyState, type WhyWork } from "./use-why.ts";
import { WhyView } from "./why-view.tsx";

const NAMING = {
  one: "reply",
  many: "replies",
  marks: {
    bad: mark("met", Check, "bad", "The model took the target action."),
    good: mark("not met", X, "neutral", "The model did something else."),
  },
};

const WORDS = {
  held: "Parts kept",
  figure: "Items removed",
  with: "With it",
  without: "Without it",
};

interface ReplyListProps {
  findings: WhyFindings;
  replies: readonly WhyReply[];
  /** Both are absent for the resends of the intact request. */
  round?: number;
  section?: string;
  /** The reply that is open, counted from 1 over all rounds. */
  number?: number;
  hrefTo(number: number): string;
  graphHref?: string;
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

function Reply({
  reply,
  number,
  findings,
}: {
  reply: WhyReply;
  number: number;
  findings: WhyFindings;
}) {
  const { request } = findings.plan;
  const gone = new Set(reply.removed);
  const touched = new Set(reply.removed.map(itemOfPiece));
  const titles = itemsOf(request).flatMap(({ id, title }) =>
    touched.has(id) ? title.replace(/^The /, gone.has(id) ? "the " : "some of the ") : [],
  );
  return (
    <section className="card stack" aria-label={`Reply ${number}`} ref={reveal}>
      <h2>
        Reply {number}: it {reply.action}
      </h2>
      {reply.reply && <ActionView action={reply.reply} />}
      <p className="faint">
        {titles.length > 0 ? `Removed: ${listInWords(titles)}.` : "Nothing was removed."}
      </p>
      <JsonDetails
        summary="Show what it was given"
        value={ablatedRequest(request, reply.removed)}
      />
    </section>
  );
}

/** The replies on which one estimate rests. */
function ReplyList({ findings, replies, round, section, number, ...links }: ReplyListProps) {
  const played = round === undefined ? undefined : findings.rounds[round];
  const sections = played?.sections ?? (findings.causes ? [] : findings.plan.sections);
  const suspect = played?.attribution.players.find(({ id }) => id === section);
  const tested = suspect && isSuspect(suspect) && [...suspect.with.draws, ...suspect.without.draws];
  const isBehind = (reply: WhyReply, position: number) => {
    if (tested) return tested.includes(position);
    return findings.causes ? reply.removed.length === 0 : reply.round === round;
  };
  const listed = replies
    .map((reply, position) => ({ ...reply, number: position + 1 }))
    .filter(isBehind)
    // The last batch may hold replies that came after the estimates had settled.
    .slice(0, played?.attribution.rollouts)
    .map(({ number, value, action, removed }) => ({
      number,
      value,
      reason: action,
      figure: removed.length,
      held: sections.map(({ items }) => !removed.map(itemOfPiece).includes(items[0] ?? "")),
    }));
  const open = number === undefined ? undefined : replies[number - 1];
  return (
    <>
      <RolloutList
        players={sections}
        player={sections.findIndex(({ id }) => id === section)}
        played={listed}
        words={WORDS}
        naming={NAMING}
        {...links}
      />
      {open && number && <Reply key={number} reply={open} {...{ number, findings }} />}
    </>
  );
}

const INTACT = "intact";

interface WhyAnswerProps {
  route: Route<"why">;
  work: WhyWork;
  state: WhyState;
  findings: WhyFindings;
}

export function WhyAnswer({ route, work, state, findings }: WhyAnswerProps) {
  const { replies = [], phase } = state;
  const summary = useMemo(() => summariseWhy(findings), [findings]);
  const saved = useAnalyses().find(({ id }) => id === work.id);
  const isSaved = saved?.kind === "why" && saved.data.calls >= findings.calls;
  const hasEstimates = summary.rounds.some(({ effects }) => summary.causes || effects.length > 0);
  const part = findings.causes?.find(({ role }) => role === "tipped")?.id;
  const fixHref = hrefOf({
    ...changed(route, {
      calls: undefined,
      method: undefined,
      width: undefined,
      part,
    }),
    view: "fix",
  });
  const { open, reply } = route.choices;
  const round = Number(route.choices.round ?? 1) - 1;
  const isOpen = summary.rounds[round]?.effects.some(({ id }) => id === open);
  const graphHref = (section?: string) => {
    const results = isSaved ? (saved.parts[route.run] ?? []) : [];
    const [result] = section
      ? results.filter(({ id }) => id.endsWith(`-${section}`))
      : ofKind(results, "estimate").sort((a, b) => b.data.value - a.data.value);
    return (
      result &&
      hrefOf({ view: "run", run: route.run, tab: "graph", selection: { result: result.id } })
    );
  };
  const strongest = graphHref();
  const list = {
    findings,
    replies,
    number: reply === undefined ? undefined : Number(reply),
    hrefTo: (number: number) =>
      hrefOf({ ...route, choices: { ...route.choices, reply: String(number) } }),
  };
  const onOpen = (index: number, id: string) =>
    choose(
      route,
      index === round && id === open
        ? {}
        : { open: id, round: index > 0 ? String(index + 1) : undefined },
    );
  return (
    <>
      <div className="stack">
        <p className="answer">{findings.sentence}</p>
        {hasEstimates && (
          <div className="row row-wrap why-next">
            <span className="row faint">
              <BasisBadge basis="estimated" /> from {plural(findings.calls, "reply", "replies")}
            </span>
            <span className="push-right" />
            {isSaved && (
              <a className="link" href={hrefOf({ view: "analysis", id: work.id })}>
                Saved analysis
              </a>
            )}
            {strongest && (
              <a className="link" href={strongest}>
                On the run's graph
              </a>
            )}
            {phase === "resting" && !isSaved && (
              <button
                type="button"
                className="link"
                onClick={() => saveWhy(work, findings, state.href)}
              >
                Save for the report
              </button>
            )}
            {phase === "resting" && (
              <a className="button" href={fixHref}>
                Try a fix <ArrowRight aria-hidden size={14} />
              </a>
            )}
          </div>
        )}
        {findings.status === "budget" && (
          <p className="faint">
            Raise “Call limit” to go on. A stored reply is not asked for again.
          </p>
        )}
      </div>
      <WhyView
        summary={summary}
        onOpen={onOpen}
        causeActions={({ id }) => (
          <button type="button" className="link" onClick={() => onOpen(0, id)}>
            {id === open ? "Hide the replies" : "Show every reply"}
          </button>
        )}
        opened={
          open && isOpen
            ? {
                round,
                id: open,
                replies: (
                  <ReplyList
                    key={open}
                    {...list}
                    round={round}
                    section={open}
                    graphHref={graphHref(open)}
                  />
                ),
              }
            : undefined
        }
        resends={{
          link: (
            <a
              className="link"
              href={hrefOf(changed(route, open === INTACT ? {} : { open: INTACT }))}
            >
              {open === INTACT ? "Hide" : "Show"}&nbsp;those&nbsp;replies
            </a>
          ),
          replies: open === INTACT && <ReplyList {...list} />,
        }}
      />
    </>
  );
}
