import { askAnalysis } from "../../../core/analyses/ask/analysis.ts";
import {
  type AskedRun,
  type AskFindings,
  READINGS,
  whatIsSent,
} from "../../../core/analyses/ask/ask.ts";
import { planAsk } from "../../../core/analyses/ask/ask-runs.ts";
import {
  askCaveats,
  askSentence,
  countAnswers,
  sampleOf,
} from "../../../core/analyses/ask/count.ts";
import { CHECKS } from "../../../core/audit/runs/marks.ts";
import { InputError } from "../../../core/base/input-error.ts";
import { plural } from "../../../core/base/text.ts";
import { SecretFilter } from "../../../core/investigation/redaction/secrets.ts";
import { Interruption, journalledChat } from "../../../core/llm/journal.ts";
import { chatAddress } from "../../../core/llm/settings.ts";
import { estimateInWords, estimateSpend } from "../../../core/llm/spend.ts";
import { loadSettings } from "../../audit-settings.ts";
import { howToResume } from "../../file-journal.ts";
import { openModelJob } from "../../model-job.ts";
import { checkOutputs, writeOutputs } from "../../output.ts";
import { isAccepted, reportInput } from "../../partial-input.ts";
import { readRows } from "../../read-rows.ts";
import { modelOptionsOf } from "../../server-options.ts";
import { printJson, printLines, printWarning } from "../../terminal.ts";
import { analysisReport } from "../report/report-rows.ts";
import type { AskFlags } from "./commands.ts";
import { readMarksFile } from "./marks-file.ts";

/** `answered` is in the order of the files. */
function print(findings: AskFindings, answered: AskedRun[], { json }: AskFlags): void {
  const { question, model } = findings;
  const sentence = askSentence(findings);
  const toCheck = sampleOf(findings).flatMap(({ path, id, check }) => (check ? [] : { path, id }));
  for (const caveat of askCaveats(findings)) printWarning(caveat);
  if (json) {
    const { estimate = null, ...counts } = countAnswers(findings);
    const runs = answered.map(
      ({ key: _key, cites: _cites, canRetry: _canRetry, correction: _correction, ...run }) => run,
    );
    printJson({
      question,
      model,
      sentence,
      basis: "conjectured",
      ...counts,
      estimate,
      toCheck,
      runs,
    });
    return;
  }
  printLines([
    question,
    sentence,
    "",
    ...answered.flatMap(({ answer = "", path, id, quotes }) => [
      `${answer.padEnd(6)}  ${path}  ${id}`,
      ...quotes.map(({ step, quote }) => `        step ${step + 1}: “${quote}”`),
    ]),
    ...(toCheck.length > 0 ? ["", "The random sample. Give your own answers with --checks:"] : []),
    ...toCheck.map(({ path, id }) => `  ${path}  ${id}`),
  ]);
}

export async function ask(paths: string[], flags: AskFlags): Promise<void> {
  const question = flags.read ? READINGS[flags.read] : flags.question;
  if (question === undefined) {
    throw new InputError({ problem: "No question is given.", remedy: "Add --question or --read." });
  }
  const options = {
    question,
    model: modelOptionsOf(flags.provider, flags),
    partCharacters: flags.partSize,
    limit: flags.limit,
  };
  const { output, force, journal } = flags;
  const flagged = [flags.checks, journal].filter((path) => path !== undefined);
  const read = await readRows(paths, "", await loadSettings(flags), flagged, { prints: true });
  reportInput(read, flags);
  if (!isAccepted(read, flags)) return;
  const checks = await readMarksFile(flags.checks, read.rows, "check", CHECKS);
  const plan = await planAsk(read.rows, options, new SecretFilter(), read.settings);
  const preview = await plan.preview();
  const { mostCalls, first } = preview;
  const estimate = await estimateSpend(...preview.workloads);
  if (flags.dryRun) {
    const [address, { model }] = [chatAddress(plan.model), plan.model];
    if (flags.json)
      return printJson({
        address,
        model,
        runs: preview.asked,
        mostCalls,
        estimate,
        request: first,
      });
    return printLines([
      whatIsSent(preview),
      `At most ${plural(mostCalls, "call")} to ${model}, at ${address}.`,
      estimateInWords(estimate, flags.maxCost),
      ...(first?.messages ?? []).flatMap(({ role, content }) => [
        "",
        `The first request's ${role} message:`,
        ...content.split("\n").map((line) => `  ${line}`),
      ]),
    ]);
  }

  const rules = { force, inputs: read.paths.concat(flagged) };
  if (output !== undefined) await checkOutputs([output], rules);
  const { job, showProgress, finish } = await openModelJob(flags.provider, flags, estimate);
  const answers = new Map<string, AskedRun>();
  try {
    await plan.ask((await journalledChat(plan.model, job)).chat, {
      onProgress({ run }) {
        answers.set(run.key, { ...run, check: checks.get(run.key) });
        showProgress(`${answers.size} of ${plural(preview.asked, "run")}`);
      },
    });
  } catch (error) {
    if (!(error instanceof Interruption && error.details)) throw error;
    throw new InputError({
      ...error.details,
      remedy: `${error.details.remedy} ${howToResume(journal)}`,
    });
  } finally {
    finish();
  }
  const runs = preview.runs.map(
    (run) => answers.get(run.key) ?? { ...run, check: checks.get(run.key) },
  );
  const findings = {
    question: plan.question,
    model: plan.model.model,
    runs,
    sampleSize: flags.sample,
  };
  print(
    findings,
    read.rows.flatMap(({ key }) => answers.get(key) ?? []),
    flags,
  );
  if (output === undefined) return;
  const content = await analysisReport(
    askAnalysis.result(findings),
    read.rows,
    read.settings,
    read.problems,
  );
  await writeOutputs([{ path: output, content }], rules);
  if (!flags.json) printLines([`Wrote ${output}`]);
}
