import type { KnownBlock } from '@slack/types';
import type { TaskSummary } from '#contracts';
import { section } from './blocks.js';
import { stageLine } from './task.js';
import { escaped, link, oneLine } from './text.js';

export type ListedTask = TaskSummary & { project: string; link?: string };

function headline({ project, number, title, link: url }: ListedTask): string {
  return `*${link(url, `${escaped(project, 150)} #${number}`)}*  ${escaped(oneLine(title), 400)}`;
}

export function taskRow(task: ListedTask): KnownBlock[] {
  const { stage, pullRequest } = task;
  const pull = pullRequest ? `  ·  ${link(pullRequest.url, `Pull request #${pullRequest.number}`)}` : '';
  return [section(`${headline(task)}\n${stageLine(stage)}${pull}`)];
}
