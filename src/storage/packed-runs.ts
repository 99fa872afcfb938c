import type { ListedRun } from "../core/investigation/source-rows.ts";
import type { Listing } from "./database.ts";

/**
 * The database copies a record in one task, which takes over a second for 100,000 runs. So a long
 * list is stored as pages of JSON, and each is written and read in a task of its own.
 */
const RUNS_A_PAGE = 1000;

export function isLong({ runs }: Listing): boolean {
  return runs.length > RUNS_A_PAGE;
}

export async function packRuns(listing: Listing): Promise<Listing> {
  if (!isLong(listing)) return listing;
  const pages: Blob[] = [];
  for (let start = 0; start < listing.runs.length; start += RUNS_A_PAGE) {
    const page = new Blob([JSON.stringify(listing.runs.slice(start, start + RUNS_A_PAGE))]);
    pages.push(page);
    // Unlike a timer, a read ends the task without being slowed in a hidden tab.
    await page.slice(0, 1).text();
  }
  const packed = { pages: new Blob(pages), sizes: pages.map(({ size }) => size) };
  return { ...listing, runs: [], packed };
}

/** A list that cannot be read is left out, and is then built again from its source. */
export async function unpackRuns(listings: readonly Listing[]): Promise<Listing[]> {
  const unpacked: Listing[] = [];
  for (const { packed, ...listing } of listings) {
    try {
      unpacked.push(packed ? { ...listing, runs: await readPages(packed) } : listing);
    } catch {}
  }
  return unpacked;
}

async function readPages({ pages, sizes }: NonNullable<Listing["packed"]>): Promise<ListedRun[]> {
  const runs: ListedRun[] = [];
  let start = 0;
  for (const size of sizes) {
    runs.push(...JSON.parse(await pages.slice(start, start + size).text()));
    start += size;
  }
  return runs;
}
