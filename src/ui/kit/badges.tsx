import type { ReactNode } from "react";
import { BASIS_MEANINGS, type Basis } from "../../core/model/basis.ts";
import { BASIS_LABELS } from "../../core/model/labels.ts";
import type { Mark } from "./verdict-marks.ts";
import "./badges.css";

/** `children` replaces the mark's word, for a count. */
export function Badge({ mark, children }: { mark: Mark; children?: ReactNode }) {
  return (
    <span className="badge" data-tone={mark.tone} title={mark.meaning}>
      <mark.icon aria-hidden size={12} strokeWidth={2.4} />
      {children ?? mark.word}
    </span>
  );
}

export function MarkIcon({ mark, size = 15 }: { mark: Mark; size?: number }) {
  return (
    <span className="mark-icon" data-tone={mark.tone} title={`${mark.word}: ${mark.meaning}`}>
      <mark.icon role="img" aria-label={mark.word} size={size} strokeWidth={2.2} />
    </span>
  );
}

const BASIS_BARS: Record<Basis, number> = {
  observed: 3,
  deduced: 3,
  reported: 2,
  estimated: 2,
  associated: 1,
  conjectured: 1,
};

export function BasisBadge({ basis }: { basis: Basis }) {
  return (
    <span className="basis" title={`How we know: ${BASIS_MEANINGS[basis]}`}>
      <span className="basis-bars" data-filled={BASIS_BARS[basis]} aria-hidden>
        <i />
        <i />
        <i />
      </span>
      {BASIS_LABELS[basis]}
    </span>
  );
}
