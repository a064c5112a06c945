import { expect, test } from '@jest/globals';
import { SettleSlot } from '#contracts';
import { scenario } from '#eventing';
import { aTurn } from '../../../../test/support/examples.js';
import { SLOTS, slots } from './slots.js';

const { given, event } = scenario(slots);
const wishAt = (second) => ({ turn: aTurn({ id: `turn-${second}` }), since: `2026-01-05T09:00:0${second}.000Z` });
const [one, two, three, four] = [1, 2, 3, 4].map(wishAt);
const settle = (laneId, wish, { revision = 1, limit = 1 } = {}) =>
  new SettleSlot(SLOTS, { laneId, wish, revision, limit });
const about = (laneId, { turn }, waited) => ({ laneId, turnId: turn.id, waited });
const holders = ({ state }) => state.holding.map(({ turn }) => turn.id);
const full = given().after(settle('a', one));

test('a free slot is granted at once', () =>
  given()
    .when(settle('a', one))
    .thenEmits(
      event('slots.requested', { laneId: 'a', revision: 1, ...one, waits: false }),
      event('slots.granted', about('a', one, false)),
    ));

test('past the limit a turn waits', () =>
  full.when(settle('b', two)).thenEmits(event('slots.requested', { laneId: 'b', revision: 1, ...two, waits: true })));

test('asking again changes nothing', () => full.when(settle('a', one, { revision: 2 })).thenNothing());

test('a freed slot goes to the oldest, whichever asked first', () =>
  full
    .after(settle('c', three), settle('b', two))
    .when(settle('a', undefined))
    .thenEmits(event('slots.released', about('a', one, false)), event('slots.granted', about('b', two, true))));

test("a lane's next turn keeps the slot only if it is the oldest", () => {
  expect(holders(full.after(settle('b', three), settle('a', two)))).toEqual(['turn-2']);
  expect(holders(full.after(settle('b', three), settle('a', four)))).toEqual(['turn-3']);
});

test('old news of a lane frees nothing', () => full.when(settle('a', undefined, { revision: 0 })).thenNothing());

test('a higher limit lets more in, and a lower one drains', () => {
  const raised = full.after(settle('b', two), settle('c', three), settle('b', two, { limit: 2 }));
  expect(holders(raised)).toEqual(['turn-1', 'turn-2']);
  expect(holders(raised.after(settle('a', undefined)))).toEqual(['turn-2']);
});
