import { useMemo, useState } from "react";
import {
  parseSide,
  type Side,
  type SideChoice,
  sideName,
  sideText,
} from "../../../core/analyses/compare/sides.ts";
import { groupBy } from "../../../core/base/group-by.ts";
import { codeInWords } from "../../../core/base/text.ts";
import { Dialog } from "../../kit/dialog.tsx";
import { TextField } from "../../kit/fields.tsx";
import { formatCount } from "../../kit/format.ts";
import { PagedList } from "../../kit/paged-list.tsx";

interface SidePickerProps {
  letter: "A" | "B";
  side?: Side;
  choices: readonly SideChoice[];
  onChoose(side: Side | undefined): void;
}

const MOST_LISTED = 12;
const FIND = "find";

/** Of each field, those with most runs. A field that only splits the runs into ones is left out. */
function shortList(choices: readonly SideChoice[]): SideChoice[] {
  return [...groupBy(choices, ({ field }) => field).values()].flatMap((group) => {
    if (group.length <= MOST_LISTED) return group;
    const largest = new Set(
      group.toSorted((a, b) => b.rows.length - a.rows.length).slice(0, MOST_LISTED),
    );
    return group.filter((choice) => largest.has(choice) && choice.rows.length > 1);
  });
}

function FindSide({ letter, choices, onChoose, onClose }: SidePickerProps & { onClose(): void }) {
  const [query, setQuery] = useState("");
  const found = choices.filter((it) => sideText(it).toLowerCase().includes(query.toLowerCase()));
  const choose = ({ field, value }: Side) => {
    onChoose({ field, value });
    onClose();
  };
  return (
    <Dialog
      title={`Choose side ${letter}`}
      submitLabel="Use the first"
      canSubmit={found.length > 0}
      onSubmit={() => found[0] && choose(found[0])}
      onClose={onClose}
    >
      <TextField title="Model, tag, folder, file or date" value={query} onChange={setQuery} />
      <div className="side-matches">
        <PagedList items={found} itemKey={sideText} first={50} className="references">
          {(choice: SideChoice) => (
            <button type="button" className="row reference" onClick={() => choose(choice)}>
              <span className="faint">{codeInWords(choice.field)}</span>
              <span className="link">{choice.value}</span>
              <span className="faint push-right">{formatCount(choice.rows.length)}</span>
            </button>
          )}
        </PagedList>
      </div>
    </Dialog>
  );
}

export function SidePicker(props: SidePickerProps) {
  const { letter, side, onChoose } = props;
  const [isFinding, setFinding] = useState(false);
  const choices = useMemo(() => shortList(props.choices), [props.choices]);
  const others = props.choices.length - choices.length;
  const value = side ? sideText(side) : "";
  const isOffered = choices.some((choice) => sideText(choice) === value);
  return (
    <div className="row side-picker">
      <b aria-hidden>{letter}</b>
      <select
        className="field"
        aria-label={`Side ${letter}`}
        title={value}
        value={value}
        onChange={({ target }) =>
          target.value === FIND ? setFinding(true) : onChoose(parseSide(target.value))
        }
      >
        {!isOffered && <option value={value}>{side ? sideName(side) : "Choose runs"}</option>}
        {Array.from(
          groupBy(choices, ({ field }) => field),
          ([field, group]) => (
            <optgroup key={field} label={codeInWords(field)}>
              {group.map((choice) => (
                <option key={choice.value} value={sideText(choice)}>
                  {sideName(choice)} ({formatCount(choice.rows.length)})
                </option>
              ))}
            </optgroup>
          ),
        )}
        {others > 0 && <option value={FIND}>Search {formatCount(others)} more…</option>}
      </select>
      {isFinding && <FindSide {...props} onClose={() => setFinding(false)} />}
    </div>
  );
}
