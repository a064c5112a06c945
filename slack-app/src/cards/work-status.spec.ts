import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { expectValidCard, forAll, hostileText } from '../../../test/support/hostile.js';
import { COMMANDS } from '../commands/commands.js';
import { helpCard } from './help.js';
import { modelAnswer, modelChanged } from './model-answer.js';
import { statusCard, stopAnswer } from './work-status.js';

const thread = fc.record({
  agent: hostileText(80),
  link: fc.constantFrom(undefined, 'https://acme.slack.com/archives/C1/p1'),
  workingMinutes: fc.option(fc.nat(60), { nil: undefined }),
  queued: fc.nat(100),
  paused: fc.nat(100),
  approvals: fc.nat(5),
  questions: fc.nat(5),
  commands: fc.array(fc.record({ text: hostileText(2000), minutes: fc.nat(999) }), { maxLength: 20 }),
});
const task = fc.record({ number: fc.nat(), title: hostileText(200), stage: fc.constant('working') });

test('status fits, and pings nobody, whatever agents name and run', () =>
  forAll(fc.tuple(fc.array(thread, { maxLength: 4 }), fc.array(task, { maxLength: 30 })), ([threads, tasks]) =>
    expectValidCard(statusCard({ inThread: false, threads, moreThreads: 1, tasks, others: [] })),
  ));

test("model's answers fit, whatever a plan offers", () =>
  forAll(fc.tuple(hostileText(80), fc.array(hostileText(140), { minLength: 1, maxLength: 50 })), ([agent, ids]) => {
    const models = ids.map((id) => ({ id, name: id, efforts: ['low', 'high'] }));
    const offer = { payer: { kind: 'provider' }, fallback: ids[0], models };
    for (const pick of [{}, { model: ids.at(-1), effort: 'low' }, { model: 'withdrawn' }]) {
      expectValidCard(modelAnswer(agent, offer, pick));
      expectValidCard(modelChanged(agent, offer, pick));
    }
  }));

test('help lists every command in full', () => {
  for (const { help } of COMMANDS) expect(helpCard(COMMANDS)[0].text).toContain(help);
});

test("stop adds to its thread's notice only that tasks go on", () => {
  expect(stopAnswer({ inThread: true, conversations: 1, tasks: 0 })).toBeUndefined();
  expect(stopAnswer({ inThread: true, conversations: 1, tasks: 2 })[0].text).toContain('you have 2 open');
});
