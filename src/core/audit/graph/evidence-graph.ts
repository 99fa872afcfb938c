import { InputError } from "../../base/input-error.ts";
import { codeInWords, plural, signed } from "../../base/text.ts";
import { mirroredRecords } from "../../formats/traces/consequa/mirrors.ts";
import type {
  EdgeKind,
  EvidenceGraph,
  Fold,
  GraphEdge,
  GraphNode,
  NodeKind,
} from "../../model/graph.ts";
import { VERDICT_PART_LABELS } from "../../model/labels.ts";
import { type Citation, ofKind, type Statement } from "../../model/result.ts";
import type { Run, Step, StepIndex } from "../../model/run.ts";
import { type EventLocation, placesIn } from "../effects/places.ts";
import { type TraceNode, traceGraph } from "../effects/trace-graph.ts";
import { findingTitle } from "../finding-kinds.ts";
import { stepPreview, stepTitle } from "../step-summary.ts";
import { nodeFinder, placeNamer } from "./graph-citations.ts";
import { lanesOf } from "./graph-lanes.ts";

function stepId(index: StepIndex): string {
  return `step:${index}`;
}

function nodeKind(step: Step): NodeKind {
  return step.kind === "event" ? "context" : step.kind;
}

const RESPONSE_TITLES = { ok: "Response", error: "Error", timeout: "Timeout" };

/** Right below its call, a response need not repeat the tool's name. */
function titleOf(run: Run, step: Step, index: StepIndex): string {
  const followsCall = step.kind === "response" && step.call === index - 1;
  return followsCall ? RESPONSE_TITLES[step.status] : stepTitle(run, index);
}

function edgesInto(step: Step, index: StepIndex): GraphEdge[] {
  const sources = [
    ["TEMPORAL", index > 0 ? index - 1 : undefined],
    ["DEPENDENCY", step.parent],
    ["RESPONSE", step.kind === "response" ? step.call : undefined],
  ] as const;
  return sources.flatMap(([kind, source]) =>
    source === undefined ? [] : [{ source: stepId(source), target: stepId(index), kind }],
  );
}

/** The graph of a run that records no effects: its steps, and how the record links them. */
function stepGraph(run: Run): EvidenceGraph {
  const nodes = run.steps.map(
    (step, index): GraphNode => ({
      id: stepId(index),
      kind: nodeKind(step),
      title: titleOf(run, step, index),
      detail: stepPreview(step),
      at: step.at,
      step: index,
    }),
  );
  return { nodes, edges: run.steps.flatMap(edgesInto) };
}

const NODE_KINDS: Record<TraceNode["kind"], NodeKind> = {
  user_input: "context",
  system_instruction: "context",
  retrieval: "context",
  memory_read: "context",
  agent_decision: "decision",
  action_intent: "decision",
  action_dispatch: "call",
  tool_response: "response",
  agent_assessment: "claim",
  external_observation: "observation",
  verification: "verification",
  external_effect: "effect",
  postcondition: "expectation",
  observed_external_effect: "effect",
  external_effect_identity: "effect",
};

/** The typed graph of a run's effect trace, with each node tied to its step and its source. */
export function effectGraph(run: Run): EvidenceGraph {
  const trace = run.effects;
  if (!trace) return { nodes: [], edges: [] };
  const places = placesIn(run, trace);
  const mirrors = new Map([...mirroredRecords(trace)].map(([{ id }, record]) => [id, record]));
  const { nodes, edges } = traceGraph(trace);
  return {
    nodes: nodes.map((node) => {
      const mirrored = mirrors.get(node.id);
      const place = mirrored ? places.of(mirrored) : node.path && places.at(node.path);
      return { id: node.id, kind: NODE_KINDS[node.kind], ...wording(node, run, place), ...place };
    }),
    edges: edges.map(({ source, target, kind }) => ({ source, target, kind })),
  };
}

function wording(
  { id, kind, data, time_ms }: TraceNode,
  run: Run,
  place?: EventLocation,
): Pick<GraphNode, "title" | "detail"> {
  if (kind === "postcondition")
    return { title: "Contract", detail: `${data.predicate} by ${data.deadline_ms} ms` };
  if (kind === "external_effect_identity")
    return { title: `Effect ${data.effect_id}`, detail: "Read more than once" };
  if (kind === "observed_external_effect")
    return { title: `Effect ${data.effect_id}`, detail: `Committed at ${time_ms} ms` };
  if (kind === "verification" && typeof data.status === "string")
    return { title: "Recorded verification", detail: data.status };
  const step = place?.step === undefined ? undefined : run.steps[place.step];
  if (place?.step === undefined || !step) return { title: id };
  return { title: stepTitle(run, place.step), detail: stepPreview(step, 60) };
}

