import type { ComponentChildren, VNode } from 'preact';
import { act } from '../control.js';
import { el } from '../el.js';
import { githubMarkdown } from '../text/markdown.js';
import { action } from './forms.js';
import { shortSha } from './parts.js';
import type { PullDetail, Target } from './shapes.js';

const MARKS = { good: '✓', bad: '✕', waiting: '●', plain: '–' };
type Tone = keyof typeof MARKS;

const TONES: Record<string, Tone> = {
  success: 'good',
  neutral: 'plain',
  skipped: 'plain',
  pending: 'waiting',
  queued: 'waiting',
  in_progress: 'waiting',
};

const mark = (tone: Tone): VNode => el('span.mark', { class: tone, 'aria-hidden': true }, MARKS[tone]);

function checkRow(name: string, state: string, note?: string, details?: ComponentChildren): VNode {
  const line = [
    mark(TONES[state] ?? 'bad'),
    el('strong', name),
    el('span.muted', [state.replace('_', ' '), note].filter(Boolean).join(' · ')),
  ];
  return el(
    'li',
    { key: name },
    details ? el('details', el('summary', line, el('span.more', 'Details')), details) : line,
  );
}

function mergeRow({ state, merged, conflicts, base }: PullDetail): VNode {
  if (state !== 'open')
    return el('li', mark(merged ? 'good' : 'plain'), merged ? `Merged into ${base}` : 'Closed without merging');
  if (conflicts.length === 0) return el('li', mark('good'), `No conflicts with ${base}`);
  return el(
    'li',
    mark('bad'),
    `Conflicts with ${base}:`,
    conflicts.map((path) => el('code', path)),
  );
}

function buttons(target: Target, { state, merged, draft, conflicts }: PullDetail): ComponentChildren {
  if (state !== 'open') return !merged && action('Reopen pull request', () => act('/github/issues/reopen', target));
  return [
    draft && action('Ready for review', () => act('/github/pulls/ready', target)),
    draft || conflicts.length > 0
      ? el('button.button', { disabled: true }, 'Merge pull request')
      : [
          action('Merge pull request', () => act('/github/pulls/merge', target), 'primary'),
          action('Merge and delete branch', () => act('/github/pulls/merge', { ...target, deleteBranch: true })),
        ],
    action('Close pull request', () => act('/github/issues/close', target), 'danger'),
    draft && el('span.muted', 'A draft cannot be merged.'),
  ];
}

/** The checks on the head, whether it merges, and the buttons that end a pull request. */
export function mergeBox(target: Target, pull: PullDetail): VNode {
  const checks = [
    ...pull.checks.map(({ name, status, conclusion, title, summary, text, log }) => {
      const words = [summary, text].filter(Boolean).join('\n\n');
      return checkRow(
        name,
        conclusion ?? status,
        title,
        log ? el('div.markdown', el('pre', log)) : words && githubMarkdown(words),
      );
    }),
    ...pull.statuses.map(({ context, state, description }) => checkRow(context, state, description)),
  ];
  return el(
    'section.list.checks',
    { key: 'checks', 'aria-label': 'Checks' },
    el('h3', 'Checks', el('span.muted', 'on ', shortSha(pull.sha))),
    el('ul', checks.length ? checks : el('li', mark('plain'), 'No checks'), mergeRow(pull)),
    el('footer.actions', buttons(target, pull)),
  );
}
