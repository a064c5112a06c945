import type { ComponentChildren, VNode } from 'preact';
import { act } from '../control.js';
import { el } from '../el.js';
import { commitButton } from './commit.js';
import { action, choice, field, formButton } from './forms.js';
import type { PullDetail, Target } from './shapes.js';

const ASKS = ['add a footer', 'why is this slow? Change nothing'];
const COMMANDS = ['/status', '/stop', '/help'];
const FAILED_LOG = `not ok 3 - the home page ends with a footer
  error: Expected the footer to name the shop
# pass 2
# fail 1`;

export const hint = (...children: ComponentChildren[]): VNode =>
  el('aside.hint', { key: 'hint', 'aria-label': 'Things to try' }, el('h3', 'Things to try'), children);

const comments = ({ number, ...target }: Target, app: string, texts: string[]): VNode =>
  el(
    'div.actions',
    texts
      .map((text) => `@${app} ${text}`)
      .map((body) => action(body, () => act('/github/comments', { ...target, issue: number, body }), 'chip')),
  );

export const issueHint = (target: Target, app: string): VNode =>
  hint(
    el(
      'p',
      'Press one to post it. A push and a pull request wait for your approval in Slack, in ',
      el('a', { href: '#/slack/shop' }, '#shop'),
      '. Act as Gus to be turned away.',
    ),
    comments(target, app, [...ASKS, ...COMMANDS]),
  );

function ciButtons({ repo }: Target, { sha: ref, ci, checks }: PullDetail): ComponentChildren {
  const latest = checks.find(({ app }) => app === 'actions');
  const modes: [string, string][] = [
    ['pass', 'Passes'],
    ['fail', 'Fails'],
    ['hold', 'Keeps running, until this is changed'],
    ['none', 'Does not run'],
  ];
  return [
    formButton(
      {
        label: 'Fail the check',
        submit: 'Turn it red',
        send: ({ log = '' }) =>
          act('/github/checks', { repo, ref, conclusion: 'failure', log: log.replaceAll('\r\n', '\n') }),
      },
      field('Its log', 'textarea.code', { name: 'log', rows: 6, defaultValue: FAILED_LOG }),
    ),
    latest &&
      latest.conclusion !== 'success' &&
      action('Pass the check', () => act('/github/checks', { repo, ref, conclusion: 'success' })),
    formButton(
      {
        label: 'Set up the check',
        submit: 'Save',
        send: ({ mode }) => act('/github/ci', { repo, mode, log: mode === 'fail' ? FAILED_LOG : undefined }),
      },
      el('p.muted', 'The check runs no code. It ends as you say here.'),
      choice(
        'On each new commit of a pull request, it',
        'mode',
        modes.toSorted(([one], [other]) => Number(other === ci) - Number(one === ci)),
      ),
    ),
  ];
}

export function pullHint(target: Target, app: string, pull: PullDetail): VNode {
  const { user, repo } = target;
  const isApps = pull.user === `${app}[bot]`;
  return hint(
    el(
      'p',
      isApps
        ? [
            'Review the files below, fail the check, push or cause a conflict. Each sends the task back to work, and its next push waits for approval in its Slack thread: where it was asked for, or else in ',
            el('a', { href: '#/slack/shop' }, '#shop'),
            '. Merging or closing ends the task.',
          ]
        : 'Ask for a change in a comment, or on a line below. It comes as a draft into this branch.',
    ),
    el(
      'div.actions',
      ciButtons(target, pull),
      (pull.fork ?? user) === user &&
        commitButton({ user, repo, at: pull.sha, branch: pull.head, fork: Boolean(pull.fork) }),
      pull.conflicts.length === 0 && action('Cause a conflict', () => act('/github/pulls/conflict', target)),
    ),
    comments(target, app, isApps ? COMMANDS : ASKS),
  );
}
