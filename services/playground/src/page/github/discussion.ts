import { h, type ComponentChildren, type VNode } from 'preact';
import { Composer } from '../composer.js';
import { act } from '../control.js';
import { counted, el } from '../el.js';
import { useLive } from '../live.js';
import { useScene } from '../scene.js';
import { diff } from './diff.js';
import { action, field, formButton } from './forms.js';
import { issueHint, pullHint } from './hints.js';
import { mergeBox } from './merge-box.js';
import { frame, list, shortSha, stateBadge } from './parts.js';
import { post } from './post.js';
import { review, usePending } from './review.js';
import type { Issue, Post, PullDetail, Repo, Target } from './shapes.js';

interface Props {
  repo: string;
  number: number;
}

const heading = (issue: Issue, ...summary: ComponentChildren[]): VNode =>
  el(
    'header.heading',
    el('h2', issue.title, el('span.muted', ` #${issue.number}`)),
    el('p', stateBadge(issue), summary),
  );

/** With no id, it is the description. */
function editable(target: Target, shown: Post): VNode {
  const send = ({ body }: Record<string, string>): unknown =>
    act(shown.id ? '/github/comments/edit' : '/github/issues/edit', { ...target, id: shown.id, body });
  const text = field('Text', 'textarea', { name: 'body', rows: 6, defaultValue: shown.body });
  return post(
    shown,
    shown.user === target.user && formButton({ label: 'Edit', style: 'quiet', submit: 'Save', send }, text),
  );
}

const commentBox = ({ user, repo, number }: Target, app: string): ComponentChildren =>
  h(Composer, {
    key: 'composer',
    draft: `${user} ${repo} ${number}`,
    label: 'Add a comment',
    placeholder: `Comment, or ask @${app}`,
    action: 'Comment',
    send: (body) => act('/github/comments', { user, repo, issue: number, body }),
  });

export function IssuePage({ repo, number }: Props): VNode {
  const { app, user } = useScene();
  const { data, error } = useLive<Repo>('github', `/repos/${repo}`);
  const issue = data?.issues.find((issue) => issue.number === number);
  // Issues and pull requests share their numbers, and GitHub answers for either under /issues.
  if (data?.pulls.some((pull) => pull.number === number)) return h(PullPage, { repo, number }) as VNode;
  const target = { user, repo, number };
  const content = issue && [
    heading(issue, `${issue.user} opened this issue`),
    [issue, ...issue.comments].map((shown) => editable(target, shown)),
    commentBox(target, app.user),
    el(
      'div.actions',
      issue.state === 'open'
        ? action('Close issue', () => act('/github/issues/close', target))
        : action('Reopen issue', () => act('/github/issues/reopen', target)),
    ),
    issueHint(target, app.user),
  ];
  return frame(repo, content, data ? `${repo} has no issue ${number}.` : error);
}

/** Ids only grow, so they give the order. */
const timeline = (target: Target, { comments, reviews, reviewComments }: PullDetail): ComponentChildren[] =>
  [...comments, ...reviews]
    .sort((one, other) => one.id - other.id)
    .map((item) => ('state' in item ? review(target, item, reviewComments) : editable(target, item)));

export function PullPage({ repo, number }: Props): VNode {
  const { app, user } = useScene();
  const { data: pull, error } = useLive<PullDetail>('github', `/repos/${repo}/pulls/${number}`);
  const target = { user, repo, number };
  const pending = usePending(target);
  const content = pull && [
    heading(
      pull,
      pull.merged
        ? `${counted(pull.commits.length, 'commit')} by ${pull.user} went into `
        : `${pull.user} wants to merge ${counted(pull.commits.length, 'commit')} into `,
      el('code', pull.base),
      ' from ',
      el('code', pull.fork ? `${pull.fork}:${pull.head}` : pull.head),
    ),
    editable(target, pull),
    timeline(target, pull),
    commentBox(target, app.user),
    mergeBox(target, pull),
    pull.state === 'open' && pullHint(target, app.user, pull),
    list(
      'Commits',
      pull.commits.map(({ sha, subject, author }) => [
        el('span.grow', subject),
        el('span.muted', author),
        shortSha(sha),
      ]),
      'No commits.',
    ),
    diff(target, pull.diff, pending),
  ];
  return frame(repo, content, error);
}
