import { h, type ComponentChild, type ComponentChildren } from 'preact';
import type { Piece } from '../../context/messages.js';
import type { Proposal, ShownNode, Words } from '../../plans/messages.js';
import { box, icon, type IconName } from '../shell/parts.js';
import { draw } from '../shell/prose.js';
import { counted } from './model.js';

const ICONS: Record<ShownNode['status'], IconName> = {
  pending: 'ring',
  running: 'spinner',
  waiting: 'person',
  'start-failed': 'cross',
  stopped: 'pause',
  done: 'check',
  failed: 'cross',
  skipped: 'dash',
  proposed: 'plus',
};

export const PROPOSALS: Record<Proposal, string> = {
  insert: 'Insert',
  change: 'Change',
  remove: 'Remove',
  redo: 'Do again',
};

export const fileAt = (folder: string, name: string): string =>
  `${location.pathname.replace(/\/$/, '')}/${folder}/${name}`;

export const link = (place: string, ...children: ComponentChildren[]): ComponentChild =>
  h('a', { href: `#${place}` }, ...children);

export const outward = (href: string, text: string): ComponentChild =>
  h('a', { href, target: '_blank', rel: 'noopener noreferrer' }, text);

export const prose = (pieces: Piece[]): ComponentChild => box('div', 'prose', pieces.map(draw));

export const part = (title: string, ...children: ComponentChildren[]): ComponentChild =>
  h('section', { 'aria-label': title }, box('h3', '', title), ...children);

/** Nothing, if it would be empty. */
export const listPart = (title: string, items: ComponentChild[]): ComponentChild =>
  items.length > 0 &&
  part(
    title,
    box(
      'ul',
      '',
      items.map((item) => box('li', '', item)),
    ),
  );

/** The heading takes the focus when its panel opens. */
export const panelHead = (title: string, back: string, backLabel: string): ComponentChild =>
  box(
    'header',
    '',
    h('a', { class: 'leave', href: `#${back}`, title: backLabel, 'aria-label': backLabel }, icon('back')),
    h('h2', { tabIndex: -1 }, title),
  );

export const statusOf = ({ status, label }: Pick<ShownNode, 'status' | 'label'>): ComponentChild =>
  box('span', `status ${status}`, icon(ICONS[status]), label);

export const stepLinks = (steps: Words['after']): ComponentChild[] =>
  steps.map(({ id, title }) => link(`step=${id}`, title));

/** A step as a link, alike in the graph and in a list. */
export function stepLink(node: ShownNode, more: object = {}): ComponentChild {
  const { key, place, title, checkpoint, status, label, proposal, notes, artifacts } = node;
  const mark = proposal && proposal !== 'insert' && PROPOSALS[proposal];
  const spoken = [
    title,
    checkpoint && 'checkpoint',
    label,
    mark && `proposed: ${mark}`,
    notes && counted(notes, 'open note'),
    artifacts && counted(artifacts, 'artifact'),
  ];
  return h(
    'a',
    {
      key,
      href: `#${place}`,
      class: ['node', status, checkpoint && 'checkpoint', proposal && `ghost ${proposal}`].filter(Boolean).join(' '),
      title,
      draggable: false,
      'data-key': key,
      'aria-label': spoken.filter(Boolean).join(', '),
      ...more,
    },
    box('b', '', title),
    box(
      'span',
      'facts',
      statusOf(node),
      notes > 0 && box('span', 'count', icon('note'), notes),
      artifacts > 0 && box('span', 'count', icon('file'), artifacts),
    ),
    // Both would cover the arrow that comes in.
    (mark || checkpoint) && box('span', 'mark', mark ? `${mark}?` : 'Checkpoint'),
  );
}
