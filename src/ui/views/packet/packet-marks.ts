import {
  Check,
  CircleHelp,
  Minus,
  Shield,
  ShieldCheck,
  ShieldQuestion,
  ShieldX,
  X,
} from "lucide-react";
import type { Receipt } from "../../../core/analyses/packet/packet-record.ts";
import type { SignatureLabel } from "../../../core/audit/packets/signatures/labels.ts";
import type { Outcome } from "../../../core/model/result.ts";
import { type Mark, mark, OUTCOME_MARKS } from "../../kit/verdict-marks.ts";

const { contradicted, unconfirmed, unobserved, confirmed } = OUTCOME_MARKS;

/** In Outcome Check's own words. A status takes in the receipt and the evidence's age as well. */
export const STATUS_MARKS: Record<Outcome, Mark> = {
  contradicted: {
    ...contradicted,
    word: "contradicted",
    meaning: "The value is wrong, or the action failed.",
  },
  unconfirmed: {
    ...unconfirmed,
    meaning: "The value is right, but it was already so before the action.",
  },
  unobserved: {
    ...unobserved,
    word: "unobserved",
    meaning: "Evidence is missing or cannot be used.",
  },
  confirmed,
};

export const RECEIPT_MARKS: Record<Receipt, Mark> = {
  failed: mark("failed", X, "bad", "The action's receipt says that it failed."),
  unknown: mark("unknown", CircleHelp, "caution", "The receipt is missing or says neither."),
  succeeded: mark("succeeded", Check, "good", "The receipt says so. That confirms no outcome."),
  none: mark("no action", Minus, "neutral", "The requirement names no action."),
};

export const SIGNATURE_MARKS: Record<SignatureLabel, Mark> = {
  invalid: mark(
    "invalid",
    ShieldX,
    "bad",
    "The signature is malformed, its key is not in use, or the row changed after signing.",
  ),
  unverified: mark(
    "unverified",
    ShieldQuestion,
    "caution",
    "It is signed, but no key file is in use.",
  ),
  verified: mark(
    "verified",
    ShieldCheck,
    "good",
    "The key signed these bytes, which does not make them true.",
  ),
  unsigned: mark("unsigned", Shield, "neutral", "Nothing shows who wrote it."),
};
