import {
  BadgeCheck,
  Ban,
  Check,
  CircleDashed,
  CircleHelp,
  Eye,
  FlaskConical,
  GitBranch,
  MessageSquareQuote,
  MoveRight,
  OctagonX,
  RotateCcw,
  Undo2,
  X,
} from "lucide-react";
import { PROVENANCE_NAMES, type Provenance } from "../../../core/analyses/board/board.ts";
import { GUARD_ACTION_LABELS } from "../../../core/analyses/board/guard.ts";
import type { CellState, Choice, HypothesisStatus } from "../../../core/analyses/board/weighing.ts";
import { labelledMarks, type Mark, mark } from "../../kit/verdict-marks.ts";

export const STANDING_MARKS: Record<HypothesisStatus, Mark> = {
  verified: mark("verified", BadgeCheck, "good", "A test or outside evidence shows this cause."),
  declared: mark("claimed only", CircleHelp, "caution", "A file says so, and nothing shows it."),
  open: mark("open", CircleDashed, "neutral", "Nothing verifies or refutes it."),
  refuted: mark("refuted", Ban, "bad", "A result contradicts what it predicts."),
};

export const REOPENED = mark("reopened", RotateCcw, "caution", "What it rested on has changed.");

export const CELL_MARKS: Record<CellState, Mark> = {
  consistent: mark("consistent", Check, "good", "The result fits this explanation."),
  inconsistent: mark("inconsistent", X, "bad", "The result contradicts this explanation."),
  unknown: mark("not yet known", CircleDashed, "neutral", "No result decides it."),
};

export const VERIFIES = mark("verifies", BadgeCheck, "good", "The result shows the mechanism.");

export const PROVENANCE_MARKS: Record<Provenance, Mark> = {
  observation: mark(PROVENANCE_NAMES.observation, Eye, "good", "This link was seen."),
  inference: mark(PROVENANCE_NAMES.inference, GitBranch, "neutral", "This link was worked out."),
  narrative: mark(
    PROVENANCE_NAMES.narrative,
    MessageSquareQuote,
    "caution",
    "Nothing on record shows this link.",
  ),
};

export const CHOICE_MARKS: Record<Choice["state"], Mark> = {
  verified: mark("accepted", BadgeCheck, "good", "The chosen explanation is verified."),
  reversible: mark("accepted as reversible", Undo2, "caution", "What rests on it can be undone."),
  halted: mark("halted", OctagonX, "bad", "The evidence does not support this choice."),
};

export const ACTION_MARKS = labelledMarks(GUARD_ACTION_LABELS, {
  PROCEED: [MoveRight, "neutral", "Nothing here speaks against acting."],
  ACTION: [FlaskConical, "caution", "A test should come first."],
  HALT: [OctagonX, "bad", "It is too early to act."],
});
