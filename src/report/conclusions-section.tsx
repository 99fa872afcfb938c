import { someInWords } from "../core/base/text.ts";
import type { Investigation } from "../core/investigation/investigation.ts";
import { type Redaction, redactionSentence } from "../core/investigation/redaction/redaction.ts";
import { BASIS_MEANINGS } from "../core/model/basis.ts";
import { BASIS_LABELS } from "../core/model/labels.ts";
import { BasisBadge } from "../ui/kit/badges.tsx";
import { CopyMarkdownButton } from "../ui/kit/copy-markdown-button.tsx";
import { hrefOf } from "../ui/kit/routing/route.ts";
import { Table } from "../ui/kit/table.tsx";
import { resultTitle } from "../ui/views/evidence/result-card.tsx";
import { conclusionsOf, unknownsOf } from "./conclusions.ts";
import type { SectionProps } from "./sections.tsx";

const CHECKS_NAMED = 12;

export function ConclusionsSection({ investigation, linked }: SectionProps & { linked: boolean }) {
  const conclusions = conclusionsOf(investigation);
  if (conclusions.length === 0) return null;
  const bases = [...new Set(conclusions.map(({ basis }) => basis))];
  return (
    <section className="stack" aria-label="Conclusions">
      <h2 className="report-heading">Conclusions</h2>
      <ol className="report-list">
        {conclusions.map((conclusion) => (
          <li key={hrefOf(conclusion.route)} className="stack">
            <div className="row">
              <h3>
                {linked ? (
                  <a className="link" href={hrefOf(conclusion.route)}>
                    {conclusion.title}
                  </a>
                ) : (
                  conclusion.title
                )}
              </h3>
              <span className="push-right" />
              <BasisBadge basis={conclusion.basis} />
              {linked && <CopyMarkdownButton compact finding={conclusion} />}
            </div>
            <p className="report-prose">{conclusion.sentence}</p>
          </li>
        ))}
      </ol>
      <dl className="faint report-bases">
        {bases.map((basis) => (
          <div key={basis}>
            <dt>{BASIS_LABELS[basis]}</dt>
            <dd>{BASIS_MEANINGS[basis]}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

export function UnknownsSection({ investigation }: SectionProps) {
  const unknowns = unknownsOf(investigation);
  if (unknowns.length === 0) return null;
  return (
    <section className="stack" aria-label="What remains unknown">
      <h2 className="report-heading">What remains unknown</h2>
      <ul className="report-list">
        {unknowns.map(({ sentence, captureNext }) => (
          <li key={sentence} className="stack">
            <p className="report-prose">{sentence}</p>
            {captureNext.length > 0 && (
              <ul className="capture-next stack">
                {captureNext.map((step) => (
                  <li key={step}>{step}</li>
                ))}
              </ul>
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}

function lostChecks({ runs, sources, analyses }: Investigation, redaction: Redaction) {
  const runsByKey = new Map(runs.map((record) => [record.key, record]));
  const named = (names: string[]) => someInWords([...new Set(names)], CHECKS_NAMED);
  return [
    ...redaction.runs.map(({ key, results }) => {
      const record = runsByKey.get(key);
      const lost = new Set(results);
      const titles = record?.results.filter(({ id }) => lost.has(id)).map(resultTitle);
      return { key, where: `Run ${record?.run.id}`, checks: named(titles ?? []) };
    }),
    ...redaction.packets.map(({ id, requirements }) => ({
      key: `packet ${id}`,
      where: sources.find((source) => source.id === id)?.path,
      checks: named(requirements),
    })),
    ...redaction.analyses.map((id) => ({
      key: `analysis ${id}`,
      where: analyses.find((analysis) => analysis.id === id)?.title,
      checks: "The whole analysis",
    })),
  ].filter(({ checks }) => checks !== "");
}

export function RedactionSection({ investigation }: SectionProps) {
  const { redaction } = investigation;
  if (!redaction) return null;
  const lost = lostChecks(investigation, redaction);
  return (
    <section className="stack" aria-label="Redaction">
      <h2 className="report-heading">Redaction</h2>
      <p className="report-prose">{redactionSentence(redaction)}</p>
      <p className="faint">
        Every result was worked out before this redaction. Equal values share a number. A changed
        run cannot be replayed as it was, and a changed row no longer fits its signature.
      </p>
      {lost.length > 0 && (
        <Table
          label="Checks lost to redaction"
          className="report-lines"
          rows={lost}
          columns={[
            { header: "In", cell: ({ where }) => where },
            { header: "Can no longer be repeated", cell: ({ checks }) => checks },
          ]}
        />
      )}
    </section>
  );
}
