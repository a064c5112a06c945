import { playgroundSeed } from '../seed.js';

export const TEAM = { id: 'T0PLAYGROUND', domain: playgroundSeed.workspace.name };
export const APP = { id: 'A0ADJUTANT', botId: 'B0ADJUTANT', user: 'adjutant', name: 'Adjutant' };

export interface Person {
  id: string;
  name: string;
  timeZone: string;
  role: 'owner' | 'member' | 'guest';
}

export interface Channel {
  id: string;
  /** Set for a direct message: the person the app talks to. */
  user?: string;
}

export const PEOPLE: Person[] = playgroundSeed.people.map(({ id, name, timeZone, guest }) => {
  if (id === playgroundSeed.workspace.owner) return { id, name, timeZone, role: 'owner' };
  return { id, name, timeZone, role: guest ? 'guest' : 'member' };
});

export const CHANNELS: Channel[] = [
  { id: 'general' },
  { id: playgroundSeed.project.channel },
  ...PEOPLE.map(({ id }) => ({ id: `dm-${id}`, user: id })),
];

export const findPerson = (id: string): Person | undefined => PEOPLE.find((person) => person.id === id);
export const findChannel = (id: string): Channel | undefined => CHANNELS.find((channel) => channel.id === id);
export const directChannelOf = (user: string): Channel | undefined => CHANNELS.find((channel) => channel.user === user);
export const isMember = (channel: Channel, user: string): boolean => !channel.user || channel.user === user;
