// The `shard` member of `audit --shard --json`, and merging such results into those of the whole.

import { createHash } from "node:crypto";
import * as z from "zod/mini";
import { version as inquest } from "../../../../package.json";
import type { AuditedFile, AuditedRun } from "../../../core/audit/file-audit.ts";
import { InputError } from "../../../core/base/input-error.ts";
import { parseNatively } from "../../../core/base/json-text.ts";
import { writeMarkedJson } from "../../../core/base/marked-json.ts";
import { plural, someInWords } from "../../../core/base/text.ts";
import type { Concern } from "../../../core/investigation/gate/concerns.ts";
import { CHUNK_BYTES } from "../../../core/io/utf8-source.ts";
import { collectInputs } from "../../inputs.ts";
import type { Shard } from "../../keepers.ts";
import { parseDocument } from "../../read-document.ts";
import { isFiltering } from "../../secrets.ts";
import { REPOSITORY_FILE } from "../../state-files.ts";
import { printData } from "../../terminal.ts";
import type { AuditFindings, auditTraces } from "./audit-traces.ts";

type Audited = Awaited<ReturnType<typeof auditTraces>>;

interface ShardResult extends Pick<AuditFindings, "skipped" | "manifests" | "problems" | "state"> {
  files: AuditedFile[];
  shard: Shard &
    Pick<AuditFindings, "partial" | "rules" | "snapshots" | "tools"> & {
      inquest: string;
      inputsDigest: string;
      /** For each run of each of `files`: its place among all the runs of its file. */
      runs: { position: number; concerns: Concern[] }[][];
    };
}

const sha256Of = (value: unknown) =>
  createHash("sha256").update(JSON.stringify(value)).digest("hex");

/** Equal for the shards of one audit: it covers every run, and all that decides a verdict. */
async function digestOf({ inputs: { files, settings, state, stateFiles }, findings }: Audited) {
  const hash = createHash("sha256");
  const { contract, toolRoles, asked, snapshots } = settings;
  const states = snapshots?.map(({ scope: _, ...snapshot }) => snapshot);
  hash.update(writeMarkedJson([contract, toolRoles, asked, states, isFiltering()]));
  hash.update(JSON.stringify([findings.skipped, findings.problems]));
  for (const { file, handles } of files) {
    hash.update(JSON.stringify([file.path, handles.map(({ id, print }) => [id, print?.digest])]));
  }
  // Two checkouts of one commit differ in untracked files, such as the shards' own results.
  hash.update(state?.database.repository?.head ?? "");
  for (const { bytes } of stateFiles.filter(({ path }) => !path.endsWith(REPOSITORY_FILE))) {
    for (let start = 0; start < bytes.size; start += CHUNK_BYTES) {
      hash.update(await bytes.read(start, Math.min(bytes.size, start + CHUNK_BYTES)));
    }
  }
  return hash.digest("hex");
}

/** Prints the JSON of a shard's audit, with what merging needs. */
export async function printShard(json: object, { index, count }: Shard, audited: Audited) {
  const { partial, rules, snapshots, tools } = audited.findings;
  const shard: ShardResult["shard"] = {
    ...{ index, count, inquest, inputsDigest: await digestOf(audited) },
    ...{ partial, rules, snapshots, tools },
    runs: audited.inputs.files.map(({ runs }) =>
      runs.flatMap(({ audited }, position) =>
        audited ? { position, concerns: audited.concerns } : [],
      ),
    ),
  };
  printData(
    { ...json, shard },
    (clean) => `${JSON.stringify({ ...clean, sha256: sha256Of(clean) })}\n`,
  );
}

const ENVELOPE = z.object({ shard: z.object({ inquest: z.string() }), sha256: z.string() });
const RUN_AGAIN = 'Save the output of "inquest audit --shard I/N --json" as it is.';

/** The checksum stands in for a schema: only what this version wrote is taken. */
function readShard(text: string): ShardResult {
  const value = parseNatively(text);
  const refusal = (problem: string, remedy = RUN_AGAIN) => new InputError({ problem, remedy });
  const envelope = ENVELOPE.safeParse(value).data;
  if (!envelope) throw refusal("This is not the whole result of a shard.");
  if (envelope.shard.inquest !== inquest) {
    const problem = `Inquest ${envelope.shard.inquest} wrote this shard, and this is ${inquest}.`;
    throw refusal(problem, "Use one version for the shards and for merging.");
  }
  const { sha256, ...result } = value as unknown as ShardResult & { sha256: string };
  if (sha256 !== sha256Of(result)) throw refusal("This result was changed after it was written.");
  return result;
}

/** Throws unless each shard is there once, and all are of one audit. */
async function readShards(paths: string[]) {
  const found = new Map<number, ShardResult & { path: string }>();
  const files = await collectInputs(paths);
  for (const file of files) {
    const { path } = file;
    const result = await parseDocument(file, readShard, { quoted: false });
    const { index, count, inputsDigest } = result.shard;
    const [first] = found.values();
    const twin = found.get(index);
    const refusal = (problem: string, remedy: string) =>
      new InputError({ file: path, problem, remedy });
    if (first && first.shard.count !== count) {
      const problem = `This is a shard of ${count}, and ${first.path} is one of ${first.shard.count}.`;
      throw refusal(problem, "Give every shard the same N.");
    }
    if (first && first.shard.inputsDigest !== inputsDigest) {
      const problem = `This shard had other traces or settings than ${first.path}.`;
      throw refusal(problem, "Give every shard the same paths, files, contract, state and flags.");
    }
    if (twin) throw refusal(`Shard ${index}/${count} is also in ${twin.path}.`, "Give each once.");
    found.set(index, { ...result, path });
  }
  const [first] = found.values();
  const count = first?.shard.count ?? 0;
  const missing = Array.from({ length: count }, (_, at) => at + 1).filter((it) => !found.has(it));
  if (!first || missing.length > 0) {
    const names = someInWords(missing.map((index) => `${index}/${count}`));
    throw new InputError({
      place: "--merge",
      problem: first
        ? `${plural(missing.length, "shard is", "shards are")} missing: ${names}.`
        : `No shard's result is in ${paths.join(", ")}.`,
      remedy: "Give the result of every shard.",
    });
  }
  return { first, all: [...found.values()], paths: files.map(({ path }) => path) };
}

/** What a shard's own baseline accepted is for the merged audit to decide again. */
function unmarked(run: AuditedRun): AuditedRun {
  return {
    ...run,
    findings: run.findings.map(({ accepted: _, ...finding }) => finding),
    rules: run.rules.map(({ accepted: _, ...rule }) => rule),
  };
}

/** Throws `InputError` for a shard that is missing, doubled, damaged or of another audit. */
export async function mergeShards(given: string[]) {
  const { first, all, paths } = await readShards(given);
  const files = first.files.map((file, at) => {
    const runs = all.flatMap(({ files, shard }) =>
      (shard.runs[at] ?? []).flatMap((own, index) => {
        const run = files[at]?.runs[index];
        return run ? { ...own, run: unmarked(run) } : [];
      }),
    );
    runs.sort((a, b) => a.position - b.position);
    return { ...file, runs: runs.map(({ run, concerns }) => ({ run, concerns })) };
  });
  const { skipped, manifests, problems, state } = first;
  const { partial, rules, snapshots, tools } = first.shard;
  const findings: AuditFindings = {
    ...{ files, skipped, manifests, problems, state },
    ...{ partial, rules, snapshots, tools },
  };
  return { findings, paths };
}
