import { Info } from "lucide-react";
import { type KeyboardEvent, useMemo, useState } from "react";
import { nodeFinder } from "../../../core/audit/graph/graph-citations.ts";
import type { GraphLayout, PlacedNode, Point } from "../../../core/audit/graph/graph-layout.ts";
import type { EdgeKind, GraphEdge } from "../../../core/model/graph.ts";
import type { Selection } from "../../../core/model/selection.ts";
import { Button } from "../../kit/button.tsx";
import { EDGE_KINDS, EdgeLine } from "./edge-kinds.tsx";
import "./graph-legend.css";
import type { Lane } from "../../../core/audit/graph/graph-lanes.ts";
import { plural } from "../../../core/base/text.ts";
import type { Statement } from "../../../core/model/result.ts";
import { NodeCard } from "./node-card.tsx";
import { useCamera } from "./use-camera.ts";
import { ZoomBar } from "./zoom-bar.tsx";
import "./graph-view.css";

interface Lighting {
  nodes: Set<string>;
  edges: Set<GraphEdge>;
}

/** The node that shows a selection, which may be the fold that holds it. */
function nodeShowing(layout: GraphLayout, selection: Selection): PlacedNode | undefined {
  const holds = ({ folded }: PlacedNode): boolean => {
    if ("result" in selection) return folded?.results?.includes(selection.result) ?? false;
    if (!("step" in selection) || !folded?.steps) return false;
    return folded.steps[0] <= selection.step && selection.step <= folded.steps[1];
  };
  return nodeFinder(layout.nodes)(selection) ?? layout.nodes.find(holds);
}

/** What choosing a node selects. A fold selects the first thing in it. */
export function selectionOf(layout: GraphLayout, node: PlacedNode): Selection | undefined {
  const result = node.result ?? node.folded?.results?.[0];
  if (result !== undefined) return { result };
  const step = node.step ?? node.folded?.steps?.[0];
  // Several nodes can share a step, such as a readback and the effects that it lists.
  if (step !== undefined && (!node.at || nodeShowing(layout, { step }) === node)) return { step };
  // The identity of an effect has no place of its own, so its first reading stands in.
  const reading = layout.edges.find(
    ({ kind, target }) => kind === "IDENTITY" && target === node.id,
  );
  const at = node.at ?? layout.nodes.find(({ id }) => id === reading?.source)?.at;
  return at && { at };
}

function spread(start: string, edges: GraphEdge[], toward: "source" | "target", lit: Lighting) {
  const from = toward === "source" ? "target" : "source";
  const leaving = new Map<string, GraphEdge[]>(edges.map((edge) => [edge[from], []]));
  for (const edge of edges) leaving.get(edge[from])?.push(edge);
  const reached = new Set([start]);
  for (const id of reached) {
    lit.nodes.add(id);
    for (const edge of leaving.get(id) ?? []) {
      lit.edges.add(edge);
      reached.add(edge[toward]);
    }
  }
}

/**
 * For a result, everything that it rests on. For evidence, also the results that rest on it and
 * its own links. Order and declared parents are never followed: they are no evidence for anything.
 */
function lightFrom({ edges }: GraphLayout, node: PlacedNode): Lighting {
  const lit: Lighting = { nodes: new Set(), edges: new Set() };
  const bearing = edges.filter(({ kind }) => EDGE_KINDS[kind].bearsWeight);
  spread(node.id, bearing, "source", lit);
  for (const causal of ["ESTIMATED_INFLUENCE", "CONJECTURE"]) {
    const influences = edges.filter(({ kind }) => kind === causal);
    spread(node.id, influences, "source", lit);
  }
  if (node.kind === "result") return lit;
  spread(node.id, bearing, "target", lit);
  for (const edge of edges) {
    if (edge.kind === "TEMPORAL" || (edge.source !== node.id && edge.target !== node.id)) continue;
    lit.edges.add(edge);
    lit.nodes.add(edge.source).add(edge.target);
  }
  return lit;
}

const SAMPLE: Point[] = [
  [0, 5],
  [24, 5],
];

interface GraphLegendProps {
  kinds: EdgeKind[];
  hidden: EdgeKind[];
  onToggle(kind: EdgeKind): void;
}

function GraphLegend({ kinds, hidden, onToggle }: GraphLegendProps) {
  const [explained, setExplained] = useState(false);
  const order = Object.keys(EDGE_KINDS);
  return (
    <div className="graph-legend" data-explained={explained}>
      <ul aria-label="Kinds of edge">
        {kinds
          .toSorted((a, b) => order.indexOf(a) - order.indexOf(b))
          .map((kind) => {
            const { name, means, doesNotMean } = EDGE_KINDS[kind];
            const shown = !hidden.includes(kind);
            return (
              <li key={kind}>
                <button
                  type="button"
                  role="switch"
                  aria-checked={shown}
                  title={`${means} ${doesNotMean}\nClick to ${shown ? "hide" : "show"}.`}
                  onClick={() => onToggle(kind)}
                >
                  <svg width={25} height={10} aria-hidden="true">
                    <EdgeLine edge={{ kind, route: "across", points: SAMPLE }} lit={shown} />
                  </svg>
                  {name}
                </button>
                <p>
                  {means} <span>{doesNotMean}</span>
                </p>
              </li>
            );
          })}
      </ul>
      <Button
        look="quiet"
        icon={Info}
        aria-expanded={explained}
        onClick={() => setExplained(!explained)}
      >
        Meanings
      </Button>
    </div>
  );
}

