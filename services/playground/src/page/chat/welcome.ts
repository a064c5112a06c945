import type { VNode } from 'preact';
import { appIcon } from '../avatar.js';
import { el } from '../el.js';

export const FIRST_MESSAGE = 'Hand the shop project this: add a footer';

const STEPS = [
  ['You ask', 'Your bot hands the request to the shop project.'],
  ['You approve', 'An engineer makes the change. Its push and its pull request each wait for your yes.'],
  ['It is verified', 'A second agent checks the draft pull request at that exact commit.'],
];

export const suggestion = (send: (text: string) => unknown): VNode =>
  el(
    'button.suggestion',
    // The second click of a double click would start a second job.
    { onClick: ({ detail }: MouseEvent) => detail < 2 && send(FIRST_MESSAGE) },
    FIRST_MESSAGE,
    el('span', { 'aria-hidden': true }, '→'),
  );

export const welcome = (send: (text: string) => unknown): VNode =>
  el(
    'div.welcome',
    appIcon(),
    el('h2', 'Ask for a change. Get a verified pull request.'),
    el(
      'ol',
      STEPS.map(([title, detail]) => el('li', el('strong', title), el('span.muted', detail))),
    ),
    el('p.muted', 'Click to send your first message:'),
    suggestion(send),
  );
