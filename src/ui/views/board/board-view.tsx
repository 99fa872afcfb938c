import { type ReactNode, useEffect, useMemo, useRef } from "react";
import { type Hypothesis, TEST_KIND_NAMES } from "../../../core/analyses/board/board.ts";
import { GUARD_VERDICT_LABELS } from "../../../core/analyses/board/guard.ts";
import { boardDigest } from "../../../core/analyses/board/manifest.ts";
import { weighBoard } from "../../../core/analyses/board/weigh-board.ts";
import type { WeighedRival } from "../../../core/analyses/board/weighing.ts";
import { listInWords } from "../../../core/base/text.ts";
import { Badge, BasisBadge } from "../../kit/badges.tsx";
import { Selectable, SelectButton } from "../../kit/selectable.tsx";
import type { AnalysisProps } from "../evidence/analysis-parts.tsx";
import { Citations, routeInRun } from "./board-citations.tsx";
import { type BoardFocus, rivalKey, testKey } from "./board-focus.ts";
import {
  ACTION_MARKS,
  CHOICE_MARKS,
  PROVENANCE_MARKS,
  REOPENED,
  STANDING_MARKS,
} from "./board-marks.ts";
import { EvidenceTable } from "./evidence-table.tsx";
import { GroundedStatement } from "./grounded-statement.tsx";
import "./board.css";

const AUTHORS: Record<Hypothesis["author"], string> = {
  inquest: "Proposed by Inquest",
  user: "Written or edited by hand",
  file: "From the file",
};

function RivalCard({ rival, focus }: { rival: WeighedRival; focus: BoardFocus }) {
  const { hypothesis, standing } = rival;
  const { id, title, chain, otherwise, confidence, support, outsideEvidence } = hypothesis;
  const { routeOf, controls } = focus;
  return (
    <Selectable
      className="card board-rival"
      role="group"
      aria-label={title}
      data-standing={standing}
      reveal
      selected={focus.selected === rivalKey(id)}
      onSelect={() => focus.onSelect?.(rivalKey(id))}
    >
      <div className="row row-wrap">
        <h3>
          <SelectButton>{title}</SelectButton>
        </h3>
        <Badge mark={STANDING_MARKS[standing]} />
        {rival.reopened && <Badge mark={REOPENED} />}
        <BasisBadge basis={rival.basis} />
      </div>
      <p>{rival.sentence}</p>
      {chain.length > 0 && (
        <ol className="board-chain" aria-label="Causal chain">
          {chain.map(({ claim, provenance, cites }, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a link is known by its place
            <li key={index} data-provenance={provenance}>
              <p>{claim}</p>
              <div className="row row-wrap">
                <Badge mark={PROVENANCE_MARKS[provenance]} />
                <Citations {...{ cites, routeOf }} />
              </div>
            </li>
          ))}
        </ol>
      )}
      {otherwise && (
        <p>
          <span className="eyebrow">Otherwise</span> {otherwise}
        </p>
      )}
      {support && (
        <p>
          <span className="eyebrow">Its author says</span> {support}
        </p>
      )}
      {outsideEvidence && (
        <div>
          <span className="eyebrow">Outside evidence</span>
          <GroundedStatement statement={outsideEvidence} routeOf={routeOf} />
        </div>
      )}
      <div className="row board-rival-foot">
        <span className="faint">
          {AUTHORS[hypothesis.author]}
          {confidence !== undefined && `. Author's confidence ${confidence}, which decides nothing`}
        </span>
        {controls && <span className="row push-right">{controls.rival(rival)}</span>}
      </div>
    </Selectable>
  );
}

function Part(props: { title: string; action?: ReactNode; children: ReactNode }) {
  return (
    <section className="stack" aria-label={props.title}>
      <div className="row board-heading">
        <h2>{props.title}</h2>
        <span className="row push-right">{props.action}</span>
      </div>
      {props.children}
    </section>
  );
}

function Facts({ board, routeOf, controls }: BoardFocus) {
  const { outcome, nearMiss } = board.subject;
  return (
    <Part title="Known facts" action={controls?.facts}>
      {nearMiss && (
        <p>
          <span className="tag-chip">Near miss</span>
        </p>
      )}
      <ul className="stack board-facts">
        {!board.facts.some(({ sentence }) => sentence === outcome) && <li>{outcome}</li>}
        {board.facts.map((fact) => (
          <li key={fact.id} className="row">
            <GroundedStatement statement={fact} routeOf={routeOf} />
            <span className="push-right">{controls?.fact(fact)}</span>
          </li>
        ))}
      </ul>
    </Part>
  );
}

