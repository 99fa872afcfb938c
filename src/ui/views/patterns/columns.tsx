import { percent } from "../../../core/base/text.ts";
import type { Column } from "../../kit/columns.ts";
import type { Tone } from "../../kit/verdict-marks.ts";

/** A count against its denominator, which is always shown: 1 of 2 is not 50 of 100. */
export function rateColumn<Row>(
  heading: Pick<Column<Row>, "id" | "header">,
  tone: Tone,
  rateOf: (row: Row) => [count: number, of: number],
): Column<Row> {
  const share = (row: Row) => {
    const [count, of] = rateOf(row);
    return of > 0 ? count / of : undefined;
  };
  const words = (row: Row) => (share(row) === undefined ? undefined : rateOf(row).join(" of "));
  return {
    ...heading,
    width: "minmax(128px, 1fr)",
    value: words,
    rank: share,
    cell: (row) =>
      words(row) && (
        <span className="rate" data-tone={tone} title={percent(share(row) ?? 0)}>
          <span aria-hidden>
            <i style={{ width: percent(share(row) ?? 0) }} />
          </span>
          {words(row)}
        </span>
      ),
  };
}

export function countColumn<Row>(
  id: string,
  header: string,
  value: (row: Row) => number,
): Column<Row> {
  return { id, header, width: "68px", numeric: true, value };
}
