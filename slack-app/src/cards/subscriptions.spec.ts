import { expect, test } from '@jest/globals';
import { happeningNote } from './subscription-notices.js';
import { subscriptionsModal } from './subscriptions.js';

const ci = {
  id: 's',
  member: 'ada',
  timingInWords: '',
  tasks: 1,
  source: { kind: 'ci', connector: 'c', branch: 'mian' },
};
const listed = (more) => JSON.stringify(subscriptionsModal({ id: 'shop', name: 'shop' }, [{ ...ci, ...more }]));

test('the list says when a branch has no runs', () => {
  expect(listed({ watched: 0 })).toContain('Is its name right?');
  expect(listed({ watched: 1 })).not.toContain('Is its name right?');
});

test('failed runs with no task of their own show in the list, and under the task that covers them', () => {
  expect(listed({ folded: 2 })).toContain('No separate task for 2 failed runs');
  expect(JSON.stringify(happeningNote(ci, { headline: 'CI', folded: 2 }))).toContain('covers 2 earlier failed runs');
});
