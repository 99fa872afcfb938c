import type { DBSchema, IDBPDatabase } from "idb";
import type { ScoreRow } from "../core/analyses/calibration/findings.ts";
import type { CalibrationPlan } from "../core/analyses/calibration/plan.ts";
import type { AnalysisResult } from "../core/analyses/registry.ts";
import type { AnswerMeaning } from "../core/audit/annotate/answers.ts";
import type { Problem } from "../core/base/input-error.ts";
import type { ManifestCheck } from "../core/formats/traces/export-folder.ts";
import type { Growth } from "../core/formats/under-way.ts";
import type { Dismissal } from "../core/investigation/dismissals.ts";
import type { ListingOutcome } from "../core/investigation/listing.ts";
import type { Pin } from "../core/investigation/pins.ts";
import type { Restoration } from "../core/investigation/restoration.ts";
import type { ListedRun } from "../core/investigation/source-rows.ts";
import type { JournalEntry } from "../core/llm/journal.ts";
import type { ToolRole } from "../core/model/run.ts";
import type { RunKey } from "../core/model/run-key.ts";
import { type Closing, type Migrations, openMigrated } from "./versions.ts";

/** The draft that holds the contract in force. It is always valid. */
export const CONTRACT_DRAFT = "contract";
/** Text in the contract editor that does not parse. The last valid contract stays in force. */
export const UNAPPLIED_DRAFT = "contract-unapplied";

/** A dropped file, byte for byte. */
export interface StoredSource {
  id: string;
  path: string;
  file: Blob;
  /** The drop that brought it, and its place in that drop. */
  dropId: string;
  position: number;
  addedAt: number;
  /** The user chose it as a table of votes, whatever it looks like. */
  isVotes?: true;
  /** The user gave it as state, whatever it looks like. `any`: its name says from when. */
  side?: "before" | "after" | "any";
  /** Only while the file is followed. The next page that does not follow it takes it off. */
  growth?: Growth;
  /** For state that is followed: which version `file` is, and whether a trace has changed since. */
  followed?: { version: string; isOlder?: boolean };
}

/** The runs of a source. It is derived, and built again when `builtWith` no longer holds. */
export interface Listing {
  sourceId: string;
  builtWith: string;
  reading: ListingOutcome;
  runs: ListedRun[];
  /** What the file gives by itself, where other files hold some of its runs too. */
  own?: Pick<Listing, "reading" | "runs">;
  /** Only in the database, where it stands in for a long list of `runs`. */
  packed?: { pages: Blob; sizes: number[] };
}

/** What was learnt about files that came together. */
export interface Drop {
  id: string;
  manifests: ManifestCheck[];
  setAside: { path: string; reason: string }[];
  /** Files that look meant as traces and gave no run, so that no source stands for them. */
  unread?: Problem[];
}

export interface Tag {
  run: RunKey;
  name: string;
  /** Of a mark: what the user saw. */
  note?: string;
}

/** The user's word on a tool: what it does, and what its answers mean. */
export interface ToolRoleChoice {
  tool: string;
  role?: ToolRole;
  answers?: Omit<AnswerMeaning, "tool">[];
}

/** Text that the user edits, such as the contract or a copy of a packet. It may be invalid. */
export interface Draft {
  /** `contract`, or the id of the source that it is a copy of, then any row's pointer. */
  id: string;
  text: string;
}

export interface CalibrationResult {
  rows: ScoreRow[];
  /** The folder that `inquest compare-intervals` would write. */
  files: { path: string; file: Blob }[];
}

/** Stored with its protocol before the first draw, and again with its result. */
export interface StoredCalibration {
  id: string;
  startedAt: number;
  plan: CalibrationPlan;
  protocol: Blob;
  result?: CalibrationResult;
}

/** A model's reply in the lab. `model` names the server, the model and the prompt. */
export interface LabReply {
  model: string;
  key: string;
  entry: JournalEntry;
}

/** How far an experiment got. Its plays follow from its choices and the model's replies. */
export interface LabProgress {
  model: string;
  experiment: string;
  rollouts: number;
  /** How it is listed among the paused jobs. */
  unfinished?: { label: string; href: string; fraction: number };
}

/** A drop that is being read. `id` is the drop's. */
export interface UnfinishedImport {
  id: string;
  files: number;
}

/** Sources that were removed together, with all that hung on them. No view or export reads it. */
export interface Removal {
  id: string;
  removedAt: number;
  records: {
    sources: StoredSource[];
    drops: Drop[];
    drafts: Draft[];
    tags: Tag[];
    pins: Pin[];
    dismissals: Dismissal[];
    analyses: AnalysisResult[];
  };
}

/** One record to a tag, pin or choice, so that two tabs never overwrite each other's work. */
export interface Schema extends DBSchema {
  sources: { key: string; value: StoredSource };
  listings: { key: string; value: Listing };
  drops: { key: string; value: Drop };
  tags: { key: [RunKey, string]; value: Tag };
  pins: { key: string; value: Pin };
  toolRoles: { key: string; value: ToolRoleChoice };
  drafts: { key: string; value: Draft };
  dismissals: { key: string; value: Dismissal };
  labReplies: { key: [string, string]; value: LabReply };
  labProgress: { key: [string, string]; value: LabProgress };
  calibrations: { key: string; value: StoredCalibration };
  analyses: { key: string; value: AnalysisResult };
  restorations: { key: string; value: Restoration };
  unfinishedImports: { key: string; value: UnfinishedImport };
  removals: { key: string; value: Removal };
}

export type Database = IDBPDatabase<Schema>;

export const MIGRATIONS: Migrations<Schema> = [
  (database) => {
    database.createObjectStore("sources", { keyPath: "id" });
    database.createObjectStore("listings", { keyPath: "sourceId" });
    database.createObjectStore("drops", { keyPath: "id" });
    database.createObjectStore("tags", { keyPath: ["run", "name"] });
    database.createObjectStore("pins", { keyPath: "id" });
    database.createObjectStore("toolRoles", { keyPath: "tool" });
    database.createObjectStore("drafts", { keyPath: "id" });
    database.createObjectStore("dismissals", { keyPath: "id" });
    database.createObjectStore("calibrations", { keyPath: "id" });
    database.createObjectStore("labReplies", { keyPath: ["model", "key"] });
    database.createObjectStore("labProgress", { keyPath: ["model", "experiment"] });
    database.createObjectStore("analyses", { keyPath: "id" });
    database.createObjectStore("restorations", { keyPath: "id" });
    database.createObjectStore("unfinishedImports", { keyPath: "id" });
  },
  (database) => {
    database.createObjectStore("removals", { keyPath: "id" });
  },
];

/** The database of one investigation. */
export function openDatabase(name: string, onClosed?: (why: Closing) => void): Promise<Database> {
  return openMigrated(name, MIGRATIONS, onClosed);
}

/** For an investigation that is not the open one. */
export async function inDatabase<Value>(
  name: string,
  work: (database: Database) => Promise<Value>,
) {
  const database = await openDatabase(name);
  try {
    return await work(database);
  } finally {
    database.close();
  }
}
