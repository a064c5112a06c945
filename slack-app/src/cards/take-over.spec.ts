import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { expectValidCard, expectValidHome, forAll, hostileText } from '../../../test/support/hostile.js';
import { buttonLabels } from '../../../test/support/playground.js';
import { sampleApproval } from './sample-work.js';
import { screenWaitCard, takeOverCard, takeOverRow } from './take-over.js';

const page = { kind: 'task', id: 'task' };
const status = fc.constantFrom('pending', 'answered', 'denied', 'expired', 'withdrawn');

test('any reason and names fit, and ping nobody', () =>
  forAll(fc.tuple(hostileText(80), hostileText(500), status), ([asker, reason, status]) => {
    const card = sampleApproval({ status, withdrawnBecause: reason });
    expectValidCard(takeOverCard(card, { asker, reason, page }));
    expectValidCard(screenWaitCard(card, { asker, driver: reason }));
    expectValidHome(takeOverRow('card', { asker, reason, page }));
  }));

test('only a request that waits has buttons', () => {
  const labels = (status) =>
    buttonLabels(takeOverCard(sampleApproval({ status }), { asker: 'A', reason: 'B', page })[0]);
  expect(labels('pending')).toEqual(['Watch screen', 'I am done', 'Decline']);
  expect(labels('answered')).toEqual([]);
});
