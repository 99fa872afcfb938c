import type { AuditSettings } from "../../../core/audit/audit.ts";
import type { Snapshot } from "../../../core/audit/contracts/contract.ts";
import { auditedFile, type FileOf } from "../../../core/audit/file-audit.ts";
import {
  type ConcernedRun,
  type GateRule,
  gateRules,
} from "../../../core/investigation/gate/gate.ts";
import { keepAudited } from "../../keepers.ts";
import { type ReadInputs, readInputs } from "../../read-inputs.ts";
import type { AuditCommandOptions } from "./audit.ts";
import { summariseState } from "./state-summary.ts";

/** All that an audit found, before any baseline or `--fail-on`. It is plain data. */
export interface AuditFindings
  extends Pick<ReadInputs<unknown>, "skipped" | "manifests" | "problems" | "partial"> {
  files: FileOf<ConcernedRun>[];
  rules: GateRule[];
  snapshots: Pick<Snapshot, "path" | "run" | "fits">[];
  /** The names of the tools that the runs call. */
  tools: string[];
  state?: ReturnType<typeof summariseState>;
}

/** A shard reads every run, since runs bear on each other, and audits only its own. */
export async function auditTraces(
  paths: string[],
  settings: AuditSettings,
  flagged: string[],
  options: AuditCommandOptions,
) {
  const { shard, threads: count } = options;
  const inputs = await readInputs(paths, (run, _, given) => keepAudited(run, given, shard), {
    ...{ settings, state: options, flagged, prints: shard !== undefined },
    answersOf: ({ answers }) => answers,
    inThreads: { keeper: { name: "audited", shard }, count },
  });
  const { skipped, manifests, problems, partial } = inputs;
  const findings: AuditFindings = {
    ...{ skipped, manifests, problems, partial },
    files: inputs.files.map(({ file, reading, runs }) =>
      auditedFile(
        file.path,
        reading,
        runs.flatMap(({ audited }) => audited ?? []),
      ),
    ),
    rules: gateRules(settings.contract),
    snapshots: (inputs.settings.snapshots ?? []).map(({ path, run, fits }) => ({
      path,
      run,
      fits,
    })),
    tools: [...new Set(inputs.files.flatMap(({ runs }) => runs.flatMap(({ tools }) => tools)))],
    state: inputs.state && summariseState(inputs.state),
  };
  return { findings, inputs };
}
