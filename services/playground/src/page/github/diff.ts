import type { VNode } from 'preact';
import { el } from '../el.js';
import { parseDiff, type DiffLine, type FileDiff } from './parse-diff.js';

const row = ({ kind, before, after, text }: DiffLine): VNode =>
  el('tr', { class: kind }, el('td.number', before), el('td.number', after), el('td', text));

function file({ path, lines }: FileDiff): VNode {
  const count = (wanted: DiffLine['kind']): number => lines.filter(({ kind }) => kind === wanted).length;
  return el(
    'details.file',
    { key: path, open: true },
    el('summary', path, el('span.plus', `+${count('added')}`), el('span.minus', `−${count('removed')}`)),
    el('table', el('tbody', lines.map(row))),
  );
}

export function diff(text: string): VNode {
  const files = parseDiff(text);
  const title = 'Files changed';
  return el('section.list', { 'aria-label': title }, el('h3', title, el('span.muted', files.length)), files.map(file));
}
