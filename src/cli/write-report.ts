import { setFlagsFromString } from "node:v8";
import { joinedResults } from "../core/analyses/analysis.ts";
import { askAnalysis } from "../core/analyses/ask/analysis.ts";
import { answersAbout } from "../core/analyses/ask/answers-file.ts";
import { reportedRuns } from "../core/audit/runs/reported-run.ts";
import { InputError } from "../core/base/input-error.ts";
import { listInWords, plural } from "../core/base/text.ts";
import { openRun } from "../core/formats/open-run.ts";
import { createInvestigation } from "../core/investigation/create-investigation.ts";
import { type Investigation, summariseSource } from "../core/investigation/investigation.ts";
import { redactionSentence } from "../core/investigation/redaction/redaction.ts";
import { rowsBehind } from "../core/investigation/redaction/rows-behind.ts";
import { runKey } from "../core/model/run-key.ts";
import { loadAnswers, loadSettings } from "./audit-settings.ts";
import type { ReportOptions } from "./commands/report/report.ts";
import { REPORTED_DOCUMENTS, reportedDocuments } from "./commands/report/report-documents.ts";
import { checkOutputs, writeOutputs } from "./output.ts";
import { reportInput } from "./partial-input.ts";
import { readInputs } from "./read-inputs.ts";
import { reportFile } from "./secrets.ts";
import { printLines } from "./terminal.ts";

function chosenRuns<Run extends { id: string }>(runs: Run[], ids: string[] | undefined): Run[] {
  const missing = ids?.find((id) => !runs.some((run) => run.id === id));
  if (missing !== undefined) {
    throw new InputError({
      place: "--run",
      problem: `No run has the id "${missing}".`,
      remedy: "Use an id that `inquest audit` prints.",
    });
  }
  return ids ? runs.filter(({ id }) => ids.includes(id)) : runs;
}

async function redacted(investigation: Investigation, options: ReportOptions, behind: unknown[]) {
  const { redact = false, redactField: fields = [], redactText: texts = [] } = options;
  const result = await reportFile(investigation, { emails: redact, fields, texts }, behind);
  const [unmatched] = result.unmatched;
  if (unmatched === undefined) return result;
  // A misspelt name would leave its values in a report that is believed to be clean.
  throw new InputError({
    place: fields.includes(unmatched) ? "--redact-field" : "--redact-text",
    problem: `Nothing in the report matches "${unmatched}", so nothing was written.`,
    remedy: "Check the spelling, or leave it out.",
  });
}

function contentsInWords({ runs, analyses }: Investigation): string {
  const packets = analyses.filter(({ kind }) => kind === "packet").length;
  const others = analyses.length - packets;
  return listInWords(
    [
      runs.length > 0 && plural(runs.length, "run"),
      packets > 0 && plural(packets, "packet"),
      others > 0 && plural(others, "analysis", "analyses"),
    ].filter((part) => part !== false),
  );
}

export async function writeReport(paths: string[], options: ReportOptions): Promise<void> {
  // Every run is held to the end, and by default V8 lets the heap grow to four times what is held.
  setFlagsFromString("--heap-growing-percent=25");
  const { contract, publicKeys, answers = [] } = options;
  const flagged = [contract, publicKeys, ...answers].filter((path) => path !== undefined);
  const inputs = await readInputs(paths, ({ id }, handle) => ({ id, handle }), {
    settings: await loadSettings(options),
    state: options,
    flagged,
    takes: REPORTED_DOCUMENTS,
  });
  const rules = { force: options.force, inputs: inputs.paths.concat(flagged) };
  await checkOutputs([options.output], rules);

  const manifestProblems = inputs.manifests.flatMap(({ problems }) => problems);
  const traces = inputs.files.map((input, index) => ({ ...input, id: String(index + 1) }));
  const found = traces.flatMap((source) =>
    source.runs.map(({ id, handle }) => ({
      id,
      key: runKey(source.id, id),
      path: source.file.path,
      open: () => openRun(source.file.bytes, handle),
    })),
  );
  const chosen = chosenRuns(found, options.run);
  const documents = inputs.taken.map((taken, index) => ({
    ...taken,
    id: String(traces.length + index + 1),
  }));
  const { analyses, sources } = await reportedDocuments(documents, chosen, options.publicKeys);
  // A report holds the answers that its verdicts rest on, or they could not be computed again.
  for (const asked of await loadAnswers(answers)) {
    const findings = await answersAbout(asked, chosen, inputs.settings);
    if (findings) analyses.push(askAnalysis.result(findings));
  }
  const problems = inputs.problems.concat(sources.flatMap((source) => source.problems));
  const parts = chosen.length + analyses.length;
  if (parts === 0) {
    const noRuns = {
      file: paths.join(", "),
      problem: "There is no run to report on.",
      remedy: "Name a trace that holds one.",
    };
    return reportInput({ problems: problems.length > 0 ? problems : [noRuns] });
  }

  const { settings } = inputs;
  const runs = await reportedRuns(
    chosen,
    async ({ key, path, open }) => ({
      ...{ key, path, joined: joinedResults(key, analyses) },
      ...(await open()),
    }),
    settings,
  );
  const whole = createInvestigation({
    title: "",
    sources: traces
      .map(({ id, file, reading }) =>
        summariseSource({ id, path: file.path, size: file.bytes.size }, reading, manifestProblems),
      )
      .concat(sources),
    ...{ runs, analyses, settings, whole: parts > 1 },
    unread: problems,
  });
  const contents = contentsInWords(whole);
  const title = options.title ?? `Inquest into ${contents}`;
  const bytesOf = (id: string) => documents.find((it) => it.id === id)?.file.bytes;
  const behind = await rowsBehind(whole, options.redactField ?? [], bytesOf);
  const { investigation, content } = await redacted({ ...whole, title }, options, behind);
  await writeOutputs([{ path: options.output, content }], rules);
  const { redaction } = investigation;
  const unredacted = options.redact ? ["Nothing to redact was found."] : [];
  printLines([
    `Wrote ${options.output} with ${contents}.`,
    ...(redaction ? [redactionSentence(redaction)] : unredacted),
  ]);
  const partial = inputs.partial || inputs.problems.length === 0;
  reportInput({ problems, partial }, options);
}
