import { Refusal } from '#contracts';
import type { KeepMessage, LobbyEvent, OpenLobby, ReceivedMessage, ReleaseMessage } from '#contracts';
import type { Decider } from '#eventing';

const MOST_KEPT = 10;
const FRESH_SECONDS = 24 * 60 * 60;

export interface Lobby {
  /** Oldest first. */
  kept: ReceivedMessage[];
}

/** Too old to run without asking again. A Slack `ts` is the time of writing, in seconds. */
export const isStale = ({ ts }: { ts: string }, nowSeconds: number): boolean => nowSeconds - Number(ts) > FRESH_SECONDS;

export const lobby: Decider<Lobby, KeepMessage | OpenLobby | ReleaseMessage, LobbyEvent> = {
  name: 'lobby',

  decide({ kept } = { kept: [] }, { type, data }) {
    switch (type) {
      case 'lobby.keep': {
        const fresh = kept.filter((message) => !isStale(message, Number(data.message.ts)));
        // Someone who has just signed in is only waiting for their earlier messages to leave.
        if (fresh.length >= MOST_KEPT && !data.signedIn) {
          throw new Refusal(
            'lobby-full',
            `I am keeping ${MOST_KEPT} of your messages already, so I have not kept this one. Sign in with the card in our direct messages, then send it again.`,
          );
        }
        return [{ type: 'lobby.message-kept', data: data.message }];
      }
      case 'lobby.open':
        return kept.length ? [{ type: 'lobby.opened', data }] : [];
      case 'lobby.release':
        return kept.some(({ text }) => text === data.text) ? [{ type: 'lobby.message-released', data }] : [];
    }
  },

  evolve({ kept } = { kept: [] }, { type, data }) {
    switch (type) {
      case 'lobby.message-kept':
        return { kept: [...kept, data].sort((a, b) => Number(a.ts) - Number(b.ts)) };
      case 'lobby.opened':
        return { kept };
      case 'lobby.message-released':
        return { kept: kept.filter(({ text }) => text !== data.text) };
    }
  },
};
