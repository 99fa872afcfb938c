import {
  ArchiveRestore,
  ClipboardCheck,
  Database,
  Files,
  FileText,
  FlaskConical,
  KeyRound,
  type LucideIcon,
  Scale,
  Split,
  SunMoon,
  TriangleAlert,
  Users,
} from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../kit/button.tsx";
import { formatCount } from "../kit/format.ts";
import { Logo } from "../kit/logo.tsx";
import { ALL_RUNS, hrefOf, RESTORED, type Route } from "../kit/routing/route.ts";
import { routeOfSource } from "../kit/routing/source-route.ts";
import { useAnalyses } from "../state/analyses.ts";
import { useContract } from "../state/contract.ts";
import { usePins, useRuns, useSources } from "../state/selectors.ts";
import { useWorkspace } from "../state/workspace.ts";
import { WholeReportButton } from "../views/export/export-button.tsx";
import { InvestigationLink } from "../views/investigations/investigation-link.tsx";
import { AddButtons } from "../views/sources/add-buttons.tsx";
import { LiveStatus } from "../views/sources/live-status.tsx";
import { StorageStatus } from "../views/sources/storage-notices.tsx";
import { SHARE, SIDEBAR, sidebarEntryOf } from "./page.tsx";
import { sourceNames } from "./source-names.ts";
import { switchTheme } from "./theme.ts";

interface NavLinkProps {
  to: Route;
  icon: LucideIcon;
  count?: number;
  current: boolean;
  title?: string;
  /** Its name, where `children` are more than plain text. */
  label?: string;
  children: ReactNode;
}

function NavLink({ to, icon: Icon, count, current, title, label, children }: NavLinkProps) {
  const counted = count === undefined ? undefined : formatCount(count);
  return (
    <a
      className="row nav-link"
      href={hrefOf(to)}
      title={title}
      aria-current={current || undefined}
      aria-label={label && [label, counted].join(" ").trim()}
    >
      <Icon aria-hidden size={15} />
      {label ? children : <span className="truncate">{children}</span>}
      {counted && <span className="faint push-right">{counted}</span>}
    </a>
  );
}

const SOURCES_SHOWN = 60;
const DOCUMENT_ICONS: Partial<Record<string, LucideIcon>> = {
  packet: ClipboardCheck,
  keys: KeyRound,
  state: Database,
  attribution: FlaskConical,
  hypotheses: Scale,
  votes: Users,
  decisions: Split,
};

/** The source that the view is confined to. It is marked in place of the view's own entry. */
function sourceOf(route: Route): string | undefined {
  if (route.view === "runs") return route.filter.source;
  if (route.view === "packet" || route.view === "panel" || route.view === "decisions")
    return route.source;
}

export function Sidebar({ route }: { route: Route }) {
  const sources = useSources();
  const counts: Partial<Record<Route["view"], number>> = {
    runs: useRuns().length,
    contract: useContract().rules.length,
    analyses: useAnalyses().length,
    pins: usePins().length,
  };
  const isRestored = useWorkspace(({ restorations }) => restorations.length > 0);
  const loaded = new Set(sources.map(({ listing }) => listing?.reading.document));
  const shown = sourceNames(sources.slice(0, SOURCES_SHOWN));
  const chosenSource = sourceOf(route);
  return (
    <nav className="sidebar" aria-label="Workbench">
      <a className="sidebar-logo" href={hrefOf(ALL_RUNS)}>
        <Logo />
      </a>
      <InvestigationLink />
      <LiveStatus />
      {isRestored && (
        <NavLink to={RESTORED} icon={ArchiveRestore} current={route.view === "restored"}>
          Restored file
        </NavLink>
      )}
      <div className="row sidebar-heading">
        <NavLink
          to={{ view: "sources" }}
          icon={Files}
          count={sources.length}
          current={route.view === "sources"}
        >
          Sources
        </NavLink>
        <AddButtons compact />
      </div>
      <div className="sidebar-sources">
        {shown.map(({ source: { id, path, listing }, name, heading, isUnderHeading, parts }) => (
          <div key={id} data-indented={isUnderHeading || undefined}>
            {heading && (
              <p className="faint truncate sidebar-folder" title={heading}>
                <bdi>{heading}</bdi>
              </p>
            )}
            <NavLink
              to={routeOfSource(id, listing)}
              icon={
                listing?.reading.problems.length
                  ? TriangleAlert
                  : (DOCUMENT_ICONS[listing?.reading.document ?? ""] ?? FileText)
              }
              count={listing?.reading.document ? undefined : (listing?.runs.length ?? 0)}
              current={id === chosenSource}
              title={path}
              label={name}
            >
              <span className="source-name">
                <span className="truncate">{parts.start}</span>
                {parts.end}
                <span className="truncate source-ending">{parts.ending}</span>
              </span>
            </NavLink>
          </div>
        ))}
        {sources.length > SOURCES_SHOWN && (
          <a className="row nav-link link" href={hrefOf({ view: "sources" })}>
            {formatCount(sources.length - SOURCES_SHOWN)} more
          </a>
        )}
      </div>
      {[...SIDEBAR].map(([stage, entries]) => (
        <ul key={stage} className="sidebar-group">
          <li className="sidebar-stage">{stage}</li>
          {entries
            .filter(({ needs, to }) => !needs || loaded.has(needs) || to.view === route.view)
            .map((entry) => (
              <li key={entry.name}>
                <NavLink
                  to={entry.to}
                  icon={entry.icon}
                  title={entry.hint}
                  count={counts[entry.to.view] || undefined}
                  current={entry.to.view === sidebarEntryOf(route) && !chosenSource}
                >
                  {entry.name}
                </NavLink>
              </li>
            ))}
          {stage === SHARE && (
            <li>
              <WholeReportButton />
            </li>
          )}
        </ul>
      ))}
      <div className="sidebar-gap" />
      <StorageStatus />
      <div className="row sidebar-foot">
        <NavLink
          to={{ view: "examples" }}
          icon={FlaskConical}
          current={sidebarEntryOf(route) === "examples"}
        >
          Examples
        </NavLink>
        <IconButton icon={SunMoon} label="Switch between light and dark" onClick={switchTheme} />
      </div>
    </nav>
  );
}
