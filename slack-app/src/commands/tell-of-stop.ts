import { idFrom } from '#contracts';
import type { Context, Recorded } from '#eventing';
import { stoppedNotice } from '../cards/work-status.js';
import { Outbox } from '../outbox/outbox.js';
import { voiceOf } from '../replies/speaker.js';
import { TaskCards } from '../tasks/task-cards.js';

export async function tellOfStop({ id, data }: Recorded<'stop.ordered'>, context: Context): Promise<void> {
  const { get } = context;
  const to = { ...(await get(TaskCards).audienceOf(data.turn)), ...(await voiceOf(data.turn.agent, context)) };
  await get(Outbox).postOnce(idFrom('stop-notice', id), to, stoppedNotice(data));
}
