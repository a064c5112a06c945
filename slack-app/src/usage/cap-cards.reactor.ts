import { CapsEvent, idFrom, ListReachedCaps } from '#contracts';
import { onEvery, reactor, type Context, type Recorded } from '#eventing';
import { Settings } from '#platform';
import { capCard, reachedAgain } from '../cards/caps.js';
import { Outbox } from '../outbox/outbox.js';

async function showCards(event: Recorded<CapsEvent['type']>, { send, get }: Context): Promise<void> {
  const outbox = get(Outbox);
  for (const standing of await send(new ListReachedCaps({ workspaceId: event.streamId }))) {
    const { workspaceId, personId, day, owner } = standing;
    if (event.type !== 'caps.changed' && event.data.personId !== personId) continue;
    const id = idFrom('cap-card', workspaceId, personId ?? '', day);
    const to = (await outbox.find(id))?.to ?? (await outbox.directTo(owner));
    const card = await outbox.show(id, to, [capCard(standing, get(Settings).timeZone)]);
    // An edit notifies nobody.
    if (event.type === 'caps.reached' && event.data.again) {
      await outbox.postOnce(idFrom('cap-again', event.id), { ...to, threadTs: card.ts }, [reachedAgain(standing)]);
    }
  }
}

export const showCapCards = reactor('show-cap-cards', onEvery(CapsEvent, showCards));
