import { MessageCircleQuestion, Wrench } from "lucide-react";
import { modelTurns, turnBehind } from "../../../core/analyses/why/turns.ts";
import { canTryFix, type Pattern, patternName } from "../../../core/audit/runs/patterns.ts";
import type { RunRecord } from "../../../core/audit/runs/run-record.ts";
import type { Statement } from "../../../core/model/result.ts";
import type { Selection } from "../../../core/model/selection.ts";
import { hrefOf, type Route } from "../../kit/routing/route.ts";
import { selectedStep } from "../evidence/run-focus.ts";

function TryFixLink(route: Omit<Route<"fix">, "view">) {
  return (
    <a className="row link" href={hrefOf({ ...route, view: "fix" })}>
      <Wrench aria-hidden size={14} />
      Would a change fix it?
    </a>
  );
}

export function TryFixOnPattern({
  pattern,
  route,
}: {
  pattern: Pattern;
  route: Route<"patterns">;
}) {
  if (!canTryFix(pattern)) return null;
  const choices = { pattern: pattern.key, source: route.source, q: route.q || undefined };
  return (
    <a
      className="link faint-link pattern-fix"
      href={hrefOf({ view: "fix", run: "", choices })}
      aria-label={`Try a fix for ${patternName(pattern)}`}
    >
      Try a fix
    </a>
  );
}

interface AskWhyProps {
  record: RunRecord;
  selection?: Selection;
}

/** Every card has a link, and finding the turns takes a pass over the whole run. */
const turnsByRun = new WeakMap<RunRecord["run"], ReturnType<typeof modelTurns>>();

function turnAsked({ record, selection }: AskWhyProps) {
  const turns = turnsByRun.get(record.run) ?? modelTurns(record.run);
  turnsByRun.set(record.run, turns);
  const selected = selectedStep(selection);
  const result = record.results.find(
    ({ id }) => selection && "result" in selection && id === selection.result,
  );
  const own = turns.find(({ steps }) => steps.includes(selected ?? -1));
  const isAsked = result?.kind === "claim" || result?.kind === "finding";
  const found = isAsked
    ? turnBehind(turns, result, record.results)
    : own && { turn: own, step: selected };
  const href = hrefOf({ view: "why", run: record.key, step: found?.step, choices: {} });
  return { hasTurns: turns.length > 0, ...found, href };
}

/** For the card of a finding or a claim. */
export function AskWhyLink({ record, result }: { record: RunRecord; result: Statement }) {
  const { turn, href } = turnAsked({ record, selection: { result: result.id } });
  return (
    turn && (
      <a className="link step-link" href={href} onClick={(event) => event.stopPropagation()}>
        Why?
      </a>
    )
  );
}

/** For the inspector. */
export function AskWhy(props: AskWhyProps) {
  const { turn, step, href } = turnAsked(props);
  if (!turn) return null;
  return (
    <>
      <a className="row link" href={href}>
        <MessageCircleQuestion aria-hidden size={14} />
        {turn.action.calls.length > 0 ? "Why did it make this call?" : "Why did it say this?"}
      </a>
      <TryFixLink run={props.record.key} step={step} choices={{}} />
    </>
  );
}

/** For the title bar. With no turn selected, it leads to the choice of one. */
export function AskWhyButton(props: AskWhyProps) {
  const { hasTurns, href } = turnAsked(props);
  if (!hasTurns) return null;
  return (
    <a className="button" href={href}>
      <MessageCircleQuestion aria-hidden size={14} />
      Ask why
    </a>
  );
}
