// The entry of every worker but the rule sandbox. It stands above the layers, since it hands the
// report's views to the tasks.
import { expose, wrap } from "comlink";
import { isolateParquet, type ParquetDecoder } from "./core/io/parquet-isolation.ts";
import { type Tasks, taskLoaders } from "./workers/tasks.ts";

type Group = Record<string | symbol, (...args: never[]) => unknown>;

function lazily(load: () => Promise<object>): Group {
  const get =
    (_: Group, task: string | symbol) =>
    async (...args: never[]) =>
      ((await load()) as Group)[task]?.(...args);
  return new Proxy({}, { get });
}

isolateParquet(async () => {
  const worker = new Worker(location.href, { type: "module" });
  const decoder = wrap<Tasks>(worker).parquet as unknown as ParquetDecoder;
  return { decoder, end: () => worker.terminate() };
});

const loaders = taskLoaders(async () => (await import("./report/render-report.tsx")).renderer);
expose(Object.fromEntries(Object.entries(loaders).map(([name, load]) => [name, lazily(load)])));
