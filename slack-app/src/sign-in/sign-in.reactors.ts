import { idFrom, ReadAccount } from '#contracts';
import { reactor, type Context } from '#eventing';
import { logger, messageOf } from '#platform';
import type { Card } from '../cards/blocks.js';
import { codeCard, failedCard, signedInCard, signInAgainCard } from '../cards/sign-in.js';
import { refreshHome } from '../home/show-home.js';
import { Outbox } from '../outbox/outbox.js';

const log = logger('slack');

/** With the person in it, no button's value can name someone else's card. */
const postIdOf = (person: string, cardId: string): string => idFrom('sign-in-card', person, cardId);

async function show(person: string, cardId: string, card: Card, context: Context): Promise<void> {
  const outbox = context.get(Outbox);
  const id = postIdOf(person, cardId);
  await outbox.show(id, (await outbox.find(id))?.to ?? (await outbox.directTo(person)), card);
  // Home is drawn again whenever it is opened, so it must not hold up the next card.
  void refreshHome(person, context).catch((error: unknown) => log.warn(`Home was not drawn: ${messageOf(error)}`));
}

async function remove(person: string, cardId: string | undefined, { get }: Context): Promise<void> {
  if (cardId) await get(Outbox).remove(postIdOf(person, cardId));
}

export const showSignIns = reactor('show-sign-ins', {
  'person.sign-in-requested': ({ streamId, data }, context) => remove(streamId, data.oldCardId, context),
  'person.code-issued': async ({ streamId: personId, data }, context) => {
    const { code } = await context.send(new ReadAccount({ personId }));
    if (code?.attemptId === data.attemptId) await show(personId, data.cardId, codeCard(code), context);
  },
  'person.sign-in-failed': ({ streamId, data: { cardId, reason } }, context) =>
    show(streamId, cardId, failedCard(reason, cardId), context),
  'person.signed-in': async ({ streamId, data: { cardId, github, plan } }, context) => {
    if (cardId) await show(streamId, cardId, signedInCard({ login: github.login, plan }), context);
  },
  'person.signed-out': async ({ streamId, data: { cardId, oldCardId } }, context) => {
    await remove(streamId, oldCardId, context);
    if (cardId) await show(streamId, cardId, signInAgainCard(cardId), context);
  },
});
