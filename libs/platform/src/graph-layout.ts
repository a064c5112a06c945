import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { LRUCache } from 'lru-cache';
import { messageOf } from './errors.js';
import { layersOf, type GraphEdge, type Layers } from './graph-layers.js';
import { KeyedQueue } from './keyed-queue.js';
import { logger } from './log.js';

export type { GraphEdge };

export interface Graph {
  nodes: string[];
  edges: GraphEdge[];
  /** The size of every node. */
  node: { width: number; height: number };
  /** The way that edges point. */
  direction: 'down' | 'right';
}

export interface GraphPoint {
  x: number;
  y: number;
}

export interface GraphLayout {
  width: number;
  height: number;
  /** Each node's top left corner, in the order given. */
  nodes: (GraphPoint & { id: string })[];
  /** `path` is an SVG path's data, from one border to the other. It arrives along the graph's direction. */
  edges: (GraphEdge & { path: string })[];
}

/** Where the nodes' centres are across the direction, and where each edge passes each layer that it skips. */
interface Places {
  nodes: number[];
  edges: number[][];
}

const GAP = { layers: 56, nodes: 18, edges: 4, margin: 20 };
/** Dagre makes room for an edge in each layer that it crosses. Past this many, that is slow and mostly blank. */
const MAX_CROSSED = 1200;
const LIMIT_MS = 20_000;

/**
 * It holds its thread for up to seconds, so it gets one of its own. Each `minlen` keeps a node in its layer. It lists
 * siblings last first, so the result is mirrored, and the nodes go in backwards to keep the first layer in order.
 */
const DAGRE = `
const { parentPort, workerData: { library, options, size, count, edges } } = require('node:worker_threads');
const { Graph, layout } = require(library);
const graph = new Graph().setGraph(options);
const nodes = Array.from({ length: count }, (_, index) => 'n' + index);
for (const node of nodes.toReversed()) graph.setNode(node, { ...size });
for (const [from, to, minlen] of edges) graph.setEdge(nodes[from], nodes[to], { minlen });
layout(graph);
parentPort.postMessage({
  nodes: nodes.map((node) => -graph.node(node).x),
  edges: edges.map(([from, to]) =>
    graph.edge(nodes[from], nodes[to]).points.slice(1, -1).filter((_, index) => index % 2).map(({ x }) => -x)),
});`;

const log = logger('layout');
const threads = new KeyedQueue();
const known = new LRUCache<string, Promise<GraphLayout>>({ max: 100 });

const spanOf = ({ depths }: Layers, { from, to }: GraphEdge): number => (depths.get(to) ?? 0) - (depths.get(from) ?? 0);

async function placeByDagre(ids: string[], layers: Layers, breadth: number): Promise<Places> {
  const workerData = {
    library: createRequire(import.meta.url).resolve('@dagrejs/dagre'),
    options: { nodesep: GAP.nodes, edgesep: GAP.edges },
    size: { width: breadth, height: 1 },
    count: ids.length,
    edges: layers.edges.map((edge) => [ids.indexOf(edge.from), ids.indexOf(edge.to), spanOf(layers, edge)]),
  };
  const thread = new Worker(DAGRE, { eval: true, execArgv: [], workerData });
  try {
    const [places] = (await once(thread, 'message', { signal: AbortSignal.timeout(LIMIT_MS) })) as [Places];
    return places;
  } finally {
    await thread.terminate();
  }
}

/** Each layer is centred, in the order given. An edge that skips layers passes behind their nodes. */
function placeInRows(ids: string[], { depths }: Layers, breadth: number): Places {
  const nodes = ids.map((id) => {
    const row = ids.filter((other) => depths.get(other) === depths.get(id));
    return (row.indexOf(id) - row.length / 2) * (breadth + GAP.nodes);
  });
  return { nodes, edges: [] };
}

async function place(ids: string[], layers: Layers, breadth: number): Promise<Places> {
  const crossed = layers.edges.reduce((sum, edge) => sum + spanOf(layers, edge), 0);
  const isOneLine = new Set(layers.depths.values()).size === ids.length && crossed === layers.edges.length;
  if (crossed && crossed <= MAX_CROSSED && !isOneLine) {
    try {
      return await threads.run('dagre', () => placeByDagre(ids, layers, breadth));
    } catch (error) {
      log.warn(`A graph is drawn in plain rows: ${messageOf(error)}`);
    }
  }
  return placeInRows(ids, layers, breadth);
}

async function layOut({ nodes: ids, node, direction }: Graph, layers: Layers): Promise<GraphLayout> {
  const [breadth, length] = direction === 'down' ? [node.width, node.height] : [node.height, node.width];
  const places = await place(ids, layers, breadth);
  const all = [...places.nodes, ...places.edges.flat()];
  const [least, most] = all.length ? [Math.min(...all), Math.max(...all)] : [0, 0];
  const shift = GAP.margin + breadth / 2 - least;

  const point = (across: number, along: number): GraphPoint =>
    direction === 'down' ? { x: Math.round(across), y: along } : { x: along, y: Math.round(across) };
  const pair = (across: number, along: number): string => Object.values(point(across + shift, along)).join(' ');
  const startOf = (depth: number): number => GAP.margin + depth * (length + GAP.layers);
  const depthOf = (id: string): number => layers.depths.get(id) ?? 0;
  const centreOf = (id: string): number => places.nodes[ids.indexOf(id)] ?? 0;

  function pathOf({ from, to }: GraphEdge, passes: number[]): string {
    let [across, along] = [centreOf(from), startOf(depthOf(from)) + length];
    const parts = [`M${pair(across, along)}`];
    const curveTo = (next: number, end: number): void => {
      const middle = (along + end) / 2;
      parts.push(`C${pair(across, middle)} ${pair(next, middle)} ${pair(next, end)}`);
      [across, along] = [next, end];
    };
    for (const [index, pass] of passes.entries()) {
      curveTo(pass, startOf(depthOf(from) + index + 1));
      along += length;
      parts.push(`L${pair(across, along)}`);
    }
    curveTo(centreOf(to), startOf(depthOf(to)));
    return parts.join('');
  }

  const deepest = Math.max(0, ...layers.depths.values());
  const corner = point(most - least + breadth + 2 * GAP.margin, startOf(deepest) + length + GAP.margin);
  return {
    width: corner.x,
    height: corner.y,
    nodes: ids.map((id) => ({ id, ...point(centreOf(id) + shift - breadth / 2, startOf(depthOf(id))) })),
    edges: layers.edges.map((edge, index) => ({ ...edge, path: pathOf(edge, places.edges[index] ?? []) })),
  };
}

/** Lays out an acyclic graph in layers, with no two nodes overlapping. The result is shared, so do not change it. */
export function layOutGraph(graph: Graph): Promise<GraphLayout> {
  const key = createHash('sha256').update(JSON.stringify(graph)).digest('hex');
  const layout = known.get(key) ?? layOut(graph, layersOf(graph.nodes, graph.edges));
  known.set(key, layout);
  return layout;
}
