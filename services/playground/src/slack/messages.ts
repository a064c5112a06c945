import { APP, findChannel, TEAM } from './directory.js';
import type { EventQueue, SlackEvent } from './event-queue.js';
import { onWire, type Message } from './message.js';
import type { Table } from './table.js';

const MENTION = new RegExp(`<@${APP.user}(\\|[^>]*)?>`);
const MICROSECONDS = 1_000_000;

export interface Delivery {
  /** Sends every event of the message again, under a new event id. */
  twice?: boolean;
  /** Sends none of its events, as when Slack's retries have run out. */
  lost?: boolean;
  /** Which of a channel mention's two events goes first. */
  first?: 'app_mention' | 'message';
}

/** Stores messages and tells the app of each change, as Slack does. */
export class Messages {
  #lastMicroseconds: number;
  /** Applies to the next message that a person sends. */
  nextDelivery: Delivery = {};

  constructor(
    private readonly table: Table<Message>,
    private readonly events: EventQueue,
    private readonly isShared: (channel: string) => boolean,
  ) {
    this.#lastMicroseconds = Number(table.all().at(-1)?.ts.replace('.', '') ?? 0);
  }

  all(): Message[] {
    return this.table.all();
  }

  inChannel(channel: string): Message[] {
    return this.all().filter((message) => message.channel === channel);
  }

  find(channel: string, ts: string): Message | undefined {
    const message = this.table.get(ts);
    return message?.channel === channel ? message : undefined;
  }

  /** The Web API cannot see ephemeral messages. */
  findLasting(channel: string, ts: string): Message | undefined {
    const message = this.find(channel, ts);
    return message?.ephemeral_to ? undefined : message;
  }

  /** Threads do not nest: a reply to a reply joins its thread. */
  threadOf(channel: string, ts: string): string | undefined {
    const message = this.findLasting(channel, ts);
    return message?.thread_ts ?? message?.ts;
  }

  post(draft: Omit<Message, 'ts'>): Message {
    const message = this.save({ ...draft, ts: this.nextTs() });
    const kind = message.files && !message.bot_id && { subtype: 'file_share' };
    const events = [this.#event(message, { ...onWire(message), ...kind }), ...this.#mentions(message)];
    if (message.bot_id) this.#tell(message, events);
    else this.#tell(message, this.#asOrdered(events));
    return message;
  }

  edit(before: Message, changes: Partial<Message>): Message {
    const ts = this.nextTs();
    const message = this.save({ ...before, ...changes });
    const change = { subtype: 'message_changed', hidden: true, ts, message: onWire(message) };
    const event = this.#event(message, { ...change, previous_message: onWire(before) });
    this.#tell(message, [event, ...this.#mentions(message)]);
    return message;
  }

  delete(message: Message): void {
    this.table.delete(message.ts);
    const change = { subtype: 'message_deleted', hidden: true, ts: this.nextTs(), deleted_ts: message.ts };
    this.#tell(message, [this.#event(message, { ...change, previous_message: onWire(message) })]);
  }

  /** Stores a change that the app is not told about. */
  save(message: Message): Message {
    return this.table.set(message.ts, message);
  }

  nextTs(): string {
    const now = (this.#lastMicroseconds = Math.max(Date.now() * 1000, this.#lastMicroseconds + 1));
    return `${Math.floor(now / MICROSECONDS)}.${String(now % MICROSECONDS).padStart(6, '0')}`;
  }

  #asOrdered(events: SlackEvent[]): SlackEvent[] {
    const { twice, first, lost } = this.nextDelivery;
    this.nextDelivery = {};
    if (lost) return [];
    const ordered = first === 'message' ? events : events.toReversed();
    return twice ? [...ordered, ...ordered] : ordered;
  }

  #event({ channel }: Message, fields: Record<string, unknown>): SlackEvent {
    const channel_type = findChannel(channel)?.user ? 'im' : 'channel';
    return { ...fields, type: 'message', channel, channel_type, event_ts: fields.ts };
  }

  #mentions(message: Message): SlackEvent[] {
    const { channel, ts, bot_id, text } = message;
    if (bot_id || findChannel(channel)?.user || !MENTION.test(text)) return [];
    const teams = { user_team: TEAM.id, source_team: TEAM.id };
    return [{ ...onWire(message), ...teams, type: 'app_mention', channel, event_ts: ts }];
  }

  #tell(message: Message, events: SlackEvent[]): void {
    const shared = this.isShared(message.channel);
    if (!message.ephemeral_to) events.forEach((event) => this.events.publish(event, shared));
  }
}
