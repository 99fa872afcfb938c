// What the built-in reader left open in a run, and which of it a model's quotes point at.
import { callsOf } from "../../audit/annotate/call-endings.ts";
import { signatureOf } from "../../audit/annotate/signature.ts";
import { type AuditSettings, auditRun } from "../../audit/audit.ts";
import type { Quote } from "../../audit/contracts/judge-asked-rule.ts";
import { ofKind } from "../../model/result.ts";
import type { Run, StepIndex } from "../../model/run.ts";
import type { Correction, Reading } from "./ask.ts";

/** A claim, or a response with the step of its call. */
export type OpenItem = { step: StepIndex } & (
  | { quote: string }
  | { call: StepIndex; tool: string; signature: string }
);

export function leftOpen(run: Run, reading: Reading, settings: AuditSettings): OpenItem[] {
  // What the user made of an earlier answer must not change the question, or it is paid for again.
  const misread = settings.misread?.filter(({ falseBy }) => !falseBy);
  const answers = settings.answers?.filter(({ isFromReading }) => !isFromReading);
  const { statements, tools } = auditRun(run, { ...settings, misread, answers });
  if (reading === "claims") {
    return ofKind(statements, "claim").flatMap(({ data: { status, misread, step, quote } }) =>
      status === "unchecked" && !misread ? { step, quote } : [],
    );
  }
  const unclear = new Map(
    callsOf(run, tools).attempts.flatMap(({ step, tool, reading }) =>
      reading.ending === "unclear" ? [[step, tool]] : [],
    ),
  );
  return run.steps.flatMap((response, step) => {
    if (response.kind !== "response") return [];
    const { call = -1 } = response;
    const tool = unclear.get(call);
    return tool === undefined ? [] : { step, call, tool, signature: signatureOf(response) };
  });
}

const lettersOf = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");

function pointsAt({ step, quote }: Quote, item: OpenItem): boolean {
  if ("call" in item) return step === item.step || step === item.call;
  const [quoted, claimed] = [lettersOf(quote), lettersOf(item.quote)];
  return step === item.step && (claimed.includes(quoted) || quoted.includes(claimed));
}

/** Nothing, unless the quotes single out one item: the user's yes says only that there is one. */
export function correctionFrom(
  open: readonly OpenItem[],
  quotes: readonly Quote[],
): Correction | undefined {
  const quoted = open.filter((item) => quotes.some((quote) => pointsAt(quote, item)));
  const meant = open.length === 1 ? open : quoted;
  const [item] = meant;
  if (!item) return undefined;
  if ("quote" in item) {
    const falseBy = [...new Set(quotes.map(({ step }) => step))].filter((it) => it !== item.step);
    return meant.length === 1 ? { claim: { ...item, falseBy } } : undefined;
  }
  const { tool, signature } = item;
  const isAlike = (it: OpenItem) => "call" in it && it.tool === tool && it.signature === signature;
  return meant.every(isAlike) ? { answer: { tool, signature } } : undefined;
}
