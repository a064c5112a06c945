import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { commentKeyOf, GiveNudge, IsProjectRepo, ReceiveComment, type Nudge } from '#contracts';
import { causedBy, type Context } from '#eventing';
import { clip } from '#platform';
import { issue, issueIdOf } from '../issue/issue.js';
import { noticePush } from '../repo/push-webhook.js';
import { nudgeIdOf } from './nudge.js';
import type { NewText } from './payloads.js';
import { readDelivery } from './read-delivery.js';

/** More than GitHub lets anyone write, and little enough that two such texts fit in one message. */
const TEXT_LENGTH = 70_000;
const LEDGER_PATIENCE_MS = 1000;

type TextAddress = Pick<NewText, 'repo' | 'issue' | 'kind' | 'commentId'>;

export const isStored = async (text: TextAddress, { store }: Context): Promise<boolean> =>
  Boolean((await store.load(issue, issueIdOf(text)))?.received[commentKeyOf(text)]);

/** The issue keeps each text once, by GitHub's id for it, however often and by whichever way it comes. */
export async function storeText({ words, ...received }: NewText, context: Context): Promise<void> {
  if (await isStored(received, context)) return;
  const [issueId, key] = [issueIdOf(received), commentKeyOf(received)];
  const kept = Object.entries(words).map(([name, text]) => [name, clip(text, TEXT_LENGTH)]);
  const text = await context.texts.put(issueId, `comment-${key}`, JSON.stringify(Object.fromEntries(kept)));
  const causationId = received.kind === 'body' ? `github-issue-${issueId}` : `github-comment-${key}`;
  await causedBy({ causationId, actor: `github-${received.author.id}` }, () =>
    context.send(new ReceiveComment(issueId, { ...received, text })),
  );
}

/** Keeps the checks of an organisation's other repos out of the log. If the ledger is slow to say, it is stored. */
async function storeNudge(nudge: Nudge, deliveryId: string, { send }: Context): Promise<void> {
  const isProjectRepo = send(new IsProjectRepo({ repo: nudge.repo })).catch(() => true);
  if (!(await Promise.race([isProjectRepo, delay(LEDGER_PATIENCE_MS, true, { ref: false })]))) return;
  await causedBy({ causationId: `github-delivery-${deliveryId}`, actor: 'github' }, () =>
    send(new GiveNudge(nudgeIdOf(nudge), nudge)),
  );
}

export async function storeDelivery(
  { event, payload, id = randomUUID() }: { event: string; payload: unknown; id?: string },
  context: Context,
): Promise<void> {
  const { text, nudge } = readDelivery(event, payload);
  if (event === 'push') noticePush(payload, context.send);
  if (text) await storeText(text, context);
  if (nudge) await storeNudge(nudge, id, context);
}
