import { expect, test } from '@jest/globals';
import { expectValidCard, forAll, hostileText } from '../../../test/support/hostile.js';
import { joinedTaskCard } from './joined-task.js';

const task = { id: 'task', number: 7, title: 'Dark mode', stage: 'working' };

test('the card is valid under any title', () =>
  forAll(hostileText(200), (title) =>
    expectValidCard(joinedTaskCard({ ...task, title }, { personId: 'U0000000002' })),
  ));

test('it links to the pull request, and to the page while the project lasts', () => {
  const shown = (more) => JSON.stringify(joinedTaskCard({ ...task, ...more }, { personId: 'U0000000002' }));
  expect(shown({ pullRequest: { number: 3, url: 'https://example.org/pull/3' } })).toMatch(/pull\/3.*task:task/);
  expect(shown({ deletedProject: 'shop' })).not.toContain('Watch screen');
});

test("the task's question is not the follower's to answer", () => {
  const card = joinedTaskCard({ ...task, stage: 'needs-input' }, { personId: 'U0000000002' });
  expect(JSON.stringify(card)).not.toContain('your input');
});
