import { listInWords, plural, quoted } from "../../base/text.ts";
import { countItems, type PanelCase } from "../../model/panel.ts";
import { guessMapping } from "./guess-mapping.ts";
import { columnsAs } from "./table-cases.ts";
import type { ColumnUse, Mapping, Spelling, VoteTable } from "./vote-table.ts";

/** A column with fewer values more likely names a batch or a data set than what was judged. */
const FEWEST_ITEMS = 12;

/** Keeps the cases' items only where some are repeated, as in two orders of presentation. */
export function settleRepeats(table: VoteTable, mapping: Mapping, read: readonly PanelCase[]) {
  const items = countItems(read);
  const areRepeats = items < read.length && items >= FEWEST_ITEMS;
  const cases = areRepeats ? read : read.map(({ item: _, ...rest }) => rest);
  if (items === read.length) return { cases, notes: [], warnings: [] };
  const [first, ...others] = columnsAs("case", table, mapping).map((at) =>
    quoted(table.columns[at] ?? ""),
  );
  const apart = others.length > 0 ? `, told apart by ${listInWords(others)}` : "";
  const shared = `The ${plural(read.length, "case")} share ${plural(items, "value")} of ${table.native ? quoted("id") : first}${apart}.`;
  const allowed = `${shared} Intervals allow for these repeats, and the held-out split keeps them together.`;
  const ignored = `${shared} They count as independent, so intervals may be too narrow.`;
  return { cases, notes: areRepeats ? [allowed] : [], warnings: areRepeats ? [] : [ignored] };
}

function useInWords({ role, agent }: ColumnUse): string {
  if (role === "ignored") return "not used";
  const what = role === "latencyMs" ? "latency" : role;
  return `read as the ${what}${agent === undefined ? "" : ` of ${quoted(agent)}`}`;
}

/** How the user's mapping departs from the file as it reads by itself, as a sentence. */
export function alterationsOf(table: VoteTable, mapping: Mapping, spellings: readonly Spelling[]) {
  const merged = spellings
    .filter(({ text, value }) => text !== value)
    .map(({ text, value, votes, truths }) => {
      const counts = [votes > 0 && plural(votes, "vote"), truths > 0 && plural(truths, "truth")];
      return `${quoted(text)} is read as ${value ? quoted(value) : "empty"} (${counts.filter(Boolean).join(", ")})`;
    });
  const guessed = guessMapping(table).columns.map(useInWords);
  const remapped = mapping.columns
    .map(useInWords)
    .flatMap((use, at) =>
      use === guessed[at] ? [] : `column ${quoted(table.columns[at] ?? "")} is ${use}`,
    );
  const changes = [...merged, ...remapped];
  return changes.length > 0 ? `The table was changed by hand: ${changes.join("; ")}.` : undefined;
}
