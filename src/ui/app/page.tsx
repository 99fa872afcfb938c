import {
  ClipboardCheck,
  Database,
  GitCompareArrows,
  List,
  ListChecks,
  ListOrdered,
  type LucideIcon,
  MessageCircleQuestion,
  NotebookText,
  Pin,
  Repeat2,
  Scale,
  Search,
  Split,
  Users,
} from "lucide-react";
import { type ComponentType, lazy } from "react";
import { groupBy } from "../../core/base/group-by.ts";
import type { DocumentKind } from "../../core/formats/documents.ts";
import { parseRoute, type Route, type View } from "../kit/routing/route.ts";
import { StepsPage } from "../views/compare/steps-page.tsx";
import { ContractPage } from "../views/contract/contract-page.tsx";
import { ExamplesPage } from "../views/examples/examples-page.tsx";
import { PacketPage } from "../views/packet/packet-page.tsx";
import { PatternsPage } from "../views/patterns/patterns-page.tsx";
import { PinsPage } from "../views/pins/pins-page.tsx";
import { RunsPage } from "../views/runs/runs-page.tsx";
import { SearchPage } from "../views/search/search-page.tsx";
import { SourcesPage } from "../views/sources/sources-page.tsx";

interface PageEntry<Name extends View> {
  page: ComponentType<{ route: Route<Name> }>;
  /** Its sidebar entry, under its stage of the work. */
  nav?: [stage: string, name: string, icon: LucideIcon, hint: string];
  /** The entry is shown only while a file of this kind is loaded, or the view is open. */
  needs?: DocumentKind;
  /** The view whose sidebar entry is marked while this one is open. */
  under?: View;
}

const AnalysesPage = lazy(() => import("../views/analyses/analyses-page.tsx"));
const LabPage = lazy(() => import("../views/lab/lab-page.tsx"));
const EvaluationPage = lazy(() => import("../views/evaluation/evaluation-page.tsx"));
const Lab = ({ route }: { route: Route<"lab"> }) =>
  route.tab === "evaluation" ? <EvaluationPage route={route} /> : <LabPage route={route} />;

const WhyStart = lazy(() => import("../views/why/why-start.tsx"));
const WhyPage = lazy(() => import("../views/why/why-page.tsx"));
const Why = ({ route }: { route: Route<"why"> }) =>
  route.run && !route.choices.finding ? <WhyPage route={route} /> : <WhyStart route={route} />;

const SEE = "See what is wrong";
const CHECK = "Check it";
const WHY = "Find why";
export const SHARE = "Share";

/** In the sidebar's order. Pages that bring an engine or a library load when first opened. */
const PAGES: { [Name in View]: PageEntry<Name> } = {
  runs: { page: RunsPage, nav: [SEE, "Runs", List, "Every run and its verdict, worst first"] },
  run: { page: lazy(() => import("./run-page.tsx")), under: "runs" },
  patterns: {
    page: PatternsPage,
    nav: [SEE, "Patterns", Repeat2, "What keeps going wrong across runs"],
  },
  search: { page: SearchPage, nav: [SEE, "Search", Search, "Find text in any step of any run"] },
  state: {
    page: lazy(() => import("../views/state/state-page.tsx")),
    nav: [
      CHECK,
      "State",
      Database,
      "Check the runs against a database, a test report or a repository",
    ],
  },
  contract: {
    page: ContractPage,
    nav: [CHECK, "Contract", ListChecks, "Rules that every run must follow, here and in CI"],
  },
  review: {
    page: lazy(() => import("../views/review/review-page.tsx")),
    nav: [CHECK, "Review", ListOrdered, "Mark runs pass or fail, or have a model read them"],
  },
  packet: {
    page: PacketPage,
    nav: [CHECK, "Packets", ClipboardCheck, "Requirements checked against signed evidence"],
    needs: "packet",
  },
  why: {
    page: Why,
    nav: [
      WHY,
      "Causes",
      MessageCircleQuestion,
      "Find what in its context made the model act as it did",
    ],
  },
  fix: { page: lazy(() => import("../views/fix/fix-page.tsx")), under: "why" },
  compare: {
    page: lazy(() => import("../views/compare/compare-page.tsx")),
    nav: [WHY, "Compare", GitCompareArrows, "What changed between two sets of runs"],
  },
  steps: { page: StepsPage, under: "compare" },
  trials: { page: lazy(() => import("../views/trials/trials-page.tsx")), under: "compare" },
  board: {
    page: lazy(() => import("../views/board/board-page.tsx")),
    nav: [WHY, "Hypotheses", Scale, "Competing explanations, and the tests that tell them apart"],
  },
  panel: {
    page: lazy(() => import("../views/panel/panel-page.tsx")),
    nav: [WHY, "Panels", Users, "Which of several judges change the verdict"],
    needs: "votes",
  },
  decisions: {
    page: lazy(() => import("../views/decisions/decisions-page.tsx")),
    nav: [WHY, "Decisions", Split, "What another policy would have decided"],
    needs: "decisions",
  },
  analyses: {
    page: AnalysesPage,
    nav: [SHARE, "Analyses", NotebookText, "The answers that you saved for the report"],
  },
  analysis: { page: AnalysesPage, under: "analyses" },
  pins: {
    page: PinsPage,
    nav: [SHARE, "Pins", Pin, "The evidence that you pinned, with your comments"],
  },
  examples: { page: ExamplesPage },
  lab: { page: Lab, under: "examples" },
  calibration: {
    page: lazy(() => import("../views/calibration/calibration-page.tsx")),
    under: "examples",
  },
  sources: { page: SourcesPage },
  restored: { page: lazy(() => import("../views/investigations/restored-page.tsx")) },
  // It takes the whole window, so `App` draws it in place of the workbench.
  investigations: { page: () => null },
};

export function Page<Name extends View>({ route }: { route: Route<Name> & { view: Name } }) {
  const Component: PageEntry<Name>["page"] = PAGES[route.view].page;
  return <Component route={route} />;
}

export const SIDEBAR = groupBy(
  Object.entries(PAGES).flatMap(([view, { nav, needs }]) =>
    nav
      ? [{ stage: nav[0], name: nav[1], icon: nav[2], hint: nav[3], needs, to: parseRoute(view) }]
      : [],
  ),
  ({ stage }) => stage,
);

export const sidebarEntryOf = ({ view }: Route) => PAGES[view].under ?? view;
