import type { KnownBlock, ModalView } from '@slack/types';
import { button, buttons, context, section, type Card, type Text } from './blocks.js';
import { taskRow, type ListedTask } from './task-rows.js';
import { counted } from './text.js';
import { plain } from './workspaces.js';

export const TASKS_A_PAGE = 10;
export const TASK_PAGES = { previous: 'tasks.previous', next: 'tasks.next' } as const;

export interface TaskPage {
  /** Absent for all the reader's projects. */
  projectId?: string;
  withClosed: boolean;
  page: number;
  total: number;
  tasks: ListedTask[];
}

function summaryOf({ withClosed, page, total, tasks }: TaskPage): string {
  if (!total) return withClosed ? 'There are no tasks.' : 'There are no open tasks.';
  const all = counted(total, withClosed ? 'task' : 'open task');
  const first = page * TASKS_A_PAGE;
  return total > tasks.length ? `${first + 1} to ${first + tasks.length} of ${all}` : all;
}

function blocksOf(list: TaskPage): KnownBlock[] {
  const { projectId = '', withClosed, page, total, tasks } = list;
  const to = (other: number): { value: string } => ({ value: `${projectId}:${withClosed ? 'all' : 'open'}:${other}` });
  const turns = [
    ...(page ? [button('Previous', TASK_PAGES.previous, to(page - 1))] : []),
    ...((page + 1) * TASKS_A_PAGE < total ? [button('Next', TASK_PAGES.next, to(page + 1))] : []),
  ];
  return [
    section(`*${summaryOf(list)}*`),
    ...tasks.flatMap((task) => taskRow(task, { inLedger: true })),
    ...(turns.length ? [buttons(...turns)] : []),
    ...(withClosed ? [] : [context('`tasks all` also lists those that are done or abandoned.')]),
  ];
}

export const taskListCard = (list: TaskPage): Card<Text> => [{ text: summaryOf(list), blocks: blocksOf(list) }];

/** Later pages are the presser's own, so that nobody turns the page under another reader. */
export const taskListModal = (list: TaskPage): ModalView & { blocks: KnownBlock[] } => ({
  type: 'modal',
  title: plain('Tasks'),
  close: plain('Close'),
  blocks: blocksOf(list),
});
