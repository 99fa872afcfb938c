import { type Measure, ruleIdOf } from "../core/analyses/compare/measure.ts";
import type { AuditSettings } from "../core/audit/audit.ts";
import { InputError } from "../core/base/input-error.ts";
import { listInWords } from "../core/base/text.ts";
import { openRun } from "../core/formats/open-run.ts";
import { runKey } from "../core/model/run-key.ts";
import { keepRow } from "./keepers.ts";
import { readInputs } from "./read-inputs.ts";

/** A row for each run, which can open the run again. `prefix` keeps the keys of two readings apart. */
export async function readRows(
  paths: string[],
  prefix: string,
  given: AuditSettings,
  flagged: string[],
  { prints = false } = {},
) {
  const inputs = await readInputs(paths, keepRow, {
    ...{ settings: given, flagged, prints },
    answersOf: ({ answers }) => answers,
    inThreads: { keeper: { name: "row" } },
  });
  const sources = inputs.files.map((input, index) => ({ ...input, id: `${prefix}${index + 1}` }));
  const rows = sources.flatMap((source) =>
    source.runs.map(({ row, handle }, at) => {
      const name = { key: runKey(source.id, row.id), path: source.file.path };
      const open = async () => ({ ...name, ...(await openRun(source.file.bytes, handle)) });
      return {
        ...row,
        ...name,
        alsoIn: source.alsoIn[at],
        print: handle.print,
        open,
        source,
        settings: inputs.settings,
      };
    }),
  );
  const repeats = sources.flatMap(({ file, note }) =>
    note ? { path: file.path, reason: note } : [],
  );
  return { ...inputs, skipped: inputs.skipped.concat(repeats), path: paths.join(", "), rows };
}

export function checkRule({ on }: { on?: Measure }, { contract }: AuditSettings): void {
  const ids = contract?.rules.map(({ id }) => id) ?? [];
  if (!on?.startsWith("rule:") || ids.includes(ruleIdOf(on))) return;
  throw new InputError({
    place: "--on",
    problem: `There is no rule "${ruleIdOf(on)}".`,
    remedy:
      ids.length > 0 ? `Choose among ${listInWords(ids)}.` : "Add --contract, with that rule.",
  });
}
