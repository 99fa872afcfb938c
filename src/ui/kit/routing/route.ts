import { CHANGES } from "../../../core/analyses/compare/comparison.ts";
import { parseMeasure } from "../../../core/analyses/compare/measure.ts";
import { parseSide, sideText } from "../../../core/analyses/compare/sides.ts";
import { REQUIREMENT_FILTERS } from "../../../core/analyses/packet/requirement-query.ts";
import { GRAINS } from "../../../core/analyses/trials/trial-tree.ts";
import { GROUPINGS } from "../../../core/audit/runs/groups.ts";
import { FILTER_FIELDS } from "../../../core/audit/runs/run-filter.ts";
import * as p from "./params.ts";

export const RUN_TABS = ["conversation", "checks", "timeline", "graph", "record", "cost"] as const;
export const LAB_TABS = ["episode", "flip", "attribution", "graph", "evaluation"] as const;
export const PANEL_TABS = ["agents", "panels", "cases", "rule", "columns"] as const;
export const DECISIONS_TABS = ["class", "what-if", "boundary", "records", "fields"] as const;

const { text, nonEmpty, ordinal, flag, list, oneOf, named, selection } = p;
/** A column's id, after `-` for descending. */
const sort = text;
const id = named("id", p.textOrEmpty);
const filter = p.group(FILTER_FIELDS);
const side = p.param(parseSide, sideText);
const on = p.param(parseMeasure);
/** `step` is in the model's turn. `run` is empty for a whole pattern, which `choices` names. */
const turn = { run: id, step: p.index, choices: p.allExcept("id", "step") };

/**
 * Every view, with its filters and selections. The route types, `parseRoute` and `hrefOf` follow
 * from this table. Released links must keep working: add, never rename.
 */
const ROUTES = {
  runs: { filter, sort, picked: named("pick", p.listOrAll) },
  run: {
    run: named(
      "id",
      p.param((key = "") => key),
    ),
    tab: oneOf(RUN_TABS),
    selection,
    /** The saved question that the user is checking. */
    asked: nonEmpty,
  },
  review: { tab: oneOf(["rank", "ask"]), sort, choices: p.allExcept("tab", "sort") },
  contract: { filter, sort, pane: oneOf(["json"]) },
  state: {},
  packet: {
    source: id,
    filter: p.group(REQUIREMENT_FILTERS),
    sort,
    requirement: nonEmpty,
    /** The pointer of the row at which the editor is open. */
    edit: nonEmpty,
  },
  patterns: { by: oneOf(GROUPINGS), q: nonEmpty, source: nonEmpty, notes: flag, sort },
  compare: { a: side, b: side, on, change: oneOf(CHANGES), sort },
  steps: { a: p.textOrEmpty, b: p.textOrEmpty },
  /** `run` is any trial of the task, and `fork` the selected fork's rank. */
  trials: { run: named("id", text), on, by: oneOf(GRAINS), fork: ordinal, unfiltered: flag, sort },
  search: { q: nonEmpty, sort },
  lab: { tab: oneOf(LAB_TABS), choices: p.allExcept("tab", ...p.SELECTION_PARAMS), selection },
  calibration: { id: text, target: text, mechanism: text, sort },
  why: turn,
  fix: turn,
  panel: {
    source: named("id", text),
    tab: oneOf(PANEL_TABS),
    show: text,
    case: ordinal,
    sort,
    /** A built-in rule's kind and changed settings, as JSON. Never code. */
    rule: text,
    /** The agents that are switched off. */
    off: list,
    /** The id of a saved analysis, whose columns and script are used. */
    saved: text,
  },
  decisions: {
    source: id,
    tab: oneOf(DECISIONS_TABS),
    /** The policy that is changed. `value` is its new value, as it was typed. */
    key: text,
    value: text,
    decision: ordinal,
    show: text,
    q: text,
    sort,
    /** The actions that are declared reversible. */
    reversible: list,
  },
  /** Without `id`, the boards are listed, or one is opened about `result` of a `run` or `source`. */
  board: { id: text, run: text, source: text, result: text, open: text },
  analysis: { id, open: text },
  analyses: {},
  investigations: {},
  restored: {},
  pins: {},
  sources: {},
  examples: {},
};

export type View = keyof typeof ROUTES;

type Values<Params> = {
  [Key in keyof Params]: Params[Key] extends { read(...args: never): infer Value } ? Value : never;
};
type RequiredKeys<T> = { [Key in keyof T]: undefined extends T[Key] ? never : Key }[keyof T];
type Fields<T> = Partial<T> & Pick<T, RequiredKeys<T>>;

export type Route<Name extends View = View> = {
  [Each in Name]: { view: Each } & Fields<Values<(typeof ROUTES)[Each]>>;
}[Name];

const paramsOf = (view: View) => Object.entries<p.Param<unknown>>(ROUTES[view]);
const isView = (name: string): name is View => Object.hasOwn(ROUTES, name);

/** An address that names no view, or no run to open, shows the runs. */
export function parseRoute(hash: string): Route {
  const [, name = "", search] = /^#?\/?([^?]*)\??(.*)$/s.exec(hash) ?? [];
  const query = new URLSearchParams(search);
  const view = isView(name) && (name !== "run" || query.has("id")) ? name : "runs";
  const fields = paramsOf(view).map(([key, { read }]) => [key, read(query, key)]);
  return { view, ...Object.fromEntries(fields) };
}

/** Parameters come in the table's order, so that one route has one address. */
export function hrefOf(route: Route): string {
  const fields: Record<string, unknown> = route;
  const query = new URLSearchParams();
  for (const [key, { write }] of paramsOf(route.view)) {
    const field = fields[key];
    if (field === undefined || field === null) continue;
    for (const [name, values] of Object.entries(write(field, key))) {
      for (const value of [values ?? []].flat()) query.append(name, String(value));
    }
  }
  return query.size > 0 ? `#/${route.view}?${query}` : `#/${route.view}`;
}

export type RunTab = (typeof RUN_TABS)[number];
export type LabTab = (typeof LAB_TABS)[number];
export type PanelTab = (typeof PANEL_TABS)[number];
export type DecisionsTab = (typeof DECISIONS_TABS)[number];

export const ALL_RUNS: Route<"runs"> = { view: "runs", filter: {} };
export const CONTRACT: Route<"contract"> = { view: "contract", filter: {} };
export const ANALYSES = { view: "analyses" } as const;
export const INVESTIGATIONS = { view: "investigations" } as const;
export const RESTORED = { view: "restored" } as const;
export const DECISIONS: Route<"decisions"> = { view: "decisions", source: "" };
export const LAB: Route<"lab"> = { view: "lab", choices: {} };
