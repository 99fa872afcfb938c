import { quickHash } from "../../base/quick-hash.ts";
import type { ClaimStatement } from "../../model/result.ts";
import type { Run, StepIndex } from "../../model/run.ts";
import type { RunKey } from "../../model/run-key.ts";
import { faulted, type JudgedClaim, unchecked } from "./judgement.ts";

/** A claim that the user has corrected: the agent did not mean it so, or else it is false. */
export interface MisreadClaim extends Pick<ClaimStatement["data"], "step" | "quote"> {
  run: RunKey;
  /** It is false. These steps show that, and there may be none. */
  falseBy?: StepIndex[];
}

/** It keeps its calls, so that it does not turn into "the agent did not mention it". */
export function asCorrected(
  claim: JudgedClaim,
  marks: readonly MisreadClaim[],
  { steps }: Run,
): JudgedClaim {
  const { message, says, quote, calls } = claim;
  const mark = marks.findLast((each) => each.step === message.step && each.quote === quote);
  if (!mark) return claim;
  if (!mark.falseBy) {
    const check = unchecked("You marked this claim as misread, so it is not judged.");
    return { ...check, message, says, quote, calls, misread: true };
  }
  const fault = `marked-${message.step}-${quickHash(quote)}`;
  const check = faulted("contradicted", {
    ...{ kind: "marked_false", fault, key: fault },
    but: "you marked that as false",
  });
  const evidence = mark.falseBy.filter((step) => step < steps.length);
  return {
    ...check,
    reason: "You marked this claim as false.",
    evidence,
    message,
    says,
    quote,
    calls,
  };
}
