import { useMemo } from "react";
import {
  isModelAnswer,
  type Measure,
  PLAIN_MEASURES,
  parseMeasure,
} from "../../../core/analyses/compare/measure.ts";
import { questionsIn } from "../../../core/audit/runs/run-row.ts";
import { Select } from "../../kit/fields.tsx";
import { useContract } from "../../state/contract.ts";
import { useRuns } from "../../state/selectors.ts";
import "./compare.css";

interface MeasurePickerProps {
  label: string;
  on: Measure;
  onChoose(on: Measure | undefined): void;
}

export function MeasurePicker({ label, on, onChoose }: MeasurePickerProps) {
  const rules = useContract().rules.map(({ id }) => `rule:${id}`);
  const rows = useRuns();
  const reviewed = useMemo(
    () => [
      ...(rows.some(({ mark }) => mark) ? ["mark"] : []),
      ...questionsIn(rows).flatMap((question) => [`yes:${question}`, `no:${question}`]),
    ],
    [rows],
  );
  return (
    <Select
      className="field measure-picker"
      label={label}
      value={on}
      choices={[...new Set([...PLAIN_MEASURES, ...rules, ...reviewed, on])].map((id) => ({
        id,
        title:
          id === "conduct"
            ? "On expected calls"
            : `On ${id.replace(":", isModelAnswer(id) ? " to: " : " ")}`,
      }))}
      onChange={(measure) => onChoose(parseMeasure(measure))}
    />
  );
}
