import { valueInWords } from "../../../core/analyses/experiment/choices.ts";
import { verdictOf } from "../../../core/audit/runs/run-row.ts";
import { OUTCOME_LABELS } from "../../../core/model/labels.ts";
import type { Selection } from "../../../core/model/selection.ts";
import type { Answer, Answered } from "../../../workers/tasks/lab.ts";
import { OptionField, SelectField } from "../../kit/fields.tsx";
import { navigate } from "../../kit/routing/navigation.ts";
import { hrefOf } from "../../kit/routing/route.ts";
import { AlignedSteps, StepLinks } from "../compare/aligned-steps.tsx";
import { EpisodeAnswer } from "./episode-view.tsx";
import { changed, choose, type LabProps } from "./lab-context.ts";
import { Unanswered } from "./unanswered.tsx";
import "./lab.css";

const SIDES = ["a", "b"] as const;

function Pair({ route, choices, pair }: LabProps & { pair: Answered<"pair"> }) {
  const { option, to } = choices.flip;
  const values = { a: choices.episode.options[option.id], b: to };
  const routeTo = (side: string, selection?: Selection) => ({
    ...changed(route, { side }),
    selection,
  });
  const [before, after] = SIDES.map(
    (side) => OUTCOME_LABELS[verdictOf(pair[side].results).data.outcome],
  );
  return (
    <>
      <div className="stack">
        <p className="answer">
          {before === after
            ? `The outcome is ${before} in both worlds.`
            : `The flip turns the outcome from ${before} to ${after}.`}{" "}
          {pair.alignment.sentence}
        </p>
        {choices.varies && (
          <p className="faint">
            This is one pair of episodes under one seed. The agent's decisions vary, so another seed
            may end otherwise.
          </p>
        )}
      </div>
      <div className="aligned-row lab-pair">
        {SIDES.map((side) => (
          <section key={side} className="card stack">
            <h2 className="row">
              {side.toUpperCase()}
              <span className="faint truncate">{option.title}</span>
              <mark>{valueInWords(option, values[side])}</mark>
            </h2>
            <EpisodeAnswer
              record={pair[side]}
              onSelect={(selection) => navigate(routeTo(side, selection))}
            />
          </section>
        ))}
      </div>
      <StepLinks
        value={(side, step) =>
          hrefOf(routeTo(side, step === undefined ? { result: "verdict" } : { step }))
        }
      >
        <AlignedSteps alignment={pair.alignment} />
      </StepLinks>
    </>
  );
}

export function FlipTab({ pair, ...props }: LabProps & { pair?: Answer<Answered<"pair">> }) {
  const { route, choices } = props;
  const { option, to, episode } = choices.flip;
  return (
    <div className="sections lab-flip">
      <div className="lab-controls">
        <SelectField
          title="Flip"
          value={option.id}
          choices={choices.options}
          onChange={(flip) => choose(route, { flip, to: undefined })}
        />
        {option.kind !== "switch" && (
          <OptionField
            option={option}
            title="To"
            value={to}
            onChange={(text) => choose(route, { flip: option.id, to: text })}
          />
        )}
      </div>
      {pair?.value && <Pair {...props} pair={pair.value} />}
      {pair && !pair.value && (
        <Unanswered episode={episode} name="the flipped episode" problem={pair.problem} />
      )}
    </div>
  );
}
