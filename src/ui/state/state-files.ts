import {
  CODE_STATE_KINDS,
  isNamedBefore,
  SQLITE_COMPANION,
} from "../../core/formats/state/recognise.ts";
import type { Workspace } from "./workspace.ts";

export const sideDraft = (sourceId: string) => `${sourceId}/side`;

/** The sources that hold state. Each is from after the runs unless the user or its name says otherwise. */
export function stateFilesIn({ sources, listings, drafts }: Workspace) {
  const ids = new Map(
    listings.flatMap(({ sourceId, reading }) =>
      reading.document === "state" ? [[sourceId, reading.formatName ?? ""]] : [],
    ),
  );
  if (ids.size === 0) return [];
  const held = sources
    .filter(({ id }) => ids.has(id))
    .sort((a, b) => b.addedAt - a.addedAt || a.position - b.position);
  const isAnyAfter = held.some(({ path }) => !isNamedBefore(path));
  return held.map(({ id, path, file, followed, side: given = "any" }) => {
    const side = drafts.find((draft) => draft.id === sideDraft(id))?.text ?? given;
    const isBefore = side !== "any" ? side === "before" : isAnyAfter && isNamedBefore(path);
    return {
      id,
      path,
      file,
      isBefore,
      ...followed,
      isLog: SQLITE_COMPANION.test(path),
      isOfCode: CODE_STATE_KINDS.includes(ids.get(id) ?? ""),
    };
  });
}
