import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { FindConversation, FindPlan, FindTask, idFrom, ReceiveMessage, RefuseMessage, TurnAway } from '#contracts';
import { causedBy, Context } from '#eventing';
import { KeyedQueue, Settings } from '#platform';
import type { Exclusion } from '../people/admission.js';
import { exclusionFor } from '../people/people.js';
import { Slack } from '../slack/slack.js';
import { visitOf } from './deliver.js';
import { inbox, isWaiting } from './inbox.js';
import { incomingIn, type Incoming } from './incoming.js';
import { keptFor } from './lobby.reactors.js';
import { objectionTo } from './objection.js';

/** Slack wants its ack within three seconds. */
const CHECK_MS = 1500;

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
    const { send } = this.context;
    const work = await Promise.all([send(new FindTask({ thread })), send(new FindPlan({ thread }))]);
    if (work.some((one) => one?.requester === author)) return true;
    const state = await this.context.store.load(inbox, inboxId);
    if (!state) return false;
    // The message that will open the conversation may still be waiting, here or for its author's sign-in.
    const kept = await keptFor(author, this.context);
    const opensIt = kept.some(
      (message) => message.thread.channel === thread.channel && message.thread.ts === thread.ts,
    );
    const conversation = await send(new FindConversation(thread));
    return conversation ? conversation.owner === author : opensIt || state.waiting[0]?.author === author;
  }

  /** When Slack cannot say in time, the message is stored so as not to lose it, and checked before it is acted on. */
  private async exclusionOf(message: Incoming): Promise<Exclusion | undefined> {
    const check = exclusionFor(visitOf(message), this.context).catch(() => undefined);
    const exclusion = await Promise.race([check, delay(CHECK_MS, undefined, { ref: false })]);
    const isBarred = message.flaggedShared && !this.context.get(Settings).allowed.includes('shared-channels');
    return exclusion ?? (isBarred ? 'shared-channels' : undefined);
  }

  private async append(inboxId: string, message: Incoming): Promise<void> {
    const { send, store, texts } = this.context;
    const id = idFrom(message.thread.channel, message.ts);
    const cause = { causationId: `slack-message:${id}`, actor: message.author };
    const objection = objectionTo(message, (await this.slack.identity()).user_id, this.context);
    if (objection)
      return void (await causedBy(cause, () => send(new RefuseMessage(inboxId, { ...message, ...objection }, id))));
    const exclusion = await this.exclusionOf(message);
    if (exclusion)
      return void (await causedBy(cause, () => send(new TurnAway(inboxId, { ...message, exclusion }, id))));

    const text = await texts.put('slack', id, JSON.stringify(message.wording));
    // Over the bus, which answers only once the reactors exist, so that a first start misses nothing.
    await causedBy(cause, () => send(new ReceiveMessage(inboxId, { ...message, text }, id)));
    // A late repeat has just put back the text of a message that was already passed on.
    if (!isWaiting(await store.load(inbox, inboxId), message.ts)) await texts.delete(text);
  }
}
