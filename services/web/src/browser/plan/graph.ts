import { h, type ComponentChild } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { ShownLayout, ShownNode } from '../../plans/messages.js';
import { nodeToward } from './model.js';
import { stepLink } from './parts.js';

interface Props {
  nodes: ShownNode[];
  layout: ShownLayout;
  place: string;
}

const URGENT_FIRST = ['proposed', 'waiting', 'start-failed', 'failed', 'running', 'stopped'];

const arrowhead = (id: string): ComponentChild =>
  h(
    'marker',
    {
      id,
      viewBox: '0 0 8 8',
      refX: 8,
      refY: 4,
      markerWidth: 8,
      markerHeight: 8,
      orient: 'auto',
      markerUnits: 'userSpaceOnUse',
    },
    h('path', { d: 'M0 0 8 4 0 8z' }),
  );

/** The chosen step's edges come last, so that they lie on top. */
function edgesOf({ width, height, edges }: ShownLayout, chosen: string | undefined): ComponentChild {
  const isLit = ({ from, to }: { from: string; to: string }): boolean => from === chosen || to === chosen;
  const paths = [...edges.filter((edge) => !isLit(edge)), ...edges.filter(isLit)].map((edge) =>
    h('path', { d: edge.path, class: `edge${edge.apart ? ' ghost' : ''}${isLit(edge) ? ' lit' : ''}` }),
  );
  const heads = ['arrow', 'arrow-lit', 'arrow-ghost'].map(arrowhead);
  return h('svg', { class: 'edges', width, height, 'aria-hidden': true }, h('defs', {}, heads), paths);
}

/** Always at its natural size. It scrolls, since shrinking a large plan to fit would leave no word readable. */
export function Graph({ nodes, layout, place }: Props): ComponentChild {
  const pane = useRef<HTMLElement | null>(null);
  const [focused, setFocused] = useState<string>();
  const byKey = useMemo(() => new Map(nodes.map((node) => [node.key, node])), [nodes]);
  const chosen = nodes.find((node) => node.place === place)?.key;
  const urgent = URGENT_FIRST.map((wanted) => nodes.find(({ status }) => status === wanted)).find(Boolean);
  const entry = [focused, chosen, urgent?.key].find((key) => key && byKey.has(key)) ?? nodes[0]?.key;
  const edges = useMemo(() => edgesOf(layout, chosen), [layout, chosen]);

  const elementOf = (key = ''): HTMLElement | null | undefined =>
    pane.current?.querySelector<HTMLElement>(`[data-key="${key}"]`);
  useLayoutEffect(() => elementOf(entry)?.scrollIntoView({ block: 'center', inline: 'center' }), []);
  useLayoutEffect(() => elementOf(chosen)?.scrollIntoView({ block: 'nearest', inline: 'nearest' }), [chosen]);

  function onKeyDown(event: KeyboardEvent): void {
    const from = (event.target as HTMLElement).dataset.key;
    const next = from && !event.altKey && !event.metaKey && nodeToward(event.key, from, layout.nodes);
    if (!next) return;
    event.preventDefault();
    elementOf(next)?.focus();
  }
  /** A finger scrolls it anyway. */
  function onPointerDown({ pointerType, button, pointerId, target }: PointerEvent): void {
    const isGround = target !== pane.current && !(target as Element).closest('a');
    if (pointerType === 'mouse' && button === 0 && isGround) pane.current?.setPointerCapture(pointerId);
  }
  function onPointerMove({ pointerId, movementX, movementY }: PointerEvent): void {
    if (pane.current?.hasPointerCapture(pointerId)) pane.current.scrollBy(-movementX, -movementY);
  }

  const links = layout.nodes.map(({ id, x, y }) => {
    const node = byKey.get(id);
    const style = { left: `${x}px`, top: `${y}px`, width: `${layout.node.width}px`, height: `${layout.node.height}px` };
    // One stop for Tab, however many steps there are.
    const keys = { tabIndex: id === entry ? 0 : -1, onFocus: () => setFocused(id) };
    return node && stepLink(node, { style, ...keys, 'aria-current': node.place === place ? 'true' : undefined });
  });
  return h(
    'nav',
    {
      class: 'graph',
      'aria-label': 'Graph of the steps. The arrow keys move between them.',
      tabIndex: -1,
      ref: pane,
      onKeyDown,
      onPointerDown,
      onPointerMove,
    },
    h(
      'div',
      { class: 'ground' },
      h('div', { class: 'sheet', style: { width: `${layout.width}px`, height: `${layout.height}px` } }, edges, links),
    ),
  );
}
