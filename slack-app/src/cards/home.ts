import type { KnownBlock } from '@slack/types';
import type { ApprovalAction, TaskSummary } from '#contracts';
import { titleOf } from './approval.js';
import { context, header, section } from './blocks.js';
import { refName } from './push.js';
import { stageLine } from './task.js';
import { escaped, link, oneLine } from './text.js';

export const HOME_TASKS = 15;

const ABOUT =
  "Ask for a change in the Messages tab, or mention me in a project's channel. It comes back as a draft pull " +
  'request that a second agent has checked at that exact commit. Nothing is pushed until you approve it.';

export const aboutBlocks = (): KnownBlock[] => [section(ABOUT)];

type Waiting = { action: ApprovalAction; link?: string };
type Listed = TaskSummary & { project?: string; link?: string };

function waitingRow({ action, link: url }: Waiting): KnownBlock {
  const what = action.kind === 'push' ? action.refs.map(({ ref }) => refName(ref)).join(', ') : oneLine(action.title);
  return section(`*${link(url, titleOf(action))}*\n${escaped(what, 300)}`);
}

function taskRow({ project = 'Task', number, title, stage, pullRequest, link: url }: Listed): KnownBlock {
  const name = link(url, `${escaped(project, 150)} #${number}`);
  const pull = pullRequest ? `  ·  ${link(pullRequest.url, `Pull request #${pullRequest.number}`)}` : '';
  return section(`*${name}*  ${escaped(oneLine(title), 400)}\n${stageLine(stage)}${pull}`);
}

/** A waiting card is only linked to, because an answer should come from someone who has seen all of it. */
export const homeBlocks = (waiting: Waiting[], tasks: Listed[]): KnownBlock[] => [
  header('Waiting for you'),
  ...(waiting.length ? waiting.map(waitingRow) : [context('Nothing needs your approval.')]),
  header('Your latest tasks'),
  ...(tasks.length ? tasks.map(taskRow) : [context('You have not asked for anything yet.')]),
];
