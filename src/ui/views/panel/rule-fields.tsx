import { type ComponentProps, useId, useState } from "react";
import type { Rule } from "../../../core/analyses/panel/rules.ts";
import { Checkbox, TextField } from "../../kit/fields.tsx";

type DraftedProps = Omit<ComponentProps<typeof TextField>, "onChange"> & {
  value: string;
  /** Answers whether the text was taken. Other text stays in the field, marked, until it is left. */
  take(text: string): boolean;
  wanted: string;
};

function Drafted({ value, take, wanted, ...field }: DraftedProps) {
  const [draft, setDraft] = useState<{ text: string; taken: boolean }>();
  return (
    <div>
      <TextField
        {...field}
        value={draft?.text ?? value}
        aria-invalid={draft?.taken === false}
        onChange={(text) => setDraft({ text, taken: take(text.trim()) })}
        onBlur={() => setDraft(undefined)}
      />
      {draft?.taken === false && (
        <span className="field-error" role="alert">
          Use {wanted}.
        </span>
      )}
    </div>
  );
}

interface AmountProps {
  title: string;
  value: number | undefined;
  wanted: string;
  allows(value: number): boolean;
  onChange(value: number): void;
  onClear?(): void;
}

function Amount({ title, value, wanted, allows, onChange, onClear }: AmountProps) {
  const take = (text: string) => {
    if (text === "") {
      onClear?.();
      return onClear !== undefined;
    }
    const typed = Number(text.replace(",", "."));
    const isFine = Number.isFinite(typed) && allows(typed);
    if (isFine) onChange(typed);
    return isFine;
  };
  const placeholder = onClear && "Not set";
  return (
    <Drafted
      {...{ title, take, wanted, placeholder }}
      inputMode="decimal"
      value={`${value ?? ""}`}
    />
  );
}

interface RuleFieldsProps {
  rule: Rule;
  agents: readonly string[];
  answers: readonly string[];
  /** Some agent gives scores, which need a threshold to count as votes. */
  hasScores: boolean;
  onChange(rule: Rule): void;
}

export function RuleFields({ rule, agents, answers, hasScores, onChange }: RuleFieldsProps) {
  const listId = useId();
  const verdict = (title: string, value: string, changed: (text: string) => Rule) => (
    <Drafted
      {...{ title, value }}
      list={listId}
      wanted="a verdict"
      take={(text) => {
        if (text !== "") onChange(changed(text));
        return text !== "";
      }}
    />
  );
  const combines = "scale" in rule;
  return (
    <>
      <datalist id={listId}>
        {answers.map((answer) => (
          <option key={answer} value={answer} />
        ))}
      </datalist>
      {rule.kind === "veto" &&
        verdict("The vetoing vote", rule.veto, (veto) => ({ ...rule, veto }))}
      {(combines || hasScores) && (
        <>
          <Amount
            title="High score, from"
            value={rule.high}
            wanted={rule.low === undefined ? "a number" : `${rule.low} or more`}
            allows={(high) => high >= (rule.low ?? high)}
            onChange={(high) => onChange({ ...rule, high })}
          />
          {verdict("A high score means", rule.above, (above) => ({ ...rule, above }))}
          <Amount
            title="Low score, up to"
            value={rule.low}
            wanted={`${rule.high} or less`}
            allows={(low) => low <= rule.high}
            onChange={(low) => onChange({ ...rule, low })}
            onClear={() => onChange({ ...rule, low: undefined })}
          />
          {verdict("A low score means", rule.below, (below) => ({ ...rule, below }))}
        </>
      )}
      {combines && (
        <>
          <Amount
            title="Top of the scale"
            value={rule.scale}
            wanted="more than 0"
            allows={(scale) => scale > 0}
            onChange={(scale) => onChange({ ...rule, scale })}
          />
          <Amount
            title="Minimum confidence"
            value={rule.minConfidence}
            wanted="0 or more"
            allows={(least) => least >= 0}
            onChange={(minConfidence) => onChange({ ...rule, minConfidence })}
            onClear={() => onChange({ ...rule, minConfidence: undefined })}
          />
        </>
      )}
      {verdict(combines ? "When undecided" : "On a tie", rule.tie, (tie) => ({ ...rule, tie }))}
      {verdict("With no votes", rule.empty, (empty) => ({ ...rule, empty }))}
      {rule.kind === "weighted" && (
        <fieldset className="rule-agents">
          <legend>Weights</legend>
          {agents.map((agent) => (
            <Amount
              key={agent}
              title={agent}
              value={Object.hasOwn(rule.weights, agent) ? rule.weights[agent] : 1}
              wanted="0 or more"
              allows={(weight) => weight >= 0}
              onChange={(weight) =>
                onChange({ ...rule, weights: { ...rule.weights, [agent]: weight } })
              }
            />
          ))}
        </fieldset>
      )}
      {rule.kind === "veto" && (
        <fieldset className="rule-agents">
          <legend>Who holds a veto</legend>
          {agents.map((agent) => {
            const holds = (each: string) => rule.holders?.includes(each) ?? true;
            const toggled = agents.filter((each) => holds(each) !== (each === agent));
            const holders = toggled.length === agents.length ? undefined : toggled;
            return (
              <Checkbox
                key={agent}
                checked={holds(agent)}
                onChange={() => onChange({ ...rule, holders })}
              >
                {agent}
              </Checkbox>
            );
          })}
        </fieldset>
      )}
    </>
  );
}
