import type { ComponentChildren, VNode } from 'preact';
import { counted, el } from '../el.js';
import { useLive } from '../live.js';
import { frame, list, shortSha, stateBadge } from './parts.js';
import type { Issue, Repo } from './shapes.js';

export function RepoPage({ repo }: { repo: string }): VNode {
  const { data, error } = useLive<Repo>('github', `/repos/${repo}`);
  const rows = (kind: string, issues: Issue[]): ComponentChildren[] =>
    issues
      .toReversed()
      .map((issue) => [
        stateBadge(issue),
        el('a.grow', { href: `#/github/${repo}/${kind}/${issue.number}` }, issue.title),
        el('span.muted', `#${issue.number} by ${issue.user} · ${counted(issue.comments.length, 'comment')}`),
      ]);
  const content = data && [
    list('Pull requests', rows('pull', data.pulls), 'None yet. One opens here once you approve it in Slack.'),
    list('Issues', rows('issues', data.issues), 'No issues.'),
    list(
      'Branches',
      Object.entries(data.branches).map(([name, sha]) => [el('span.grow', name), shortSha(sha)]),
      'No branches.',
    ),
  ];
  return frame(repo, content, error);
}
