import { h, type ComponentChildren, type VNode } from 'preact';
import { appIcon, avatar } from '../avatar.js';
import { Composer } from '../composer.js';
import { act } from '../control.js';
import { counted, el } from '../el.js';
import { useLive } from '../live.js';
import { useScene } from '../scene.js';
import { withEmoji } from '../text/emoji.js';
import { githubMarkdown } from '../text/markdown.js';
import { diff } from './diff.js';
import { frame, list, shortSha, stateBadge } from './parts.js';
import type { Issue, Post, PullDetail, Repo } from './shapes.js';

interface Props {
  repo: string;
  number: number;
}

const post = ({ user, body, reactions = [] }: Post): VNode =>
  el(
    'article.post',
    { 'aria-label': `Comment by ${user}` },
    el('header', user.endsWith('[bot]') ? appIcon() : avatar(user), el('strong', user)),
    body ? githubMarkdown(body) : el('p.markdown.muted', 'No description.'),
    reactions.length > 0 &&
      el(
        'div.reactions',
        reactions.map((name) => el('span', { title: name }, withEmoji(`:${name}:`))),
      ),
  );

const heading = (issue: Issue, ...summary: ComponentChildren[]): VNode =>
  el(
    'header.heading',
    el('h2', issue.title, el('span.muted', ` #${issue.number}`)),
    el('p', stateBadge(issue), summary),
  );

function CommentBox({ repo, number }: Props): ComponentChildren {
  const { app, user } = useScene();
  return h(Composer, {
    draft: `${user} ${repo} ${number}`,
    label: 'Add a comment',
    placeholder: `Comment, or ask @${app.user}`,
    action: 'Comment',
    send: (body) => act('/github/comments', { user, repo, issue: number, body }),
  });
}

export function IssuePage({ repo, number }: Props): VNode {
  const { data, error } = useLive<Repo>('github', `/repos/${repo}`);
  const issue = data?.issues.find((issue) => issue.number === number);
  // Issues and pull requests share their numbers, and GitHub answers for either under /issues.
  if (data?.pulls.some((pull) => pull.number === number)) return h(PullPage, { repo, number }) as VNode;
  const content = issue && [
    heading(issue, `${issue.user} opened this issue`),
    [issue, ...issue.comments].map(post),
    h(CommentBox, { repo, number }),
  ];
  return frame(repo, content, data ? `${repo} has no issue ${number}.` : error);
}

export function PullPage({ repo, number }: Props): VNode {
  const { data: pull, error } = useLive<PullDetail>('github', `/repos/${repo}/pulls/${number}`);
  const content = pull && [
    heading(
      pull,
      `${pull.user} wants to merge ${counted(pull.commits.length, 'commit')} into `,
      el('code', pull.base),
      ' from ',
      el('code', pull.head),
    ),
    [pull, ...pull.comments].map(post),
    list(
      'Commits',
      pull.commits.map(({ sha, subject, author }) => [
        el('span.grow', subject),
        el('span.muted', author),
        shortSha(sha),
      ]),
      'No commits.',
    ),
    diff(pull.diff),
    h(CommentBox, { repo, number }),
  ];
  return frame(repo, content, error);
}
