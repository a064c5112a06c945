import { ALL_REPOS, idFrom, PauseWriting, ReadWriting, Refusal, ResumeWriting, type ReceivedMessage } from '#contracts';
import type { Context } from '#eventing';
import { onlyAdminsMay, switchAnswer } from '../cards/writing.js';
import { Outbox } from '../outbox/outbox.js';
import { profileOf } from '../people/people.js';

/** Pauses or resumes repo writing for an admin, and answers in the thread. Refuses anyone else. */
export async function turnSwitch(word: 'pause' | 'resume', message: ReceivedMessage, context: Context): Promise<void> {
  const { thread, ts, author } = message;
  const { send, get } = context;
  if (!(await profileOf(author, context)).isAdmin) throw new Refusal('not-an-admin', onlyAdminsMay(word));

  const id = idFrom('writing-switch', thread.channel, ts);
  const Order = word === 'pause' ? PauseWriting : ResumeWriting;
  const { events } = await send(new Order(ALL_REPOS, { by: author, at: new Date().toISOString() }, id));
  const answer = switchAnswer(await send(new ReadWriting({})), events.length > 0);
  await get(Outbox).postOnce(id, { channel: thread.channel, threadTs: thread.ts, person: author }, [answer]);
}
