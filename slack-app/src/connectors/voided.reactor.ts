import { idFrom } from '#contracts';
import { reactor } from '#eventing';
import { voidedNotice } from '../cards/connectors.js';
import { Outbox } from '../outbox/outbox.js';
import { readChecklist } from './connector-list.js';

/** The owner saw it in the form. A connector that is gone, or that works for them as it is, asks nothing of anyone. */
export const tellOfVoidedCredentials = reactor('tell-of-voided-credentials', {
  'credential.changed': async ({ id, data: { change, personId, connectorId } }, context) => {
    if (change !== 'voided' || !personId) return;
    const entry = (await readChecklist(personId, context))
      .filter((one) => one.state !== 'not-defined')
      .find(({ connector }) => connector.id === connectorId);
    if (!entry || entry.isOwner || entry.state === 'ready') return;
    const outbox = context.get(Outbox);
    await outbox.postOnce(idFrom('voided', id), await outbox.directTo(personId), voidedNotice(entry));
  },
});
