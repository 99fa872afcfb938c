import type { RunRow } from "../../audit/runs/run-row.ts";
import { fitOf } from "../../audit/runs/same-runs.ts";
import { groupBy } from "../../base/group-by.ts";
import { InputError, problemOf } from "../../base/input-error.ts";
import { plural } from "../../base/text.ts";
import type { RunPrint } from "../../formats/reader/run-print.ts";
import { readVoteTable } from "../../formats/tables/read-table.ts";
import { placeOf } from "../../formats/tables/vote-table.ts";
import type { ByteSource } from "../../io/byte-source.ts";
import type { RunKey } from "../../model/run-key.ts";

export type NamedRun = Pick<RunRow, "key" | "id" | "path" | "alsoIn"> & { print?: RunPrint };

export interface ReadMarks<Value> {
  /** Without a value where the row has only a note. */
  marks: Map<RunKey, { value?: Value; note?: string }>;
  /** Says which rows name a run that is not at hand. */
  warning?: string;
}

const segmentsOf = (path: string) => path.split(/[\\/]/).filter((part) => !/^\.{0,2}$/.test(part));
const pathsOf = ({ path, alsoIn = [] }: NamedRun) => [path, ...alsoIn];

/** A table may be written from another folder, so one path need only end with the other. */
function sharedEnding(first: string, second: string): number {
  const [a, b] = [segmentsOf(first), segmentsOf(second)];
  const length = Math.min(a.length, b.length);
  if (a.slice(-length).join("/") !== b.slice(-length).join("/")) return 0;
  return a.length === b.length ? Infinity : length;
}

function runFinder(runs: readonly NamedRun[]) {
  const byId = groupBy(runs, ({ id }) => id);
  const byName = groupBy(
    runs.flatMap((run) => pathsOf(run).map((path) => ({ run, name: segmentsOf(path).at(-1) }))),
    ({ name }) => name,
  );
  return (file: string, id: string): NamedRun[] => {
    const candidates = id
      ? byId.get(id)
      : byName.get(segmentsOf(file).at(-1))?.map(({ run }) => run);
    if (!file) return candidates ?? [];
    const byFit = groupBy([...new Set(candidates)], (run) =>
      Math.max(...pathsOf(run).map((path) => sharedEnding(path, file))),
    );
    byFit.delete(0);
    return byFit.get(Math.max(...byFit.keys())) ?? [];
  };
}

/** Of the runs that have one path and id, those that the fingerprint was taken of. */
function withFingerprint(
  named: NamedRun[],
  fingerprint: string,
  taken: ReadonlyMap<RunKey, unknown>,
) {
  if (!fingerprint) return named;
  const byFit = groupBy(named, (run) => fitOf(fingerprint, run));
  const same = byFit.get("same");
  if (!same) return byFit.get("grown") ?? [];
  // Two versions of a file can both hold a run unchanged, and each copy has its own row.
  const free = same.find(({ key }) => !taken.has(key));
  return free ? [free] : same.slice(0, 1);
}

/**
 * Reads a table with one of `values` under `column`, for the run that `file`, `run` or both name.
 * A row with neither a value nor a note is passed over. Throws `InputError`.
 */
export async function readMarks<const Value extends string>(
  bytes: ByteSource,
  runs: readonly NamedRun[],
  column: string,
  values: readonly Value[],
): Promise<ReadMarks<Value>> {
  const allowed = values.join(" or ");
  const remedy = `Give a table with the column "${column}" (${allowed}), and "file", "run" or both.`;
  const table = await readVoteTable(bytes).catch((error) => {
    throw new InputError({ ...problemOf(error), remedy });
  });
  const [lost] = table.warnings;
  if (lost) throw new InputError({ problem: lost, remedy: "Fix the file, or save it again." });
  const headers = table.columns.map((name) => name.toLowerCase());
  if (!headers.includes(column) || !(headers.includes("file") || headers.includes("run"))) {
    throw new InputError({ problem: `Its columns are ${table.columns.join(", ")}.`, remedy });
  }
  const find = runFinder(runs);
  const marks: ReadMarks<Value>["marks"] = new Map();
  const unmatched: string[] = [];
  let replaced = 0;
  for (const [at, cells] of table.rows.entries()) {
    // An export puts an apostrophe before what a spreadsheet would take for a formula.
    const cell = (name: string) =>
      (cells[headers.indexOf(name)] ?? "").replace(/^'(?=[=+\-@])/, "");
    const named = cell("file") || cell("run") ? find(cell("file"), cell("run")) : [];
    const [run, ...others] = withFingerprint(named, cell("fingerprint"), marks);
    if (cell(column) === "") {
      if (run && others.length === 0 && cell("note")) {
        marks.set(run.key, { ...marks.get(run.key), note: cell("note") });
      }
      continue;
    }
    const place = placeOf(table, at);
    const refusal = (problem: string, remedy: string) => new InputError({ place, problem, remedy });
    const value = values.find((each) => each === cell(column).toLowerCase());
    if (!value) throw refusal(`The ${column} is "${cell(column)}".`, `Write ${allowed}.`);
    if (!cell("file") && !cell("run")) throw refusal("No run is named.", remedy);
    if (others.length > 0) {
      throw refusal(`${others.length + 1} runs fit this row.`, 'Give "run", and the whole "file".');
    }
    if (!run && named.length > 0) replaced += 1;
    if (!run) unmatched.push(place);
    else if ((marks.get(run.key)?.value ?? value) !== value) {
      throw refusal(`An earlier row gives "${run.id}" another ${column}.`, "Keep one of the two.");
    } else marks.set(run.key, { value, note: cell("note") || marks.get(run.key)?.note });
  }
  if (unmatched.length === 0) return { marks };
  const why =
    replaced > 0
      ? ` By the fingerprint of ${plural(replaced, "row")}, another run now has that file and id.`
      : "";
  const warning = `No run fits ${plural(unmatched.length, "row")}, starting at ${unmatched[0]}.${why}`;
  // A table whose runs have been replaced is out of date, and not wrong.
  if (replaced > 0 || [...marks.values()].some(({ value }) => value)) return { marks, warning };
  throw new InputError({ problem: warning, remedy: "Name files and runs as Inquest lists them." });
}
