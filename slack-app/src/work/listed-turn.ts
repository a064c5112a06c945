import { FindTask, type Turn } from '#contracts';
import type { Context } from '#eventing';
import type { ListedTurn } from '../cards/work-rows.js';
import { linkToMessage, linkToPost } from '../home/link.js';
import { speakerOf } from '../replies/speaker.js';
import { taskCardId } from '../tasks/task-cards.js';

async function subjectOf({ audience, prompt }: Turn, context: Context): Promise<Pick<ListedTurn, 'asked' | 'link'>> {
  if (audience.kind === 'thread') {
    return { asked: await context.texts.read(prompt), link: await linkToMessage(audience, context) };
  }
  const task = await context.send(new FindTask({ id: audience.taskId }));
  return task
    ? { asked: `#${task.number} ${task.title}`, link: await linkToPost(taskCardId(task), context) }
    : { asked: '' };
}

export const listedTurn = async (turn: Turn, context: Context): Promise<ListedTurn> => ({
  id: turn.id,
  speaker: await speakerOf(turn.agent, context),
  ...(await subjectOf(turn, context)),
});