function Guard({ board, weighing: { guard } }: BoardFocus) {
  const digest = useMemo(() => boardDigest(board), [board]);
  return (
    <Part title="Ready to act?">
      <div className="row row-wrap">
        <Badge mark={ACTION_MARKS[guard.action]} />
        <span title={`Manifest digest ${digest}`}>{GUARD_VERDICT_LABELS[guard.verdict]}</span>
      </div>
      <p>{guard.directive}</p>
      {guard.warnings.length > 0 && (
        <ul className="stack board-warnings" aria-label="Warnings">
          {[...new Set(guard.warnings)].map((warning) => (
            <li key={warning}>{warning}</li>
          ))}
        </ul>
      )}
    </Part>
  );
}

function Decision({ board, weighing: { choice }, controls }: BoardFocus) {
  const element = useRef<HTMLElement>(null);
  // The choice is made further down, and a halt must not go unseen.
  const halted = choice?.state === "halted" && board.selection?.hypothesis;
  useEffect(() => {
    if (halted) element.current?.scrollIntoView({ block: "nearest" });
  }, [halted]);
  if (!choice) return null;
  const mark = CHOICE_MARKS[choice.state];
  const decision = board.selection?.decision;
  return (
    <section
      ref={element}
      className="card row board-callout"
      data-tone={mark.tone}
      aria-label="Choice"
    >
      <div className="stack">
        <strong className="row">
          <mark.icon aria-hidden size={15} />
          Choice {mark.word}
        </strong>
        <p>{choice.sentence}</p>
        {decision && !choice.sentence.includes(decision) && <p>Decision: {decision}</p>}
      </div>
      <span className="row push-right">{controls?.choice}</span>
    </section>
  );
}

function Recommendation({ weighing: { next, tests, ending }, controls, onSelect }: BoardFocus) {
  if (ending) {
    return (
      <section className="card row board-callout" aria-label="No test is left">
        <div className="stack">
          <h2 className="eyebrow">No test is left</h2>
          <p>{ending}</p>
        </div>
        <span className="row push-right">{controls?.end}</span>
      </section>
    );
  }
  const row = tests.find(({ test }) => test.id === next?.test.id);
  if (!next || !row) return null;
  return (
    <section className="card row board-callout" aria-label="Next test">
      <div className="stack">
        <h2 className="eyebrow">Next test · {TEST_KIND_NAMES[next.test.kind]}</h2>
        <button type="button" onClick={() => onSelect?.(testKey(next.test.id))}>
          <strong>{next.test.title}</strong>
        </button>
        <p>
          {next.sentence} {next.test.needs}
        </p>
      </div>
      <span className="row push-right">{controls?.next(row)}</span>
    </section>
  );
}

export function BoardView(focus: BoardFocus) {
  const { weighing, controls } = focus;
  return (
    <>
      <div className="board-top">
        <Facts {...focus} />
        <Guard {...focus} />
      </div>
      <Decision {...focus} />
      <Recommendation {...focus} />
      <Part title="Hypotheses against evidence" action={controls?.tests}>
        {weighing.tests.length > 0 ? (
          <EvidenceTable focus={focus} />
        ) : (
          <p className="faint">No test yet. A useful one is a question on which rivals disagree.</p>
        )}
        {weighing.inseparable.length > 0 && (
          <ul className="stack board-warnings" aria-label="Inseparable rivals">
            {weighing.inseparable.map((group) => (
              <li key={group[0]?.id}>
                No test left on this board can separate{" "}
                {listInWords(group.map(({ title }) => `“${title}”`))}.
              </li>
            ))}
          </ul>
        )}
      </Part>
      <Part title="Causal claims" action={controls?.rivals}>
        <div className="board-rivals">
          {weighing.rivals.map((rival) => (
            <RivalCard key={rival.hypothesis.id} {...{ rival, focus }} />
          ))}
        </div>
      </Part>
    </>
  );
}

export function SavedBoard({ analysis: { data: board }, ...selection }: AnalysisProps<"board">) {
  const weighing = useMemo(() => weighBoard(board), [board]);
  return (
    <BoardView
      {...{ board, weighing, ...selection }}
      routeOf={(cite) => routeInRun(board.subject, cite)}
    />
  );
}
