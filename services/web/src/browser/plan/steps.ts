import { h, type ComponentChild } from 'preact';
import { useState } from 'preact/hooks';
import type { ShownLayout, ShownPlan } from '../../plans/messages.js';
import { box, button } from '../shell/parts.js';
import { Graph } from './graph.js';
import { counted, matching } from './model.js';
import { stepLink } from './parts.js';

interface Props {
  plan: ShownPlan;
  layout: ShownLayout;
  place: string;
}

/** The steps as a graph or a list, and the means to find one. */
export function Steps({ plan, layout, place }: Props): ComponentChild {
  const [asList, setAsList] = useState(false);
  const [query, setQuery] = useState('');
  const { nodes } = plan;
  const steps = nodes.filter(({ status }) => status !== 'proposed');
  const done = steps.filter(({ status }) => status === 'done').length;
  const isFinding = query.trim() !== '';
  const found = matching(nodes, query);

  function onKeyDown({ key, isComposing }: KeyboardEvent): void {
    if (key !== 'Enter' || isComposing || !isFinding || !found[0]) return;
    location.hash = found[0].place;
    setQuery('');
  }
  const view = (label: string, isList: boolean): ComponentChild =>
    button(
      label,
      () => {
        setAsList(isList);
        setQuery('');
      },
      { class: 'quiet', 'aria-pressed': isList === (asList || isFinding) },
    );
  const bar = box(
    'div',
    'bar',
    h(
      'p',
      { class: 'progress', role: 'status' },
      box('span', `pill ${plan.status}`, plan.label),
      plan.status === 'draft' && !done ? counted(steps.length, 'step') : `${done} of ${steps.length} done`,
    ),
    h('a', { class: 'details', href: '#show=plan' }, 'Details and notes'),
    box(
      'div',
      'tools',
      h('input', {
        type: 'search',
        placeholder: 'Find a step',
        'aria-label': 'Find a step',
        value: query,
        onInput: ({ target }: Event) => setQuery((target as HTMLInputElement).value),
        onKeyDown,
      }),
      view('Graph', false),
      view('List', true),
    ),
  );
  const list = (): ComponentChild =>
    h(
      'nav',
      { class: 'list', 'aria-label': 'Steps' },
      isFinding &&
        h(
          'p',
          { class: 'muted', role: 'status' },
          found.length ? `Found ${counted(found.length, 'step')}.` : 'No step has that in its title, id or status.',
        ),
      found.map((node) =>
        stepLink(node, {
          'aria-current': node.place === place ? 'true' : undefined,
          onClick: () => asList || setQuery(''),
        }),
      ),
    );
  return box('div', 'steps', bar, asList || isFinding ? list() : h(Graph, { nodes, layout, place }));
}