const LANE_NAMES: Record<Lane, string> = {
  record: "What the run did",
  world: "Checked against",
  checks: "Checks and findings",
  verdict: "Verdict",
};

interface GraphViewProps {
  layout: GraphLayout;
  results: readonly Statement[];
  selection?: Selection;
  /** What is lit while nothing is selected. By default the verdict. */
  lead?: Selection;
  onSelect(selection: Selection | undefined): void;
}

function caption(subject: PlacedNode, lighting: Lighting): string {
  const others = lighting.nodes.size - 1;
  if (
    [...lighting.edges].some(
      ({ kind, target }) => kind === "ESTIMATED_INFLUENCE" && target === subject.id,
    )
  ) {
    return "estimated from the highlighted step.";
  }
  const isResult = subject.kind === "result";
  if (others === 0) return isResult ? "based on nothing in the record." : "cited by no result.";
  return `${isResult ? "based on" : "linked to"} ${plural(others, "highlighted item")}.`;
}

/** Up and down stay in the lane. Left and right go to the nearest node of the next lane. */
function nodeToward({ nodes, lanes }: GraphLayout, from: PlacedNode, key: string) {
  if (key === "ArrowUp" || key === "ArrowDown") {
    const next = nodes[nodes.indexOf(from) + (key === "ArrowUp" ? -1 : 1)];
    return next?.lane === from.lane ? next : from;
  }
  if (key !== "ArrowLeft" && key !== "ArrowRight") return undefined;
  const index = lanes.findIndex(({ lane }) => lane === from.lane) + (key === "ArrowLeft" ? -1 : 1);
  const distance = ({ y, height }: PlacedNode) =>
    Math.abs(y + height / 2 - from.y - from.height / 2);
  const beside = nodes.filter(({ lane }) => lane === lanes[index]?.lane);
  return beside.sort((a, b) => distance(a) - distance(b))[0] ?? from;
}

export function GraphView({ layout, results, selection, lead, onSelect }: GraphViewProps) {
  const [hidden, setHidden] = useState<EdgeKind[]>([]);
  const [focusedId, setFocusedId] = useState<string>();
  const selected = selection && nodeShowing(layout, selection);
  const subject = selected ?? nodeShowing(layout, lead ?? { result: "verdict" });
  const lighting = useMemo(() => subject && lightFrom(layout, subject), [layout, subject]);
  const resultsById = useMemo(() => new Map(results.map((each) => [each.id, each])), [results]);
  const camera = useCamera(layout, subject);
  const tabStop = layout.nodes.find(({ id }) => id === focusedId) ?? subject ?? layout.nodes[0];

  const navigate = (event: KeyboardEvent<HTMLElement>, node: PlacedNode) => {
    if (event.key === "Escape") onSelect(undefined);
    const next = event.altKey ? undefined : nodeToward(layout, node, event.key);
    if (next || event.key === "Escape") event.preventDefault();
    if (!next) return;
    const cards = event.currentTarget.closest(".graph-canvas")?.querySelectorAll("button");
    cards?.[layout.nodes.indexOf(next)]?.focus({ preventScroll: true });
  };
  const toggle = (kind: EdgeKind) =>
    setHidden(hidden.includes(kind) ? hidden.filter((each) => each !== kind) : [...hidden, kind]);

  // Lit edges come last, so that they are drawn on top.
  const edges = layout.edges
    .map((edge, key) => ({ edge, key, lit: lighting?.edges.has(edge) ?? true }))
    .filter(({ edge }) => !hidden.includes(edge.kind))
    .sort((a, b) => Number(a.lit) - Number(b.lit));

  return (
    <section className="graph" aria-label="Evidence graph">
      <div className="graph-frame">
        <ZoomBar step={1.3} onZoom={camera.zoomBy} onFit={camera.fit}>
          {subject && lighting && (
            <>
              <strong>{subject.title}</strong>: {caption(subject, lighting)}
            </>
          )}
        </ZoomBar>
        <div className="graph-canvas" ref={camera.attach}>
          {/* biome-ignore lint/a11y/noSvgWithoutTitle: the section names it, and a title would show as a tooltip everywhere. */}
          <svg viewBox={camera.viewBox}>
            <g transform={camera.transform}>
              {layout.lanes.map(({ lane, x }) => (
                <text key={lane} className="eyebrow" x={x} y={22}>
                  {LANE_NAMES[lane]}
                </text>
              ))}
              {edges.map(({ edge, key, lit }) => (
                <EdgeLine key={key} edge={edge} lit={lit} />
              ))}
              {layout.nodes.map((node) => (
                <NodeCard
                  key={node.id}
                  node={node}
                  result={node.result === undefined ? undefined : resultsById.get(node.result)}
                  lit={lighting?.nodes.has(node.id) ?? true}
                  aria-pressed={node === selected}
                  tabIndex={node === tabStop ? 0 : -1}
                  onClick={() =>
                    onSelect(node === selected ? undefined : selectionOf(layout, node))
                  }
                  onKeyDown={(event) => navigate(event, node)}
                  onFocus={({ currentTarget }) => {
                    setFocusedId(node.id);
                    if (currentTarget.matches(":focus-visible")) camera.reveal(node);
                  }}
                />
              ))}
            </g>
          </svg>
        </div>
        <GraphLegend
          kinds={[...new Set(layout.edges.map(({ kind }) => kind))]}
          hidden={hidden}
          onToggle={toggle}
        />
      </div>
    </section>
  );
}
