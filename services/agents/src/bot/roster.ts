import { botNameKey, chiefOfStaffId, MAX_BOTS, parseBotName, Refusal } from '#contracts';
import type { DeleteKeptFiles, EnrolBot, RenameBot, RosterEvent, StrikeBot } from '#contracts';
import type { Decider } from '#eventing';
import { noSuchBot } from './bot.js';

export const CHIEF_OF_STAFF = 'Chief of Staff';

export interface Place {
  botId: string;
  name: string;
  status: 'living' | 'files-kept' | 'gone';
}

/** Oldest first. */
export type Roster = Place[];

/** The Chief of Staff comes with sign-in and is never enrolled, so every roster begins with its place. */
export const firstRoster = (owner: string): Roster => [
  { botId: chiefOfStaffId(owner), name: CHIEF_OF_STAFF, status: 'living' },
];

function freeName(typed: string, botId: string, places: Roster): string {
  const name = parseBotName(typed);
  const holder = places.find(
    (one) => one.status === 'living' && one.botId !== botId && botNameKey(one.name) === botNameKey(name),
  );
  if (holder) throw new Refusal('bad-name', `You already have a bot called ${holder.name}.`);
  return name;
}

function requireKeptFiles(botId: string, places: Roster): void {
  if (places.some((one) => one.botId === botId && one.status === 'files-kept')) return;
  throw new Refusal('no-files', 'Those files have been deleted, or given to another bot.');
}

function requireRoom(places: Roster): void {
  // Kept files count, or deleting and creating would fill the disk.
  if (places.filter(({ status }) => status !== 'gone').length < MAX_BOTS) return;
  throw new Refusal(
    'too-many-bots',
    `You can have ${MAX_BOTS} bots, counting the kept files of deleted ones. Delete one with its files first.`,
  );
}

export const roster: Decider<Roster, EnrolBot | RenameBot | StrikeBot | DeleteKeptFiles, RosterEvent> = {
  name: 'roster',

  decide(state, { type, data }) {
    const places = state ?? firstRoster(data.owner);
    const place = places.find(({ botId }) => botId === data.botId);
    switch (type) {
      case 'roster.enrol': {
        if (place) return [];
        if (data.filesOf) requireKeptFiles(data.filesOf, places);
        else requireRoom(places);
        return [{ type: 'roster.enrolled', data: { ...data, name: freeName(data.name, data.botId, places) } }];
      }
      case 'roster.rename': {
        if (place?.status !== 'living') throw noSuchBot();
        const name = freeName(data.name, data.botId, places);
        return name === place.name ? [] : [{ type: 'roster.renamed', data: { ...data, name } }];
      }
      case 'roster.strike':
        return place?.status === 'living' ? [{ type: 'roster.struck', data }] : [];
      case 'roster.delete-files':
        requireKeptFiles(data.botId, places);
        return [{ type: 'roster.files-deleted', data }];
    }
  },

  evolve(state, { type, data }) {
    const places = state ?? firstRoster(data.owner);
    const changed = (botId: string | undefined, change: Partial<Place>): Roster =>
      places.map((place) => (place.botId === botId ? { ...place, ...change } : place));
    switch (type) {
      case 'roster.enrolled':
        return [...changed(data.filesOf, { status: 'gone' }), { botId: data.botId, name: data.name, status: 'living' }];
      case 'roster.renamed':
        return changed(data.botId, { name: data.name });
      case 'roster.struck':
        return changed(data.botId, { status: data.keepFiles ? 'files-kept' : 'gone' });
      case 'roster.files-deleted':
        return changed(data.botId, { status: 'gone' });
    }
  },
};
