import { describePath, describeValue } from "../base/difference.ts";
import type { Json } from "../base/json.ts";
import { describeLocator } from "../base/locator.ts";
import { code, codeBlock } from "../base/text.ts";
import { BASIS_MEANINGS, type Basis } from "../model/basis.ts";
import { BASIS_LABELS, LEVEL_LABELS } from "../model/labels.ts";
import type { Statement } from "../model/result.ts";
import type { Run } from "../model/run.ts";
import { stepPreview, stepTitle } from "./step-summary.ts";

export interface Copied extends Partial<Pick<Statement, "cites" | "captureNext" | "data">> {
  title: string;
  sentence: string;
  basis: Basis;
}

export interface CopiedFrom {
  path: string;
  run?: Run;
  results?: readonly Statement[];
}

const MOST_LISTED = 10;

function list(title: string, items: readonly string[]): string[] {
  if (items.length === 0) return [];
  const more = items.length > MOST_LISTED ? [`And ${items.length - MOST_LISTED} more.`] : [];
  const lines = [...items.slice(0, MOST_LISTED), ...more].map((item) => `- ${item}`);
  return [`**${title}**`, lines.join("\n")];
}

function side(value: Json | undefined): string {
  return value === undefined ? "nothing" : code(describeValue(value));
}

function evidenceOf({ cites = [], data }: Copied, from?: CopiedFrom): string[] {
  const lines = cites.flatMap((cite) => {
    if ("result" in cite) {
      const premise = from?.results?.find(({ id }) => id === cite.result);
      return premise ? `${code(premise.sentence)} (${BASIS_LABELS[premise.basis]})` : [];
    }
    const place = code(describeLocator(cite.at));
    const step = cite.step === undefined ? undefined : from?.run?.steps[cite.step];
    if (!step || !from?.run || cite.step === undefined) return place;
    const title = code(stepTitle(from.run, cite.step));
    return `Step ${cite.step + 1}, ${title} at ${place}: ${code(stepPreview(step, 200))}`;
  });
  const quoted = data && "quote" in data ? [`The claim, ${data.status}: ${code(data.quote)}`] : [];
  return [...quoted, ...new Set(lines)];
}

/** For an issue. Whatever may hold recorded text is code, where no host makes links or mentions. */
export function findingMarkdown(copied: Copied, from?: CopiedFrom): string {
  const { title, sentence, basis, data, captureNext = [] } = copied;
  const differences = data && "differences" in data ? data.differences : [];
  const facts = [
    data && "level" in data && `- **Level:** ${LEVEL_LABELS[data.level]}`,
    `- **Basis:** ${BASIS_LABELS[basis]}. ${BASIS_MEANINGS[basis]}`,
    from?.run && `- **Run:** ${code(from.run.id)}`,
    from && `- **File:** ${code(from.path)}`,
  ];
  const blocks = [
    `### ${/^[A-Za-z ,'-]+$/.test(title) ? title : code(title)}`,
    codeBlock(sentence),
    facts.filter(Boolean).join("\n"),
    ...list(
      "Differences",
      differences.map(({ path, expected, actual }) => {
        const where = path.length > 0 ? code(describePath(path)) : "The value";
        return `${where}: expected ${side(expected)}, found ${side(actual)}`;
      }),
    ),
    ...list("Evidence", evidenceOf(copied, from)),
    ...list("What would settle it", captureNext.map(code)),
  ];
  return `${blocks.join("\n\n")}\n`;
}
