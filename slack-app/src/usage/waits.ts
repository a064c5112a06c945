import { FindPlaceInQueue, idFrom, isJob, isQuiet, ListQueuedTurns, taskOf } from '#contracts';
import type { ReachedCap, SlotsEvent, Turn, TurnOutcome } from '#contracts';
import type { Context, Recorded } from '#eventing';
import { KeyedQueue, Settings } from '#platform';
import { pausedNotice, queuedNotice } from '../cards/caps.js';
import { Outbox } from '../outbox/outbox.js';
import { TaskCards } from '../tasks/task-cards.js';

/** Slack limits edits, so only the front of a long queue is told each time that it moves. */
const KEPT_CURRENT = 5;

/** Turns of different lanes can share a thread, and so a notice. */
const notices = new KeyedQueue();

const queueNoticeId = (turnId: string): string => idFrom('queue-notice', turnId);

/** Once for each thread and limit, however many of its turns wait. */
export async function tellOfPause(turn: Turn, cap: ReachedCap, { get }: Context): Promise<void> {
  if (isQuiet(turn)) return;
  const to = await get(TaskCards).audienceOf(turn);
  const id = idFrom('pause-notice', to.channel, to.threadTs ?? '', JSON.stringify(cap));
  await notices.run(id, () => get(Outbox).postOnce(id, to, [pausedNotice(cap, get(Settings).timeZone)]));
}

export async function showCostAndPause(turn: Turn, { cap }: TurnOutcome, context: Context): Promise<void> {
  if (cap) await tellOfPause(turn, cap, context);
  // A job's ending brings its card up to date anyway.
  const taskId = isJob(turn.agent) ? undefined : taskOf(turn);
  if (taskId) await context.get(TaskCards).update(taskId);
}

async function showPlace(turn: Turn, { send, get }: Context): Promise<void> {
  if (isJob(turn.agent)) return get(TaskCards).update(turn.agent.taskId);
  if (isQuiet(turn)) return;
  const ahead = await send(new FindPlaceInQueue({ turnId: turn.id }));
  if (ahead === undefined) return;
  await get(Outbox).show(queueNoticeId(turn.id), await get(TaskCards).audienceOf(turn), [queuedNotice(ahead)]);
}

export async function showQueue(event: Recorded<SlotsEvent['type']>, context: Context): Promise<void> {
  if (event.type === 'slots.requested') return event.data.waits ? showPlace(event.data.turn, context) : undefined;
  const { turnId, taskId, waited } = event.data;
  if (!waited) return;
  await context.get(Outbox).remove(queueNoticeId(turnId));
  if (taskId) await context.get(TaskCards).update(taskId);
  for (const turn of await context.send(new ListQueuedTurns({ first: KEPT_CURRENT }))) await showPlace(turn, context);
}
