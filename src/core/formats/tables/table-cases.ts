import { plural, quoted } from "../../base/text.ts";
import type { PanelCase, Vote } from "../../model/panel.ts";
import { distinctNames, folded, isBlank, numberIn } from "./cells.ts";
import { isInSeconds, NAMES, wordsOf } from "./column-profile.ts";
import {
  type ColumnRole,
  isLong,
  type Mapping,
  MEASURES,
  type Measure,
  placeOf,
  type VoteTable,
} from "./vote-table.ts";

/** The columns that make up one vote. */
type VoteColumns = { at: number; role: "vote" | "score" | Measure }[];

/** An id leads, wherever it stands in the file. */
export function columnsAs(role: ColumnRole, table: VoteTable, { columns }: Mapping): number[] {
  const isId = (at: number) => Number(NAMES.id.test(wordsOf(table.columns[at] ?? "")));
  return [...columns.keys()]
    .filter((at) => columns[at]?.role === role)
    .sort((a, b) => isId(b) - isId(a));
}

/** Gathers a table's rows into cases, with votes and truths still as they were written. */
export class TableCases {
  readonly #table: VoteTable;
  readonly #mapping: Mapping;
  /** By what is wrong: how often, and the first instance. */
  readonly #faults = new Map<string, { count: number; first: string }>();

  constructor(table: VoteTable, mapping: Mapping) {
    this.#table = table;
    this.#mapping = mapping;
  }

  read(): { cases: PanelCase[]; warnings: string[] } {
    const cases = isLong(this.#mapping) ? this.#long() : this.#wide();
    const warnings = [...this.#faults].map(
      ([what, { count, first }]) =>
        `${what} (${count === 1 ? first : `${plural(count, "time")}, first in ${first}`}).`,
    );
    return { cases, warnings };
  }

  #fault(what: string, row: number, cell?: string): void {
    const known = this.#faults.get(what);
    if (known) known.count++;
    else {
      const first = placeOf(this.#table, row) + (cell ? `: ${quoted(cell)}` : "");
      this.#faults.set(what, { count: 1, first });
    }
  }

  #columns(role: ColumnRole): number[] {
    return columnsAs(role, this.#table, this.#mapping);
  }

  /** By agent, or under "" in a long table. */
  #voteColumns(): Map<string, VoteColumns> {
    const byAgent = new Map<string, VoteColumns>();
    for (const [at, use] of this.#mapping.columns.entries()) {
      const role = (["vote", "score", ...MEASURES] as const).find((each) => each === use.role);
      if (!role) continue;
      const agent = isLong(this.#mapping) ? "" : (use.agent ?? this.#table.columns[at] ?? "");
      byAgent.set(agent, [...(byAgent.get(agent) ?? []), { at, role }]);
    }
    return byAgent;
  }

  /** A second column is named, as in "7, swapped true". */
  #name(cells: readonly string[], columns: readonly number[]): string {
    if (columns.every((at) => !cells[at])) return "";
    return columns
      .map((at, index) => (index === 0 ? cells[at] : `${this.#table.columns[at]} ${cells[at]}`))
      .join(", ");
  }

  #vote(agentId: string, row: number, columns: VoteColumns): Vote | undefined {
    const { rows, columns: names, decimalComma } = this.#table;
    const found: { vote?: string } & Partial<Record<"score" | Measure, number>> = {};
    for (const { at, role } of columns) {
      const cell = rows[row]?.[at] ?? "";
      if (isBlank(cell)) continue;
      if (role === "vote") {
        found.vote = cell;
        continue;
      }
      const name = names[at] ?? "";
      const number = numberIn(cell, decimalComma);
      if (number === undefined) {
        this.#fault(`What is not a number in ${quoted(name)} counts as empty`, row, cell);
      } else if (role === "cost" || role === "tokens") found[role] = (found[role] ?? 0) + number;
      else found[role] = role === "latencyMs" && isInSeconds(name) ? number * 1000 : number;
    }
    if (found.vote === undefined && found.score === undefined) return undefined;
    // A rule of the user's own may read the votes 0 and 1 as scores.
    const score = found.score ?? (/^\d+(?:\.0+)?$/.test(found.vote ?? "") ? Number(found.vote) : 1);
    return { agentId, ...found, score };
  }

  #wide(): PanelCase[] {
    const { rows } = this.#table;
    const caseColumns = this.#columns("case");
    const [truthAt = -1] = this.#columns("truth");
    const agents = [...this.#voteColumns()];
    const ids = distinctNames(
      rows.map((cells, row) => this.#name(cells, caseColumns) || placeOf(this.#table, row)),
    );
    return rows.flatMap((cells, row) => {
      const truth = cells[truthAt] ?? "";
      const findings = agents.flatMap(([agent, columns]) => this.#vote(agent, row, columns) ?? []);
      // Such as a row of units under the header.
      if (findings.length === 0 && isBlank(truth) && !this.#name(cells, caseColumns)) {
        this.#fault("A row with no case, truth or vote is left out", row);
        return [];
      }
      const item = cells[caseColumns[0] ?? -1];
      return { id: ids[row] ?? "", item, ...(!isBlank(truth) && { truth }), findings };
    });
  }

  #long(): PanelCase[] {
    const caseColumns = this.#columns("case");
    const agentColumns = this.#columns("agent");
    const [truthAt = -1] = this.#columns("truth");
    const columns = this.#voteColumns().get("") ?? [];
    const agents = new Map<string, string>();
    const cases = new Map<
      string,
      { item?: string; truths: Map<string, string>; votes: Map<string, Vote> }
    >();
    let id = "";
    for (const [row, cells] of this.#table.rows.entries()) {
      const written = this.#name(cells, agentColumns);
      const named = this.#name(cells, caseColumns);
      // Merged cells are saved as one value with empty cells below it.
      if (!named && id) this.#fault("A row that names no case joins the case above it", row);
      id = named || id;
      if (!written || !id) {
        this.#fault("A row that names no agent or no case is left out", row);
        continue;
      }
      const agent = agents.get(folded(written)) ?? written;
      agents.set(folded(written), agent);
      const item = cells[caseColumns[0] ?? -1];
      const held = cases.get(id) ?? { item, truths: new Map(), votes: new Map() };
      cases.set(id, held);
      const truth = cells[truthAt] ?? "";
      if (!isBlank(truth) && !held.truths.has(folded(truth))) {
        if (held.truths.size === 1) this.#fault("A case with two truths has none", row, id);
        held.truths.set(folded(truth), truth);
      }
      const vote = this.#vote(agent, row, columns);
      if (!vote) continue;
      if (held.votes.has(agent)) {
        this.#fault("Where an agent votes twice on a case, its last vote counts", row, agent);
      }
      held.votes.set(agent, vote);
    }
    return Array.from(cases, ([id, { item, truths, votes }]) => {
      const [truth] = truths.size === 1 ? truths.values() : [];
      return { id, item, ...(truth && { truth }), findings: [...votes.values()] };
    });
  }
}
