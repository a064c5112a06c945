import type { Provider } from '@nestjs/common';
import { FindScreen, HandBack, Refusal, screenSubjects, TakeControl, ViewerAnswer } from '#contracts';
import { WakeComputer, WakeScreen, type ViewerOrder } from '#contracts';
import { handler, handlersFor, Live, timer } from '#eventing';
import { Settings } from '#platform';
import { computer } from '../computer/computer.js';
import { secondsAfter } from '../computer/idle.js';
import { powerOf } from './power.js';
import { screen } from './screen.js';
import { DriverRow, DriverRows } from './screen.rows.js';

const FROZEN_MS = 15_000;
/** Time for the page that woke it to connect, and hold it. */
const SHORTEST_WAKE_SECONDS = 30;
const PROBE: ViewerOrder = { type: 'probe' };

/** A driver keeps control only while a gateway answers for them, so no crash can leave it taken. */
const freeAbandonedScreens = timer('free-abandoned-screens', 1000, async (_now, { get }) => {
  const drivers = await (await get(DriverRows).current()).find(DriverRow);
  const orders = drivers.map(async ({ id, viewerId }) => {
    const asked = get(Live).request(screenSubjects.viewer(id, viewerId), PROBE, ViewerAnswer, FROZEN_MS);
    const answer = await asked.catch(() => undefined);
    return answer?.driving ? [] : [new HandBack(id, { viewerId, how: 'gone' })];
  });
  return (await Promise.all(orders)).flat();
});

export const screenProviders: Provider[] = [
  ...handlersFor(screen, [TakeControl, HandBack]),
  DriverRows,
  freeAbandonedScreens,

  handler(FindScreen, async ({ data: { computerId } }, { store }) => ({
    ...powerOf(computerId, await store.load(computer, computerId)),
    driver: (await store.load(screen, computerId))?.driver,
  })),

  handler(WakeScreen, async ({ data: { computerId } }, { store, get }) => {
    const { power, canWake } = powerOf(computerId, await store.load(computer, computerId));
    if (power !== 'asleep') return {};
    if (!canWake) throw new Refusal('cannot-wake', 'This computer has no work, so it cannot be woken.');
    const seconds = Math.max(get(Settings).idleSeconds, SHORTEST_WAKE_SECONDS);
    await store.run(
      computer,
      new WakeComputer(computerId, { idleUntil: secondsAfter(new Date().toISOString(), seconds) }),
    );
    return {};
  }),
];
