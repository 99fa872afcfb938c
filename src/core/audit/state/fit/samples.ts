// The values of each writing tool's calls.

import { groupBy } from "../../../base/group-by.ts";
import type { Json } from "../../../base/json.ts";
import { everythingIn, writePath } from "../../contracts/paths.ts";
import { byItem, listsIn } from "../join.ts";
import { momentOf } from "../notations.ts";
import { mayWrite, type RunCalls } from "../run-calls.ts";
import type { Field, Sample } from "./candidate.ts";

const CALLS_SAMPLED = 300;
const MOST_FIELDS = 40;
const MOST_LISTS = 3;

/** Of lists, only `each` is looked into. */
function fieldsOf(
  root: "arguments" | "response",
  value: Json,
  each?: string,
): [string, Field, Json][] {
  return everythingIn({ path: [root], value }).flatMap(
    ({ path, value }): [string, Field, Json][] => {
      const isItem = each !== undefined && path[1] === each && path[2] === 0;
      const keys = isItem ? path.toSpliced(2, 1) : path;
      const isPlain = keys.length <= 3 && keys.every((part) => typeof part === "string");
      // A list or an object may be stored whole, as JSON.
      const isWhole =
        root === "arguments" && path.length === 2 && path[1] !== each && value !== null;
      if (!isPlain || (typeof value === "object" && !isWhole) || value === "") return [];
      const text = writePath(path);
      return [
        [
          text,
          {
            path: text,
            name: keys.slice(isItem ? -1 : 1).join("_"),
            isArgument: root === "arguments",
          },
          value,
        ],
      ];
    },
  );
}

/** A call may give a date and a time apart, for one column. */
function datesWithTimes(found: [string, Field, Json][]): [string, Field, Json][] {
  const moments = found.flatMap(([, field, value]) => {
    const moment = field.isArgument && typeof value === "string" && momentOf(value);
    return moment ? { field, value, ...moment } : [];
  });
  const times = moments.filter(({ days }) => days.length === 0);
  return moments
    .filter(({ clock }) => clock === undefined)
    .flatMap((date) =>
      times.map((time): [string, Field, Json] => {
        const reference = { value_of: date.field.path, at: time.field.path };
        const path = `${reference.value_of} at ${reference.at}`;
        return [path, { ...date.field, path, reference }, `${date.value} ${time.value}`];
      }),
    );
}

export function samplesByTool(runs: readonly RunCalls[]) {
  const runOf = new Map(runs.flatMap((run) => run.index.scopes.map(({ call }) => [call, run])));
  const written = [...runOf.keys()].filter(
    (call) => mayWrite(call) && (call.status === "accepted" || call.reading.ending === "unclear"),
  );
  // A tool is tried with its calls whole, and with the items of each of its lists.
  const readings = [...groupBy(written, ({ tool }) => tool)].flatMap(([tool, whole]) => {
    const lists = new Set(whole.flatMap((call) => listsIn(call).map(({ name }) => name)));
    return [undefined, ...[...lists].slice(0, MOST_LISTS)].map((each) => ({
      ...{ tool, each },
      all: whole.flatMap((call) =>
        byItem(call, each).map((part) => ({ call: part, run: runOf.get(call) })),
      ),
    }));
  });
  return readings.map(({ tool, each, all }) => {
    const stride = Math.ceil(all.length / CALLS_SAMPLED);
    const fields = new Map<string, Field>();
    const samples = all
      .filter((_, at) => at % stride === 0)
      .map(({ call, run }): Sample => {
        const found = [
          ...fieldsOf("arguments", call.arguments, each),
          ...fieldsOf("response", call.response?.content ?? null),
        ];
        found.push(...datesWithTimes(found));
        for (const [path, field] of found) if (fields.size < MOST_FIELDS) fields.set(path, field);
        const shown = run?.shown.filter(({ step }) => step < call.step);
        return Object.assign(new Map(found.map(([path, , value]) => [path, value])), { shown });
      });
    return {
      tool,
      each,
      samples,
      fields: [...fields.values()],
      isSureToWrite: all.some(({ call }) => call.writes === "yes"),
    };
  });
}

export type ToolSamples = ReturnType<typeof samplesByTool>[number];

/** By writing tool: each path into its calls, with a value found there. */
export function exampleValues(
  runs: readonly RunCalls[],
): Record<string, [path: string, value: Json][]> {
  return Object.fromEntries(
    samplesByTool(runs).map(({ tool, fields, samples }) => [
      tool,
      fields
        .filter(({ reference }) => !reference)
        .map(({ path }) => [
          path,
          samples.findLast((sample) => sample.has(path))?.get(path) ?? null,
        ]),
    ]),
  );
}
