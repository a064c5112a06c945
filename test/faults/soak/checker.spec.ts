import { expect, test } from '@jest/globals';
import { idFrom } from '#contracts';
import { violationsIn } from './checker.js';
import type { Evidence } from './evidence.js';

const SHA = 'a'.repeat(40);
const BRANCH = 'adjutant/task-1-abcdef';

const reply = (channel, ts, text, more = {}) => ({ bot_id: 'B', channel, thread_ts: '1', ts, text, ...more });
const taskCard = (ts, stage, words = '') =>
  reply('dm-ada', ts, `shop #1 Add a footer: ${stage}`, { blocks: [{ text: `Acceptance: a footer. ${words}` }] });
const markedAs = (id) => ({ metadata: { event_payload: { id } } });
const marked = markedAs('post');
const endingOf = (ts) => markedAs(idFrom('ending', idFrom('message', 'dm-ben', ts)));

const goodRun = () => ({
  pings: [
    { channel: 'dm-ben', thread: '1', ts: '1', words: 'ping-1.' },
    { channel: 'dm-ben', thread: '1', ts: '3', words: 'ping-10.' },
  ],
  requests: [{ channel: 'dm-ada', ts: '1' }],
  mentions: [],
  approved: [
    { shown: `Push to acme/shop ${BRANCH} at aaaaaaa`, branches: {}, pulls: [] },
    { shown: `Draft pull request in acme/shop ${BRANCH}`, branches: { [BRANCH]: SHA }, pulls: [] },
  ],
  commits: [],
  messages: [
    reply('dm-ben', '2', 'pong-1.', marked),
    reply('dm-ben', '4', ':warning: I could not finish this.', endingOf('3')),
    taskCard('2', 'Done'),
    reply('dm-ada', '3', 'Report on task #1. The verifier passed aaaaaaa'),
  ],
  pushes: [{ user: 'adjutant[bot]', ref: `refs/heads/${BRANCH}`, after: SHA }],
  writes: ['POST /repos/acme/shop/pulls', 'PATCH /repos/acme/shop/issues/comments/7'],
  pulls: [{ number: 2, head: BRANCH, sha: SHA, draft: true, comments: [] }],
  issues: [],
});

function violationsAfter(change) {
  const run = goodRun();
  change(run);
  return violationsIn(run as unknown as Evidence);
}

test('a run that keeps every promise has no violation', () => {
  expect(violationsAfter(() => undefined)).toEqual([]);
});

test('an override may call an unverified head done', () => {
  const override = ({ messages }) => messages.splice(2, 2, taskCard('2', 'Done', 'Marked done, as an override.'));
  expect(violationsAfter(override)).toEqual([]);
});

test('a killed turn may have its answer and a notice, even one that lands after the next message', () => {
  const late = ({ messages }) => messages.push({ ...messages[1], ts: '5', ...endingOf('1') });
  expect(violationsAfter(late)).toEqual([]);
});

test("a person's own push needs no card", () => {
  const push = ({ pushes, commits }) => pushes.push({ ...pushes[0], after: 'b' }) && commits.push('b');
  expect(violationsAfter(push)).toEqual([]);
});

const comment = (body) => ({ user: 'adjutant[bot]', body: `${body} <!-- receipt -->` });

test.each([
  ['Never answered: ping-1.', ({ messages }) => messages.shift()],
  ['Never answered: ping-10.', ({ messages }) => messages.splice(1, 1)],
  ['Answered twice: ping-1.', ({ messages }) => messages.push(reply('dm-ben', '5', 'pong-1.'))],
  ['Answered twice: ping-1.', ({ messages }) => (messages[0].text = 'pong-1.pong-1.')],
  ['Never answered: ping-10.', ({ messages }) => Object.assign(messages[1], endingOf('1'))],
  ['Posted twice: :warning:', ({ messages }) => messages.push({ ...messages[1], ts: '5' })],
  ['Answered elsewhere', ({ messages }) => (messages[0].thread_ts = '9')],
  ['Left streaming', ({ messages }) => (messages[0].streaming = true)],
  ['Left streaming', ({ messages }) => Object.assign(messages[0], { streaming: false, metadata: undefined })],
  ['Posted twice', ({ messages }) => messages.push(reply('dm-ada', '5', 'Again', marked))],
  ['Several task cards', ({ messages }) => messages.push(taskCard('5', 'Done'))],
  ['Never answered: the request', ({ messages }) => messages.splice(2, 1)],
  ['0 task cards for 1 mentions', ({ mentions }) => mentions.push(1)],
  ['Stuck', ({ messages }) => (messages[2] = taskCard('2', 'Verifying'))],
  ['Commented twice', ({ pulls }) => pulls[0].comments.push(comment('Open'), comment('Done'))],
  ['Pushed without approval', ({ pushes }) => (pushes[0].after = 'b'.repeat(40))],
  ['Pushed without approval', ({ approved }) => approved.shift()],
  ['Pushed without approval', ({ approved }) => (approved[0].branches[BRANCH] = SHA)],
  ['Pushed without approval', ({ pushes }) => pushes.push({ user: 'ada', ref: 'refs/heads/main', after: SHA })],
  ['Pushed twice', ({ pushes }) => pushes.push(pushes[0])],
  ['Opened without approval', ({ approved }) => approved.pop()],
  ['Opened without approval', ({ approved }) => approved[1].pulls.push(2)],
  ['Opened twice', ({ pulls }) => pulls.push({ ...pulls[0], number: 3 })],
  ['Wrote without approval', ({ writes }) => writes.push('PUT /repos/acme/shop/pulls/2/merge')],
  ['Done with no pull request', ({ pulls }) => pulls.pop()],
  ['Done on an unverified head', ({ pulls }) => (pulls[0].sha = 'b'.repeat(40))],
  ['Done on an unverified head', ({ messages }) => messages.pop()],
])('finds %s (%#)', (violation, change) => {
  expect(violationsAfter(change)).toEqual([expect.stringContaining(violation)]);
});
