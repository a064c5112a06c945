import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Overview } from '../slack/control/chat.js';
import type { ShownMessage } from '../slack/message.js';

/** Slack as the chosen person sees it. */
export interface Scene extends Overview {
  user: string;
  directChannel: string;
  messages: ShownMessage[];
}

export const SceneContext = createContext<Scene>(undefined as never);
export const useScene = (): Scene => useContext(SceneContext);

export function sceneFor(wanted: string, overview: Overview, all: ShownMessage[]): Scene {
  const user = (overview.people.find(({ id }) => id === wanted) ?? overview.people[0])?.id ?? wanted;
  const channels = overview.channels.filter((channel) => (channel.user ?? user) === user);
  const messages = all.filter(({ ephemeral_to = user }) => ephemeral_to === user);
  return { ...overview, user, channels, messages, directChannel: channels.find(({ user }) => user)?.id ?? '' };
}

export const nameOf = ({ app, people }: Scene, id: string): string =>
  id === app.user ? app.name : (people.find((person) => person.id === id)?.name ?? id);

export const awaitsAnswer = ({ blocks = [] }: ShownMessage): boolean =>
  blocks.some(
    (block) =>
      block.type === 'actions' && block.elements.some((one) => one.type === 'button' && one.text.text === 'Approve'),
  );
