import { expect, test } from '@jest/globals';
import { expectValidCard, forAll, hostileText } from '../../../test/support/hostile.js';
import { sampleTask } from './sample-work.js';
import { taskCard } from './task.js';

const cardOf = (fields, reason = 'GitHub refused it.') =>
  taskCard(sampleTask({ unpushed: { reason }, jobs: [], ...fields }), { project: 'shop' });

test.each(['needs_input', 'done'])('a task that is %s says why its push failed, and how to get the commits', (status) =>
  expect(JSON.stringify(cardOf({ status }))).toMatch(/did not reach GitHub.*GitHub refused it.*pushed again/),
);

test.each([{ status: 'abandoned' }, { deletedProject: 'shop' }, { jobs: [{ kind: 'engineer', status: 'working' }] }])(
  'nothing is promised for %j',
  (fields) => expect(JSON.stringify(cardOf(fields))).not.toContain('did not reach'),
);

test('the reason stays text', () => forAll(hostileText(500), (reason) => expectValidCard(cardOf({}, reason))));
