import type { ListedRun } from "../../core/investigation/source-rows.ts";
import type { Listing, StoredSource } from "../../storage/database.ts";
import { withoutRecords } from "../../storage/records.ts";
import { showRecords } from "./persistence.ts";
import { useWorkspace } from "./workspace.ts";

/** Drawing takes time from reading, so the wait between two showings grows, also with the runs. */
const WAIT_MS = { step: 250, longest: 750, aRun: 0.05 };

interface Rows {
  checked: readonly ListedRun[];
  outlined: readonly ListedRun[];
}

const NO_ROWS: Rows = { checked: [], outlined: [] };

function unfinishedListing({ id }: StoredSource, { checked, outlined }: Rows): Listing {
  const keys = new Set(checked.map(({ key }) => key));
  const reached = outlined.findLastIndex(({ key }) => keys.has(key));
  const runs = checked.concat(outlined.slice(reached + 1));
  const reading = {
    format: null,
    formatName: null,
    runCount: runs.length,
    repairs: [],
    problems: [],
    foreign: false,
  };
  return { sourceId: id, builtWith: "", reading, runs };
}

/** Brings runs to the page while their files are still being read. */
export class Arrivals {
  readonly #totalBytes: number;
  readonly #progress: (fraction: number) => void;
  readonly #bytesRead = new Map<StoredSource, number>();
  readonly #rows = new Map<StoredSource, Rows>();
  readonly #unshown = new Map<string, { source: StoredSource; listing(): Listing }>();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #waitMs = 0;

  constructor(sources: readonly StoredSource[], progress: (fraction: number) => void) {
    this.#totalBytes = sources.reduce((sum, { file }) => sum + file.size, 0);
    this.#progress = progress;
  }

  outline(source: StoredSource, outlined: readonly ListedRun[], fraction: number): void {
    this.#update(source, { outlined });
    if (fraction === 1 && outlined.length > 0) this.show();
  }

  advance(source: StoredSource, checked: readonly ListedRun[], fraction: number): void {
    this.#bytesRead.set(source, source.file.size * fraction);
    this.#update(source, { checked });
  }

  finish(source: StoredSource, listing: Listing): void {
    this.#unshown.set(source.id, { source, listing: () => listing });
    this.#showSoon();
  }

  withdraw(source: StoredSource): void {
    this.#unshown.delete(source.id);
    const records = { sources: [source], listings: [unfinishedListing(source, NO_ROWS)] };
    useWorkspace.setState((workspace) => withoutRecords(workspace, records));
  }

  show(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    let bytesRead = 0;
    for (const bytes of this.#bytesRead.values()) bytesRead += bytes;
    this.#progress(bytesRead / Math.max(1, this.#totalBytes));
    if (this.#unshown.size === 0) return;
    showRecords({
      sources: Array.from(this.#unshown.values(), ({ source }) => source),
      listings: Array.from(this.#unshown.values(), ({ listing }) => listing()),
    });
    this.#unshown.clear();
    const runs = useWorkspace.getState().listings.reduce((sum, { runs }) => sum + runs.length, 0);
    const longest = Math.max(WAIT_MS.longest, runs * WAIT_MS.aRun);
    this.#waitMs = Math.min(this.#waitMs * 1.5 + WAIT_MS.step, longest);
  }

  #update(source: StoredSource, change: Partial<Rows>): void {
    const rows = { ...NO_ROWS, ...this.#rows.get(source), ...change };
    this.#rows.set(source, rows);
    if (rows.checked.length + rows.outlined.length > 0) {
      this.#unshown.set(source.id, { source, listing: () => unfinishedListing(source, rows) });
    }
    this.#showSoon();
  }

  #showSoon(): void {
    this.#timer ??= setTimeout(() => this.show(), this.#waitMs);
  }
}
