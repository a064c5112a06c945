import type { TaskView } from '#contracts';
import { context, richText, section, type Card, type Text } from './blocks.js';
import { stageLine } from './task.js';
import { link, mention, oneLine } from './text.js';
import { watchBlocks } from './watch.js';

type Joined = Pick<TaskView, 'id' | 'number' | 'title' | 'stage' | 'pullRequest' | 'deletedProject'>;

/** For someone whose request a task already covered. The task's own card may be in a DM that they cannot see. */
export function joinedTaskCard(task: Joined, person: string): Card<Text> {
  const { id, number, title, stage, pullRequest, deletedProject } = task;
  const text = `Task #${number} already covers this request.`;
  const opened = pullRequest && link(pullRequest.url, `Pull request #${pullRequest.number}`);
  const blocks = [
    richText({ heading: oneLine(title) }),
    section([stageLine(stage), opened].filter(Boolean).join('  ·  ')),
    ...watchBlocks(deletedProject ? undefined : { kind: 'task', id }),
    context(`${text} ${mention(person)} follows it here, and is told how it ends.`),
  ];
  return [
    { text, blocks },
    { text, blocks: [] },
  ];
}
