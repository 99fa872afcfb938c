import { lazy, Suspense, useRef } from "react";
import { Button } from "../kit/button.tsx";
import { setSecretFiltering } from "../kit/download.ts";
import { useRoute } from "../kit/routing/navigation.ts";
import { useWorkspace } from "../state/workspace.ts";
import { secretFiltering } from "../views/export/secret-filtering.ts";
import { Notices } from "../views/sources/notices.tsx";
import { ErrorBoundary } from "./error-boundary.tsx";
import { Page } from "./page.tsx";
import { Sidebar } from "./sidebar.tsx";

const BoardKeeper = lazy(() => import("../views/board/board-keeper.tsx"));

setSecretFiltering(secretFiltering);

export default function Workbench() {
  const route = useRoute();
  const hasBoards = useWorkspace(({ analyses }) => analyses.some(({ kind }) => kind === "board"));
  const work = useRef<HTMLElement>(null);
  return (
    <div className="workbench">
      <div className="skip-link">
        <Button onClick={() => work.current?.focus()}>Skip to the view</Button>
      </div>
      <Sidebar route={route} />
      <main ref={work} tabIndex={-1} className="work">
        <Notices />
        <ErrorBoundary key={route.view}>
          <Suspense fallback={<p className="view faint view-waiting">Loading…</p>}>
            <Page route={route} />
          </Suspense>
        </ErrorBoundary>
      </main>
      <Suspense>{hasBoards && <BoardKeeper />}</Suspense>
    </div>
  );
}
