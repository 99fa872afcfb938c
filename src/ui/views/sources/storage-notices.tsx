import { TriangleAlert } from "lucide-react";
import { DAYS_KEPT } from "../../../storage/catalogue.ts";
import { Button } from "../../kit/button.tsx";
import { durabilitySentence, useDurability } from "../../state/durability.ts";
import { nameOf, undeleteInvestigation, useInvestigations } from "../../state/investigations.ts";
import { STORAGE_TROUBLES, useStorageTrouble } from "../../state/storage-trouble.ts";

const keeping = () => import("../../state/backups.ts");

/** Says so whenever what is on the screen may not last. */
export function StorageNotices() {
  const { trouble } = useStorageTrouble();
  const current = useInvestigations((investigations) => investigations.current);
  if (trouble) {
    return (
      <div className="notice" data-tone="caution" role="alert">
        <TriangleAlert aria-hidden size={15} />
        <p>
          {STORAGE_TROUBLES[trouble]} New work lasts only until this tab closes: export the
          investigation to keep it.
          {trouble === "newer" && " Reload to get the newer Inquest."}
        </p>
        <div className="row notice-actions">
          {trouble === "full" && (
            <Button onClick={async () => (await keeping()).storeAgain()}>Try again</Button>
          )}
          <Button onClick={async () => (await keeping()).exportInvestigation(current)}>
            Export investigation
          </Button>
        </div>
      </div>
    );
  }
  if (!current.deletedAt) return null;
  return (
    <div className="notice" data-tone="caution" role="alert">
      <TriangleAlert aria-hidden size={15} />
      <p>
        “{nameOf(current)}” was deleted, and is erased {DAYS_KEPT} days after that.
      </p>
      <Button onClick={() => undeleteInvestigation(current.id)}>Bring it back</Button>
    </div>
  );
}

/** The browser's answer to the request for persistent storage, and the way to a copy outside it. */
export function StorageStatus() {
  const { isPersistent } = useDurability();
  const { trouble } = useStorageTrouble();
  const current = useInvestigations((investigations) => investigations.current);
  if (isPersistent === undefined || trouble) return null;
  return (
    <p className="row faint storage-status">
      <span title={durabilitySentence(isPersistent)}>
        {isPersistent ? "Kept in this browser" : "Browser may erase this"}
      </span>
      <button
        type="button"
        className="link push-right"
        title="Export the investigation as one file"
        onClick={async () => (await keeping()).exportInvestigation(current)}
      >
        Back up
      </button>
    </p>
  );
}
