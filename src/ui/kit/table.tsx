import { rowSortingFeature, tableFeatures, useTable } from "@tanstack/react-table";
import { useVirtualizer } from "@tanstack/react-virtual";
import { ArrowDown, ArrowUp } from "lucide-react";
import {
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
  useEffect,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import { type Column, parseSort, useSortedRows } from "./columns.ts";
import { CsvButton } from "./csv.tsx";
import { TitledSection } from "./titled-section.tsx";
import "./table.css";

/** A column that is only drawn: it neither sorts nor exports. */
interface DisplayColumn<Row> {
  header: string;
  cell(row: Row): ReactNode;
  numeric?: true;
}

type TableColumn<Row> = Column<Row> | DisplayColumn<Row>;

/** Rows that are fetched as they come into view. One that has yet to arrive is drawn blank. */
interface PagedRows<Row> {
  length: number;
  at(index: number): Row | undefined;
  onFirstRow(index: number): void;
}

export interface TableProps<Row> {
  label: string;
  columns: readonly TableColumn<Row>[];
  rows: readonly Row[];
  /** Needed where rows hold state, such as the focus, and can move. */
  rowKey?(row: Row): string;
  isSelected?(row: Row): boolean;
  /** A column's id, after `-` for descending. */
  sort?: string;
  /** Without it the headings are plain text. */
  onSort?(sort: string | undefined): void;
  /** The rows are in that order already, because the caller needs it too. */
  presorted?: boolean;
  /** Stands in a bar above the table, before its CSV export. */
  toolbar?: ReactNode;
  /** Drawn in place of a table without rows. */
  empty?: ReactNode;
  className?: string;
  /**
   * With it only the rows in view are drawn, and the table fills its parent's height. Without it
   * the table is drawn whole, as a report without scripts needs, and its first column heads each row.
   */
  rowHeight?: number;
  /** In a virtual table: in place of `rows`. */
  paged?: PagedRows<Row>;
  /** In a virtual table: further lines, under the columns. */
  detail?(row: Row): ReactNode;
  /** In a virtual table: a leading column of controls, such as tick boxes. */
  gutter?: { header: ReactNode; cell(row: Row): ReactNode };
}

const hasValue = <Row,>(column: TableColumn<Row>): column is Column<Row> => "value" in column;
const keyOf = <Row,>(column: TableColumn<Row>) => (hasValue(column) ? column.id : column.header);

export function Table<Row>({ toolbar, empty, presorted, ...props }: TableProps<Row>) {
  const exported = useMemo(() => props.columns.filter(hasValue), [props.columns]);
  const columns = useMemo(
    () => props.columns.filter((column) => !hasValue(column) || column.width),
    [props.columns],
  );
  const rows = useSortedRows(props.rows, exported, presorted ? undefined : props.sort);
  const Body = props.rowHeight ? VirtualTable : StaticTable;
  return (
    <>
      {toolbar && (
        <div className="row table-toolbar">
          {toolbar}
          <span className="push-right" />
          <CsvButton name={props.label} columns={exported} rows={rows} />
        </div>
      )}
      {(props.paged ?? rows).length === 0 && empty !== undefined ? (
        empty
      ) : (
        <Body {...props} {...{ columns, rows }} />
      )}
    </>
  );
}

const features = tableFeatures({ rowSortingFeature });
const NO_ROWS: object[] = [];

/** A click sorts ascending, then descending, then goes back to the order of the files. */
function Headings<Row>({ columns, sort, onSort }: TableProps<Row>) {
  const definitions = useMemo(
    () => columns.filter(hasValue).map(({ id }) => ({ id, accessorFn: () => id })),
    [columns],
  );
  const sorting = useMemo(() => parseSort(sort), [sort]);
  const table = useTable({
    features,
    columns: definitions,
    // The library would wrap every row and sort them all between two frames, so it is given none.
    data: NO_ROWS,
    manualSorting: true,
    sortDescFirst: false,
    state: { sorting },
    onSortingChange(change) {
      const [order] = typeof change === "function" ? change(sorting) : change;
      onSort?.(order && `${order.desc ? "-" : ""}${order.id}`);
    },
  });
  return columns.map((column) => {
    const sorter = onSort && hasValue(column) ? table.getColumn(column.id) : undefined;
    const order = sorter?.getIsSorted();
    const Arrow = order === "desc" ? ArrowDown : ArrowUp;
    return (
      <th
        key={keyOf(column)}
        scope="col"
        aria-sort={order ? `${order}ending` : undefined}
        data-numeric={column.numeric}
      >
        {sorter ? (
          <button type="button" onClick={() => sorter.toggleSorting()}>
            <span className="truncate" title={column.header}>
              {column.header}
            </span>
            {order && <Arrow aria-hidden size={12} />}
          </button>
        ) : (
          column.header
        )}
      </th>
    );
  });
}

function contentOf<Row>(column: TableColumn<Row>, row: Row): ReactNode {
  const draw = hasValue(column) ? (column.cell ?? column.value) : column.cell;
  return draw(row) ?? <span className="faint">–</span>;
}

function StaticTable<Row>(props: TableProps<Row>) {
  const { label, columns, rows, rowKey, isSelected, className = "" } = props;
  return (
    <div className="scroll-across">
      <table className={`plain-table ${className}`} aria-label={label}>
        <thead>
          <tr>
            <Headings {...props} />
          </tr>
        </thead>
        <tbody>
          {rows.map((row, position) => (
            <tr key={rowKey?.(row) ?? position} aria-current={isSelected?.(row) || undefined}>
              {columns.map((column, place) => {
                const Cell = place === 0 ? "th" : "td";
                return (
                  <Cell
                    key={keyOf(column)}
                    scope={place === 0 ? "row" : undefined}
                    data-numeric={column.numeric}
                  >
                    {contentOf(column, row)}
                  </Cell>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** A click anywhere on a row follows the row's link, unless it hit a control or selected text. */
function followRowLink({ target, currentTarget }: MouseEvent<HTMLElement>): void {
  const onControl = target instanceof Element && target.closest("a, button, input, .table-gutter");
  if (!onControl && !window.getSelection()?.toString()) currentTarget.querySelector("a")?.click();
}

function moveBetweenRows(event: KeyboardEvent<HTMLElement>): void {
  const { key, currentTarget: row } = event;
  if (key !== "ArrowDown" && key !== "ArrowUp") return;
  event.preventDefault();
  const neighbour = key === "ArrowDown" ? row.nextElementSibling : row.previousElementSibling;
  neighbour?.querySelector<HTMLElement>("a, button")?.focus();
}

/** Scrolling draws the table on every frame, but a row's cells only when it comes into view. */
function Cells<Row>({ row, columns }: { row: Row; columns: readonly TableColumn<Row>[] }) {
  return useMemo(
    () =>
      columns.map((column) => (
        <td key={keyOf(column)} data-numeric={column.numeric}>
          {contentOf(column, row)}
        </td>
      )),
    [row, columns],
  );
}

const GUTTER_WIDTH = 36;
const ROW_PADDING = 32;

/** The ids of the spare columns that have to go. One that the table is sorted by always stays. */
function spareColumns<Row>({ columns, gutter, sort }: TableProps<Row>, room: number) {
  const least = ({ width = "" }: Column<Row>) => Number(/(\d+)px/.exec(width)?.[1] ?? 0);
  const sized = columns.filter(hasValue);
  let needed = sized.reduce(
    (sum, each) => sum + least(each),
    ROW_PADDING + (gutter ? GUTTER_WIDTH : 0),
  );
  const dropped: string[] = [];
  for (const column of sized.toReversed()) {
    if (!room || needed <= room || !column.spare || column.id === parseSort(sort)[0]?.id) continue;
    dropped.push(column.id);
    needed -= least(column);
  }
  return dropped;
}

function VirtualTable<Row>(props: TableProps<Row>) {
  const { label, rowKey, rowHeight = 0, gutter, detail } = props;
  const rows = props.paged ?? props.rows;
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 12,
  });
  const [room, setRoom] = useState(0);
  useLayoutEffect(() => {
    const measure = () => setRoom(scroller.current?.clientWidth ?? 0);
    const observer = new ResizeObserver(measure);
    if (scroller.current) observer.observe(scroller.current);
    measure();
    return () => observer.disconnect();
  }, []);
  const dropped = spareColumns(props, room).join();
  const columns = useMemo(
    () => props.columns.filter((each) => !dropped.split(",").includes(keyOf(each))),
    [props.columns, dropped],
  );
  const tracks = [
    gutter && `${GUTTER_WIDTH}px`,
    ...columns.map((each) => (hasValue(each) ? each.width : "1fr")),
  ];
  const gridTemplateColumns = tracks.filter(Boolean).join(" ");
  const visible = virtualizer.getVirtualItems();
  const firstRow = visible[0]?.index ?? 0;
  const onFirstRow = props.paged?.onFirstRow;
  useEffect(() => onFirstRow?.(firstRow), [onFirstRow, firstRow]);

  return (
    <div className="data-table" ref={scroller}>
      <table aria-label={label} aria-rowcount={rows.length + 1}>
        <thead>
          <tr style={{ gridTemplateColumns }} aria-rowindex={1}>
            {gutter && <td className="table-gutter">{gutter.header}</td>}
            <Headings {...props} columns={columns} />
          </tr>
        </thead>
        <tbody style={{ height: virtualizer.getTotalSize(), paddingTop: visible[0]?.start }}>
          {visible.map(({ index }) => {
            const row = rows.at(index);
            if (row === undefined)
              return <tr key={`blank ${index}`} style={{ height: rowHeight }} />;
            return (
              <tr
                key={rowKey?.(row) ?? index}
                aria-rowindex={index + 2}
                aria-current={props.isSelected?.(row) || undefined}
                style={{ gridTemplateColumns, height: rowHeight }}
                onClick={followRowLink}
                onKeyDown={moveBetweenRows}
              >
                {gutter && <td className="table-gutter">{gutter.cell(row)}</td>}
                <Cells row={row} columns={columns} />
                {detail && (
                  <td className="faint table-detail" style={{ gridColumnStart: gutter ? 2 : 1 }}>
                    {detail(row)}
                  </td>
                )}
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}

/** What the workbench adds to a table in a section. A report passes none of it. */
export interface TableControls extends Pick<TableProps<unknown>, "sort" | "onSort"> {
  /** Goes into the CSV. */
  note?: string;
}

interface TableSectionProps<Row> extends TableProps<Row> {
  columns: readonly Column<Row>[];
  caption?: ReactNode;
  controls?: TableControls;
  /** The picture above the table. */
  children?: ReactNode;
}

export function TableSection<Row>({
  caption,
  controls,
  children,
  ...table
}: TableSectionProps<Row>) {
  const { label, columns, rows } = table;
  const actions = controls && (
    <CsvButton name={label} note={controls.note} {...{ columns, rows }} />
  );
  return (
    <TitledSection title={label} {...{ caption, actions }}>
      {children}
      <Table {...table} className="short-table" sort={controls?.sort} onSort={controls?.onSort} />
    </TitledSection>
  );
}
