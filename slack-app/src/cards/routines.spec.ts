import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import {
  expectValidCard,
  expectValidHome,
  expectValidView,
  forAll,
  hostileText,
} from '../../../test/support/hostile.js';
import { editRoutineModal, newRoutineModal, savedRoutineModal } from './routine-modals.js';
import { checkFailingNotice, confirmationCard, pausedForFailuresNotice, removedNotice } from './routine-notices.js';
import { endedCheckCard, routinesCard, runHeading } from './routine-notices.js';
import { failedRoutineRow, needsItsOwner, routineRow } from './routines.js';
import { sampleOrigin, sampleRoutine } from './sample-routines.js';
import { usageBlocks } from './usage.js';

const at = '2026-01-05T09:00:00.000Z';
const run = { id: 'run', dueAt: at, begunAt: '2026-01-05T11:00:00.000Z', requested: false, merged: true };

const routines = fc
  .record({
    name: hostileText(80),
    botName: hostileText(200),
    prompt: hostileText(3000),
    scheduleInWords: hostileText(2000),
    origin: fc.constantFrom(undefined, sampleOrigin),
    paused: fc.constantFrom(undefined, 'owner-gone'),
    last: hostileText(2000).map((reason) => ({ runId: 'run', status: 'failed', reason, at })),
  })
  .map(sampleRoutine);

test('rows and modals hold any words', () =>
  forAll(routines, (routine) => {
    for (const row of [routineRow(routine, 'https://slack.test/p1'), failedRoutineRow(routine)]) {
      expect(row.length).toBeLessThanOrEqual(3);
      expectValidHome(row);
    }
    const bots = [{ id: 'bot', name: routine.botName }];
    [editRoutineModal(routine), savedRoutineModal(routine), newRoutineModal('id', bots, 'UTC')].forEach(
      expectValidView,
    );
  }));

test('messages hold any words', () =>
  forAll(routines, (routine) => {
    expectValidCard(confirmationCard(routine, 'created'));
    expectValidCard(routinesCard(Array(40).fill(routine), { here: false }));
    expectValidCard([
      runHeading(routine, run),
      removedNotice(routine.name, true),
      endedCheckCard(routine.name),
      pausedForFailuresNotice(routine),
      checkFailingNotice(routine.name, { reason: routine.last.reason, over: false }),
    ]);
  }));

test('usage holds any number of routines, by any name', () =>
  forAll(hostileText(80), (name) => {
    const most = { input: 1e12, output: 1e12, cached: 0, calls: 1, estimatedCalls: 1 };
    const own = { today: most, month: most };
    expectValidHome(usageBlocks('ada', { own, routines: Array(300).fill({ name, ...own }), workspaces: [] }, 'UTC'));
  }));

test('a late run says so, and what it stands for', () =>
  expect(runHeading(sampleRoutine(), run).text).toBe(
    'Routine "Morning digest", running late. It was due on Mon 5 Jan 2026 at 09:00 (UTC). This one run stands for all those since.',
  ));

test('a routine needs its owner after one failure, and a check after three', () => {
  const last = { runId: 'run', status: 'failed', at };
  const cases = [{ failures: 1 }, { failures: 2, origin: sampleOrigin }, { failures: 3, origin: sampleOrigin }];
  expect(cases.map((fields) => needsItsOwner(sampleRoutine({ last, ...fields })))).toEqual([true, false, true]);
});
