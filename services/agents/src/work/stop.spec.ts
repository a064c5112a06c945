import { expect, test } from '@jest/globals';
import { aTurn } from '../../../../test/support/examples.js';
import { newsOf, stopsFor } from './stop.js';

const [running, paused, parked] = [aTurn({ conversationId: 'a' }), aTurn({ conversationId: 'a' }), aTurn()];
const stops = stopsFor({
  turns: [
    { turn: running, state: 'running' },
    { turn: paused, state: 'paused' },
  ],
  cards: [{ id: 'card', turn: parked }],
  commands: [{ id: 'command', turn: running }],
});

test('each conversation gets one stop, which takes in turns paused at a cap', () => {
  expect(stops).toMatchObject([
    { runningId: running.id, waitingIds: [paused.id], cardIds: [], commandIds: ['command'] },
    { turn: parked, runningId: undefined, waitingIds: [], cardIds: ['card'], commandIds: [] },
  ]);
});

test('the agent is told only of what was stopped', () => {
  expect(newsOf(stops[0])).toMatch(/cut off.*dropped.*killed/);
  expect(newsOf(stops[1])).toMatch(/to stop\. Your open cards were withdrawn[^.]*\. Do not/);
});
