const BLANK = /^(?:|#?n\/?a|null|nan|[-–—]|abstain(?:ed|s)?)$/i;

/** Empty, or one of the ways in which people and programs write "no value". */
export function isBlank(cell: string): boolean {
  return BLANK.test(cell);
}

const UNITS = /^(?:[$€£]|USD|EUR)|(?:[$€£%]|USD|EUR|ms)$/g;
const GROUPED = /^[-+]?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*$/;
const PLAIN_NUMBER = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i;

function bareNumber(cell: string): string {
  return cell
    .normalize("NFKC")
    .replace(/(?<=\d)[\s'’](?=\d{3})/g, "")
    .replace(UNITS, "")
    .replace("−", "-")
    .trim();
}

/** The decimal mark that a cell proves. `1,234` proves none. */
export function decimalMarkIn(cell: string): string | undefined {
  const bare = bareNumber(cell);
  if (GROUPED.test(bare)) return undefined;
  return /^[-+]?(?:\d*|\d{1,3}(?:[.,]\d{3})+)([.,])\d+(?:e[-+]?\d+)?$/i.exec(bare)?.[1];
}

/** A number as a spreadsheet shows it: `0,5`, `1,234.5`, `$0.02`, or `85%` for 0.85. */
export function numberIn(cell: string, decimalComma: boolean): number | undefined {
  let plain = cell;
  if (decimalComma || !PLAIN_NUMBER.test(cell)) {
    const bare = bareNumber(cell);
    const mark = decimalMarkIn(cell);
    if (!mark && /[.,]/.test(bare) && !GROUPED.test(bare)) return undefined;
    const comma = mark ? mark === "," : decimalComma;
    plain = comma ? bare.replaceAll(".", "").replace(",", ".") : bare.replaceAll(",", "");
    if (!PLAIN_NUMBER.test(plain)) return undefined;
  }
  const value = cell.endsWith("%") ? Number(`${plain}e-2`) : Number(plain);
  return Number.isFinite(value) ? value : undefined;
}

/** What `Pass` and `PASS` have in common, or `1` and `1.0`. */
export function folded(cell: string): string {
  return cell
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\s+/g, " ")
    .replace(/(?<=\p{L})\.$/u, "")
    .replace(/^(-?\d+)[.,]0{1,2}$/, "$1");
}

/** Adds " (2)" and so on to names that repeat. */
export function distinctNames(names: readonly string[]): string[] {
  const copies = new Map<string, number>();
  return names.map((name) => {
    let distinct = name;
    while (copies.has(distinct)) {
      const copy = (copies.get(name) ?? 1) + 1;
      copies.set(name, copy);
      distinct = `${name} (${copy})`;
    }
    copies.set(distinct, 1);
    return distinct;
  });
}

/** A title above a table fills one cell. */
export function headerRow(rows: readonly (readonly unknown[])[]): number {
  const isHeader = (row: readonly unknown[]) =>
    row.filter((it) => it !== null && it !== "").length > 1;
  return Math.max(0, rows.slice(0, 10).findIndex(isHeader));
}
