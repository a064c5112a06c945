import { FindProject, FindSubscription, FindWorkspace, Happening, idFrom, IsOutsider } from '#contracts';
import { SUBSCRIPTION_LIMITS, type SubscriptionView } from '#contracts';
import { reactor, type Context } from '#eventing';
import { coveredNote, happeningNote, subscriptionNotice } from '../cards/subscription-notices.js';
import { HOLD_REASONS } from '../cards/subscriptions.js';
import { mention } from '../cards/text.js';
import { Outbox } from '../outbox/outbox.js';
import { TaskCards } from '../tasks/task-cards.js';

interface News {
  /** News with the same key is told once. */
  key: string;
  words: (subscription: SubscriptionView) => string;
  quote?: string;
  /** Who did it, and needs no telling. */
  by?: string;
  toOwner?: boolean;
}

async function tell(id: string, { key, words, quote, by, toOwner }: News, { send, get }: Context): Promise<void> {
  const subscription = await send(new FindSubscription({ id }));
  const project = subscription && (await send(new FindProject({ id: subscription.projectId })));
  if (!project) return;
  const personId = toOwner ? (await send(new FindWorkspace({ id: project.workspaceId })))?.owner : subscription.member;
  if (!personId || personId === by || (await send(new IsOutsider({ projectId: project.id, personId })))) return;
  const notice = subscriptionNotice(project, subscription, words(subscription), quote);
  await get(Outbox).postOnce(idFrom('subscription', id, key), await get(Outbox).directTo(personId), [notice]);
}

const orphaned = ({ member }: SubscriptionView): string =>
  `is paused, because ${mention(member)} has left. Any member can resume it as themselves.`;

export const tellOfSubscriptions = reactor('tell-of-subscriptions', {
  'subscription.task-filed': async ({ streamId: id, data: { taskId, text } }, { send, get, texts }) => {
    const [subscription, stored] = [await send(new FindSubscription({ id })), await texts.find(text)];
    if (!subscription || !stored) return;
    const to = await get(TaskCards).audienceOf({ audience: { kind: 'task', taskId }, requester: subscription.member });
    const note = happeningNote(subscription, Happening.parse(JSON.parse(stored)));
    await get(Outbox).postOnce(idFrom('subscribed-task', taskId), to, [note]);
  },

  'subscription.folded': async ({ id: key, streamId: id, data: { coveredBy: taskId } }, { send, get }) => {
    const subscription = taskId && (await send(new FindSubscription({ id })));
    if (!subscription) return;
    const to = await get(TaskCards).audienceOf({ audience: { kind: 'task', taskId }, requester: subscription.member });
    await get(Outbox).postOnce(idFrom('subscription', id, key), to, [coveredNote]);
  },

  'subscription.check-failed': async ({ id: key, streamId, data: { failures, problem } }, context) => {
    if (failures !== SUBSCRIPTION_LIMITS.failures) return;
    const words = (): string => `has failed ${failures} checks in a row. I keep trying, less often.`;
    await tell(streamId, { key, words, quote: problem }, context);
  },

  'subscription.recovered': ({ id: key, streamId }, context) =>
    tell(streamId, { key, words: () => 'works again.' }, context),

  'subscription.held': async ({ streamId, time, data: { hold } }, context) => {
    const words = (): string => `is holding events back. ${HOLD_REASONS[hold]} What still stands gets its task later.`;
    // A source that flaps would otherwise make this notice flap too.
    await tell(streamId, { key: `${hold} ${time.slice(0, 10)}`, words }, context);
  },

  'subscription.paused': ({ id: key, streamId, data: { by } }, context) =>
    tell(streamId, { key, by, toOwner: !by, words: by ? () => `was paused by ${mention(by)}.` : orphaned }, context),

  'subscription.closed': async ({ id: key, streamId, data: { by } }, context) => {
    if (by) await tell(streamId, { key, by, words: () => `was removed by ${mention(by)}.` }, context);
  },
});
