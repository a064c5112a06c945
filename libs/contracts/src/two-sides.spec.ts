import { expect, test } from '@jest/globals';
import { answerIn, asKnownOnGitHub, hasHeardSlack } from './two-sides.js';

const task = { issue: { repo: 'acme/shop', issue: 1 }, jobs: [{}], openCards: [], closedCards: ['approved'] };
const send = async ({ data }) => (data.id === 'with-words' ? { reply: 'shop.words' } : {});

test('an approval brings no words from Slack', async () => expect(await asKnownOnGitHub(task, send)).toBe(task));

test.each([
  { issue: undefined },
  { toldInSlack: true },
  { files: ['shop.list'] },
  { jobs: [{ steered: true }] },
  { openCards: ['with-words'] },
  { closedCards: ['with-words'] },
])('%j does, so the words in the task are withheld', async (change) => {
  const words = { title: 'hush', acceptance: 'hush', question: 'hush', verdict: { summary: 'hush' } };
  expect(await hasHeardSlack({ ...task, ...change }, send)).toBe(true);
  expect(JSON.stringify(await asKnownOnGitHub({ ...task, ...change, ...words }, send))).not.toContain('hush');
});

test.each([
  ['repo_read', {}, true, 'It is so.'],
  ['update_task', { status: 'done' }, true, 'It is so.'],
  ['dispatch_worker', {}, false, 'It is so.'],
  ['dispatch_worker', {}, true, undefined],
  ['update_task', { question: 'Which?' }, true, undefined],
  ['post_answer', {}, true, undefined],
])('after %s %j (ok: %s) the answer is %s', (name, input, ok, answer) => {
  const call = { kind: 'tool', name, input: JSON.stringify(input), output: '', ok };
  expect(answerIn([call, { kind: 'message', text: 'It is so.' }])).toBe(answer);
});
