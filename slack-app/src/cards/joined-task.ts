import type { Follower, TaskView } from '#contracts';
import { context, richText, section, type Card, type Text } from './blocks.js';
import { stageLine } from './task.js';
import { link, mention, oneLine } from './text.js';
import { watchBlocks } from './watch.js';

type Joined = Pick<TaskView, 'id' | 'number' | 'title' | 'stage' | 'pullRequest' | 'deletedProject'>;

/** For someone whose request a task already covered, or who had it before. Its own card may be out of their sight. */
export function joinedTaskCard(task: Joined, { personId: person, handedOn }: Follower): Card<Text> {
  const { id, number, title, stage, pullRequest, deletedProject } = task;
  const text = `Task #${number} ${handedOn ? 'has been reassigned' : 'already covers this request'}.`;
  const opened = pullRequest && link(pullRequest.url, `Pull request #${pullRequest.number}`);
  const standing = stage === 'needs-input' ? ':speech_balloon: *Waiting for whoever has it*' : stageLine(stage);
  const blocks = [
    richText({ heading: oneLine(title) }),
    section([standing, opened].filter(Boolean).join('  ·  ')),
    ...watchBlocks(deletedProject ? undefined : { kind: 'task', id }),
    context(`${text} ${mention(person)} follows it here, and is told how it ends.`),
  ];
  return [
    { text, blocks },
    { text, blocks: [] },
  ];
}
