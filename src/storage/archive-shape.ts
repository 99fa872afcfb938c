import { z } from "zod";
import {
  answerEnding,
  count,
  pin,
  problem,
  sourceId,
  text,
  texts,
  time,
  toolRole,
} from "../core/model/stored-shapes.ts";

export const MANIFEST = z.object({
  format: z.literal("inquest-archive"),
  version: count,
  members: z.array(z.object({ name: text, crc32: count })),
});

const optional = text.optional();
const dismissal = { id: text, reason: text };

const plan = z.object({
  study: z.enum(["probe", "comparison"]),
  mechanisms: texts,
  replicates: z.number(),
  confidence: z.number(),
});

/** Each `file` and `protocol` is the name of a member. */
export const CONTENTS = z.object({
  name: optional,
  sources: z.array(
    z.object({
      id: sourceId,
      path: text,
      file: text,
      dropId: text,
      position: count,
      addedAt: time,
    }),
  ),
  drops: z.array(
    z.object({
      id: text,
      manifests: z.array(z.object({ path: text, matched: count, problems: z.array(problem) })),
      setAside: z.array(z.object({ path: text, reason: text })),
      unread: z.array(problem).optional(),
    }),
  ),
  tags: z.array(z.object({ run: text, name: text, note: optional })),
  pins: z.array(pin),
  toolRoles: z.array(
    z.object({
      tool: text,
      role: toolRole.optional(),
      answers: z
        .array(
          z.object({
            signature: text,
            ending: answerEnding,
            by: z.enum(["user", "other-runs"]),
            isFromReading: z.literal(true).optional(),
            example: optional,
          }),
        )
        .optional(),
    }),
  ),
  drafts: z.array(z.object({ id: text, text })),
  dismissals: z.array(
    z.union([
      z.object({
        ...dismissal,
        run: text,
        runId: text,
        finding: text,
        concern: z.object({ kind: text, fingerprint: text, message: text }),
      }),
      z.object({
        ...dismissal,
        run: text,
        runId: text,
        misread: z.object({ step: count, quote: text, falseBy: z.array(count).optional() }),
      }),
      z.object({ ...dismissal, kind: text, tool: optional, rule: optional }),
    ]),
  ),
  calibrations: z.array(
    z.object({
      id: text,
      startedAt: time,
      plan,
      protocol: text,
      result: z
        .object({
          rows: z.array(z.object({})),
          files: z.array(z.object({ path: text, file: text })),
        })
        .optional(),
    }),
  ),
  analyses: z.array(z.unknown()),
  restorations: z.array(
    z.object({
      id: text,
      path: text,
      runs: count,
      results: count,
      requirements: count,
      discrepancies: z.array(
        z.object({
          subject: text,
          run: optional,
          packet: optional,
          about: text,
          reported: optional,
          recomputed: optional,
        }),
      ),
      caveats: texts,
    }),
  ),
  labReplies: z.array(z.object({ model: text, key: text, entry: z.object({}) })),
  labProgress: z.array(
    z.object({
      model: text,
      experiment: text,
      rollouts: count,
      unfinished: z.object({ label: text, href: text, fraction: z.number() }).optional(),
    }),
  ),
});
