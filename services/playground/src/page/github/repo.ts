import type { ComponentChildren, VNode } from 'preact';
import { act } from '../control.js';
import { counted, el } from '../el.js';
import { useLive } from '../live.js';
import { useScene } from '../scene.js';
import { commitButton } from './commit.js';
import { action, choice, field, formButton } from './forms.js';
import { hint } from './hints.js';
import { frame, list, shortSha, stateBadge } from './parts.js';
import type { Issue, Repo } from './shapes.js';

/** Opens an issue or a pull request, and goes to it. */
function openButton(
  user: string,
  repo: string,
  kind: 'issues' | 'pulls',
  placeholder: string,
  more?: ComponentChildren,
): VNode {
  const noun = kind === 'issues' ? 'issue' : 'pull request';
  async function send({ labels: typed, ...values }: Record<string, string>): Promise<unknown> {
    const labels = typed?.split(',').filter((label) => label.trim());
    const opened = await act<{ number: number }>(`/github/${kind}`, { user, repo, labels, ...values });
    if (opened) location.hash = `#/github/${repo}/${kind === 'pulls' ? 'pull' : kind}/${opened.number}`;
    return opened;
  }
  return formButton(
    { label: `New ${noun}`, submit: `Open ${noun}`, send },
    more,
    field('Title', 'input', { name: 'title', required: true }),
    field('Description', 'textarea', { name: 'body', placeholder }),
    kind === 'issues' && field('Labels', 'input', { name: 'labels', placeholder: 'Optional, such as bug, urgent' }),
  );
}

function branchRow(repo: string, ref: string, sha: string, isFailing: boolean): ComponentChildren[] {
  const [label, conclusion] = isFailing ? ['Pass CI', 'success'] : ['Fail CI', 'failure'];
  return [
    el('span.grow', ref),
    isFailing && el('span.badge', 'CI failed'),
    shortSha(sha),
    action(label, () => act('/github/checks', { repo, ref, conclusion })),
  ];
}

export function RepoPage({ repo }: { repo: string }): VNode {
  const { app, user } = useScene();
  const { data, error } = useLive<Repo>('github', `/repos/${repo}`);
  if (!data) return frame(repo, undefined, error);
  const rows = (kind: string, issues: Issue[]): ComponentChildren[] =>
    issues
      .toReversed()
      .map((issue) => [
        stateBadge(issue),
        el('a.grow', { href: `#/github/${repo}/${kind}/${issue.number}` }, issue.title),
        issue.labels?.map((label) => el('span.badge', label)),
        el('span.muted', `#${issue.number} by ${issue.user} · ${counted(issue.comments.length, 'comment')}`),
      ]);
  const ask = `@${app.user} add a footer`;
  const heads = Object.keys(data.branches).filter((name) => name !== data.defaultBranch);
  return frame(repo, [
    el(
      'div.actions',
      openButton(user, repo, 'issues', ask),
      commitButton({ user, repo, at: data.defaultBranch }),
      heads.length > 0 &&
        openButton(
          user,
          repo,
          'pulls',
          ask,
          choice(
            `Merge into ${data.defaultBranch} from`,
            'head',
            heads.map((name) => [name, name]),
          ),
        ),
    ),
    list('Pull requests', rows('pull', data.pulls), 'None yet. One opens here once you approve it in Slack.'),
    list('Issues', rows('issues', data.issues), 'No issues.'),
    list(
      'Branches',
      Object.entries(data.branches).map(([name, sha]) => branchRow(repo, name, sha, data.failing.includes(name))),
      'No branches.',
    ),
    hint(
      el(
        'p',
        'Write ',
        el('code', ask),
        ' in an issue, and follow its pull request through a review and a red check to the merge.',
      ),
      el('p', 'Or push a commit to a new branch, open a pull request of your own, and ask for a change there.'),
      el(
        'p',
        'Connectors and subscriptions need ',
        el('a', { href: '/github/settings/personal-access-tokens/new', target: '_blank' }, 'a token'),
        '. Then a new issue, or Fail CI, can start a task.',
      ),
    ),
  ]);
}
