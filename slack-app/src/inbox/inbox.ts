import type { InboxEvent, MarkHandled, ReceiveMessage, RefuseMessage, TurnAway } from '#contracts';
import type { Decider } from '#eventing';

export interface Inbox {
  waiting: { ts: string; author: string }[];
}

export const isWaiting = (state: Inbox | undefined, ts: string): boolean =>
  state?.waiting.some((message) => message.ts === ts) ?? false;

/** A repeat of a handled message is stopped by its command id, which derives from the channel and `ts`. */
export const inbox: Decider<Inbox, ReceiveMessage | MarkHandled | TurnAway | RefuseMessage, InboxEvent> = {
  name: 'inbox',
  snapshotShape: 1,

  decide(state, { type, data }) {
    switch (type) {
      case 'inbox.receive':
        return isWaiting(state, data.ts) ? [] : [{ type: 'inbox.message-received', data }];
      case 'inbox.mark-handled':
        return isWaiting(state, data.ts) ? [{ type: 'inbox.message-handled', data }] : [];
      case 'inbox.turn-away':
        return [{ type: 'inbox.message-turned-away', data }];
      case 'inbox.refuse':
        return [{ type: 'inbox.message-refused', data }];
    }
  },

  evolve({ waiting } = { waiting: [] }, { type, data }) {
    switch (type) {
      case 'inbox.message-received':
        return { waiting: [...waiting, { ts: data.ts, author: data.author }] };
      case 'inbox.message-handled':
        return { waiting: waiting.filter(({ ts }) => ts !== data.ts) };
      case 'inbox.message-turned-away':
      case 'inbox.message-refused':
        return { waiting };
    }
  },
};
