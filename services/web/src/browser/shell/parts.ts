import { h, render, type ComponentChildren, type FunctionComponent, type VNode } from 'preact';

const ICONS = {
  check: 'm5 12.5 4.5 4.5L19 7.5',
  cross: 'M6 6l12 12M18 6 6 18',
  dash: 'M7 12h10',
  ring: 'M12 6a6 6 0 1 0 .01 0',
  spinner: 'M12 4a8 8 0 1 1-8 8',
  plus: 'M12 5v14M5 12h14',
  minus: 'M5 12h14',
  expand: 'M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5',
  shrink: 'M9 4v5H4M15 4v5h5M9 20v-5H4M15 20v-5h5',
  move: 'M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3',
  keyboard: 'M3 6h18v12H3zM7 10h.01M12 10h.01M17 10h.01M8 14h8',
  paste: 'M9 3h6v4H9zM9 5H5v16h14V5h-4',
  moon: 'M20 14.5A8 8 0 0 1 9.5 4 8 8 0 1 0 20 14.5',
  screen: 'M3 4h18v12H3zM8 20h8M12 16v4',
  person: 'M12 4a4 4 0 1 0 .01 0M4 21a8 6 0 0 1 16 0',
  pause: 'M9 6v12M15 6v12',
  note: 'M4 5h16v11H10l-4 4v-4H4z',
  file: 'M6 3h8l4 4v14H6zM14 3v4h4',
  back: 'm14 6-6 6 6 6',
  lock: 'M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3',
};
export type IconName = keyof typeof ICONS;

/** `box('p', 'note', 'text')`. A string is always text, never markup. */
export const box = (tag: string, names: string, ...children: ComponentChildren[]): VNode =>
  h(tag, { class: names || undefined }, ...children) as VNode;

export const icon = (name: IconName): VNode =>
  h(
    'svg',
    { class: `icon ${name}`, viewBox: '0 0 24 24', 'aria-hidden': true },
    h('path', { d: ICONS[name] }),
  ) as VNode;

export const button = (label: ComponentChildren, onClick: () => unknown, more: object = {}): VNode =>
  h('button', { type: 'button', onClick, ...more }, label) as VNode;

export const iconButton = (name: IconName, label: string, onClick: () => unknown, more: object = {}): VNode =>
  button(icon(name), onClick, { class: 'quiet square', title: label, 'aria-label': label, ...more });

export interface Notice {
  icon: IconName;
  title: string;
  text?: string;
  action?: ComponentChildren;
}

export const notice = ({ icon: name, title, text, action }: Notice): VNode =>
  h(
    'div',
    { class: 'notice', role: 'status' },
    icon(name),
    box('h2', '', title),
    text && box('p', '', text),
    action,
  ) as VNode;

export const NEW_LINK = 'For a new link, press Watch screen, Open plan or Context in Slack.';

export const show = (page: FunctionComponent): void =>
  render(h(page, {}), document.getElementById('root') ?? document.body);
