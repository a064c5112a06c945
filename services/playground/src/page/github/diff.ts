import type { ComponentChildren, VNode } from 'preact';
import { el } from '../el.js';
import { parseDiff, type DiffLine, type FileDiff } from './parse-diff.js';
import { lineButton, pendingComment, reviewButton, type Line, type Pending } from './review.js';
import type { Target } from './shapes.js';

function lineOf(path: string, { before, after }: DiffLine): Line | undefined {
  if (after) return { path, side: 'RIGHT', line: after };
  return before ? { path, side: 'LEFT', line: before } : undefined;
}

const isSame = (one: Line, other?: Line): boolean =>
  one.path === other?.path && one.side === other.side && one.line === other.line;

function row(path: string, shown: DiffLine, pending: Pending): ComponentChildren {
  const { kind, before, after, text } = shown;
  const line = lineOf(path, shown);
  return [
    el(
      'tr',
      { class: kind },
      el('td.number', before),
      el('td.number', after),
      el('td.gutter', line && lineButton(line, pending)),
      el('td', text),
    ),
    pending.comments
      .filter((comment) => isSame(comment, line))
      .map((comment) => el('tr', el('td.wide', { colSpan: 4 }, pendingComment(comment, pending)))),
  ];
}

function file({ path, lines }: FileDiff, pending: Pending): VNode {
  const count = (wanted: DiffLine['kind']): number => lines.filter(({ kind }) => kind === wanted).length;
  return el(
    'details.file',
    { key: path, open: true },
    el('summary', path, el('span.plus', `+${count('added')}`), el('span.minus', `−${count('removed')}`)),
    el(
      'table',
      el(
        'tbody',
        lines.map((line) => row(path, line, pending)),
      ),
    ),
  );
}

export function diff(target: Target, text: string, pending: Pending): VNode {
  const files = parseDiff(text);
  const title = 'Files changed';
  const lines = files.flatMap(({ path, lines }) => lines.map((line) => lineOf(path, line)));
  // A push can take a line out of the diff, and its comment must still be removable.
  const stranded = pending.comments.filter((comment) => !lines.some((line) => isSame(comment, line)));
  return el(
    'section.list',
    { key: title, 'aria-label': title },
    el('h3', title, el('span.muted', files.length)),
    files.map((one) => file(one, pending)),
    stranded.map((comment) => pendingComment(comment, pending)),
    el(
      'footer.actions.reviewing',
      { class: pending.comments.length > 0 && 'unsent' },
      reviewButton(target, pending),
      el('span.muted', 'Press ✎ beside a line to comment on it.'),
    ),
  );
}
