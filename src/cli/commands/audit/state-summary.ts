import { describeValue } from "../../../core/base/difference.ts";
import { groupBy } from "../../../core/base/group-by.ts";
import { plural, someInWords } from "../../../core/base/text.ts";
import type { LoadedState } from "../../load-state.ts";

const ROWS_SHOWN = 10;
const CHANGES = { insert: "added", update: "changed", delete: "deleted" };

/** The `state` of `audit --json`. */
export function summariseState({
  database,
  unaccounted,
  uncovered,
  warnings,
  hasRules,
}: LoadedState) {
  const tables = database.tables.map(({ name, file, before, partial }) => ({
    name,
    file,
    before: before?.file,
    partial,
  }));
  const testReports = database.testReports.map(({ file, cases }) => ({
    file,
    tests: cases.length,
  }));
  return {
    tables,
    testReports,
    checked: hasRules,
    uncovered,
    unaccounted: unaccounted(),
    warnings,
  };
}

export function stateLines({
  tables,
  testReports,
  checked,
  uncovered,
  unaccounted,
}: ReturnType<typeof summariseState>): string[] {
  const more = unaccounted.length - ROWS_SHOWN;
  return [
    ...[...groupBy(tables, ({ file }) => file)].map(
      ([file, { length }]) => `${file}: a state of ${plural(length, "table")}.`,
    ),
    ...testReports.map(({ file, tests }) => `${file}: a report of ${plural(tests, "test")}.`),
    ...(checked || tables.length === 0
      ? []
      : [
          'No rule joins the runs to the state, so it settles nothing. "inquest suggest" proposes such rules.',
        ]),
    ...(checked && uncovered.length > 0
      ? [
          `No rule looks for the effects of ${someInWords(uncovered)}. "inquest suggest" proposes one, or says why it cannot.`,
        ]
      : []),
    ...(unaccounted.length > 0
      ? [`No run accounts for ${plural(unaccounted.length, "changed row")}:`]
      : []),
    ...unaccounted
      .slice(0, ROWS_SHOWN)
      .map(
        ({ change, place, cells }) =>
          `  ${CHANGES[change]}: ${place}: ${describeValue(cells, 160)}`,
      ),
    ...(more > 0 ? [`  and ${plural(more, "more row")}, which --json lists`] : []),
  ];
}