const MOST_IN_A_LANE = 40;
const MOST_CITED_STEPS = 80;

function foldOf(members: GraphNode[]): Fold {
  const steps = members.flatMap(({ step }) => step ?? []).sort((a, b) => a - b);
  const results = members.flatMap(({ result }) => result ?? []);
  const [first, last] = [steps[0], steps.at(-1)];
  const fold: Fold = { count: members.length };
  if (first !== undefined && last !== undefined) fold.steps = [first, last];
  if (results.length > 0) fold.results = results;
  return fold;
}

function stretchNode(first: GraphNode, members: GraphNode[]): GraphNode {
  const calls = members.filter(({ kind }) => kind === "call").length;
  return {
    id: `fold:${first.id}`,
    kind: "context",
    title: plural(members.length, "step"),
    ...(calls > 0 && { detail: plural(calls, "call") }),
    folded: foldOf(members),
  };
}

function overflowNode(first: GraphNode, members: GraphNode[]): GraphNode {
  return {
    id: `fold:${first.id}`,
    kind: first.kind === "result" ? "result" : "expectation",
    title: plural(members.length, first.kind === "result" ? "more result" : "more record"),
    ...(first.at && { at: first.at }),
    folded: { ...foldOf(members), steps: undefined },
  };
}

/** The first `limit` of the candidates that an edge ties to an anchor, the first anchor's first. */
function tiedTo(anchors: GraphNode[], candidates: GraphNode[], edges: GraphEdge[], limit: number) {
  const wanted = new Set(candidates.map(({ id }) => id));
  const tied = new Map<string, string[]>(anchors.map(({ id }) => [id, []]));
  for (const { source, target } of edges) {
    if (wanted.has(source)) tied.get(target)?.push(source);
    if (wanted.has(target)) tied.get(source)?.push(target);
  }
  return new Set([...new Set([...tied.values()].flat())].slice(0, limit));
}

/** Runs of two or more neighbours that are not kept. A lone one takes no more room unfolded. */
function stretches(record: GraphNode[], kept: Set<string>): GraphNode[][] {
  const found: GraphNode[][] = [[]];
  for (const node of record) {
    if (kept.has(node.id)) found.push([]);
    else found.at(-1)?.push(node);
  }
  return found.filter((stretch) => stretch.length > 1);
}

function replaceNodes(graph: EvidenceGraph, standIns: Map<string, GraphNode>): EvidenceGraph {
  const nodes = new Set(graph.nodes.map((node) => standIns.get(node.id) ?? node));
  const edges: GraphEdge[] = [];
  const merged = new Set<string>();
  for (const edge of graph.edges) {
    const source = standIns.get(edge.source)?.id ?? edge.source;
    const target = standIns.get(edge.target)?.id ?? edge.target;
    if (source === edge.source && target === edge.target) {
      edges.push(edge);
      continue;
    }
    const key = JSON.stringify([source, target, edge.kind]);
    if (source !== target && !merged.has(key)) edges.push({ ...edge, source, target });
    merged.add(key);
  }
  return { nodes: [...nodes], edges };
}

/**
 * Bounds the graph whatever the size of the run. Uncited stretches of the record fold first, then
 * whatever overflows a lane, from the end. A fold inherits its members' edges, so none is lost.
 */
function foldGraph(graph: EvidenceGraph, wholeUpTo: number, minor: Set<string>): EvidenceGraph {
  const { record, world, checks, verdict } = lanesOf(graph);
  const standIns = new Map<string, GraphNode>();
  const fold = (members: GraphNode[], describe: typeof stretchNode) => {
    const [first, second] = members;
    if (!first || !second) return;
    const standIn = describe(first, members);
    for (const { id } of members) standIns.set(id, standIn);
  };
  const shown = (nodes: GraphNode[]) => nodes.filter(({ id }) => !standIns.has(id));

  fold(
    checks.filter(({ result = "" }) => minor.has(result)),
    (first, members) => ({
      ...overflowNode(first, members),
      title: plural(members.length, "more claim"),
    }),
  );
  fold(shown(checks).slice(MOST_IN_A_LANE), overflowNode);
  const results = [...shown(checks), ...verdict];
  if (world.length > MOST_IN_A_LANE) {
    const cited = tiedTo(results, world, graph.edges, MOST_IN_A_LANE);
    const others = world.filter(({ id }) => !cited.has(id));
    fold(others.slice(MOST_IN_A_LANE - cited.size), overflowNode);
  }
  if (record.length > wholeUpTo) {
    const kept = tiedTo([...results, ...shown(world)], record, graph.edges, MOST_CITED_STEPS);
    // A call and its response are read together, so they are shown together.
    for (const { kind, source, target } of graph.edges) {
      if (kind === "RESPONSE" && (kept.has(source) || kept.has(target)))
        kept.add(source).add(target);
    }
    for (const stretch of stretches(record, kept)) fold(stretch, stretchNode);
  }
  return replaceNodes(graph, standIns);
}

