import { Check, X } from "lucide-react";
import { useRef } from "react";
import { confirmedCorrection } from "../../../core/analyses/ask/ask.ts";
import { askedIn } from "../../../core/analyses/ask/reviewed-rows.ts";
import { CHECKS, markOfTag, type RunMark } from "../../../core/audit/runs/marks.ts";
import { capitalised } from "../../../core/base/text.ts";
import type { RunKey } from "../../../core/model/run-key.ts";
import { Button } from "../../kit/button.tsx";
import { hrefOf, type Route } from "../../kit/routing/route.ts";
import { useShortcuts } from "../../kit/shortcuts.ts";
import { checkRun, isMarkOrNote, markRuns } from "../../state/review.ts";
import { useWorkspace } from "../../state/workspace.ts";
import { Quotes } from "./ask-view.tsx";
import "./review.css";

function MarkBar({ run }: { run: RunKey }) {
  const tag = useWorkspace(({ tags }) =>
    tags.find((each) => each.run === run && isMarkOrNote(each)),
  );
  const mark = tag && markOfTag(tag.name);
  const field = useRef<HTMLInputElement>(null);
  const set = (value: RunMark) => markRuns(new Map([[run, { value }]]));
  const toggle = (value: RunMark) =>
    value === mark ? markRuns(new Map([[run, { value: null }]]), "Removed the mark.") : set(value);
  // On many keyboards "=" is "+" without Shift.
  useShortcuts({
    "+": () => set("pass"),
    "=": () => set("pass"),
    "-": () => set("fail"),
    n: () => field.current?.focus(),
    N: () => field.current?.focus(),
  });
  return (
    <fieldset className="row review-bar" aria-label="Your mark">
      <span className="faint">Your mark</span>
      <Button
        icon={Check}
        aria-pressed={mark === "pass"}
        aria-keyshortcuts="Plus"
        onClick={() => toggle("pass")}
      >
        Pass <kbd>+</kbd>
      </Button>
      <Button
        icon={X}
        aria-pressed={mark === "fail"}
        aria-keyshortcuts="-"
        onClick={() => toggle("fail")}
      >
        Fail <kbd>−</kbd>
      </Button>
      <input
        ref={field}
        className="field"
        aria-label="Your note"
        placeholder="What did you see? (N)"
        value={tag?.note ?? ""}
        onChange={({ target }) => markRuns(new Map([[run, { note: target.value }]]))}
        onKeyDown={({ key, currentTarget }) =>
          (key === "Enter" || key === "Escape") && currentTarget.blur()
        }
      />
    </fieldset>
  );
}

/** The model's answer is shown only after the user's, which it would otherwise sway. */
function CheckBar({ route }: { route: Route<"run"> }) {
  const analyses = useWorkspace((workspace) => workspace.analyses);
  const { data } = askedIn(analyses).find(({ id }) => id === route.asked) ?? {};
  const asked = data?.runs.find(({ key }) => key === route.run);
  const check = (given: (typeof CHECKS)[number] | undefined) =>
    data && asked && checkRun(route.run, data.question, given);
  useShortcuts({ y: () => check("yes"), n: () => check("no") });
  if (!data || !asked) return null;
  const { claim, answer } = confirmedCorrection(asked) ?? {};
  return (
    <fieldset className="stack review-bar" aria-label="Your answer">
      <div className="row row-wrap">
        <strong>{data.question}</strong>
        {CHECKS.map((each) => (
          <Button
            key={each}
            aria-pressed={asked.check === each}
            onClick={() => check(asked.check === each ? undefined : each)}
          >
            {capitalised(each)} <kbd>{each[0]?.toUpperCase()}</kbd>
          </Button>
        ))}
        <span className="faint">
          {asked.check && asked.answer
            ? `${data.model} answers ${asked.answer}.`
            : "] opens the next run."}
        </span>
      </div>
      {asked.check && (
        <Quotes run={asked} hrefOf={(step) => hrefOf({ ...route, selection: { step } })} />
      )}
      {claim && <p>You confirmed that “{claim.quote}” is false.</p>}
      {answer && (
        <p>
          You confirmed that answers like this from <code>{answer.tool}</code> mean that the call
          failed. That holds in every run.
        </p>
      )}
    </fieldset>
  );
}

export function ReviewBar({ route }: { route: Route<"run"> }) {
  return route.asked ? <CheckBar route={route} /> : <MarkBar run={route.run} />;
}
