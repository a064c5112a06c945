import { expect, test } from '@jest/globals';
import { AddJob, BeginLanding, EndLanding, EndRun, EndStep, HaltTask, idFrom, NoteSlackText } from '#contracts';
import { OpenTask, RecordMention, SetStatus, StartRun } from '#contracts';
import { task } from '../task/task.js';

const issue = { repo: 'acme/shop', issue: 1 };
const opening = { projectId: 'shop', title: 'Slow', requester: 'ada', conversationId: 'c', number: 1, issue };
const open = new OpenTask('t', { ...opening, repo: 'acme/shop', branch: 'slow', detail: 'shop.detail' });
const after = (...commands) =>
  [open, ...commands].reduce((state, command) => task.decide(state, command).reduce(task.evolve, state), undefined);

const mention = (place = issue) =>
  new RecordMention('t', { by: 'ben', place, at: '2026-12-25T10:00:00Z', message: 'shop.more', turnId: 'turn' });
const end = (answered, status = 'finished') => new EndStep('t', { turnId: 'turn', outcome: { status }, answered });
const stop = new HaltTask('t', { by: 'ben' });
const runId = idFrom('run', 'j', 0);
const job = [
  new AddJob('t', { jobId: 'j', kind: 'engineer', requester: 'ada', places: 1 }),
  new StartRun('t', { runId }),
];
const jobEnds = (status) => [
  new EndRun('t', { jobId: 'j', runId, outcome: { status }, uncollectedCards: [] }),
  new EndStep('t', { turnId: idFrom('step', 'slow', 0), outcome: { status: 'finished' }, answered: true }),
];
const pushed = [new BeginLanding('t', { approvalId: 'a' }), new EndLanding('t', { approvalId: 'a', landed: true })];

test.each([
  ['an answer', [end(true)], 'done'],
  ['an answer from what an engineer found', [...job, ...jobEnds('finished')], 'done'],
  ['silence', [end(undefined)], 'needs_input'],
  ['half an answer', [end(true, 'failed')], 'needs_input'],
  ['an answer while an engineer works', [...job, end(true)], 'in_progress'],
  ['words about a job that failed', [...job, ...jobEnds('failed')], 'needs_input'],
  ['words about a push with no pull request', [...job, ...pushed, ...jobEnds('finished')], 'needs_input'],
])('the status after %s', (_what, commands, status) => expect(after(...commands).status).toBe(status));

test('a mention answers a question, leaves a done task done, and is refused by an abandoned one', () => {
  const asking = new SetStatus('t', { status: 'needs_input', question: 'Colour?' });
  expect(after(asking, mention())).toMatchObject({ status: 'in_progress', details: ['shop.detail', 'shop.more'] });
  expect(after(end(true), mention())).toMatchObject({ status: 'done', openSteps: ['turn'] });
  expect(() => after(new SetStatus('t', { status: 'abandoned' }), mention())).toThrow('final');
});

test('each place is kept once, with the latest last', () => {
  const [pull, thread] = [
    { ...issue, issue: 2 },
    { ...issue, issue: 2, threadId: 7 },
  ];
  expect(after(mention(pull), mention(), mention(thread)).mentionedIn).toEqual([issue, thread]);
});

test('a stop ends the job and the steps, and holds until the next mention', () => {
  const stopped = { status: 'needs_input', halted: true, openSteps: [], jobs: [{ status: 'stopped' }] };
  expect(after(...job, mention(), stop, stop, end(true))).toMatchObject(stopped);
  expect(after(...job, stop, mention())).toMatchObject({ status: 'in_progress', halted: undefined });
  expect(() => after(end(true), stop)).toThrow('already done');
});

test('words from Slack are noted', () => expect(after(new NoteSlackText('t', {})).toldInSlack).toBe(true));
