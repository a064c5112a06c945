import { expect, test } from '@jest/globals';
import { stepPrompt } from './step-prompt.js';
import { whyUnpushed } from './unpushed.js';

const push = { turn: { agent: { kind: 'engineer' } }, action: { kind: 'push' }, status: 'granted' };
const failed = { succeeded: false, summary: 'GitHub refused it.' };

test.each([
  [{ result: failed }, 'GitHub refused it.'],
  [{ status: 'expired' }, 'Its card expired.'],
  [{ status: 'withdrawn' }, 'Its card was withdrawn.'],
  [{ status: 'denied' }, undefined],
  [{ result: { succeeded: true } }, undefined],
  [{ result: failed, turn: { agent: { kind: 'bot' } } }, undefined],
  [{ result: failed, action: { kind: 'pull-request' } }, undefined],
])('a card with %j leaves work unpushed because: %s', (fields, why) =>
  expect(whyUnpushed({ ...push, ...fields })).toBe(why),
);

test('the coordinator is told where the commits are', () =>
  expect(stepPrompt({ number: 1, unpushed: { reason: 'No access.' } }, undefined, undefined)).toMatch(
    /on its disk[^]*No access\./,
  ));
