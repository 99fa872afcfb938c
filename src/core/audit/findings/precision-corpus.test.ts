// The figures in docs/benchmarks.md. A finding that is new needs reading and a line in the labels.
import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { corpusPath, hasCorpus, onCorpus } from "../../../testing/corpus.ts";
import { corpusRuns } from "../../../testing/corpus-runs.ts";
import { citedSteps, type FindingStatement, ofKind } from "../../model/result.ts";
import type { Run } from "../../model/run.ts";
import { classifyTools } from "../annotate/tool-roles.ts";
import { auditRun } from "../audit.ts";
import { traceFindings } from "./trace-findings.ts";

interface Annotation {
  trajectory_id: number;
  failures: { failure_id: number; step_number: number }[];
  root_cause: { failure_id: number };
}

const LABELS = readFileSync(new URL("model-labelled.csv", import.meta.url), "utf8")
  .trim()
  .split(/\r?\n/)
  .slice(1)
  .map((line) => line.split(","));

const isFlag = ({ data }: FindingStatement) => data.level !== "note";
const fromTrace = (run: Run) => traceFindings(run, classifyTools(run)).findings.filter(isFlag);
const fromAudit = (run: Run) => ofKind(auditRun(run).statements, "finding").filter(isFlag);

describe.skipIf(!hasCorpus)(onCorpus("findings in labelled runs"), () => {
  let labelled: { file: string; run: Run }[] = [];

  beforeAll(async () => {
    const all = await corpusRuns("agentdojo", "tau-bench", "tau2-bench", "who-and-when", "inspect");
    labelled = all.filter(({ run }) => run.label);
  }, 60_000);

  test("each lead and contradiction has a label, and each label a finding", () => {
    const found = labelled.flatMap(({ file, run }) =>
      fromTrace(run).map((finding) => {
        const [first = -1] = citedSteps(finding);
        return [file, run.id, finding.data.kind, first + 1].join();
      }),
    );
    expect(found.sort()).toEqual(LABELS.map((label) => label.slice(0, 4).join()).sort());
  });

  test("passing runs get no contradiction and few leads", () => {
    const passing = labelled.map(({ run }) => run).filter(({ label }) => label?.passed);
    const leads = passing.map((run) => fromTrace(run).length);
    expect({
      labelled: labelled.length,
      passing: passing.length,
      contradictions: passing.flatMap(fromAudit).filter(({ data }) => data.level !== "lead").length,
      leads: leads.reduce((sum, count) => sum + count, 0),
      runsWithLead: leads.filter((count) => count > 0).length,
    }).toEqual({ labelled: 374, passing: 178, contradictions: 0, leads: 10, runsWithLead: 8 });
  });

  test.each([
    ["the trace alone", fromTrace, { failures: 13, citing: 0, atRootCause: 0 }],
    ["the whole audit", fromAudit, { failures: 13, citing: 12, atRootCause: 3 }],
  ])("the first step cited by %s, against AgentRx's root causes", (_, findingsOf, expected) => {
    const annotations: Annotation[] = JSON.parse(
      readFileSync(corpusPath("tau-bench/agentrx-retail.labels.json"), "utf8"),
    );
    const hits = annotations.flatMap(({ trajectory_id, failures, root_cause }) => {
      const { run } =
        labelled.find(
          (each) => each.file.includes("agentrx") && each.run.task?.id === String(trajectory_id),
        ) ?? {};
      const [first = -1] = run ? findingsOf(run).flatMap(citedSteps) : [];
      const message = /\/traj\/(\d+)/.exec(run?.steps[first]?.at.pointer ?? "")?.[1];
      const cause = failures.find(({ failure_id }) => failure_id === root_cause.failure_id);
      return message === undefined ? [] : [Number(message) + 1 === cause?.step_number];
    });
    expect({
      failures: annotations.length,
      citing: hits.length,
      atRootCause: hits.filter(Boolean).length,
    }).toEqual(expected);
  });
});
