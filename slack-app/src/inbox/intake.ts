import { Injectable } from '@nestjs/common';
import { FindConversation, idFrom, ReceiveMessage } from '#contracts';
import { causedBy, Context } from '#eventing';
import { KeyedQueue } from '#platform';
import { Slack } from '../slack/slack.js';
import { inbox, isWaiting } from './inbox.js';
import { incomingIn, type Incoming } from './incoming.js';

/** Stores the messages that are meant for the app, each once, a thread's in the order they came. */
@Injectable()
export class Intake {
  private readonly threads = new KeyedQueue();

  constructor(
    private readonly slack: Slack,
    private readonly context: Context,
  ) {}

  async store(payload: unknown): Promise<void> {
    const message = incomingIn(payload, (await this.slack.identity()).user_id);
    if (!message) return;
    const inboxId = idFrom(message.thread.channel, message.thread.ts);
    await this.threads.run(inboxId, async () => {
      if (message.addressed || (await this.isFromOwner(inboxId, message))) await this.append(inboxId, message);
    });
  }

  private async isFromOwner(inboxId: string, { thread, author }: Incoming): Promise<boolean> {
    const state = await this.context.store.load(inbox, inboxId);
    if (!state) return false;
    // The message that will open the conversation may still be waiting.
    const conversation = await this.context.send(new FindConversation(thread));
    return (conversation?.owner ?? state.waiting[0]?.author) === author;
  }

  private async append(inboxId: string, { wording, addressed, ...message }: Incoming): Promise<void> {
    const { send, store, texts } = this.context;
    const id = idFrom(message.thread.channel, message.ts);
    const text = await texts.put('slack', id, JSON.stringify(wording));
    // Over the bus, which answers only once the reactors exist, so that a first start misses nothing.
    await causedBy({ causationId: `slack-message:${id}`, actor: message.author }, () =>
      send(new ReceiveMessage(inboxId, { ...message, text }, id)),
    );
    // A late repeat has just put back the text of a message that was already passed on.
    if (!isWaiting(await store.load(inbox, inboxId), message.ts)) await texts.delete(text);
  }
}
