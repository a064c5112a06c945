import { STEP_LABELS, type AmendmentView, type Artifact, type PlanView, type StepView } from '#contracts';
import { layersOf, type Graph, type GraphEdge } from '#platform';
import type { Proposal, ShownNode } from './messages.js';

const NODE = { width: 216, height: 76 };
/** A plan any wider is turned on its side, where a step takes a third of the room. */
const MOST_ABREAST = 3;

type Drawn = Pick<PlanView, 'steps' | 'amendments' | 'notes' | 'superseded'>;

const openIn = ({ amendments }: Drawn): AmendmentView[] => amendments.filter(({ status }) => status === 'open');

/** Two amendments may each insert a step of the same id. */
const keyIn = ({ amendmentId, difference }: AmendmentView, id: string): string =>
  difference.inserted.some((step) => step.id === id) ? `${amendmentId}:${id}` : id;

function proposalFor(id: string, plan: Drawn): Proposal | undefined {
  const all = openIn(plan).map(({ difference }) => difference);
  if (all.some(({ removed }) => removed.some((step) => step.id === id))) return 'remove';
  if (all.some(({ changed }) => changed.some(({ after }) => after.id === id))) return 'change';
  return [...all, plan].some(({ superseded }) => superseded?.some((step) => step.id === id)) ? 'redo' : undefined;
}

export const nodeOf = ({ id, title, kind, status }: StepView, plan: Drawn, artifacts: Artifact[]): ShownNode => ({
  key: id,
  id,
  place: `step=${id}`,
  title,
  checkpoint: kind === 'checkpoint',
  status,
  label: STEP_LABELS[status],
  proposal: proposalFor(id, plan),
  notes: plan.notes.filter(({ stepId, resolvedBy }) => stepId === id && !resolvedBy).length,
  artifacts: artifacts.filter(({ stepId }) => stepId === id).length,
});

const ghostsOf = (amendment: AmendmentView): ShownNode[] =>
  amendment.difference.inserted.map(({ id, title, kind }) => ({
    key: keyIn(amendment, id),
    id,
    place: `amendment=${amendment.amendmentId}`,
    title,
    checkpoint: kind === 'checkpoint',
    status: 'proposed',
    label: 'Proposed',
    proposal: 'insert',
    notes: 0,
    artifacts: 0,
  }));

/** The plan's steps, then those that its open amendments would insert. */
export const nodesOf = (plan: Drawn, artifacts: Artifact[]): ShownNode[] => [
  ...plan.steps.map((step) => nodeOf(step, plan, artifacts)),
  ...openIn(plan).flatMap(ghostsOf),
];

function edgesOf(plan: Drawn): GraphEdge[] {
  const edges: GraphEdge[] = plan.steps.flatMap(({ id, depends_on }) => depends_on.map((from) => ({ from, to: id })));
  const after = new Map(plan.steps.map(({ id, depends_on }) => [id, [...depends_on]]));
  function leadsTo(from: string, to: string): boolean {
    const reached = new Set([to]);
    for (const key of reached) for (const earlier of after.get(key) ?? []) reached.add(earlier);
    return reached.has(from);
  }
  for (const amendment of openIn(plan)) {
    const { inserted, changed } = amendment.difference;
    for (const { id, depends_on } of [...inserted, ...changed.map((change) => change.after)]) {
      const to = keyIn(amendment, id);
      for (const from of depends_on.map((earlier) => keyIn(amendment, earlier))) {
        // An edge that turns the present order round cannot be drawn beside it.
        if (after.get(to)?.includes(from) || leadsTo(to, from)) continue;
        after.set(to, [...(after.get(to) ?? []), from]);
        edges.push({ from, to, apart: true });
      }
    }
  }
  return edges;
}

export function graphOf(plan: Drawn): Graph {
  const edges = edgesOf(plan);
  // Without the ghosts, so that a proposal does not turn the picture.
  const ids = plan.steps.map(({ id }) => id);
  const depths = [
    ...layersOf(
      ids,
      edges.filter(({ apart }) => !apart),
    ).depths.values(),
  ];
  const isWide = depths.some((depth) => depths.filter((other) => other === depth).length > MOST_ABREAST);
  return { nodes: nodesOf(plan, []).map(({ key }) => key), edges, node: NODE, direction: isWide ? 'right' : 'down' };
}
