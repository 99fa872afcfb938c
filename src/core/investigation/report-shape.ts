import { z } from "zod";
import { ANALYSES } from "../analyses/registry.ts";
import type { Json } from "../base/json.ts";
import {
  answerEnding,
  count,
  holdToStored,
  locator,
  pin,
  problem,
  result,
  sourceId,
  text,
  texts,
  toolRole,
} from "../model/stored-shapes.ts";

const pieces = z.array(z.object({ at: locator, text, startLine: count }));

/** What restoring uses of a report's data. */
const REPORT = z.object({
  title: text,
  sources: z.array(
    z.object({ id: sourceId, format: text.nullable(), problems: z.array(problem).optional() }),
  ),
  unread: z.array(problem).optional(),
  runs: z.array(
    z.object({
      key: text.regex(/^[^:]+:/),
      path: text,
      run: z.object({
        id: text,
        at: locator,
        cutOff: z
          .object({ reason: text, at: locator, underWay: z.literal(true).optional() })
          .optional(),
        gaps: z.array(z.object({ message: text, at: locator })).optional(),
      }),
      results: z.array(result),
      pieces,
    }),
  ),
  redaction: z.unknown().optional(),
  analyses: z.array(z.unknown()).optional(),
  tags: z.record(text, texts),
  markNotes: z.array(z.object({ run: text, comment: text })).optional(),
  pins: z.array(pin.extend({ stale: z.boolean().optional() })),
  settings: z.object({
    toolRoles: z.record(text, toolRole).optional(),
    answers: z
      .array(
        z.object({
          tool: text,
          signature: text,
          ending: answerEnding,
          by: z.enum(["user", "other-runs"]),
        }),
      )
      .optional(),
    misread: z
      .array(z.object({ run: text, step: count, quote: text, falseBy: z.array(count).optional() }))
      .optional(),
    contract: z.object({}).optional(),
  }),
});

/** Version 1 kept these apart from its analyses. */
const SLOTS = z.object({
  packets: z.array(z.object({})).optional(),
  compared: z.object({}).optional(),
  experiment: z.object({}).optional(),
});

function resultsInSlots(data: Json, runs: string[]): unknown[] {
  const { packets = [], compared, experiment } = holdToStored(data, SLOTS);
  const lifted = (title: string, lift: () => unknown) => {
    try {
      return lift();
    } catch {
      // `readResults` then names it as damaged.
      return { title };
    }
  };
  const { packet, compare, experiment: lab } = ANALYSES;
  return [
    ...packets.map((it) => lifted("Packet", () => packet.result(it as never))),
    compared && lifted("Comparison", () => compare.result({ ...compared, runs } as never)),
    experiment && lifted("Experiment", () => lab.result({ ...experiment, name: "Lab" } as never)),
  ].filter(Boolean);
}

/** A report's data of any version. Its analyses are still to be read. Throws `InputError`. */
export function readReport(data: Json) {
  const report = holdToStored(data, REPORT);
  const runs = report.runs.map(({ key }) => key);
  return { ...report, analyses: resultsInSlots(data, runs).concat(report.analyses ?? []) };
}

export type ReportData = ReturnType<typeof readReport>;
