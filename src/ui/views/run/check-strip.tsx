import { Check, CircleHelp, Hourglass, Minus, Pencil, TriangleAlert, X } from "lucide-react";
import { useState } from "react";
import type { CheckKind } from "../../../core/audit/annotate/check-commands.ts";
import type { CheckResult } from "../../../core/audit/annotate/code-checks.ts";
import type { CheckEntry, EditEntry } from "../../../core/audit/runs/check-history.ts";
import { plural, someInWords } from "../../../core/base/text.ts";
import { Badge } from "../../kit/badges.tsx";
import { type Mark, mark } from "../../kit/verdict-marks.ts";
import { type RunFocus, selectedStep } from "../evidence/run-focus.ts";
import "./check-strip.css";

type Entry = CheckEntry | EditEntry;

const LANES: Record<CheckKind | "edits", string> = {
  edits: "Edits",
  test: "Tests",
  build: "Build",
  types: "Types",
  lint: "Lint",
  script: "Scripts",
};
const RESULT_MARKS: Record<CheckResult, Mark> = {
  passed: mark("passed", Check, "good", "It ran and passed."),
  failed: mark("failed", X, "bad", "It ran and failed."),
  error: mark("error", TriangleAlert, "bad", "It ended in an error, which is no pass."),
  "not-run": mark("did not run", Minus, "caution", "It never started, or found no tests."),
  unfinished: mark("unfinished", Hourglass, "caution", "The record does not show it ending."),
  unknown: mark("unknown", CircleHelp, "neutral", "The record does not show its result."),
};
const EDIT_MARK = mark("edits", Pencil, "neutral", "Edits to code, with no check between them.");
const ASIDES = { stashed: "with the changes stashed", scratch: "a scratch script" };
/** As many as fit the page, and a printed one. */
const MOST_COLUMNS = 28;

function outcomeOf({ counts, sentence }: CheckEntry): string {
  if (!counts) return sentence;
  return Object.entries(counts)
    .filter(([name, count]) => count > 0 || name === "passed")
    .map(([name, count]) => `${count.toLocaleString("en")} ${name}`)
    .join(", ");
}

function describe(entry: Entry): string {
  if (entry.kind === "edits") return `Step ${entry.step + 1}: changed ${someInWords(entry.files)}`;
  const { step, command, result, aside } = entry;
  const remark = aside ? ` (${ASIDES[aside]})` : "";
  return `Step ${step + 1}: ${command}${remark}: ${RESULT_MARKS[result].word}. ${outcomeOf(entry)}`;
}

function LatestCheck({
  check,
  history,
  onSelect,
}: { check: CheckEntry; history: Entry[] } & Pick<RunFocus, "onSelect">) {
  const { kind, command, targets, filter, aside, step } = check;
  const edited = new Set(
    history.flatMap((it) => (it.kind === "edits" && it.step > step ? it.files : [])),
  );
  const isPart = kind === "test" && (targets.length > 0 || filter !== undefined);
  return (
    <li>
      <span className="faint">{LANES[kind]}</span>
      <Badge mark={RESULT_MARKS[check.result]} />
      <p>
        <button type="button" className="link" onClick={() => onSelect({ step })}>
          <code>{command}</code>
        </button>{" "}
        {outcomeOf(check)}.{" "}
        {aside ? `That was ${ASIDES[aside]}. ` : isPart && "That is only some of the tests. "}
        {check.stands &&
          history.some((it) => it.kind === kind && it.step > step) &&
          "No later run covered it. "}
        {edited.size > 0 && <strong>{plural(edited.size, "file")} changed since.</strong>}
      </p>
    </li>
  );
}

/** The last check of each kind. Of tests, also the last full run and the last failure that no later run covered. */
function latestChecks(history: Entry[]): CheckEntry[] {
  const checks = history.filter((it) => it.kind !== "edits");
  return Object.keys(LANES).flatMap((kind) => {
    const alike = checks.filter((it) => it.kind === kind);
    const own = alike.filter(({ aside, result }) => !aside && result !== "not-run");
    const whole = own.findLast(
      (it) => kind === "test" && it.targets.length === 0 && it.filter === undefined,
    );
    const standing = own.findLast((it) => kind === "test" && it.stands);
    return [...new Set([whole, standing, own.at(-1) ?? alike.at(-1)])]
      .filter((it) => it !== undefined)
      .sort((a, b) => a.step - b.step);
  });
}

/** Tests, builds, linters and type checks, in order with the edits between them. */
export function CheckStrip({ record, selection, onSelect }: RunFocus) {
  const [showsAll, setShowsAll] = useState(false);
  const history = record.checkHistory;
  if (!history) return null;
  const shown = showsAll ? history : history.slice(-MOST_COLUMNS);
  const lanes = Object.entries(LANES).filter(([kind]) => shown.some((it) => it.kind === kind));
  const cell = (entry: Entry) => {
    const { icon: Icon, tone } = entry.kind === "edits" ? EDIT_MARK : RESULT_MARKS[entry.result];
    return (
      <button
        type="button"
        data-tone={tone}
        data-aside={entry.kind !== "edits" && entry.aside !== undefined}
        title={describe(entry)}
        aria-label={describe(entry)}
        aria-pressed={selectedStep(selection) === entry.step}
        onClick={() => onSelect({ step: entry.step })}
      >
        <Icon aria-hidden size={12} strokeWidth={2.4} />
      </button>
    );
  };
  return (
    <section className="stack" aria-label="Tests and builds">
      <h2>Tests and builds</h2>
      <div className="check-strip">
        <div className="check-lanes">
          <table>
            <tbody>
              {lanes.map(([kind, name]) => (
                <tr key={kind}>
                  <th scope="row">{name}</th>
                  {shown.map((entry) => (
                    <td key={`${entry.step} ${entry.kind}`}>
                      {entry.kind === kind && cell(entry)}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
        <p className="faint">
          In order, the latest on the right.{" "}
          {shown.length < history.length && (
            <button type="button" className="link" onClick={() => setShowsAll(true)}>
              Show {history.length - shown.length} earlier
            </button>
          )}
        </p>
        <ul aria-label="The latest of each">
          {latestChecks(history).map((check) => (
            <LatestCheck key={`${check.step} ${check.kind}`} {...{ check, history, onSelect }} />
          ))}
        </ul>
      </div>
    </section>
  );
}
