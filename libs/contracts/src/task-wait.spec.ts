import { expect, test } from '@jest/globals';
import { waitOf, type ApprovalView } from './approval.js';

test.each([
  [[], undefined],
  [['push'], 'approval'],
  [['question'], 'answer'],
  [['take-over', 'screen-wait'], 'take-over'],
  [['screen-wait', 'deferred'], 'hand-back'],
  [['screen-wait', 'call'], 'approval'],
  [['deferred', 'deferred'], 'resume'],
  [['deferred', 'push'], 'approval'],
])('a task with the cards %j waits for %s', async (openCards, wait) => {
  const find = async ({ data: { id } }) =>
    (id === 'deferred' ? { action: { kind: 'push' }, deferred: true } : { action: { kind: id } }) as ApprovalView;
  expect(await waitOf({ openCards }, find)).toBe(wait);
});
