import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { act } from '../control.js';
import { counted, el } from '../el.js';
import { githubMarkdown } from '../text/markdown.js';
import { action, choice, field, formButton } from './forms.js';
import { byline, post } from './post.js';
import type { PullDetail, Target } from './shapes.js';

type Review = PullDetail['reviews'][number];
type ReviewComment = PullDetail['reviewComments'][number];

export interface Line {
  path: string;
  side: 'LEFT' | 'RIGHT';
  line: number;
}

export interface Pending {
  comments: (Line & { body: string })[];
  set(comments: Pending['comments']): void;
}

const VERBS = { commented: 'reviewed', changes_requested: 'requested changes', approved: 'approved these changes' };
const HUNK_ROWS = 4;

const unsent = new Map<string, Pending['comments']>();

/** The comments of a review that is not submitted yet. They are kept while the person looks elsewhere. */
export function usePending({ user, repo, number }: Target): Pending {
  const [, redraw] = useState({});
  const key = `${user} ${repo} ${number}`;
  const set = (comments: Pending['comments']): void => {
    unsent.set(key, comments);
    redraw({});
  };
  return { comments: unsent.get(key) ?? [], set };
}

export const lineButton = (line: Line, pending: Pending): VNode =>
  formButton(
    {
      label: '✎',
      title: `Comment on ${line.side === 'LEFT' ? 'old ' : ''}line ${line.line} of ${line.path}`,
      style: 'add',
      submit: 'Add to review',
      send({ body = '' }) {
        pending.set([...pending.comments, { ...line, body }]);
        return true;
      },
    },
    field('Comment', 'textarea', { name: 'body', required: true }),
  );

export const pendingComment = (comment: Pending['comments'][number], pending: Pending): VNode =>
  el(
    'div.pending',
    el('span.badge.attention', 'Pending'),
    el('span.grow', comment.body),
    action('Remove', () => pending.set(pending.comments.filter((other) => other !== comment))),
  );

export const reviewButton = (target: Target, pending: Pending): VNode =>
  formButton(
    {
      label: pending.comments.length ? `Finish review (${pending.comments.length})` : 'Review changes',
      style: pending.comments.length ? 'button primary' : 'button',
      submit: 'Submit review',
      async send(values) {
        const sent = await act('/github/reviews', { ...target, ...values, comments: pending.comments });
        if (sent) pending.set([]);
        return sent;
      },
    },
    el('p.muted', `It has ${counted(pending.comments.length, 'comment')} on lines.`),
    field('Summary', 'textarea', { name: 'body' }),
    choice('Verdict', 'state', [
      ['commented', 'Comment'],
      ['changes_requested', 'Request changes'],
      ['approved', 'Approve'],
    ]),
  );

function thread(target: Target, first: ReviewComment, all: ReviewComment[]): VNode {
  const { id, path, line, original } = first;
  const place = `${path}:${line ?? original.line}`;
  const rows = original.hunk.split('\n').slice(1).slice(-HUNK_ROWS);
  const kindOf = (row: string): string | undefined => ({ '+': 'added', '-': 'removed' })[row.charAt(0)];
  return el(
    'section.talk',
    { key: id, 'aria-label': `Thread on ${place}` },
    el('header', el('code', place), !line && el('span.badge.attention', 'Outdated')),
    el(
      'div.file',
      el(
        'table',
        el(
          'tbody',
          rows.map((row) => el('tr', { class: kindOf(row) }, el('td', row))),
        ),
      ),
    ),
    [first, ...all.filter(({ inReplyTo }) => inReplyTo === id)].map((comment) => post(comment)),
    el(
      'footer',
      formButton(
        {
          label: 'Reply',
          submit: 'Send reply',
          send: ({ body }) => act('/github/reviews/replies', { ...target, comment: id, body }),
        },
        field('Your reply', 'textarea', { name: 'body', required: true }),
      ),
    ),
  );
}

/** A review with the threads that it began. One that only carries a reply is not shown. */
export function review(target: Target, { id, user, state, body }: Review, all: ReviewComment[]): ComponentChildren {
  const firsts = all.filter(({ reviewId, inReplyTo }) => reviewId === id && !inReplyTo);
  if (!body && state === 'commented' && firsts.length === 0) return null;
  return el(
    'article.post',
    { key: id, 'aria-label': `Review by ${user}` },
    byline(user, el('span', { class: state }, VERBS[state])),
    body && githubMarkdown(body),
    firsts.map((first) => thread(target, first, all)),
  );
}
