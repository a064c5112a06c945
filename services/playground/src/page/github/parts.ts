import type { ComponentChildren, VNode } from 'preact';
import { el } from '../el.js';
import type { Issue, Pull } from './shapes.js';

export const frame = (repo: string, content: ComponentChildren, error?: string): VNode =>
  el(
    'section.pane',
    { 'aria-label': 'GitHub' },
    el('header', el('h1', el('a', { href: `#/github/${repo}` }, repo)), el('span.muted', 'Local GitHub')),
    el('div.scroller', { key: location.hash }, content ? el('div.sheet', content) : el('p.empty', error ?? 'Loading…')),
  );

export function stateBadge(issue: Issue | Pull): VNode {
  if ('merged' in issue && issue.merged) return el('span.badge.merged', 'Merged');
  if (issue.state !== 'open') return el('span.badge', 'Closed');
  return 'draft' in issue && issue.draft ? el('span.badge', 'Draft') : el('span.badge.open', 'Open');
}

export const shortSha = (sha: string): VNode => el('code', { title: sha }, sha.slice(0, 7));

export const list = (title: string, rows: ComponentChildren[], whenEmpty: string): VNode =>
  el(
    'section.list',
    { 'aria-label': title },
    el('h3', title, el('span.muted', rows.length)),
    rows.length
      ? el(
          'ul',
          rows.map((row) => el('li', row)),
        )
      : el('p.muted', whenEmpty),
  );
