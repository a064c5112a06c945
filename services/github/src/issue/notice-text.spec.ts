import { expect, test } from '@jest/globals';
import MarkdownIt from 'markdown-it';
import { lineAddressedTo } from './mention.js';
import { statusText } from './notice-text.js';

const task = { number: 3, stage: 'working', status: 'in_progress', openCards: [], verdictIsStale: false };

test("a verifier's summary cannot mention, link or name anyone in Slack", () => {
  const summary = 'Ask <@U012AB> in <#C1|secret>?\n```\n@ben ![x](https://example.com/x.png)';
  const text = statusText({ ...task, verdict: { result: 'issues', sha: 'a'.repeat(40), summary } }, 'adjutant');
  expect(text).toContain('Ask someone in a channel?');
  expect(text).not.toContain('@ben');
  expect(new MarkdownIt().render(text)).not.toContain('<img');
  expect(lineAddressedTo('adjutant', text)).toBeUndefined();
});

test('a verdict names its commit, and says when the branch has left it', () => {
  const verdict = { result: 'pass', sha: 'abcdef1'.padEnd(40, '0'), summary: 'All good.' };
  expect(statusText({ ...task, verdict }, 'adjutant')).toContain('The verifier passed abcdef1.\n');
  expect(statusText({ ...task, verdict, verdictIsStale: true }, 'adjutant')).toContain('The branch has changed since.');
});

test.each(['answer', 'take-over', 'hand-back'] as const)('a wait for %s is not called an approval', (wait) => {
  expect(statusText({ ...task, openCards: ['card'] }, 'adjutant', wait)).toMatch(/\n\nWaiting (?!.*approval)/);
});

test('an approved card that a pause holds is not said to wait for approval', () => {
  const waiting = { ...task, openCards: ['card'] };
  expect(statusText(waiting, 'adjutant')).toContain('Waiting for an approval');
  expect(statusText(waiting, 'adjutant', 'resume')).toMatch(/\*\*\n\nApproved, and waiting for an admin[^\n]*$/);
});

test('the summary is left out once the task has had words from Slack', () => {
  const verdict = { result: 'pass', sha: 'a'.repeat(40), summary: 'As the thread said.' };
  expect(statusText({ ...task, verdict }, 'adjutant', 'approval', { heardSlack: true })).toMatch(/passed aaaaaaa\.$/);
});
