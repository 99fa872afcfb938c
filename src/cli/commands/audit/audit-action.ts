import { existsSync } from "node:fs";
import { gates, type Rule } from "../../../core/audit/contracts/contract.ts";
import { InputError } from "../../../core/base/input-error.ts";
import { plural } from "../../../core/base/text.ts";
import {
  accepting,
  type Baseline,
  EMPTY_BASELINE,
  matchBaseline,
  pruned,
  stillMatching,
  writeBaseline,
} from "../../../core/investigation/gate/baseline.ts";
import { type Concern, fingerprinted } from "../../../core/investigation/gate/concerns.ts";
import {
  applyGate,
  concernsIn,
  type FailOn,
  type Gate,
  isChosen,
  NEVER_APPLIED,
  readFailOn,
} from "../../../core/investigation/gate/gate.ts";
import { junitXml } from "../../../core/investigation/gate/junit.ts";
import { markdownSummary } from "../../../core/investigation/gate/markdown.ts";
import { readBaseline } from "../../../core/investigation/gate/read-baseline.ts";
import { loadSettings } from "../../audit-settings.ts";
import { EXIT, reportProblem } from "../../exit.ts";
import { checkOutputs, writeOutputs } from "../../output.ts";
import { isAccepted, reportInput } from "../../partial-input.ts";
import { readDocument } from "../../read-document.ts";
import { cleaned, type Outgoing } from "../../secrets.ts";
import { printJson, printLines } from "../../terminal.ts";
import type { AuditCommandOptions } from "./audit.ts";
import { auditLines } from "./audit-text.ts";
import { type AuditFindings, auditTraces } from "./audit-traces.ts";
import { stateLines } from "./state-summary.ts";

/** The file to be replaced is read too, so that nothing but a baseline is ever replaced by one. */
async function loadBaseline(options: AuditCommandOptions): Promise<Baseline> {
  const { baseline, writeBaseline: path } = options;
  const replaced =
    path !== undefined && existsSync(path)
      ? await readDocument(path, readBaseline)
      : EMPTY_BASELINE;
  return baseline === undefined ? replaced : readDocument(baseline, readBaseline);
}

function baselineFile(baseline: Baseline): Outgoing {
  return cleaned(baseline, (clean) => writeBaseline(stillMatching(clean, baseline)));
}

function updateBaseline(
  path: string,
  known: Baseline,
  concerns: Concern[],
  failOn: FailOn,
  reason = "",
  partial = false,
): { path: string; baseline: Baseline; sentence: string } {
  const match = matchBaseline(known, concerns);
  const fresh = concerns.filter(
    (concern) => isChosen(concern, failOn) && !match.accepted.has(concern),
  );
  const added = plural(fresh.length, "new violation");
  if (fresh.length > 0 && reason.trim() === "") {
    const problem = `Accepting ${added} takes a reason.`;
    throw new InputError({ place: "--write-baseline", problem, remedy: "Add --reason TEXT." });
  }
  // Runs that could not be read would lose their entries, and with them the reasons.
  const kept = partial ? known : pruned(known, match);
  const gone = partial
    ? 0
    : [...match.used].filter(([entry, used]) => entry.fingerprint && used === 0).length;
  return {
    path,
    baseline: accepting(kept, fresh.map(fingerprinted), reason),
    sentence: `Wrote ${path}: accepted ${added}, removed ${plural(gone, "unmatched entry", "unmatched entries")}.`,
  };
}

/** Without it, a rule that gates is unknown in every run, and the build would pass unchecked. */
function requireEvidence(
  rules: readonly Rule[],
  { contract, state, answers }: AuditCommandOptions,
) {
  for (const { id, rows, ask } of rules.filter(gates)) {
    const refusal = (problem: string, remedy: string) =>
      new InputError({ file: contract, place: `rule ${id}`, problem, remedy });
    if (rows && !state) {
      const remedy = "Add --state, with the database or its export.";
      throw refusal("It checks rows of a database, and none was given.", remedy);
    }
    if (ask && !answers) {
      const remedy = 'Add --answers, with the output of "inquest ask --json".';
      throw refusal("It rests on a model's answers, and none were given.", remedy);
    }
  }
}

