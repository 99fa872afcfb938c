// For the ingest benchmark: lists the runs of a file as the page first does, and counts them.

import { type ListedRun, outlineSource } from "../core/investigation/source-rows.ts";
import { collectInputs } from "./inputs.ts";
import { printLines } from "./terminal.ts";

for (const file of await collectInputs(process.argv.slice(2))) {
  const rows: ListedRun[] = [];
  await outlineSource({ ...file, id: "1" }, (batch) => {
    for (const [position, row] of batch) rows[position] = row;
  });
  printLines([`${rows.length}`]);
}
