import { ArrayOverlap } from 'typeorm';
import { Id } from '#contracts';
import type { Context, Recorded } from '#eventing';
import { KEYS } from './keys.js';
import { ofType, reactedTo, Story } from './story.js';
import { EntryRow, TimelineRows } from './timeline.rows.js';

const PERSON_FIELDS = new Set(['by', 'requester', 'personId', 'actor']);

export type Read = (keys: string[]) => Promise<Recorded[]>;

const inLogOrder = (events: Recorded[]): Recorded[] =>
  [...new Map(events.map((event) => [event.id, event])).values()].sort(
    (one, other) => one.sequence - other.sequence || one.id.localeCompare(other.id, 'en', { numeric: true }),
  );

export async function reader({ get }: Context): Promise<Read> {
  const rows = await get(TimelineRows).current();
  return async (keys) => {
    const found = keys.length ? await rows.findBy(EntryRow, { keys: ArrayOverlap([...new Set(keys)]) }) : [];
    return inLogOrder(found.map(({ event }) => event));
  };
}

function peopleIn(value: unknown): string[] {
  if (!value || typeof value !== 'object') return [];
  return Object.entries(value).flatMap(([field, inner]: [string, unknown]) =>
    PERSON_FIELDS.has(field) ? (Id.safeParse(inner).data ?? []) : peopleIn(inner),
  );
}

/** The messages and comments that led to these events. A job's start is left out: another task may have made room. */
const sourcesOf = (events: Recorded[]): string[] =>
  events
    .filter(({ type }) => !type.startsWith('lane.') && type !== 'task.run-started')
    .flatMap((event) => [
      KEYS.comment(event.correlationId),
      ...(reactedTo(event) ? [] : [KEYS.start(event.correlationId)]),
    ]);

/** Three lookups in an index, however long the log is. */
export async function loadStory(key: string, read: Read): Promise<Story> {
  const own = await read([key]);
  const cards = ofType(own, 'approval.requested').map(({ streamId }) => KEYS.card(streamId));
  const events = inLogOrder([...own, ...(await read([...cards, ...sourcesOf(own)]))]);
  return new Story(events, await read(peopleIn(events).map(KEYS.person)));
}
