import type { RuleKind } from "../../../core/analyses/panel/rules.ts";
import { bulkWorkers, stateWorker } from "../../../workers/pools.ts";
import type { DroppedFile } from "../../../workers/tasks/files.ts";
import { navigate } from "../../kit/routing/navigation.ts";
import { ALL_RUNS, parseRoute } from "../../kit/routing/route.ts";
import { routeOfSource } from "../../kit/routing/source-route.ts";
import { tagRuns } from "../../state/editing.ts";
import { importFiles } from "../../state/importing.ts";
import { storeRule } from "../../state/panel-rules.ts";
import { useWorkspace } from "../../state/workspace.ts";
import { TEMPORAL_EXAMPLE } from "./decision-examples.ts";

export interface Example {
  title: string;
  description: string;
  /** How the votes in its files are decided. */
  rule?: RuleKind;
  /** `tag` is put on the file's runs. */
  files(signal: AbortSignal): Promise<(DroppedFile & { tag?: string })[]>;
}

export const EXAMPLES: readonly Example[] = [
  {
    title: "A coding agent says it is done",
    description:
      "A made-up Claude Code session that ends in a confident summary. See which of its claims the commands support.",
    async files() {
      const { default: text } = await import("./discount-codes.jsonl?raw");
      return [{ path: "discount-codes.jsonl", file: new Blob([text]) }];
    },
  },
  {
    title: "A support desk and its database",
    description:
      "Made-up runs in which every tool says ok. The SQLite file shows the refund that never happened and the double charge.",
    async files(signal) {
      const { default: runs } = await import("./support-desk.jsonl?raw");
      const { default: sql } = await import("./support-desk.sql?raw");
      const scripts = sql.split(/^-- What the runs left behind.*$/m);
      const databases = await stateWorker.run((worker) => worker.databasesOf(scripts), signal);
      return [
        { path: "support-desk.jsonl", file: new Blob([runs]) },
        ...databases.map((bytes, at) => ({
          path: at === 0 ? "shop-before.db" : "shop.db",
          file: new Blob([bytes as BlobPart]),
        })),
      ];
    },
  },
  {
    title: "Twelve refunds",
    description:
      "A simulated payment provider times out, lies and pays twice. The ledger shows what the agent could not see.",
    async files(signal) {
      const files = await bulkWorkers.run((worker) => worker.demoFiles(), signal);
      return files.map(({ path, text, scenario }) => ({
        path: `payments/${path}`,
        file: new Blob([text]),
        tag: scenario,
      }));
    },
  },
  {
    title: "A bike shop's support agent",
    description:
      "Made-up conversations with the calls each should have made. Find the wrong argument and the missing write.",
    async files() {
      const { default: text } = await import("./bike-shop.json?raw");
      return [{ path: "bike-shop.json", file: new Blob([text]) }];
    },
  },
  {
    title: "A release, read back",
    description:
      "A made-up deployment checked against signed readbacks. Find the wrong setting and the record changed after signing.",
    async files() {
      const { default: packet } = await import("./release-packet.json?raw");
      const { default: keys } = await import("./release-keys.json?raw");
      return [
        { path: "release-packet.json", file: new Blob([packet]) },
        { path: "release-keys.json", file: new Blob([keys]) },
      ];
    },
  },
  {
    title: "Five code reviewers",
    description:
      "Made-up reviews in which any agent can block a change. Find the redundant pair, the harmful agent and the costly idle one.",
    rule: "veto",
    async files() {
      const { default: text } = await import("./code-reviewers.csv?raw");
      return [{ path: "code-reviewers.csv", file: new Blob([text]) }];
    },
  },
  TEMPORAL_EXAMPLE,
];

export async function openExample(example: Example): Promise<void> {
  const tagsByPath = new Map<string, string | undefined>();
  await importFiles(async (signal) => {
    const files = await example.files(signal);
    for (const { path, tag } of files) tagsByPath.set(path, tag);
    return files.map(({ path, file }) => ({ path, file }));
  });
  for (const { key, path } of useWorkspace.getState().listings.flatMap(({ runs }) => runs)) {
    const tag = tagsByPath.get(path);
    if (tag) tagRuns([key], tag);
  }
  const { sources, listings } = useWorkspace.getState();
  const source = sources.find(({ path }) => tagsByPath.has(path));
  if (!source) return;
  if (example.rule) storeRule(source.id, JSON.stringify({ kind: example.rule }));
  // Adding runs, or files that are here already, opens no view by itself.
  if (parseRoute(location.hash).view !== "examples") return;
  const route = routeOfSource(
    source.id,
    listings.find(({ sourceId }) => sourceId === source.id),
  );
  navigate(route.view === "runs" && tagsByPath.size > 1 ? ALL_RUNS : route);
}
