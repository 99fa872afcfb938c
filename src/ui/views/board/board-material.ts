import type { BoardSubject, Dependency } from "../../../core/analyses/board/board.ts";
import { analysisDigest } from "../../../core/analyses/board/measured-effects.ts";
import { isEditedCopy } from "../../../core/audit/packets/edited-copy.ts";
import { sha256Hex } from "../../../core/base/digest.ts";
import { sourceIdOf } from "../../../core/model/run-key.ts";
import type { StoredSource } from "../../../storage/database.ts";
import type { StoredExhibit, StoredMaterial } from "../../../workers/tasks/board.ts";
import { storedRuns } from "../../state/selectors.ts";
import { currentSettings } from "../../state/settings.ts";
import { storedPacketOf } from "../../state/use-packet.ts";
import { useWorkspace } from "../../state/workspace.ts";

type Subject = Pick<BoardSubject, "run" | "source">;

/** The newest runs and packets are searched for a readback, up to this many. */
const MOST_OTHERS = 50;

const sourceWithId = (id?: string) =>
  useWorkspace.getState().sources.find((each) => each.id === id);

export function isPacket(id: string): boolean {
  const { listings } = useWorkspace.getState();
  return listings.some(({ sourceId, reading }) => sourceId === id && reading.document === "packet");
}

/** A source never changes, but what a packet shows also depends on its edits and the keys. */
export function sourceGround(source: StoredSource): Dependency {
  const packet = isPacket(source.id) ? storedPacketOf(source) : undefined;
  // The mark also strikes out stored readings that took an edited copy for its source.
  const mark = packet && isEditedCopy(source, packet.stored.edits) ? " (edited copy)" : "";
  const digest = sha256Hex((packet?.stamp ?? source.id) + mark);
  return { kind: "source", id: source.id, label: source.path + mark, digest };
}

/** Unlike the settings' own stamp, it outlasts a new build of Inquest. */
function contractGround(): Dependency {
  const { toolRoles, answers, contractText, snapshotFiles, stateFiles } = currentSettings();
  const snapshots = [...snapshotFiles, ...stateFiles].map(({ path, file, ...rest }) => [
    path,
    file.size,
    ...("version" in rest ? [rest.version] : []),
  ]);
  const digest = sha256Hex(
    JSON.stringify([
      toolRoles,
      contractText,
      snapshots,
      ...answers.filter(({ by }) => by === "user"),
    ]),
  );
  return { kind: "contract", id: "contract", label: "the contract with its snapshots", digest };
}

export function currentDigest({ kind, id }: Dependency): string | undefined {
  if (kind === "contract") return contractGround().digest;
  if (kind === "analysis") {
    const analysis = useWorkspace.getState().analyses.find((each) => each.id === id);
    return analysis && analysisDigest(analysis);
  }
  const source = sourceWithId(id);
  return source && sourceGround(source).digest;
}

function exhibitOf(subject: Subject): StoredExhibit | undefined {
  const source = sourceWithId(subject.run ? sourceIdOf(subject.run) : subject.source);
  if (!source) return undefined;
  const [run] = subject.run ? storedRuns([subject.run]) : [];
  if (run) return { source: sourceGround(source), run };
  if (!isPacket(source.id)) return undefined;
  return { source: sourceGround(source), packet: storedPacketOf(source).stored };
}

/** Packets, files of a single run, and other records of the subject's run. */
function othersOf(subject: Subject): StoredExhibit[] {
  const { sources, listings } = useWorkspace.getState();
  const runsOf = new Map(listings.map(({ sourceId, runs }) => [sourceId, runs]));
  const own = subject.run ? sourceIdOf(subject.run) : subject.source;
  const runId = runsOf.get(own ?? "")?.find(({ key }) => key === subject.run)?.id;
  return sources
    .filter(({ id }) => id !== own)
    .sort((a, b) => b.addedAt - a.addedAt)
    .flatMap(({ id }): Subject[] => {
      const runs = runsOf.get(id) ?? [];
      if (runs.length === 0) return isPacket(id) ? [{ source: id }] : [];
      return runs.flatMap((run) => (runs.length === 1 || run.id === runId ? { run: run.key } : []));
    })
    .slice(0, MOST_OTHERS)
    .flatMap((other) => exhibitOf(other) ?? []);
}

/** Undefined where the board is about no run or packet that is here. */
export function materialOf(
  about: Subject,
  { withOthers = false } = {},
): StoredMaterial | undefined {
  const subject = exhibitOf(about);
  const others = subject && withOthers ? othersOf(about) : [];
  return subject && { subject, others, settings: currentSettings(), contract: contractGround() };
}
