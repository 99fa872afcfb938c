import { Download } from "lucide-react";
import { Button } from "./button.tsx";
import type { Column } from "./columns.ts";
import { downloadCleaned } from "./download.ts";

// The library's own pattern stops at a line break, which would let a formula of two lines through.
const FORMULA_START = /^[=+\-@\t\r]/;

/** The byte-order mark tells spreadsheets that the text is UTF-8. */
export async function toCsv(table: { fields: string[]; data: unknown[][] }): Promise<string> {
  const { default: papa } = await import("papaparse");
  return `\uFEFF${papa.unparse(table, { escapeFormulae: FORMULA_START })}`;
}

/** `name` is without its ending. */
export function downloadCsv<Row>(
  name: string,
  columns: readonly Column<Row>[],
  rows: readonly Row[],
) {
  const fields = columns.map(({ header, csvHeader }) => csvHeader ?? header);
  const data = rows.map((row) => columns.map((column) => column.value(row)));
  return downloadCleaned(`${name}.csv`, { fields, data }, toCsv);
}

interface CsvButtonProps<Row> {
  /** The file is named after it. */
  name: string;
  columns: readonly Column<Row>[];
  rows: readonly Row[];
  /** A CSV has no place for a remark but a column, which also stays with rows that are copied out. */
  note?: string;
}

export function CsvButton<Row>({ name, columns, rows, note }: CsvButtonProps<Row>) {
  const all = note ? [...columns, { id: "note", header: "Note", value: () => note }] : columns;
  const save = () => downloadCsv(name.toLowerCase().replaceAll(" ", "-"), all, rows);
  return (
    <Button look="quiet" icon={Download} onClick={save} disabled={rows.length === 0}>
      CSV
    </Button>
  );
}
