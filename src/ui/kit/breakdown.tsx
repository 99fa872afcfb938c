import { MarkIcon } from "./badges.tsx";
import { formatCount } from "./format.ts";
import type { Mark } from "./verdict-marks.ts";
import "./breakdown.css";

type Filter = Partial<Record<string, string>>;

interface Filtering {
  filter: Filter;
  onFilter(change: Filter): void;
}

interface FacetProps extends Filtering {
  field: string;
  value: string;
  mark: Mark;
  name: string;
  count: number;
}

/** A count that is also a filter. */
function Facet({ field, value, mark, name, count, filter, onFilter }: FacetProps) {
  const active = filter[field] === value;
  return (
    <button
      type="button"
      className="facet"
      aria-pressed={active}
      onClick={() => onFilter({ [field]: active ? undefined : value })}
    >
      <span aria-hidden className="row">
        <MarkIcon mark={mark} size={13} />
      </span>
      {name} <b>{formatCount(count)}</b>
    </button>
  );
}

interface SharesProps<Value extends string> extends Filtering {
  field: string;
  counts: Record<Value, number>;
  marks: Record<Value, Mark>;
}

/** How a whole divides, as a bar and a facet for each part. */
export function Shares<Value extends string>(props: SharesProps<Value>) {
  const { counts, marks } = props;
  const present = (Object.keys(marks) as Value[]).filter((value) => counts[value] > 0);
  return (
    <>
      <div className="share-bar" aria-hidden>
        {present.map((value) => (
          <i key={value} data-tone={marks[value].tone} style={{ flexGrow: counts[value] }} />
        ))}
      </div>
      <div className="facets">
        {present.map((value) => (
          <Facet
            {...props}
            key={value}
            value={value}
            name={marks[value].word}
            mark={marks[value]}
            count={counts[value]}
          />
        ))}
      </div>
    </>
  );
}

export function Breakdown<Value extends string>(
  props: SharesProps<Value> & { title?: string; question: string },
) {
  return (
    <section className="stack" aria-label={`By ${props.field}`}>
      <h2 className="eyebrow">
        {props.title ?? props.field} <span className="eyebrow-question">{props.question}</span>
      </h2>
      <Shares {...props} />
    </section>
  );
}
