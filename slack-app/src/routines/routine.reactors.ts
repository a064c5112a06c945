import { FindRoutine, idFrom, type Thread } from '#contracts';
import { reactor, type Context } from '#eventing';
import { KeyedQueue, Settings } from '#platform';
import type { Card } from '../cards/blocks.js';
import { replyCard } from '../cards/notices.js';
import {
  checkFailingNotice,
  confirmationCard,
  heldAtCapNotice,
  heldSignedOutNotice,
} from '../cards/routine-notices.js';
import { endedCheckCard, newsFooter, pausedForFailuresNotice, removedNotice } from '../cards/routine-notices.js';
import { Outbox } from '../outbox/outbox.js';
import { partsOf } from '../replies/markdown.js';
import { asBot } from './run-thread.js';

interface Happening {
  id: string;
  streamId: string;
  data: { routineId: string; owner: string; confirmIn?: Thread };
}

/** The routines of different bots can share a notice. */
const notices = new KeyedQueue();

const checkCardId = (routineId: string): string => idFrom('check-card', routineId);

async function say(
  { id, streamId: botId, data: { owner } }: Happening,
  thread: Thread | undefined,
  cards: Card[],
  context: Context,
): Promise<void> {
  const to = await asBot({ botId, owner }, thread, context);
  for (const [index, card] of cards.entries())
    await context.get(Outbox).postOnce(idFrom('routine', id, index), to, card);
}

async function confirm(event: Happening, change: string, context: Context): Promise<void> {
  const { routineId, confirmIn } = event.data;
  const routine = confirmIn && (await context.send(new FindRoutine({ routineId })));
  if (routine) await say(event, confirmIn, [confirmationCard(routine, change)], context);
}

export const tellOfRoutines = reactor('tell-of-routines', {
  'timetable.routine-put': async (event, context) => {
    const { routineId, origin, isNew } = event.data;
    if (!origin) return confirm(event, isNew ? 'created' : 'changed', context);
    const check = await context.send(new FindRoutine({ routineId }));
    if (!check) return;
    const to = await asBot(check, origin.thread, context);
    await context.get(Outbox).postOnce(checkCardId(routineId), to, confirmationCard(check, 'scheduled'));
  },
  'timetable.routine-resumed': (event, context) => confirm(event, 'resumed', context),
  'timetable.run-requested': (event, context) => confirm(event, 'queued to run now', context),

  'timetable.routine-paused': async (event, context) => {
    if (event.data.because !== 'failures') return confirm(event, 'paused', context);
    const routine = await context.send(new FindRoutine(event.data));
    if (routine) await say(event, undefined, [[pausedForFailuresNotice(routine)]], context);
  },

  'timetable.routine-removed': async (event, context) => {
    const { routineId, quiet, confirmIn } = event.data;
    // A deleted bot's texts are gone.
    const name = (await context.texts.find(event.data.name)) ?? 'its bot was deleted';
    const card = await context.get(Outbox).find(checkCardId(routineId));
    if (card) await context.get(Outbox).show(checkCardId(routineId), card.to, [endedCheckCard(name)]);
    if (confirmIn) await say(event, confirmIn, [[removedNotice(name, quiet)]], context);
  },

  'timetable.routine-held': async ({ time, data: { owner, cap, quiet } }, { get }) => {
    if (quiet) return;
    const id = idFrom('routines-held', owner, cap ? JSON.stringify(cap) : time.slice(0, 10));
    const words = cap ? heldAtCapNotice(cap, get(Settings).timeZone) : heldSignedOutNotice();
    await notices.run(id, async () => get(Outbox).postOnce(id, await get(Outbox).directTo(owner), [words]));
  },

  'timetable.news-reported': async (event, context) => {
    const { name, news, origin } = event.data;
    const footer = newsFooter(await context.texts.read(name));
    const parts = partsOf((await context.texts.find(news)) ?? '');
    const cards = parts.map((part, index) => replyCard(part, index === parts.length - 1 ? footer : undefined));
    await say(event, origin.thread, cards, context);
  },

  'timetable.check-failing': async (event, context) => {
    const words = checkFailingNotice(await context.texts.read(event.data.name), event.data);
    await say(event, event.data.origin.thread, [[words]], context);
  },
});
