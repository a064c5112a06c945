import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { botComputer, FindBotActivity, FindPerson, type ScreenState } from '#contracts';
import { causedBy } from '#eventing';
import type { Visit } from '../pages/kind.js';
import { Repeater } from '../pages/repeat.js';
import { obey, sendJson } from '../pages/talk.js';
import { ScreenRelay } from '../relay/screen-relay.js';
import type { News, ShownScreen } from './messages.js';
import type { Watched } from './subjects.js';
import { TranscriptFeed } from './transcript-feed.js';

const REFRESH_MS = 700;

const Order = z.object({ type: z.enum(['earlier', 'wake']) });

async function shown(
  computerId: string,
  state: ScreenState,
  { person, subject: { botId }, context }: Visit<Watched>,
): Promise<ShownScreen> {
  const { power, canWake, driver, takeOver } = state;
  const name = driver && (await context.send(new FindPerson({ id: driver.personId })))?.name;
  const isBotsOwn = botId && computerId === botComputer(botId);
  const activity = isBotsOwn && power === 'asleep' ? await context.send(new FindBotActivity({ botId })) : undefined;
  return {
    computerId,
    failure: activity?.failure,
    power,
    canWake,
    driver: driver && { viewerId: driver.viewerId, name: name ?? 'Someone', isYou: driver.personId === person.id },
    takeOver: takeOver && { reason: takeOver.reason },
  };
}

/** Sends all that the page shows around the screen, and then each change of it. */
export async function serveLive(visit: Visit<Watched>): Promise<void> {
  const { socket, closed, context } = visit;
  const relay = context.get(ScreenRelay);
  const refreshes = new Repeater(REFRESH_MS, closed);
  const said = new Map<string, string>();
  const tellIfNew = async (topic: string, news: News): Promise<void> => {
    const text = JSON.stringify({ ...news, now: undefined });
    if (said.get(topic) === text) return;
    said.set(topic, text);
    await sendJson(socket, news);
  };
  const transcript = new TranscriptFeed(visit, tellIfNew);
  let followed: { computerId: string; stop(): void; state?: ScreenState; told?: ScreenState } | undefined;

  function follow(computerId: string): typeof followed {
    const stop = relay.follow(computerId, (state) => {
      if (followed?.computerId === computerId) followed.state = state;
      refreshes.nudge();
    });
    return { computerId, stop };
  }

  obey(visit, Order, async ({ type }) => {
    const { computerId } = visit.subject;
    if (type === 'earlier') transcript.reachBack();
    else if (computerId)
      await causedBy({ causationId: randomUUID(), actor: visit.person.id }, () => relay.wake(computerId));
    refreshes.nudge();
  });

  try {
    await refreshes.run(async () => {
      const { title, about, agent, computerId, upcoming } = visit.subject;
      const heading = { title, about, agent, computerId, upcoming, viewer: visit.person.name };
      await tellIfNew('heading', { type: 'heading', heading });
      if (computerId && computerId !== followed?.computerId) {
        followed?.stop();
        followed = follow(computerId);
      }
      if (followed?.state && followed.state !== followed.told) {
        followed.told = followed.state;
        await tellIfNew('screen', { type: 'screen', screen: await shown(followed.computerId, followed.told, visit) });
      }
      await transcript.refresh();
    });
  } finally {
    followed?.stop();
    transcript.stop();
  }
}
