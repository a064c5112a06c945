import type { ConnectionEvent, NoteConnection } from '#contracts';
import type { Decider } from '#eventing';

/** The names of what one person has connected. */
export const connected: Decider<string[], NoteConnection, ConnectionEvent> = {
  name: 'connection',
  decide(names = [], { data: { on, ...data } }) {
    if (on) return [{ type: 'connection.saved', data }];
    return names.includes(data.name) ? [{ type: 'connection.removed', data }] : [];
  },
  evolve: (names = [], { type, data }) => [
    ...names.filter((name) => name !== data.name),
    ...(type === 'connection.saved' ? [data.name] : []),
  ],
};
