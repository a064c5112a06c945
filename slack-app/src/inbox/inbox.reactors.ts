import { MarkHandled } from '#contracts';
import { reactor } from '#eventing';
import { deliver, explainExclusion } from './deliver.js';
import { inbox, isWaiting } from './inbox.js';
import { keep, keptFor } from './lobby.reactors.js';
import { withWakingNotice } from './slow-start.js';
import { tellOnce, unlessUnreachable } from './tell-author.js';

export const deliverSlackMessages = reactor('deliver-slack-messages', {
  'inbox.message-received': async ({ streamId, data }, context) => {
    if (!isWaiting(await context.store.load(inbox, streamId), data.ts)) return [];
    const othersWait = (await keptFor(data.author, context)).length > 0;
    const fate = await withWakingNotice(data, context, deliver(data, context, { othersWait }));
    if (fate === 'waits') await keep(data, context);
    return [new MarkHandled(streamId, data)];
  },
  'inbox.message-handled': ({ data }, { texts }) => texts.delete(data.text),
  'inbox.message-turned-away': ({ data }, context) => explainExclusion(data, context),
  'inbox.message-refused': ({ data }, context) =>
    tellOnce(data.noticeId, data, data.reason, context).catch(unlessUnreachable),
});
