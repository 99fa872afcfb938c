import { useMemo } from "react";
import type { RunRecord } from "../../../core/audit/runs/run-record.ts";
import { STATUS_LABELS } from "../../../core/model/labels.ts";
import {
  type ClaimStatement,
  ofKind,
  RUN_STATUSES,
  statusOfClaim,
} from "../../../core/model/result.ts";
import type { StepIndex } from "../../../core/model/run.ts";
import { Badge } from "../../kit/badges.tsx";
import { PagedList } from "../../kit/paged-list.tsx";
import { Selectable, SelectButton } from "../../kit/selectable.tsx";
import { CLAIM_MARKS, markOf } from "../../kit/verdict-marks.ts";
import { plainQuote } from "../evidence/result-card.tsx";
import { claimFor, claimsBehind, type RunFocus, selectedClaim } from "../evidence/run-focus.ts";
import "./claim-list.css";

const MOST_LINKS = 3;
const FEW = 3;
const MOST_SHOWN = 8;

/** A fact that nothing speaks against is the least news. */
function isMinor({ data }: ClaimStatement): boolean {
  return data.says === "fact" && !data.finding && !data.misread;
}

/** Worst first, and supported facts last. */
function rankOf(claim: ClaimStatement): number {
  if (isMinor(claim)) return RUN_STATUSES.length + Number(claim.data.status === "supported");
  return RUN_STATUSES.indexOf(statusOfClaim(claim));
}

/** One entry for each fault, however often it was claimed. */
function listedClaims(record: RunRecord) {
  const claims = ofKind(record.results, "claim");
  const faults = new Set(claims.flatMap(({ data }) => data.finding ?? []));
  const checks = new Set(
    record.checkHistory?.flatMap((it) => (it.kind === "edits" ? [] : it.step)),
  );
  // "The tests pass" matters more than any line of a list of features.
  const isOfCheck = ({ data }: ClaimStatement) =>
    Number(data.evidence.some((it) => checks.has(it)));
  return [...faults]
    .flatMap((finding) => claimFor(record, finding) ?? [])
    .concat(claims.filter(({ data }) => !data.finding))
    .sort(
      (a, b) => rankOf(a) - rankOf(b) || b.data.step - a.data.step || isOfCheck(b) - isOfCheck(a),
    );
}

function stepName({ run }: RunRecord, index: StepIndex): string {
  const kind = run.steps[index]?.kind;
  return `${kind === "call" ? "Call" : kind === "response" ? "Result" : "Step"} ${index + 1}`;
}

interface ClaimCardProps {
  claim: ClaimStatement;
  focus: RunFocus;
  isDismissed: boolean;
}

function ClaimCard({ claim, focus, isDismissed }: ClaimCardProps) {
  const { record, onSelect } = focus;
  const { step, quote, evidence, finding } = claim.data;
  const selected = selectedClaim(focus);
  const isSelected =
    selected === claim || (finding !== undefined && selected?.data.finding === finding);
  const mark = markOf(claim);
  const said = finding ? claimsBehind(record, finding).map(({ data }) => data.step) : [step];
  const link = (index: StepIndex, name: string) => (
    <button
      key={index}
      type="button"
      className="link step-link"
      onClick={() => onSelect({ step: index })}
    >
      {name}
    </button>
  );
  const scrollToQuote = () =>
    document.querySelector(`.conversation [data-step="${step}"]`)?.scrollIntoView({ block: "end" });
  return (
    <Selectable
      className="claim"
      selected={isSelected}
      onSelect={() => onSelect({ result: claim.id })}
    >
      <Badge mark={mark} />
      <div>
        <SelectButton>
          <q>{plainQuote(quote)}</q>
        </SelectButton>
        <p className="claim-reason">
          {claim.sentence}
          {isDismissed && " You dismissed its finding."}
        </p>
        <p className="row row-wrap">
          {[...new Set(said)]
            .slice(0, MOST_LINKS)
            .map((index) => link(index, `Message ${index + 1}`))}
          {evidence.slice(0, MOST_LINKS).map((index) => link(index, stepName(record, index)))}
          {focus.askWhy?.(claim)}
          {isSelected && (
            <button type="button" className="link step-link push-right" onClick={scrollToQuote}>
              Show it in the conversation
            </button>
          )}
        </p>
      </div>
    </Selectable>
  );
}

interface ClaimListProps {
  focus: RunFocus;
  /** The ids of the findings that the user dismissed. */
  dismissed?: ReadonlySet<string>;
  /** How many to show before offering the rest. By default, the news. */
  first?: number;
}

/** What the agent told its user, and what the record says of each. */
export function ClaimList({ focus, dismissed, first }: ClaimListProps) {
  const claims = useMemo(() => listedClaims(focus.record), [focus.record]);
  if (claims.length === 0) return null;
  const news = claims.filter((claim) => !isMinor(claim));
  const troubles = news.filter((claim) => rankOf(claim) < RUN_STATUSES.indexOf("supported"));
  const shown = troubles.length > FEW ? troubles.length : Math.min(news.length || FEW, FEW);
  return (
    <section className="stack" aria-label="Claims">
      <h2>What the agent claimed</h2>
      <ul className="claim-counts faint">
        {RUN_STATUSES.map((status) => {
          const count = claims.filter((claim) => statusOfClaim(claim) === status).length;
          return (
            count > 0 && (
              <li key={status}>
                <strong>
                  {count} {STATUS_LABELS[status]}:
                </strong>{" "}
                {CLAIM_MARKS[status].meaning}
              </li>
            )
          );
        })}
      </ul>
      <PagedList
        key={shown}
        items={claims}
        itemKey={({ id }) => id}
        first={first ?? Math.min(MOST_SHOWN, shown)}
        className="claims"
      >
        {(claim) => (
          <ClaimCard
            {...{ claim, focus }}
            isDismissed={dismissed?.has(claim.data.finding ?? "") ?? false}
          />
        )}
      </PagedList>
    </section>
  );
}