export async function runAudit(paths: string[], options: AuditCommandOptions): Promise<void> {
  const { force, shard, writeBaseline: baselinePath } = options;
  if (options.reason !== undefined && baselinePath === undefined) {
    const problem = "A reason is only for a baseline that is being written.";
    throw new InputError({ place: "--reason", problem, remedy: "Add --write-baseline FILE." });
  }
  const given = await loadSettings(options);
  requireEvidence(given.contract?.rules ?? [], options);
  const merged = options.merge ? await (await import("./shards.ts")).mergeShards(paths) : undefined;
  const rules = merged?.findings.rules ?? given.contract?.rules ?? [];
  const failOn = new Set(
    readFailOn(
      options.failOn,
      rules.map(({ id }) => id),
    ),
  );
  // A rule may apply, and a baseline's entry match, in another shard.
  if (shard) failOn.delete(NEVER_APPLIED);
  const known = await loadBaseline(options);
  const reports = [
    { path: options.junit, render: junitXml },
    { path: options.markdown, render: markdownSummary },
  ].flatMap(({ path, render }) => (path === undefined ? [] : [{ path, render }]));
  const reportPaths = reports.map(({ path }) => path);
  const flagged = [options.contract, options.answers, options.baseline, baselinePath].flatMap(
    (path) => path ?? [],
  );
  await checkOutputs(reportPaths, { force, inputs: flagged });
  await checkOutputs(reportPaths.concat(baselinePath ?? []), { force });

  const audited = merged ?? (await auditTraces(paths, given, flagged, options));
  const { findings } = audited;
  const { files, state } = findings;
  const accepted = isAccepted(findings, options);
  const update =
    baselinePath !== undefined && accepted
      ? updateBaseline(
          baselinePath,
          known,
          concernsIn(files),
          failOn,
          options.reason,
          findings.partial,
        )
      : undefined;
  const baseline = update?.baseline ?? known;
  const allowedPartial = accepted && findings.partial;
  const tools = new Set(findings.tools);
  const gate = applyGate(files, { ...findings, failOn, baseline, tools, allowedPartial });
  if (shard) gate.unmatched = [];

  const inputs = "paths" in audited ? audited.paths : audited.inputs.paths;
  await checkOutputs(reportPaths, { force, inputs });
  const outputs = reports.map(({ path, render }) => ({ path, content: cleaned(gate, render) }));
  if (update) outputs.push({ path: update.path, content: baselineFile(update.baseline) });
  await writeOutputs(outputs, { force });

  if (!options.json) {
    const ofShard =
      shard && `This is shard ${shard.index}/${shard.count}, and not the whole audit.`;
    const lines = auditLines(gate, findings, state ? stateLines(state) : []);
    printLines(lines.concat(update?.sentence ?? ofShard ?? []));
  } else if (shard && "inputs" in audited) {
    const { printShard } = await import("./shards.ts");
    await printShard(auditJson(gate, findings), shard, audited);
  } else printJson(auditJson(gate, findings));
  if (gate.fails) process.exitCode = EXIT.evidenceSaysNo;
  reportInput(findings, options);
  if (baselinePath !== undefined && !update) {
    const problem = "The baseline was not written, because some input is bad.";
    reportProblem({ file: baselinePath, problem, remedy: "Fix the input first." });
  }
}

function auditJson(gate: Gate, { skipped, manifests, problems, state }: AuditFindings) {
  const files = gate.files.map((file) => ({ ...file, runs: file.runs.map(({ run }) => run) }));
  const violations = gate.files.flatMap(({ path, runs }) =>
    runs.flatMap(({ run, concerns }) =>
      concerns
        .filter(({ fails, accepted }) => fails || accepted !== undefined)
        .map(fingerprinted)
        .map(({ conditions, finding, ...concern }) => ({ path, run: run.id, ...concern })),
    ),
  );
  const { fails, allowedPartial, rules, unmatched, unusedSnapshots } = gate;
  const complete = problems.length === 0;
  return {
    files,
    skipped,
    manifests,
    problems,
    gate: { fails, complete, allowedPartial, violations, rules, unmatched, unusedSnapshots },
    ...(state && { state }),
  };
}