/** Declared dependencies give even the uncited events of an effect trace something to show. */
const SHOWN_WHOLE = { steps: 12, effects: 24 };

/** Statements whose citations are no support for them. */
const CITING_EDGES: Partial<Record<Statement["kind"], EdgeKind>> = {
  estimate: "ESTIMATED_INFLUENCE",
  link: "CONJECTURE",
};

function recordGraph(run: Run): EvidenceGraph {
  try {
    return run.effects ? effectGraph(run) : stepGraph(run);
  } catch (error) {
    // An event id may clash with a node id of the typed graph. The steps can be drawn all the same.
    if (error instanceof InputError) return stepGraph(run);
    throw error;
  }
}

/** With more claims than this, only the faults and those that the verdict cites are drawn singly. */
const MOST_CLAIMS = 4;

function minorClaims(statements: readonly Statement[]): Set<string> {
  const claims = ofKind(statements, "claim");
  const cited = ofKind(statements, "verdict").flatMap(({ cites }) =>
    cites.flatMap((cite) => ("result" in cite ? cite.result : [])),
  );
  const minor = claims.filter(({ id, data }) => !data.finding && !cited.includes(id));
  return new Set(claims.length > MOST_CLAIMS ? minor.map(({ id }) => id) : []);
}

function labelOf(statement: Statement): Pick<GraphNode, "title" | "detail"> {
  switch (statement.kind) {
    case "requirement":
    case "rule":
      return { title: statement.data.title };
    case "finding":
      return { title: findingTitle(statement.data.kind), detail: statement.data.tool };
    case "claim":
      return { title: `“${statement.data.quote.replaceAll("**", "")}”` };
    case "estimate":
      return { title: statement.data.title, detail: signed(statement.data.value) };
    case "link":
      return { title: statement.data.title, detail: statement.data.hypothesis };
    case "conduct":
      return { title: VERDICT_PART_LABELS.conduct };
    default:
      return { title: codeInWords(statement.kind) };
  }
}

function resultNode(statement: Statement): GraphNode {
  const { id } = statement;
  return { id: `result:${id}`, kind: "result", result: id, ...labelOf(statement) };
}

/** What is on record about a run, with each statement tied to what it cites, folded to fit a view. */
export function evidenceGraph(run: Run, statements: readonly Statement[]): EvidenceGraph {
  const record = recordGraph(run);
  // A fault is drawn once, as its claim.
  const standIns = new Map(
    ofKind(statements, "claim").flatMap(({ id, data }) =>
      data.finding ? [[data.finding, id]] : [],
    ),
  );
  const results = statements
    .filter(({ id }) => !standIns.has(id))
    .map((statement) => ({ statement, node: resultNode(statement) }));
  const nodes = record.nodes.concat(results.map(({ node }) => node));
  const find = nodeFinder(nodes);
  const namePlace = placeNamer(run);
  const places = new Map<string, GraphNode>();

  const citedNode = (citation: Citation): GraphNode | undefined => {
    const claim = "result" in citation && standIns.get(citation.result);
    const found = find(claim ? { result: claim } : citation);
    if (found || "result" in citation) return found;
    const place = namePlace(citation.at);
    places.set(place.id, place);
    return place;
  };
  const support = results.flatMap(({ statement, node }) => {
    const sources = new Set(statement.cites.flatMap((citation) => citedNode(citation)?.id ?? []));
    const kind = CITING_EDGES[statement.kind] ?? "SUPPORT";
    return [...sources].map((source): GraphEdge => ({ source, target: node.id, kind }));
  });
  return foldGraph(
    {
      nodes: nodes.concat([...places.values()]),
      edges: record.edges.concat(support),
    },
    run.effects ? SHOWN_WHOLE.effects : SHOWN_WHOLE.steps,
    minorClaims(statements),
  );
}
