import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { ChatPostMessageArguments } from '@slack/web-api';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { idFrom, RecordPost, RecordRemoval, WantPost, type Destination, type Post } from '#contracts';
import { Copies, EventStore, Live, Locks } from '#eventing';
import { logger } from '#platform';
import type { Card, Content } from '../cards/blocks.js';
import { isGone, isUnreachable, refusalOf } from '../slack/failures.js';
import { Slack } from '../slack/slack.js';
import { authorOf } from './author.js';
import { lookFor, markerOf } from './marker.js';
import { post } from './post.js';

const log = logger('slack');

const Sent = z.object({ ts: z.string() });
const Opened = z.object({ channel: z.object({ id: z.string() }) });

/** Tells the other copies that they no longer know what a post shows. */
const CHANGING = 'post.changing';
const Changing = z.object({ id: z.string(), by: z.string() });

export type Posted = Post & { ts: string };
type Created = { posted: Posted; isNew: boolean };
type Send = (to: Destination) => Promise<unknown>;

/** Tries a card's forms, best first, until Slack takes one. */
async function inSomeForm<T>([best, ...simpler]: Card, send: (content: Content) => Promise<T>): Promise<T> {
  try {
    return await send(best);
  } catch (error) {
    const [next, ...rest] = simpler;
    if (!next || !refusalOf(error) || isGone(error)) throw error;
    log.warn({ code: refusalOf(error) }, 'Slack refused a message, so a simpler one is sent');
    return inSomeForm([next, ...rest], send);
  }
}

/** Puts each message in Slack once, however often it is asked to. Callers take turns at editing any one. */
@Injectable()
export class Outbox {
  private readonly self = randomUUID();
  /** A digest of what each post shows. Forgetting one costs a needless edit. */
  private readonly showing = new LRUCache<string, string>({ max: 5000, ttl: 600_000 });

  constructor(
    private readonly slack: Slack,
    private readonly store: EventStore,
    private readonly locks: Locks,
    private readonly copies: Copies,
    private readonly live: Live,
  ) {
    live.listen(CHANGING, Changing, ({ id, by }) => by !== this.self && this.showing.delete(id));
  }

  async find(id: string): Promise<Posted | undefined> {
    const state = await this.store.load(post, id);
    return state?.ts ? { ...state, ts: state.ts } : undefined;
  }

  async postOnce(id: string, to: Destination, card: Card): Promise<Posted> {
    const { posted, isNew } = await this.create(id, to, false, ({ channel, threadTs, ...voice }) =>
      inSomeForm(card, (content) => {
        const where = { channel, thread_ts: threadTs, ...authorOf(voice) };
        const message = { ...where, ...content, metadata: markerOf(id), unfurl_links: false, unfurl_media: false };
        return this.slack.call(({ chat }) => chat.postMessage(message as ChatPostMessageArguments));
      }),
    );
    if (isNew) this.noteShown(id, card);
    return posted;
  }

  /** Posts the card, or edits it in place if it has changed. */
  async show(id: string, to: Destination, card: Card): Promise<Posted> {
    const posted = await this.postOnce(id, to, card);
    if (posted.removed || this.showing.get(id) === idFrom(JSON.stringify(card))) return posted;
    await this.change(id, posted, (address) =>
      inSomeForm(card, (content) =>
        this.slack.call(({ chat }) => chat.update({ ...address, ...content, metadata: markerOf(id) })),
      ),
    );
    this.noteShown(id, card);
    return posted;
  }

  noteShown(id: string, card: Card): void {
    this.showing.set(id, idFrom(JSON.stringify(card)));
  }

  /** Says whether such a post was ever wanted. */
  async remove(id: string): Promise<boolean> {
    const state = await this.store.load(post, id);
    if (!state || state.removed) return Boolean(state);
    const ts = state.ts ?? (await lookFor(this.slack, id, state));
    if (ts) await this.change(id, { ...state, ts }, (address) => this.slack.call(({ chat }) => chat.delete(address)));
    await this.store.run(post, new RecordRemoval(id, {}));
    return true;
  }

  /** Calls `send` unless the post exists. One that was wanted before may have been sent, so Slack is asked first. */
  async create(id: string, to: Destination, streamed: boolean, send: Send): Promise<Created> {
    // Only to spare the lock.
    const posted = this.copies.areSeveral && (await this.find(id));
    if (posted) return { posted, isNew: false };
    return this.locks.inTurn(`post ${id}`, () => this.createAlone(id, to, streamed, send));
  }

  private async createAlone(id: string, to: Destination, streamed: boolean, send: Send): Promise<Created> {
    const state = await this.store.load(post, id);
    if (state?.ts) return { posted: { ...state, ts: state.ts }, isNew: false };
    const ts = state && (await lookFor(this.slack, id, state));
    if (state && ts) return { posted: await this.record(id, { ...state, ts }), isNew: false };

    const attempt = async (destination: Destination): Promise<Posted> => {
      const wish = { to: destination, streamed, at: new Date().toISOString() };
      await this.store.run(post, new WantPost(id, wish, randomUUID()));
      return this.record(id, { ...wish, ...Sent.parse(await send(destination)) });
    };
    const posted = await attempt(state?.to ?? to).catch(async (error: unknown) => {
      if (streamed || !isUnreachable(error)) throw error;
      log.warn({ channel: to.channel, code: refusalOf(error) }, 'Cannot post there, so the message goes to a DM');
      return attempt({ ...(await this.directTo(to.person)), speaker: to.speaker, face: to.face });
    });
    return { posted, isNew: true };
  }

  async directTo(person: string): Promise<Destination> {
    const opened = await this.slack.call(({ conversations }) => conversations.open({ users: person }));
    return { channel: Opened.parse(opened).channel.id, person };
  }

  private async record(id: string, posted: Posted): Promise<Posted> {
    await this.store.run(post, new RecordPost(id, { ts: posted.ts }));
    return posted;
  }

  private async change(
    id: string,
    { to: { channel }, ts, streamed }: Posted,
    request: (address: { channel: string; ts: string }) => Promise<unknown>,
  ): Promise<void> {
    const wasKnown = this.showing.delete(id);
    if (this.copies.areSeveral) this.live.publish(CHANGING, { id, by: this.self });
    // Slack will not change a message that is still streaming.
    if (streamed && !wasKnown) {
      await this.slack.ifAllowed(({ chat }) => chat.stopStream({ channel, ts, metadata: markerOf(id) }));
    }
    await request({ channel, ts }).catch((error: unknown) => {
      if (!isGone(error)) throw error;
      log.info({ channel, ts }, 'A message is gone from Slack, so it stays unchanged');
    });
  }
}
