import { FindProject, FindTask, followerKey, idFrom, isClosed, IsOutsider } from '#contracts';
import type { Destination, Follower, TaskView } from '#contracts';
import { reactor, type Context, type Recorded } from '#eventing';
import { joinedTaskCard } from '../cards/joined-task.js';
import { taskNews } from '../cards/task.js';
import { Outbox } from '../outbox/outbox.js';

async function placeOf({ personId: person, thread }: Follower, id: string, context: Context): Promise<Destination> {
  if (thread) return { channel: thread.channel, threadTs: thread.ts, person };
  const channel = (await context.send(new FindProject({ id })))?.channel;
  return channel ? { channel, person } : context.get(Outbox).directTo(person);
}

/** Keeps each follower's card current. `ending` is the status that this event gave the task. */
async function tell({ id, streamId }: Recorded, context: Context, ending?: TaskView['status']): Promise<void> {
  const outbox = context.get(Outbox);
  const task = await context.send(new FindTask({ id: streamId }));
  if (!task) return;
  for (const follower of task.followers ?? []) {
    const { personId } = follower;
    const { projectId, deletedProject } = task;
    if (!deletedProject && (await context.send(new IsOutsider({ projectId, personId })))) continue;
    const cardId = idFrom('joined-task', task.id, followerKey(follower));
    const place = (await outbox.find(cardId))?.to ?? (await placeOf(follower, projectId, context));
    const { to, ts } = await outbox.show(cardId, place, joinedTaskCard(task, follower));
    const news = ending === task.status && isClosed(ending) && taskNews({ ...task, requester: personId });
    const thread = { channel: to.channel, threadTs: to.threadTs ?? ts, person: personId };
    if (news) await outbox.postOnce(idFrom('joined-task-news', id, cardId), thread, [news]);
  }
}

const update = (event: Recorded, context: Context): Promise<void> => tell(event, context);

export const tellFollowers = reactor('tell-followers-of-tasks', {
  'task.joined': update,
  'task.retitled': update,
  'task.job-added': update,
  'task.pull-request-linked': update,
  'task.verdict-reported': update,
  'task.landing-ended': update,
  'task.head-moved': update,
  'task.status-changed': (event, context) => tell(event, context, event.data.status),
  'task.project-deleted': (event, context) => tell(event, context, event.data.cutShort ? 'abandoned' : undefined),
});
