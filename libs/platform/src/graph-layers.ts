export interface GraphEdge {
  from: string;
  to: string;
  /** Drawn even if a longer path implies it, and implies no other. For an edge that is only proposed, say. */
  apart?: boolean;
}

export interface Layers {
  /** For each node, the length of the longest path to it. */
  depths: Map<string, number>;
  /** Without repeats, and without those that a longer path implies. */
  edges: GraphEdge[];
}

/** Leaves out an edge that names no node, or that closes a cycle. */
export function layersOf(ids: string[], edges: GraphEdge[]): Layers {
  const bits = new Map(ids.map((id, index) => [id, 1n << BigInt(index)]));
  const into = new Map(ids.map((id) => [id, new Map<string, GraphEdge>()]));
  for (const edge of edges) if (bits.has(edge.from)) into.get(edge.to)?.set(edge.from, edge);

  const depths = new Map<string, number>();
  const ancestors = new Map<string, bigint>();
  const entered = new Set<string>();
  const kept: GraphEdge[] = [];
  function visit(id: string): void {
    if (entered.has(id)) return;
    entered.add(id);
    const all = [...(into.get(id)?.values() ?? [])];
    for (const { from } of all) visit(from);
    const own = all.filter(({ from }) => depths.has(from));
    const firm = own.filter(({ apart }) => !apart);
    const implied = firm.reduce((set, { from }) => set | (ancestors.get(from) ?? 0n), 0n);
    kept.push(...own.filter(({ from, apart }) => apart || !(implied & (bits.get(from) ?? 0n))));
    ancestors.set(
      id,
      firm.reduce((set, { from }) => set | (bits.get(from) ?? 0n), implied),
    );
    depths.set(id, Math.max(-1, ...own.map(({ from }) => depths.get(from) ?? 0)) + 1);
  }
  ids.forEach(visit);
  return { depths, edges: kept };
}
