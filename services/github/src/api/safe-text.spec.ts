import { expect, test } from '@jest/globals';
import { safeForGitHub } from './safe-text.js';

test.each([
  ['Fixes #1, closed: acme/shop#2, **resolves** GH-3', 'F|ixes #1, c|losed: acme/shop#2, **r|esolves** GH-3'],
  ['fix https://github.com/acme/shop/issues/4', 'f|ix https://github.com/acme/shop/issues/4'],
  ['Fix the prefix #1, see #2', 'Fix the prefix #1, see #2'],
  ['@acme/team, <@U012AB3CD>', '@|acme/team, someone'],
  ['<!-- adjutant:status-1 -->', '<|!-- adjutant:status-1 -->'],
])('%j becomes %j, once', (text, broken) => {
  const safe = broken.replaceAll('|', '\u200B');
  expect(safeForGitHub(text)).toBe(safe);
  expect(safeForGitHub(safe)).toBe(safe);
});
